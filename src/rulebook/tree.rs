//! YAML or JSON as a small tree in which every node knows its line. Scalars stay text, so
//! `6`, `"6"` and `007` mean whatever their key needs.

use std::collections::HashMap;
use std::rc::Rc;

use granit_parser::{Event, Marker, Parser, ScalarStyle, StrInput};

use super::RuleFileError;
use super::encoding::without_noise;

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

/// Parsed JSON has no lines, so every node is at the start.
impl From<&serde_json::Value> for Node {
    fn from(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        let node = |value| Self { place: Place::START, value };
        let key = |key: &str| node(Value::Text(key.into()));
        node(match json {
            Json::Null => Value::Text("".into()),
            Json::String(text) => Value::Text(text.as_str().into()),
            Json::Bool(_) | Json::Number(_) => Value::Text(json.to_string().into()),
            Json::Array(items) => Value::List(items.iter().map(Self::from).collect()),
            Json::Object(map) => {
                Value::Map(map.iter().flat_map(|(name, value)| [key(name), value.into()]).collect())
            }
        })
    }
}

/// A YAML file of the program's own, for serde to read. Text that is a whole number counts as one.
pub(crate) fn yaml_as_json(text: &str) -> Result<serde_json::Value, RuleFileError> {
    fn json(node: &Node) -> serde_json::Value {
        match &node.value {
            Value::Text(text) => text.parse::<i64>().map_or_else(|_| (**text).into(), Into::into),
            Value::List(items) => items.iter().map(json).collect(),
            Value::Map(entries) => (entries.as_chunks().0.iter())
                .filter_map(|[key, value]| Some((json(key).as_str()?.to_string(), json(value))))
                .collect(),
        }
    }
    parse(text).map(|node| json(&node))
}

/// The one document in `text`. YAML reads nearly all JSON, and knows the lines; the rest, such as
/// a string with a character that YAML forbids, is read as JSON.
pub(super) fn parse(text: &str) -> Result<Node, RuleFileError> {
    let text = without_noise(text.into());
    match serde_json::from_str(&text) {
        Ok(json @ serde_json::Value::Object(_)) => {
            parse_yaml(&text).or_else(|_| Ok(Node::from(&json)))
        }
        // Pasted text brings spaces that YAML doesn't know.
        _ => parse_yaml(&text.replace('\u{a0}', " ")),
    }
}

fn parse_yaml(text: &str) -> Result<Node, RuleFileError> {
    let mut reader = Reader { events: Parser::new_from_str(text), anchors: HashMap::new() };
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
