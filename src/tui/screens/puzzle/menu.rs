//! The puzzles' menu: the daily puzzle, puzzles from the player's own mistakes, and each game.

use jiff::civil::Date;

use super::PuzzleScreen;
use crate::bot::ideas::Idea;
use crate::engine::{Game, Rules};
use crate::files::home::{Day, Progress};
use crate::study::practice::{GeneratorOptions, PuzzleSource, own_puzzles};
use crate::text::{capitalised, ideas, words};
use crate::tui::screens::main_menu::CLASSICS;
use crate::tui::screens::menu::{Item, Menu};
use crate::tui::widgets::picture;
use crate::tui::{Context, Navigation};

/// The daily puzzle comes from each of these games in turn.
const DAILY_GAMES: [&str; 4] = ["connect-four", "gomoku", "chess", "ultimate"];
pub(crate) fn open_menu(context: &mut Context) -> Navigation {
    context.warning = context.home.progress(context.you()).err().map(|error| format!("{error:#}"));
    Navigation::push(Menu::for_whoever_plays(context, first_page))
}

/// The daily puzzle, the player's mistakes, and the games of the main menu.
fn first_page(context: &Context) -> Menu {
    let (today, progress) =
        (context.today(), context.home.progress(context.you()).unwrap_or_default());
    let more =
        Item::new("More games", "Variants, and the games in your own rule files.", |context| {
            Navigation::push(Menu::for_whoever_plays(context, more_games))
        });
    let by_idea = Item::new(
        "By idea",
        "Forks, stacked threats, zugzwang, runs of fours and more.",
        |context| Navigation::push(Menu::for_whoever_plays(context, ideas_page)),
    );
    let classics =
        CLASSICS.into_iter().filter_map(Rules::preset).map(|rules| game_item(&progress, rules));
    let groups = vec![
        vec![daily_item(&progress, today), mistakes_item(&progress, today), by_idea],
        classics.chain([more]).collect(),
    ];
    Menu::new("Puzzles", Game::default(), groups)
}

/// Each idea, in the game where it matters most.
fn ideas_page(_: &Context) -> Menu {
    let of_game = |(preset, ideas): (&str, &[Idea])| {
        let rules = Rules::preset(preset).unwrap_or_default();
        let idea_item = |&idea: &Idea| {
            let source = PuzzleSource::Generated(GeneratorOptions::about(idea, rules.clone()));
            let about = format!("{}. {}", rules.name(), ideas::advice(idea));
            item(&capitalised(ideas::subject(idea)), "", about, source)
                .showing(picture::sample(&rules))
        };
        ideas.iter().map(idea_item).collect()
    };
    let games: [(&str, &[Idea]); 5] = [
        ("classic", &[Idea::Win, Idea::Block]),
        ("connect-four", &[Idea::Fork, Idea::UnderThreat, Idea::Stacked, Idea::Zugzwang]),
        ("gomoku", &[Idea::Fours, Idea::Threats]),
        ("renju", &[Idea::Forbidden]),
        ("ultimate", &[Idea::Send]),
    ];
    Menu::new("Puzzles by idea", Game::default(), games.map(of_game).into())
}

fn more_games(context: &Context) -> Menu {
    let progress = context.home.progress(context.you()).unwrap_or_default();
    let others = context
        .home
        .catalog()
        .into_iter()
        .filter(|listing| !CLASSICS.contains(&listing.key.as_str()));
    let for_two =
        others.filter_map(|listing| listing.rules.ok()).filter(|rules| rules.players() == 2);
    Menu::new(
        "More puzzles",
        Game::default(),
        vec![for_two.map(|rules| game_item(&progress, rules)).collect()],
    )
}

/// An item that opens the puzzles from `source`.
fn item(name: &str, note: &str, about: String, source: PuzzleSource) -> Item {
    Item::new(name, about, move |context| PuzzleScreen::open(source.clone(), context))
        .with_note(note.into())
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
    // There is no count, because the latest games are reviewed only when the item is chosen.
    let mut mistakes = progress.games.iter().flat_map(|game| &game.mistakes);
    let note = if mistakes.any(|mistake| mistake.due <= Day(today)) { "due" } else { "" };
    let about =
        "Proven mistakes from the games that you finish. Each comes back until you get it right.";
    let only_game = None;
    let next = own_puzzles(progress, only_game.as_ref()).next().map(|own| own.puzzle.game);
    item("Your mistakes", note, about.into(), PuzzleSource::OwnMistakes { only_game })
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
    let rating = game_progress.earned_rating().map(|rating| rating.to_string());
    item(rules.name(), &rating.unwrap_or_default(), about, source).showing(picture::sample(&rules))
}
