//! Checks what `puzzle --json` prints by plain minimax, through the public `Game` alone. The
//! benchmark uses it too.

use std::time::{Duration, Instant};

use serde_json::Value;
use tictactoe::{Command, Game, Move, Rules, Seat};

use crate::minimax::{Depth, can_force_win};

/// The error of a check that minimax could not finish in its time.
pub struct OutOfTime;

/// How soon a win must come.
#[derive(Clone, Copy)]
enum Limit {
    /// Within this many moves of both seats together.
    Plies(u64),
    /// Within this many of the winner's own moves.
    Moves(u64),
}

/// Searches one puzzle's position, with no table and no pruning that depends on the rules.
pub struct Referee {
    game: Game,
    /// Whether a seat's own move can give the other seat the game, as under misère.
    can_win_on_rivals_move: bool,
    deadline: Instant,
}

impl Referee {
    pub fn new(rules: &Rules, puzzle: &Value, time: Duration) -> Self {
        let mut game = Game::new(rules.clone());
        game.play_list(puzzle["moves"].as_str().unwrap()).unwrap();
        let can_win_on_rivals_move =
            ["misere: true", "breaker: true"].iter().any(|key| rules.to_yaml().contains(key));
        Self { game, can_win_on_rivals_move, deadline: Instant::now() + time }
    }

    /// Whether `winner` can force a win within `limit`.
    fn wins(&mut self, winner: Seat, limit: Limit) -> Result<bool, OutOfTime> {
        let is_cut_off = |mover: Seat, depth: Depth| {
            let is_at_limit = match limit {
                Limit::Plies(plies) => u64::from(depth.plies) >= plies,
                Limit::Moves(moves) => {
                    u64::from(depth.attacker_moves) >= moves
                        && (mover == winner || !self.can_win_on_rivals_move)
                }
            };
            is_at_limit || Instant::now() > self.deadline
        };
        let wins = can_force_win(&mut self.game, winner, Depth::default(), &is_cut_off);
        if Instant::now() > self.deadline { Err(OutOfTime) } else { Ok(wins) }
    }

    fn wins_after(&mut self, mv: Move, winner: Seat, limit: Limit) -> Result<bool, OutOfTime> {
        let mover = self.game.status().turn().unwrap();
        let left = match limit {
            Limit::Plies(plies) => Limit::Plies(plies - 1),
            Limit::Moves(moves) => Limit::Moves(moves - u64::from(mover == winner)),
        };
        self.game.play(mv).unwrap();
        let wins = self.wins(winner, left)?;
        self.game.apply(mover, Command::Undo).unwrap();
        Ok(wins)
    }

    /// The sorted moves after which `winner` wins within `limit`. If `wins` is false, the other
    /// moves.
    fn moves(&mut self, winner: Seat, limit: Limit, wins: bool) -> Result<Vec<String>, OutOfTime> {
        let mut found = Vec::new();
        for mv in self.game.legal_moves() {
            if self.wins_after(mv, winner, limit)? == wins {
                found.push(mv.to_string());
            }
        }
        found.sort();
        Ok(found)
    }

    /// Panics unless `puzzle` is right. It must be a win in exactly `moves` moves, or the only
    /// defence against such a win.
    pub fn check(&mut self, puzzle: &Value, moves: u64) -> Result<(), OutOfTime> {
        let listed = puzzle["solutions"].as_array().unwrap().iter();
        let mut solutions: Vec<_> = listed.map(|mv| mv.as_str().unwrap().to_string()).collect();
        solutions.sort();
        let (plies, mover) =
            (puzzle["plies"].as_u64().unwrap(), self.game.status().turn().unwrap());
        if puzzle["goal"] == "win" {
            assert!(!solutions.is_empty(), "{puzzle}");
            assert!(!self.wins(mover, Limit::Moves(moves - 1))?, "{puzzle}");
            assert!(!self.wins(mover, Limit::Plies(plies - 1))?, "{puzzle}");
            assert_eq!(self.moves(mover, Limit::Moves(moves), true)?, solutions, "{puzzle}");
            assert_eq!(self.moves(mover, Limit::Plies(plies), true)?, solutions, "{puzzle}");
            return Ok(());
        }
        let rival = self.game.rules().seats().find(|&seat| seat != mover).unwrap();
        assert_eq!(solutions.len(), 1, "{puzzle}");
        assert!(self.moves(rival, Limit::Moves(moves - 1), false)?.len() > 1, "{puzzle}");
        assert_eq!(self.moves(rival, Limit::Moves(moves), false)?, solutions, "{puzzle}");
        assert_eq!(self.moves(rival, Limit::Plies(plies), false)?, solutions, "{puzzle}");
        // On nine cells, minimax reaches the end of the game, so the claimed result is checked too.
        if self.game.rules().size().cells().count() <= 9 && self.game.rules().name() != "Infinite" {
            let (defence, whole) = (self.game.parse_move(&solutions[0]).unwrap(), Limit::Plies(9));
            assert!(!self.wins_after(defence, rival, whole)?, "{puzzle}");
            assert_eq!(self.wins_after(defence, mover, whole)?, puzzle["result"] == "win");
        }
        Ok(())
    }
}
