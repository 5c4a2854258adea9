//! Groups the saved games into the entries of a history, in which a whole series is one entry.
//!
//! A save doesn't name its series. But it has the score before its game, and so goes on with the
//! latest series of the same game, players and length that has reached that score.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use std::num::NonZeroU32;

use super::Summary;
use crate::engine::{Seat, Status};

/// A single game, or the games of one series. There is at least one, and the oldest is first.
#[derive(Clone, Debug)]
pub(crate) struct Entry(Vec<Summary>);

/// How a series stands, and all that tells it from another.
#[derive(PartialEq, Eq, Hash)]
struct SeriesScore<'a> {
    game_title: &'a str,
    first_to: Option<NonZeroU32>,
    /// By the players' names.
    wins: BTreeMap<&'a str, u32>,
    draws: u32,
}

impl<'a> SeriesScore<'a> {
    fn before(game: &'a Summary) -> Self {
        let Summary { players, match_state, .. } = game;
        let wins = Seat::all()
            .zip(players)
            .map(|(seat, player)| (player.name(), match_state.earlier_wins_of(seat)));
        Self {
            game_title: &game.game,
            first_to: match_state.first_to,
            wins: wins.collect(),
            draws: match_state.earlier_draws,
        }
    }

    fn after(game: &'a Summary) -> Self {
        let mut score = Self::before(game);
        let count = match game.status {
            Status::Won { seat, .. } => {
                score.wins.entry(game.players[seat.index()].name()).or_default()
            }
            Status::Drawn(_) => &mut score.draws,
            Status::Turn(_) => return score,
        };
        *count = count.saturating_add(1);
        score
    }
}

impl Entry {
    /// The entries for these games, the most recently played first.
    pub(crate) fn group(newest_first: &[Summary]) -> Vec<Self> {
        let mut entries: Vec<Self> = Vec::new();
        // Where in `entries` the undecided series are, by the state that each has reached.
        let mut undecided = HashMap::<_, Vec<usize>>::new();
        for game in newest_first.iter().rev() {
            let earlier = undecided
                .get_mut(&SeriesScore::before(game))
                .filter(|_| game.match_state.has_earlier_games());
            let index = earlier.and_then(Vec::pop).unwrap_or_else(|| {
                entries.push(Self(Vec::new()));
                entries.len() - 1
            });
            entries[index].0.push(game.clone());
            if entries[index].is_series() && !entries[index].is_over() {
                undecided.entry(SeriesScore::after(game)).or_default().push(index);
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

    /// Each player's name and wins, most first.
    fn wins(&self) -> Vec<(&str, u32)> {
        let mut wins = Vec::from_iter(SeriesScore::after(self.latest()).wins);
        wins.sort_by_key(|&(_, wins)| Reverse(wins));
        wins
    }

    pub(crate) fn is_over(&self) -> bool {
        let Summary { match_state, status, .. } = self.latest();
        match_state.first_to.map_or(status.is_over(), |needed| self.wins()[0].1 >= needed.get())
    }

    /// "Ada won" for a game, and "Ada won 3–1" or "Ada leads 2–1" for a series.
    pub(crate) fn result(&self) -> String {
        if !self.is_series() {
            return self.latest().result();
        }
        let wins = self.wins();
        let score = Vec::from_iter(wins.iter().map(|(_, wins)| wins.to_string())).join("–");
        match wins[..] {
            [(leader, _), ..] if self.is_over() => format!("{leader} won {score}"),
            [(leader, most), (_, next), ..] if most > next => format!("{leader} leads {score}"),
            _ => format!("level at {score}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Game;
    use crate::files::record::Record;

    #[test]
    fn two_series_between_the_same_players_are_told_apart_by_their_scores() {
        // Oldest first: the wins before each game, and the seat that resigns it.
        let games = [([0, 0], 2), ([0, 0], 1), ([1, 0], 2)].map(|(wins, loser)| {
            let mut game = Game::default();
            game.play_list(&format!("resign:{loser}")).unwrap();
            let mut record = Record::unnamed(game);
            (record.match_state.first_to, record.match_state.earlier_wins) =
                (NonZeroU32::new(3), wins.into());
            Summary::of(Default::default(), record)
        });
        let entries = Entry::group(&Vec::from_iter(games.into_iter().rev()));
        let results =
            Vec::from_iter(entries.iter().map(|entry| (entry.games().len(), entry.result())));
        assert_eq!(results, [(2, "Player 1 leads 2–0".into()), (1, "Player 2 leads 1–0".into())]);
    }
}
