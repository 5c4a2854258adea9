//! One connection: the handshake or a health check, and then requests to the hub and its replies.

use std::collections::HashMap;
use std::io::Cursor;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, Chain, Join};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::{self, Sender};
use tokio::time::{Instant, interval_at, sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::health::is_healthy;
use super::hub::{ClientId, Event};
use super::limits::{LARGEST_MESSAGE, LONG_MESSAGE, Limits, OUTBOX};
use super::workshop::{Turn, Turns, Workshop};
use crate::net::protocol::{FromServer, Refusal, encode};
use crate::net::socket_config;

const LARGEST_REQUEST: usize = 16 << 10;

/// The request that was read to route it, and then the rest of the stream.
type Socket = WebSocketStream<Join<Chain<Cursor<Vec<u8>>, OwnedReadHalf>, OwnedWriteHalf>>;

/// Counts the open connections against the limits.
pub(super) struct ConnectionCounter {
    limits: Limits,
    pub(super) hub: Sender<Event>,
    workshop: Workshop,
    open: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    all: usize,
    by_address: HashMap<Option<IpAddr>, usize>,
}

/// Keeps one connection counted until it is dropped.
struct Permit {
    counter: Arc<ConnectionCounter>,
    address: Option<IpAddr>,
}

impl ConnectionCounter {
    pub(super) fn new(limits: Limits, hub: Sender<Event>, workshop: Workshop) -> Self {
        Self { limits, hub, workshop, open: Mutex::default() }
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts a new connection. One that is over a limit also gets the refusal to send it. One
    /// that is far over gets no permit, since even a refusal would cost too much.
    fn admit(self: &Arc<Self>, peer: IpAddr) -> Option<(Permit, Option<&'static str>)> {
        let (address, mut counts) = (self.limits.counted_as(peer), self.counts());
        let from_there = address.and(counts.by_address.get(&address).copied()).unwrap_or(0);
        let crowded = "there are too many connections from your address";
        let limits = [
            (counts.all, self.limits.max_connections, "the server is full; try again later"),
            (from_there, self.limits.connections_per_address, crowded),
        ];
        if limits.iter().any(|&(open, most, _)| open > most.saturating_add(16)) {
            return None;
        }
        counts.all += 1;
        *counts.by_address.entry(address).or_default() += 1;
        let refusal = limits.iter().find(|(open, most, _)| open >= most).map(|limit| limit.2);
        Some((Permit { counter: self.clone(), address }, refusal))
    }

    pub(super) async fn until_empty(&self) {
        while self.counts().all > 0 {
            sleep(Duration::from_millis(5)).await;
        }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut counts = self.counter.counts();
        counts.all -= 1;
        let from_there = counts.by_address.entry(self.address).or_insert(1);
        *from_there -= 1;
        if *from_there == 0 {
            counts.by_address.remove(&self.address);
        }
    }
}

pub(super) async fn accept(listener: TcpListener, counter: Arc<ConnectionCounter>) {
    for id in (0..).map(ClientId) {
        match listener.accept().await.map(|(stream, peer)| (stream, counter.admit(peer.ip()))) {
            Ok((stream, Some((permit, refusal)))) => {
                drop(tokio::spawn(serve(id, stream, permit, refusal)))
            }
            Ok((_, None)) => {}
            Err(error) => {
                tracing::warn!(%error, "can't accept a connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

async fn serve(id: ClientId, stream: TcpStream, permit: Permit, refusal: Option<&'static str>) {
    let (counter, patience) = (&permit.counter, permit.counter.limits.timeout());
    // Boxed, so that an open connection doesn't keep the handshake's large state.
    let Ok(Ok(Some(mut socket))) =
        Box::pin(timeout(patience, handshake(stream, &counter.hub))).await
    else {
        return;
    };
    let refusal = match refusal {
        Some(refusal) => Some(refusal),
        None => {
            let ending = relay(id, &mut socket, &permit).await;
            let _ = counter.hub.send(Event::Closed(id)).await;
            ending.unwrap_or_else(|error| {
                tracing::debug!(client = id.0, %error, "connection lost");
                None
            })
        }
    };
    let _ = Box::pin(timeout(Duration::from_secs(1), say_goodbye(socket, refusal))).await;
}

/// Returns nothing for a plain HTTP request, which it answers.
async fn handshake(mut stream: TcpStream, hub: &Sender<Event>) -> Result<Option<Socket>> {
    stream.set_nodelay(true)?;
    let mut request = Vec::with_capacity(512);
    while !request.windows(4).any(|bytes| bytes == b"\r\n\r\n") {
        let read = stream.read_buf(&mut request).await?;
        ensure!(read > 0 && request.len() <= LARGEST_REQUEST, "no whole request came");
    }
    let head = String::from_utf8_lossy(&request).to_ascii_lowercase();
    let (status, body) = match head.split([' ', '?']).nth(1) {
        Some("/health") if is_healthy(hub).await => ("200 OK", "ok\n"),
        Some("/health") => ("503 Service Unavailable", "the server can't store moves\n"),
        _ if !head.contains("sec-websocket-key") => {
            ("404 Not Found", "This is a tictactoe server. It speaks WebSocket.\n")
        }
        _ => {
            let (input, output) = stream.into_split();
            let rejoined =
                tokio::io::join(AsyncReadExt::chain(Cursor::new(request), input), output);
            let config = Some(socket_config(LARGEST_MESSAGE));
            return Ok(Some(tokio_tungstenite::accept_async_with_config(rejoined, config).await?));
        }
    };
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(response.as_bytes()).await?;
    Ok(None)
}

/// Runs until either side ends it. Returns the limit that the client broke, if it broke one.
async fn relay(id: ClientId, socket: &mut Socket, permit: &Permit) -> Result<Option<&'static str>> {
    let (hub, patience) = (&permit.counter.hub, permit.counter.limits.timeout());
    let (outbox, mut outgoing) = mpsc::channel(OUTBOX);
    let tell_hub = async |event| hub.send(event).await.ok().context("the server has stopped");
    tell_hub(Event::Opened(id, permit.address, outbox)).await?;
    let (mut heartbeat, mut last_heard) =
        (interval_at(Instant::now() + patience, patience), Instant::now());
    let turns = Turns::of(id);
    loop {
        let next_frame = async { (turns.next().await, socket.next().await) };
        let message = tokio::select! {
            biased;
            text = outgoing.recv() => match text {
                Some(text) => Message::Text(text),
                None => return Ok(None),
            },
            _ = heartbeat.tick() => {
                ensure!(last_heard.elapsed() < patience * 4, "the client is silent");
                Message::Ping(Default::default())
            }
            (turn, frame) = next_frame => {
                last_heard = Instant::now();
                let turn = turn?;
                let event = match frame {
                    Some(Ok(Message::Text(text))) if text.len() >= LONG_MESSAGE => {
                        permit.counter.workshop.submit(turn, text.len(), move |turn| read_request(turn, &text));
                        continue;
                    }
                    Some(Ok(Message::Text(text))) => read_request(turn, &text),
                    Some(Ok(Message::Binary(_))) => Event::Request(turn, Err(Refusal::new("syntax", "send JSON in text frames"))),
                    Some(Ok(Message::Close(_))) | None => return Ok(None),
                    Some(Ok(_)) => continue,
                    Some(Err(Error::Capacity(_))) => return Ok(Some("a message may have at most 64 KiB")),
                    Some(Err(error)) => bail!(error),
                };
                tell_hub(event).await?;
                continue;
            }
        };
        timeout(patience, socket.send(message)).await??;
    }
}

fn read_request(mut turn: Turn, text: &str) -> Event {
    turn.size = text.len();
    let refusal =
        |error: serde_json::Error| Refusal::new("syntax", format!("{:.200}", error.to_string()));
    Event::Request(turn, serde_json::from_str(text).map_err(refusal))
}

async fn say_goodbye(
    mut socket: WebSocketStream<impl AsyncRead + AsyncWrite + Unpin>,
    limit: Option<&str>,
) -> Result<()> {
    if let Some(limit) = limit {
        socket.send(encode(&FromServer::Error(Refusal::new("limit", limit))).into()).await?;
    }
    socket.close(None).await?;
    // Closing with input unread would reset the connection, and the last words could be lost.
    socket.get_mut().shutdown().await?;
    tokio::io::copy(socket.get_mut(), &mut tokio::io::sink()).await?;
    Ok(())
}
