//! Cloudict, a program for Connect6. It searches to a depth and has no clock, so compare the mean
//! times. A point is two capitals, its column and its row, and a turn is two points.

use anyhow::Result;
use tictactoe::{Cell, Game, Move, Seat};

use crate::Peer;
use crate::process::Process;

const DEPTH: u32 = 3;

pub(crate) struct Cloudict {
    process: Process,
    /// How many of the game's stones it has on its board.
    known: usize,
    /// The second stone of its turn.
    pending: Option<Option<Move>>,
}

impl Cloudict {
    pub(crate) fn start(command: &[String]) -> Result<Self> {
        let mut process = Process::start(command)?;
        process.send(&format!("depth {DEPTH}"))?;
        while !process.receive()?.starts_with("Set the search depth") {}
        Ok(Self { process, known: 0, pending: None })
    }
}

impl Peer for Cloudict {
    fn choose(&mut self, game: &Game) -> Result<Option<Move>> {
        if let Some(second) = self.pending.take() {
            return Ok(second);
        }
        let letter = |index: u8| char::from(b'A' + index);
        for turn in game.history()[self.known..].chunk_by(|one, other| one.seat() == other.seat()) {
            let cells = turn.iter().filter_map(|step| step.played()).map(Move::cell);
            let points = String::from_iter(
                cells.flat_map(|cell| [letter(cell.column()), letter(cell.row())]),
            );
            let side = if turn[0].seat() == Seat::FIRST { "black" } else { "white" };
            self.process.send(&format!("{side} {points}"))?;
        }
        self.process.send("next")?;
        let points = loop {
            if let Some(points) = self.process.receive()?.strip_prefix("move ") {
                break Vec::from_iter(points.bytes().map(|letter| letter.wrapping_sub(b'A')));
            }
        };
        let mut stones =
            points.chunks_exact(2).map(|point| Move::at(Cell::new(point[0], point[1])));
        let first = stones.next();
        (self.pending, self.known) = (Some(stones.next()), game.history().len() + 2);
        Ok(first)
    }
}
