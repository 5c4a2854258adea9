//! A plain UCT player. Its arguments are the milliseconds for a move, and the rules as `key=value`.
//! The player reads a move list on each line, and answers with a move.

use anyhow::Result;
use tictactoe::{Game, Move};

use crate::Peer;
use crate::process::Process;

pub(crate) struct Uct(Process);

impl Uct {
    pub(crate) fn start(command: &[String], millis: u64, rules: &str) -> Result<Self> {
        let arguments = [millis.to_string()].into_iter().chain(rules.split(' ').map(String::from));
        Ok(Self(Process::start(&Vec::from_iter(command.iter().cloned().chain(arguments)))?))
    }
}

impl Peer for Uct {
    fn choose(&mut self, game: &Game) -> Result<Option<Move>> {
        self.0.send(&game.move_list())?;
        Ok(Some(game.parse_move(&self.0.receive()?)?))
    }
}
