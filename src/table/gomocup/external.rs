//! Another gomoku program, run by the Gomocup protocol and made to look like any other
//! [`Strategy`].

use std::path::{Path, PathBuf};
use std::sync::mpsc::RecvTimeoutError;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::process::{POLL_INTERVAL, Process};
use super::{numbers, point, rule_code};
use crate::bot::{Budget, NoMove, Strategy};
use crate::engine::{FiveRule, Game, Move, Rules, Step, excerpt};

/// How long a brain may overrun its time before we take it to have hung.
const GRACE: Duration = Duration::from_secs(3);
/// Some brains drop a command that comes the instant after their move.
const PAUSE_AFTER_A_MOVE: Duration = Duration::from_millis(5);
/// The protocol needs a time limit for each move. This one is sent if the budget has none.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(3_600);

pub(crate) struct ExternalBrain {
    program: PathBuf,
    /// The most positions that the brain is asked to search for one move.
    node_limit: Option<u64>,
    /// The brain's process, and the game as far as the brain has been told of it. The process is
    /// started for the first move, and again after a failure.
    running: Option<(Process, Game)>,
}

impl ExternalBrain {
    pub(crate) fn new(program: &Path, node_limit: Option<u64>) -> Self {
        // If the name is that of a file, with or without Windows' `.exe`, its full path is kept.
        // Any other name is left for the system to look up in PATH.
        let full_path = std::path::absolute(program).ok().and_then(|path| {
            let with_ending = path.with_added_extension(std::env::consts::EXE_EXTENSION);
            [path, with_ending].into_iter().find(|path| path.is_file())
        });
        Self { program: full_path.unwrap_or_else(|| program.into()), node_limit, running: None }
    }

    /// Returns the kind of five in a row that `rules` are, or an error if the protocol can't
    /// express them.
    pub(crate) fn check_game(rules: &Rules) -> Result<FiveRule> {
        let way_out =
            "an outside engine plays only five in a row for two; use --game gomoku or renju";
        rules.five_rule().context(way_out)
    }

    /// Starts the program at once, so that a wrong path is reported before any game begins.
    pub(crate) fn started(self, rules: &Rules) -> Result<Self> {
        Ok(Self { running: Some(self.start(rules, &Budget::unlimited())?), ..self })
    }

    fn start(&self, rules: &Rules, budget: &Budget) -> Result<(Process, Game)> {
        let rule = rule_code(Self::check_game(rules)?);
        let process = Process::start(&self.program)
            .with_context(|| format!("can't start {}", self.program.display()))?;
        process.send(&[match (rules.size().width(), rules.size().height()) {
            (width, height) if width == height => format!("START {width}"),
            (width, height) => format!("RECTSTART {width},{height}"),
        }]);
        let answer = wait_for_answer(&process, GRACE * 2, budget)?;
        let is_ready = after_word("OK", &answer).is_some();
        ensure!(is_ready, "it answered START with \"{}\"", excerpt(&answer));
        // A `timeout_match` of 0 means that there is no limit on the time for the whole game.
        process.send(&[format!("INFO rule {rule}"), "INFO timeout_match 0".to_string()]);
        Ok((process, Game::new(rules.clone())))
    }

    /// Returns a running brain whose board is either empty, or `game` without the rival's last
    /// move. A brain with any other board is sent `RESTART`, since the protocol doesn't promise
    /// that `BOARD` clears old stones. One that doesn't know `RESTART` is started afresh.
    fn ready_for(&mut self, game: &Game, budget: &Budget) -> Result<(Process, Game)> {
        let running =
            self.running.take().filter(|(_, known_game)| known_game.rules() == game.rules());
        if let Some((process, known_game)) = running {
            thread::sleep(PAUSE_AFTER_A_MOVE);
            if known_game.history().is_empty() || only_new_step(game, &known_game).is_some() {
                return Ok((process, known_game));
            }
            process.send(&["RESTART".to_string()]);
            if wait_for_answer(&process, GRACE, budget)
                .is_ok_and(|line| after_word("OK", &line).is_some())
            {
                return Ok((process, Game::new(game.rules().clone())));
            }
        }
        self.start(game.rules(), budget)
    }

    /// Asks the brain for its move. If that fails or `budget` is cancelled, the process is dropped,
    /// which ends it.
    fn ask(&mut self, game: &Game, budget: &Budget) -> Result<Move> {
        let (process, known_game) = self.ready_for(game, budget)?;
        let mut answer =
            self.put_question(&process, position_commands(game, &known_game), budget)?;
        if let Some([x, y]) = suggestion(&answer) {
            process.send(&[format!("PLAY {x},{y}")]);
            answer = wait_for_answer(&process, GRACE, budget)?;
        }
        let mut known_game = game.without_undone();
        let mv = play(&answer, &mut known_game)?;
        self.running = Some((process, known_game));
        Ok(mv)
    }

    /// Asks the brain for its step in a swap2 opening.
    fn ask_swap2(&mut self, game: &Game, budget: &Budget) -> Result<Vec<Move>> {
        let empty = Game::new(game.rules().clone());
        let (process, _) = self.ready_for(&empty, budget)?;
        let stones = game.history().iter().filter_map(|step| step.played());
        let mut lines = vec!["SWAP2BOARD".to_string()];
        lines.extend(stones.map(|mv| point(mv.cell(), game.rules().size())));
        lines.push("DONE".to_string());
        let answer = self.put_question(&process, lines, budget)?;
        let mut known_game = game.without_undone();
        let stones = play_swap2(&answer, &mut known_game)?;
        // After a swap the brain may be wrong about whose stones are whose. Its board is cleared,
        // so that its first move is asked for with a whole `BOARD`.
        self.running = Some((process, known_game));
        self.running = self.ready_for(&empty, budget).ok();
        Ok(stones)
    }

    /// Sends the limits and then `question`, and waits for the answer.
    fn put_question(&self, to: &Process, question: Vec<String>, budget: &Budget) -> Result<String> {
        let time = budget.time().unwrap_or(DEFAULT_MOVE_TIME);
        let mut lines = vec![
            format!("INFO timeout_turn {}", time.as_millis()),
            // This is the protocol's way to say that the time for the whole game is unlimited.
            format!("INFO time_left {}", i32::MAX),
        ];
        lines.extend(self.node_limit.map(|nodes| format!("INFO max_node {nodes}")));
        lines.extend(budget.depth().map(|plies| format!("INFO max_depth {plies}")));
        lines.extend(question);
        to.send(&lines);
        wait_for_answer(to, time + time / 2 + GRACE, budget)
    }
}

/// Plays the stone that a brain has named.
fn play(answer: &str, game: &mut Game) -> Result<Move> {
    let [x, y] = numbers(answer)
        .with_context(|| format!("it answered \"{}\", which is not a move", excerpt(answer)))?;
    let cell = game.rules().size().cell_from_top_left(x, y);
    let mv = Move::at(cell.with_context(|| format!("it played {x},{y}, which is off the board"))?);
    game.play(mv).context("it played an illegal move")?;
    Ok(mv)
}

/// Plays the stones that a brain has named in a swap2 opening. The answer `SWAP` names none.
fn play_swap2(answer: &str, game: &mut Game) -> Result<Vec<Move>> {
    ensure!(after_word("UNKNOWN", answer).is_none(), "it doesn't know SWAP2BOARD");
    if answer.eq_ignore_ascii_case("SWAP") {
        return Ok(Vec::new());
    }
    // Spaces separate the points, so a space inside a point, as in `7, 7`, is removed first.
    answer.replace(", ", ",").split_whitespace().map(|point| play(point, game)).collect()
}

/// The point in a `SUGGEST x,y` answer. The brain then waits for `PLAY` before it makes that move.
fn suggestion(answer: &str) -> Option<[i64; 2]> {
    after_word("SUGGEST", answer).and_then(numbers)
}

/// Parses `line` as each kind of answer that a brain may give, for the fuzzer.
#[cfg(any(test, fuzzing))]
pub(crate) fn feed_reply(line: &str, game: &mut Game) {
    suggestion(line);
    let refusals = [play_swap2(line, &mut game.clone()).err(), play(line, game).err()];
    assert!(refusals.iter().flatten().all(|why| !format!("{why:#}").contains(char::is_control)));
}

/// The rival's move, if that is all that has happened since `known_game`.
fn only_new_step<'a>(game: &'a Game, known_game: &Game) -> Option<&'a Step> {
    let [step] = game.history().strip_prefix(known_game.history())? else { return None };
    (game.status().turn() != Some(step.seat())).then_some(step)
}

/// The commands that take a brain from the game that it knows to this one, and ask for a move.
fn position_commands(game: &Game, known_game: &Game) -> Vec<String> {
    let at = |cell| point(cell, game.rules().size());
    // A brain that has not moved yet has not been told of any stones that were set up.
    let knows_the_start = game.rules().set_up().is_none() || !known_game.history().is_empty();
    match only_new_step(game, known_game).and_then(|step| step.played()) {
        Some(mv) if knows_the_start => vec![format!("TURN {}", at(mv.cell()))],
        _ if game.placements().next().is_none() => vec!["BEGIN".to_string()],
        _ => {
            // The protocol marks the brain's own stones with 1, and its rival's with 2.
            let stone = |(seat, cell)| {
                let owner = if game.status().turn() == Some(seat) { 1 } else { 2 };
                format!("{},{owner}", at(cell))
            };
            let stones = game.placements().map(stone);
            ["BOARD".to_string()].into_iter().chain(stones).chain(["DONE".to_string()]).collect()
        }
    }
}

/// The rest of a line that starts with `word`, in any letter case.
fn after_word<'a>(word: &str, line: &'a str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then_some(rest)
}

/// Waits for the brain's next answer. Empty lines, `MESSAGE` lines and `DEBUG` lines are skipped.
fn wait_for_answer(process: &Process, timeout: Duration, budget: &Budget) -> Result<String> {
    let started = Instant::now();
    let is_chatter = |line: &str| {
        line.is_empty() || ["MESSAGE", "DEBUG"].iter().any(|word| after_word(word, line).is_some())
    };
    while started.elapsed() < timeout {
        ensure!(!budget.is_cancelled(), "it was stopped");
        match process.receive(POLL_INTERVAL) {
            Ok(line) if !is_chatter(&line) => return Ok(line),
            Ok(_) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => bail!("it crashed or quit"),
        }
    }
    bail!("it gave no answer in {:.1} s", timeout.as_secs_f64())
}

impl Strategy for ExternalBrain {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        self.ask(game, budget).map_err(|error| NoMove::Failed(format!("{error:#}")))
    }

    fn swap2(&mut self, game: &Game, budget: &Budget) -> Result<Vec<Move>, NoMove> {
        self.ask_swap2(game, budget).map_err(|error| NoMove::Failed(format!("{error:#}")))
    }
}
