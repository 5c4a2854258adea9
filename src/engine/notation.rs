//! Moves as text: cells, columns, and lists of moves.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::{Action, Cell, Command, Event, Game, Move, Rejected, Seat, Size, Step};

// The words of a move list for steps that are not moves.
const RESIGN: &str = "resign";
const TIME_OUT: &str = "timeout";
const AGREED: &str = "agreed";

/// The first item of a move list that could not be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {ply}: {reason}")]
pub struct ListError {
    pub(crate) ply: usize,
    pub(crate) reason: Rejected,
}

impl ListError {
    /// The item's place in the game's history, counted from 1.
    pub fn ply(&self) -> usize {
        self.ply
    }

    /// What is wrong with the item.
    pub fn reason(&self) -> &Rejected {
        &self.reason
    }
}

impl Game {
    /// Reads one move for the seat whose turn it is. [`Game::apply`] may still reject it.
    ///
    /// A move is a cell: `b2`, or `b2/3` on a board with layers, or `b2=O` where the mover chooses
    /// the mark. Under gravity it may also be a column: `b` or `2`. In chess it is in standard
    /// algebraic notation (`Nf3`) or in UCI notation (`g1f3`).
    pub fn parse_move(&self, text: &str) -> Result<Move, Rejected> {
        match self.position().get().parse(text.trim()) {
            Err(syntax @ Rejected::Syntax { .. }) => Err(syntax),
            _ if self.status().is_over() => Err(Rejected::GameOver),
            parsed => parsed,
        }
    }

    /// Plays a list of moves, separated by spaces or commas. The moves before a bad one stay
    /// played.
    ///
    /// In the list, `resign:2` means that seat 2 resigns, `timeout:2` that it runs out of time, and
    /// `agreed` that the game is drawn by agreement. `start` alone is the empty list. Move numbers
    /// such as `1.` are skipped, except under gravity, where a number is a column.
    ///
    /// ```
    /// use tictactoe::{Game, Seat};
    ///
    /// let mut game = Game::default();
    /// game.play_list("a1 b1, a2 b2 a3")?;
    /// assert_eq!(game.status().winner(), Some(Seat::FIRST));
    /// # Ok::<(), tictactoe::ListError>(())
    /// ```
    pub fn play_list(&mut self, list: &str) -> Result<(), ListError> {
        if list.trim().eq_ignore_ascii_case("start") {
            return Ok(());
        }
        let words = list.split(|symbol: char| symbol.is_whitespace() || symbol == ',');
        let numbers_are_moves = self.rules().has_gravity();
        for word in words {
            // One word may hold several moves, as `h8i9j7` does.
            let mut unread = if numbers_are_moves { word } else { without_move_number(word) };
            while !unread.is_empty() {
                let (item, rest) = self.position().get().split_first_move(unread);
                // The item is empty for a word that is only an annotation, such as `e.p.` in chess.
                if !item.is_empty() {
                    self.play_item(item)?;
                }
                unread = rest;
            }
        }
        Ok(())
    }

    /// The history as text that [`Game::play_list`] reads.
    pub fn move_list(&self) -> String {
        self.history().iter().map(Step::to_string).collect::<Vec<_>>().join(" ")
    }

    /// Plays one item of a move list.
    pub(crate) fn play_item(&mut self, item: &str) -> Result<(), ListError> {
        let ply = self.history().len() + 1;
        self.apply_item(item).map(drop).map_err(|reason| ListError { ply, reason })
    }

    fn apply_item(&mut self, item: &str) -> Result<Event, Rejected> {
        if item.eq_ignore_ascii_case(AGREED) {
            let to_move = self.status().turn().ok_or(Rejected::GameOver)?;
            return self.apply(to_move, Command::AgreeDraw);
        }
        let (command, seat_number) = match item.split_once(':') {
            Some((word, number)) if word.eq_ignore_ascii_case(RESIGN) => (Command::Resign, number),
            Some((word, number)) if word.eq_ignore_ascii_case(TIME_OUT) => {
                (Command::TimeOut, number)
            }
            _ => return self.play(self.parse_move(item)?),
        };
        let seat = seat_number.parse().ok().and_then(Seat::new);
        self.apply(seat.ok_or_else(|| Rejected::syntax(item, "a seat, as in resign:2"))?, command)
    }
}

impl Size {
    /// Reads a cell of a board of this size: `b2`, or `b2/3` if the board has layers.
    pub(crate) fn parse_cell(self, text: &str) -> Result<Cell, Rejected> {
        let (column_and_row, layer, expected) = if self.is_layered() {
            let (column_and_row, layer) = text.split_once('/').unwrap_or((text, ""));
            (column_and_row, layer, "a cell and its layer, such as b2/3")
        } else {
            (text, "1", "a cell, such as b2")
        };
        let (column, row) = split_while(column_and_row, u8::is_ascii_alphabetic);
        if column.is_empty() || !is_number(row) || !is_number(layer) {
            return Err(Rejected::syntax(text, expected));
        }
        let cell =
            match (index_from_letters(column), index_from_digits(row), index_from_digits(layer)) {
                (Some(column), Some(row), Some(depth)) => Some(self.cell(column, row, depth)),
                _ => None,
            };
        cell.filter(|&cell| self.contains(cell)).ok_or_else(|| Rejected::out_of_bounds(text, self))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.action() {
            Action::Play(mv) => mv.fmt(f),
            Action::Resign => write!(f, "{RESIGN}:{}", self.seat().number()),
            Action::TimeOut => write!(f, "{TIME_OUT}:{}", self.seat().number()),
            Action::AgreeDraw => f.write_str(AGREED),
        }
    }
}

/// Strips a leading move number: `1.e4` becomes `e4`, and `12...` becomes empty. A fraction such as
/// `0.5` stays whole.
fn without_move_number(word: &str) -> &str {
    let (_, rest) = split_while(word, u8::is_ascii_digit);
    let after_dots = rest.trim_start_matches(['.', '…']);
    let has_dots = after_dots.len() < rest.len();
    if has_dots && !is_number(after_dots) { after_dots } else { word }
}

/// Splits a word of several cells, with no spaces between them, after its first cell: `h8i9j7`
/// gives `h8` and `i9j7`. Any other word stays whole, so that an error can quote all of it.
pub(super) fn split_cell(word: &str) -> (&str, &str) {
    let (letters, rest) = split_while(word, u8::is_ascii_alphabetic);
    let (digits, rest) = split_while(rest, u8::is_ascii_digit);
    let more_cells_follow = rest.starts_with(|next: char| next.is_ascii_alphabetic())
        && rest.ends_with(|last: char| last.is_ascii_digit());
    if !letters.is_empty() && !digits.is_empty() && more_cells_follow {
        word.split_at(letters.len() + digits.len())
    } else {
        (word, "")
    }
}

/// Splits the first move off a word under gravity. On a board of at most nine columns each digit is
/// a move, so `4453` gives `4` and `453`. Other words are split as by [`split_cell`].
pub(super) fn split_column(word: &str, size: Size) -> (&str, &str) {
    let is_digit_a_move =
        size.width() <= 9 && word.starts_with(|first: char| first.is_ascii_digit());
    if is_digit_a_move { word.split_at(1) } else { split_cell(word) }
}

/// Reads a move under gravity, which is a cell or a column. `landing` gives the cell on which a
/// mark comes to rest in a column.
pub(super) fn parse_cell_or_column(
    text: &str,
    size: Size,
    landing: impl Fn(u8) -> Result<Cell, Rejected>,
) -> Result<Cell, Rejected> {
    match parse_column(text, size) {
        Some(column) => landing(column?),
        None => size.parse_cell(text).map_err(|error| match error {
            Rejected::Syntax { .. } => Rejected::syntax(text, "a column, such as 2 or b"),
            other => other,
        }),
    }
}

/// Reads a column, given as letters or as a number from 1. Returns `None` if the text is neither,
/// and an error if the column is off the board.
fn parse_column(text: &str, size: Size) -> Option<Result<u8, Rejected>> {
    let column = match split_while(text, u8::is_ascii_alphabetic) {
        ("", digits) if is_number(digits) => index_from_digits(digits),
        (letters, "") if (1..=2).contains(&letters.len()) => index_from_letters(letters),
        _ => return None,
    };
    let column = column.filter(|&column| column < size.width());
    Some(column.ok_or_else(|| Rejected::out_of_bounds(format!("column {text}"), size)))
}

/// Splits `text` before its first byte that doesn't satisfy `belongs`.
fn split_while(text: &str, belongs: fn(&u8) -> bool) -> (&str, &str) {
    text.split_at(text.bytes().take_while(belongs).count())
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The index, from 0, of something that is numbered from 1. `None` if it is out of range.
fn index_from_digits(digits: &str) -> Option<u8> {
    digits.parse::<u8>().ok()?.checked_sub(1)
}

/// The index of a column that is named as in a spreadsheet: `a` is 0, `z` is 25 and `aa` is 26.
/// `None` if it is out of range.
fn index_from_letters(letters: &str) -> Option<u8> {
    let add = |sum: u8, letter: u8| {
        sum.checked_mul(26)?.checked_add(letter.to_ascii_lowercase() - b'a' + 1)
    };
    letters.bytes().try_fold(0, add)?.checked_sub(1)
}
