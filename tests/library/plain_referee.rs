//! A slow, simple referee for grid variants, written straight from the manual, to compare the engine
//! with. It keeps only the list of moves, and scans the whole board after each. Seat 0 is X, and 1 is O.

use std::collections::BTreeSet;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

/// A cell as its column, row and layer, each from 0. It also serves for sizes and directions.
type Place = [i32; 3];

/// The values of the keys in a rule file for two players. `docs/reference/games.md` says what each means.
#[derive(Clone, Debug)]
pub struct RuleKeys {
    size: Place,
    line: usize,
    exact: bool,
    gravity: bool,
    misere: bool,
    wrap: bool,
    blocked: Option<Place>,
    marks: &'static str,
    breaker: bool,
    pub keep: Option<usize>,
    first_turn: usize,
    per_turn: usize,
}

impl RuleKeys {
    /// A random combination on a small board. The engine refuses some of these, whose keys clash.
    pub fn random(rng: &mut Xoshiro256PlusPlus) -> Self {
        let size = *[[3, 3, 1], [4, 3, 1], [4, 4, 1], [5, 3, 1], [3, 3, 2], [3, 3, 3]]
            .choose(rng)
            .unwrap();
        let marks = *["own", "own", "any", "shared"].choose(rng).unwrap();
        let per_turn = *[1, 1, 2, 3].choose(rng).unwrap();
        let line = rng.random_range(3..=size[0] as usize);
        Self {
            size,
            line,
            marks,
            per_turn,
            first_turn: rng.random_range(1..=per_turn),
            exact: rng.random_bool(0.3),
            gravity: rng.random_bool(0.25),
            misere: rng.random_bool(0.25),
            wrap: rng.random_bool(0.4),
            blocked: rng.random_bool(0.3).then(|| size.map(|side| rng.random_range(0..side))),
            breaker: marks == "any" && rng.random_bool(0.5),
            keep: rng.random_bool(0.2).then(|| line + rng.random_range(0..2)),
        }
    }

    pub fn rule_file(&self) -> String {
        let Self {
            size: [width, height, layers],
            line,
            exact,
            gravity,
            misere,
            wrap,
            marks,
            breaker,
            first_turn,
            per_turn,
            ..
        } = self;
        let layers = if *layers > 1 { format!("x{layers}") } else { String::new() };
        let blocked = self
            .blocked
            .map_or(String::new(), |place| format!("blocked: [{}], ", self.name(place)));
        let keep = self.keep.map_or(String::new(), |keep| format!("keep: {keep}, "));
        format!(
            "{{size: {width}x{height}{layers}, gravity: {gravity}, misere: {misere}, wrap: {wrap}, marks: {marks}, \
             breaker: {breaker}, per_turn: {per_turn}, first_turn: {first_turn}, {blocked}{keep}\
             win: [{{line: {line}, exact: {exact}}}]}}"
        )
    }

    /// The name of a cell: `b2`, or `b2/3` on a board with layers.
    fn name(&self, [column, row, layer]: Place) -> String {
        let layer = if self.size[2] > 1 { format!("/{}", layer + 1) } else { String::new() };
        format!("{}{}{layer}", char::from(b'a' + column as u8), row + 1)
    }

    /// The seat that makes the move after `ply` others.
    fn seat_at(&self, ply: usize) -> usize {
        ply.checked_sub(self.first_turn).map_or(0, |later| (later / self.per_turn + 1) % 2)
    }

    /// The neighbour of `place` in the direction `by`. Without `wrap`, it may be off the board.
    fn step(&self, place: Place, by: Place) -> Place {
        let along = |axis: usize| place[axis] + by[axis];
        [0, 1, 2].map(
            |axis| if self.wrap { along(axis).rem_euclid(self.size[axis]) } else { along(axis) },
        )
    }
}

/// Every cell of a board of this size.
fn places([width, height, layers]: Place) -> impl Iterator<Item = Place> {
    (0..width * height * layers).map(move |n| [n % width, n / width % height, n / width / height])
}

/// A place, and the letter that is put there: 0 for X, and 1 for O.
type Stone = (Place, usize);

pub struct Referee {
    pub keys: RuleKeys,
    pub played: Vec<Stone>,
}

/// Which seat is to move, or how the game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Turn(usize),
    Won(usize),
    Drawn,
}

impl Referee {
    /// The marks on the board after the first `plies` moves: X's, newest first, and then O's.
    fn board(&self, plies: usize) -> Vec<Stone> {
        let marks_of = |seat| {
            let own = (0..plies).rev().filter(move |&ply| self.keys.seat_at(ply) == seat);
            own.take(self.keys.keep.unwrap_or(usize::MAX)).map(|ply| self.played[ply])
        };
        marks_of(0).chain(marks_of(1)).collect()
    }

    pub fn moves(&self) -> Vec<Stone> {
        let (keys, board) = (&self.keys, self.board(self.played.len()));
        let is_taken = |place| board.iter().any(|stone| stone.0 == place);
        let is_open = |&place @ [column, row, layer]: &Place| {
            let rests = !keys.gravity || row == 0 || is_taken([column, row - 1, layer]);
            rests && !is_taken(place) && keys.blocked != Some(place)
        };
        let letters = match keys.marks {
            "any" => vec![0, 1],
            "shared" => vec![0],
            _ => vec![keys.seat_at(self.played.len())],
        };
        places(keys.size)
            .filter(is_open)
            .flat_map(|place| letters.iter().map(move |&letter| (place, letter)))
            .collect()
    }

    /// A move as the engine writes it.
    pub fn name(&self, (place, letter): Stone) -> String {
        self.keys.name(place) + if self.keys.marks == "any" { ["=X", "=O"][letter] } else { "" }
    }

    fn has_line(&self) -> bool {
        let (keys, board) = (&self.keys, self.board(self.played.len()));
        // Every offset to a neighbour. Of two opposite ones, only the greater is kept.
        let directions = places([3; 3]).map(|direction| direction.map(|by| by - 1));
        let mut directions = directions
            .filter(|&direction| direction > [0; 3] && (direction[2] == 0 || keys.size[2] > 1));
        let run = |(start, letter): Stone, direction: Place| {
            let mut run = BTreeSet::from([start]);
            for direction in [direction, direction.map(|by| -by)] {
                let mut next = keys.step(start, direction);
                while board.contains(&(next, letter)) && run.insert(next) {
                    next = keys.step(next, direction);
                }
            }
            run.len()
        };
        let counts = |length| length == keys.line || (length > keys.line && !keys.exact);
        directions.any(|direction| board.iter().any(|&stone| counts(run(stone, direction))))
    }

    pub fn ruling(&self) -> Ruling {
        let (keys, plies) = (&self.keys, self.played.len());
        let mover = keys.seat_at(plies.saturating_sub(1));
        // A position is the marks in order of age, with who makes each of the next three moves.
        let position =
            |plies| (self.board(plies), [0, 1, 2].map(|ahead| keys.seat_at(plies + ahead)));
        let occurrences =
            || (1..=plies).filter(|&earlier| position(earlier) == position(plies)).count();
        match (self.has_line(), self.moves().is_empty()) {
            (true, _) if keys.breaker => Ruling::Won(0),
            (true, _) => Ruling::Won(if keys.misere { 1 - mover } else { mover }),
            (_, true) if keys.breaker => Ruling::Won(1),
            (_, true) => Ruling::Drawn,
            _ if keys.keep.is_some() && occurrences() >= 3 => Ruling::Drawn,
            _ => Ruling::Turn(keys.seat_at(plies)),
        }
    }

    pub fn free_cells(&self) -> usize {
        places(self.keys.size).count()
            - usize::from(self.keys.blocked.is_some())
            - self.board(self.played.len()).len()
    }

    /// The value for X by plain minimax: 0 for a draw, 100 minus the plies to the end for a win, and
    /// the negative of that for a loss.
    pub fn value(&mut self) -> i32 {
        let seat = match self.ruling() {
            Ruling::Won(seat) => return [100, -100][seat],
            Ruling::Drawn => return 0,
            Ruling::Turn(seat) => seat,
        };
        let values = self.moves().into_iter().map(|stone| {
            self.played.push(stone);
            let value = self.value();
            self.played.pop();
            value - value.signum()
        });
        if seat == 0 { values.max() } else { values.min() }.unwrap()
    }
}
