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
        let guess = if is_light { Self::LIGHT } else { Self::DARK };
        flag.or(no_colour.then_some(Self::MONO)).or(remembered).unwrap_or(guess)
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

/// A theme's file. Each colour is one of the terminal's 256.
#[derive(Default, Deserialize)]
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
pub(crate) struct Styles {
    pub(super) theme: Theme,
    pub(super) ascii: bool,
    pub(super) page: Style,
    pub(super) text: Style,
    pub(super) muted: Style,
    pub(super) grid: Style,
    pub(super) accent: Style,
    pub(super) warning: Style,
    /// The background of whatever the cursor is on.
    pub(super) cursor: Style,
    /// A background that stands out, and on which every seat's colour still shows.
    pub(super) highlight: Style,
    /// The square of the piece in hand.
    pub(super) chosen: Style,
    /// Light and dark.
    pub(super) squares: [Style; 2],
    /// The rest are by seat. A ghost is the mark that a seat would make.
    pub(super) ghosts: [Style; Seat::MOST as usize],
    pub(super) pieces: [Style; 2],
    seats: [Style; Seat::MOST as usize],
}

impl Styles {
    pub(crate) fn new(theme: Theme, ascii: bool) -> Self {
        // `Theme::choose` has already taken NO_COLOR into account.
        crossterm::style::force_color_output(true);
        let parse = |file| serde_saphyr::from_str(file).expect("the tests draw in every theme");
        let palette: Palette = THEMES[theme.0].1.map(parse).unwrap_or_default();
        let colour =
            |index| if theme == Theme::MONO { Color::Reset } else { Color::Indexed(index) };
        let (ink, paper) =
            (|index| Style::new().fg(colour(index)), |index| Style::new().bg(colour(index)));
        Self {
            theme,
            ascii,
            page: ink(palette.text).patch(paper(palette.background)),
            text: ink(palette.text),
            muted: ink(palette.muted),
            grid: ink(palette.grid),
            accent: ink(palette.accent).bold(),
            warning: ink(palette.warning).bold(),
            cursor: paper(palette.cursor),
            highlight: paper(palette.grid),
            chosen: paper(palette.chosen),
            squares: palette.squares.map(paper),
            ghosts: palette.ghosts.map(|ghost| ink(if ascii { palette.muted } else { ghost })),
            pieces: palette.pieces.map(|piece| ink(piece).bold()),
            seats: palette.seats.map(|seat| ink(seat).bold()),
        }
    }

    pub(super) fn has_colour(&self) -> bool {
        self.theme != Theme::MONO
    }

    /// A free cell, where no lines show it.
    pub(super) fn dot(&self) -> char {
        if self.ascii { '.' } else { '·' }
    }

    pub(super) fn seat(&self, seat: Seat) -> Style {
        self.seats[seat.index()]
    }
}
