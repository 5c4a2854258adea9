//! crossfish, a program for ultimate. Small boards, and places within them, count row by row from 0
//! to 8.
//!
//! | Line | What the peer does |
//! |---|---|
//! | `NEW` | Starts a game |
//! | `APPLY BOARD PLACE` | Plays that move |
//! | `GO MS` | Thinks for MS milliseconds, plays a move, and prints it as `BOARD PLACE` |

use anyhow::{Context, Result};
use tictactoe::{Cell, Game, Move};

use crate::Peer;
use crate::process::Process;

pub(crate) struct Crossfish {
    process: Process,
    millis: u64,
    /// How many of the game's moves it has on its board.
    known: usize,
}

impl Crossfish {
    pub(crate) fn start(command: &[String], millis: u64) -> Result<Self> {
        let mut process = Process::start(command)?;
        // The peer plays one throwaway move, so that it has started up before any move is timed.
        process.send("NEW\nGO 1")?;
        process.receive()?;
        process.send("NEW")?;
        Ok(Self { process, millis, known: 0 })
    }
}

impl Peer for Crossfish {
    fn choose(&mut self, game: &Game) -> Result<Option<Move>> {
        for mv in game.history()[self.known..].iter().filter_map(|step| step.played()) {
            let (column, row) = (mv.cell().column(), mv.cell().row());
            let [board, place] = [row / 3 * 3 + column / 3, row % 3 * 3 + column % 3];
            self.process.send(&format!("APPLY {board} {place}"))?;
        }
        self.known = game.history().len() + 1;
        self.process.send(&format!("GO {}", self.millis))?;
        let line = self.process.receive()?;
        let (board, place) = line.split_once(' ').context("the peer gave no move")?;
        let (board, place): (u8, u8) = (board.parse()?, place.parse()?);
        Ok(Some(Move::at(Cell::new(board % 3 * 3 + place % 3, board / 3 * 3 + place / 3))))
    }
}
