//! Turns [`Rules`] into the rule file that describes them.
//!
//! Equal rules always give the same keys and values. A player's progress file identifies reviewed
//! games by a hash of the rules' JSON text, so what is written and what is left out must not
//! change.

use super::lenient::{Field, Mapping};
use super::schema::{
    BoardSize, ConditionEntry, FamilyName, Flag, Number, Prose, RuleFile, ShapeRows,
};
use crate::engine::variant::{Marks, Variations};
use crate::engine::{Cell, Family, GridRules, Kind, Line, Rules, WinCondition};

pub(super) fn rule_file(rules: &Rules) -> RuleFile {
    let (family, keys_of_family) = match rules.family() {
        Family::Grid(rules) => (FamilyName::Grid, grid(rules)),
        Family::Ultimate => (FamilyName::Ultimate, RuleFile::default()),
        #[cfg(feature = "chess")]
        Family::Chess(rules) => (FamilyName::Chess, chess(rules)),
    };
    let set_up = rules.set_up();
    RuleFile {
        name: Field::new(Prose(rules.name().to_string())),
        description: Field::new(Prose(rules.description().to_string())),
        family: Field::new(family),
        start: Field::optional(set_up.filter(|set_up| !set_up.marks.is_empty()).map(|set_up| {
            set_up.marks.iter().map(|(cell, letter)| format!("{cell}={letter}")).collect()
        })),
        to_move: Field::optional(set_up.map(|set_up| set_up.mover.to_string())),
        ..keys_of_family
    }
}

/// The keys of a grid game. Those of [`Variations`] are written only if they are in use.
fn grid(rules: &GridRules) -> RuleFile {
    let Variations { wrap, blocked, marks, breaker, keep, turns, renju } = &rules.variations;
    let only_if_true = |value: bool| Field::optional(value.then_some(Flag::Valid(true)));
    RuleFile {
        size: Field::new(BoardSize(rules.size)),
        players: Field::new(Number(rules.players)),
        gravity: Field::new(Flag::Valid(rules.gravity)),
        misere: Field::new(Flag::Valid(rules.misere)),
        wrap: only_if_true(*wrap),
        blocked: Field::optional(
            (!blocked.is_empty()).then(|| blocked.iter().map(Cell::to_string).collect()),
        ),
        marks: Field::optional((*marks != Marks::Own).then_some(*marks)),
        breaker: only_if_true(*breaker),
        keep: Field::optional(keep.map(Number)),
        per_turn: Field::optional((turns.each > 1).then_some(Number(turns.each))),
        first_turn: Field::optional((turns.first != turns.each).then_some(Number(turns.first))),
        renju: only_if_true(*renju),
        win: Field::new(rules.win.iter().map(condition).map(Mapping::new).collect()),
        ..RuleFile::default()
    }
}

fn condition(condition: &WinCondition) -> ConditionEntry {
    match &condition.0 {
        Kind::Line(Line { length, exact }) => ConditionEntry {
            line: Field::new(*length),
            exact: Field::new(Flag::Valid(*exact)),
            ..ConditionEntry::default()
        },
        Kind::Shape(shape) => ConditionEntry {
            shape: Field::new(ShapeRows(shape.rows().to_vec())),
            ..ConditionEntry::default()
        },
    }
}

#[cfg(feature = "chess")]
fn chess(rules: &crate::engine::chess::ChessRules) -> RuleFile {
    RuleFile {
        fen: Field::optional(rules.fen()),
        repetitions: Field::new(Number(rules.repetitions)),
        quiet_moves: Field::new(Number(rules.quiet_moves)),
        automatic_draws: Field::optional((!rules.automatic_draws).then_some(Flag::Valid(false))),
        ..RuleFile::default()
    }
}
