//! Fingerprints: the short hashes by which the progress file recognises a game or a puzzle. They are
//! stored, so what goes into them must never change.

use crate::engine::mix_text;
use crate::files::home::Person;
use crate::files::record::Record;
use crate::study::puzzle::Puzzle;

/// Identifies a game by its rules, the seats that `person` played, and its moves. A hash of its
/// file would not do, because the file is written again when a rematch starts.
pub(super) fn of_game(record: &Record, person: &Person) -> String {
    let (game, rules) = (&record.game, record.game.rules());
    let own_seats: Vec<_> = rules.seats().map(|seat| record.was_played_by(person, seat)).collect();
    hash(&format!("{} {own_seats:?} {}", rules.to_json(), game.move_list()))
}

/// Identifies a puzzle, among those of one game, by its board and the seat to move. The order of the
/// moves that led there makes no difference.
pub(super) fn of_puzzle(Puzzle { game, player_seat, .. }: &Puzzle) -> String {
    let describe = |cell| Some(format!("{cell}{} ", game.mark(cell)?.letter()));
    let marks: String = game.rules().size().cells().filter_map(describe).collect();
    hash(&format!("{marks}{}", player_seat.number()))
}

fn hash(text: &str) -> String {
    format!("{:016x}", mix_text(0, text))
}
