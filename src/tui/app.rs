//! The stack of screens, of which the top one is in view and gets the keys.

use std::mem;
use std::time::Instant;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::keymap::{Input, Role};
use super::screens::{self, AnalysisScreen, Connecting, GameScreen};
use super::widgets::Notice;
use super::{Canvas, Context, Effect, Key};
use crate::controller::Question;
use crate::net::ConnectPlan;
use crate::study::RecordFile;
use crate::study::lesson::Course;
use crate::study::practice::PuzzlePlan;
use crate::table::{GameSetup, TableUpdate};

/// What the program opens with.
pub(crate) enum Start {
    Menu,
    Game(Box<GameSetup>),
    Analysis(RecordFile),
    Puzzles(Box<PuzzlePlan>),
    /// The menu of this course, or else of all the courses.
    Lessons(Option<&'static Course>),
    Online(Box<ConnectPlan>),
}

/// One page of the program, such as a menu, a game or the help.
pub(crate) trait Screen {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation;

    fn draw(&self, canvas: &mut Canvas);

    /// Every screen gets every update, whether or not it is in view.
    fn on_table_update(&mut self, _update: &TableUpdate, _context: &Context) {}

    /// Collects the results of background work, and does what is due at `context.now`.
    fn poll(&mut self, _context: &Context) -> Navigation {
        Navigation::Stay
    }

    /// When the screen must be polled, even if nothing else happens.
    fn deadline(&self) -> Option<Instant> {
        None
    }

    /// Whether the screen is polled even while another covers it. A game is, for its clocks and bots.
    fn runs_when_covered(&self) -> bool {
        false
    }

    /// Why the screen has failed for good, if it has. If it is at the bottom of the stack, the
    /// program ends with this error.
    fn failure(&self) -> Option<String> {
        None
    }

    /// Whether a typed character goes into a text field just now, and is not a command.
    fn is_text(&self, _symbol: char) -> bool {
        false
    }

    /// How this screen uses a typed character. A screen with a board overrides this in place of
    /// `is_text`, because a letter there may be either a command or the start of a move.
    fn role_of(&self, symbol: char) -> Role {
        if self.is_text(symbol) { Role::Text } else { Role::Command }
    }

    /// Whether Ctrl-J and Alt-Enter start a new line in the text that is being typed.
    fn takes_line_breaks(&self) -> bool {
        false
    }

    /// What the player must know even while another screen covers this one.
    fn alert(&self) -> Option<String> {
        None
    }

    /// What the screen wants the terminal to do, if anything: ring the bell, or copy some text.
    /// The event loop asks after every message, so each effect must be returned only once.
    fn take_effect(&mut self) -> Option<Effect> {
        None
    }

    /// Whether the coach, which points out the best moves, may be used while this screen is in the
    /// stack. An online game in play forbids it on every screen, so that nobody can cheat.
    fn allows_coach(&self) -> bool {
        true
    }

    /// A reason to ask the player for confirmation before this screen is closed for good.
    fn reason_to_stay(&self) -> Option<&'static str> {
        None
    }
}

/// Which screen comes next.
pub(crate) enum Navigation {
    Stay,
    /// Open a screen on top of this one.
    Push(Box<dyn Screen>),
    /// Return to the screen under this one, if there is one.
    Back,
    /// Close every screen, and open this one.
    ReplaceAll(Box<dyn Screen>),
    /// Connect to an online game, which replaces every screen once the connection is made.
    Connect(Box<ConnectPlan>),
    Quit,
}

impl Navigation {
    pub(super) fn push(screen: impl Screen + 'static) -> Self {
        Self::Push(Box::new(screen))
    }
}

pub(super) struct App {
    pub(super) context: Context,
    pub(super) has_quit: bool,
    /// The stack, which is never empty. The last screen is in view.
    screens: Vec<Box<dyn Screen>>,
    /// The reason to stay, while the player is asked "Leave? y/n".
    leaving: Question<&'static str>,
    /// Where the player goes if they answer that they will leave.
    destination: Navigation,
}

impl App {
    pub(super) fn new(start: Start, mut context: Context) -> Self {
        let first: Box<dyn Screen> = match start {
            Start::Menu => Box::new(screens::main_menu(&mut context, None)),
            Start::Game(setup) => Box::new(GameScreen::new((*setup).into(), &context)),
            Start::Puzzles(plan) => Box::new(screens::PuzzleScreen::new(*plan, &context)),
            Start::Lessons(course) => Box::new(screens::learn::first_menu(course, &context)),
            Start::Online(plan) => Box::new(Connecting::new(*plan, &context)),
            Start::Analysis(file) => Box::new(AnalysisScreen::at_start(file, &context)),
        };
        Self {
            context,
            has_quit: false,
            screens: vec![first],
            leaving: Question::default(),
            destination: Navigation::Stay,
        }
    }

    pub(super) fn role_of(&self, symbol: char) -> Role {
        match self.screens.last() {
            Some(top) if symbol == '\n' && !top.takes_line_breaks() => Role::Command,
            Some(top) if self.leaving.open().is_none() => top.role_of(symbol),
            _ => Role::Command,
        }
    }

    pub(super) fn on_input(&mut self, input: Input) {
        (self.context.warning, self.context.key_feedback) = (None, None);
        if self.leaving.open().is_some() {
            return self.answer_whether_to_leave(input);
        }
        match input {
            Input::Interrupt => self.has_quit = true,
            Input::Quit => self.ask_or_navigate(Navigation::Quit),
            Input::NextTheme => self.context.next_theme(),
            Input::ForeignLetter => {
                let advice =
                    "the letter keys need a Latin keyboard layout; arrows and Enter work in any";
                self.context.warning = Some(advice.into());
            }
            Input::Key(key) => {
                let Some(top) = self.screens.last_mut() else { return };
                let navigation = top.on_key(key, &mut self.context);
                self.ask_or_navigate(navigation);
            }
            // These never arrive here, because the event loop passes them to the terminal.
            Input::Control(_) => {}
        }
    }

    /// Takes the answer to "Leave? y/n". Any input other than `y` or a quit key means no.
    fn answer_whether_to_leave(&mut self, input: Input) {
        let navigation = match input {
            // This may be the second press of a double tap.
            Input::Quit if self.leaving.has_just_opened(self.context.pressed_at) => return,
            Input::Key(Key::Letter('y')) => mem::replace(&mut self.destination, Navigation::Stay),
            Input::Quit | Input::Interrupt => Navigation::Quit,
            _ => Navigation::Stay,
        };
        self.leaving.set(None, self.context.now);
        self.destination = Navigation::Stay;
        self.navigate(navigation);
    }

    /// Navigates, or first asks the player if that would close a screen with a reason to stay.
    fn ask_or_navigate(&mut self, navigation: Navigation) {
        let closes_all = matches!(
            navigation,
            Navigation::ReplaceAll(_) | Navigation::Connect(_) | Navigation::Quit
        );
        match self.screens.iter().find_map(|screen| screen.reason_to_stay()) {
            Some(reason) if closes_all => {
                self.leaving.set(Some(reason), self.context.now);
                self.destination = navigation;
            }
            _ => self.navigate(navigation),
        }
    }

    /// Changes the stack. After screens are closed, the one in view is polled, because it may have
    /// work that finished while it was covered, and the coach may be allowed again.
    fn navigate(&mut self, navigation: Navigation) {
        match navigation {
            Navigation::Stay => {}
            Navigation::Push(screen) => self.screens.push(screen),
            Navigation::Back => {
                if self.screens.len() > 1 {
                    self.screens.pop();
                }
                self.poll();
            }
            Navigation::ReplaceAll(screen) => {
                self.screens = vec![screen];
                self.poll();
            }
            Navigation::Connect(plan) => {
                self.screens.push(Box::new(Connecting::new(*plan, &self.context)));
            }
            Navigation::Quit => self.has_quit = true,
        }
    }

    pub(super) fn on_table_update(&mut self, update: &TableUpdate) {
        self.screens.iter_mut().for_each(|screen| screen.on_table_update(update, &self.context));
        // The update may have started or ended an online game that an analysis board covers. That
        // board stops or restarts its coach only when it is polled, so poll it at once.
        if self.context.allows_coach != self.allows_coach() {
            self.poll();
        }
    }

    fn allows_coach(&self) -> bool {
        self.screens.iter().all(|screen| screen.allows_coach())
    }

    /// Polls the screen in view, and the covered screens that keep running.
    pub(super) fn poll(&mut self) {
        self.context.allows_coach = self.allows_coach();
        self.context.has_open_game = self.screens.iter().any(|screen| screen.runs_when_covered());
        let Some((top, covered)) = self.screens.split_last_mut() else { return };
        for screen in covered.iter_mut().filter(|screen| screen.runs_when_covered()) {
            screen.poll(&self.context);
        }
        // A poll replaces the screens when a connection to an online game has been made. "Leave?"
        // is not asked here, because the player was asked before the connecting began.
        let navigation = top.poll(&self.context);
        self.navigate(navigation);
    }

    /// The earliest time at which a running screen must be polled.
    pub(super) fn deadline(&self) -> Option<Instant> {
        let running = self.screens.iter().filter(|screen| screen.runs_when_covered());
        running.chain(self.screens.last()).filter_map(|screen| screen.deadline()).min()
    }

    pub(super) fn take_effects(&mut self) -> Vec<Effect> {
        self.screens.iter_mut().filter_map(|screen| screen.take_effect()).collect()
    }

    pub(super) fn failure(&self) -> Option<String> {
        self.screens.first()?.failure()
    }

    /// Draws the screen in view, with the most pressing notice, if any, over its top row.
    pub(super) fn draw(&mut self, buffer: &mut Buffer) {
        self.context.window = buffer.area;
        let Some((top, covered)) = self.screens.split_last() else { return };
        let notice = if let Some(reason) = self.leaving.open() {
            Some(Notice::Advice(format!("{reason}. Leave? y/n").into()))
        } else if let Some(warning) = &self.context.warning {
            Some(Notice::Problem(warning.clone().into()))
        } else if let Some(feedback) = self.context.key_feedback {
            Some(Notice::Advice(feedback.into()))
        } else {
            let alert = covered.iter().find_map(|screen| screen.alert());
            alert.map(|alert| Notice::Advice(format!("{alert} · Esc goes back to the game").into()))
        };
        Canvas::paint(buffer, &self.context.styles, |canvas| {
            top.draw(canvas);
            if let Some(notice) = notice {
                let top_row = Rect { height: 1, ..canvas.area() };
                canvas.fill(top_row, ' ', canvas.styles.page);
                notice.draw(canvas, top_row);
            }
        });
    }
}
