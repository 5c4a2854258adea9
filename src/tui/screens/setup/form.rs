//! The choices on the set-up screen, which always make a playable game.

use crate::engine::{Game, GridRules, Rules, RulesError, Seat, Size, WinCondition};
use crate::player::{Level, PlayerKind};
use crate::table::SeatChoice;
use crate::tui::widgets::field::Field;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Row {
    /// The width, with the height while the board is square.
    Size,
    Height,
    K,
    Players,
    Kind(Seat),
    Name(Seat),
    Start,
}

pub(super) struct Form {
    size: Size,
    /// Until it is chosen, K follows the board.
    in_a_row: Option<u8>,
    players: u8,
    /// All six, so that taking a seat away for a moment loses nothing.
    pub(super) seats: [(PlayerKind, Field); Seat::MOST as usize],
}

impl Form {
    pub(super) fn new() -> Self {
        let seats = std::array::from_fn(|_| (PlayerKind::Human, Field::new("")));
        Self { size: Size::CLASSIC, in_a_row: None, players: 2, seats }
    }

    pub(super) fn rows(&self) -> Vec<Row> {
        let seats = Seat::all()
            .take(self.players.into())
            .flat_map(|seat| [Row::Kind(seat), Row::Name(seat)]);
        [Row::Size, Row::Height, Row::K, Row::Players]
            .into_iter()
            .chain(seats)
            .chain([Row::Start])
            .collect()
    }

    fn in_a_row(&self) -> u8 {
        self.in_a_row.unwrap_or(self.lively_k()).min(self.size.longer_side())
    }

    /// The row's value, if it is a number.
    pub(super) fn number(&self, row: Row) -> Option<u8> {
        match row {
            Row::Size => Some(self.size.width()),
            Row::Height => Some(self.size.height()),
            Row::K => Some(self.in_a_row()),
            Row::Players => Some(self.players),
            _ => None,
        }
    }

    /// Sets a row to the nearest number that it allows.
    pub(super) fn set(&mut self, row: Row, number: u8) {
        let side = number.clamp(*Size::SIDES.start(), *Size::SIDES.end());
        let (width, height) = (self.size.width(), self.size.height());
        match row {
            Row::Size => {
                self.size = Size::new(side, if width == height { side } else { height })
                    .unwrap_or(self.size)
            }
            Row::Height => self.size = Size::new(width, side).unwrap_or(self.size),
            Row::K => self.in_a_row = Some(number.clamp(2, self.size.longer_side())),
            Row::Players => self.players = number.clamp(2, Seat::MOST),
            _ => {}
        }
    }

    pub(super) fn step(&mut self, row: Row, steps: i8) {
        if let Some(number) = self.number(row) {
            self.set(row, number.saturating_add_signed(steps));
        } else if let Row::Kind(seat) = row {
            let bots = Level::ALL.iter().copied().map(PlayerKind::Bot);
            let kinds: Vec<_> = [PlayerKind::Human].into_iter().chain(bots).collect();
            let kind = &mut self.seats[seat.index()].0;
            *kind = neighbour(&kinds, kind, steps);
        }
    }

    pub(super) fn size(&self) -> Size {
        self.size
    }

    pub(super) fn seat_choices(&self) -> Vec<SeatChoice> {
        let choice = |(kind, name): &(PlayerKind, Field)| SeatChoice {
            kind: *kind,
            name: name.text().to_string(),
        };
        self.seats[..self.players.into()].iter().map(choice).collect()
    }

    pub(super) fn game(&self) -> Result<Game, RulesError> {
        let grid =
            GridRules::new(self.size, WinCondition::line(self.in_a_row())).players(self.players);
        Rules::grid(Rules::default().name(), grid).map(Game::new)
    }

    /// The K that makes the liveliest game of this board and these players.
    fn lively_k(&self) -> u8 {
        match (self.size.shorter_side(), self.players) {
            (..=3, _) | (..=7, 3..) => 3,
            (..=7, _) | (_, 3..) => 4,
            _ => 5,
        }
    }

    /// Why these choices make a dull game, if they do.
    pub(super) fn warning(&self) -> Option<String> {
        let (k, lively, side) = (self.in_a_row(), self.lively_k(), self.size.shorter_side());
        if self.size.area() < 8 * usize::from(self.players) && self.players > 2 {
            Some(format!(
                "{} is crowded for {} players; try a larger board.",
                self.size, self.players
            ))
        } else if k == 2 || (k < lively && self.players == 2) {
            Some(format!("With {k} in a row here, the first player wins easily; try {lively}."))
        } else if k > lively + u8::from(side > 7) {
            Some(format!("With {k} in a row here, nearly every game is a draw; try {lively}."))
        } else {
            None
        }
    }
}

/// The item after `current` or before it, going round at the ends.
fn neighbour<T: Clone + PartialEq>(all: &[T], current: &T, steps: i8) -> T {
    let place = all.iter().position(|item| item == current).unwrap_or(0);
    all[(place + if steps > 0 { 1 } else { all.len() - 1 }) % all.len()].clone()
}
