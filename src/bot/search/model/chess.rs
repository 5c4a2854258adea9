//! The [`Model`] of chess: material, and a little sense of where pieces belong. Scores are in
//! hundredths of a pawn.

use super::interface::{Model, MoveChoice, Remark, Scope, Turn};
use crate::bot::search::score::Score;
use crate::engine::chess::Chess;
use crate::engine::{Cell, Mark, Move, Piece, Position, Seat};

/// The endgame begins when the material of both sides together, without pawns, is at most this.
const ENDGAME_MATERIAL: Score = 2_600;
/// A lead of this much is a won ending, if the other side has no more than a rook and pawns.
const WINNING_LEAD: Score = 400;
/// The bonus for promoting to a queen at once, and not on a later move. It is less than a pawn, but
/// more than the difference in score that any level which gets the bonus treats as a tie.
const QUEENING_BONUS: Score = 70;

pub(super) struct ChessModel(pub(super) Chess);

/// The greatest Manhattan distance between two squares.
const MAX_DISTANCE: Score = 14;
/// The [`centrality`] of the four middle squares.
const MAX_CENTRALITY: Score = 6;

fn worth(piece: Piece) -> Score {
    match piece {
        Piece::Pawn => 100,
        Piece::Knight => 310,
        Piece::Bishop => 330,
        Piece::Rook => 500,
        Piece::Queen => 900,
        Piece::King => 0,
    }
}

/// How central a square is, from 0 in a corner to 6 in the middle.
fn centrality(cell: Cell) -> Score {
    let from_edge = |file_or_rank: u8| Score::from(file_or_rank.min(7 - file_or_rank));
    from_edge(cell.column()) + from_edge(cell.row())
}

/// The bonus for `seat`'s `piece` standing on `cell`, as in a piece-square table.
fn placement(cell: Cell, seat: Seat, piece: Piece, is_endgame: bool) -> Score {
    let advance = Score::from(if seat == Seat::FIRST { cell.row() } else { 7 - cell.row() });
    match piece {
        Piece::Pawn if is_endgame => 3 * advance * advance,
        Piece::Pawn => advance * advance + 6 * (centrality(cell) - 3).max(0),
        Piece::Knight => 9 * centrality(cell),
        Piece::Bishop => 4 * centrality(cell) + 12 * advance.min(1),
        Piece::Rook | Piece::Queen => 2 * centrality(cell),
        Piece::King if is_endgame => 12 * centrality(cell),
        Piece::King => -12 * centrality(cell) - 15 * advance,
    }
}

/// The Manhattan distance between two squares.
fn distance(from: Cell, to: Cell) -> Score {
    Score::from(from.column().abs_diff(to.column()) + from.row().abs_diff(to.row()))
}

/// What one side has on the board.
#[derive(Clone, Copy)]
struct Army {
    king: Cell,
    material: Score,
    non_pawn_material: Score,
    /// The sum of the pieces' [`placement`] bonuses, as they count before the endgame.
    middlegame_placement: Score,
    /// The sum of those bonuses as they count in the endgame.
    endgame_placement: Score,
}

impl Army {
    fn has_won_ending_against(&self, other: &Self) -> bool {
        let lead = self.material - other.material;
        (lead >= WINNING_LEAD && other.non_pawn_material <= worth(Piece::Rook))
            || (lead > 0 && other.material == 0)
    }

    /// How near this side is to giving mate, which needs the other king at an edge and its own king
    /// close by. The last term cancels the bonus that would draw its own king to the middle.
    fn mating_progress(&self, other: &Self) -> Score {
        let towards_edge = MAX_CENTRALITY - centrality(other.king);
        let nearness = MAX_DISTANCE - distance(self.king, other.king);
        // In the endgame, a king's bonus is the same for either seat.
        let (any_seat, is_endgame) = (Seat::FIRST, true);
        let own_king_bonus = placement(self.king, any_seat, Piece::King, is_endgame);
        100 + 12 * towards_edge + 10 * nearness - own_king_bonus
    }
}

impl ChessModel {
    /// `me`'s army, and then the opponent's.
    fn armies(&self, me: Seat) -> [Army; 2] {
        let mut armies = [Army {
            king: Cell::new(0, 0),
            material: 0,
            non_pawn_material: 0,
            middlegame_placement: 0,
            endgame_placement: 0,
        }; 2];
        for (cell, seat, piece) in self.0.pieces() {
            let army = &mut armies[usize::from(seat != me)];
            army.material += worth(piece);
            army.middlegame_placement += placement(cell, seat, piece, false);
            army.endgame_placement += placement(cell, seat, piece, true);
            match piece {
                Piece::Pawn => {}
                Piece::King => army.king = cell,
                _ => army.non_pawn_material += worth(piece),
            }
        }
        armies
    }

    fn piece_on(&self, cell: Option<Cell>) -> Option<Piece> {
        self.0.mark(cell?).and_then(Mark::piece)
    }

    /// The piece that `mv` captures. A pawn that moves sideways to an empty square takes en
    /// passant.
    fn victim(&self, mv: Move) -> Option<Piece> {
        let goes_sideways = mv.origin().is_some_and(|from| from.column() != mv.cell().column());
        let pawn_takes = goes_sideways && self.piece_on(mv.origin()) == Some(Piece::Pawn);
        match self.piece_on(Some(mv.cell())) {
            None if pawn_takes => Some(Piece::Pawn),
            on_the_square => on_the_square,
        }
    }

    /// Whether the side to move is in check.
    fn is_in_check(&self) -> bool {
        self.0.endangered().is_some()
    }

    /// The material that a move wins at once.
    fn gain(&self, mv: Move) -> Score {
        self.victim(mv).map_or(0, worth) + mv.promotion().map_or(0, worth)
    }
}

impl Model for ChessModel {
    fn is_tactical(&self) -> bool {
        true
    }

    fn position(&mut self) -> &mut dyn Position {
        &mut self.0
    }

    fn list_moves(&mut self, _: Turn, scope: Scope, moves: &mut Vec<Move>) -> MoveChoice {
        self.0.moves(moves);
        // A side that is in check must answer it, even in the quiescence search.
        let may_stand_pat = scope == Scope::Quiescence && !self.is_in_check();
        if may_stand_pat {
            moves.retain(|&mv| self.gain(mv) > 0);
        }
        // Captures come first, the most valuable victim by the least valuable attacker (MVV-LVA).
        // Then come the moves towards the middle.
        moves.sort_by_cached_key(|&mv| match self.gain(mv) {
            0 => mv.origin().map_or(0, centrality) - centrality(mv.cell()),
            gain => self.piece_on(mv.origin()).map_or(0, worth) - 16 * gain,
        });
        if may_stand_pat { MoveChoice::Optional } else { MoveChoice::Required }
    }

    fn estimate(&self, me: Seat, _: Turn) -> Score {
        let [own, theirs] = self.armies(me);
        let material = own.material - theirs.material;
        let endgame_placement = own.endgame_placement - theirs.endgame_placement;
        let is_mating =
            |army: &Army, other| army.non_pawn_material > 0 && army.has_won_ending_against(other);
        let position = if is_mating(&own, &theirs) {
            endgame_placement + own.mating_progress(&theirs)
        } else if is_mating(&theirs, &own) {
            endgame_placement - theirs.mating_progress(&own)
        } else if own.non_pawn_material + theirs.non_pawn_material > ENDGAME_MATERIAL {
            own.middlegame_placement - theirs.middlegame_placement
        } else {
            // A side that is a piece ahead gains by bringing the kings together.
            let nearness = MAX_DISTANCE - distance(own.king, theirs.king);
            let pieces_ahead = material / 300;
            endgame_placement + pieces_ahead.signum() * 10 * nearness
        };
        material + position
    }

    fn is_won_ending(&self, seat: Seat) -> bool {
        let [own, theirs] = self.armies(seat);
        own.has_won_ending_against(&theirs)
    }

    fn bonus_for_playing_now(&self, mv: Move) -> Score {
        if mv.promotion() == Some(Piece::Queen) { QUEENING_BONUS } else { 0 }
    }

    fn remark(&mut self, turn: Turn, mv: Move) -> Remark {
        let name = Piece::name;
        let (from, moved_piece) =
            (mv.origin().unwrap_or(mv.cell()), self.piece_on(mv.origin()).unwrap_or(Piece::Pawn));
        self.play(turn.seat, mv);
        let gives_check = self.is_in_check();
        self.undo(turn.seat, mv);
        match (mv.promotion(), self.victim(mv)) {
            (Some(piece), _) => Remark::Strong(format!("makes a {}", name(piece))),
            (_, Some(piece)) => Remark::Strong(format!("takes a {}", name(piece))),
            _ if gives_check => Remark::Strong("gives check".to_string()),
            _ if self.is_in_check() => Remark::Quiet("gets out of check".to_string()),
            _ if moved_piece == Piece::King && from.column().abs_diff(mv.cell().column()) == 2 => {
                Remark::Quiet("castles".to_string())
            }
            _ if centrality(mv.cell()) > centrality(from) => {
                Remark::Quiet(format!("brings the {} towards the centre", name(moved_piece)))
            }
            _ => Remark::Quiet(format!("is a quiet {} move", name(moved_piece))),
        }
    }
}
