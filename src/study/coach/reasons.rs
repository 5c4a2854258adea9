//! Why a move was a mistake, in a player's words: "misses the block at a3". Each reason is checked
//! by playing the moves on the engine's board, and so is true.

use crate::bot::ideas::{self, Idea, Insight, winning_moves};
use crate::bot::{Remark, Value, Verdict, remark_on};
use crate::engine::{Game, Move, Seat};
use crate::text::{Phrase, phrase};

/// A win that takes the winner no more than this many moves is one that a player might have seen.
const SHORT_WIN_MOVES: u32 = 5;

/// The longest line of an idea that can be seen at a glance: the mistake, and three moves of the
/// attacker's with the two replies between them.
const GLANCE_PLIES: usize = 6;

/// The reason against `played`, which is proven to be a mistake.
///
/// `best_value` is what the best move would have led to, if that is proven. `verdict_after` is the
/// verdict after `played`, for its seat, and `plies` is the distance from there to the end. `line`
/// is the play that follows `played`.
pub(super) fn for_proof(
    game: &Game,
    played: Move,
    best_value: Option<Value>,
    (verdict_after, plies): (Verdict, Option<u32>),
    line: &[Move],
) -> Phrase {
    let Some(rival) = game.status().turn().map(|mover| game.rival_of(mover)) else {
        return "loses".into();
    };
    let after = with_move(game, played);
    let win = best_value.filter(|value| value.verdict == Verdict::Win);
    let is_short = |win: Value| win.moves.is_some_and(|moves| moves <= SHORT_WIN_MOVES);
    // The reasons that are easiest to see come first.
    match (win, verdict_after) {
        (Some(win), _) if win.plies == Some(1) => missed_win(game, win),
        (_, Verdict::Loss) if let Some(words) = losing_tactic(game, played, line) => words,
        (Some(win), _) if is_short(win) || verdict_after != Verdict::Loss => missed_win(game, win),
        (_, Verdict::Draw | Verdict::Win) if best_value.is_none() => "allows a draw".into(),
        (_, Verdict::Draw | Verdict::Win) => "lets the win go".into(),
        (_, Verdict::Loss) => forced_win_allowed(&after, rival, plies),
    }
}

/// Whether the idea that a mistake allows is one that a player could have seen coming.
pub(super) fn is_easy_to_see(allowed: &Insight) -> bool {
    allowed.line.len() <= GLANCE_PLIES
}

/// The reason against a move that lowers the chance of winning, which is from 0 to 1.
pub(super) fn chance_cut(before: f32, after: f32) -> Phrase {
    let [from, to] = [before, after].map(|chance| 100.0 * chance);
    format!("cuts the chance of winning from about {from:.0}% to {to:.0}%").into()
}

/// Says how `played` loses in `game`, if that shows at once or after the first move of `line`.
fn losing_tactic(game: &Game, played: Move, line: &[Move]) -> Option<Phrase> {
    let after = with_move(game, played);
    if after.status().is_over() {
        return Some(match after.goal_met() {
            Some(goal) => phrase!("completes {}, which loses", goal),
            None => "ends the game".into(),
        });
    }
    let insight =
        ideas::allowed_by(game, played, line).filter(|insight| insight.shows_after <= 2)?;
    let (rival, reply) = (game.rules().side_name(insight.attacker), *line.first()?);
    let wins_at_once = winning_moves(&after).contains(&reply);
    Some(match insight.idea {
        Idea::Block => phrase!("misses the block {}", at_or_by(game, reply)),
        Idea::UnderThreat => phrase!("plays under {}'s threat", rival),
        _ if wins_at_once && game.rules().is_chess() => {
            phrase!("allows mate {}", at_or_by(&after, reply))
        }
        _ if wins_at_once => phrase!("lets {} win {}", rival, at_or_by(&after, reply)),
        Idea::Fork => phrase!("lets {} make two threats at once", rival),
        Idea::Stacked => phrase!("lets {} make two threats, one above the other", rival),
        Idea::Fours => phrase!("allows a run of fours from {}", reply.cell()),
        Idea::Threats => phrase!("allows a run of threats from {}", reply.cell()),
        Idea::Forbidden => phrase!("allows a four at {} that can't be blocked", reply.cell()),
        Idea::Win | Idea::Zugzwang | Idea::Send => return None,
    })
}

/// "lets X force a win in 3", where `rival` wins in `plies` from the position `after` the mistake.
fn forced_win_allowed(after: &Game, rival: Seat, plies: Option<u32>) -> Phrase {
    let rivals_moves = plies.map(|plies| {
        let movers_moves = after.own_moves_among(plies);
        if after.status().turn() == Some(rival) { movers_moves } else { plies - movers_moves }
    });
    let name = after.rules().side_name(rival);
    match rivals_moves {
        Some(moves @ 1..) => format!("lets {name} force a {} in {moves}", win_word(after)).into(),
        _ => phrase!("lets {} force a win", name),
    }
}

/// The reason against a move that gives up a win. `win` is the value of the winning move.
pub(super) fn missed_win(game: &Game, win: Value) -> Phrase {
    match (win.moves, winning_moves(game).first()) {
        (_, Some(&mv)) => phrase!("misses the {} {}", win_word(game), at_or_by(game, mv)),
        (Some(moves), _) => format!("lets a {} in {moves} go", win_word(game)).into(),
        (None, _) => "lets a forced win go".into(),
    }
}

/// How the loser's last move allowed the winning move that ended `game`. `None` if every other move
/// would have allowed an immediate win too.
pub(super) fn last_slip(game: &Game) -> Option<Phrase> {
    /// Every other move is tried against every reply, which takes too long with more moves than
    /// this.
    const MOST_MOVES: usize = 400;
    let [.., slip, win] = game.history() else { return None };
    let (before, winner) = (game.cut_to(game.history().len() - 2), game.status().winner()?);
    // Both steps must be moves, and neither an ending such as a resignation.
    let (Some(played), Some(win)) = (slip.played(), win.played()) else { return None };
    let others = before.legal_moves();
    let is_safe = |&mv: &Move| {
        let after = with_move(&before, mv);
        after.status().winner() != Some(winner)
            && (after.status().turn() != Some(winner) || winning_moves(&after).is_empty())
    };
    let had_a_choice =
        slip.seat() != winner && others.len() <= MOST_MOVES && others.iter().any(is_safe);
    if !had_a_choice {
        return None;
    }
    losing_tactic(&before, played, &[win])
}

/// The reason against a move that only seems bad. There is one if the `reply` to it, or the
/// `better` move, is an attack that anyone can see, such as a fork or a capture.
pub(super) fn for_estimate(
    game: &Game,
    played: Move,
    better: Move,
    reply: Option<Move>,
) -> Option<Phrase> {
    let describe_attack = |verb: &str, game: &Game, mv: Move| {
        let Remark::Strong(words) = remark_on(game, mv)? else { return None };
        Some(phrase!("{} {}, which {}", verb, Phrase::of_move(mv, game), words))
    };
    let after = with_move(game, played);
    let has_turn_passed = after.status().turn() != game.status().turn();
    let reply = if has_turn_passed { reply } else { None };
    reply
        .and_then(|reply| describe_attack("allows", &after, reply))
        .or_else(|| describe_attack("misses", game, better))
}

/// A copy of `game` with the legal move `mv` played.
pub(super) fn with_move(game: &Game, mv: Move) -> Game {
    let mut after = game.clone();
    after.play(mv).expect("the coach looks only at legal moves");
    after
}

fn win_word(game: &Game) -> &'static str {
    if game.rules().is_chess() { "mate" } else { "win" }
}

/// "at c3", or "by Qh4#".
fn at_or_by(game: &Game, mv: Move) -> Phrase {
    phrase!("{} {}", if game.rules().is_chess() { "by" } else { "at" }, Phrase::of_move(mv, game))
}
