//! The colour themes, which are the files in `assets/themes`, and the styles that screens draw in.

use std::env;
use std::str::FromStr;

use anyhow::{Error, bail};
use ratatui::style::{Color, Style};
use serde::Deserialize;

use crate::engine::{Rules, Seat};
use crate::session::MatchState;
use crate::tui::cyclic_index;

/// Each theme's name and file.
///
/// `mono` has no file, and so no colour at all. It is what NO_COLOR selects, because crossterm's own
/// handling of NO_COLOR turns each change of colour into a reset that also wipes bold and reverse.
const THEMES: [(&str, Option<&str>); 4] = [
    ("dark", Some(include_str!("../../assets/themes/dark.yaml"))),
    ("light", Some(include_str!("../../assets/themes/light.yaml"))),
    ("colour-blind", Some(include_str!("../../assets/themes/colour-blind.yaml"))),
    ("mono", None),
];

/// A theme, as its index in [`THEMES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Theme(usize);

impl Theme {
    const DARK: Self = Self(0);
    const LIGHT: Self = Self(1);
    const MONO: Self = Self(3);

    pub(super) fn name(self) -> &'static str {
        THEMES[self.0].0
    }

    /// The theme that follows this one in the list, or the first after the last.
    pub(super) fn next(self) -> Self {
        Self(cyclic_index::next(self.0, THEMES.len()))
    }

    fn palette(self) -> Palette {
        match THEMES[self.0] {
            (_, Some(file)) => serde_saphyr::from_str(file).expect("the tests draw in every theme"),
            (_, None) => Palette::default(),
        }
    }

    /// Picks the theme to start with. In order of priority, it comes from the command line's `flag`,
    /// from NO_COLOR, from the one `remembered` in the settings, or from the terminal's background.
    pub(crate) fn choose(flag: Option<Self>, remembered: Option<Self>) -> Self {
        let no_colour = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        // Some terminals set COLORFGBG to "foreground;background". 15 is white, and 7 light grey.
        let is_light =
            env::var("COLORFGBG").is_ok_and(|pair| pair.ends_with(";15") || pair.ends_with(";7"));
        let guess = if is_light { Self::LIGHT } else { Self::DARK };
        match flag {
            Some(theme) => theme,
            None if no_colour => Self::MONO,
            None => remembered.unwrap_or(guess),
        }
    }
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let normalise =
            |name: &str| name.to_ascii_lowercase().replace('-', "").replace("colour", "color");
        match THEMES.iter().position(|(name, _)| normalise(name) == normalise(text)) {
            Some(index) => Ok(Self(index)),
            None => bail!("the themes are {}", THEMES.map(|(name, _)| name).join(", ")),
        }
    }
}

/// One of the terminal's 256 colours. The default is no colour.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(from = "u8")]
pub(crate) struct Colour(Color);

impl From<u8> for Colour {
    fn from(index: u8) -> Self {
        Self(Color::Indexed(index))
    }
}

impl Colour {
    /// A style with this colour as its foreground.
    pub(super) const fn ink(self) -> Style {
        Style::new().fg(self.0)
    }

    /// A style with this colour as its background.
    pub(super) const fn paper(self) -> Style {
        Style::new().bg(self.0)
    }

    /// The style of a chip, which is a small coloured label: this colour as the background, with
    /// black or white text, whichever reads better. With no colour, it is reverse video.
    pub(super) fn chip(self) -> Style {
        let Color::Indexed(index) = self.0 else { return Style::new().reversed().bold() };
        // In xterm's palette, 16 to 231 are a 6×6×6 cube of red, green and blue, which runs from black
        // to white, and 232 to 255 are 24 greys. The first 16 vary by terminal, and count as dark.
        // The brightness runs from 0 for black to 1 for white.
        let brightness = match index.checked_sub(16) {
            Some(grey @ 216..) => f32::from(grey - 216) / 23.0,
            Some(cube) => {
                let [red, green, blue] = [cube / 36, cube / 6 % 6, cube % 6].map(f32::from);
                // The weights are roughly those of luma: the eye is most sensitive to green.
                (0.3 * red + 0.6 * green + 0.1 * blue) / 5.0
            }
            None => 0.0,
        };
        let (black, white) = (Color::Indexed(16), Color::Indexed(231));
        self.paper().fg(if brightness > 0.45 { black } else { white }).bold()
    }
}

/// A colour for each seat, in turn order.
type BySeat = [Colour; Seat::MOST as usize];

/// The colours of a theme, as its file gives them. `assets/themes/dark.yaml` says what each is for.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Palette {
    pub(super) background: Colour,
    pub(super) text: Colour,
    muted: Colour,
    pub(super) grid: Colour,
    pub(super) accent: Colour,
    pub(super) warning: Colour,
    pub(super) cursor: Colour,
    pub(super) seats: BySeat,
    pub(super) faded_seats: BySeat,
    pub(super) tile: Colour,
    pub(super) lit: Colour,
    pub(super) black: Colour,
    pub(super) white: Colour,

    pub(super) wood: Colour,
    pub(super) wood_lines: Colour,
    pub(super) wood_signs: Colour,
    pub(super) rack: Colour,
    pub(super) discs: BySeat,
    pub(super) faded_discs: BySeat,
    pub(super) disc_letters: BySeat,
    pub(super) squares: [Colour; 2],
    pub(super) last_squares: [Colour; 2],
    pub(super) chosen: Colour,
}

/// The styles that screens draw in, made from one theme's palette.
#[derive(Clone)]
pub(crate) struct Styles {
    pub(super) theme: Theme,
    /// Whether to draw with ASCII characters only.
    pub(super) ascii: bool,
    pub(super) palette: Palette,
    /// The text and background colours of the whole screen.
    pub(super) page: Style,
    pub(super) text: Style,
    pub(super) muted: Style,
    pub(super) grid: Style,
    pub(super) accent: Style,
    pub(super) warning: Style,
    /// The background of whatever the cursor is on.
    pub(super) cursor: Style,
}

impl Styles {
    pub(crate) fn new(theme: Theme, ascii: bool) -> Self {
        // Turn off crossterm's handling of NO_COLOR. `Theme::choose` honours that variable instead.
        crossterm::style::force_color_output(true);
        let palette = theme.palette();
        Self {
            theme,
            ascii,
            page: palette.text.ink().patch(palette.background.paper()),
            text: palette.text.ink(),
            muted: palette.muted.ink(),
            grid: palette.grid.ink(),
            accent: palette.accent.ink().bold(),
            warning: palette.warning.ink().bold(),
            cursor: palette.cursor.paper(),
            palette,
        }
    }

    /// The styles for one game of a match. Each seat gets the colour of its player's place, so that
    /// a person keeps their colour whoever opens. Stones and pieces stay black and white.
    pub(super) fn for_match(&self, state: &MatchState, rules: &Rules) -> Self {
        let mut styles = self.clone();
        let Palette { seats, faded_seats, discs, faded_discs, disc_letters, .. } =
            &mut styles.palette;
        // Where marks are nobody's own, X and O keep their colours, and so must the seats.
        let first_place = if rules.has_own_marks() { state.first_place } else { 0 };
        for colours in [seats, faded_seats, discs, faded_discs, disc_letters] {
            colours[..rules.players().into()].rotate_left(first_place);
        }
        styles
    }

    pub(super) fn has_colour(&self) -> bool {
        self.theme != Theme::MONO
    }

    /// Whether pictures can be drawn with coloured block characters, which takes colour and Unicode.
    pub(super) fn can_paint(&self) -> bool {
        self.has_colour() && !self.ascii
    }

    /// The character for a free cell, on a board that is drawn without grid lines.
    pub(super) fn dot(&self) -> char {
        if self.ascii { '.' } else { '·' }
    }

    /// The style of a seat's mark and name.
    pub(super) fn seat(&self, seat: Seat) -> Style {
        self.palette.seats[seat.index()].ink().bold()
    }
}
