//! Makes the README's animation. It runs the real program in a pseudo-terminal, presses the keys of
//! a script, and prints what the screen showed as an animated SVG:
//!
//! ```sh
//! cargo run --example film > assets/film.svg
//! ```

#[path = "../tests/program/svg.rs"]
mod svg;

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{env, thread};

use anyhow::Result;
use portable_pty::{CommandBuilder, PtySize, native_pty_system};

const FRAME_TIME: Duration = Duration::from_millis(40);
const FRAMES_PER_KEY: usize = 7;

/// The keys to press. `←↑→↓` are the arrows, `⏎` is Enter, `⎋` is Esc, and a dot is a pause.
const SCRIPT: &str =
    "...↓⏎..⏎.⏎←⏎↑⏎→→↓↓⏎↑↑⏎←⏎←↓↓⏎.....⎋↓↓.⏎↓↓↓↓.⏎.⏎..⏎..→⏎..←←⏎..←⏎.....⎋↓↓↓....↓....↓.....";

fn main() -> Result<ExitCode> {
    // Cargo doesn't tell an example where the package's binary is. So this example starts itself
    // again with arguments, and that second process runs the game.
    if env::args().len() > 1 {
        return Ok(tictactoe::run_program());
    }
    let home = tempfile::tempdir()?;
    let people = r#"{"people": {"chosen": "Ada", "named": ["Ada", "Bo"]}}"#;
    std::fs::write(home.path().join("settings.json"), people)?;
    let mut command = CommandBuilder::new(env::current_exe()?);
    command.args(["--seed", "1", "--theme", "dark"]);
    command.env("TICTACTOE_HOME", home.path());
    command.env("LC_ALL", "C.UTF-8");
    command.env("TERM", "xterm-256color");

    let pty = native_pty_system().openpty(PtySize::default())?;
    let mut child = pty.slave.spawn_command(command)?;
    let [rows, columns] = [24, 80].map(|side| NonZeroU16::new(side).unwrap_or(NonZeroU16::MIN));
    let emulator = Arc::new(Mutex::new(vt100::Parser::new(rows, columns, 0)));
    let (mut output, mut keyboard, shared_emulator) =
        (pty.master.try_clone_reader()?, pty.master.take_writer()?, emulator.clone());
    thread::spawn(move || {
        let mut bytes = [0; 1 << 16];
        while let Ok(read @ 1..) = output.read(&mut bytes) {
            shared_emulator.lock().unwrap().process(&bytes[..read]);
        }
    });

    thread::sleep(Duration::from_secs(1));
    let mut frames = Vec::new();
    for key in SCRIPT.chars() {
        let codes = [
            ('↑', "\x1b[A"),
            ('↓', "\x1b[B"),
            ('→', "\x1b[C"),
            ('←', "\x1b[D"),
            ('⏎', "\r"),
            ('⎋', "\x1b"),
        ];
        keyboard.write_all(
            codes.iter().find(|code| code.0 == key).map_or("", |code| code.1).as_bytes(),
        )?;
        for _ in 0..FRAMES_PER_KEY {
            thread::sleep(FRAME_TIME);
            frames.push((emulator.lock().unwrap().screen().clone(), FRAME_TIME));
        }
    }
    child.kill()?;
    print!("{}", svg::svg(&frames));
    Ok(ExitCode::SUCCESS)
}
