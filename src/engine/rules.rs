//! What game is being played: validated, immutable data.

use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::family::{BoardKind, Family};
use super::names::{LONGEST_NAME, printable};
use super::variant::{Marks, Turns};
use super::{GridRules, RulesError, Seat, SetUp, Size, WinCondition};

/// The name of a game that was given none.
pub(crate) const UNNAMED: &str = "Custom game";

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
    /// The position at the start, unless that is the family's usual one.
    set_up: Option<SetUp>,
}

impl Rules {
    /// A game of marks on a grid, or the reason why it can't be played. The name is cut to 200
    /// characters, and control characters in it are replaced.
    pub fn grid(name: &str, grid: GridRules) -> Result<Self, RulesError> {
        let name: String = printable(name).chars().take(LONGEST_NAME).collect();
        let name = if name.trim().is_empty() { UNNAMED } else { name.trim() };
        Self::new(name, "", Family::Grid(grid))
    }

    /// Checks that the rules can be played. `name` and `description` must be printable already.
    pub(crate) fn new(name: &str, description: &str, family: Family) -> Result<Self, RulesError> {
        if let Family::Grid(grid) = &family {
            grid.validate()?;
        }
        let (name, description) = (name.to_string(), description.to_string());
        Ok(Self(Arc::new(Definition { name, description, family, set_up: None })))
    }

    /// The same game from another position, or the reason why that can't be played.
    pub(crate) fn starting_from(&self, set_up: SetUp) -> Result<Self, RulesError> {
        if set_up == SetUp::default() {
            return Ok(self.without_set_up());
        }
        set_up.check(self.family())?;
        Ok(Self(Arc::new(Definition { set_up: Some(set_up), ..Definition::clone(&self.0) })))
    }

    /// The same game from the empty board.
    pub(crate) fn without_set_up(&self) -> Self {
        Self(Arc::new(Definition { set_up: None, ..Definition::clone(&self.0) }))
    }

    pub(crate) fn set_up(&self) -> Option<&SetUp> {
        self.0.set_up.as_ref()
    }

    /// Whether the game starts from a position that was set up, or in chess from any but the usual one.
    pub(crate) fn starts_from_a_position(&self) -> bool {
        match self.family() {
            #[cfg(feature = "chess")]
            Family::Chess(chess) => chess.fen().is_some(),
            _ => self.set_up().is_some(),
        }
    }

    /// Whether `other` is the same game from the same start, apart from its name and description.
    pub(crate) fn plays_like(&self, other: &Self) -> bool {
        self.family() == other.family() && self.set_up() == other.set_up()
    }

    /// The game's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// A sentence about the game. It may be empty.
    pub fn description(&self) -> &str {
        &self.0.description
    }

    pub(crate) fn family(&self) -> &Family {
        &self.0.family
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.family().size()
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
        self.board_kind() == BoardKind::Columns
    }

    pub(crate) fn board_kind(&self) -> BoardKind {
        self.family().board_kind()
    }

    /// What a seat is called in this game: "X", or in chess and with stones "Black" or "White".
    pub fn side_name(&self, seat: Seat) -> String {
        match self.board_kind() {
            BoardKind::Pieces if seat == Seat::FIRST => "White".to_string(),
            BoardKind::Pieces => "Black".to_string(),
            _ => self.as_grid().map_or_else(|| seat.to_string(), |grid| grid.side_name(seat)),
        }
    }

    /// The seat with this letter, number or [side's name](Self::side_name), in any letter case.
    pub(crate) fn seat_called(&self, name: &str) -> Option<Seat> {
        let has_the_number = |seat: &Seat| seat.number().to_string() == name.trim();
        self.side_called(name).or_else(|| self.seats().find(has_the_number))
    }

    /// The seat with this letter or side's name. Unlike a seat's number, those can't mean a cell.
    pub(crate) fn side_called(&self, name: &str) -> Option<Seat> {
        self.seats().find(|&seat| {
            let names = [seat.to_string(), self.side_name(seat)];
            names.iter().any(|known| known.eq_ignore_ascii_case(name.trim()))
        })
    }

    /// A few words on how to win: "4 in a row".
    pub fn goal(&self) -> String {
        self.family().goal()
    }

    /// The rules in full, for a player to read. Each item is a sentence or two.
    pub fn explain(&self) -> Vec<String> {
        let start =
            self.set_up().map(|_| "The game starts from a position that was set up.".into());
        self.family().explain().into_iter().chain(start).collect()
    }

    /// Whether the mover chooses between X and O.
    pub(crate) fn has_choice_of_mark(&self) -> bool {
        self.as_grid().is_some_and(|grid| grid.variations.marks == Marks::Any)
    }

    /// Whether each seat places marks of its own.
    pub(crate) fn has_own_marks(&self) -> bool {
        self.as_grid().is_none_or(|grid| grid.variations.marks == Marks::Own)
    }

    pub(crate) fn is_ultimate(&self) -> bool {
        matches!(self.family(), Family::Ultimate)
    }

    pub(crate) fn is_chess(&self) -> bool {
        self.board_kind() == BoardKind::Pieces
    }

    pub(crate) fn as_grid(&self) -> Option<&GridRules> {
        match self.family() {
            Family::Grid(grid) => Some(grid),
            _ => None,
        }
    }

    /// The rules of the grid, if this is a grid game with no layers and no variations. A bot that
    /// is written for one game gets the rules from here, so that it never plays under a rule it
    /// doesn't know.
    pub(crate) fn as_plain_grid(&self) -> Option<&GridRules> {
        self.as_grid().filter(|grid| grid.is_plain())
    }

    /// Whether every turn consists of placing exactly one of the mover's own marks.
    pub(crate) fn is_one_own_mark_a_turn(&self) -> bool {
        match self.as_grid() {
            Some(grid) => {
                grid.variations.marks == Marks::Own && grid.variations.turns == Turns::default()
            }
            // This holds for ultimate, but not for chess.
            None => self.board_kind() != BoardKind::Pieces,
        }
    }

    /// The move number at which the game starts. It is 1 unless a chess position says otherwise.
    pub(crate) fn first_move_number(&self) -> usize {
        match self.family() {
            #[cfg(feature = "chess")]
            Family::Chess(chess) => chess.first_move_number().max(1).into(),
            _ => 1,
        }
    }

    /// The description, or the goal if there is no description.
    pub(crate) fn summary(&self) -> String {
        if self.description().is_empty() { self.goal() } else { self.description().to_string() }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self(Arc::new(Definition {
            name: "Tic-tac-toe".to_string(),
            description: "Fill a row, a column or a diagonal.".to_string(),
            family: Family::Grid(GridRules::new(Size::CLASSIC, WinCondition::side())),
            set_up: None,
        }))
    }
}
