//! `dev`: the tools that make the bots' data.
//!
//! The tools have a parser of their own, because clap puts even a hidden subcommand into the
//! completions, and suggests it after a typing mistake.

use std::ffi::OsString;
use std::io;

use anyhow::{Context, Result};
use clap::Parser;

use crate::bot::{make_connect_four_expert_book, make_connect_four_solver_book, make_qubic_book};
use crate::engine::{Game, Rules};

/// Tools for the developers of tictactoe. Each writes to standard output.
#[derive(Parser)]
#[command(bin_name = "tictactoe dev")]
pub(super) enum Tool {
    /// Make Connect Four's opening book, assets/books/connect-four.txt
    Book {
        /// Make only the part that follows these columns, such as 4453
        #[arg(long, value_name = "COLUMNS")]
        moves: Option<String>,
        /// Store every position with fewer discs than this, and later ones only if they are hard
        #[arg(long, value_name = "DISCS", default_value_t = 8)]
        all_below: usize,
    },
    /// Make the solver's book of Connect Four's openings, assets/books/connect-four-openings.txt
    Openings {
        /// Make only the part that follows these columns, such as 4453
        #[arg(long, value_name = "COLUMNS")]
        moves: Option<String>,
        /// Store every position with fewer discs than this
        #[arg(long, value_name = "DISCS", default_value_t = 9)]
        all_below: usize,
    },
    /// Make the book of the 4×4×4 cube, assets/books/qubic.txt
    CubeBook,
}

impl Tool {
    /// The tool that the command line names, if it begins with `dev`.
    pub(super) fn named_by(words: &[OsString]) -> Option<Self> {
        (words.get(1)? == "dev").then(|| Self::parse_from(&words[1..]))
    }

    pub(super) fn run(self) -> Result<()> {
        match self {
            Self::Book { moves, all_below } => Ok(make_connect_four_expert_book(
                &connect_four_after(moves)?,
                all_below,
                io::stdout(),
            )?),
            Self::Openings { moves, all_below } => Ok(make_connect_four_solver_book(
                &connect_four_after(moves)?,
                all_below,
                io::stdout(),
            )?),
            Self::CubeBook => Ok(make_qubic_book(io::stdout())?),
        }
    }
}

fn connect_four_after(moves: Option<String>) -> Result<Game> {
    let mut game = Game::new(Rules::preset("connect-four").expect("it is a preset"));
    game.play_list(&moves.unwrap_or_default()).context("--moves")?;
    Ok(game)
}
