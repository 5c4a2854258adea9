//! Other programs as Gomocup brains, on Windows. `outside_brains` has the protocol's cases, in Unix's shell.

use std::io::Write;
use std::net::TcpStream;
use std::process::Child;
use std::time::{Duration, Instant};

use crate::saves::read_until;
use crate::{Home, PATIENCE, PROGRAM};

fn once<T>(found: impl Fn() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        match found() {
            Some(it) => return it,
            None => assert!(started.elapsed() < PATIENCE),
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn under_the_name_pbrain_the_program_is_a_brain_and_needs_no_exe_in_its_name() {
    let home = Home::new();
    std::fs::copy(PROGRAM, home.path().join("PBRAIN-test.exe")).unwrap();
    let seats = "--seat engine:PBRAIN-test --seat bot:random";
    let out = home.run(&format!("match --game gomoku {seats} --games 2 --think 60"), "").ok();
    assert!(out.starts_with("PBRAIN-test v Random bot: 2 won"), "{out}");
}

/// A game whose brain has answered ahead and then started a server, and the address of that.
fn game_with_a_server_behind_it(home: &Home) -> (Child, String) {
    let server = format!("\"{PROGRAM}\" serve --listen 127.0.0.1:0 >address");
    home.write("brain.bat", format!("@echo off\r\necho OK\r\necho 0,0\r\n{server}\r\n"));
    let mut game = home.spawn("--game gomoku --seat human --seat engine:brain.bat --think 10");
    writeln!(game.stdin.as_ref().unwrap(), "h8").unwrap();
    read_until(&mut game, "O plays a15");
    let address = once(|| {
        let line = std::fs::read_to_string(home.path().join("address")).ok()?;
        Some(line.strip_prefix("listening on ")?.strip_suffix('\n')?.to_string())
    });
    assert!(TcpStream::connect(&address).is_ok());
    (game, address)
}

#[test]
fn what_a_brain_has_started_ends_when_we_quit_or_are_killed() {
    for is_killed in [false, true] {
        let home = Home::new();
        let (mut game, address) = game_with_a_server_behind_it(&home);
        if is_killed {
            game.kill().unwrap();
        }
        game.wait().unwrap();
        once(|| TcpStream::connect(&address).err());
    }
}

#[test]
fn what_a_silent_brain_has_started_ends_with_it_while_we_run_on() {
    let home = Home::new();
    let (mut game, address) = game_with_a_server_behind_it(&home);
    writeln!(game.stdin.as_ref().unwrap(), "h9").unwrap();
    once(|| TcpStream::connect(&address).err());
    assert!(game.try_wait().unwrap().is_none());
    game.kill().and_then(|()| game.wait()).unwrap();
}
