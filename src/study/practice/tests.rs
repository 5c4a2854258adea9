//! Tests ratings, streaks and the review of mistakes, through the controller and on made-up dates.

use std::fs;
use std::sync::{Arc, mpsc};

use jiff::ToSpan;
use jiff::civil::Date;
use tempfile::TempDir;

use super::*;
use crate::engine::Rules;
use crate::study::puzzle::Goal;

const TODAY: Date = Date::constant(2026, 3, 1);
const FIXTURE: &str = include_str!("../../../tests/fixtures/progress-v1/first.json");

/// Drives a controller as a player would, and waits for its jobs after each action.
struct Player {
    controller: PuzzleController,
    woken: mpsc::Receiver<()>,
}

impl Player {
    fn new(folder: &TempDir, source: PuzzleSource, days_later: i32) -> Self {
        let (wake, woken) = mpsc::channel();
        let plan = PuzzlePlan { source, count: None, today: TODAY + days_later.days() };
        let waker = Arc::new(move || wake.send(()).unwrap_or_default());
        let controller = PuzzleController::new(plan, Home::at(folder.path()), waker);
        let mut player = Self { controller, woken };
        player.wait();
        player
    }

    fn of(folder: &TempDir, order: Order) -> Self {
        Self::new(folder, PuzzleSource::Fresh(order), 0)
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

fn classic() -> Order {
    Order::any(Rules::default())
}

fn stored(folder: &TempDir, rules: &Rules) -> GameProgress {
    Home::at(folder.path()).progress().unwrap().of(rules)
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
        "seats": seats.map(|kind| serde_json::json!({ "name": kind, "kind": kind })),
        "moves": moves.split(' ').collect::<Vec<_>>(),
    });
    write(&folder, "games/lost.json", &save.to_string());
    folder
}

/// A game in which O answers the opening in a corner with a side cell, and so loses.
const LOST: &str = "a1 b1 b2 c3 a3 a2 c1";

#[test]
fn only_the_first_try_moves_the_rating_and_the_streak() {
    let folder = TempDir::new().unwrap();
    let mut player = Player::of(&folder, classic());
    player.solve();
    let first = stored(&folder, &Rules::default());
    assert!(first.rating > 800 && first.streak == 1);

    player.act(PuzzleAction::Next);
    player.play_a_wrong_move();
    assert_eq!(player.attempt().stage, Stage::Refuted);
    player.act(PuzzleAction::Retry);
    player.solve();
    let second = stored(&folder, &Rules::default());
    assert!(second.rating < first.rating);
    assert_eq!((second.streak, second.best_streak, second.solved, second.tried), (0, 1, 1, 2));
}

#[test]
fn a_hint_or_the_solution_is_a_miss_and_skipping_is_not() {
    let folder = TempDir::new().unwrap();
    let mut player = Player::of(&folder, classic());
    player.act(PuzzleAction::Next);
    player.act(PuzzleAction::Hint);
    assert!(player.attempt().puzzle.solutions.contains(&player.attempt().hint.unwrap()));
    player.act(PuzzleAction::Next);
    player.act(PuzzleAction::Solution);
    assert_eq!(player.attempt().game.status().winner(), Some(player.attempt().puzzle.solver));
    player.act(PuzzleAction::Next);
    assert!(matches!(player.attempt().puzzle.goal, Goal::Defend { .. }));
    let progress = stored(&folder, &Rules::default());
    assert_eq!((progress.solved, progress.tried), (0, 2));
}

#[test]
fn a_rating_belongs_to_the_rules_and_not_to_their_name() {
    let folder = TempDir::new().unwrap();
    Player::of(&folder, classic()).solve();
    let tried = |file: &str| stored(&folder, &Rules::parse(file).unwrap()).tried;
    assert_eq!(tried("{name: Mine, size: 3, win: {line: side}}"), 1);
    assert_eq!(tried("{name: Tic-tac-toe, size: 4, win: {line: side}}"), 0);
}

#[test]
fn the_daily_puzzle_is_the_same_at_any_rating_and_counts_once() {
    let (folder, daily) = (TempDir::new().unwrap(), Order { is_daily: true, ..classic() });
    let [first, again] = [(); 2].map(|()| {
        let mut player = Player::of(&folder, daily.clone());
        player.solve();
        player.attempt().puzzle.clone()
    });
    assert_eq!((first, stored(&folder, &Rules::default()).tried), (again, 1));
}

#[test]
fn a_mistake_comes_back_ever_later_until_it_is_put_right() {
    let folder = with_a_save(["bot:hard", "human"], LOST);
    let mut day = 0;
    for wait in [1, 2, 4, 8, 16, 32, 32] {
        let mut player = Player::new(&folder, PuzzleSource::Mine(None), day);
        assert_eq!(player.attempt().puzzle.game.move_list(), "a1");
        player.play("c3");
        assert_eq!(player.attempt().game.status().winner(), Some(crate::Seat::FIRST));
        day += wait;
        assert_eq!(stored(&folder, &Rules::default()).mistakes[0].due.0, TODAY + day.days());
    }
    for (day, left) in [(day - 1, 1), (day, 0)] {
        Player::new(&folder, PuzzleSource::Mine(None), day).play("b2");
        assert_eq!(stored(&folder, &Rules::default()).mistakes.len(), left);
    }
    let later = Player::new(&folder, PuzzleSource::Mine(None), day + 1);
    assert!(matches!(later.controller.state(), PuzzleState::Failed(_)));
    assert_eq!(stored(&folder, &Rules::default()).tried, 0);
}

#[test]
fn neither_a_bots_mistake_nor_an_unfinished_game_makes_a_puzzle() {
    for (seats, moves) in [(["human", "bot:easy"], LOST), (["bot:hard", "human"], "a1 b1 b2")] {
        let player = Player::new(&with_a_save(seats, moves), PuzzleSource::Mine(None), 0);
        assert!(matches!(player.controller.state(), PuzzleState::Failed(_)));
    }
}

#[test]
fn a_mistake_that_is_due_comes_among_the_ordinary_puzzles() {
    let folder = with_a_save(["bot:hard", "human"], LOST);
    Player::new(&folder, PuzzleSource::Mine(None), 0).play("c3");
    for (day, comes) in [(0, false), (1, true)] {
        let mut player = Player::new(&folder, PuzzleSource::Fresh(classic()), day);
        player.act(PuzzleAction::Next);
        assert_eq!(matches!(player.attempt().origin, PuzzleOrigin::Mistake { .. }), comes);
    }
}

#[test]
fn progress_of_format_version_1_opens_whole_and_keeps_what_is_unknown() {
    let folder = TempDir::new().unwrap();
    let later = FIXTURE.replace("\"reviewed\"", "\"badges\": [1], \"reviewed\"");
    let path =
        write(&folder, "puzzles/progress.json", &later.replace("\"tried\"", "\"x\": 7, \"tried\""));
    let game = stored(&folder, &Rules::default());
    let figures = (game.rating, game.streak, game.best_streak, game.solved, game.tried);
    assert_eq!((figures, game.daily), ((934, 2, 5, 9, 12), Some(Day(TODAY))));

    let mut player = Player::new(&folder, PuzzleSource::Mine(None), 2);
    assert_eq!(
        player.attempt().background().unwrap().to_string(),
        "In your game you played b1 here."
    );
    player.play("b1");
    assert_eq!(player.controller.next_review().unwrap(), "This one comes back in 2 days.");
    let text = fs::read_to_string(path).unwrap();
    assert!(
        ["\"badges\": [1]", "\"x\": 7", "0123456789abcdef"].iter().all(|kept| text.contains(kept))
    );
}

#[test]
fn damaged_progress_is_kept_and_newer_progress_is_left_alone() {
    for (content, kept_as) in
        [("{\"games\": [", "progress.json.damaged-1"), ("{\"version\": 2}", "progress.json")]
    {
        let folder = TempDir::new().unwrap();
        let path = write(&folder, "puzzles/progress.json", content);
        let mut player = Player::of(&folder, classic());
        assert!(player.controller.warning.is_some());
        player.solve();
        assert_eq!(player.controller.standing().streak, 1);
        assert_eq!(fs::read_to_string(path.with_file_name(kept_as)).unwrap(), content);
    }
}

#[test]
fn two_copies_lose_none_of_each_others_tries() {
    let folder = TempDir::new().unwrap();
    let count = |progress: &mut Progress| progress.of_mut(&Rules::default()).count_try(800, true);
    let copy =
        || (0..10).for_each(|_| drop(Home::at(folder.path()).change_progress(count).unwrap()));
    std::thread::scope(|threads| drop([threads.spawn(copy), threads.spawn(copy)]));
    assert_eq!(stored(&folder, &Rules::default()).tried, 20);
}

#[test]
fn the_oldest_mistakes_make_way_at_the_size_limit() {
    let folder = TempDir::new().unwrap();
    write(&folder, "puzzles/progress.json", FIXTURE);
    let fill = |progress: &mut Progress| {
        let game = progress.of_mut(&Rules::default());
        let long = |number| crate::files::home::StoredMistake {
            moves: format!("{}{number}", " ".repeat(100_000)),
            ..game.mistakes[0].clone()
        };
        game.mistakes = (0..12).map(long).collect();
    };
    Home::at(folder.path()).change_progress(fill).unwrap();
    let mistakes = stored(&folder, &Rules::default()).mistakes;
    assert!(mistakes.len() == 10 && mistakes[9].moves.ends_with("11"));
}
