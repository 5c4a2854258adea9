//! The server that runs inside a host's program.

use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Result;

use crate::files::home::Home;
use crate::net::protocol::FromServer;
use crate::net::server::StoreInUse;
use crate::net::{Address, DEFAULT_PORT, Limits, Scope, Server};
use crate::table::Services;

/// Where a host's server is to be found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hosting {
    /// The address to listen on. By default, the server listens on every network.
    pub(crate) listen: Option<SocketAddr>,
    /// The URL at which the internet reaches the server, through a proxy or a tunnel.
    pub(crate) public_url: Option<Address>,
}

/// Binding to port 0 asks the system for any port that is free.
const ANY_FREE_PORT: u16 = 0;

/// Starts a server for a new game. Only a `create` with this `token` can make its room.
pub(super) fn start(
    hosting: &Hosting,
    token: &str,
    home: &Home,
    services: &Services,
) -> Result<Server> {
    let start = |listen| {
        let scope = Scope::NewRoom { token: token.into() };
        start_with_store(listen, None, hosting.public_url.as_ref(), scope, home, services)
    };
    let everywhere = |port| SocketAddr::new(Ipv4Addr::UNSPECIFIED.into(), port);
    match hosting.listen {
        Some(listen) => start(listen),
        // The proxy forwards to the default port, so the server can't fall back to another.
        None if hosting.public_url.is_some() => start(everywhere(DEFAULT_PORT)),
        None => start(everywhere(DEFAULT_PORT)).or_else(|_| start(everywhere(ANY_FREE_PORT))),
    }
}

/// Starts a server again, for the `room` that was made on `first_port`. If the port of `listen` is
/// taken, the server moves to a free one, unless a proxy forwards to that port. Returns `None` if
/// another copy of this program is serving those rooms already.
pub(super) fn restart(
    listen: SocketAddr,
    first_port: u16,
    room: &str,
    public_url: Option<&Address>,
    home: &Home,
    services: &Services,
) -> Result<Option<Server>> {
    let start = |listen| {
        let scope = Scope::Room { code: room.into() };
        start_with_store(listen, Some(first_port), public_url, scope, home, services)
    };
    let is_taken = |error: &io::Error| {
        matches!(error.kind(), ErrorKind::AddrInUse | ErrorKind::PermissionDenied)
    };
    let started = match start(listen) {
        Err(error) if public_url.is_none() && error.downcast_ref().is_some_and(is_taken) => {
            start(SocketAddr::new(listen.ip(), ANY_FREE_PORT))
        }
        other => other,
    };
    match started {
        Err(error) if error.is::<StoreInUse>() => Ok(None),
        other => other.map(Some),
    }
}

/// Starts a server on the store of rooms that belongs to `store_port`, or if that is `None`, to the
/// port that the server binds. Each port has its own store, so that a host who comes back finds the
/// same rooms.
fn start_with_store(
    listen: SocketAddr,
    store_port: Option<u16>,
    public_url: Option<&Address>,
    scope: Scope,
    home: &Home,
    services: &Services,
) -> Result<Server> {
    let folder =
        |port| home.data_folder().join("hosted").join(store_port.unwrap_or(port).to_string());
    let mut limits = Limits::default();
    if let Some(time) = services.bots.budget.time() {
        limits.think = time.as_millis() as u32;
    }
    Ok(Server::start(listen, folder, limits, public_url.cloned(), scope)?
        .with_farewell(FromServer::HostLeft))
}
