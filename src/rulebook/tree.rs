//! YAML, and so JSON, as a small tree in which every node knows its line. Scalars stay text, so
//! `6`, `"6"` and `007` mean whatever their key needs.

use std::collections::HashMap;
use std::rc::Rc;

use serde_saphyr::granit_parser::{Event, Marker, Parser, ScalarStyle, StrInput};

use super::RuleFileError;

/// A shape's rows, the deepest thing in a rule file, are at depth 4.
const DEEPEST: usize = 12;
const MOST_ANCHORS: usize = 12;

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    line: usize,
    column: usize,
}

impl Place {
    pub(super) const START: Self = Self { line: 1, column: 1 };

    fn of(marker: &Marker) -> Self {
        Self { line: marker.line(), column: marker.col() + 1 }
    }

    pub(super) fn error(self, message: impl ToString) -> RuleFileError {
        RuleFileError { line: self.line, column: self.column, message: message.to_string() }
    }
}

/// An alias shares its anchor's value and copies nothing, so an alias bomb never goes off.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) place: Place,
    pub(super) value: Value,
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Text(Rc<str>),
    List(Rc<[Node]>),
    /// Keys and values in turn.
    Map(Rc<[Node]>),
}

/// The one document in `text`.
pub(super) fn parse(text: &str) -> Result<Node, RuleFileError> {
    // People comment JSON with `//`, and pasted text brings fences, and spaces that YAML doesn't know.
    let is_noise =
        |line: &str| ["//", "```"].iter().any(|start| line.trim_start().starts_with(start));
    let lines = text.split('\n').map(|line| if is_noise(line) { "" } else { line });
    let text = lines.collect::<Vec<_>>().join("\n").replace('\u{a0}', " ");
    let mut reader = Reader { events: Parser::new_from_str(&text), anchors: HashMap::new() };
    let mut documents = reader.nodes(0)?;
    documents.retain(|node| !matches!(&node.value, Value::Text(text) if text.is_empty()));
    match &documents[..] {
        [only] => Ok(only.clone()),
        [] => {
            Err(Place::START
                .error("this file is empty; a game needs at least \"size\" and \"win\""))
        }
        [_, second, ..] => {
            Err(second.place.error("a second game starts here; give each a file of its own"))
        }
    }
}

struct Reader<'a> {
    events: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Value>,
}

impl Reader<'_> {
    /// The nodes up to the end of the list, map or stream that is open.
    fn nodes(&mut self, depth: usize) -> Result<Vec<Node>, RuleFileError> {
        let mut nodes = Vec::new();
        while let Some(next) = self.events.next() {
            let (event, span) = next.map_err(|error| {
                let advice =
                    "here and just above, indent with spaces, put a space after each colon, quote text that holds a colon, and close each bracket";
                Place::of(error.marker()).error(format!("{}; {advice}", error.info()))
            })?;
            let (place, anchor) = (Place::of(&span.start), event.anchor_id());
            let value = match event {
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => break,
                _ if depth > DEEPEST => {
                    return Err(place.error("this is nested too deeply for a rule file"));
                }
                Event::SequenceStart { .. } => Value::List(self.nodes(depth + 1)?.into()),
                Event::MappingStart { .. } => Value::Map(self.nodes(depth + 1)?.into()),
                Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. }
                    if value == "~" || value == "null" =>
                {
                    Value::Text("".into())
                }
                Event::Scalar { value, .. } => Value::Text(value.into()),
                Event::Alias { anchor_id, .. } => {
                    let value = self.anchors.get(&anchor_id).cloned();
                    value.ok_or_else(|| place.error("an alias can't refer to what contains it"))?
                }
                _ => continue,
            };
            if let Some(anchor) = anchor {
                if self.anchors.len() >= MOST_ANCHORS {
                    return Err(place.error(
                        "there are too many anchors for a rule file; write the values out",
                    ));
                }
                self.anchors.insert(anchor, value.clone());
            }
            nodes.push(Node { place, value });
        }
        Ok(nodes)
    }
}
