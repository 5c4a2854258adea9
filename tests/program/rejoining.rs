//! Getting back one's seat in an online game: by running `join` again, and after the host has had
//! to change its port.

use std::net::TcpListener;

use serde_json::json;

use crate::online::{invitation, type_in};
use crate::saves::read_until;
use crate::wire::{Server, classic};
use crate::{Home, assert_in_order};

#[test]
fn the_same_join_again_gives_ones_own_seat_even_after_the_end() {
    let (server, home) = (Server::start(""), Home::new());
    let (mut ada, _) = server.enter(json!({"type": "create", "name": "Ada"}));
    let join = format!("join {}/{} --name Bo", server.address, ada.room.as_str().unwrap());
    home.run(&join, "quit\n").ok();
    ada.hear();
    ada.play(1, "b2");
    let out = home.run(&join, "a1\nresign\n").ok();
    assert_in_order(&out, &["Ada (X) v Bo (O)", "O plays a1", "X wins"]);
    assert_in_order(&home.run(&join, "quit\n").ok(), &["X wins", "Type next"]);
    Home::new().run(&join, "").fails(1, "every seat in that room is taken");
}

#[test]
fn a_seat_that_is_in_use_or_has_another_name_is_left_to_its_holder() {
    let (server, home) = (Server::start(""), Home::new());
    let rules = json!({"size": 6, "players": 4, "win": {"line": 4}});
    let (ada, _) = server.enter(json!({"type": "create", "rules": rules}));
    let join = format!("join {}/{}", server.address, ada.room.as_str().unwrap());
    let mut bo = home.spawn(&format!("{join} --name Bo"));
    read_until(&mut bo, "To take a free seat");
    home.run(&join, "quit\n").ok();
    home.run(&format!("{join} --name Di"), "quit\n").ok();
    let seats = &server.rejoin(&ada).1["seats"];
    assert_eq!((&seats[1]["connected"], &seats[3]["name"]), (&json!(true), &json!("Di")));
    type_in(&bo, "quit");
    assert!(bo.wait().unwrap().success());
}

#[test]
fn joining_a_finished_game_again_does_not_count_it_twice() {
    let (server, home) = (Server::start(""), Home::new());
    let (ada, _) = server.enter(json!({"type": "create"}));
    let join = format!("join {}/{}", server.address, ada.room.as_str().unwrap());
    home.run(&join, "resign\n").ok();
    home.run(&join, "quit\n").ok();
    assert_eq!(home.games().len(), 1);
}

#[test]
fn a_host_whose_port_is_taken_uses_another_and_the_guest_follows_the_new_invitation() {
    let (ada, bo) = (Home::new(), Home::new());
    let mut host = ada.spawn("host --listen 127.0.0.1:0");
    let old = invitation(&mut host);
    type_in(&host, "b2\nquit");
    let mut guest = bo.spawn(&format!("join {old}"));
    read_until(&mut guest, "The host has left");
    type_in(&guest, "quit");
    assert!(host.wait().unwrap().success() && guest.wait().unwrap().success());

    // Another server has the port now, and knows nothing of the room.
    let mut stranger = Server::start("");
    stranger.kill();
    stranger.address = old.split('/').next().unwrap().into();
    stranger.restart();
    bo.run("resume", "").fails(1, "there is no such room");

    let mut host = ada.spawn("resume");
    let new = invitation(&mut host);
    assert_ne!(new, old);
    assert_in_order(&bo.run(&format!("join {new}"), "a1\nquit\n").ok(), &["O plays a1"]);
    type_in(&host, "quit");
    assert!(host.wait().unwrap().success());

    // The host still finds its room after a second change of port.
    let _taken = TcpListener::bind(new.split('/').next().unwrap()).unwrap();
    assert_in_order(&ada.run("resume", "c3\nquit\n").ok(), &["another port", "X plays c3"]);
}

/// The ticket is as the first release wrote it. Never change it: every release must read it.
#[test]
fn a_seat_that_was_kept_by_the_first_release_is_resumed() {
    let (server, home) = (Server::start(""), Home::new());
    let [x, _o] = server.pair(classic());
    let invitation = json!({"address": format!("ws://{}", server.address), "room": x.room});
    let ticket = json!({"version": 1, "invitation": invitation, "token": x.token, "hosting": null});
    home.write("online/0123456789abcdef.json", ticket.to_string());
    // It has no save yet, so the list names the ticket, and a newer room can't hide it.
    home.run("host --listen 127.0.0.1:0", "quit\n").ok();
    assert!(home.run("games", "").ok().contains("0123456789abcdef  an unfinished online game"));
    assert!(home.run("resume 0123456789abcdef", "b2\nquit\n").ok().contains("X plays b2"));
    assert!(!home.run("games", "").ok().contains("0123456789abcdef"));
    assert!(home.run("resume", "quit\n").ok().contains("O to move"));
}
