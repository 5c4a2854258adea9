//! Chess as a [`Position`]. The cozy-chess crate knows how the pieces move. This module converts to
//! and from its types, and adds the rules for draws, most of which it lacks.

mod notation;
mod rules;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};

use cozy_chess::{BitBoard, Board, Color, File, Rank, Square};

use super::position::{Position, mix};
use super::status::{Outcome, Standing};
use super::{Cell, DrawReason, Mark, Move, Piece, Rejected, Seat, Size, WinReason};
pub(crate) use rules::ChessRules;

/// Our pieces in the order of `cozy_chess::Piece`, so that `PIECES[piece as usize]` converts a
/// piece of cozy-chess into ours.
const PIECES: [Piece; 6] =
    [Piece::Pawn, Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen, Piece::King];

/// The number of plies after which a game without automatic draws is drawn anyway, to bound its
/// memory. No game that keeps to the 75-move rule is this long.
const LONGEST_GAME: usize = 20_000;

/// The board at one moment of a game, with what the rules for draws need to know about it.
#[derive(Clone, Debug, PartialEq, Eq)]
struct BoardState {
    board: Board,
    /// The number of plies since the last capture or pawn move.
    quiet_plies: u16,
    /// A hash that is equal for positions that count as repetitions of each other.
    repetition_key: u64,
}

impl BoardState {
    fn new(board: Board, quiet_plies: u16) -> Self {
        // An en passant square makes a difference only if the capture is legal.
        let can_capture = |file: &File| {
            let to = Square::new(*file, Rank::Sixth.relative_to(board.side_to_move()));
            let pawns = board.pieces(cozy_chess::Piece::Pawn) & file.adjacent();
            pawns
                .into_iter()
                .any(|from| board.is_legal(cozy_chess::Move { from, to, promotion: None }))
        };
        let en_passant_key =
            board.en_passant().filter(can_capture).map_or(0, |file| mix(file as u64));
        Self { repetition_key: board.hash_without_ep() ^ en_passant_key, board, quiet_plies }
    }

    fn fen(&self) -> String {
        // cozy-chess doesn't have the true half-move clock, so only its first four fields are used.
        let fen = format!("{}", self.board);
        let position = fen.split(' ').take(4).collect::<Vec<_>>().join(" ");
        format!("{position} {} {}", self.quiet_plies, self.board.fullmove_number())
    }
}

/// A game of chess in play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chess {
    /// The game is drawn when a position has arisen this many times.
    repetitions: u8,
    /// The game is drawn after this many moves by each side with no capture and no pawn move.
    quiet_moves: u8,
    /// Whether the two limits above apply, and insufficient material draws the game.
    automatic_draws: bool,
    /// The starting position, and then the position after each move. The last is the current one.
    states: Vec<BoardState>,
}

impl Chess {
    pub(super) const SIZE: Size = Size::square(8);

    pub(super) fn new(rules: &ChessRules) -> Self {
        let ChessRules { start, repetitions, quiet_moves, automatic_draws } = rules.clone();
        Self { repetitions, quiet_moves, automatic_draws, states: vec![start] }
    }

    fn current(&self) -> &BoardState {
        &self.states[self.states.len() - 1]
    }

    pub(super) fn fen(&self) -> String {
        self.current().fen()
    }

    fn board(&self) -> &Board {
        &self.current().board
    }

    /// Every piece, with its cell.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Cell, Seat, Piece)> {
        let kinds = Color::ALL
            .into_iter()
            .flat_map(|side| cozy_chess::Piece::ALL.map(|piece| (side, piece)));
        kinds.flat_map(|(side, piece)| {
            let squares = self.board().colored_pieces(side, piece).into_iter();
            squares.map(move |square| (cell(square), seat(side), PIECES[piece as usize]))
        })
    }

    /// What the position means for the side that has just moved.
    fn outcome(&self) -> Outcome {
        let BoardState { board, quiet_plies, .. } = self.current();
        // Generation stops, and returns true, as soon as the closure returns true.
        let has_a_move = board.generate_moves(|_| true);
        if !has_a_move {
            match board.checkers().is_empty() {
                true => Outcome::Draws(DrawReason::Stalemate),
                false => Outcome::Wins(WinReason::Checkmate),
            }
        } else if !self.automatic_draws {
            match self.states.len() > LONGEST_GAME {
                true => Outcome::Draws(DrawReason::QuietMoves),
                false => Outcome::Continues,
            }
        } else if !Color::ALL.into_iter().any(|side| has_mating_material(board, side)) {
            Outcome::Draws(DrawReason::InsufficientMaterial)
        } else if self.occurrences() >= self.repetitions.into() {
            Outcome::Draws(DrawReason::Repetition)
        } else if *quiet_plies >= 2 * u16::from(self.quiet_moves) {
            Outcome::Draws(DrawReason::QuietMoves)
        } else {
            Outcome::Continues
        }
    }

    /// How many times the current position has arisen, counting this time.
    fn occurrences(&self) -> usize {
        let current = self.current();
        // A capture or a pawn move can't be reversed, so nothing before the last one can recur.
        let reversible = self.states.iter().rev().take(usize::from(current.quiet_plies) + 1);
        let same_side_to_move = reversible.step_by(2);
        same_side_to_move.filter(|state| state.repetition_key == current.repetition_key).count()
    }

    /// Tells a player why `mv`, which starts on `from`, is not legal.
    fn why_illegal(&self, from: Cell, mv: Move) -> String {
        let mover = seat(self.board().side_to_move());
        let mut legal = Vec::new();
        self.moves(&mut legal);
        let lacks_promotion = legal.iter().any(|other| other.promoting(None) == mv);
        match self.mark(from) {
            Some(mark) if mark.seat() != mover => format!("the piece on {from} is not yours"),
            None => format!("there is no piece on {from}"),
            _ if lacks_promotion => format!("say what the pawn becomes, as in {mv}q"),
            _ if self.endangered().is_some() => format!("{mv} doesn't get your king out of check"),
            _ => format!("{mv} is not a legal move"),
        }
    }
}

/// Whether `side` has the material to give mate, even if that takes the other side's help. Where
/// the pieces stand is not considered, apart from the colour of the bishops' squares.
fn has_mating_material(board: &Board, side: Color) -> bool {
    use cozy_chess::Piece::{Bishop, King, Knight, Pawn, Queen};
    let [own, theirs] = [side, !side].map(|side| board.colors(side) - board.pieces(King));
    let (knights, bishops) = (board.pieces(Knight), board.pieces(Bishop));
    if own.is_empty() {
        false
    } else if own.is_subset(knights) && own.len() == 1 {
        // One knight mates only a king that its own piece hems in. A queen in that place could
        // take the knight.
        !theirs.is_subset(board.pieces(Queen))
    } else if own.is_subset(bishops) {
        // Bishops of one colour need the king's own piece on a square of the other colour. A rook
        // or a queen in that place could block the check.
        let has_both_colours = !bishops.is_subset(BitBoard::DARK_SQUARES)
            && !bishops.is_subset(BitBoard::LIGHT_SQUARES);
        has_both_colours || !theirs.is_disjoint(knights | board.pieces(Pawn))
    } else {
        true
    }
}

fn seat(side: Color) -> Seat {
    if side == Color::White { Seat::FIRST } else { Seat::SECOND }
}

fn cell(square: Square) -> Cell {
    Cell::new(square.file() as u8, square.rank() as u8)
}

fn square(cell: Cell) -> Square {
    Square::index(Chess::SIZE.index(cell))
}

/// Converts a move of cozy-chess into ours. cozy-chess gives castling as a move of the king onto
/// its own rook, whereas we give it as a move of the king by two squares.
fn from_cozy(board: &Board, mv: cozy_chess::Move) -> Move {
    let is_castling = board.colors(board.side_to_move()).has(mv.to);
    let to = match is_castling {
        true => Square::new(if mv.to.file() == File::H { File::G } else { File::C }, mv.to.rank()),
        false => mv.to,
    };
    let promotion = mv.promotion.map(|piece| PIECES[piece as usize]);
    Move::between(cell(mv.from), cell(to)).promoting(promotion)
}

/// The inverse of [`from_cozy`].
fn to_cozy(board: &Board, mv: Move) -> cozy_chess::Move {
    let (from, to) = (square(mv.from.unwrap_or(mv.to)), square(mv.to));
    let is_king = from == board.king(board.side_to_move());
    let to = match (is_king, from.file(), to.file()) {
        (true, File::E, File::G) => Square::new(File::H, to.rank()),
        (true, File::E, File::C) => Square::new(File::A, to.rank()),
        _ => to,
    };
    let promotion = mv.promotion().map(|piece| cozy_chess::Piece::ALL[piece as usize]);
    cozy_chess::Move { from, to, promotion }
}

impl Position for Chess {
    fn size(&self) -> Size {
        Self::SIZE
    }

    fn mark(&self, cell: Cell) -> Option<Mark> {
        let (side, piece) =
            (self.board().color_on(square(cell))?, self.board().piece_on(square(cell))?);
        Some(Mark { seat: seat(side), piece: Some(PIECES[piece as usize]) })
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        self.board().generate_moves(|of_one_piece| {
            moves.extend(of_one_piece.into_iter().map(|mv| from_cozy(self.board(), mv)));
            // Returning false asks for the moves of the other pieces too.
            false
        });
    }

    fn check(&self, mv: Move) -> Result<(), Rejected> {
        let mut both_ends = mv.from.into_iter().chain([mv.to]);
        if let Some(cell) = both_ends.find(|&cell| !Self::SIZE.contains(cell)) {
            return Err(Rejected::out_of_bounds(cell, Self::SIZE));
        }
        let from =
            mv.from.ok_or_else(|| Rejected::Illegal("a move needs a piece to move".into()))?;
        let cozy_move = to_cozy(self.board(), mv);
        // Converting the move back must give the same move. That refuses forms which only
        // cozy-chess accepts, such as castling as `e1h1`.
        match self.board().is_legal(cozy_move) && from_cozy(self.board(), cozy_move) == mv {
            true => Ok(()),
            false => Err(Rejected::Illegal(self.why_illegal(from, mv))),
        }
    }

    fn play(&mut self, _: Seat, mv: Move) -> Outcome {
        let mut board = self.board().clone();
        board.play_unchecked(to_cozy(&board, mv));
        // A capture or a pawn move resets the half-move clock of cozy-chess. That clock stops at
        // 100, so the plies are counted here.
        let is_quiet = board.halfmove_clock() > 0;
        let quiet_plies = if is_quiet { self.current().quiet_plies.saturating_add(1) } else { 0 };
        self.states.push(BoardState::new(board, quiet_plies));
        self.outcome()
    }

    fn undo(&mut self, _: Seat, _: Move) {
        self.states.pop();
    }

    fn hash(&self) -> u64 {
        self.current().repetition_key
    }

    fn deciding_cells(&self, _: Seat, _: Move) -> Vec<Cell> {
        self.board().checkers().into_iter().map(cell).collect()
    }

    /// A starting position from a rule file may have Black to move, or be over already.
    fn initial_standing(&self, players: u8) -> Standing {
        let last_mover = seat(!self.board().side_to_move());
        Standing::at_start(players).after_move(last_mover, self.outcome())
    }

    /// A side that can't mate can't win on time.
    fn draw_on_time(&self, survivor: Seat) -> Option<DrawReason> {
        let side = Color::index(survivor.index());
        if self.board().colors(side).len() == 1 {
            Some(DrawReason::TimeOutAgainstBareKing)
        } else if has_mating_material(self.board(), side) {
            None
        } else {
            Some(DrawReason::TimeOutAgainstInsufficientMaterial)
        }
    }

    fn endangered(&self) -> Option<Cell> {
        let board = self.board();
        (!board.checkers().is_empty()).then(|| cell(board.king(board.side_to_move())))
    }

    fn constraint(&self, _: Seat) -> Option<String> {
        self.endangered().map(|_| "in check".to_string())
    }

    /// Chess moves are never run together, so the whole word is one move.
    fn split_first_move<'a>(&self, word: &'a str) -> (&'a str, &'a str) {
        (notation::without_en_passant(word), "")
    }

    fn parse(&self, text: &str) -> Result<Move, Rejected> {
        notation::parse(self, text)
    }

    fn label(&self, ply: usize, mv: Move) -> String {
        let board = &self.states[ply].board;
        cozy_chess::util::display_san_move(board, to_cozy(board, mv)).to_string()
    }
}
