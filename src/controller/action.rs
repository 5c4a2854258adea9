//! What a player can do at a table, and the words that ask for it.

use crate::engine::{BoardKind, Cell, Game, Move, Rules, Seat};
use crate::session::{Choice, OfferKind};
use crate::table::{Request, TableView};
use crate::text::opening;

/// What a key or a typed line asks for during a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GameAction {
    /// Something for the table to do.
    Request(Request),
    /// Accept or decline the offer that is in view.
    Answer {
        accept: bool,
    },
    /// Give away an absent player's seat. It need not be named if only one player is away.
    Release(Option<Seat>),
    /// Turn the coach on or off. It shows the threats, and what each move leads to.
    ToggleCoach,
    /// Go through the game, and show each mistake.
    Review,
    /// Review the game, and play it again from the move that lost it.
    Retry,
    ShowBoard,
    /// Show a command line that sets up this position.
    Share,
    /// Show how others can join this online game.
    Invite,
    Help,
    Quit,
    /// An empty line.
    Nothing,
}

/// The words that a player can type, each with its action and its line in the help.
const WORDS: &[(&str, GameAction, &str)] = &[
    ("undo", GameAction::Request(Request::Undo), "take back your last move"),
    ("redo", GameAction::Request(Request::Redo), "play it again"),
    ("hint", GameAction::Request(Request::Hint), "suggest a move, and say why"),
    (
        "coach",
        GameAction::ToggleCoach,
        "show threats and what each move leads to, or stop showing them",
    ),
    (
        "review",
        GameAction::Review,
        "after a game: who stood better, and each mistake with its reason",
    ),
    ("retry", GameAction::Retry, "try again from the move that lost it, as a new game"),
    ("resign", GameAction::Request(Request::Resign), "give up this game"),
    (
        "next",
        GameAction::Request(Request::NextGame),
        "start the next game, which the next player opens",
    ),
    ("draw", GameAction::Request(Request::OfferDraw), "offer a draw, or accept one"),
    ("accept", GameAction::Answer { accept: true }, "agree to a draw, a take-back or a rematch"),
    ("decline", GameAction::Answer { accept: false }, "refuse one"),
    ("withdraw", GameAction::Request(Request::Withdraw), "take back one that you have asked for"),
    (
        "pause",
        GameAction::Request(Request::Pause),
        "stop the clocks and the bots, or let them go on",
    ),
    (
        "claim",
        GameAction::Request(Request::Claim),
        "online: take the game from someone who has stayed away",
    ),
    ("release", GameAction::Release(None), "online: let someone else take an absent player's seat"),
    ("invite", GameAction::Invite, "online: show the link to this game"),
    ("board", GameAction::ShowBoard, "print the board again"),
    ("share", GameAction::Share, "print a command that sets up this position"),
    ("help", GameAction::Help, "print this"),
    ("quit", GameAction::Quit, "leave"),
];

/// The words for picking a side in gomoku's swap2 opening. The help lists them only in games that
/// have one.
const OPENING_WORDS: &[(&str, GameAction, &str)] = &[
    ("take x", GameAction::Request(Request::Choose(Choice::X)), "play X from here on"),
    ("take o", GameAction::Request(Request::Choose(Choice::O)), "play O, which moves next"),
    ("two", GameAction::Request(Request::Choose(Choice::Two)), "place two more stones instead"),
];

const WHICH_SEAT: &str = "name the seat by its number, as in: release 2";

impl GameAction {
    /// Whether the action would answer the offer that is waiting for this player. To ask for what is
    /// on offer is to accept it.
    pub(crate) fn answers_question_in(self, view: &TableView) -> bool {
        view.question().is_some_and(|offer| {
            matches!(
                (self, offer.kind),
                (Self::Answer { .. }, _)
                    | (Self::Request(Request::OfferDraw), OfferKind::Draw)
                    | (Self::Request(Request::Undo), OfferKind::Takeback)
                    | (Self::Request(Request::NextGame), OfferKind::Rematch)
            )
        })
    }

    /// Reads a word or a move, or says why the line is neither.
    pub(crate) fn parse(line: &str, game: &Game) -> Result<Self, String> {
        let line = line.trim();
        if let Some(&(_, action, _)) =
            WORDS.iter().chain(OPENING_WORDS).find(|(word, ..)| word.eq_ignore_ascii_case(line))
        {
            return Ok(action);
        }
        if let Some(level) = line.to_ascii_lowercase().strip_prefix("level") {
            return level
                .trim()
                .parse()
                .map(|level| Self::Request(Request::SetLevel(level)))
                .map_err(|error| error.to_string());
        }
        if let Some(number) = line.to_ascii_lowercase().strip_prefix("release") {
            let seat = number.trim().parse().ok().and_then(Seat::new).ok_or(WHICH_SEAT)?;
            return Ok(Self::Release(Some(seat)));
        }
        let mv = match (line, row_and_column(line)) {
            ("", _) => return Ok(Self::Nothing),
            ("?", _) => return Ok(Self::Help),
            (_, Some((row, column))) if game.rules().board_kind() == BoardKind::Cells => {
                move_at(row, column, game.rules())?
            }
            // Chess players write "e2 e4".
            _ if game.rules().board_kind() == BoardKind::Pieces => {
                game.parse_move(&line.replacen(' ', "", 1)).map_err(|reason| reason.to_string())?
            }
            _ => game.parse_move(line).map_err(|reason| reason.to_string())?,
        };
        Ok(Self::Request(Request::Play(mv)))
    }
}

/// The request that answers the offer in `view`. It names that offer, so it can't reach a later one.
pub(super) fn answer(accept: bool, view: &TableView) -> Result<Request, &'static str> {
    let offer = view.status.offer.as_ref().ok_or("nobody has asked for anything")?;
    Ok(Request::Answer { id: offer.id, accept })
}

/// The request that gives `seat` away, or the only seat that can be given away.
pub(super) fn release(seat: Option<Seat>, view: &TableView) -> Result<Request, &'static str> {
    let releasable = view.status.online.as_ref().map(|online| online.releasable.as_slice());
    match (seat, releasable.unwrap_or_default()) {
        (Some(seat), _) | (None, &[seat]) => Ok(Request::Release(seat)),
        (None, []) => Err("only a host can give a seat away, and only while its player is away"),
        (None, _) => Err(WHICH_SEAT),
    }
}

/// Reads two numbers with a space or a comma between them.
fn row_and_column(line: &str) -> Option<(i64, i64)> {
    let (row, column) = line.split_once(|symbol: char| symbol.is_whitespace() || symbol == ',')?;
    let column = column.trim_start().trim_start_matches(',').trim_start();
    Some((row.parse().ok()?, column.parse().ok()?))
}

/// The move on the cell at `row` and `column`, both counted from 0 at the top left.
fn move_at(row: i64, column: i64, rules: &Rules) -> Result<Move, String> {
    let (last_row, last_column) = (rules.size().height() - 1, rules.size().width() - 1);
    if rules.size().is_layered() {
        return Err(format!("{row} {column} names no layer; type a cell such as b3/2"));
    }
    rules.size().cell_from_top_left(column, row).map(Move::at).ok_or_else(|| {
        format!(
            "{row} {column} is off the board; \
             rows run from 0 to {last_row}, and columns from 0 to {last_column}"
        )
    })
}

/// A sentence on how to type a move under these rules.
pub(crate) fn how_to_move(rules: &Rules) -> String {
    let top_left = Cell::new(0, rules.size().height() - 1);
    let mark_suffix = if rules.has_choice_of_mark() { "=O" } else { "" };
    match rules.board_kind() {
        BoardKind::Cells if rules.size().is_layered() => {
            format!("Type a cell and its layer (b3/2{mark_suffix}).")
        }
        _ if rules.has_choice_of_mark() => {
            format!("Type a place and a mark ({}=O).", if rules.has_gravity() { "2" } else { "b2" })
        }
        BoardKind::Cells => {
            format!("Type a cell (b2), or ROW COLUMN from the top left (0 0 is {top_left}).")
        }
        BoardKind::Columns => "Type a column, as a number from 1 or a letter.".to_string(),
        BoardKind::Pieces => {
            "Type a move, such as e4, Nf3 or g1f3. White's pieces are capitals.".to_string()
        }
    }
}

pub(crate) fn opening_help() -> String {
    let words = OPENING_WORDS.iter().map(|(word, _, meaning)| format!("\n  {word:<9}{meaning}"));
    format!("Swap2. {}{}", opening::EXPLANATION, words.collect::<String>())
}

/// What `help` prints in line mode: the rules, how to move, and the words.
pub(crate) fn help_text(rules: &Rules) -> String {
    let words = WORDS.iter().map(|&(word, _, meaning)| (word, meaning));
    // `level` takes an argument, so it isn't among the `WORDS`.
    let level = ("level", "change the bot between games, as in: level hard");
    let commands =
        [level].into_iter().chain(words).map(|(word, meaning)| format!("  {word:<9}{meaning}"));
    let lines = rules.explain().into_iter().chain([how_to_move(rules)]).chain(commands);
    lines.collect::<Vec<_>>().join("\n")
}
