//! What the screens share.

use ratatui::layout::Rect;

use super::theme::{Look, Theme};
use crate::engine::Rules;
use crate::home::{Home, SavedSeat, Settings};
use crate::player::LONGEST_NAME;
use crate::table::{Post, SeatChoice, Venue};

/// What the flags say of the screen. They win over the settings.
#[derive(Clone, Copy)]
pub(crate) struct Appearance {
    pub(crate) theme: Option<Theme>,
    pub(crate) ascii: bool,
}

pub(crate) struct Context {
    pub(super) home: Home,
    pub(super) venue: Venue,
    pub(super) post: Post,
    pub(super) look: Look,
    /// The window as it was last drawn, which is what a click was aimed at.
    pub(super) window: Rect,
    /// Trouble with a file. It is shown on the top row of any screen, until the next key.
    pub(super) warning: Option<String>,
    settings: Settings,
}

impl Context {
    pub(super) fn new(home: Home, venue: Venue, appearance: Appearance, post: Post) -> Self {
        let (settings, warning) = match home.settings() {
            Ok(settings) => (settings, None),
            Err(error) => (Settings::default(), Some(format!("{error:#}"))),
        };
        let remembered = settings.theme.as_ref().and_then(|name| name.parse().ok());
        let look = Look::new(Theme::choose(appearance.theme, remembered), appearance.ascii);
        Self { home, venue, post, look, window: Rect::ZERO, warning, settings }
    }

    fn remember(&mut self, change: impl Fn(&mut Settings)) {
        change(&mut self.settings);
        self.warning = self.home.change_settings(change).err().map(|error| format!("{error:#}"));
    }

    pub(super) fn next_theme(&mut self) {
        let theme = self.look.theme.next();
        self.look = Look::new(theme, self.look.ascii);
        self.remember(|settings| settings.theme = Some(theme.name().to_string()));
    }

    pub(super) fn remember_setup(&mut self, rules: &Rules, seats: &[SeatChoice]) {
        let saved =
            |seat: &SeatChoice| SavedSeat { name: seat.name.clone(), kind: seat.kind.to_string() };
        self.remember(|settings| {
            (settings.rules, settings.seats) =
                (Some(rules.to_json()), seats.iter().map(saved).collect())
        });
    }

    pub(super) fn last_rules(&self) -> Option<Rules> {
        Rules::from_json(self.settings.rules.as_ref()?).ok()
    }

    pub(super) fn last_seats(&self) -> Vec<SeatChoice> {
        let choice = |seat: &SavedSeat| {
            let name = seat.name.chars().take(LONGEST_NAME).collect();
            Some(SeatChoice { name, kind: seat.kind.parse().ok()?, program: None })
        };
        self.settings.seats.iter().map_while(choice).collect()
    }
}
