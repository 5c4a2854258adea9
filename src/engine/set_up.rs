//! A position from which a grid game starts, in place of the empty board.
//!
//! No moves need lead to it, so one side may have any number of marks more than the other. It is
//! part of the [`Rules`], as a chess game's FEN is, and goes wherever they go.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::position::Position;
use super::variant::{Marks, Variant};
use super::{Cell, Family, GridRules, Rules, RulesError, Seat};

/// The marks that are on the board before the first move, and the seat that makes that move. The
/// default is the usual start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SetUp {
    /// The letter on each cell. It is given as the seat that has that letter.
    pub(crate) marks: BTreeMap<Cell, Seat>,
    /// The seat that is to move. It has a whole turn to play.
    pub(crate) mover: Seat,
}

impl Default for SetUp {
    fn default() -> Self {
        Self { marks: BTreeMap::new(), mover: Seat::FIRST }
    }
}

impl SetUp {
    /// With more marks than this, the rules would not fit in a message to a server.
    pub(crate) const MOST_MARKS: usize = 1_000;

    pub(crate) fn cells_of(&self, letter: Seat) -> impl Iterator<Item = Cell> {
        self.marks.iter().filter(move |&(_, &other)| other == letter).map(|(&cell, _)| cell)
    }

    /// The rules of the grid, if its marks and the seat to move are all there is to a position of
    /// this game. Otherwise the reason why they aren't.
    pub(crate) fn grid_of(family: &Family) -> Result<&GridRules, RulesError> {
        let why = match family {
            Family::Grid(grid) if grid.variations.keep.is_none() => return Ok(grid),
            Family::Grid(_) => "marks vanish in the order in which they were placed",
            Family::Ultimate => "the last move decides where the next must be",
            #[cfg(feature = "chess")]
            Family::Chess(_) => "its position is given as a FEN",
        };
        Err(RulesError::SetUp(format!("this game takes no set-up marks, since {why}")))
    }

    /// Refuses a position from which the game can't be played.
    pub(super) fn check(&self, family: &Family) -> Result<(), RulesError> {
        let grid = Self::grid_of(family)?;
        self.check_marks(grid).and_then(|()| self.check_board(grid)).map_err(RulesError::SetUp)
    }

    fn check_marks(&self, grid: &GridRules) -> Result<(), String> {
        if self.marks.len() > Self::MOST_MARKS {
            return Err(format!("it has over {} marks", Self::MOST_MARKS));
        } else if self.mover.number() > grid.players {
            return Err(format!("{} can't move, since this game has no such player", self.mover));
        }
        let letters = if grid.variations.marks == Marks::Shared { 1 } else { grid.players };
        for (&cell, &letter) in &self.marks {
            if !grid.size.contains(cell) {
                return Err(format!("{cell} is not on a {} board", grid.size));
            } else if grid.variations.blocked.contains(&cell) {
                return Err(format!("{cell} is blocked"));
            } else if letter.number() > letters {
                return Err(format!("{cell} holds {letter}, which this game doesn't have"));
            }
        }
        Ok(())
    }

    fn check_board(&self, grid: &GridRules) -> Result<(), String> {
        // A variant's board plays plain rules too, and can find a line through any of its marks.
        let mut board = Variant::new(grid.clone());
        board.set_up(self);
        if let Some(cell) = self.marks.keys().find(|&&cell| !board.is_supported(cell)) {
            return Err(format!("the disc on {cell} is floating; fill the cells under it"));
        }
        let has_line =
            |&letter: &Seat| self.cells_of(letter).any(|cell| board.completes(cell, letter));
        let complete =
            Vec::from_iter(grid.seats().filter(has_line).map(|letter| grid.side_name(letter)));
        let mut moves = Vec::new();
        board.moves(&mut moves);
        match &complete[..] {
            [] if moves.is_empty() => Err("no move is left to play".to_string()),
            [] => Ok(()),
            [side] => Err(format!("{side} has {} already", grid.conditions_in_words())),
            sides => {
                Err(format!("{} each have {}", sides.join(" and "), grid.conditions_in_words()))
            }
        }
    }
}

impl Rules {
    /// Whether the game starts with more marks of one seat than of another.
    pub(crate) fn has_head_start(&self) -> bool {
        self.set_up().is_some_and(|set_up| {
            let count = |seat| set_up.cells_of(seat).count();
            self.has_own_marks() && self.seats().any(|seat| count(seat) != count(Seat::FIRST))
        })
    }
}
