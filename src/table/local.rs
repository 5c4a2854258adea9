//! A table on this machine: a session, and bots that think on other threads.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::job::Job;
use super::{BotOptions, News, Post, Request, Table, Venue};
use crate::bot::{Advice, NoMove, Strategy, advise};
use crate::engine::{Command, Game, Move, Rejected, Seat};
use crate::player::Level;
use crate::session::{Revision, Session, Snapshot};

/// Shared with the job that is thinking. A cancelled job lets go of it within moments.
type Bot = Arc<Mutex<Box<dyn Strategy>>>;

pub(crate) struct LocalTable {
    session: Session,
    /// By seat.
    bots: Vec<Option<Bot>>,
    options: BotOptions,
    pace: Duration,
    post: Post,
    paused: bool,
    /// The revision that the jobs below were started for.
    asked_at: Revision,
    bot_move: Option<Job<Result<Move, NoMove>>>,
    hint: Option<Job<Result<Advice, NoMove>>>,
}

impl LocalTable {
    pub(super) fn new(
        session: Session,
        strategies: Vec<Option<Box<dyn Strategy>>>,
        venue: &Venue,
        post: Post,
    ) -> Self {
        let mut table = Self {
            bots: strategies
                .into_iter()
                .map(|strategy| strategy.map(Mutex::new).map(Arc::new))
                .collect(),
            asked_at: session.snapshot().revision(),
            session,
            options: venue.bots.clone(),
            pace: venue.pace,
            post,
            paused: false,
            bot_move: None,
            hint: None,
        };
        table.prompt_bot();
        table
    }

    fn carry_out(&mut self, request: Request) -> Result<(), String> {
        match request {
            Request::Play(mv) => {
                let seat = self.human_to_move()?;
                self.command(seat, Command::Play(mv));
            }
            Request::Undo => self.undo()?,
            Request::Redo => self.redo(),
            Request::Resign => {
                let seat = self.resigner()?;
                self.command(seat, Command::Resign);
            }
            Request::Hint => {
                self.human_to_move()?;
                self.ask_for_hint();
            }
            Request::NextGame => {
                self.session.next_game();
                self.bots.rotate_left(1);
                self.set_paused(false);
            }
            Request::Pause if self.bots.iter().all(Option::is_none) => {
                return Err("there is no bot to pause".into());
            }
            Request::Pause => self.set_paused(!self.paused),
            Request::Accept | Request::Decline => {
                return Err("nobody has asked for anything".into());
            }
            Request::MoveNow => self.bot_move.as_ref().ok_or("no bot is thinking")?.hurry(),
        }
        Ok(())
    }

    /// Whether the command was accepted. Either way, the observers have been told.
    fn command(&mut self, seat: Seat, command: Command) -> bool {
        self.session.submit(seat, command).is_ok()
    }

    /// Goes back to before a person's last step. Where only bots play, goes back one and pauses.
    fn undo(&mut self) -> Result<(), String> {
        let history = self.game().history();
        let steps = match history.iter().rposition(|step| self.is_human(step.seat())) {
            Some(last_human_step) => history.len() - last_human_step,
            None if self.has_humans() || history.is_empty() => {
                return Err(Rejected::NothingToUndo.to_string());
            }
            None => 1,
        };
        for _ in 0..steps {
            self.command(Seat::FIRST, Command::Undo);
        }
        self.set_paused(!self.has_humans());
        Ok(())
    }

    /// Goes forward as far as [`Self::undo`] went back.
    fn redo(&mut self) {
        while self.command(Seat::FIRST, Command::Redo) && self.has_humans() {
            if self.game().undone().first().is_none_or(|step| self.is_human(step.seat())) {
                break;
            }
        }
    }

    fn ask_for_hint(&mut self) {
        let (game, BotOptions { budget, seed }) = (self.game().clone(), self.options.clone());
        let work = move |stop| advise(&game, Level::Expert, &budget.with_stop(stop), seed);
        self.hint = Some(Job::spawn(&self.post, work));
    }

    /// Cancels whatever was asked of an older revision, and sets a bot thinking if it is to move.
    fn prompt_bot(&mut self) {
        let revision = self.snapshot().revision();
        if revision != self.asked_at || self.paused {
            self.bot_move = None;
        }
        if revision != self.asked_at {
            (self.hint, self.asked_at) = (None, revision);
        }
        let bot = self.game().status().turn().and_then(|seat| self.bots[seat.index()].clone());
        let Some(bot) = bot.filter(|_| !self.paused && self.bot_move.is_none()) else { return };

        let (game, budget) = (self.game().clone(), self.options.budget.clone());
        let due = Instant::now()
            + if self.humans_playing().next().is_some() { Duration::ZERO } else { self.pace };
        self.bot_move = Some(Job::spawn(&self.post, move |stop| {
            let mut bot = bot.lock().unwrap_or_else(PoisonError::into_inner);
            let reply = bot.choose(&game, &budget.with_stop(stop.clone()));
            drop(bot);
            if !stop.is_raised() {
                thread::sleep(due.saturating_duration_since(Instant::now()));
            }
            reply
        }));
    }

    fn set_paused(&mut self, paused: bool) {
        if std::mem::replace(&mut self.paused, paused) != paused {
            (self.post)(News::Paused(paused));
        }
    }

    fn human_to_move(&self) -> Result<Seat, String> {
        match self.game().status().turn() {
            Some(seat) if self.is_human(seat) => Ok(seat),
            Some(seat) => Err(format!("it is {}'s turn", self.name(seat))),
            None => Err("the game is over; undo, or start the next game".into()),
        }
    }

    /// Out of turn, it is clear who is speaking only if one person is playing.
    fn resigner(&self) -> Result<Seat, String> {
        match self.humans_playing().collect::<Vec<_>>()[..] {
            [] => Err("only a person who is playing can resign".into()),
            [only] => Ok(only),
            _ => self.human_to_move(),
        }
    }

    fn humans_playing(&self) -> impl Iterator<Item = Seat> {
        self.game()
            .rules()
            .seats()
            .filter(|&seat| self.is_human(seat) && self.game().is_playing(seat))
    }

    fn is_human(&self, seat: Seat) -> bool {
        self.bots[seat.index()].is_none()
    }

    fn has_humans(&self) -> bool {
        self.bots.iter().any(Option::is_none)
    }

    fn name(&self, seat: Seat) -> &str {
        self.snapshot().players()[seat.index()].name()
    }

    fn game(&self) -> &Game {
        self.snapshot().game()
    }
}

impl Table for LocalTable {
    fn controls(&self, seat: Seat) -> bool {
        self.is_human(seat)
    }

    fn snapshot(&self) -> &Snapshot {
        self.session.snapshot()
    }

    fn is_busy(&self) -> bool {
        self.bot_move.is_some() || self.hint.is_some()
    }

    fn submit(&mut self, request: Request) {
        if let Err(refusal) = self.carry_out(request) {
            (self.post)(News::Refused(refusal));
        }
        self.prompt_bot();
    }

    fn poll(&mut self) {
        if let Some(Ok(advice)) = Job::finish(&mut self.hint) {
            (self.post)(News::Advice(advice));
        }
        if let (Some(reply), Some(seat)) =
            (Job::finish(&mut self.bot_move), self.game().status().turn())
        {
            let played = reply.and_then(|mv| {
                let result = self.session.submit(seat, Command::Play(mv));
                result.map_err(|reason| NoMove::Failed(reason.to_string()))
            });
            if let Err(failure) = played {
                (self.post)(News::Warning(format!("{} can't move: {failure}", self.name(seat))));
                self.set_paused(true);
            }
            self.prompt_bot();
        }
    }
}

#[cfg(test)]
mod tests;
