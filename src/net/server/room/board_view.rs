//! The board in a `view` message, as `docs/reference/protocol.md` describes it.
//!
//! A cell is given as its number, counted from 0 at `a1`, row by row and layer by layer.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::engine::{
    Cell, ColumnName, Game, Mark, Move, Piece, Region, RegionState, Seat, Sign, Size,
};
use crate::session::{Revision, Snapshot};
use crate::text::Look;

/// The encoded boards of a room's latest revision. They are cached because a large board takes
/// milliseconds to encode, and a room may have a hundred watchers.
#[derive(Default)]
pub(super) struct BoardCache {
    revision: Option<Revision>,
    /// The key says whether the board is turned round, and whether it lists the legal moves.
    encoded: BTreeMap<(bool, bool), Box<RawValue>>,
}

impl BoardCache {
    /// The board for the player in `seat`, or for a watcher. It lists the legal moves only if the
    /// receiver `may_move`.
    pub(super) fn get(
        &mut self,
        snapshot: &Snapshot,
        seat: Option<Seat>,
        may_move: bool,
    ) -> Box<RawValue> {
        if self.revision != Some(snapshot.revision()) {
            self.revision = Some(snapshot.revision());
            self.encoded.clear();
        }
        let is_turned = Look::of(snapshot.game()) == Look::Chequered && seat == Some(Seat::SECOND);
        let make = || {
            to_raw_value(&BoardView::of(snapshot.game(), is_turned, may_move))
                .expect("its keys are text")
        };
        self.encoded.entry((is_turned, may_move)).or_insert_with(make).clone()
    }
}

#[derive(Serialize)]
struct BoardView {
    look: Look,
    columns: Vec<String>,
    height: u8,
    /// Whether the receiver sees the board from the far side, as Black does in chess.
    is_turned: bool,
    /// The panels from left to right, and then from top to bottom.
    panels: Vec<Panel>,
    /// A character for each cell: `.`, or a key of `marks`.
    cells: String,
    marks: BTreeMap<char, MarkView>,
    legal: Vec<MoveGroup>,
    /// The cells of the last move.
    last: Vec<usize>,
    winning: Vec<usize>,
    notes: Vec<Note>,
}

/// A rectangle of cells that is drawn separately: a layer of a 3D board, a small board in ultimate
/// tic-tac-toe, or else the whole board.
#[derive(Serialize)]
struct Panel {
    name: Option<String>,
    /// The panel's bottom left cell.
    first: usize,
    width: u8,
    height: u8,
    is_decided: bool,
    winner: Option<u8>,
}

#[derive(Serialize)]
struct MarkView {
    seat: u8,
    name: String,
    /// The symbol of a chess piece. Other marks have none.
    glyph: Option<&'static str>,
}

/// Legal moves that differ only in their cell. Each is written as its cell's name between `before` and `after`.
#[derive(Serialize)]
struct MoveGroup {
    /// The cell that a piece moves from.
    from: Option<usize>,
    /// The piece to promote to or the mark to place, where the cells alone don't settle the move.
    choice: Option<String>,
    before: String,
    after: String,
    to: Vec<usize>,
}

/// Something to point out about a cell, such as that it is forbidden.
#[derive(Serialize)]
struct Note {
    cell: usize,
    kind: &'static str,
    text: String,
}

impl BoardView {
    fn of(game: &Game, is_turned: bool, may_move: bool) -> Self {
        let (size, look, mut marks) = (game.rules().size(), Look::of(game), BTreeMap::new());
        let symbol = |cell| {
            let Some(mark) = game.mark(cell) else { return '.' };
            marks.entry(mark.letter()).or_insert_with(|| mark_view(mark, game));
            mark.letter()
        };
        let cells = size.cells().map(symbol).collect();
        let last_move_cells =
            game.last_move().into_iter().flat_map(|mv| mv.origin().into_iter().chain([mv.cell()]));
        Self {
            look,
            columns: (0..size.width()).map(|column| ColumnName(column).to_string()).collect(),
            height: size.height(),
            is_turned,
            panels: panels(game),
            cells,
            marks,
            legal: if may_move { group_moves(game.legal_moves(), size) } else { Vec::new() },
            last: last_move_cells.map(|cell| size.index(cell)).collect(),
            winning: game.winning_cells().into_iter().map(|cell| size.index(cell)).collect(),
            notes: notes(game),
        }
    }
}

fn mark_view(mark: Mark, game: &Game) -> MarkView {
    // These are in the order of `Piece`. U+FE0E asks for the pawn as text, and not as an emoji.
    const GLYPHS: [&str; 6] = ["♟\u{fe0e}", "♞", "♝", "♜", "♛", "♚"];
    let side = game.rules().side_name(mark.seat());
    let name = mark
        .piece()
        .map_or(side.clone(), |piece| format!("{side} {}", piece_name(piece).to_lowercase()));
    MarkView {
        seat: mark.seat().number(),
        name,
        glyph: mark.piece().map(|piece| GLYPHS[piece as usize]),
    }
}

fn piece_name(piece: Piece) -> String {
    ["Pawn", "Knight", "Bishop", "Rook", "Queen", "King"][piece as usize].into()
}

fn panels(game: &Game) -> Vec<Panel> {
    let (size, mut regions) = (game.rules().size(), game.regions());
    let layer = |depth: u8| Panel {
        name: size.is_layered().then(|| format!("Layer {}", depth + 1)),
        first: size.index(size.cell(0, 0, depth)),
        width: size.width(),
        height: size.height(),
        is_decided: false,
        winner: None,
    };
    let region = |Region { name, first, last, state }| Panel {
        name: Some(match state {
            RegionState::Won(seat) => format!("The {name} board, which {seat} has won"),
            _ => format!("The {name} board"),
        }),
        first: size.index(first),
        width: last.column() - first.column() + 1,
        height: last.row() - first.row() + 1,
        is_decided: state != RegionState::Open,
        winner: if let RegionState::Won(seat) = state { Some(seat.number()) } else { None },
    };
    if regions.is_empty() {
        return (0..size.layers()).map(layer).collect();
    }
    // Rows are numbered from the bottom, so the top panels have the highest rows.
    regions.sort_by_key(|region| (Reverse(region.first.row()), region.first.column()));
    regions.into_iter().map(region).collect()
}

fn group_moves(moves: Vec<Move>, size: Size) -> Vec<MoveGroup> {
    let all_but_cell = |mv: Move| (mv.origin(), mv.mark(), mv.promotion());
    // Each group is kept with its first move.
    let mut groups: Vec<(Move, MoveGroup)> = Vec::new();
    for mv in moves {
        match groups.iter_mut().find(|(first, _)| all_but_cell(*first) == all_but_cell(mv)) {
            Some((_, group)) => group.to.push(size.index(mv.cell())),
            None => groups.push((mv, MoveGroup::of(mv, size))),
        }
    }
    // Among promotions, the queen is offered first.
    groups.sort_by_key(|(first, _)| Reverse(first.promotion().map(|piece| piece as u8)));
    groups.into_iter().map(|(_, group)| group).collect()
}

impl MoveGroup {
    /// A group of one move. For example, the cell of `e7e8q` is `e8`, with `e7` before it and `q`
    /// after.
    fn of(mv: Move, size: Size) -> Self {
        let before = mv.origin().map(|from| from.to_string()).unwrap_or_default();
        let after = mv.to_string().split_off(before.len() + mv.cell().to_string().len());
        Self {
            from: mv.origin().map(|from| size.index(from)),
            choice: mv.promotion().map(piece_name).or(mv.mark().map(|mark| mark.to_string())),
            before,
            after,
            to: vec![size.index(mv.cell())],
        }
    }
}

fn notes(game: &Game) -> Vec<Note> {
    let note =
        |cell: Cell, kind, text: String| Note { cell: game.rules().size().index(cell), kind, text };
    let note_for_sign = |(cell, sign): (Cell, Sign)| match sign {
        // A board may have thousands of blocked cells, so their text is short and names no cell.
        Sign::Blocked => note(cell, "blocked", "nobody plays here".into()),
        Sign::NextToGo => note(cell, "next_to_go", sign.of(cell)),
        Sign::Forbidden(_) => note(cell, "forbidden", sign.of(cell)),
    };
    let in_check = game.endangered().map(|cell| note(cell, "endangered", "in check".into()));
    game.signs().into_iter().map(note_for_sign).chain(in_check).collect()
}
