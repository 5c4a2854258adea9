//! The rules of a grid game: its settings, their validation, and their explanation for players.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};

use super::variant::{self, Marks, Variations};
use super::win::{Kind, Line};
use super::{RulesError, Seat, Size, WinCondition};

/// A draft of the rules of a grid game, for [`Rules::grid`](super::Rules::grid) to check.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct GridRules {
    pub(crate) size: Size,
    pub(crate) players: u8,
    pub(crate) gravity: bool,
    pub(crate) misere: bool,
    /// The win conditions. Meeting any one of them is enough.
    pub(crate) win: Vec<WinCondition>,
    pub(crate) variations: Variations,
}

impl GridRules {
    /// The most win conditions in a game. Every move is checked against each condition, so this
    /// bounds the cost of a move.
    pub(crate) const MOST_CONDITIONS: usize = 8;

    /// The most marks in all of a game's shapes together, which also bounds the cost of a move.
    pub(crate) const MOST_SHAPE_MARKS: usize = 64;

    /// A game for two players, with one way to win.
    pub fn new(size: Size, win: WinCondition) -> Self {
        Self {
            size,
            players: 2,
            gravity: false,
            misere: false,
            win: vec![win],
            variations: Variations::default(),
        }
    }

    /// Sets the number of players, from 2 to 6.
    pub fn players(self, players: u8) -> Self {
        Self { players, ..self }
    }

    /// Sets whether marks fall to the lowest free cell of their column.
    pub fn gravity(self, gravity: bool) -> Self {
        Self { gravity, ..self }
    }

    /// Sets whether meeting a condition puts a player out, so that the last one left wins.
    pub fn misere(self, misere: bool) -> Self {
        Self { misere, ..self }
    }

    /// Adds another way to win.
    pub fn or(mut self, win: WinCondition) -> Self {
        self.win.push(win);
        self
    }

    /// Whether the game has no layers, and none of the [`Variations`].
    pub(crate) fn is_plain(&self) -> bool {
        !self.size.is_layered() && self.variations == Variations::default()
    }

    /// Whether the game is played with black and white stones, as gomoku is.
    pub(crate) fn has_stones(&self) -> bool {
        const SMALLEST_SIDE: u8 = 11;
        let is_like_gomoku = self.players == 2
            && self.variations.marks == Marks::Own
            && !self.gravity
            && !self.size.is_layered();
        self.variations.renju || (is_like_gomoku && self.size.shorter_side() >= SMALLEST_SIDE)
    }

    /// What a seat is called: "Black" or "White" with stones, and otherwise by its letter.
    pub(crate) fn side_name(&self, seat: Seat) -> String {
        match seat {
            _ if !self.has_stones() => format!("{seat}"),
            Seat::FIRST => "Black".into(),
            _ => "White".into(),
        }
    }

    pub(crate) fn seats(&self) -> impl Iterator<Item = Seat> + use<> {
        Seat::all().take(self.players.into())
    }

    /// Whether a run must be exactly as long as `line`, and no longer. `letter` says whose marks
    /// the run is made of, which matters because renju asks for an exact line from X alone.
    pub(crate) fn is_exact_for(&self, line: Line, letter: Seat) -> bool {
        line.exact || (self.variations.renju && letter == Seat::FIRST)
    }

    /// The first condition that is a line.
    pub(crate) fn line(&self) -> Option<Line> {
        self.win.iter().find_map(|condition| match condition.0 {
            Kind::Line(line) => Some(line),
            _ => None,
        })
    }

    /// The picture of each condition that is a shape.
    pub(crate) fn shapes(&self) -> impl Iterator<Item = &[String]> {
        self.win.iter().filter_map(|condition| match &condition.0 {
            Kind::Shape(shape) => Some(shape.rows()),
            _ => None,
        })
    }

    pub(super) fn validate(&self) -> Result<(), RulesError> {
        if !(2..=Seat::MOST).contains(&self.players) {
            return Err(RulesError::Players(self.players.into()));
        }
        if !(1..=Self::MOST_CONDITIONS).contains(&self.win.len()) {
            return Err(RulesError::Conditions(self.win.len()));
        }
        let shape_marks: usize = self.shapes().flatten().map(|row| row.matches('X').count()).sum();
        if shape_marks > Self::MOST_SHAPE_MARKS {
            return Err(RulesError::ShapesTooHeavy);
        }
        self.win.iter().try_for_each(|condition| condition.as_dyn().check_fit(self.size))?;
        variant::check_combinations(self)
    }

    /// The win conditions in words: "4 in a row or a 2×2 block".
    pub(super) fn conditions_in_words(&self) -> String {
        let goals = self.win.iter().map(|condition| condition.as_dyn().goal(self.size));
        goals.collect::<Vec<_>>().join(" or ")
    }

    /// The rules in full, as sentences for the help.
    pub(super) fn explain(&self) -> Vec<String> {
        let mut sentences = vec![self.explain_moving(), self.explain_winning()];
        // A variant leaves out what every player knows about lines, so that its own rules stand
        // out.
        let needs_a_note =
            |condition: &&WinCondition| self.is_plain() || matches!(condition.0, Kind::Shape(_));
        for condition in self.win.iter().filter(needs_a_note) {
            let note = condition.as_dyn().note().to_string();
            if !sentences.contains(&note) {
                sentences.push(note);
            }
        }
        sentences.extend(self.variations.explain(self.size));
        if self.is_plain() || self.fills_up_despite_keep() {
            sentences.push("A full board with no winner is a draw.".to_string());
        }
        sentences
    }

    fn explain_moving(&self) -> String {
        let marks = self.variations.marks;
        match (self.gravity, marks) {
            (true, Marks::Own) => {
                "Take turns to drop a mark into a column. It falls to the lowest free cell.".into()
            }
            (true, _) => format!("Take turns to drop {} into a column.", marks.what_is_placed()),
            (false, _) => format!("Take turns to put {} on a free cell.", marks.what_is_placed()),
        }
    }

    fn explain_winning(&self) -> String {
        let Variations { marks, breaker, .. } = self.variations;
        let mut goal = self.conditions_in_words();
        if marks == Marks::Any {
            goal += " of one mark";
        }
        match (self.misere, self.players) {
            _ if breaker => format!(
                "X plays for order, and wins by {goal}, whoever makes it. \
                 O plays for chaos, and wins by a full board."
            ),
            (false, _) if marks != Marks::Own => format!("Whoever completes {goal} wins."),
            (false, _) => format!("The first to make {goal} wins."),
            (true, 2) => format!("Whoever makes {goal} loses."),
            (true, _) => format!("Whoever makes {goal} drops out. The last player left wins."),
        }
    }

    /// Whether the seats have a limited number of marks (`keep`), and yet enough to fill the board.
    fn fills_up_despite_keep(&self) -> bool {
        self.variations.keep.is_some_and(|keep| {
            let most_marks = usize::from(keep) * usize::from(self.players);
            most_marks + self.variations.blocked.len() >= self.size.area()
        })
    }
}
