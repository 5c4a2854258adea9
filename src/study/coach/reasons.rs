//! Why a move was a mistake, in a player's words: "misses the block at a3". Each reason is checked
//! by playing the moves on the engine's board, and so is true.
//!
//! In five in a row, a *four* is a line that one more stone makes five. An *open four* can be
//! completed at either end, and an open *three* is a line that one more stone makes an open four.

use crate::bot::{Remark, Value, Verdict, remark_on};
use crate::engine::{AnyPosition, BoardKind, Cell, FiveRule, Game, Move, Position, Seat};
use crate::text::{Phrase, phrase};

/// A win that takes the winner no more than this many moves is one that a player might have seen.
const SHORT_WIN_MOVES: u32 = 5;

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
    let Some(rival) = rival_of_mover(game) else { return "loses".into() };
    let after = with_move(game, played);
    let win = best_value.filter(|value| value.verdict == Verdict::Win);
    let is_short = |win: Value| win.moves.is_some_and(|moves| moves <= SHORT_WIN_MOVES);
    // The reasons that are easiest to see come first.
    match (win, verdict_after) {
        (Some(win), _) if win.plies == Some(1) => missed_win(game, win),
        (_, Verdict::Loss)
            if let Some(words) = losing_tactic(game, played, &after, rival, line) =>
        {
            words
        }
        (Some(win), _) if is_short(win) || verdict_after != Verdict::Loss => missed_win(game, win),
        (_, Verdict::Draw | Verdict::Win) if best_value.is_none() => "allows a draw".into(),
        (_, Verdict::Draw | Verdict::Win) => "lets the win go".into(),
        (_, Verdict::Loss) => forced_win_allowed(&after, rival, plies),
    }
}

fn rival_of_mover(game: &Game) -> Option<Seat> {
    game.rules().seats().find(|&seat| Some(seat) != game.status().turn() && game.is_playing(seat))
}

/// Whether `played`, which `line` refutes, loses in a way that can be seen and named.
pub(super) fn loses_to_a_tactic(game: &Game, played: Move, line: &[Move]) -> bool {
    let tactic = |rival| losing_tactic(game, played, &with_move(game, played), rival, line);
    rival_of_mover(game).and_then(tactic).is_some()
}

/// The reason against a move that lowers the chance of winning, which is from 0 to 1.
pub(super) fn chance_cut(before: f32, after: f32) -> Phrase {
    let [from, to] = [before, after].map(|chance| 100.0 * chance);
    format!("cuts the chance of winning from about {from:.0}% to {to:.0}%").into()
}

/// Says how `played` loses, if that can be seen at once or after the first move of `line`. `game`
/// is the position before `played`, and `after` is the one after it.
fn losing_tactic(
    game: &Game,
    played: Move,
    after: &Game,
    rival: Seat,
    line: &[Move],
) -> Option<Phrase> {
    if after.status().is_over() {
        return Some(match after.goal_met() {
            Some(goal) => phrase!("completes {}, which loses", goal),
            None => "ends the game".into(),
        });
    }
    // In a turn of several moves, the next move may be the same seat's, and so no reply.
    if after.status().turn() != Some(rival) {
        return None;
    }
    let reply = *line.first()?;
    win_allowed(game, played, after, rival).or_else(|| threats_allowed(after, reply, rival))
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
    let (Some(played), Some(_)) = (slip.played(), win.played()) else { return None };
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
    win_allowed(&before, played, &with_move(&before, played), winner)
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

pub(super) fn is_chess(game: &Game) -> bool {
    game.rules().board_kind() == BoardKind::Pieces
}

fn win_word(game: &Game) -> &'static str {
    if is_chess(game) { "mate" } else { "win" }
}

/// "at c3", or "by Qh4#".
fn at_or_by(game: &Game, mv: Move) -> Phrase {
    phrase!("{} {}", if is_chess(game) { "by" } else { "at" }, Phrase::of_move(mv, game))
}

/// The moves by which the mover wins at once.
pub(super) fn winning_moves(game: &Game) -> Vec<Move> {
    let (mover, steps, mut trial) = (game.status().turn(), game.history().len(), game.clone());
    let wins = |&mv: &Move| {
        let has_won = trial.play(mv).is_ok() && trial.status().winner() == mover;
        trial.seek(steps);
        has_won
    };
    game.legal_moves().into_iter().filter(wins).collect()
}

/// How `played` lets the rival win at once, if it does. `game` is the position before the move.
fn win_allowed(game: &Game, played: Move, after: &Game, rival: Seat) -> Option<Phrase> {
    let (win, name) = (*winning_moves(after).first()?, game.rules().side_name(rival));
    let has_own_marks_on_a_grid = game.rules().as_grid().is_some() && game.rules().has_own_marks();
    let was_threatened = has_own_marks_on_a_grid && game.threats().contains(&(rival, win.cell()));
    // Under gravity, a threatened cell can't be blocked until the cell below it is filled. A move
    // that fills that cell "plays under" the threat.
    Some(if was_threatened && game.legal_moves().contains(&win) {
        phrase!("misses the block {}", at_or_by(game, win))
    } else if was_threatened
        && game.rules().has_gravity()
        && played.cell().column() == win.cell().column()
    {
        phrase!("plays under {}'s threat", name)
    } else if is_chess(game) {
        phrase!("allows mate {}", at_or_by(after, win))
    } else {
        phrase!("lets {} win {}", name, at_or_by(after, win))
    })
}

/// Describes the threats that the rival's `reply` makes, if one move can't answer them all.
fn threats_allowed(game: &Game, reply: Move, rival: Seat) -> Option<Phrase> {
    let (rules, name) = (game.rules(), game.rules().side_name(rival));
    if !rules.is_one_own_mark_a_turn() || rules.as_grid()?.misere {
        return None;
    }
    let replied = with_move(game, reply);
    let threats: Vec<Cell> = replied
        .threats()
        .into_iter()
        .filter(|&(seat, _)| seat == rival)
        .map(|(_, cell)| cell)
        .collect();
    let legal = replied.legal_moves();
    // Under gravity, a threat may be on a cell that nobody can play yet.
    let is_playable = |&&cell: &&Cell| !rules.has_gravity() || legal.contains(&Move::at(cell));
    let playable: Vec<Cell> = threats.iter().filter(is_playable).copied().collect();
    let has_threat_above =
        |cell: &Cell| threats.contains(&Cell::new(cell.column(), cell.row() + 1));
    // Under renju, some of the first seat's threes and fours are forbidden, so they aren't named.
    let names_threes_and_fours =
        rules.five_rule().is_some_and(|rule| rule != FiveRule::Renju || rival != Seat::FIRST);
    match playable[..] {
        [one, other]
            if names_threes_and_fours
                && direction_between(reply.cell(), one)
                    == direction_between(reply.cell(), other) =>
        {
            Some(phrase!("leaves {}'s three open, to become an open four", name))
        }
        [_, _, ..] => Some(phrase!("lets {} make two threats at once", name)),
        [cell] if rules.has_gravity() && has_threat_above(&cell) => {
            Some(phrase!("lets {} make two threats, one above the other", name))
        }
        _ if names_threes_and_fours => {
            let fours = playable.len();
            let threes = open_threes(&replied, reply.cell(), rival, &threats)?;
            match (fours, threes) {
                (1, 1..) => Some(phrase!("allows a four and a three at {}", reply.cell())),
                (0, 2..) => Some(phrase!("allows a double three at {}", reply.cell())),
                _ => None,
            }
        }
        _ => None,
    }
}

/// The four directions of a line, each as a step to the right and a step up.
const DIRECTIONS: [(i16, i16); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// The direction of the row, column or diagonal that two cells share, if they share one.
fn direction_between(from: Cell, to: Cell) -> Option<(i16, i16)> {
    let apart = |from: u8, to: u8| i16::from(to) - i16::from(from);
    let (across, up) = (apart(from.column(), to.column()), apart(from.row(), to.row()));
    // Two vectors are parallel when their cross product is zero.
    DIRECTIONS.into_iter().find(|&(x, y)| across * y == up * x)
}

/// The number of open threes that `seat` has through `stone`: the directions in which one more
/// stone would make two threats. `fours` are the cells that `seat` already threatens, and a line
/// that holds one of them is not counted.
fn open_threes(game: &Game, stone: Cell, seat: Seat, fours: &[Cell]) -> Option<usize> {
    let size = game.rules().size();
    // Stones are tried on a copy of the bare position, since a `Game` would insist on turns.
    let mut board: Box<dyn Position> = match game.position() {
        AnyPosition::Grid(grid) => Box::new(grid.clone()),
        AnyPosition::Variant(variant) => variant.clone(),
        _ => return None,
    };
    let is_a_three = |&direction: &(i16, i16)| {
        let is_in_line = |&cell: &Cell| direction_between(stone, cell) == Some(direction);
        // The stone that makes an open four lies at most three cells away.
        let near = (-3..=3)
            .filter_map(|steps| size.shift(stone, (direction.0 * steps, direction.1 * steps)));
        let makes_two_threats = |cell| {
            board.play(seat, Move::at(cell));
            // Only a cell that is fewer than five away can be in one five with `stone`.
            let is_near = |other: &&Cell| {
                other.column().abs_diff(stone.column()).max(other.row().abs_diff(stone.row())) < 5
            };
            let threats =
                board.threats(seat).iter().filter(is_near).filter(|cell| is_in_line(cell)).count();
            board.undo(seat, Move::at(cell));
            threats >= 2
        };
        !fours.iter().any(is_in_line)
            && near.filter(|&cell| game.mark(cell).is_none()).any(makes_two_threats)
    };
    Some(DIRECTIONS.into_iter().filter(is_a_three).count())
}
