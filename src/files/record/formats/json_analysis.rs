//! The keys of a save that hold its variations and notes. `docs/reference/saves.md` describes them.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Serialize};

use super::json::replay;
use crate::engine::Size;
use crate::files::lenient_json::LenientJson;
use crate::files::move_tree::MoveTree;
use crate::files::note::{Glyph, Note};
use crate::files::record::Record;
use crate::files::record::variations::{VariationBuilder, depth_first};

#[derive(Default, Serialize)]
pub(super) struct SavedAnalysis {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    variations: Vec<SavedVariation<String>>,
    /// In the order of their lines.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<SavedNote>,
}

/// One variation. However deeply they nest, a save's variations are a flat list: each keeps the
/// first `after` steps of the line before it, and goes on with its own `moves`.
#[derive(Deserialize, Serialize)]
struct SavedVariation<Item> {
    after: usize,
    moves: Vec<Item>,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
struct SavedNote {
    /// 0 for the main line, and otherwise the number of a variation, from 1.
    line: usize,
    /// The number of that line's steps up to the note.
    after: usize,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    lead_in: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    glyphs: Vec<Glyph>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    labels: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    sgf: String,
}

impl SavedNote {
    fn of(note: &Note, line: usize, after: usize) -> Self {
        let Note { comment, lead_in, glyphs, labels, name, other_sgf: sgf } = note.clone();
        let labels = labels.into_iter().map(|(cell, text)| (cell.to_string(), text)).collect();
        Self { line, after, comment, lead_in, glyphs, labels, name, sgf }
    }

    fn into_note(self, size: Size) -> serde_json::Result<Note> {
        let Self { comment, lead_in, glyphs, labels, name, sgf: other_sgf, .. } = self;
        let label = |(cell, text): (String, String)| match size.parse_cell(&cell) {
            Ok(cell) if text.chars().count() <= Note::LONGEST_LABEL => Ok((cell, text)),
            Ok(cell) => Err(Error::custom(format!("the label on {cell} is too long"))),
            Err(reason) => Err(Error::custom(reason)),
        };
        let labels = labels.into_iter().map(label).collect::<serde_json::Result<_>>()?;
        Ok(Note { comment, lead_in, glyphs, labels, name, other_sgf })
    }
}

impl SavedAnalysis {
    pub(super) fn of(tree: &MoveTree) -> Self {
        let mut saved = Self::default();
        saved.notes.extend(tree.note(MoveTree::ROOT).map(|note| SavedNote::of(note, 0, 0)));
        // The walk visits the main line first, and the save has that line already, as `moves`.
        for (node, depth) in depth_first(tree) {
            if tree.starts_variation(node) {
                saved.variations.push(SavedVariation { after: depth, moves: Vec::new() });
            }
            if let (Some(variation), Some(step)) = (saved.variations.last_mut(), tree.step(node)) {
                variation.moves.push(step.to_string());
            }
            let line = saved.variations.len();
            saved.notes.extend(tree.note(node).map(|note| SavedNote::of(note, line, depth + 1)));
        }
        saved
    }
}

/// Adds a save's variations and notes to `record`, as far as they can be read, and notes any damage
/// there.
pub(super) fn read(json: LenientJson, record: &mut Record) {
    #[derive(Deserialize)]
    struct Variations<'a> {
        #[serde(borrow)]
        variations: Option<Vec<LenientJson<'a>>>,
    }

    #[derive(Deserialize)]
    struct Notes<'a> {
        #[serde(borrow)]
        notes: Option<LenientJson<'a>>,
    }
    let variations = Variations::deserialize(json).map(|keys| keys.variations.unwrap_or_default());
    let notes = Notes::deserialize(json.without_limit()).map(|keys| keys.notes);
    if variations.as_ref().is_ok_and(Vec::is_empty) && matches!(notes, Ok(None)) {
        return;
    }
    let mut reader = Reader {
        builder: VariationBuilder::new(&record.game),
        size: record.game.rules().size(),
        variations: Vec::new(),
        line: 0,
        damage_to_a_variation: None,
    };
    let notes = reader.or_loss("notes", notes).unwrap_or_default();
    reader.variations = reader.or_loss("variations", variations).unwrap_or_default();
    if let Some(notes) = notes {
        reader.read_notes(notes);
    }
    reader.play_up_to(reader.variations.len());
    let played = reader.damage_to_a_variation.take().map_or(Ok(()), Err);
    reader.or_loss("variations", played);
    reader.builder.finish(record);
}

/// Plays each variation when the first note on it, or on a later line, is reached.
struct Reader<'a> {
    builder: VariationBuilder,
    size: Size,
    variations: Vec<LenientJson<'a>>,
    /// The line that has been reached, numbered as in a [`SavedNote`].
    line: usize,
    /// Each variation branches from the one before it, so none can be read after a damaged one.
    damage_to_a_variation: Option<serde_json::Error>,
}

impl Reader<'_> {
    fn or_loss<T>(&mut self, key: &str, read: serde_json::Result<T>) -> Option<T> {
        read.map_err(|error| self.builder.note_loss(format!("the {key} are damaged: {error}"))).ok()
    }

    /// A damaged note costs no other.
    fn read_notes(&mut self, notes: LenientJson) {
        let mut first_damage = None;
        let read = notes.for_each_item(|json| {
            first_damage = first_damage.take().or(self.read_note(json).err());
            Ok(())
        });
        self.or_loss("notes", first_damage.map_or(read, Err));
    }

    fn read_note(&mut self, json: LenientJson) -> serde_json::Result<()> {
        let saved = SavedNote::deserialize(json)?;
        if !(self.line..=self.variations.len()).contains(&saved.line) {
            return Err(Error::custom(format!("one on line {} is out of its place", saved.line)));
        }
        self.play_up_to(saved.line);
        if self.damage_to_a_variation.is_none() {
            self.builder.annotate_after(saved.after, saved.into_note(self.size)?, "\n");
        }
        Ok(())
    }

    fn play_up_to(&mut self, line: usize) {
        for index in self.line..line {
            if self.damage_to_a_variation.is_none() && !self.builder.is_full() {
                self.damage_to_a_variation = self.play(self.variations[index]).err();
            }
        }
        self.line = line;
    }

    fn play(&mut self, variation: LenientJson) -> serde_json::Result<()> {
        let SavedVariation { after, moves } = SavedVariation::deserialize(variation)?;
        if after <= self.builder.depth() {
            self.builder.back_to(after);
            self.builder.play(|game| replay(game, &moves));
        } else {
            self.builder
                .note_loss(format!("a variation follows move {after} of a line that is shorter"));
        }
        Ok(())
    }
}

impl Record {
    /// Takes the analysis out, as text. That needs far less memory than a tree does.
    pub(crate) fn pack_analysis(&mut self) -> Option<String> {
        serde_json::to_string(&SavedAnalysis::of(&self.analysis.take()?)).ok()
    }

    /// Puts back what [`Self::pack_analysis`] gave.
    pub(crate) fn unpack_analysis(&mut self, packed: &str) {
        read(LenientJson::parse(packed).expect("we wrote it"), self);
    }
}
