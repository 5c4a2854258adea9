//! Tables of wins, draws, losses and streaks. They are worked out from the saved games, and never
//! stored.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::Summary;
use crate::engine::Seat;
use crate::session::{Player, PlayerKind};
use crate::text::{fit, words};

/// One player's results in all their games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Tally {
    wins: u32,
    draws: u32,
    losses: u32,
    /// Wins in a row, up to the latest game.
    streak: u32,
    best_streak: u32,
}

/// Each player's name and results. People come first, with the most wins at the top. Bots follow in
/// order of level, and all the bots of one level count as one player.
fn tallies(newest_first: &[Summary]) -> Vec<(String, Tally)> {
    let mut all = BTreeMap::<_, Tally>::new();
    for game in newest_first.iter().rev().filter(|game| game.status.is_over()) {
        for (seat, player) in Seat::all().zip(&game.players) {
            let key = match player.kind() {
                PlayerKind::Bot(level) => (Some(level), words::bot_name(level)),
                _ => (None, player.name().to_string()),
            };
            let tally = all.entry(key).or_default();
            match game.status.winner() {
                Some(winner) if winner == seat => {
                    (tally.wins, tally.streak) = (tally.wins + 1, tally.streak + 1)
                }
                Some(_) => (tally.losses, tally.streak) = (tally.losses + 1, 0),
                None => (tally.draws, tally.streak) = (tally.draws + 1, 0),
            }
            tally.best_streak = tally.best_streak.max(tally.streak);
        }
    }
    let mut all = Vec::from_iter(all);
    // A person's level is `None`, which sorts before every bot's.
    all.sort_by_key(|&((level, _), tally)| (level, Reverse(tally.wins)));
    all.into_iter().map(|((_, name), tally)| (name, tally)).collect()
}

/// The players of the [`score_table`], in its order.
pub(crate) fn names_in_score_table(newest_first: &[Summary]) -> Vec<String> {
    tallies(newest_first).into_iter().map(|(name, _)| name).collect()
}

/// A heading, and a line for each player who has finished a game.
pub(crate) fn score_table(newest_first: &[Summary]) -> Vec<String> {
    const NAME_WIDTH: usize = 24;
    let line = |name: &str, numbers: [String; 5]| {
        fit(name, NAME_WIDTH) + &numbers.map(|number| format!("{number:>8}")).concat()
    };
    let heading = line("Player", ["Wins", "Draws", "Losses", "Streak", "Best"].map(String::from));
    let row = |(name, tally): (String, Tally)| {
        let Tally { wins, draws, losses, streak, best_streak } = tally;
        line(&name, [wins, draws, losses, streak, best_streak].map(|number| number.to_string()))
    };
    [heading].into_iter().chain(tallies(newest_first).into_iter().map(row)).collect()
}

/// The results of one group of players against each other, in one kind of game.
struct Rivalry<'a> {
    game: &'a str,
    wins_by_name: BTreeMap<&'a str, u32>,
    draws: u32,
}

/// The rivalries in these games, beginning with the one that finished a game most recently.
fn rivalries(newest_first: &[Summary]) -> Vec<Rivalry<'_>> {
    let mut rivalries = Vec::new();
    // Where each rivalry is in `rivalries`, by the game's title and the players' names.
    let mut indexes = BTreeMap::new();
    for summary in newest_first.iter().filter(|summary| summary.status.is_over()) {
        let names: BTreeSet<&str> = summary.players.iter().map(Player::name).collect();
        let index = *indexes.entry((&summary.game, names.clone())).or_insert_with(|| {
            let wins_by_name = names.into_iter().map(|name| (name, 0)).collect();
            rivalries.push(Rivalry { game: &summary.game, wins_by_name, draws: 0 });
            rivalries.len() - 1
        });
        let Rivalry { wins_by_name, draws, .. } = &mut rivalries[index];
        match summary.status.winner() {
            Some(seat) => {
                *wins_by_name.entry(summary.players[seat.index()].name()).or_default() += 1
            }
            None => *draws += 1,
        }
    }
    rivalries
}

/// A heading, and a line for each group of players in each kind of game, the latest first. The
/// player who is ahead is named first.
pub(crate) fn head_to_head(newest_first: &[Summary]) -> Vec<String> {
    const GAME_WIDTH: usize = 22;
    const SCORE_WIDTH: usize = 42;
    const NAME_WIDTH: usize = 16;
    let line = |game: &str, score: &str, draws: &str| {
        format!("{}{}{draws:>6}", fit(game, GAME_WIDTH), fit(score, SCORE_WIDTH))
    };
    let row = |Rivalry { game, wins_by_name, draws }| {
        let mut wins = Vec::from_iter(wins_by_name);
        wins.sort_by_key(|&(_, wins)| Reverse(wins));
        let short = |name| fit(name, NAME_WIDTH).trim_end().to_string();
        let score = match wins[..] {
            [(ahead, more), (behind, fewer)] => {
                format!("{} {more} – {fewer} {}", short(ahead), short(behind))
            }
            _ => wins
                .iter()
                .map(|(name, wins)| format!("{} {wins}", short(name)))
                .collect::<Vec<_>>()
                .join(", "),
        };
        line(game, &score, &draws.to_string())
    };
    let heading = line("Game", "Wins", "Draws");
    [heading].into_iter().chain(rivalries(newest_first).into_iter().map(row)).collect()
}
