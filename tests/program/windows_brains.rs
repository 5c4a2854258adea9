//! Other programs as players (Gomocup *brains*), on Windows: how they are started and ended. The
//! protocol itself is tested in `unix_brains`, with shell scripts.

use std::io::Write;
use std::net::TcpStream;
use std::time::{Duration, Instant};

use crate::saves::read_until;
use crate::{Home, PATIENCE, PROGRAM};

/// Polls until `found` returns a value. Panics if it still doesn't after `PATIENCE`.
fn wait_for<T>(found: impl Fn() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        match found() {
            Some(value) => return value,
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

/// Writes a brain that prints its first move without being asked, and then falls silent. It starts
/// a server as its child process, so a test can tell by connecting whether that child still runs.
fn write_brain(home: &Home) {
    let server = format!("\"{PROGRAM}\" serve --listen 127.0.0.1:0 >address");
    home.write("brain.bat", format!("@echo off\r\necho OK\r\necho 0,0\r\n{server}\r\n"));
}

/// Waits until the server that the brain starts is listening, and returns its address.
fn address_of_brains_server(home: &Home) -> String {
    let address = wait_for(|| {
        let line = std::fs::read_to_string(home.path().join("address")).ok()?;
        Some(line.strip_prefix("listening on ")?.strip_suffix('\n')?.to_string())
    });
    assert!(TcpStream::connect(&address).is_ok());
    address
}

#[test]
fn a_brains_processes_end_when_our_program_quits_or_is_killed() {
    for is_killed in [false, true] {
        let home = Home::new();
        write_brain(&home);
        let mut game = home.spawn("--game gomoku --seat human --seat engine:brain.bat --think 10");
        writeln!(game.stdin.as_ref().unwrap(), "h8").unwrap();
        read_until(&mut game, "White plays a15");
        let address = address_of_brains_server(&home);
        if is_killed {
            game.kill().unwrap();
        }
        game.wait().unwrap();
        wait_for(|| TcpStream::connect(&address).err());
    }
}

#[test]
fn a_silent_brains_processes_end_with_it_while_the_match_goes_on() {
    let home = Home::new();
    write_brain(&home);
    let seats = "--seat bot --seat engine:brain.bat";
    let mut games = home.spawn(&format!("match --game gomoku {seats} --games 100 --think 10"));
    let address = address_of_brains_server(&home);
    wait_for(|| TcpStream::connect(&address).err());
    assert!(games.try_wait().unwrap().is_none());
    games.kill().and_then(|()| games.wait()).unwrap();
}
