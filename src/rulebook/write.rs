//! Rules as a rule file, with its keys spelt out.

use serde_json::{Value, json};

use crate::engine::variant::{Marks, Variations};
use crate::engine::{Cell, Family, Kind, Length, Line, Rules, WinCondition};

pub(super) fn json(rules: &Rules) -> Value {
    let mut file = json!({ "name": rules.name(), "description": rules.description() });
    match rules.family() {
        Family::Grid(grid) => {
            file["family"] = json!("grid");
            file["size"] = json!(grid.size.to_string().replace('×', "x"));
            file["players"] = json!(grid.players);
            file["gravity"] = json!(grid.gravity);
            file["misere"] = json!(grid.misere);
            variations(&grid.variations).for_each(|(key, value)| file[key] = value);
            file["win"] = grid.win.iter().map(condition).collect();
        }
        Family::Ultimate => file["family"] = json!("ultimate"),
        #[cfg(feature = "chess")]
        Family::Chess(chess) => {
            file["family"] = json!("chess");
            if let Some(fen) = chess.fen() {
                file["fen"] = json!(fen);
            }
            file["repetitions"] = json!(chess.repetitions);
            file["quiet_moves"] = json!(chess.quiet_moves);
            // Left out otherwise, since the first release refuses a key that it doesn't know.
            if !chess.automatic_draws {
                file["automatic_draws"] = json!(false);
            }
        }
    }
    file
}

/// Only the keys that are in use, since the first release refuses a key that it doesn't know.
fn variations(variations: &Variations) -> impl Iterator<Item = (&'static str, Value)> {
    let Variations { wrap, blocked, marks, breaker, keep, turns, renju } = variations;
    let keys = [
        ("wrap", *wrap, json!(true)),
        ("blocked", !blocked.is_empty(), blocked.iter().map(Cell::to_string).collect()),
        ("marks", *marks != Marks::Own, json!(marks.word())),
        ("breaker", *breaker, json!(true)),
        ("keep", keep.is_some(), json!(keep)),
        ("per_turn", turns.each > 1, json!(turns.each)),
        ("first_turn", turns.first != turns.each, json!(turns.first)),
        ("renju", *renju, json!(true)),
    ];
    keys.into_iter().filter_map(|(key, is_in_use, value)| is_in_use.then_some((key, value)))
}

fn condition(condition: &WinCondition) -> Value {
    match &condition.0 {
        Kind::Line(Line { length: Length::Side, exact }) => {
            json!({ "line": "side", "exact": exact })
        }
        Kind::Line(Line { length: Length::Cells(cells), exact }) => {
            json!({ "line": cells, "exact": exact })
        }
        Kind::Shape(shape) => json!({ "shape": shape.rows() }),
    }
}

/// The file in YAML's block style, down to the conditions. Below that, JSON is YAML already.
pub(super) fn yaml(file: &Value) -> String {
    entries(file).map(|line| line + "\n").collect()
}

fn entries(map: &Value) -> impl Iterator<Item = String> {
    map.as_object().into_iter().flatten().map(|(key, value)| match value {
        Value::Array(items) if items.iter().all(Value::is_object) => {
            let item = |item| format!("\n  - {}", entries(item).collect::<Vec<_>>().join("\n    "));
            format!("{key}:{}", items.iter().map(item).collect::<String>())
        }
        Value::String(text) if needs_no_quotes(text) => format!("{key}: {text}"),
        _ => format!("{key}: {}", value.to_string().chars().map(escaped).collect::<String>()),
    })
}

/// JSON leaves these characters bare, but YAML forbids them, or our reader takes them for noise.
fn escaped(symbol: char) -> String {
    match symbol {
        '\u{a0}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => format!("\\u{:04x}", u32::from(symbol)),
        _ => symbol.into(),
    }
}

fn needs_no_quotes(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && text != "null"
        && text.chars().all(|symbol| symbol.is_alphanumeric() || " .,-/".contains(symbol))
}
