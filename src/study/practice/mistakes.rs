//! A player's own mistakes: found in the saved games, and made into puzzles.

use std::time::Duration;

use jiff::civil::Date;

use crate::bot::{Budget, StopSignal, Verdict};
use crate::engine::{Game, Move, Rules, mix};
use crate::files::home::{Day, Lesson, Progress};
use crate::files::record::{Archive, Record};
use crate::session::Player;
use crate::study::coach::{Coach, Mistake};
use crate::study::puzzle::Puzzle;

/// Only so many of the latest saves are searched.
const RECENT: usize = 50;
const REVIEW_TIME: Duration = Duration::from_secs(3);
/// The fingerprints that are remembered. Older ones are of games that are no longer recent.
const MOST_REVIEWED: usize = 20 * RECENT;

/// A lesson, ready to be solved.
#[derive(Clone, Debug)]
pub(crate) struct OwnPuzzle {
    pub(crate) puzzle: Puzzle,
    /// The mistake.
    pub(crate) played: Move,
    pub(crate) due: Date,
}

/// What the review of one saved game has found.
pub(crate) struct Findings {
    fingerprint: String,
    rules: Rules,
    lessons: Vec<Lesson>,
}

impl Findings {
    pub(crate) fn add_to(&self, progress: &mut Progress) {
        // Another copy of the program may have been quicker.
        if progress.reviewed.contains(&self.fingerprint) {
            return;
        }
        progress.reviewed.push(self.fingerprint.clone());
        progress.reviewed.drain(..progress.reviewed.len().saturating_sub(MOST_REVIEWED));
        for lesson in &self.lessons {
            progress.of_mut(&self.rules).add_lesson(lesson.clone());
        }
    }
}

/// Reviews, newest first, the finished games that `progress` doesn't know: under `rules`, or all.
pub(crate) fn review_saves(
    archive: &Archive,
    progress: &Progress,
    rules: Option<&Rules>,
    today: Date,
    stop: &StopSignal,
    mut report: impl FnMut(Findings),
) {
    let is_wanted = |record: &Record| {
        let game = &record.game;
        game.status().is_over()
            && record.players.iter().any(Player::is_human)
            && rules.is_none_or(|rules| rules.plays_like(game.rules()))
            && !progress.reviewed.contains(&fingerprint(record))
    };
    let mut coach = Coach::new();
    for record in archive.recent(RECENT).flatten().map(|loaded| loaded.record).filter(is_wanted) {
        let budget = Budget::unlimited().with_time(REVIEW_TIME).with_stop(stop.clone());
        let mistakes = coach.review(&record.game, &budget).unwrap_or_default().mistakes;
        if stop.is_raised() {
            return;
        }
        let is_human = |mistake: &Mistake| record.players[mistake.seat.index()].is_human();
        let own = mistakes.iter().filter(|mistake| mistake.is_proven() && is_human(mistake));
        report(Findings {
            fingerprint: fingerprint(&record),
            rules: record.game.rules().clone(),
            lessons: own.map(|mistake| lesson(mistake, &record.game, today)).collect(),
        });
    }
}

/// It goes by the moves and not by the file, which is written again when a rematch starts.
fn fingerprint(record: &Record) -> String {
    let people: Vec<_> = record.players.iter().map(Player::is_human).collect();
    let text = format!("{} {people:?} {}", record.game.rules().to_json(), record.game.move_list());
    format!("{:016x}", text.bytes().fold(0, |hash, byte| mix(hash ^ u64::from(byte))))
}

fn lesson(mistake: &Mistake, game: &Game, today: Date) -> Lesson {
    Lesson {
        moves: game.cut_to(mistake.after).move_list(),
        played: mistake.played.to_string(),
        better: mistake.better.to_string(),
        was_won: mistake.before == Some(Verdict::Win),
        due: Day(today),
        misses: 0,
        others: Default::default(),
    }
}

/// The lessons under `rules`, or all, in the order in which they are due. Among those of one day,
/// the latest mistake comes first. One whose moves can't be played is passed over.
pub(crate) fn own_puzzles(
    progress: &Progress,
    rules: Option<&Rules>,
) -> impl Iterator<Item = OwnPuzzle> + use<> {
    let games = progress.games.iter().filter_map(|game| Some((game.rules()?, &game.lessons)));
    let mut lessons: Vec<(Rules, Lesson)> = games
        .filter(|(own, _)| own.players() == 2 && rules.is_none_or(|rules| rules.plays_like(own)))
        .flat_map(|(own, lessons)| lessons.iter().rev().map(move |it| (own.clone(), it.clone())))
        .collect();
    lessons.sort_by_key(|(_, lesson)| lesson.due);
    lessons.into_iter().filter_map(|(rules, lesson)| {
        let mut game = Game::new(rules);
        game.play_list(&lesson.moves).ok()?;
        let legal = |text| game.parse_move(text).ok().filter(|mv| game.legal_moves().contains(mv));
        let (played, better) = (legal(&lesson.played)?, legal(&lesson.better)?);
        let verdict = if lesson.was_won { Verdict::Win } else { Verdict::Draw };
        let is_as_written = game.move_list() == lesson.moves;
        let puzzle = Puzzle::of_mistake(game, verdict, better).filter(|_| is_as_written)?;
        Some(OwnPuzzle { puzzle, played, due: lesson.due.0 })
    })
}
