//! What is said of a puzzle. Each sentence claims only what is proven.

use jiff::civil::Date;

use super::{Attempt, Occasion};
use crate::bot::Verdict;
use crate::engine::{BoardKind, Move};
use crate::study::coaching::labels;
use crate::study::puzzle::{Fault, Goal, Puzzle, Ruling};
use crate::text::words;

impl Attempt {
    /// What is asked for now: "Win in 3 moves".
    pub(crate) fn task(&self) -> String {
        let is_chess = self.game.rules().board_kind() == BoardKind::Pieces;
        match self.puzzle.goal {
            Goal::Win { moves, .. } if is_chess => format!("Mate in {}", count(moves)),
            Goal::Win { moves, .. } => format!("Win in {}", count(moves)),
            Goal::Defend { .. } => "Find the only defence".into(),
            Goal::Keep(Verdict::Win) => "Find a move that wins".into(),
            Goal::Keep(_) => "Find a move that holds the draw".into(),
        }
    }

    /// The task, spelt out.
    pub(crate) fn advice(&self) -> String {
        match self.puzzle.goal {
            Goal::Win { .. } => format!("It must work whatever {} does.", rival(&self.puzzle)),
            Goal::Defend { .. } => "Every move but one loses quickly.".into(),
            Goal::Keep(_) => "Any such move will do.".into(),
        }
    }

    /// What else the player should know before the first move.
    pub(crate) fn background(&self) -> Option<String> {
        let Occasion::Lesson { played, is_due } = self.occasion else { return None };
        let practice = if is_due { "" } else { " It isn't due yet, so this is practice." };
        Some(format!(
            "In your game you played {} here.{practice}",
            self.puzzle.game.label_for(played)
        ))
    }
}

/// Of the last move in the attempt's game.
pub(super) fn ruling(attempt: &Attempt, ruling: &Ruling) -> String {
    let Attempt { puzzle, game, .. } = attempt;
    let name = game.label(game.history().len().saturating_sub(1)).unwrap_or_default();
    match (ruling, puzzle.goal) {
        (Ruling::Right { is_solved: false, .. }, Goal::Win { moves, .. }) => {
            let left = moves.saturating_sub(puzzle.moves_made(game));
            format!("Right: {name}. {} to go.", count(left))
        }
        (Ruling::Right { .. }, _) => format!("Solved: {name} {}.", merit(puzzle)),
        (Ruling::Wrong { fault, line }, _) => {
            format!("{name} {}.", self::fault(attempt, fault, line))
        }
        (Ruling::Unproven, _) => {
            format!("Nothing could be proven of {name} in time. Try another move.")
        }
    }
}

/// What a solution does, in words that follow its name.
fn merit(puzzle: &Puzzle) -> String {
    match puzzle.goal {
        Goal::Win { .. } => "wins".into(),
        Goal::Keep(Verdict::Win) => "keeps the win".into(),
        Goal::Keep(_) => "holds the draw".into(),
        Goal::Defend { moves, verdict, .. } => {
            let holds = match verdict {
                Some(Verdict::Win) => "holds, and even wins",
                Some(_) => "holds the draw",
                None => "stops the threat",
            };
            format!("{holds}. After any other move {} wins within {}", rival(puzzle), count(moves))
        }
    }
}

fn fault(Attempt { puzzle, game, .. }: &Attempt, fault: &Fault, line: &[Move]) -> String {
    let rival = rival(puzzle);
    let is_rivals_turn = game.status().turn().is_some_and(|seat| seat != puzzle.solver);
    let reply = line.first().filter(|_| is_rivals_turn).map(|&mv| game.label_for(mv));
    let with = |before: &str| reply.as_ref().map(|it| format!("{before}{it}")).unwrap_or_default();
    match *fault {
        Fault::Loses(Some(0)) => "loses at once".into(),
        Fault::Loses(Some(1)) if line.len() == 1 => {
            format!("loses: {rival} wins{}", with(" with "))
        }
        Fault::Loses(Some(moves)) => {
            format!("loses: {rival} wins in {}{}", count(moves), with(", starting with "))
        }
        Fault::Loses(None) => format!("loses by force{}", with(", to ")),
        Fault::Draws => format!("only draws{}", with(&format!(": {rival} holds with "))),
        Fault::Slower(Some(moves)) => format!("wins too, but more slowly: in {}", count(moves)),
        Fault::Slower(None) => "wins too, but more slowly".into(),
        Fault::NotInTime(moves) => {
            format!("doesn't win in {}{}", count(moves), with(&format!(": {rival} answers ")))
        }
        Fault::Explained(ref reason) => reason.clone(),
    }
}

/// Of the line that is about to be played in the attempt's game.
pub(super) fn solution(Attempt { puzzle, game, .. }: &Attempt, line: &[Move]) -> String {
    let labels = labels(game, line);
    match (puzzle.goal, labels.first()) {
        (Goal::Win { .. }, _) | (_, None) => format!("The solution: {}.", labels.join(", ")),
        (_, Some(first)) => format!("The solution: {first} {}.", merit(puzzle)),
    }
}

/// Of a lesson that is next `due` on that day, or never.
pub(super) fn fate(due: Option<Date>, today: Date) -> String {
    match due.map(|due| due.duration_since(today).as_hours() / 24) {
        None => "That mistake is put right, and won't come back.".into(),
        Some(..=1) => "This one comes back tomorrow.".into(),
        Some(days) => format!("This one comes back in {days} days."),
    }
}

fn rival(Puzzle { game, solver, .. }: &Puzzle) -> String {
    game.rules().side_name(game.standing().playing.after(*solver))
}

fn count(moves: u32) -> String {
    words::count(moves as usize, "move")
}
