//! What line mode prints during a game, and when it asks for a line.

use std::mem;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::{Ending, coach};
use crate::bot::Budget;
use crate::cli::output::{Output, is_keyboard};
use crate::controller::{
    Controller, GameAction, Question, Response, TableSource, help_text, how_to_move,
};
use crate::engine::Seat;
use crate::session::{Observer, OfferId, Snapshot, Stage, Update};
use crate::study::AnalysisController;
use crate::study::coach::Coach;
use crate::table::{
    EventSender, Headline, Invite, Pause, Request, Services, TableEvent, TableSender, TableUpdate,
    TableView,
};
use crate::text::{Commentary, diagram, diagram_or_list, is_small, offers, opening, qr, words};

/// How long a person may take to type an answer, during which they may not see a new question.
const TIME_TO_TYPE: Duration = Duration::from_secs(3);

/// Line mode's observer only queues each update for the event loop, where [`Dialogue`] prints it.
fn observer(sender: TableSender) -> impl Observer {
    move |update: &Update, snapshot: &Snapshot| sender.send_update(update, snapshot)
}

/// One table in line mode: its controller, and what is still to be printed.
pub(super) struct Dialogue {
    pub(super) controller: Controller,
    out: Output,
    /// The limits on the coach's notes and reviews.
    budget: Budget,
    /// Whether the board has changed since it was last printed.
    needs_board: bool,
    /// Whether anything has been printed since the last prompt.
    needs_prompt: bool,
    /// Whether `quit` was the last line, and was answered with a warning.
    has_warned_of_quitting: bool,
    /// The headline that was printed last. A headline is the table's standing notice, such as an
    /// offer of a draw or a lost connection.
    headline: Option<Headline>,
    /// The offer that is waiting for our answer.
    question: Question<OfferId>,
}

impl Dialogue {
    pub(super) fn new(
        source: TableSource,
        services: &Services,
        events: &EventSender,
        out: Output,
    ) -> Self {
        let controller = Controller::open(source, services, events, observer, Instant::now());
        let budget = services.bots.budget.clone();
        Self {
            controller,
            out,
            budget,
            needs_board: false,
            needs_prompt: true,
            has_warned_of_quitting: false,
            headline: None,
            question: Question::noticed_within(TIME_TO_TYPE),
        }
    }

    fn view(&self) -> &TableView {
        self.controller.view()
    }

    pub(super) fn is_watching_an_ended_game(&self) -> bool {
        !self.view().has_own_seat() && self.view().game().status().is_over()
    }

    /// Whether to read lines at all. A local game between bots needs none.
    pub(super) fn takes_input(&self) -> bool {
        self.view().has_own_seat() || self.view().status.online.is_some()
    }

    /// Whether to act on `line` now. `None` is the end of the input. A script's lines all arrive at
    /// once, so its moves and its end have to wait until it is our turn.
    pub(super) fn is_ready_for(&self, line: Option<&str>) -> bool {
        let view = self.view();
        let action = line.map(|line| GameAction::parse(line, view.game()));
        // A person who quits or undoes need not wait for a bot's move, which would be thrown away.
        if let Some(Ok(GameAction::Quit | GameAction::Request(Request::Undo))) = action
            && is_keyboard()
        {
            return true;
        }
        let may_go_out_of_turn = match action {
            // While a seat is free, our turn may never come, so the end of the input can't wait for
            // it.
            None => view.status.online.as_ref().is_some_and(|online| online.has_free_seat),
            // A line that can't be parsed yet may be a move that will be legal on our turn.
            Some(Ok(GameAction::Request(Request::Play(_) | Request::Choose(_))) | Err(_)) => false,
            Some(Ok(_)) => true,
        };
        let is_waiting_for_us = view.own_turn().is_some()
            || view.game().status().is_over()
            || view.status.pause.is_some();
        !view.status.is_busy && (is_waiting_for_us || may_go_out_of_turn || is_keyboard())
    }

    /// Carries out a typed line, and prints the response. Returns an ending if the line ends the
    /// dialogue.
    pub(super) fn answer(&mut self, line: &str) -> Result<Option<Ending>> {
        self.needs_prompt = true;
        let (out, was_warned) = (self.out, mem::take(&mut self.has_warned_of_quitting));
        if self.may_answer_an_unseen_question(line) {
            // The headline is the new question, which is printed again.
            self.question.count_as_seen();
            self.headline = None;
            return out.say("The question changed while you were typing.").map(|()| None);
        }
        match self.controller.enter(line, Instant::now()) {
            Response::None => {}
            Response::Refused(reason) => out.say(format!("Sorry, {reason}."))?,
            Response::CoachToggled => {
                let is_on = self.controller.is_coach_on();
                // The coach's notes are printed under the board.
                self.needs_board = is_on;
                out.say(if is_on { "The coach is on." } else { "The coach is off." })?;
            }
            Response::Review { record, programs, then_retry } => {
                let analysis = AnalysisController::new(*record, programs);
                let review =
                    coach::review(&mut Coach::new(), analysis.main_line(), &self.budget, out)?;
                match review.and_then(|review| analysis.retry(&review)) {
                    Some(retry) if then_retry => return Ok(Some(Ending::PlayOn(Box::new(retry)))),
                    Some(_) => out.say("Type retry to try again from the move that lost it.")?,
                    None => {}
                }
            }
            Response::Board => out.say(format!("\n{}", diagram(self.view().game())))?,
            Response::Readout(answer) => out.say(answer)?,
            Response::Share(command) => out.say(format!("To set up this position:\n{command}"))?,
            Response::Invitation => self.show_invitation()?,
            Response::Help => out.say(help_text(self.view()))?,
            // A person is warned once before leaving. A script can't answer a warning, so it just
            // leaves.
            Response::Quit
                if is_keyboard()
                    && !was_warned
                    && let Some(why) = self.controller.reason_to_stay() =>
            {
                self.has_warned_of_quitting = true;
                out.say(format!("{why}. Type quit again to leave."))?
            }
            Response::Quit => return Ok(Some(Ending::Quit)),
        }
        Ok(None)
    }

    /// Whether `line` would answer an offer that may have come after a person began to type it.
    /// `accept` may have been meant for an earlier offer, and `undo` as a request of their own.
    fn may_answer_an_unseen_question(&self, line: &str) -> bool {
        let Ok(action) = GameAction::parse(line, self.view().game()) else { return false };
        let has_just_changed = match action {
            GameAction::Answer { .. } => self.question.has_just_closed(Instant::now()),
            GameAction::Request(Request::Undo) => self.question.has_just_opened(Instant::now()),
            _ => false,
        };
        is_keyboard() && action.answers_question_in(self.view()) && has_just_changed
    }

    /// Prints what has happened at the table.
    pub(super) fn on_table_update(&mut self, update: &TableUpdate) -> Result<()> {
        if !self.controller.keep_view_if_ours(update) {
            return Ok(());
        }
        if self.controller.has_turn_come_after_long_wait(Instant::now()) {
            self.out.ring()?;
        }
        let TableUpdate { event, view } = update;
        self.question.set(view.question().map(|offer| offer.id), Instant::now());
        let text = match event {
            TableEvent::Session(Update::Started) => {
                self.needs_board = true;
                introduction(view)
            }
            TableEvent::Session(Update::Applied(event)) => {
                self.needs_board = true;
                format!("{}.", commentary(view).event_with_squares(*event))
            }
            TableEvent::Session(Update::Chosen)
                if let Some(choice) = opening::choice(&view.snapshot) =>
            {
                format!("{choice}.")
            }
            TableEvent::Session(Update::Rejected(_, reason)) => {
                format!("Sorry, {}.", words::refusal(reason, view.game().rules()))
            }
            TableEvent::Refused(reason) => format!("Sorry, {reason}."),
            TableEvent::OfferEnded(ended)
                if let Some(news) = offers::news(ended, &view.snapshot) =>
            {
                // An offer that follows is printed, even if it reads the same as this one.
                self.headline.take_if(|headline| matches!(headline, Headline::Offer(_)));
                format!("{news}.")
            }
            TableEvent::Hint(advice) => format!("Hint: {}.", words::advice(advice, view.game())),
            TableEvent::Notice(text) => format!("{text}."),
            TableEvent::Warning(text) => {
                self.out.warn(text);
                return Ok(());
            }
            TableEvent::StatusChanged if view.status.pause == Some(Pause::BotFailed) => {
                bail!("the game can't go on")
            }
            _ => return Ok(()),
        };
        self.needs_prompt = true;
        self.out.say(text)
    }

    /// Prints the board and the headline if they are new, and a prompt if it is our turn.
    pub(super) fn show(&mut self) -> Result<()> {
        self.show_board()?;
        self.show_headline()?;
        self.prompt()
    }

    fn show_headline(&mut self) -> Result<()> {
        let status = &self.controller.view().status;
        if self.headline == status.headline {
            return Ok(());
        }
        self.headline.clone_from(&status.headline);
        self.needs_prompt = true;
        let Some(headline) = &status.headline else { return Ok(()) };
        match headline {
            // The connection is gone for good, so the program ends with the reason as its error.
            _ if status.online.as_ref().is_some_and(|online| online.has_ended) => {
                bail!("{headline}")
            }
            _ if self.question.open().is_some() => {
                self.out.say(format!("{headline}. Type accept or decline."))
            }
            Headline::Invitation(Invite { link, .. }) => {
                self.out.say(format!("{headline}\nIn a browser: {link}"))?;
                self.out.say("Type invite for its QR code, and any other addresses.")
            }
            _ => self.out.say(headline),
        }
    }

    fn prompt(&mut self) -> Result<()> {
        let online = self.view().status.online.clone().unwrap_or_default();
        if self.view().status.is_busy
            || self.is_watching_an_ended_game()
            || !mem::take(&mut self.needs_prompt)
        {
            return Ok(());
        }
        let (view, status) = (self.view(), words::status_in_full(self.view().game()));
        if !view.status.clocks.is_empty() && !view.game().status().is_over() {
            self.out.say(clocks(view))?;
        }
        let name = |seat: Seat| view.snapshot.players()[seat.index()].name().to_string();
        // Who is to act: their name, or in a swap2 opening, a phrase that also says what they must
        // do. Nobody is to act once the game is over.
        let who_acts = opening::task(&view.snapshot).or(view.snapshot.actor().map(name));
        match who_acts {
            None => self.out.prompt("Type next, review, undo or quit"),
            Some(who) if let Some(Stage::Choose { may_add }) = view.own_stage() => {
                let [first, second] =
                    [Seat::FIRST, Seat::SECOND].map(|seat| view.game().rules().side_name(seat));
                let words = match may_add {
                    true => format!("take {first}, take {second} or two"),
                    false => format!("take {first} or take {second}"),
                };
                self.out.prompt(format!(
                    "{who}, and {second} moves next. Type {}",
                    words.to_lowercase()
                ))
            }
            Some(who) if view.own_turn().is_some() => self.out.prompt(format!("{status} ({who})")),
            Some(who) if online.accepts_moves => self.out.say(format!("{status} ({who}).")),
            Some(_) if view.status.pause.is_some() => self.out.prompt("Type pause to go on"),
            Some(_) => Ok(()),
        }
    }

    fn show_invitation(&self) -> Result<()> {
        let invites = self.view().status.online.iter().flat_map(|online| &online.invites);
        for (index, invite) in invites.enumerate() {
            self.out.say(invite)?;
            let link = &invite.link;
            self.out.say(format!("In a browser: {link}"))?;
            if index == 0 && !self.out.ascii {
                qr::rows(link).iter().flatten().try_for_each(|row| self.out.say(row))?;
            }
        }
        Ok(())
    }

    fn show_board(&mut self) -> Result<()> {
        let (view, game) = (self.controller.view(), self.controller.view().game());
        // While a bot's move is on its way, the board is about to change, so it is printed only for
        // someone who is watching.
        if !mem::take(&mut self.needs_board) || (view.status.is_busy && view.has_own_seat()) {
            return Ok(());
        }
        if is_small(game) {
            self.out.say(format!("\n{}", diagram(game)))?;
        }
        if game.status().is_over() {
            let (result, score) = (commentary(view).status(), words::score(&view.snapshot));
            self.out.say(format!("{result}.\nScore. {score}."))?;
            if let Some(result) = words::series_result(&view.snapshot) {
                self.out.say(format!("{result}."))?;
            }
        } else if self.controller.is_coach_on() {
            coach::print_threats_and_values(game, &self.budget, self.out)?;
        }
        Ok(())
    }
}

/// Programs read line mode too, so it calls each seat by its side, and never by its player's name.
fn commentary(view: &TableView) -> Commentary<'_> {
    view.commentary().without_names()
}

/// The game and its players, and how to move if we have a seat.
fn introduction(view: &TableView) -> String {
    let rules = view.game().rules();
    let (mut heading, state) =
        (words::heading(rules, view.snapshot.players()), view.snapshot.match_state());
    // The score of an adaptive bot also says how strongly it is playing.
    let has_adaptive_bot = view.snapshot.next_rung().is_some();
    if state.first_to.is_some() || state.has_earlier_games() || has_adaptive_bot {
        heading += &format!("\nScore. {}.", words::score(&view.snapshot));
    }
    if view.snapshot.stage().is_some() {
        heading += &format!("\nSwap2. {}", opening::explanation(rules));
    }
    if view.has_own_seat() {
        heading += &format!("\n{} Type help for more.", how_to_move(rules));
    }
    if !is_small(view.game()) {
        heading += "\nThis board is large, so it is printed only when you type board.";
        if view.game().plies() > 0 {
            heading += &format!("\n{}", diagram_or_list(view.game()).trim_end());
        }
    }
    heading
}

/// Each player's time, as in "Clocks. Ada 2:58, Bo 3:00."
fn clocks(view: &TableView) -> String {
    let times = view.snapshot.players().iter().zip(&view.status.clocks);
    let times: Vec<_> =
        times.map(|(player, &left)| format!("{} {}", player.name(), words::time(left))).collect();
    format!(
        "Clocks{}. {}.",
        if view.status.pause.is_some() { ", paused" } else { "" },
        times.join(", ")
    )
}
