//! Minimax with alpha-beta pruning, iterative deepening and a transposition table.
//!
//! There are two sides: the seat that searches, and all the others, who are assumed to gang up
//! on it. A score changes sign only when the turn passes from one side to the other, so the same
//! code serves two players and six.

use rand::{Rng, RngExt};

use super::model::{Choice, Model, Scope, Turn, model_of, stop_check_interval};
use super::score::{Bound, DECISIVE, Score, WIN, moved_back, plies_to_end};
use super::transposition::{TableEntry, TranspositionTable};
use crate::bot::interface::{Budget, Interrupted, StopCheck};
use crate::engine::{Game, Move, Seat, Standing, Status, mix};

/// No line is followed further, which bounds the stack.
const LONGEST_LINE: u8 = 120;
/// The depth that a tactical game needs to take a win and to prevent one. The search ignores the
/// clock until it has finished this depth, or has used [`TACTICAL_NODES`].
const TACTICAL_DEPTH: u8 = 2;
const TACTICAL_NODES: u64 = 10_000;
/// In a won ending, the search goes beyond its depth until it has used this many nodes.
const FINISHING_NODES: u64 = 20_000;
/// A larger table is no help in the time that a move takes.
const MEMORY: usize = 6 << 20;

/// What makes one level's search weaker than another's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SearchSettings {
    pub(crate) depth: u8,
    /// Whether it follows threats and forced replies beyond that depth.
    pub(crate) follows_threats: bool,
    /// Whether it fails to notice what the others threaten.
    pub(crate) careless: bool,
    /// Moves whose estimates are this close to the best seem just as good.
    pub(crate) tolerance: Score,
    /// Whether it takes the trouble to finish a game that is as good as won.
    pub(crate) finishes: bool,
    /// Whether it gives an only move at once, with a score that means little.
    pub(crate) hurries: bool,
}

impl SearchSettings {
    pub(crate) const FULL: Self = Self {
        depth: LONGEST_LINE,
        follows_threats: true,
        careless: false,
        tolerance: 0,
        finishes: true,
        hurries: true,
    };
    /// Every move and position gets the same search, so that the scores can be compared.
    pub(crate) const JUDGING: Self = Self { finishes: false, hurries: false, ..Self::FULL };
}

/// What a search concluded.
#[derive(Clone, Debug)]
pub(crate) struct Analysis {
    /// The moves that seem equally good, best first. There is at least one.
    pub(crate) best: Vec<Move>,
    pub(crate) score: Score,
}

impl Analysis {
    /// Any one of the best moves.
    pub(crate) fn pick(&self, rng: &mut impl Rng) -> Move {
        self.best[rng.random_range(..self.best.len())]
    }
}

/// Searches the game's position, unless the game is over.
pub(crate) fn analyse(game: &Game, settings: SearchSettings, budget: &Budget) -> Option<Analysis> {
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

fn search(
    game: &Game,
    only: Option<Move>,
    mut settings: SearchSettings,
    budget: &Budget,
) -> Option<Analysis> {
    let stop = StopCheck::new(budget).fork(stop_check_interval(game));
    let (model, root) = model_of(game)?;
    if model.is_tactical() && !settings.careless {
        settings.depth = settings.depth.max(TACTICAL_DEPTH);
        settings.follows_threats = true;
    }
    // A level looks as far ahead in long turns as in short ones, within reason.
    settings.depth = settings.depth.saturating_add(model.plies_in_a_turn().min(2) - 1);
    // The steps towards a mate are too small for any tolerance, and too many for a shallow search.
    let is_finishing = settings.finishes && model.is_won_ending(root.seat);
    if is_finishing {
        settings.tolerance = 0;
    }
    let (table, spare) = (TranspositionTable::new(MEMORY.min(budget.memory() / 4)), Vec::new());
    let search = AlphaBeta { model, root, settings, stop, table, spare, ply: 0, may_stop: false };
    Some(search.run(only, if is_finishing { FINISHING_NODES } else { 0 }))
}

#[derive(Clone, Copy, Default)]
struct SearchEntry {
    /// A win's distance counts from the entry's own position.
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
    /// Move lists that are free for reuse.
    spare: Vec<Vec<Move>>,
    ply: u8,
    may_stop: bool,
}

impl AlphaBeta {
    /// Deepens as far as the settings say, and further while it has used under `least_nodes`.
    fn run(mut self, only: Option<Move>, least_nodes: u64) -> Analysis {
        let mut moves = Vec::from_iter(only);
        let scope = if self.settings.careless { Scope::Careless } else { Scope::Root };
        if only.is_none() {
            self.model.options(self.root, scope, &mut moves);
        }

        let cap =
            self.stop.budget().depth().and_then(|plies| plies.try_into().ok()).unwrap_or(u8::MAX);
        let deepest =
            if moves.len() == 1 && self.settings.hurries { 1 } else { cap.clamp(1, LONGEST_LINE) };
        let mut analysis = Analysis { best: moves[..1].to_vec(), score: 0 };
        for depth in 1..=deepest {
            if depth > self.settings.depth.max(1) && self.stop.nodes() >= least_nodes {
                break;
            }
            self.may_stop = depth > TACTICAL_DEPTH || !self.model.is_tactical();
            if self.search_root(&mut moves, depth, &mut analysis).is_err() {
                break;
            }
            // A forced line may end beyond the depth, and then a shorter one may yet be found.
            let to_end = plies_to_end(analysis.score).map(|plies| plies as usize);
            if to_end.or(self.model.most_plies_left()).is_some_and(|plies| plies <= depth.into()) {
                break;
            }
        }
        analysis
    }

    /// One iteration: sorts `moves`, best first, and revises the analysis.
    fn search_root(
        &mut self,
        moves: &mut [Move],
        depth: u8,
        analysis: &mut Analysis,
    ) -> Result<(), Interrupted> {
        let mut scored: Vec<(Move, Score)> = Vec::with_capacity(moves.len());
        let (mut top, mut good_enough) = (-WIN, -WIN);
        for &mv in moves.iter() {
            // The window starts just below `good_enough`, so that equal moves get exact scores.
            let bonus = if self.settings.finishes { self.model.urgency(mv) } else { 0 };
            let alpha = good_enough - 1 - if good_enough.abs() < DECISIVE { bonus } else { 0 };
            let window = Window { alpha, beta: WIN };
            let score = self.try_move(self.root, mv, depth, window, scored.is_empty())?;
            // A result, whether a win, a loss or a draw, is worth the same by any move.
            let is_estimate = score != 0 && score.abs() < DECISIVE && score > alpha;
            let score = if is_estimate { score + bonus } else { score };
            if score > top {
                if !scored.is_empty() {
                    // It beats the last iteration's choice, so it stands even if time runs out.
                    *analysis = Analysis { best: vec![mv], score };
                }
                top = score;
                good_enough =
                    if top.abs() < DECISIVE { top - self.settings.tolerance } else { top };
            }
            scored.push((mv, score));
        }
        scored.sort_by_key(|&(_, score)| -score.max(good_enough - 1));
        for (slot, &(mv, _)) in moves.iter_mut().zip(&scored) {
            *slot = mv;
        }
        let equals = scored.iter().take_while(|&&(_, score)| score >= good_enough).count();
        *analysis = Analysis { best: moves[..equals].to_vec(), score: top };
        Ok(())
    }

    /// The score of `mv` for the side that makes it. Without `full_window`, it first tests in the
    /// narrowest window whether the move beats `alpha` at all, since most moves don't.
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
        let first = if full_window { window } else { Window { beta: window.alpha + 1, ..window } };
        let mut score = self.value_for(turn.seat, standing, depth, first)?;
        if score >= first.beta && score < window.beta {
            score = self.value_for(turn.seat, standing, depth, window)?;
        }
        self.ply -= 1;
        self.model.undo(turn.seat, mv);
        Ok(score)
    }

    /// The position's value for the side of `viewer`, whoever is to move.
    fn value_for(
        &mut self,
        viewer: Seat,
        standing: Standing,
        depth: u8,
        window: Window,
    ) -> Result<Score, Interrupted> {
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
        let known = if depth > 0 { self.table.get(key) } else { None };
        if let Some(score) = known.and_then(|entry| self.reuse(entry, depth, window)) {
            return Ok(score);
        }

        let (score, best) =
            self.best_of(turn, depth, window, known.and_then(|entry| entry.best))?;
        if depth > 0 && best.is_some() {
            let bound = Bound::of(score, window.alpha, window.beta);
            let score = moved_back(score, -Score::from(self.ply));
            self.table.put(key, SearchEntry { score, bound, depth, best });
        }
        Ok(score)
    }

    fn best_of(
        &mut self,
        turn: Turn,
        depth: u8,
        mut window: Window,
        table_move: Option<Move>,
    ) -> Result<(Score, Option<Move>), Interrupted> {
        let mut moves = self.spare.pop().unwrap_or_default();
        let scope = if depth == 0 { Scope::Quiescence } else { Scope::Inner };
        let choice = self.model.options(turn, scope, &mut moves);
        if let Some(place) = moves.iter().position(|&mv| Some(mv) == table_move) {
            moves[..=place].rotate_right(1);
        }

        let mut best = (if choice == Choice::Optional { self.estimate(turn) } else { -WIN }, None);
        for (tried, &mv) in moves.iter().enumerate() {
            window.alpha = window.alpha.max(best.0);
            if window.alpha >= window.beta {
                break;
            }
            let score = self.try_move(turn, mv, depth, window, tried == 0 || depth == 0)?;
            if score > best.0 {
                best = (score, Some(mv));
            }
        }
        moves.clear();
        self.spare.push(moves);
        Ok(best)
    }

    fn reuse(&self, entry: SearchEntry, depth: u8, window: Window) -> Option<Score> {
        let score = moved_back(entry.score, self.ply.into());
        let settles =
            entry.bound == Bound::Exact || entry.bound.is_outside(score, window.alpha, window.beta);
        (entry.depth >= depth && settles).then_some(score)
    }

    fn estimate(&self, turn: Turn) -> Score {
        self.model.estimate(self.root.seat, turn).clamp(1 - DECISIVE, DECISIVE - 1)
            * self.sign(turn.seat)
    }

    fn sign(&self, seat: Seat) -> Score {
        if seat == self.root.seat { 1 } else { -1 }
    }
}
