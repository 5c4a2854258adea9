//! The state machine of a game: whose turn it is, who is still in, and how it ended.

use super::Seat;
use super::seat::SeatSet;

/// Where a game stands.
///
/// ```text
///            a move, or a seat drops out and two or more are left
///              ┌───┐
///              ▼   │   a winning move, or one seat is left
///   start ──▶  Turn ───────────────────────────────────────▶ Won
///                └─────────────────────────────────────────▶ Drawn
///                      no move is left, or a drawing rule applies
/// ```
///
/// Undo walks any arrow backwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Status {
    /// This seat is to move.
    Turn(Seat),
    /// The game has a winner.
    Won {
        /// The winner.
        seat: Seat,
        /// How it won.
        by: WinReason,
    },
    /// The game ended with no winner.
    Drawn(DrawReason),
}

impl Status {
    /// The seat to move, unless the game is over.
    pub const fn turn(self) -> Option<Seat> {
        match self {
            Self::Turn(seat) => Some(seat),
            _ => None,
        }
    }

    /// The winner, if there is one.
    pub const fn winner(self) -> Option<Seat> {
        match self {
            Self::Won { seat, .. } => Some(seat),
            _ => None,
        }
    }

    /// Whether the game is won or drawn.
    pub const fn is_over(self) -> bool {
        self.turn().is_none()
    }
}

/// How a game was won.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WinReason {
    /// The winner met one of the game's win conditions.
    Completed,
    /// Under misère, the last rival met one.
    RivalCompleted,
    /// The last rival resigned.
    Resignation,
    /// The rival's king is mated.
    Checkmate,
    /// The last rival ran out of time.
    TimeOut,
    /// Under `breaker`, the board is full and no condition was met.
    BoardFull,
}

/// How a game was drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawReason {
    /// No cell is left to play.
    BoardFull,
    /// The side to move has no legal move, and is not in check.
    Stalemate,
    /// Neither side has the pieces to mate.
    InsufficientMaterial,
    /// The same position arose too often.
    Repetition,
    /// Too many moves passed with no capture and no pawn move.
    QuietMoves,
    /// The players agreed to it.
    Agreement,
    /// In chess, one side ran out of time, and the other has only its king.
    TimeOutAgainstBareKing,
}

/// What a move did, as far as the board can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Continues,
    /// The mover's turn goes on.
    MovesAgain,
    Wins(WinReason),
    /// This seat wins, whoever moved.
    WinsFor(Seat, WinReason),
    Draws(DrawReason),
    /// The mover is out. The others play on, if they have a cell left.
    DropsOut {
        board_full: bool,
    },
}

/// The status, with the seats that are still in. [`Game`](super::Game) and the bots share its transitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Standing {
    pub(crate) status: Status,
    pub(crate) playing: SeatSet,
}

impl Standing {
    pub(crate) fn opening(players: u8) -> Self {
        Self { status: Status::Turn(Seat::FIRST), playing: SeatSet::first(players) }
    }

    pub(crate) fn after_move(self, mover: Seat, outcome: Outcome) -> Self {
        let next = Status::Turn(self.playing.after(mover));
        let status = match outcome {
            Outcome::Continues => next,
            Outcome::Wins(by) => Status::Won { seat: mover, by },
            Outcome::MovesAgain => Status::Turn(mover),
            Outcome::WinsFor(seat, by) => Status::Won { seat, by },
            Outcome::Draws(reason) => Status::Drawn(reason),
            Outcome::DropsOut { board_full } => {
                let otherwise =
                    if board_full { Status::Drawn(DrawReason::BoardFull) } else { next };
                return self.without(mover, WinReason::RivalCompleted, otherwise);
            }
        };
        Self { status, ..self }
    }

    pub(crate) fn after_leaving(self, leaver: Seat, by: WinReason) -> Self {
        let otherwise = match self.status {
            Status::Turn(seat) if seat == leaver => Status::Turn(self.playing.after(leaver)),
            unchanged => unchanged,
        };
        self.without(leaver, by, otherwise)
    }

    pub(crate) fn drawn(self, reason: DrawReason) -> Self {
        Self { status: Status::Drawn(reason), ..self }
    }

    /// The last seat left wins `by` this; with more left, the status is `otherwise`.
    fn without(self, leaver: Seat, by: WinReason, otherwise: Status) -> Self {
        let playing = self.playing.without(leaver);
        let status = match playing.len() {
            1 => Status::Won { seat: playing.after(leaver), by },
            _ => otherwise,
        };
        Self { status, playing }
    }

    /// A number that differs wherever the seat to move, or the seats still in, differ.
    pub(crate) fn key(self) -> u64 {
        let turn = self.status.turn().map_or(0, Seat::number);
        u64::from(u16::from_be_bytes([turn, self.playing.bits()]))
    }
}
