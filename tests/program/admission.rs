//! Whom a server lets in: a host serves only its own game, wrong guesses are limited, and a classroom fits.

use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::Home;
use crate::online::{invitation, type_in};
use crate::wire::{Client, Server};

/// A `host` or a `resume` in line mode, which is killed when this is dropped.
struct Host {
    process: Child,
    address: String,
    room: String,
}

impl Host {
    /// Hosts a game that has a free seat.
    fn start(home: &Home, address: &str, flags: &str) -> Self {
        let mut process = home.spawn(&format!("host --listen {address} {flags}"));
        let invitation = invitation(&mut process);
        let (address, room) = invitation.split_once('/').unwrap();
        Self { process, address: address.into(), room: room.into() }
    }

    fn connect(&self) -> Client {
        Client::connect(&self.address)
    }

    /// Seats a guest as O, and plays b2 and a1, so that any clocks start.
    fn begin_game(&self) -> Client {
        let (mut guest, _) = self.connect().enter(json!({"type": "join", "room": self.room}));
        type_in(&self.process, "b2");
        guest.hear_of("moved");
        assert_eq!(guest.play(2, "a1")["type"], "moved");
        guest
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

const ANY_PORT: &str = "127.0.0.1:0";

fn return_of(client: &Client) -> Value {
    json!({"type": "join", "room": client.room, "token": client.token})
}

#[test]
fn a_host_makes_no_room_for_anyone_else() {
    let home = Home::new();
    let host = Host::start(&home, ANY_PORT, "");
    let with_token = json!({"type": "create", "new_token": "7".repeat(32)});
    for request in [json!({"type": "create"}), with_token] {
        assert_eq!(host.connect().ask(request.clone())["error"], "not_hosted");
    }
    let (_, state) =
        host.connect().enter(json!({"type": "join", "room": host.room.to_lowercase()}));
    assert_eq!(state["status"], "ongoing");
}

#[test]
fn an_earlier_game_is_closed_while_another_is_hosted() {
    let home = Home::new();
    let first = Host::start(&home, ANY_PORT, "--clock 5+0");
    let (guest, address) = (first.begin_game(), first.address.clone());
    drop(first);

    let second = Host::start(&home, &address, "");
    let newcomer = json!({"type": "join", "room": guest.room});
    let watcher = json!({"type": "join", "room": guest.room, "watch": true});
    // A guest who waits for the host tries again and again, which is no guessing.
    for request in [newcomer, watcher].into_iter().chain(vec![return_of(&guest); 20]) {
        let refusal = second.connect().ask(request);
        assert_eq!(refusal["error"], "not_hosted");
        assert_eq!(refusal["message"], "this game isn't being hosted now");
    }
    second.begin_game();
}

#[cfg(unix)]
#[test]
fn no_clock_runs_while_a_host_is_suspended() {
    use rustix::process::{Pid, Signal, kill_process};

    let home = Home::new();
    let host = Host::start(&home, ANY_PORT, "--clock 5+0");
    let mut guest = host.begin_game();
    let started = std::time::Instant::now();
    type_in(&host.process, "c3");
    guest.hear_of("moved");
    kill_process(Pid::from_child(&host.process), Signal::STOP).unwrap();
    let suspension = std::time::Duration::from_secs(3);
    std::thread::sleep(suspension);
    kill_process(Pid::from_child(&host.process), Signal::CONT).unwrap();

    guest.send(json!({"type": "view"}));
    guest.next();
    let (_, state) = host.connect().enter(return_of(&guest));
    let used = 300_000 - state["clocks"][1].as_u64().unwrap();
    assert!(u128::from(used) <= (started.elapsed() - suspension).as_millis() + 1, "{state}");
}

/// Tries wrong codes, each on the new connection that `connect` makes for its number. Returns whether
/// the limit was reached.
fn is_guessing_stopped(connect: impl Fn(u8) -> Client) -> bool {
    let guess = |number| json!({"type": "join", "room": format!("GUESS{number}")});
    (0..200).any(|number| connect(number).ask(guess(number))["error"] == "limit")
}

fn through_proxy(server: &Server, addresses: &str) -> Client {
    Client::connect_with(&server.address, &[("X-Forwarded-For", addresses)])
}

#[test]
fn wrong_guesses_through_a_tunnel_are_limited_and_a_right_token_still_works() {
    let home = Home::new();
    let host = Host::start(&home, ANY_PORT, "");
    let guest = host.begin_game();
    assert!(is_guessing_stopped(|_| host.connect()));
    assert_eq!(host.connect().enter(return_of(&guest)).1["seat"], 2);

    let server = Server::start("");
    assert!(is_guessing_stopped(|_| server.connect()));
}

#[test]
fn a_guesser_behind_a_proxy_locks_nobody_else_out() {
    let server = Server::start("");
    let (ada, _) = server.enter(json!({"type": "create"}));
    // The proxy adds the true address after those that the guesser has made up.
    assert!(is_guessing_stopped(|number| {
        through_proxy(&server, &format!("192.0.2.{number}, 198.51.100.7"))
    }));
    through_proxy(&server, "192.0.2.1").enter(json!({"type": "join", "room": ada.room}));
}

#[test]
fn a_guesser_who_forges_the_proxys_report_is_limited_too() {
    let server = Server::start("");
    assert!(is_guessing_stopped(|number| through_proxy(&server, &format!("192.0.2.{number}"))));
}

#[test]
fn a_classroom_at_one_address_gets_in() {
    let server = Server::start("--limit-loopback --timeout 3600");
    let pupil = |_| {
        // While it loads the page, a browser has up to six more connections.
        let fetches = [(); 6].map(|()| TcpStream::connect(&server.address).unwrap());
        (fetches, server.enter(json!({"type": "create"})))
    };
    let _pupils: Vec<_> = (0..32).map(pupil).collect();
    let page = server.answer_to("GET / HTTP/1.1\r\nHost: x\r\n\r\n");
    assert!(page.starts_with("HTTP/1.1 200"), "{page}");
}
