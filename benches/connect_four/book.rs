//! Makes the opening book: a walk of the positions that `expert` can reach by following it.
//!
//! The first player's tree comes first, and each goes a ply at a time. Lines are appended as they
//! are proven and the walk is always the same, so a run that is cut short can be resumed.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs::{self, File};
use std::io::Write;
use std::time::{Duration, Instant};

use tictactoe::{Aim, Budget, Solver, Verdict};

use crate::{digit, game_after};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/books/connect-four.txt");
/// Every position with fewer stones goes in, since even an easy one may lead to hard ones.
const ALL_BELOW: usize = 8;
/// A later one goes in if a fresh solver needs more nodes: a small part of a second's worth.
const EASY_NODES: u64 = 150_000;

pub fn make(minutes: u64) {
    let (started, limit) = (Instant::now(), Duration::from_secs(60 * minutes));
    let text = fs::read_to_string(PATH).unwrap_or_default();
    let mut written: HashMap<&str, &str> =
        text.lines().map(|line| (&line[..line.len() - 2], &line[line.len() - 1..])).collect();
    let mut file = File::options().create(true).append(true).open(PATH).unwrap();
    let (mut solver, mut seen) = (Solver::new().without_book(), HashSet::new());
    for roots in [vec![String::new()], replies("")] {
        let mut queue = VecDeque::from(roots);
        while let Some(played) = queue.pop_front() {
            if !seen.insert(picture(&played)) {
                continue;
            } else if started.elapsed() > limit {
                return println!("Stopped at {played}. Run it again to go on.");
            }
            // Until the walk has passed all that is written, what is missing was found easy.
            let best = if !written.is_empty() {
                written.remove(&*played).map(str::to_string)
            } else {
                entry(&played, &mut solver).map(|(sign, best)| {
                    file.write_all(format!("{played}{sign}{best}\n").as_bytes()).unwrap();
                    best.to_string()
                })
            };
            queue.extend(best.map(|best| replies(&(played + &best))).unwrap_or_default());
        }
        println!("A tree is done: {} positions seen in {:.0?}", seen.len(), started.elapsed());
    }
}

/// The position's verdict and best column, if it belongs in the book.
fn entry(played: &str, solver: &mut Solver) -> Option<(char, char)> {
    let mut fresh = Solver::new().without_book();
    let solver = if played.len() < ALL_BELOW { solver } else { &mut fresh };
    let proof = solver.solve(&game_after(played), Aim::Verdict, &Budget::unlimited())?;
    let sign = match proof.verdict() {
        Verdict::Win => '+',
        Verdict::Draw => '=',
        Verdict::Loss => '-',
    };
    (played.len() < ALL_BELOW || solver.nodes() > EASY_NODES).then(|| (sign, digit(proof.best())))
}

fn replies(played: &str) -> Vec<String> {
    game_after(played)
        .legal_moves()
        .into_iter()
        .map(|mv| format!("{played}{}", digit(mv)))
        .collect()
}

/// The owner of each stone, column by column. It is the same for a position and its mirror image.
fn picture(played: &str) -> [Vec<usize>; 7] {
    let mut columns: [Vec<usize>; 7] = Default::default();
    for (ply, digit) in played.bytes().enumerate() {
        columns[usize::from(digit - b'1')].push(ply % 2);
    }
    let mut mirrored = columns.clone();
    mirrored.reverse();
    columns.min(mirrored)
}
