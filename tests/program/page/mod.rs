//! Plays the web page in a real browser, against the terminal client and against raw connections.
//! This file has the room that most of those tests start from.

mod board;
mod connection;
mod entering;
mod questions;
mod whole_game;

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::relay::{Direction, Relay};
use crate::wire::{Client, Server};

/// A room that Ada has made over a raw connection. Its `link` leads through a relay.
struct Room {
    server: Server,
    relay: Relay,
    ada: Client,
    link: String,
}

impl Room {
    /// `game` holds the fields of a `create` message, and `flags` are the server's.
    fn new(mut game: Value, flags: &str) -> Self {
        let server = Server::start(flags);
        game["type"] = "create".into();
        game.as_object_mut().unwrap().entry("name").or_insert("Ada".into());
        let (ada, _) = server.enter(game);
        let relay = Relay::to(&server.address);
        let link = format!("http://{}/{}", relay.address, ada.room.as_str().unwrap());
        Self { server, relay, ada, link }
    }

    /// A room in which Bo has taken the second seat, in this browser.
    fn with_guest(bo: &mut Browser, game: Value) -> Self {
        let room = Self::new(game, "");
        room.seat(bo);
        room
    }

    fn seat(&self, bo: &mut Browser) {
        bo.open(&self.link).shows("invites you").type_into("name", "Bo").tap("Take a seat");
        bo.shows("Resign");
    }

    /// The next message of this type that Ada gets.
    fn hear(&mut self, kind: &str) -> Value {
        self.ada.hear_of(kind)
    }

    /// The room as Ada sees it now. Whatever she hadn't read yet is dropped.
    fn view(&mut self) -> Value {
        self.ada.send(json!({"type": "view"}));
        self.hear("view")
    }

    /// Sends a message for Ada with the room's revision, and waits until it has been dealt with.
    fn send(&mut self, mut message: Value) {
        message["revision"] = self.view()["revision"].take();
        self.ada.send(message);
        self.view();
    }

    fn play(&mut self, mv: &str) {
        self.send(json!({"type": "move", "move": mv}));
    }

    /// Gives Ada's answer to the open offer.
    fn answer(&mut self, accept: bool) {
        let id = self.view()["proposal"]["id"].take();
        self.send(json!({"type": "answer", "id": id, "accept": accept}));
    }
}

/// A `create` for the preset `game`, which starts after these moves.
fn after(game: &str, moves: &str) -> Value {
    json!({"game": game, "moves": Vec::from_iter(moves.split_whitespace())})
}

/// Taps a button or a cell just after the connection has gone quiet in these `directions`. The
/// page's timers are held meanwhile, so that it can't find out first, however slow the machine.
fn tap_into_a_stall(bo: &mut Browser, relay: &Relay, directions: &[Direction], label: &str) {
    bo.hold_timers();
    relay.stall(directions);
    bo.tap(label).shows("Sending").release_timers();
}
