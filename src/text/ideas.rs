//! Puts ideas such as the fork into words that a child can follow.

use std::collections::BTreeMap;

use super::{Phrase, phrase};
use crate::bot::Advice;
use crate::bot::ideas::{Idea, Insight, PLIES_IN_SIGHT};
use crate::engine::{Cell, Game};

/// A longer list of cells is cut short in a sentence. The board has all of them marked.
const MOST_CELLS_NAMED: usize = 6;

/// The idea as a subject: "forks".
pub(crate) fn subject(idea: Idea) -> &'static str {
    match idea {
        Idea::Win => "winning at once",
        Idea::Block => "blocking",
        Idea::Fork => "forks",
        Idea::UnderThreat => "playing under a threat",
        Idea::Stacked => "stacked threats",
        Idea::Zugzwang => "zugzwang",
        Idea::Fours => "runs of fours",
        Idea::Threats => "runs of threats",
        Idea::Forbidden => "forbidden points",
        Idea::Send => "the wrong board",
    }
}

/// "Missed most: forks (4), blocking (2).", from counts that are sorted with the greatest first.
pub(crate) fn most_missed(counts: &[(Idea, u32)]) -> Option<String> {
    let first_few = Vec::from_iter(
        counts.iter().take(3).map(|&(idea, count)| format!("{} ({count})", subject(idea))),
    );
    (!counts.is_empty()).then(|| format!("Missed most: {}.", first_few.join(", ")))
}

/// What to do about the idea in the next game.
pub(crate) fn advice(idea: Idea) -> &'static str {
    match idea {
        Idea::Win => "Before each move, look for one that wins at once.",
        Idea::Block => "Before each move, look where the other side could win at once.",
        Idea::Fork => "Look for moves that make two threats at once, for both sides.",
        Idea::UnderThreat => "Before you drop a disc, look at the cell above it.",
        Idea::Stacked => "Look for two threats in one column, one on top of the other.",
        Idea::Zugzwang => "Count the safe moves that are left, to see who runs out first.",
        Idea::Fours => "A four must be blocked, so follow each side's fours to their end.",
        Idea::Threats => "Block early, where two lines of the other side cross.",
        Idea::Forbidden => {
            "Black can't block on a forbidden point, so watch the lines through one."
        }
        Idea::Send => "Before each move, look at the board that it sends the other side to.",
    }
}

/// Explains what is in store in `game`, the position in which the insight's line starts.
pub(crate) fn foretold(insight: &Insight, game: &Game) -> Phrase {
    // After more than a move and its reply, the words would be false of the board as it stands.
    let is_later = insight.shows_after > 2;
    let condition = match insight.needs_best_play {
        true if insight.shows_after > PLIES_IN_SIGHT => "With best play, much later, ",
        true if is_later => "With best play, later on, ",
        true => "With best play, ",
        false if is_later => "Later on, ",
        false => "",
    };
    phrase!("{}{}", condition, described(insight, game))
}

/// Explains the idea behind a hint, unless it is so plain that the hint's own reason says it all.
pub(crate) fn of_hint(advice: &Advice, game: &Game) -> Option<Phrase> {
    let insight = advice
        .insight
        .as_ref()
        .filter(|insight| !matches!(insight.idea, Idea::Win | Idea::Block))?;
    Some(foretold(insight, game))
}

/// Explains the idea as it occurs in the insight's line, which starts in `game`.
pub(crate) fn described(insight: &Insight, game: &Game) -> Phrase {
    let (rules, line) = (game.rules(), &insight.line);
    let attacker: Phrase = rules.side_name(insight.attacker).into();
    let defender: Phrase = rules.side_name(game.rival_of(insight.attacker)).into();
    let (attacker, defender, cells) = (&attacker, &defender, listed(&insight.cells));
    // The position in which the idea shows, and the attacker's move that has brought it about.
    let mut shown = game.without_undone();
    line[..insight.shows_after].iter().for_each(|&mv| drop(shown.play(mv)));
    let key_move = match insight.shows_after.checked_sub(1) {
        Some(last) => phrase!(" plays {} and", Phrase::of_move(line[last], game)),
        None => Phrase::default(),
    };
    match insight.idea {
        Idea::Win => {
            let moves = line[insight.shows_after..].iter().map(|&mv| Phrase::of_move(mv, &shown));
            phrase!("{} can win at once, with {}.", attacker, Phrase::join(moves, " and "))
        }
        Idea::Block => phrase!(
            "{} threatens to win at {}, so {} has to block there.",
            attacker,
            cells,
            defender
        ),
        Idea::Fork => {
            phrase!("{}{} has a fork: two ways to win, at {}.", attacker, key_move, cells)
        }
        Idea::UnderThreat => {
            let (threats, under) =
                if insight.cells.len() == 1 { ("a threat", "it") } else { ("threats", "one") };
            phrase!(
                "{} has {} at {}. If {} plays just under {}, {} wins on top.",
                attacker,
                threats,
                cells,
                defender,
                under,
                attacker
            )
        }
        Idea::Stacked => phrase!(
            "{}{} has stacked threats, at {}. If {} blocks the lower, {} wins on top.",
            attacker,
            key_move,
            cells,
            defender,
            attacker
        ),
        Idea::Zugzwang if Idea::UnderThreat.occurs_in(rules) => {
            let (threats, under) = match insight.cells[..] {
                [cell] => {
                    let parity = if cell.row() % 2 == 0 { "odd" } else { "even" };
                    (phrase!("a threat on an {} row, at {}", parity, cells), "it")
                }
                _ => (phrase!("threats at {}", cells), "one"),
            };
            phrase!(
                "{} has {}. {} runs out of other moves first, and has to play under {}. That is zugzwang.",
                attacker,
                threats,
                defender,
                under
            )
        }
        Idea::Zugzwang => phrase!(
            "{} runs out of safe moves first, and has to move anyway. That is zugzwang.",
            defender
        ),
        Idea::Fours => phrase!(
            "{} wins by a run of fours (VCF): {}. Each four must be blocked, so {} never has a choice.",
            attacker,
            cells,
            defender
        ),
        Idea::Threats => phrase!(
            "{} wins by a run of threats (VCT): {}. After each, {} has a three or a four to stop.",
            attacker,
            cells,
            defender
        ),
        Idea::Forbidden => phrase!(
            "{}{} has a four. Its only block, at {}, is forbidden to {}.",
            attacker,
            key_move,
            cells,
            defender
        ),
        Idea::Send if shown.status().turn() == Some(insight.attacker) => {
            let region =
                shown.regions().into_iter().find(|region| region.contains(insight.cells[0]));
            let board = region.map(|region| region.name).unwrap_or_default();
            phrase!(
                "{} may now play in the {} board, and wins that board at {}.",
                attacker,
                board,
                cells
            )
        }
        Idea::Send => phrase!(
            "{} is left with moves that all send {} to the wrong board, to win at {}.",
            defender,
            attacker,
            listed_with(&insight.cells, " or ")
        ),
    }
}

/// What to write on the insight's cells: the order of a run's moves, or else a sign.
pub(crate) fn labels(insight: &Insight) -> BTreeMap<Cell, String> {
    let label = |number: u32| if insight.idea.is_a_run() { number.to_string() } else { "!".into() };
    insight.cells.iter().copied().zip((1..).map(label)).collect()
}

/// "a1, b2 and c3".
fn listed(cells: &[Cell]) -> Phrase {
    listed_with(cells, " and ")
}

fn listed_with(cells: &[Cell], conjunction: &str) -> Phrase {
    let mut names =
        Vec::from_iter(cells.iter().take(MOST_CELLS_NAMED).map(|&cell| Phrase::of_cell(cell)));
    if cells.len() > MOST_CELLS_NAMED {
        names.push("so on".into());
    }
    let last = names.pop().unwrap_or_default();
    if names.is_empty() {
        last
    } else {
        phrase!("{}{}{}", Phrase::join(names, ", "), conjunction, last)
    }
}
