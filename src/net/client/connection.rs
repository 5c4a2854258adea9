//! The connection to a server, on a thread of its own. If the connection is lost, the thread
//! reconnects.

use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures_util::{FutureExt, SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, interval, sleep, timeout};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::failure::{HUNG_UP, in_words};
use crate::net::protocol::{
    ErrorCode, FromClient, FromServer, Join, Joined, Refusal, State, encode,
};
use crate::net::{Address, socket_config};
use crate::table::worker::Waker;

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// The most bytes in a server's message. The state of a full 99×99 board fits many times over.
const LARGEST_MESSAGE: usize = 1 << 20;
/// How long connecting or sending may take, and how long the server may be silent.
const TIMEOUT: Duration = Duration::from_secs(10);
const PING_INTERVAL: Duration = Duration::from_secs(3);
/// The pause before the first attempt to reconnect. It doubles after each attempt, up to
/// [`LONGEST_PAUSE`].
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
/// How long leaving a table waits for the last requests to go out.
const TIME_TO_LEAVE: Duration = Duration::from_millis(100);

/// The two messages with which a server lets us into a room.
pub(super) struct Welcome {
    pub(super) joined: Joined,
    pub(super) state: Box<State>,
}

pub(super) enum ConnectionEvent {
    Message(FromServer),
    /// The connection has dropped. The next [`FromServer::State`] means that it is back.
    Lost,
    /// The server refuses to let us back in.
    Ended(Refusal),
}

pub(super) struct Connection {
    /// Dropping this tells the thread to close the connection.
    requests: Option<UnboundedSender<FromClient>>,
    pub(super) events: mpsc::Receiver<ConnectionEvent>,
    thread: JoinHandle<()>,
}

impl Connection {
    /// Connects, sends `greeting`, and waits to be let into a room. From then on, `waker` is called
    /// after each event.
    pub(super) fn open(
        address: &Address,
        greeting: &FromClient,
        waker: Waker,
    ) -> Result<(Self, Welcome)> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (socket, welcome) = match runtime.block_on(enter(address, greeting)) {
            Ok(entered) => entered,
            Err(error) => {
                // Dropping the runtime would wait for any DNS look-up that is still running.
                runtime.shutdown_background();
                return Err(error);
            }
        };

        let (room, token) = (welcome.joined.room.clone(), welcome.joined.token.clone());
        let rejoin = FromClient::Join(Join { watch: token.is_none(), token, ..Join::to(room) });
        let (requests, outbox) = unbounded_channel();
        let (sender, events) = mpsc::channel();
        let report = move |event| {
            if sender.send(event).is_ok() {
                waker();
            }
        };
        let address = address.clone();
        let thread = thread::spawn(move || {
            runtime.block_on(stay_connected(socket, &address, &rejoin, outbox, report));
            // A DNS look-up that is still running must not hold up quitting.
            runtime.shutdown_background();
        });
        Ok((Self { requests: Some(requests), events, thread }, welcome))
    }

    pub(super) fn send(&self, request: FromClient) {
        if let Some(requests) = &self.requests {
            // This fails only if the thread has ended, which it reports as an event.
            let _ = requests.send(request);
        }
    }
}

impl Drop for Connection {
    /// Gives the last requests a moment to go out.
    fn drop(&mut self) {
        self.requests = None;
        let started = std::time::Instant::now();
        while !self.thread.is_finished() && started.elapsed() < TIME_TO_LEAVE {
            thread::sleep(Duration::from_millis(2));
        }
    }
}

/// Opens a socket, sends `greeting`, and waits for the welcome or a refusal.
async fn enter(address: &Address, greeting: &FromClient) -> Result<(Socket, Welcome)> {
    let attempt = async {
        let config = Some(socket_config(LARGEST_MESSAGE));
        let disable_nagle = true;
        let connected = connect_async_with_config(address.url(), config, disable_nagle).await;
        let (mut socket, _) =
            connected.map_err(|error| anyhow!("can't reach {address}: {}", in_words(&error)))?;
        socket.send(encode(greeting).into()).await.map_err(|error| anyhow!(in_words(&error)))?;
        let mut joined = None;
        loop {
            match receive(&mut socket).await? {
                Some(FromServer::Joined(message)) => joined = Some(message),
                Some(FromServer::State(state)) if let Some(joined) = joined.take() => {
                    return Ok((socket, Welcome { joined, state }));
                }
                Some(FromServer::Error(refusal)) => bail!(refusal),
                _ => {}
            }
        }
    };
    timeout(TIMEOUT, attempt).await.map_err(|_| anyhow!("{address} doesn't answer"))?
}

/// Waits for the next frame. Returns `None` if the frame is a ping, or anything else that we can't
/// read as a message.
async fn receive(socket: &mut Socket) -> Result<Option<FromServer>> {
    match socket.next().await.context(HUNG_UP)?.map_err(|error| anyhow!(in_words(&error)))? {
        Message::Text(text) => Ok(serde_json::from_str(&text).ok()),
        _ => Ok(None),
    }
}

/// Exchanges messages until the table is left or the server refuses us for good. Whenever the
/// connection drops, it connects again and sends `rejoin`.
async fn stay_connected(
    mut socket: Socket,
    address: &Address,
    rejoin: &FromClient,
    mut outbox: UnboundedReceiver<FromClient>,
    report: impl Fn(ConnectionEvent),
) {
    while let Err(mut error) = exchange_messages(&mut socket, &mut outbox, &report).await {
        report(ConnectionEvent::Lost);
        let mut pause = FIRST_PAUSE;
        socket = loop {
            if let Some(refusal) = error.downcast::<Refusal>().ok().filter(is_final) {
                return report(ConnectionEvent::Ended(refusal));
            }
            // The wait is random, so that a server's clients don't all come back in one instant.
            let wait = pause.mul_f32(rand::random_range(0.5..1.0));
            pause = LONGEST_PAUSE.min(pause * 2);
            let attempt = tokio::select! {
                // Requests made while we are offline are dropped, since they may be stale. When
                // the table is left, we stop trying.
                () = async { while outbox.recv().await.is_some() {} } => return,
                attempt = sleep(wait).then(|()| enter(address, rejoin)) => attempt,
            };
            match attempt {
                Ok((socket, welcome)) => {
                    report(ConnectionEvent::Message(FromServer::State(welcome.state)));
                    break socket;
                }
                Err(next_error) => error = next_error,
            }
        };
    }
}

/// Whether trying again would only be refused again.
fn is_final(refusal: &Refusal) -> bool {
    use ErrorCode::{BadToken, NoRoom, Protocol, Replaced};

    matches!(refusal.code, NoRoom | BadToken | Replaced | Protocol)
}

/// Sends and receives. Returns `Ok` when the table is left, and an error when the connection drops.
async fn exchange_messages(
    socket: &mut Socket,
    outbox: &mut UnboundedReceiver<FromClient>,
    report: &impl Fn(ConnectionEvent),
) -> Result<()> {
    let (mut pings, mut last_heard) = (interval(PING_INTERVAL), Instant::now());
    loop {
        let frame = tokio::select! {
            request = outbox.recv() => match request {
                Some(request) => encode(&request).into(),
                None => {
                    let _ = timeout(TIMEOUT, socket.close(None)).await;
                    return Ok(());
                }
            },
            message = receive(socket) => {
                last_heard = Instant::now();
                match message? {
                    // Another connection has taken our seat. Reconnecting would take it back.
                    Some(FromServer::Error(refusal)) if refusal.code == ErrorCode::Replaced => {
                        bail!(refusal)
                    }
                    Some(message) => report(ConnectionEvent::Message(message)),
                    None => {}
                }
                continue;
            }
            _ = pings.tick() => {
                ensure!(last_heard.elapsed() < TIMEOUT, "the server is silent");
                Message::Ping(Default::default())
            }
        };
        timeout(TIMEOUT, socket.send(frame)).await??;
    }
}
