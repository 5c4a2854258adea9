//! Colours, from the files in `assets/themes`.

use std::env;
use std::str::FromStr;

use anyhow::{Error, bail};
use ratatui::style::{Color, Style};
use serde::Deserialize;

use crate::engine::Seat;

/// `mono` has no file, and so no colour at all: under NO_COLOR, crossterm turns each change of
/// colour into a reset that also wipes bold and reverse.
const THEMES: [(&str, Option<&str>); 4] = [
    ("dark", Some(include_str!("../../assets/themes/dark.yaml"))),
    ("light", Some(include_str!("../../assets/themes/light.yaml"))),
    ("colour-blind", Some(include_str!("../../assets/themes/colour-blind.yaml"))),
    ("mono", None),
];

/// One of [`THEMES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Theme(usize);

impl Theme {
    const DARK: Self = Self(0);
    const LIGHT: Self = Self(1);
    const MONO: Self = Self(3);

    pub(super) fn name(self) -> &'static str {
        THEMES[self.0].0
    }

    pub(super) fn next(self) -> Self {
        Self((self.0 + 1) % THEMES.len())
    }

    /// The flag wins, then NO_COLOR, then the settings, and last a guess at the terminal's background.
    pub(crate) fn choose(flag: Option<Self>, remembered: Option<Self>) -> Self {
        let no_colour = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let is_light =
            env::var("COLORFGBG").is_ok_and(|pair| pair.ends_with(";15") || pair.ends_with(";7"));
        flag.or(no_colour.then_some(Self::MONO)).or(remembered).unwrap_or(if is_light {
            Self::LIGHT
        } else {
            Self::DARK
        })
    }
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let plain =
            |name: &str| name.to_ascii_lowercase().replace('-', "").replace("colour", "color");
        match THEMES.iter().position(|(name, _)| plain(name) == plain(text)) {
            Some(index) => Ok(Self(index)),
            None => bail!("the themes are {}", THEMES.map(|(name, _)| name).join(", ")),
        }
    }
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Palette {
    background: u8,
    text: u8,
    muted: u8,
    grid: u8,
    accent: u8,
    warning: u8,
    cursor: u8,
    seats: [u8; Seat::MOST as usize],
    ghosts: [u8; Seat::MOST as usize],
    squares: [u8; 2],
    pieces: [u8; 2],
    chosen: u8,
}

/// The styles to draw in.
#[derive(Clone)]
pub(crate) struct Styles {
    pub(super) theme: Theme,
    pub(super) ascii: bool,
    palette: Option<Palette>,
}

impl Styles {
    pub(crate) fn new(theme: Theme, ascii: bool) -> Self {
        // `Theme::choose` has already taken NO_COLOR into account.
        crossterm::style::force_color_output(true);
        let parse = |file| serde_saphyr::from_str(file).expect("the tests draw in every theme");
        Self { theme, ascii, palette: THEMES[theme.0].1.map(parse) }
    }

    pub(super) fn has_colour(&self) -> bool {
        self.palette.is_some()
    }

    /// A free cell, where no lines show it.
    pub(super) fn dot(&self) -> char {
        if self.ascii { '.' } else { '·' }
    }

    fn colour(&self, pick: impl Fn(&Palette) -> u8) -> Color {
        self.palette.as_ref().map_or(Color::Reset, |palette| Color::Indexed(pick(palette)))
    }

    fn ink(&self, pick: impl Fn(&Palette) -> u8) -> Style {
        Style::new().fg(self.colour(pick))
    }

    pub(super) fn page(&self) -> Style {
        self.text().bg(self.colour(|palette| palette.background))
    }

    pub(super) fn text(&self) -> Style {
        self.ink(|palette| palette.text)
    }

    pub(super) fn muted(&self) -> Style {
        self.ink(|palette| palette.muted)
    }

    pub(super) fn grid(&self) -> Style {
        self.ink(|palette| palette.grid)
    }

    pub(super) fn accent(&self) -> Style {
        self.ink(|palette| palette.accent).bold()
    }

    pub(super) fn warning(&self) -> Style {
        self.ink(|palette| palette.warning).bold()
    }

    /// The background of whatever the cursor is on.
    pub(super) fn cursor(&self) -> Style {
        Style::new().bg(self.colour(|palette| palette.cursor))
    }

    pub(super) fn seat(&self, seat: Seat) -> Style {
        self.ink(|palette| palette.seats[seat.index()]).bold()
    }

    /// A background that stands out, and on which every seat's colour still shows.
    pub(super) fn highlight(&self) -> Style {
        Style::new().bg(self.colour(|palette| palette.grid))
    }

    pub(super) fn square(&self, is_dark: bool) -> Style {
        Style::new().bg(self.colour(|palette| palette.squares[usize::from(is_dark)]))
    }

    /// The square of the piece in hand.
    pub(super) fn chosen(&self) -> Style {
        Style::new().bg(self.colour(|palette| palette.chosen))
    }

    pub(super) fn piece(&self, seat: Seat) -> Style {
        self.ink(|palette| palette.pieces[usize::from(seat != Seat::FIRST)]).bold()
    }

    /// The mark that `seat` would make.
    pub(super) fn ghost(&self, seat: Seat) -> Style {
        if self.ascii { self.muted() } else { self.ink(|palette| palette.ghosts[seat.index()]) }
    }
}
