//! Groups the saved games into the entries of a history, in which a whole series is one entry.
//!
//! A save doesn't name its series. But it has the score before its game, and a game with a score
//! goes on with the latest series of the same game, players and length.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::Summary;
use crate::engine::Seat;

/// A single game, or the games of one series. There is at least one, and the oldest is first.
#[derive(Clone, Debug)]
pub(crate) struct Entry(Vec<Summary>);

impl Entry {
    /// The entries for these games, the most recently played first.
    pub(crate) fn group(newest_first: &[Summary]) -> Vec<Self> {
        let mut entries: Vec<Self> = Vec::new();
        // Where in `entries` each series is that has yet to be decided.
        let mut undecided = HashMap::new();
        for game in newest_first.iter().rev() {
            let names = BTreeSet::from_iter(game.players.iter().map(|player| player.name()));
            let key = (&game.game, names, game.match_state.first_to);
            let earlier = undecided.remove(&key).filter(|_| game.match_state.has_earlier_games());
            let index = earlier.unwrap_or_else(|| {
                entries.push(Self(Vec::new()));
                entries.len() - 1
            });
            entries[index].0.push(game.clone());
            if game.match_state.first_to.is_some() && entries[index].series_winner().is_none() {
                undecided.insert(key, index);
            }
        }
        entries.sort_by_key(|entry| Reverse(entry.latest().date));
        entries
    }

    pub(crate) fn games(&self) -> &[Summary] {
        &self.0
    }

    pub(crate) fn latest(&self) -> &Summary {
        self.0.last().expect("an entry has a game")
    }

    pub(crate) fn is_series(&self) -> bool {
        self.latest().match_state.first_to.is_some()
    }

    /// The wins of each seat of the latest game, most first.
    fn wins(&self) -> Vec<(Seat, u32)> {
        let Summary { players, status, match_state, .. } = self.latest();
        let wins =
            |seat| match_state.earlier_wins_of(seat) + u32::from(status.winner() == Some(seat));
        let mut all =
            Vec::from_iter(Seat::all().take(players.len()).map(|seat| (seat, wins(seat))));
        all.sort_by_key(|&(_, wins)| Reverse(wins));
        all
    }

    /// The seat, in the latest game, of the player who has won the series.
    fn series_winner(&self) -> Option<Seat> {
        let (leader, wins) = self.wins()[0];
        (wins >= self.latest().match_state.first_to?.get()).then_some(leader)
    }

    pub(crate) fn is_over(&self) -> bool {
        if self.is_series() {
            self.series_winner().is_some()
        } else {
            self.latest().status.is_over()
        }
    }

    /// "Ada won" for a game, and "Ada won 3–1" or "Ada leads 2–1" for a series.
    pub(crate) fn result(&self) -> String {
        if !self.is_series() {
            return self.latest().result();
        }
        let wins = self.wins();
        let score = Vec::from_iter(wins.iter().map(|(_, wins)| wins.to_string())).join("–");
        let leader = self.latest().players[wins[0].0.index()].name();
        match self.series_winner() {
            Some(_) => format!("{leader} won {score}"),
            None if wins[0].1 == wins[1].1 => format!("level at {score}"),
            None => format!("{leader} leads {score}"),
        }
    }
}
