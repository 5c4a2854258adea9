//! A [`MatchState`] as plain data, for saves, the server's store and network messages.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use super::swap2::Swap2Error;
use super::{ClockError, MatchState, Player, Rung, Swap2};
use crate::engine::{Game, excerpt};

/// The fields are keys in JSON, which `docs/reference/saves.md` lists. Each may be left out, or be null.
/// Nothing is checked until [`MatchData::to_state`], since the checks need the game.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub(crate) struct MatchData {
    /// Each seat's wins in the games before this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    wins: Option<Vec<Scalar>>,
    /// The draws in the games before this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    draws: Option<Scalar>,
    /// The number of wins that takes the series.
    #[serde(skip_serializing_if = "Option::is_none")]
    first_to: Option<Scalar>,
    /// The time control, such as `3+2`.
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<Scalar>,
    /// The milliseconds that each seat has left.
    #[serde(skip_serializing_if = "Option::is_none")]
    clocks: Option<Vec<Scalar>>,
    /// How well the adaptive bots play, from 1 to 11. It is written only if one is seated.
    #[serde(skip_serializing_if = "Option::is_none")]
    rung: Option<Scalar>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) swap2: Option<Swap2>,
    /// Where the first seat's player is shown, if that is not in the first place.
    #[serde(skip_serializing_if = "Option::is_none")]
    first_place: Option<Scalar>,
}

/// Why a [`MatchData`] can't be the state of a given game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum MatchDataError {
    #[error("in \"{key}\", \"{text}\" is not a whole number")]
    NotWhole { key: &'static str, text: String },
    #[error("in \"{key}\", {number} is too large")]
    TooLarge { key: &'static str, number: u64 },
    #[error("\"first_to\" must be 1 or more")]
    FirstToZero,
    #[error("it has {found} {what} for {players} players")]
    NotOnePerSeat { found: usize, what: &'static str, players: usize },
    #[error(transparent)]
    Clock(#[from] ClockError),
    #[error(transparent)]
    Swap2(#[from] Swap2Error),
}

impl MatchData {
    /// The data for `state`, in which `players` are playing `game`.
    pub(crate) fn new(state: &MatchState, game: &Game, players: &[Player]) -> Self {
        let wins = game.rules().seats().map(|seat| Scalar::whole(state.earlier_wins_of(seat)));
        let clocks = state.clocks.as_ref();
        let has_adaptive_bot = state.next_rung(game, players).is_some();
        Self {
            wins: Some(wins.collect()),
            draws: Some(Scalar::whole(state.earlier_draws)),
            first_to: state.first_to.map(|wins| Scalar::whole(wins.get())),
            clock: clocks.map(|clocks| Scalar::Text(clocks.control.to_string())),
            clocks: clocks.map(|clocks| clocks.millis().into_iter().map(Scalar::Whole).collect()),
            rung: has_adaptive_bot.then(|| Scalar::whole(state.rung.number())),
            swap2: state.swap2,
            first_place: (state.first_place > 0).then_some(Scalar::Whole(state.first_place as u64)),
        }
    }

    /// Leaves out `wins` and `draws` if they are all zero, as a save does.
    pub(crate) fn without_empty_score(mut self) -> Self {
        let mut counts = self.wins.iter().flatten().chain(&self.draws);
        if counts.all(|count| *count == Scalar::Whole(0)) {
            (self.wins, self.draws) = (None, None);
        }
        self
    }

    /// Checks the data against `game`, whose moves must have been played already.
    pub(crate) fn to_state(&self, game: &Game) -> Result<MatchState, MatchDataError> {
        let clock = self.clock.as_ref().map(|clock| clock.to_string().parse()).transpose()?;
        let first_to = match &self.first_to {
            Some(wins) => Some(
                NonZeroU32::new(wins.to_whole("first_to")?).ok_or(MatchDataError::FirstToZero)?,
            ),
            None => None,
        };
        let mut state = MatchState::new(clock, first_to, game);
        if let (Some(clocks), Some(millis)) = (&mut state.clocks, &self.clocks) {
            clocks.set_millis(&one_per_seat(millis, "clocks", "clocks", game)?);
        }
        if let Some(wins) = &self.wins {
            state.earlier_wins = one_per_seat(wins, "wins", "counts of wins", game)?;
        }
        if let Some(draws) = &self.draws {
            state.earlier_draws = draws.to_whole("draws")?;
        }
        if let Some(rung) = &self.rung {
            state.rung = Rung::new(rung.to_whole("rung")?);
        }
        if let Some(place) = &self.first_place {
            state.first_place =
                place.to_whole::<usize>("first_place")? % usize::from(game.rules().players());
        }
        state.swap2 = self.swap2.map(|swap2| swap2.checked(game)).transpose()?;
        Ok(state)
    }
}

/// Reads the list under `key`, which must hold a number for each seat. `what` is the name that an
/// error gives to those numbers.
fn one_per_seat<T: TryFrom<u64>>(
    list: &[Scalar],
    key: &'static str,
    what: &'static str,
    game: &Game,
) -> Result<Vec<T>, MatchDataError> {
    let players = usize::from(game.rules().players());
    if list.len() != players {
        return Err(MatchDataError::NotOnePerSeat { found: list.len(), what, players });
    }
    list.iter().map(|number| number.to_whole(key)).collect()
}

/// One value, as a person may have written it: `2`, `2.0` and `"2"` all mean two.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(
    untagged,
    expecting = "the score, the series, the clocks and the rung take numbers or text"
)]
enum Scalar {
    Whole(u64),
    Float(f64),
    Text(String),
}

impl Scalar {
    fn whole(number: impl Into<u64>) -> Self {
        Self::Whole(number.into())
    }

    /// The value as a whole number. An error names `key`.
    fn to_whole<T: TryFrom<u64>>(&self, key: &'static str) -> Result<T, MatchDataError> {
        let text = self.to_string();
        let digits = text.trim().strip_suffix(".0").unwrap_or(text.trim());
        let number: u64 =
            digits.parse().map_err(|_| MatchDataError::NotWhole { key, text: excerpt(&text) })?;
        T::try_from(number).map_err(|_| MatchDataError::TooLarge { key, number })
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(number) => number.fmt(f),
            Self::Float(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(json: &str) -> Result<MatchState, String> {
        let data: MatchData = serde_json::from_str(json).map_err(|error| error.to_string())?;
        data.to_state(&Game::default()).map_err(|error| error.to_string())
    }

    fn write(state: &MatchState) -> String {
        let data = MatchData::new(state, &Game::default(), &[]).without_empty_score();
        serde_json::to_string(&data).unwrap()
    }

    #[test]
    fn a_state_is_written_as_it_was_read() {
        let full = r#"{"wins":[2,0],"draws":1,"first_to":3,"clock":"3+2","clocks":[1500,9000]}"#;
        for json in ["{}", full, r#"{"swap2":{"stones":3,"seats":"open"}}"#] {
            assert_eq!(write(&read(json).unwrap()), json);
        }
    }

    #[test]
    fn numbers_may_be_quoted_and_null_counts_as_left_out() {
        assert_eq!(
            read(r#"{"wins":["2"," 1"],"draws":1.0,"first_to":"3.0","clock":5,"rung":null}"#),
            Ok(read(r#"{"wins":[2,1],"draws":1,"first_to":3,"clock":"5+0"}"#).unwrap())
        );
    }

    #[test]
    fn an_error_names_its_cause() {
        for (json, message) in [
            (r#"{"draws":"many"}"#, r#"in "draws", "many" is not a whole number"#),
            (r#"{"wins":[-1,0]}"#, r#"in "wins", "-1" is not a whole number"#),
            (r#"{"draws":5000000000}"#, r#"in "draws", 5000000000 is too large"#),
            (r#"{"first_to":0}"#, r#""first_to" must be 1 or more"#),
            (r#"{"wins":[1]}"#, "it has 1 counts of wins for 2 players"),
            (r#"{"clock":"1+0","clocks":[1,2,3]}"#, "it has 3 clocks for 2 players"),
            (
                r#"{"swap2":{"stones":3,"seats":"kept"}}"#,
                "its swap2 opening doesn't match its moves",
            ),
        ] {
            assert_eq!(read(json), Err(message.into()));
        }
    }
}
