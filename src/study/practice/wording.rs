//! The sentences that a player reads during a puzzle. Each claims only what is proven.

use jiff::civil::Date;

use super::{Attempt, PuzzleOrigin};
use crate::bot::Verdict;
use crate::bot::ideas::winning_moves;
use crate::engine::Move;
use crate::study::analysis_words::move_names;
use crate::study::puzzle::{Fault, Goal, Puzzle, Ruling};
use crate::text::{Numbering, Phrase, phrase, words};

impl Attempt {
    /// The task in a few words, such as "Win in 3 moves".
    pub(crate) fn task(&self) -> String {
        let is_chess = self.game.rules().is_chess();
        let win =
            self.puzzle.script().and_then(|script| script.win_at_the_start(&self.puzzle.game));
        match *win.unwrap_or(&self.puzzle.goal) {
            Goal::Follow(_) => "Find a good move".into(),
            Goal::Win { moves, .. } if is_chess => format!("Mate in {}", count_of_moves(moves)),
            Goal::Win { moves, .. } => format!("Win in {}", count_of_moves(moves)),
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
            Goal::Follow(ref script) => script.introduction.clone(),
        }
    }

    /// A reminder that the player has met the position before: in a game, with the move that was
    /// played there, or as a puzzle.
    pub(crate) fn reminder(&self) -> Option<Phrase> {
        let PuzzleOrigin::Mistake { played, moves_since, is_due } = self.origin else {
            return self
                .is_repeat
                .then(|| "This one has counted already, so it is practice.".into());
        };
        let practice = if is_due { "" } else { " It isn't due yet, so this is practice." };
        let game = &self.puzzle.game;
        let moves_before = game.history().len() - moves_since;
        let played = Phrase::of_move(played, &game.cut_to(moves_before));
        let number = Numbering::of(game.rules()).after(moves_before + 1).to_string();
        Some(match moves_since {
            0 => phrase!("In your game you played {} here.{}", played, practice),
            _ => phrase!(
                "Your move {}, {}, was a mistake. Best play from there shows why: find the win.{}",
                number,
                played,
                practice
            ),
        })
    }
}

/// The feedback on the last move of the attempt's game.
pub(super) fn ruling(attempt: &Attempt, ruling: &Ruling) -> Phrase {
    let Attempt { puzzle, game, .. } = attempt;
    let name = Phrase::of_step(game.history().len().saturating_sub(1), game).unwrap_or_default();
    let words_after = |replies: &[Move]| puzzle.script()?.words_after(game, replies.len());
    match (ruling, &puzzle.goal) {
        (Ruling::Right { replies, .. }, Goal::Follow(_)) => match words_after(replies) {
            Some(words) => phrase!("Right: {}.{}", name, format!(" {words}").trim_end()),
            None if game.status().winner() == Some(puzzle.player_seat) => {
                phrase!("Right: {} wins.", name)
            }
            None => phrase!("Right: {} is as good as the lesson's own move.", name),
        },
        (Ruling::Wrong { fault, line }, _) if let Some(words) = words_after(line) => {
            phrase!(
                "{} {}.{}",
                name,
                self::fault(attempt, fault, line),
                format!(" {words}").trim_end()
            )
        }
        (Ruling::Right { is_solved: false, .. }, Goal::Win { moves, .. }) => {
            let left = moves.saturating_sub(puzzle.moves_made(game));
            phrase!("Right: {}. {} to go.", name, count_of_moves(left))
        }
        (Ruling::Right { .. }, _) => phrase!("Solved: {} {}.", name, achievement(puzzle)),
        (Ruling::Wrong { fault, line }, _) => {
            phrase!("{} {}.", name, self::fault(attempt, fault, line))
        }
        (Ruling::Unproven, _) => {
            phrase!("Nothing could be proven of {} in time. Try another move.", name)
        }
    }
}

/// What the right move achieves, worded to follow the name of the move.
fn achievement(puzzle: &Puzzle) -> String {
    match puzzle.goal {
        Goal::Win { .. } => "wins".into(),
        Goal::Keep(Verdict::Win) => "keeps the win".into(),
        Goal::Keep(_) => "holds the draw".into(),
        Goal::Follow(_) => "is right".into(),
        Goal::Defend { moves, verdict, .. } => {
            let holds = match verdict {
                Some(Verdict::Win) => "holds, and even wins",
                Some(_) => "holds the draw",
                None => "stops the threat",
            };
            format!(
                "{holds}. After any other move {} wins within {}",
                rival(puzzle),
                count_of_moves(moves)
            )
        }
    }
}

/// What is wrong with a move, worded to follow the name of the move. `line` is its refutation.
fn fault(Attempt { puzzle, game, .. }: &Attempt, fault: &Fault, line: &[Move]) -> Phrase {
    let rival = rival(puzzle);
    let is_rivals_turn = game.status().turn().is_some_and(|seat| seat != puzzle.player_seat);
    let reply = match line.first() {
        Some(&mv) if is_rivals_turn => Some(Phrase::of_move(mv, game)),
        _ => None,
    };
    // `words`, followed by `lead_in` and the rival's reply if there is a reply to name.
    let with_reply = |words: &str, lead_in: &str| match &reply {
        Some(reply) => phrase!("{}{}{}", words, lead_in, reply),
        None => words.into(),
    };
    let before = game.cut_to(game.history().len().saturating_sub(1));
    match *fault {
        Fault::Loses(Some(0)) => "loses at once".into(),
        Fault::Loses(None) | Fault::Slower(None) if !winning_moves(&before).is_empty() => {
            "misses a win at once".into()
        }
        Fault::Loses(Some(1)) if line.len() == 1 => {
            with_reply(&format!("loses: {rival} wins"), " with ")
        }
        Fault::Loses(Some(moves)) => with_reply(
            &format!("loses: {rival} wins in {}", count_of_moves(moves)),
            ", starting with ",
        ),
        Fault::Loses(None) => with_reply("loses by force", ", to "),
        Fault::Draws => with_reply("only draws", &format!(": {rival} holds with ")),
        Fault::Slower(Some(moves)) => {
            phrase!("wins too, but more slowly: in {}", count_of_moves(moves))
        }
        Fault::Slower(None) => "wins too, but more slowly".into(),
        Fault::NotInTime(moves) => with_reply(
            &format!("doesn't win in {}", count_of_moves(moves)),
            &format!(": {rival} answers "),
        ),
        Fault::Explained(ref reason) => reason.clone(),
    }
}

/// The solution in words. `line` is about to be played in the attempt's game.
pub(super) fn solution(Attempt { puzzle, game, .. }: &Attempt, line: &[Move]) -> Phrase {
    let names = move_names(game, line);
    let mut after = game.clone();
    let words = line
        .first()
        .filter(|&&mv| after.play(mv).is_ok())
        .and_then(|_| puzzle.script()?.words_after(&after, line.len()));
    match (&puzzle.goal, names.first()) {
        (Goal::Follow(_), _) => phrase!(
            "The solution: {}.{}",
            Phrase::join(names, ", "),
            format!(" {}", words.unwrap_or_default()).trim_end()
        ),
        (Goal::Win { .. }, _) | (_, None) => {
            phrase!("The solution: {}.", Phrase::join(names, ", "))
        }
        (_, Some(first)) => phrase!("The solution: {} {}.", first, achievement(puzzle)),
    }
}

/// Says when a mistake will be set as a puzzle again. With no `due` date, it never will.
pub(super) fn when_it_comes_back(due: Option<Date>, today: Date) -> String {
    match due.map(|due| due.duration_since(today).as_hours() / 24) {
        None => "That mistake is put right, and won't come back.".into(),
        Some(..=1) => "This one comes back tomorrow.".into(),
        Some(days) => format!("This one comes back in {days} days."),
    }
}

/// The name of the side that the player is up against.
fn rival(Puzzle { game, player_seat, .. }: &Puzzle) -> String {
    game.rules().side_name(game.rival_of(*player_seat))
}

/// "1 move", "2 moves" and so on.
fn count_of_moves(moves: u32) -> String {
    words::count(moves as usize, "move")
}
