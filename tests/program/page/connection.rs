//! The page loses no move and no seat to a connection that is slow, stalls or is cut.

use std::time::Duration;

use serde_json::json;

use super::{Room, after, tap_into_a_stall};
use crate::browser::Browser;
use crate::relay::{BOTH_WAYS, Direction};

#[test]
fn a_move_into_a_quiet_connection_is_shown_as_sending_and_is_played_once() {
    let Some(mut bo) = Browser::chromium() else { return };
    // Bo places two stones a turn, so only the revision keeps a repeated move from being played.
    let rules = json!({"size": "7x6", "gravity": true, "win": {"line": 6}, "per_turn": 2});
    let mut room = Room::with_guest(&mut bo, json!({"rules": rules, "moves": ["a1", "a2"]}));

    // The first move arrives, and its answer is lost. The second is lost on its way.
    tap_into_a_stall(&mut bo, &room.relay, &[Direction::ToClient], "d6");
    bo.shows("O plays column 4").shows("Your turn");
    assert_eq!(room.view()["board"]["cells"].as_str().unwrap().matches('O').count(), 1);
    tap_into_a_stall(&mut bo, &room.relay, &BOTH_WAYS, "e6");
    assert_eq!(room.hear("moved")["move"], "e1");

    // What the old connections held arrives late, and changes nothing.
    room.relay.unstall();
    room.play("a3");
    bo.shows("X plays column 1").lacks("Not connected");
}

#[test]
fn a_player_who_is_waiting_finds_out_that_the_connection_has_gone_quiet() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, after("classic", ""));
    bo.hold_timers();
    room.relay.stall(&BOTH_WAYS);
    room.play("b2");
    // A heartbeat and its time-out take 3.5 s on the page's own timers.
    bo.run_timers_for(Duration::from_secs(4)).wait_until("probe.sockets > 2");
    bo.release_timers().shows("X plays b2").shows("Your turn");
}

#[test]
fn an_answer_or_a_resignation_that_is_cut_off_is_sent_again() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, after("classic", "b2 a1"));
    room.send(json!({"type": "draw"}));
    bo.shows("Ada offers a draw");
    tap_into_a_stall(&mut bo, &room.relay, &BOTH_WAYS, "Decline");
    room.relay.cut();
    assert_eq!(room.hear("ended")["how"], "declined");
    bo.shows("The draw is declined").tap("Resign");
    tap_into_a_stall(&mut bo, &room.relay, &BOTH_WAYS, "Yes, resign");
    assert_eq!(room.hear("moved")["move"], "resign:2");
}

#[test]
fn a_lost_request_is_not_carried_out_in_a_game_that_has_changed_since() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, after("classic", "b2 a1"));
    bo.tap("Resign").hold_timers();
    room.relay.stall(&BOTH_WAYS);
    bo.tap("Yes, resign").shows("Sending");
    room.play("c3");
    bo.release_timers().shows("X plays c3").shows("Your turn").tap("a3");
    assert_eq!(room.hear("moved")["move"], "a3");
}

#[test]
fn a_network_that_is_slower_than_the_first_time_out_still_carries_a_game() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, after("classic", "b2"));
    bo.hold_timers();
    room.relay.delay(&BOTH_WAYS, Duration::from_millis(1100));
    bo.tap("a1").release_timers().shows("O plays a1");
    let sockets = bo.sockets();
    room.play("c3");
    bo.shows("Your turn").tap("a3").shows("O plays a3");
    assert_eq!(bo.sockets(), sockets, "the page has learned how long an answer takes");
}

#[test]
fn a_seat_whose_answer_was_lost_is_the_same_seat_afterwards() {
    let Some(mut bo) = Browser::chromium() else { return };
    for is_reloaded in [false, true] {
        let mut room = Room::new(after("classic", "b2"), "");
        bo.open(&room.link).shows("invites you").type_into("name", "Bo").hold_timers();
        room.relay.cut_at("\"joined\"");
        bo.tap("Take a seat").shows("The connection is lost");
        assert_eq!(room.view()["seats"][1]["name"], "Bo");
        if is_reloaded {
            bo.open(&room.link);
        }
        bo.release_timers().shows("Your turn").tap("a1");
        assert_eq!(room.hear("moved")["move"], "a1");
    }
}

#[test]
fn no_socket_is_tried_until_the_server_answers_over_http() {
    let Some(mut bo) = Browser::firefox() else { return };
    let mut room = Room::with_guest(&mut bo, after("classic", "b2"));
    let sockets = bo.sockets();
    bo.hold_timers();
    room.server.kill();
    bo.shows("The connection is lost").run_timers_for(Duration::from_secs(100));
    assert_eq!(bo.sockets(), sockets);
    room.server.restart();
    bo.release_timers().shows("Your turn");
}

#[test]
fn a_host_gives_an_absent_players_seat_to_someone_else() {
    let Some(mut host) = Browser::chromium() else { return };
    let room = Room::new(after("classic", ""), "");
    host.open(&format!("http://{}/", room.relay.address)).shows("Make a room");
    host.type_into("maker", "Cy").tap("Make it, and get its link").shows("Send this link");
    let code = host.eval("document.getElementById('room-code').textContent");
    let guest = room.server.enter(json!({"type": "join", "room": code, "name": "Di"}));
    host.shows("Your turn").lacks("Free").tap("b2").shows("X plays b2");
    drop(guest);
    host.tap("Free Di's seat").shows("Di is away").tap("Yes, free it").shows("Send this link");
    let (_, state) = room.server.enter(json!({"type": "join", "room": code, "name": "Eve"}));
    assert_eq!((&state["seat"], &state["moves"]), (&json!(2), &json!(["b2"])));
}

#[test]
fn a_guest_whose_seat_was_given_away_is_told_so() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, after("classic", "b2"));
    bo.hold_timers();
    room.relay.cut();
    while room.view()["seats"][1]["can_release"] != true {
        room.ada.next();
    }
    room.send(json!({"type": "release", "seat": 2}));
    bo.release_timers().shows("Your seat has been given away").tap("Take a seat");
    bo.shows("Ada invites you").tap("Take a seat").shows("Your turn").lacks("given away");
}

#[test]
fn a_game_can_be_claimed_from_a_rival_who_never_moves_but_not_from_oneself() {
    let Some(mut bo) = Browser::chromium() else { return };
    let room = Room::new(after("classic", ""), "--claim-after 1");
    room.seat(&mut bo);
    bo.shows("overdue").tap("Claim the game").shows("You win");

    let room = Room::new(after("classic", "b2"), "--claim-after 1");
    room.seat(&mut bo);
    bo.shows("you, overdue").lacks("Claim the game");
}
