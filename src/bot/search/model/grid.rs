//! The [`Model`] of a plain grid game, in which seats take turns to add one mark of their own.
//!
//! It sees the board as [winning sets](crate::bot::search::winning_sets): the places where a line
//! or a shape could be made. A *threat* is a set that lacks only one mark, and a *fork* makes two.

use std::cmp::Reverse;

use super::interface::{Model, MoveChoice, Remark, Scope, Turn};
use super::set_counts::SetCounts;
use crate::bot::search::score::Score;
use crate::engine::{Cell, Grid, GridRules, Move, Outcome, Position, Seat};

/// If a position has at most this many moves, all of them are searched, so that small boards are
/// played perfectly. If the root has more, only its best `FEW_MOVES` are searched.
const FEW_MOVES: usize = 30;
/// If a position below the root has more than [`FEW_MOVES`], only this many of them are searched.
const SHORTLIST: usize = 12;

pub(super) struct GridModel {
    grid: Grid,
    sets: SetCounts,
    /// Every mark on the board, the latest last.
    marks: Vec<(Cell, Seat)>,
    gravity: bool,
    misere: bool,
    /// A buffer for [`Self::keep_best`], kept so that a node need not allocate one.
    ranked: Vec<(Reverse<Score>, u16, Cell)>,
}

impl GridModel {
    pub(super) fn new(grid: &Grid) -> Self {
        // Proofs and hints rest on this model. It assumes that a move adds one mark of the mover's,
        // that marks stay, and that every seat wins by the same sets. Every field is named, so that
        // a new rule fails to compile until someone has checked that it keeps these assumptions.
        let &GridRules { size, players: _, gravity, misere, win: _, variations: _ } = grid.rules();
        let marks: Vec<_> =
            size.cells().filter_map(|cell| Some((cell, grid.mark(cell)?.seat()))).collect();
        let sets = SetCounts::new(grid.rules(), &marks);
        Self { grid: grid.clone(), sets, marks, gravity, misere, ranked: Vec::new() }
    }

    /// Cuts `moves` down to those that complete a set for `seat`, if there are any. Returns whether
    /// there are.
    fn keep_completions(&self, seat: Seat, moves: &mut Vec<Move>) -> bool {
        let completes = |mv: &Move| self.sets.completes(mv.cell(), seat);
        let found = self.sets.has_threat(seat) && moves.iter().any(completes);
        if found {
            moves.retain(completes);
        }
        found
    }

    /// How promising a move on `cell` is. Building one's own sets counts a little more than
    /// blocking the rivals'.
    fn rank(&self, turn: Turn, cell: Cell) -> Score {
        // Subtracted from a move's rank to put it behind all others.
        const RANK_LAST: Score = 100_000_000;
        let own = self.sets.cell_worth(cell, turn.seat);
        let theirs: Score =
            turn.rivals_of(turn.seat).map(|seat| self.sets.cell_worth(cell, seat)).sum();
        if self.misere {
            // Building one's own sets is bad here. So is taking a cell in a rival's sets, since the
            // rival might otherwise be forced to take it.
            return -own - theirs - RANK_LAST * Score::from(self.sets.completes(cell, turn.seat));
        }
        own + own / 4 + theirs
    }

    /// Under gravity, drops the moves that let `rival` win on top of them, unless all do.
    fn drop_moves_under_threat(&self, rival: Seat, moves: &mut Vec<Move>) {
        let is_safe = |mv: &Move| {
            let above = self.grid.size().shift(mv.cell(), (0, 1));
            above.is_none_or(|above| !self.sets.completes(above, rival))
        };
        if self.gravity && moves.iter().any(is_safe) {
            moves.retain(is_safe);
        }
    }

    /// Sorts `moves` best first, and keeps at most `most`. Among equals, those near the centre come
    /// first.
    fn keep_best(&mut self, turn: Turn, moves: &mut Vec<Move>, most: usize) {
        let centre = self.grid.size().centre();
        let mut ranked = std::mem::take(&mut self.ranked);
        ranked.extend(moves.drain(..).map(Move::cell).map(|cell| {
            let distance =
                cell.column().abs_diff(centre.column()) + cell.row().abs_diff(centre.row());
            (Reverse(self.rank(turn, cell)), u16::from(distance), cell)
        }));
        if ranked.len() > most {
            ranked.select_nth_unstable(most);
            ranked.truncate(most);
        }
        ranked.sort_unstable();
        moves.extend(ranked.drain(..).map(|(_, _, cell)| Move::at(cell)));
        self.ranked = ranked;
    }

    /// How many winning moves `seat` would have next, after its mark on `cell`.
    fn threats_after(&mut self, seat: Seat, cell: Cell) -> usize {
        let mut moves = Vec::new();
        self.play(seat, Move::at(cell));
        self.grid.moves(&mut moves);
        let threats = moves.iter().filter(|mv| self.sets.completes(mv.cell(), seat)).count();
        self.undo(seat, Move::at(cell));
        threats
    }

    /// Describes a move that neither makes nor stops a threat, by the fullest set through its cell.
    fn quiet_remark(&self, turn: Turn, cell: Cell) -> String {
        let most_marks = |seat| self.sets.through(cell, seat).max_by_key(|set| set.marks);
        let rivals = turn.rivals_of(turn.seat).filter_map(|seat| Some((seat, most_marks(seat)?)));
        let rival = rivals.max_by_key(|(_, set)| set.marks);
        let own = most_marks(turn.seat);
        match (own, rival) {
            (own, Some((seat, set))) if own.as_ref().is_none_or(|own| own.marks < set.marks) => {
                let side = self.grid.rules().side_name(seat);
                match set.marks {
                    3 => format!("blocks {side}'s three"),
                    _ => format!("gets in the way of {side}'s {}", set.pattern.name),
                }
            }
            (Some(set), _) if set.marks > 0 => format!("builds on your {}", set.pattern.name),
            (Some(_), _) => match self.sets.through(cell, turn.seat).count() {
                1 => "starts on one way to win".to_string(),
                ways => format!("starts on {ways} ways to win"),
            },
            (None, _) => "fills a cell that nobody can win with".to_string(),
        }
    }
}

impl Model for GridModel {
    fn play(&mut self, seat: Seat, mv: Move) -> Outcome {
        self.sets.place(mv.cell(), seat);
        self.marks.push((mv.cell(), seat));
        self.grid.play(seat, mv)
    }

    fn undo(&mut self, seat: Seat, mv: Move) {
        self.sets.remove(mv.cell(), seat);
        self.marks.pop();
        self.grid.undo(seat, mv);
    }

    fn position(&mut self) -> &mut dyn Position {
        &mut self.grid
    }

    fn list_moves(&mut self, turn: Turn, scope: Scope, moves: &mut Vec<Move>) -> MoveChoice {
        let (me, next) = (turn.seat, turn.next_seat());
        let has_threats = !self.misere && (self.sets.has_threat(me) || self.sets.has_threat(next));
        if scope == Scope::Quiescence && !has_threats {
            return MoveChoice::Optional;
        }
        self.grid.moves(moves);
        // If the mover can win, only the wins are listed.
        let mut is_forced = has_threats && self.keep_completions(me, moves);
        if has_threats && !is_forced {
            let is_block = |mv: &Move| self.sets.completes(mv.cell(), next);
            // A careless bot doesn't block, unless all its moves are blocks.
            if scope == Scope::Careless && !moves.iter().all(is_block) {
                moves.retain(|mv| !is_block(mv));
            } else {
                // Only blocks are listed, so that a bot blocks even when it is lost.
                is_forced = self.keep_completions(next, moves);
                self.drop_moves_under_threat(next, moves);
            }
        }
        if scope == Scope::Quiescence && !is_forced {
            moves.clear();
            return MoveChoice::Optional;
        }
        let most = match scope {
            Scope::Proof => usize::MAX,
            Scope::Inner if !is_forced && moves.len() > FEW_MOVES => SHORTLIST,
            _ => FEW_MOVES,
        };
        self.keep_best(turn, moves, most);
        MoveChoice::Required
    }

    fn moves_within(&self, turn: Turn, attacker: Seat, plies: usize, moves: &mut Vec<Move>) {
        // Under gravity or misère, even a mark that is far from every set can change the result.
        if !self.gravity && !self.misere {
            self.relevant_moves(turn, attacker, plies, moves);
        }
    }

    fn estimate(&self, me: Seat, turn: Turn) -> Score {
        let rival_count = turn.standing.playing.len() as Score - 1;
        let rivals_mean: Score =
            turn.rivals_of(me).map(|seat| self.sets.worth(seat) / rival_count).sum();
        let advantage = self.sets.worth(me) - rivals_mean;
        if self.misere { -advantage } else { advantage }
    }

    fn remark(&mut self, turn: Turn, mv: Move) -> Remark {
        let (me, cell) = (turn.seat, mv.cell());
        if self.misere {
            return Remark::Quiet(match self.sets.completes(cell, me) {
                true => "puts you out of the game".to_string(),
                false => "keeps you in the game".to_string(),
            });
        }
        // If the move blocks several rivals, the one who moves next is named.
        for rival in [turn.next_seat()].into_iter().chain(turn.rivals_of(me)) {
            if let Some(set) = self.sets.through(cell, rival).find(|set| set.missing == 1) {
                let side = self.grid.rules().side_name(rival);
                return Remark::Urgent(format!("blocks {side}'s {}", set.pattern.name));
            }
        }
        let rival = turn.next_seat();
        let is_new_threat = self.sets.through(cell, me).any(|set| set.missing == 2);
        // A threat counts only if the board has room for the move that would carry it out.
        let (seats, free_cells) = (turn.standing.playing.len() as usize, self.grid.free_cells());
        let threats = if free_cells > seats { self.threats_after(me, cell) } else { 0 };
        match threats {
            2.. if is_new_threat => Remark::Strong("makes a fork".to_string()),
            1.. => Remark::Quiet("threatens to win next move".to_string()),
            // The rival, who has no threat yet, could have made a fork on this cell.
            0 if free_cells > seats + 1
                && self.threats_after(rival, cell) >= 2
                && !self.sets.has_threat(rival) =>
            {
                let side = self.grid.rules().side_name(rival);
                Remark::Quiet(match self.sets.through(cell, rival).map(|set| set.marks).max() {
                    Some(3) => format!("blocks {side}'s three"),
                    _ => format!("takes the cell where {side} could fork"),
                })
            }
            0 => Remark::Quiet(self.quiet_remark(turn, cell)),
        }
    }

    fn most_plies_left(&self) -> Option<usize> {
        Some(if self.is_dead_draw() { 0 } else { self.grid.free_cells() })
    }

    fn is_dead_draw(&self) -> bool {
        self.sets.has_no_live_set()
    }
}

/// The moves that can matter to a win within a few plies. They keep proofs on large boards short.
///
/// In a few plies, a seat can fill only the sets that it has already begun. Moves on the cells
/// outside those sets all have the same result, so only one of them needs to be searched.
impl GridModel {
    /// Implements [`Model::moves_within`].
    fn relevant_moves(&self, turn: Turn, attacker: Seat, plies: usize, moves: &mut Vec<Move>) {
        let attacks = turn.seat == attacker;
        let attacker_turns = (plies + usize::from(attacks)) / 2;
        // With that many turns the attacker could fill an empty set, so any cell may matter.
        if attacker_turns >= self.sets.smallest_set() {
            return;
        }
        // Only the defender's turns before the attacker's last one count.
        let defender_turns = attacker_turns - usize::from(attacks);
        let defender = if attacks { turn.next_seat() } else { turn.seat };
        // The relevant cells, each with a weight. The heaviest will be tried first.
        let mut cells = Vec::new();
        let attacker_win = self.add_relevant_cells(attacker, attacker_turns, &mut cells);
        // If the attacker has no set that it can fill in time, the defender's sets don't matter.
        let defender_win = if cells.is_empty() {
            None
        } else {
            self.add_relevant_cells(defender, defender_turns, &mut cells)
        };

        // The mover takes its own winning cell if it has one, and otherwise blocks its opponent's.
        let forced =
            if attacks { attacker_win.or(defender_win) } else { defender_win.or(attacker_win) };
        if let Some(forced) = forced {
            return moves.push(Move::at(forced));
        }
        // Merge the entries for each cell, and add up their weights.
        cells.sort_unstable_by_key(|&(cell, _)| cell);
        cells.dedup_by(|(cell, weight), (kept, sum)| {
            *sum += if cell == kept { *weight } else { 0 };
            cell == kept
        });
        let is_unlisted =
            |cell: &Cell| cells.binary_search_by_key(cell, |&(cell, _)| cell).is_err();
        let irrelevant =
            self.grid.size().cells().find(|cell| self.is_free(*cell) && is_unlisted(cell));
        cells.sort_by_key(|&(_, weight)| Reverse(weight));
        moves.extend(cells.into_iter().map(|(cell, _)| cell).chain(irrelevant).map(Move::at));
    }

    /// For each set that `seat` could complete in `turns` moves, adds its free cells to `cells`,
    /// and the free cells that would make an exact line too long. Returns a cell that completes a
    /// set at once, if there is one.
    fn add_relevant_cells(
        &self,
        seat: Seat,
        turns: usize,
        cells: &mut Vec<(Cell, u32)>,
    ) -> Option<Cell> {
        let mut win = None;
        for &(mark, _) in self.marks.iter().filter(|&&(_, owner)| owner == seat) {
            // A set that lacks at most `turns` marks has a mark among its first `turns + 1` cells.
            let sets = self.sets.through_among_first(mark, seat, turns + 1);
            for set in sets.filter(|set| set.missing <= turns) {
                let (pattern, origin) = (set.pattern, set.pattern.cells[set.place]);
                // The cell at one of the pattern's offsets, if it is on the board and free.
                let free = |&(right, up): &(i16, i16)| {
                    let cell = self.grid.size().shift(mark, (right - origin.0, up - origin.1));
                    cell.filter(|&cell| self.is_free(cell))
                };
                // A set is found once for each of its marks, but counted only at the first of them.
                if pattern.cells[..set.place].iter().any(|offset| free(offset).is_none()) {
                    continue;
                }
                if set.missing == 1 {
                    win = pattern.cells.iter().find_map(free);
                }
                // Each mark that a set lacks divides its weight by four.
                let weight = 1 + (1024 >> (2 * set.missing).min(16));
                cells.extend(pattern.cells.iter().filter_map(free).map(|cell| (cell, weight)));
                cells.extend(pattern.spoilers.iter().filter_map(free).map(|cell| (cell, 1)));
            }
        }
        win
    }

    fn is_free(&self, cell: Cell) -> bool {
        self.grid.mark(cell).is_none()
    }
}
