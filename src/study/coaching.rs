//! What the coach makes of a position, in words.

use super::coach::{Analysis, Candidate};
use crate::bot::Verdict;
use crate::engine::{Game, Move, Seat};
use crate::text::capitalised;

/// A result in JSON.
pub(crate) fn result_code(verdict: Option<Verdict>) -> &'static str {
    verdict.map_or("unknown", |verdict| match verdict {
        Verdict::Win => "win",
        Verdict::Draw => "draw",
        Verdict::Loss => "loss",
    })
}

/// "X threatens a3, c1.", a line for each seat that threatens anything.
pub(crate) fn threats(game: &Game) -> Vec<String> {
    let (all, rules) = (game.threats(), game.rules());
    let is_misere = rules.as_grid().is_some_and(|grid| grid.misere);
    let verb = if is_misere { "must avoid" } else { "threatens" };
    let line = |seat: Seat| {
        let own = all.iter().filter(|threat| threat.0 == seat);
        let cells: Vec<_> = own.map(|threat| threat.1.to_string()).collect();
        (!cells.is_empty()).then(|| match rules.has_own_marks() {
            true => format!("{} {verb} {}.", rules.side_name(seat), cells.join(", ")),
            false => format!("An {seat} on {} ends the game.", cells.join(", ")),
        })
    };
    rules.seats().filter_map(line).collect()
}

/// "Draws: a1, b2.", a line for each proven value, best first, and one for the other moves.
pub(crate) fn values(analysis: &Analysis) -> Vec<String> {
    let proven = analysis.candidates.iter().filter_map(|it| Some((it.outlook.value()?, it.mv)));
    let proven: Vec<_> = proven.collect();
    let line = |alike: &[(_, Move)]| {
        let mut moves: Vec<Move> = alike.iter().map(|&(_, mv)| mv).collect();
        moves.sort_by_key(|mv| mv.cell());
        let (value, _): (crate::bot::Value, _) = alike[0];
        format!("{}: {}.", capitalised(&value.to_string()), listed(&moves))
    };
    let guesses = analysis.highlights().iter().filter(|it| it.outlook.value().is_none());
    let guesses: Vec<Move> = guesses.map(|it| it.mv).collect();
    let rest =
        (!guesses.is_empty()).then(|| format!("Not proven, but seem best: {}.", listed(&guesses)));
    proven.chunk_by(|a, b| a.0 == b.0).map(line).chain(rest).collect()
}

/// The moves by name, or their number if they are too many to listen to.
fn listed(moves: &[Move]) -> String {
    match moves.len() {
        many @ 21.. => format!("{many} moves"),
        _ => moves.iter().map(Move::to_string).collect::<Vec<_>>().join(", "),
    }
}

/// How players write each of `moves`, which are played one after another from `game`.
pub(crate) fn labels(game: &Game, moves: &[Move]) -> Vec<String> {
    let mut game = game.clone();
    let label = |&mv: &Move| {
        let label = game.label_for(mv);
        game.play(mv).ok().map(|_| label)
    };
    moves.iter().map_while(label).collect()
}

/// The candidate's move, and the play that is expected after it.
pub(crate) fn line_of(candidate: &Candidate) -> Vec<Move> {
    [&[candidate.mv], &candidate.replies[..]].concat()
}

/// "A  b2 wins in 3 moves: b2 a1 c3", a line for each. Under gravity they have no letters.
pub(crate) fn candidates(candidates: &[Candidate], game: &Game) -> Vec<String> {
    let line = |(place, candidate): (usize, &Candidate)| {
        let letter = ('A'..='E').nth(place).filter(|_| !game.rules().has_gravity());
        let labels = labels(game, &line_of(candidate));
        let line = if labels.len() > 1 { format!(": {}", labels.join(" ")) } else { String::new() };
        format!("{:<2} {} {}{line}", letter.unwrap_or(' '), labels[0], candidate.outlook)
    };
    candidates.iter().enumerate().map(line).collect()
}

/// What holds for all the moves but the first that are `shown`, if that is worth saying.
pub(crate) fn other_moves(analysis: &Analysis, shown: usize) -> Option<String> {
    let (survivors, losers) = (analysis.survivors(), analysis.legal_moves - analysis.survivors());
    match (survivors, losers) {
        _ if shown >= analysis.legal_moves => None,
        (_, 0) => None,
        (0, _) => Some("Every move loses".into()),
        _ if survivors <= shown => Some("Every other move loses".into()),
        (_, 1) => Some("One move loses".into()),
        _ => Some(format!("{losers} of {} moves lose", analysis.legal_moves)),
    }
}
