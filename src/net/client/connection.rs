//! The connection to a server, on a thread of its own. If the connection is lost, the thread
//! reconnects.

use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use futures_util::{FutureExt, SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::{Instant, sleep, sleep_until, timeout};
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
/// How long connecting may take.
const TIMEOUT: Duration = Duration::from_secs(10);
/// After this much quiet, a ping checks the connection.
const HEARTBEAT: Duration = Duration::from_millis(1500);
/// The bounds of our *patience*: how long the server may take to answer before the connection counts
/// as dead. It grows on a slow network, so that such a network isn't taken for a dead one.
const LEAST_PATIENCE: Duration = Duration::from_secs(2);
const MOST_PATIENCE: Duration = Duration::from_secs(16);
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
    /// The server is a host's that is serving another game. We go on trying.
    NotHosted,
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
    let mut patience = LEAST_PATIENCE;
    while let Err(mut error) =
        exchange_messages(&mut socket, &mut outbox, &mut patience, &report).await
    {
        report(ConnectionEvent::Lost);
        let mut pause = FIRST_PAUSE;
        socket = loop {
            match error.downcast::<Refusal>() {
                Ok(refusal) if is_final(&refusal) => {
                    return report(ConnectionEvent::Ended(refusal));
                }
                Ok(refusal) if refusal.code == ErrorCode::NotHosted => {
                    report(ConnectionEvent::NotHosted)
                }
                _ => {}
            }
            // The wait is random, so that a server's clients don't all come back in one instant.
            let wait = pause.mul_f32(rand::random_range(0.5..1.0));
            pause = LONGEST_PAUSE.min(pause * 2);
            let attempt = tokio::select! {
                // Requests are dropped while we are offline, and the table repeats those that still
                // apply afterwards. When the table is left, we stop trying.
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

/// Sends and receives. Returns `Ok` when the table is left, and an error when the connection drops,
/// or the server is silent for longer than our `patience`.
async fn exchange_messages(
    socket: &mut Socket,
    outbox: &mut UnboundedReceiver<FromClient>,
    patience: &mut Duration,
    report: &impl Fn(ConnectionEvent),
) -> Result<()> {
    // When we first sent something after last hearing from the server.
    let mut asked_at: Option<Instant> = None;
    loop {
        let wake_at = asked_at.map_or(Instant::now() + HEARTBEAT, |asked_at| asked_at + *patience);
        let frame = tokio::select! {
            // Time is checked last, since an answer may be waiting after the program was suspended.
            biased;
            request = outbox.recv() => match request {
                Some(request) => encode(&request).into(),
                None => {
                    let _ = timeout(TIMEOUT, socket.close(None)).await;
                    return Ok(());
                }
            },
            message = receive(socket) => {
                if let Some(asked_at) = asked_at.take() {
                    *patience = (3 * asked_at.elapsed()).clamp(LEAST_PATIENCE, MOST_PATIENCE);
                }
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
            () = sleep_until(wake_at) => {
                if asked_at.is_some() {
                    *patience = MOST_PATIENCE.min(2 * *patience);
                    bail!("the server is silent");
                }
                Message::Ping(Default::default())
            }
        };
        asked_at.get_or_insert_with(Instant::now);
        timeout(*patience, socket.send(frame)).await??;
    }
}
