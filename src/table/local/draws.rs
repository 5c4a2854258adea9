//! The offer of a draw at a local table. The bots answer first, on another thread, and the people
//! are asked once every bot has accepted.

use super::LocalTable;
use crate::bot::{Budget, accepts_draw};
use crate::engine::Seat;
use crate::session::{Offer, OfferError, OfferId, OfferKind};
use crate::table::TableEvent;
use crate::table::worker::Job;

impl LocalTable {
    /// Offers a draw, or accepts the one that the people are asked about.
    pub(super) fn offer_draw(&mut self) -> Result<(), String> {
        if let Some(offer) = self.offer_for_people() {
            return self.answer_for_people(offer.id, true);
        }
        let seat = self.requester("offer a draw")?;
        self.session.agree(seat, OfferKind::Draw).map_err(|reason| reason.to_string())?;
        self.ask_bots_about_draw();
        Ok(())
    }

    /// The open offer, once the bots have accepted it and only people are left to answer.
    pub(super) fn offer_for_people(&self) -> Option<&Offer> {
        if self.bots_draw_answer.is_some() { None } else { self.session.open_offer() }
    }

    /// The people share a keyboard, so one of them answers for all.
    pub(super) fn answer_for_people(&mut self, id: OfferId, accept: bool) -> Result<(), String> {
        let answered = match self.offer_for_people() {
            Some(_) => self.answer_for(self.session.seats_to_answer(), id, accept),
            None => Err(OfferError::Stale),
        };
        answered.map_err(|error| error.to_string())
    }

    /// Gives the same answer for each of these `seats`.
    fn answer_for(
        &mut self,
        seats: Vec<Seat>,
        id: OfferId,
        accept: bool,
    ) -> Result<(), OfferError> {
        // The first seat to decline ends the offer, and leaves the others nothing to answer.
        let answers = if accept { seats.len() } else { 1 };
        for seat in seats.into_iter().take(answers) {
            self.session.answer(seat, id, accept)?;
        }
        Ok(())
    }

    pub(super) fn ask_bots_about_draw(&mut self) {
        let (game, bots) = (self.game().clone(), self.session.snapshot().bots_playing());
        if !bots.is_empty() {
            self.bots_draw_answer = Some(Job::spawn(self.sender.waker(), move |stop| {
                let budget = Budget::unlimited().with_stop(stop);
                bots.into_iter().find(|&seat| !accepts_draw(&game, seat, &budget))
            }));
        }
    }

    pub(super) fn collect_bots_draw_answer(&mut self) {
        // A time-out may just have ended the offer.
        let (Some(_), Some(offer)) = (&self.bots_draw_answer, self.session.open_offer()) else {
            return;
        };
        let (id, bots) = (offer.id, self.session.snapshot().bots_playing());
        let decliner = match Job::finish(&mut self.bots_draw_answer) {
            Some(decliner) => decliner,
            // The bots are still thinking.
            None if self.bots_draw_answer.is_some() => return,
            // The job has ended without a result, so a bot has panicked. That counts as declining.
            None => bots.first().copied(),
        };
        // The offer is open and the bots are in the game, so their answer can't be refused.
        let _ = self.answer_for(bots, id, decliner.is_none());
        if let Some(seat) = decliner {
            // This notice names the bot, and is sent in place of the session's report.
            self.session.take_ended_offers();
            let notice = format!("{} declines the draw", self.player(seat).name());
            self.sender.send(TableEvent::Notice(notice));
        }
    }
}
