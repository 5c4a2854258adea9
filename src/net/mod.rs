//! Play across the network: the wire format, the server, and the client.
//!
//! A server holds *rooms*. In a room, the same players play one game after another, and others may
//! watch. A room is named by a *code* of six letters. Whoever takes a seat is given a secret
//! *token*, with which they can come back to it. A room's *revision* goes up with each change to
//! its game. A *host* is a player whose own program runs the server, and a *guest* is one who joins
//! it.

mod adapters;
mod address;
mod client;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod invitation;
mod protocol;
mod server;

pub(crate) use address::Address;
pub(crate) use client::{ConnectPlan, Hosting, JoinedRoom, RemoteTable, Ticket};
#[cfg(any(test, fuzzing))]
pub(crate) use fuzz::{feed_address, feed_messages, feed_stored_room, feed_ticket};
pub(crate) use invitation::Invitation;
pub(crate) use server::{DEFAULT_PORT, Limits, Scope, Server};

use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

/// The settings of every WebSocket, with `largest_message` in bytes. tungstenite's defaults would take
/// 128 KiB for each connection, and let its write buffer grow without limit.
fn socket_config(largest_message: usize) -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(1024)
        .write_buffer_size(0)
        .max_write_buffer_size(1 << 20)
        .max_message_size(Some(largest_message))
        .max_frame_size(Some(largest_message))
}
