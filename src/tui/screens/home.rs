//! What the main menu offers.

use super::Play;
use super::menu::{Item, Menu};
use super::setup::Setup;
use crate::engine::Game;
use crate::home::Listing;
use crate::player::Level;
use crate::table::SeatChoice;
use crate::tui::app::{Context, Next};

/// The main menu. Its first item starts a game, or returns to the one that `is_in_play`.
pub(crate) fn home(context: &Context, is_in_play: bool) -> Menu {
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
        Item::new(
            "Set up a game",
            "A larger board, more in a row, more players, names.",
            |context| Setup::open(None, context),
        ),
        Item::new("Quit", "", |_| Next::Quit),
    ]);
    let others = context.home.catalog().into_iter().skip(1);
    Menu::new(vec![("Start", items), ("Other games", others.map(game_item).collect())])
}

fn game_item(Listing { key, rules }: Listing) -> Item {
    match rules {
        Ok(rules) => Item::new(rules.name().to_string(), rules.summary(), move |context| {
            Setup::open(Some(rules.clone()), context)
        }),
        Err(error) => Item::new(format!("! {key}"), format!("{error:#}"), |_| Next::Stay),
    }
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
