//! The [`Model`] of a grid game, whatever its rules.
//!
//! The model sees the board as [winning sets](crate::engine::variant::SetTable), and uses these terms:
//!
//! - A *letter* is the X or O on a cell. It has the type [`Seat`], but in some games a seat may place
//!   a letter that is not its own.
//! - A set is *live* for a letter that can still complete it.
//! - A set's *worth* is its share of that letter's score, and grows as the set fills up.
//! - A *threat* is a set that one turn can fill, and a *fork* makes two.
//!
//! The sets only suggest moves. The engine's position decides whether a move is legal, and whether
//! it wins.

mod counts;
mod relevant;
mod remarks;
mod tally;
mod threats;

use crate::bot::search::model::interface::{Model, MoveChoice, Remark, Scope, Turn};
use crate::bot::search::score::Score;
use crate::engine::variant::{Marks, Variant, Variations};
use crate::engine::{Cell, GridRules, Move, Outcome, Position, Seat};
use counts::SetCounts;

/// If a position has at most this many moves, all of them are searched, so that small boards are
/// played perfectly. If the root has more, only its best `FEW_MOVES` are searched.
const FEW_MOVES: usize = 32;
/// If a position below the root has more than [`FEW_MOVES`], only this many of them are searched.
const SHORTLIST: usize = 12;
/// Replaces [`SHORTLIST`] where a turn has several marks, which makes the tree much deeper.
const SHORTLIST_FOR_LONG_TURNS: usize = 8;
/// Subtracted from a move's rank to put it behind all others.
const RANK_LAST: Score = 100_000_000;

/// What a seat must do to win.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    /// Fill a set with its own letter, before the others do.
    Race,
    /// Be the one who completes a set, whoever placed its other marks.
    Complete,
    /// Misère: don't be the one who completes a set.
    Avoid,
    /// As in Order and Chaos: the first seat, the maker, wants a set filled. The second seat, the
    /// breaker, wants none filled.
    MakeOrBreak,
}

pub(super) struct GridModel {
    board: Variant,
    counts: SetCounts,
    /// Every mark that has been on the board, the latest last.
    placed: Vec<(Cell, Seat)>,
    goal: Goal,
    /// Which letters a seat may place.
    marks: Marks,
    /// Whether marks leave the board, so that a set is never dead for good.
    marks_vanish: bool,
    has_gravity: bool,
    has_long_turns: bool,
}

impl GridModel {
    pub(super) fn new(board: Variant) -> Self {
        // Proofs and hints rest on this model. Every field is named, so that a new rule fails to
        // compile until someone has checked that `Self::threats` is still right under that rule.
        let GridRules { size, players: _, gravity, misere, win: _, variations } = board.rules();
        let &Variations { wrap: _, blocked: _, marks, breaker, keep, turns, renju: _ } = variations;
        let goal = match marks {
            _ if *misere => Goal::Avoid,
            _ if breaker => Goal::MakeOrBreak,
            Marks::Own => Goal::Race,
            Marks::Any | Marks::Shared => Goal::Complete,
        };
        let letter_on = |cell| board.mark(cell).map(|mark| mark.seat());
        let placed = size.cells().filter_map(|cell| Some((cell, letter_on(cell)?))).collect();
        let (counts, has_gravity) = (SetCounts::new(board.rules(), letter_on), *gravity);
        let (marks_vanish, has_long_turns) = (keep.is_some(), turns.each > 1);
        Self { board, counts, placed, goal, marks, marks_vanish, has_gravity, has_long_turns }
    }

    /// Whether the seats race to fill a set of their own, with one mark each from this turn on.
    fn is_a_race_of_single_marks(&self, turn: Turn) -> bool {
        self.goal == Goal::Race && !self.has_long_turns && self.board.marks_left(turn.seat) == 1
    }

    /// The letters that `seat` may place.
    fn letters_of(&self, seat: Seat) -> impl Iterator<Item = Seat> + Clone + use<> {
        let (letters, count) = match self.marks {
            Marks::Own => ([seat; 2], 1),
            Marks::Any => ([Seat::FIRST, Seat::SECOND], 2),
            Marks::Shared => ([Seat::FIRST; 2], 1),
        };
        letters.into_iter().take(count)
    }

    /// How promising `mv` is, by the worth of the sets that it builds and of those that it breaks.
    #[inline]
    fn rank(&self, turn: Turn, mv: Move) -> Score {
        let (cell, letter) = (mv.cell(), self.marks.letter(turn.seat, mv));
        let built = self.counts.cell_worth(cell, letter);
        let broken: Score = match self.marks {
            Marks::Own => self.counts.cell_worth_to(cell, turn.standing.playing.without(letter)),
            Marks::Any => self.counts.cell_worth(cell, turn.standing.playing.after(letter)),
            Marks::Shared => 0,
        };
        // If a set through the cell lacks one mark, this move completes it. If the set lacks two,
        // the move lets the rival complete it.
        let avoid_if_a_set_lacks = |marks| {
            // Most cells of a large board are worth too little to be in such a set.
            let is_in_one = built >= tally::bonus_for_lacking(marks)
                && self.counts.through(cell, letter).any(|set| set.missing() == marks);
            RANK_LAST * Score::from(is_in_one)
        };
        match self.goal {
            Goal::Race => built + built / 4 + broken,
            Goal::Complete => broken - avoid_if_a_set_lacks(2),
            Goal::Avoid => -built - broken - avoid_if_a_set_lacks(1),
            Goal::MakeOrBreak if turn.seat == Seat::FIRST => 2 * built - broken,
            Goal::MakeOrBreak => broken - 2 * built - avoid_if_a_set_lacks(1),
        }
    }

    /// Sorts `moves` best first, and keeps at most `most`. Among equals, those near the centre come
    /// first.
    fn keep_best(&self, turn: Turn, moves: &mut Vec<Move>, most: usize) {
        let centre = self.board.size().centre();
        // The rank, the distance and the place in `moves` are packed into one number, which sorts quickly.
        let key = |(place, &mv): (usize, &Move)| {
            let distance = mv.cell().column().abs_diff(centre.column())
                + mv.cell().row().abs_diff(centre.row());
            (-i64::from(self.rank(turn, mv)) << 32) + (i64::from(distance) << 16) + place as i64
        };
        let mut keys = Vec::from_iter(moves.iter().enumerate().map(key));
        if keys.len() > most {
            keys.select_nth_unstable(most);
            keys.truncate(most);
        }
        keys.sort_unstable();
        let listed = moves.len();
        keys.into_iter().for_each(|key| moves.push(moves[usize::from(key as u16)]));
        moves.drain(..listed);
    }

    /// Fills `moves` with the best `most` legal moves, or with all of them if they are few. Under
    /// renju it is slow to tell whether a move is legal, so that is checked only after ranking.
    fn best_moves(&self, turn: Turn, moves: &mut Vec<Move>, most: usize, is_wary: bool) {
        self.board.open_moves(moves);
        if is_wary {
            self.drop_moves_under_threat(turn, moves);
        }
        let most = if moves.len() > FEW_MOVES { most } else { FEW_MOVES };
        self.keep_best(turn, moves, most);
        moves.retain(|mv| !self.board.is_forbidden(mv.cell()));
        // If renju forbids all the best moves, every legal move is listed.
        if moves.is_empty() {
            self.board.moves(moves);
        }
    }
}

impl Model for GridModel {
    fn position(&mut self) -> &mut dyn Position {
        &mut self.board
    }

    fn play(&mut self, seat: Seat, mv: Move) -> Outcome {
        let letter = self.marks.letter(seat, mv);
        if let Some(vanishing) = self.board.next_to_go(seat) {
            self.counts.count(vanishing, letter, -1);
        }
        self.counts.count(mv.cell(), letter, 1);
        self.placed.push((mv.cell(), letter));
        self.board.play(seat, mv)
    }

    fn undo(&mut self, seat: Seat, mv: Move) {
        let letter = self.marks.letter(seat, mv);
        self.board.undo(seat, mv);
        self.counts.count(mv.cell(), letter, -1);
        self.placed.pop();
        // The undo has put back the mark that `mv` made vanish, so it is the next to go again.
        if let Some(vanished) = self.board.next_to_go(seat) {
            self.counts.count(vanished, letter, 1);
        }
    }

    fn list_moves(&mut self, turn: Turn, scope: Scope, moves: &mut Vec<Move>) -> MoveChoice {
        let has_threats = self.counts.has_nearly_complete_set();
        if has_threats {
            self.add_wins(turn, moves);
        }
        // A seat that faces a threat normally needs only its blocks listed. A proof can't assume
        // that in two cases. Where marks vanish, a draw by repetition may save a seat that doesn't
        // block. And where both seats use the same letters in long turns, a block may bring another
        // set nearer, and so lose sooner.
        let is_long_turn = self.board.marks_left(turn.seat).max(self.plies_in_a_turn()) > 1;
        let blocking_may_not_be_best =
            self.marks_vanish || (is_long_turn && self.goal != Goal::Race);
        let lists_only_blocks = match scope {
            Scope::Careless => false,
            Scope::Proof => !blocking_may_not_be_best,
            Scope::Root | Scope::Inner | Scope::Quiescence => true,
        };
        if has_threats && moves.is_empty() && lists_only_blocks {
            self.add_blocks(turn, moves);
            self.drop_moves_under_threat(turn, moves);
        }
        let most = match scope {
            Scope::Proof => usize::MAX,
            Scope::Inner if self.has_long_turns => SHORTLIST_FOR_LONG_TURNS,
            Scope::Inner => SHORTLIST,
            Scope::Root | Scope::Careless | Scope::Quiescence => FEW_MOVES,
        };
        match scope {
            // There are wins or blocks, which only need sorting.
            _ if !moves.is_empty() => self.keep_best(turn, moves, usize::MAX),
            Scope::Quiescence => return MoveChoice::Optional,
            Scope::Proof | Scope::Inner | Scope::Root => {
                self.best_moves(turn, moves, most, has_threats)
            }
            Scope::Careless => {
                // A careless bot doesn't block, unless all its moves are blocks.
                let mut blocks = Vec::new();
                self.add_blocks(turn, &mut blocks);
                self.best_moves(turn, moves, most, false);
                if moves.iter().any(|mv| !blocks.contains(mv)) {
                    moves.retain(|mv| !blocks.contains(mv));
                }
            }
        }
        MoveChoice::Required
    }

    fn moves_within(&self, turn: Turn, attacker: Seat, plies: usize, moves: &mut Vec<Move>) {
        // Under any further rule, even a mark that is far from every set can change the result.
        let has_further_rule =
            self.has_gravity || self.marks_vanish || self.board.rules().variations.renju;
        if self.is_a_race_of_single_marks(turn) && !has_further_rule {
            self.relevant_moves(turn, attacker, plies, moves);
        }
    }

    fn estimate(&self, me: Seat, turn: Turn) -> Score {
        let rival_count = turn.standing.playing.len() as Score - 1;
        let rivals_mean =
            || turn.rivals_of(me).map(|seat| self.counts.worth(seat) / rival_count).sum::<Score>();
        let both_letters = || self.counts.worth(Seat::FIRST) + self.counts.worth(Seat::SECOND);
        match (self.goal, self.marks) {
            (Goal::Race, _) => self.counts.worth(me) - rivals_mean(),
            (Goal::Avoid, Marks::Own) => rivals_mean() - self.counts.worth(me),
            (Goal::MakeOrBreak, _) if me == Seat::FIRST => both_letters(),
            (Goal::MakeOrBreak, _) => -both_letters(),
            // Both seats have the same sets, so only a search can tell who stands better.
            (Goal::Complete | Goal::Avoid, _) => 0,
        }
    }

    fn remark(&mut self, turn: Turn, mv: Move) -> Remark {
        self.describe(turn, mv)
    }

    fn is_tactical(&self) -> bool {
        self.goal == Goal::Complete
    }

    fn plies_in_a_turn(&self) -> u8 {
        self.board.rules().variations.turns.each
    }

    fn most_plies_left(&self) -> Option<usize> {
        if self.marks_vanish {
            return None;
        }
        Some(if self.is_dead_draw() { 0 } else { self.board.free_cells() })
    }

    fn is_dead_draw(&self) -> bool {
        let mut letters = self.board.rules().seats().flat_map(|seat| self.letters_of(seat));
        !self.marks_vanish
            && self.goal != Goal::MakeOrBreak
            && !letters.any(|letter| self.counts.has_live_set(letter))
    }
}
