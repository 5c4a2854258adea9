//! Slow and obvious versions of what the library does fast, for the tests to compare it with: a
//! scan of the whole board for wins, and minimax with no pruning.

#[path = "../minimax/mod.rs"]
pub mod minimax;

use std::collections::BTreeSet;

pub use minimax::Minimax;
use tictactoe::{Cell, Game, Seat};

/// Every cell of `seat` that is in an unbroken run whose length satisfies `counts`.
pub fn cells_in_lines(game: &Game, seat: Seat, counts: impl Fn(usize) -> bool) -> Vec<Cell> {
    let mut found = BTreeSet::new();
    for start in game.rules().size().cells() {
        for (right, up) in [(1, 0), (0, 1), (1, 1), (1, -1)] {
            let own = |steps: i32| own_cell(game, seat, start, (right * steps, up * steps));
            let run: Vec<Cell> = (0..).map_while(own).collect();
            if own(-1).is_none() && counts(run.len()) {
                found.extend(run);
            }
        }
    }
    found.into_iter().collect()
}

/// Whether `seat` has made a line or a shape that wins by the game's rule file. `None` for chess,
/// and for the variants that `plain_referee.rs` checks instead.
pub fn meets_a_condition(game: &Game, seat: Seat) -> Option<bool> {
    let file: serde_json::Value = serde_saphyr::from_str(&game.rules().to_yaml()).unwrap();
    let size = game.rules().size();
    if size.layers() > 1 || ["wrap", "marks"].iter().any(|&key| file.get(key).is_some()) {
        return None;
    }
    let is_met = |condition: &serde_json::Value| {
        if let Some(rows) = condition["shape"].as_array() {
            let rows: Vec<&str> = rows.iter().map(|row| row.as_str().unwrap()).collect();
            return has_shape(game, seat, &rows);
        }
        let shorter_side = size.width().min(size.height());
        let length = condition["line"].as_u64().unwrap_or(shorter_side.into()) as usize;
        let wins = |run| run == length || (run > length && condition["exact"] == false);
        !cells_in_lines(game, seat, wins).is_empty()
    };
    match file["family"].as_str()? {
        "grid" => Some(file["win"].as_array()?.iter().any(is_met)),
        "ultimate" => {
            let owns_cell = |cell| own_cell(game, seat, cell, (0, 0)).is_some();
            let owns_board = |corner| has_three_in_a_row(corner, 1, owns_cell);
            Some(has_three_in_a_row(Cell::new(0, 0), 3, owns_board))
        }
        _ => None,
    }
}

/// Whether `owns` holds along a line of the 3×3 cells that start at `corner` and are `step` apart.
fn has_three_in_a_row(corner: Cell, step: u8, owns: impl Fn(Cell) -> bool) -> bool {
    let lines =
        [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
    let cell = |n: u8| Cell::new(corner.column() + n % 3 * step, corner.row() + n / 3 * step);
    lines.iter().any(|line| line.iter().all(|&n| owns(cell(n))))
}

/// Whether `seat` has the shape that the `X`s in `rows` draw, however turned or mirrored.
fn has_shape(game: &Game, seat: Seat, rows: &[&str]) -> bool {
    let in_row = |(y, row): (i32, &&str)| {
        row.match_indices('X').map(|(x, _)| (x as i32, y)).collect::<Vec<_>>()
    };
    let mut marks: Vec<(i32, i32)> = (0..).zip(rows).flat_map(in_row).collect();
    // Mirroring alternately in an axis and in a diagonal goes through all eight orientations.
    (0..8).any(|turn| {
        marks
            .iter_mut()
            .for_each(|(x, y)| (*x, *y) = if turn % 2 == 0 { (-*x, *y) } else { (*y, *x) });
        let (x0, y0) = marks[0];
        let fits = |start| {
            marks.iter().all(|(x, y)| own_cell(game, seat, start, (x - x0, y - y0)).is_some())
        };
        game.rules().size().cells().any(fits)
    })
}

/// The cell at an offset from `start`, if it holds `seat`'s mark.
pub fn own_cell(game: &Game, seat: Seat, start: Cell, (right, up): (i32, i32)) -> Option<Cell> {
    let column = u8::try_from(i32::from(start.column()) + right).ok()?;
    let row = u8::try_from(i32::from(start.row()) + up).ok()?;
    let cell = Cell::new(column, row);
    (game.mark(cell)?.seat() == seat).then_some(cell)
}

/// Every position that can be reached from `start`, once each.
pub fn positions(start: Game) -> Vec<Game> {
    let mut seen = BTreeSet::from([start.position_hash()]);
    let mut all = vec![start];
    let mut next = 0;
    while let Some(game) = all.get(next).cloned() {
        for mv in game.legal_moves() {
            let mut child = game.clone();
            child.play(mv).unwrap();
            if seen.insert(child.position_hash()) {
                all.push(child);
            }
        }
        next += 1;
    }
    all
}
