//! Swap2, an opening from gomoku that settles who takes which seat, and so evens out the first
//! player's advantage.
//!
//! The opener places three stones: X, O, X. The other player takes X, takes O, or places two more
//! and leaves the choice to the opener. O then moves. The engine sees these stones as ordinary
//! moves. Until a side is taken, the opener sits in the first seat.

use alloc::string::ToString;

use crate::engine::{Command, Game, Move, Rejected, Rules, Seat};

/// How far the opening of one game has come. Its fields are keys in saves, in the server's store
/// and in network messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "std", derive(serde::Deserialize, serde::Serialize))]
pub(crate) struct Swap2 {
    /// How many stones the opening has when all are placed: 3, or 5 after [`Choice::Two`].
    stones: usize,
    seats: Seats,
}

/// Whether the players have taken their sides, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "std", derive(serde::Deserialize, serde::Serialize))]
#[cfg_attr(feature = "std", serde(rename_all = "snake_case"))]
enum Seats {
    /// No side has been taken yet.
    Open,
    /// The opener is X, and stays in the first seat.
    Kept,
    /// The opener is O, and has moved to the second seat.
    Swapped,
}

/// What the opening is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// One player has `left` more stones to place.
    Place { left: usize },
    /// One player has to take a side. If `may_add`, they may place two more stones instead.
    Choose { may_add: bool },
}

/// What a player picks at [`Stage::Choose`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "std", derive(serde::Deserialize, serde::Serialize))]
#[cfg_attr(feature = "std", serde(rename_all = "snake_case"))]
pub(crate) enum Choice {
    X,
    O,
    /// Place two more stones, and leave the choice of sides to the opener.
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
    #[error("swap2 starts from the empty board, so it can't follow other moves or a set-up")]
    Begun,
    #[error("its swap2 opening doesn't match its moves")]
    Mismatch,
}

impl Swap2 {
    /// The opening's name in flags and in network messages.
    pub(crate) const NAME: &str = "swap2";
    pub(super) const START: Self = Self { stones: 3, seats: Seats::Open };

    /// The start of the opening, if `game` can have one.
    pub(crate) fn new(game: &Game) -> Result<Self, Swap2Error> {
        if !Self::suits(game.rules()) {
            Err(Swap2Error::Rules)
        } else if !game.history().is_empty() || game.rules().set_up().is_some() {
            Err(Swap2Error::Begun)
        } else {
            Ok(Self::START)
        }
    }

    /// Whether a game by these rules can open by swap2.
    pub(crate) fn suits(rules: &Rules) -> bool {
        rules.players() == 2 && rules.is_one_own_mark_a_turn()
    }

    /// Checks an opening that was read from a file or a message against the moves of its `game`.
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

    /// Whether the players have taken their sides.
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

    /// The seat of the player who places the opening's last stones.
    pub(crate) fn placer(self) -> Seat {
        let (opener, other) = self.opener_and_other();
        if self.stones == 3 { opener } else { other }
    }

    /// The seat of the player who chooses once all the opening's stones are placed.
    pub(crate) fn chooser(self) -> Seat {
        let (opener, other) = self.opener_and_other();
        if self.stones == 3 { other } else { opener }
    }

    /// What the opening is waiting for. It is `None` once the sides are taken, or the game is over.
    pub(super) fn stage(self, game: &Game) -> Option<Stage> {
        let is_open = !self.is_settled() && !game.status().is_over();
        is_open.then(|| match self.stones.saturating_sub(game.plies()) {
            0 => Stage::Choose { may_add: self.stones == 3 },
            left => Stage::Place { left },
        })
    }

    /// The seat whose player is to act, during the opening or after it.
    pub(super) fn actor(self, game: &Game) -> Option<Seat> {
        match self.stage(game) {
            Some(Stage::Place { .. }) => Some(self.placer()),
            Some(Stage::Choose { .. }) => Some(self.chooser()),
            None => game.status().turn(),
        }
    }

    /// Checks that cutting the game's history to `steps_kept` steps would remove no stone of the
    /// opening.
    pub(super) fn check_take_back(self, steps_kept: usize, game: &Game) -> Result<(), Rejected> {
        if steps_kept < self.stones.min(game.plies()) {
            return Err(illegal("the stones of the opening can't be taken back"));
        }
        Ok(())
    }

    /// Checks a command of the player in `by`, and returns the seat for which the game is to carry
    /// it out. A stone of the opening is played for the seat to move, whoever places it.
    pub(super) fn check_command(
        self,
        by: Seat,
        command: Command,
        game: &Game,
    ) -> Result<Seat, Rejected> {
        match (command, self.stage(game)) {
            (Command::Undo, _) => {
                let steps_kept = game.history().len().saturating_sub(1);
                self.check_take_back(steps_kept, game)?;
                Ok(by)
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

    /// Whether `stone` would end the game, although some other stone would not. Such a stone is
    /// refused: nobody has a side yet, so the player who places the stones could pick the result.
    pub(crate) fn ends_needlessly(stone: Move, game: &Game) -> bool {
        let ends_the_game = |mv| {
            let mut trial = game.clone();
            trial.play(mv).is_ok() && trial.status().is_over()
        };
        ends_the_game(stone) && !game.legal_moves().into_iter().all(ends_the_game)
    }

    /// The opening after a choice of the player in `by`.
    pub(super) fn after_choice(
        self,
        by: Seat,
        choice: Choice,
        game: &Game,
    ) -> Result<Self, Rejected> {
        let Some(Stage::Choose { may_add }) = self.stage(game) else {
            return Err(nothing_to_choose());
        };
        match (choice, by) {
            _ if by != self.chooser() => Err(Rejected::WrongTurn),
            (Choice::Two, _) if may_add => Ok(Self { stones: 5, ..self }),
            (Choice::Two, _) => Err(illegal("two more have been placed already; take a side")),
            // The chooser already sits in the seat of the side that they take.
            (Choice::X, Seat::FIRST) | (Choice::O, Seat::SECOND) => {
                Ok(Self { seats: Seats::Kept, ..self })
            }
            _ => Ok(Self { seats: Seats::Swapped, ..self }),
        }
    }
}

pub(super) fn nothing_to_choose() -> Rejected {
    illegal("there is no side to choose now")
}

fn illegal(why: &str) -> Rejected {
    Rejected::Illegal(why.to_string())
}
