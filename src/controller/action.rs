//! What a player can do at a table, and the words that ask for it.

use crate::engine::{BoardKind, Game, Move, Rules, Seat};
use crate::session::{Choice, OfferKind};
use crate::table::{Request, TableView};
use crate::text::{Query, in_notation};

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
    /// Say what is on a part of the board.
    Read(Query),
    /// Show a command line that sets up this position.
    Share,
    /// Show how others can join this online game.
    Invite,
    Help,
    Quit,
    /// An empty line.
    Nothing,
}

/// The words that a player can type. `help.rs` says what each is for.
const WORDS: &[(&str, GameAction)] = &[
    ("undo", GameAction::Request(Request::Undo)),
    ("redo", GameAction::Request(Request::Redo)),
    ("hint", GameAction::Request(Request::Hint)),
    ("resign", GameAction::Request(Request::Resign)),
    ("next", GameAction::Request(Request::NextGame)),
    ("draw", GameAction::Request(Request::OfferDraw)),
    ("withdraw", GameAction::Request(Request::Withdraw)),
    ("pause", GameAction::Request(Request::Pause)),
    ("claim", GameAction::Request(Request::Claim)),
    ("take x", GameAction::Request(Request::Choose(Choice::X))),
    ("take black", GameAction::Request(Request::Choose(Choice::X))),
    ("take o", GameAction::Request(Request::Choose(Choice::O))),
    ("take white", GameAction::Request(Request::Choose(Choice::O))),
    ("two", GameAction::Request(Request::Choose(Choice::Two))),
    ("coach", GameAction::ToggleCoach),
    ("review", GameAction::Review),
    ("retry", GameAction::Retry),
    ("accept", GameAction::Answer { accept: true }),
    ("decline", GameAction::Answer { accept: false }),
    ("invite", GameAction::Invite),
    ("release", GameAction::Release(None)),
    ("board", GameAction::ShowBoard),
    ("share", GameAction::Share),
    ("help", GameAction::Help),
    ("quit", GameAction::Quit),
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
        if let Some(&(_, action)) = WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(line)) {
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
        let in_notation = in_notation(line, game.rules());
        let line = in_notation.as_deref().unwrap_or(line);
        // On a wide rack, `x` is a column as well as a side, and the move comes first.
        if let Some(query) = Query::parse(line, game).filter(|_| game.parse_move(line).is_err()) {
            return query.map(Self::Read);
        }
        let mv = match (line, row_and_column(line)) {
            ("", _) => return Ok(Self::Nothing),
            ("?", _) => return Ok(Self::Help),
            (_, Some((row, column))) if game.rules().board_kind() == BoardKind::Cells => {
                move_at(row, column, game.rules())?
            }
            // Chess players write "e2 e4".
            _ if game.rules().is_chess() => {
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
