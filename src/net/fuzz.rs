//! This module's parsers, for [`crate::cli::fuzz`].

use super::{Address, Invitation, Ticket, client, server};

pub(crate) use super::server::fuzz::feed_stored_room;

/// Takes each line as a message to a room, and as one to a client.
pub(crate) fn feed_messages(lines: &[String]) {
    server::fuzz::feed(lines.iter().filter_map(|line| serde_json::from_str(line).ok()));
    client::feed(lines.iter().filter_map(|line| serde_json::from_str(line).ok()));
}

/// An address that is accepted must come back from a ticket, and a public one must make routes.
pub(crate) fn feed_address(text: &str) {
    if let Ok(invitation) = text.parse::<Invitation>() {
        let kept = serde_json::to_string(&invitation).expect("it is only text");
        assert_eq!(serde_json::from_str(&kept).ok().as_ref(), Some(&invitation));
        assert!(!(invitation.link() + &invitation.to_string()).contains('\x1b'));
    }
    server::fuzz::route(Address::public(text).ok());
}

pub(crate) fn feed_ticket(input: &[u8]) {
    server::fuzz::route(Ticket::parse(input).ok().and_then(|ticket| ticket.public_url));
}
