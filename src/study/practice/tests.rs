//! Tests ratings, streaks and when mistakes come back, through the controller and on made-up dates.

use std::fs;
use std::sync::{Arc, mpsc};

use jiff::ToSpan;
use jiff::civil::Date;
use tempfile::TempDir;

use super::*;
use crate::engine::Rules;
use crate::study::puzzle::Goal;

const TODAY: Date = Date::constant(2026, 3, 1);
/// The rating of a player who has tried no puzzle.
const FIRST_RATING: u32 = 800;
const ALL_MISTAKES: PuzzleSource = PuzzleSource::OwnMistakes { only_game: None };
/// A progress file with one mistake in tic-tac-toe: b1 in answer to a1. That mistake has been
/// missed once, and is due on the day after [`TODAY`].
const FIXTURE: &str = include_str!("../../../tests/fixtures/progress-v1/first.json");

/// Drives a controller as a player would, and waits for its jobs after each action.
struct Player {
    controller: PuzzleController,
    woken: mpsc::Receiver<()>,
}

impl Player {
    /// Starts a series of puzzles, `days_later` days after [`TODAY`], with `folder` as the home.
    fn on_day(folder: &TempDir, source: PuzzleSource, days_later: i32) -> Self {
        let (wake, woken) = mpsc::channel();
        let plan = PuzzlePlan {
            person: Default::default(),
            source,
            count: None,
            today: TODAY + days_later.days(),
        };
        let waker = Arc::new(move || wake.send(()).unwrap_or_default());
        let controller = PuzzleController::new(plan, Home::at(folder.path()), waker);
        let mut player = Self { controller, woken };
        player.wait();
        player
    }

    fn today(folder: &TempDir, source: PuzzleSource) -> Self {
        Self::on_day(folder, source, 0)
    }

    fn wait(&mut self) {
        while self.controller.is_busy() {
            self.woken.recv().unwrap();
            self.controller.poll();
        }
        while self.controller.show_next().is_some() {}
    }

    fn attempt(&self) -> &Attempt {
        self.controller.attempt().unwrap()
    }

    fn act(&mut self, action: PuzzleAction) {
        self.controller.act(action).unwrap();
        self.wait();
    }

    fn play(&mut self, text: &str) {
        self.act(PuzzleAction::Play(self.attempt().game.parse_move(text).unwrap()));
    }

    fn solve(&mut self) {
        while !self.attempt().is_finished() {
            let Attempt { puzzle, game, .. } = self.attempt();
            let line = puzzle.solution_from(game, &StopSignal::default()).unwrap();
            self.act(PuzzleAction::Play(line[0]));
        }
    }

    fn play_a_wrong_move(&mut self) {
        let Attempt { puzzle, game, .. } = self.attempt();
        let wrong = game.legal_moves().into_iter().find(|mv| !puzzle.solutions.contains(mv));
        self.act(PuzzleAction::Play(wrong.unwrap()));
    }
}

/// Generated puzzles in tic-tac-toe.
fn classic() -> PuzzleSource {
    PuzzleSource::Generated(GeneratorOptions::any_puzzle(Rules::default()))
}

fn stored(folder: &TempDir, rules: &Rules) -> GameProgress {
    Home::at(folder.path()).progress(&Default::default()).unwrap().of(rules)
}

fn write(folder: &TempDir, name: &str, content: &str) -> std::path::PathBuf {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path
}

/// A home folder with one saved game of tic-tac-toe.
fn with_a_save(seats: [&str; 2], moves: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let save = serde_json::json!({
        "version": 1,
        "rules": Rules::default().to_json(),
        "seats": seats.map(|kind| serde_json::json!({ "name": if kind == "human" { "Player 1" } else { kind }, "kind": kind })),
        "moves": moves.split(' ').collect::<Vec<_>>(),
    });
    write(&folder, "games/lost.json", &save.to_string());
    folder
}

/// A game in which O answers the opening in a corner with a side cell, and so loses.
const LOST: &str = "a1 b1 b2 c3 a3 a2 c1";
/// The only answer to a1 that holds the draw.
const RIGHT_ANSWER: &str = "b2";
const WRONG_ANSWER: &str = "c3";

#[test]
fn only_the_first_try_moves_the_rating_and_the_streak() {
    let folder = TempDir::new().unwrap();
    let mut player = Player::today(&folder, classic());
    player.solve();
    let first = stored(&folder, &Rules::default());
    assert!(first.rating > FIRST_RATING && first.streak == 1);

    player.act(PuzzleAction::Next);
    player.play_a_wrong_move();
    assert_eq!(player.attempt().stage, Stage::Refuted);
    player.act(PuzzleAction::Retry);
    player.solve();
    let second = stored(&folder, &Rules::default());
    assert!(second.rating < first.rating);
    assert_eq!((second.streak, second.best_streak), (0, 1));
    assert_eq!((second.solved, second.tried), (1, 2));
}

#[test]
fn a_hint_or_the_solution_is_a_miss_and_skipping_is_not() {
    let folder = TempDir::new().unwrap();
    let mut player = Player::today(&folder, classic());
    // The first puzzle is skipped, the second gets a hint, and the third is given up.
    player.act(PuzzleAction::Next);
    player.act(PuzzleAction::Hint);
    assert!(player.attempt().puzzle.solutions.contains(&player.attempt().hint.unwrap()));
    player.act(PuzzleAction::Next);
    player.act(PuzzleAction::Solution);
    assert_eq!(player.attempt().game.status().winner(), Some(player.attempt().puzzle.player_seat));
    player.act(PuzzleAction::Next);
    // Every fourth puzzle is a defence, and the skipped one counts towards that.
    assert!(matches!(player.attempt().puzzle.goal, Goal::Defend { .. }));
    let progress = stored(&folder, &Rules::default());
    assert_eq!((progress.solved, progress.tried), (0, 2));
}

/// Wins in two moves in tic-tac-toe, which are the same on every run.
fn seeded() -> PuzzleSource {
    let any = GeneratorOptions::any_puzzle(Rules::default());
    PuzzleSource::Generated(GeneratorOptions { win_in: Some(2), seed: Some(7), ..any })
}

#[test]
fn a_puzzle_counts_once_however_often_the_program_is_started() {
    let folder = TempDir::new().unwrap();
    Player::today(&folder, seeded()).act(PuzzleAction::Solution);
    let rating_after_the_miss = stored(&folder, &Rules::default()).rating;

    let mut again = Player::today(&folder, seeded());
    assert!(again.attempt().reminder().unwrap().to_string().contains("counted already"));
    again.solve();
    let progress = stored(&folder, &Rules::default());
    assert_eq!((progress.rating, progress.streak, progress.tried), (rating_after_the_miss, 0, 1));

    again.act(PuzzleAction::Next);
    again.solve();
    assert!(stored(&folder, &Rules::default()).rating > rating_after_the_miss);
}

#[test]
fn a_puzzle_that_is_open_in_two_copies_of_the_program_counts_once() {
    let folder = TempDir::new().unwrap();
    let [mut first, mut second] = [(); 2].map(|()| Player::today(&folder, seeded()));
    first.act(PuzzleAction::Solution);
    second.solve();
    let progress = stored(&folder, &Rules::default());
    assert_eq!((progress.solved, progress.tried), (0, 1));
}

#[test]
fn quitting_half_way_is_a_miss_and_quitting_before_a_move_is_not() {
    let folder = TempDir::new().unwrap();
    drop(Player::today(&folder, seeded()));
    assert_eq!(stored(&folder, &Rules::default()).tried, 0);
    let mut player = Player::today(&folder, seeded());
    player.act(PuzzleAction::Play(player.attempt().puzzle.solutions[0]));
    drop(player);
    let progress = stored(&folder, &Rules::default());
    assert_eq!((progress.solved, progress.tried), (0, 1));
}

#[test]
fn each_days_puzzle_counts_once_in_whatever_order_the_days_are_tried() {
    let folder = TempDir::new().unwrap();
    let rules = Rules::preset("connect-four").unwrap();
    let any = GeneratorOptions::any_puzzle(rules.clone());
    let daily = PuzzleSource::Generated(GeneratorOptions { is_daily: true, ..any });
    for day in [5, 0, 5, 0] {
        Player::on_day(&folder, daily.clone(), day).act(PuzzleAction::Solution);
    }
    assert_eq!(stored(&folder, &rules).tried, 2);
}

#[test]
fn progress_of_format_version_2_knows_a_puzzle_that_has_counted_by_its_board() {
    let folder = TempDir::new().unwrap();
    let fixture = include_str!("../../../tests/fixtures/progress-v2/counted.json");
    write(&folder, "puzzles/progress.json", fixture);
    let progress = stored(&folder, &Rules::default());
    let has_counted_after = |moves| {
        let mut game = Game::default();
        game.play_list(moves).unwrap();
        let any_move = game.legal_moves()[0];
        let puzzle = Puzzle::of_mistake(game, crate::Verdict::Win, any_move).unwrap();
        has_counted(&progress, &puzzle, PuzzleOrigin::Generated, Day(TODAY))
    };
    assert!(has_counted_after("b1 b2 a2 c2") && has_counted_after("a2 c2 b1 b2"));
    assert!(!has_counted_after("b1 c2 a2 b3"));
}

#[test]
fn a_result_that_could_not_be_saved_is_saved_with_the_next_one() {
    let folder = TempDir::new().unwrap();
    let mut player = Player::today(&folder, seeded());
    let in_the_way = folder.path().join("puzzles/progress.json");
    std::fs::create_dir_all(&in_the_way).unwrap();
    player.solve();
    assert!(player.controller.warning.is_some());
    std::fs::remove_dir(in_the_way).unwrap();
    player.act(PuzzleAction::Next);
    player.solve();
    assert_eq!(stored(&folder, &Rules::default()).solved, 2);
}

#[test]
fn a_rating_belongs_to_the_rules_and_not_to_their_name() {
    let folder = TempDir::new().unwrap();
    Player::today(&folder, classic()).solve();
    let tried = |file: &str| stored(&folder, &Rules::parse(file).unwrap()).tried;
    assert_eq!(tried("{name: Mine, size: 3, win: {line: side}}"), 1);
    assert_eq!(tried("{name: Tic-tac-toe, size: 4, win: {line: side}}"), 0);
}

#[test]
fn the_daily_puzzle_is_the_same_at_any_rating_and_counts_once() {
    let folder = TempDir::new().unwrap();
    let daily = PuzzleSource::Generated(GeneratorOptions {
        is_daily: true,
        ..GeneratorOptions::any_puzzle(Rules::default())
    });
    // Solving the puzzle the first time raises the rating with which it is asked for again.
    let [first, again] = [(); 2].map(|()| {
        let mut player = Player::today(&folder, daily.clone());
        player.solve();
        player.attempt().puzzle.clone()
    });
    assert_eq!(first, again);
    assert_eq!(stored(&folder, &Rules::default()).tried, 1);
}

#[test]
fn a_mistake_comes_back_ever_later_until_it_is_put_right() {
    let folder = with_a_save(["bot:hard", "human"], LOST);
    let mut day = 0;
    // Each miss doubles the days until the mistake is due again, up to 32.
    for wait in [1, 2, 4, 8, 16, 32, 32] {
        let mut player = Player::on_day(&folder, ALL_MISTAKES, day);
        assert_eq!(player.attempt().puzzle.game.move_list(), "a1");
        player.play(WRONG_ANSWER);
        assert_eq!(player.attempt().game.status().winner(), Some(crate::Seat::FIRST));
        day += wait;
        assert_eq!(stored(&folder, &Rules::default()).mistakes[0].due.0, TODAY + day.days());
    }
    // Solving it a day early is only practice. Solving it when it is due removes it.
    for (day, mistakes_left) in [(day - 1, 1), (day, 0)] {
        Player::on_day(&folder, ALL_MISTAKES, day).play(RIGHT_ANSWER);
        assert_eq!(stored(&folder, &Rules::default()).mistakes.len(), mistakes_left);
    }
    let later = Player::on_day(&folder, ALL_MISTAKES, day + 1);
    assert!(matches!(later.controller.state(), PuzzleState::Failed(_)));
    assert_eq!(stored(&folder, &Rules::default()).tried, 0);
}

#[test]
fn neither_a_bots_mistake_nor_an_unfinished_game_makes_a_puzzle() {
    let lost_by_a_bot = (["human", "bot:easy"], LOST);
    let unfinished = (["bot:hard", "human"], "a1 b1 b2");
    for (seats, moves) in [lost_by_a_bot, unfinished] {
        let player = Player::today(&with_a_save(seats, moves), ALL_MISTAKES);
        assert!(matches!(player.controller.state(), PuzzleState::Failed(_)));
    }
}

#[test]
fn a_mistake_that_is_due_comes_among_the_ordinary_puzzles() {
    let folder = with_a_save(["bot:hard", "human"], LOST);
    // A miss today makes the mistake due tomorrow.
    Player::today(&folder, ALL_MISTAKES).play(WRONG_ANSWER);
    for (day, is_due) in [(0, false), (1, true)] {
        let mut player = Player::on_day(&folder, classic(), day);
        // A series always opens with a generated puzzle.
        player.act(PuzzleAction::Next);
        assert_eq!(matches!(player.attempt().origin, PuzzleOrigin::Mistake { .. }), is_due);
    }
}

#[test]
fn progress_of_format_version_1_opens_whole_and_keeps_what_is_unknown() {
    let folder = TempDir::new().unwrap();
    // Keys that a later release might add: one at the top level, and one in a game's progress.
    let (top_key, game_key) = (r#""badges": [1]"#, r#""x": 7"#);
    let with_unknown_keys = FIXTURE
        .replace(r#""reviewed""#, &format!(r#"{top_key}, "reviewed""#))
        .replace(r#""tried""#, &format!(r#"{game_key}, "tried""#));
    let path = write(&folder, "puzzles/progress.json", &with_unknown_keys);
    let game = stored(&folder, &Rules::default());
    let figures = (game.rating, game.streak, game.best_streak, game.solved, game.tried);
    assert_eq!((figures, game.daily), ((934, 2, 5, 9, 12), Some(Day(TODAY))));

    let days_later = 2;
    let mut player = Player::on_day(&folder, ALL_MISTAKES, days_later);
    assert_eq!(
        player.attempt().reminder().unwrap().to_string(),
        "In your game you played b1 here."
    );
    // This second miss has the file written again.
    player.play("b1");
    assert_eq!(player.controller.when_it_comes_back().unwrap(), "This one comes back in 2 days.");
    let text = fs::read_to_string(path).unwrap();
    let reviewed_games_fingerprint = "0123456789abcdef";
    for kept in [top_key, game_key, reviewed_games_fingerprint] {
        assert!(text.contains(kept), "{kept} is lost");
    }
}

#[test]
fn damaged_progress_is_kept_and_newer_progress_is_left_alone() {
    // Each case is the file's content, and the name under which that content must survive.
    let damaged = ("{\"games\": [", "progress.json.damaged-1");
    let newer = ("{\"version\": 99}", "progress.json");
    for (content, kept_as) in [damaged, newer] {
        let folder = TempDir::new().unwrap();
        let path = write(&folder, "puzzles/progress.json", content);
        let mut player = Player::today(&folder, classic());
        assert!(player.controller.warning.is_some());
        player.solve();
        assert_eq!(player.controller.game_progress().streak, 1);
        assert_eq!(fs::read_to_string(path.with_file_name(kept_as)).unwrap(), content);
    }
}

#[test]
fn two_copies_of_the_program_lose_none_of_each_others_tries() {
    const TRIES_EACH: u32 = 10;
    let folder = TempDir::new().unwrap();
    let (puzzle_rating, is_solved) = (FIRST_RATING, true);
    let count_try = |progress: &mut Progress| {
        progress.of_mut(&Rules::default()).count_try(puzzle_rating, is_solved)
    };
    let run_a_copy = || {
        for _ in 0..TRIES_EACH {
            Home::at(folder.path()).change_progress(&Default::default(), count_try).unwrap();
        }
    };
    std::thread::scope(|threads| {
        threads.spawn(run_a_copy);
        threads.spawn(run_a_copy);
    });
    assert_eq!(stored(&folder, &Rules::default()).tried, 2 * TRIES_EACH);
}

#[test]
fn no_mistake_is_dropped_however_large_the_progress_grows() {
    let folder = TempDir::new().unwrap();
    write(&folder, "puzzles/progress.json", FIXTURE);
    // Each mistake is padded to 100 kB, so that 12 pass one MiB, and 200 pass the file's limit.
    let fill_with = |count| {
        Home::at(folder.path()).change_progress(&Default::default(), |progress| {
            let game = progress.of_mut(&Rules::default());
            let long = |number| crate::files::home::StoredMistake {
                moves: format!("{}{number}", " ".repeat(100_000)),
                ..game.mistakes[0].clone()
            };
            game.mistakes = (0..count).map(long).collect();
        })
    };
    fill_with(12).unwrap();
    assert!(fill_with(200).unwrap_err().to_string().contains("would be over 16 MiB"));
    assert_eq!(stored(&folder, &Rules::default()).mistakes.len(), 12);
}
