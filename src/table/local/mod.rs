//! A table in this program: a session, its clocks, and bots that think on other threads.

mod draw_offer;
mod requests;
mod seating;

use std::time::{Duration, Instant};

use super::worker::{BotWorker, Job, PendingMove};
use super::{
    BotOptions, EventSender, GameSetup, Headline, Ladder, Pause, Question, Request, Services,
    Stopwatch, Table, TableEvent, TableSender, TableStatus, TableView,
};
use crate::bot::{Advice, NoMove};
use crate::engine::{Command, Game, Rejected, Seat};
use crate::files::record::Origin;
use crate::session::{Decision, Level, Observer, Revision, Rung, Session};
use draw_offer::{Answer, DrawOffer};
use seating::Seating;

/// How often a running clock is saved. If the program is killed, the seat to move gets back at most
/// this much time.
const CLOCK_SAVING: Duration = Duration::from_secs(5);

pub(crate) struct LocalTable {
    session: Session,
    sender: TableSender,
    seating: Seating,
    worker: BotWorker,
    options: BotOptions,
    ladder: Option<Ladder>,
    /// Whether the game had ended before the table opened. Its players may have reached another rung
    /// since, which the next game takes up.
    has_old_rung: bool,
    pace: Duration,
    pause: Option<Pause>,
    stopwatch: Stopwatch,
    /// When a running clock is next to be saved.
    clock_saving: Option<Instant>,
    pending_move: Option<PendingMove>,
    /// The bot's move is held back until then, to keep the pace.
    hold_until: Option<Instant>,
    /// The hint that is being worked out, and the revision that it is for.
    hint: Option<(Revision, Job<Result<Advice, NoMove>>)>,
    offer: Option<DrawOffer>,
    /// The bots' level from the next game on, if that is to change.
    next_level: Option<Level>,
}

impl LocalTable {
    /// Opens a table, whose bots and clocks start at the first poll. Returns it with its first view.
    pub(crate) fn open<R: Observer + 'static>(
        GameSetup { game, players, match_state, programs, origin }: GameSetup,
        services: &Services,
        events: &EventSender,
        new_renderer: fn(TableSender) -> R,
    ) -> (Self, TableView) {
        let mut session = Session::new(game, players);
        *session.match_state_mut() = match_state;
        let sender = TableSender::new(events, session.snapshot());
        let seating = Seating::new(session.snapshot().players(), &programs, &services.bots);
        let has_old_rung = session.snapshot().game().status().is_over();
        let mut table = Self {
            session,
            sender: sender.clone(),
            worker: BotWorker::start(seating.bots()),
            seating,
            options: services.bots.clone(),
            ladder: services.ladder.clone(),
            has_old_rung,
            pace: services.pace,
            pause: None,
            stopwatch: Stopwatch::default(),
            clock_saving: None,
            pending_move: None,
            hold_until: None,
            hint: None,
            offer: None,
            next_level: None,
        };
        if !has_old_rung {
            table.climb_to_rung_reached();
        }
        if matches!(origin, Origin::Rematch) {
            table.next_game();
        }
        table.send_status();
        services.subscribe(&mut table.session, new_renderer(sender.clone()), Some(origin), &sender);
        if let Some(ladder) = table.ladder.clone().filter(|_| table.has_humans()) {
            ladder.warning(table.session.snapshot()).into_iter().for_each(|it| sender.send(it));
            table.session.subscribe(ladder.observer(sender.clone()));
        }
        (table, sender.latest_view())
    }

    fn rung_reached(&self) -> Option<Rung> {
        self.ladder.as_ref().filter(|_| self.seating.bots() > 0)?.reached(self.session.snapshot())
    }

    fn climb_to_rung_reached(&mut self) {
        if let Some(rung) = self.rung_reached() {
            self.session.match_state_mut().rung = rung;
        }
    }

    /// Returns whether the game accepted the command. Either way, the session tells its observers.
    fn command(&mut self, seat: Seat, command: Command) -> bool {
        self.session.submit(seat, command).is_ok()
    }

    /// Carries out a decision of the player who is to act. After a swap, the bots follow.
    fn act(&mut self, decision: Decision) -> Result<(), Rejected> {
        self.session.act(decision)?;
        if matches!(decision, Decision::Choose(_)) && self.session.snapshot().is_swapped() {
            self.seating.move_up(1);
        }
        Ok(())
    }

    /// Brings the clocks up to `now`, which may put a seat out.
    fn keep_time(&mut self, now: Instant) {
        if let Some(seat) = self.stopwatch.charge(&mut self.session, now) {
            self.command(seat, Command::TimeOut);
        } else if self.clock_saving.is_some_and(|due| due <= now) {
            self.note_clocks();
        }
    }

    /// Has the autosave store the clocks as they stand, if one has been running.
    fn note_clocks(&mut self) {
        if self.clock_saving.take().is_some() {
            self.session.note_clocks();
        }
    }

    fn collect_hint(&mut self) {
        if let Some(result) = self.hint.as_ref().and_then(|(_, job)| job.results().next()) {
            self.hint = None;
            result.into_iter().for_each(|advice| self.sender.send(TableEvent::Hint(advice)));
        }
    }

    fn collect_answer(&mut self) {
        match self.offer.as_mut().and_then(|offer| offer.poll(self.session.snapshot())) {
            Some(Answer::Agreed) => self.agree_draw(),
            Some(Answer::DeclinedBy(seat)) => {
                self.offer = None;
                self.sender
                    .send(TableEvent::Notice(format!("{} declines the draw", self.name(seat))));
            }
            None => {}
        }
    }

    /// The offer of a draw that people have yet to answer.
    fn open_offer(&self) -> Option<&DrawOffer> {
        self.offer.as_ref().filter(|offer| !offer.awaits_bots())
    }

    fn agree_draw(&mut self) {
        if let Some(offer) = self.offer.take() {
            self.command(offer.by, Command::AgreeDraw);
        }
    }

    /// Plays the bot's move, if it is ready. A bot that has none pauses the table.
    fn collect_bot_move(&mut self) {
        let is_current =
            |pending: &&PendingMove| pending.revision == self.session.snapshot().revision();
        let reply = self
            .pending_move
            .as_ref()
            .filter(is_current)
            .and_then(|pending| pending.job.results().next());
        let (Some(reply), Some(seat)) = (reply, self.session.snapshot().actor()) else { return };
        self.pending_move = None;
        let name = self.name(seat).to_string();
        let played = reply.and_then(|decisions| {
            let result = decisions.into_iter().try_for_each(|decision| self.act(decision));
            result.map_err(|reason| NoMove::Failed(reason.to_string()))
        });
        if let Err(failure) = played {
            let warning = format!("{name} can't move: {failure}");
            self.sender.send(TableEvent::Warning(warning));
            self.pause = Some(Pause::BotFailed);
        }
    }

    /// Cancels stale work, starts the bot and the clock whose turn it is, and sends the status.
    fn update_bots_and_status(&mut self, now: Instant) {
        let (snapshot, may_run) = (self.session.snapshot(), self.pause.is_none());
        let revision = snapshot.revision();
        self.hint.take_if(|(asked_at, _)| *asked_at != revision);
        self.offer.take_if(|offer| offer.revision != revision);
        self.pending_move.take_if(|pending| pending.revision != revision || !may_run);

        let bot = snapshot.actor().and_then(|seat| self.seating.bot(seat));
        if let Some(bot) = bot.filter(|_| may_run && self.pending_move.is_none()) {
            let budget =
                self.options.budget.clone().in_match(snapshot.match_state(), snapshot.game());
            let pace = budget
                .time()
                .filter(|_| self.has_clocks())
                .map_or(self.pace, |time| time.min(self.pace));
            self.pending_move = Some(self.worker.ask(bot, snapshot, budget, self.sender.waker()));
            self.hold_until = snapshot.humans_playing().is_empty().then(|| now + pace);
        }
        self.hold_until.take_if(|due| *due <= now || self.pending_move.is_none());
        self.stopwatch.run(may_run, snapshot, now);
        self.clock_saving =
            self.stopwatch.is_running().then_some(self.clock_saving.unwrap_or(now + CLOCK_SAVING));
        self.send_status();
    }

    fn send_status(&self) {
        let snapshot = self.session.snapshot();
        let is_judging = self.offer.as_ref().is_some_and(DrawOffer::awaits_bots);
        let deadlines = [
            self.hold_until,
            self.stopwatch.next_tick(snapshot),
            self.stopwatch.runs_out(snapshot),
        ];
        self.sender.send_status(TableStatus {
            own_seats: self.game().rules().seats().filter(|&seat| self.is_human(seat)).collect(),
            is_busy: self.pending_move.is_some() || self.hint.is_some() || is_judging,
            pause: self.pause,
            deadline: deadlines.into_iter().flatten().min(),
            clocks: snapshot.time_left(),
            is_clock_running: self.stopwatch.is_running(),
            next_level: self.next_level,
            question: self.open_offer().map(|_| Question::Draw),
            headline: self
                .open_offer()
                .map(|offer| Headline::Words(format!("{} offers a draw", self.name(offer.by)))),
            online: None,
        });
    }

    fn is_human(&self, seat: Seat) -> bool {
        self.session.snapshot().players()[seat.index()].is_human()
    }

    fn has_humans(&self) -> bool {
        self.game().rules().seats().any(|seat| self.is_human(seat))
    }

    fn has_clocks(&self) -> bool {
        self.session.snapshot().match_state().clocks.is_some()
    }

    fn name(&self, seat: Seat) -> &str {
        self.session.snapshot().players()[seat.index()].name()
    }

    fn game(&self) -> &Game {
        self.session.snapshot().game()
    }
}

impl Table for LocalTable {
    fn submit(&mut self, request: Request, now: Instant) {
        let revision = self.session.snapshot().revision();
        self.keep_time(now);
        // A move that comes too late must not be played for the next seat.
        let is_late = revision != self.session.snapshot().revision();
        if let Err(reason) = if is_late { Ok(()) } else { self.carry_out(request) } {
            self.sender.send(TableEvent::Refused(reason));
        }
        self.update_bots_and_status(now);
    }

    fn poll(&mut self, now: Instant) {
        self.keep_time(now);
        self.collect_hint();
        self.collect_answer();
        let is_judging = self.offer.as_ref().is_some_and(DrawOffer::awaits_bots);
        if !is_judging && self.hold_until.is_none_or(|due| due <= now) {
            self.collect_bot_move();
        }
        self.update_bots_and_status(now);
    }
}

impl Drop for LocalTable {
    fn drop(&mut self) {
        self.pending_move = None;
        self.note_clocks();
        self.seating.end_engines(self.session.snapshot().players());
    }
}
