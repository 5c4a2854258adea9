//! Lays out a tree of moves in reading order, as a chess book does: each variation follows the move
//! that it replaces. The list is numbered by *rounds*, in which each seat has one turn.

use super::coach::Review;
use super::review_words;
use crate::engine::{Rules, Seat};
use crate::files::move_tree::{MoveTree, NodeId};
use crate::text::Naming;

/// One move of the list.
pub(crate) struct Entry {
    pub(crate) node: NodeId,
    pub(crate) seat: Seat,
    /// "3." where a round begins, and "3…" where a paragraph begins in the middle of a round.
    pub(crate) number: Option<String>,
    /// The move's name.
    pub(crate) label: String,
    /// "?", "??" or "?!" after a mistake, and otherwise empty.
    pub(crate) sign: &'static str,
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
    /// The round and the seat of the move before this one.
    previous: (usize, Seat),
}

impl Place {
    /// The number of the round that this move is in, given that `seat` makes it. A round begins
    /// whenever the turn passes to an earlier seat.
    fn round(self, seat: Seat) -> usize {
        let (round, previous_seat) = self.previous;
        round + usize::from(seat < previous_seat)
    }
}

/// The place of the main line's first move, if the tree has any move.
fn first_place(tree: &MoveTree, rules: &Rules) -> Option<Place> {
    let node = *tree.children(MoveTree::ROOT).first()?;
    // The first move is numbered as if the other seat had moved just before it. The second seat
    // starts only in a position that was set up, such as one of chess with Black to move. Its move
    // then completes the first round, and any other first move begins that round.
    let previous = match tree.step(node)?.seat() {
        Seat::SECOND => (rules.first_move_number(), Seat::FIRST),
        _ => (rules.first_move_number() - 1, Seat::SECOND),
    };
    Some(Place { node, depth: 0, moves_before: 0, previous })
}

/// All the moves of `tree`, in reading order. The mistakes in `review` are marked on the main line.
pub(crate) fn paragraphs(
    tree: &MoveTree,
    rules: &Rules,
    review: &Review,
    naming: Naming,
) -> Vec<Paragraph> {
    // A stack of the places where a paragraph is still to begin.
    let mut starts = Vec::from_iter(first_place(tree, rules));
    let mut paragraphs = Vec::new();
    while let Some(start) = starts.pop() {
        let (mut entries, mut next) = (Vec::new(), Some(start));
        while let Some(place) = next.take() {
            let Place { node, depth, moves_before, previous: (previous_round, _) } = place;
            let Some(step) = tree.step(node) else { break };
            let (seat, round) = (step.seat(), place.round(step.seat()));
            let number = if round > previous_round {
                Some(format!("{round}."))
            } else {
                entries.is_empty().then(|| format!("{round}…"))
            };
            let short_name = step.played().and_then(|mv| naming.short_name(mv));
            let label = short_name.unwrap_or_else(|| tree.label(node).into());
            let mistake = if depth == 0 { review.mistake_after(moves_before) } else { None };
            let sign = mistake.map_or("", review_words::sign);
            entries.push(Entry { node, seat, number, label, sign });

            let (moves_before, previous) = (moves_before + 1, (round, seat));
            let child = tree.children(node).first();
            next = child.map(|&node| Place { node, depth, moves_before, previous });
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
        if *node == current {
            format!("{number}[{label}{sign}]")
        } else {
            format!("{number}{label}{sign}")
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
