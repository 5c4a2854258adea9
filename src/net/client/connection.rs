//! The connection to a server, on a thread of its own. When it drops, it comes back by itself.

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
use crate::net::protocol::{FromClient, FromServer, Join, Refusal, State, encode};
use crate::net::{Address, socket_config};
use crate::table::worker::Waker;

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Room for the state of a full 99×99 board, many times over.
const LARGEST_MESSAGE: usize = 1 << 20;
const TIMEOUT: Duration = Duration::from_secs(10);
const HEARTBEAT: Duration = Duration::from_secs(3);
const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(2);

/// The server's answer on being let into a room.
pub(super) struct Welcome {
    pub(super) room: String,
    pub(super) seat: Option<u8>,
    pub(super) token: Option<String>,
    pub(super) has_page: bool,
    pub(super) link: Option<String>,
    pub(super) state: Box<State>,
}

pub(super) enum ConnectionEvent {
    Message(FromServer),
    /// The connection has dropped. The next `state` means that it is back.
    Lost,
    /// The server refuses to let us back in.
    Ended(Refusal),
}

pub(super) struct Connection {
    requests: Option<UnboundedSender<FromClient>>,
    pub(super) events: mpsc::Receiver<ConnectionEvent>,
    thread: Option<JoinHandle<()>>,
}

impl Connection {
    /// Connects, and waits to be let into a room.
    pub(super) fn open(
        address: &Address,
        greeting: &FromClient,
        waker: Waker,
    ) -> Result<(Self, Welcome)> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (socket, welcome) = match runtime.block_on(enter(address, greeting)) {
            Ok(entered) => entered,
            Err(error) => {
                // Dropping it would wait for a name that is still being looked up.
                runtime.shutdown_background();
                return Err(error);
            }
        };

        let (room, token) = (welcome.room.clone(), welcome.token.clone());
        let rejoin = FromClient::Join(Join { watch: token.is_none(), token, ..Join::to(room) });
        let ((requests, outbox), (sender, events)) = (unbounded_channel(), mpsc::channel());
        let report = move |event| sender.send(event).map_or((), |()| waker());
        let address = address.clone();
        let thread = thread::spawn(move || {
            runtime.block_on(stay_connected(socket, &address, &rejoin, outbox, report));
            // A name that is still being looked up must not hold up quitting.
            runtime.shutdown_background();
        });
        Ok((Self { requests: Some(requests), events, thread: Some(thread) }, welcome))
    }

    pub(super) fn send(&self, request: FromClient) {
        self.requests.iter().for_each(|requests| drop(requests.send(request.clone())));
    }
}

impl Drop for Connection {
    /// Gives the last requests a moment to go out.
    fn drop(&mut self) {
        self.requests = None;
        let started = std::time::Instant::now();
        while self.thread.as_ref().is_some_and(|thread| !thread.is_finished())
            && started.elapsed() < FIRST_RETRY
        {
            thread::sleep(Duration::from_millis(2));
        }
    }
}

async fn enter(address: &Address, greeting: &FromClient) -> Result<(Socket, Welcome)> {
    let attempt = async {
        let config = Some(socket_config(LARGEST_MESSAGE));
        let connected = connect_async_with_config(address.url(), config, true).await;
        let (mut socket, _) =
            connected.map_err(|error| anyhow!("can't reach {address}: {}", in_words(&error)))?;
        socket.send(encode(greeting).into()).await.map_err(|error| anyhow!(in_words(&error)))?;
        let mut joined = None;
        loop {
            match (receive(&mut socket).await?, joined.take()) {
                (Some(FromServer::Joined { room, seat, token, page, link }), _) => {
                    joined = Some((room, seat, token, page, link))
                }
                (Some(FromServer::State(state)), Some((room, seat, token, has_page, link))) => {
                    return Ok((socket, Welcome { room, seat, token, has_page, link, state }));
                }
                (Some(FromServer::Error(refusal)), _) => bail!(refusal),
                (_, earlier) => joined = earlier,
            }
        }
    };
    timeout(TIMEOUT, attempt).await.map_err(|_| anyhow!("{address} doesn't answer"))?
}

/// The next frame, or `None` if it is not a message that we know.
async fn receive(socket: &mut Socket) -> Result<Option<FromServer>> {
    match socket.next().await.context(HUNG_UP)?.map_err(|error| anyhow!(in_words(&error)))? {
        Message::Text(text) => Ok(serde_json::from_str(&text).ok()),
        _ => Ok(None),
    }
}

async fn stay_connected(
    mut socket: Socket,
    address: &Address,
    rejoin: &FromClient,
    mut outbox: UnboundedReceiver<FromClient>,
    report: impl Fn(ConnectionEvent),
) {
    while let Err(mut error) = exchange_messages(&mut socket, &mut outbox, &report).await {
        report(ConnectionEvent::Lost);
        let mut pause = FIRST_RETRY;
        socket = loop {
            let is_final = |refusal: &Refusal| {
                ["no_room", "bad_token", "replaced", "protocol"].contains(&refusal.error.as_str())
            };
            if let Some(refusal) = error.downcast::<Refusal>().ok().filter(is_final) {
                return report(ConnectionEvent::Ended(refusal));
            }
            // Spread out, so that a server's clients don't all come back in one instant.
            let wait = pause.mul_f32(rand::random_range(0.5..1.0));
            pause = SLOWEST_RETRY.min(pause * 2);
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
                Err(another) => error = another,
            }
        };
    }
}

/// Sends and receives until the table is left, or with an error until the connection drops.
async fn exchange_messages(
    socket: &mut Socket,
    outbox: &mut UnboundedReceiver<FromClient>,
    report: &impl Fn(ConnectionEvent),
) -> Result<()> {
    let (mut heartbeat, mut last_heard) = (interval(HEARTBEAT), Instant::now());
    loop {
        let frame = tokio::select! {
            request = outbox.recv() => match request {
                Some(request) => encode(&request).into(),
                None => return timeout(TIMEOUT, socket.close(None)).await.map_or(Ok(()), |_| Ok(())),
            },
            message = receive(socket) => {
                last_heard = Instant::now();
                match message? {
                    Some(FromServer::Error(refusal)) if refusal.error == "replaced" => bail!(refusal),
                    message => message.into_iter().for_each(|message| report(ConnectionEvent::Message(message))),
                }
                continue;
            }
            _ = heartbeat.tick() => {
                ensure!(last_heard.elapsed() < TIMEOUT, "the server is silent");
                Message::Ping(Default::default())
            }
        };
        timeout(TIMEOUT, socket.send(frame)).await??;
    }
}
