//! The two questions before playing on from a position: which side, and against whom?

use anyhow::Result;

use crate::engine::Seat;
use crate::session::Level;
use crate::study::AnalysisController;
use crate::table::GameSetup;
use crate::text::words::bot_name;
use crate::tui::Navigation;
use crate::tui::screens::menu::{Item, Menu};
use crate::tui::screens::{GameScreen, opponents};

pub(super) fn ask(board: &AnalysisController) -> Result<Navigation> {
    let (game, as_before) = (board.game(), board.play_on(None)?);
    let side = |seat: Seat| {
        let setup = |level: Level| Ok((level, board.play_on(Some((level, Some(seat))))?));
        let setups: Vec<(Level, GameSetup)> = Level::offered().map(setup).collect::<Result<_>>()?;
        let name = game.rules().side_name(seat);
        let about = if game.status().turn() == Some(seat) {
            "It is your move."
        } else {
            "A bot moves next."
        };
        Ok(Item::new(format!("As {name}, against a bot"), about, move |_| {
            let bot = |(level, setup): &(Level, GameSetup)| {
                start(bot_name(*level), opponents::about(*level), setup.clone())
            };
            Navigation::push(Menu::new(
                &format!("As {name}, against"),
                setups[0].1.game.clone(),
                vec![setups.iter().map(bot).collect()],
            ))
        }))
    };
    let mut seats: Vec<Seat> = game.rules().seats().filter(|&seat| game.is_playing(seat)).collect();
    seats.sort_by_key(|&seat| game.status().turn() != Some(seat));
    let sides = seats.into_iter().map(side).collect::<Result<_>>()?;
    let same = start("The same players".into(), "As in the game.", as_before);
    Ok(Navigation::push(Menu::new("Play on from here", game.clone(), vec![sides, vec![same]])))
}

fn start(label: String, about: &str, setup: GameSetup) -> Item {
    Item::new(label, about, move |context| GameScreen::open(setup.clone(), context))
}
