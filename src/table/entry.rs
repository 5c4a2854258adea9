//! What a typed line means, in line mode and at the full-screen game's `:` prompt.

use super::Request;
use crate::engine::{Cell, Game, Move, Rules, Surface};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Entry {
    Request(Request),
    Coach,
    Review,
    Retry,
    Board,
    Help,
    Quit,
    Nothing,
}

const WORDS: [(&str, Entry, &str); 13] = [
    ("undo", Entry::Request(Request::Undo), "take back your last move"),
    ("redo", Entry::Request(Request::Redo), "play it again"),
    ("hint", Entry::Request(Request::Hint), "suggest a move, and say why"),
    ("coach", Entry::Coach, "show threats and what each move leads to, or stop showing them"),
    ("review", Entry::Review, "after a game: who stood better, and the move that lost it"),
    ("retry", Entry::Retry, "try again from that move, as a new game"),
    ("resign", Entry::Request(Request::Resign), "give up this game"),
    ("next", Entry::Request(Request::NextGame), "start the next game, which the next player opens"),
    ("accept", Entry::Request(Request::Accept), "online: agree to a take-back or a rematch"),
    ("decline", Entry::Request(Request::Decline), "online: refuse one"),
    ("board", Entry::Board, "print the board again"),
    ("help", Entry::Help, "print this"),
    ("quit", Entry::Quit, "leave"),
];

impl Entry {
    /// Reads a command or a move, or says why the line is neither.
    pub(crate) fn read(line: &str, game: &Game) -> Result<Self, String> {
        let line = line.trim();
        if let Some(&(_, entry, _)) =
            WORDS.iter().find(|(word, ..)| word.eq_ignore_ascii_case(line))
        {
            return Ok(entry);
        }
        let mv = match (line, row_and_column(line)) {
            ("", _) => return Ok(Self::Nothing),
            ("?", _) => return Ok(Self::Help),
            (_, Some((row, column))) if takes_coordinates(game.rules()) => {
                cell_at(row, column, game.rules())?
            }
            // Chess players write "e2 e4".
            _ if game.rules().surface() == Surface::Chequered => {
                game.parse_move(&line.replacen(' ', "", 1)).map_err(|reason| reason.to_string())?
            }
            _ => game.parse_move(line).map_err(|reason| reason.to_string())?,
        };
        Ok(Self::Request(Request::Play(mv)))
    }
}

fn takes_coordinates(rules: &Rules) -> bool {
    rules.surface() == Surface::Ruled
}

fn row_and_column(line: &str) -> Option<(i64, i64)> {
    let (row, column) = line.split_once(|symbol: char| symbol.is_whitespace() || symbol == ',')?;
    let column = column.trim_start().trim_start_matches(',').trim_start();
    Some((row.parse().ok()?, column.parse().ok()?))
}

/// Rows count from 0 at the top here, as in an array, and from 1 at the bottom in a cell's name.
fn cell_at(row: i64, column: i64, rules: &Rules) -> Result<Move, String> {
    let (last_row, last_column) = (rules.size().height() - 1, rules.size().width() - 1);
    rules.size().cell_from_top_left(column, row).map(Move::at).ok_or_else(|| {
        format!("{row} {column} is off the board; rows run from 0 to {last_row}, and columns from 0 to {last_column}")
    })
}

pub(crate) fn how_to_move(rules: &Rules) -> String {
    let top_left = Cell::new(0, rules.size().height() - 1);
    match rules.surface() {
        Surface::Ruled => {
            format!("Type a cell (b2), or ROW COLUMN from the top left (0 0 is {top_left}).")
        }
        Surface::Rack => "Type a column, as a number from 1 or a letter.".to_string(),
        Surface::Chequered => {
            "Type a move, such as e4, Nf3 or g1f3. White's pieces are capitals.".to_string()
        }
    }
}

pub(crate) fn help(rules: &Rules) -> String {
    let commands = WORDS.iter().map(|(word, _, meaning)| format!("  {word:<8}{meaning}"));
    let lines = rules.explain().into_iter().chain([how_to_move(rules)]).chain(commands);
    lines.collect::<Vec<_>>().join("\n")
}
