//! How `expert` plays games in which a turn has several marks, such as Connect6.
//!
//! A search that goes mark by mark sees few turns ahead, and such games are decided by long
//! sequences of [`forcing`] turns. So the [`search`] here takes whole [`turns`] as its moves, and
//! looks for a forcing sequence after each.
//!
//! In this folder, a *set* is a group of cells on which a line or a shape could be made, and a
//! *threat* is a set that one turn can fill. A *point* is a cell's index. The *gain* of a mark or
//! of a turn is how much it improves its own side's sets and harms the opponent's: see
//! [`Board::gain`].

mod board;
mod forcing;
mod search;
#[cfg(test)]
mod tests;
mod threat_map;
mod turns;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::bot::search::transposition::TranspositionTable;
use crate::bot::{BotRng, Budget, StopCheck};
use crate::engine::variant::{Marks, Variations};
use crate::engine::{AnyPosition, Cell, Game, GridRules, Move, Rules, Size};
use board::{Board, CellIndex, Side};
use forcing::{ForcingEntry, ForcingSearch};
use search::TurnSearch;
use turns::Turn;

/// About how many turns are listed at the root. The list is long, because the only defence may be a
/// turn that looks poor.
const ROOT_TURNS: usize = 300;
/// The share of the time in which the planner looks for a forced win of its own.
const ATTACK_SHARE: f64 = 0.3;
/// The most positions that the search for that win may expand.
const ATTACK_POSITIONS: u32 = 100_000;
/// For this many plies, a random amount up to [`OPENING_NOISE`] is added to each turn's gain, so
/// that openings differ.
const OPENING_PLIES: usize = 8;
const OPENING_NOISE: i32 = 4;

/// Plans a whole turn, and plays its first mark. The rest of the turn is planned again for each
/// mark.
pub(crate) struct TurnPlanner {
    /// Holds the game's marks only during a call of [`Self::next_move`], and is empty otherwise.
    board: Board,
    table: TranspositionTable<ForcingEntry>,
}

impl TurnPlanner {
    /// The planner for `rules`, if two players race to fill a winning set in turns of several
    /// marks.
    pub(crate) fn new(rules: &Rules, memory: usize) -> Option<Self> {
        // `win` and `wrap` may be anything, since the board's winning sets take them into account.
        let grid = rules.as_grid()?;
        let GridRules { size: _, players: 2, gravity: false, misere: false, win: _, variations } =
            grid
        else {
            return None;
        };
        let Variations {
            wrap: _,
            blocked: _,
            marks: Marks::Own,
            breaker: false,
            keep: None,
            turns,
            renju: false,
        } = variations
        else {
            return None;
        };
        (turns.each > 1)
            .then(|| Self { board: Board::new(grid), table: TranspositionTable::new(memory) })
    }

    /// The first mark of the best turn. Returns `None` if the opponent can't be kept from winning
    /// at once.
    pub(crate) fn next_move(
        &mut self,
        game: &Game,
        budget: &Budget,
        rng: &mut BotRng,
    ) -> Option<Move> {
        let (stop, size, seat) =
            (StopCheck::new(budget), game.rules().size(), game.status().turn()?);
        let AnyPosition::Variant(variant) = game.position() else { return None };
        if game.placements().next().is_none() {
            return self.first_move(size, rng);
        }
        let marks = usize::from(variant.marks_left(seat));
        let placed = size
            .cells()
            .filter_map(|cell| Some((game.mark(cell)?.seat().index(), size.index(cell))));
        let placed: Vec<_> = placed.collect();

        self.table.next_generation();
        placed.iter().for_each(|&(side, point)| self.board.place(side, point));
        let noise = if placed.len() < OPENING_PLIES { OPENING_NOISE } else { 0 };
        let point = self.plan(seat.index(), marks, &stop, noise, rng);
        placed.iter().rev().for_each(|&(side, point)| self.board.take_back(side, point));
        size.cells().nth(point?).map(Move::at)
    }

    /// The move on an empty board: a cell that is in the most winning sets. Many cells tie on that
    /// count, and of those it takes one that is nearest the centre. The centre's neighbours count
    /// as equally near, so that the first move varies.
    fn first_move(&self, size: Size, rng: &mut BotRng) -> Option<Move> {
        let centre = size.centre();
        let mut cells: Vec<_> =
            size.cells().filter(|&cell| self.board.is_free(size.index(cell))).collect();
        cells.shuffle(rng);
        let rank = |&cell: &Cell| {
            let distance =
                cell.column().abs_diff(centre.column()).max(cell.row().abs_diff(centre.row()));
            (-self.board.gain(0, size.index(cell)), distance.max(1))
        };
        cells.into_iter().min_by_key(rank).map(Move::at)
    }

    /// The first cell of the best way for `side` to place the `marks` marks left in its turn. That
    /// is a win at once, or else a forced win, or else the choice of the search. A random amount up
    /// to `noise` is added to the gain of each turn that the search chooses among.
    fn plan(
        &mut self,
        side: Side,
        marks: usize,
        stop: &StopCheck,
        noise: i32,
        rng: &mut BotRng,
    ) -> Option<CellIndex> {
        let Self { board, table } = self;
        let fillable = board.sets_within(side, marks.min(board.per_turn));
        if let Some(set) = fillable.min_by_key(|&set| board.gaps(set).count()) {
            return board.gaps(set).collect::<Vec<_>>().choose(rng).copied();
        }
        let attack_stop = &mut StopCheck::new(&stop.budget_left().share(ATTACK_SHARE));
        let attack = ForcingSearch {
            board,
            table,
            stop: attack_stop,
            attacker: side,
            positions_left: ATTACK_POSITIONS,
        };
        if let Ok(Some(Turn { points, .. })) = attack.winning_turn(marks) {
            return points.first().copied();
        }

        let mut turns = turns::quiet(board, side, marks, ROOT_TURNS);
        turns.iter_mut().for_each(|turn| turn.gain += rng.random_range(0..=noise));
        // When time runs out, the best turn so far is at the front.
        let nodes_between_checks = 1;
        let stop = stop.fork(nodes_between_checks);
        let _ = TurnSearch { board, table, stop }.move_best_to_front(side, &mut turns);
        turns.first()?.points.first().copied()
    }
}
