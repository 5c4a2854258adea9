//! The rules of plain K in a row, and what each `Command` does to a game.

use tictactoe::{
    Cell, Command, DrawReason, Game, Move, Rejected, Rules, RulesError, Seat, Session, Size,
    Status, WinReason,
};

use crate::{classic, grid_game, k_in_a_row, naive};

fn cell_names(cells: Vec<Cell>) -> String {
    cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(" ")
}

/// Plays every continuation of `game`, and counts X's wins, O's wins and the draws, in that order.
fn count_games(game: &mut Game, counts: &mut [u32; 3]) {
    if game.status().is_over() {
        counts[game.status().winner().map_or(2, Seat::index)] += 1;
    }
    for mv in game.legal_moves() {
        game.play(mv).unwrap();
        count_games(game, counts);
        game.apply(Seat::FIRST, Command::Undo).unwrap();
    }
}

#[test]
fn all_games_of_tic_tac_toe_come_to_the_published_counts() {
    let mut counts = [0; 3];
    count_games(&mut Game::default(), &mut counts);
    assert_eq!(counts, [131_184, 77_904, 46_080]);
    assert_eq!(naive::positions(Game::default()).len(), 5_478);
}

#[test]
fn a_win_on_the_last_free_cell_is_not_a_draw() {
    let game = classic("a1 b1 c1 a2 b2 c2 b3 a3 c3");
    assert_eq!(game.status().winner(), Some(Seat::FIRST));
    assert_eq!(cell_names(game.winning_cells()), "a1 b2 c3");
}

#[test]
fn a_full_board_without_a_line_is_a_draw() {
    let game = classic("b2 a1 a3 c1 b1 b3 a2 c2 c3");
    assert_eq!(game.status(), Status::Drawn(DrawReason::BoardFull));
    assert_eq!(game.winning_cells(), []);
}

#[test]
fn two_lines_made_at_once_are_both_reported() {
    assert_eq!(cell_names(classic("a2 b2 a3 c2 b1 b3 c1 c3 a1").winning_cells()), "a1 a2 a3 b1 c1");
}

#[test]
fn a_line_does_not_wrap_round_the_edge() {
    assert!(!grid_game(k_in_a_row(5, 3, 3), "d1 a3 e1 c3 a2").status().is_over());
    assert!(!grid_game(k_in_a_row(5, 4, 3), "d1 a3 e2 c3 a4").status().is_over());
}

#[test]
fn each_refusal_has_its_own_error_and_changes_nothing() {
    let at = |column, row| Command::Play(Move::at(Cell::new(column, row)));
    let cases = [
        (
            "b2",
            Seat::SECOND,
            at(3, 0),
            "out_of_bounds",
            "d1 is off the board, which runs from a1 to c3",
        ),
        ("b2", Seat::SECOND, at(1, 1), "occupied", "b2 is already taken by X"),
        ("b2", Seat::FIRST, at(0, 0), "wrong_turn", "it is not your turn"),
        ("a1 b1 a2 b2 a3", Seat::SECOND, at(2, 2), "game_over", "the game is over"),
        ("resign:1", Seat::SECOND, Command::Resign, "game_over", "the game is over"),
        ("", Seat::FIRST, Command::Undo, "illegal", "there is nothing to undo"),
        ("b2", Seat::FIRST, Command::Redo, "illegal", "there is nothing to redo"),
        ("", Seat::new(3).unwrap(), Command::Resign, "illegal", "seat 3 is not in the game"),
    ];
    for (moves, seat, command, code, message) in cases {
        let mut game = classic(moves);
        let error = game.apply(seat, command).unwrap_err();
        assert_eq!((error.code(), error.to_string().as_str()), (code, message));
        assert_eq!(game, classic(moves));
    }
}

#[test]
fn undo_reopens_a_finished_game_and_redo_ends_it_again() {
    let mut game = classic("a1 b1 a2 b2 a3");
    game.apply(Seat::SECOND, Command::Undo).unwrap();
    assert_eq!(
        (game.status(), game.move_list().as_str()),
        (Status::Turn(Seat::FIRST), "a1 b1 a2 b2")
    );
    game.apply(Seat::FIRST, Command::Redo).unwrap();
    assert_eq!(game, classic("a1 b1 a2 b2 a3"));
}

#[test]
fn a_new_move_forgets_what_was_undone() {
    let mut game = classic("a1 b1");
    game.apply(Seat::FIRST, Command::Undo).unwrap();
    game.play_list("c3").unwrap();
    assert_eq!(game.apply(Seat::FIRST, Command::Redo), Err(Rejected::NothingToRedo));
    assert_eq!(game, classic("a1 c3"));
}

#[test]
fn a_seat_that_resigns_is_skipped_and_its_marks_stay() {
    let mut game = grid_game(k_in_a_row(5, 5, 4).players(3), "a1 b1 c1 resign:2 a2");
    assert_eq!(game.status().turn(), Seat::new(3));
    assert_eq!(game.mark(Cell::new(1, 0)).map(|mark| mark.seat()), Some(Seat::SECOND));
    game.play_list("resign:3").unwrap();
    assert_eq!((game.status().winner(), game.plies()), (Some(Seat::FIRST), 4));
}

#[test]
fn rules_that_cannot_be_played_are_refused_with_a_way_out() {
    let refusal = |grid| Rules::grid("Test", grid).unwrap_err().to_string();
    assert_eq!(
        refusal(k_in_a_row(6, 6, 7)),
        "a line of 7 doesn't fit on a 6×6 board; use 6 or less"
    );
    assert_eq!(refusal(k_in_a_row(3, 3, 1)), "a line of 1 is too short; use 2 or more");
    assert_eq!(
        refusal(k_in_a_row(3, 3, 3).players(7)),
        "the number of players can't be 7; use 2 to 6"
    );
    assert!(matches!("1000".parse::<Size>(), Err(RulesError::Side { .. })));
    assert!(matches!("4x".parse::<Size>(), Err(RulesError::NotASize { .. })));
}

#[test]
fn games_and_sessions_move_between_threads() {
    let (mut game, session) = (Game::default(), Session::new(Game::default(), []));
    let (game, session) =
        std::thread::spawn(move || game.play_list("b2").map(|()| (game, session)))
            .join()
            .unwrap()
            .unwrap();
    assert_eq!((game.plies(), session.snapshot().game().plies()), (1, 0));
}

#[test]
fn a_time_out_counts_as_resigning_and_an_agreement_draws_but_neither_is_a_ply() {
    let timed_out = classic("b2 TIMEOUT:2");
    assert_eq!(timed_out.status(), Status::Won { seat: Seat::FIRST, by: WinReason::TimeOut });
    assert_eq!((timed_out.plies(), timed_out.move_list().as_str()), (1, "b2 timeout:2"));
    let three_players = grid_game(k_in_a_row(5, 5, 3).players(3), "a1 timeout:2");
    assert_eq!(three_players.status().turn(), Seat::new(3));

    let mut agreed = classic("b2");
    agreed.apply(Seat::FIRST, Command::AgreeDraw).unwrap();
    assert_eq!((agreed.status(), agreed.plies()), (Status::Drawn(DrawReason::Agreement), 1));
    assert_eq!(agreed, classic(&agreed.move_list()));
    agreed.apply(Seat::FIRST, Command::Undo).unwrap();
    assert_eq!(agreed.status(), Status::Turn(Seat::SECOND));
}
