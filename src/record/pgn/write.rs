//! Writes a game in PGN's export format.

use anyhow::{Result, bail};
use jiff::tz::TimeZone;

use super::LIMITS_TAG;
use crate::engine::{DrawReason, Family, Game, Seat, Status};
use crate::record::Record;
use crate::text::wrap;

pub(crate) fn write(record: &Record) -> Result<String> {
    let game = &record.game;
    let Family::Chess(chess) = game.rules().family() else {
        bail!("PGN holds only chess; use --format json");
    };
    let stated = record.tag("Result").filter(|result| ["1-0", "0-1", "1/2-1/2"].contains(result));
    let result = match game.status() {
        Status::Won { seat: Seat::FIRST, .. } => "1-0",
        Status::Won { .. } => "0-1",
        Status::Drawn(_) => "1/2-1/2",
        Status::Turn(_) => stated.filter(|_| record.flaw.is_none()).unwrap_or("*"),
    };
    let date = record
        .date
        .map(|date| date.to_zoned_datetime(TimeZone::system()).strftime("%Y.%m.%d").to_string());
    let kept = |name, otherwise: &str| (name, record.tag(name).unwrap_or(otherwise).to_string());
    let mut tags = vec![
        kept("Event", "?"),
        kept("Site", "?"),
        kept("Date", date.as_deref().unwrap_or("????.??.??")),
        kept("Round", "?"),
        kept("White", record.players[0].name()),
        kept("Black", record.players[1].name()),
        ("Result", result.to_string()),
    ];
    if let Some(fen) = chess.fen() {
        tags.extend([("SetUp", "1".to_string()), ("FEN", fen)]);
    }
    if matches!(game.status(), Status::Drawn(DrawReason::Repetition | DrawReason::QuietMoves)) {
        tags.push((LIMITS_TAG, format!("{} {}", chess.repetitions, chess.quiet_moves)));
    }
    let is_other = |name: &str| {
        !tags.iter().any(|(own, _)| *own == name)
            && !name.is_empty()
            && name.chars().all(|symbol| symbol.is_ascii_alphanumeric())
    };
    let others = record.tags.iter().filter(|(name, _)| is_other(name));
    let others: Vec<_> = others.map(|(name, value)| (name.as_str(), value.clone())).collect();

    let line = |(name, value): (&str, String)| {
        format!("[{name} \"{}\"]\n", value.replace('\\', "\\\\").replace('"', "\\\""))
    };
    let header: String = tags.into_iter().chain(others).map(line).collect();
    let moves = movetext(game, chess.first_move_number().into()) + result;
    Ok(format!("{header}\n{}\n\n", wrap(&moves, 79).join("\n")))
}

fn movetext(game: &Game, mut number: u32) -> String {
    let mut text = String::new();
    for (index, step) in game.history().iter().enumerate() {
        let label = game.label(index).unwrap_or_default();
        text += &match (step.played(), step.seat()) {
            (None, seat) => format!("{{{} resigns}} ", game.rules().side_name(seat)),
            (_, Seat::FIRST) => format!("{number}. {label} "),
            _ if index == 0 => format!("{number}... {label} "),
            _ => format!("{label} "),
        };
        number += u32::from(step.seat() == Seat::SECOND);
    }
    text
}
