//! The terminal client loses no move and no seat, and gives no answer that nobody meant, on a
//! connection that is slow, stalls or is cut.

use std::process::Child;
use std::time::Duration;

use serde_json::{Value, json};

use crate::Home;
use crate::online::type_in;
use crate::relay::{BOTH_WAYS, Direction, Relay};
use crate::saves::read_until;
use crate::wire::{Client, Server};

/// A room that Ada has made over a raw connection. Bo's `join` leads to it through a relay.
struct Room {
    server: Server,
    relay: Relay,
    ada: Client,
    home: Home,
    join: String,
}

impl Room {
    /// `create` holds the fields of that message, and `flags` are the server's.
    fn new(mut create: Value, flags: &str) -> Self {
        let server = Server::start(flags);
        (create["type"], create["name"]) = ("create".into(), "Ada".into());
        let (ada, _) = server.enter(create);
        let relay = Relay::to(&server.address);
        let join = format!("join {}/{} --name Bo", relay.address, ada.room.as_str().unwrap());
        Self { server, relay, ada, home: Home::new(), join }
    }

    /// A room of tic-tac-toe after X's b2, with Bo seated in line mode.
    fn with_bo_to_move() -> (Self, Child) {
        let room = Self::new(json!({"moves": ["b2"]}), "");
        let mut bo = room.home.spawn(&room.join);
        read_until(&mut bo, "O to move");
        (room, bo)
    }
}

fn quit(player: Child) {
    type_in(&player, "quit");
    assert!(player.wait_with_output().unwrap().status.success());
}

#[test]
fn a_move_into_a_quiet_connection_is_shown_as_sending_and_is_sent_again() {
    let (mut room, mut bo) = Room::with_bo_to_move();
    room.relay.stall(&BOTH_WAYS);
    type_in(&bo, "a1");
    read_until(&mut bo, "Sending your move");
    assert_eq!(room.ada.hear_of("moved")["move"], "a1");
    read_until(&mut bo, "O plays a1");
    assert!(room.relay.connections() > 1);
    quit(bo);
}

#[test]
fn a_move_whose_answer_was_lost_is_played_once() {
    // Bo drops two discs a turn, so the same move would be legal again.
    let rules = json!({"size": "7x6", "gravity": true, "win": {"line": 6}, "per_turn": 2});
    let mut room = Room::new(json!({"rules": rules, "moves": ["a1", "a2"]}), "");
    let mut bo = room.home.spawn(&room.join);
    read_until(&mut bo, "O to move");
    room.relay.stall(&[Direction::ToClient]);
    type_in(&bo, "4\n6");
    assert_eq!([(); 2].map(|()| room.ada.hear_of("moved")["move"].take()), ["d1", "f1"]);
    quit(bo);
}

#[test]
fn a_player_who_is_waiting_finds_out_that_the_connection_has_gone_quiet() {
    let mut room = Room::new(json!({}), "");
    let mut bo = room.home.spawn(&room.join);
    read_until(&mut bo, "Ada (X) v Bo (O)");
    room.relay.stall(&BOTH_WAYS);
    room.ada.send(json!({"type": "move", "revision": 1, "move": "c3"}));
    read_until(&mut bo, "X plays c3");
    quit(bo);
}

#[test]
fn a_network_that_is_slower_than_the_first_time_out_still_carries_a_game() {
    let (mut room, mut bo) = Room::with_bo_to_move();
    room.relay.delay(&BOTH_WAYS, Duration::from_millis(1100));
    type_in(&bo, "a1");
    read_until(&mut bo, "O plays a1");
    room.ada.send(json!({"type": "move", "revision": 2, "move": "c3"}));
    type_in(&bo, "a3");
    read_until(&mut bo, "O plays a3");
    quit(bo);
}

#[test]
fn a_join_that_is_cut_off_leads_to_the_same_seat_next_time() {
    let mut room = Room::new(json!({"moves": ["b2"]}), "");
    room.relay.cut_at("\"joined\"");
    room.home.run(&room.join, "").fails(1, "closed the connection");
    assert_eq!(room.ada.hear_of("state")["seats"][1]["name"], "Bo");
    assert!(room.home.run(&room.join, "a1\nquit\n").ok().contains("O plays a1"));
    assert_eq!(std::fs::read_dir(room.home.path().join("games")).unwrap().count(), 1);
}

#[test]
fn a_join_that_fails_does_not_lend_its_name_to_the_next() {
    let room = Room::new(json!({}), "");
    let code = room.ada.room.as_str().unwrap();
    // Nothing listens on the relay's port once it has gone.
    drop(room.relay);
    room.home.run(&room.join, "").fails(1, "can't reach");
    let nameless =
        room.home.run(&format!("join {}/{code} --name ' '", room.server.address), "quit\n").ok();
    assert!(nameless.contains("Ada (X) v Player 2 (O)"), "{nameless}");
}

#[test]
fn a_request_for_a_take_back_that_is_sent_again_does_not_grant_the_rivals() {
    let (mut room, mut bo) = Room::with_bo_to_move();
    type_in(&bo, "a1");
    read_until(&mut bo, "O plays a1");
    room.relay.stall(&BOTH_WAYS);
    type_in(&bo, "undo");
    read_until(&mut bo, "Sending");
    room.ada.send(json!({"type": "takeback", "revision": 2}));
    read_until(&mut bo, "Sorry");
    assert_eq!(room.server.rejoin(&room.ada).1["moves"], json!(["b2", "a1"]));
    quit(bo);
}

#[test]
fn a_join_that_finds_no_room_leaves_nothing_to_resume() {
    let room = Room::new(json!({}), "");
    room.home.run(&format!("join {}/BCDFGH", room.relay.address), "").fails(1, "no such room");
    room.home.run("resume", "").fails(1, "there is no unfinished game");
}

#[test]
fn an_answer_that_is_delayed_does_not_reach_the_offer_that_has_replaced_its_own() {
    let (mut room, mut bo) = Room::with_bo_to_move();
    room.ada.send(json!({"type": "takeback", "revision": 1}));
    read_until(&mut bo, "Ada asks to take back X's move (b2)");
    room.relay.stall(&BOTH_WAYS);
    room.ada.send(json!({"type": "draw"}));
    room.ada.hear_of("ended");
    type_in(&bo, "accept");
    read_until(&mut bo, "Sending");
    room.relay.unstall();
    read_until(&mut bo, "Ada offers a draw");
    type_in(&bo, "decline");
    assert_eq!(room.ada.hear_of("ended")["how"], "declined");
    assert_eq!(room.server.rejoin(&room.ada).1["moves"], json!(["b2"]));
    quit(bo);
}

#[test]
fn a_resignation_that_is_cut_off_is_sent_again_unless_the_game_has_changed() {
    let (mut room, mut bo) = Room::with_bo_to_move();
    type_in(&bo, "a1");
    read_until(&mut bo, "O plays a1");
    room.relay.stall(&BOTH_WAYS);
    room.ada.hear_of("moved");
    room.ada.play(2, "c3");
    type_in(&bo, "resign");
    read_until(&mut bo, "the game went on before your resignation arrived");
    type_in(&bo, "a3");
    assert_eq!(room.ada.hear_of("moved")["move"], "a3");

    read_until(&mut bo, "O plays a3");
    room.relay.stall(&[Direction::ToServer]);
    type_in(&bo, "resign");
    read_until(&mut bo, "Sending");
    room.relay.cut();
    assert_eq!(room.ada.hear_of("moved")["move"], "resign:2");
    quit(bo);
}

#[test]
fn a_game_is_claimed_from_a_rival_who_never_begins_and_is_not_said_to_be_won_on_time() {
    let room = Room::new(json!({}), "--claim-after 0");
    let mut bo = room.home.spawn(&room.join);
    read_until(&mut bo, "hasn't begun to play; you can claim the game");
    type_in(&bo, "claim");
    read_until(&mut bo, "O wins: X left the game");
    assert!(room.home.run("replay", "end\nquit\n").ok().contains("O wins: X left the game"));
    assert!(room.home.run("export --format sgf", "").ok().contains("RE[W+F]"));
    quit(bo);
}

#[cfg(unix)]
#[test]
fn on_the_full_screen_a_double_tap_on_a_slow_connection_plays_once_and_answers_nothing() {
    let mut room = Room::new(json!({"moves": ["b2"]}), "");
    let mut bo = crate::pty::Pty::run(&room.home, &room.join);
    bo.shows("O to move");
    room.relay.delay(&BOTH_WAYS, Duration::from_millis(400));
    bo.press("13").shows("O plays top left");
    assert_eq!(room.ada.hear_of("moved")["move"], "a3");

    // Bo asks for a take-back, with a double tap, just as Ada's own request is on its way.
    room.relay.stall(&[Direction::ToClient]);
    room.ada.ask(json!({"type": "takeback", "revision": 2}));
    bo.press("uu").shows("Sending");
    room.relay.unstall();
    bo.shows("Ada");
    assert_eq!(room.ada.play(2, "c1")["type"], "moved");
    bo.shows("X plays bottom right").press("q").ends_well();
}
