//! Games that start from a position that was set up, which no play need be able to reach.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use tictactoe::{Aim, Budget, Cell, Command, Game, Level, Rules, Seat, Solver, Verdict};

use crate::naive::minimax::{Minimax, plies_to_win, wins_within};
use crate::plain_referee::RuleKeys;

const CONNECT_FOUR: &str = "size: 7x6, gravity: true, win: {line: 4}";

fn set_up(keys: &str, start: &str, to_move: &str) -> Result<Game, String> {
    let file = format!("{{{keys}, start: \"{start}\", to_move: {to_move}}}");
    Rules::parse(file).map(Game::new).map_err(|error| error.to_string())
}

/// A game with random marks on all but about `free` of `cells`. One side may have far more of them,
/// and either is to move.
fn random_set_up(
    keys: &str,
    mut cells: Vec<Cell>,
    free: usize,
    rng: &mut Xoshiro256PlusPlus,
) -> Game {
    let (to_move, share_of_x) = (["X", "O"].choose(rng).unwrap(), rng.random_range(0.25..0.75));
    let (mut start, mut game) = (String::new(), set_up(keys, "", to_move).unwrap());
    cells.shuffle(rng);
    if game.rules().has_gravity() {
        // Low cells come first, though not strictly, so that the columns differ in height.
        let heads: Vec<u8> = (0..99).map(|_| rng.random_range(0..4)).collect();
        cells.sort_by_key(|cell| cell.row() + heads[usize::from(cell.column())]);
    }
    let mut left = cells.len();
    for cell in cells {
        let letters = if rng.random_bool(share_of_x) { ["X", "O"] } else { ["O", "X"] };
        let longer = letters.map(|letter| format!("{start} {cell}={letter}"));
        let playable = |longer: String| Some((set_up(keys, &longer, to_move).ok()?, longer));
        if left > free
            && let Some(found) = longer.into_iter().find_map(playable)
        {
            ((game, start), left) = (found, left - 1);
        }
    }
    game
}

fn cells_of(keys: &str) -> Vec<Cell> {
    set_up(keys, "", "X").unwrap().rules().size().cells().collect()
}

/// Checks the solver's verdict, distance and move against plain minimax. Returns false, and checks
/// nothing, if too many moves are left for that.
fn is_checked_by_minimax(mut game: Game, solver: &mut Solver) -> bool {
    let rules = game.rules().clone();
    if rules.size().cells().filter(|&cell| game.mark(cell).is_none()).count() > 11 {
        return false;
    }
    let mut minimax = Minimax::default();
    let value = minimax.value(&mut game);
    let verdict = [Verdict::Loss, Verdict::Draw, Verdict::Win][(value.signum() + 1) as usize];
    for aim in [Aim::Verdict, Aim::Distance] {
        let proof = solver.solve(&game, aim, &Budget::unlimited()).unwrap();
        assert_eq!(proof.verdict(), verdict, "{}", rules.to_yaml());
        let plies = (value != 0).then(|| 100 - value.unsigned_abs());
        assert!(aim == Aim::Verdict || proof.plies() == plies, "{}", rules.to_yaml());
        let of_its_move = minimax.value_of(&mut game, proof.best());
        assert_eq!(of_its_move.signum(), value.signum(), "{}", rules.to_yaml());
    }
    true
}

#[test]
fn random_set_ups_under_random_keys_are_proven_as_plain_minimax_values_them() {
    let (mut solver, mut checked) = (Solver::new().with_memory(1 << 20), 0);
    for seed in 0..500 {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let file = RuleKeys::random(&mut rng).rule_file();
        let keys = &file[1..file.len() - 1];
        if set_up(keys, "", "O").is_ok() {
            let game = random_set_up(keys, cells_of(keys), 5, &mut rng);
            assert_eq!(Rules::parse(game.rules().to_yaml()).as_ref(), Ok(game.rules()));
            crate::playouts::play_out(game.rules(), &mut rng);
            let is_small = game.legal_moves().len() <= 12;
            checked += usize::from(is_small && is_checked_by_minimax(game, &mut solver));
        }
    }
    assert!(checked > 120, "{checked}");
}

#[test]
fn no_specialist_gives_a_false_proof_in_a_set_up() {
    let mut solver = Solver::new().with_memory(1 << 20);
    for (keys, free, count) in [
        (CONNECT_FOUR, 9, 100),
        ("size: 5x5, gravity: true, win: {line: 4}", 11, 60),
        ("size: 6x3, gravity: true, win: {line: 4}", 11, 40),
        ("size: 3, win: {line: 3}", 7, 40),
        ("size: 5, win: {line: 4}", 7, 40),
        ("size: 4x4x4, win: {line: 4}", 6, 10),
        ("size: 6, marks: any, breaker: true, win: {line: 5, exact: true}", 5, 30),
        ("size: 9, win: {line: 5}", 6, 10),
        ("size: 9, win: {line: 5, exact: true}", 6, 10),
        ("size: 9, renju: true, win: {line: 5}", 6, 10),
    ] {
        let check = |&seed: &u64| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
            is_checked_by_minimax(random_set_up(keys, cells_of(keys), free, &mut rng), &mut solver)
        };
        assert!((0..count).filter(check).count() > 0, "{keys}");
    }
}

/// These boards are too open for minimax to finish, so only a quick win can be compared.
#[test]
fn quick_wins_in_open_set_ups_are_those_of_plain_minimax_and_expert_takes_them() {
    let (mut solver, mut wins) = (Solver::new().with_memory(1 << 20), 0);
    let budget = Budget::unlimited().with_time(std::time::Duration::from_millis(20));
    for (keys, free) in [
        (CONNECT_FOUR, 30),
        ("size: 4x4x4, win: {line: 4}", 50),
        ("size: 9, win: {line: 5}", 55),
        ("size: 9, renju: true, win: {line: 5}", 55),
        ("size: 9, per_turn: 2, first_turn: 1, win: {line: 6}", 55),
    ] {
        for seed in 0..6 {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
            let mut game = random_set_up(keys, cells_of(keys), free, &mut rng);
            let (mover, context) = (game.status().turn().unwrap(), game.rules().to_yaml());
            let choice = Level::Expert.strategy(Some(seed)).choose(&game, &budget).unwrap();
            if let Some(plies) = plies_to_win(&mut game, mover, 3) {
                let proof = solver.solve(&game, Aim::Distance, &Budget::unlimited()).unwrap();
                assert_eq!(
                    (proof.verdict(), proof.plies()),
                    (Verdict::Win, Some(plies)),
                    "{context}"
                );
                game.play(proof.best()).unwrap();
                assert!(wins_within(&mut game, mover, plies - 1), "{context}");
                game.apply(mover, Command::Undo).unwrap();
                wins += 1;
                game.play(choice).unwrap();
                assert!(plies > 1 || game.status().winner() == Some(mover), "{context}");
            }
        }
    }
    assert!(wins > 10, "{wins}");
}

#[test]
fn the_book_of_connect_four_answers_for_the_side_that_is_to_move() {
    let verdict = |start, to_move| {
        let game = set_up(CONNECT_FOUR, start, to_move).unwrap();
        Solver::new().solve(&game, Aim::Verdict, &Budget::unlimited()).unwrap().verdict()
    };
    assert_eq!([verdict("", "O"), verdict("d1=O", "X")], [Verdict::Win, Verdict::Loss]);
    assert_eq!(verdict("c1=O d1=O", "O"), Verdict::Win);
}

#[test]
fn a_position_that_cannot_be_played_is_refused_with_its_cause() {
    const CLASSIC: &str = "size: 3, win: {line: 3}";
    for (keys, start, to_move, cause) in [
        (CONNECT_FOUR, "d1=X d3=O", "X", "d3 is floating"),
        (CLASSIC, "a1=X b1=X c1=X a3=O b3=O c3=O", "X", "X and O each have 3 in a row"),
        (CLASSIC, "a1=O b2=O c3=O", "X", "O has 3 in a row already"),
        (CLASSIC, "a1=X b1=O c1=X a2=X b2=O c2=O a3=O b3=X c3=X", "O", "no move is left"),
        (CLASSIC, "a1=X a1=O", "X", "a1 has two marks"),
        (CLASSIC, "a1=Z", "X", "is no side; use X or O"),
        (CLASSIC, "a1", "X", "as in b2=X"),
        ("size: 3, blocked: b2, win: {line: 3}", "b2=X", "X", "b2 is blocked"),
        ("size: 3, marks: shared, win: {line: 3}", "b2=O", "X", "which this game doesn't have"),
        ("size: 3, keep: 3, win: {line: 3}", "b2=X", "X", "marks vanish in the order"),
    ] {
        let error = set_up(keys, start, to_move).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_marks_that_were_set_up_are_no_moves_and_their_mover_has_a_whole_turn() {
    let keys = "size: 19, per_turn: 2, first_turn: 1, win: {line: 6}";
    let mut game = set_up(keys, "j10=black j11=black", "white").unwrap();
    assert!(game.apply(Seat::FIRST, Command::Undo).is_err());
    game.play_list("a1").unwrap();
    assert_eq!((game.status().turn(), game.plies()), (Some(Seat::SECOND), 1));
}
