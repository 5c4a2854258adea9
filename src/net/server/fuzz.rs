//! Entry points for fuzzing: each does with untrusted input what the server does, and must not panic.

use std::time::{Duration, Instant};

use super::room::{Header, Room, StoredRoom, view};
use super::{routes, schema};
use crate::engine::Seat;
use crate::net::Address;
use crate::net::protocol::FromClient;

/// Makes the routes for a public URL. axum panics on a path that it can't take as a route.
pub(crate) fn build_routes(public_url: Option<Address>) {
    if let Some(url) = public_url {
        drop(routes::router(Some(&url)));
    }
}

/// Sends the messages to a room. Two seats take turns to send them, a few seconds apart.
pub(crate) fn feed_client_messages(messages: impl Iterator<Item = FromClient>) {
    let (mut room, mut now) = (None, Instant::now());
    for (message, seat) in messages.zip(Seat::all().take(2).cycle()) {
        now += Duration::from_secs(7);
        match (message, &mut room) {
            (FromClient::Create(request), _) => room = Room::create(&request).ok(),
            (message, Some(room)) => act_and_check(room, seat, message, now),
            _ => {}
        }
    }
}

/// Loads a room and plays on in it. The lines are its header, its rules and its pages of moves. A
/// single line is a whole room of schema version 1.
pub(crate) fn feed_stored_room(lines: &[String]) {
    let (header, rules, pages) = match lines {
        [state] if let Some(parts) = schema::split_version_1(state) => parts,
        [header, rules, pages @ ..] => (header.clone(), rules.clone(), pages.to_vec()),
        _ => return,
    };
    let header = schema::upgrade_version_2(&header).unwrap_or(header);
    let Ok(header) = serde_json::from_str(&header) else { return };
    let Ok(mut room) = (StoredRoom { header, rules, pages }).replay("") else { return };
    room.resume(Instant::now());
    for message in [FromClient::Resign, FromClient::Rematch] {
        for seat in [Seat::FIRST, Seat::SECOND] {
            act_and_check(&mut room, seat, message.clone(), Instant::now());
        }
    }
}

/// Carries out one message, and checks that the room can still be shown, stored and loaded again.
fn act_and_check(room: &mut Room, seat: Seat, message: FromClient, now: Instant) {
    // A game starts only when every seat is taken.
    while room.sit_down("", None).is_ok() {}
    room.update_clocks(now);
    drop(room.act(seat, message, now));
    room.run_clock(now);
    view::encode_for(Some(seat), room, now);
    let (rules, pages) = (room.game().rules().to_json().to_string(), room.moves.pages().to_vec());
    let loaded = StoredRoom { header: Header::of(room), rules, pages }.replay("");
    assert!(loaded.is_ok_and(|loaded| loaded.game().history() == room.game().history()));
}
