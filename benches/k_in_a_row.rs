//! How long the solver takes to prove the value of each empty board of K in a row, checked against
//! the published values. Run `cargo bench --bench k_in_a_row`, or name the boards, as in
//! `-- 7,7,5 8,7,5`.

use std::time::{Duration, Instant};

use tictactoe::{Aim, Budget, Game, GridRules, Rules, Size, Solver, Verdict, WinCondition};

/// Width, height and K.
type Board = [u8; 3];

const TIME_LIMIT: Duration = Duration::from_secs(600);
/// The boards that are published as wins for the first player.
const WINS: [Board; 4] = [[4, 3, 3], [4, 4, 3], [6, 5, 4], [6, 6, 4]];
/// The boards that are published as draws.
const DRAWS: [Board; 8] =
    [[3, 3, 3], [4, 4, 4], [5, 4, 4], [5, 5, 4], [5, 5, 5], [6, 6, 5], [7, 7, 5], [8, 8, 5]];

/// Every board up to 6×6 with every K from 3 that fits, and then 7,7,5 and 8,7,5.
fn usual_boards() -> Vec<Board> {
    let sizes = (3..=6).flat_map(|width| (3..=width).map(move |height| (width, height)));
    let boards = sizes.flat_map(|(width, height)| (3..=width).map(move |k| [width, height, k]));
    boards.chain([[7, 7, 5], [8, 7, 5]]).collect()
}

fn parse(text: &str) -> Board {
    let numbers: Option<Vec<u8>> =
        text.split(',').map(|number| number.parse::<u8>().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).expect("a board, such as 7,7,5")
}

fn main() {
    let args = std::env::args().skip(1).filter(|arg| !arg.starts_with('-'));
    let chosen: Vec<Board> = args.map(|arg| parse(&arg)).collect();
    println!("| Board | Value | Positions | Seconds |\n|---|---|---|---|");
    for board @ [width, height, k] in if chosen.is_empty() { usual_boards() } else { chosen } {
        let rules = GridRules::new(Size::new(width, height).unwrap(), WinCondition::line(k));
        let game = Game::new(Rules::grid("K in a row", rules).unwrap());
        let (mut solver, started) = (Solver::new(), Instant::now());
        let proof = solver.solve(&game, Aim::Verdict, &Budget::unlimited().with_time(TIME_LIMIT));
        let (verdict, seconds) =
            (proof.map(|proof| proof.verdict()), started.elapsed().as_secs_f64());
        let value = verdict.map_or("unknown".to_string(), |verdict| format!("{verdict:?}"));
        println!("| {width},{height},{k} | {value} | {} | {seconds:.3} |", solver.nodes());
        if let Some(verdict) = verdict {
            assert!(verdict == Verdict::Win || !WINS.contains(&board), "a win is published");
            assert!(verdict == Verdict::Draw || !DRAWS.contains(&board), "a draw is published");
        }
    }
}
