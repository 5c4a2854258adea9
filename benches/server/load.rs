//! The simulated players. Each game is a task with two connections, and makes a move a second.

use std::time::{Duration, Instant};

use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tictactoe::Cell;
use tokio::net::TcpStream;
use tokio::time::{sleep, sleep_until, timeout};
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// How long the server may be silent before the benchmark fails.
const PATIENCE: Duration = Duration::from_secs(30);
/// How often a game tries to reconnect before the benchmark fails.
const RETRIES: u32 = 200;

/// The kind of server that the games are played against.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    /// A bare server that sends each message back. It shows what the sockets alone cost.
    Echo,
    /// The real server.
    Referee,
}

/// A move that the server has acknowledged.
pub struct Ack {
    /// The time from sending the move to hearing the answer.
    pub took: Duration,
    /// When both players were back in their seats, if the connection was lost before this move.
    pub seated_again: Option<Instant>,
}

pub fn config() -> WebSocketConfig {
    WebSocketConfig::default().read_buffer_size(1024).write_buffer_size(0)
}

/// The cell for a ply. The moves fill 14 columns row by row, and the pattern shifts by one cell every
/// two rows, so that nobody gets five in a row.
fn cell(ply: usize) -> String {
    Cell::new(((ply % 14 + ply / 28) % 14) as u8, (ply / 14) as u8).to_string()
}

pub async fn connect(address: &str) -> Option<Socket> {
    Some(connect_async_with_config(format!("ws://{address}/"), Some(config()), true).await.ok()?.0)
}

/// Waits for a message of the `wanted` type. Returns `None` if the connection is lost.
async fn hear(socket: &mut Socket, wanted: &str) -> Option<Value> {
    loop {
        let frame = timeout(PATIENCE, socket.next()).await.expect("the server is silent")?.ok()?;
        let message: Value = serde_json::from_slice(&frame.into_data()).unwrap_or_default();
        assert_ne!(message["type"], "error", "{message}");
        if message["type"] == wanted {
            return Some(message);
        }
    }
}

async fn ask(socket: &mut Socket, message: Value, wanted: &str) -> Option<Value> {
    socket.send(message.to_string().into()).await.ok()?;
    hear(socket, wanted).await
}

/// One game, with a connection for each of its two players.
struct SimulatedGame {
    address: String,
    target: Target,
    sockets: Vec<Socket>,
    /// Each player's `joined` message, which has the room and the token.
    tickets: Vec<Value>,
    plies: usize,
}

impl SimulatedGame {
    async fn open(address: String, target: Target) -> Option<Self> {
        let mut table = Self {
            sockets: vec![connect(&address).await?, connect(&address).await?],
            address,
            target,
            tickets: Vec::new(),
            plies: 0,
        };
        if target == Target::Referee {
            let first = ask(
                &mut table.sockets[0],
                json!({"type": "create", "protocol": 1, "game": "gomoku"}),
                "joined",
            )
            .await?;
            let second = ask(
                &mut table.sockets[1],
                json!({"type": "join", "protocol": 1, "room": first["room"]}),
                "joined",
            )
            .await?;
            table.tickets = vec![first, second];
        }
        Some(table)
    }

    /// Makes the next move at the time `due`, and returns how long its answer took. Returns `None` as
    /// soon as the connection is lost.
    async fn play(&mut self, due: Instant) -> Option<Duration> {
        let mover = self.plies % 2;
        tokio::select! {
            // No message has this type, so this branch ends only if the connection does.
            lost = hear(&mut self.sockets[mover], "nothing") => drop(lost?),
            () = sleep_until(due.into()) => {}
        }
        let (started, message) = (
            Instant::now(),
            json!({"type": "move", "revision": self.plies + 1, "move": cell(self.plies)}),
        );
        ask(
            &mut self.sockets[mover],
            message,
            if self.target == Target::Echo { "move" } else { "moved" },
        )
        .await?;
        let took = started.elapsed();
        self.plies += 1;
        if self.target == Target::Referee {
            hear(&mut self.sockets[1 - mover], "moved").await?;
        }
        Some(took)
    }

    /// Connects both players again, and checks that no acknowledged move is missing.
    async fn rejoin(&mut self) -> Option<()> {
        for (socket, ticket) in self.sockets.iter_mut().zip(&self.tickets) {
            *socket = connect(&self.address).await?;
            let (room, token) = (&ticket["room"], &ticket["token"]);
            let join = json!({"type": "join", "protocol": 1, "room": room, "token": token});
            let state = ask(socket, join, "state").await?;
            let moves = state["moves"].as_array()?;
            assert!(
                moves.len() >= self.plies
                    && moves.iter().enumerate().all(|(ply, mv)| *mv == cell(ply)),
                "an acknowledged move was lost"
            );
            self.plies = moves.len();
        }
        Some(())
    }

    /// Tries to rejoin as the real client does: soon, and then less and less often. Returns the time at
    /// which that worked.
    async fn come_back(&mut self) -> Instant {
        for attempt in 0..RETRIES {
            sleep(
                Duration::from_millis(100 << attempt.min(4)).mul_f32(rand::random_range(0.5..1.0)),
            )
            .await;
            if self.rejoin().await.is_some() {
                return Instant::now();
            }
        }
        panic!("the server did not come back");
    }

    /// Makes a move each second from `start`. Returns the game, still connected, with its answers.
    async fn play_out(mut self, start: Instant, moves: u32) -> (Self, Vec<Ack>) {
        let mut acks = Vec::new();
        for second in 0..moves {
            let mut seated_again = None;
            let took = loop {
                match self.play(start + Duration::from_secs(second.into())).await {
                    Some(took) => break took,
                    None => seated_again = Some(self.come_back().await),
                }
            };
            acks.push(Ack { took, seated_again });
        }
        (self, acks)
    }

    /// Ends the game, so that the server may delete its room.
    async fn resign(mut self) {
        if self.target == Target::Referee {
            ask(&mut self.sockets[0], json!({"type": "resign"}), "moved").await;
        }
    }
}

/// Seats every game, and then plays them all at once, spread evenly over each second. No game ends
/// until all have been timed: thousands of resignations and departures in one second are not play.
pub async fn play_games(address: &str, target: Target, games: u32, moves: u32) -> Vec<Ack> {
    let opening =
        futures_util::stream::iter(0..games).map(|_| SimulatedGame::open(address.into(), target));
    let tables: Vec<_> = opening.buffer_unordered(100).collect().await;
    let start = Instant::now() + Duration::from_millis(200);
    let play = |(number, table): (u32, Option<SimulatedGame>)| {
        tokio::spawn(
            table.unwrap().play_out(start + Duration::from_secs(1) * number / games, moves),
        )
    };
    let tasks: Vec<_> = (0..).zip(tables).map(play).collect();
    let (tables, acks): (Vec<_>, Vec<_>) =
        futures_util::future::try_join_all(tasks).await.unwrap().into_iter().unzip();
    futures_util::stream::iter(tables).for_each_concurrent(100, SimulatedGame::resign).await;
    acks.into_iter().flatten().collect()
}
