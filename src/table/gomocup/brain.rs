//! Our bot as a Gomocup brain: it takes the manager's lines one by one, and answers those that need
//! it.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::input::EndSignals;
use super::{numbers, point, rule_code};
use crate::bot::{Budget, Strategy};
use crate::engine::{Cell, FiveRule, Game, Rules, Seat, Size, excerpt};

/// The time that is left for the match is divided by this to give the time for one move.
const MOVES_TO_PLAN_FOR: u64 = 20;
/// The memory that the program takes before its tables hold anything.
const BASE_MEMORY: usize = 10 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    Us,
    Them,
}

/// The time limits that the manager has sent with `INFO`, in milliseconds.
#[derive(Default)]
struct TimeLimits {
    turn: Option<u64>,
    /// The time for all of our moves in one game, which the protocol calls a match. 0 means no
    /// limit.
    whole_match: Option<u64>,
    /// How much of `whole_match` is left.
    left: Option<u64>,
}

pub(crate) struct Brain {
    bot: Box<dyn Strategy>,
    /// The limits from our own flags. A time limit here caps the time that the manager allows.
    budget: Budget,
    time_limits: TimeLimits,
    /// The memory limit in bytes, if the manager has sent one.
    max_memory: Option<usize>,
    end: EndSignals,
    was_cut_short: bool,
    /// The number from `INFO rule`. It is checked when a move is asked for, as `INFO` gets no
    /// reply.
    rule: u32,
    size: Option<Size>,
    stones: Vec<(Owner, Cell)>,
    /// While the stones between `BOARD` and `DONE` are coming in, this holds `Ok`, or the error of
    /// the first bad line. At other times it is `None`.
    loading: Option<Result<()>>,
    /// Whether the stones that are coming in were announced by `SWAP2BOARD`, and not by `BOARD`.
    is_swap2: bool,
}

impl Brain {
    pub(crate) fn new(bot: Box<dyn Strategy>, budget: Budget, end: EndSignals) -> Self {
        Self {
            bot,
            budget,
            time_limits: TimeLimits::default(),
            max_memory: None,
            end,
            was_cut_short: false,
            rule: 0,
            size: None,
            stones: Vec::new(),
            loading: None,
            is_swap2: false,
        }
    }

    /// Carries out a line, and returns the reply if the protocol has one. The caller handles `END`.
    pub(crate) fn respond(&mut self, line: &str) -> Option<String> {
        // Our messages write a size as 15×15, but a manager expects ASCII.
        self.carry_out(line)
            .unwrap_or_else(|error| Some(format!("ERROR {error}").replace('×', "x")))
    }

    /// Whether `END` has stopped a search. The protocol allows no output after that.
    pub(crate) fn was_cut_short(&self) -> bool {
        self.was_cut_short
    }

    fn carry_out(&mut self, line: &str) -> Result<Option<String>> {
        let (command, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (command.to_ascii_uppercase().as_str(), &self.loading) {
            ("", _) => return Ok(None),
            ("DONE", Some(_)) => {
                if let Some(Err(bad_line)) = self.loading.take() {
                    return Err(bad_line);
                }
                let reply = if self.is_swap2 { self.swap2()? } else { self.play()? };
                return Ok(Some(reply));
            }
            (_, Some(Ok(()))) => self.loading = Some(self.load_stone(line)),
            (_, Some(Err(_))) => {}
            ("INFO", None) => self.take_info(rest),
            (command @ ("BOARD" | "SWAP2BOARD"), None) => {
                (self.stones, self.loading) = (Vec::new(), Some(Ok(())));
                self.is_swap2 = command == "SWAP2BOARD";
            }
            (command, None) => return self.answer(command, rest.trim()).map(Some),
        }
        Ok(None)
    }

    fn answer(&mut self, command: &str, rest: &str) -> Result<String> {
        match command {
            "START" => self.start(rest)?,
            "RECTSTART" => self.start(&rest.replace(',', "x"))?,
            "RESTART" => {
                // This fails unless `START` has come first.
                self.size()?;
                self.stones.clear();
            }
            "TAKEBACK" => {
                let cell = self.cell(numbers(rest).context("expected TAKEBACK x,y")?)?;
                let place = self.stones.iter().position(|&(_, stone)| stone == cell);
                self.stones.remove(place.context("there is no stone there")?);
            }
            "BEGIN" => return self.play(),
            "TURN" => {
                self.check_rule()?;
                self.put(Owner::Them, numbers(rest).context("expected TURN x,y")?)?;
                return self.play();
            }
            "ABOUT" => {
                let version = env!("CARGO_PKG_VERSION");
                return Ok(format!("name=\"tictactoe\", version=\"{version}\""));
            }
            _ => return Ok(format!("UNKNOWN {}", excerpt(command))),
        }
        Ok("OK".to_string())
    }

    fn start(&mut self, size: &str) -> Result<()> {
        // The rules are made only to check that five in a row can be played on such a board.
        let size = Rules::five_in_a_row(size.parse()?, FiveRule::Freestyle)?.size();
        (self.size, self.stones) = (Some(size), Vec::new());
        Ok(())
    }

    /// Stores the setting in an `INFO` line. Unknown keys, and values that are not numbers, are
    /// ignored.
    fn take_info(&mut self, text: &str) {
        let (key, value) = text.trim().split_once(char::is_whitespace).unwrap_or_default();
        let Ok(value) = value.trim().parse::<i64>() else { return };
        // A negative time counts as no time.
        let millis = Some(value.try_into().unwrap_or(0));
        match key.to_ascii_lowercase().as_str() {
            "timeout_turn" => self.time_limits.turn = millis,
            "timeout_match" => self.time_limits.whole_match = millis,
            "time_left" => self.time_limits.left = millis,
            "max_memory" => self.max_memory = value.try_into().ok().filter(|&bytes| bytes > 0),
            "rule" => self.rule = value.try_into().unwrap_or(u32::MAX),
            _ => {}
        }
    }

    fn load_stone(&mut self, line: &str) -> Result<()> {
        if self.is_swap2 {
            let point = numbers(line)
                .with_context(|| format!("expected x,y, and not {}", excerpt(line)))?;
            // The stones of a swap2 opening are X and O in turn. We count as O, who moves next.
            return self.put([Owner::Them, Owner::Us][self.stones.len() % 2], point);
        }
        match numbers(line) {
            Some([x, y, 1]) => self.put(Owner::Us, [x, y]),
            Some([x, y, 2]) => self.put(Owner::Them, [x, y]),
            _ => bail!("expected x,y,1 or x,y,2, and not {}", excerpt(line)),
        }
    }

    fn put(&mut self, owner: Owner, point: [i64; 2]) -> Result<()> {
        let cell = self.cell(point)?;
        let [x, y] = point;
        ensure!(self.stones.iter().all(|&(_, stone)| stone != cell), "{x},{y} is occupied");
        self.stones.push((owner, cell));
        Ok(())
    }

    fn cell(&self, [x, y]: [i64; 2]) -> Result<Cell> {
        self.size()?.cell_from_top_left(x, y).with_context(|| format!("{x},{y} is off the board"))
    }

    fn size(&self) -> Result<Size> {
        self.size.context("START must come first")
    }

    fn check_rule(&self) -> Result<FiveRule> {
        let known = "only freestyle (0), exactly five (1) and renju (4) are";
        let rule = FiveRule::ALL.into_iter().find(|&rule| rule_code(rule) == self.rule);
        rule.with_context(|| format!("rule {} is not supported; {known}", self.rule))
    }

    /// The bytes that the bot's tables may use. A quarter of what is allowed is left spare, since
    /// the memory that a growing table frees is not all returned to the system.
    fn memory_for_tables(&self) -> usize {
        self.max_memory.unwrap_or(usize::MAX).saturating_sub(BASE_MEMORY) / 4 * 3
    }

    /// The stones as a game in which we are to move.
    fn game(&self) -> Result<Game> {
        let rule = self.check_rule()?;
        let size = self.size()?;
        ensure!(self.stones.len() < size.area(), "the board is full");
        // The protocol names no colours, but only the second player is a stone behind on its turn.
        let ours = self.stones.iter().filter(|&&(owner, _)| owner == Owner::Us).count();
        let are_we_second = 2 * ours < self.stones.len();
        let (us, them) =
            if are_we_second { (Seat::SECOND, Seat::FIRST) } else { (Seat::FIRST, Seat::SECOND) };
        let seat = |owner| if owner == Owner::Us { us } else { them };
        let marks = self.stones.iter().map(|&(owner, cell)| (seat(owner), cell));
        let game = Game::arranged(Rules::five_in_a_row(size, rule)?, marks, us)?;
        ensure!(!game.legal_moves().is_empty(), "every free point is forbidden");
        Ok(game)
    }

    fn budget_for_a_move(&self) -> Budget {
        let [usual, most] = self.time_for_a_move();
        let budget = self.budget.clone().paced(usual, most).with_stop(self.end.for_search_of(most));
        budget.with_memory(self.memory_for_tables())
    }

    fn play(&mut self) -> Result<String> {
        let (game, budget) = (self.game()?, self.budget_for_a_move());
        let cell = self.bot.choose(&game, &budget)?.cell();
        self.was_cut_short = budget.is_cancelled();
        self.stones.push((Owner::Us, cell));
        Ok(point(cell, game.rules().size()))
    }

    /// Takes our turn in a swap2 opening. The reply is the stones that we add, or else `SWAP`.
    fn swap2(&mut self) -> Result<String> {
        let (game, budget) = (self.game()?, self.budget_for_a_move());
        let added = self.bot.swap2(&game, &budget)?;
        self.was_cut_short = budget.is_cancelled();
        // Answering with one stone means that we have taken O. After any other answer we are X,
        // unless the manager sends a new `BOARD`.
        let owners =
            if added.len() == 1 { [Owner::Them, Owner::Us] } else { [Owner::Us, Owner::Them] };
        let cells =
            self.stones.iter().map(|&(_, cell)| cell).chain(added.iter().map(|mv| mv.cell()));
        self.stones = owners.into_iter().cycle().zip(cells).collect();
        let points: Vec<_> = added.iter().map(|mv| point(mv.cell(), game.rules().size())).collect();
        Ok(if points.is_empty() { "SWAP".to_string() } else { points.join(" ") })
    }

    /// The time for an ordinary move, and the most time for a critical move, on which the bot may
    /// think for longer.
    fn time_for_a_move(&self) -> [Duration; 2] {
        let TimeLimits { turn, whole_match, left } = self.time_limits;
        let is_match_unlimited = whole_match == Some(0);
        let left = if is_match_unlimited { None } else { left.or(whole_match) };
        // This much is kept for the pipe's delay and a wait for the processor. The search leaves a
        // margin of its own for stopping.
        let less_margin =
            |millis: u64| Duration::from_millis((millis - millis / 32).saturating_sub(5));
        let turn_limit = turn.map(less_margin).or(self.budget.time()).or(Budget::default().time());
        // An ordinary move gets one share of the time that is left, and a critical move gets
        // several.
        [1, Budget::CRITICAL_TIME_FACTOR].map(|shares| {
            let allowance =
                left.map(|left| less_margin(left / MOVES_TO_PLAN_FOR * u64::from(shares)));
            [turn_limit, allowance, self.budget.time()]
                .into_iter()
                .flatten()
                .min()
                .unwrap_or_default()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bot::NoMove;
    use crate::engine::Move;
    use crate::session::Level;

    #[test]
    fn the_bot_is_given_less_memory_than_the_limit() {
        struct MemoryChecker;
        impl Strategy for MemoryChecker {
            fn choose(&mut self, game: &Game, budget: &Budget) -> Result<Move, NoMove> {
                assert!((10_000_000..30_000_000).contains(&budget.memory()));
                Ok(game.legal_moves()[0])
            }
        }
        let mut brain =
            Brain::new(Box::new(MemoryChecker), Budget::default(), EndSignals::default());
        let replies =
            ["INFO MAX_MEMORY 30000000", "START 9", "BEGIN"].map(|line| brain.respond(line));
        // The reply is the first legal move, so the bot was asked, and its check has run.
        assert_eq!(replies[2].as_deref(), Some("0,8"));
    }

    #[test]
    fn the_time_for_a_move_keeps_within_every_limit() {
        // Given these `INFO` lines, the milliseconds for an ordinary move and for a critical one.
        let time = |infos: &[&str]| {
            let mut brain = Brain::new(
                Level::Random.strategy(None),
                Budget::unlimited(),
                EndSignals::default(),
            );
            assert!(infos.iter().all(|info| brain.respond(&format!("INFO {info}")).is_none()));
            brain.time_for_a_move().map(|time| time.as_millis())
        };
        assert_eq!(time(&[]), [1_000; 2]);
        assert_eq!(time(&["timeout_turn 0"]), [0; 2]);
        assert_eq!(time(&["timeout_turn 8000", "time_left 2147483647"]), [7_745; 2]);
        assert_eq!(
            time(&["timeout_turn 8000", "timeout_match 90000", "time_left 16000"]),
            [770, 2_320]
        );
        assert_eq!(time(&["timeout_turn 8000", "timeout_match 90000", "time_left -5"]), [0; 2]);
        assert_eq!(time(&["timeout_turn 800", "timeout_match 0", "time_left 0"]), [770; 2]);
    }
}
