//! What is said of a game: whose turn it is, what just happened, and how it ended.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use super::{Commentary, Phrase, bots, ideas, phrase};
use crate::bot::Advice;
use crate::engine::{Cell, DrawReason, Event, Game, Rejected, Rules, Seat, Size, Status};
use crate::session::{Level, Player, Snapshot};

/// A game's name, size and goal: "Tic-tac-toe, 3×3, 3 in a row".
pub(crate) fn title(rules: &Rules) -> String {
    format!("{}, {}, {}", rules.name(), rules.size(), rules.goal())
}

/// The name that a bot plays under: "Hard bot".
pub(crate) fn bot_name(level: Level) -> String {
    super::capitalised(&format!("{level} bot"))
}

/// A game's name and size: "Gomoku 15×15".
pub(crate) fn short_title(rules: &Rules) -> String {
    format!("{} {}", rules.name(), rules.size())
}

/// The state of a game: "X to move", "X wins" or "Draw".
pub(crate) fn status(game: &Game) -> String {
    match game.status() {
        Status::Turn(seat) => format!("{} to move", game.rules().side_name(seat)),
        Status::Won { seat, .. } => format!("{} wins", game.rules().side_name(seat)),
        Status::Drawn(_) => "Draw".to_string(),
    }
}

/// The status in JSON: `ongoing`, `win` or `draw`.
pub(crate) fn status_code(status: Status) -> &'static str {
    match status {
        Status::Turn(_) => "ongoing",
        Status::Won { .. } => "win",
        Status::Drawn(_) => "draw",
    }
}

/// The status with its cause, for a game whose players aren't known: "X wins with 3 in a row".
pub(crate) fn status_in_full(game: &Game) -> String {
    Commentary::among(game, &[]).status()
}

/// The words that follow "Draw", with their leading space or colon.
pub(super) fn draw_cause(game: &Game, reason: DrawReason) -> &'static str {
    match reason {
        // "Cat's game" is the traditional name for a draw at tic-tac-toe.
        DrawReason::BoardFull if game.rules().size() == Size::CLASSIC => ": cat's game",
        DrawReason::BoardFull => ": no cell is left to play",
        DrawReason::Agreement => " by agreement",
        DrawReason::TimeOutAgainstBareKing => " on time: a bare king can't win",
        DrawReason::TimeOutAgainstInsufficientMaterial => " on time: that material can't mate",
        DrawReason::Stalemate => " by stalemate",
        DrawReason::InsufficientMaterial => " by insufficient material",
        DrawReason::Repetition => " by repetition",
        DrawReason::QuietMoves => ": too long without a capture or a pawn move",
    }
}

/// What just happened to a `game` whose players aren't known: "X plays b2".
pub(crate) fn event(event: Event, game: &Game) -> Phrase {
    Commentary::among(game, &[]).event(event)
}

/// Like [`event`], but a chess move is also given by its squares: "White plays g1f3 (Nf3)".
pub(crate) fn event_with_squares(event: Event, game: &Game) -> String {
    Commentary::among(game, &[]).event_with_squares(event)
}

/// Why a move or another command was refused.
pub(crate) fn refusal(reason: &Rejected, rules: &Rules) -> Phrase {
    match *reason {
        Rejected::Occupied { cell, by } => {
            phrase!("{} is already taken by {}", cell, rules.side_name(by))
        }
        Rejected::ColumnFull { top } => phrase!("{} is full", Phrase::of_column(top.column())),
        _ => reason.to_string().into(),
    }
}

/// A hint in `game`: "c3 blocks X's diagonal", and then its idea. There is no final full stop.
pub(crate) fn advice(advice: &Advice, game: &Game) -> String {
    let idea = ideas::of_hint(advice, game).map(|words| format!(". {words}")).unwrap_or_default();
    format!("{} {}{}", advice.suggestion(), advice.reason(), idea.trim_end_matches('.'))
}

/// "Labels: A at b2, B at c3.", if there are any.
pub(crate) fn labels(labels: &BTreeMap<Cell, String>) -> Option<String> {
    let each = Vec::from_iter(labels.iter().map(|(cell, text)| format!("{text} at {cell}")));
    (!each.is_empty()).then(|| format!("Labels: {}.", each.join(", ")))
}

/// A game's title and its players: "Tic-tac-toe, 3×3, 3 in a row: Ada (X) v Bo (O)."
pub(crate) fn heading(rules: &Rules, players: &[Player]) -> String {
    format!("{}: {}.", title(rules), lineup(rules, players))
}

/// The players and their sides: "Ada (X) v Bo (O)".
pub(crate) fn lineup(rules: &Rules, players: &[Player]) -> String {
    let seated =
        |(seat, player): (Seat, &Player)| format!("{} ({})", player.name(), rules.side_name(seat));
    rules.seats().zip(players).map(seated).collect::<Vec<_>>().join(" v ")
}

/// The score: "Ada: 2, Bo: 1, tied: 0". In a series, "first to 3" follows it. With an adaptive bot,
/// so does that bot's strength: "rung 5 of 11, so it plays like easy".
pub(crate) fn score(snapshot: &Snapshot) -> String {
    let seats = snapshot.game().rules().seats().zip(snapshot.players());
    let wins: String = seats
        .map(|(seat, player)| format!("{}: {}, ", player.name(), snapshot.wins(seat)))
        .collect();
    let series = snapshot.match_state().first_to.map(|wins| format!("; first to {wins}"));
    let rung =
        snapshot.next_rung().map(|rung| format!("; {rung}, so it plays {}", bots::strength(rung)));
    format!(
        "{wins}tied: {}{}{}",
        snapshot.draws(),
        series.unwrap_or_default(),
        rung.unwrap_or_default()
    )
}

/// "Ada wins the series 3–1", or `None` until a series is won.
pub(crate) fn series_result(snapshot: &Snapshot) -> Option<String> {
    let winner = snapshot.series_winner()?;
    let mut wins: Vec<u32> =
        snapshot.game().rules().seats().map(|seat| snapshot.wins(seat)).collect();
    wins.sort_by_key(|&wins| Reverse(wins));
    let score = wins.iter().map(u32::to_string).collect::<Vec<_>>().join("–");
    Some(format!("{} wins the series {score}", snapshot.players()[winner.index()].name()))
}

/// The time on a clock: "2:58" or "1:30:00". It is rounded up, so "0:00" means that none is left.
pub(crate) fn time(left: Duration) -> String {
    let seconds = left.as_millis().div_ceil(1000);
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// A number with its noun: "1 move", "2 moves".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
