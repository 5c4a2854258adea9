//! One puzzle while it is being solved: the moves so far, and the feedback on them.

use std::collections::{BTreeMap, VecDeque};

use super::{PuzzleOrigin, wording};
use crate::bot::ideas::{self, Idea, Insight};
use crate::engine::{Cell, Game, Move, Rejected, Step};
use crate::study::puzzle::{Puzzle, Ruling};
use crate::text::{self, Phrase, phrase};

/// How far the player has got with a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// The player is to move, once the rival's replies have been played.
    Solving,
    /// A move is being judged, or the solution worked out.
    Waiting,
    /// The last try was wrong, and its refutation is on the board.
    Refuted,
    Solved,
    /// The player has given up, and the solution is on the board.
    Revealed,
}

pub(crate) struct Attempt {
    pub(crate) puzzle: Puzzle,
    pub(crate) origin: PuzzleOrigin,
    /// Whether the puzzle has counted for the rating before, and so can't again.
    pub(super) is_repeat: bool,
    /// The game as the board shows it: the puzzle's position, and the moves since.
    pub(crate) game: Game,
    pub(crate) stage: Stage,
    /// The feedback on the latest move, or the hint or solution in words.
    pub(crate) remark: Option<Phrase>,
    /// The idea that the remark explains.
    insight: Option<Insight>,
    /// The move that a hint has given away.
    pub(crate) hint: Option<Move>,
    /// Whether the puzzle was solved at the first try. `None` until that is decided.
    pub(crate) solved_first_try: Option<bool>,
    /// The points that the first try gained or lost, if it counted for the player's rating.
    pub(crate) rating_change: Option<i64>,
    /// How many steps at the start of `game` are known to be right. A retry goes back to there.
    right_steps: usize,
    /// The moves that are still to be played out.
    to_show: VecDeque<Move>,
}

impl Attempt {
    pub(super) fn new(puzzle: Puzzle, origin: PuzzleOrigin, is_repeat: bool) -> Self {
        Self {
            game: puzzle.game.clone(),
            right_steps: puzzle.game.history().len(),
            puzzle,
            origin,
            is_repeat,
            stage: Stage::Solving,
            remark: None,
            insight: None,
            hint: None,
            solved_first_try: None,
            rating_change: None,
            to_show: VecDeque::new(),
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        matches!(self.stage, Stage::Solved | Stage::Revealed)
    }

    pub(crate) fn has_more_to_show(&self) -> bool {
        !self.to_show.is_empty()
    }

    /// What to write on the board: the cells of the idea that is being explained, or a lesson's labels.
    pub(crate) fn labels(&self) -> BTreeMap<Cell, String> {
        match (&self.insight, self.puzzle.script()) {
            (Some(insight), _) => text::ideas::labels(insight),
            (None, Some(script)) => script.labels(&self.game),
            (None, None) => BTreeMap::new(),
        }
    }

    /// Says `words`, and then explains the insight, whose line starts in `game`.
    fn remark_with_idea(&mut self, words: Phrase, insight: Option<Insight>, game: &Game) {
        // A lesson that has words of its own here needs no more, and a win at once explains itself.
        let has_own_words = self.puzzle.script().is_some_and(|script| {
            self.stage != Stage::Refuted || script.words_after(&self.game, 0).is_some()
        });
        self.insight = insight.filter(|insight| !has_own_words && insight.idea != Idea::Win);
        let explain = if self.stage == Stage::Solved {
            text::ideas::described
        } else {
            text::ideas::foretold
        };
        let idea = self.insight.as_ref().map(|insight| explain(insight, game));
        self.remark = Some(Phrase::join([words].into_iter().chain(idea), " "));
    }

    /// The idea behind `line`, which goes on from the board and is right.
    fn idea_of(&self, line: &[Move]) -> Option<Insight> {
        ideas::of_win(&self.game, self.puzzle.player_seat, line)
            .or_else(|| ideas::of_defence(&self.game, *line.first()?))
    }

    /// How many right moves the player has made.
    pub(crate) fn moves_found(&self) -> u32 {
        let steps = self.game.history()[..self.right_steps].iter();
        let since = steps.skip(self.puzzle.game.history().len());
        since.filter(|step| step.seat() == self.puzzle.player_seat).count() as u32
    }

    /// The game as it will be once all the waiting moves have been played out.
    pub(crate) fn game_with_moves_to_show(&self) -> Game {
        let mut game = self.game.clone();
        for &mv in &self.to_show {
            if game.play(mv).is_err() {
                break;
            }
        }
        game
    }

    /// Plays the next move of a reply, a refutation or the solution.
    pub(super) fn show_next(&mut self) -> Option<Step> {
        self.game.play(self.to_show.pop_front()?).ok()?;
        // While the player is solving, the move is the rival's reply to a right move. A retry must
        // not take it back.
        if self.stage == Stage::Solving {
            self.right_steps = self.game.history().len();
        }
        self.game.history().last().copied()
    }

    /// Plays the player's move, which then waits for its ruling.
    pub(super) fn try_move(&mut self, mv: Move) -> Result<(), Rejected> {
        self.game.play(mv)?;
        (self.stage, self.remark, self.insight, self.hint) = (Stage::Waiting, None, None, None);
        Ok(())
    }

    pub(super) fn apply_ruling(&mut self, ruling: Ruling) {
        let words = wording::ruling(self, &ruling);
        self.remark = Some(words.clone());
        match ruling {
            Ruling::Right { replies, is_solved } => {
                self.stage = if is_solved { Stage::Solved } else { Stage::Solving };
                if is_solved {
                    let (start, seat) = (self.puzzle.game.clone(), self.puzzle.player_seat);
                    let steps = self.game.history()[start.history().len()..].iter();
                    let line = Vec::from_iter(
                        steps.filter_map(|step| step.played()).chain(replies.iter().copied()),
                    );
                    let insight = ideas::of_win(&start, seat, &line)
                        .or_else(|| ideas::of_defence(&start, line[0]));
                    self.remark_with_idea(words, insight, &start);
                }
                (self.right_steps, self.to_show) = (self.game.history().len(), replies.into());
            }
            Ruling::Wrong { line, .. } => {
                let before = self.game.cut_to(self.game.history().len() - 1);
                let insight =
                    self.game.last_move().and_then(|mv| ideas::allowed_by(&before, mv, &line));
                (self.stage, self.to_show) = (Stage::Refuted, line.into());
                self.remark_with_idea(words, insight, &before);
            }
            // The move is taken back, and doesn't count against the player.
            Ruling::Unproven => {
                (self.stage, self.game) = (Stage::Solving, self.game.cut_to(self.right_steps));
            }
        }
    }

    /// Takes back a wrong move. A puzzle that is finished starts again.
    pub(super) fn retry(&mut self) {
        if self.is_finished() {
            self.right_steps = self.puzzle.game.history().len();
        }
        self.game = self.game.cut_to(self.right_steps);
        (self.stage, self.remark, self.insight, self.hint) = (Stage::Solving, None, None, None);
        self.to_show.clear();
    }

    pub(super) fn reveal_solution(&mut self, line: Vec<Move>) {
        self.remark_with_idea(
            wording::solution(self, &line),
            self.idea_of(&line),
            &self.game.clone(),
        );
        (self.stage, self.to_show) = (Stage::Revealed, line.into());
    }

    /// Gives away the first move of the solution `line`, which is empty if none was found in time.
    pub(super) fn give_hint(&mut self, line: &[Move]) {
        (self.stage, self.hint) = (Stage::Solving, line.first().copied());
        let words = match self.hint {
            Some(mv) => phrase!("Hint: play {}.", Phrase::of_move(mv, &self.game)),
            None => "The solution could not be worked out in time.".into(),
        };
        self.remark_with_idea(words, self.idea_of(line), &self.game.clone());
    }
}
