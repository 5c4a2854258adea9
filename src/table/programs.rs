//! Which program plays for which outside engine. Only flags name programs, never a file.

use std::path::{Path, PathBuf};

use super::{SeatChoice, name_players};
use crate::session::{Player, PlayerKind};

/// Each program goes with a player, not a seat, so it follows them from game to game.
#[derive(Clone, Debug, Default)]
pub(crate) struct Programs(Vec<(Player, PathBuf)>);

impl Programs {
    /// The programs of these `--seat` flags, for the players that the flags would make.
    pub(crate) fn named_by(seats: &[SeatChoice]) -> Self {
        let pair = |(player, seat): (Player, &SeatChoice)| Some((player, seat.program.clone()?));
        Self(name_players(seats).into_iter().zip(seats).filter_map(pair).collect())
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    /// The same programs, for a game's `players`. An engine gets the program of its own name, and
    /// the others go to the remaining engines in order.
    pub(crate) fn given_to(&self, players: &[Player]) -> Self {
        let (mut given, spare): (Vec<_>, Vec<_>) =
            self.0.iter().cloned().partition(|(player, _)| players.contains(player));
        let engines = players.iter().filter(|player| player.kind() == PlayerKind::Engine);
        let without = engines.filter(|player| self.of(player).is_none()).cloned();
        given.extend(without.zip(spare.into_iter().map(|(_, program)| program)));
        Self(given)
    }

    pub(super) fn of(&self, player: &Player) -> Option<&Path> {
        self.0.iter().find(|(owner, _)| owner == player).map(|(_, program)| program.as_path())
    }
}
