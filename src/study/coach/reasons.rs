//! Why a move was a mistake, in a player's words. Each reason is checked on the referee's own
//! board, and so is true.

use crate::bot::{Remark, Value, Verdict, remark_on};
use crate::engine::{AnyPosition, BoardKind, Cell, FiveRule, Game, Move, Position, Seat};

/// In a seat's own moves: a win that a player might have seen.
const SHORT_WIN: u32 = 5;

/// The reason against `played`, whose seat `had` so much before it. Its `result` is proven, perhaps
/// with the plies that are left after it, and `line` refutes it.
pub(super) fn for_proof(
    game: &Game,
    played: Move,
    had: Option<Value>,
    (result, plies): (Verdict, Option<u32>),
    line: &[Move],
) -> String {
    let (after, won) = (after(game, played), had.filter(|had| had.verdict == Verdict::Win));
    let Some(rival) = game
        .rules()
        .seats()
        .find(|&seat| Some(seat) != game.status().turn() && game.is_playing(seat))
    else {
        return "loses".into();
    };
    let name = game.rules().side_name(rival);
    let tactic = || match line.first() {
        _ if after.status().is_over() => Some(
            after
                .goal_met()
                .map_or("ends the game".into(), |goal| format!("completes {goal}, which loses")),
        ),
        Some(&reply) if after.status().turn() == Some(rival) => {
            win_allowed(game, played, &after, rival)
                .or_else(|| threats_allowed(&after, reply, rival))
        }
        _ => None,
    };
    match (won, result) {
        (Some(won), _) if won.plies == Some(1) => win_let_go(game, won),
        (_, Verdict::Loss) if let Some(words) = tactic() => words,
        (Some(won), _)
            if won.moves.is_some_and(|moves| moves <= SHORT_WIN) || result != Verdict::Loss =>
        {
            win_let_go(game, won)
        }
        (_, Verdict::Draw | Verdict::Win) => "lets the win go".into(),
        (_, Verdict::Loss) => {
            let own = |plies| after.own_moves_among(plies);
            let theirs = |plies| {
                if after.status().turn() == Some(rival) { own(plies) } else { plies - own(plies) }
            };
            match plies.map(theirs).filter(|&moves| moves > 0) {
                Some(moves) => format!("lets {name} force a {} in {moves}", win_word(game)),
                None => format!("lets {name} force a win"),
            }
        }
    }
}

/// The reason against a move that doesn't keep the win that its seat `had`.
pub(super) fn win_let_go(game: &Game, had: Value) -> String {
    match (had.moves, winning_moves(game).first()) {
        (_, Some(&win)) => format!("misses the {} {}", win_word(game), by(game, win)),
        (Some(moves), _) => format!("lets a {} in {moves} go", win_word(game)),
        (None, _) => "lets a forced win go".into(),
    }
}

/// How the last move but one allowed the winning move, if another would have allowed none.
pub(super) fn last_slip(game: &Game) -> Option<String> {
    /// Each other move is tried against each reply, which would take too long on a huge board.
    const MOST_MOVES: usize = 400;
    let [.., slip, win] = game.history() else { return None };
    let (before, winner) = (game.cut_to(game.history().len() - 2), game.status().winner()?);
    let (played, others) = (win.played().and(slip.played())?, before.legal_moves());
    let is_safe = |&mv: &Move| {
        let after = after(&before, mv);
        after.status().winner() != Some(winner)
            && (after.status().turn() != Some(winner) || winning_moves(&after).is_empty())
    };
    let had_a_choice =
        slip.seat() != winner && others.len() <= MOST_MOVES && others.iter().any(is_safe);
    had_a_choice.then(|| win_allowed(&before, played, &after(&before, played), winner))?
}

/// The reason against a move that only seems bad, if its `reply` or the `better` move does something
/// that anyone can see.
pub(super) fn for_estimate(
    game: &Game,
    played: Move,
    better: Move,
    reply: Option<Move>,
) -> Option<String> {
    let blow = |verb: &str, game: &Game, mv: Move| {
        let Remark::Strong(words) = remark_on(game, mv)? else { return None };
        Some(format!("{verb} {}, which {words}", game.label_for(mv)))
    };
    let after = after(game, played);
    let reply = reply.filter(|_| after.status().turn() != game.status().turn());
    reply.and_then(|reply| blow("allows", &after, reply)).or_else(|| blow("misses", game, better))
}

pub(super) fn after(game: &Game, mv: Move) -> Game {
    let mut after = game.clone();
    after.play(mv).expect("the coach looks only at legal moves");
    after
}

fn has_pieces(game: &Game) -> bool {
    game.rules().board_kind() == BoardKind::Pieces
}

fn win_word(game: &Game) -> &'static str {
    if has_pieces(game) { "mate" } else { "win" }
}

/// "at c3", or "by Qh4#".
fn by(game: &Game, mv: Move) -> String {
    format!("{} {}", if has_pieces(game) { "by" } else { "at" }, game.label_for(mv))
}

/// The moves by which the mover wins at once.
fn winning_moves(game: &Game) -> Vec<Move> {
    let (mover, steps, mut trial) = (game.status().turn(), game.history().len(), game.clone());
    let wins = |&mv: &Move| {
        let has_won = trial.play(mv).is_ok() && trial.status().winner() == mover;
        trial.seek(steps);
        has_won
    };
    game.legal_moves().into_iter().filter(wins).collect()
}

/// How `played` lets the rival win at once, if it does.
fn win_allowed(game: &Game, played: Move, after: &Game, rival: Seat) -> Option<String> {
    let (win, name) = (*winning_moves(after).first()?, game.rules().side_name(rival));
    let is_own_grid = game.rules().as_grid().is_some() && game.rules().has_own_marks();
    let stood = is_own_grid && game.threats().contains(&(rival, win.cell()));
    Some(if stood && game.legal_moves().contains(&win) {
        format!("misses the block {}", by(game, win))
    } else if stood && game.rules().has_gravity() && played.cell().column() == win.cell().column() {
        format!("plays under {name}'s threat")
    } else if has_pieces(game) {
        format!("allows mate {}", by(after, win))
    } else {
        format!("lets {name} win {}", by(after, win))
    })
}

/// What the rival's `reply` makes, if that is more than one move can answer.
fn threats_allowed(game: &Game, reply: Move, rival: Seat) -> Option<String> {
    let (rules, name) = (game.rules(), game.rules().side_name(rival));
    if !rules.is_one_own_mark_a_turn() || rules.as_grid()?.misere {
        return None;
    }
    let replied = after(game, reply);
    let threats: Vec<Cell> =
        replied.threats().into_iter().filter(|it| it.0 == rival).map(|it| it.1).collect();
    let legal = replied.legal_moves();
    let is_open = |&&cell: &&Cell| !rules.has_gravity() || legal.contains(&Move::at(cell));
    let open: Vec<Cell> = threats.iter().filter(is_open).copied().collect();
    let is_stacked = |cell: &Cell| threats.contains(&Cell::new(cell.column(), cell.row() + 1));
    // Renju's first seat has threes and fours that don't count.
    let is_five =
        rules.five_rule().is_some_and(|rule| rule != FiveRule::Renju || rival != Seat::FIRST);
    match open[..] {
        [one, other]
            if is_five && way_between(reply.cell(), one) == way_between(reply.cell(), other) =>
        {
            Some(format!("leaves {name}'s three open, to become an open four"))
        }
        [_, _, ..] => Some(format!("lets {name} make two threats at once")),
        [cell] if rules.has_gravity() && is_stacked(&cell) => {
            Some(format!("lets {name} make two threats, one above the other"))
        }
        _ if is_five => match (open.len(), open_threes(&replied, reply.cell(), rival, &threats)?) {
            (1, 1..) => Some(format!("allows a four and a three at {}", reply.cell())),
            (0, 2..) => Some(format!("allows a double three at {}", reply.cell())),
            _ => None,
        },
        _ => None,
    }
}

const WAYS: [(i16, i16); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// The direction of the line that two cells share.
fn way_between(from: Cell, to: Cell) -> Option<(i16, i16)> {
    let apart = |from: u8, to: u8| i16::from(to) - i16::from(from);
    let (across, up) = (apart(from.column(), to.column()), apart(from.row(), to.row()));
    WAYS.into_iter().find(|&(x, y)| across * y == up * x)
}

/// In how many lines through `stone` one more would make two threats. A line that holds one of the
/// `fours` already is not counted.
fn open_threes(game: &Game, stone: Cell, seat: Seat, fours: &[Cell]) -> Option<usize> {
    let size = game.rules().size();
    // Stones are tried on a copy of the bare position, since a `Game` would insist on turns.
    let mut board: Box<dyn Position> = match game.position() {
        AnyPosition::Grid(grid) => Box::new(grid.clone()),
        AnyPosition::Variant(variant) => variant.clone(),
        _ => return None,
    };
    let is_a_three = |&way: &(i16, i16)| {
        let is_on_it = |&cell: &Cell| way_between(stone, cell) == Some(way);
        let near = (-3..=3).filter_map(|steps| size.shift(stone, (way.0 * steps, way.1 * steps)));
        let makes_two = |cell| {
            board.play(seat, Move::at(cell));
            let is_near = |other: &&Cell| {
                other.column().abs_diff(stone.column()).max(other.row().abs_diff(stone.row())) < 5
            };
            let threats =
                board.threats(seat).iter().filter(is_near).filter(|it| is_on_it(it)).count();
            board.undo(seat, Move::at(cell));
            threats >= 2
        };
        !fours.iter().any(is_on_it) && near.filter(|&cell| game.mark(cell).is_none()).any(makes_two)
    };
    Some(WAYS.into_iter().filter(is_a_three).count())
}
