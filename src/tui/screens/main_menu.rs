//! Builds the main menu and its list of further games.

use jiff::Timestamp;

use super::analysis::AnalysisMenu;
use super::history::History;
use super::menu::{Item, Menu};
use super::online::{Connecting, JoinForm};
use super::{GameScreen, learn, opponents, puzzle};
use crate::engine::{Game, Rules, Seat};
use crate::files::home::Listing;
use crate::files::record::{Archive, LoadedGame, Record, game_to_resume};
use crate::net::{ConnectPlan, Ticket};
use crate::session::Player;
use crate::table::GameSetup;
use crate::text::words;
use crate::tui::widgets::picture;
use crate::tui::{Context, Navigation};

/// How many of the latest saves are searched for an unfinished game. The menu must open at once
/// however many there are, and an older game is still in the history.
pub(super) const RECENT_SAVES: usize = 100;

/// The presets that the main menu lists. The others are under "More games".
pub(super) const CLASSICS: [&str; 5] = ["classic", "connect-four", "gomoku", "ultimate", "chess"];

/// The main menu, whose rows are always in the same places. The second returns to the game
/// `in_play`, or else resumes an earlier one. It starts selected if there is such a game, and that
/// is unfinished and was the very last thing to be played.
pub(crate) fn main_menu(context: &mut Context, in_play: Option<&Game>) -> Menu {
    let mut has_damaged_save = false;
    let menu = make(context, in_play, || has_damaged_save = true);
    if has_damaged_save {
        context.warning = Some("a saved game can't be read; `tictactoe games` says why".into());
    }
    let in_play = in_play.cloned();
    menu.remade_by(move |context| make(context, in_play.as_ref(), || {}))
}

fn make(context: &Context, in_play: Option<&Game>, on_damaged_save: impl FnMut()) -> Menu {
    let play_now =
        Item::new("Play now", "Tic-tac-toe for two at this keyboard.", opponents::play_now);
    let (go_on, is_selected) = match in_play {
        Some(game) => {
            let back =
                Item::new("Back to the game", words::status_in_full(game), |_| Navigation::Back);
            (back.showing(game.clone()), true)
        }
        None => item_to_go_on(context, on_damaged_save),
    };
    let first_selected = if is_selected { go_on.label().to_string() } else { String::new() };
    let quick_starts = vec![play_now.showing(picture::sample(&Rules::default())), go_on];
    let classic =
        |key: &str| Some(game_item(Listing { key: key.into(), rules: Ok(Rules::preset(key)?) }));
    let more =
        Item::new("More games", "Variants, and the games in your own rule files.", more_games);
    let games = CLASSICS.into_iter().filter_map(classic).chain([more]).collect();
    let others = vec![
        Item::new(
            "Learn",
            "Short lessons in tic-tac-toe, Connect Four and gomoku.",
            learn::open_menu,
        ),
        Item::new("Puzzles", "Find the win, or put your own mistakes right.", puzzle::open_menu),
        Item::new(
            "Join a friend",
            "Take a seat in a friend's online game, or watch.",
            JoinForm::open,
        ),
        Item::new(
            "Analyse",
            "Try moves with the coach: a new board, a file, or a study of yours.",
            AnalysisMenu::open,
        ),
        Item::new("History", "Replay or resume your games, and see who is ahead.", History::open),
        Item::new("Quit", "", |_| Navigation::Quit),
    ];
    Menu::new(
        "tic · tac · toe",
        picture::sample(&Rules::default()),
        vec![quick_starts, games, others],
    )
    .selecting(&first_selected)
    .showing_who_plays(context)
}

/// The item that goes on with an earlier game, and whether that game is unfinished and the latest.
fn item_to_go_on(context: &Context, on_damaged_save: impl FnMut()) -> (Item, bool) {
    let (last_played, saved) = latest_games(context, on_damaged_save);
    let saved_at = saved.as_ref().and_then(|loaded| loaded.record.date);
    // A ticket lets the player return to their seat in an online game. If one was used after the
    // saved game was played, it is offered instead.
    if let Some(ticket) = Ticket::latest(&context.home, saved_at) {
        (rejoin_item(ticket), Ticket::latest(&context.home, last_played).is_some())
    } else if let Some(loaded) = saved {
        let is_latest = loaded.record.is_unfinished() && saved_at == last_played;
        (resume_item(loaded), is_latest)
    } else {
        (Item::unavailable("Nothing to resume"), false)
    }
}

/// This preset has no item, because it is offered among the options of gomoku.
const EXACT_FIVE: &str = "gomoku-exact";

fn more_games(context: &mut Context) -> Navigation {
    let others =
        context.home.catalog().into_iter().filter(|listing| {
            !CLASSICS.contains(&listing.key.as_str()) && listing.key != EXACT_FIVE
        });
    Navigation::push(Menu::new(
        "More games",
        Game::default(),
        vec![others.map(game_item).collect()],
    ))
}

/// Returns when the latest saved game was played, and the saved game to offer for resuming. That
/// may be an older game, if the latest is finished. Someone with a name is offered only their own.
fn latest_games(
    context: &Context,
    mut on_damaged_save: impl FnMut(),
) -> (Option<Timestamp>, Option<LoadedGame>) {
    let you = context.you();
    let recent = Archive::of(&context.home).recent(RECENT_SAVES);
    let readable = recent.filter_map(|loaded| loaded.map_err(|_| on_damaged_save()).ok());
    let mut games = readable
        .filter(|loaded| !you.is_named() || loaded.record.seat_of(you).is_some())
        .peekable();
    (games.peek().and_then(|last| last.record.date), game_to_resume(games))
}

fn rejoin_item(ticket: Ticket) -> Item {
    let about = format!("Your seat at {}.", ticket.invitation);
    Item::new("Rejoin the online game", about, move |_| {
        Connecting::open(ConnectPlan::Return(ticket.clone()))
    })
}

/// An item that resumes a saved game. If that game has ended, the item carries its score over to
/// the next.
fn resume_item(loaded: LoadedGame) -> Item {
    let Record { game, players, match_state, .. } = loaded.record.clone();
    let rules = game.rules();
    let (label, about) = if game.status().is_over() {
        let wins = |(seat, player): (Seat, &Player)| {
            format!("{} {}", player.name(), match_state.wins(seat, &game))
        };
        let score: Vec<_> = rules.seats().zip(&players).map(wins).collect();
        let label = if match_state.first_to.is_some() {
            "Resume the series"
        } else {
            "Keep the score going"
        };
        (label.into(), format!("{}: {}.", words::short_title(rules), score.join(", ")))
    } else {
        let (title, moves) = (words::short_title(rules), words::count(game.plies(), "move"));
        (
            format!("Resume {}", rules.name()),
            format!("{title}, {moves} in: {}.", words::lineup(rules, &players)),
        )
    };
    let setup = GameSetup::from(loaded);
    Item::new(label, about, move |context| GameScreen::open(setup.clone(), context)).showing(game)
}

/// An item that starts a game. For a rule file that can't be read, it shows the error and does
/// nothing.
fn game_item(Listing { key, rules }: Listing) -> Item {
    match rules {
        Ok(rules) => {
            let is_preset = Rules::preset_names().any(|preset| preset == key);
            let label = format!("{}{}", rules.name(), if is_preset { "" } else { " (yours)" });
            let (about, sample) = (rules.description().to_string(), picture::sample(&rules));
            Item::new(label, about, move |context| opponents::ask(&rules, context)).showing(sample)
        }
        Err(error) => Item::new(format!("! {key}"), format!("{error:#}"), |_| Navigation::Stay),
    }
}
