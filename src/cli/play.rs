//! `play`, and the program with no command.

use anyhow::Result;

use super::game_args::{GameArgs, SeatArgs};
use super::options::{DisplayArgs, ThinkArgs};
use crate::plain;
use crate::tui::{self, Start};

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    seats: SeatArgs,
    #[command(flatten)]
    think: ThinkArgs,
}

impl Args {
    pub(super) fn run(self, display: &DisplayArgs) -> Result<()> {
        let (game, players) = self.seats.set_up(&self.game)?;
        let venue = display.venue(self.think.options())?;
        match display.full_screen() {
            Some(look) => tui::run(Start::Game(Box::new(game), players), venue, look),
            None => plain::play(game, players, &venue, display.output()),
        }
    }

    /// Opens the menu, unless a flag has already chosen the game or its players.
    pub(super) fn run_or_open_menu(self, display: &DisplayArgs) -> Result<()> {
        let has_chosen = self.game != GameArgs::default() || self.seats != SeatArgs::default();
        match display.full_screen().filter(|_| !has_chosen) {
            Some(look) => tui::run(Start::Menu, display.venue(self.think.options())?, look),
            None => self.run(display),
        }
    }
}
