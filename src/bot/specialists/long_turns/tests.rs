//! Checks the search for forcing turns against the engine, with every reply tried.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;

use super::*;
use crate::bot::seeded_rng;
use crate::bot::specialists::testing::after;
use crate::engine::Seat;

const X: Side = 0;
const O: Side = 1;

/// The game after `moves`, under the rule file that has these `keys`.
fn game_after(keys: &str, moves: &str) -> Game {
    let mut game = Game::new(Rules::parse(format!("{{{keys}}}")).unwrap());
    game.play_list(moves).unwrap();
    game
}

fn board_of(game: &Game) -> Board {
    let (mut board, size) = (Board::new(game.rules().as_grid().unwrap()), game.rules().size());
    for cell in size.cells() {
        if let Some(mark) = game.mark(cell) {
            board.place(mark.seat().index(), size.index(cell));
        }
    }
    board
}

/// A turn that fills a set or else begins a forced win, from the start of `side`'s turn.
fn winning_turn(board: &mut Board, side: Side) -> Option<Vec<CellIndex>> {
    if let Some(set) = board.threats(side).min_by_key(|&set| board.gaps(set).count()) {
        return Some(board.gaps(set).collect());
    }
    let (table, stop) =
        (&mut TranspositionTable::new(1 << 20), &mut StopCheck::new(&Budget::unlimited()));
    let marks = board.per_turn;
    let search = ForcingSearch { board, table, stop, attacker: side, positions_left: 2_000 };
    search.winning_turn(marks).ok()?.map(|turn| turn.points)
}

/// Asserts that the mover wins against every defence. Returns the most turns that it takes.
fn turns_to_win(game: &Game, board: &mut Board) -> usize {
    let (me, mut game) = (game.status().turn().unwrap(), game.clone());
    let turn = winning_turn(board, me.index()).unwrap_or_else(|| panic!("{}", game.move_list()));
    for &point in &turn {
        game.play(Move::at(game.rules().size().cells().nth(point).unwrap())).unwrap();
    }
    board.place_all(me.index(), &turn);
    let first_cell = 0;
    let turns = 1 + against_every_reply(&mut game, board, me, first_cell);
    board.take_all_back(me.index(), &turn);
    turns
}

/// Asserts that `me` wins against every way to finish the defender's turn, and returns the most
/// turns that the win takes. The defender's marks go on cells from the index `first` on, in rising
/// order, so that each turn is tried once.
fn against_every_reply(game: &mut Game, board: &mut Board, me: Seat, first: CellIndex) -> usize {
    let Some(mover) = game.status().turn() else {
        assert_eq!(game.status().winner(), Some(me), "{}", game.move_list());
        return 0;
    };
    if mover == me {
        return turns_to_win(game, board);
    }
    let size = game.rules().size();
    let moves = game.legal_moves().into_iter().map(|mv| (mv, size.index(mv.cell())));
    let turns = moves.filter(|&(_, point)| point >= first).map(|(mv, point)| {
        board.place(mover.index(), point);
        let turns = after(game, mv, |game| against_every_reply(game, board, me, point));
        board.take_back(mover.index(), point);
        turns
    });
    turns.max().unwrap_or(0)
}

#[test]
fn a_win_by_forcing_turns_holds_against_every_defence() {
    let mut rng = seeded_rng(Some(1));
    let mut longest = 0;
    // The rules, and the number of random moves that are played before a win is looked for.
    for (keys, plies) in [
        ("size: 7, per_turn: 2, first_turn: 1, win: {line: 5}", 15),
        ("size: 7, per_turn: 2, first_turn: 1, win: {line: 5, exact: true}", 19),
        ("size: 6, per_turn: 2, wrap: true, blocked: [a1], win: {line: 6}", 12),
        ("size: 6, per_turn: 3, win: {line: 6}", 12),
    ] {
        let mut checked = 0;
        for _ in 0..400 {
            let mut game = game_after(keys, "");
            while game.plies() < plies && !game.status().is_over() {
                game.play(*game.legal_moves().choose(&mut rng).unwrap()).unwrap();
            }
            let (Some(me), mut board) = (game.status().turn(), board_of(&game)) else { continue };
            let has_no_win_at_once = board.threats(me.index()).next().is_none();
            if checked < 4 && has_no_win_at_once && winning_turn(&mut board, me.index()).is_some() {
                longest = longest.max(turns_to_win(&game, &mut board));
                checked += 1;
            }
        }
        assert!(checked > 0, "{keys}");
    }
    assert!(longest > 2, "{longest}");
}

#[test]
fn the_forcing_turns_are_those_that_trying_every_pair_of_cells_finds() {
    let (mut rng, mut total) = (seeded_rng(Some(2)), 0);
    for _ in 0..100 {
        let mut game = game_after("size: 6, per_turn: 2, win: {line: 6}", "");
        while game.plies() < 12 && !game.status().is_over() {
            game.play(*game.legal_moves().choose(&mut rng).unwrap()).unwrap();
        }
        let mut board = board_of(&game);
        if board.threats(X).next().is_some() {
            continue;
        }
        let free = Vec::from_iter(board.free_points());
        let pairs = free.iter().flat_map(|&one| free.iter().map(move |&other| vec![one, other]));
        let is_forcing = |pair: &Vec<CellIndex>| {
            board.place_all(X, pair);
            let is_forcing = board.threats(O).next().is_none() && !turns::can_block(&board, X, 1);
            board.take_all_back(X, pair);
            is_forcing
        };
        let all = BTreeSet::from_iter(pairs.filter(|pair| pair[0] < pair[1]).filter(is_forcing));
        let listed =
            BTreeSet::from_iter(turns::forcing(&mut board, X, 2).into_iter().map(|mut turn| {
                turn.points.sort_unstable();
                turn.points
            }));
        // Where one mark is forcing by itself, not every place for the other is listed.
        assert!(
            listed.is_subset(&all) && listed.is_empty() == all.is_empty(),
            "{}",
            game.move_list()
        );
        total += listed.len();
    }
    assert!(total > 50, "{total}");
}

const CONNECT6: &str = "size: 19, per_turn: 2, first_turn: 1, win: {line: 6}";

#[test]
fn an_open_four_has_three_blocks_and_a_closed_one_is_not_forcing() {
    // X has four in a row, from j10 to m10. In the second game, O has closed one end with i10.
    let open = board_of(&game_after(CONNECT6, "j10 a1 a19 k10 l10 s1 s19 m10 c3"));
    let one_mark = 1;
    assert!(!turns::can_block(&open, X, one_mark));
    assert_eq!(turns::blocks(&open, X).len(), 3);
    let closed = board_of(&game_after(CONNECT6, "j10 i10 a19 k10 l10 s1 s19 m10 c3"));
    assert!(turns::can_block(&closed, X, one_mark));
}

#[test]
fn each_turn_is_listed_once_and_blocks_every_threat() {
    let mut board = board_of(&game_after(CONNECT6, "j10 i10 a19 k10 l10 s1 s19 m10 c3"));
    let (marks, effort) = (2, 100);
    let turns = turns::quiet(&mut board, O, marks, effort);
    let mut seen = BTreeSet::new();
    assert!(turns.len() > 10);
    for turn in turns {
        board.place_all(O, &turn.points);
        assert!(board.threats(X).next().is_none() && seen.insert(board.hash()));
        board.take_all_back(O, &turn.points);
    }
}
