//! Plays a file's variations into the tree of its main line, whatever the format.

use super::Record;
use crate::engine::{Game, ListError};
use crate::files::move_tree::{MoveTree, NodeId};

/// The most moves in one game's tree. So many take a few megabytes, and fit in one key of a save.
pub(super) const MOST_NODES: usize = 20_000;

/// A move that is repeated, redone or illegal adds no node, but takes time. Our own files stay below this.
const MOST_TRIES: usize = 4 * MOST_NODES;

/// A tree, and a game that walks about in it. No step takes longer for being deep in the tree.
pub(super) struct VariationBuilder {
    tree: MoveTree,
    game: Game,
    /// The nodes of the game's history.
    path: Vec<NodeId>,
    /// A move after this one would change the main line.
    main_end: NodeId,
    nodes: usize,
    tries: usize,
    is_full: bool,
    first_loss: Option<String>,
}

impl VariationBuilder {
    /// It stands at the end of the main line, which is `game`'s history.
    pub(super) fn new(game: &Game) -> Self {
        let nodes = game.history().len();
        let is_full = nodes > MOST_NODES;
        let game = if is_full { Game::new(game.rules().clone()) } else { game.clone() };
        let tree = MoveTree::of(&game);
        let path: Vec<NodeId> = tree.line_after(MoveTree::ROOT).collect();
        let main_end = path.last().copied().unwrap_or(MoveTree::ROOT);
        Self { tree, game, path, main_end, nodes, tries: 0, is_full, first_loss: None }
    }

    /// The number of steps that lead to where it stands.
    pub(super) fn depth(&self) -> usize {
        self.path.len()
    }

    /// Whether the rest of the variations need not be read.
    pub(super) fn is_full(&self) -> bool {
        self.is_full
    }

    /// Takes back all but `depth` steps, and returns those that it took back.
    pub(super) fn back_to(&mut self, depth: usize) -> Vec<NodeId> {
        let depth = depth.min(self.depth());
        self.game.seek(depth);
        self.path.split_off(depth)
    }

    /// Makes the steps again that [`Self::back_to`] took back from here.
    #[cfg(feature = "chess")]
    pub(super) fn redo(&mut self, nodes: Vec<NodeId>) {
        for step in nodes.iter().filter_map(|&node| self.tree.step(node)) {
            self.game.apply(step.seat(), step.action().command()).expect("it was accepted here");
        }
        self.count_tries(nodes.len());
        self.path.extend(nodes);
    }

    /// Adds the steps that `play` makes, and returns whether the line can go on.
    pub(super) fn play(&mut self, play: impl FnOnce(&mut Game) -> Result<(), ListError>) -> bool {
        self.try_play(play).map_err(|loss| self.note_loss(loss)).is_ok()
    }

    /// The same, but what went wrong is returned and not noted.
    pub(super) fn try_play(
        &mut self,
        play: impl FnOnce(&mut Game) -> Result<(), ListError>,
    ) -> Result<(), String> {
        let played = play(&mut self.game);
        for depth in self.depth()..self.game.history().len() {
            self.game.seek(depth + 1);
            self.add_last_step().inspect_err(|_| self.game.seek(depth))?;
        }
        self.count_tries(usize::from(played.is_err()));
        played.map_err(|flaw| format!("a variation stops at {flaw}"))
    }

    fn add_last_step(&mut self) -> Result<(), String> {
        let parent = self.path.last().copied().unwrap_or(MoveTree::ROOT);
        if parent == self.main_end {
            return Err("a variation that begins after the last move is left out".into());
        }
        let known = self.tree.children(parent).len();
        let node = self.tree.add(parent, &self.game);
        self.nodes += self.tree.children(parent).len() - known;
        self.count_tries(1);
        if self.nodes > MOST_NODES {
            self.is_full = true;
            self.tree.delete(node);
        }
        if self.is_full {
            return Err(too_many());
        }
        self.path.push(node);
        Ok(())
    }

    fn count_tries(&mut self, more: usize) {
        self.tries += more;
        self.is_full |= self.tries > MOST_TRIES;
    }

    /// Notes that a part of the variations is left out. Only the first such part is reported.
    pub(super) fn note_loss(&mut self, loss: String) {
        self.first_loss.get_or_insert(loss);
    }

    pub(super) fn finish(self, record: &mut Record) {
        record.lost_variation = self.is_full.then(too_many).or(self.first_loss);
        record.variations = Some(self.tree).filter(MoveTree::has_variations);
    }
}

fn too_many() -> String {
    format!("a game holds {MOST_NODES} moves with its variations, and the rest are left out")
}

/// Every node but the root, with the number of steps before it. A line comes whole, and then its
/// variations, the latest first.
pub(super) fn depth_first(tree: &MoveTree) -> impl Iterator<Item = (NodeId, usize)> {
    let below = |node, depth| tree.children(node).iter().rev().map(move |&child| (child, depth));
    let mut waiting: Vec<_> = below(MoveTree::ROOT, 0).collect();
    std::iter::from_fn(move || {
        let (node, depth) = waiting.pop()?;
        waiting.extend(below(node, depth + 1));
        Some((node, depth))
    })
}
