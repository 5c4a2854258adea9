//! The menu between choosing a game and playing it, which asks for the opponent: a friend, or which
//! bot?

use super::menu::{Item, Menu};
use super::setup::Setup;
use super::{Connecting, GameScreen};
use crate::engine::{Game, Rules};
use crate::net::{ConnectPlan, Hosting};
use crate::session::{Level, PlayerKind};
use crate::table::{GameSetup, SeatChoice, name_players};
use crate::text::words::bot_name;
use crate::tui::widgets::picture;
use crate::tui::{Context, Navigation};

/// Starts plain tic-tac-toe for two people, with no question asked.
pub(super) fn play_now(context: &mut Context) -> Navigation {
    let rules = Rules::default();
    GameScreen::open(set_up(&rules, &seats(&rules, PlayerKind::Human, context)), context)
}

/// Opens the menu of opponents for `rules`, with the bot that was last played selected.
pub(super) fn ask(rules: &Rules, context: &Context) -> Navigation {
    let item = |label: &str, about: &str, open: fn(&Rules, &mut Context) -> Navigation| {
        let rules = rules.clone();
        Item::new(label, about, move |context| open(&rules, context))
    };
    let friends = vec![
        item("A friend", "Take turns at this keyboard.", |rules, context| {
            play(rules, PlayerKind::Human, context)
        }),
        item(
            "A friend online",
            "You host the game, and get a link for their phone or browser.",
            host,
        ),
    ];
    let bot = |level: Level| {
        let rules = rules.clone();
        Item::new(bot_name(level), about(level), move |context| {
            play(&rules, PlayerKind::Bot(level), context)
        })
    };
    let options =
        item("Options", "A clock, a series, names, the board's size, who opens.", Setup::open);
    let groups = vec![friends, Level::offered().map(bot).collect(), vec![options]];
    let menu = Menu::new(&format!("{} against", rules.name()), picture::sample(rules), groups);
    match context.last_seats().into_iter().find_map(|seat| seat.kind.level()) {
        Some(last_level) => Navigation::push(menu.selecting(&bot_name(last_level))),
        None => Navigation::push(menu),
    }
}

/// A sentence that describes how a level plays.
pub(super) fn about(level: Level) -> &'static str {
    match level {
        Level::Random => "Plays anywhere at all.",
        Level::Beginner => "For small children: it takes a win, and usually misses yours.",
        Level::Adaptive => "Follows your results, so that you win about half your games.",
        Level::Easy => "Follows its own plans, and often overlooks yours.",
        Level::Medium => "Takes a win and blocks yours, but falls for a fork.",
        Level::Hard => "Looks a few moves ahead.",
        Level::Expert => "Plays its very best, and never loses on 3×3.",
    }
}

fn play(rules: &Rules, others: PlayerKind, context: &mut Context) -> Navigation {
    let seats = seats(rules, others, context);
    context.remember_seats(&seats);
    GameScreen::open(set_up(rules, &seats), context)
}

fn host(rules: &Rules, context: &mut Context) -> Navigation {
    let setup = set_up(rules, &seats(rules, PlayerKind::Human, context));
    Connecting::open(ConnectPlan::Host(Box::new(setup), Hosting::default()))
}

fn set_up(rules: &Rules, seats: &[SeatChoice]) -> GameSetup {
    GameSetup::new(Game::new(rules.clone()), name_players(seats))
}

/// The seats of a new game: a person in the first, and players of the kind `others` in the rest.
///
/// The seats take their names from the last game that was set up. Names of people are handed out
/// before those that were kept with bots' seats, so someone who sat second against a bot keeps
/// their name in the first seat.
fn seats(rules: &Rules, others: PlayerKind, context: &Context) -> Vec<SeatChoice> {
    let mut last = context.last_seats();
    // `false` sorts first, so this moves the people to the front, in the order that they had.
    last.sort_by_key(|seat| seat.kind != PlayerKind::Human);
    last.resize(rules.players().into(), SeatChoice::HUMAN);
    let kinds = [PlayerKind::Human].into_iter().chain(std::iter::repeat(others));
    last.into_iter().zip(kinds).map(|(seat, kind)| SeatChoice { kind, ..seat }).collect()
}
