//! The puzzles' menu: the daily puzzle, puzzles from the player's own mistakes, and each game.

use jiff::civil::Date;

use super::PuzzleScreen;
use crate::engine::{Game, Rules};
use crate::files::home::{Day, Progress};
use crate::study::practice::{GeneratorOptions, PuzzlePlan, PuzzleSource, own_puzzles};
use crate::text::{fit, words};
use crate::tui::screens::menu::{Item, Menu};
use crate::tui::widgets::picture;
use crate::tui::{Canvas, Context, Key, Navigation, Screen};

/// The daily puzzle comes from each of these games in turn.
const DAILY_GAMES: [&str; 4] = ["connect-four", "gomoku", "chess", "ultimate"];
/// The columns for an item's name.
const NAME_WIDTH: usize = 18;
/// The columns for the figure after the name, such as a rating.
const FIGURE_WIDTH: usize = 5;

/// The menu is built again whenever the player returns from a puzzle, since the ratings that it
/// shows may have changed.
pub(crate) struct PuzzleMenu {
    menu: Menu,
    /// Whether another screen has been opened since the menu was made.
    is_stale: bool,
}

impl PuzzleMenu {
    pub(crate) fn open(context: &mut Context) -> Navigation {
        let progress = context.home.progress();
        context.warning = progress.as_ref().err().map(|error| format!("{error:#}"));
        Navigation::push(Self {
            menu: menu(&progress.unwrap_or_default(), context),
            is_stale: false,
        })
    }
}

fn menu(progress: &Progress, context: &Context) -> Menu {
    let today = context.today();
    let games = context.home.catalog().into_iter().filter_map(|listing| listing.rules.ok());
    let games = games.filter(|rules| rules.players() == 2);
    let groups = vec![
        vec![daily_item(progress, today), mistakes_item(progress, today)],
        games.map(|rules| game_item(progress, rules)).collect(),
    ];
    Menu::new("Puzzles", Game::default(), groups)
}

/// An item that opens the puzzles from `source`.
fn item(name: &str, figure: &str, about: String, source: PuzzleSource) -> Item {
    let label = format!("{}{figure:>FIGURE_WIDTH$}", fit(name, NAME_WIDTH));
    Item::new(label, about, move |context| {
        let (source, today) = (source.clone(), context.today());
        let plan = PuzzlePlan { source, count: None, today };
        Navigation::push(PuzzleScreen {
            is_opened_from_menu: true,
            ..PuzzleScreen::new(plan, context)
        })
    })
}

fn daily_item(progress: &Progress, today: Date) -> Item {
    let name = DAILY_GAMES[today.day_of_year() as usize % DAILY_GAMES.len()];
    let rules = Rules::preset(name).unwrap_or_default();
    let is_done = progress.of(&rules).daily == Some(Day(today));
    let about = format!("Today it is {}, and the same for everyone.", rules.name());
    let (sample, options) = (
        picture::sample(&rules),
        GeneratorOptions { is_daily: true, ..GeneratorOptions::any_puzzle(rules) },
    );
    item("Daily puzzle", if is_done { "done" } else { "" }, about, PuzzleSource::Generated(options))
        .showing(sample)
}

fn mistakes_item(progress: &Progress, today: Date) -> Item {
    let mistakes = progress.games.iter().flat_map(|game| &game.mistakes);
    let due = mistakes.filter(|mistake| mistake.due <= Day(today)).count();
    let figure = if due == 0 { String::new() } else { due.to_string() };
    let about =
        "Proven mistakes from the games that you finish. Each comes back until you get it right.";
    let only_game = None;
    let next = own_puzzles(progress, only_game.as_ref()).next().map(|own| own.puzzle.game);
    item("Your mistakes", &figure, about.into(), PuzzleSource::OwnMistakes { only_game })
        .showing(next.unwrap_or_else(|| picture::sample(&Rules::default())))
}

fn game_item(progress: &Progress, rules: Rules) -> Item {
    let game_progress = progress.of(&rules);
    let about = match game_progress.tried {
        0 => "Forced wins and only defences. They get harder as you succeed.".into(),
        tried => format!(
            "You have solved {} of {}. Your streak is {}, and your best {}.",
            game_progress.solved,
            words::count(tried as usize, "puzzle"),
            game_progress.streak,
            game_progress.best_streak
        ),
    };
    let source = PuzzleSource::Generated(GeneratorOptions::any_puzzle(rules.clone()));
    item(rules.name(), &game_progress.rating.to_string(), about, source)
        .showing(picture::sample(&rules))
}

impl Screen for PuzzleMenu {
    fn on_key(&mut self, key: Key, context: &mut Context) -> Navigation {
        let navigation = self.menu.on_key(key, context);
        self.is_stale = matches!(navigation, Navigation::Push(_));
        navigation
    }

    fn draw(&self, canvas: &mut Canvas) {
        self.menu.draw(canvas);
    }

    fn poll(&mut self, context: &Context) -> Navigation {
        if std::mem::take(&mut self.is_stale) {
            let progress = context.home.progress().unwrap_or_default();
            self.menu = menu(&progress, context).selecting_as(&self.menu);
        }
        Navigation::Stay
    }
}
