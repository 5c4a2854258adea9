//! The result of a game for two, as a record states it: `1-0`, `0-1` or `1/2-1/2`.

use std::fmt;

use crate::engine::{Command, Game, Seat, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GameResult {
    Win(Seat),
    Draw,
}

/// The ways in which files spell the first seat's points and the second seat's, for each result.
const SCORES: [(&str, &str, GameResult); 5] = [
    ("1", "0", GameResult::Win(Seat::FIRST)),
    ("0", "1", GameResult::Win(Seat::SECOND)),
    ("1/2", "1/2", GameResult::Draw),
    ("½", "½", GameResult::Draw),
    ("0.5", "0.5", GameResult::Draw),
];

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
        let both = SCORES.into_iter().find_map(|(first, second, result)| {
            let rest = text.strip_prefix(first)?.trim_start_matches(' ');
            let rest = rest.strip_prefix(['-', '–', '—', ':'])?.trim_start_matches(' ');
            Some((result, rest.strip_prefix(second)?))
        });
        let found = both.or_else(|| Some((Self::Draw, text.strip_prefix("1/2")?)));
        found.filter(|(_, rest)| !rest.starts_with(|next: char| next.is_ascii_digit()))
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
    /// If it was decided `on_time`, each seat's time-out is tried first: in chess a time-out may
    /// also draw. Otherwise the loser resigns, or the draw is agreed.
    pub(super) fn end(self, game: &mut Game, on_time: bool) {
        let Some(mover) = game.status().turn() else { return };
        let time_outs =
            game.rules().seats().filter(|_| on_time).map(|seat| (seat, Command::TimeOut));
        let plain =
            self.loser().map_or((mover, Command::AgreeDraw), |seat| (seat, Command::Resign));
        let steps = game.history().len();
        for (seat, command) in time_outs.chain([plain]) {
            if game.apply(seat, command).is_ok() && Self::of(game) == Some(self) {
                return;
            }
            game.seek(steps);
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
