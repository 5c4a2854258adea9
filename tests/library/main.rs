//! The library, through its public interface.

mod bots;
mod game;
mod naive;
mod notation;
mod playouts;
mod session;

use tictactoe::{Game, GridRules, Rules, Size, WinCondition};

/// The draft rules of K in a row.
fn k_in_a_row(width: u8, height: u8, k: u8) -> GridRules {
    GridRules::new(Size::new(width, height).unwrap(), WinCondition::line(k))
}

/// A grid game after `moves`.
fn grid_game(rules: GridRules, moves: &str) -> Game {
    game_after(Rules::grid("Test", rules).unwrap(), moves)
}

fn classic(moves: &str) -> Game {
    game_after(Rules::default(), moves)
}

fn game_after(rules: Rules, moves: &str) -> Game {
    let mut game = Game::new(rules);
    game.play_list(moves).unwrap();
    game
}
