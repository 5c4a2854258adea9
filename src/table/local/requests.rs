//! What each request does at a local table, or why it is refused.

use super::draw_offer::DrawOffer;
use super::{LocalTable, Pause};
use crate::bot::advise;
use crate::engine::{Command, Rejected, Seat};
use crate::session::{Decision, Level, Player};
use crate::table::worker::Job;
use crate::table::{BotOptions, Request, TableEvent};

impl LocalTable {
    pub(super) fn carry_out(&mut self, request: Request) -> Result<(), String> {
        match request {
            Request::Play(mv) => {
                let seat = self.human_to_move()?;
                // Otherwise a pause would be free time for a move.
                if self.command(seat, Command::Play(mv)) && self.has_clocks() {
                    self.pause = None;
                }
            }
            Request::Choose(choice) => {
                self.human_to_move()?;
                self.act(Decision::Choose(choice)).map_err(|reason| reason.to_string())?;
            }
            Request::Undo => self.undo()?,
            Request::Redo => self.redo(),
            Request::Resign => {
                self.command(self.speaker("resign")?, Command::Resign);
            }
            Request::Hint => self.ask_for_hint()?,
            Request::NextGame => self.next_game(),
            Request::Pause => self.toggle_pause()?,
            Request::MoveNow => {
                self.pending_move.as_ref().ok_or("no bot is thinking")?.job.hurry();
                self.hold_until = None;
                self.collect_bot_move();
            }
            Request::OfferDraw | Request::Accept if self.open_offer().is_some() => {
                self.agree_draw()
            }
            Request::OfferDraw => {
                let (seat, waker) = (self.speaker("offer a draw")?, self.sender.waker());
                self.offer = Some(DrawOffer::new(seat, self.session.snapshot(), waker));
            }
            Request::Decline if self.open_offer().is_some() => {
                self.offer = None;
                self.sender.send(TableEvent::Notice("The draw is declined".into()));
            }
            Request::Accept | Request::Decline => {
                return Err("nobody has asked for anything".into());
            }
            Request::Claim => return Err("only an online game can be claimed".into()),
            Request::SetLevel(level) => self.set_level(level)?,
        }
        Ok(())
    }

    /// Undoes a person's last step, and the bots' replies to it. Where only bots play, undoes one
    /// step and pauses them.
    fn undo(&mut self) -> Result<(), String> {
        let history = self.game().history();
        let steps = match history.iter().rposition(|step| self.is_human(step.seat())) {
            Some(last_human_step) => history.len() - last_human_step,
            None if self.has_humans() || history.is_empty() => {
                return Err(Rejected::NothingToUndo.to_string());
            }
            None => 1,
        };
        let allowed = self.session.snapshot().allow_return_to(history.len() - steps);
        allowed.map_err(|reason| reason.to_string())?;
        for _ in 0..steps {
            self.command(Seat::FIRST, Command::Undo);
        }
        self.pause = (!self.has_humans()).then_some(Pause::Asked);
        Ok(())
    }

    /// Redoes as many steps as [`Self::undo`] undid.
    fn redo(&mut self) {
        while self.command(Seat::FIRST, Command::Redo) && self.has_humans() {
            if self.game().undone().first().is_none_or(|step| self.is_human(step.seat())) {
                break;
            }
        }
    }

    fn ask_for_hint(&mut self) -> Result<(), String> {
        self.human_to_move()?;
        if self.session.snapshot().stage().is_some() {
            return Err("hints start once the sides are chosen".into());
        }
        let (game, BotOptions { budget, seed, .. }) = (self.game().clone(), self.options.clone());
        let work = move |stop| advise(&game, Level::Expert, &budget.with_stop(stop), seed);
        self.hint =
            Some((self.session.snapshot().revision(), Job::spawn(self.sender.waker(), work)));
        Ok(())
    }

    pub(super) fn next_game(&mut self) {
        let level = self
            .next_level
            .take()
            .filter(|&level| Some(level) != self.session.snapshot().bot_level());
        let players = level.map(|level| self.seat_bots(level));
        self.seating.move_up(self.session.snapshot().match_state().seats_up());
        let players = players.unwrap_or(self.session.snapshot().players().to_vec());
        let rung = if std::mem::take(&mut self.has_old_rung) { self.rung_reached() } else { None };
        self.session.next_game_among(players, rung);
        self.pause = None;
    }

    fn toggle_pause(&mut self) -> Result<(), String> {
        if self.seating.bots() == 0 && !self.has_clocks() {
            return Err("there is no bot and no clock to pause".into());
        }
        self.pause = self.pause.is_none().then_some(Pause::Asked);
        self.note_clocks();
        Ok(())
    }

    /// The level changes at once until a person has moved, and after that with the next game.
    fn set_level(&mut self, level: Level) -> Result<(), String> {
        if self.session.snapshot().bot_level().is_none() {
            return Err("there is no bot in this game".into());
        }
        let has_begun = self.game().history().iter().any(|step| self.is_human(step.seat()));
        self.next_level = (has_begun || self.game().status().is_over()).then_some(level);
        let when = if self.next_level.is_some() { "From the next game" } else { "Now" };
        if self.next_level.is_none() {
            for (seat, player) in Seat::all().zip(self.seat_bots(level)) {
                self.session.reseat(seat, player);
            }
        }
        self.sender.send(TableEvent::Notice(format!("{when} the bot is {level}")));
        Ok(())
    }

    fn seat_bots(&mut self, level: Level) -> Vec<Player> {
        self.pending_move = None;
        self.climb_to_rung_reached();
        self.seating.set_level(level, self.session.snapshot().players(), &self.options)
    }

    fn human_to_move(&self) -> Result<Seat, String> {
        match self.session.snapshot().actor() {
            Some(seat) if self.is_human(seat) => Ok(seat),
            Some(seat) => Err(format!("it is {}'s turn", self.name(seat))),
            None => Err("the game is over; undo, or start the next game".into()),
        }
    }

    /// Who it is that wants to `act`: the only person still playing, or else the person to move.
    fn speaker(&self, act: &str) -> Result<Seat, String> {
        match self.session.snapshot().humans_playing()[..] {
            [] => Err(format!("only a person who is playing can {act}")),
            [only] if !self.game().status().is_over() => Ok(only),
            _ => self.human_to_move(),
        }
    }
}
