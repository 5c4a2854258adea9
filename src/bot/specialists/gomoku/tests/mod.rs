//! Tests the board's threats against the engine's rules, and the proofs against plain minimax.

mod network;
mod renju;

use rand::seq::{IndexedRandom, SliceRandom};

use super::evaluator::{Evaluator, network_for};
use super::moves::{IncomingThreat, MoveList};
use super::tactics::VcfSearch;
use super::threats::Threat;
use super::{Variant, player, prover, tactics};
use crate::bot::specialists::testing::{Minimax, after, prove};
use crate::bot::{Aim, Budget, Proof, StopCheck, seeded_rng};
use crate::engine::{Cell, FiveRule, Game, Move, Rules, Size};

fn rules(width: u8, height: u8, rule: FiveRule) -> Rules {
    Rules::five_in_a_row(Size::new(width, height).unwrap(), rule).unwrap()
}

fn variant(game: &Game) -> Variant {
    Variant::of(game.rules()).unwrap()
}

fn wins_at_once(game: &mut Game, mv: Move) -> bool {
    after(game, mv, |game| game.status().winner().is_some())
}

/// A [`random_position`] with `free` free cells, on a board of 65 to 72 cells. The seed also
/// chooses the size and the rule.
fn random_game(seed: u64, free: usize) -> Game {
    let (width, height) = [(9, 8), (5, 13), (17, 4)][seed as usize % 3];
    let rule = [FiveRule::Exact, FiveRule::Freestyle][seed as usize % 2];
    random_position(&rules(width, height, rule), seed, free)
}

/// A random position with `free` cells left, in which the mover can't win at once.
fn random_position(rules: &Rules, seed: u64, free: usize) -> Game {
    let mut rng = seeded_rng(Some(seed));
    loop {
        let mut game = Game::new(rules.clone());
        while rules.size().area() - game.plies() > free {
            let mut moves = game.legal_moves();
            moves.shuffle(&mut rng);
            // Fours are blocked, so that they don't pile up and decide every position.
            let board = variant(&game).board(&game);
            let block = tactics::forced_block(&board).map(|point| Move::at(board.cell(point)));
            let mut choices = block.filter(|block| moves.contains(block)).into_iter().chain(moves);
            let Some(mv) = choices.find(|&mv| !wins_at_once(&mut game, mv)) else { break };
            game.play(mv).unwrap();
        }
        let moves = game.legal_moves();
        if !moves.is_empty() && !moves.into_iter().any(|mv| wins_at_once(&mut game, mv)) {
            return game;
        }
    }
}

const TABLE_BYTES: usize = 1 << 16;
/// The longest VCF (victory by continuous fours) that the tests look for.
const VCF_PLIES: u32 = 7;

/// What the prover finds after `moves`, in freestyle on 15×15.
fn proof(moves: &str, aim: Aim, budget: &Budget) -> Option<Proof> {
    let mut game = Game::new(rules(15, 15, FiveRule::Freestyle));
    game.play_list(moves).unwrap();
    prover(game.rules(), TABLE_BYTES).unwrap().prove(&game, aim, &StopCheck::new(budget))
}

fn depth(plies: u32) -> Budget {
    Budget::unlimited().with_depth(plies)
}

#[test]
fn the_cells_that_make_five_are_those_on_which_the_engine_gives_a_win() {
    let mut fives = 0;
    for seed in 0..60 {
        let (mut game, mut rng) = (random_game(seed, 64), seeded_rng(Some(seed)));
        let mut board = variant(&game).board(&game);
        loop {
            let mut non_winning = game.legal_moves();
            non_winning.retain(|&mv| {
                let is_five = board.threat(board.mover(), board.point(mv.cell())) == Threat::Five;
                assert_eq!(is_five, wins_at_once(&mut game, mv), "seed {seed}, {mv}");
                !is_five
            });
            let listed = board.cells(board.mover(), Threat::Five).len();
            assert_eq!(listed, game.legal_moves().len() - non_winning.len());
            fives += listed;
            let Some(&mv) = non_winning.choose(&mut rng) else { break };
            game.play(mv).unwrap();
            board.place(board.point(mv.cell()));
        }
    }
    assert!(fives > 500, "only {fives} fives were tried");
}

#[test]
fn undoing_a_stone_restores_the_hash_the_fours_and_the_features() {
    let game = random_game(0, 35);
    let mut board = variant(&game).board(&game);
    let state = |board: &super::Board| {
        let threats = [0, 1].map(|side| tactics::fours(board, side).collect::<Vec<_>>());
        let groups = board.nearby().map(|point| (point, board.group(point), board.age(point)));
        (board.hash(), threats, Vec::from_iter(groups))
    };
    let before = state(&board);
    for mv in game.legal_moves() {
        board.place(board.point(mv.cell()));
        board.undo();
        assert_eq!(state(&board), before);
    }
}

/// Whether the mover has a VCF (victory by continuous fours) within `plies`. The specialist's board
/// only suggests the fours: the engine judges every move and every reply.
fn wins_by_fours(game: &mut Game, plies: u32) -> bool {
    let board = variant(game).board(game);
    let threats = [Threat::Five, Threat::OpenFour].into_iter().chain(Threat::FOURS);
    let points = threats.flat_map(|threat| board.cells(board.mover(), threat).iter());
    let (legal, move_at) = (game.legal_moves(), |point| Move::at(board.cell(point)));
    points.filter(|&point| legal.contains(&move_at(point))).any(|point| {
        let four = move_at(point);
        let loses = |game: &mut Game, reply| {
            let mut fives = board.completions(board.mover(), point).map(move_at);
            after(game, reply, |game| {
                !game.status().is_over()
                    && (fives.any(|five| five != reply && wins_at_once(game, five))
                        || wins_by_fours(game, plies - 2))
            })
        };
        let all_lose = |game: &mut Game| {
            let replies = game.legal_moves();
            !replies.is_empty() && replies.into_iter().all(|reply| loses(game, reply))
        };
        wins_at_once(game, four) || (plies >= 3 && after(game, four, all_lose))
    })
}

/// Asserts that the listed moves are legal, and that under a threat all other moves lose. Returns
/// that threat.
fn check_left_out_moves(game: &mut Game) -> IncomingThreat {
    let (mut board, mut moves) = (variant(game).board(game), MoveList::default());
    let evaluator = &mut Evaluator::new(network_for(variant(game).rule));
    let incoming = moves.list(&mut board, &mut VcfSearch::default(), evaluator, VCF_PLIES);
    let listed: Vec<Cell> =
        moves.into_sorted().into_iter().map(|point| board.cell(point)).collect();
    let (kept, left_out): (Vec<_>, _) =
        game.legal_moves().into_iter().partition(|mv| listed.contains(&mv.cell()));
    assert_eq!(kept.len(), listed.len(), "{}", game.move_list());
    if incoming != IncomingThreat::None {
        for mv in left_out {
            let loses = after(game, mv, |game| wins_by_fours(game, VCF_PLIES));
            assert!(loses, "{}, {mv}", game.move_list());
        }
    }
    incoming
}

#[test]
fn every_move_that_is_left_out_under_a_threat_loses() {
    let mut seen = Vec::new();
    for mut game in (0..300).map(|seed| random_game(seed, 36)) {
        if tactics::immediate_win(&variant(&game).board(&game)).is_none() {
            seen.push(check_left_out_moves(&mut game));
        }
    }
    for incoming in [IncomingThreat::Four, IncomingThreat::OpenThree, IncomingThreat::Vcf] {
        assert!(seen.iter().filter(|&&other| other == incoming).count() >= 5, "{incoming:?}");
    }
}

#[test]
fn proofs_agree_with_minimax_on_crowded_boards() {
    let (mut proofs, mut longest) = (0, 0);
    // Seeds that differ by 6 give the same rules, and share a prover with its table.
    let mut provers =
        [0, 1, 2, 3, 4, 5].map(|seed| prover(random_game(seed, 64).rules(), TABLE_BYTES).unwrap());
    for seed in 0..250 {
        let (mut game, mut minimax) = (random_game(seed, 10), Minimax::default());
        for aim in [Aim::Verdict, Aim::Distance] {
            let Some(proof) = prove(&mut *provers[seed as usize % 6], &game, aim) else {
                assert_eq!(minimax.value(&mut game), 0, "seed {seed} is not proven");
                continue;
            };
            minimax.check(&mut game, aim, proof);
            if let Some(plies) = proof.plies() {
                (proofs, longest) = (proofs + 1, longest.max(plies));
            }
        }
    }
    assert!(proofs >= 20 && longest >= 5, "only {proofs} proofs, of {longest} plies at most");
}

#[test]
fn the_prover_gives_up_where_there_are_no_threats() {
    for moves in ["", "h8 h9", "a1 h8 a2 o1"] {
        assert_eq!(proof(moves, Aim::Verdict, &Budget::unlimited()), None);
    }
}

#[test]
fn the_expert_fills_any_board_with_legal_moves_on_any_number_of_threads() {
    for seed in 0..12 {
        // Each of the six kinds of board is tried nearly empty, and then nearly full.
        let free = if seed < 6 { 64 } else { 12 };
        let mut game = random_game(seed, free);
        let mut bot = player(game.rules(), seed).unwrap();
        while !game.status().is_over() {
            let budget = depth(3).with_threads(1 + seed as usize % 3);
            game.play(bot.choose(&game, &budget).unwrap()).unwrap();
        }
    }
}
