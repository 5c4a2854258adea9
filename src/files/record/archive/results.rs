//! One person's results, by game and by opponent, and how they have come along. Like the scores,
//! these are worked out from the saved games.

use super::Summary;
use crate::engine::Seat;
use crate::files::home::Person;
use crate::session::{Level, PlayerKind, Rung, is_same_name};
use crate::text::{fit, words};

/// A person's form is their share of the points in this many games.
const GAMES_OF_FORM: usize = 10;

/// A person's results in some of their games.
#[derive(Clone, Debug)]
pub(crate) struct Results {
    /// Which games these are: "All games", "Gomoku 15×15" or "Against Mia".
    pub(crate) title: String,
    /// Oldest first. There is at least one.
    games: Vec<Outcome>,
}

/// How one game went for the person.
#[derive(Clone, Copy, Debug)]
struct Outcome {
    /// 2 for a win, 1 for a draw and 0 for a loss.
    half_points: usize,
    /// If the game was against the adaptive bot, the rung to which it took the person.
    rung: Option<Rung>,
}

/// How a person has come along, with one value for each game, oldest first.
pub(crate) enum Trend {
    /// The share of the points, from 0 to 1, in each game and those just before it.
    Form(Vec<f32>),
    /// The adaptive bot's strength. That bot holds the share of points at a half, so against it
    /// only the rung shows progress.
    Rungs(Vec<Rung>),
}

impl Results {
    /// The results in all finished games, then in each kind of game, and then against each
    /// opponent. The list is empty if `person` has finished no game.
    pub(crate) fn of(person: &Person, newest_first: &[Summary]) -> Vec<Self> {
        let [mut in_all, mut by_game, mut by_opponent] = Default::default();
        for game in newest_first.iter().rev().filter(|game| game.status.is_over()) {
            let Some(seat) = game.seat_of(person) else { continue };
            let outcome = Outcome::of(game, seat);
            add(&mut in_all, "All games".into(), outcome);
            add(&mut by_game, game.game.clone(), outcome);
            for opponent in opponents(game, seat) {
                add(&mut by_opponent, format!("Against {opponent}"), outcome);
            }
        }
        [in_all, by_game, by_opponent].concat()
    }

    /// A heading, and a line for each of `all`.
    pub(crate) fn table(all: &[Self]) -> Vec<String> {
        const TITLE_WIDTH: usize = 32;
        let line = |title: &str, numbers: [String; 4]| {
            fit(title, TITLE_WIDTH) + &numbers.map(|number| format!("{number:>8}")).concat()
        };
        let row = |Self { title, games }: &Self| {
            let count = |points| games.iter().filter(|game| game.half_points == points).count();
            line(title, [games.len(), count(2), count(1), count(0)].map(|count| count.to_string()))
        };
        let heading = line("", ["Games", "Wins", "Draws", "Losses"].map(String::from));
        [heading].into_iter().chain(all.iter().map(row)).collect()
    }

    pub(crate) fn trend(&self) -> Trend {
        if let Some(rungs) = self.games.iter().map(|game| game.rung).collect() {
            return Trend::Rungs(rungs);
        }
        let form_after = |count: usize| {
            let latest = &self.games[count.saturating_sub(GAMES_OF_FORM)..count];
            let half_points: usize = latest.iter().map(|game| game.half_points).sum();
            half_points as f32 / (2 * latest.len()) as f32
        };
        Trend::Form((1..=self.games.len()).map(form_after).collect())
    }
}

impl Trend {
    /// What the values are, for the heading of a chart.
    pub(crate) fn meaning(&self) -> &'static str {
        match self {
            Self::Form(_) => "Points won, over ten games at a time",
            Self::Rungs(_) => "How strongly the adaptive bot plays you",
        }
    }
}

impl Outcome {
    fn of(game: &Summary, seat: Seat) -> Self {
        let half_points =
            game.status.winner().map_or(1, |winner| if winner == seat { 2 } else { 0 });
        let has_adaptive_bot =
            game.players.iter().any(|player| player.kind().level() == Some(Level::Adaptive));
        Self {
            half_points,
            rung: has_adaptive_bot.then(|| game.match_state.rung.after(half_points == 2)),
        }
    }
}

/// The names of the other players. All the bots of one level count as one.
fn opponents(game: &Summary, own_seat: Seat) -> Vec<String> {
    let others = Seat::all().zip(&game.players).filter(|&(seat, _)| seat != own_seat);
    let mut names = Vec::from_iter(others.map(|(_, player)| match player.kind() {
        PlayerKind::Bot(level) => words::bot_name(level),
        _ => player.name().into(),
    }));
    names.sort();
    names.dedup();
    names
}

fn add(all: &mut Vec<Results>, title: String, outcome: Outcome) {
    match all.iter_mut().find(|results| is_same_name(&results.title, &title)) {
        Some(results) => results.games.push(outcome),
        None => all.push(Results { title, games: vec![outcome] }),
    }
}
