//! The general search: minimax with alpha-beta pruning, iterative deepening and a transposition
//! table. It plays any game that has a [`Model`].
//!
//! There are two sides: the seat that searches, and all the others, who are assumed to gang up on
//! it (a "paranoid" search). A score changes sign only when the turn passes from one side to the
//! other, so the same code serves two players and six.
//!
//! The *root* is the position that the search was asked about, and a *node* is any position that it
//! visits. An *estimate* is a score that is not a proven win, loss or draw.

use rand::{Rng, RngExt};

use super::model::{Model, MoveChoice, Scope, Turn, model_of, stop_check_interval};
use super::score::{Bound, DECISIVE, Score, WIN, moved_back, plies_to_end};
use super::transposition::{TableEntry, TranspositionTable};
use crate::bot::interface::{Budget, Interrupted, StopCheck};
use crate::engine::{Game, Move, Seat, Standing, Status, mix};

/// The most plies that the search goes below the root. This bounds its use of the stack.
const LONGEST_LINE: u8 = 120;
/// In a [tactical](Model::is_tactical) game, the depth that a search needs to see a win in one move
/// for either side. The search ignores the clock until it has finished this depth.
const TACTICAL_DEPTH: u8 = 2;
/// After this many nodes, the search obeys the clock even if it hasn't finished [`TACTICAL_DEPTH`].
const TACTICAL_NODES: u64 = 10_000;
/// In a [won ending](Model::is_won_ending), the search goes on deepening past the depth in its
/// settings until it has used this many nodes.
const FINISHING_NODES: u64 = 20_000;
/// The most bytes for the table. A larger one is no help in the time that a move takes.
const MEMORY: usize = 6 << 20;

/// What makes one level's search weaker than another's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchSettings {
    /// How many plies it looks ahead.
    pub(crate) depth: u8,
    /// Whether it follows threats and forced replies beyond `depth` (a quiescence search).
    pub(crate) follows_threats: bool,
    /// Whether it fails to notice what the others threaten.
    pub(crate) careless: bool,
    /// Moves whose estimates are within this much of the best count as equally good.
    pub(crate) tolerance: Score,
    /// Whether it searches harder in a won ending, and doesn't put off a gain such as a promotion.
    pub(crate) finishes: bool,
    /// Whether it stops after one ply when there is only one move. The score then means little.
    pub(crate) skips_only_move: bool,
}

impl SearchSettings {
    /// The strongest play.
    pub(crate) const FULL: Self = Self {
        depth: LONGEST_LINE,
        follows_threats: true,
        careless: false,
        tolerance: 0,
        finishes: true,
        skips_only_move: true,
    };
    /// The settings for a search whose score will be compared with others. No move and no position
    /// gets special treatment.
    pub(crate) const JUDGING: Self = Self { finishes: false, skips_only_move: false, ..Self::FULL };
}

/// What a search concluded.
#[derive(Clone, Debug)]
pub(crate) struct SearchResult {
    /// The moves that seem equally good, best first. There is at least one.
    pub(crate) best: Vec<Move>,
    pub(crate) score: Score,
}

impl SearchResult {
    /// One of the best moves, at random.
    pub(crate) fn pick(&self, rng: &mut impl Rng) -> Move {
        self.best[rng.random_range(..self.best.len())]
    }
}

/// Searches the game's position, unless the game is over.
pub(crate) fn analyse(
    game: &Game,
    settings: SearchSettings,
    budget: &Budget,
) -> Option<SearchResult> {
    search(game, None, settings, budget)
}

/// The score of one legal move, for the seat that makes it.
pub(crate) fn score_move(
    game: &Game,
    mv: Move,
    settings: SearchSettings,
    budget: &Budget,
) -> Option<Score> {
    Some(search(game, Some(mv), settings, budget)?.score)
}

/// Searches the move `only`, or all the moves worth trying if that is `None`.
fn search(
    game: &Game,
    only: Option<Move>,
    mut settings: SearchSettings,
    budget: &Budget,
) -> Option<SearchResult> {
    let stop = StopCheck::new(budget).fork(stop_check_interval(game));
    let (model, root) = model_of(game)?;
    if model.is_tactical() && !settings.careless {
        settings.depth = settings.depth.max(TACTICAL_DEPTH);
        settings.follows_threats = true;
    }
    // Where a turn has several marks, one more ply lets a shallow search see the end of its turn.
    if model.plies_in_a_turn() > 1 {
        settings.depth = settings.depth.saturating_add(1);
    }
    // Each step towards a mate gains so little that any tolerance would hide it.
    let is_finishing = settings.finishes && model.is_won_ending(root.seat);
    if is_finishing {
        settings.tolerance = 0;
    }
    let table = TranspositionTable::new(MEMORY.min(budget.memory() / 4));
    let spare_lists = Vec::new();
    let search =
        AlphaBeta { model, root, settings, stop, table, spare_lists, ply: 0, may_stop: false };
    let least_nodes = if is_finishing { FINISHING_NODES } else { 0 };
    Some(search.run(only, least_nodes))
}

/// What the transposition table holds about a position.
#[derive(Clone, Copy, Default)]
struct SearchEntry {
    /// The distance of a win or a loss is counted from this position, and not from the root.
    score: Score,
    bound: Bound,
    depth: u8,
    best: Option<Move>,
}

impl TableEntry for SearchEntry {
    fn cost(&self) -> u32 {
        self.depth.into()
    }
}

/// The scores that still matter: above `alpha` and below `beta`.
#[derive(Clone, Copy)]
struct Window {
    alpha: Score,
    beta: Score,
}

struct AlphaBeta {
    model: Box<dyn Model>,
    root: Turn,
    settings: SearchSettings,
    stop: StopCheck,
    table: TranspositionTable<SearchEntry>,
    /// Empty move lists, kept so that a node need not allocate one.
    spare_lists: Vec<Vec<Move>>,
    /// How many plies below the root the model's position is.
    ply: u8,
    /// Whether the search has gone deep enough to obey the clock. See [`TACTICAL_DEPTH`].
    may_stop: bool,
}

impl AlphaBeta {
    /// Iterative deepening: searches one ply deeper each time, up to the depth in the settings. It
    /// goes past that depth for as long as it has used fewer than `least_nodes`.
    fn run(mut self, only: Option<Move>, least_nodes: u64) -> SearchResult {
        let mut moves = Vec::from_iter(only);
        let scope = if self.settings.careless { Scope::Careless } else { Scope::Root };
        if only.is_none() {
            self.model.list_moves(self.root, scope, &mut moves);
        }

        let depth_cap =
            self.stop.budget().depth().and_then(|plies| plies.try_into().ok()).unwrap_or(u8::MAX);
        let deepest = if moves.len() == 1 && self.settings.skips_only_move {
            1
        } else {
            depth_cap.clamp(1, LONGEST_LINE)
        };
        let mut result = SearchResult { best: moves[..1].to_vec(), score: 0 };
        for depth in 1..=deepest {
            if depth > self.settings.depth.max(1) && self.stop.nodes() >= least_nodes {
                break;
            }
            self.may_stop = depth > TACTICAL_DEPTH || !self.model.is_tactical();
            if self.search_root(&mut moves, depth, &mut result).is_err() {
                break;
            }
            // Stop once the depth reaches the end of the game. A win that the quiescence search
            // found beyond the depth is not enough, since a deeper search may find a shorter one.
            let plies_to_win_or_loss = plies_to_end(result.score).map(|plies| plies as usize);
            let plies_left = plies_to_win_or_loss.or(self.model.most_plies_left());
            if plies_left.is_some_and(|plies| plies <= depth.into()) {
                break;
            }
        }
        result
    }

    /// Searches each of `moves` to `depth`, sorts them best first, and updates `result`.
    fn search_root(
        &mut self,
        moves: &mut [Move],
        depth: u8,
        result: &mut SearchResult,
    ) -> Result<(), Interrupted> {
        let mut scored: Vec<(Move, Score)> = Vec::with_capacity(moves.len());
        // `top` is the best score so far. A move that reaches `good_enough` counts as its equal.
        let (mut top, mut good_enough) = (-WIN, -WIN);
        for &mv in moves.iter() {
            let bonus =
                if self.settings.finishes { self.model.bonus_for_playing_now(mv) } else { 0 };
            // The window starts just below what the move needs, with its bonus, to be good enough.
            // So every move that counts as best gets an exact score.
            let alpha = good_enough - 1 - if good_enough.abs() < DECISIVE { bonus } else { 0 };
            let window = Window { alpha, beta: WIN };
            let full_window = scored.is_empty();
            let score = self.try_move(self.root, mv, depth, window, full_window)?;
            // Only an estimate gets the bonus. A win, a loss or a draw is worth the same by any
            // move.
            let is_estimate = score != 0 && score.abs() < DECISIVE && score > alpha;
            let score = if is_estimate { score + bonus } else { score };
            if score > top {
                if !scored.is_empty() {
                    // The previous depth's best move was searched first, and this move beats it. It
                    // is recorded at once, in case time runs out before this depth is finished.
                    *result = SearchResult { best: vec![mv], score };
                }
                top = score;
                good_enough =
                    if top.abs() < DECISIVE { top - self.settings.tolerance } else { top };
            }
            scored.push((mv, score));
        }
        // The moves that aren't good enough have only upper bounds, so they keep their old order.
        scored.sort_by_key(|&(_, score)| -score.max(good_enough - 1));
        for (slot, &(mv, _)) in moves.iter_mut().zip(&scored) {
            *slot = mv;
        }
        let equals = scored.iter().take_while(|&&(_, score)| score >= good_enough).count();
        *result = SearchResult { best: moves[..equals].to_vec(), score: top };
        Ok(())
    }

    /// The score of `mv` for the side that makes it.
    ///
    /// This is principal variation search: unless `full_window` is set, a search with a null window
    /// first tests whether the move beats `alpha` at all, since most moves don't.
    fn try_move(
        &mut self,
        turn: Turn,
        mv: Move,
        depth: u8,
        window: Window,
        full_window: bool,
    ) -> Result<Score, Interrupted> {
        let outcome = self.model.play(turn.seat, mv);
        let standing = turn.standing.after_move(turn.seat, outcome);
        let depth = depth.saturating_sub(1);
        self.ply += 1;
        let null_window = Window { beta: window.alpha + 1, ..window };
        let first_window = if full_window { window } else { null_window };
        let mut score = self.value_for(turn.seat, standing, depth, first_window)?;
        if score >= first_window.beta && score < window.beta {
            score = self.value_for(turn.seat, standing, depth, window)?;
        }
        self.ply -= 1;
        self.model.undo(turn.seat, mv);
        Ok(score)
    }

    /// The position's value for the side of `viewer`, whoever is to move. The game may be over.
    fn value_for(
        &mut self,
        viewer: Seat,
        standing: Standing,
        depth: u8,
        window: Window,
    ) -> Result<Score, Interrupted> {
        // What a win of the searching seat is worth to `viewer`.
        let win = (WIN - Score::from(self.ply)) * self.sign(viewer);
        match standing.status {
            _ if !standing.playing.contains(self.root.seat) => Ok(-win),
            Status::Won { seat, .. } => Ok(win * self.sign(seat)),
            Status::Drawn(_) => Ok(0),
            Status::Turn(seat) if self.sign(seat) == self.sign(viewer) => {
                self.value(Turn { seat, standing }, depth, window)
            }
            Status::Turn(seat) => {
                let flipped = Window { alpha: -window.beta, beta: -window.alpha };
                Ok(-self.value(Turn { seat, standing }, depth, flipped)?)
            }
        }
    }

    /// The position's value for the side to move: exact inside the window, a bound outside it.
    fn value(&mut self, turn: Turn, depth: u8, window: Window) -> Result<Score, Interrupted> {
        if self.stop.count_node().is_err() && (self.may_stop || self.stop.nodes() > TACTICAL_NODES)
        {
            return Err(Interrupted);
        }
        if self.model.is_dead_draw() {
            return Ok(0);
        }
        if self.ply >= LONGEST_LINE || (depth == 0 && !self.settings.follows_threats) {
            return Ok(self.estimate(turn));
        }

        let key = self.model.position().hash() ^ mix(!turn.standing.key());
        let stored = if depth > 0 { self.table.get(key) } else { None };
        if let Some(score) = stored.and_then(|entry| self.stored_score(entry, depth, window)) {
            return Ok(score);
        }

        let (score, best) =
            self.search_moves(turn, depth, window, stored.and_then(|entry| entry.best))?;
        // Quiescence nodes, at depth 0, are not stored.
        if depth > 0 && best.is_some() {
            let bound = Bound::of(score, window.alpha, window.beta);
            // The entry counts the distance to a win from this position, and not from the root.
            let score = moved_back(score, -Score::from(self.ply));
            self.table.put(key, SearchEntry { score, bound, depth, best });
        }
        Ok(score)
    }

    /// Searches the position's moves, `table_move` first, and returns the best score and move.
    /// There is no move if the mover does best to keep the estimate ("stand pat").
    fn search_moves(
        &mut self,
        turn: Turn,
        depth: u8,
        mut window: Window,
        table_move: Option<Move>,
    ) -> Result<(Score, Option<Move>), Interrupted> {
        let mut moves = self.spare_lists.pop().unwrap_or_default();
        let scope = if depth == 0 { Scope::Quiescence } else { Scope::Inner };
        let choice = self.model.list_moves(turn, scope, &mut moves);
        if let Some(place) = moves.iter().position(|&mv| Some(mv) == table_move) {
            moves[..=place].rotate_right(1);
        }

        let mut best_score =
            if choice == MoveChoice::Optional { self.estimate(turn) } else { -WIN };
        let mut best_move = None;
        for (tried, &mv) in moves.iter().enumerate() {
            window.alpha = window.alpha.max(best_score);
            if window.alpha >= window.beta {
                break;
            }
            let full_window = tried == 0 || depth == 0;
            let score = self.try_move(turn, mv, depth, window, full_window)?;
            if score > best_score {
                (best_score, best_move) = (score, Some(mv));
            }
        }
        moves.clear();
        self.spare_lists.push(moves);
        Ok((best_score, best_move))
    }

    /// The score in a table entry, if that makes a search to `depth` in `window` unnecessary.
    fn stored_score(&self, entry: SearchEntry, depth: u8, window: Window) -> Option<Score> {
        let score = moved_back(entry.score, self.ply.into());
        let settles =
            entry.bound == Bound::Exact || entry.bound.is_outside(score, window.alpha, window.beta);
        (entry.depth >= depth && settles).then_some(score)
    }

    /// The model's estimate for the side to move, kept below the score of any win.
    fn estimate(&self, turn: Turn) -> Score {
        self.model.estimate(self.root.seat, turn).clamp(1 - DECISIVE, DECISIVE - 1)
            * self.sign(turn.seat)
    }

    /// 1 for the searching seat, and −1 for the others.
    fn sign(&self, seat: Seat) -> Score {
        if seat == self.root.seat { 1 } else { -1 }
    }
}
