//! The swap2 opening, which settles who takes which seat.
//!
//! The opener places three stones: X, O, X. The other player takes X, takes O, or places two more
//! and leaves the choice to the opener. O then moves. To the game these are plain moves. Until a
//! side is taken, the opener sits in the first seat.

use alloc::string::ToString;

use crate::engine::{Command, Game, Move, Rejected, Rules, Seat};

/// How far the opening of one game has come. Saves, the server's store and the wire hold it as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "std", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Swap2 {
    /// How many it has when all are placed: three, or five once two more have been chosen.
    stones: usize,
    seats: Seats,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "std", derive(serde::Deserialize, serde::Serialize))]
#[cfg_attr(feature = "std", serde(rename_all = "snake_case"))]
enum Seats {
    Open,
    /// The opener is X.
    Kept,
    Swapped,
}

/// What the opening is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// So many stones, from one player.
    Place { left: usize },
    /// The choice of a side, or if that is still allowed, of two more stones.
    Choose { may_add: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "std", derive(serde::Deserialize, serde::Serialize))]
#[cfg_attr(feature = "std", serde(rename_all = "snake_case"))]
pub(crate) enum Choice {
    X,
    O,
    Two,
}

/// One thing that the player to act does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decision {
    Play(Move),
    Choose(Choice),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Swap2Error {
    #[error("swap2 needs a game for two who each place one mark of their own a turn, as in gomoku")]
    Rules,
    #[error("swap2 starts from the empty board, so it can't follow other moves")]
    Begun,
    #[error("its swap2 opening doesn't match its moves")]
    Mismatch,
}

impl Swap2 {
    /// As flags and messages spell it.
    pub(crate) const NAME: &str = "swap2";
    pub(super) const START: Self = Self { stones: 3, seats: Seats::Open };

    pub(crate) fn new(game: &Game) -> Result<Self, Swap2Error> {
        match Self::suits(game.rules()) {
            true if game.history().is_empty() => Ok(Self::START),
            true => Err(Swap2Error::Begun),
            false => Err(Swap2Error::Rules),
        }
    }

    pub(crate) fn suits(rules: &Rules) -> bool {
        rules.players() == 2 && rules.is_one_own_mark_a_turn()
    }

    /// One that was read from outside, if `game` can have come of it.
    pub(crate) fn checked(self, game: &Game) -> Result<Self, Swap2Error> {
        let fits = match (self.stones, self.seats) {
            (3, Seats::Open) => game.plies() <= 3,
            (5, Seats::Open) => (3..=5).contains(&game.plies()),
            (3 | 5, _) => game.plies() >= self.stones,
            _ => false,
        };
        (fits && Self::suits(game.rules())).then_some(self).ok_or(Swap2Error::Mismatch)
    }

    pub(crate) fn stones(self) -> usize {
        self.stones
    }

    pub(crate) fn is_settled(self) -> bool {
        self.seats != Seats::Open
    }

    pub(crate) fn is_swapped(self) -> bool {
        self.seats == Seats::Swapped
    }

    /// The seat in which the opener now sits, and that of the other player.
    fn opener_and_other(self) -> (Seat, Seat) {
        if self.is_swapped() { (Seat::SECOND, Seat::FIRST) } else { (Seat::FIRST, Seat::SECOND) }
    }

    /// The seat of the player who places the last stones.
    pub(crate) fn placer(self) -> Seat {
        let (opener, other) = self.opener_and_other();
        if self.stones == 3 { opener } else { other }
    }

    /// The seat of the player who chooses after them.
    pub(crate) fn chooser(self) -> Seat {
        let (opener, other) = self.opener_and_other();
        if self.stones == 3 { other } else { opener }
    }

    /// There is none once the seats are settled, or the game is over.
    pub(super) fn stage(self, game: &Game) -> Option<Stage> {
        let is_open = !self.is_settled() && !game.status().is_over();
        is_open.then(|| match self.stones.saturating_sub(game.plies()) {
            0 => Stage::Choose { may_add: self.stones == 3 },
            left => Stage::Place { left },
        })
    }

    pub(super) fn actor(self, game: &Game) -> Option<Seat> {
        match self.stage(game) {
            Some(Stage::Place { .. }) => Some(self.placer()),
            Some(Stage::Choose { .. }) => Some(self.chooser()),
            None => game.status().turn(),
        }
    }

    /// Refuses to go back to a history of so many steps, if that would lift a stone of the opening.
    pub(super) fn allow_return_to(self, steps: usize, game: &Game) -> Result<(), Rejected> {
        match steps < self.stones.min(game.plies()) {
            true => Err(illegal("the stones of the opening can't be taken back")),
            false => Ok(()),
        }
    }

    /// The seat for which the game is to carry out a command of the player in `by`.
    pub(super) fn admit(self, by: Seat, command: Command, game: &Game) -> Result<Seat, Rejected> {
        match (command, self.stage(game)) {
            (Command::Undo, _) => {
                self.allow_return_to(game.history().len().saturating_sub(1), game).map(|()| by)
            }
            (Command::Redo, Some(_)) => Err(Rejected::NothingToRedo),
            (Command::Play(_), Some(_)) if self.actor(game) != Some(by) => Err(Rejected::WrongTurn),
            (Command::Play(_), Some(Stage::Choose { .. })) => Err(illegal("choose a side first")),
            (Command::Play(mv), Some(_)) if Self::ends_needlessly(mv, game) => {
                Err(illegal("a stone of the opening can't end the game"))
            }
            (Command::Play(_), Some(_)) => game.status().turn().ok_or(Rejected::GameOver),
            _ => Ok(by),
        }
    }

    /// Whether a stone ends the game though another would not. Nobody has a side yet, so the
    /// result would be the placer's to pick.
    pub(crate) fn ends_needlessly(stone: Move, game: &Game) -> bool {
        let ends = |mv| {
            let mut after = game.clone();
            after.play(mv).is_ok() && after.status().is_over()
        };
        ends(stone) && !game.legal_moves().into_iter().all(ends)
    }

    /// The opening after a choice of the player in `by`.
    pub(super) fn after(self, by: Seat, choice: Choice, game: &Game) -> Result<Self, Rejected> {
        let Some(Stage::Choose { may_add }) = self.stage(game) else { return Err(no_choice()) };
        match (choice, by) {
            _ if by != self.chooser() => Err(Rejected::WrongTurn),
            (Choice::Two, _) if may_add => Ok(Self { stones: 5, ..self }),
            (Choice::Two, _) => Err(illegal("two more have been placed already; take X or O")),
            (Choice::X, Seat::FIRST) | (Choice::O, Seat::SECOND) => {
                Ok(Self { seats: Seats::Kept, ..self })
            }
            _ => Ok(Self { seats: Seats::Swapped, ..self }),
        }
    }
}

pub(super) fn no_choice() -> Rejected {
    illegal("there is no side to choose now")
}

fn illegal(why: &str) -> Rejected {
    Rejected::Illegal(why.to_string())
}
