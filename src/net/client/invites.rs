//! The ways in which a friend can reach a room.

use crate::net::protocol::Joined;
use crate::net::{Address, Invitation};
use crate::session::printable;
use crate::table::Invite;

/// The invites to the room that we have `joined`: first by the server's public link, if it has one,
/// and then by each of its `addresses`. Each address comes with the name of its network adapter.
/// `has_changed_port` says that our own server has left the port that guests were given.
pub(super) fn list(
    joined: &Joined,
    addresses: Vec<(Address, String)>,
    is_host: bool,
    has_changed_port: bool,
) -> Vec<Invite> {
    let mut invites = Vec::new();
    if let Some(Ok(public)) = joined.link.as_deref().map(str::parse) {
        invites.push(invite("From anywhere".into(), &public));
    }
    let has_several = addresses.len() > 1;
    for (address, adapter) in addresses {
        let reach = if has_changed_port {
            "The game has moved to another port".into()
        } else if is_host && address.is_loopback() {
            "On this computer only".into()
        } else if has_several {
            format!("On the network of {}", printable(&adapter))
        } else if is_host {
            "On your local network".into()
        } else {
            "To take a free seat".into()
        };
        invites.push(invite(reach, &Invitation { address, room: joined.room.clone() }));
    }
    invites
}

/// `reach` is the invite's heading, which says from where it can be used.
fn invite(reach: String, invitation: &Invitation) -> Invite {
    Invite {
        reach,
        command: printable(&format!("tictactoe join {invitation}")),
        link: printable(&invitation.link()),
    }
}
