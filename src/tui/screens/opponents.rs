//! The menu between choosing a game and playing it, which asks for the opponent: a friend, or which
//! bot?

use std::iter;

use super::menu::{Item, Menu};
use super::setup::Setup;
use super::{Connecting, GameScreen};
use crate::engine::{Game, Rules};
use crate::files::home::Person;
use crate::net::{ConnectPlan, Hosting};
use crate::session::Level;
use crate::table::{GameSetup, SeatChoice, name_players};
use crate::text::bots;
use crate::text::words::bot_name;
use crate::tui::widgets::picture;
use crate::tui::{Context, Navigation};

/// How many of the other people are offered by name. The options take any name.
pub(super) const MOST_FRIENDS: usize = 4;

pub(super) const AT_THIS_KEYBOARD: &str = "Take turns at this keyboard.";
pub(super) const ONLINE: &str = "You host the game, and get a link for their phone or browser.";

/// Starts plain tic-tac-toe for two people, with no question asked.
pub(super) fn play_now(context: &mut Context) -> Navigation {
    let rules = Rules::default();
    GameScreen::open(set_up(&rules, &seats(&rules, SeatChoice::HUMAN, context)), context)
}

/// Opens the menu of opponents for `rules`, with the bot that was last played selected.
pub(super) fn ask(rules: &Rules, context: &Context) -> Navigation {
    let rules = rules.clone();
    let menu = Menu::for_whoever_plays(context, move |context| menu(&rules, context));
    match context.last_seats().into_iter().find_map(|seat| seat.kind.level()) {
        Some(last_level) => Navigation::push(menu.selecting(&label(last_level))),
        None => Navigation::push(menu),
    }
}

fn menu(rules: &Rules, context: &Context) -> Menu {
    let item = |label: &str, about: &str, open: fn(&Rules, &mut Context) -> Navigation| {
        let rules = rules.clone();
        Item::new(label, about, move |context| open(&rules, context))
    };
    let opponent = |label: String, about: String, rival: SeatChoice| {
        let rules = rules.clone();
        Item::new(label, about, move |context| play(&rules, rival.clone(), context))
    };
    let friend = |label: &str, person: &Person| {
        opponent(label.into(), AT_THIS_KEYBOARD.into(), SeatChoice::person(person))
    };
    let others = context.people().named.iter().filter(|&person| person != context.you());
    let friends = others
        .take(MOST_FRIENDS)
        .map(|person| friend(person.given_name(), person))
        .chain([friend("A friend", &Person::default()), item("A friend online", ONLINE, host)]);
    let bot = |level| opponent(label(level), about(level, rules, context), SeatChoice::bot(level));
    let options =
        item("Options", "Names, a series, a clock, who opens, the board's size.", Setup::open);
    let groups = vec![friends.collect(), Level::offered().map(bot).collect(), vec![options]];
    Menu::new(rules.name(), picture::sample(rules), groups)
}

/// A bot's face and name.
pub(super) fn label(level: Level) -> String {
    format!("{} {}", bots::face(level), bot_name(level))
}

/// How a level plays. The adaptive bot also says where the player stands in this game.
pub(super) fn about(level: Level, rules: &Rules, context: &Context) -> String {
    match level {
        Level::Adaptive => {
            format!("{} {}", bots::about(level), bots::standing(context.your_rung(rules)))
        }
        _ => bots::about(level).into(),
    }
}

fn play(rules: &Rules, rival: SeatChoice, context: &mut Context) -> Navigation {
    let seats = seats(rules, rival, context);
    context.remember_seats(&seats);
    GameScreen::open(set_up(rules, &seats), context)
}

fn host(rules: &Rules, context: &mut Context) -> Navigation {
    let setup = set_up(rules, &seats(rules, SeatChoice::HUMAN, context));
    Connecting::open(ConnectPlan::Host(Box::new(setup), Hosting::default()))
}

fn set_up(rules: &Rules, seats: &[SeatChoice]) -> GameSetup {
    GameSetup::new(Game::new(rules.clone()), name_players(seats))
}

/// The seats of a new game: whoever is playing, then the `rival`, and then unnamed players of the
/// rival's kind.
fn seats(rules: &Rules, rival: SeatChoice, context: &Context) -> Vec<SeatChoice> {
    let others = iter::repeat(SeatChoice { kind: rival.kind, ..SeatChoice::HUMAN });
    let all = [SeatChoice::person(context.you()), rival].into_iter().chain(others);
    all.take(rules.players().into()).collect()
}
