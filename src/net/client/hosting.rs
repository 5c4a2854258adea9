//! The server that runs inside a host's program.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Result;

use crate::files::home::Home;
use crate::net::protocol::FromServer;
use crate::net::server::StoreInUse;
use crate::net::{Address, DEFAULT_PORT, Limits, Server};
use crate::table::Services;

/// Where a host's server is to be found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hosting {
    /// The address to listen on. By default, the server listens on every network.
    pub(crate) listen: Option<SocketAddr>,
    /// Where a proxy or a tunnel shows the server to the world.
    pub(crate) public_url: Option<Address>,
}

/// Starts a server for a new game.
pub(super) fn start(hosting: &Hosting, home: &Home, services: &Services) -> Result<Server> {
    let start =
        |listen| start_with_rooms(listen, None, hosting.public_url.as_ref(), home, services);
    let everywhere = |port| SocketAddr::new(Ipv4Addr::UNSPECIFIED.into(), port);
    match hosting.listen {
        Some(listen) => start(listen),
        // No other port will do, since the proxy leads to the usual one.
        None if hosting.public_url.is_some() => start(everywhere(DEFAULT_PORT)),
        // Port 0 asks the system for any port that is free.
        None => start(everywhere(DEFAULT_PORT)).or_else(|_| start(everywhere(0))),
    }
}

/// Starts a server again, with the rooms that were made on `first_port`. If the port of `listen` is
/// taken, the server moves to a free one, unless a proxy leads to that port. Returns `None` if another
/// of the host's windows is serving those rooms already.
pub(super) fn restart(
    listen: SocketAddr,
    first_port: u16,
    public_url: Option<&Address>,
    home: &Home,
    services: &Services,
) -> Result<Option<Server>> {
    let start = |listen| start_with_rooms(listen, Some(first_port), public_url, home, services);
    let is_taken = |error: &io::Error| {
        matches!(error.kind(), ErrorKind::AddrInUse | ErrorKind::PermissionDenied)
    };
    let started = match start(listen) {
        Err(error) if public_url.is_none() && error.downcast_ref().is_some_and(is_taken) => {
            start(SocketAddr::new(listen.ip(), 0))
        }
        other => other,
    };
    match started {
        Err(error) if error.is::<StoreInUse>() => Ok(None),
        other => other.map(Some),
    }
}

/// Each port has its own store, so that a host who comes back finds the same rooms. The server uses the
/// store of `store_port`, or else that of the port that it gets.
fn start_with_rooms(
    listen: SocketAddr,
    store_port: Option<u16>,
    public_url: Option<&Address>,
    home: &Home,
    services: &Services,
) -> Result<Server> {
    let folder =
        |port| home.data_folder().join("hosted").join(store_port.unwrap_or(port).to_string());
    let mut limits = Limits::default();
    if let Some(time) = services.bots.budget.time() {
        limits.think = time.as_millis() as u32;
    }
    Ok(Server::start(listen, folder, limits, public_url.cloned())?
        .with_farewell(FromServer::HostLeft))
}
