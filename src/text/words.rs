//! What is said of a game: whose turn it is, what just happened, and how it ended.

use std::cmp::Reverse;
use std::time::Duration;

use super::{Phrase, phrase};
use crate::bot::Advice;
use crate::engine::variant::role;
use crate::engine::{
    Action, DrawReason, Event, Game, Move, Rejected, Rules, Seat, Size, Status, WinReason,
};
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

/// The status with its cause: "X wins with 3 in a row", "Draw: cat's game".
pub(crate) fn status_in_full(game: &Game) -> String {
    let cause = match game.status() {
        Status::Turn(_) => game.constraint().map(|words| format!(", {words}")).unwrap_or_default(),
        Status::Won { by, .. } => win_cause(game, by),
        Status::Drawn(reason) => draw_cause(game, reason).to_string(),
    };
    status(game) + &cause
}

/// The words that follow "X wins", with their leading space or colon.
fn win_cause(game: &Game, by: WinReason) -> String {
    // The side that made the last step, which ended the game.
    let last_side = game.history().last().map(|step| game.rules().side_name(step.seat()));
    let last_side = last_side.unwrap_or_default();
    let goal = game.goal_met().unwrap_or_default();
    // In a game such as Order and Chaos the sides have roles: one tries to make a line, and the
    // other to prevent it. The winner's role is "for order" or "for chaos".
    let is_breaker = game.rules().as_grid().is_some_and(|grid| grid.variations.breaker);
    let role = game.status().winner().and_then(role).unwrap_or_default();
    match by {
        WinReason::Completed if is_breaker => format!(" {role}, with {goal}"),
        WinReason::Completed if !game.rules().has_own_marks() => format!(" by completing {goal}"),
        WinReason::RivalCompleted if !game.rules().has_own_marks() => {
            format!(": {last_side} completed {goal}")
        }
        WinReason::Completed => format!(" with {goal}"),
        WinReason::RivalCompleted => format!(": {last_side} made {goal}"),
        WinReason::Resignation => format!(": {last_side} resigned"),
        WinReason::TimeOut => " on time".to_string(),
        WinReason::BoardFull => format!(" {role}, with a full board"),
        WinReason::Checkmate => " by checkmate".to_string(),
    }
}

/// The words that follow "Draw", with their leading space or colon.
fn draw_cause(game: &Game, reason: DrawReason) -> &'static str {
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

/// What just happened to `game`: "X plays b2", "White plays Nf3".
pub(crate) fn event(event: Event, game: &Game) -> Phrase {
    describe(event, game, |_, name| name)
}

/// Like [`event`], but a chess move is also given by its squares, for programs that read line mode
/// or the log: "White plays g1f3 (Nf3)".
pub(crate) fn event_with_squares(event: Event, game: &Game) -> String {
    let with_squares = |mv: Move, name: Phrase| match event {
        Event::Done(_) | Event::Redone(_) if name.to_string() != mv.to_string() => {
            format!("{mv} ({name})").into()
        }
        _ => mv.to_string().into(),
    };
    describe(event, game, with_squares).to_string()
}

/// Puts `event` into words. `show` turns a move and its name, such as `Nf3`, into what is shown.
fn describe(event: Event, game: &Game, show: impl Fn(Move, Phrase) -> Phrase) -> Phrase {
    let (Event::Done(step) | Event::Redone(step) | Event::Undone(step)) = event;
    let side = game.rules().side_name(step.seat());
    match (event, step.action()) {
        (Event::Undone(_), Action::Play(mv)) => {
            phrase!("{} takes back {}", side, show(mv, Phrase::of_move(mv, game)))
        }
        (Event::Undone(_), Action::AgreeDraw) => "The draw is taken back".into(),
        (Event::Undone(_), _) => phrase!("{} is back in the game", side),
        (_, Action::Play(mv)) => {
            let last_index = game.history().len().saturating_sub(1);
            let name = show(mv, Phrase::of_step(last_index, game).unwrap_or_default());
            let is_out = game.rules().players() > 2 && !game.is_playing(step.seat());
            phrase!("{} plays {}{}", side, name, if is_out { " and is out" } else { "" })
        }
        (_, Action::Resign) => phrase!("{} resigns", side),
        (_, Action::TimeOut) => phrase!("{} runs out of time", side),
        (_, Action::AgreeDraw) => "A draw is agreed".into(),
    }
}

/// Why a move or another command was refused.
pub(crate) fn refusal(reason: &Rejected) -> Phrase {
    match *reason {
        Rejected::Occupied { cell, by } => {
            phrase!("{} is already taken by {}", cell, by.to_string())
        }
        Rejected::ColumnFull { top } => phrase!("{} is full", Phrase::of_column(top.column())),
        _ => reason.to_string().into(),
    }
}

/// A hint as a sentence: "c3 blocks X's diagonal".
pub(crate) fn advice(advice: &Advice) -> String {
    format!("{} {}", advice.suggestion(), advice.reason())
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
/// so does that bot's strength: "rung 4 of 11".
pub(crate) fn score(snapshot: &Snapshot) -> String {
    let seats = snapshot.game().rules().seats().zip(snapshot.players());
    let wins: String = seats
        .map(|(seat, player)| format!("{}: {}, ", player.name(), snapshot.wins(seat)))
        .collect();
    let series = snapshot.match_state().first_to.map(|wins| format!("; first to {wins}"));
    let rung = snapshot.next_rung().map(|rung| format!("; {rung}"));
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
