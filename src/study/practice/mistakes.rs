//! Finds the player's own mistakes in the saved games, and makes puzzles of them.

use std::time::Duration;

use jiff::civil::Date;

use super::{PuzzlePlan, fingerprint};
use crate::bot::ideas::Idea;
use crate::bot::{Budget, StopSignal, Verdict};
use crate::engine::{Game, Move, Rules};
use crate::files::home::{Day, Progress, StoredMistake};
use crate::files::record::{Archive, Record};

use crate::study::coach::{Coach, Mistake};
use crate::study::puzzle::{Puzzle, VisibleMistake, within_sight};

/// How many of the latest saves are searched for mistakes.
const RECENT_SAVES: usize = 50;
/// The time allowed for the review of one game.
const REVIEW_TIME: Duration = Duration::from_secs(3);
/// How many reviewed games are remembered. Older ones can be forgotten, since they have long left
/// the recent saves and won't be reviewed again.
const MAX_FINGERPRINTS: usize = 20 * RECENT_SAVES;

/// A stored mistake, as a puzzle to solve.
#[derive(Clone, Debug)]
pub(crate) struct MistakePuzzle {
    pub(crate) puzzle: Puzzle,
    /// The wrong move that the player made.
    pub(crate) played: Move,
    /// How many moves of best play have led from where it was made to the puzzle's position.
    pub(crate) moves_since: usize,
    /// The day from which the mistake is due to be set as a puzzle.
    pub(crate) due: Date,
}

/// What the review of one saved game has found.
pub(crate) struct ReviewedGame {
    fingerprint: String,
    rules: Rules,
    mistakes: Vec<StoredMistake>,
    /// The ideas that the player fell for or missed. Each counts once in a game.
    ideas: Vec<Idea>,
}

impl ReviewedGame {
    /// Stores the game's mistakes, and notes that the game needs no further review.
    pub(crate) fn add_to(&self, progress: &mut Progress) {
        // Another running copy of the program may have stored this review already.
        if progress.reviewed.contains(&self.fingerprint) {
            return;
        }
        progress.reviewed.push(self.fingerprint.clone());
        progress.reviewed.drain(..progress.reviewed.len().saturating_sub(MAX_FINGERPRINTS));
        self.ideas.iter().for_each(|&idea| progress.count_miss(idea));
        for mistake in &self.mistakes {
            progress.of_mut(&self.rules).add_mistake(mistake.clone());
        }
    }
}

/// Reviews the recent finished games of the plan's person that `progress` doesn't list as reviewed,
/// newest first, and reports each. If the plan is for one game, only games of that are taken.
pub(crate) fn review_saves(
    archive: &Archive,
    progress: &Progress,
    plan: &PuzzlePlan,
    stop: &StopSignal,
    mut report: impl FnMut(ReviewedGame),
) {
    let (person, rules, today) = (&plan.person, plan.rules(), plan.today);
    let is_wanted = |record: &Record| {
        let game = &record.game;
        game.status().is_over()
            && game.rules().seats().any(|seat| record.was_played_by(person, seat))
            && rules.is_none_or(|rules| rules.plays_like(&game.rules().without_set_up()))
            && !progress.reviewed.contains(&fingerprint::of_game(record, person))
    };
    let mut coach = Coach::new();
    for record in
        archive.recent(RECENT_SAVES).flatten().map(|loaded| loaded.record).filter(is_wanted)
    {
        let budget = Budget::unlimited().with_time(REVIEW_TIME).with_stop(stop.clone());
        let (game, review) =
            (&record.game, coach.review(&record.game, &budget).unwrap_or_default());
        let own = Vec::from_iter(
            review.mistakes.iter().filter(|mistake| record.was_played_by(person, mistake.seat)),
        );
        let lost_to = review.ending.iter().filter(|ending| {
            game.rules()
                .seats()
                .any(|seat| seat != ending.attacker && record.was_played_by(person, seat))
        });
        let missed = Vec::from_iter(
            own.iter()
                .flat_map(|mistake| &mistake.insight)
                .filter(|insight| insight.is_within_sight())
                .chain(lost_to)
                .map(|insight| insight.idea),
        );
        let proven = own.into_iter().filter(|mistake| mistake.is_proven() && !stop.is_raised());
        let mistakes = proven.filter_map(|mistake| to_stored(mistake, game, today)).collect();
        if stop.is_raised() {
            return;
        }
        report(ReviewedGame {
            fingerprint: fingerprint::of_game(&record, person),
            rules: record.game.rules().clone(),
            mistakes,
            ideas: Idea::ALL.into_iter().filter(|idea| missed.contains(idea)).collect(),
        });
    }
}

/// `None` if the mistake is too deep to be set as a puzzle.
fn to_stored(mistake: &Mistake, game: &Game, today: Date) -> Option<StoredMistake> {
    let VisibleMistake { game, better, verdict } = within_sight(mistake, game)?;
    Some(StoredMistake {
        moves: game.move_list(),
        moves_since: game.history().len() - mistake.moves_before,
        played: mistake.played.to_string(),
        better: better.to_string(),
        was_won: verdict == Verdict::Win,
        due: Day(today),
        misses: 0,
        others: Default::default(),
    })
}

/// The stored mistakes as puzzles, the earliest due first. Among those of one game that are due on
/// one day, the latest mistake comes first. If `rules` are given, only mistakes under those rules
/// are taken.
pub(crate) fn own_puzzles(
    progress: &Progress,
    rules: Option<&Rules>,
) -> impl Iterator<Item = MistakePuzzle> + use<> {
    let mut mistakes = Vec::new();
    for game in &progress.games {
        let Some(game_rules) = game.rules() else { continue };
        if game_rules.players() == 2
            && rules.is_none_or(|rules| rules.plays_like(&game_rules.without_set_up()))
        {
            let latest_first = game.mistakes.iter().rev();
            mistakes.extend(latest_first.map(|mistake| (game_rules.clone(), mistake.clone())));
        }
    }
    mistakes.sort_by_key(|(_, mistake)| mistake.due);
    mistakes.into_iter().filter_map(|(rules, mistake)| to_puzzle(rules, &mistake))
}

/// `None` if the stored moves can't be played, as in a file that was edited by hand.
fn to_puzzle(rules: Rules, mistake: &StoredMistake) -> Option<MistakePuzzle> {
    let mut game = Game::new(rules);
    game.play_list(&mistake.moves).ok()?;
    // To record the player's result, the mistake is later looked up by `game.move_list()`. That
    // would fail if the stored text spelt the same moves in another way.
    if game.move_list() != mistake.moves {
        return None;
    }
    let legal =
        |text, game: &Game| game.parse_move(text).ok().filter(|mv| game.legal_moves().contains(mv));
    let moves_since = mistake.moves_since;
    let played =
        legal(&mistake.played, &game.cut_to(game.history().len().checked_sub(moves_since)?))?;
    let better = legal(&mistake.better, &game)?;
    let verdict = if mistake.was_won { Verdict::Win } else { Verdict::Draw };
    let puzzle = Puzzle::of_mistake(game, verdict, better)?;
    Some(MistakePuzzle { puzzle, played, moves_since, due: mistake.due.0 })
}
