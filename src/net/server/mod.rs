//! The server.
//!
//! [`connection`] accepts connections, and [`routes`] answers them over HTTP. Each WebSocket is then
//! a task, in [`socket`], that reads requests and writes replies. One thread, the [`hub`], owns every
//! room and the store, so messages have one order and no room needs a lock. Whatever takes long
//! happens on other threads: those of [`slow_jobs`], and those of the [`bots`].
//!
//! The *store* is the database in which the rooms are kept. To *replay* a room is to build its game
//! by playing through all its moves. Some limits are for each IP address, and loopback is *exempt*
//! from those by default, because all the clients of a proxy on this machine seem to come from
//! there. The limit on wrong [`guesses`] exempts nobody.

mod alarms;
mod bots;
mod clients;
mod connection;
mod event;
#[cfg(any(test, fuzzing))]
pub(super) mod fuzz;
mod guesses;
mod health;
mod hub;
mod limits;
mod page;
mod room;
mod rooms;
mod routes;
mod schema;
mod scope;
mod slow_jobs;
mod socket;
mod store;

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
use bots::{BotFactory, Bots};
use connection::Connections;
use event::HubEvent;
use hub::Hub;
pub(crate) use limits::Limits;
pub(crate) use scope::Scope;
use slow_jobs::SlowJobs;
use store::Store;
pub(super) use store::StoreInUse;

pub(crate) const DEFAULT_PORT: u16 = 7878;
/// How many connections may wait to be accepted. It is large so that every client can come back at
/// once after a restart.
const BACKLOG: u32 = 4096;
/// How many events may wait for the hub.
const INBOX_SIZE: usize = 4096;
/// How often the hub does its housekeeping.
const TICK: Duration = Duration::from_secs(5);
/// How often a host's hub gets a [`HubEvent::Pulse`].
const PULSE: Duration = Duration::from_millis(500);
/// How long a shutdown waits for the last messages to go out.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(1);

/// A running server. Dropping it shuts it down cleanly.
pub(crate) struct Server {
    address: SocketAddr,
    runtime: Runtime,
    connections: Arc<Connections>,
    hub_thread: Option<JoinHandle<()>>,
    /// What every client is told when the server shuts down.
    farewell: Option<FromServer>,
}

impl Server {
    /// Starts a server on its own threads. `store_folder` is given the port that was bound, and
    /// says where the store goes. `public_url` is the server's URL on the internet, if it is behind
    /// a proxy.
    pub(crate) fn start(
        listen: SocketAddr,
        store_folder: impl FnOnce(u16) -> PathBuf,
        limits: Limits,
        public_url: Option<Address>,
        scope: Scope,
    ) -> Result<Self> {
        Self::start_with_bots(listen, store_folder, limits, public_url, scope, |level| {
            let seed = None;
            level.strategy(seed)
        })
    }

    fn start_with_bots(
        listen: SocketAddr,
        store_folder: impl FnOnce(u16) -> PathBuf,
        limits: Limits,
        public_url: Option<Address>,
        scope: Scope,
        new_bot: BotFactory,
    ) -> Result<Self> {
        raise_open_file_limit();
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        let listener = runtime
            .block_on(async { bind(listen) })
            .with_context(|| format!("can't listen on {listen}"))?;
        let address = listener.local_addr()?;
        let store = Store::open(&store_folder(address.port()))?;

        let (events, inbox) = mpsc::channel(INBOX_SIZE);
        let bots = Bots::start(&limits, new_bot, events.clone());
        let slow_jobs = SlowJobs::start(events.clone());
        let alarms = Alarms::new(runtime.handle().clone(), events.clone());
        let router = routes::router(public_url.as_ref());
        let connections =
            Arc::new(Connections::new(limits.clone(), &scope, events.clone(), slow_jobs.clone()));
        let hub = Hub::new(store, limits, scope, public_url, bots, slow_jobs, alarms);
        runtime.spawn(connection::accept(listener, connections.clone(), router));
        if connections.is_host {
            runtime.spawn(repeat(|| HubEvent::Pulse, PULSE, events.clone()));
        }
        runtime.spawn(repeat(|| HubEvent::Tick, TICK, events));
        let hub_thread = Some(thread::spawn(move || hub.run(inbox)));
        Ok(Self { address, runtime, connections, hub_thread, farewell: None })
    }

    /// Sets what every client is told when the server shuts down.
    pub(super) fn with_farewell(mut self, message: FromServer) -> Self {
        self.farewell = Some(message);
        self
    }

    pub(crate) fn address(&self) -> SocketAddr {
        self.address
    }

    /// Blocks until the program gets a signal to end, and fails if the hub dies first. `ready` is
    /// called once such signals are being caught.
    pub(crate) fn run_until_signalled(&self, ready: impl FnOnce()) -> Result<()> {
        let is_signalled = Arc::new(AtomicBool::new(false));
        for &signal in signal_hook::consts::TERM_SIGNALS {
            signal_hook::flag::register(signal, is_signalled.clone())?;
        }
        ready();
        while !is_signalled.load(Ordering::Relaxed) {
            let is_alive = !self.connections.hub.is_closed();
            anyhow::ensure!(is_alive, "the server has stopped on an internal error");
            thread::sleep(Duration::from_millis(100));
        }
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if self.connections.hub.blocking_send(HubEvent::Shutdown(self.farewell.take())).is_ok() {
            drop(self.hub_thread.take().map(JoinHandle::join));
        }
        let _ = self.runtime.block_on(async {
            tokio::time::timeout(SHUTDOWN_GRACE, self.connections.until_empty()).await
        });
    }
}

fn bind(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Unix this lets a restarted server have its port at once. On Windows it would let two share it.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

async fn repeat(event: fn() -> HubEvent, interval: Duration, hub: Sender<HubEvent>) {
    while hub.send(event()).await.is_ok() {
        tokio::time::sleep(interval).await;
    }
}

/// The usual soft limit of 1,024 open files is too few for 1,000 games, with two connections each.
fn raise_open_file_limit() {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

        let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
        // macOS has no hard limit, but may refuse a soft one above 10,240.
        let current = maximum.or(current.map(|current| current.max(10_240)));
        if let Err(error) = setrlimit(Resource::Nofile, Rlimit { current, maximum }) {
            tracing::warn!(%error, "can't raise the limit on open files");
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpStream;

    use tokio_tungstenite::tungstenite::{self, Message};

    use super::*;
    use crate::bot::{Budget, NoMove, Strategy};
    use crate::engine::{Game, Move};
    use crate::net::protocol::{Create, FromClient, encode};

    struct PanickingBot;

    impl Strategy for PanickingBot {
        fn choose(&mut self, _: &Game, _: &Budget) -> Result<Move, NoMove> {
            panic!("this bot has a bug")
        }
    }

    #[test]
    fn a_panic_in_a_bot_costs_one_move_and_the_game_goes_on() {
        let folder = tempfile::tempdir().unwrap();
        let (listen, store_folder) = ("127.0.0.1:0".parse().unwrap(), |_| folder.path().into());
        let new_bot: BotFactory = |_| Box::new(PanickingBot);
        let server = Server::start_with_bots(
            listen,
            store_folder,
            Limits::default(),
            None,
            Scope::AnyRoom,
            new_bot,
        )
        .unwrap();
        let stream = TcpStream::connect(server.address()).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let mut socket =
            tungstenite::client(format!("ws://{}/", server.address()), stream).unwrap().0;

        let seats = vec!["human".into(), "bot:hard".into()];
        socket
            .send(encode(&FromClient::Create(Create { seats, ..Create::default() })).into())
            .unwrap();
        // Each case is the room's revision, our move, and the first legal move after it, which is
        // played for the bot.
        for (revision, own_move, fallback) in [(1, "b2", "a1"), (3, "c3", "b1")] {
            socket
                .send(encode(&FromClient::Move { revision, text: own_move.into() }).into())
                .unwrap();
            let bots_move = loop {
                if let Message::Text(json) = socket.read().unwrap()
                    && let Ok(FromServer::Moved { seat: 2, text, .. }) = serde_json::from_str(&json)
                {
                    break text;
                }
            };
            assert_eq!(bots_move, fallback);
        }
    }
}
