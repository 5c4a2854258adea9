//! An outside brain, as a [`Strategy`].

use std::path::{Path, PathBuf};
use std::sync::mpsc::RecvTimeoutError;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::process::Process;
use super::{EXACTLY_FIVE, numbers, point};
use crate::bot::{Budget, NoMove, Strategy};
use crate::engine::{Game, Move, Rules, Step, excerpt};

/// Beyond its time for a move, before a brain is taken to hang.
const GRACE: Duration = Duration::from_secs(3);
/// Some brains drop a command that comes the instant after their move.
const PAUSE_AFTER_A_MOVE: Duration = Duration::from_millis(5);

pub(crate) struct ExternalBrain {
    program: PathBuf,
    most_nodes: Option<u64>,
    /// Started at the first move, and again after a failure. With it, the game as it knows it.
    running: Option<(Process, Game)>,
}

impl ExternalBrain {
    pub(crate) fn new(program: &Path, most_nodes: Option<u64>) -> Self {
        // A name that is no file here is looked up in PATH.
        let here = std::path::absolute(program).ok().filter(|path| path.is_file());
        Self { program: here.unwrap_or_else(|| program.into()), most_nodes, running: None }
    }

    /// Refuses a game that the protocol has no words for.
    pub(crate) fn check_game(rules: &Rules) -> Result<()> {
        let way_out = "an outside engine plays only five in a row for two; use --game gomoku";
        rules.five_is_exact().map(drop).context(way_out)
    }

    /// Starts the program now, to learn at once if it can't be.
    pub(crate) fn started(self, rules: &Rules) -> Result<Self> {
        Ok(Self { running: Some(self.start(rules)?), ..self })
    }

    fn start(&self, rules: &Rules) -> Result<(Process, Game)> {
        Self::check_game(rules)?;
        let rule = if rules.five_is_exact() == Some(true) { EXACTLY_FIVE } else { 0 };
        let process = Process::start(&self.program)
            .with_context(|| format!("can't start {}", self.program.display()))?;
        process.send(&[match (rules.size().width(), rules.size().height()) {
            (width, height) if width == height => format!("START {width}"),
            (width, height) => format!("RECTSTART {width},{height}"),
        }]);
        let answer = reply(&process, GRACE * 2)?;
        let is_ready = answer.eq_ignore_ascii_case("OK");
        ensure!(is_ready, "it answered START with \"{}\"", excerpt(&answer));
        process.send(&[format!("INFO rule {rule}"), "INFO timeout_match 0".to_string()]);
        Ok((process, Game::new(rules.clone())))
    }

    fn ask(&mut self, game: &Game, budget: &Budget) -> Result<Move> {
        let running = self.running.take().filter(|(_, known)| known.rules() == game.rules());
        let (process, known) = running.map_or_else(|| self.start(game.rules()), Ok)?;
        let time = budget.time().unwrap_or(Duration::from_secs(3_600));
        let mut lines = vec![
            format!("INFO timeout_turn {}", time.as_millis()),
            format!("INFO time_left {}", i32::MAX),
        ];
        lines.extend(self.most_nodes.map(|nodes| format!("INFO max_node {nodes}")));
        lines.extend(budget.depth().map(|plies| format!("INFO max_depth {plies}")));
        lines.extend(position(game, &known));
        thread::sleep(PAUSE_AFTER_A_MOVE);
        process.send(&lines);

        let answer = reply(&process, time + time / 2 + GRACE)?;
        let [x, y] = numbers(&answer).with_context(|| {
            format!("it answered \"{}\", which is not a move", excerpt(&answer))
        })?;
        let cell = game.rules().size().cell_from_top_left(x, y);
        let mv =
            Move::at(cell.with_context(|| format!("it played {x},{y}, which is off the board"))?);
        let mut known = game.without_undone();
        known.play(mv).context("it played an illegal move")?;
        self.running = Some((process, known));
        Ok(mv)
    }
}

/// The commands that take a brain from the game that it knows to this one, and ask for a move.
fn position(game: &Game, known: &Game) -> Vec<String> {
    let at = |step: &Step| {
        step.played().map(|mv| point(mv.cell(), game.rules().size())).unwrap_or_default()
    };
    match game.history().strip_prefix(known.history()) {
        Some([]) if known.history().is_empty() => vec!["BEGIN".to_string()],
        Some([step]) => vec![format!("TURN {}", at(step))],
        _ => {
            let stone = |step: &Step| {
                let owner = if game.status().turn() == Some(step.seat()) { 1 } else { 2 };
                format!("{},{owner}", at(step))
            };
            let stones = game.history().iter().map(stone);
            ["BOARD".to_string()].into_iter().chain(stones).chain(["DONE".to_string()]).collect()
        }
    }
}

/// The next line that is more than chatter.
fn reply(process: &Process, timeout: Duration) -> Result<String> {
    let deadline = Instant::now() + timeout;
    loop {
        match process.receive(deadline) {
            Ok(line)
                if line.is_empty() || line.starts_with("MESSAGE") || line.starts_with("DEBUG") => {}
            Ok(line) => return Ok(line),
            Err(RecvTimeoutError::Timeout) => {
                bail!("it gave no answer in {:.1} s", timeout.as_secs_f64())
            }
            Err(RecvTimeoutError::Disconnected) => bail!("it crashed or quit"),
        }
    }
}

impl Strategy for ExternalBrain {
    fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
        self.ask(game, budget).map_err(|error| NoMove::Failed(format!("{error:#}")))
    }
}
