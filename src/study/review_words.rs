//! Puts the coach's review of a whole game into words: who stood better, and each mistake. The
//! words for the analysis of one position are in [`analysis_words`](super::analysis_words).

use super::analysis_words;
use super::coach::{Judgement, Mistake, Review, Ruling};
use super::lesson::Lesson;
use crate::bot::Verdict;
use crate::engine::{Action, Game, Move, Seat};
use crate::text::{Numbering, Phrase, ideas, phrase, words};

pub(crate) const NO_REVIEW: &str = "Only a game for two can be reviewed.";
/// An estimated lead (from −1 to 1) that is nearer to 0 than this is called even.
const EVEN_LEAD: f32 = 0.3;
/// An estimated lead that is further from 0 than this is called won.
const WINNING_LEAD: f32 = 0.94;

/// Who stands better: "a proven win for X", or "seems better for O". `judgement` is from the first
/// seat's view.
pub(crate) fn judgement(judgement: Judgement, game: &Game) -> String {
    let lead = judgement.shown_lead(game);
    let leader = game.rules().side_name(if lead > 0.0 { Seat::FIRST } else { Seat::SECOND });
    match judgement {
        Judgement::Proven(Verdict::Draw) => "a proven draw".to_string(),
        Judgement::Proven(_) => format!("a proven win for {leader}"),
        Judgement::Estimated(_) if lead.abs() < EVEN_LEAD => "seems even".to_string(),
        Judgement::Estimated(_) if lead.abs() > WINNING_LEAD => format!("seems won for {leader}"),
        Judgement::Estimated(_) => format!("seems better for {leader}"),
    }
}

/// The mark after a mistake in a move list, as in chess: "??" turns a win into a loss, "?" is proven
/// to lose or to miss a win, and "?!" only seems bad.
pub(crate) fn sign(mistake: &Mistake) -> &'static str {
    match (mistake.verdict_before, mistake.verdict_after) {
        (Some(Verdict::Win), Some(Verdict::Loss)) => "??",
        (Some(_), _) | (_, Some(Verdict::Loss)) => "?",
        _ => "?!",
    }
}

/// The most moves of a refutation that are printed. What comes of a longer one is told in words.
const KEY_MOVES: usize = 5;

/// Names a mistake and its effect: "O's move 2, b1, loses".
pub(crate) fn headline(mistake: &Mistake, game: &Game) -> Phrase {
    let Mistake { moves_before, seat, played, verdict_before, verdict_after, .. } = *mistake;
    let position = game.cut_to(moves_before);
    let number = Numbering::of(game.rules()).after(moves_before + 1);
    let effect = match (verdict_before, verdict_after) {
        (Some(Verdict::Win), Some(Verdict::Loss)) => "turns a win into a loss",
        (_, Some(Verdict::Loss)) => "loses",
        (Some(_), Some(Verdict::Draw)) => "turns a win into a draw",
        (Some(_), _) => "misses a win",
        _ => "seems a mistake",
    };
    let (side, played) = (game.rules().side_name(seat), Phrase::of_move(played, &position));
    phrase!("{}'s move {}, {}, {}", side, number.to_string(), played, effect)
}

/// A mistake and its reason, in one sentence. It doesn't give the better move away.
fn mistake_in_brief(mistake: &Mistake, game: &Game) -> Phrase {
    phrase!("{}: it {}.", headline(mistake, game), &mistake.reason)
}

/// A mistake with its reason, and then its idea.
pub(crate) fn mistake(mistake: &Mistake, game: &Game) -> Phrase {
    Phrase::join([mistake_in_brief(mistake, game)].into_iter().chain(idea(mistake, game)), " ")
}

/// Explains the idea that a mistake allowed or missed.
pub(crate) fn idea(mistake: &Mistake, game: &Game) -> Option<Phrase> {
    let words = ideas::foretold(mistake.insight.as_ref()?, &game.cut_to(mistake.moves_before));
    Some(if mistake.has_missed_its_idea() {
        phrase!("The chance was this: {}", words)
    } else {
        words
    })
}

/// Explains the position in which a mistake's idea shows.
pub(crate) fn idea_on_the_board(mistake: &Mistake, game: &Game) -> Option<Phrase> {
    let (insight, before) = (mistake.insight.as_ref()?, game.cut_to(mistake.moves_before));
    let first = Phrase::of_move(insight.line[0], &before);
    let number = Numbering::of(game.rules()).after(mistake.moves_before + 1).to_string();
    let how = match insight.shows_after {
        0 | 1 => Phrase::default(),
        _ => phrase!("Best play after {} at move {} leads here. ", first, number),
    };
    Some(phrase!("{}{}", how, ideas::described(insight, &before)))
}

/// How the game was in fact won, unless it was by a mere slip, which [`last_slip`] or a mistake tells.
pub(crate) fn ending(review: &Review, game: &Game) -> Option<Phrase> {
    let ending = review.ending.as_ref().filter(|ending| !ending.is_a_slip())?;
    Some(phrase!("In the end, {}", ideas::described(ending, &game.cut_to(0))))
}

/// The one thing most worth learning from the game.
pub(crate) fn takeaway(review: &Review, game: &Game) -> Option<String> {
    let (idea, moves) = review.takeaway(game.status().winner())?;
    let number = Numbering::of(game.rules()).after(moves);
    Some(format!(
        "Most worth learning: {}, as at move {number}. {}",
        ideas::subject(idea),
        ideas::advice(idea)
    ))
}

/// Describes [`Review::last_slip`]: "X's last move, c3, misses the block at a3; the game was lost
/// before."
pub(crate) fn last_slip(review: &Review, game: &Game) -> Option<Phrase> {
    let reason = review.last_slip.as_ref()?;
    // The loser's last move is the one before the winning move.
    let index = game.plies().checked_sub(2)?;
    let seat = game.history()[index].seat();
    let before = review.judgement_for(seat, index).and_then(Judgement::verdict);
    let ending = if before == Some(Verdict::Loss) { "; the game was lost before" } else { "" };
    let (side, played) = (game.rules().side_name(seat), Phrase::of_step(index, game)?);
    Some(phrase!("{}'s last move, {}, {}{}.", side, played, reason, ending))
}

/// What `mv`, a good move in place of `mistake`, achieves: "a1 holds the draw".
pub(crate) fn better(mistake: &Mistake, mv: Move, game: &Game) -> Phrase {
    let effect = match mistake.verdict_before {
        Some(Verdict::Win) => "wins",
        Some(_) => "holds the draw",
        None => "looks better",
    };
    phrase!("{} {}", Phrase::of_move(mv, &game.cut_to(mistake.moves_before)), effect)
}

/// Asks the player to improve on a mistake: "Find a move for O that holds the draw".
pub(crate) fn task(mistake: &Mistake, game: &Game) -> String {
    let aim = match mistake.verdict_before {
        Some(Verdict::Win) => "that wins",
        Some(_) => "that holds the draw",
        None => "that is better",
    };
    format!("Find a move for {} {aim}", game.rules().side_name(mistake.seat))
}

/// The answer to a player who has tried `mv` in place of `mistake`.
pub(crate) fn ruling(ruling: &Ruling, mistake: &Mistake, mv: Move, game: &Game) -> Phrase {
    let guess = Phrase::of_move(mv, &game.cut_to(mistake.moves_before));
    match ruling {
        Ruling::Good => phrase!("Yes: {}", better(mistake, mv, game)),
        Ruling::Bad { reason, .. } => phrase!("No: {} {}", guess, reason),
        Ruling::Unproven => phrase!("{} is not shown to be better; try another", guess),
    }
}

/// The review in a sentence or two: the move that turned the game, or else why none did.
pub(crate) fn summary(review: &Review, game: &Game) -> Phrase {
    if let Some(turning_point) = review.turning_point(game.status().winner()) {
        return mistake_in_brief(turning_point, game);
    }
    // No move lost the game, so a seat that resigned may have done so in a drawn or won position.
    let resignation = game.history().last().filter(|step| step.action() == Action::Resign);
    if let (Some(step), Some(Some(last))) = (resignation, review.judgements.last())
        && last.seen_by(step.seat()).verdict() >= Some(Verdict::Draw)
    {
        let side = game.rules().side_name(step.seat());
        return phrase!("{} resigned in {}.", side, judgement(*last, game));
    }
    match review.mistakes.len() {
        0 if review.is_certain() => "No move gave the result away.".into(),
        0 => "No clear mistake was found.".into(),
        count => phrase!(
            "Only the winner is seen to have gone wrong, by {}.",
            words::count(count, "move")
        ),
    }
}

/// The whole review for line mode: who stood better when, and then each mistake in full.
pub(crate) fn in_full(review: &Review, game: &Game) -> String {
    let mut lines = vec!["Review:".to_string()];
    lines.extend(course_of_the_game(review, game));
    lines.extend(review.mistakes.iter().map(|mistake| mistake_in_full(mistake, game)));
    lines.extend(last_slip(review, game).map(|slip| slip.to_string()));
    // A summary that names the turning point would only repeat one of the mistakes.
    if review.turning_point(game.status().winner()).is_none() {
        lines.push(summary(review, game).to_string());
    }
    if !review.ends_as_a_mistake_foretold() {
        lines.extend(ending(review, game).map(|ending| ending.to_string()));
    }
    let lesson = review
        .takeaway(game.status().winner())
        .and_then(|(idea, _)| Lesson::on(idea, game.rules()));
    let way_there = lesson.map(|lesson| format!(" Its lesson: tictactoe learn {}", lesson.id));
    lines.extend(takeaway(review, game).map(|words| words + &way_there.unwrap_or_default()));
    lines.join("\n")
}

/// A line for each run of positions that are judged alike.
fn course_of_the_game(review: &Review, game: &Game) -> Vec<String> {
    let in_words = |found: &Option<Judgement>| {
        found.map_or("not judged".into(), |found| judgement(found, game))
    };
    let judgements: Vec<String> = review.judgements.iter().map(in_words).collect();
    let (mut lines, mut first) = (Vec::new(), 0);
    for run in judgements.chunk_by(|words, next| words == next) {
        let last = first + run.len() - 1;
        let [from, to] = [first, last].map(|steps| Numbering::of(game.rules()).after(steps));
        let when = match (first, last) {
            (0, 0) => "At the start".to_string(),
            (0, _) => format!("Up to move {to}"),
            _ if from == to => format!("After move {from}"),
            _ => format!("After moves {from} to {to}"),
        };
        lines.push(format!("  {when}: {}", run[0]));
        first = last + 1;
    }
    lines
}

/// A mistake with the better move, the reason, the start of the play that punishes it, and its idea.
fn mistake_in_full(mistake: &Mistake, game: &Game) -> String {
    let key_moves = &mistake.line[..mistake.line.len().min(KEY_MOVES)];
    let mut line =
        analysis_words::labels(&game.cut_to(mistake.moves_before + 1), key_moves).join(" ");
    if mistake.line.len() > KEY_MOVES {
        line += " and so on";
    }
    // The line is left out if it is empty, or if the reason already ends with it.
    let reason = mistake.reason.to_string();
    let line =
        if reason.ends_with(&line) { String::new() } else { format!("; play may go on {line}") };
    let better = better(mistake, mistake.better, game);
    let idea = idea(mistake, game).map(|words| format!("\n  {words}")).unwrap_or_default();
    format!("{}; {better}.\n  It {reason}{line}.{idea}", headline(mistake, game))
}
