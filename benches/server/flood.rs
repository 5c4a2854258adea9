//! A client that sends the largest possible `create` message, again and again, on many connections.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tictactoe::Cell;
use tokio::task::JoinSet;
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes};

use crate::load::connect;

pub const CONNECTIONS: usize = 30;
const PLIES: usize = 7_000;

/// A flood that goes on until this is dropped.
pub struct Flood {
    _connections: JoinSet<()>,
    /// How many messages the server has played through.
    judged: Arc<AtomicUsize>,
}

/// Win conditions under which each move is slow to judge: seven 8×8 shapes that nearly match
/// everywhere on a chequered board. Each is a chequered 4×4 corner, and one cell of the other colour.
pub fn slow_conditions() -> Value {
    let shape = |odd: usize| {
        let is_marked = |x, y| (x < 4 && y < 4 && (x + y) % 2 == 0) || (x, y) == (odd, 5 - odd % 2);
        let row = |y| String::from_iter((0..8).map(|x| if is_marked(x, y) { 'X' } else { '.' }));
        json!({"shape": Vec::from_iter((0..8).map(row))})
    };
    (0..7).map(shape).collect()
}

/// A win condition under which each move is quick to judge, so that the messages come as fast as the
/// server can read them.
pub fn quick_conditions() -> Value {
    json!({"line": 99})
}

impl Flood {
    /// Starts the flood. Each message has 7,000 moves on 99×99, and then one on an occupied cell, so the
    /// server plays through them all and makes no room.
    pub fn start(address: &str, conditions: Value) -> Self {
        let cell = |ply: usize| Cell::new((ply % 99) as u8, (ply / 99) as u8).to_string();
        let moves = Vec::from_iter((0..PLIES).chain([0]).map(cell));
        let create =
            json!({"type": "create", "rules": {"size": 99, "win": conditions}, "moves": moves});
        let (create, judged) = (Utf8Bytes::from(create.to_string()), Arc::<AtomicUsize>::default());
        let connection = |_| {
            let (address, create, judged) = (address.to_string(), create.clone(), judged.clone());
            async move { while send_until_dropped(&address, &create, &judged).await.is_some() {} }
        };
        Self { _connections: (0..CONNECTIONS).map(connection).collect(), judged }
    }

    /// How many messages the server has played through so far.
    pub fn judged(&self) -> usize {
        self.judged.load(Ordering::Relaxed)
    }
}

/// Sends `create` again and again, until the server closes the connection. Returns `None` if there is no
/// server to connect to.
async fn send_until_dropped(address: &str, create: &Utf8Bytes, judged: &AtomicUsize) -> Option<()> {
    let mut socket = connect(address).await?;
    while socket.send(Message::Text(create.clone())).await.is_ok()
        && let Some(Ok(answer)) = socket.next().await
    {
        let is_verdict = answer.to_text().is_ok_and(|text| text.contains("\"occupied\""));
        judged.fetch_add(is_verdict.into(), Ordering::Relaxed);
    }
    Some(())
}
