//! A position that is being set up. It may hold anything, such as a board with no king, and becomes
//! a game only when it can be played.

mod chess;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use crate::engine::variant::Marks;
use crate::engine::{BoardKind, Cell, Game, Mark, Piece, Rules, RulesError, Seat, SetUp, excerpt};
use crate::text::{in_notation, words};
use chess::ChessState;

const PIECES: [Piece; 6] =
    [Piece::King, Piece::Queen, Piece::Rook, Piece::Bishop, Piece::Knight, Piece::Pawn];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Arrangement {
    rules: Rules,
    pub(crate) marks: BTreeMap<Cell, Mark>,
    pub(crate) mover: Seat,
    /// In chess, what the position had besides its pieces, before it was changed.
    chess_state: Option<ChessState>,
}

/// What is done to each cell that a person names.
#[derive(Clone, Copy)]
enum Change {
    Put(Mark),
    Remove,
}

impl Arrangement {
    /// The position of `game`, or the reason why marks and a mover can't describe it.
    pub(crate) fn of(game: &Game) -> Result<Self> {
        let rules = game.rules().without_set_up();
        if !rules.is_chess()
            && let Err(RulesError::SetUp(why)) = SetUp::grid_of(rules.family())
        {
            bail!(why);
        }
        let marks =
            rules.size().cells().filter_map(|cell| Some((cell, game.mark(cell)?))).collect();
        let mover = game.status().turn().unwrap_or(Seat::FIRST);
        let mut arrangement = Self { rules, marks, mover, chess_state: None };
        arrangement.chess_state = game.fen().and_then(|fen| arrangement.chess_state_in(&fen));
        Ok(arrangement)
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Every kind of mark or piece that the game has.
    pub(crate) fn kinds(&self) -> Vec<Mark> {
        let seats = self.rules.seats();
        match self.rules.as_grid() {
            Some(grid) if grid.variations.marks == Marks::Shared => vec![Mark::plain(Seat::FIRST)],
            Some(_) => seats.map(Mark::plain).collect(),
            None => seats
                .flat_map(|seat| PIECES.map(|piece| Mark { seat, piece: Some(piece) }))
                .collect(),
        }
    }

    /// "X", "Black" or "White king".
    pub(crate) fn name_of(&self, mark: Mark) -> String {
        let piece = mark.piece().map(|piece| format!(" {}", piece.name()));
        self.rules.side_name(mark.seat()) + &piece.unwrap_or_default()
    }

    /// Puts `mark` on `cell`, or takes it off if it is there already.
    pub(crate) fn toggle(&mut self, cell: Cell, mark: Mark) {
        if self.marks.insert(cell, mark) == Some(mark) {
            self.marks.remove(&cell);
        }
    }

    pub(crate) fn pass_the_turn(&mut self) {
        self.mover = self.rules.seats().find(|&seat| seat > self.mover).unwrap_or(Seat::FIRST);
    }

    /// Makes the changes that words such as `clear black h8 i9 white a1 turn white` ask for. A kind
    /// of mark, or `remove`, applies to the cells that follow it. A piece without a side has the side
    /// of the one before it. Where discs fall, a number drops one into that column.
    pub(crate) fn change_as_told(&mut self, words: &str) -> Result<()> {
        let words = words.to_lowercase().replace(',', " ");
        let (mut words, mut change) = (words.split_whitespace().peekable(), None);
        let piece_called = |word: &str| PIECES.into_iter().find(|piece| piece.name() == word);
        while let Some(word) = words.next() {
            match word {
                "clear" => self.marks.clear(),
                "remove" => change = Some(Change::Remove),
                "turn" => {
                    let side = words.next().and_then(|side| self.rules.seat_called(side));
                    self.mover = side.context("name a side after \"turn\"")?;
                }
                _ if let (true, Ok(column), Some(Change::Put(mark))) =
                    (self.rules.has_gravity(), word.parse(), change) =>
                {
                    self.marks.insert(self.landing(column)?, mark);
                }
                _ if let Some(seat) = self.rules.side_called(word) => {
                    let piece =
                        words.next_if(|word| piece_called(word).is_some()).and_then(piece_called);
                    change = Some(Change::Put(self.checked(Mark { seat, piece })?));
                }
                _ if let (piece @ Some(_), Some(Change::Put(Mark { seat, .. }))) =
                    (piece_called(word), change) =>
                {
                    change = Some(Change::Put(self.checked(Mark { seat, piece })?));
                }
                _ if word.chars().all(char::is_alphabetic)
                    && in_notation(word, &self.rules).is_none() =>
                {
                    bail!(
                        "\"{}\" is no cell and no mark; {}",
                        excerpt(word),
                        self.how_to_name_a_mark()
                    )
                }
                _ => {
                    let name = in_notation(word, &self.rules).unwrap_or_else(|| word.into());
                    let cell = self.rules.size().parse_cell(&name)?;
                    match change
                        .with_context(|| format!("say what goes on {cell} before you name it"))?
                    {
                        Change::Put(mark) => self.marks.insert(cell, mark),
                        Change::Remove => self.marks.remove(&cell),
                    };
                }
            }
        }
        Ok(())
    }

    /// Where a disc comes to rest in the column with this number, counted from 1.
    fn landing(&self, number: usize) -> Result<Cell> {
        let is_free = |cell: &Cell| {
            !self.marks.contains_key(cell)
                && self.rules.as_grid().is_some_and(|grid| !grid.variations.blocked.contains(cell))
        };
        let in_column =
            self.rules.size().cells().filter(|cell| usize::from(cell.column()) + 1 == number);
        in_column
            .filter(is_free)
            .min_by_key(|cell| cell.row())
            .with_context(|| format!("there is no room in column {number}"))
    }

    fn checked(&self, mark: Mark) -> Result<Mark> {
        ensure!(self.kinds().contains(&mark), self.how_to_name_a_mark());
        Ok(mark)
    }

    fn how_to_name_a_mark(&self) -> String {
        format!("name a mark of this game, such as {}", self.name_of(self.kinds()[0]))
    }

    /// A game that starts from this position, or the reason why it can't be played.
    pub(crate) fn to_game(&self) -> Result<Game> {
        let game = Game::new(match self.rules.board_kind() {
            BoardKind::Pieces => self.chess_rules()?,
            BoardKind::Cells | BoardKind::Columns => {
                let marks = self.marks.iter().map(|(&cell, mark)| (cell, mark.seat())).collect();
                self.rules.starting_from(SetUp { marks, mover: self.mover })?
            }
        });
        ensure!(
            !game.status().is_over(),
            "the game is over there: {}",
            words::status_in_full(&game)
        );
        Ok(game)
    }
}

#[cfg(all(test, feature = "chess"))]
mod tests {
    use super::*;

    fn set_up(preset: &str, words: &str) -> Result<Game> {
        let mut arrangement = Arrangement::of(&Game::new(Rules::preset(preset).unwrap()))?;
        arrangement.change_as_told(words)?;
        arrangement.to_game()
    }

    #[test]
    fn chess_castles_only_with_the_rooks_that_are_at_home() {
        let odds = set_up("chess", "remove a1 h8 turn black").unwrap();
        let fen = "rnbqkbn1/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR b Kq - 0 1";
        assert_eq!(odds.rules().to_json()["fen"], fen);
    }

    #[test]
    fn a_change_in_chess_keeps_lost_castling_en_passant_and_the_move_number() {
        let mut game = Game::new(Rules::preset("chess").unwrap());
        game.play_list("e4 Nf6 e5 Rg8 a3 Rh8 a4 d5").unwrap();
        let mut arrangement = Arrangement::of(&game).unwrap();
        arrangement.change_as_told("remove b1").unwrap();
        let fen = arrangement.to_game().unwrap().fen().unwrap();
        assert!(fen.ends_with(" w KQq d6 0 5"), "{fen}");
    }

    #[test]
    fn a_number_is_a_cell_and_not_a_seat() {
        assert_eq!(
            set_up("classic", "x 1 2 o centre").unwrap(),
            set_up("classic", "x a3 b3 o b2").unwrap()
        );
    }

    #[test]
    fn discs_are_dropped_by_their_columns() {
        assert_eq!(
            set_up("connect-four", "x 4 4 o 4").unwrap(),
            set_up("connect-four", "x d1 d2 o d3").unwrap()
        );
    }

    #[test]
    fn what_cannot_be_played_is_refused_with_its_cause() {
        for (preset, words, cause) in [
            ("chess", "remove e1", "White has no king"),
            ("chess", "black king d4", "Black has more than one king"),
            ("chess", "remove a2 white pawn a8", "a pawn can't stand on a8"),
            ("chess", "white knight f6", "White has more than 16 pieces"),
            ("chess", "remove b1 white knight f6", "Black is in check but isn't to move"),
            ("chess", "clear white king a1 rook h2 black king b2", "the kings touch"),
            ("chess", "K e1", "such as White king"),
            ("connect-four", "x 4 4 o 4 x 4 4 o 4 4", "no room in column 4"),
            ("chess", "clear white king a1 black king h8", "the game is over there"),
            ("chess", "white e4", "such as White king"),
            ("connect-four", "x d2", "d2 is floating"),
            ("gomoku", "h8", "say what goes on h8"),
            ("ultimate", "", "the last move decides"),
            ("infinite", "", "marks vanish"),
        ] {
            let error = set_up(preset, words).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }
}
