//! An online game is an ordinary game: it is saved from its first move, listed, and resumed by its id.

use std::process::Child;

use serde_json::json;

use crate::online::{invitation, type_in};
use crate::saves::read_until;
use crate::wire::{Client, Server};
use crate::{Home, assert_in_order};

fn saved_moves(home: &Home) -> Vec<String> {
    home.games().iter().map(|game| home.moves(game)).collect()
}

/// Hosts tic-tac-toe at `address`, and seats a guest. Returns the host, the guest and the address.
fn host_with_guest(home: &Home, address: &str) -> (Child, Client, String) {
    let mut host = home.spawn(&format!("host --listen {address} --name Ada"));
    let invitation = invitation(&mut host);
    let (address, room) = invitation.split_once('/').unwrap();
    let (guest, _) = Client::connect(address).enter(json!({"type": "join", "room": room}));
    (host, guest, address.into())
}

/// Ada's raw connection to a room of tic-tac-toe after these moves, and Bo's `join`.
fn room_after(server: &Server, moves: &[&str]) -> (Client, String) {
    let (ada, _) = server.enter(json!({"type": "create", "name": "Ada", "moves": moves}));
    let join = format!("join {}/{} --name Bo", server.address, ada.room.as_str().unwrap());
    (ada, join)
}

#[test]
fn a_hosted_game_is_listed_and_resumes_by_its_id_after_another_has_been_hosted() {
    let home = Home::new();
    let (mut host, mut guest, address) = host_with_guest(&home, "127.0.0.1:0");
    type_in(&host, "c1");
    guest.hear_of("moved");
    guest.play(2, "b3");
    read_until(&mut host, "O plays b3");
    assert!(host.wait_with_output().unwrap().status.success());
    home.run(&format!("host --listen {address}"), "quit\n").ok();
    assert_eq!(saved_moves(&home), ["c1 b3"]);

    let mut host = home.spawn(&format!("resume {}", home.games()[0]["id"].as_str().unwrap()));
    read_until(&mut host, "X to move");
    let rejoin = json!({"type": "join", "room": guest.room, "token": guest.token});
    let (mut guest, _) = Client::connect(&address).enter(rejoin);
    type_in(&host, "a1\nquit");
    assert_eq!(guest.hear_of("moved")["move"], "a1");
    assert!(host.wait_with_output().unwrap().status.success());
    assert_eq!(saved_moves(&home), ["c1 b3 a1"]);
}

#[test]
fn a_win_that_is_taken_back_and_then_drawn_is_one_draw() {
    let (server, home) = (Server::start(""), Home::new());
    let (mut ada, join) = room_after(&server, &["a1", "b1", "a2", "b2", "c3"]);
    let mut bo = home.spawn(&join);
    type_in(&bo, "b3");
    read_until(&mut bo, "O wins");
    ada.send(json!({"type": "takeback", "revision": 2}));
    read_until(&mut bo, "asks to take back");
    type_in(&bo, "accept\nquit");
    assert!(bo.wait_with_output().unwrap().status.success());

    ada.send(json!({"type": "draw"}));
    ada.wait_for(|message| message["proposal"]["kind"] == "draw");
    assert!(home.run("resume", "accept\nquit\n").ok().contains("Draw by agreement"));
    assert_eq!(saved_moves(&home), ["a1 b1 a2 b2 agreed"]);
}

#[test]
fn a_guest_keeps_the_moves_that_they_saw_when_the_room_is_out_of_reach() {
    let (mut server, home) = (Server::start(""), Home::new());
    let (_ada, join) = room_after(&server, &["b2"]);
    home.run(&join, "c1\nquit\n").ok();
    server.kill();
    home.run("resume", "").fails(1, "to play on at this keyboard, replay the saved game");
    assert_eq!(saved_moves(&home), ["b2 c1"]);
}

#[test]
fn an_online_game_that_is_deleted_stays_deleted() {
    let (server, home) = (Server::start(""), Home::new());
    let (_ada, join) = room_after(&server, &["b2"]);
    home.run(&join, "c1\nquit\n").ok();
    home.run(&format!("games --delete {}", home.games()[0]["id"].as_str().unwrap()), "").ok();
    home.run("resume", "").fails(1, "there is no unfinished game");
}

#[test]
fn a_game_whose_seat_was_given_away_goes_on_here_as_a_copy() {
    let (server, home) = (Server::start(""), Home::new());
    let (mut ada, join) = room_after(&server, &["b2"]);
    home.run(&join, "c1\nquit\n").ok();
    ada.wait_for(|message| message["seats"][1]["can_release"] == true);
    ada.ask(json!({"type": "release", "seat": 2}));
    let resume = format!("resume {}", home.games()[0]["id"].as_str().unwrap());
    home.run(&resume, "").fails(1, "that online game is gone");
    home.run(&resume, "a1\n").fails(0, "it goes on at this keyboard");
    assert_eq!(saved_moves(&home), ["b2 c1 a1", "b2 c1"]);
    // The copy still knows whose moves are whose, so Ada's mistakes won't be set as Bo's puzzles.
    let copy = std::fs::read_to_string(home.games()[0]["path"].as_str().unwrap()).unwrap();
    assert!(copy.contains(r#""played_here": [2]"#), "{copy}");
}

#[test]
fn a_seat_that_was_given_away_and_taken_afresh_leaves_no_dead_end_for_resume() {
    let (server, home) = (Server::start(""), Home::new());
    let (mut ada, join) = room_after(&server, &["b2"]);
    home.run(&join, "quit\n").ok();
    ada.wait_for(|message| message["seats"][1]["can_release"] == true);
    ada.ask(json!({"type": "release", "seat": 2}));
    home.run(&join, "resign\nquit\n").ok();
    assert!(!home.run("resume", "").err.contains("that online game is gone"));
}

#[test]
fn a_host_gives_an_absent_guests_seat_away() {
    let home = Home::new();
    let (mut host, guest, address) = host_with_guest(&home, "127.0.0.1:0");
    type_in(&host, "b2");
    read_until(&mut host, "X plays b2");
    let room = guest.room.clone();
    drop(guest);
    read_until(&mut host, "has gone");
    type_in(&host, "release");
    read_until(&mut host, "tictactoe join");
    let join = format!("join {address}/{} --name Cy", room.as_str().unwrap());
    assert_in_order(
        &Home::new().run(&join, "a1\nquit\n").ok(),
        &["Ada (X) v Cy (O)", "O plays a1"],
    );
    type_in(&host, "quit");
    host.wait().unwrap();
}

#[test]
fn only_the_mistakes_of_ones_own_seat_become_puzzles() {
    let (server, home) = (Server::start(""), Home::new());
    // O's b1 loses. X's a2 and O's a3 are sound, and X's b3 then lets the win go.
    let (_ada, join) = room_after(&server, &["a1", "b1", "b3", "b2"]);
    home.run(&join, "resign\nquit\n").ok();
    let puzzles = home.run("puzzle --mine --plain", "solution\nnext\n".repeat(4)).out;
    assert!(puzzles.contains("you played b1") && !puzzles.contains("you played b3"), "{puzzles}");
}
