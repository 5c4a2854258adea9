//! Puzzles that follow an annotated study, as those of a lesson do.
//!
//! The study's *answer* in a position is its move with the sign `!`, or else its first move without
//! `?`. The study plays the rival's part and supplies the words. A move that it doesn't rule on is
//! judged by proof, so that one as good as the answer is never refused.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::effort::UNITS_PER_MS;
use super::prover::PuzzleProver;
use super::{Fault, Goal, Puzzle, Ruling, candidate, mistake};
use crate::bot::{Aim, Budget, Solver, StopSignal, Verdict};
use crate::engine::{Cell, Game, Move, Seat};
use crate::files::move_tree::{MoveTree, NodeId};
use crate::files::note::{Glyph, Note};
use crate::files::record::Record;

/// A win in up to this many of the player's moves must be matched in speed. That takes a search of
/// every move to that depth, so for a longer one any win will do.
const LONGEST_EXACT_WIN: u32 = 5;

/// The effort allowed for proving a win before it is announced as the task.
const EFFORT_FOR_THE_TASK: u64 = 100 * UNITS_PER_MS;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Script {
    tree: MoveTree,
    /// The seat that the player takes. It is `None` only while the puzzle's position is looked for.
    player_seat: Option<Seat>,
    win_at_the_start: OnceLock<Option<Goal>>,
    /// All that the study says up to the puzzle's position.
    pub(crate) introduction: String,
}

impl Puzzle {
    /// The puzzle in a study, if it has a move to find. `preface` goes before the study's own words.
    ///
    /// A position that was set up is the puzzle. Otherwise the main line is followed to the first
    /// position in which the study praises a move, or blames one and has another, if there is such a position.
    pub(crate) fn of_study(record: &Record, preface: &str) -> Option<Self> {
        let mut script = Script {
            tree: record.tree(),
            player_seat: None,
            win_at_the_start: OnceLock::new(),
            introduction: String::new(),
        };
        let tree = &script.tree;
        let is_a_question = |&node: &NodeId| {
            let is_blamed = |&child: &NodeId| script.has_sign(child, Glyph::is_blame);
            let (children, is_praised) =
                (tree.children(node), |&child: &NodeId| script.has_sign(child, Glyph::is_praise));
            children.iter().any(is_praised)
                || (children.iter().any(is_blamed) && !children.iter().all(is_blamed))
        };
        let question = [MoveTree::ROOT]
            .into_iter()
            .chain(tree.line_after(MoveTree::ROOT))
            .find(is_a_question)
            .filter(|_| !record.game.rules().starts_from_a_position());
        let start = question.unwrap_or(MoveTree::ROOT);

        let path = tree.path_to(start);
        let game = record.game.cut_to(path.len());
        let words = script.words_on([MoveTree::ROOT].into_iter().chain(path));
        script.player_seat = game.status().turn();
        let solutions = vec![script.move_to(script.answer(start)?)?];
        script.introduction = format!("{preface}\n{words}").trim().into();
        let (player_seat, goal) = (game.status().turn()?, Goal::Follow(Arc::new(script)));
        Some(Self {
            game,
            player_seat,
            goal,
            solutions,
            rating: candidate::LOWEST_RATING,
            insight: None,
        })
    }
}

impl Script {
    /// Rules on the last move of `game`, which is the player's.
    pub(super) fn judge(&self, game: &Game, stop: &StopSignal) -> Option<Ruling> {
        let (before, mv) = (game.cut_to(game.history().len() - 1), game.last_move()?);
        if let Some(node) = self.node_of(game) {
            let line = self.line_after(node);
            if self.has_sign(node, Glyph::is_blame) {
                return Some(Ruling::Wrong {
                    fault: Fault::Explained("is a mistake".into()),
                    line,
                });
            } else if self.is_right(node) {
                return Some(right_with_replies(game, &line));
            }
        }
        if let Some(win) = self.as_a_win(&before, &mut PuzzleProver::new(game.rules(), stop)) {
            return win.judge(game, stop);
        }
        let answer = *self.line_after(self.node_of(&before)?).first()?;
        let budget = Budget::default().with_stop(stop.clone());
        let proof = Solver::new().with_memory(mistake::SOLVER_BYTES).solve_move(
            &before,
            answer,
            Aim::Verdict,
            &budget,
        );
        let keeps = |verdict| mistake::judge(&before, mv, verdict, stop);
        Some(match proof {
            Some(proof) => keeps(proof.verdict),
            // The answer may be a win, so only a win is surely as good.
            None => match keeps(Verdict::Draw) {
                right @ Ruling::Right { .. } if keeps(Verdict::Win) == right => right,
                Ruling::Right { .. } => Ruling::Unproven,
                other => other,
            },
        })
    }

    pub(super) fn solution_from(&self, game: &Game, stop: &StopSignal) -> Option<Vec<Move>> {
        let own_line =
            self.node_of(game).map(|node| self.line_after(node)).filter(|line| !line.is_empty());
        let prover = &mut PuzzleProver::new(game.rules(), stop);
        own_line.or_else(|| self.as_a_win(game, prover)?.solution_from(game, stop))
    }

    /// The "win in N" that the study sets in `start`, the puzzle's position, if that is soon proven.
    pub(crate) fn win_at_the_start(&self, start: &Game) -> Option<&Goal> {
        let prove = || {
            let mut prover = PuzzleProver::new(start.rules(), &StopSignal::default());
            prover.effort.allow(EFFORT_FOR_THE_TASK);
            Some(self.as_a_win(start, &mut prover)?.goal)
        };
        self.win_at_the_start.get_or_init(prove).as_ref()
    }

    /// The "win in N" that the study sets in `game`, or else in the last position before it that has
    /// an answer for the same seat. A win that the rival could have stopped doesn't count.
    fn as_a_win(&self, game: &Game, prover: &mut PuzzleProver) -> Option<Puzzle> {
        let player_seat = game.status().turn()?;
        let earlier = (0..=game.history().len()).rev().map(|steps| game.cut_to(steps));
        let (game, line) =
            earlier.filter(|game| game.status().turn() == Some(player_seat)).find_map(|game| {
                let line = self.line_after(self.node_of(&game)?);
                (!line.is_empty()).then_some((game, line))
            })?;
        let mut end = game.clone();
        line.iter().try_for_each(|&mv| end.play(mv).map(drop)).ok()?;
        let plies = line.len() as u32;
        let moves = game.own_moves_among(plies);
        let (goal, solutions) = (Goal::Win { moves, plies }, vec![line[0]]);
        let is_a_short_win =
            end.status().winner() == Some(player_seat) && moves <= LONGEST_EXACT_WIN;
        let is_forced =
            is_a_short_win && prover.winning_line(&game, player_seat, plies).ok()?.is_some();
        is_forced.then_some(Puzzle {
            game,
            player_seat,
            goal,
            solutions,
            rating: candidate::LOWEST_RATING,
            insight: None,
        })
    }

    /// What the study says of the last move of `game`, and of the first `replies` moves after it.
    /// Returns `None` if the study doesn't have that move.
    pub(crate) fn words_after(&self, game: &Game, replies: usize) -> Option<String> {
        let nodes = std::iter::successors(Some(self.node_of(game)?), |&node| self.answer(node));
        Some(self.words_on(nodes.take(replies.saturating_add(1))))
    }

    /// The labels that the study puts on the board in `game`.
    pub(crate) fn labels(&self, game: &Game) -> BTreeMap<Cell, String> {
        let note = self.node_of(game).and_then(|node| self.tree.note(node));
        note.map(|note| note.labels.clone()).unwrap_or_default()
    }

    fn words_on(&self, nodes: impl Iterator<Item = NodeId>) -> String {
        // A position's name is left out. That of the start names the lesson's idea.
        let comment = |node| self.tree.note(node).map(Note::comments);
        Vec::from_iter(nodes.filter_map(comment).filter(|words| !words.is_empty())).join(" ")
    }

    fn node_of(&self, game: &Game) -> Option<NodeId> {
        game.history()
            .iter()
            .try_fold(MoveTree::ROOT, |node, &step| self.tree.child_by(node, Some(step)))
    }

    fn move_to(&self, node: NodeId) -> Option<Move> {
        self.tree.step(node)?.played()
    }

    fn has_sign(&self, node: NodeId, is_wanted: fn(Glyph) -> bool) -> bool {
        self.tree.note(node).is_some_and(|note| note.glyphs.iter().copied().any(is_wanted))
    }

    /// The move with which the study goes on from `node`. A move that it blames comes last, since the
    /// rival may have to make one.
    fn answer(&self, node: NodeId) -> Option<NodeId> {
        let moves =
            self.tree.children(node).iter().copied().filter(|&child| self.move_to(child).is_some());
        let rank = |&child: &NodeId| {
            (!self.has_sign(child, Glyph::is_praise), self.has_sign(child, Glyph::is_blame))
        };
        // The player is never asked for a move that would then be refused.
        let is_for_the_player =
            |child: &NodeId| self.tree.step(*child).map(|step| step.seat()) == self.player_seat;
        moves
            .min_by_key(rank)
            .filter(|child| !(is_for_the_player(child) && self.has_sign(*child, Glyph::is_blame)))
    }

    fn is_right(&self, node: NodeId) -> bool {
        self.has_sign(node, Glyph::is_praise)
            || self.tree.parent(node).and_then(|parent| self.answer(parent)) == Some(node)
    }

    fn line_after(&self, node: NodeId) -> Vec<Move> {
        let nodes = std::iter::successors(self.answer(node), |&node| self.answer(node));
        nodes.filter_map(|node| self.move_to(node)).collect()
    }
}

/// The ruling on a right last move of `game`, after which the study goes on with `line`.
fn right_with_replies(game: &Game, line: &[Move]) -> Ruling {
    let (player, mut after) = (game.history().last().map(|step| step.seat()), game.clone());
    let is_the_rivals = |&mv: &Move| after.status().turn() != player && after.play(mv).is_ok();
    let replies = Vec::from_iter(line.iter().copied().take_while(is_the_rivals));
    Ruling::Right { is_solved: replies.len() == line.len(), replies }
}
