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
use crate::files::record::{Archive, UnsavedGames};
use crate::net::Ticket;
use crate::table::{BotOptions, EventLog, Ladder, Services};
use crate::text::ascii::locale_is_utf8;
use crate::tui::{self, Appearance, Start, Theme};

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Display")]
pub(super) struct DisplayArgs {
    /// Line mode, for pipes and screen readers [default without a terminal]
    #[arg(long, global = true)]
    plain: bool,
    /// Use only ASCII characters [default without UTF-8]
    #[arg(long, global = true)]
    ascii: bool,
    /// dark, light, colour-blind or mono [NO_COLOR picks mono]
    #[arg(long, global = true, value_name = "NAME")]
    theme: Option<Theme>,
    /// Show no falling discs, nor any other motion
    #[arg(long, global = true)]
    no_motion: bool,
    /// Add a line to FILE for each event of the game
    #[arg(long, global = true, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Of every table that is opened with these flags.
    #[arg(skip)]
    unsaved: UnsavedGames,
}

impl DisplayArgs {
    pub(super) fn output(&self) -> Output {
        Output { ascii: self.ascii || (io::stdout().is_terminal() && !locale_is_utf8()) }
    }

    pub(super) fn warn_of_unused_log(&self) {
        if self.log.is_some() {
            self.output()
                .warn("this command writes nothing to --log, which follows a game in play");
        }
    }

    pub(super) fn is_full_screen(&self) -> bool {
        let is_dumb = env::var_os("TERM").is_some_and(|term| term == "dumb");
        io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb && !self.plain
    }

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

    /// For when the command has ended, in whatever way, and the terminal has been given back.
    pub(super) fn finish_saving(&self) {
        self.unsaved.save_at_last().iter().for_each(|loss| self.output().warn(loss));
    }

    /// Runs the full screen.
    pub(super) fn open(&self, start: Start, bots: BotOptions) -> Result<()> {
        let started = Timestamp::now();
        let appearance =
            Appearance { theme: self.theme, ascii: self.output().ascii, no_motion: self.no_motion };
        if let Some(words) = tui::run(start, self.services(bots)?, appearance)? {
            self.output().say(words)?;
        }
        self.offer_seat(started)
    }

    /// Says how to get back to an online game, if one was left unfinished after `since`.
    pub(super) fn offer_seat(&self, since: Timestamp) -> Result<()> {
        let way_back = "The online game is waiting. To go back to your seat:\ntictactoe resume";
        Ticket::latest(&Home::locate(), Some(since)).map_or(Ok(()), |_| self.output().say(way_back))
    }
}

#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "How bots think")]
pub(super) struct ThinkArgs {
    /// The most time for a move, in milliseconds [default: 1000]
    #[arg(long, value_name = "MS")]
    pub(super) think: Option<u32>,
    /// Search at most N plies deep
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub(super) depth: Option<u32>,
    /// Threads for expert in Connect Four, gomoku and ultimate [default: 1]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..))]
    pub(super) threads: Option<u8>,
    /// Repeat the bots' random choices
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl ThinkArgs {
    pub(super) fn options(&self) -> BotOptions {
        BotOptions { budget: self.within(Budget::default()), seed: self.seed, analysis: None }
    }

    /// `budget`, with the limits that were given in place of its own.
    pub(super) fn within(&self, mut budget: Budget) -> Budget {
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
