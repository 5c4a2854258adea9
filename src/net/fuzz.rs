//! Entry points for fuzzing everything in this folder that reads untrusted input.

use super::{Address, Invitation, Ticket, client, server};

pub(crate) use super::server::fuzz::feed_stored_room;

/// Takes each line as a message to a room, and also as a message to a client.
pub(crate) fn feed_messages(lines: &[String]) {
    server::fuzz::feed_client_messages(
        lines.iter().filter_map(|line| serde_json::from_str(line).ok()),
    );
    client::feed_server_messages(lines.iter().filter_map(|line| serde_json::from_str(line).ok()));
}

/// An invitation that is accepted must survive being stored, and hold no escape character. A public URL
/// that is accepted must make valid routes.
pub(crate) fn feed_address(text: &str) {
    if let Ok(invitation) = text.parse::<Invitation>() {
        let stored_json = serde_json::to_string(&invitation).expect("it is only text");
        assert_eq!(serde_json::from_str(&stored_json).ok().as_ref(), Some(&invitation));
        assert!(!(invitation.link() + &invitation.to_string()).contains('\x1b'));
    }
    server::fuzz::build_routes(Address::public(text).ok());
}

/// The public URL of a ticket that is accepted must make valid routes.
pub(crate) fn feed_ticket(input: &[u8]) {
    server::fuzz::build_routes(Ticket::parse(input).ok().and_then(|ticket| ticket.public_url));
}
