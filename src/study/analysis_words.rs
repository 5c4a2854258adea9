//! Puts the coach's analysis of one position into words: the best moves and their
//! lines. The words for the review of a whole game are in [`review_words`](super::review_words).

use super::coach::{Analysis, Candidate};
use crate::bot::{Value, Verdict};
use crate::engine::{Game, Move};
use crate::text::{Phrase, capitalised};

/// The word for a verdict in JSON output.
pub(crate) fn result_code(verdict: Option<Verdict>) -> &'static str {
    verdict.map_or("unknown", |verdict| match verdict {
        Verdict::Win => "win",
        Verdict::Draw => "draw",
        Verdict::Loss => "loss",
    })
}

/// A sentence such as "Draws: a1, b2." for each proven value, best first. A last sentence names the
/// best of the moves that are not proven.
pub(crate) fn values(analysis: &Analysis) -> Vec<String> {
    let proven: Vec<(Value, Move)> = analysis
        .candidates
        .iter()
        .filter_map(|candidate| Some((candidate.outlook.value()?, candidate.mv)))
        .collect();
    let mut sentences = Vec::new();
    for group in proven.chunk_by(|(value, _), (next, _)| value == next) {
        let (value, _) = group[0];
        let mut moves: Vec<Move> = group.iter().map(|&(_, mv)| mv).collect();
        moves.sort_by_key(|mv| mv.cell());
        sentences.push(format!("{}: {}.", capitalised(&value.to_string()), listed(&moves)));
    }
    let unproven: Vec<Move> = analysis
        .highlights()
        .iter()
        .filter(|candidate| candidate.outlook.value().is_none())
        .map(|candidate| candidate.mv)
        .collect();
    if !unproven.is_empty() {
        sentences.push(format!("Not proven, but seem best: {}.", listed(&unproven)));
    }
    sentences
}

/// The moves by name, or just their number if there are too many.
fn listed(moves: &[Move]) -> String {
    /// A longer list is tiresome to hear from a screen reader.
    const MAX_NAMED: usize = 20;
    if moves.len() > MAX_NAMED {
        return format!("{} moves", moves.len());
    }
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(", ")
}

/// The name of each of `moves`, which are played one after another from `game`.
pub(crate) fn move_names(game: &Game, moves: &[Move]) -> Vec<Phrase> {
    let mut game = game.clone();
    let name = |&mv: &Move| {
        let name = Phrase::of_move(mv, &game);
        game.play(mv).ok().map(|_| name)
    };
    moves.iter().map_while(name).collect()
}

/// The [`move_names`] as plain text, such as "b2" or "Nf3".
pub(crate) fn labels(game: &Game, moves: &[Move]) -> Vec<String> {
    move_names(game, moves).iter().map(Phrase::to_string).collect()
}

/// The candidate's move, and the play that is expected after it.
pub(crate) fn line_of(candidate: &Candidate) -> Vec<Move> {
    [&[candidate.mv], &candidate.replies[..]].concat()
}

/// A line such as "A  b2 wins in 3 moves: b2 a1 c3" for each candidate. The first five begin with a
/// letter by which the player can pick them, except under gravity, where a letter names a column.
pub(crate) fn candidates(candidates: &[Candidate], game: &Game) -> Vec<String> {
    let row = |(rank, candidate): (usize, &Candidate)| {
        let letter = if game.rules().has_gravity() { None } else { ('A'..='E').nth(rank) };
        let labels = labels(game, &line_of(candidate));
        let line = if labels.len() > 1 { format!(": {}", labels.join(" ")) } else { String::new() };
        format!(
            "{:<2} {} {}{line}",
            letter.unwrap_or(' '),
            labels[0],
            candidate.outlook.in_words(game)
        )
    };
    candidates.iter().enumerate().map(row).collect()
}

/// Says how many moves lose, for a list that shows only the best `shown` moves. `None` if the list
/// shows them all, or no move is proven to lose.
pub(crate) fn other_moves(analysis: &Analysis, shown: usize) -> Option<String> {
    let not_losing = analysis.moves_not_proven_to_lose();
    let losing = analysis.legal_moves - not_losing;
    match (not_losing, losing) {
        _ if shown >= analysis.legal_moves => None,
        (_, 0) => None,
        (0, _) => Some("Every move loses".into()),
        _ if not_losing <= shown => Some("Every other move loses".into()),
        (_, 1) => Some("One move loses".into()),
        _ => Some(format!("{losing} of {} moves lose", analysis.legal_moves)),
    }
}
