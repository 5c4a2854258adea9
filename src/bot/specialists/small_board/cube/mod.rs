//! How `expert` wins on a board with layers: by the [`book`], and then by a proof for each move.

pub(crate) mod book;
#[cfg(all(test, feature = "app"))]
mod tests;

use rand::seq::IndexedRandom;

use super::layout::Layout;
use super::live_sets::Side;
use super::occupancy::{Occupancy, move_to};
use super::threat_search::Attacker;
use crate::bot::search::proof_numbers::{ProofEntry, ProofNumberSearch, Resolution};
use crate::bot::search::transposition::TranspositionTable;
use crate::bot::{BotRng, Budget, StopCheck};
use crate::engine::{Game, Move, Rules};

/// Finds moves that are proven to win. Its table keeps a proof from one move to the next.
pub(crate) struct WinFinder {
    layout: Layout,
    attacker: Attacker,
    table: TranspositionTable<ProofEntry>,
    has_book: bool,
}

impl WinFinder {
    /// The finder for `rules`, if they are for two and suit an [`Attacker`].
    pub(crate) fn new(rules: &Rules, memory: usize) -> Option<Self> {
        let grid = rules.as_grid().filter(|grid| grid.players == 2 && grid.size.is_layered())?;
        let layout = super::layout_for(grid)?;
        let (attacker, table) = (Attacker::new(&layout)?, TranspositionTable::new(memory));
        Some(Self { layout, attacker, table, has_book: rules.plays_like(&book::rules()) })
    }

    pub(crate) fn winning_move(
        &mut self,
        game: &Game,
        budget: &Budget,
        rng: &mut BotRng,
    ) -> Option<Move> {
        let (stop, marks) = (StopCheck::new(budget), Occupancy::of(game)?);
        let standard = self.standard(marks);
        let booked = self.has_book.then(|| book::look_up(standard)).flatten();
        let cell = booked.or_else(|| self.prove(standard, &stop))?;
        // Where the position is symmetrical, so are the winning moves.
        let maps = self.layout.symmetries.iter().filter(|map| marks.under(map) == standard);
        let sources = maps.filter_map(|map| map.iter().position(|&image| image == cell));
        let cells: Vec<_> = sources.chain((marks == standard).then_some(cell)).collect();
        move_to(game, *cells.choose(rng)?)
    }

    /// The least of the position's images. Only that is searched, so that a proof takes the same
    /// work whichever way the board is turned, and the book can tell which proofs are easy.
    pub(crate) fn standard(&self, marks: Occupancy) -> Occupancy {
        self.layout.symmetries.iter().map(|map| marks.under(map)).fold(marks, Occupancy::min)
    }

    /// Whether the win is proven quickly, once all that was learnt before is forgotten.
    pub(crate) fn is_easy(&mut self, marks: Occupancy) -> bool {
        self.attacker = Attacker::new(&self.layout).expect("it suited the same sets before");
        self.table = TranspositionTable::new(book::MEMORY);
        self.prove(marks, &StopCheck::new(&Budget::unlimited()).until_total(book::EASY_NODES))
            .is_some()
    }

    /// A cell that wins.
    pub(crate) fn prove(&mut self, marks: Occupancy, stop: &StopCheck) -> Option<usize> {
        let mut search = ProofNumberSearch::new(&mut self.table, stop);
        match self
            .attacker
            .settle(&mut search, &self.layout, marks, Side::Attacker, u64::MAX)
            .ok()??
        {
            Resolution::Succeeds(cell) => cell,
            Resolution::Fails => None,
        }
    }
}
