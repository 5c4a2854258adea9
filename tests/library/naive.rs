//! The plain twins of the fast paths: a scan of the whole board, and minimax with no pruning.

use std::collections::{BTreeSet, HashMap};

use tictactoe::{Cell, Command, Game, Seat, Status};

/// Every cell of `seat` that is in a run whose length `counts`.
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

/// Whether `seat` has made what the game's rule file asks for. Chess has no such twin, and
/// the keys that combine have theirs in `plain_referee`.
pub fn meets_a_condition(game: &Game, seat: Seat) -> Option<bool> {
    let file: serde_json::Value = serde_saphyr::from_str(&game.rules().to_yaml()).unwrap();
    let size = game.rules().size();
    if size.layers() > 1 || ["wrap", "marks"].iter().any(|&key| file.get(key).is_some()) {
        return None;
    }
    let is_met = |condition: &serde_json::Value| match condition["shape"].as_array() {
        Some(rows) => {
            has_shape(game, seat, &rows.iter().map(|row| row.as_str().unwrap()).collect::<Vec<_>>())
        }
        None => {
            let k = condition["line"].as_u64().unwrap_or(size.width().min(size.height()).into())
                as usize;
            !cells_in_lines(game, seat, |run| run == k || (run > k && condition["exact"] == false))
                .is_empty()
        }
    };
    let owns = |board: Cell, step: u8, owns_place: &dyn Fn(Cell) -> bool| {
        let lines = [
            [0, 1, 2],
            [3, 4, 5],
            [6, 7, 8],
            [0, 3, 6],
            [1, 4, 7],
            [2, 5, 8],
            [0, 4, 8],
            [2, 4, 6],
        ];
        let place = |n: u8| Cell::new(board.column() + n % 3 * step, board.row() + n / 3 * step);
        lines.iter().any(|line| line.iter().all(|&n| owns_place(place(n))))
    };
    match file["family"].as_str()? {
        "grid" => Some(file["win"].as_array()?.iter().any(is_met)),
        "ultimate" => Some(owns(Cell::new(0, 0), 3, &|board| {
            owns(board, 1, &|cell| own_cell(game, seat, cell, (0, 0)).is_some())
        })),
        _ => None,
    }
}

fn has_shape(game: &Game, seat: Seat, rows: &[&str]) -> bool {
    let in_row = |(y, row): (i32, &&str)| {
        row.match_indices('X').map(|(x, _)| (x as i32, y)).collect::<Vec<_>>()
    };
    let mut marks: Vec<(i32, i32)> = (0..).zip(rows).flat_map(in_row).collect();
    // Mirroring by turns in an axis and in a diagonal goes through all eight orientations.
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

/// The exact values of the positions of one two-player game.
#[derive(Default)]
pub struct Minimax(HashMap<u64, i32>);

impl Minimax {
    /// For `seat`: 0 for a draw, or ±(100 − the plies to the end).
    pub fn value(&mut self, game: &mut Game, seat: Seat) -> i32 {
        let mover = match game.status() {
            Status::Turn(mover) => mover,
            Status::Won { seat: winner, .. } => return if winner == seat { 100 } else { -100 },
            Status::Drawn(_) => return 0,
        };
        let hash = game.position_hash();
        if !self.0.contains_key(&hash) {
            let values = game.legal_moves().into_iter().map(|mv| self.value_of(game, mv));
            let best = values.max().unwrap();
            self.0.insert(hash, best);
        }
        if mover == seat { self.0[&hash] } else { -self.0[&hash] }
    }

    /// The value that `mv` leaves its mover, counted from before it.
    pub fn value_of(&mut self, game: &mut Game, mv: tictactoe::Move) -> i32 {
        let mover = game.status().turn().unwrap();
        game.play(mv).unwrap();
        let value = self.value(game, mover);
        game.apply(mover, Command::Undo).unwrap();
        value - value.signum()
    }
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
