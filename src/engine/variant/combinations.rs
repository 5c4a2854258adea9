//! Checks that the rules of a grid game can be combined. Rules are named by their keys in a rule
//! file.
//!
//! A pair is refused if its meaning would take a further rule to settle. For example, nothing says
//! what happens when a falling mark meets a blocked cell.

use alloc::string::ToString;

use super::{Marks, Turns, Variations};
use crate::engine::win::{Kind, Line};
use crate::engine::{GridRules, RulesError, WinCondition};

/// The limit, in a variant, on the number of cells on the board multiplied by the number of marks
/// in all the win conditions together. The bots list every set of cells that wins, and this limit
/// keeps that list short. It allows a line of 25 on a 99×99 board.
const MOST_CELLS_TIMES_MARKS: usize = 250_000;

/// Each key, with the keys that it can't be combined with. Here `size` stands for a board with
/// layers, and `players` for more than two players.
const CLASHES: [(&str, &[&str]); 7] = [
    ("size", &["gravity", "shape"]),
    ("wrap", &["shape"]),
    ("blocked", &["gravity"]),
    ("marks", &["players"]),
    ("breaker", &["misere"]),
    ("keep", &["gravity", "exact", "marks"]),
    (
        "renju",
        &[
            "players",
            "size",
            "gravity",
            "misere",
            "exact",
            "shape",
            "wrap",
            "blocked",
            "marks",
            "keep",
            "per_turn",
            "first_turn",
        ],
    ),
];

/// Refuses rules that clash, and a rule that lacks something it depends on.
pub(in crate::engine) fn check_combinations(rules: &GridRules) -> Result<(), RulesError> {
    let Variations { blocked, marks, breaker, keep, renju, .. } = &rules.variations;
    for (key, others) in CLASHES.into_iter().filter(|(key, _)| uses(rules, key)) {
        if let Some(other) = others.iter().find(|other| uses(rules, other)) {
            return Err(RulesError::Combination(key, other));
        }
    }
    let marks_needed = |kind: &Kind| match kind {
        Kind::Line(line) => usize::from(line.length_on(rules.size)),
        Kind::Shape(shape) => shape.mark_count(),
    };
    let is_won_only_by_five = rules.win == [WinCondition::line(5)];
    let marks_in_all_conditions: usize = rules.win.iter().map(|win| marks_needed(&win.0)).sum();
    let keeps_too_few_to_win =
        keep.is_some_and(|keep| rules.win.iter().all(|win| marks_needed(&win.0) > keep.into()));
    let needs = |key, what| Err(RulesError::Needs(key, what));
    if *breaker && *marks != Marks::Any {
        needs("breaker", "\"marks: any\"")
    } else if *renju && !is_won_only_by_five {
        needs("renju", "\"line: 5\" as the only way to win")
    } else if keeps_too_few_to_win {
        needs("keep", "enough marks to meet a condition under \"win\"")
    } else if let Some(cell) = blocked.iter().find(|&&cell| !rules.size.contains(cell)) {
        Err(RulesError::BlockedOffBoard(cell.to_string(), rules.size))
    } else if !rules.is_plain()
        && rules.size.area() * marks_in_all_conditions > MOST_CELLS_TIMES_MARKS
    {
        needs(
            "win",
            "shorter or fewer conditions on a board this large, where further keys are used",
        )
    } else if blocked.len() == rules.size.area() {
        needs("blocked", "to leave a cell free")
    } else {
        Ok(())
    }
}

/// Whether a key has a value other than its default. For `size`, that is having layers.
fn uses(rules: &GridRules, key: &str) -> bool {
    let GridRules { size, players, gravity, misere, win, variations } = rules;
    let Variations { wrap, blocked, marks, breaker, keep, turns: Turns { first, each }, renju } =
        variations;
    let keys = [
        ("size", size.is_layered()),
        ("players", *players != 2),
        ("gravity", *gravity),
        ("misere", *misere),
        ("shape", rules.shapes().next().is_some()),
        ("exact", win.iter().any(|win| matches!(win.0, Kind::Line(Line { exact: true, .. })))),
        ("wrap", *wrap),
        ("blocked", !blocked.is_empty()),
        ("marks", *marks != Marks::Own),
        ("breaker", *breaker),
        ("keep", keep.is_some()),
        ("per_turn", *each > 1),
        ("first_turn", *first > 1),
        ("renju", *renju),
    ];
    keys.iter().find(|(name, _)| *name == key).expect("each key that clashes is listed").1
}
