//! Tests renju's forbidden points against the engine's rules, and the tactics and proofs that
//! depend on them against plain minimax.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::*;
use crate::bot::Verdict;
use crate::bot::specialists::gomoku::forbidden::{BLACK, allows, always_allows, has_spare_moves};
use crate::bot::specialists::gomoku::search::Replies;
use crate::bot::specialists::gomoku::threat_search::{AttackerMoves, ThreatSearch};
use crate::bot::specialists::shared_table::SharedTable;
use crate::engine::Seat;
use crate::minimax::wins_within;

fn renju(width: u8, height: u8) -> Rules {
    rules(width, height, FiveRule::Renju)
}

/// A game with the stones of `picture`, whose rows fill the board from the top left.
fn arranged(rules: Rules, picture: &str, mover: Seat) -> Game {
    let size = rules.size();
    let stones = (0..).zip(picture.split_whitespace()).flat_map(|(y, row)| {
        (0..).zip(row.chars()).filter(|&(_, stone)| stone != '.').map(move |(x, stone)| {
            let seat = if stone == 'X' { Seat::FIRST } else { Seat::SECOND };
            (seat, size.cell_from_top_left(x, y).unwrap())
        })
    });
    Game::arranged(rules, stones, mover).unwrap()
}

/// The board as rows of text, for the message of a failed assertion.
fn picture(game: &Game) -> String {
    let size = game.rules().size();
    let stone = |cell| game.mark(cell).map_or(".".into(), |mark| mark.seat().to_string());
    let row = |row| (0..size.width()).map(|column| stone(Cell::new(column, row))).collect();
    (0..size.height()).rev().map(row).collect::<Vec<String>>().join("\n")
}

/// Random positions with about `free` free cells, of which at least one is forbidden to black.
/// Either seat may be to move.
fn positions_with_forbidden_points(free: usize) -> impl Iterator<Item = Game> {
    let rules = [renju(9, 8), renju(6, 11)];
    let games =
        (0..).map(move |seed| random_position(&rules[seed / 2 % 2], seed as u64, free + seed % 2));
    games.filter(|game| {
        let board = variant(game).board(game);
        board.free().any(|point| !allows(&board, BLACK, point))
    })
}

#[test]
fn the_forbidden_points_are_those_that_the_engine_refuses() {
    let (mut forbidden, mut false_threes) = (0, 0);
    for seed in 0..600 {
        let rules = [renju(9, 8), renju(5, 13), renju(12, 12)][seed as usize % 3].clone();
        let mut rng = seeded_rng(Some(seed));
        let mut cells: Vec<Cell> = rules.size().cells().collect();
        cells.shuffle(&mut rng);
        // Fill 20% to 50% of the board. Four stones in five are black, so that fouls are common.
        cells.truncate(cells.len() * rng.random_range(20..50) / 100);
        let seat = |index: usize| if index.is_multiple_of(5) { Seat::SECOND } else { Seat::FIRST };
        let stones = cells.iter().enumerate().map(|(index, &cell)| (seat(index), cell));
        let game = Game::arranged(rules, stones, Seat::FIRST).unwrap();
        let (board, legal) = (variant(&game).board(&game), game.legal_moves());
        for point in board.free() {
            let (is_allowed, cell) = (allows(&board, BLACK, point), board.cell(point));
            assert_eq!(
                is_allowed,
                legal.contains(&Move::at(cell)),
                "{cell} in\n{}",
                picture(&game)
            );
            forbidden += usize::from(!is_allowed);
            false_threes += usize::from(is_allowed && !always_allows(&board, BLACK, point));
        }
    }
    assert!(forbidden > 1_500 && false_threes > 200, "only {forbidden} and {false_threes}");
}

#[test]
fn proofs_agree_with_minimax_on_crowded_boards() {
    let mut proofs = 0;
    for mut game in positions_with_forbidden_points(8).take(60) {
        let (mut prover, mut minimax) =
            (prover(game.rules(), TABLE_BYTES).unwrap(), Minimax::default());
        for aim in [Aim::Verdict, Aim::Distance] {
            if let Some(proof) = prove(&mut *prover, &game, aim) {
                minimax.check(&mut game, aim, proof);
                proofs += 1;
            }
        }
    }
    assert!(proofs >= 20, "only {proofs} proofs");
}

#[test]
fn short_results_and_their_distances_agree_with_minimax_on_open_boards() {
    let (mut proofs, mut with_spare_moves) = (0, 0);
    for mut game in positions_with_forbidden_points(24).take(14) {
        let mover = game.status().turn().unwrap();
        let rival = game.rules().seats().find(|&seat| seat != mover).unwrap();
        // A game is won by the winner's own move, so the mover wins after an odd number of plies.
        let is_decided = |&plies: &u32| {
            wins_within(&mut game, if plies % 2 == 1 { mover } else { rival }, plies)
        };
        let distance = (1..=5).find(is_decided);
        let table = SharedTable::new(TABLE_BYTES);
        with_spare_moves += usize::from(has_spare_moves(&variant(&game).board(&game), BLACK));
        let stop = StopCheck::new(&Budget::unlimited());
        let search = &mut variant(&game).search(&game, &table, Replies::All, &stop);
        let win =
            ThreatSearch::new(search, AttackerMoves::All, u64::MAX).shortest_win(5).ok().unwrap();
        let loss = ThreatSearch::new(search, AttackerMoves::All, u64::MAX).longest_defence(4);
        let found = win.map(|win| (win.first, win.plies)).or(loss);
        assert_eq!(found.map(|(_, plies)| plies), distance, "{}", game.move_list());
        if let Some((point, plies)) = found {
            let mv = Move::at(search.board.cell(point));
            assert!(game.legal_moves().contains(&mv));
            let keeps_the_win = |game: &mut Game| wins_within(game, mover, plies - 1);
            assert!(plies % 2 == 0 || after(&mut game, mv, keeps_the_win), "{}", game.move_list());
            proofs += 1;
        }
    }
    assert!(
        proofs >= 4 && with_spare_moves >= 4,
        "only {proofs} proofs, and {with_spare_moves} boards with spare moves"
    );
}

#[test]
fn wins_by_fours_are_real_and_every_move_that_is_left_out_loses() {
    let mut seen = Vec::new();
    for mut game in positions_with_forbidden_points(36).take(80) {
        let (mut board, mut vcf) = (variant(&game).board(&game), VcfSearch::default());
        if vcf.win(&mut board, VCF_PLIES).is_some() {
            assert!(wins_by_fours(&mut game, VCF_PLIES), "{}", game.move_list());
        } else if tactics::immediate_win(&board).is_none() {
            seen.push(check_left_out_moves(&mut game));
        }
    }
    for incoming in [IncomingThreat::Four, IncomingThreat::OpenThree, IncomingThreat::Vcf] {
        assert!(seen.contains(&incoming), "{incoming:?}");
    }
}

/// The top left of a 15×15 board, with black as X. If O makes a four on e11, it can be stopped only
/// on f10, where X would make two threes.
const FORBIDDEN_BLOCK: &str = "
    X........
    .O.......
    ..O......
    ...O.....
    .........
    ......XX.
    .....X...
    .....X...";

#[test]
fn white_wins_by_a_four_whose_block_is_forbidden_and_black_still_moves() {
    let mut game = arranged(renju(15, 15), FORBIDDEN_BLOCK, Seat::SECOND);
    let mut prover = prover(game.rules(), TABLE_BYTES).unwrap();
    // The mover's verdict and the plies to the end, before each of the last three moves.
    for (verdict, plies) in [(Verdict::Win, 3), (Verdict::Loss, 2), (Verdict::Win, 1)] {
        let proof = prove(&mut *prover, &game, Aim::Distance).unwrap();
        assert_eq!((proof.verdict(), proof.plies()), (verdict, Some(plies)));
        assert!(game.legal_moves().contains(&proof.best()));
        game.play(player(game.rules(), 0).unwrap().choose(&game, &depth(3)).unwrap()).unwrap();
    }
    assert_eq!(game.status().winner(), Some(Seat::SECOND));
}

#[test]
fn black_prevents_a_four_whose_block_would_be_forbidden() {
    let mut game = arranged(renju(15, 15), FORBIDDEN_BLOCK, Seat::FIRST);
    game.play(player(game.rules(), 0).unwrap().choose(&game, &depth(2)).unwrap()).unwrap();
    assert!(!wins_within(&mut game, Seat::SECOND, 3), "{}", game.move_list());
}

#[test]
fn the_expert_fills_any_board_with_legal_moves() {
    for mut game in positions_with_forbidden_points(40)
        .take(10)
        .chain(positions_with_forbidden_points(12).take(20))
    {
        let mut bot = player(game.rules(), 0).unwrap();
        while !game.status().is_over() {
            game.play(bot.choose(&game, &depth(3)).unwrap()).unwrap();
        }
    }
}
