//! A game's review, in words.

use super::coach::{Judgement, Mistake, Review, Ruling};
use super::coaching;
use crate::bot::Verdict;
use crate::engine::{Action, Game, Move, Seat};
use crate::text::words;

pub(crate) const NO_REVIEW: &str = "Only a game for two can be reviewed.";

/// "a proven win for X", "seems better for O"
pub(crate) fn judgement(judgement: Judgement, game: &Game) -> String {
    let lead = judgement.shown_lead(game);
    let leader = game.rules().side_name(if lead > 0.0 { Seat::FIRST } else { Seat::SECOND });
    match judgement {
        Judgement::Proven(Verdict::Draw) => "a proven draw".to_string(),
        Judgement::Proven(_) => format!("a proven win for {leader}"),
        Judgement::Estimated(_) if lead.abs() < 0.3 => "seems even".to_string(),
        Judgement::Estimated(_) => format!("seems better for {leader}"),
    }
}

/// What a move list puts after a mistake.
pub(crate) fn sign(mistake: &Mistake) -> &'static str {
    match (mistake.before, mistake.result) {
        (Some(Verdict::Win), Some(Verdict::Loss)) => "??",
        (Some(_), Some(_)) => "?",
        _ => "?!",
    }
}

/// "O's 1st move, b1, loses"
pub(crate) fn charge(mistake: &Mistake, game: &Game) -> String {
    let Mistake { after, seat, played, before, result, .. } = *mistake;
    let position = game.cut_to(after);
    let number = position.history().iter().filter(|step| step.seat() == seat).count() + 1;
    let effect = match (before, result) {
        (Some(Verdict::Win), Some(Verdict::Loss)) => "turns a win into a loss",
        (_, Some(Verdict::Loss)) => "loses",
        (Some(_), Some(_)) => "lets the win slip",
        _ => "seems a mistake",
    };
    let (side, played) = (game.rules().side_name(seat), position.label_for(played));
    format!("{side}'s {} move, {played}, {effect}", ordinal(number))
}

/// The mistake and its reason. It keeps the better move to itself.
pub(crate) fn mistake(mistake: &Mistake, game: &Game) -> String {
    format!("{}: it {}.", charge(mistake, game), mistake.reason)
}

/// "X's last move, c3, misses the block at a3; the game was lost before."
pub(crate) fn last_slip(review: &Review, game: &Game) -> Option<String> {
    let (reason, after) = (review.last_slip.as_ref()?, game.plies().checked_sub(2)?);
    let step = game.history()[after];
    let was_lost = review
        .judgements
        .get(after)
        .copied()
        .flatten()
        .and_then(|it| it.seen_by(step.seat()).verdict())
        == Some(Verdict::Loss);
    let (side, label) = (game.rules().side_name(step.seat()), game.label(after)?);
    Some(format!(
        "{side}'s last move, {label}, {reason}{}.",
        if was_lost { "; the game was lost before" } else { "" }
    ))
}

/// "a1 holds the draw"
pub(crate) fn better(mistake: &Mistake, mv: Move, game: &Game) -> String {
    let effect = match mistake.before {
        Some(Verdict::Win) => "wins",
        Some(_) => "holds the draw",
        None => "looks better",
    };
    format!("{} {effect}", game.cut_to(mistake.after).label_for(mv))
}

/// "Find a move for O that holds the draw"
pub(crate) fn task(mistake: &Mistake, game: &Game) -> String {
    let aim = match mistake.before {
        Some(Verdict::Win) => "that wins",
        Some(_) => "that holds the draw",
        None => "that is better",
    };
    format!("Find a move for {} {aim}", game.rules().side_name(mistake.seat))
}

/// What is said of `mv`, which was tried in place of a mistake.
pub(crate) fn ruling(ruling: &Ruling, mistake: &Mistake, mv: Move, game: &Game) -> String {
    let label = game.cut_to(mistake.after).label_for(mv);
    match ruling {
        Ruling::Good => format!("Yes: {}", better(mistake, mv, game)),
        Ruling::Bad { reason, .. } => format!("No: {label} {reason}"),
        Ruling::Unproven => format!("{label} is not shown to be better; try another"),
    }
}

/// The review in a sentence or two: the move that turned the game, or else why none did.
pub(crate) fn summary(review: &Review, game: &Game) -> String {
    if let Some(turning_point) = review.turning_point(game.status().winner()) {
        return mistake(turning_point, game);
    }
    let resignation = game.history().last().filter(|step| step.action() == Action::Resign);
    if let (Some(step), Some(Some(last))) = (resignation, review.judgements.last())
        && last.seen_by(step.seat()).verdict() >= Some(Verdict::Draw)
    {
        let side = game.rules().side_name(step.seat());
        return format!("{side} resigned in {}.", judgement(*last, game));
    }
    match review.mistakes.len() {
        0 if review.is_certain() => "No move gave the result away.".into(),
        0 => "No clear mistake was found.".into(),
        some => format!(
            "Only the winner is seen to have gone wrong, by {}.",
            words::count(some, "move")
        ),
    }
}

/// The whole review for line mode: a line for each stretch of the game, and each mistake in full.
pub(crate) fn in_full(review: &Review, game: &Game) -> String {
    let words = |(moves, found): (usize, &Option<Judgement>)| {
        (moves, found.map_or("not judged".into(), |found| judgement(found, game)))
    };
    let positions: Vec<(usize, String)> = review.judgements.iter().enumerate().map(words).collect();
    let stretch = |stretch: &[(usize, String)]| match (stretch[0].0, stretch[stretch.len() - 1].0) {
        (0, 0) => format!("  At the start: {}", stretch[0].1),
        (0, last) => format!("  Up to move {last}: {}", stretch[0].1),
        (first, last) if first == last => format!("  After move {first}: {}", stretch[0].1),
        (first, last) => format!("  After moves {first} to {last}: {}", stretch[0].1),
    };
    let one = |mistake: &Mistake| {
        let line = coaching::labels(&game.cut_to(mistake.after + 1), &mistake.line).join(" ");
        let line =
            if mistake.reason.ends_with(&line) { String::new() } else { format!(": {line}") };
        let better = better(mistake, mistake.better, game);
        format!("{}; {better}.\n  It {}{line}.", charge(mistake, game), mistake.reason)
    };
    let has_turning_point = review.turning_point(game.status().winner()).is_some();
    let lines = ["Review:".to_string()]
        .into_iter()
        .chain(positions.chunk_by(|a, b| a.1 == b.1).map(stretch))
        .chain(review.mistakes.iter().map(one))
        .chain(last_slip(review, game))
        .chain((!has_turning_point).then(|| summary(review, game)));
    lines.collect::<Vec<_>>().join("\n")
}

fn ordinal(number: usize) -> String {
    let ending = match (number % 10, number / 10 % 10) {
        (_, 1) | (0 | 4.., _) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        _ => "rd",
    };
    format!("{number}{ending}")
}
