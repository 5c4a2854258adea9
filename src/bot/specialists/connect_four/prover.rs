//! Proofs for Connect Four: from the book, and then by search.

use super::bitboard::Rack;
use super::position::Position;
use super::score_search::{Bisection, Findings};
use super::{book, openings, rack_for};
use crate::bot::{Aim, Proof, Prover, StopCheck};
use crate::engine::{Game, Rules};

pub(crate) fn prover(rules: &Rules, memory: usize, uses_book: bool) -> Option<Box<dyn Prover>> {
    let rack = rack_for(rules)?;
    Some(Box::new(ConnectFourProver { rack, uses_book, bisection: Bisection::new(rack, memory) }))
}

struct ConnectFourProver {
    rack: Rack,
    uses_book: bool,
    /// There is none if the memory is too little for a table.
    bisection: Option<Bisection>,
}

impl Prover for ConnectFourProver {
    fn prove(&mut self, game: &Game, aim: Aim, stop: &StopCheck) -> Option<Proof> {
        let (rack, position) = (self.rack, Position::of(self.rack, game)?);
        if stop.budget().depth().is_some_and(|plies| plies < position.free as u32) {
            return None;
        }
        let mut findings = Findings::new(rack, position);
        let booked = || {
            book::EXPERTS.look_up(rack, &position).or_else(|| openings::look_up(rack, &position))
        };
        if let Some((verdict, best)) = self.uses_book.then(booked).flatten() {
            findings.adopt(verdict, best);
        }
        if let Some(bisection) = &mut self.bisection {
            bisection.narrow(&mut findings, aim, stop);
        }
        let plies =
            findings.score().filter(|&score| score != 0).map(|score| position.plies_to(score));
        Some(Proof { verdict: findings.verdict()?, plies, best: rack.move_to(findings.best) })
    }
}
