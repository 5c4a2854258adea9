//! The [`Model`] of a grid game with further rules, such as vanishing marks or several marks a
//! turn.
//!
//! It sees the board as winning sets: the places where a line or a shape could be made. The sets
//! only suggest moves. The engine's position decides whether a move is legal, and whether it wins.
//!
//! A *letter* is the X or O on a cell. It has the type [`Seat`], but in some variants a seat may
//! place a letter that is not its own.

mod counts;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::bot::search::model::interface::{Model, MoveChoice, Remark, Scope, Turn};
use crate::bot::search::score::Score;
use crate::engine::variant::{Marks, Variant, Variations, WinningSet};
use crate::engine::{Cell, GridRules, Move, Outcome, Position, Seat};
use counts::VariantCounts;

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

pub(super) struct VariantModel {
    board: Variant,
    counts: VariantCounts,
    goal: Goal,
    /// Which letters a seat may place.
    marks: Marks,
    /// Whether marks leave the board, so that a set is never dead for good.
    marks_vanish: bool,
    has_gravity: bool,
    has_long_turns: bool,
}

impl VariantModel {
    pub(super) fn new(board: &Variant) -> Self {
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
        let mut counts = VariantCounts::new(board.rules());
        for cell in size.cells() {
            if let Some(mark) = board.mark(cell) {
                counts.count(cell, mark.seat(), 1);
            }
        }
        let (marks_vanish, has_long_turns) = (keep.is_some(), turns.each > 1);
        Self {
            board: board.clone(),
            counts,
            goal,
            marks,
            marks_vanish,
            has_gravity: *gravity,
            has_long_turns,
        }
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

    /// The letters that any seat still in the game may place.
    fn letters_in_play(&self, turn: Turn) -> impl Iterator<Item = Seat> + use<> {
        // Unless each seat has its own letter, the rivals place the same letters as the mover.
        let has_own_letters = self.marks == Marks::Own;
        let rivals = turn.rivals_of(turn.seat).filter(move |_| has_own_letters);
        self.letters_of(turn.seat).chain(rivals)
    }

    /// How promising `mv` is, by the worth of the sets that it builds and of those that it breaks.
    fn rank(&self, turn: Turn, mv: Move) -> Score {
        let (cell, letter) = (mv.cell(), self.marks.letter(turn.seat, mv));
        let built = self.counts.cell_worth(cell, letter);
        let others = self.letters_in_play(turn).filter(|&other| other != letter);
        let broken: Score = others.map(|other| self.counts.cell_worth(cell, other)).sum();
        // If a set through the cell lacks one mark, this move completes it. If the set lacks two,
        // the move lets the rival complete it.
        let avoid_if_a_set_lacks = |marks| {
            let mut sets = self.counts.through(cell, letter);
            RANK_LAST * Score::from(sets.any(|(_, missing)| missing == marks))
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
        let key = |&mv: &Move| {
            let distance = mv.cell().column().abs_diff(centre.column())
                + mv.cell().row().abs_diff(centre.row());
            (Reverse(self.rank(turn, mv)), distance, mv.cell(), mv.mark())
        };
        let mut ranked: Vec<_> = moves.iter().map(|mv| (key(mv), *mv)).collect();
        if ranked.len() > most {
            ranked.select_nth_unstable_by_key(most, |entry| entry.0);
            ranked.truncate(most);
        }
        ranked.sort_unstable_by_key(|entry| entry.0);
        moves.clear();
        moves.extend(ranked.into_iter().map(|(_, mv)| mv));
    }

    /// Fills `moves` with the best `most` legal moves, or with all of them if they are few. Under
    /// renju it is slow to tell whether a move is legal, so that is checked only after ranking.
    fn best_moves(&self, turn: Turn, moves: &mut Vec<Move>, most: usize) {
        let cells = self.board.size().cells().filter(|&cell| self.board.is_open(cell));
        cells.for_each(|cell| moves.extend(self.marks.moves_on(cell)));
        let most = if moves.len() > FEW_MOVES { most } else { FEW_MOVES };
        self.keep_best(turn, moves, most);
        moves.retain(|mv| self.board.is_playable(mv.cell()));
        // If renju forbids all the best moves, every legal move is listed.
        if moves.is_empty() {
            self.board.moves(moves);
        }
    }
}

impl Model for VariantModel {
    fn position(&mut self) -> &mut dyn Position {
        &mut self.board
    }

    fn play(&mut self, seat: Seat, mv: Move) -> Outcome {
        let letter = self.marks.letter(seat, mv);
        if let Some(vanishing) = self.board.next_to_go(seat) {
            self.counts.count(vanishing, letter, -1);
        }
        self.counts.count(mv.cell(), letter, 1);
        self.board.play(seat, mv)
    }

    fn undo(&mut self, seat: Seat, mv: Move) {
        let letter = self.marks.letter(seat, mv);
        self.board.undo(seat, mv);
        self.counts.count(mv.cell(), letter, -1);
        // The undo has put back the mark that `mv` made vanish, so it is the next to go again.
        if let Some(vanished) = self.board.next_to_go(seat) {
            self.counts.count(vanished, letter, 1);
        }
    }

    fn list_moves(&mut self, turn: Turn, scope: Scope, moves: &mut Vec<Move>) -> MoveChoice {
        self.add_wins(turn, moves);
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
        if moves.is_empty() && lists_only_blocks {
            self.add_blocks(turn, moves);
        }
        match scope {
            // There are wins or blocks, which only need sorting.
            _ if !moves.is_empty() => self.keep_best(turn, moves, usize::MAX),
            Scope::Quiescence => return MoveChoice::Optional,
            Scope::Proof => self.best_moves(turn, moves, usize::MAX),
            Scope::Inner if self.has_long_turns => {
                self.best_moves(turn, moves, SHORTLIST_FOR_LONG_TURNS)
            }
            Scope::Inner => self.best_moves(turn, moves, SHORTLIST),
            Scope::Root => self.best_moves(turn, moves, FEW_MOVES),
            Scope::Careless => {
                // A careless bot doesn't block, unless all its moves are blocks.
                let mut blocks = Vec::new();
                self.add_blocks(turn, &mut blocks);
                self.best_moves(turn, moves, FEW_MOVES);
                if moves.iter().any(|mv| !blocks.contains(mv)) {
                    moves.retain(|mv| !blocks.contains(mv));
                }
            }
        }
        MoveChoice::Required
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

/// The moves that win in this turn, and those that stop a win in the next. Proofs rest on both
/// lists: if either is not empty, no move outside it is better.
impl VariantModel {
    /// Whether `seat` gains by filling a set.
    fn wants_a_set(&self, seat: Seat) -> bool {
        matches!(self.goal, Goal::Race | Goal::Complete)
            || (self.goal == Goal::MakeOrBreak && seat == Seat::FIRST)
    }

    /// The sets that `seat` can fill with `marks` more marks unless it is stopped, each with its
    /// letter and the number of marks that it lacks. Under gravity, or where marks vanish, one mark
    /// changes what the next can do, so there only sets that lack a single mark count.
    fn threats(&self, seat: Seat, marks: u8) -> impl Iterator<Item = (Seat, &WinningSet, u8)> {
        let marks = if self.has_gravity || self.marks_vanish { 1 } else { marks };
        // A seat that gains nothing by filling a set has no threats, so it gets no letters here.
        let letters = self.letters_of(seat).filter(move |_| self.wants_a_set(seat));
        let nearly_complete = letters.flat_map(move |letter| {
            self.counts
                .nearly_complete(letter, marks)
                .map(move |(set, missing)| (letter, set, missing))
        });
        nearly_complete.filter(move |(_, set, _)| {
            let loses_a_mark =
                self.board.next_to_go(seat).is_some_and(|oldest| set.cells.contains(&oldest));
            !loses_a_mark && self.empty_cells(set).all(|cell| self.board.is_open(cell))
        })
    }

    fn empty_cells(&self, set: &WinningSet) -> impl Iterator<Item = Cell> {
        set.cells.iter().copied().filter(|&cell| self.board.is_free(cell))
    }

    /// Adds each move that begins one of the mover's quickest wins within this turn.
    fn add_wins(&mut self, turn: Turn, moves: &mut Vec<Move>) {
        let threats = || self.threats(turn.seat, self.board.marks_left(turn.seat));
        let Some(fewest) = threats().map(|(.., missing)| missing).min() else { return };
        for (letter, set, _) in threats().filter(|&(.., missing)| missing == fewest) {
            let in_the_set = self.empty_cells(set).flat_map(|cell| self.marks.moves_on(cell));
            add_new(moves, in_the_set.filter(|&mv| self.marks.letter(turn.seat, mv) == letter));
        }
        debug_assert!(fewest > 1 || moves.iter().all(|&mv| wins(&mut self.board, turn.seat, mv)));
    }

    /// Adds the legal moves that take a cell which the next seat needs to win in its turn, or that
    /// make its line too long.
    fn add_blocks(&self, turn: Turn, moves: &mut Vec<Move>) {
        // Under gravity, the order of a turn's marks matters, so a block need not come first.
        if self.has_gravity && self.board.marks_left(turn.seat) > 1 {
            return;
        }
        let (rival, per_turn) = (turn.next_seat(), self.plies_in_a_turn());
        for (letter, set, _) in self.threats(rival, per_turn) {
            let moves_on = |cell| {
                self.marks.moves_on(cell).map(move |mv| (mv, self.marks.letter(turn.seat, mv)))
            };
            // A set is blocked by another letter inside it, or by its own letter just beyond the
            // end of an exact line.
            let taking =
                self.empty_cells(set).flat_map(moves_on).filter(|&(_, placed)| placed != letter);
            let spoiling = set
                .spoilers
                .iter()
                .copied()
                .flat_map(moves_on)
                .filter(|&(_, placed)| placed == letter);
            // The breaker loses at once by a block that fills another set.
            let is_safe = |&(mv, placed): &(Move, Seat)| {
                let mut sets = self.counts.through(mv.cell(), placed);
                self.wants_a_set(turn.seat) || sets.all(|(_, missing)| missing > 1)
            };
            let blocks = taking.chain(spoiling).filter(is_safe).map(|(mv, _)| mv);
            add_new(moves, blocks.filter(|mv| self.board.is_playable(mv.cell())));
        }
    }
}

/// Appends those of `more` that `moves` doesn't have yet.
fn add_new(moves: &mut Vec<Move>, more: impl Iterator<Item = Move>) {
    for mv in more {
        if !moves.contains(&mv) {
            moves.push(mv);
        }
    }
}

/// Whether the engine agrees that `mv` wins.
fn wins(board: &mut impl Position, seat: Seat, mv: Move) -> bool {
    let outcome = board.play(seat, mv);
    board.undo(seat, mv);
    matches!(outcome, Outcome::Wins(_))
}

/// What a move does to the winning sets.
struct MoveEffects {
    fills_a_set: bool,
    /// Whether the mover can win with the remaining marks of this turn.
    wins_this_turn: bool,
    /// The name, such as "row", of a set that the next seat could fill before the move, but not
    /// after.
    stopped_threat: Option<&'static str>,
    /// Whether the next seat can still fill a set in its turn.
    leaves_a_threat: bool,
    /// The number of empty cells in the sets that the mover threatens to fill in its next turn.
    winning_cells: usize,
}

/// What a move does, in words. A remark states only facts about the sets, so it is always true.
impl VariantModel {
    fn describe(&mut self, turn: Turn, mv: Move) -> Remark {
        let effects = self.effects_of(turn, mv);
        let (rival, has_long_turns) = (turn.next_seat(), self.has_long_turns);
        // Under gravity, `Self::threats` misses the sets that take several marks of a long turn.
        let may_miss_a_threat = self.has_gravity && has_long_turns;
        let quiet = |words: &str| Remark::Quiet(words.into());
        match self.goal {
            Goal::Avoid if effects.fills_a_set => quiet("puts you out of the game"),
            Goal::Avoid => quiet("keeps you in the game"),
            Goal::MakeOrBreak if effects.fills_a_set => quiet("completes a line for order"),
            _ if effects.wins_this_turn => {
                Remark::Urgent("begins a win that this turn completes".into())
            }
            Goal::Race if let Some(name) = effects.stopped_threat => {
                Remark::Urgent(format!("blocks {}'s {name}", self.board.rules().side_name(rival)))
            }
            _ if let Some(name) = effects.stopped_threat => {
                Remark::Urgent(format!("spoils a {name} that the other player could complete"))
            }
            Goal::Complete if !effects.leaves_a_threat && !may_miss_a_threat => {
                quiet("leaves the other player nothing to complete")
            }
            Goal::Race if !has_long_turns && effects.winning_cells > 1 => {
                Remark::Strong("makes a fork".into())
            }
            Goal::Race | Goal::MakeOrBreak if effects.winning_cells > 0 => {
                quiet("threatens to win next turn")
            }
            _ => Remark::Quiet(self.quiet_remark(turn, mv)),
        }
    }

    /// Plays `mv`, compares the threats before and after it, and takes it back.
    fn effects_of(&mut self, turn: Turn, mv: Move) -> MoveEffects {
        let (me, rival, per_turn) = (turn.seat, turn.next_seat(), self.plies_in_a_turn());
        let marks_left = self.board.marks_left(me) - 1;
        let rivals_threats = |model: &Self| -> Vec<WinningSet> {
            model.threats(rival, per_turn).map(|(_, set, _)| set.clone()).collect()
        };
        let keeps_its_marks = |set: &WinningSet| {
            self.board.next_to_go(me).is_none_or(|vanishing| !set.cells.contains(&vanishing))
        };
        let fills_a_set = self
            .counts
            .through(mv.cell(), self.marks.letter(me, mv))
            .any(|(set, missing)| missing == 1 && keeps_its_marks(set));
        let before = rivals_threats(self);

        self.play(me, mv);
        let after = rivals_threats(self);
        let wins_this_turn = marks_left > 0 && self.threats(me, marks_left).next().is_some();
        let winning_cells: BTreeSet<Cell> =
            self.threats(me, per_turn).flat_map(|(_, set, _)| self.empty_cells(set)).collect();
        // A threat counts only if the board has room for the move that would carry it out.
        let marks_until_next_turn = marks_left + per_turn * (turn.standing.playing.len() as u8 - 1);
        let has_room = self.marks_vanish || self.board.free_cells() > marks_until_next_turn.into();
        self.undo(me, mv);

        MoveEffects {
            fills_a_set,
            wins_this_turn,
            stopped_threat: before.iter().find(|set| !after.contains(set)).map(|set| set.name),
            leaves_a_threat: !after.is_empty(),
            winning_cells: if has_room { winning_cells.len() } else { 0 },
        }
    }

    /// Describes a move that neither makes nor stops a threat, by the fullest set through its cell.
    fn quiet_remark(&self, turn: Turn, mv: Move) -> String {
        let (cell, letter) = (mv.cell(), self.marks.letter(turn.seat, mv));
        // The most marks in any of a letter's live sets through the cell, and that set's name.
        let fullest = |letter| {
            let sets = self
                .counts
                .through(cell, letter)
                .map(|(set, missing)| (set.cells.len() - usize::from(missing), set.name));
            sets.max().map(|(marks, name)| (marks, name, letter))
        };
        let rules = self.board.rules();
        let plural = |letter| match rules.has_stones() {
            true => format!("{} stones", rules.side_name(letter).to_lowercase()),
            false => format!("{letter}s"),
        };
        let built = fullest(letter);
        let broken =
            self.letters_in_play(turn).filter(|&other| other != letter).filter_map(fullest).max();
        let is_breaker = self.goal == Goal::MakeOrBreak && turn.seat == Seat::SECOND;
        let ways = self.counts.through(cell, letter).count();
        match (built, broken) {
            (_, Some((marks @ 1.., name, other)))
                if is_breaker || built.is_none_or(|(own_marks, ..)| own_marks < marks) =>
            {
                format!("gets in the way of a {name} of {}", plural(other))
            }
            (Some((1.., name, _)), _) => format!("adds to a {name} of {}", plural(letter)),
            (Some(_), _) if is_breaker => "adds to no line that has been begun".into(),
            (Some(_), _) if ways == 1 => "starts on one way to win".into(),
            (Some(_), _) => format!("starts on {ways} ways to win"),
            (None, _) => format!("is in no line that {letter}s can still fill"),
        }
    }
}
