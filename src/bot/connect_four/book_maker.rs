//! Makes the opening [`book`], by walking the positions that `expert` can reach if it follows it.

use std::collections::{HashSet, VecDeque};
use std::io::{self, Write};

use super::book::{self, RACK};
use super::position::Position;
use crate::bot::{Aim, Budget, Solver};
use crate::engine::{Game, Move};

/// A position that a fresh solver proves in this many nodes is quick enough to prove in play.
const EASY_NODES: u64 = 150_000;

/// Writes the book's lines from `start`, a game on 7×6: first for the mover, then for its rival.
/// Every position with fewer discs than `all_below` goes in, and later ones only if they are hard.
pub(crate) fn make_book(start: &Game, all_below: usize, mut out: impl Write) -> io::Result<()> {
    let (mut shared, mut seen) = (Solver::new().without_book(), HashSet::new());
    for mut queue in [VecDeque::from([start.clone()]), replies(start)] {
        while let Some(game) = queue.pop_front() {
            let Some(key) = Position::of(RACK, &game).map(|position| position.key(RACK)) else {
                continue;
            };
            if !seen.insert(key.min(RACK.mirrored(key))) {
                continue;
            }
            let (is_early, mut fresh) = (game.plies() < all_below, Solver::new().without_book());
            let solver = if is_early { &mut shared } else { &mut fresh };
            let proof = solver.solve(&game, Aim::Verdict, &Budget::unlimited());
            if let Some(proof) = proof.filter(|_| is_early || solver.nodes() > EASY_NODES) {
                let columns: String =
                    game.history().iter().filter_map(|step| step.played()).map(digit).collect();
                let sign = char::from(book::sign(proof.verdict));
                writeln!(out, "{columns}{sign}{}", digit(proof.best))?;
                queue.extend(replies(&after(&game, proof.best)));
            }
        }
    }
    Ok(())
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
