//! Writes a game in PGN's export format.

use anyhow::{Result, bail};
use jiff::tz::TimeZone;

use super::{LIMITS_TAG, TIME_FORFEIT};
use crate::engine::{Action, DrawReason, Family, Seat, Status};
use crate::record::{GameResult, Record};
use crate::text::wrap;

pub(crate) fn write(record: &Record) -> Result<String> {
    let game = &record.game;
    let Family::Chess(chess) = game.rules().family() else {
        bail!("PGN holds only chess; use --format json");
    };
    let result = record.stated_result.or(GameResult::of(game));
    let result = result.map_or("*".to_string(), |result| result.to_string());
    let date = record
        .date
        .map(|date| date.to_zoned_datetime(TimeZone::system()).strftime("%Y.%m.%d").to_string());
    let kept =
        |name, otherwise: &str| (name, record.tags.get(name).unwrap_or(otherwise).to_string());
    let mut tags = vec![
        kept("Event", "?"),
        kept("Site", "?"),
        kept("Date", date.as_deref().unwrap_or("????.??.??")),
        kept("Round", "?"),
        kept("White", record.players[0].name()),
        kept("Black", record.players[1].name()),
        ("Result", result.clone()),
    ];
    if let Some(fen) = chess.fen() {
        tags.extend([("SetUp", "1".to_string()), ("FEN", fen)]);
    }
    if matches!(game.status(), Status::Drawn(DrawReason::Repetition | DrawReason::QuietMoves)) {
        tags.push((LIMITS_TAG, format!("{} {}", chess.repetitions, chess.quiet_moves)));
    }
    if game.history().last().is_some_and(|step| step.action() == Action::TimeOut) {
        tags.push(kept(TIME_FORFEIT.0, TIME_FORFEIT.1));
    }
    let own: Vec<_> = tags.iter().map(|&(name, _)| name).collect();
    let is_other = |name: &str| !own.iter().any(|own| own.eq_ignore_ascii_case(name));
    let others = record.tags.iter().filter(|(name, _)| is_other(name));
    let others = others.map(|(name, value)| (name, value.to_string()));

    let line = |(name, value): (&str, String)| {
        format!("[{name} \"{}\"]\n", value.replace('\\', "\\\\").replace('"', "\\\""))
    };
    let header: String = tags.into_iter().chain(others).map(line).collect();
    let moves = movetext(record, chess.first_move_number().into()) + &result;
    Ok(format!("{header}\n{}\n\n", wrap(&moves, 79).join("\n")))
}

fn movetext(record: &Record, mut number: u32) -> String {
    let (game, mut text) = (&record.game, String::new());
    for (index, step) in game.history().iter().enumerate() {
        let label = game.label(index).unwrap_or_default();
        text += &match (step.action(), step.seat()) {
            // A file that gave only its result never said that anyone resigned.
            (Action::Resign, seat) if record.stated_result.is_none() => {
                format!("{{{} resigns}} ", game.rules().side_name(seat))
            }
            (Action::Resign | Action::TimeOut | Action::AgreeDraw, _) => String::new(),
            (_, Seat::FIRST) => format!("{number}. {label} "),
            _ if index == 0 => format!("{number}... {label} "),
            _ => format!("{label} "),
        };
        number += u32::from(step.seat() == Seat::SECOND);
    }
    text
}
