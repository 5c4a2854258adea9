//! Makes the opening [`book`]s.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};
use std::io::{self, Write};

use crate::bot::specialists::connect_four::bitboard::{Cells, each};
use crate::bot::specialists::connect_four::book::RACK;
use crate::bot::specialists::connect_four::position::Position;
use crate::bot::specialists::connect_four::score_search::{Bisection, Findings};
use crate::bot::specialists::connect_four::{book, openings};
use crate::bot::{Aim, Budget, Proof, Solver, StopCheck, Verdict};
use crate::engine::{Game, Move};

/// A position that a fresh solver proves in this many nodes is quick enough to prove in play.
const EASY_NODES: u64 = 150_000;

/// For the solver of the book of openings, whose table serves thousands of neighbouring positions.
const MEMORY: usize = 3 << 29;
const POSITIONS_ON_A_LINE: usize = 50;

/// Writes the lines of `expert`'s book from `start`, a game on 7×6: first for the mover, then for its rival.
/// Every position with fewer discs than `all_below` goes in, and later ones only if they are hard.
pub(crate) fn make_book(start: &Game, all_below: usize, mut out: impl Write) -> io::Result<()> {
    let (mut shared, mut seen) = (Solver::new().without_book(), HashSet::new());
    for mut queue in [VecDeque::from([start.clone()]), replies(start)] {
        while let Some(game) = queue.pop_front() {
            if !position(&game).is_some_and(|position| seen.insert(book::key(&position))) {
                continue;
            }
            let (is_early, mut fresh) = (game.plies() < all_below, Solver::new().without_book());
            let solver = if is_early { &mut shared } else { &mut fresh };
            let proof = solver.solve(&game, Aim::Verdict, &Budget::unlimited());
            if let Some(proof) = proof.filter(|_| is_early || solver.nodes() > EASY_NODES) {
                write_line(&game, proof, &mut out)?;
                queue.extend(replies(&after(&game, proof.best)));
            }
        }
    }
    Ok(())
}

/// Writes the book of [`openings`] from `start`, for the positions with fewer discs than `all_below`.
/// Only the last of them are searched. Each other has the verdict of its best move.
pub(crate) fn make_openings_book(
    start: &Game,
    all_below: usize,
    mut out: impl Write,
) -> io::Result<()> {
    let Some(start) = position(start) else { return Ok(()) };
    let mut bisection = Bisection::new(RACK, MEMORY).ok_or(io::ErrorKind::OutOfMemory)?;
    let (mut known, most_discs) = (HashMap::new(), all_below.saturating_sub(1));
    for line in openings::positions(start, most_discs).chunks(POSITIONS_ON_A_LINE) {
        for position in line {
            let (verdict, best) = match openings::discs(position) < most_discs {
                true => best_known_move(position, &known),
                false => searched(*position, &mut bisection),
            };
            known.insert(book::key(position), verdict);
            write!(out, "{}", openings::sign(verdict, best).expect("each move has a sign"))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn searched(position: Position, bisection: &mut Bisection) -> (Verdict, Cells) {
    let mut findings = Findings::new(RACK, position);
    bisection.narrow(&mut findings, Aim::Verdict, &StopCheck::new(&Budget::unlimited()));
    (findings.verdict().expect("the search has no limit"), findings.best)
}

/// Of equally good moves, it takes the most central.
fn best_known_move(position: &Position, known: &HashMap<u64, Verdict>) -> (Verdict, Cells) {
    let verdict = |cell: Cells| match position.after(RACK, cell) {
        _ if cell & position.my_threats != 0 => Verdict::Win,
        after if after.free == 0 => Verdict::Draw,
        after => known[&book::key(&after)].reversed(),
    };
    let off_centre = |cell| RACK.move_to(cell).cell().column().abs_diff(RACK.width as u8 / 2);
    (each(position.playable(RACK)).map(|cell| (verdict(cell), cell)))
        .max_by_key(|&(verdict, cell)| (verdict, Reverse(off_centre(cell))))
        .expect("the game goes on")
}

/// There is none once the game is over.
fn position(game: &Game) -> Option<Position> {
    Position::of(RACK, game).filter(|_| !game.status().is_over())
}

fn write_line(game: &Game, proof: Proof, out: &mut impl Write) -> io::Result<()> {
    let columns: String =
        game.history().iter().filter_map(|step| step.played()).map(digit).collect();
    writeln!(out, "{columns}{}{}", char::from(book::sign(proof.verdict)), digit(proof.best))
}

fn replies(game: &Game) -> VecDeque<Game> {
    game.legal_moves().into_iter().map(|mv| after(game, mv)).collect()
}

fn after(game: &Game, mv: Move) -> Game {
    let mut next = game.clone();
    next.play(mv).expect("the move is legal");
    next
}

fn digit(mv: Move) -> char {
    char::from(b'1' + mv.cell().column())
}
