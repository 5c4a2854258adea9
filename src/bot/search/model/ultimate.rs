//! The [`Model`] of ultimate tic-tac-toe.
//!
//! The nine small boards, and the nine places within each, are numbered 0 to 8. A set of boards or
//! of places is a bit mask. A move on place `n` of any board sends the other player to board `n`. A
//! board is *closed* once it is won or full, and a player who is sent there may choose any board.

use super::interface::{Model, MoveChoice, Remark, Scope, Turn};
use crate::bot::search::score::Score;
use crate::engine::ultimate::{LINES, Spot, Ultimate, has_line};
use crate::engine::{Move, Position, Seat};

pub(super) struct UltimateModel(pub(super) Ultimate);

impl UltimateModel {
    /// Whether `seat`'s mark on this spot would win its small board.
    fn takes_board(&self, seat: Seat, Spot { board, place }: Spot) -> bool {
        has_line(self.0.marks(seat, board) | 1 << place)
    }

    fn can_take_board(&self, seat: Seat, board: usize) -> bool {
        (0..9).any(|place| {
            self.0.free(board) & (1 << place) != 0 && self.takes_board(seat, Spot { board, place })
        })
    }

    /// A rough chance, in percent, that `seat` comes to own a small board.
    fn chance_of_taking(&self, seat: Seat, board: usize) -> Score {
        if self.0.is_closed(board) {
            return if self.0.won(seat) & (1 << board) != 0 { 100 } else { 0 };
        }
        let own = self.0.marks(seat, board);
        // Each line that the rival hasn't blocked adds 3, 6 or 22, for 0, 1 or 2 own marks in it.
        let live = LINES.iter().filter(|&line| line & !(own | self.0.free(board)) == 0);
        let percentage =
            live.map(|line| [3, 6, 22][(line & own).count_ones() as usize]).sum::<Score>();
        percentage.min(70)
    }

    /// The sum, over the large board's lines, of `seat`'s chance of owning all three of the line's
    /// boards. The divisor brings that to the scale of a [`Score`].
    fn prospects(&self, seat: Seat) -> Score {
        let chances: [Score; 9] = std::array::from_fn(|board| self.chance_of_taking(seat, board));
        let chance_of_line = |line: &u16| {
            let boards = (0..9).filter(|board| line & (1 << board) != 0);
            boards.map(|board| chances[board]).product::<Score>()
        };
        LINES.iter().map(chance_of_line).sum::<Score>() / 800
    }

    /// How promising a move is. Taking a board is best, and blocking the rival is good. It is bad
    /// to give the rival a free choice, or to send it to a board that it can take.
    fn rank(&self, turn: Turn, spot: Spot) -> Score {
        let next_board = spot.place;
        let help_for_rival = if self.0.is_closed(next_board) {
            3
        } else {
            2 * Score::from(self.can_take_board(turn.next_seat(), next_board))
        };
        6 * Score::from(self.takes_board(turn.seat, spot))
            + Score::from(self.takes_board(turn.next_seat(), spot))
            - help_for_rival
    }
}

impl Model for UltimateModel {
    fn is_tactical(&self) -> bool {
        true
    }

    fn position(&mut self) -> &mut dyn Position {
        &mut self.0
    }

    fn list_moves(&mut self, turn: Turn, scope: Scope, moves: &mut Vec<Move>) -> MoveChoice {
        self.0.moves(moves);
        if scope == Scope::Quiescence {
            moves.retain(|mv| self.takes_board(turn.seat, Spot::of(mv.cell())));
            return MoveChoice::Optional;
        }
        moves.sort_by_cached_key(|mv| -self.rank(turn, Spot::of(mv.cell())));
        MoveChoice::Required
    }

    fn estimate(&self, me: Seat, turn: Turn) -> Score {
        // What it is worth to the mover that it may play in any board.
        const FREE_CHOICE: Score = 25;
        let freedom = if self.0.forced_board().is_some() { 0 } else { FREE_CHOICE };
        let theirs: Score = turn.rivals_of(me).map(|rival| self.prospects(rival)).sum();
        self.prospects(me) - theirs + if turn.seat == me { freedom } else { -freedom }
    }

    fn remark(&mut self, turn: Turn, mv: Move) -> Remark {
        let (spot, rival) = (Spot::of(mv.cell()), turn.next_seat());
        let board = spot.board_name();
        if self.takes_board(turn.seat, spot) {
            return Remark::Strong(format!("takes the {board} board"));
        }
        if self.takes_board(rival, spot) {
            return Remark::Quiet(format!("blocks {rival}'s line in the {board} board"));
        }
        self.play(turn.seat, mv);
        let sent_to = self.0.forced_board().map(|board| Spot { board, place: 0 }.board_name());
        self.undo(turn.seat, mv);
        Remark::Quiet(match sent_to {
            Some(name) => format!("sends {rival} to the {name} board"),
            None => format!("gives {rival} the choice of board"),
        })
    }

    fn most_plies_left(&self) -> Option<usize> {
        let open = (0..9).filter(|&board| !self.0.is_closed(board));
        Some(open.map(|board| self.0.free(board).count_ones() as usize).sum())
    }
}
