//! What all screens share: the time, the styles, the user's folders and the remembered settings.

use std::num::NonZeroU32;
use std::time::Instant;

use anyhow::Result;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use ratatui::layout::Rect;

use super::Styles;
use super::theme::Theme;
use crate::engine::{Rules, excerpt};
use crate::files::home::{GameOptions, Home, People, Person, SavedSeat, Settings};
use crate::session::{LONGEST_NAME, PlayerKind, Rung, Swap2};
use crate::table::{EventSender, SeatChoice, Services, Terms};

/// The command-line flags for how the screen looks. They override the remembered settings.
#[derive(Clone, Copy)]
pub(crate) struct Appearance {
    pub(crate) theme: Option<Theme>,
    pub(crate) ascii: bool,
    pub(crate) no_motion: bool,
}

/// The event loop passes this to a screen with every key, update and poll.
pub(crate) struct Context {
    pub(super) home: Home,
    pub(super) services: Services,
    /// The sender with which tables and background jobs reach the event loop's inbox.
    pub(super) events: EventSender,
    /// The time of the message that is being handled. No screen reads a clock.
    pub(super) now: Instant,
    /// When the key that is being handled was pressed. That is before `now` for a letter that was
    /// held back, in case it began a move.
    pub(super) pressed_at: Instant,
    /// When the program started, both as an `Instant` and as a calendar time. The pair lets
    /// [`Self::today`] turn `now` into a date without reading a clock.
    started: (Instant, Timestamp),
    pub(super) styles: Styles,
    /// The window's area when it was last drawn. A click is looked up in the layout for this area.
    pub(super) window: Rect,
    /// A problem, such as a damaged file. It is shown on the top row until the next key.
    pub(super) warning: Option<String>,
    /// What the last key did, such as "Motion is off". It is on the top row until the next key.
    pub(super) key_feedback: Option<&'static str>,
    /// Text to print when the full screen has closed.
    pub(super) print_on_exit: Option<String>,
    /// Whether the coach may be consulted. It may not while an online game is being played.
    pub(super) allows_coach: bool,
    /// Whether a game is open, perhaps under other screens.
    pub(super) has_open_game: bool,
    /// Whether falling discs, and the line through a win, are animated.
    has_motion: bool,
    settings: Settings,
}

impl Context {
    pub(super) fn new(
        home: Home,
        services: Services,
        appearance: Appearance,
        events: EventSender,
        started: (Instant, Timestamp),
    ) -> Self {
        let (mut warning, settings) = match home.settings() {
            Ok(settings) => (settings.flaw(), settings),
            Err(error) => (Some(format!("{error:#}")), Settings::default()),
        };
        let mut remembered = None;
        if let Some(name) = &settings.theme {
            match name.parse() {
                Ok(theme) => remembered = Some(theme),
                Err(known_themes) => {
                    let name = excerpt(name);
                    warning = Some(format!("there is no theme \"{name}\"; {known_themes}"));
                }
            }
        }
        let styles = Styles::new(Theme::choose(appearance.theme, remembered), appearance.ascii);
        Self {
            home,
            services,
            events,
            now: started.0,
            pressed_at: started.0,
            started,
            styles,
            window: Rect::ZERO,
            warning,
            key_feedback: settings
                .has_unclaimed_names()
                .then_some("Press p to say who you are. There, r puts your name on your results"),
            print_on_exit: None,
            allows_coach: true,
            has_open_game: false,
            has_motion: !appearance.no_motion && settings.motion != Some(false),
            settings,
        }
    }

    pub(super) fn today(&self) -> Date {
        let (instant, time) = self.started;
        let now = time.checked_add(self.now - instant).unwrap_or(time);
        now.to_zoned_datetime(TimeZone::system()).date()
    }

    /// Changes the settings, both here and in their file.
    fn remember(&mut self, change: impl Fn(&mut Settings)) {
        change(&mut self.settings);
        self.warning = self.home.change_settings(change).err().map(|error| format!("{error:#}"));
    }

    pub(super) fn next_theme(&mut self) {
        let theme = self.styles.theme.next();
        self.styles = Styles::new(theme, self.styles.ascii);
        self.remember(|settings| settings.theme = Some(theme.name().to_string()));
    }

    pub(super) fn has_motion(&self) -> bool {
        self.has_motion
    }

    pub(super) fn toggle_motion(&mut self) {
        let has_motion = !self.has_motion;
        self.has_motion = has_motion;
        self.key_feedback = Some(if has_motion { "Motion is on" } else { "Motion is off" });
        self.remember(|settings| settings.motion = Some(has_motion));
    }

    pub(super) fn people(&self) -> &People {
        &self.settings.people
    }

    /// Who is playing.
    pub(super) fn you(&self) -> &Person {
        &self.settings.people.chosen
    }

    /// Changes the people. If someone else is playing then, the names of the last game are
    /// forgotten, unless theirs is among them.
    pub(super) fn change_people(&mut self, change: impl Fn(&mut People)) {
        self.remember(|settings| {
            let (people, seats) = (&mut settings.people, &mut settings.seats);
            let before = people.chosen.clone();
            change(people);
            let is_seated = people.chosen.is_named()
                && seats.iter().any(|seat| Person::called(&seat.name) == people.chosen);
            if people.chosen != before && !is_seated {
                seats.iter_mut().for_each(|seat| seat.name.clear());
            }
        });
    }

    pub(super) fn rename(&mut self, from: &Person, to: &Person) -> Result<()> {
        self.home.rename(from, to)?;
        self.settings = self.home.settings()?;
        Ok(())
    }

    /// The adaptive bot's rung in this game, if whoever is playing has met that bot. It is read
    /// from the file, since a game in play writes it there.
    pub(super) fn your_rung(&self, rules: &Rules) -> Option<Rung> {
        self.home.settings().ok()?.rung(&[&self.you().to_string()], rules)
    }

    pub(super) fn remember_seats(&mut self, seats: &[SeatChoice]) {
        self.remember(|settings| settings.seats = to_saved_seats(seats));
    }

    /// Remembers the choices of `game`'s Options screen, which make `rules`. If they make no valid
    /// game, the rules that were remembered earlier are kept.
    pub(super) fn remember_set_up(
        &mut self,
        game: &Rules,
        rules: Option<&Rules>,
        seats: &[SeatChoice],
        terms: Terms,
    ) {
        let options = GameOptions {
            game: Some(game.to_json()),
            rules: Some(rules.unwrap_or(&self.last_rules(game)).to_json()),
            clock: terms.clock.map(|control| control.to_string()),
            first_to: terms.first_to.map(|wins| wins.get().into()),
            opening: terms.wants_swap2.then(|| Swap2::NAME.into()),
        };
        self.remember(|settings| {
            settings.seats = to_saved_seats(seats);
            for seat in seats.iter().filter(|seat| seat.kind == PlayerKind::Human) {
                settings.people.add(Person::called(&seat.name));
            }
            settings.options.insert(game.name().into(), options.clone());
        });
    }

    /// The clock, the series and the opening that were last chosen for `game`.
    pub(super) fn last_terms(&self, game: &Rules) -> Terms {
        let GameOptions { clock, first_to, opening, .. } =
            self.settings.options_of(game).cloned().unwrap_or_default();
        Terms {
            clock: clock.and_then(|text| text.parse().ok()),
            first_to: first_to.and_then(|wins| NonZeroU32::new(wins.try_into().ok()?)),
            wants_swap2: opening.as_deref() == Some(Swap2::NAME),
        }
    }

    /// `game` with the board, the line and the number of players that were last chosen for it.
    pub(super) fn last_rules(&self, game: &Rules) -> Rules {
        let stored = self.settings.options_of(game).and_then(|options| options.rules.as_ref());
        stored.and_then(|rules| Rules::from_json(rules).ok()).unwrap_or_else(|| game.clone())
    }

    /// The seats that were last chosen, up to the first that can't be read.
    pub(super) fn last_seats(&self) -> Vec<SeatChoice> {
        let choice = |seat: &SavedSeat| {
            let name = seat.name.chars().take(LONGEST_NAME).collect();
            Some(SeatChoice { name, kind: seat.kind.parse().ok()?, program: None })
        };
        self.settings.seats.iter().map_while(choice).collect()
    }
}

fn to_saved_seats(seats: &[SeatChoice]) -> Vec<SavedSeat> {
    let to_saved =
        |seat: &SeatChoice| SavedSeat { name: seat.name.clone(), kind: seat.kind.to_string() };
    seats.iter().map(to_saved).collect()
}
