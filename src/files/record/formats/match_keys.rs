//! The keys of a save that hold its score, its series, its clocks, its rung and its opening.

use std::num::NonZeroU32;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::engine::{Game, Seat};
use crate::files::home::Fields;
use crate::files::record::Record;
use crate::session::{MatchState, Rung};

/// Each key may be left out.
pub(super) fn read(file: &mut Fields, game: &Game) -> Result<MatchState> {
    let seats = usize::from(game.rules().players());
    let clock = file.text("clock")?.map(|text| text.parse()).transpose()?;
    let first_to = file.number("first_to")?.map(|wins| {
        u32::try_from(wins).ok().and_then(NonZeroU32::new).context("\"first_to\" must be 1 or more")
    });
    let mut state = MatchState::new(clock, first_to.transpose()?, game);
    if let Some((clocks, millis)) = state.clocks.as_mut().zip(file.take::<Vec<u64>>("clocks")?) {
        ensure!(millis.len() == seats, "it has {} clocks for {seats} players", millis.len());
        clocks.set_millis(&millis);
    }
    if let Some(wins) = file.take::<Vec<u32>>("wins")? {
        ensure!(wins.len() == seats, "it has {} counts of wins for {seats} players", wins.len());
        state.earlier_wins = wins;
    }
    state.earlier_draws = file.take("draws")?.unwrap_or(0);
    state.rung = file.number("rung")?.map_or(state.rung, Rung::new);
    state.swap2 = file.take("swap2")?;
    Ok(state)
}

/// Only the keys that have something to say.
pub(super) fn write(record: &Record) -> Vec<(&'static str, Value)> {
    let (state, clocks) = (&record.match_state, record.match_state.clocks.as_ref());
    let has_rung = state.next_rung(&record.game, &record.players).is_some();
    let wins = |seat: Seat| state.earlier_wins.get(seat.index()).copied().unwrap_or(0);
    let keys = [
        (
            "wins",
            state.has_earlier_games().then(|| record.game.rules().seats().map(wins).collect()),
        ),
        ("draws", state.has_earlier_games().then(|| json!(state.earlier_draws))),
        ("first_to", state.first_to.map(|wins| json!(wins))),
        ("clock", clocks.map(|clocks| json!(clocks.control.to_string()))),
        ("clocks", clocks.map(|clocks| json!(clocks.millis()))),
        ("rung", has_rung.then(|| json!(state.rung.number()))),
        ("swap2", state.swap2.map(|swap2| json!(swap2))),
    ];
    keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}
