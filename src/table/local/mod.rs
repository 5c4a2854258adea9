//! A table in this program: a session, its clocks, and bots that think on other threads.

mod draws;
mod seating;

use std::mem;
use std::time::{Duration, Instant};

use super::worker::{BotWorker, Job, PendingMove};
use super::{
    BotOptions, EventSender, GameSetup, Headline, Ladder, Pause, Request, Services, Stopwatch,
    Table, TableEvent, TableSender, TableStatus, TableView,
};
use crate::bot::{Advice, NoMove, advise};
use crate::engine::{Command, Game, Rejected, Seat};
use crate::files::record::Origin;
use crate::session::{Decision, Level, Observer, Player, Revision, Rung, Session};
use seating::Seating;

/// How often a running clock is saved. If the program is killed, the seat to move gets back at most
/// this much time.
const CLOCK_SAVE_INTERVAL: Duration = Duration::from_secs(5);

pub(crate) struct LocalTable {
    session: Session,
    sender: TableSender,
    seating: Seating,
    worker: BotWorker,
    options: BotOptions,
    /// Remembers each person's rung, which is the strength at which the adaptive bot plays them.
    ladder: Option<Ladder>,
    /// True if the game had ended before the table opened. Its players may have played other games
    /// since then, so the next game takes its rung from the `ladder`, and not from this old game.
    has_outdated_rung: bool,
    /// The least time that a bot's move takes, so that people can see whose turn it is.
    pace: Duration,
    pause: Option<Pause>,
    stopwatch: Stopwatch,
    /// When the running clock is next to be saved.
    next_clock_save: Option<Instant>,
    pending_move: Option<PendingMove>,
    /// What the bot has decided, while that is held back. The bot's clock stands still meanwhile.
    held_reply: Option<Result<Vec<Decision>, NoMove>>,
    /// The bot's move is held back until this time, to keep the `pace`.
    hold_until: Option<Instant>,
    /// The hint that is being worked out.
    hint: Option<Job<Result<Advice, NoMove>>>,
    /// The session's revision (its count of changes) for which the hint and the bots' answer are
    /// being worked out.
    jobs_revision: Revision,
    /// The job in which the bots consider the offer of a draw. Its result is the seat of the first
    /// bot that declines, or `None` if all accept. Only then are the other people asked.
    bots_draw_answer: Option<Job<Option<Seat>>>,
    /// The bots' level from the next game on, if that is to change.
    next_level: Option<Level>,
}

impl Table for LocalTable {
    fn submit(&mut self, request: Request, now: Instant) {
        let revision = self.session.snapshot().revision();
        self.advance_clocks(now);
        // If a clock has just run out, a move that came too late must not be played for the next
        // seat.
        let is_in_time = revision == self.session.snapshot().revision();
        if is_in_time && let Err(reason) = self.carry_out(request) {
            self.sender.send(TableEvent::Refused(reason));
        }
        self.update_bots_and_status(now);
    }

    fn poll(&mut self, now: Instant) {
        self.advance_clocks(now);
        self.collect_hint();
        self.collect_bots_draw_answer();
        self.receive_bot_reply();
        // A bot's move waits until the bots have answered an offer of a draw, and until it is due.
        if self.bots_draw_answer.is_none() && self.hold_until.is_none_or(|due| due <= now) {
            self.collect_bot_move();
        }
        self.update_bots_and_status(now);
    }
}

impl LocalTable {
    /// Opens a table, whose bots and clocks start at the first poll. Returns it with its first
    /// view.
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
        let has_outdated_rung = session.snapshot().game().status().is_over();
        let mut table = Self {
            jobs_revision: session.snapshot().revision(),
            session,
            sender: sender.clone(),
            worker: BotWorker::start(seating.bot_count()),
            seating,
            options: services.bots.clone(),
            ladder: services.ladder.clone(),
            has_outdated_rung,
            pace: services.pace,
            pause: None,
            stopwatch: Stopwatch::default(),
            next_clock_save: None,
            pending_move: None,
            held_reply: None,
            hold_until: None,
            hint: None,
            bots_draw_answer: None,
            next_level: None,
        };
        if !has_outdated_rung {
            table.take_rung_from_ladder();
        }
        if matches!(origin, Origin::Rematch) {
            table.next_game();
        }
        table.send_status();
        services.subscribe(&mut table.session, new_renderer(sender.clone()), Some(origin), &sender);
        if table.has_humans()
            && let Some(ladder) = table.ladder.clone()
        {
            table.session.subscribe(ladder.observer(sender.clone()));
        }
        (table, sender.latest_view())
    }

    /// The rung that the people at this table have reached against the adaptive bot.
    fn rung_on_ladder(&self) -> Option<Rung> {
        if self.seating.bot_count() == 0 {
            return None;
        }
        self.ladder.as_ref()?.reached(self.session.snapshot())
    }

    fn take_rung_from_ladder(&mut self) {
        if let Some(rung) = self.rung_on_ladder() {
            self.session.match_state_mut().rung = rung;
        }
    }

    fn is_human(&self, seat: Seat) -> bool {
        self.player(seat).is_human()
    }

    fn has_humans(&self) -> bool {
        self.session.snapshot().players().iter().any(Player::is_human)
    }

    fn has_clocks(&self) -> bool {
        self.session.snapshot().match_state().clocks.is_some()
    }

    fn player(&self, seat: Seat) -> &Player {
        &self.session.snapshot().players()[seat.index()]
    }

    fn game(&self) -> &Game {
        self.session.snapshot().game()
    }
}

/// What each request does. An `Err` holds the reason for refusing it, in words for the player.
impl LocalTable {
    fn carry_out(&mut self, request: Request) -> Result<(), String> {
        match request {
            Request::Play(mv) => {
                let seat = self.human_to_move()?;
                let was_played = self.command(seat, Command::Play(mv));
                // With clocks, a move ends a pause. Otherwise people could play on with the clocks
                // stopped.
                if was_played && self.has_clocks() {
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
                self.command(self.requester("resign")?, Command::Resign);
            }
            Request::Hint => self.ask_for_hint()?,
            Request::NextGame => self.next_game(),
            Request::Pause => self.toggle_pause()?,
            Request::MoveNow => {
                self.pending_move.as_ref().ok_or("no bot is thinking")?.job.hurry();
                self.hold_until = None;
                self.receive_bot_reply();
                self.collect_bot_move();
            }
            Request::OfferDraw => self.offer_draw()?,
            Request::Answer { id, accept } => self.answer_for_people(id, accept)?,
            Request::Withdraw => {
                let asker = self.session.open_offer().ok_or("you have no offer to withdraw")?.asker;
                self.session.withdraw(asker).map_err(|reason| reason.to_string())?;
            }
            Request::Release(_) => return Err("only an online seat can be given away".into()),
            Request::Claim => return Err("only an online game can be claimed".into()),
            Request::SetLevel(level) => self.set_level(level)?,
        }
        Ok(())
    }

    /// Submits a command to the session, and returns whether the game accepted it. A refusal needs
    /// no handling here, since the session reports it to its observers.
    fn command(&mut self, seat: Seat, command: Command) -> bool {
        self.session.submit(seat, command).is_ok()
    }

    /// Carries out a decision of the player who is to act. That is a move, or a choice in the
    /// swap2 opening. If the choice swaps the players' seats, their strategies are swapped too.
    fn act(&mut self, decision: Decision) -> Result<(), Rejected> {
        self.session.act(decision)?;
        if matches!(decision, Decision::Choose(_)) && self.session.snapshot().is_swapped() {
            self.seating.move_up(1);
        }
        Ok(())
    }

    /// Undoes a person's last step, and the bots' replies to it. Where only bots play, undoes one
    /// step and pauses them.
    fn undo(&mut self) -> Result<(), String> {
        let humans = self.human_seats();
        let only_bots_play = humans.is_empty();
        let is_undoing_seat = |seat| only_bots_play || humans.contains(&seat);
        self.session.take_back(is_undoing_seat).map_err(|reason| reason.to_string())?;
        self.pause = only_bots_play.then_some(Pause::Asked);
        Ok(())
    }

    /// Redoes as many steps as [`Self::undo`] undid.
    fn redo(&mut self) {
        // Any seat may redo, so the first is named.
        while self.command(Seat::FIRST, Command::Redo) {
            let next_step = self.game().undone().first();
            let is_bots_step_next = next_step.is_some_and(|step| !self.is_human(step.seat()));
            if !self.has_humans() || !is_bots_step_next {
                break;
            }
        }
    }

    fn ask_for_hint(&mut self) -> Result<(), String> {
        self.human_to_move()?;
        let is_in_swap2_opening = self.session.snapshot().stage().is_some();
        if is_in_swap2_opening {
            return Err("hints start once the sides are chosen".into());
        }
        let game = self.game().clone();
        let BotOptions { budget, seed, .. } = self.options.clone();
        let work = move |stop| advise(&game, Level::Expert, &budget.with_stop(stop), seed);
        self.hint = Some(Job::spawn(self.sender.waker(), work));
        Ok(())
    }

    fn next_game(&mut self) {
        let players = match self.next_level.take() {
            Some(level) if Some(level) != self.session.snapshot().bot_level() => {
                self.replace_bots(level)
            }
            _ => self.session.snapshot().players().to_vec(),
        };
        // The players change seats so that they take turns to open, and their strategies go along.
        self.seating.move_up(self.session.snapshot().match_state().seats_up(self.game().rules()));
        let rung = if self.has_outdated_rung { self.rung_on_ladder() } else { None };
        self.has_outdated_rung = false;
        self.session.next_game_among(players, rung);
        self.pause = None;
    }

    fn toggle_pause(&mut self) -> Result<(), String> {
        if self.seating.bot_count() == 0 && !self.has_clocks() {
            return Err("there is no bot and no clock to pause".into());
        }
        self.pause = if self.pause.is_some() { None } else { Some(Pause::Asked) };
        self.save_clocks();
        Ok(())
    }

    /// Changes the bots' level. If a person has moved already, or the game is over, the change
    /// waits for the next game.
    fn set_level(&mut self, level: Level) -> Result<(), String> {
        if self.session.snapshot().bot_level().is_none() {
            return Err("there is no bot in this game".into());
        }
        let has_begun = self.game().history().iter().any(|step| self.is_human(step.seat()));
        let when = if has_begun || self.game().status().is_over() {
            self.next_level = Some(level);
            "From the next game"
        } else {
            self.next_level = None;
            for (seat, player) in Seat::all().zip(self.replace_bots(level)) {
                self.session.reseat(seat, player);
            }
            "Now"
        };
        self.sender.send(TableEvent::Notice(format!("{when} the bot is {level}")));
        Ok(())
    }

    /// Replaces the built-in bots by bots of this `level`. Returns the new list of players, which
    /// the caller gives to the session.
    fn replace_bots(&mut self, level: Level) -> Vec<Player> {
        self.pending_move = None;
        self.take_rung_from_ladder();
        self.seating.set_level(level, self.session.snapshot().players(), &self.options)
    }

    fn human_seats(&self) -> Vec<Seat> {
        self.game().rules().seats().filter(|&seat| self.is_human(seat)).collect()
    }

    fn human_to_move(&self) -> Result<Seat, String> {
        match self.session.snapshot().actor() {
            Some(seat) if self.is_human(seat) => Ok(seat),
            Some(seat) => Err(format!("it is {}'s turn", self.player(seat).name())),
            None => Err("the game is over; undo, or start the next game".into()),
        }
    }

    /// The seat for which a request to resign or to offer a draw is made: that of the only person
    /// still playing, or else that of the person to move. A refusal names the `action`.
    fn requester(&self, action: &str) -> Result<Seat, String> {
        match self.session.snapshot().humans_playing()[..] {
            [] => Err(format!("only a person who is playing can {action}")),
            [only] if !self.game().status().is_over() => Ok(only),
            _ => self.human_to_move(),
        }
    }
}

/// What happens without a request: the clocks run, and other threads finish their work.
impl LocalTable {
    /// Brings the clocks up to `now`. A seat whose time has run out is put out of the game.
    fn advance_clocks(&mut self, now: Instant) {
        self.stopwatch.skip_suspension(self.session.snapshot(), now);
        if let Some(seat) = self.stopwatch.charge(&mut self.session, now) {
            self.command(seat, Command::TimeOut);
        } else if self.next_clock_save.is_some_and(|due| due <= now) {
            self.save_clocks();
        }
    }

    /// Saves the clocks, if one has been running. The session announces them to its observers, and
    /// the autosave, which is one of those, writes them.
    fn save_clocks(&mut self) {
        if self.next_clock_save.take().is_some() {
            self.session.announce_clocks();
        }
    }

    fn collect_hint(&mut self) {
        if let Some(Ok(advice)) = Job::finish(&mut self.hint) {
            self.sender.send(TableEvent::Hint(advice));
        }
    }

    fn receive_bot_reply(&mut self) {
        if self.held_reply.is_none() {
            self.held_reply =
                self.pending_move.as_ref().and_then(|pending| pending.job.results().next());
        }
    }

    /// Plays the bot's move, if it is ready and was chosen for the game as it stands.
    fn collect_bot_move(&mut self) {
        let snapshot = self.session.snapshot();
        let is_current =
            self.pending_move.as_ref().is_some_and(|mv| mv.revision == snapshot.revision());
        let Some(reply) = self.held_reply.take_if(|_| is_current) else { return };
        let Some(bot) = snapshot.actor().map(|seat| self.player(seat).clone()) else { return };
        self.pending_move = None;
        let played = reply.and_then(|decisions| {
            let result = decisions.into_iter().try_for_each(|decision| self.act(decision));
            result.map_err(|reason| NoMove::Failed(reason.to_string()))
        });
        if let Err(failure) = played {
            self.handle_bot_failure(&bot, &failure);
        }
    }

    /// A built-in bot that fails has a bug, which costs it only this move: any legal one is played
    /// instead. An outside engine that fails pauses the table, since the user can mend its set-up.
    fn handle_bot_failure(&mut self, bot: &Player, failure: &NoMove) {
        let name = bot.name();
        if bot.kind().level().is_some()
            && let Some(decision) = self.session.snapshot().fallback_decision()
            && self.act(decision).is_ok()
        {
            let notice = format!("{name} played the first legal move, because {failure}");
            self.sender.send(TableEvent::Notice(notice));
        } else {
            self.sender.send(TableEvent::Warning(format!("{name} can't move: {failure}")));
            self.pause = Some(Pause::BotFailed);
        }
    }

    /// Cancels stale work, starts the bot and the clock whose turn it is, and sends the status.
    fn update_bots_and_status(&mut self, now: Instant) {
        let (revision, may_run) = (self.session.snapshot().revision(), self.pause.is_none());
        // Dropping a job cancels it.
        if self.session.open_offer().is_none() {
            self.bots_draw_answer = None;
        }
        if mem::replace(&mut self.jobs_revision, revision) != revision {
            self.hint = None;
            // The offer of a draw outlasts its asker's move, so the bots judge the new position.
            if self.bots_draw_answer.is_some() {
                self.ask_bots_about_draw();
            }
        }
        self.pending_move.take_if(|pending| pending.revision != revision || !may_run);

        self.held_reply.take_if(|_| self.pending_move.is_none());
        if may_run && self.pending_move.is_none() {
            self.ask_bot_to_move(now);
        }
        self.hold_until.take_if(|due| *due <= now || self.pending_move.is_none());
        self.stopwatch.start_or_stop(
            may_run && self.held_reply.is_none(),
            self.session.snapshot(),
            now,
        );
        let next_save = self.next_clock_save.unwrap_or(now + CLOCK_SAVE_INTERVAL);
        self.next_clock_save = self.stopwatch.is_running().then_some(next_save);
        self.send_status();
        for ended in self.session.take_ended_offers() {
            self.sender.send(TableEvent::OfferEnded(ended));
        }
    }

    /// Asks the bot whose turn it is to start thinking. Does nothing on a person's turn.
    fn ask_bot_to_move(&mut self, now: Instant) {
        let snapshot = self.session.snapshot();
        let Some(bot) = snapshot.actor().and_then(|seat| self.seating.bot(seat)) else { return };
        let budget = self.options.budget.clone().in_match(snapshot.match_state(), snapshot.game());
        self.pending_move = Some(self.worker.ask(bot, snapshot, budget, self.sender.waker()));
        self.hold_until = Some(now + self.pace);
    }

    fn send_status(&self) {
        let (snapshot, offer) = (self.session.snapshot(), self.offer_for_people());
        let own_seats = self.human_seats();
        let deadlines = [
            self.hold_until,
            self.stopwatch.next_tick(snapshot),
            self.stopwatch.runs_out(snapshot),
        ];
        self.sender.send_status(TableStatus {
            is_busy: self.pending_move.is_some()
                || self.hint.is_some()
                || self.bots_draw_answer.is_some(),
            pause: self.pause,
            deadline: deadlines.into_iter().flatten().min(),
            clocks: snapshot.time_left(),
            is_clock_running: self.stopwatch.is_running(),
            next_level: self.next_level,
            offer: offer.cloned(),
            headline: offer.map(|offer| Headline::of_offer(offer, &own_seats, snapshot)),
            own_seats,
            online: None,
        });
    }
}

impl Drop for LocalTable {
    fn drop(&mut self) {
        // An engine is locked while it thinks, and `end_engines` waits for that lock. Cancelling
        // the move first keeps the wait short.
        self.pending_move = None;
        self.save_clocks();
        self.seating.end_engines(self.session.snapshot().players());
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;
    use crate::bot::{Budget, Strategy};
    use crate::engine::Move;
    use crate::session::{PlayerKind, Snapshot, Update};
    use crate::table::LoopEvent;

    struct PanickingBot;

    impl Strategy for PanickingBot {
        fn choose(&mut self, _: &Game, _: &Budget) -> Result<Move, NoMove> {
            panic!("this bot has a bug")
        }
    }

    #[test]
    fn a_panic_in_a_bot_costs_one_move_and_the_game_goes_on() {
        let kinds = [PlayerKind::Human, PlayerKind::Bot(Level::Easy)];
        let players = kinds.map(|kind| Player::new("Ada", kind)).to_vec();
        let (wake, woken) = mpsc::channel();
        let events = EventSender::new(move |event| {
            if matches!(event, LoopEvent::Wake) {
                let _ = wake.send(());
            }
        });
        let no_renderer = |_| |_: &Update, _: &Snapshot| {};
        let setup = GameSetup::new(Game::default(), players);
        let (mut table, _) = LocalTable::open(setup, &Services::default(), &events, no_renderer);
        table.seating.put(Seat::SECOND, PanickingBot);

        let now = Instant::now();
        // Each case is the person's move, and the number of moves once the bot's has been played.
        for (cell, plies) in [("b2", 2), ("c3", 4)] {
            table.submit(Request::Play(table.game().parse_move(cell).unwrap()), now);
            woken.recv_timeout(Duration::from_secs(60)).unwrap();
            table.poll(now);
            assert_eq!((table.game().plies(), table.pause), (plies, None));
        }
    }
}
