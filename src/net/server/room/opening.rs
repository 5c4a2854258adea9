//! A room whose games open by swap2.

use super::{Effect, Room};
use crate::engine::{Game, Seat, excerpt};
use crate::net::protocol::{Refusal, WireOpening, refuse};
use crate::session::{Choice, Stage, Swap2};

/// The opening that `create` names.
pub(super) fn named(name: &str, game: &Game) -> Result<Swap2, Refusal> {
    if name != Swap2::NAME {
        refuse!("bad_rules", "there is no opening \"{}\"; use swap2", excerpt(name));
    }
    Swap2::new(game).map_err(|error| Refusal::new("bad_rules", error))
}

impl Room {
    pub(super) fn choose(&mut self, seat: Seat, choice: Choice) -> Result<Effect, Refusal> {
        self.session.choose(seat, choice)?;
        if self.snapshot().is_swapped() {
            self.holders.reverse();
        }
        self.proposal = None;
        Ok(Effect::Agreed)
    }

    pub(super) fn wire_opening(&self) -> Option<WireOpening> {
        let (swap2, stage) = (self.snapshot().swap2()?, self.snapshot().stage());
        let word = match stage {
            Some(Stage::Place { .. }) => "place",
            Some(Stage::Choose { .. }) => "choose",
            None => "over",
        };
        let actor = stage.and(self.snapshot().actor()).map(Seat::number);
        Some(WireOpening { stage: word.into(), actor, swap2 })
    }
}
