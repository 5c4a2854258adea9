//! Moves as text: cells, columns, and lists of moves.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::{Action, Cell, Command, Event, Game, Move, Rejected, Seat, Size, Step};

const RESIGN: &str = "resign";
const TIME_OUT: &str = "timeout";
const AGREED: &str = "agreed";
const LAYERED: &str = "a cell and its layer, such as b2/3";

/// The first item of a move list that could not be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {ply}: {reason}")]
pub struct ListError {
    pub(crate) ply: usize,
    pub(crate) reason: Rejected,
}

impl ListError {
    /// Its place in the game's history, counted from 1.
    pub fn ply(&self) -> usize {
        self.ply
    }

    /// What is wrong with it.
    pub fn reason(&self) -> &Rejected {
        &self.reason
    }
}

impl Game {
    /// Reads one move for the seat whose turn it is. [`Game::apply`] may still reject it.
    ///
    /// A move is a cell (`b2`, or `b2/3` in a layer, or `b2=O` where the mark is chosen), under gravity also a column (`b` or `2`), and in chess SAN or UCI.
    pub fn parse_move(&self, text: &str) -> Result<Move, Rejected> {
        match self.position().get().parse(text.trim()) {
            Err(syntax @ Rejected::Syntax { .. }) => Err(syntax),
            _ if self.status().is_over() => Err(Rejected::GameOver),
            parsed => parsed,
        }
    }

    /// Plays a list of moves, separated by spaces or commas, in which `resign:2` is seat 2
    /// resigning, `timeout:2` its running out of time, `agreed` a draw by agreement, and `start` the
    /// empty list. Move numbers such as `1.` are skipped, except under gravity, where a number is a
    /// column. The moves before a bad one stay played.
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
            let mut word = if numbers_are_moves { word } else { without_move_number(word) };
            while !word.is_empty() {
                let (item, rest) = self.position().get().split(word);
                if !item.is_empty() {
                    self.play_item(item)?;
                }
                word = rest;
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
            return self.apply(self.status().turn().ok_or(Rejected::GameOver)?, Command::AgreeDraw);
        }
        let (command, number) = match item.split_once(':') {
            Some((word, number)) if word.eq_ignore_ascii_case(RESIGN) => (Command::Resign, number),
            Some((word, number)) if word.eq_ignore_ascii_case(TIME_OUT) => {
                (Command::TimeOut, number)
            }
            _ => return self.play(self.parse_move(item)?),
        };
        let seat = number.parse().ok().and_then(Seat::new);
        self.apply(seat.ok_or_else(|| Rejected::syntax(item, "a seat, as in resign:2"))?, command)
    }
}

#[cfg(feature = "std")]
impl Size {
    pub(crate) fn parse_cell(self, text: &str) -> Result<Cell, Rejected> {
        cell(text, self)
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

/// `e4` of `1.e4`, and nothing of `12...`. A fraction such as `0.5` stays whole.
fn without_move_number(word: &str) -> &str {
    let (_, rest) = split_while(word, u8::is_ascii_digit);
    let after_stops = rest.trim_start_matches(['.', '…']);
    if after_stops.len() < rest.len() && !is_number(after_stops) { after_stops } else { word }
}

/// Cuts `h8` off `h8i9j7`. A word that is not such a chain stays whole, to be quoted whole.
pub(super) fn split_cell(word: &str) -> (&str, &str) {
    let (letters, rest) = split_while(word, u8::is_ascii_alphabetic);
    let (digits, rest) = split_while(rest, u8::is_ascii_digit);
    let is_chain = rest.starts_with(|next: char| next.is_ascii_alphabetic())
        && rest.ends_with(|last: char| last.is_ascii_digit());
    if !letters.is_empty() && !digits.is_empty() && is_chain {
        word.split_at(letters.len() + digits.len())
    } else {
        (word, "")
    }
}

/// The same under gravity, where with at most nine columns each digit is a move.
pub(super) fn split_column(word: &str, size: Size) -> (&str, &str) {
    let is_digit_a_move =
        size.width() <= 9 && word.starts_with(|first: char| first.is_ascii_digit());
    if is_digit_a_move { word.split_at(1) } else { split_cell(word) }
}

/// Reads a cell such as `b2`, or on a board with layers `b2/3`.
pub(super) fn cell(text: &str, size: Size) -> Result<Cell, Rejected> {
    let (flat, layer, expected) = match size.is_layered() {
        true => {
            text.split_once('/').map_or((text, "", LAYERED), |(flat, layer)| (flat, layer, LAYERED))
        }
        false => (text, "1", "a cell, such as b2"),
    };
    let (letters, digits) = split_while(flat, u8::is_ascii_alphabetic);
    if letters.is_empty() || !is_number(digits) || !is_number(layer) {
        return Err(Rejected::syntax(text, expected));
    }
    let cell =
        || Some(size.cell(from_letters(letters)?, from_number(digits)?, from_number(layer)?));
    cell().filter(|&cell| size.contains(cell)).ok_or_else(|| Rejected::out_of_bounds(text, size))
}

/// Reads a cell, or a column, in which a mark comes to rest on its `landing`.
pub(super) fn cell_or_column(
    text: &str,
    size: Size,
    landing: impl Fn(u8) -> Result<Cell, Rejected>,
) -> Result<Cell, Rejected> {
    match column(text, size) {
        Some(column) => landing(column?),
        None => cell(text, size).map_err(|error| match error {
            Rejected::Syntax { .. } => Rejected::syntax(text, "a column, such as 2 or b"),
            other => other,
        }),
    }
}

/// Reads a column, given as letters or as a number from 1, if the text is either.
fn column(text: &str, size: Size) -> Option<Result<u8, Rejected>> {
    let column = match split_while(text, u8::is_ascii_alphabetic) {
        ("", digits) if is_number(digits) => from_number(digits),
        (letters, "") if (1..=2).contains(&letters.len()) => from_letters(letters),
        _ => return None,
    };
    let column = column.filter(|&column| column < size.width());
    Some(column.ok_or_else(|| Rejected::out_of_bounds(format!("column {text}"), size)))
}

fn split_while(text: &str, belongs: fn(&u8) -> bool) -> (&str, &str) {
    text.split_at(text.bytes().take_while(belongs).count())
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn from_number(digits: &str) -> Option<u8> {
    digits.parse::<u8>().ok()?.checked_sub(1)
}

fn from_letters(letters: &str) -> Option<u8> {
    let add = |sum: u8, letter: u8| {
        sum.checked_mul(26)?.checked_add(letter.to_ascii_lowercase() - b'a' + 1)
    };
    letters.bytes().try_fold(0, add)?.checked_sub(1)
}
