//! The general prover, for any game that has a [`Model`].
//!
//! It asks "can this seat force a win within n plies?" of both seats in turn, for ever larger n
//! (iterative deepening), so short wins are found first on a board of any size. [`forced_win`]
//! answers each question. A game is drawn when both answers are "no, however large n is".

pub(crate) mod forced_win;

use crate::bot::search::model::{Model, Scope, Turn, model_of, stop_check_interval};
use crate::bot::search::transposition::TranspositionTable;
use crate::bot::{Aim, Interrupted, Proof, Prover, StopCheck, Verdict};
use crate::engine::{Game, Move, Seat};
use forced_win::{FOREVER, ForcedWinSearch, Guide, KnownBounds, Listing, Plies, WinBound};

/// A general prover whose table takes at most `memory` bytes.
pub(super) fn prover(memory: usize) -> Box<dyn Prover> {
    Box::new(GeneralProver { table: TranspositionTable::new(memory) })
}

struct GeneralProver {
    table: TranspositionTable<KnownBounds>,
}

impl Prover for GeneralProver {
    fn prove(&mut self, game: &Game, aim: Aim, stop: &StopCheck) -> Option<Proof> {
        let max_plies = stop.budget().depth().unwrap_or(u32::MAX).min((FOREVER - 1).into());
        let (model, root) = model_of(game)?;
        let guide = SolverGuide { stop: stop.fork(stop_check_interval(game)) };
        let search = ForcedWinSearch::new(model, root.seat, guide, &mut self.table);
        let mut deepening = Deepening { search, root };

        let Ok(Some(proof)) = deepening.find_verdict(max_plies as Plies) else { return None };
        if aim == Aim::Distance
            && let Some(plies) = proof.plies
            && let Ok(exact) = deepening.find_distance(proof, plies as Plies)
        {
            return Some(exact);
        }
        // The distance that came with the verdict is only an upper bound, so it is left out.
        Some(Proof { plies: None, ..proof })
    }
}

/// Searches one position again and again, at different depths and for either attacker.
struct Deepening<'a> {
    search: ForcedWinSearch<'a, SolverGuide>,
    root: Turn,
}

impl Deepening<'_> {
    /// Finds the verdict, if `max_plies` are enough to prove it. The proof's distance is only an
    /// upper bound. After a win or a loss, the winner is left as the search's attacker.
    fn find_verdict(&mut self, max_plies: Plies) -> Result<Option<Proof>, Interrupted> {
        let to_the_end = self.search.model.most_plies_left().map_or(FOREVER, |left| left as Plies);
        // Each attacker, and what its win would mean for the seat to move.
        let sides = [(self.root.seat, Verdict::Win), (self.root.next_seat(), Verdict::Loss)];
        // An entry is filled in once that side is proven never to win. It holds the move at the
        // root which that search returned.
        let mut never_wins = [None; 2];
        for round in 1..=max_plies {
            // The mover attacks in the odd rounds, and its opponent in the even ones.
            let side = usize::from(round % 2 == 0);
            if never_wins[side].is_some() {
                continue;
            }
            // Beyond halfway, searching to the end at once is cheaper than going there in steps.
            let plies = if round > to_the_end / 2 { to_the_end.clamp(1, max_plies) } else { round };
            let (attacker, verdict) = sides[side];
            self.search.attacker = attacker;
            match self.search_root(plies)? {
                (WinBound::WinsWithin(plies), best) => {
                    return Ok(Some(Proof { verdict, plies: Some(plies.into()), best }));
                }
                (WinBound::NoWinWithin(FOREVER), best) => never_wins[side] = Some(best),
                (WinBound::NoWinWithin(_), _) => {}
            }
            // The move that keeps the draw is the one that stops the opponent's win.
            if let [Some(_), Some(best)] = never_wins {
                return Ok(Some(Proof { verdict: Verdict::Draw, plies: None, best }));
            }
        }
        Ok(None)
    }

    /// Finds the exact distance of a win or loss within `plies`, by asking for ever shorter wins.
    fn find_distance(&mut self, mut proof: Proof, mut plies: Plies) -> Result<Proof, Interrupted> {
        while plies > 1 {
            let (bound, best) = self.search_root(plies - 1)?;
            // The winner's best move makes the quickest win. The loser's prevents a quicker one.
            let mover_is_winner = proof.verdict == Verdict::Win;
            let mover_succeeded = if mover_is_winner { bound.is_win() } else { !bound.is_win() };
            if mover_succeeded {
                proof.best = best;
            }
            let WinBound::WinsWithin(sooner) = bound else { break };
            plies = sooner;
        }
        Ok(Proof { plies: Some(plies.into()), ..proof })
    }

    fn search_root(&mut self, plies: Plies) -> Result<(WinBound, Move), Interrupted> {
        let (bound, best) = self.search.prove_with_move(self.root, &plies)?;
        Ok((bound, best.expect("a game that isn't over has a move to list")))
    }
}

/// Takes the moves in the model's order, and stops when the solver's budget is spent.
struct SolverGuide {
    stop: StopCheck,
}

impl Guide for SolverGuide {
    type Depth = Plies;

    fn count_move(&mut self, _: &Plies) -> Result<(), Interrupted> {
        self.stop.count_node()
    }

    fn list_moves(
        &mut self,
        model: &mut dyn Model,
        turn: Turn,
        attacker: Seat,
        &plies: &Plies,
        moves: &mut Vec<Move>,
    ) -> Result<Listing, Interrupted> {
        // The short list from `moves_within` can't prove a draw, so a search that reaches the end
        // of the game takes the full list.
        let reaches_the_end = model.most_plies_left().is_some_and(|left| left <= plies.into());
        if !reaches_the_end {
            model.moves_within(turn, attacker, plies.into(), moves);
        }
        // `moves_within` lists nothing if the model has no short list for this position.
        if !moves.is_empty() {
            return Ok(Listing { complete_for: plies, first: None });
        }
        model.list_moves(turn, Scope::Proof, moves);
        Ok(Listing { complete_for: FOREVER, first: None })
    }
}
