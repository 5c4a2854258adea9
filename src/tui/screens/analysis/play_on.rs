//! The two questions before playing on from a position: which side, and against whom?

use anyhow::Result;

use crate::engine::Seat;
use crate::files::home::Person;
use crate::net::{ConnectPlan, Hosting};
use crate::session::Level;
use crate::study::AnalysisBoard;
use crate::table::{GameSetup, SeatChoice};
use crate::tui::screens::menu::{Item, Menu};
use crate::tui::screens::{Connecting, GameScreen, opponents};
use crate::tui::{Context, Navigation};

/// Opens the menu that asks for a side. It fails if the game is over in the position in view.
pub(super) fn ask(board: &AnalysisBoard, context: &Context) -> Result<Navigation> {
    let (game, with_same_players) = (board.game(), board.play_on()?);
    let mut seats: Vec<Seat> = game.rules().seats().filter(|&seat| game.is_playing(seat)).collect();
    // The seat to move comes first, since `false` sorts before `true`.
    seats.sort_by_key(|&seat| game.status().turn() != Some(seat));
    let sides =
        seats.into_iter().map(|seat| side_item(board, seat, context)).collect::<Result<_>>()?;
    let same_players_item =
        item_that_starts("The same players".into(), "As in the game.", with_same_players);
    Ok(Navigation::push(Menu::new(
        "Play on from here",
        game.clone(),
        vec![sides, vec![same_players_item]],
    )))
}

/// The item for playing as `seat`. It opens the menu that asks for a bot or a friend.
fn side_item(board: &AnalysisBoard, seat: Seat, context: &Context) -> Result<Item> {
    let game = board.game().without_undone();
    let against = |rival: &SeatChoice| board.play_against(rival, Some(seat), context.you());
    let setup = |level: Level| Ok((level, against(&SeatChoice::bot(level))?));
    let setups: Vec<(Level, GameSetup)> = Level::offered().map(setup).collect::<Result<_>>()?;
    let with_a_friend = against(&SeatChoice::HUMAN)?;
    // With more seats, one person would have to sit in several.
    let others = context
        .people()
        .named
        .iter()
        .filter(|&person| person != context.you() && game.rules().players() == 2);
    let with_person =
        |person: &Person| Ok((person.to_string(), against(&SeatChoice::person(person))?));
    let mut friends: Vec<_> =
        others.take(opponents::MOST_FRIENDS).map(with_person).collect::<Result<_>>()?;
    friends.push(("A friend".into(), with_a_friend.clone()));
    let name = game.rules().side_name(seat);
    let is_own_move = game.status().turn() == Some(seat);
    let about = if is_own_move { "It is your move." } else { "Your opponent moves next." };
    Ok(Item::new(format!("As {name}"), about, move |context| {
        let bot_item = |(level, setup): &(Level, GameSetup)| {
            item_that_starts(
                opponents::label(*level),
                &opponents::about(*level, game.rules(), context),
                setup.clone(),
            )
        };
        let bots = setups.iter().map(bot_item).collect();
        let friend_item = |(name, setup): &(String, GameSetup)| {
            item_that_starts(name.clone(), opponents::AT_THIS_KEYBOARD, setup.clone())
        };
        let hosted = with_a_friend.clone();
        let online = Item::new("A friend online", opponents::ONLINE, move |_| {
            Connecting::open(ConnectPlan::Host(Box::new(hosted.clone()), Hosting::default()))
        });
        // A host always has the first seat.
        let online = (seat == Seat::FIRST).then_some(online);
        let friends = friends.iter().map(friend_item).chain(online).collect();
        Navigation::push(Menu::new(
            &format!("As {name}, against"),
            game.clone(),
            vec![bots, friends],
        ))
    }))
}

/// An item that starts the game in `setup`.
fn item_that_starts(label: String, about: &str, setup: GameSetup) -> Item {
    Item::new(label, about, move |context| GameScreen::open(setup.clone(), context))
}
