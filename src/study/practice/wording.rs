//! The sentences that a player reads during a puzzle. Each claims only what is proven.

use jiff::civil::Date;

use super::{Attempt, Occasion};
use crate::bot::Verdict;
use crate::engine::{BoardKind, Move};
use crate::study::coaching::labels;
use crate::study::puzzle::{Fault, Goal, Puzzle, Ruling};
use crate::text::words;

impl Attempt {
    /// The task in a few words, such as "Win in 3 moves".
    pub(crate) fn task(&self) -> String {
        let is_chess = self.game.rules().board_kind() == BoardKind::Pieces;
        match self.puzzle.goal {
            Goal::Win { moves, .. } if is_chess => format!("Mate in {}", n_moves(moves)),
            Goal::Win { moves, .. } => format!("Win in {}", n_moves(moves)),
            Goal::Defend { .. } => "Find the only defence".into(),
            Goal::Keep(Verdict::Win) => "Find a move that wins".into(),
            Goal::Keep(_) => "Find a move that holds the draw".into(),
        }
    }

    /// A sentence that explains the task.
    pub(crate) fn advice(&self) -> String {
        match self.puzzle.goal {
            Goal::Win { .. } => format!("It must work whatever {} does.", rival(&self.puzzle)),
            Goal::Defend { .. } => "Every move but one loses quickly.".into(),
            Goal::Keep(_) => "Any such move will do.".into(),
        }
    }

    /// For one of the player's own mistakes: a reminder of the move that was played.
    pub(crate) fn background(&self) -> Option<String> {
        let Occasion::Lesson { played, is_due } = self.occasion else { return None };
        let practice = if is_due { "" } else { " It isn't due yet, so this is practice." };
        Some(format!(
            "In your game you played {} here.{practice}",
            self.puzzle.game.label_for(played)
        ))
    }
}

/// The feedback on the last move of the attempt's game.
pub(super) fn ruling(attempt: &Attempt, ruling: &Ruling) -> String {
    let Attempt { puzzle, game, .. } = attempt;
    let name = game.label(game.history().len().saturating_sub(1)).unwrap_or_default();
    match (ruling, puzzle.goal) {
        (Ruling::Right { is_solved: false, .. }, Goal::Win { moves, .. }) => {
            let left = moves.saturating_sub(puzzle.moves_made(game));
            format!("Right: {name}. {} to go.", n_moves(left))
        }
        (Ruling::Right { .. }, _) => format!("Solved: {name} {}.", achievement(puzzle)),
        (Ruling::Wrong { fault, line }, _) => {
            format!("{name} {}.", self::fault(attempt, fault, line))
        }
        (Ruling::Unproven, _) => {
            format!("Nothing could be proven of {name} in time. Try another move.")
        }
    }
}

/// What the right move achieves, worded to follow the name of the move.
fn achievement(puzzle: &Puzzle) -> String {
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
            format!(
                "{holds}. After any other move {} wins within {}",
                rival(puzzle),
                n_moves(moves)
            )
        }
    }
}

/// What is wrong with a move, worded to follow the name of the move. `line` is its refutation.
fn fault(Attempt { puzzle, game, .. }: &Attempt, fault: &Fault, line: &[Move]) -> String {
    let rival = rival(puzzle);
    let is_rivals_turn = game.status().turn().is_some_and(|seat| seat != puzzle.solver);
    let reply = line.first().filter(|_| is_rivals_turn).map(|&mv| game.label_for(mv));
    // The rival's reply after the words that lead to it, or nothing if there is no reply to name.
    let with_reply = |lead_in: &str| match &reply {
        Some(reply) => format!("{lead_in}{reply}"),
        None => String::new(),
    };
    match *fault {
        Fault::Loses(Some(0)) => "loses at once".into(),
        Fault::Loses(Some(1)) if line.len() == 1 => {
            format!("loses: {rival} wins{}", with_reply(" with "))
        }
        Fault::Loses(Some(moves)) => {
            format!("loses: {rival} wins in {}{}", n_moves(moves), with_reply(", starting with "))
        }
        Fault::Loses(None) => format!("loses by force{}", with_reply(", to ")),
        Fault::Draws => format!("only draws{}", with_reply(&format!(": {rival} holds with "))),
        Fault::Slower(Some(moves)) => format!("wins too, but more slowly: in {}", n_moves(moves)),
        Fault::Slower(None) => "wins too, but more slowly".into(),
        Fault::NotInTime(moves) => {
            format!(
                "doesn't win in {}{}",
                n_moves(moves),
                with_reply(&format!(": {rival} answers "))
            )
        }
        Fault::Explained(ref reason) => reason.clone(),
    }
}

/// The solution in words. `line` is about to be played in the attempt's game.
pub(super) fn solution(Attempt { puzzle, game, .. }: &Attempt, line: &[Move]) -> String {
    let labels = labels(game, line);
    match (puzzle.goal, labels.first()) {
        (Goal::Win { .. }, _) | (_, None) => format!("The solution: {}.", labels.join(", ")),
        (_, Some(first)) => format!("The solution: {first} {}.", achievement(puzzle)),
    }
}

/// Says when a mistake comes back for review. With no `due` date, it never does.
pub(super) fn next_review(due: Option<Date>, today: Date) -> String {
    match due.map(|due| due.duration_since(today).as_hours() / 24) {
        None => "That mistake is put right, and won't come back.".into(),
        Some(..=1) => "This one comes back tomorrow.".into(),
        Some(days) => format!("This one comes back in {days} days."),
    }
}

/// The name of the side that the player is up against.
fn rival(Puzzle { game, solver, .. }: &Puzzle) -> String {
    game.rules().side_name(game.standing().playing.after(*solver))
}

/// "1 move", "2 moves" and so on.
fn n_moves(moves: u32) -> String {
    words::count(moves as usize, "move")
}
