//! A node's notes, as SGF holds them: `C` is a comment, `N` a name, and `LB` labels on points. Signs
//! have properties of their own, such as `TE` for a good move.

use std::collections::BTreeMap;

use super::nodes::{SgfNode, parse_point, point};
use super::tokens::{Property, Token, Tokens, escape, unescape};
use super::{GLYPHS, LABELS, PLAYERS, RULES, STEP, is_in_record};
use crate::engine::{Cell, Size};
use crate::files::note::{Glyph, Note};

/// The property and the value that stand for each glyph from 1 to 6: `!`, `?`, `!!`, `??`, `!?`, `?!`.
const SIGNS: [(&str, &str); 6] =
    [("TE", "1"), ("BM", "1"), ("TE", "2"), ("BM", "2"), ("IT", ""), ("DO", "")];

/// Whether a property plays a move or sets up the game, and so is never part of a note.
fn makes_the_game(name: &str) -> bool {
    ["B", "W", "AB", "AW", "AE", "PL", STEP, PLAYERS, RULES].contains(&name)
}

/// What is written in `node`, leaving out each property that `is_header`.
pub(super) fn read(node: SgfNode, size: Size, is_header: impl Fn(Property) -> bool) -> Note {
    let mut note = Note::default();
    for property in node.properties() {
        if makes_the_game(&property.name()) || property.name().is_empty() || is_header(property) {
            continue;
        }
        let as_written = || {
            let values = String::from_iter(property.values().map(|value| format!("[{value}]")));
            Note { other_sgf: format!("{}{values}", property.name()), ..Note::default() }
        };
        note.append(understand(property, size).unwrap_or_else(as_written), "\n");
    }
    note
}

fn understand(property: Property, size: Size) -> Option<Note> {
    let (mut note, values) = (Note::default(), property.values().map(unescape));
    match &*property.name() {
        "C" => values.for_each(|text| note.append(Note::of_comment(text), "\n")),
        "N" => note.name = values.collect(),
        "LB" => note.labels = labels(values, |name| parse_point(name, size).ok())?,
        LABELS => note.labels = labels(values, |name| size.parse_cell(name).ok())?,
        GLYPHS => {
            note.glyphs =
                values.map(|number| number.parse().ok().map(Glyph)).collect::<Option<_>>()?
        }
        name => {
            let value = property.value()?.trim();
            let is_meant =
                |&(known, degree): &(&str, &str)| known == name && [degree, ""].contains(&value);
            note.glyphs.push(Glyph(SIGNS.iter().position(is_meant)? as u8 + 1));
        }
    }
    Some(note)
}

/// Reads values such as `hh:A`. Returns `None` if any is not a short label on a cell.
fn labels(
    values: impl Iterator<Item = String>,
    cell: impl Fn(&str) -> Option<Cell>,
) -> Option<BTreeMap<Cell, String>> {
    let mut labels = BTreeMap::new();
    for value in values {
        let (place, text) = value
            .split_once(':')
            .filter(|(_, text)| text.chars().count() <= Note::LONGEST_LABEL)?;
        labels.insert(cell(place)?, text.to_string());
    }
    Some(labels)
}

/// The properties that hold `note`, apart from its lead-in.
pub(super) fn write(note: &Note, size: Size, is_main_line: bool) -> String {
    // A node may have a property only once, so values are gathered by name.
    let mut properties = BTreeMap::<String, String>::new();
    let mut add = |name: &str, escaped: &str| {
        *properties.entry(name.into()).or_default() += &format!("[{escaped}]")
    };
    for (name, text) in [("C", &note.comment), ("N", &note.name)] {
        if !text.is_empty() {
            add(name, &escape(text));
        }
    }
    // The standard allows a move one sign.
    let standard = note.glyphs.iter().find(|glyph| glyph.judges_the_move());
    for glyph in &note.glyphs {
        if Some(glyph) == standard {
            let (name, value) = SIGNS[usize::from(glyph.0) - 1];
            add(name, value);
        } else {
            add(GLYPHS, &glyph.0.to_string());
        }
    }
    for (&cell, text) in &note.labels {
        let (name, place) =
            point(cell, size).map_or_else(|| (LABELS, cell.to_string()), |point| ("LB", point));
        add(name, &format!("{place}:{}", escape(text).replace(':', "\\:")));
    }
    // A variation may be another game, with players and a result of its own. On the main line, a
    // reader would take those for the record's.
    for property in others(note).filter(|other| !(is_main_line && is_in_record(&other.name()))) {
        property.values().for_each(|value| add(&property.name(), value));
    }
    properties.into_iter().map(|(name, values)| name + &values).collect()
}

/// The properties that `note` carries along. A save may have been edited by hand, so anything that
/// would change the game is left out.
pub(super) fn others(note: &Note) -> impl Iterator<Item = Property<'_>> {
    Tokens { rest: &note.other_sgf }.filter_map(|token| match token {
        Token::Property(property)
            if !makes_the_game(&property.name()) && !property.name().is_empty() =>
        {
            Some(property)
        }
        _ => None,
    })
}
