//! Connect Four, and its other sizes, on bitboards.
//!
//! A [`Bisection`] closes in on the score with yes-or-no [`search`]es, which are cut short by the
//! [`table`] and by the [`follow_up`] bound. This file translates between them and a [`Game`].

mod bisection;
mod book;
mod flat;
mod follow_up;
#[allow(unsafe_code, reason = "hints to the processor and the kernel have no safe form")]
mod hardware;
mod order;
mod player;
mod position;
mod rack;
mod search;
mod table;
#[cfg(test)]
mod tests;

use bisection::{Bisection, Findings};
use position::Position;
use rack::{Cells, Rack};

use crate::bot::Strategy;
use crate::bot::solver::{Proof, Question, Specialist};
use crate::engine::{Cell, Game, Move};

/// The specialist for two players who drop marks to make four in a row.
#[derive(Default)]
pub(in crate::bot) struct ConnectFourProver {
    prover: Option<Bisection>,
}

impl ConnectFourProver {
    /// The last prover, with all that it has learnt, if it still suits.
    fn prover(&mut self, rack: Rack, memory: usize) -> Option<&mut Bisection> {
        let kept = self.prover.take().filter(|prover| prover.suits(rack, memory));
        self.prover = kept.or_else(|| Bisection::new(rack, memory));
        self.prover.as_mut()
    }
}

impl Specialist for ConnectFourProver {
    fn takes(&self, game: &Game) -> bool {
        rack_of(game).is_some()
    }

    fn prove(&mut self, question: &Question) -> Option<Proof> {
        let (rack, position) = read(question.game)?;
        if question.budget.depth().is_some_and(|plies| plies < position.free as u32) {
            return None;
        }
        let mut findings = Findings::new(rack, position);
        if question.uses_book
            && let Some((verdict, best)) = book::look_up(rack, &position)
        {
            findings.adopt(verdict, best);
        }
        if let Some(prover) = self.prover(rack, question.memory) {
            prover.narrow(&mut findings, question);
        }
        let plies =
            findings.score().filter(|&score| score != 0).map(|score| position.plies_to(score));
        Some(Proof { verdict: findings.verdict()?, plies, best: move_to(rack, findings.best) })
    }
}

/// `expert` for this game, if it is of this kind.
pub(in crate::bot) fn expert(game: &Game, seed: u64) -> Option<Box<dyn Strategy>> {
    rack_of(game)?;
    Some(Box::new(player::ConnectFourPlayer::new(seed)))
}

/// The game's rack, if its rules are Connect Four's and its board fits in a word.
fn rack_of(game: &Game) -> Option<Rack> {
    let rules = game.rules().as_grid()?;
    let line = rules.line().filter(|line| !line.exact && rules.win.len() == 1)?;
    let is_connect_four =
        rules.gravity && !rules.misere && rules.players == 2 && line.length_on(rules.size) == 4;
    Rack::new(rules.size.width().into(), rules.size.height().into()).filter(|_| is_connect_four)
}

/// The game as bits, if it is of this kind and not over.
fn read(game: &Game) -> Option<(Rack, Position)> {
    let (rack, mover) = (rack_of(game)?, game.status().turn()?);
    let (mut mine, mut theirs) = (0, 0);
    for cell in game.rules().size().cells() {
        if let Some(mark) = game.mark(cell) {
            let stones = if mark.seat() == mover { &mut mine } else { &mut theirs };
            *stones |= rack.cell(cell.column().into(), cell.row().into());
        }
    }
    Some((rack, Position::new(rack, mine, theirs)))
}

fn move_to(rack: Rack, cell: Cells) -> Move {
    let (column, row) = rack.place(cell);
    Move::at(Cell::new(column as u8, row as u8))
}
