//! Which program plays for which outside engine. Programs are named only by flags, so that opening
//! a saved game can never run one.

use std::path::{Path, PathBuf};

use super::{SeatChoice, name_players};
use crate::session::{Player, PlayerKind};

/// The path of each engine's program. It is tied to a player and not to a seat, since seats change
/// from game to game.
#[derive(Clone, Debug, Default)]
pub(crate) struct Programs(Vec<(Player, PathBuf)>);

impl Programs {
    /// The programs that these `--seat` flags name. Each is paired with the player that
    /// [`name_players`] makes from its flag.
    pub(crate) fn named_by(seats: &[SeatChoice]) -> Self {
        let pair = |(player, seat): (Player, &SeatChoice)| Some((player, seat.program.clone()?));
        Self(name_players(seats).into_iter().zip(seats).filter_map(pair).collect())
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    /// Assigns these programs to the engines among `players`. An engine gets the program that is
    /// paired with a player of the same name. The other programs go to the other engines, in order.
    pub(crate) fn given_to(&self, players: &[Player]) -> Self {
        let (mut given, spare): (Vec<_>, Vec<_>) =
            self.0.iter().cloned().partition(|(player, _)| players.contains(player));
        let engines = players.iter().filter(|player| player.kind() == PlayerKind::Engine);
        let unassigned = engines.filter(|player| self.of(player).is_none()).cloned();
        given.extend(unassigned.zip(spare.into_iter().map(|(_, program)| program)));
        Self(given)
    }

    pub(super) fn of(&self, player: &Player) -> Option<&Path> {
        self.0.iter().find(|(owner, _)| owner == player).map(|(_, program)| program.as_path())
    }
}
