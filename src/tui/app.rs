//! The stack of screens, of which the top one is in view and gets the keys.

use std::time::Instant;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::keymap::Input;
use super::screens::{self, AnalysisScreen, Connecting, GameScreen};
use super::widgets::Notice;
use super::{Canvas, Context, Effect, Key};
use crate::net::ConnectPlan;
use crate::study::RecordFile;
use crate::study::practice::PuzzlePlan;
use crate::table::{GameSetup, TableUpdate};

/// What the program opens with.
pub(crate) enum Start {
    Menu,
    Game(Box<GameSetup>),
    Analysis(RecordFile),
    Puzzles(Box<PuzzlePlan>),
    Online(Box<ConnectPlan>),
}

pub(crate) trait Screen {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation;

    fn draw(&self, canvas: &mut Canvas);

    fn on_table_update(&mut self, _update: &TableUpdate, _context: &Context) {}

    /// Collects the results of background work, and does what is due at `context.now`.
    fn poll(&mut self, _context: &Context) -> Navigation {
        Navigation::Stay
    }

    /// When the screen must be polled, even if nothing else happens.
    fn deadline(&self) -> Option<Instant> {
        None
    }

    /// Whether it is polled also behind the menu or the help, as a game must be.
    fn runs_when_covered(&self) -> bool {
        false
    }

    /// Why the screen can do nothing more. If it is the only one, the program ends with this error.
    fn failure(&self) -> Option<String> {
        None
    }

    /// Whether this character is text just now, and not a command.
    fn is_text(&self, _symbol: char) -> bool {
        false
    }

    /// What the player must know even while another screen covers this one.
    fn alert(&self) -> Option<String> {
        None
    }

    /// What it has had for the terminal since it was last asked.
    fn take_effect(&mut self) -> Option<Effect> {
        None
    }

    /// Whether the coach may be asked about anything, on any screen, while this one is open.
    fn allows_coach(&self) -> bool {
        true
    }

    /// Why the player is to be asked before this screen is closed for good.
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
    /// Go to an online game, which closes every screen once it is reached.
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
    /// Never empty. The last is in view.
    screens: Vec<Box<dyn Screen>>,
    /// Where the player has asked to go, and why we ask whether they are sure.
    unconfirmed: Option<(Navigation, &'static str)>,
}

impl App {
    pub(super) fn new(start: Start, mut context: Context) -> Self {
        let first: Box<dyn Screen> = match start {
            Start::Menu => Box::new(screens::main_menu(&mut context, None)),
            Start::Game(setup) => Box::new(GameScreen::new((*setup).into(), &context)),
            Start::Puzzles(plan) => Box::new(screens::PuzzleScreen::new(*plan, &context)),
            Start::Online(plan) => Box::new(Connecting::new(*plan, &context)),
            Start::Analysis(file) => Box::new(AnalysisScreen::of_file(file, &context)),
        };
        Self { context, has_quit: false, screens: vec![first], unconfirmed: None }
    }

    pub(super) fn is_text(&self, symbol: char) -> bool {
        self.unconfirmed.is_none() && self.screens.last().is_some_and(|top| top.is_text(symbol))
    }

    pub(super) fn on_input(&mut self, input: Input) {
        (self.context.warning, self.context.news) = (None, None);
        match (input, self.unconfirmed.take(), self.screens.last_mut()) {
            (Input::Interrupt, ..) | (Input::Quit, Some(_), _) => self.has_quit = true,
            (Input::Key(Key::Letter('y')), Some((navigation, _)), _) => self.navigate(navigation),
            (_, Some(_), _) | (Input::Control(_), ..) | (.., None) => {}
            (Input::Quit, ..) => self.ask_or_navigate(Navigation::Quit),
            (Input::NextTheme, ..) => self.context.next_theme(),
            (Input::ForeignLetter, ..) => {
                let advice =
                    "the letter keys need a Latin keyboard layout; arrows and Enter work in any";
                self.context.warning = Some(advice.into());
            }
            (Input::Key(key), _, Some(screen)) => {
                let navigation = screen.on_key(key, &mut self.context);
                self.ask_or_navigate(navigation);
            }
        }
    }

    fn ask_or_navigate(&mut self, navigation: Navigation) {
        let closes_all = matches!(
            navigation,
            Navigation::ReplaceAll(_) | Navigation::Connect(_) | Navigation::Quit
        );
        match self.screens.iter().find_map(|screen| screen.reason_to_stay()) {
            Some(reason) if closes_all => self.unconfirmed = Some((navigation, reason)),
            _ => self.navigate(navigation),
        }
    }

    fn navigate(&mut self, navigation: Navigation) {
        match navigation {
            Navigation::Stay => {}
            Navigation::Push(screen) => self.screens.push(screen),
            Navigation::Back => {
                self.screens.truncate((self.screens.len() - 1).max(1));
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
        if self.context.allows_coach != self.allows_coach() {
            self.poll();
        }
    }

    fn allows_coach(&self) -> bool {
        self.screens.iter().all(|screen| screen.allows_coach())
    }

    pub(super) fn poll(&mut self) {
        self.context.allows_coach = self.allows_coach();
        let Some((top, covered)) = self.screens.split_last_mut() else { return };
        for screen in covered.iter_mut().filter(|screen| screen.runs_when_covered()) {
            screen.poll(&self.context);
        }
        // Any question was asked at the key that started the work.
        let navigation = top.poll(&self.context);
        self.navigate(navigation);
    }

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

    pub(super) fn draw(&mut self, buffer: &mut Buffer) {
        self.context.window = buffer.area;
        let Some((top, covered)) = self.screens.split_last() else { return };
        let question = self.unconfirmed.as_ref().map(|(_, reason)| format!("{reason}. Leave? y/n"));
        let alert = covered.iter().find_map(|screen| screen.alert());
        let notice = (question.map(Notice::Advice))
            .or(self.context.warning.clone().map(Notice::Problem))
            .or(self.context.news.map(|news| Notice::Advice(news.into())))
            .or(alert.map(|alert| Notice::Advice(format!("{alert} · Esc goes back to the game"))));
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
