//! The program in a pseudo-terminal, with an emulator to read its screen.

use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};

use crate::{Home, PATIENCE, PROGRAM, split_args};

/// A running program, with its keyboard and its screen. Dropping this kills the program.
pub struct Pty {
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    emulator: Arc<Mutex<vt100::Parser>>,
    /// The terminal's modes before the program started.
    modes: String,
}

/// A command that runs the program as a user would, in a UTF-8 colour terminal.
pub fn command(home: &Home, args: &str) -> CommandBuilder {
    let mut command = CommandBuilder::new(PROGRAM);
    command.args(split_args(args));
    command.cwd(home.path());
    command.env_clear();
    command.env("TICTACTOE_HOME", home.path());
    command.env("LANG", "C.UTF-8");
    command.env("TERM", "xterm-256color");
    command
}

/// Polls until `condition` holds. Returns false if it still doesn't after `PATIENCE`.
pub fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !condition() {
        if started.elapsed() > PATIENCE {
            return false;
        }
        thread::sleep(Duration::from_millis(5));
    }
    true
}

fn nonzero(number: u16) -> NonZeroU16 {
    number.try_into().unwrap()
}

impl Pty {
    pub fn run(home: &Home, args: &str) -> Self {
        Self::spawn(command(home, args))
    }

    pub fn spawn(command: CommandBuilder) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let modes = format!("{:?}", pair.master.get_termios());
        let child = pair.slave.spawn_command(command).unwrap();
        let emulator = Arc::new(Mutex::new(vt100::Parser::new(nonzero(24), nonzero(80), 0)));
        let (mut output, screen) = (pair.master.try_clone_reader().unwrap(), emulator.clone());
        thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(read @ 1..) = output.read(&mut bytes) {
                screen.lock().unwrap().process(&bytes[..read]);
            }
        });
        Self {
            keyboard: pair.master.take_writer().unwrap(),
            master: pair.master,
            child,
            emulator,
            modes,
        }
    }

    /// Presses keys. `←↑→↓` are the arrows, and `⏎` is Enter.
    pub fn press(&mut self, keys: &str) -> &mut Self {
        let codes =
            [("↑", "\x1b[A"), ("↓", "\x1b[B"), ("→", "\x1b[C"), ("←", "\x1b[D"), ("⏎", "\r")];
        let bytes =
            codes.iter().fold(keys.to_string(), |keys, (key, code)| keys.replace(key, code));
        self.keyboard.write_all(bytes.as_bytes()).unwrap();
        self
    }

    /// Waits out the moment in which a new question takes no answer, and then presses `keys`.
    pub fn answers(&mut self, keys: &str) -> &mut Self {
        thread::sleep(Duration::from_millis(700));
        self.press(keys)
    }

    pub fn screen(&self) -> vt100::Screen {
        self.emulator.lock().unwrap().screen().clone()
    }

    /// Waits until `words` are on the screen, and panics if they never are.
    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        let is_shown = eventually(|| self.screen().contents().contains(words));
        assert!(is_shown, "no {words:?} in\n{}", self.screen().contents());
        self
    }

    pub fn resize(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.emulator.lock().unwrap().screen_mut().set_size(nonzero(rows), nonzero(cols));
        self.claim_size(cols, rows)
    }

    /// Changes the size that the program is told, and not the emulator's.
    pub fn claim_size(&mut self, cols: u16, rows: u16) -> &mut Self {
        self.master.resize(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        self
    }

    pub fn pid(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    pub fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(Pid::from_raw(self.pid() as i32).unwrap(), signal).unwrap();
        self
    }

    /// Waits until the terminal is as it was before the program started, and panics if it never is.
    #[track_caller]
    pub fn is_restored(&mut self) -> &mut Self {
        let is_restored = || {
            let screen = self.screen();
            !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste())
                && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
                && format!("{:?}", self.master.get_termios()) == self.modes
        };
        assert!(eventually(is_restored), "the terminal is not as it was");
        self
    }

    #[track_caller]
    pub fn ends_well(&mut self) -> &mut Self {
        self.ends(true)
    }

    /// Waits for the program to end, and checks its exit status and that it restored the terminal.
    #[track_caller]
    pub fn ends(&mut self, with_success: bool) -> &mut Self {
        assert!(eventually(|| self.child.try_wait().unwrap().is_some()), "it is still running");
        assert_eq!(self.child.wait().unwrap().success(), with_success);
        self.is_restored()
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            self.signal(Signal::KILL).child.wait().unwrap();
        }
    }
}
