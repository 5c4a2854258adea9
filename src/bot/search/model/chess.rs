//! A bot's view of chess: material, and a little sense of where pieces belong.

use super::interface::{Choice, Model, Remark, Scope, Turn};
use crate::bot::search::score::Score;
use crate::engine::chess::Chess;
use crate::engine::{Cell, Mark, Move, Piece, Position, Seat};

/// With less than this on the board besides pawns, kings come out.
const ENDGAME: Score = 2_600;
/// A lead of this much wins plainly, against no more than a rook and pawns.
const PLAIN_LEAD: Score = 400;
/// More than any level's tolerance, and less than a pawn.
const QUEENING_BONUS: Score = 70;

pub(super) struct ChessModel(pub(super) Chess);

fn worth(piece: Piece) -> Score {
    [100, 310, 330, 500, 900, 0][piece as usize]
}

/// From 0 in a corner to 6 in the middle.
fn centrality(cell: Cell) -> Score {
    let inwards = |line: u8| Score::from(line.min(7 - line));
    inwards(cell.column()) + inwards(cell.row())
}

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

/// The moves of a rook, one square at a time, from one cell to the other.
fn distance(from: Cell, to: Cell) -> Score {
    Score::from(from.column().abs_diff(to.column()) + from.row().abs_diff(to.row()))
}

/// What one side has on the board.
#[derive(Clone, Copy)]
struct Army {
    king: Cell,
    material: Score,
    /// The material besides pawns.
    officers: Score,
    /// The worth of where the pieces stand: before the endgame, and in it.
    places: [Score; 2],
}

impl Army {
    fn plainly_beats(&self, other: &Self) -> bool {
        let lead = self.material - other.material;
        (lead >= PLAIN_LEAD && other.officers <= worth(Piece::Rook))
            || (lead > 0 && other.material == 0)
    }

    /// How near it is to giving mate, which takes the other king at an edge and its own close by.
    /// Its own king is therefore not drawn to the middle.
    fn mating_net(&self, other: &Self) -> Score {
        let (edge, nearness) = (6 - centrality(other.king), 14 - distance(self.king, other.king));
        100 + 12 * edge + 10 * nearness - placement(self.king, Seat::FIRST, Piece::King, true)
    }
}

impl ChessModel {
    /// `me`'s army, and the other.
    fn armies(&self, me: Seat) -> [Army; 2] {
        let mut armies =
            [Army { king: Cell::new(0, 0), material: 0, officers: 0, places: [0; 2] }; 2];
        for (cell, seat, piece) in self.0.pieces() {
            let army = &mut armies[usize::from(seat != me)];
            army.material += worth(piece);
            army.places[0] += placement(cell, seat, piece, false);
            army.places[1] += placement(cell, seat, piece, true);
            match piece {
                Piece::Pawn => {}
                Piece::King => army.king = cell,
                _ => army.officers += worth(piece),
            }
        }
        armies
    }

    fn piece_on(&self, cell: Option<Cell>) -> Option<Piece> {
        self.0.mark(cell?).and_then(Mark::piece)
    }

    fn victim(&self, mv: Move) -> Option<Piece> {
        let goes_sideways = mv.origin().is_some_and(|from| from.column() != mv.cell().column());
        let pawn_takes = goes_sideways && self.piece_on(mv.origin()) == Some(Piece::Pawn);
        self.piece_on(Some(mv.cell())).or(pawn_takes.then_some(Piece::Pawn))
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

    fn options(&mut self, _: Turn, scope: Scope, moves: &mut Vec<Move>) -> Choice {
        self.0.moves(moves);
        let may_wait = scope == Scope::Quiescence && self.0.endangered().is_none();
        if may_wait {
            moves.retain(|&mv| self.gain(mv) > 0);
        }
        // The largest victim first, and by the smallest attacker; then moves towards the middle.
        moves.sort_by_cached_key(|&mv| match self.gain(mv) {
            0 => mv.origin().map_or(0, centrality) - centrality(mv.cell()),
            gain => self.piece_on(mv.origin()).map_or(0, worth) - 16 * gain,
        });
        if may_wait { Choice::Optional } else { Choice::Required }
    }

    fn estimate(&self, me: Seat, _: Turn) -> Score {
        let [own, theirs] = self.armies(me);
        let material = own.material - theirs.material;
        let places = |phase: usize| own.places[phase] - theirs.places[phase];
        let mates = |army: &Army, other| army.officers > 0 && army.plainly_beats(other);
        material
            + if mates(&own, &theirs) {
                places(1) + own.mating_net(&theirs)
            } else if mates(&theirs, &own) {
                places(1) - theirs.mating_net(&own)
            } else if own.officers + theirs.officers > ENDGAME {
                places(0)
            } else {
                // The side that is ahead brings its king up.
                places(1) + (material / 300).signum() * 10 * (14 - distance(own.king, theirs.king))
            }
    }

    fn is_won_ending(&self, seat: Seat) -> bool {
        let [own, theirs] = self.armies(seat);
        own.plainly_beats(&theirs)
    }

    fn urgency(&self, mv: Move) -> Score {
        if mv.promotion() == Some(Piece::Queen) { QUEENING_BONUS } else { 0 }
    }

    fn remark(&mut self, turn: Turn, mv: Move) -> Remark {
        let name = |piece: Piece| format!("{piece:?}").to_lowercase();
        let (from, mover) =
            (mv.origin().unwrap_or(mv.cell()), self.piece_on(mv.origin()).unwrap_or(Piece::Pawn));
        self.play(turn.seat, mv);
        let gives_check = self.0.endangered().is_some();
        self.undo(turn.seat, mv);
        match (mv.promotion(), self.victim(mv)) {
            (Some(piece), _) => Remark::Strong(format!("makes a {}", name(piece))),
            (_, Some(piece)) => Remark::Strong(format!("takes a {}", name(piece))),
            _ if gives_check => Remark::Strong("gives check".to_string()),
            _ if self.0.endangered().is_some() => Remark::Quiet("gets out of check".to_string()),
            _ if mover == Piece::King && from.column().abs_diff(mv.cell().column()) == 2 => {
                Remark::Quiet("castles".to_string())
            }
            _ if centrality(mv.cell()) > centrality(from) => {
                Remark::Quiet(format!("brings the {} towards the centre", name(mover)))
            }
            _ => Remark::Quiet(format!("is a quiet {} move", name(mover))),
        }
    }
}
