//! A bot's view of ultimate tic-tac-toe.

use super::interface::{Choice, Model, Remark, Scope, Turn};
use crate::bot::search::score::Score;
use crate::engine::ultimate::{LINES, Spot, Ultimate, has_line};
use crate::engine::{Move, Position, Seat};

pub(super) struct UltimateModel(pub(super) Ultimate);

impl UltimateModel {
    fn takes_board(&self, seat: Seat, Spot { board, place }: Spot) -> bool {
        has_line(self.0.marks(seat, board) | 1 << place)
    }

    fn can_take_board(&self, seat: Seat, board: usize) -> bool {
        (0..9).any(|place| {
            self.0.free(board) & (1 << place) != 0 && self.takes_board(seat, Spot { board, place })
        })
    }

    /// A rough percentage for `seat` coming to own a small board.
    fn chance(&self, seat: Seat, board: usize) -> Score {
        if self.0.is_closed(board) {
            return if self.0.won(seat) & (1 << board) != 0 { 100 } else { 0 };
        }
        let own = self.0.marks(seat, board);
        let live = LINES.iter().filter(|&line| line & !(own | self.0.free(board)) == 0);
        let promise =
            live.map(|line| [3, 6, 22][(line & own).count_ones() as usize]).sum::<Score>();
        promise.min(70)
    }

    /// Over the large board's lines, the chance of owning all three of a line's boards.
    fn prospects(&self, seat: Seat) -> Score {
        let chances: [Score; 9] = std::array::from_fn(|board| self.chance(seat, board));
        let line = |line: &u16| {
            let boards = (0..9).filter(|board| line & (1 << board) != 0);
            boards.map(|board| chances[board]).product::<Score>()
        };
        LINES.iter().map(line).sum::<Score>() / 800
    }

    fn rank(&self, turn: Turn, spot: Spot) -> Score {
        let gift = if self.0.is_closed(spot.place) {
            3
        } else {
            2 * Score::from(self.can_take_board(turn.next_seat(), spot.place))
        };
        6 * Score::from(self.takes_board(turn.seat, spot))
            + Score::from(self.takes_board(turn.next_seat(), spot))
            - gift
    }
}

impl Model for UltimateModel {
    fn is_tactical(&self) -> bool {
        true
    }

    fn position(&mut self) -> &mut dyn Position {
        &mut self.0
    }

    fn options(&mut self, turn: Turn, scope: Scope, moves: &mut Vec<Move>) -> Choice {
        self.0.moves(moves);
        if scope == Scope::Quiescence {
            moves.retain(|mv| self.takes_board(turn.seat, Spot::of(mv.cell())));
            return Choice::Optional;
        }
        moves.sort_by_cached_key(|mv| -self.rank(turn, Spot::of(mv.cell())));
        Choice::Required
    }

    fn estimate(&self, me: Seat, turn: Turn) -> Score {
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
