//! The game screen. Keys go to the [`Controller`]; the table's updates come back, and the
//! [`Renderer`] draws them.

mod invitation;
pub(crate) mod key_bar;
mod questions;
pub(crate) mod state;

use std::time::Instant;

use super::help::Help;
use super::{AnalysisScreen, main_menu};
use crate::controller::{Controller, GameAction, Response, TableSource};
use crate::study::AnalysisController;
use crate::table::{Request, TableUpdate};
use crate::text::words;
use crate::tui::coach_notes::CoachNotes;
use crate::tui::key_lists::game_keys;
use crate::tui::keymap::{self, GameKey, Role};
use crate::tui::move_picker::Picked;
use crate::tui::renderer::Renderer;
use crate::tui::widgets::Notice;
use crate::tui::{Canvas, Context, Effect, Key, Navigation, Screen};
use invitation::InvitationPage;
use state::GameScreenState;

pub(crate) struct GameScreen {
    controller: Controller,
    state: GameScreenState,
    invitation: InvitationPage,
    /// When the key was pressed that opened the prompt. The prompt hides any new offer.
    began_typing_at: Instant,
    /// A bell or a text to copy, until the event loop collects it.
    effect: Option<Effect>,
}

impl GameScreen {
    pub(crate) fn new(source: TableSource, context: &Context) -> Self {
        let Context { services, events, now, .. } = context;
        let controller = Controller::open(source, services, events, Renderer::new, *now);
        let (state, invitation) =
            (GameScreenState::new(controller.view().game()), InvitationPage::default());
        Self { controller, state, invitation, began_typing_at: *now, effect: None }
    }

    /// Goes to a new game, and leaves whichever was being played.
    pub(super) fn open(source: impl Into<TableSource>, context: &Context) -> Navigation {
        Navigation::ReplaceAll(Box::new(Self::new(source.into(), context)))
    }

    fn on_game_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        let (view, state) = (self.controller.view(), &mut self.state);
        let Some(key) = keymap::game(key, view) else { return Navigation::Stay };
        match key {
            GameKey::Board(key) => {
                let layout = state.layout(view, context.window);
                let may_move = view.own_turn().is_some();
                let picked = state.picker.on_key(key, view.game(), may_move, &layout);
                return self.on_picked(picked, context);
            }
            GameKey::ToggleDetails => state.has_details = !state.has_details,
            GameKey::ExplainPlacing => {
                state.notice = Notice::Advice("Move with the arrows, and play with Enter".into())
            }
            GameKey::OpenMenu => return Navigation::push(main_menu(context, Some(view.game()))),
            GameKey::Act(GameAction::Request(request))
                if needs_confirming(request, &self.controller) =>
            {
                state.picker.cancel();
                state.questions.set_confirming(Some(request), context.now);
            }
            GameKey::Act(action) => return self.act(action, context),
        }
        Navigation::Stay
    }

    fn on_picked(&mut self, picked: Picked, context: &mut Context) -> Navigation {
        let response = match picked {
            Picked::Nothing => return Navigation::Stay,
            Picked::Piece => {
                self.state.notice = Notice::None;
                return Navigation::Stay;
            }
            Picked::Move(mv) => {
                self.controller.act(GameAction::Request(Request::Play(mv)), context.now)
            }
            Picked::Text(text) if self.answers_an_unseen_offer(&text) => {
                self.state.notice = Notice::None;
                context.key_feedback = Some("The question changed while you were typing");
                return Navigation::Stay;
            }
            Picked::Text(text) => self.controller.enter(&text, context.now),
            Picked::Refused(reason) => Response::Refused(reason),
        };
        self.show(response, context)
    }

    /// Whether a typed `line` would answer an offer that has come behind the prompt.
    fn answers_an_unseen_offer(&self, line: &str) -> bool {
        let view = self.controller.view();
        GameAction::parse(line, view.game()).is_ok_and(|action| action.answers_question_in(view))
            && self.state.questions.has_offer_changed(self.began_typing_at)
    }

    /// Takes `key` as the answer to "Resign? y/n" or the like. Any key but `y` means no, and then
    /// does what it usually does, unless it is `n` or Esc.
    fn confirm(&mut self, request: Request, key: Key, context: &mut Context) -> Navigation {
        self.state.questions.set_confirming(None, context.now);
        match key {
            Key::Letter('y') => self.act(GameAction::Request(request), context),
            Key::Letter('n') | Key::Back => Navigation::Stay,
            _ => self.on_game_key(key, context),
        }
    }

    fn act(&mut self, action: GameAction, context: &mut Context) -> Navigation {
        let response = self.controller.act(action, context.now);
        self.show(response, context)
    }

    /// Shows the controller's response to an action.
    fn show(&mut self, response: Response, context: &mut Context) -> Navigation {
        self.state.cursor_at_last_action = self.state.picker.cursor;
        match response {
            Response::None | Response::Board => {}
            Response::Refused(reason) => self.state.notice = Notice::Problem(reason),
            Response::Readout(answer) => {
                self.state.notice = Notice::Advice(answer.replace('\n', " ").into())
            }
            Response::CoachToggled => self.update_coach(context),
            Response::Review { record, programs, .. } => {
                let analysis = AnalysisController::new(*record, programs);
                return Navigation::push(AnalysisScreen::new(analysis, context));
            }
            Response::Help => {
                let view = self.controller.view();
                return Help::open(view.game().rules(), game_keys(view));
            }
            Response::Share(command) => {
                context.print_on_exit = Some(command);
                self.state.notice =
                    Notice::Advice("A command for this position is printed when you quit".into());
            }
            Response::Invitation => self.invitation.show(),
            Response::Quit => return Navigation::Quit,
        }
        Navigation::Stay
    }

    /// Starts the coach's notes on the position in view, or removes them if the coach is off.
    fn update_coach(&mut self, context: &Context) {
        let view = self.controller.view();
        if !self.controller.is_coach_on() {
            self.state.coach = None;
            return;
        }
        let coach = self.state.coach.get_or_insert_with(|| CoachNotes::new(context.events.waker()));
        // The coach searches only when that takes no processor time from a bot.
        let is_no_bot_thinking = view.own_turn().is_some() || view.status.pause.is_some();
        coach.analyse(view.game(), is_no_bot_thinking);
    }
}

/// Whether the player is asked before the key for `request` takes effect.
fn needs_confirming(request: Request, controller: &Controller) -> bool {
    let game = controller.view().game();
    // `n` asks for the next game, and also begins moves such as `n5` and `nf3`. If a player types
    // one slowly, the `n` acts as a command, and one press alone must not end their game.
    let may_be_a_slow_move = request == Request::NextGame
        && !game.status().is_over()
        && keymap::may_begin_a_move('n', game.rules());
    may_be_a_slow_move || controller.needs_confirming(request)
}

impl Screen for GameScreen {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        let (view, state) = (self.controller.view(), &mut self.state);
        if self.invitation.on_key(key, view, &mut self.effect) {
            return Navigation::Stay;
        }
        state.prepare_for_key(key, view, context.window);
        if !state.picker.is_typing() {
            self.began_typing_at = context.pressed_at;
            if state.questions.is_too_soon(key, context.pressed_at) {
                return Navigation::Stay;
            }
        }
        state.questions.note_key(key);
        let layout = state.layout(view, context.window);
        if let Some(picked) = state.picker.on_prompt_key(key, view.game(), &layout) {
            return self.on_picked(picked, context);
        }
        match state.questions.confirming() {
            Some(request) => self.confirm(request, key, context),
            None => self.on_game_key(key, context),
        }
    }

    fn on_table_update(&mut self, update: &TableUpdate, context: &Context) {
        if self.controller.keep_view_if_ours(update) {
            self.state.on_table_update(update, context);
            self.update_coach(context);
            self.invitation.follow(&update.view);
            // A player who has waited long for their turn may be looking elsewhere.
            if self.controller.has_turn_come_after_long_wait(context.now) {
                self.effect = Some(Effect::Bell);
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        match self.invitation.is_shown() {
            true => self.invitation.draw(self.controller.view(), canvas),
            false => Renderer::draw(self.controller.view(), &self.state, canvas),
        }
    }

    fn poll(&mut self, context: &Context) -> Navigation {
        self.controller.poll(context.now);
        self.state.coach.iter_mut().for_each(CoachNotes::poll);
        self.state.motion.advance(context.now);
        Navigation::Stay
    }

    fn deadline(&self) -> Option<Instant> {
        let table_deadline = self.controller.view().status.deadline;
        self.state.motion.next_frame().into_iter().chain(table_deadline).min()
    }

    fn runs_when_covered(&self) -> bool {
        true
    }

    fn role_of(&self, symbol: char) -> Role {
        if self.state.picker.is_typing() {
            return Role::Text;
        }
        if self.state.questions.confirming().is_some() && matches!(symbol, 'y' | 'n') {
            return Role::Command;
        }
        let in_game = || keymap::role_in_game(symbol, self.controller.view());
        self.invitation.role_of(symbol).unwrap_or_else(in_game)
    }

    fn alert(&self) -> Option<String> {
        let (view, status) = (self.controller.view(), &self.controller.view().status);
        // While an offer waits for this player's answer, the headline puts it in words.
        if view.question().is_some()
            && let Some(headline) = &status.headline
        {
            return Some(headline.to_string());
        }
        if !status.is_clock_running {
            return None;
        }
        let time_left = status.clocks[view.own_turn()?.index()];
        Some(format!("Your clock is running: {}", words::time(time_left)))
    }

    fn take_effect(&mut self) -> Option<Effect> {
        self.effect.take()
    }

    fn allows_coach(&self) -> bool {
        self.controller.view().allows_coach()
    }

    fn reason_to_stay(&self) -> Option<&'static str> {
        self.controller.reason_to_stay()
    }
}
