//! What a player's actions do. The full screen gets the actions from keys, and line mode gets them
//! from typed words. Both hand them to a controller, and differ only in how they show the result.
//!
//! A *table* is a game in progress, on this machine or on a server. Its *view* is all that is shown
//! of it. The *coach* points out threats and mistakes, and is not allowed during an online game.

mod action;
mod help;
mod question;

use std::time::{Duration, Instant};

pub(crate) use action::GameAction;
pub(crate) use help::{help_text, how_to_move};
pub(crate) use question::Question;

use crate::engine::{Move, Seat, Step};
use crate::files::record::Record;
use crate::net::{JoinedRoom, RemoteTable};
use crate::session::{Observer, Stage};
use crate::table::{
    COACH_IS_OFF, EventSender, GameSetup, LocalTable, Programs, Request, Services, Table,
    TableSender, TableUpdate, TableView,
};
use crate::text::{Phrase, Query, share};

/// After waiting this long for an online rival, a player may be looking elsewhere, so the
/// terminal's bell is rung when their turn comes.
const LONG_WAIT: Duration = Duration::from_secs(10);

/// Where a game is played.
pub(crate) enum TableSource {
    Local(Box<GameSetup>),
    Online(Box<JoinedRoom>),
}

impl From<GameSetup> for TableSource {
    fn from(setup: GameSetup) -> Self {
        Self::Local(Box::new(setup))
    }
}

/// What a front end has to show after an action. A change to the game is not among these: it
/// arrives as a [`TableUpdate`].
pub(crate) enum Response {
    None,
    Refused(Phrase),
    CoachToggled,
    /// Open a review of the game so far. If `then_retry` is true, the player also wants a new game
    /// that starts at the move which lost this one. Line mode starts that game at once. The full
    /// screen waits for a key first, because its review takes a while to work out.
    Review {
        record: Box<Record>,
        programs: Programs,
        then_retry: bool,
    },
    Board,
    /// The answer to a question about the position.
    Readout(String),
    /// A command line that sets up the position.
    Share(String),
    /// Show the links and addresses by which others can join this online game.
    Invitation,
    Help,
    Quit,
}

/// Holds one table and the latest view of it, and passes a player's actions on.
pub(crate) struct Controller {
    table: Box<dyn Table>,
    view: TableView,
    is_coach_on: bool,
    /// In an online game, when we began to wait for the other players.
    waiting_since: Option<Instant>,
    /// The programs to run for any outside engines, such as other gomoku programs, at the table. A
    /// game that is started from the review needs them again.
    programs: Programs,
}

impl Controller {
    /// Opens a table, and subscribes the front end's renderer to it.
    pub(crate) fn open<R: Observer + 'static>(
        source: TableSource,
        services: &Services,
        events: &EventSender,
        new_renderer: fn(TableSender) -> R,
        now: Instant,
    ) -> Self {
        let (mut table, view, programs): (Box<dyn Table>, _, _) = match source {
            TableSource::Local(setup) => {
                let programs = setup.programs.clone();
                let (table, view) = LocalTable::open(*setup, services, events, new_renderer);
                (Box::new(table), view, programs)
            }
            TableSource::Online(room) => {
                let (table, view) = RemoteTable::open(*room, services, events, new_renderer, now);
                (Box::new(table), view, Programs::default())
            }
        };
        table.poll(now);
        Self { table, view, is_coach_on: false, waiting_since: None, programs }
    }

    pub(crate) fn view(&self) -> &TableView {
        &self.view
    }

    /// Keeps an update's view. Returns false, and ignores it, if it is from another table.
    pub(crate) fn keep_view_if_ours(&mut self, update: &TableUpdate) -> bool {
        let is_ours = update.view.table == self.view.table;
        if is_ours {
            self.view = update.view.clone();
            if !self.view.allows_coach() {
                self.is_coach_on = false;
            }
        }
        is_ours
    }

    pub(crate) fn poll(&mut self, now: Instant) {
        self.table.poll(now);
    }

    /// Whether our turn has just come in an online game, after a wait of [`LONG_WAIT`] or more.
    /// Call it after each update, since it also notes when a wait begins.
    pub(crate) fn has_turn_come_after_long_wait(&mut self, now: Instant) -> bool {
        if self.view.status.online.is_none() {
            return false;
        } else if self.view.own_turn().is_some() {
            return self.waiting_since.take().is_some_and(|since| now >= since + LONG_WAIT);
        }
        self.waiting_since.get_or_insert(now);
        false
    }

    pub(crate) fn is_coach_on(&self) -> bool {
        self.is_coach_on
    }

    /// Whether a request would end a game early, so that the player should be asked first.
    pub(crate) fn needs_confirming(&self, request: Request) -> bool {
        let game = self.view.game();
        // Online, the next game is only offered, so asking for it abandons nothing.
        let is_local_and_begun = self.view.status.online.is_none() && game.plies() > 0;
        !game.status().is_over()
            && (request == Request::Resign || (request == Request::NextGame && is_local_and_begun))
    }

    /// Carries out an action.
    pub(crate) fn act(&mut self, action: GameAction, now: Instant) -> Response {
        match action {
            GameAction::Request(request) => {
                self.table.submit(request, now);
                Response::None
            }
            GameAction::Answer { accept } => self.submit(action::answer(accept, &self.view), now),
            GameAction::Release(seat) => self.submit(action::release(seat, &self.view), now),
            GameAction::ToggleCoach
            | GameAction::Review
            | GameAction::Retry
            | GameAction::Read(Query::Threats)
                if !self.view.allows_coach() =>
            {
                Response::Refused(COACH_IS_OFF.into())
            }
            GameAction::ToggleCoach => {
                self.is_coach_on = !self.is_coach_on;
                Response::CoachToggled
            }
            GameAction::Review | GameAction::Retry => {
                let players = self.view.snapshot.players().to_vec();
                let date = None;
                let mut record = Record::new(self.view.game().without_undone(), players, date);
                record.match_state = self.view.snapshot.match_state().clone();
                record.played_here =
                    self.view.status.online.as_ref().map(|_| self.view.status.own_seats.clone());
                Response::Review {
                    record: Box::new(record),
                    programs: self.programs.clone(),
                    then_retry: action == GameAction::Retry,
                }
            }
            GameAction::ShowBoard => Response::Board,
            GameAction::Read(query) => Response::Readout(query.answer(self.view.game())),
            GameAction::Share => Response::Share(share::command(self.view.game())),
            GameAction::Invite if self.view.status.online.is_some() => Response::Invitation,
            GameAction::Invite => {
                Response::Refused("only an online game has a link; host one from the menu".into())
            }
            GameAction::Help => Response::Help,
            GameAction::Quit => Response::Quit,
            GameAction::Nothing => Response::None,
        }
    }

    /// Submits a request, or else gives the reason why there is none to make.
    fn submit(&mut self, request: Result<Request, &str>, now: Instant) -> Response {
        match request {
            Ok(request) => self.act(GameAction::Request(request), now),
            Err(reason) => Response::Refused(reason.into()),
        }
    }

    /// Acts on a typed line: a word, a move, or a list of moves.
    pub(crate) fn enter(&mut self, line: &str, now: Instant) -> Response {
        let game = self.view.game();
        let action = GameAction::parse(line, game);
        let is_word_or_legal_move = match action {
            Ok(GameAction::Request(Request::Play(mv))) => game.legal_moves().contains(&mv),
            ref other => other.is_ok(),
        };
        // A line that is neither a word nor a legal move may be a list, which is tried on a copy.
        let mut trial = game.clone();
        let list_result = trial.play_list(line);
        let steps = &trial.history()[game.history().len()..];
        let is_a_list = !is_word_or_legal_move && !steps.is_empty();
        match (list_result, action) {
            (Ok(()), _) if is_a_list => self.play_all(steps, now),
            (Err(error), _) if is_a_list => {
                Response::Refused(format!("nothing was played: {error}").into())
            }
            (_, Ok(action)) => self.act(action, now),
            (_, Err(reason)) => Response::Refused(reason.into()),
        }
    }

    /// Plays a list of legal steps. It is refused whole if any step is not a move, or is for a seat
    /// that is not ours.
    fn play_all(&mut self, steps: &[Step], now: Instant) -> Response {
        // In a swap2 opening, one player places the stones of both seats, and then a side is
        // chosen.
        let is_ours = |step: &&Step| match self.view.snapshot.stage() {
            Some(Stage::Place { left }) => self.view.own_turn().is_some() && steps.len() <= left,
            Some(Stage::Choose { .. }) => false,
            None => self.view.status.own_seats.contains(&step.seat()),
        };
        let moves: Vec<Move> =
            steps.iter().filter(is_ours).filter_map(|step| step.played()).collect();
        if moves.len() < steps.len() {
            return Response::Refused("a list here can hold only moves, and only your own".into());
        }
        moves.into_iter().for_each(|mv| self.table.submit(Request::Play(mv), now));
        Response::None
    }

    /// A warning for a player who is about to leave, if that could lose a move, or stop the game for others.
    pub(crate) fn reason_to_stay(&self) -> Option<&'static str> {
        let online = self.view.status.online.as_ref()?;
        if online.is_answer_late {
            return Some("Your last move or request may not have reached the host");
        }
        if !online.is_host {
            return None;
        }
        let mut seats = Seat::all().zip(self.view.snapshot.players()).zip(&online.connected);
        let has_guests = seats.any(|((seat, player), &is_connected)| {
            is_connected && player.is_human() && !self.view.status.own_seats.contains(&seat)
        });
        (has_guests && !self.view.snapshot.is_finished())
            .then_some("You are the host: leaving stops the game for everyone")
    }
}
