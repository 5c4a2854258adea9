//! An offer of a draw at a local table. The bots answer first, and then the other people.

use crate::bot::{Budget, accepts_draw};
use crate::engine::Seat;
use crate::session::{Revision, Snapshot};
use crate::table::worker::{Job, Waker};

pub(super) struct DrawOffer {
    pub(super) by: Seat,
    /// Any change to the game ends the offer.
    pub(super) revision: Revision,
    /// Looks for a bot that declines.
    bots: Option<Job<Option<Seat>>>,
}

pub(super) enum Answer {
    Agreed,
    DeclinedBy(Seat),
}

impl DrawOffer {
    pub(super) fn new(by: Seat, snapshot: &Snapshot, waker: Waker) -> Self {
        let (game, bots) = (snapshot.game().clone(), snapshot.bots_playing());
        let bots = (!bots.is_empty()).then(|| {
            Job::spawn(waker, move |stop| {
                let budget = Budget::unlimited().with_stop(stop);
                bots.into_iter().find(|&seat| !accepts_draw(&game, seat, &budget))
            })
        });
        Self { by, revision: snapshot.revision(), bots }
    }

    /// If not, it is waiting for people.
    pub(super) fn awaits_bots(&self) -> bool {
        self.bots.is_some()
    }

    /// Takes in the bots' answers. Returns how the offer has ended, if they have ended it.
    pub(super) fn poll(&mut self, snapshot: &Snapshot) -> Option<Answer> {
        match Job::finish(&mut self.bots)? {
            Some(seat) => Some(Answer::DeclinedBy(seat)),
            None => (snapshot.humans_playing() == [self.by]).then_some(Answer::Agreed),
        }
    }
}
