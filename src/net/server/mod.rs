//! The server. The [`routes`] serve the page. Each WebSocket is a task that reads requests and writes replies; one thread, the
//! hub, owns every room and the store. So messages have one order, and no room needs a lock.
//! Whatever takes long happens elsewhere: in the [`workshop`], or on the threads of the [`bots`].

mod admission;
mod alarms;
mod batch;
mod bot_seats;
mod bots;
mod clocks;
mod connection;
mod departure;
#[cfg(any(test, fuzzing))]
pub(super) mod fuzz;
mod health;
mod hub;
mod limits;
mod page;
mod room;
mod routes;
mod schema;
mod socket;
mod store;
mod workshop;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::net::{TcpListener, TcpSocket};
use tokio::runtime::Runtime;
use tokio::sync::mpsc::{self, Sender};

use super::Address;
use super::protocol::FromServer;
use alarms::Alarms;
use connection::ConnectionCounter;
use hub::{Event, Hub};
pub(crate) use limits::Limits;
use store::Store;
pub(super) use store::StoreInUse;
use workshop::Workshop;

pub(crate) const DEFAULT_PORT: u16 = 7878;
const BACKLOG: u32 = 4096;
const TICK: Duration = Duration::from_secs(5);
/// At shutdown, for the last messages to go out.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);

/// A running server. Dropping it shuts it down cleanly.
pub(crate) struct Server {
    address: SocketAddr,
    runtime: Runtime,
    counter: Arc<ConnectionCounter>,
    hub: Option<JoinHandle<()>>,
    farewell: Option<FromServer>,
}

impl Server {
    /// `folder` says where the store goes, given the port that was bound. `public_url` is where a proxy
    /// shows this server to the world.
    pub(crate) fn start(
        listen: SocketAddr,
        folder: impl FnOnce(u16) -> PathBuf,
        limits: Limits,
        public_url: Option<Address>,
    ) -> Result<Self> {
        raise_open_file_limit();
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let listener = runtime
            .block_on(async { bind(listen) })
            .with_context(|| format!("can't listen on {listen}"))?;
        let address = listener.local_addr()?;
        let store = Store::open(&folder(address.port()))?;

        let (events, inbox) = mpsc::channel(BACKLOG as usize);
        let workshop = Workshop::start(events.clone());
        let alarms = Alarms::new(runtime.handle().clone(), events.clone());
        let router = routes::router(public_url.as_ref());
        let hub =
            Hub::new(store, limits.clone(), public_url, workshop.clone(), alarms, events.clone());
        let counter = Arc::new(ConnectionCounter::new(limits, events.clone(), workshop));
        runtime.spawn(connection::accept(listener, counter.clone(), router));
        runtime.spawn(tick(events));
        let hub = Some(thread::spawn(move || hub.run(inbox)));
        Ok(Self { address, runtime, counter, hub, farewell: None })
    }

    /// Sets what every client is told when the server shuts down.
    pub(super) fn with_farewell(mut self, message: FromServer) -> Self {
        self.farewell = Some(message);
        self
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.address
    }

    /// Calls `ready`, and returns when the program is told to end, or the hub has died.
    pub(crate) fn run_until_signalled(&self, ready: impl FnOnce()) -> Result<()> {
        let is_signalled = Arc::new(AtomicBool::new(false));
        for &signal in signal_hook::consts::TERM_SIGNALS {
            signal_hook::flag::register(signal, is_signalled.clone())?;
        }
        ready();
        while !is_signalled.load(Ordering::Relaxed) {
            let is_alive = !self.counter.hub.is_closed();
            anyhow::ensure!(is_alive, "the server has stopped on an internal error");
            thread::sleep(Duration::from_millis(100));
        }
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if self.counter.hub.blocking_send(Event::Shutdown(self.farewell.take())).is_ok() {
            drop(self.hub.take().map(JoinHandle::join));
        }
        let _ = self.runtime.block_on(async {
            tokio::time::timeout(SHUTDOWN_GRACE, self.counter.until_empty()).await
        });
    }
}

/// A long backlog lets every client come back at once after a restart.
fn bind(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

async fn tick(hub: Sender<Event>) {
    while hub.send(Event::Tick).await.is_ok() {
        tokio::time::sleep(TICK).await;
    }
}

/// The usual soft limit of 1,024 is too few for 1,000 games.
fn raise_open_file_limit() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        // macOS has no hard limit, but may refuse a soft one above this.
        let current = maximum.or(current.map(|current| current.max(10_240)));
        if let Err(error) = setrlimit(Resource::Nofile, Rlimit { current, maximum }) {
            tracing::warn!(%error, "can't raise the limit on open files");
        }
    }
}
