//! A bot's view of a grid game with further rules, in terms of its winning sets.
//!
//! The sets only suggest. Whether a move is legal, and whether it wins, is asked of the referee.

mod counts;

use std::cmp::Reverse;

use crate::bot::search::model::interface::{Choice, Model, Remark, Scope, Turn};
use crate::bot::search::score::Score;
use crate::engine::variant::{Marks, Variant, Variations, WinningSet};
use crate::engine::{Cell, GridRules, Move, Outcome, Position, Seat};
use counts::Counts;

/// With no more moves than this, all are searched, so small boards are played perfectly.
const FEW_MOVES: usize = 32;
/// Otherwise this many are searched below the root, and [`FEW_MOVES`] at the root.
const SHORTLIST: usize = 12;
/// The same where a turn has several marks, and so the tree is that much deeper.
const SHORTLIST_FOR_LONG_TURNS: usize = 8;
const AVOID: Score = 100_000_000;

/// What a seat wants of the sets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    /// To fill one with its own letter, before the others do.
    Race,
    /// To be the one who fills a set, with either letter.
    Finish,
    /// Not to be that one.
    Avoid,
    /// The first seat wants a set filled, and the second wants none.
    MakeOrBreak,
}

pub(super) struct VariantModel {
    board: Variant,
    counts: Counts,
    goal: Goal,
    marks: Marks,
    /// Whether marks leave the board, so that a set is never dead for good.
    has_ages: bool,
    has_gravity: bool,
    has_long_turns: bool,
}

impl VariantModel {
    pub(super) fn new(board: &Variant) -> Self {
        // Proofs and hints rest on this model. Every field is named, so that a new rule fails to
        // compile until it has been checked against `threats`.
        let GridRules { size, players: _, gravity, misere, win: _, variations } = board.rules();
        let &Variations { wrap: _, blocked: _, marks, breaker, keep, turns, renju: _ } = variations;
        let goal = match marks {
            _ if *misere => Goal::Avoid,
            _ if breaker => Goal::MakeOrBreak,
            Marks::Own => Goal::Race,
            Marks::Any | Marks::Shared => Goal::Finish,
        };
        let mut counts = Counts::new(board.rules());
        size.cells()
            .filter_map(|cell| Some((cell, board.mark(cell)?)))
            .for_each(|(cell, mark)| counts.count(cell, mark.seat(), 1));
        let (has_ages, has_long_turns) = (keep.is_some(), turns.each > 1);
        Self {
            board: board.clone(),
            counts,
            goal,
            marks,
            has_ages,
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

    /// The letters that are in play.
    fn letters(&self, turn: Turn) -> impl Iterator<Item = Seat> + use<> {
        let rivals = turn.rivals_of(turn.seat).filter({
            let are_own = self.marks == Marks::Own;
            move |_| are_own
        });
        self.letters_of(turn.seat).chain(rivals)
    }

    fn rank(&self, turn: Turn, mv: Move) -> Score {
        let (cell, letter) = (mv.cell(), self.marks.letter(turn.seat, mv));
        let built = self.counts.cell_worth(cell, letter);
        let others = self.letters(turn).filter(|&other| other != letter);
        let broken: Score = others.map(|other| self.counts.cell_worth(cell, other)).sum();
        let leaves =
            |missing| Score::from(self.counts.through(cell, letter).any(|set| set.1 == missing));
        match self.goal {
            Goal::Race => built + built / 4 + broken,
            Goal::Finish => broken - AVOID * leaves(2),
            Goal::Avoid => -built - broken - AVOID * leaves(1),
            Goal::MakeOrBreak if turn.seat == Seat::FIRST => 2 * built - broken,
            Goal::MakeOrBreak => broken - 2 * built - AVOID * leaves(1),
        }
    }

    /// Keeps the best `most` moves, in order. Among equals, those near the centre come first.
    fn sort(&self, turn: Turn, moves: &mut Vec<Move>, most: usize) {
        let centre = self.board.size().centre();
        let key = |&mv: &Move| {
            let apart = mv.cell().column().abs_diff(centre.column())
                + mv.cell().row().abs_diff(centre.row());
            (Reverse(self.rank(turn, mv)), apart, mv.cell(), mv.mark())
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

    /// The best `most` legal moves. Under renju it is costly to tell whether a move is legal, so
    /// only those that rank well are asked about.
    fn best_moves(&self, turn: Turn, moves: &mut Vec<Move>, most: usize) {
        let cells = self.board.size().cells().filter(|&cell| self.board.is_open(cell));
        cells.for_each(|cell| moves.extend(self.marks.moves_on(cell)));
        let most = if moves.len() > FEW_MOVES { most } else { FEW_MOVES };
        self.sort(turn, moves, most);
        moves.retain(|mv| self.board.is_playable(mv.cell()));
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
        self.board
            .next_to_go(seat)
            .into_iter()
            .for_each(|oldest| self.counts.count(oldest, letter, -1));
        self.counts.count(mv.cell(), letter, 1);
        self.board.play(seat, mv)
    }

    fn undo(&mut self, seat: Seat, mv: Move) {
        let letter = self.marks.letter(seat, mv);
        self.board.undo(seat, mv);
        self.counts.count(mv.cell(), letter, -1);
        self.board
            .next_to_go(seat)
            .into_iter()
            .for_each(|oldest| self.counts.count(oldest, letter, 1));
    }

    fn options(&mut self, turn: Turn, scope: Scope, moves: &mut Vec<Move>) -> Choice {
        self.add_wins(turn, moves);
        // Where marks vanish, a repetition may save a seat that doesn't block. Where they are
        // nobody's own, a block in a long turn may bring another set nearer, and so lose sooner.
        let may_miss_a_better_move = self.has_ages
            || (self.board.marks_left(turn.seat).max(self.plies_in_a_turn()) > 1
                && self.goal != Goal::Race);
        let may_prune =
            scope != Scope::Careless && !(scope == Scope::Proof && may_miss_a_better_move);
        if moves.is_empty() && may_prune {
            self.add_blocks(turn, moves);
        }
        match scope {
            _ if !moves.is_empty() => self.sort(turn, moves, usize::MAX),
            Scope::Quiescence => return Choice::Optional,
            Scope::Proof => self.best_moves(turn, moves, usize::MAX),
            Scope::Inner if self.has_long_turns => {
                self.best_moves(turn, moves, SHORTLIST_FOR_LONG_TURNS)
            }
            Scope::Inner => self.best_moves(turn, moves, SHORTLIST),
            Scope::Root => self.best_moves(turn, moves, FEW_MOVES),
            Scope::Careless => {
                let mut overlooked = Vec::new();
                self.add_blocks(turn, &mut overlooked);
                self.best_moves(turn, moves, FEW_MOVES);
                if moves.iter().any(|mv| !overlooked.contains(mv)) {
                    moves.retain(|mv| !overlooked.contains(mv));
                }
            }
        }
        Choice::Required
    }

    fn estimate(&self, me: Seat, turn: Turn) -> Score {
        let rivals = turn.standing.playing.len() as Score - 1;
        let theirs =
            || turn.rivals_of(me).map(|seat| self.counts.worth(seat) / rivals).sum::<Score>();
        let both = || self.counts.worth(Seat::FIRST) + self.counts.worth(Seat::SECOND);
        match (self.goal, self.marks) {
            (Goal::Race, _) => self.counts.worth(me) - theirs(),
            (Goal::Avoid, Marks::Own) => theirs() - self.counts.worth(me),
            (Goal::MakeOrBreak, _) if me == Seat::FIRST => both(),
            (Goal::MakeOrBreak, _) => -both(),
            // Both seats have the same sets, so only a search can tell who stands better.
            (Goal::Finish | Goal::Avoid, _) => 0,
        }
    }

    fn remark(&mut self, turn: Turn, mv: Move) -> Remark {
        self.describe(turn, mv)
    }

    fn is_tactical(&self) -> bool {
        self.goal == Goal::Finish
    }

    fn plies_in_a_turn(&self) -> u8 {
        self.board.rules().variations.turns.each
    }

    fn most_plies_left(&self) -> Option<usize> {
        (!self.has_ages).then(|| if self.is_dead_draw() { 0 } else { self.board.free_cells() })
    }

    fn is_dead_draw(&self) -> bool {
        let mut letters = self.board.rules().seats().flat_map(|seat| self.letters_of(seat));
        !self.has_ages
            && self.goal != Goal::MakeOrBreak
            && !letters.any(|letter| self.counts.is_live(letter))
    }
}

impl VariantModel {
    /// Whether `seat` gains by filling a set.
    fn wants_a_set(&self, seat: Seat) -> bool {
        matches!(self.goal, Goal::Race | Goal::Finish)
            || (self.goal == Goal::MakeOrBreak && seat == Seat::FIRST)
    }

    /// The sets that `seat` is sure to fill with so many `marks`, unless it is stopped. Under gravity
    /// or with ages one mark changes what the next can do, so there only the first is counted.
    fn threats(&self, seat: Seat, marks: u8) -> impl Iterator<Item = (Seat, &WinningSet, u8)> {
        let marks = if self.has_gravity || self.has_ages { 1 } else { marks };
        let letters = self.letters_of(seat).filter(move |_| self.wants_a_set(seat));
        let near = letters.flat_map(move |letter| {
            self.counts.near(letter, marks).map(move |(set, missing)| (letter, set, missing))
        });
        near.filter(move |(_, set, _)| {
            let loses_a_mark =
                self.board.next_to_go(seat).is_some_and(|oldest| set.cells.contains(&oldest));
            !loses_a_mark && self.gaps(set).all(|cell| self.board.is_open(cell))
        })
    }

    fn gaps(&self, set: &WinningSet) -> impl Iterator<Item = Cell> {
        set.cells.iter().copied().filter(|&cell| self.board.is_free(cell))
    }

    /// Adds a move that begins the mover's quickest win in this turn, if there is one. A win by one
    /// mark may be made in several ways, and all are added.
    fn add_wins(&mut self, turn: Turn, moves: &mut Vec<Move>) {
        let threats = || self.threats(turn.seat, self.board.marks_left(turn.seat));
        let Some(fewest) = threats().map(|(.., missing)| missing).min() else { return };
        for (letter, set, _) in threats().filter(|&(.., missing)| missing == fewest) {
            let on_a_gap = self.gaps(set).flat_map(|cell| self.marks.moves_on(cell));
            add_new(moves, on_a_gap.filter(|&mv| self.marks.letter(turn.seat, mv) == letter));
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
        let (rival, each) = (turn.next_seat(), self.board.rules().variations.turns.each);
        for (letter, set, _) in self.threats(rival, each) {
            let moves_on = |cell| {
                self.marks.moves_on(cell).map(move |mv| (mv, self.marks.letter(turn.seat, mv)))
            };
            let taking = self.gaps(set).flat_map(moves_on).filter(|&(_, placed)| placed != letter);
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

fn add_new(moves: &mut Vec<Move>, more: impl Iterator<Item = Move>) {
    for mv in more {
        if !moves.contains(&mv) {
            moves.push(mv);
        }
    }
}

fn wins(board: &mut impl Position, seat: Seat, mv: Move) -> bool {
    let outcome = board.play(seat, mv);
    board.undo(seat, mv);
    matches!(outcome, Outcome::Wins(_))
}

impl VariantModel {
    fn describe(&mut self, turn: Turn, mv: Move) -> Remark {
        let (me, rival, cell) = (turn.seat, turn.next_seat(), mv.cell());
        let (letter, each) = (self.marks.letter(me, mv), self.plies_in_a_turn());
        let marks_left = self.board.marks_left(me) - 1;
        let threatened = |model: &Self| {
            model.threats(rival, each).map(|(_, set, _)| set.clone()).collect::<Vec<_>>()
        };
        let fills_a_set = self.counts.through(cell, letter).any(|(set, missing)| {
            missing == 1
                && self.board.next_to_go(me).is_none_or(|oldest| !set.cells.contains(&oldest))
        });
        let (before, quiet) = (threatened(self), self.quiet_remark(turn, mv));

        self.play(me, mv);
        let after = threatened(self);
        let wins_this_turn = marks_left > 0 && self.threats(me, marks_left).next().is_some();
        let mut gaps: Vec<_> =
            self.threats(me, each).flat_map(|(_, set, _)| self.gaps(set)).collect();
        // A threat counts only if the board has room for the move that would carry it out.
        let has_room = self.has_ages
            || self.board.free_cells()
                > usize::from(marks_left + each * (turn.standing.playing.len() as u8 - 1));
        self.undo(me, mv);
        gaps.sort_unstable();
        gaps.dedup();

        let stopped = before.iter().find(|set| !after.contains(set));
        match self.goal {
            Goal::Avoid if fills_a_set => Remark::Quiet("puts you out of the game".into()),
            Goal::Avoid => Remark::Quiet("keeps you in the game".into()),
            Goal::MakeOrBreak if fills_a_set => Remark::Quiet("completes a line for order".into()),
            _ if wins_this_turn => Remark::Urgent("begins a win that this turn completes".into()),
            Goal::Race if let Some(set) = stopped => {
                Remark::Urgent(format!("blocks {rival}'s {}", set.name))
            }
            _ if let Some(set) = stopped => Remark::Urgent(format!(
                "spoils a {} that the other player could complete",
                set.name
            )),
            Goal::Finish if after.is_empty() && !(self.has_gravity && each > 1) => {
                Remark::Quiet("leaves the other player nothing to complete".into())
            }
            Goal::Race if has_room && each == 1 && gaps.len() > 1 => {
                Remark::Strong("makes a fork".into())
            }
            Goal::Race | Goal::MakeOrBreak if has_room && !gaps.is_empty() => {
                Remark::Quiet("threatens to win next turn".into())
            }
            _ => Remark::Quiet(quiet),
        }
    }

    fn quiet_remark(&self, turn: Turn, mv: Move) -> String {
        let (cell, letter) = (mv.cell(), self.marks.letter(turn.seat, mv));
        let fullest = |letter| {
            let sets = self
                .counts
                .through(cell, letter)
                .map(|(set, missing)| (set.cells.len() - usize::from(missing), set.name));
            sets.max().map(|(marks, name)| (marks, name, letter))
        };
        let (built, broken) = (
            fullest(letter),
            self.letters(turn).filter(|&other| other != letter).filter_map(fullest).max(),
        );
        let wants_chaos = self.goal == Goal::MakeOrBreak && turn.seat == Seat::SECOND;
        let ways = self.counts.through(cell, letter).count();
        match (built, broken) {
            (_, Some((marks @ 1.., name, other)))
                if wants_chaos || built.is_none_or(|built| built.0 < marks) =>
            {
                format!("gets in the way of a {name} of {other}s")
            }
            (Some((1.., name, _)), _) => format!("adds to a {name} of {letter}s"),
            (Some(_), _) if wants_chaos => "adds to no line that has been begun".into(),
            (Some(_), _) if ways == 1 => "starts on one way to win".into(),
            (Some(_), _) => format!("starts on {ways} ways to win"),
            (None, _) => format!("is in no line that {letter}s can still fill"),
        }
    }
}
