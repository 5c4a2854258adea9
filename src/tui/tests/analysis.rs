//! The analysis board: variations, the best moves, the review and its quiz.
//!
//! `t` opens a finished game on the board. These keys are used there:
//!
//! | Keys | Meaning |
//! |---|---|
//! | `←` or `u`, `→`, `↑` | Step back, step on, go to the start |
//! | `m`, `w`, `f` | Go to the next mistake, play out why it is one, find the better move |
//! | `]`, `+`, `-` | Go to another variation, promote it, delete it |
//! | `x`, `v`, `n` | Show the cursor, show or hide the best moves, open the file's next game |
//! | `t`, `y` | Try again from the losing move, play on against a bot |

use super::*;
use crate::files::record::{Record, Studies};
use crate::study::{RecordFile, Seek};

/// The milliseconds between two moves that the board plays out by itself.
const AUTOPLAY_PACE: u64 = 700;
/// The milliseconds after which a letter that could have begun a move is taken as a command.
const LETTER_WAIT: u64 = 700;

/// The analysis board, on a reviewed game that O lost with its first move. The moves are
/// a1 b1 b2 c3 a3 a2 c1, and O should have played b2.
fn lost_game() -> Driver {
    Driver::classic().press("7853149").shows("X wins").press("t").waits_for("1 mistake")
}

#[test]
fn a_review_names_the_losing_move_and_one_key_tries_again_from_there() {
    let mut review = lost_game();
    insta::assert_snapshot!("review", review.text());
    review
        .shows("O's move 2, b1, loses")
        .press("t")
        .shows("O to move")
        .press("#u")
        .shows("X takes back a1");
}

#[test]
fn a_mistake_is_played_out_and_its_better_move_can_be_found() {
    let mistake = lost_game()
        .press("m")
        .shows("[b1?]")
        .press("w")
        .shows("Move 3 of 7")
        .after(4 * AUTOPLAY_PACE);
    let quiz = mistake
        .shows("X wins")
        .press("mf")
        .shows("Find a move for O that holds the draw")
        .lacks("loss");
    let refuted = quiz.press("1").waits_for("No: a3 lets X");
    let solved = refuted.press("5").waits_for("Yes: b2 holds the draw").shows("[b2]");
    // The second `f` gives up, and asks for the answer.
    solved.press("mff").shows("b2 holds the draw");
}

#[test]
fn moves_off_the_main_line_are_variations_that_are_walked_promoted_and_deleted() {
    let tried = lost_game()
        .press("↑→5")
        .shows("Saved as the study")
        .press("9")
        .shows("Variation, move 3 of 3");
    let promoted = tried.press("]").shows("Move 2 of 7").press("]+").shows("Move 2 of 3");
    let deleted = promoted.press("]-").shows("Press it again").press("-").lacks("b1");
    let study = deleted.restart().click("Analyse").click("3 moves").shows("3.[c1]");
    study.press("⎋⎋").click("History").waits_for("1 game");
}

#[test]
fn a_deletion_is_undone_by_u_at_once_and_by_its_own_key_later() {
    let deleted = lost_game().press("↑→→--").shows("Deleted 6 moves").lacks("a3");
    let back = deleted.press("u").shows("is back").press("→").shows("Move 3 of 7");
    let later = back.press("--←→u").shows("Move 1 of 2").shows("= restore");
    later.press("=↓").shows("Move 7 of 7").restart().click("Analyse").shows("7 moves");
}

#[test]
fn a_study_that_cannot_be_saved_says_so_until_a_later_key_has_saved_it() {
    let board = Driver::menu().click("Analyse").press("⏎");
    let in_the_way = board.folder.path().join("studies");
    std::fs::write(&in_the_way, "").unwrap();
    let board = board.press("51u").shows("this study can't be saved");
    std::fs::remove_file(in_the_way).unwrap();
    let board = board.press("u").lacks("can't be saved").shows("Saved as the study");
    board.restart().click("Analyse").shows("2 moves");
}

#[test]
fn esc_leads_to_the_menu_from_a_board_with_which_the_program_opened() {
    let file = RecordFile::of(Record::unnamed(preset("classic", "b2")), Seek::End);
    let board = Driver::new(Start::Analysis(file), "dark", false);
    board.press("⎋").shows("Play now");
}

/// Opens a file of move lists from the menu.
fn file_of(lists: &str) -> Driver {
    let driver = Driver::menu().click("Analyse");
    let file = driver.folder.path().join("games.txt");
    std::fs::write(&file, lists).unwrap();
    driver.press(&format!("↓{}⏎", file.display()))
}

#[test]
fn all_the_games_of_a_large_file_are_shown_or_else_the_screen_says_so() {
    file_of(&"b2 a1\n".repeat(1_500)).shows("Game 1 of 1500").press("n").shows("Game 2 of 1500");
    let cut_short = file_of(&"b2\n".repeat(50_001)).shows("only the first 50000 games");
    cut_short.press("n").shows("Game 2 of the first 50000");
}

#[test]
fn a_game_of_a_file_stays_one_study_when_the_player_comes_back_to_it() {
    let back = file_of("a1 b1\nc3\n").press("--nn").shows("Game 1 of 2").press("=").shows("[b1]");
    let (studies, _) = Studies::of(&Home::at(back.folder.path())).list();
    assert_eq!(Vec::from_iter(studies.iter().map(|study| study.plies)), [2]);
}

#[test]
fn a_pasted_record_keeps_its_line_breaks() {
    let mut menu = Driver::menu().click("Analyse");
    menu.send(Event::Paste("Piskvorky 15x15, 0:0, 0\r\n8,8,0\r9,9,0\n".into()));
    menu.press("⏎").shows("Move 2 of 2");
}

#[cfg(feature = "chess")]
#[test]
fn a_pasted_chess_position_opens_whichever_game_is_chosen() {
    let mut menu = Driver::menu().click("Analyse");
    menu.send(Event::Paste("4k3/8/8/8/8/8/4P3/4K2R b K - 0 1".into()));
    menu.press("⏎").shows("Black to move");
}

#[test]
fn the_menu_has_help_until_something_is_typed() {
    let help = Driver::menu().click("Analyse").press("?").shows("Help: Analyse");
    help.press("⎋↓b2?").shows("b2?");
}

#[test]
fn the_best_moves_are_lettered_and_a_letter_or_a_click_plays_one() {
    let board = lost_game().press("↑→").waits_for("Every other move loses").shows("A  b2 draw");
    board
        .press("a⏎")
        .shows("[b2]")
        .press("u")
        .waits_for("A  b2")
        .click("A  b2")
        .shows("[b2]")
        .press("v")
        .lacks("Best for");
}

#[test]
fn a_move_that_begins_with_a_command_letter_is_played_where_it_was_typed() {
    let board = Driver::of(preset("gomoku", "a1 o15 resign:1")).press("t←");
    // By itself, `h` would step back, as the left arrow does.
    board.press("h8⏎").shows("3.[h8]");
}

#[test]
fn the_player_chooses_a_side_and_a_bot_to_play_on_against() {
    let game = lost_game().press("↑→y").click("As X").click("Easy bot");
    game.shows("Easy bot").after_the_bots_turn().waits_for("X to move").lacks("Best for");
}

#[test]
fn the_menu_opens_an_empty_board_pasted_moves_or_a_file() {
    let menu = || Driver::menu().click("Analyse");
    menu().press("⏎⏎").shows("[b2]");
    menu().press("↓b2 a1⏎").shows("Move 2 of 2");
    menu().press("↓b2 b2⏎").shows("move 2: b2 is already");
    let driver = menu();
    let file = driver.folder.path().join("my game.txt");
    std::fs::write(&file, "a1 b1\nc3\n").unwrap();
    driver.press(&format!("↓'{}'⏎", file.display())).shows("Game 1 of 2").press("n").shows("[c3]");
}

#[test]
fn the_board_is_drawn_in_any_window() {
    for name in Rules::preset_names() {
        let mut game = widgets::picture::sample(&Rules::preset(name).unwrap());
        game.play_list("agreed").unwrap();
        let mut board = Driver::of(game).press("t←←x⏎");
        // Drawing must not panic at any of these sizes.
        for (width, height) in [(1, 1), (20, 8), (59, 12), (60, 5), (61, 17), (80, 24), (200, 60)] {
            board.buffer(width, height);
        }
        board.shows("Moves");
    }
}

#[test]
fn n_alone_opens_the_next_game_and_n8_is_a_move() {
    let driver = Driver::menu().click("Analyse").press("→→");
    let file = driver.folder.path().join("two.txt");
    std::fs::write(&file, "h8 h9 i8 i9 g7\nh8\n").unwrap();
    let first = driver.shows("Gomoku").press(&format!("↓{}⏎", file.display()));
    first.press("n").after(LETTER_WAIT).shows("Game 2 of 2").press("n8⏎").shows("2.[n8]");
}

#[test]
fn a_command_letter_that_begins_a_move_leaves_the_position_as_it_is() {
    let board = Driver::of(preset("gomoku", "a1 o15 resign:1")).press("t←").shows("Move 2 of 3");
    let typing = board.press("h").shows("Move 2 of 3").press("8").shows("Move: h8");
    typing.press("⎋h").after(LETTER_WAIT).shows("Move 1 of 3");
}

#[test]
fn with_no_other_game_the_key_for_the_next_game_ends_a_quiz() {
    let quiz = lost_game().press("mf").shows("Find a move for O");
    quiz.press("n").lacks("Find a move for O");
}

#[test]
fn the_menu_says_that_a_file_has_games_which_cannot_be_read() {
    let driver = Driver::menu().click("Analyse");
    let file = driver.folder.path().join("two.sgf");
    // The second game's board is 1×1, which is too small.
    std::fs::write(&file, "(;GM[4]SZ[15];B[hh])(;GM[4]SZ[1];B[aa])").unwrap();
    driver.press(&format!("↓{}⏎", file.display())).shows("1 game can't be read");
}

#[test]
fn a_limit_from_the_flags_ends_the_boards_thinking() {
    let mut driver = Driver::of(preset("gomoku", "h8 h9 resign:1"));
    let shallow = Budget::unlimited().with_depth(2);
    driver.event_loop.app.context.services.bots.analysis = Some(shallow);
    let has_stopped = |line: &str| line.contains("Best for") && !line.contains("thinking");
    let mut board = driver.press("t←").waits_until(|text| text.lines().any(has_stopped));
    // `~` marks an estimate, so the thinking stopped before the moves were proven.
    assert!(board.text().lines().any(has_stopped) && board.text().contains('~'));
}

#[cfg(feature = "chess")]
#[test]
fn a_game_from_a_late_position_has_the_same_numbers_in_play_and_in_review() {
    // The last field of the FEN says that the position is at move 30.
    let rules = Rules::parse("family: chess\nfen: 4k3/8/8/8/8/8/4P3/4K3 w - - 0 30").unwrap();
    let mut game = Game::new(rules);
    game.play_list("e4 resign:2").unwrap();
    Driver::of(game).shows("30.").press("t").shows("30.");
}
