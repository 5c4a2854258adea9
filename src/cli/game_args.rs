//! The flags that choose a game and who plays it.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::value_parser;

use super::{people, usage};
use crate::engine::{Game, Rules, RulesError, Size};
use crate::files::home::Home;
use crate::files::record::RuleFlags;
use crate::rulebook::{TweakError, Tweaks};
use crate::session::{Level, PlayerKind, Swap2, TimeControl};
use crate::table::gomocup::ExternalBrain;
use crate::table::{GameSetup, Programs, SeatChoice, Terms, name_players};

/// The rules, and the moves that lead to the starting position.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "The game")]
pub(super) struct GameArgs {
    #[command(flatten)]
    pub(super) rules: RuleArgs,
    /// Start from the position after these moves, such as "b2 a1"
    #[arg(long, value_name = "LIST", allow_hyphen_values = true)]
    pub(super) moves: Option<String>,
}

impl GameArgs {
    /// The rules that the flags describe. `seat_count` is the number of `--seat` flags, if there
    /// are any.
    pub(super) fn rules(&self, seat_count: Option<u8>) -> Result<Rules> {
        self.rules.tweaks.apply(self.rules.game.as_deref(), seat_count)
    }

    /// The game after `--moves`.
    pub(super) fn game(&self, seat_count: Option<u8>) -> Result<Game> {
        let mut game = Game::new(self.rules(seat_count)?);
        game.play_list(self.moves.as_deref().unwrap_or_default()).context("--moves")?;
        Ok(game)
    }
}

/// A preset or a rule file, and the flags that adjust it.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "The game")]
pub(super) struct RuleArgs {
    /// A game that `tictactoe rules` lists, or a rule file [default: classic]
    #[arg(long, value_name = "NAME|FILE")]
    game: Option<PathBuf>,
    #[command(flatten)]
    tweaks: TweakArgs,
}

impl RuleArgs {
    /// The flags in the form that is passed to the reader of game files. With `--game`, they are
    /// checked here. Without it they may adjust the file's own rules, so they can't be checked
    /// until it is read.
    pub(super) fn flags(&self) -> Result<RuleFlags> {
        let flags = self.tweaks.flags(self.game.as_deref(), None)?;
        if flags.game.is_some() {
            flags.rules().map_err(flag_error)?;
        }
        Ok(flags)
    }
}

/// Gives an error from the rule flags its exit status: impossible rules are bad usage (2), but a
/// bad `--fen` position is bad data (1).
fn flag_error(error: TweakError) -> anyhow::Error {
    match error {
        TweakError::Rules(bad_fen @ RulesError::Fen(_)) => bad_fen.into(),
        other => usage(other),
    }
}

/// Applies [`flag_error`] to an error from reading a file, if the rule flags caused it. Any other
/// error is returned as it is.
pub(super) fn as_flag_error(error: anyhow::Error) -> anyhow::Error {
    match error.downcast::<TweakError>() {
        Ok(from_flags) => flag_error(from_flags),
        Err(other) => other,
    }
}

/// The flags that adjust single rules of a game.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "The game")]
pub(super) struct TweakArgs {
    /// The board, from 3 to 99 a side
    #[arg(long, value_name = "N|WxH")]
    size: Option<Size>,
    /// How many in a row win [in classic: the shorter side]
    #[arg(long, value_name = "K", value_parser = value_parser!(u8).range(2..=99))]
    win: Option<u8>,
    /// The number of players, from 2 to 6
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(2..=6))]
    players: Option<u8>,
    /// Marks fall to the bottom of their column
    #[arg(long)]
    gravity: bool,
    /// A longer line doesn't count
    #[arg(long)]
    exact: bool,
    /// Whoever makes a line drops out
    #[arg(long)]
    misere: bool,
    /// The starting position, in chess
    #[arg(long)]
    fen: Option<String>,
}

impl TweakArgs {
    /// The rules of `game`, or of `classic`, adjusted by these flags.
    pub(super) fn apply(&self, game: Option<&Path>, seat_count: Option<u8>) -> Result<Rules> {
        self.flags(game, seat_count)?.rules().map_err(flag_error)
    }

    fn flags(&self, game: Option<&Path>, seat_count: Option<u8>) -> Result<RuleFlags> {
        if let (Some(players), Some(seats)) = (self.players, seat_count)
            && players != seats
        {
            bail!(usage(format!("--players {players} needs {players} --seat flags, not {seats}")));
        }
        let game = game.map(|name| Home::locate().find_rules(name)).transpose()?;
        let Self { size, win, players, gravity, exact, misere, ref fen } = *self;
        let tweaks = Tweaks {
            size,
            in_a_row: win,
            players: seat_count.or(players),
            gravity,
            exact,
            misere,
            fen: fen.clone(),
        };
        Ok(RuleFlags { game, tweaks })
    }
}

/// The players, and the terms on which they play.
#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Who plays")]
pub(super) struct SeatArgs {
    /// human[:NAME], bot[:LEVEL] or engine:PATH, once for each seat, in turn order
    #[arg(long = "seat", value_name = "WHO")]
    seats: Vec<SeatChoice>,
    /// Play against a bot: random, beginner, easy, medium, hard, expert or adaptive
    #[arg(long, value_name = "LEVEL", conflicts_with = "seats", num_args = 0..=1, default_missing_value = "expert")]
    bot: Option<Level>,
    /// Minutes for the game and seconds more for each move, as in 3+2; or seconds a move, as in 10s
    #[arg(
        long,
        value_name = "TIME",
        help_heading = "Clocks and series",
        allow_hyphen_values = true
    )]
    clock: Option<TimeControl>,
    /// Play a series, which N wins take
    #[arg(long, value_name = "N", help_heading = "Clocks and series", value_parser = series_length)]
    first_to: Option<NonZeroU32>,
    /// Settle who takes which seat by this protocol, in each game
    #[arg(long, value_name = "PROTOCOL", conflicts_with = "moves")]
    opening: Option<Opening>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(super) enum Opening {
    /// One player places three stones, and the other picks a side or places two more
    Swap2,
}

impl Opening {
    /// The opening's starting state, or a usage error if it doesn't suit `game`.
    pub(super) fn start(self, game: &Game) -> Result<Swap2> {
        Swap2::new(game).map_err(usage)
    }
}

impl SeatArgs {
    /// The game after `--moves`, and its players.
    pub(super) fn set_up(&self, args: &GameArgs) -> Result<GameSetup> {
        let count = match self.seats.len() {
            0 => None,
            count @ 2..=6 => Some(count as u8),
            count => {
                bail!(usage(format!("give --seat once for each of 2 to 6 seats; {count} given")))
            }
        };
        let game = args.game(count)?;
        let mut seats = self.seats.clone();
        if seats.is_empty() {
            seats.push(SeatChoice::HUMAN);
            let other = self.bot.map_or(SeatChoice::HUMAN, SeatChoice::bot);
            seats.resize(game.rules().players().into(), other);
        }
        people::seat_chosen_person(&mut seats);
        let wants_swap2 = self.opening.map(|opening| opening.start(&game)).transpose()?.is_some();
        let terms = Terms { clock: self.clock, first_to: self.first_to, wants_swap2 };
        with_programs(GameSetup::new(game, name_players(&seats)).on_terms(terms), &seats)
    }
}

fn series_length(text: &str) -> Result<NonZeroU32> {
    text.parse().ok().context("give a number of wins, from 1")
}

/// Gives each engine's seat its program, from the `--seat` flags.
pub(super) fn with_programs(mut setup: GameSetup, seats: &[SeatChoice]) -> Result<GameSetup> {
    let programs = Programs::named_by(seats);
    setup.programs = programs.given_to(&setup.players);
    let engines = setup.players.iter().filter(|player| player.kind() == PlayerKind::Engine);
    match (engines.count(), programs.count()) {
        (0, 0) => {}
        (0, _) => bail!(usage("no engine has a seat in this game")),
        // This happens on resuming. A save holds no program's path, so that opening a file runs
        // nothing.
        (engine_seats, programs) if engine_seats != programs => {
            bail!(usage(
                "a saved game never starts a program; give --seat engine:PATH again, once for each engine"
            ))
        }
        _ => {
            ExternalBrain::check_game(setup.game.rules()).map_err(usage)?;
        }
    }
    Ok(setup)
}
