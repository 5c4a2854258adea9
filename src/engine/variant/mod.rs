//! Grid games with further rules: layers, edges that wrap, marks that vanish, and so on.
//!
//! The plain games have a position of their own (`Grid`), so these rules don't slow them down. Each
//! rule is a small part in its own file, and [`Variant`] puts them together.
//!
//! In some variants a seat may place either X or O. So a cell holds a *letter*, which need not be
//! the letter of the seat that placed it. A letter is stored as a [`Seat`]: the first for X, the
//! second for O.

mod combinations;
mod keep;
mod marks;
mod renju;
mod sets;
mod topology;
mod turns;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::position::{Position, Sign, mix};
use super::status::Outcome;
use super::win::{Kind, Line};
use super::{
    Cell, DrawReason, Grid, GridRules, Mark, Move, Rejected, Seat, SetUp, Size, WinCondition,
    WinReason, notation,
};
pub(super) use combinations::check_combinations;
use keep::MarkAges;
pub(crate) use marks::{Marks, role};
pub(crate) use sets::{Pattern, SetTable, WinningSet, winning_sets};
pub(crate) use topology::lines_through;
use topology::{Direction, Topology, reversed};
use turns::TurnCounter;
pub(crate) use turns::Turns;

/// The further rules of a grid game. The default is none of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Variations {
    /// Whether a line that leaves the board goes on at the opposite edge.
    pub(crate) wrap: bool,
    /// The cells on which nobody plays, sorted and without repeats.
    pub(crate) blocked: Vec<Cell>,
    /// Whether each seat places its own letter, chooses a letter, or places X.
    pub(crate) marks: Marks,
    /// Whether a met condition wins for X, whoever moved, and a full board wins for O.
    pub(crate) breaker: bool,
    /// The most marks that a seat has on the board. One more takes its oldest away.
    pub(crate) keep: Option<u8>,
    /// How many marks a seat places in one turn.
    pub(crate) turns: Turns,
    /// Whether X is bound by the restrictions of renju, which forbid some of its strongest moves.
    pub(crate) renju: bool,
}

impl Variations {
    /// A sentence for the help on each rule that is in use.
    pub(super) fn explain(&self, size: Size) -> Vec<String> {
        let sentences = [
            (self.marks != Marks::Own && !self.breaker, marks::EXPLANATION.into()),
            (size.is_layered(), topology::LAYERS_EXPLANATION.into()),
            (self.wrap, topology::WRAP_EXPLANATION.into()),
            (!self.blocked.is_empty(), topology::BLOCKED_EXPLANATION.into()),
            (self.turns != Turns::default(), self.turns.explain()),
            (self.keep.is_some(), self.keep.map(keep::explain).unwrap_or_default()),
            (self.renju, renju::EXPLANATION.into()),
        ];
        sentences
            .into_iter()
            .filter_map(|(applies, sentence)| applies.then_some(sentence))
            .collect()
    }
}

/// The position of a grid game that has layers or [`Variations`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Variant {
    rules: GridRules,
    topology: Topology,
    /// The letter on each cell, in the order of [`Size::cells`].
    letters: Box<[Option<Seat>]>,
    /// The number of cells that are neither taken nor blocked.
    free_cells: usize,
    /// The XOR of the Zobrist keys of all the letters.
    hash: u64,
    turn_counter: TurnCounter,
    /// The order in which the marks vanish. It is present only under the rule `keep`.
    ages: Option<MarkAges>,
    /// Whether the restrictions of renju apply to the next move, because X is to make it.
    is_restricted: bool,
}

impl Variant {
    pub(super) fn new(rules: GridRules) -> Self {
        let Variations { blocked, keep, turns, renju, .. } = &rules.variations;
        Self {
            topology: Topology::new(&rules),
            letters: vec![None; rules.size.area()].into(),
            free_cells: rules.size.area() - blocked.len(),
            hash: 0,
            turn_counter: TurnCounter::new(*turns),
            ages: keep.map(MarkAges::new),
            is_restricted: *renju,
            rules,
        }
    }

    fn letter(&self, cell: Cell) -> Option<Seat> {
        self.letters[self.rules.size.index(cell)]
    }

    /// Whether `cell` is neither taken nor blocked.
    pub(crate) fn is_free(&self, cell: Cell) -> bool {
        self.letter(cell).is_none() && !self.topology.is_blocked(cell)
    }

    /// Puts a letter on a free cell, or takes it off again.
    fn toggle(&mut self, cell: Cell, letter: Seat) {
        let index = self.rules.size.index(cell);
        if self.letters[index].is_some() {
            self.letters[index] = None;
            self.free_cells += 1;
        } else {
            self.letters[index] = Some(letter);
            self.free_cells -= 1;
        }
        // Multiplying by 8 leaves room for the index of any letter.
        self.hash ^= mix((index * 8 + letter.index()) as u64);
    }

    /// Whether a mark on `cell` stays there, and doesn't fall.
    pub(super) fn is_supported(&self, cell: Cell) -> bool {
        let one_row_down = (0, -1);
        !self.rules.gravity
            || self.size().shift(cell, one_row_down).is_none_or(|below| !self.is_free(below))
    }

    /// Under gravity, where a mark dropped into `column` comes to rest.
    fn landing(&self, column: u8) -> Result<Cell, Rejected> {
        let mut cells = (0..self.size().height()).map(|row| Cell::new(column, row));
        cells
            .find(|&cell| self.is_free(cell))
            .ok_or(Rejected::ColumnFull { top: Cell::new(column, self.size().height() - 1) })
    }

    /// The rule of renju, if any, that the next move would break if it were made on this free cell.
    fn foul(&self, cell: Cell) -> Option<renju::Foul> {
        if self.is_restricted { renju::foul(self, cell) } else { None }
    }

    /// Whether a mark can go on `cell` now, leaving aside the restrictions of renju.
    pub(crate) fn is_open(&self, cell: Cell) -> bool {
        self.is_free(cell) && self.is_supported(cell)
    }

    /// Adds the moves on every [open](Self::is_open) cell. Unlike the legal moves, these include the
    /// points that renju forbids.
    pub(crate) fn open_moves(&self, moves: &mut Vec<Move>) {
        let (size, marks) = (self.size(), self.rules.variations.marks);
        let mut add = |cell| match marks {
            Marks::Any => moves.extend(marks.moves_on(cell)),
            Marks::Own | Marks::Shared => moves.push(Move::at(cell)),
        };
        if self.rules.gravity {
            (0..size.width()).filter_map(|column| self.landing(column).ok()).for_each(add);
        } else {
            size.cells().for_each(|cell| {
                if self.is_free(cell) {
                    add(cell)
                }
            });
        }
    }

    /// Whether renju forbids the next move on this free cell.
    pub(crate) fn is_forbidden(&self, cell: Cell) -> bool {
        self.foul(cell).is_some()
    }

    /// Whether the seat to move may play on `cell`.
    pub(crate) fn is_playable(&self, cell: Cell) -> bool {
        self.is_open(cell) && self.foul(cell).is_none()
    }

    /// The outcome when `seat`'s move meets a win condition.
    fn outcome_of_completing(&self, seat: Seat) -> Outcome {
        if self.rules.misere {
            Outcome::DropsOut { board_full: self.free_cells == 0 }
        } else if self.rules.variations.breaker && seat != Seat::FIRST {
            Outcome::WinsFor(Seat::FIRST, WinReason::Completed)
        } else {
            Outcome::Wins(WinReason::Completed)
        }
    }
}

/// Whether the latest mark meets a win condition. Only what passes through its cell is looked at,
/// so the size of the board makes no difference.
impl Variant {
    /// Whether the `letter` on `cell` is part of a line or a shape that meets any condition.
    pub(super) fn completes(&self, cell: Cell, letter: Seat) -> bool {
        self.rules.win.iter().any(|win| self.is_met(win, cell, letter))
    }

    fn is_met(&self, win: &WinCondition, cell: Cell, letter: Seat) -> bool {
        match &win.0 {
            Kind::Line(line) => self.winning_directions(*line, cell, letter).next().is_some(),
            Kind::Shape(_) => !self.cells_meeting(win, cell, letter).is_empty(),
        }
    }

    /// The cells of every line or shape of `letter` that passes through `cell` and meets `win`.
    fn cells_meeting(&self, win: &WinCondition, cell: Cell, letter: Seat) -> Vec<Cell> {
        match &win.0 {
            Kind::Line(line) => self
                .winning_directions(*line, cell, letter)
                .flat_map(|direction| self.run(cell, direction, letter))
                .collect(),
            Kind::Shape(shape) => shape
                .matches(self.rules.size, cell, |other| self.letter(other) == Some(letter))
                .flatten()
                .collect(),
        }
    }

    /// The directions in which the run of `letter` through `cell` has a winning length.
    fn winning_directions(
        &self,
        line: Line,
        cell: Cell,
        letter: Seat,
    ) -> impl Iterator<Item = Direction> {
        let length = usize::from(line.length_on(self.rules.size));
        let is_exact = self.rules.is_exact_for(line, letter);
        self.topology.directions().iter().copied().filter(move |&direction| {
            let run = self.run(cell, direction, letter).take(length + 1).count();
            run == length || (run > length && !is_exact)
        })
    }

    /// The cells of the unbroken line of `letter` through `cell`, each once.
    fn run(&self, cell: Cell, direction: Direction, letter: Seat) -> impl Iterator<Item = Cell> {
        // An arm is the part of the run that lies on one side of `cell`.
        let arm = move |direction| {
            self.topology
                .beyond(cell, direction)
                .take_while(move |&next| self.letter(next) == Some(letter))
        };
        let ahead = arm(direction).map(|next| (true, next));
        let behind = arm(reversed(direction)).map(|next| (false, next));
        // Under `wrap`, the line may be a closed ring. The arm ahead then goes all the way round,
        // and ends on the cell with which the arm behind starts. Stop there, so that the ring isn't
        // counted twice.
        let mut last_ahead = None;
        let arms = ahead.chain(behind).map_while(move |(is_ahead, next)| {
            if is_ahead {
                last_ahead = Some(next);
            }
            (is_ahead || last_ahead != Some(next)).then_some(next)
        });
        [cell].into_iter().chain(arms)
    }
}

/// What the bots need to know.
impl Variant {
    /// A plain game's position as a variant's, so that bots need only one view of a grid.
    pub(crate) fn of_plain(grid: &Grid) -> Self {
        let mut variant = Self::new(grid.rules().clone());
        for cell in grid.size().cells() {
            grid.mark(cell).into_iter().for_each(|mark| variant.toggle(cell, mark.seat()));
        }
        variant
    }

    pub(crate) fn rules(&self) -> &GridRules {
        &self.rules
    }

    pub(crate) fn free_cells(&self) -> usize {
        self.free_cells
    }

    /// How many marks `seat` has left to place in its turn, or would have in a new one.
    pub(crate) fn marks_left(&self, seat: Seat) -> u8 {
        self.turn_counter.marks_left(seat)
    }

    /// Under `keep`, the cell of the mark that vanishes when `seat` places its next one.
    pub(crate) fn next_to_go(&self, seat: Seat) -> Option<Cell> {
        self.ages.as_ref()?.next_to_go(seat)
    }

    /// Forgets which positions have arisen before. Returns the hashes of those that would have
    /// drawn the game by arising once more.
    pub(crate) fn forget_repetitions(&mut self) -> Vec<u64> {
        self.ages.as_mut().map(MarkAges::forget_repetitions).unwrap_or_default()
    }
}

impl Position for Variant {
    fn size(&self) -> Size {
        self.rules.size
    }

    fn mark(&self, cell: Cell) -> Option<Mark> {
        self.letter(cell).map(Mark::plain)
    }

    fn set_up(&mut self, set_up: &SetUp) {
        set_up.marks.iter().for_each(|(&cell, &letter)| self.toggle(cell, letter));
        self.give_turn_to(set_up.mover);
        // Only a game from the empty board has a first turn of its own length.
        if !set_up.marks.is_empty() {
            let each = self.rules.variations.turns.each;
            self.turn_counter = TurnCounter::new(Turns { first: each, each });
        }
    }

    fn moves(&self, moves: &mut Vec<Move>) {
        let cells = self.size().cells().filter(|&cell| self.is_playable(cell));
        cells.for_each(|cell| moves.extend(self.rules.variations.marks.moves_on(cell)));
    }

    fn check(&self, mv: Move) -> Result<(), Rejected> {
        let cell = self.rules.variations.marks.placement(mv)?;
        if !self.size().contains(cell) {
            return Err(Rejected::out_of_bounds(cell, self.size()));
        }
        if let Some(by) = self.letter(cell) {
            return Err(Rejected::Occupied { cell, by });
        }
        let why = if self.topology.is_blocked(cell) {
            Sign::Blocked.of(cell)
        } else if !self.is_supported(cell) {
            format!("a mark on {cell} would fall to {}", self.landing(cell.column())?)
        } else if let Some(foul) = self.foul(cell) {
            Sign::Forbidden(foul.reason()).of(cell)
        } else {
            return Ok(());
        };
        Err(Rejected::Illegal(why))
    }

    fn play(&mut self, seat: Seat, mv: Move) -> Outcome {
        let (cell, letter) = (mv.cell(), self.rules.variations.marks.letter(seat, mv));
        self.toggle(cell, letter);
        if let Some(oldest) = self.ages.as_mut().and_then(|ages| ages.place(seat, cell)) {
            self.toggle(oldest, letter);
        }
        let moves_again = self.turn_counter.count_move(seat);
        // The position needs to know the next seat only under renju, where two seats strictly
        // alternate.
        self.give_turn_to(if seat == Seat::FIRST { Seat::SECOND } else { Seat::FIRST });
        let hash = self.hash();
        let draws_by_repetition = self.ages.as_mut().is_some_and(|ages| ages.count_position(hash));

        // Under renju, every cell that is still free may be forbidden to X.
        let has_no_move_left = self.free_cells == 0
            || (self.is_restricted && !self.size().cells().any(|cell| self.is_playable(cell)));
        if self.completes(cell, letter) {
            self.outcome_of_completing(seat)
        } else if has_no_move_left && self.rules.variations.breaker {
            Outcome::WinsFor(Seat::SECOND, WinReason::BoardFull)
        } else if has_no_move_left {
            Outcome::Draws(DrawReason::BoardFull)
        } else if draws_by_repetition {
            Outcome::Draws(DrawReason::Repetition)
        } else if moves_again {
            Outcome::MovesAgain
        } else {
            Outcome::Continues
        }
    }

    fn undo(&mut self, seat: Seat, mv: Move) {
        let (hash, letter) = (self.hash(), self.rules.variations.marks.letter(seat, mv));
        if let Some(oldest) = self.ages.as_mut().and_then(|ages| ages.take_back(seat, hash)) {
            self.toggle(oldest, letter);
        }
        self.toggle(mv.cell(), letter);
        self.turn_counter.take_back();
        self.give_turn_to(seat);
    }

    fn give_turn_to(&mut self, seat: Seat) {
        self.is_restricted = self.rules.variations.renju && seat == Seat::FIRST;
    }

    fn hash(&self) -> u64 {
        // Under `keep`, the ages of the marks are part of the position.
        self.ages.as_ref().map_or(self.hash, MarkAges::hash) ^ self.turn_counter.hash()
    }

    fn deciding_cells(&self, seat: Seat, mv: Move) -> Vec<Cell> {
        let letter = self.rules.variations.marks.letter(seat, mv);
        self.rules.win.iter().flat_map(|win| self.cells_meeting(win, mv.cell(), letter)).collect()
    }

    fn goal_met(&self, seat: Seat, mv: Move) -> Option<String> {
        let letter = self.rules.variations.marks.letter(seat, mv);
        let met = self.rules.win.iter().find(|win| self.is_met(win, mv.cell(), letter))?;
        Some(met.as_dyn().goal(self.size()))
    }

    fn threats(&self, seat: Seat) -> Vec<Cell> {
        // With shared marks, nobody ever places an O.
        if self.rules.variations.marks == Marks::Shared && seat != Seat::FIRST {
            return Vec::new();
        }
        let mut trial = self.clone();
        let completes = |&cell: &Cell| {
            // In a game where the mover chooses the letter, a threat belongs to a letter and not to
            // a player. `seat` then names that letter.
            let mv = Move::at(cell).with_mark(seat);
            trial.play(seat, mv);
            let is_met = trial.completes(cell, seat);
            trial.undo(seat, mv);
            is_met
        };
        self.size().cells().filter(|&cell| self.is_free(cell)).filter(completes).collect()
    }

    fn signs(&self) -> Vec<(Cell, Sign)> {
        let blocked = self.rules.variations.blocked.iter().map(|&cell| (cell, Sign::Blocked));
        let vanishing =
            self.rules.seats().filter_map(|seat| Some((self.next_to_go(seat)?, Sign::NextToGo)));
        let maybe_forbidden =
            self.size().cells().filter(|&cell| self.is_restricted && self.is_free(cell));
        let forbidden = maybe_forbidden
            .filter_map(|cell| Some((cell, Sign::Forbidden(self.foul(cell)?.reason()))));
        blocked.chain(vanishing).chain(forbidden).collect()
    }

    fn in_line_with(&self, cell: Cell) -> Vec<Cell> {
        let Some(line) = self.rules.line() else { return Vec::new() };
        let length = usize::from(line.length_on(self.rules.size));
        let mut cells = Vec::new();
        for &direction in self.topology.directions() {
            let arm = |direction| self.topology.beyond(cell, direction).take(length - 1);
            let mut others: Vec<Cell> = arm(direction).chain(arm(reversed(direction))).collect();
            // Under `wrap`, the two arms may overlap.
            others.sort_unstable();
            others.dedup();
            let is_long_enough_to_win = others.len() + 1 >= length;
            if is_long_enough_to_win {
                cells.extend(others);
            }
        }
        cells
    }

    fn constraint(&self, seat: Seat) -> Option<String> {
        let role = if self.rules.variations.breaker { role(seat) } else { None };
        self.turn_counter.marks_left_in_words(seat).or(role.map(String::from))
    }

    fn split_first_move<'a>(&self, word: &'a str) -> (&'a str, &'a str) {
        // Where the mover chooses the letter, a move such as `2=O` must not be cut after its digit.
        match self.rules.gravity && self.rules.variations.marks != Marks::Any {
            true => notation::split_column(word, self.size()),
            false => notation::split_cell(word),
        }
    }

    fn parse(&self, text: &str) -> Result<Move, Rejected> {
        self.rules.variations.marks.parse(text, |place| match self.rules.gravity {
            true => {
                notation::parse_cell_or_column(place, self.size(), |column| self.landing(column))
            }
            false => self.size().parse_cell(place),
        })
    }
}
