//! A game with its variations, as a tree of steps. A game without variations is a tree with one
//! branch.
//!
//! A step is a move, a resignation, a time-out or an agreed draw. A line is the path that always
//! takes a node's first child, and the main line is the one from the root.
//!
//! The tree knows no rules. A step gets into it only from a [`Game`] that has accepted it. Any node
//! may have a [`Note`].

use anyhow::{Result, ensure};

use super::note::Note;
use crate::engine::{Game, Step};

/// The most bytes in all of a tree's notes. That is a long book, and fits in a save.
const MOST_NOTE_BYTES: usize = 4 << 20;

/// A position in a [`MoveTree`], and the step that led to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(usize);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct MoveTree {
    /// Indexed by [`NodeId`], with the root first. A deleted node stays here, unreachable, so that
    /// no id ever changes.
    nodes: Vec<PositionNode>,
    /// The size of all the notes.
    note_bytes: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct PositionNode {
    /// How the position was reached. Only the root has none.
    arrival: Option<Arrival>,
    /// The first child continues this node's line, and each other child starts a variation.
    children: Vec<NodeId>,
    note: Option<Box<Note>>,
}

/// The step that leads to a node from its parent.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Arrival {
    parent: NodeId,
    step: Step,
    /// How players write the step, which in chess depends on the position.
    label: String,
}

/// A node that has been deleted with all that follows it, and which can be put back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DeletedBranch {
    pub(crate) first: NodeId,
    /// The node's place among its parent's children.
    index: usize,
    /// The tree's size at the time. A node with this id or a higher one has been added since.
    tree_size: usize,
}

impl MoveTree {
    /// The start of the game.
    pub(crate) const ROOT: NodeId = NodeId(0);

    /// A tree whose only line is the game's history.
    pub(crate) fn of(game: &Game) -> Self {
        let mut tree = Self { nodes: vec![PositionNode::default()], note_bytes: 0 };
        let mut node = Self::ROOT;
        for index in 0..game.history().len() {
            node = tree.add_step(node, game, index);
        }
        tree
    }

    /// Adds the latest step of `game` under `parent`, the position in which that step was made.
    /// Returns the step's node, which may have been there already.
    pub(crate) fn add(&mut self, parent: NodeId, game: &Game) -> NodeId {
        if game.history().is_empty() {
            return parent;
        }
        self.add_step(parent, game, game.history().len() - 1)
    }

    /// Adds the step at `index` in the history of `game`, unless `parent` has that child already.
    fn add_step(&mut self, parent: NodeId, game: &Game, index: usize) -> NodeId {
        let step = game.history()[index];
        if let Some(known) = self.child_by(parent, Some(step)) {
            return known;
        }
        let (node, label) = (NodeId(self.nodes.len()), game.label(index).unwrap_or_default());
        let arrival = Some(Arrival { parent, step, label });
        self.nodes.push(PositionNode { arrival, ..PositionNode::default() });
        self.nodes[parent.0].children.push(node);
        node
    }

    pub(crate) fn child_by(&self, parent: NodeId, step: Option<Step>) -> Option<NodeId> {
        self.children(parent).iter().copied().find(|&child| self.step(child) == step)
    }

    /// Adds a second node for the step of `node`, as the last child of its parent. A variation that
    /// goes on where the main line ends hangs from such a node, so that the main line gets no
    /// longer. Returns `None` for the root, which has no step.
    pub(crate) fn add_repeat(&mut self, node: NodeId) -> Option<NodeId> {
        let (repeat, arrival) = (NodeId(self.nodes.len()), self.arrival(node)?.clone());
        self.nodes[arrival.parent.0].children.push(repeat);
        self.nodes.push(PositionNode { arrival: Some(arrival), ..PositionNode::default() });
        Some(repeat)
    }

    fn arrival(&self, node: NodeId) -> Option<&Arrival> {
        self.nodes[node.0].arrival.as_ref()
    }

    pub(crate) fn parent(&self, node: NodeId) -> Option<NodeId> {
        Some(self.arrival(node)?.parent)
    }

    pub(crate) fn step(&self, node: NodeId) -> Option<Step> {
        Some(self.arrival(node)?.step)
    }

    /// How players write the step that leads to `node`. It is empty for the root.
    pub(crate) fn label(&self, node: NodeId) -> &str {
        self.arrival(node).map_or("", |arrival| &arrival.label)
    }

    pub(crate) fn children(&self, node: NodeId) -> &[NodeId] {
        &self.nodes[node.0].children
    }

    pub(crate) fn note(&self, node: NodeId) -> Option<&Note> {
        self.nodes[node.0].note.as_deref()
    }

    /// Replaces the note of `node`. If the new one is too long, nothing changes.
    pub(crate) fn set_note(&mut self, node: NodeId, note: Note) -> Result<()> {
        let (note, old_bytes) = (note.made_safe(), self.note(node).map_or(0, Note::bytes));
        self.check_room(note.bytes(), old_bytes)?;
        self.note_bytes = self.note_bytes + note.bytes() - old_bytes;
        self.nodes[node.0].note = (!note.is_empty()).then(|| note.into());
        Ok(())
    }

    /// Adds to the note of `node`, as [`Note::append`] does. If that is too long, nothing changes.
    pub(crate) fn add_note(&mut self, node: NodeId, note: Note, separator: &str) -> Result<()> {
        let (note, old_bytes) = (note.made_safe(), self.note(node).map_or(0, Note::bytes));
        // A file may reach a position twice, and say the same of it.
        if note.is_empty() || self.note(node) == Some(&note) {
            return Ok(());
        }
        self.check_room(old_bytes + note.bytes(), old_bytes)?;
        self.append_note(node, note, separator);
        Ok(())
    }

    fn append_note(&mut self, node: NodeId, note: Note, separator: &str) {
        let whole = self.nodes[node.0].note.get_or_insert_default();
        self.note_bytes -= whole.bytes();
        whole.append(note, separator);
        self.note_bytes += whole.bytes();
    }

    fn check_room(&self, new_bytes: usize, old_bytes: usize) -> Result<()> {
        ensure!(new_bytes <= Note::MOST_BYTES, "one move's notes can't be over 64 KiB");
        ensure!(
            self.note_bytes + new_bytes - old_bytes <= MOST_NOTE_BYTES,
            "a game's notes can't be over 4 MiB"
        );
        Ok(())
    }

    /// The notes of the root and of all that follows it.
    pub(crate) fn notes(&self) -> impl Iterator<Item = &Note> {
        self.branch(Self::ROOT).filter_map(|node| self.note(node))
    }

    /// `first` and every node that follows it, in no particular order.
    fn branch(&self, first: NodeId) -> impl Iterator<Item = NodeId> {
        let mut pending = vec![first];
        std::iter::from_fn(move || {
            pending.pop().inspect(|&node| pending.extend(self.children(node)))
        })
    }

    /// The nodes that follow `node` in its line. From the root, that is the main line.
    pub(crate) fn line_after(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let next = |&node: &NodeId| self.children(node).first().copied();
        std::iter::successors(next(&node), next)
    }

    /// The nodes from the first move to `node`.
    pub(crate) fn path_to(&self, node: NodeId) -> Vec<NodeId> {
        let back = std::iter::successors(Some(node), |&node| self.parent(node));
        let mut path: Vec<NodeId> = back.take_while(|&node| node != Self::ROOT).collect();
        path.reverse();
        path
    }

    /// The first node of the innermost variation that holds `node`, or `None` on the main line.
    pub(crate) fn variation_of(&self, node: NodeId) -> Option<NodeId> {
        self.path_to(node).into_iter().rfind(|&node| self.starts_variation(node))
    }

    /// Whether `node` branches off from its parent's line, instead of continuing it.
    pub(crate) fn starts_variation(&self, node: NodeId) -> bool {
        self.alternatives(node)[0] != node
    }

    /// All the children of `node`'s parent, including `node` itself. The root has no parent, so for
    /// the root this is a list of just the root.
    pub(crate) fn alternatives(&self, node: NodeId) -> &[NodeId] {
        self.parent(node).map_or(&[Self::ROOT], |parent| self.children(parent))
    }

    /// The number of nodes that were ever added, counting the root and deleted nodes.
    pub(crate) fn size(&self) -> usize {
        self.nodes.len()
    }

    /// The number of steps that follow `node`, in all variations.
    pub(crate) fn steps_after(&self, node: NodeId) -> usize {
        self.branch(node).count() - 1
    }

    /// Whether the tree holds more than a list of moves does: a variation or a note.
    pub(crate) fn has_analysis(&self) -> bool {
        self.has_variations() || self.notes().next().is_some()
    }

    pub(crate) fn has_variations(&self) -> bool {
        let main_line = [Self::ROOT].into_iter().chain(self.line_after(Self::ROOT));
        main_line.map(|node| self.children(node).len()).any(|children| children > 1)
    }

    /// Makes the line through `node` the main line.
    pub(crate) fn promote(&mut self, node: NodeId) {
        let mut parent = Self::ROOT;
        for node in self.path_to(node) {
            // The sort is stable, so this moves `node` to the front and keeps the others in order.
            self.nodes[parent.0].children.sort_by_key(|&child| child != node);
            parent = node;
        }
    }

    /// Removes `node` and all that follows it. The root can't be removed, and gives `None`.
    pub(crate) fn delete(&mut self, node: NodeId) -> Option<DeletedBranch> {
        let parent = self.parent(node)?;
        let index = self.children(parent).iter().position(|&child| child == node)?;
        self.nodes[parent.0].children.remove(index);
        Some(DeletedBranch { first: node, index, tree_size: self.size() })
    }

    /// Puts a branch back in its place. Branches must come back in the reverse order of their
    /// deletion. If its first step has been played again since, what followed that is kept too.
    pub(crate) fn restore(&mut self, DeletedBranch { first, index, tree_size }: DeletedBranch) {
        let Some(parent) = self.parent(first) else { return };
        let is_twin =
            |&child: &NodeId| child.0 >= tree_size && self.step(child) == self.step(first);
        if let Some(twin) = self.children(parent).iter().copied().find(is_twin) {
            self.delete(twin);
            self.merge(twin, first);
        }
        let children = &mut self.nodes[parent.0].children;
        children.insert(index.min(children.len()), first);
    }

    /// Moves the note of `from`, and all that follows it, to `into`, which is another node for the same position.
    fn merge(&mut self, from: NodeId, into: NodeId) {
        let mut pending = vec![(from, into)];
        while let Some((from, into)) = pending.pop() {
            if let Some(note) = self.nodes[from.0].note.take() {
                self.note_bytes -= note.bytes();
                self.append_note(into, *note, "\n");
            }
            for child in std::mem::take(&mut self.nodes[from.0].children) {
                if let Some(known) = self.child_by(into, self.step(child)) {
                    pending.push((child, known));
                } else if let Some(arrival) = &mut self.nodes[child.0].arrival {
                    arrival.parent = into;
                    self.nodes[into.0].children.push(child);
                }
            }
        }
    }

    /// Brings `game` to the position at `node`, by undoing steps and playing others. The game may
    /// be anywhere in this tree.
    pub(crate) fn bring_game_to(&self, game: &mut Game, node: NodeId) {
        let steps: Vec<Step> =
            self.path_to(node).into_iter().filter_map(|node| self.step(node)).collect();
        let steps_in_common = game.history().iter().zip(&steps).take_while(|(a, b)| a == b).count();
        game.seek(steps_in_common);
        for step in &steps[steps_in_common..] {
            game.apply(step.seat(), step.action().command()).expect("a game accepted it here");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variations_are_added_once_walked_promoted_and_deleted() {
        let mut game = Game::default();
        game.play_list("b2 a1 c3").unwrap();
        let mut tree = MoveTree::of(&game);
        let main_line = |tree: &MoveTree| {
            tree.line_after(MoveTree::ROOT)
                .map(|node| tree.label(node))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let [first, _, last] = Vec::from_iter(tree.line_after(MoveTree::ROOT))[..] else {
            panic!()
        };

        tree.bring_game_to(&mut game, first);
        game.play_list("b1").unwrap();
        let other = tree.add(first, &game);
        assert_eq!(tree.add(first, &game), other);
        game.play_list("c1").unwrap();
        let deeper = tree.add(other, &game);
        assert_eq!((tree.variation_of(deeper), tree.variation_of(last)), (Some(other), None));

        tree.bring_game_to(&mut game, last);
        assert_eq!(game.move_list(), "b2 a1 c3");
        tree.promote(deeper);
        assert_eq!((main_line(&tree).as_str(), tree.has_variations()), ("b2 b1 c1", true));
        tree.delete(other);
        assert_eq!((main_line(&tree).as_str(), tree.has_variations()), ("b2 a1 c3", false));
    }
}
