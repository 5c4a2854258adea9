//! How `expert` plays out a win on a board with layers, such as the 4×4×4 cube of Qubic: from the
//! opening [`book`], and then by proving a win before each move.

pub(crate) mod book;
#[cfg(all(test, feature = "app"))]
mod tests;

use rand::seq::IndexedRandom;

use super::layout::Layout;
use super::live_sets::Side;
use super::occupancy::{Occupancy, move_to};
use super::threat_search::ThreatProver;
use crate::bot::search::proof_numbers::{ProofEntry, ProofNumberSearch, Resolution};
use crate::bot::search::transposition::TranspositionTable;
use crate::bot::{BotRng, Budget, Interrupted, StopCheck};
use crate::engine::{Game, Move, Rules};

/// Finds moves that are proven to win. Its table keeps a proof from one move to the next.
pub(crate) struct WinFinder {
    layout: Layout,
    threat_prover: ThreatProver,
    table: TranspositionTable<ProofEntry>,
    /// Whether the rules are Qubic's, the only ones that have a book.
    has_book: bool,
}

impl WinFinder {
    /// The finder for `rules`, if they are for two players on a board with layers, and suit a
    /// [`ThreatProver`].
    pub(crate) fn new(rules: &Rules, memory: usize) -> Option<Self> {
        let grid = rules.as_grid().filter(|grid| grid.players == 2 && grid.size.is_layered())?;
        let layout = super::layout_for(grid)?;
        let (threat_prover, table) = (ThreatProver::new(&layout)?, TranspositionTable::new(memory));
        Some(Self { layout, threat_prover, table, has_book: rules.plays_like(&book::rules()) })
    }

    /// A move that wins by force, if the book has one or one can be proven within `budget`.
    pub(crate) fn winning_move(
        &mut self,
        game: &Game,
        budget: &Budget,
        rng: &mut BotRng,
    ) -> Option<Move> {
        let (stop, marks) = (StopCheck::new(budget), Occupancy::of(game)?);
        let canonical = self.canonical(marks);
        let book_move = if self.has_book { book::look_up(canonical) } else { None };
        let cell = book_move.or_else(|| self.prove(canonical, &stop))?;
        // `cell` is a cell of the canonical position. Each symmetry that leads there maps it back
        // to a winning cell of the real position.
        let maps = self.layout.symmetries.iter().filter(|map| marks.mapped_by(map) == canonical);
        let sources = maps.filter_map(|map| map.iter().position(|&image| image == cell));
        let mut cells: Vec<_> = sources.collect();
        // The list of symmetries leaves out the identity, so that case is added here.
        if marks == canonical {
            cells.push(cell);
        }
        move_to(game, *cells.choose(rng)?)
    }

    /// The canonical form of the position: the least of its images under the board's symmetries.
    /// Only this form is searched, so that a proof takes the same work whichever way the board is
    /// turned, and the book can leave out the proofs that are easy.
    pub(crate) fn canonical(&self, marks: Occupancy) -> Occupancy {
        self.layout.symmetries.iter().map(|map| marks.mapped_by(map)).fold(marks, Occupancy::min)
    }

    /// Whether the mover's win is proven quickly enough to leave out of the book. This first clears
    /// the tables, so that earlier proofs don't help.
    pub(crate) fn is_easy(&mut self, marks: Occupancy) -> bool {
        self.threat_prover = ThreatProver::new(&self.layout).expect("`new` accepted this layout");
        self.table = TranspositionTable::new(book::MAKER_MEMORY);
        self.prove(marks, &StopCheck::new(&Budget::unlimited()).until_total(book::EASY_NODES))
            .is_some()
    }

    /// A cell on which the mover wins by force, if one is proven before `stop` ends the search.
    pub(crate) fn prove(&mut self, marks: Occupancy, stop: &StopCheck) -> Option<usize> {
        let mut search = ProofNumberSearch::new(&mut self.table, stop);
        let no_node_limit = u64::MAX;
        let resolution = self.threat_prover.settle(
            &mut search,
            &self.layout,
            marks,
            Side::Attacker,
            no_node_limit,
        );
        match resolution {
            Ok(Some(Resolution::Succeeds(cell))) => cell,
            Ok(Some(Resolution::Fails) | None) | Err(Interrupted) => None,
        }
    }
}
