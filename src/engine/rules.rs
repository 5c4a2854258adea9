//! What game is being played: validated, immutable data.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::win::{Line, Shape};
use super::{Seat, Size, WinCondition};

/// A playable set of rules. Cloning is cheap, and the default is plain tic-tac-toe.
///
/// ```
/// use tictactoe::{GridRules, Rules, Size, WinCondition};
///
/// let grid = GridRules::new(Size::new(7, 6)?, WinCondition::line(4)).gravity(true);
/// assert_eq!(Rules::grid("Connect Four", grid)?.goal(), "4 in a row");
/// # Ok::<(), tictactoe::RulesError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules(Arc<Definition>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Definition {
    name: String,
    description: String,
    family: Family,
}

/// Games that share their way of moving, with what differs between them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Grid(GridRules),
}

impl Rules {
    /// A game of marks on a grid, or the reason why it can't be played.
    pub fn grid(name: &str, grid: GridRules) -> Result<Self, RulesError> {
        Self::new(name, "", Family::Grid(grid))
    }

    pub(crate) fn new(name: &str, description: &str, family: Family) -> Result<Self, RulesError> {
        match &family {
            Family::Grid(grid) => grid.validate()?,
        }
        let (name, description) = (name.to_string(), description.to_string());
        Ok(Self(Arc::new(Definition { name, description, family })))
    }

    /// The game's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// A sentence about the game, or nothing.
    pub fn description(&self) -> &str {
        &self.0.description
    }

    pub(crate) fn family(&self) -> &Family {
        &self.0.family
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        match self.family() {
            Family::Grid(grid) => grid.size,
        }
    }

    /// The number of seats.
    pub fn players(&self) -> u8 {
        self.as_grid().map_or(2, |grid| grid.players)
    }

    /// The seats, in turn order.
    pub fn seats(&self) -> impl Iterator<Item = Seat> + Clone + use<> {
        Seat::all().take(self.players().into())
    }

    /// Whether marks fall to the lowest free cell of their column.
    pub fn has_gravity(&self) -> bool {
        self.as_grid().is_some_and(|grid| grid.gravity)
    }

    /// What a seat is called in this game: "X", or "White".
    pub fn side_name(&self, seat: Seat) -> String {
        seat.to_string()
    }

    /// A few words on how to win: "4 in a row".
    pub fn goal(&self) -> String {
        match self.family() {
            Family::Grid(grid) if grid.misere => format!("avoid {}", grid.conditions()),
            Family::Grid(grid) => grid.conditions(),
        }
    }

    /// The rules in full, a sentence or two to an item.
    pub fn explain(&self) -> Vec<String> {
        match self.family() {
            Family::Grid(grid) => grid.explain(),
        }
    }

    pub(crate) fn as_grid(&self) -> Option<&GridRules> {
        match self.family() {
            Family::Grid(grid) => Some(grid),
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self(Arc::new(Definition {
            name: "Tic-tac-toe".to_string(),
            description: "Fill a row, a column or a diagonal.".to_string(),
            family: Family::Grid(GridRules::new(Size::CLASSIC, WinCondition::side())),
        }))
    }
}

/// A draft of the rules of a grid game, for [`Rules::grid`] to check.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct GridRules {
    pub(crate) size: Size,
    pub(crate) players: u8,
    pub(crate) gravity: bool,
    pub(crate) misere: bool,
    pub(crate) win: Vec<WinCondition>,
}

impl GridRules {
    /// It bounds the cost of a move, for the referee and the bots.
    const MOST_CONDITIONS: usize = 8;

    /// Two players, and one way to win.
    pub fn new(size: Size, win: WinCondition) -> Self {
        Self { size, players: 2, gravity: false, misere: false, win: vec![win] }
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

    fn validate(&self) -> Result<(), RulesError> {
        if !(2..=Seat::MOST).contains(&self.players) {
            return Err(RulesError::Players(self.players.into()));
        }
        if !(1..=Self::MOST_CONDITIONS).contains(&self.win.len()) {
            return Err(RulesError::Conditions(self.win.len()));
        }
        self.win.iter().try_for_each(|condition| condition.strategy().check_fit(self.size))
    }

    fn conditions(&self) -> String {
        let goals = self.win.iter().map(|condition| condition.strategy().goal(self.size));
        goals.collect::<Vec<_>>().join(" or ")
    }

    fn explain(&self) -> Vec<String> {
        let moving = match self.gravity {
            true => "Take turns to drop a mark into a column. It falls to the lowest free cell.",
            false => "Take turns to put your mark on a free cell.",
        };
        let goal = self.conditions();
        let ending = match (self.misere, self.players) {
            (false, _) => format!("The first to make {goal} wins."),
            (true, 2) => format!("Whoever makes {goal} loses."),
            (true, _) => format!("Whoever makes {goal} drops out. The last player left wins."),
        };
        let mut sentences = vec![moving.to_string(), ending];
        for note in self.win.iter().map(|condition| condition.strategy().note().to_string()) {
            if !sentences.contains(&note) {
                sentences.push(note);
            }
        }
        sentences.push("A full board with no winner is a draw.".to_string());
        sentences
    }
}

/// Why a set of rules can't be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// This text is not a size.
    #[error("\"{0}\" is not a size; give one like 4 or 7x6")]
    NotASize(String),
    /// This side is too short or too long.
    #[error("a board's side can't be {0}; use {min} to {max}", min = Size::SIDES.start(), max = Size::SIDES.end())]
    Side(String),
    /// Too few players, or too many.
    #[error("the number of players can't be {0}; use 2 to {most}", most = Seat::MOST)]
    Players(usize),
    /// No win condition, or too many.
    #[error("a game can't have {0} win conditions; give 1 to {most}", most = GridRules::MOST_CONDITIONS)]
    Conditions(usize),
    /// The first move would end the game.
    #[error("a line of {0} is too short; use {least} or more", least = Line::SHORTEST)]
    LineTooShort(u8),
    /// A line of this length doesn't fit a board of this size.
    #[error("a line of {0} doesn't fit on a {1} board; use {most} or less", most = .1.longer_side())]
    LineTooLong(u8, Size),
    /// A shape's picture holds this character.
    #[error("a shape can't hold {0:?}; draw it with X for a mark and . for any cell")]
    ShapeSymbol(char),
    /// A shape has fewer than two marks.
    #[error("a shape needs at least two marks; draw each as X")]
    ShapeTooSmall,
    /// A shape is over the limit for any board.
    #[error("this shape is too large; keep it within {most}×{most} cells", most = Shape::WIDEST)]
    ShapeTooWide,
    /// A shape of this width and height doesn't fit a board of this size.
    #[error("a {0}×{1} shape doesn't fit on a {2} board; use a smaller shape or a larger board")]
    ShapeTooBig(usize, usize, Size),
}
