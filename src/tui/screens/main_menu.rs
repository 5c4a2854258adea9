//! What the main menu offers.

use jiff::Timestamp;

use super::GameScreen;
use super::history::History;
use super::menu::{Item, Menu};
use super::online::{Connecting, JoinForm};
use super::setup::Setup;
use crate::engine::{Game, Rules};
use crate::home::Listing;
use crate::net::{ConnectPlan, Ticket};
use crate::player::{Level, PlayerKind};
use crate::record::{Archive, LoadedGame};
use crate::table::{GameSetup, SeatChoice, name_players};
use crate::text::words;
use crate::tui::{Context, Navigation};

/// How many of the latest saves are searched for an unfinished game. The menu must open at once
/// however many there are, and an older game is still in the history.
const RECENT: usize = 100;

type Choose = fn(&Context) -> Navigation;

const START: [(&str, &str, Choose); 7] = [
    ("Play a friend", "Tic-tac-toe for two people at this keyboard.", |context| {
        classic(None, context)
    }),
    ("Play the bot", "Five levels, from random to unbeatable.", levels),
    ("Set up a game", "A larger board, more in a row, more players, names.", |context| {
        Setup::open(None, context)
    }),
    (
        "Host a game",
        "Play friends on your network. You get a line for them to type.",
        Setup::open_to_host,
    ),
    ("Join a game", "Take a seat in a friend's game, or watch.", JoinForm::open),
    ("History", "Replay or resume your games, and see the scores.", History::open),
    ("Quit", "", |_| Navigation::Quit),
];

/// The main menu. Its first item returns to the game if one `is_in_play`, or else resumes the game
/// that was played last if that is unfinished, or else starts a new one.
pub(crate) fn main_menu(context: &mut Context, is_in_play: bool) -> Menu {
    let mut items = Vec::from(START.map(|(label, about, choose)| Item::new(label, about, choose)));
    if is_in_play {
        items.insert(0, Item::new("Back to the game", "", |_| Navigation::Back));
    } else {
        let (last_played, unfinished) = latest_games(context);
        let is_last = |loaded: &LoadedGame| loaded.record.date == last_played;
        match (Ticket::latest(&context.home, last_played), unfinished) {
            (Some(ticket), _) => items.insert(0, rejoin_item(ticket)),
            (None, Some(loaded)) => {
                items.insert(if is_last(&loaded) { 0 } else { 2 }, resume_item(loaded))
            }
            (None, None) => {}
        }
    }
    let others = context.home.catalog().into_iter().skip(1);
    Menu::new(vec![("Start", items), ("Other games", others.map(game_item).collect())])
}

/// When a game was last saved, and the latest game that is unfinished.
fn latest_games(context: &mut Context) -> (Option<Timestamp>, Option<LoadedGame>) {
    let mut warn =
        |_| context.warning = Some("a saved game can't be read; `tictactoe games` says why".into());
    let recent = Archive::of(&context.home).recent(RECENT);
    let games = recent.filter_map(|loaded| loaded.map_err(&mut warn).ok());
    let mut games = games.filter(|loaded| !loaded.record.game.history().is_empty()).peekable();
    let last_played = games.peek().and_then(|loaded| loaded.record.date);
    (last_played, games.find(|loaded| !loaded.record.game.status().is_over()))
}

fn rejoin_item(ticket: Ticket) -> Item {
    let about = format!("Your seat at {}.", ticket.invitation);
    Item::new("Rejoin the online game", about, move |context| {
        Connecting::open(ConnectPlan::Return(ticket.clone()), context)
    })
}

fn resume_item(loaded: LoadedGame) -> Item {
    let setup = GameSetup::from(loaded);
    let (game, moves) =
        (words::short_title(setup.game.rules()), words::count(setup.game.plies(), "move"));
    let about =
        format!("{game}, {moves} in: {}.", words::lineup(setup.game.rules(), &setup.players));
    Item::new(format!("Resume {}", setup.game.rules().name()), about, move |context| {
        GameScreen::open(setup.clone(), context)
    })
}

/// Plain tic-tac-toe, under the names that people last gave.
fn classic(bot: Option<Level>, context: &Context) -> Navigation {
    let mut people = context.last_seats().into_iter().filter(|seat| seat.kind == PlayerKind::Human);
    let mut person = || people.next().unwrap_or(SeatChoice::HUMAN);
    let seats = [person(), bot.map_or_else(person, SeatChoice::bot)];
    GameScreen::open(GameSetup::new(Game::default(), name_players(&seats)), context)
}

fn game_item(Listing { key, rules }: Listing) -> Item {
    match rules {
        Ok(rules) => {
            let is_preset = Rules::preset_names().any(|preset| preset == key);
            let label = format!("{}{}", rules.name(), if is_preset { "" } else { " (yours)" });
            Item::new(label, rules.summary(), move |context| {
                Setup::open(Some(rules.clone()), context)
            })
        }
        Err(error) => Item::new(format!("! {key}"), format!("{error:#}"), |_| Navigation::Stay),
    }
}

fn levels(context: &Context) -> Navigation {
    let item = |&level: &Level| {
        let about = match level {
            Level::Random => "Plays anywhere at all.",
            Level::Easy => "Follows its own plans, and often overlooks yours.",
            Level::Medium => "Takes a win and blocks yours, but falls for a fork.",
            Level::Hard => "Looks a few moves ahead.",
            Level::Expert => "Never loses on 3×3.",
        };
        Item::new(level.to_string(), about, move |context| classic(Some(level), context))
    };
    let last = context.last_seats().into_iter().find_map(|seat| seat.kind.level());
    let menu = Menu::new(vec![("The bot's level", Level::ALL.iter().map(item).collect())]);
    Navigation::push(menu.selecting(last.unwrap_or(Level::Medium) as usize))
}
