//! The result of a game for two, as a record states it: `1-0`, `0-1` or `1/2-1/2`.

use std::fmt;

use crate::engine::{Command, Game, Seat, Status, excerpt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GameResult {
    Win(Seat),
    Draw,
}

/// The ways in which files spell the first seat's points and the second seat's, for each result.
const SCORES: [(&str, &str, GameResult); 6] = [
    ("1", "0", GameResult::Win(Seat::FIRST)),
    ("0", "1", GameResult::Win(Seat::SECOND)),
    ("1/2", "1/2", GameResult::Draw),
    ("½", "½", GameResult::Draw),
    ("0.5", "0.5", GameResult::Draw),
    ("0,5", "0,5", GameResult::Draw),
];

/// What files say, in lower case, in place of the result of a game that has none.
const NO_RESULT: [&str; 8] =
    ["*", "?", "-", "void", "unknown", "unfinished", "ongoing", "in progress"];

/// What to quote in a remark on `text`, a file's result that could not be read. Returns `None` if
/// the text only says that there is no result.
pub(super) fn unread(text: &str) -> Option<String> {
    (!NO_RESULT.contains(&text.to_lowercase().as_str())).then(|| excerpt(text))
}

impl GameResult {
    /// The game's result, or `None` while it goes on.
    pub(super) fn of(game: &Game) -> Option<Self> {
        match game.status() {
            Status::Turn(_) => None,
            Status::Won { seat, .. } => Some(Self::Win(seat)),
            Status::Drawn(_) => Some(Self::Draw),
        }
    }

    /// The result with which `text` begins.
    pub(super) fn parse(text: &str) -> Option<Self> {
        Self::split_off(text).map(|(result, _)| result)
    }

    /// Cuts a result off the start of `text`, and returns it with the rest. A lone `1/2` is a draw.
    pub(super) fn split_off(text: &str) -> Option<(Self, &str)> {
        let with_both_scores = SCORES.into_iter().find_map(|(first, second, result)| {
            let rest = text.strip_prefix(first)?.trim_start_matches(' ');
            let rest = rest.strip_prefix(['-', '–', '—', ':'])?.trim_start_matches(' ');
            Some((result, rest.strip_prefix(second)?))
        });
        let found = with_both_scores.or_else(|| Some((Self::Draw, text.strip_prefix("1/2")?)));
        // A further digit shows that the text is something else, such as `1-05`.
        found.filter(|(_, rest)| !rest.starts_with(|next: char| next.is_ascii_digit()))
    }

    /// The result with the two seats exchanged.
    #[cfg(feature = "chess")]
    pub(super) fn reversed(self) -> Self {
        self.loser().map_or(Self::Draw, Self::Win)
    }

    pub(super) fn loser(self) -> Option<Seat> {
        match self {
            Self::Win(Seat::FIRST) => Some(Seat::SECOND),
            Self::Win(_) => Some(Seat::FIRST),
            Self::Draw => None,
        }
    }

    /// Ends a game that is still going on with this result.
    ///
    /// With `by_time_out`, this looks for a seat whose time-out gives this result. Failing that, a
    /// stated draw is agreed. A stated loser runs out of time anyway, which in chess may draw.
    pub(super) fn end(self, game: &mut Game, by_time_out: bool) {
        let Some(mover) = game.status().turn() else { return };
        let steps_before = game.history().len();
        for seat in game.rules().seats().filter(|_| by_time_out) {
            if game.apply(seat, Command::TimeOut).is_ok() && Self::of(game) == Some(self) {
                return;
            }
            game.seek(steps_before);
        }
        let (seat, command) = match self.loser() {
            Some(loser) if by_time_out => (loser, Command::TimeOut),
            Some(loser) => (loser, Command::Resign),
            None => (mover, Command::AgreeDraw),
        };
        if game.apply(seat, command).is_err() || !game.status().is_over() {
            game.seek(steps_before);
        }
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Win(Seat::FIRST) => "1-0",
            Self::Win(_) => "0-1",
            Self::Draw => "1/2-1/2",
        })
    }
}
