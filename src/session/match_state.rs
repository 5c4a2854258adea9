//! What a session keeps beside its game: the score, the series, the clocks, the adaptive bots'
//! strength and the swap2 opening.

use alloc::vec::Vec;
use core::num::NonZeroU32;

use super::clock::{Clocks, TimeControl, all_have_moved};
use super::swap2::Swap2;
use super::{Level, Player, PlayerKind, Rung};
use crate::engine::{Event, Game, Rules, Seat, Status};

/// The state of a match, which is the run of games in one session. The default has no score, no
/// series and no clock.
///
/// The stored score leaves out the current game. [`Self::wins`] and [`Self::draws`] add its result,
/// so undoing a win takes the point back.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct MatchState {
    /// Each seat's wins in the games before this one. A seat beyond the list's end has none.
    pub(crate) earlier_wins: Vec<u32>,
    pub(crate) earlier_draws: u32,
    /// The number of wins that takes the series, if one is being played.
    pub(crate) first_to: Option<NonZeroU32>,
    pub(crate) clocks: Option<Clocks>,
    /// How well the adaptive bots play in this game. It has no effect if none is seated.
    pub(crate) rung: Rung,
    /// How far this game's opening has come, if the games open by swap2.
    pub(crate) swap2: Option<Swap2>,
    /// The place of the first seat's player. See [`Self::place_of`].
    pub(crate) first_place: usize,
}

impl MatchState {
    /// The state before the first game of a match.
    pub(crate) fn new(
        clock: Option<TimeControl>,
        first_to: Option<NonZeroU32>,
        game: &Game,
    ) -> Self {
        let clocks = clock.map(|control| Clocks::new(control, game.rules().players().into()));
        Self { first_to, clocks, ..Self::default() }
    }

    pub(crate) fn earlier_wins_of(&self, seat: Seat) -> u32 {
        self.earlier_wins.get(seat.index()).copied().unwrap_or(0)
    }

    /// The wins of `seat`, counting the current `game` if it has won that.
    pub(crate) fn wins(&self, seat: Seat, game: &Game) -> u32 {
        self.earlier_wins_of(seat).saturating_add((game.status().winner() == Some(seat)).into())
    }

    /// The draws, counting the current `game` if that is one.
    pub(crate) fn draws(&self, game: &Game) -> u32 {
        self.earlier_draws.saturating_add(matches!(game.status(), Status::Drawn(_)).into())
    }

    pub(crate) fn has_earlier_games(&self) -> bool {
        self.earlier_draws > 0 || self.earlier_wins.iter().any(|&wins| wins > 0)
    }

    pub(crate) fn series_winner(&self, game: &Game) -> Option<Seat> {
        let needed = self.first_to?.get();
        game.status().winner().filter(|&seat| self.wins(seat, game) >= needed)
    }

    /// Whether there is a series, and nobody has won it yet.
    pub(crate) fn has_open_series(&self, game: &Game) -> bool {
        self.first_to.is_some() && self.series_winner(game).is_none()
    }

    pub(crate) fn control(&self) -> Option<TimeControl> {
        self.clocks.as_ref().map(|clocks| clocks.control)
    }

    /// Adjusts the clocks for an event that has just happened to `game`. They are left alone until
    /// the players have taken their sides in a swap2 opening.
    pub(super) fn update_clocks(&mut self, event: Event, game: &Game) {
        if let Some(clocks) = &mut self.clocks
            && self.swap2.is_none_or(Swap2::is_settled)
        {
            clocks.update(event, game);
        }
    }

    /// Whether a clock was running after the first `steps` steps of `game`.
    pub(crate) fn was_clock_running(&self, game: &Game, steps: usize) -> bool {
        self.clocks.is_some()
            && self.swap2.is_none_or(Swap2::is_settled)
            && all_have_moved(game, steps)
    }

    pub(super) fn is_swapped(&self) -> bool {
        self.swap2.is_some_and(Swap2::is_swapped)
    }

    /// How many seats the players move up for the next game, so that they take turns to open.
    /// If the players changed seats in a swap2 opening, the player who is to open next has the
    /// first seat already. And whoever was given a head start keeps it.
    pub(crate) fn seats_up(&self, rules: &Rules) -> usize {
        if self.is_swapped() || rules.has_head_start() { 0 } else { 1 }
    }

    /// The *place* of the player in `seat`: the index of the seat that they had in the first game.
    /// Players change seats so as to take turns to open, but keep their place, and with it their
    /// side of the screen and their colour.
    pub(crate) fn place_of(&self, seat: Seat, rules: &Rules) -> usize {
        (self.first_place + seat.index()) % usize::from(rules.players())
    }

    /// The rung for the game after `game`, if an adaptive bot plays.
    pub(crate) fn next_rung(&self, game: &Game, players: &[Player]) -> Option<Rung> {
        let is_adaptive = |player: &Player| player.kind() == PlayerKind::Bot(Level::Adaptive);
        if !players.iter().any(is_adaptive) {
            return None;
        }
        let status = game.status();
        let bot_was_beaten =
            status.winner().is_some_and(|seat| !is_adaptive(&players[seat.index()]));
        Some(if status.is_over() { self.rung.after(bot_was_beaten) } else { self.rung })
    }

    /// The state for the game after `game`, in which the players have moved up. After the last
    /// game of a series, another series starts.
    pub(super) fn for_next_game(&self, game: &Game, players: &[Player]) -> Self {
        let mut next = Self::new(self.control(), self.first_to, game);
        next.rung = self.next_rung(game, players).unwrap_or(self.rung);
        next.first_place = (self.first_place + self.seats_up(game.rules())) % players.len();
        if self.swap2.is_some() {
            next.swap2 = Some(Swap2::START);
        }
        if self.series_winner(game).is_none() {
            next.earlier_wins = game.rules().seats().map(|seat| self.wins(seat, game)).collect();
            next.earlier_wins.rotate_left(self.seats_up(game.rules()));
            next.earlier_draws = self.draws(game);
        }
        next
    }
}
