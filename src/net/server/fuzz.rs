//! What the server does with what it reads, for [`crate::cli::fuzz`].

use std::time::{Duration, Instant};

use super::room::{Room, StoredRoom};
use super::{routes, schema};
use crate::engine::Seat;
use crate::net::Address;
use crate::net::protocol::FromClient;

pub(crate) fn route(public_url: Option<Address>) {
    drop(public_url.map(|url| routes::router(Some(&url))));
}

/// The seats take turns to send the messages, a few seconds apart.
pub(crate) fn feed(messages: impl Iterator<Item = FromClient>) {
    let (mut room, mut now) = (None, Instant::now());
    for (message, seat) in messages.zip(Seat::all().take(2).cycle()) {
        now += Duration::from_secs(7);
        match (message, &mut room) {
            (FromClient::Create(order), _) => room = Room::new(String::new(), &order).ok(),
            (message, Some(room)) => act(room, seat, message, now),
            _ => {}
        }
    }
}

/// The lines are a room's header, its rules and its pages, or one line is a room of version 1.
pub(crate) fn feed_stored_room(lines: &[String]) {
    let (header, rules, pages) = match lines {
        [state] if let Some(parts) = schema::split(state) => parts,
        [header, rules, pages @ ..] => (header.clone(), rules.clone(), pages.to_vec()),
        _ => return,
    };
    let Ok(header) = serde_json::from_str(&header) else { return };
    let Ok(mut room) = Room::load("", &StoredRoom { header, rules, pages }) else { return };
    room.wake(Instant::now());
    for message in [FromClient::Resign, FromClient::Rematch] {
        for seat in [Seat::FIRST, Seat::SECOND] {
            act(&mut room, seat, message.clone(), Instant::now());
        }
    }
}

/// Whatever a room has been through, it can be shown, and stored and loaded again.
fn act(room: &mut Room, seat: Seat, message: FromClient, now: Instant) {
    while room.sit_down("").is_ok() {}
    room.keep_time(now);
    drop(room.act(seat, message, now));
    room.run_clock(now);
    room.view_for(Some(seat), now);
    let (rules, pages) = (room.game().rules().to_json().to_string(), room.moves.pages().to_vec());
    let loaded = Room::load("", &StoredRoom { header: room.header(), rules, pages });
    assert!(loaded.is_ok_and(|loaded| loaded.game().history() == room.game().history()));
}
