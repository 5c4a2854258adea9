//! How `expert` plays where a turn has several marks, as in Connect6.
//!
//! Mark by mark, a search sees few turns ahead, and such games are decided by long sequences of
//! [`forcing`] turns. So this [`search`]es whole [`turns`], and looks for such a sequence after each.

mod board;
mod forcing;
mod search;
#[cfg(test)]
mod tests;
mod turns;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::bot::search::transposition::TranspositionTable;
use crate::bot::{BotRng, Budget, StopCheck};
use crate::engine::variant::{Marks, Variations};
use crate::engine::{AnyPosition, Cell, Game, GridRules, Move, Rules, Size};
use board::{Board, Point, Side};
use forcing::{ForcingSearch, Known};
use search::TurnSearch;
use turns::Turn;

/// The turns that are listed at the root. The only defence may well gain little.
const ROOT_EFFORT: usize = 300;
/// The share of the time in which it looks for a win of its own, and the positions that it may take.
const ATTACK_SHARE: f64 = 0.3;
const ATTACK_ALLOWANCE: u32 = 100_000;
/// For this many plies, a turn's gain is blurred by up to [`BLUR`], so that openings differ.
const OPENING: usize = 8;
const BLUR: i32 = 4;

pub(crate) struct TurnPlanner {
    /// Empty between moves.
    board: Board,
    table: TranspositionTable<Known>,
}

impl TurnPlanner {
    /// The planner for `rules`, if two race to fill a set in turns of several marks.
    pub(crate) fn new(rules: &Rules, memory: usize) -> Option<Self> {
        // The sets and their spoilers say all that there is to say of `win` and `wrap`.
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

    /// The first mark of the best turn. There is none if the rival can't be kept from winning at once.
    pub(crate) fn next_move(
        &mut self,
        game: &Game,
        budget: &Budget,
        rng: &mut BotRng,
    ) -> Option<Move> {
        let (stop, size, seat) =
            (StopCheck::new(budget), game.rules().size(), game.status().turn()?);
        let AnyPosition::Variant(referee) = game.position() else { return None };
        if game.plies() == 0 {
            return self.first_move(size, rng);
        }
        let marks = usize::from(referee.marks_left(seat));
        let placed = size
            .cells()
            .filter_map(|cell| Some((game.mark(cell)?.seat().index(), size.index(cell))));
        let placed: Vec<_> = placed.collect();

        self.table.next_generation();
        placed.iter().for_each(|&(side, point)| self.board.place(side, point));
        let blur = if game.plies() < OPENING { BLUR } else { 0 };
        let point = self.plan(seat.index(), marks, &stop, blur, rng);
        placed.iter().rev().for_each(|&(side, point)| self.board.take_back(side, point));
        size.cells().nth(point?).map(Move::at)
    }

    /// One of the cells in the most sets. Those don't tell the middle from the cells around it, which
    /// have less room beyond.
    fn first_move(&self, size: Size, rng: &mut BotRng) -> Option<Move> {
        let centre = size.centre();
        let mut cells: Vec<_> =
            size.cells().filter(|&cell| self.board.is_free(size.index(cell))).collect();
        cells.shuffle(rng);
        let rank = |&cell: &Cell| {
            let apart =
                cell.column().abs_diff(centre.column()).max(cell.row().abs_diff(centre.row()));
            (-self.board.gain(0, size.index(cell)), apart.max(1))
        };
        cells.into_iter().min_by_key(rank).map(Move::at)
    }

    fn plan(
        &mut self,
        side: Side,
        marks: usize,
        stop: &StopCheck,
        blur: i32,
        rng: &mut BotRng,
    ) -> Option<Point> {
        let Self { board, table } = self;
        let fillable = board.within(side, marks.min(board.per_turn));
        if let Some(set) = fillable.min_by_key(|&set| board.gaps(set).count()) {
            return board.gaps(set).collect::<Vec<_>>().choose(rng).copied();
        }
        let attack_stop = &mut StopCheck::new(&stop.budget_left().share(ATTACK_SHARE));
        let attack = ForcingSearch {
            board,
            table,
            stop: attack_stop,
            attacker: side,
            allowance: ATTACK_ALLOWANCE,
        };
        if let Ok(Some(Turn { points, .. })) = attack.winning_turn(marks) {
            return points.first().copied();
        }

        let mut turns = turns::quiet(board, side, marks, ROOT_EFFORT);
        turns.iter_mut().for_each(|turn| turn.gain += rng.random_range(0..=blur));
        // When time runs out, the best turn so far is at the front.
        let _ = TurnSearch { board, table, stop: stop.fork(1) }.choose(side, &mut turns);
        turns.first()?.points.first().copied()
    }
}
