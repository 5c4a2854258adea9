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
        /// How the game was won.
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
    /// Under misère, where meeting a condition loses, the last rival met one.
    RivalCompleted,
    /// The last rival resigned.
    Resignation,
    /// The rival's king is mated.
    Checkmate,
    /// The last rival ran out of time.
    TimeOut,
    /// The board is full and no condition was met, which wins for O under the rule `breaker`, as in
    /// Order and Chaos.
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
    /// The players agreed to a draw.
    Agreement,
    /// In chess, one side ran out of time, and the other has only its king.
    TimeOutAgainstBareKing,
    /// In chess, one side ran out of time, and the other has pieces that could never give mate.
    TimeOutAgainstInsufficientMaterial,
}

/// What a move did, as far as the board can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// The game goes on, and the turn passes.
    Continues,
    /// The mover's turn goes on.
    MovesAgain,
    /// The mover wins.
    Wins(WinReason),
    /// This seat wins, whoever moved.
    WinsFor(Seat, WinReason),
    Draws(DrawReason),
    /// The mover is out of the game. The others play on, unless the board is full.
    DropsOut {
        board_full: bool,
    },
}

/// The status of a game, with the seats that are still in it.
///
/// [`Game`](super::Game) and the bots' searches both advance a `Standing`, so they can't disagree
/// on whose turn is next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Standing {
    pub(crate) status: Status,
    /// The seats that have not dropped out.
    pub(crate) playing: SeatSet,
}

impl Standing {
    pub(crate) fn at_start(players: u8) -> Self {
        Self { status: Status::Turn(Seat::FIRST), playing: SeatSet::first(players) }
    }

    pub(crate) fn after_move(self, mover: Seat, outcome: Outcome) -> Self {
        let next_turn = Status::Turn(self.playing.after(mover));
        let status = match outcome {
            Outcome::Continues => next_turn,
            Outcome::Wins(by) => Status::Won { seat: mover, by },
            Outcome::MovesAgain => Status::Turn(mover),
            Outcome::WinsFor(seat, by) => Status::Won { seat, by },
            Outcome::Draws(reason) => Status::Drawn(reason),
            Outcome::DropsOut { board_full } => {
                let status_if_several_left =
                    if board_full { Status::Drawn(DrawReason::BoardFull) } else { next_turn };
                return self.without(mover, WinReason::RivalCompleted, status_if_several_left);
            }
        };
        Self { status, ..self }
    }

    /// The standing after `leaver` resigns or runs out of time, in its turn or not. If only one
    /// seat is left, that seat wins for the reason `by`.
    pub(crate) fn after_leaving(self, leaver: Seat, by: WinReason) -> Self {
        let status_if_several_left = match self.status {
            Status::Turn(seat) if seat == leaver => Status::Turn(self.playing.after(leaver)),
            unchanged => unchanged,
        };
        self.without(leaver, by, status_if_several_left)
    }

    pub(crate) fn drawn(self, reason: DrawReason) -> Self {
        Self { status: Status::Drawn(reason), ..self }
    }

    /// Takes `leaver` out of the game. If one seat is left, it wins for the reason `by`. If more
    /// are left, the status becomes `status_if_several_left`.
    fn without(self, leaver: Seat, by: WinReason, status_if_several_left: Status) -> Self {
        let playing = self.playing.without(leaver);
        // In a set of one, `after` finds the only member.
        let status = match playing.len() {
            1 => Status::Won { seat: playing.after(leaver), by },
            _ => status_if_several_left,
        };
        Self { status, playing }
    }

    /// The seat to move and the seats still in, packed into one number for hashing.
    pub(crate) fn key(self) -> u64 {
        let turn = self.status.turn().map_or(0, Seat::number);
        u64::from(u16::from_be_bytes([turn, self.playing.bits()]))
    }
}
