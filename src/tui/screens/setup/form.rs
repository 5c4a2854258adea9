//! The choices on the set-up screen.

use std::num::NonZeroU32;

use crate::controller::around;
use crate::engine::{Length, Rules, Seat, Size};
use crate::rulebook::{TweakError, Tweaks};
use crate::session::{Level, PlayerKind, Swap2};
use crate::table::{SeatChoice, Terms};
use crate::tui::widgets::TextField;

/// Those on offer. The first of each stands for none.
const CLOCKS: [&str; 10] = ["", "1+0", "3+2", "5+3", "10+5", "15+10", "3s", "5s", "10s", "30s"];
const SERIES: [u32; 6] = [0, 2, 3, 4, 5, 10];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    Width,
    Height,
    K,
    /// Whether a longer line counts for nothing.
    Exact,
    Players,
    Kind(Seat),
    Name(Seat),
    Opening,
    Clock,
    Series,
    Start,
    Host,
}

pub(super) struct Form {
    /// The game that the settings below change.
    pub(super) game: Rules,
    width: u8,
    /// Until it is chosen, a square board stays square.
    height: Option<u8>,
    /// Until it is chosen, K is the game's own, or else whatever suits the board.
    k: Option<u8>,
    players: u8,
    pub(super) terms: Terms,
    /// All six, so that taking a seat away for a moment loses nothing.
    pub(super) seats: [(PlayerKind, TextField); Seat::MOST as usize],
}

impl Form {
    pub(super) fn new(game: Rules) -> Self {
        let seats = std::array::from_fn(|_| (PlayerKind::Human, TextField::new("")));
        let (width, height) = (game.size().width(), game.size().height());
        let height = (height != width).then_some(height);
        Self {
            width,
            height,
            k: None,
            terms: Terms::default(),
            players: game.players(),
            game,
            seats,
        }
    }

    pub(super) fn rows(&self) -> Vec<Setting> {
        let grid = [Setting::Width, Setting::Height, Setting::K, Setting::Players]
            .into_iter()
            .filter(|&row| self.number(row).is_some())
            .chain(self.plain_gomoku().map(|_| Setting::Exact));
        let seats = Seat::all().take(self.players.into()).flat_map(|seat| {
            let is_human = self.seats[seat.index()].0 == PlayerKind::Human;
            [Setting::Kind(seat)].into_iter().chain(is_human.then_some(Setting::Name(seat)))
        });
        let may_swap =
            self.players == 2 && Swap2::suits(&self.rules().unwrap_or(self.game.clone()));
        grid.chain(seats)
            .chain(may_swap.then_some(Setting::Opening))
            .chain([Setting::Clock, Setting::Series, Setting::Start, Setting::Host])
            .collect()
    }

    fn size(&self) -> Size {
        let flat = Size::new(self.width, self.height.unwrap_or(self.width));
        flat.and_then(|flat| flat.with_layers(self.game.size().layers()))
            .unwrap_or(self.game.size())
    }

    /// The preset, if this game is made from it.
    fn plain_gomoku(&self) -> Option<Rules> {
        Rules::preset("gomoku").filter(|gomoku| gomoku.name() == self.game.name())
    }

    pub(super) fn is_exact(&self) -> bool {
        self.game.as_grid().and_then(|grid| grid.line()).is_some_and(|line| line.exact)
    }

    fn toggle_exact(&mut self) {
        let tweaks = Tweaks { exact: !self.is_exact(), ..Tweaks::default() };
        if let Some(Ok(game)) = self.plain_gomoku().map(|gomoku| tweaks.apply(&gomoku)) {
            (self.k, self.game) = (self.k(), game);
        }
    }

    fn k(&self) -> Option<u8> {
        let own = match self.game.as_grid()?.line()?.length {
            Length::Cells(length) => length,
            Length::Side => self.lively_k(),
        };
        Some(self.k.unwrap_or(own).min(self.size().longer_side()))
    }

    /// The row's value, if it is a number that this game lets the player change.
    pub(super) fn number(&self, row: Setting) -> Option<u8> {
        self.game.as_grid()?;
        match row {
            Setting::Width => Some(self.size().width()),
            Setting::Height => Some(self.size().height()),
            Setting::K => self.k(),
            Setting::Players => Some(self.players),
            _ => None,
        }
    }

    /// Sets a row to the nearest number that it allows.
    pub(super) fn set(&mut self, row: Setting, number: u8) {
        let has_layers = |&side: &u8| {
            Size::new(side, side)
                .and_then(|flat| flat.with_layers(self.game.size().layers()))
                .is_ok()
        };
        let longest = Size::SIDES.rev().find(has_layers).unwrap_or(*Size::SIDES.end());
        let side = number.clamp(*Size::SIDES.start(), longest);
        match row {
            Setting::Width => self.width = side,
            Setting::Height => self.height = Some(side),
            Setting::K => self.k = Some(number.clamp(2, self.size().longer_side())),
            Setting::Series => self.terms.first_to = NonZeroU32::new(number.into()),
            Setting::Players => self.players = number.clamp(2, Seat::MOST),
            _ => {}
        }
    }

    pub(super) fn step(&mut self, row: Setting, steps: i8) {
        match (row, self.number(row)) {
            (_, Some(number)) => self.set(row, number.saturating_add_signed(steps)),
            (Setting::Exact, _) => self.toggle_exact(),
            (Setting::Opening, _) => self.terms.wants_swap2 = !self.terms.wants_swap2,
            (Setting::Clock, _) => {
                let clocks: Vec<_> = CLOCKS.iter().map(|text| text.parse().ok()).collect();
                self.terms.clock = neighbour(&clocks, &self.terms.clock, steps);
            }
            (Setting::Series, _) => {
                self.terms.first_to =
                    neighbour(&SERIES.map(NonZeroU32::new), &self.terms.first_to, steps)
            }
            (Setting::Kind(seat), _) => {
                let bots = Level::offered().map(PlayerKind::Bot);
                let kinds: Vec<_> = [PlayerKind::Human].into_iter().chain(bots).collect();
                let kind = &mut self.seats[seat.index()].0;
                *kind = neighbour(&kinds, kind, steps);
            }
            _ => {}
        }
    }

    pub(super) fn seat_choices(&self) -> Vec<SeatChoice> {
        let choice = |(kind, name): &(PlayerKind, TextField)| SeatChoice {
            kind: *kind,
            name: name.text().to_string(),
            program: None,
        };
        self.seats[..self.players.into()].iter().map(choice).collect()
    }

    pub(super) fn rules(&self) -> Result<Rules, TweakError> {
        let line = self.game.as_grid().and_then(|grid| grid.line());
        let own_k = line.map(|line| line.length_on(self.size()));
        let in_a_row = self.k().filter(|&k| Some(k) != own_k);
        let (size, players) = (Some(self.size()), Some(self.players));
        Tweaks { size, in_a_row, players, ..Tweaks::default() }.apply(&self.game)
    }

    /// The K that makes the liveliest game of this board and these players.
    fn lively_k(&self) -> u8 {
        match (self.size().shorter_side(), self.players) {
            (..=3, _) | (..=5, 3..) => 3,
            (..=7, _) | (_, 3..) => 4,
            _ => 5,
        }
    }

    /// Why these choices make no game, or a dull one. Only plain K in a row is judged for that.
    pub(super) fn warning(&self) -> Option<String> {
        let rules = match self.rules() {
            Ok(rules) => rules,
            Err(error) => return Some(error.to_string()),
        };
        let grid = rules
            .as_plain_grid()
            .filter(|grid| !grid.gravity && !grid.misere && grid.win.len() == 1)?;
        let (k, lively, size) = (self.k()?, self.lively_k(), grid.size);
        if size.area() < 8 * usize::from(self.players) && self.players > 2 {
            Some(format!("{size} is crowded for {} players; try a larger board.", self.players))
        } else if k == 2 || (k < lively && self.players == 2) {
            Some(format!("With {k} in a row here, the first player wins easily; try {lively}."))
        } else if k > lively + u8::from(size.shorter_side() > 7) {
            Some(format!("With {k} in a row here, nearly every game is a draw; try {lively}."))
        } else {
            None
        }
    }
}

/// The item after `current` or before it, going round at the ends.
fn neighbour<T: Clone + PartialEq>(all: &[T], current: &T, steps: i8) -> T {
    let place = all.iter().position(|item| item == current).unwrap_or(0);
    let step = if steps > 0 { around::next } else { around::previous };
    all[step(place, all.len())].clone()
}
