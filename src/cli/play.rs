//! `play`, which is also what the program does when it is given no command.

use anyhow::Result;

use super::game_args::{GameArgs, SeatArgs};
use super::options::{BotArgs, DisplayArgs};
use super::{line_mode, people};
use crate::table::GameSetup;
use crate::tui::Start;

#[derive(clap::Args, Default, PartialEq)]
#[group(skip)]
pub(super) struct Args {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    seats: SeatArgs,
    #[command(flatten)]
    think: BotArgs,
}

impl Args {
    pub(super) fn run(self, display: &DisplayArgs) -> Result<()> {
        let setup = self.seats.set_up(&self.game)?;
        people::add_newcomers(&setup.players);
        play(setup, &self.think, display)
    }

    /// Opens the menu, unless a flag has already chosen the game or its players.
    pub(super) fn run_or_open_menu(self, display: &DisplayArgs) -> Result<()> {
        let has_chosen = self.game != GameArgs::default() || self.seats != SeatArgs::default();
        if display.is_full_screen() && !has_chosen {
            display.open(Start::Menu, self.think.options())
        } else {
            self.run(display)
        }
    }
}

/// Plays in the full screen where there is a terminal for it, and otherwise in line mode.
pub(super) fn play(setup: GameSetup, think: &BotArgs, display: &DisplayArgs) -> Result<()> {
    if display.is_full_screen() {
        return display.open(Start::Game(Box::new(setup)), think.options());
    }
    let services = display.services(think.options())?;
    line_mode::play(|_| Ok(setup.into()), &services, display.output())
}
