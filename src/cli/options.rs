//! Flags that several commands share: how things are shown, and how bots think.

use std::env;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::value_parser;
use jiff::Timestamp;

use super::output::Output;
use crate::bot::Budget;
use crate::files::home::Home;
use crate::files::record::{Archive, UnsavedWork};
use crate::net::Ticket;
use crate::table::{BotOptions, EventLog, Ladder, Services};
use crate::text::ascii::locale_is_utf8;
use crate::tui::{self, Appearance, Start, Theme};

/// The one display flag that a command takes even if it only prints.
#[derive(clap::Args, Default)]
#[command(next_help_heading = "Display")]
pub(super) struct OutputArgs {
    /// Use only ASCII characters [default without UTF-8]
    #[arg(long)]
    ascii: bool,
}

impl OutputArgs {
    pub(super) fn output(&self) -> Output {
        Output { ascii: self.ascii || (io::stdout().is_terminal() && !locale_is_utf8()) }
    }
}

/// The flags that choose between the full screen and line mode, and say how those look.
#[derive(clap::Args)]
#[command(next_help_heading = "Display")]
pub(super) struct DisplayArgs {
    /// Line mode, for pipes and screen readers [default without a terminal]
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    output: OutputArgs,
    /// dark, light, colour-blind or mono [NO_COLOR picks mono]
    #[arg(long, value_name = "NAME")]
    theme: Option<Theme>,
    /// Show no falling discs, nor any other motion
    #[arg(long)]
    no_motion: bool,
    /// Add a line to FILE for each event of the game
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// The games and studies that could not be saved. They get a last try when the command ends.
    #[arg(skip)]
    pub(super) unsaved: UnsavedWork,
}

impl DisplayArgs {
    pub(super) fn output(&self) -> Output {
        self.output.output()
    }

    pub(super) fn is_full_screen(&self) -> bool {
        let is_dumb = env::var_os("TERM").is_some_and(|term| term == "dumb");
        io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb && !self.plain
    }

    /// What a table needs from outside: the user's saved games and settings, and the log.
    pub(super) fn services(&self, bots: BotOptions) -> Result<Services> {
        let log = self.log.as_deref().map(EventLog::open).transpose()?;
        let (home, unsaved) = (Home::locate(), self.unsaved.clone());
        home.sweep();
        Ok(Services {
            bots,
            log,
            ladder: Some(Ladder(Home::locate())),
            archive: Some(Archive::of(&home)),
            unsaved,
            ..Services::default()
        })
    }

    /// Tries once more to save whatever could not be saved, and warns of each that is lost.
    /// Call it after the terminal has been restored, so that the warnings stay on the screen.
    pub(super) fn finish_saving(&self) {
        self.unsaved.retry().iter().for_each(|loss| self.output().warn(loss));
    }

    /// Runs the full screen until the player leaves it.
    pub(super) fn open(&self, start: Start, bots: BotOptions) -> Result<()> {
        let started = Timestamp::now();
        let appearance =
            Appearance { theme: self.theme, ascii: self.output().ascii, no_motion: self.no_motion };
        if let Some(parting_message) = tui::run(start, self.services(bots)?, appearance)? {
            self.output().say(parting_message)?;
        }
        self.mention_unfinished_online_game(started)
    }

    /// Says how to get back to an online game, if one was left unfinished after `since`.
    pub(super) fn mention_unfinished_online_game(&self, since: Timestamp) -> Result<()> {
        if Ticket::latest(&Home::locate(), Some(since)).is_none() {
            return Ok(());
        }
        self.output().say("The online game is waiting. To go back to your seat:\ntictactoe resume")
    }
}

/// The limits on a search.
#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "How bots think")]
pub(super) struct BudgetArgs {
    /// The most time for a move, in milliseconds [default: 1000]
    #[arg(long, value_name = "MS")]
    pub(super) think: Option<u32>,
    /// Search at most N plies deep
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub(super) depth: Option<u32>,
    /// Threads for expert in Connect Four, gomoku and ultimate [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    pub(super) threads: Option<u8>,
}

impl BudgetArgs {
    /// Returns `budget` with each limit that a flag gives in place of its own.
    pub(super) fn applied_to(&self, mut budget: Budget) -> Budget {
        if let Some(millis) = self.think {
            budget = budget.with_time(Duration::from_millis(millis.into()));
        }
        if let Some(plies) = self.depth {
            budget = budget.with_depth(plies);
        }
        let threads = self.threads.map_or(budget.threads(), usize::from);
        budget.with_threads(threads)
    }
}

/// The flags of a command in which bots choose moves: the limits, and the seed.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "How bots think")]
pub(super) struct BotArgs {
    #[command(flatten)]
    pub(super) budget: BudgetArgs,
    /// Repeat the bots' random choices
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
}

impl BotArgs {
    pub(super) fn options(&self) -> BotOptions {
        let budget = self.budget.applied_to(Budget::default());
        BotOptions { budget, seed: self.seed, analysis: None }
    }
}
