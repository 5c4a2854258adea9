//! A session whose games open by [`Swap2`]. In any other, these methods give the plain answers.

use super::swap2::{Choice, Decision, Stage, Swap2, no_choice};
use super::{Session, Snapshot, Update};
use crate::engine::{Command, Rejected, Seat};

impl Snapshot {
    pub(crate) fn swap2(&self) -> Option<Swap2> {
        self.match_state.swap2
    }

    /// What the opening is waiting for, while it is.
    pub(crate) fn stage(&self) -> Option<Stage> {
        self.swap2()?.stage(&self.game)
    }

    /// The seat whose player is to act. Outside an opening, it is the seat to move.
    pub(crate) fn actor(&self) -> Option<Seat> {
        self.swap2().map_or(self.game.status().turn(), |swap2| swap2.actor(&self.game))
    }

    /// Whether the players have changed seats since this game began.
    pub(crate) fn is_swapped(&self) -> bool {
        self.match_state.is_swapped()
    }

    /// Refuses to undo until the history has so many steps, if that leads into the opening.
    pub(crate) fn allow_return_to(&self, steps: usize) -> Result<(), Rejected> {
        self.swap2().map_or(Ok(()), |swap2| swap2.allow_return_to(steps, &self.game))
    }

    /// The seat for which the game is to carry out a command of the player in `by`.
    pub(super) fn admit(&self, by: Seat, command: Command) -> Result<Seat, Rejected> {
        self.swap2().map_or(Ok(by), |swap2| swap2.admit(by, command, &self.game))
    }
}

impl Session {
    /// Carries out a decision of the player who is to act.
    pub(crate) fn act(&mut self, decision: Decision) -> Result<(), Rejected> {
        let seat = self.snapshot.actor().ok_or(Rejected::GameOver)?;
        match decision {
            Decision::Play(mv) => self.submit(seat, Command::Play(mv)).map(drop),
            Decision::Choose(choice) => self.choose(seat, choice),
        }
    }

    /// Carries out the choice of the player in `by`. If the snapshot then `is_swapped`, the caller
    /// swaps whatever else it keeps by seat. No clock has run yet, so the clocks are alike.
    pub(crate) fn choose(&mut self, by: Seat, choice: Choice) -> Result<(), Rejected> {
        let Snapshot { game, players, match_state, .. } = &mut self.snapshot;
        let swap2 = match_state.swap2.ok_or_else(no_choice)?.after(by, choice, game)?;
        if swap2.is_swapped() {
            players.reverse();
            match_state.earlier_wins.resize(2, 0);
            match_state.earlier_wins.reverse();
        }
        match_state.swap2 = Some(swap2);
        // A resignation that was undone must not be redone for the seat's new player.
        *game = game.without_undone();
        self.note_choice();
        Ok(())
    }

    pub(crate) fn note_choice(&mut self) {
        self.changed(&Update::Chosen);
    }
}
