//! One WebSocket: it passes requests to the hub and the hub's messages back, and closes properly.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tokio::io::AsyncWriteExt;
use tokio::sync::mpsc;
use tokio::time::{Instant, interval_at, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role};
use tokio_tungstenite::tungstenite::{Error, Message};

use super::clients::Outgoing;
use super::connection::Permit;
use super::event::HubEvent;
use super::limits::{LARGEST_MESSAGE, LONG_MESSAGE, OUTBOX_SIZE};
use super::slow_jobs::{RequestGate, RequestSlot};
use crate::net::protocol::{ErrorCode, FromServer, Refusal, encode};
use crate::net::socket_config;

/// How long the closing handshake may take.
const TIME_TO_CLOSE: Duration = Duration::from_secs(1);

type Socket = WebSocketStream<TokioIo<Upgraded>>;

/// Why a connection ends.
enum Ending {
    /// The client has sent its Close frame, or is gone.
    ByClient,
    ByServer(CloseCode),
    /// The client has broken a limit. The text says which, and is sent before the Close frame.
    OverLimit(CloseCode, &'static str),
}

/// Serves a connection that has just become a WebSocket, until it has closed.
pub(super) async fn serve(upgraded: Upgraded, permit: Arc<Permit>) {
    let config = Some(socket_config(LARGEST_MESSAGE));
    let mut socket =
        WebSocketStream::from_raw_socket(TokioIo::new(upgraded), Role::Server, config).await;
    let ending = match permit.refusal {
        Some(limit) => Ending::OverLimit(CloseCode::Again, limit),
        None => {
            let ending = relay(&mut socket, &permit).await;
            let _ = tell_hub(&permit, HubEvent::Closed(permit.id)).await;
            ending.unwrap_or_else(|error| {
                tracing::debug!(client = permit.id.0, %error, "connection lost");
                Ending::ByServer(match error.downcast_ref() {
                    Some(Error::Utf8(_)) => CloseCode::Invalid,
                    Some(Error::Protocol(_)) => CloseCode::Protocol,
                    _ => CloseCode::Away,
                })
            })
        }
    };
    // The future is boxed, so that it doesn't enlarge the task of every connection that is still open.
    let _ = Box::pin(timeout(TIME_TO_CLOSE, close(socket, ending))).await;
}

/// Passes messages both ways, and pings the client, until either side ends the connection.
async fn relay(socket: &mut Socket, permit: &Permit) -> Result<Ending> {
    let limits = &permit.connections.limits;
    let (outbox, mut outgoing) = mpsc::channel(OUTBOX_SIZE);
    let (address, guesser) = (permit.address, permit.guesser());
    tell_hub(permit, HubEvent::Opened { client: permit.id, address, guesser, outbox }).await?;
    let mut pings = interval_at(Instant::now() + limits.timeout(), limits.timeout());
    let mut last_heard = Instant::now();
    let gate = RequestGate::new(permit.id);
    loop {
        // The next frame is read only when the hub has finished with the previous request.
        let next_frame = async { (gate.next_slot().await, socket.next().await) };
        let frame_to_send = tokio::select! {
            // Sending comes first, so that a client's requests can't fill its own outbox.
            biased;
            message = outgoing.recv() => match message {
                Some(Outgoing::Text(text)) => Message::Text(text),
                Some(Outgoing::CloseOverLimit) => return Ok(Ending::ByServer(CloseCode::Policy)),
                // The hub has dropped the outbox, because it has stopped or has removed this
                // client.
                None if permit.connections.hub.is_closed() => {
                    return Ok(Ending::ByServer(CloseCode::Away));
                }
                None => return Ok(Ending::ByServer(CloseCode::Normal)),
            },
            _ = pings.tick() => {
                ensure!(last_heard.elapsed() < limits.longest_silence(), "the client is silent");
                Message::Ping(Default::default())
            }
            (slot, frame) = next_frame => {
                last_heard = Instant::now();
                match receive(frame, slot?, permit).await? {
                    Some(ending) => return Ok(ending),
                    None => continue,
                }
            }
        };
        timeout(limits.timeout(), socket.send(frame_to_send)).await??;
    }
}

/// Passes a client's frame on to the hub. Returns the ending if the frame ends the connection.
async fn receive(
    frame: Option<Result<Message, Error>>,
    slot: RequestSlot,
    permit: &Permit,
) -> Result<Option<Ending>> {
    let event = match frame {
        Some(Ok(Message::Text(text))) if text.len() >= LONG_MESSAGE => {
            let slow_jobs = &permit.connections.slow_jobs;
            slow_jobs.submit(slot, text.len(), move |slot| parse_request(slot, &text));
            return Ok(None);
        }
        Some(Ok(Message::Text(text))) => parse_request(slot, &text),
        Some(Ok(Message::Binary(_))) => HubEvent::Request(
            slot,
            Err(Refusal::new(ErrorCode::Syntax, "send JSON in text frames")),
        ),
        Some(Ok(Message::Close(_))) | None => return Ok(Some(Ending::ByClient)),
        // The library answers pings by itself.
        Some(Ok(_)) => return Ok(None),
        Some(Err(Error::Capacity(_))) => {
            return Ok(Some(Ending::OverLimit(
                CloseCode::Size,
                "a message may have at most 64 KiB",
            )));
        }
        Some(Err(error)) => return Err(error.into()),
    };
    tell_hub(permit, event).await?;
    Ok(None)
}

async fn tell_hub(permit: &Permit, event: HubEvent) -> Result<()> {
    permit.connections.hub.send(event).await.ok().context("the server has stopped")
}

fn parse_request(mut slot: RequestSlot, text: &str) -> HubEvent {
    slot.bytes = text.len();
    // The error may quote the message, so it is cut to 200 characters.
    let refusal = |error: serde_json::Error| {
        Refusal::new(ErrorCode::Syntax, format!("{:.200}", error.to_string()))
    };
    HubEvent::Request(slot, serde_json::from_str(text).map_err(refusal))
}

async fn close(mut socket: Socket, ending: Ending) -> Result<()> {
    if let Ending::OverLimit(_, limit) = ending {
        let refusal = FromServer::Error(Refusal::new(ErrorCode::Limit, limit));
        socket.send(encode(&refusal).into()).await?;
    }
    match ending {
        // The library has put the reply to the client's Close frame in the socket's buffer.
        Ending::ByClient => socket.flush().await?,
        Ending::ByServer(code) | Ending::OverLimit(code, _) => {
            socket.close(Some(CloseFrame { code, reason: Default::default() })).await?
        }
    }
    // Closing with input unread would reset the connection, and our last message could be lost.
    socket.get_mut().shutdown().await?;
    tokio::io::copy(socket.get_mut(), &mut tokio::io::sink()).await?;
    Ok(())
}
