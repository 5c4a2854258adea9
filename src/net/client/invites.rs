//! The ways in which a friend can reach a room.

use super::connection::Welcome;
use crate::net::{Address, Invitation};
use crate::session::printable;
use crate::table::Invite;

/// The server's public link, if it has one, and then each of its `addresses` with its adapter's name.
pub(super) fn to(
    welcome: &Welcome,
    addresses: Vec<(Address, String)>,
    is_host: bool,
    has_moved: bool,
) -> Vec<Invite> {
    let invite = |reach: String, invitation: Invitation| Invite {
        reach,
        command: printable(&format!("tictactoe join {invitation}")),
        link: welcome.has_page.then(|| printable(&invitation.link())),
    };
    let public = welcome.link.as_ref().and_then(|link| link.parse().ok());
    let has_a_choice = addresses.len() > 1;
    let local = addresses.into_iter().map(|(address, adapter)| {
        let reach = match () {
            _ if has_moved => "The game has moved to another port".into(),
            _ if address.is_loopback() && is_host => "On this computer only".into(),
            _ if has_a_choice => format!("On the network of {}", printable(&adapter)),
            _ if is_host => "On your local network".into(),
            _ => "To take a free seat".into(),
        };
        invite(reach, Invitation { address, room: welcome.room.clone() })
    });
    public.map(|public| invite("From anywhere".into(), public)).into_iter().chain(local).collect()
}
