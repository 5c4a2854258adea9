//! A position that is being set up. It may hold anything, such as a board with no king, and becomes
//! a game only when it can be played.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};

use crate::engine::variant::Marks;
use crate::engine::{BoardKind, Cell, Game, Mark, Piece, Rules, RulesError, Seat, SetUp};
use crate::rulebook::Tweaks;

const PIECES: [Piece; 6] =
    [Piece::King, Piece::Queen, Piece::Rook, Piece::Bishop, Piece::Knight, Piece::Pawn];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Arrangement {
    rules: Rules,
    pub(crate) marks: BTreeMap<Cell, Mark>,
    pub(crate) mover: Seat,
}

impl Arrangement {
    /// The position of `game`, or the reason why marks and a mover can't describe it.
    pub(crate) fn of(game: &Game) -> Result<Self> {
        let rules = game.rules().without_set_up();
        if rules.board_kind() != BoardKind::Pieces
            && let Err(RulesError::SetUp(why)) = SetUp::grid_of(rules.family())
        {
            bail!(why);
        }
        let marks =
            rules.size().cells().filter_map(|cell| Some((cell, game.mark(cell)?))).collect();
        Ok(Self { rules, marks, mover: game.status().turn().unwrap_or(Seat::FIRST) })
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
        let piece = mark.piece().map(|piece| format!(" {piece:?}").to_lowercase());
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
    /// of mark, or `remove`, applies to the cells that follow it.
    pub(crate) fn change_as_told(&mut self, words: &str) -> Result<()> {
        let words = words.to_lowercase().replace(',', " ");
        let (mut words, mut to_place) = (words.split_whitespace().peekable(), None);
        while let Some(word) = words.next() {
            match word {
                "clear" => self.marks.clear(),
                "remove" => to_place = Some(None),
                "turn" => {
                    let side = words.next().and_then(|side| self.rules.seat_called(side));
                    self.mover = side.context("name a side after \"turn\"")?;
                }
                _ if let Some(seat) = self.rules.seat_called(word) => {
                    let is_named =
                        |piece: Piece, word: &str| format!("{piece:?}").eq_ignore_ascii_case(word);
                    let piece = PIECES
                        .into_iter()
                        .find(|&piece| words.next_if(|word| is_named(piece, word)).is_some());
                    let (mark, example) = (Mark { seat, piece }, self.name_of(self.kinds()[0]));
                    ensure!(
                        self.kinds().contains(&mark),
                        "name a mark of this game, such as {example}"
                    );
                    to_place = Some(Some(mark));
                }
                _ => {
                    let cell = self.rules.size().parse_cell(word)?;
                    match to_place
                        .with_context(|| format!("say what goes on {cell} before you name it"))?
                    {
                        Some(mark) => self.marks.insert(cell, mark),
                        None => self.marks.remove(&cell),
                    };
                }
            }
        }
        Ok(())
    }

    /// A game that starts from this position, or the reason why it can't be played.
    pub(crate) fn to_game(&self) -> Result<Game> {
        let game = Game::new(match self.rules.board_kind() {
            BoardKind::Pieces => {
                // Checks are all that can still be wrong with a position that has a FEN.
                let rules =
                    Tweaks { fen: Some(self.fen()?), ..Tweaks::default() }.apply(&self.rules).ok();
                rules.context(
                    "the side that isn't to move is in check, or a king is attacked three times",
                )?
            }
            BoardKind::Cells | BoardKind::Columns => {
                let marks = self.marks.iter().map(|(&cell, mark)| (cell, mark.seat())).collect();
                self.rules.starting_from(SetUp { marks, mover: self.mover })?
            }
        });
        ensure!(
            !game.status().is_over(),
            "the game is over there: {}",
            crate::text::words::status_in_full(&game)
        );
        Ok(game)
    }

    /// The position in chess's Forsyth–Edwards Notation. A king and a rook that stand on their first
    /// squares may castle, and no pawn can be taken en passant.
    fn fen(&self) -> Result<String> {
        for seat in self.rules.seats() {
            let own = Vec::from_iter(self.marks.values().filter(|mark| mark.seat() == seat));
            let count = |piece| own.iter().filter(|mark| mark.piece() == Some(piece)).count();
            let side = self.rules.side_name(seat);
            ensure!(count(Piece::King) > 0, "{side} has no king");
            ensure!(count(Piece::King) == 1, "{side} has more than one king");
            ensure!(count(Piece::Pawn) <= 8, "{side} has more than 8 pawns");
            ensure!(own.len() <= 16, "{side} has more than 16 pieces");
        }
        let is_stranded_pawn = |(cell, mark): &(&Cell, &Mark)| {
            mark.piece() == Some(Piece::Pawn) && [0, 7].contains(&cell.row())
        };
        if let Some((cell, _)) = self.marks.iter().find(is_stranded_pawn) {
            bail!("a pawn can't stand on {cell}");
        }
        let letter =
            |column, row| self.marks.get(&Cell::new(column, row)).map_or('1', |mark| mark.letter());
        let ranks = Vec::from_iter(
            (0..8).rev().map(|row| String::from_iter((0..8).map(|column| letter(column, row)))),
        );
        // Each empty square is a 1 so far, and a run of them becomes its length.
        let board = (2..=8)
            .rev()
            .fold(ranks.join("/"), |board, run| board.replace(&"1".repeat(run), &run.to_string()));
        // Each right with its rook's square, and the letters of that side's king and rook.
        let rights = [
            ('K', 7, 0, ['K', 'R']),
            ('Q', 0, 0, ['K', 'R']),
            ('k', 7, 7, ['k', 'r']),
            ('q', 0, 7, ['k', 'r']),
        ];
        let held = rights
            .into_iter()
            .filter(|&(_, column, row, pieces)| [letter(4, row), letter(column, row)] == pieces);
        let castling = Some(String::from_iter(held.map(|(right, ..)| right)))
            .filter(|rights| !rights.is_empty());
        let mover = if self.mover == Seat::FIRST { 'w' } else { 'b' };
        Ok(format!("{board} {mover} {} -", castling.as_deref().unwrap_or("-")))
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
    fn what_cannot_be_played_is_refused_with_its_cause() {
        for (preset, words, cause) in [
            ("chess", "remove e1", "White has no king"),
            ("chess", "black king d4", "Black has more than one king"),
            ("chess", "remove a2 white pawn a8", "a pawn can't stand on a8"),
            ("chess", "white knight f6", "White has more than 16 pieces"),
            ("chess", "remove b1 white knight f6", "the side that isn't to move is in check"),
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
