//! A tree of moves in reading order: each variation follows the move that it replaces.

use super::coach::Review;
use super::reviewing;
use crate::engine::{Rules, Seat};
use crate::files::move_tree::{MoveTree, NodeId};
use crate::text::Naming;

/// One move of the list.
pub(crate) struct Entry {
    pub(crate) node: NodeId,
    pub(crate) seat: Seat,
    /// "3." where a round begins, and "3…" where a paragraph begins in the middle of one.
    pub(crate) number: Option<String>,
    pub(crate) label: String,
    /// "?" after a mistake, or nothing.
    pub(crate) sign: &'static str,
}

/// Moves that follow one another, up to the next fork.
pub(crate) struct Paragraph {
    /// It is 0 for the main line, 1 for a variation on that, and so on.
    pub(crate) depth: usize,
    /// Whether it begins a variation, and doesn't go on with a line that was interrupted.
    pub(crate) is_variation: bool,
    pub(crate) entries: Vec<Entry>,
}

/// Where a paragraph is to begin.
#[derive(Clone, Copy)]
struct Start {
    node: NodeId,
    depth: usize,
    /// The steps before the node's, and the round and the seat of the last of them.
    steps: usize,
    previous: (usize, Seat),
}

pub(crate) fn paragraphs(
    tree: &MoveTree,
    rules: &Rules,
    review: &Review,
    naming: Naming,
) -> Vec<Paragraph> {
    let first = tree.children(MoveTree::ROOT).first();
    // A game of chess may start in the middle of a later round.
    let previous = match first.and_then(|&node| tree.step(node)).map(|step| step.seat()) {
        Some(Seat::SECOND) => (rules.first_round(), Seat::FIRST),
        _ => (rules.first_round() - 1, Seat::SECOND),
    };
    let mut starts =
        Vec::from_iter(first.map(|&node| Start { node, depth: 0, steps: 0, previous }));
    let mut paragraphs = Vec::new();
    while let Some(start) = starts.pop() {
        let is_variation = tree.alternatives(start.node)[0] != start.node;
        let (mut entries, mut next) = (Vec::new(), Some(start));
        while let Some(at @ Start { node, depth, steps, previous }) = next.take() {
            let Some(step) = tree.step(node) else { break };
            let seat = step.seat();
            let (round, number) = match previous {
                (round, before) if before <= seat => {
                    (round, entries.is_empty().then(|| format!("{round}…")))
                }
                (round, _) => (round + 1, Some(format!("{}.", round + 1))),
            };
            let label = step
                .played()
                .and_then(|mv| naming.short_name(mv))
                .unwrap_or_else(|| tree.label(node).into());
            let mistake = review.mistake_after(steps).filter(|_| depth == 0);
            entries.push(Entry {
                node,
                seat,
                number,
                label,
                sign: mistake.map_or("", reviewing::sign),
            });

            let following =
                |&node: &NodeId| Start { node, depth, steps: steps + 1, previous: (round, seat) };
            next = tree.children(node).first().map(following);
            if let [main, others @ ..] = tree.alternatives(node)
                && *main == node
                && !others.is_empty()
            {
                starts.extend(next.take());
                starts.extend(others.iter().rev().map(|&node| Start {
                    node,
                    depth: depth + 1,
                    ..at
                }));
            }
        }
        paragraphs.push(Paragraph { depth: start.depth, is_variation, entries });
    }
    paragraphs
}

/// The list for line mode, with brackets round the `current` move.
pub(crate) fn in_full(tree: &MoveTree, rules: &Rules, review: &Review, current: NodeId) -> String {
    let entry = |Entry { node, number, label, sign, .. }: &Entry| {
        let number = number.as_ref().map(|number| format!("{number} ")).unwrap_or_default();
        if *node == current {
            format!("{number}[{label}{sign}]")
        } else {
            format!("{number}{label}{sign}")
        }
    };
    let line = |paragraph: Paragraph| {
        let moves: Vec<String> = paragraph.entries.iter().map(entry).collect();
        let indent = "  ".repeat(paragraph.depth.min(20));
        format!("{indent}{}{}", if paragraph.is_variation { "or " } else { "" }, moves.join(" "))
    };
    paragraphs(tree, rules, review, Naming::Coordinates)
        .into_iter()
        .map(line)
        .collect::<Vec<_>>()
        .join("\n")
}
