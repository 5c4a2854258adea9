//! The key of a save that holds its variations. It is a flat list, however deeply they nest: each
//! keeps the first steps of the line before it, and goes on with moves of its own.

use anyhow::{Context, Result};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::json::replay;
use crate::files::home::Fields;
use crate::files::move_tree::MoveTree;
use crate::files::record::Record;
use crate::files::record::variations::{Grower, depth_first};

pub(super) const KEY: &str = "variations";

/// Damage here loses no move of the main line.
pub(super) fn read(file: &mut Fields, record: &mut Record) {
    let Some(lines) = file.take::<Vec<&RawValue>>(KEY).transpose() else { return };
    let mut grower = Grower::new(&record.game);
    let read = lines.map_err(anyhow::Error::from).and_then(|lines| grow(&mut grower, &lines));
    if let Err(error) = read {
        grower.note(format!("the variations are damaged: {error}"));
    }
    grower.finish(record);
}

fn grow(grower: &mut Grower, lines: &[&RawValue]) -> Result<()> {
    for line in lines {
        let mut line = Fields::parse(line.get()).ok().context("one is not keys with values")?;
        let after = line.number("after")?.context("one has no \"after\"")?;
        let moves: Vec<&RawValue> = line.take("moves")?.context("one has no \"moves\"")?;
        match usize::try_from(after) {
            _ if grower.is_full() => break,
            Ok(after) if after <= grower.depth() => {
                grower.back_to(after);
                grower.play(|game| replay(game, &moves));
            }
            _ => grower.note(format!("a variation follows move {after} of a line that is shorter")),
        }
    }
    Ok(())
}

pub(super) fn write(tree: &MoveTree) -> Value {
    let mut lines: Vec<(usize, Vec<String>)> = Vec::new();
    for (node, depth) in depth_first(tree).skip(tree.line_after(MoveTree::ROOT).count()) {
        if tree.alternatives(node)[0] != node {
            lines.push((depth, Vec::new()));
        }
        if let Some(((_, moves), step)) = lines.last_mut().zip(tree.step(node)) {
            moves.push(step.to_string());
        }
    }
    lines.into_iter().map(|(after, moves)| json!({ "after": after, "moves": moves })).collect()
}
