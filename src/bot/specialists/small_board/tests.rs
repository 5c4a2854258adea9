//! Checks the small-board provers against plain minimax, on variants of the rules.

use rand::seq::SliceRandom;

use super::live_sets::Side;
use super::occupancy::{Occupancy, free_cells, move_to};
use super::threat_search::ThreatProver;
use super::{layout_for, mask, prover};
use crate::bot::search::proof_numbers::{ProofNumberSearch, Resolution};
use crate::bot::search::transposition::TranspositionTable;
use crate::bot::specialists::testing::{Minimax, after, prove};
use crate::bot::{Aim, Budget, StopCheck, Verdict, seeded_rng};
use crate::engine::variant::winning_sets;
use crate::engine::{Game, Move, Rules};

/// Each prover is tried with a roomy table, and with no memory for one. The sizes are in bytes.
const MEMORIES: [usize; 2] = [4 << 20, 0];

/// The rules that these keys of a rule file describe.
fn rules(keys: &str) -> Rules {
    Rules::parse(format!("{{{keys}}}")).unwrap()
}

/// `count` random games with `free` free cells. Each move is chosen, where possible, so that no
/// winning set is left one cell short. Otherwise most endgames would be decided at once.
fn endgames(rules: &Rules, free: u32, count: usize) -> Vec<Game> {
    let (size, mut rng) = (rules.size(), seeded_rng(Some(1)));
    let sets = winning_sets(rules.as_grid().unwrap());
    let sets: Vec<_> = sets.iter().map(|set| mask(size, &set.cells)).collect();
    let mut random_game = || {
        let mut game = Game::new(rules.clone());
        let (mut cells_by_letter, mut empty) = ([0, 0], free_cells(&game));
        while empty.count_ones() > free {
            let (turn, mut moves) = (game.status().turn()?, game.legal_moves());
            let after = |mv: &Move| {
                let (mut cells_by_letter, cell) = (cells_by_letter, 1 << size.index(mv.cell()));
                cells_by_letter[mv.mark().unwrap_or(turn).index()] |= cell;
                (cells_by_letter, empty & !cell)
            };
            // Counts the sets that lack one cell after the move. A full set counts as 100, so that
            // a move which ends the game is the last choice.
            let threats_after = |mv: &Move| -> u32 {
                let (cells_by_letter, empty) = after(mv);
                let lacks = cells_by_letter
                    .into_iter()
                    .flat_map(|own: u64| sets.iter().map(move |set| set & !own));
                let live = lacks.filter(|lacks| lacks & !empty == 0);
                live.map(|lacks| if lacks == 0 { 100 } else { lacks.is_power_of_two().into() })
                    .sum()
            };
            moves.shuffle(&mut rng);
            let quiet = moves.iter().find(|mv| threats_after(mv) == 0);
            let mv = *quiet.or_else(|| moves.iter().min_by_key(|mv| threats_after(mv)))?;
            (cells_by_letter, empty) = after(&mv);
            game.play(mv).unwrap();
        }
        (!game.status().is_over()).then_some(game)
    };
    let games: Vec<_> = (0..50 * count).filter_map(|_| random_game()).take(count).collect();
    assert_eq!(games.len(), count, "{}", rules.to_yaml());
    games
}

#[test]
fn symmetries_are_found_from_the_sets() {
    // The rules, and the number of their board's symmetries, including the identity.
    for (keys, count) in [
        ("size: 4x4x4, win: {line: 4}", 192),
        ("size: 3x3x3, win: {line: 3}", 48),
        ("size: 4x4x4, blocked: [a1/1], win: {line: 4}", 12),
        ("size: 3, blocked: [a1], win: {line: 3}", 2),
    ] {
        let layout = layout_for(rules(keys).as_grid().unwrap()).unwrap();
        assert_eq!(layout.symmetries.len() + 1, count, "{keys}");
    }
}

#[test]
fn endgames_with_layers_wrap_and_blocked_cells_are_proven_right() {
    for keys in [
        "size: 4x4x4, win: {line: 4}",
        "size: 4x3x3, blocked: [b2/2, c2/2], win: {line: 4}",
        "size: 3x3x3, blocked: [b2/2, a1/1, c3/1, b2/1, b2/3, a2/2], win: {line: 3}",
        "size: 4, wrap: true, win: {line: 4}",
        "size: 5x4, wrap: true, blocked: [b2], win: {line: 4}",
        "size: 4, blocked: [b2, d4], win: [{line: 4}, {shape: [XX, XX]}]",
    ] {
        let rules = rules(keys);
        let mut provers = MEMORIES.map(|memory| prover(&rules, memory).unwrap());
        let mut minimax = Minimax::default();
        let (free, count) = (8, 6);
        for mut game in endgames(&rules, free, count) {
            for prover in &mut provers {
                let proof = prove(prover.as_mut(), &game, Aim::Verdict).unwrap();
                minimax.check(&mut game, Aim::Verdict, proof);
            }
        }
    }
}

/// These positions have too many free cells for minimax. The reference is the prover without the
/// threat search, which shares none of that search's reasoning.
#[test]
fn the_threat_search_claims_only_wins_that_the_full_search_confirms() {
    let rules = rules("size: 4x4x4, win: {line: 4}");
    let layout = || layout_for(rules.as_grid().unwrap()).unwrap();
    let table = || TranspositionTable::new(1 << 24);
    let mut plain =
        super::SmallBoardProver { layout: layout(), threat_prover: None, table: table() };
    let (layout, mut table, stop) = (layout(), table(), StopCheck::new(&Budget::unlimited()));
    let (threat_prover, mut wins_claimed) = (ThreatProver::new(&layout).unwrap(), 0);
    for mut game in [18, 22, 26].into_iter().flat_map(|free| endgames(&rules, free, 15)) {
        let marks = Occupancy::of(&game).unwrap();
        let mut search = ProofNumberSearch::new(&mut table, &stop);
        let mut settle =
            |side| threat_prover.settle(&mut search, &layout, marks, side, 2_000).ok().flatten();
        let mut verdict = |game: &mut Game| prove(&mut plain, game, Aim::Verdict).unwrap().verdict;
        if let Some(Resolution::Succeeds(Some(cell))) = settle(Side::Attacker) {
            let mv = move_to(&game, cell).unwrap();
            let is_lost =
                |game: &mut Game| game.status().is_over() || verdict(game) == Verdict::Loss;
            assert!(after(&mut game, mv, is_lost), "{}", game.move_list());
            wins_claimed += 1;
        } else if settle(Side::Defender) == Some(Resolution::Fails) {
            assert_eq!(verdict(&mut game), Verdict::Loss, "{}", game.move_list());
        }
    }
    assert!(wins_claimed > 0, "the threat search claimed no win");
}

#[test]
fn games_with_a_breaker_are_proven_right() {
    let mut wins_by_seat = [0, 0];
    for keys in [
        "size: 3, win: {line: 3}",
        "size: 4x3, win: {line: 3, exact: true}",
        "size: 4, win: {line: 4}",
        "size: 4, wrap: true, blocked: [b2], win: {line: 4}",
        "size: 5, win: {line: 4}",
        "size: 5, win: {line: 4, exact: true}",
        "size: 4, win: [{line: 4}, {shape: [XX, XX]}]",
        "size: 6, win: {line: 5}",
        "size: 6, win: {line: 5, exact: true}",
    ] {
        let (rules, mut minimax) =
            (rules(&format!("marks: any, breaker: true, {keys}")), Minimax::default());
        let mut provers = MEMORIES.map(|memory| prover(&rules, memory).unwrap());
        for mut game in [6, 7, 8].into_iter().flat_map(|free| endgames(&rules, free, 5)) {
            let (wins, context) = (minimax.value(&mut game) > 0, game.move_list());
            for prover in &mut provers {
                let proof = prove(prover.as_mut(), &game, Aim::Verdict).unwrap();
                assert_eq!(proof.verdict == Verdict::Win, wins, "{keys}: {context}");
                assert_eq!(minimax.value_of(&mut game, proof.best) > 0, wins, "{keys}: {context}");
            }
            let mover = game.plies() % 2;
            let winner = if wins { mover } else { 1 - mover };
            wins_by_seat[winner] += 1;
        }
    }
    assert!(wins_by_seat.iter().all(|&wins| wins > 10), "{wins_by_seat:?}");
}
