//! Checks that the Qubic book and the win finder together never leave the first player without a
//! proven move.

use rand::seq::IndexedRandom;

use super::book::BOOK;
use super::{WinFinder, book};
use crate::bot::specialists::small_board::layout::each_cell;
use crate::bot::specialists::small_board::occupancy::{Occupancy, move_to};
use crate::bot::{Budget, seeded_rng};
use crate::engine::{Game, Seat};

fn finder() -> WinFinder {
    let memory = 16 << 20;
    WinFinder::new(&book::rules(), memory).unwrap()
}

#[test]
fn a_reply_to_a_move_of_the_book_leads_to_a_position_that_is_in_the_book_or_easy() {
    let (mut finder, mut entries) = (finder(), Vec::from_iter(BOOK.iter()));
    assert_eq!(
        entries.len(),
        include_str!("../../../../../assets/books/qubic.txt").lines().count()
    );
    entries.sort_unstable();
    // This checks a sample, since checking every entry takes as long as making the book.
    for &(marks, &cell) in entries.iter().step_by(entries.len() / 3) {
        let after = marks.after(cell);
        for reply in each_cell(after.free).step_by(3) {
            let marks = finder.canonical(after.after(reply));
            assert!(book::look_up(marks).is_some() || finder.is_easy(marks), "{marks:?}");
        }
    }
}

#[test]
fn the_first_player_has_a_proven_move_all_the_way_to_its_win() {
    let (mut finder, mut rng) = (finder(), seeded_rng(Some(1)));
    for _ in 0..20 {
        let mut game = Game::new(book::rules());
        while let Some(mv) = finder.winning_move(&game, &Budget::unlimited(), &mut rng) {
            game.play(mv).unwrap();
            let Some(Occupancy { theirs, free, .. }) = Occupancy::of(&game) else { break };
            // The opponent blocks a threat if there is one, and otherwise plays at random.
            let missing_cells = finder.layout.cells_of.iter().map(|cells| cells & !theirs);
            let block = missing_cells
                .filter(|missing| missing.count_ones() == 1)
                .find(|missing| missing & free != 0);
            let cells: Vec<_> = each_cell(block.unwrap_or(free)).collect();
            game.play(move_to(&game, *cells.choose(&mut rng).unwrap()).unwrap()).unwrap();
        }
        assert_eq!(game.status().winner(), Some(Seat::FIRST), "{}", game.move_list());
    }
}
