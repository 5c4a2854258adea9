//! Each contest: its rules, its openings and its peer.

use anyhow::{Context, Result};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use tictactoe::{Game, Move, Rules};

use crate::Peer;
use crate::cloudict::Cloudict;
use crate::crossfish::Crossfish;
use crate::uct::Uct;

pub(crate) struct Contest {
    pub(crate) name: &'static str,
    /// A preset's name, or the keys of a rule file.
    rules: &'static str,
    rival: Rival,
}

#[derive(Clone, Copy)]
enum Rival {
    /// Plain UCT, with the arguments that tell it the rules.
    Uct(&'static str),
    Cloudict,
    Crossfish,
}

const fn against_uct(name: &'static str, rules: &'static str, arguments: &'static str) -> Contest {
    Contest { name, rules, rival: Rival::Uct(arguments) }
}

#[rustfmt::skip]
const CONTESTS: [Contest; 16] = [
    against_uct("wide", "size: 9x7, gravity: true, win: {line: 4}", "width=9 height=7 line=4 gravity=1"),
    against_uct("wrap", "size: 7x6, gravity: true, wrap: true, win: {line: 4}", "width=7 height=6 line=4 gravity=1 wrap=1"),
    against_uct("carousel", "size: 7x6, gravity: true, wrap: true, per_turn: 2, first_turn: 1, win: {line: 5}", "width=7 height=6 line=5 gravity=1 wrap=1 per_turn=2 first_turn=1"),
    against_uct("misere", "size: 7x6, gravity: true, misere: true, win: {line: 4}", "width=7 height=6 line=4 gravity=1 misere=1"),
    against_uct("any", "size: 7x6, gravity: true, marks: any, win: {line: 4}", "width=7 height=6 line=4 gravity=1 any=1"),
    against_uct("order-and-chaos", "order-and-chaos", "width=6 height=6 line=5 any=1 breaker=1 exact=1"),
    against_uct("connect-four", "connect-four", "width=7 height=6 line=4 gravity=1"),
    // The search is tuned on the following rules, and measured on those above.
    against_uct("tuning-five", "size: 9x6, gravity: true, win: {line: 5}", "width=9 height=6 line=5 gravity=1"),
    against_uct("tuning-wrap", "size: 8x5, gravity: true, wrap: true, win: {line: 4}", "width=8 height=5 line=4 gravity=1 wrap=1"),
    against_uct("tuning-turns", "size: 8x6, gravity: true, wrap: true, per_turn: 2, first_turn: 1, win: {line: 5}", "width=8 height=6 line=5 gravity=1 wrap=1 per_turn=2 first_turn=1"),
    against_uct("tuning-misere", "size: 8x5, gravity: true, misere: true, win: {line: 4}", "width=8 height=5 line=4 gravity=1 misere=1"),
    against_uct("tuning-any", "size: 6, marks: any, win: {line: 4}", "width=6 height=6 line=4 any=1"),
    against_uct("tuning-open", "size: 7, wrap: true, win: {line: 5}", "width=7 height=7 line=5 wrap=1"),
    against_uct("tuning-breaker", "size: 7x5, marks: any, breaker: true, win: {line: 5, exact: true}", "width=7 height=5 line=5 any=1 breaker=1 exact=1"),
    Contest { name: "connect6", rules: "connect6", rival: Rival::Cloudict },
    Contest { name: "ultimate", rules: "ultimate", rival: Rival::Crossfish },
];

pub(crate) fn named(name: &str) -> Option<&'static Contest> {
    CONTESTS.iter().find(|contest| contest.name == name)
}

impl Contest {
    /// Two random moves; in ultimate four, and in Connect6 five within two cells of the centre.
    pub(crate) fn opening(&self, seed: u64) -> Result<Game> {
        let rules = Rules::preset(self.rules)
            .map_or_else(|| Rules::parse(format!("{{{}}}", self.rules)), Ok)?;
        let (mut game, mut rng) = (Game::new(rules), Xoshiro256PlusPlus::seed_from_u64(seed));
        let (plies, reach) = match self.rival {
            Rival::Uct(_) => (2, u8::MAX),
            Rival::Crossfish => (4, u8::MAX),
            Rival::Cloudict => (5, 2),
        };
        let is_near =
            |mv: &Move| mv.cell().column().abs_diff(9).max(mv.cell().row().abs_diff(9)) <= reach;
        for _ in 0..plies {
            let moves = Vec::from_iter(game.legal_moves().into_iter().filter(is_near));
            game.play(*moves.choose(&mut rng).context("the opening has ended the game")?)?;
        }
        Ok(game)
    }

    pub(crate) fn start_peer(&self, command: &[String], millis: u64) -> Result<Box<dyn Peer>> {
        Ok(match self.rival {
            Rival::Uct(rules) => Box::new(Uct::start(command, millis, rules)?),
            Rival::Cloudict => Box::new(Cloudict::start(command)?),
            Rival::Crossfish => Box::new(Crossfish::start(command, millis)?),
        })
    }
}
