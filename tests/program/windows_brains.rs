//! Other programs as Gomocup brains, on Windows. `outside_brains` has the protocol's cases, in Unix's shell.

use std::io::Write;
use std::net::TcpStream;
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

/// Writes a brain that gives one move ahead, and then starts a server and says no more.
fn write_brain(home: &Home) {
    let server = format!("\"{PROGRAM}\" serve --listen 127.0.0.1:0 >address");
    home.write("brain.bat", format!("@echo off\r\necho OK\r\necho 0,0\r\n{server}\r\n"));
}

/// The address of that server, once it listens.
fn server_behind_the_brain(home: &Home) -> String {
    let address = once(|| {
        let line = std::fs::read_to_string(home.path().join("address")).ok()?;
        Some(line.strip_prefix("listening on ")?.strip_suffix('\n')?.to_string())
    });
    assert!(TcpStream::connect(&address).is_ok());
    address
}

#[test]
fn what_a_brain_has_started_ends_when_we_quit_or_are_killed() {
    for is_killed in [false, true] {
        let home = Home::new();
        write_brain(&home);
        let mut game = home.spawn("--game gomoku --seat human --seat engine:brain.bat --think 10");
        writeln!(game.stdin.as_ref().unwrap(), "h8").unwrap();
        read_until(&mut game, "O plays a15");
        let address = server_behind_the_brain(&home);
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
    write_brain(&home);
    let seats = "--seat bot --seat engine:brain.bat";
    let mut games = home.spawn(&format!("match --game gomoku {seats} --games 100 --think 10"));
    let address = server_behind_the_brain(&home);
    once(|| TcpStream::connect(&address).err());
    assert!(games.try_wait().unwrap().is_none());
    games.kill().and_then(|()| games.wait()).unwrap();
}
