//! Lays out a tree of moves in reading order, as a chess book does: each variation follows the move
//! that it replaces. A *round* is one turn of each seat.

use super::coach::Review;
use super::review_words;
use crate::engine::{Rules, Seat};
use crate::files::move_tree::{MoveTree, NodeId};
use crate::files::note::Note;
use crate::text::{Naming, Numbering};

/// One move of the list.
pub(crate) struct Entry {
    pub(crate) node: NodeId,
    pub(crate) seat: Seat,
    /// "3.". In chess, Black's reply has none, or "3…" where it begins a paragraph.
    pub(crate) number: Option<String>,
    pub(crate) begins_round: bool,
    /// The move's name.
    pub(crate) label: String,
    /// The signs that a person gave the move, or else "?", "??" or "?!" after a mistake.
    pub(crate) sign: String,
    /// Whether there is something to read about the move.
    pub(crate) has_words: bool,
}

/// Moves that follow one another, up to the next move that has alternatives.
pub(crate) struct Paragraph {
    /// 0 for the main line, 1 for a variation on the main line, and so on.
    pub(crate) depth: usize,
    /// Whether it begins a variation, as opposed to resuming a line that variations interrupted.
    pub(crate) is_variation: bool,
    pub(crate) entries: Vec<Entry>,
}

/// A move of the tree, with what is needed to number and indent it.
#[derive(Clone, Copy)]
struct Place {
    node: NodeId,
    /// See [`Paragraph::depth`].
    depth: usize,
    /// The number of moves that lead up to this one.
    moves_before: usize,
}

/// All the moves of `tree`, in reading order. The mistakes in `review` are marked on the main line.
pub(crate) fn paragraphs(
    tree: &MoveTree,
    rules: &Rules,
    review: &Review,
    naming: Naming,
) -> Vec<Paragraph> {
    // A stack of the places where a paragraph is still to begin.
    let first_move = tree.children(MoveTree::ROOT).first();
    let mut starts =
        Vec::from_iter(first_move.map(|&node| Place { node, depth: 0, moves_before: 0 }));
    let numbering = Numbering::of(rules);
    let mut paragraphs = Vec::new();
    while let Some(start) = starts.pop() {
        let (mut entries, mut next) = (Vec::<Entry>::new(), Some(start));
        while let Some(place) = next.take() {
            let Place { node, depth, moves_before } = place;
            let Some(step) = tree.step(node) else { break };
            let (seat, number) = (step.seat(), numbering.after(moves_before + 1));
            let number = match numbering.is_blacks_reply(moves_before) {
                true => entries.is_empty().then(|| format!("{number}…")),
                false => Some(format!("{number}.")),
            };
            let begins_round = entries.last().is_none_or(|previous| seat < previous.seat);
            let short_name = step.played().and_then(|mv| naming.short_name(mv));
            let label = short_name.unwrap_or_else(|| tree.label(node).into());
            let mistake = if depth == 0 { review.mistake_after(moves_before) } else { None };
            let own_signs = tree.note(node).map(Note::signs).filter(|signs| !signs.is_empty());
            let sign = own_signs.unwrap_or_else(|| mistake.map_or("", review_words::sign).into());
            let has_words =
                tree.note(node).is_some_and(|note| !note.name_and_comments().is_empty());
            entries.push(Entry { node, seat, number, begins_round, label, sign, has_words });
            let child = tree.children(node).first();
            next = child.map(|&node| Place { node, depth, moves_before: moves_before + 1 });
            if let [main, variations @ ..] = tree.alternatives(node)
                && *main == node
                && !variations.is_empty()
            {
                // The paragraph ends here. The variations come next, and then this line resumes.
                starts.extend(next.take());
                let variation = |&node| Place { node, depth: depth + 1, ..place };
                starts.extend(variations.iter().rev().map(variation));
            }
        }
        let is_variation = tree.alternatives(start.node)[0] != start.node;
        paragraphs.push(Paragraph { depth: start.depth, is_variation, entries });
    }
    paragraphs
}

/// Line mode indents variations that lie deeper than this no further.
const DEEPEST_INDENT: usize = 20;

/// The list for line mode, with brackets round the `current` move.
pub(crate) fn in_full(tree: &MoveTree, rules: &Rules, review: &Review, current: NodeId) -> String {
    let entry = |Entry { node, number, label, sign, .. }: &Entry| {
        let number = number.as_ref().map(|number| format!("{number} ")).unwrap_or_default();
        let prose = tree.note(*node).map(Note::name_and_comments).filter(|prose| !prose.is_empty());
        let words =
            prose.map(|prose| format!(" {{{}}}", prose.replace('\n', " "))).unwrap_or_default();
        if *node == current {
            format!("{number}[{label}{sign}]{words}")
        } else {
            format!("{number}{label}{sign}{words}")
        }
    };
    let line = |paragraph: Paragraph| {
        let moves: Vec<String> = paragraph.entries.iter().map(entry).collect();
        let indent = "  ".repeat(paragraph.depth.min(DEEPEST_INDENT));
        format!("{indent}{}{}", if paragraph.is_variation { "or " } else { "" }, moves.join(" "))
    };
    paragraphs(tree, rules, review, Naming::Coordinates)
        .into_iter()
        .map(line)
        .collect::<Vec<_>>()
        .join("\n")
}
