//! Makes the opening [`book`] for Qubic, the 4×4×4 cube, by visiting every position that `expert`
//! can reach as the first player while it plays the book's moves.

use std::collections::{HashSet, VecDeque};
use std::io::{self, Write};

use crate::bot::specialists::small_board::cube::{WinFinder, book};
use crate::bot::specialists::small_board::layout::{Cells, each_cell};
use crate::bot::specialists::small_board::occupancy::Occupancy;
use crate::bot::{Budget, StopCheck};

/// Writes one line for each position whose win is too hard to prove during a game.
pub(crate) fn make_qubic_book(mut out: impl Write) -> io::Result<()> {
    let rules = book::rules();
    let finder = || WinFinder::new(&rules, book::MAKER_MEMORY).expect("the cube suits it");
    // The `reused` finder keeps its table between positions, so that it proves wins quickly. The
    // `fresh` one judges how hard a position is for a search that starts with an empty table.
    let (mut reused, mut fresh, mut seen) = (finder(), finder(), HashSet::new());
    let names: Vec<_> = rules.size().cells().map(|cell| cell.to_string()).collect();
    let names_of =
        |cells| each_cell(cells).map(|cell| names[cell].as_str()).collect::<Vec<_>>().join(" ");
    let mut queue = VecDeque::from([Occupancy { own: 0, theirs: 0, free: Cells::MAX }]);
    while let Some(marks) = queue.pop_front() {
        let marks = reused.canonical(marks);
        if !seen.insert(marks) || fresh.is_easy(marks) {
            continue;
        }
        let cell = reused.prove(marks, &StopCheck::new(&Budget::unlimited()));
        let cell = cell.ok_or_else(|| io::Error::other("a position of the book isn't proven"))?;
        writeln!(out, "{}; {}; {}", names_of(marks.own), names_of(marks.theirs), names[cell])?;
        let after = marks.after(cell);
        queue.extend(each_cell(after.free).map(|reply| after.after(reply)));
    }
    Ok(())
}
