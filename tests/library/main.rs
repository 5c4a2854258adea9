//! Tests of the library through its public interface. This file holds the helpers that they share.

mod bots;
#[cfg(feature = "chess")]
mod chess;
#[cfg(feature = "chess")]
mod chess_endgames;
mod combined_keys;
mod game;
mod naive;
mod notation;
mod plain_referee;
mod playouts;
mod rule_files;
mod session;
mod set_ups;
mod solver;
mod specialists;
mod variants;

use tictactoe::{Command, Game, GridRules, Rules, Seat, Size, WinCondition};

/// The rules of `k` in a row, not yet checked, so that a test can add to them.
fn k_in_a_row(width: u8, height: u8, k: u8) -> GridRules {
    GridRules::new(Size::new(width, height).unwrap(), WinCondition::line(k))
}

/// A grid game after `moves`.
fn grid_game(rules: GridRules, moves: &str) -> Game {
    game_after(Rules::grid("Test", rules).unwrap(), moves)
}

/// The preset `name`, after `moves`.
fn preset(name: &str, moves: &str) -> Game {
    game_after(Rules::preset(name).unwrap(), moves)
}

/// The number of ways to play `depth` more moves. Chess programmers call this "perft", and publish
/// its values for checking move generators.
fn perft(game: &mut Game, depth: u32) -> usize {
    let moves = game.legal_moves();
    if depth == 1 {
        return moves.len();
    }
    let count = |mv| {
        game.play(mv).unwrap();
        let ways = perft(game, depth - 1);
        game.apply(Seat::FIRST, Command::Undo).unwrap();
        ways
    };
    moves.into_iter().map(count).sum()
}

/// Tic-tac-toe after `moves`.
fn classic(moves: &str) -> Game {
    game_after(Rules::default(), moves)
}

fn game_after(rules: Rules, moves: &str) -> Game {
    let mut game = Game::new(rules);
    game.play_list(moves).unwrap();
    game
}
