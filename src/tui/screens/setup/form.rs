//! The choices on the options screen, and the rules that they make. K is the number of marks in a
//! row that wins.

use std::num::NonZeroU32;

use crate::engine::{GridRules, Length, Rules, Seat, Size};
use crate::rulebook::{TweakError, Tweaks};
use crate::session::{Level, PlayerKind, Swap2};
use crate::table::{SeatChoice, Terms};
use crate::tui::cyclic_index;
use crate::tui::widgets::TextField;

/// The time controls on offer. "3+2" is three minutes and two more seconds after each move, "5s" is
/// five seconds for each move, and the empty text stands for no clock.
const CLOCKS: [&str; 10] = ["", "1+0", "3+2", "5+3", "10+5", "15+10", "3s", "5s", "10s", "30s"];
/// The numbers of wins that a series can be played to. 0 stands for no series.
const SERIES: [u32; 6] = [0, 2, 3, 4, 5, 10];

/// A board with fewer cells than this for each of three or more players is called crowded.
const MIN_CELLS_PER_PLAYER: usize = 8;

/// A row of the form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    Width,
    Height,
    InARow,
    /// Whether a line must have exactly K marks to win.
    Exact,
    Players,
    /// Whether a person or a bot takes the seat.
    PlayerKind(Seat),
    Name(Seat),
    /// Whether the game opens by swap2, in which the players choose sides after the first marks.
    Opening,
    Clock,
    Series,
    /// The button that starts the game on this machine.
    Start,
    /// The button that hosts the game online.
    Host,
}

pub(super) struct Form {
    /// The game as the menu offers it. The options are remembered for this game alone.
    pub(super) game: Rules,
    /// The rules to which the choices below are applied.
    pub(super) base_rules: Rules,
    width: u8,
    /// `None` keeps the board square, until the player chooses a height.
    height: Option<u8>,
    /// `None` until the player chooses K. Until then it is the game's own, or else what suits the
    /// board.
    k: Option<u8>,
    players: u8,
    /// The rows that the player has changed on this visit. They don't vanish if they are changed back.
    changed_rows: Vec<Setting>,
    /// The clock, the series and the opening.
    pub(super) terms: Terms,
    /// Every possible seat, so that lowering the number of players for a moment loses nothing.
    pub(super) seats: [SeatFields; Seat::MOST as usize],
}

pub(super) struct SeatFields {
    pub(super) kind: PlayerKind,
    pub(super) name: TextField,
}

impl Form {
    pub(super) fn new(game: &Rules, base_rules: Rules) -> Self {
        let seats = std::array::from_fn(|_| SeatFields {
            kind: PlayerKind::Human,
            name: TextField::new(""),
        });
        let (width, height) = (base_rules.size().width(), base_rules.size().height());
        let height = (height != width).then_some(height);
        let players = base_rules.players();
        Self {
            game: game.clone(),
            base_rules,
            width,
            height,
            k: None,
            players,
            changed_rows: Vec::new(),
            terms: Terms::default(),
            seats,
        }
    }

    /// The rows that suit this game and these players, in order.
    pub(super) fn rows(&self) -> Vec<Setting> {
        let seats = Seat::all().take(self.players.into()).flat_map(|seat| {
            let is_human = self.seats[seat.index()].kind == PlayerKind::Human;
            [Setting::PlayerKind(seat)].into_iter().chain(is_human.then_some(Setting::Name(seat)))
        });
        let about_the_game = [
            Setting::Width,
            Setting::Height,
            Setting::InARow,
            Setting::Players,
            Setting::Exact,
            Setting::Opening,
        ];
        seats
            .chain([Setting::Series, Setting::Clock])
            .chain(about_the_game.into_iter().filter(|&row| self.suits(row)))
            .chain([Setting::Start, Setting::Host])
            .collect()
    }

    /// Whether the game has a use for a row. A game with stones has its own line, two players and a
    /// square board, and only such a game is opened by swap2. A row that has been changed stays.
    fn suits(&self, row: Setting) -> bool {
        let has_stones = |rules: &Rules| rules.as_grid().is_some_and(GridRules::has_stones);
        let (has_letters, rules) =
            (!has_stones(&self.game), self.rules().unwrap_or(self.base_rules.clone()));
        let is_changed = self.changed_rows.contains(&row)
            || self.number(row) != Self::new(&self.game, self.game.clone()).number(row);
        match row {
            Setting::Exact => self.gomoku_preset().is_some(),
            Setting::Opening => {
                Swap2::suits(&rules) && (has_stones(&rules) || self.terms.wants_swap2 || is_changed)
            }
            _ if self.number(row).is_none() => false,
            Setting::Height => has_letters || self.height.is_some(),
            Setting::InARow => has_letters || is_changed,
            Setting::Players => {
                let for_three = Tweaks { players: Some(3), ..Tweaks::default() }.apply(&self.game);
                (has_letters && for_three.is_ok()) || is_changed
            }
            _ => true,
        }
    }

    fn size(&self) -> Size {
        let flat = Size::new(self.width, self.height.unwrap_or(self.width));
        flat.and_then(|flat| flat.with_layers(self.base_rules.size().layers()))
            .unwrap_or(self.base_rules.size())
    }

    /// The gomoku preset, if this game is gomoku. Only gomoku offers the choice of an exact line.
    fn gomoku_preset(&self) -> Option<Rules> {
        Rules::preset("gomoku").filter(|gomoku| gomoku.name() == self.base_rules.name())
    }

    pub(super) fn is_exact(&self) -> bool {
        self.base_rules.as_grid().and_then(|grid| grid.line()).is_some_and(|line| line.exact)
    }

    fn toggle_exact(&mut self) {
        let tweaks = Tweaks { exact: !self.is_exact(), ..Tweaks::default() };
        // A tweak can make a line exact but can't undo that, so start again from the preset. K is
        // noted first, because the preset's own K may differ from the one in view.
        if let Some(Ok(rules)) = self.gomoku_preset().map(|gomoku| tweaks.apply(&gomoku)) {
            (self.k, self.base_rules) = (self.k(), rules);
        }
    }

    /// The K in view, or `None` for a game that isn't won by a line on a grid.
    fn k(&self) -> Option<u8> {
        let own = match self.base_rules.as_grid()?.line()?.length {
            Length::Cells(length) => length,
            Length::Side => self.recommended_k(),
        };
        Some(self.k.unwrap_or(own).min(self.size().longer_side()))
    }

    /// The row's value, if it is a number that this game lets the player change.
    pub(super) fn number(&self, row: Setting) -> Option<u8> {
        self.base_rules.as_grid()?;
        match row {
            Setting::Width => Some(self.size().width()),
            Setting::Height => Some(self.size().height()),
            Setting::InARow => self.k(),
            Setting::Players => Some(self.players),
            _ => None,
        }
    }

    /// Sets a row to the nearest number that it allows.
    pub(super) fn set(&mut self, row: Setting, number: u8) {
        self.changed_rows.push(row);
        // A board with several layers has a lower limit on its sides.
        let is_valid_side = |&side: &u8| {
            Size::new(side, side)
                .and_then(|flat| flat.with_layers(self.base_rules.size().layers()))
                .is_ok()
        };
        let longest = Size::SIDES.rev().find(is_valid_side).unwrap_or(*Size::SIDES.end());
        let side = number.clamp(*Size::SIDES.start(), longest);
        match row {
            Setting::Width => self.width = side,
            Setting::Height => self.height = Some(side),
            Setting::InARow => self.k = Some(number.clamp(2, self.size().longer_side())),
            Setting::Series => self.terms.first_to = NonZeroU32::new(number.into()),
            Setting::Players => self.players = number.clamp(2, Seat::MOST),
            _ => {}
        }
    }

    /// Changes a row's value: a number by `steps`, and anything else to the next or previous
    /// choice.
    pub(super) fn step(&mut self, row: Setting, steps: i8) {
        self.changed_rows.push(row);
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
            (Setting::PlayerKind(seat), _) => {
                let bots = Level::offered().map(PlayerKind::Bot);
                let kinds: Vec<_> = [PlayerKind::Human].into_iter().chain(bots).collect();
                let kind = &mut self.seats[seat.index()].kind;
                *kind = neighbour(&kinds, kind, steps);
            }
            _ => {}
        }
    }

    pub(super) fn seat_choices(&self) -> Vec<SeatChoice> {
        let choice = |SeatFields { kind, name }: &SeatFields| SeatChoice {
            kind: *kind,
            name: name.text().to_string(),
            program: None,
        };
        self.seats[..self.players.into()].iter().map(choice).collect()
    }

    pub(super) fn rules(&self) -> Result<Rules, TweakError> {
        let line = self.base_rules.as_grid().and_then(|grid| grid.line());
        let own_k = line.map(|line| line.length_on(self.size()));
        // K is tweaked only if it differs from what the base rules would give on this board.
        let in_a_row = self.k().filter(|&k| Some(k) != own_k);
        let (size, players) = (Some(self.size()), Some(self.players));
        Tweaks { size, in_a_row, players, ..Tweaks::default() }.apply(&self.base_rules)
    }

    /// The K that gives a good game on this board with this many players: neither an easy win nor a
    /// certain draw.
    fn recommended_k(&self) -> u8 {
        match (self.size().shorter_side(), self.players) {
            (..=3, _) | (..=5, 3..) => 3,
            (..=7, _) | (_, 3..) => 4,
            _ => 5,
        }
    }

    /// Why these choices make an invalid game, or a dull one. Only a plain game of K in a row is
    /// tested for dullness.
    pub(super) fn warning(&self) -> Option<String> {
        let rules = match self.rules() {
            Ok(rules) => rules,
            Err(error) => return Some(error.to_string()),
        };
        let grid = rules
            .as_plain_grid()
            .filter(|grid| !grid.gravity && !grid.misere && grid.win.len() == 1)?;
        let (k, recommended, size) = (self.k()?, self.recommended_k(), grid.size);
        // On a large board, one more than the recommended K still gives a good game.
        let longest_good_k = if size.shorter_side() > 7 { recommended + 1 } else { recommended };
        if self.players > 2 && size.area() < MIN_CELLS_PER_PLAYER * usize::from(self.players) {
            Some(format!("{size} is crowded for {} players; try a larger board.", self.players))
        } else if k == 2 || (k < recommended && self.players == 2) {
            Some(format!(
                "With {k} in a row here, the first player wins easily; try {recommended}."
            ))
        } else if k > longest_good_k {
            Some(format!("With {k} in a row here, nearly every game is a draw; try {recommended}."))
        } else {
            None
        }
    }
}

/// The item after `current`, or before it if `steps` is negative. The ends wrap round.
fn neighbour<T: Clone + PartialEq>(all: &[T], current: &T, steps: i8) -> T {
    let index = all.iter().position(|item| item == current).unwrap_or(0);
    let step = if steps > 0 { cyclic_index::next } else { cyclic_index::previous };
    all[step(index, all.len())].clone()
}
