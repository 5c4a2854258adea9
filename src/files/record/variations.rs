//! Builds a game's tree from the variations and notes in a file, whatever its format.

use super::Record;
use crate::engine::{Game, ListError};
use crate::files::move_tree::{MoveTree, NodeId};
use crate::files::note::Note;

/// The most steps in one game's tree. A tree of this size takes a few megabytes, and fits within
/// the size limit for one key of a save.
pub(crate) const MOST_NODES: usize = 20_000;

/// The most steps that are tried while one game's variations are read. A step that is repeated,
/// redone or illegal adds no node, but still takes time. Our own files never reach this limit.
const MOST_TRIES: usize = 4 * MOST_NODES;

/// Adds variations to a main line, with a `Game` that checks each step.
///
/// The builder is always at one position of the tree. A reader moves it back with
/// [`Self::back_to`], and plays a variation from there with [`Self::play`]. Adding a step takes
/// the same time at any depth.
pub(super) struct VariationBuilder {
    tree: MoveTree,
    /// The game at the current position.
    game: Game,
    /// The nodes from the first move to the current position.
    path: Vec<NodeId>,
    /// The last node of the main line. Nothing may be added after it, since that would make the
    /// main line longer.
    main_end: NodeId,
    /// A second node for the step of `main_end`, from which variations go on in its place.
    repeated_end: Option<NodeId>,
    /// The number of steps in the tree.
    node_count: usize,
    /// The number of steps that have been played or tried.
    tries: usize,
    /// Whether [`MOST_NODES`] or [`MOST_TRIES`] has been exceeded.
    is_full: bool,
    /// A message about the first part of the variations that had to be left out.
    first_loss: Option<String>,
    /// In a variation that has no step yet, what has been written to introduce it.
    introduction: Option<Note>,
}

impl VariationBuilder {
    /// Starts at the end of the main line, which is the history of `game`.
    pub(super) fn new(game: &Game) -> Self {
        let node_count = game.history().len();
        let is_full = node_count > MOST_NODES;
        // If the main line alone is too long, no variation is kept, so it need not be copied.
        let game = if is_full { Game::new(game.rules().clone()) } else { game.clone() };
        let tree = MoveTree::of(&game);
        let path: Vec<NodeId> = tree.line_after(MoveTree::ROOT).collect();
        let main_end = path.last().copied().unwrap_or(MoveTree::ROOT);
        let (repeated_end, first_loss, introduction) = (None, None, None);
        Self {
            tree,
            game,
            path,
            main_end,
            repeated_end,
            node_count,
            tries: 0,
            is_full,
            first_loss,
            introduction,
        }
    }

    /// The number of steps that lead to the current position.
    pub(super) fn depth(&self) -> usize {
        self.path.len()
    }

    /// Whether a limit has been reached, so that the remaining variations need not be read.
    pub(super) fn is_full(&self) -> bool {
        self.is_full
    }

    /// Says that a variation begins here, so that a note before its first step introduces it.
    pub(super) fn begin_variation(&mut self) {
        self.introduction.get_or_insert_default();
    }

    /// Adds a note on the current position. `separator` goes between two comments.
    pub(super) fn annotate(&mut self, note: Note, separator: &str) {
        match &mut self.introduction {
            Some(introduction) => introduction.append(note, separator),
            None => self.annotate_after(self.depth(), note, separator),
        }
    }

    /// Adds a note on the position after the first `depth` steps of the current line.
    pub(super) fn annotate_after(&mut self, depth: usize, note: Note, separator: &str) {
        let node = depth
            .checked_sub(1)
            .map_or(Some(MoveTree::ROOT), |index| self.path.get(index).copied());
        match node.map(|node| self.tree.add_note(node, note, separator)) {
            Some(Ok(())) => {}
            Some(Err(limit)) => self.note_loss(format!("{limit}, and the rest are left out")),
            None => {
                self.note_loss(format!("a note follows move {depth} of a line that is shorter"))
            }
        }
    }

    /// Takes back all but the first `depth` steps, and returns the nodes that it took back.
    pub(super) fn back_to(&mut self, depth: usize) -> Vec<NodeId> {
        // A variation that has only words is a remark on the position where it branches off.
        if let Some(remark) = self.introduction.take() {
            self.annotate(remark, "\n");
        }
        let depth = depth.min(self.depth());
        self.game.seek(depth);
        self.path.split_off(depth)
    }

    /// Plays again the nodes that [`Self::back_to`] returned when it came to this position.
    #[cfg(feature = "chess")]
    pub(super) fn redo(&mut self, nodes: Vec<NodeId>) {
        for step in nodes.iter().filter_map(|&node| self.tree.step(node)) {
            let applied = self.game.apply(step.seat(), step.action().command());
            applied.expect("it was accepted here");
        }
        self.count_tries(nodes.len());
        self.path.extend(nodes);
    }

    /// Calls `play` to make steps in the game, and adds those steps to the tree. If a step fails,
    /// the reason goes to [`Self::note_loss`]. Returns whether the variation can go on.
    pub(super) fn play(&mut self, play: impl FnOnce(&mut Game) -> Result<(), ListError>) -> bool {
        self.try_play(play).map_err(|loss| self.note_loss(loss)).is_ok()
    }

    /// Does what [`Self::play`] does, but returns the reason for a failure to the caller.
    pub(super) fn try_play(
        &mut self,
        play: impl FnOnce(&mut Game) -> Result<(), ListError>,
    ) -> Result<(), String> {
        let played = play(&mut self.game);
        // The tree takes only a game's latest step, so go through the new steps one at a time.
        for depth in self.depth()..self.game.history().len() {
            self.game.seek(depth + 1);
            self.add_last_step().inspect_err(|_| self.game.seek(depth))?;
        }
        if played.is_err() {
            self.count_tries(1);
        }
        played.map_err(|flaw| format!("a variation stops at {flaw}"))
    }

    fn add_last_step(&mut self) -> Result<(), String> {
        let mut parent = self.path.last().copied().unwrap_or(MoveTree::ROOT);
        if parent == self.main_end {
            parent = self.go_to_repeated_end()?;
        }
        let children_before = self.tree.children(parent).len();
        let node = self.tree.add(parent, &self.game);
        // The tree may have had this step already, and then it has not grown.
        self.node_count += self.tree.children(parent).len() - children_before;
        self.count_tries(1);
        if self.node_count > MOST_NODES {
            self.is_full = true;
            self.tree.delete(node);
        }
        if self.is_full {
            return Err(too_many_moves());
        }
        self.path.push(node);
        if let Some(mut note) = self.introduction.take() {
            note.lead_in = std::mem::take(&mut note.comment);
            self.annotate(note, "\n");
        }
        Ok(())
    }

    /// Moves from the main line's last node to its repeat, which is added if there is none yet.
    fn go_to_repeated_end(&mut self) -> Result<NodeId, String> {
        if self.repeated_end.is_none() {
            // The repeat is of no use without room for a step after it.
            self.is_full |= self.node_count + 2 > MOST_NODES;
            if self.is_full {
                return Err(too_many_moves());
            }
            self.repeated_end = self.tree.add_repeat(self.main_end);
            self.node_count += 1;
        }
        let repeat = self.repeated_end.ok_or("a game with no moves can't hold a variation")?;
        self.path.pop();
        self.path.push(repeat);
        Ok(repeat)
    }

    fn count_tries(&mut self, more: usize) {
        self.tries += more;
        self.is_full |= self.tries > MOST_TRIES;
    }

    /// Notes that a part of the variations is left out. Only the first such part is reported.
    pub(super) fn note_loss(&mut self, loss: String) {
        self.first_loss.get_or_insert(loss);
    }

    /// Gives `record` the tree, and the reason why anything was left out.
    pub(super) fn finish(mut self, record: &mut Record) {
        self.back_to(self.depth());
        let loss = if self.is_full { Some(too_many_moves()) } else { self.first_loss };
        record.lost_analysis = record.lost_analysis.take().or(loss);
        record.analysis = Some(self.tree).filter(MoveTree::has_analysis);
    }
}

fn too_many_moves() -> String {
    format!("a game holds {MOST_NODES} moves with its variations, and the rest are left out")
}

/// Visits every node but the root, and gives the number of steps before each. A whole line comes
/// first, and then its variations, beginning with those that branch off last.
pub(super) fn depth_first(tree: &MoveTree) -> impl Iterator<Item = (NodeId, usize)> {
    // The children are stacked in reverse, so that the first child is popped first.
    let children_of =
        |node, depth| tree.children(node).iter().rev().map(move |&child| (child, depth));
    let mut stack: Vec<_> = children_of(MoveTree::ROOT, 0).collect();
    std::iter::from_fn(move || {
        let (node, depth) = stack.pop()?;
        stack.extend(children_of(node, depth + 1));
        Some((node, depth))
    })
}
