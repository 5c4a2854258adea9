//! A table in this program: a session, and bots that think on other threads.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::EventSender;
use super::{
    BotOptions, GameSetup, Request, Services, Table, TableEvent, TableSender, TableStatus,
    TableView,
};
use crate::bot::{Advice, Budget, NoMove, Strategy, advise};
use crate::engine::{Command, Game, Move, Rejected, Seat};
use crate::gomocup::ExternalBrain;
use crate::player::{Level, Player, PlayerKind};
use crate::session::{Observer, Revision, Session};
use crate::worker::{BotWorker, Job, PendingMove, SharedBot};

pub(crate) struct LocalTable {
    session: Session,
    sender: TableSender,
    /// By seat. A person's seat has none.
    bots: Vec<Option<SharedBot>>,
    worker: BotWorker,
    options: BotOptions,
    pace: Duration,
    is_paused: bool,
    pending_move: Option<PendingMove>,
    /// The bot's move is held back until then, to keep the pace.
    hold_until: Option<Instant>,
    /// The hint that is being worked out, and the revision that it is for.
    hint: Option<(Revision, Job<Result<Advice, NoMove>>)>,
}

impl LocalTable {
    /// Opens a table, whose bots start at the first poll. Returns it with its first view.
    pub(crate) fn open<R: Observer + 'static>(
        GameSetup { game, players, programs, origin }: GameSetup,
        services: &Services,
        events: &EventSender,
        new_renderer: fn(TableSender) -> R,
    ) -> (Self, TableView) {
        let session = Session::new(game, players);
        let sender = TableSender::new(events, session.snapshot());

        let bot = |(seat, player): (Seat, &Player)| {
            let strategy: Box<dyn Strategy> = match player.kind() {
                PlayerKind::Human => return None,
                PlayerKind::Bot(level) => services.bots.bot(level, seat),
                PlayerKind::Engine => match programs.of(player) {
                    Some(program) => Box::new(ExternalBrain::new(program, None)),
                    None => Box::new(MissingEngine),
                },
            };
            Some(Arc::new(Mutex::new(strategy)))
        };
        let bots: Vec<_> = Seat::all().zip(session.snapshot().players()).map(bot).collect();
        let mut table = Self {
            session,
            sender: sender.clone(),
            worker: BotWorker::start(bots.iter().flatten().count()),
            bots,
            options: services.bots.clone(),
            pace: services.pace,
            is_paused: false,
            pending_move: None,
            hold_until: None,
            hint: None,
        };
        table.send_status();
        services.subscribe(&mut table.session, new_renderer(sender.clone()), Some(origin), &sender);
        (table, sender.latest_view())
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
                self.is_paused = false;
            }
            Request::Pause if self.bots.iter().all(Option::is_none) => {
                return Err("there is no bot to pause".into());
            }
            Request::Pause => self.is_paused = !self.is_paused,
            Request::Accept | Request::Decline => {
                return Err("nobody has asked for anything".into());
            }
            Request::MoveNow => {
                self.pending_move.as_ref().ok_or("no bot is thinking")?.job.hurry();
                self.hold_until = None;
                self.collect_bot_move();
            }
        }
        Ok(())
    }

    /// Returns whether the game accepted the command. Either way, the session tells its observers.
    fn command(&mut self, seat: Seat, command: Command) -> bool {
        self.session.submit(seat, command).is_ok()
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
        for _ in 0..steps {
            self.command(Seat::FIRST, Command::Undo);
        }
        self.is_paused = !self.has_humans();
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

    fn ask_for_hint(&mut self) {
        let (game, BotOptions { budget, seed }) = (self.game().clone(), self.options.clone());
        let work = move |stop| advise(&game, Level::Expert, &budget.with_stop(stop), seed);
        self.hint =
            Some((self.session.snapshot().revision(), Job::spawn(self.sender.waker(), work)));
    }

    fn collect_hint(&mut self) {
        if let Some(result) = self.hint.as_ref().and_then(|(_, job)| job.results().next()) {
            self.hint = None;
            result.into_iter().for_each(|advice| self.sender.send(TableEvent::Hint(advice)));
        }
    }

    /// Plays the bot's move, if it is ready. A bot that has none pauses the table.
    fn collect_bot_move(&mut self) {
        let reply = self.pending_move.as_ref().and_then(|pending| pending.job.results().next());
        let (Some(reply), Some(seat)) = (reply, self.game().status().turn()) else { return };
        self.pending_move = None;
        let played = reply.and_then(|mv| {
            let result = self.session.submit(seat, Command::Play(mv));
            result.map_err(|reason| NoMove::Failed(reason.to_string()))
        });
        if let Err(failure) = played {
            let warning = format!("{} can't move: {failure}", self.name(seat));
            self.sender.send(TableEvent::Warning(warning));
            self.is_paused = true;
        }
    }

    /// Cancels stale work, starts the bot whose turn it is, and sends the status.
    fn update_bots_and_status(&mut self, now: Instant) {
        let revision = self.session.snapshot().revision();
        self.hint.take_if(|(asked_at, _)| *asked_at != revision);
        self.pending_move.take_if(|pending| pending.revision != revision || self.is_paused);

        let bot = self.game().status().turn().and_then(|seat| self.bots[seat.index()].clone());
        if let Some(bot) = bot.filter(|_| !self.is_paused && self.pending_move.is_none()) {
            let (snapshot, budget) = (self.session.snapshot(), self.options.budget.clone());
            self.pending_move = Some(self.worker.ask(bot, snapshot, budget, self.sender.waker()));
            let only_bots_play = self.humans_playing().next().is_none();
            self.hold_until = only_bots_play.then(|| now + self.pace);
        }
        self.hold_until.take_if(|due| *due <= now || self.pending_move.is_none());
        self.send_status();
    }

    fn send_status(&self) {
        self.sender.send_status(TableStatus {
            own_seats: self.game().rules().seats().filter(|&seat| self.is_human(seat)).collect(),
            is_busy: self.pending_move.is_some() || self.hint.is_some(),
            is_paused: self.is_paused,
            deadline: self.hold_until,
            ..TableStatus::default()
        });
    }

    fn human_to_move(&self) -> Result<Seat, String> {
        match self.game().status().turn() {
            Some(seat) if self.is_human(seat) => Ok(seat),
            Some(seat) => Err(format!("it is {}'s turn", self.name(seat))),
            None => Err("the game is over; undo, or start the next game".into()),
        }
    }

    /// Who is resigning: the only person still playing, or else the person to move.
    fn resigner(&self) -> Result<Seat, String> {
        match self.humans_playing().collect::<Vec<_>>()[..] {
            [] => Err("only a person who is playing can resign".into()),
            [only] => Ok(only),
            _ => self.human_to_move(),
        }
    }

    fn humans_playing(&self) -> impl Iterator<Item = Seat> {
        let seats = self.game().rules().seats();
        seats.filter(|&seat| self.is_human(seat) && self.game().is_playing(seat))
    }

    fn is_human(&self, seat: Seat) -> bool {
        self.bots[seat.index()].is_none()
    }

    fn has_humans(&self) -> bool {
        self.bots.iter().any(Option::is_none)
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
        if let Err(reason) = self.carry_out(request) {
            self.sender.send(TableEvent::Refused(reason));
        }
        self.update_bots_and_status(now);
    }

    fn poll(&mut self, now: Instant) {
        self.collect_hint();
        if self.hold_until.is_none_or(|due| due <= now) {
            self.collect_bot_move();
        }
        self.update_bots_and_status(now);
    }
}

/// Waits for the outside engines to end, even one that is thinking: the program may exit next.
impl Drop for LocalTable {
    fn drop(&mut self) {
        self.pending_move = None;
        for (player, bot) in self.session.snapshot().players().iter().zip(&self.bots) {
            if let (PlayerKind::Engine, Some(engine)) = (player.kind(), bot) {
                *engine.lock().unwrap_or_else(PoisonError::into_inner) = Box::new(MissingEngine);
            }
        }
    }
}

/// Stands in for the engine of a saved game, if no flag has named its program again.
struct MissingEngine;

impl Strategy for MissingEngine {
    fn choose(&mut self, _: &Game, _: &Budget) -> Result<Move, NoMove> {
        Err(NoMove::Failed("resume or replay with --seat engine:PATH".into()))
    }
}
