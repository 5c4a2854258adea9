//! Makes Connect Four's two opening books: `expert`'s [`book`], and the solver's book of
//! [`openings`]. Those modules describe the formats.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};
use std::io::{self, Write};

use crate::bot::specialists::connect_four::bitboard::{Cells, each_cell};
use crate::bot::specialists::connect_four::book::GEOMETRY;
use crate::bot::specialists::connect_four::position::Position;
use crate::bot::specialists::connect_four::score_search::{ProvenSoFar, ScoreSearch};
use crate::bot::specialists::connect_four::{book, openings};
use crate::bot::{Aim, Budget, Proof, Solver, StopCheck, Verdict};
use crate::engine::{Game, Move};

/// A position that a fresh solver proves in this many nodes is quick enough to prove in play.
const EASY_NODES: u64 = 150_000;

/// The bytes for the transposition table while the solver's book is made: 1.5 GiB. The one table
/// serves thousands of related positions.
const MEMORY: usize = 3 << 29;
const POSITIONS_PER_LINE: usize = 50;

/// Writes `expert`'s book from `start`, a game on 7×6: first for `expert` as the side to move, and
/// then as the other side. Every position that `expert` can reach with fewer discs than `all_below`
/// goes in, and later ones only if they are hard to prove.
pub(crate) fn make_connect_four_expert_book(
    start: &Game,
    all_below: usize,
    mut out: impl Write,
) -> io::Result<()> {
    let (mut reused_solver, mut seen) = (Solver::new().without_book(), HashSet::new());
    for mut queue in [VecDeque::from([start.clone()]), after_each_move(start)] {
        while let Some(game) = queue.pop_front() {
            let Some(position) = position(&game) else { continue };
            let is_new = seen.insert(book::key(&position));
            if !is_new {
                continue;
            }
            // Only a solver with an empty table shows how hard a position is.
            let (is_early, mut fresh_solver) =
                (game.plies() < all_below, Solver::new().without_book());
            let solver = if is_early { &mut reused_solver } else { &mut fresh_solver };
            let proof = solver.solve(&game, Aim::Verdict, &Budget::unlimited());
            let belongs_in_book = is_early || solver.nodes() > EASY_NODES;
            if belongs_in_book && let Some(proof) = proof {
                write_line(&game, proof, &mut out)?;
                queue.extend(after_each_move(&after(&game, proof.best)));
            }
        }
    }
    Ok(())
}

/// Writes the solver's book from `start`, for the positions with fewer discs than `all_below`. Only
/// the positions with the most discs are searched. Every other position comes later in the list
/// than those that its moves lead to, so its verdict follows from verdicts that are already known.
pub(crate) fn make_connect_four_solver_book(
    start: &Game,
    all_below: usize,
    mut out: impl Write,
) -> io::Result<()> {
    let Some(start) = position(start) else { return Ok(()) };
    let mut score_search = ScoreSearch::new(GEOMETRY, MEMORY).ok_or(io::ErrorKind::OutOfMemory)?;
    let (mut known, max_discs) = (HashMap::new(), all_below.saturating_sub(1));
    for line in openings::positions(start, max_discs).chunks(POSITIONS_PER_LINE) {
        for position in line {
            let (verdict, best) = match openings::discs(position) < max_discs {
                true => best_known_move(position, &known),
                false => search_verdict(*position, &mut score_search),
            };
            known.insert(book::key(position), verdict);
            write!(out, "{}", openings::symbol(verdict, best).expect("each move has a symbol"))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Searches for the position's verdict, and a move that keeps it.
fn search_verdict(position: Position, score_search: &mut ScoreSearch) -> (Verdict, Cells) {
    let mut proven = ProvenSoFar::new(GEOMETRY, position);
    score_search.narrow(&mut proven, Aim::Verdict, &StopCheck::new(&Budget::unlimited()));
    (proven.verdict().expect("the search has no limit"), proven.best)
}

/// The position's verdict and best move, given the `known` verdicts after each move. Of equally
/// good moves, it takes the most central.
fn best_known_move(position: &Position, known: &HashMap<u64, Verdict>) -> (Verdict, Cells) {
    let verdict = |cell: Cells| match position.after(GEOMETRY, cell) {
        _ if cell & position.my_threats != 0 => Verdict::Win,
        after if after.free == 0 => Verdict::Draw,
        after => known[&book::key(&after)].reversed(),
    };
    let off_centre =
        |cell| GEOMETRY.move_to(cell).cell().column().abs_diff(GEOMETRY.width as u8 / 2);
    (each_cell(position.playable(GEOMETRY)).map(|cell| (verdict(cell), cell)))
        .max_by_key(|&(verdict, cell)| (verdict, Reverse(off_centre(cell))))
        .expect("the game goes on")
}

/// The game's position as bitboards, or `None` once the game is over.
fn position(game: &Game) -> Option<Position> {
    Position::of(GEOMETRY, game).filter(|_| !game.status().is_over())
}

/// Writes one entry of `expert`'s book: the columns played, the verdict and the best column.
fn write_line(game: &Game, proof: Proof, out: &mut impl Write) -> io::Result<()> {
    let columns: String =
        game.history().iter().filter_map(|step| step.played()).map(digit).collect();
    writeln!(
        out,
        "{columns}{}{}",
        char::from(book::verdict_symbol(proof.verdict)),
        digit(proof.best)
    )
}

/// The game after each legal move.
fn after_each_move(game: &Game) -> VecDeque<Game> {
    game.legal_moves().into_iter().map(|mv| after(game, mv)).collect()
}

fn after(game: &Game, mv: Move) -> Game {
    let mut next = game.clone();
    next.play(mv).expect("the move is legal");
    next
}

/// The move's column, counted from 1.
fn digit(mv: Move) -> char {
    char::from(b'1' + mv.cell().column())
}
