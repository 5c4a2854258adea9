//! What the main menu offers.

use super::Play;
use super::menu::{Item, Menu};
use super::setup::Setup;
use crate::engine::Game;
use crate::player::Level;
use crate::table::SeatChoice;
use crate::tui::app::Next;

/// The main menu. Its first item starts a game, or returns to the one that `is_in_play`.
pub(crate) fn home(is_in_play: bool) -> Menu {
    let mut items = Vec::new();
    if is_in_play {
        items.push(Item::new("Back to the game", "", |_| Next::Back));
    }
    items.extend([
        Item::new("Play a friend", "Tic-tac-toe for two people at this keyboard.", |context| {
            Play::start(Game::default(), &[SeatChoice::HUMAN, SeatChoice::HUMAN], context)
        }),
        Item::new("Play the bot", "Five levels, from random to unbeatable.", |_| {
            Next::Open(Box::new(levels()))
        }),
        Item::new("Set up a game", "A larger board, more in a row, more players, names.", |_| {
            Next::Open(Box::new(Setup::new()))
        }),
        Item::new("Quit", "", |_| Next::Quit),
    ]);
    Menu::new(vec![("Start", items)])
}

fn levels() -> Menu {
    let item = |&level: &Level| {
        let about = match level {
            Level::Random => "Plays anywhere at all.",
            Level::Easy => "Follows its own plans, and often overlooks yours.",
            Level::Medium => "Takes a win and blocks yours, but falls for a fork.",
            Level::Hard => "Looks a few moves ahead.",
            Level::Expert => "Never loses on 3×3.",
        };
        Item::new(level.to_string(), about, move |context| {
            Play::start(Game::default(), &[SeatChoice::HUMAN, SeatChoice::bot(level)], context)
        })
    };
    Menu::new(vec![("The bot's level", Level::ALL.iter().map(item).collect())])
        .selecting(Level::Medium as usize)
}
