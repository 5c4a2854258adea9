//! Line mode, the event log, and bad usage.

use std::io::Read;
use std::process::Stdio;

use crate::{Home, assert_in_order, run};

#[test]
fn a_whole_dialogue_reads_as_stored() {
    insta::assert_snapshot!(
        run("--seat human:Ada --seat human:Bo --seed 1", "1 1\nb2\n0 0\nhint\nundo\nresign\n").ok()
    );
}

#[test]
fn rows_and_columns_count_from_the_top_left() {
    let out = run("", "0 0\n1,0\n0  1\n1 1\n0 2\n").ok();
    assert_in_order(&out, &["X plays a3", "O plays a2", "X plays b3", "X plays c3", "X wins"]);
}

#[test]
fn bad_input_is_explained_and_costs_no_turn() {
    let out = run("play", b"3 0\n-1 0\nd1\nwhat\n\xff\xfe\n\nredo\r\nB2\r\n").ok();
    let expected = [
        "3 0 is off the board",
        "-1 0 is off",
        "d1 is off",
        "\"what\" is not a move",
        "not a move",
        "nothing to redo",
        "X plays b2",
    ];
    assert_in_order(&out, &expected);
}

#[test]
fn a_draw_on_the_plain_board_is_a_cats_game_and_can_be_undone() {
    let out = run("--moves 'b2 a1 a3 c1 b1 b3 a2 c2'", "c3\nundo\n").ok();
    assert_in_order(&out, &["Draw: cat's game", "X takes back c3", "X to move"]);
}

#[test]
fn input_waits_for_the_bot() {
    let out = run("--bot expert", "a1\na2\nquit\nc3\n").ok();
    assert_in_order(&out, &["X plays a1", "O plays b2", "X plays a2", "O plays a3"]);
    assert!(!out.contains("X plays c3"));
}

#[test]
fn a_seed_repeats_a_game_between_bots() {
    let game = |seed| {
        run(
            &format!(
                "--size 6 --win 4 --seat bot:easy --seat bot:random --seat bot:medium --seed {seed}"
            ),
            "",
        )
        .ok()
    };
    assert_eq!(game(1), game(1));
    assert_ne!(game(1), game(2));
    assert!(game(1).contains("Score. "));
}

#[test]
fn the_log_has_one_line_for_each_event() {
    let home = Home::new();
    home.run("--log events.txt --seat 'human:A\nda' --seat human", "b2\nb2\nundo\nredo\nresign\n")
        .ok();
    let expected = "\
1 start: Tic-tac-toe, 3×3, 3 in a row; A da (X) v Player 2 (O); X to move
2 move: X plays b2; O to move
2 refused: O: b2 is already taken by X; O to move
3 undo: X takes back b2; X to move
4 redo: X plays b2; O to move
5 resign: O resigns; X wins: O resigned
";
    assert_eq!(home.read("events.txt"), expected);
}

#[test]
fn ascii_output_is_ascii() {
    assert!(run("--ascii --seat human:Zoë --seat bot", "help\nb2\n").ok().is_ascii());
}

#[test]
fn bad_usage_ends_with_status_2_and_bad_data_with_1() {
    run("--size 2", "").fails(2, "use 3 to 99");
    run("--size 4 --win 5", "").fails(2, "a line of 5 doesn't fit on a 4×4 board");
    run("--seat bot:genius --seat human", "").fails(2, "there is no level \"genius\"");
    run("--seat human", "").fails(2, "once for each of 2 to 6 seats");
    run("--players 3 --seat bot --seat bot", "").fails(2, "--players 3 needs 3");
    run("--theme neon", "").fails(2, "the themes are dark, light");
    run("--moves 'b2 b2'", "").fails(1, "move 2: b2 is already taken by X");
    run("--log no/such/folder", "").fails(1, "can't write the log no/such/folder");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let home = Home::new();
    let mut command = home.command("--size 19 --seat bot:random --seat bot:random");
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_command_neither_shows_nor_takes_a_flag_that_would_do_nothing_there() {
    for (command, shown, unused) in [
        ("serve", "--think", "--theme"),
        ("solve", "--ascii", "--seed"),
        ("review", "--threads", "--seed"),
        ("host", "--theme", "--depth"),
        ("export", "--format", "--ascii"),
        ("check", "--ascii", "--log"),
    ] {
        let help = run(&format!("{command} --help"), "").ok();
        assert!(help.contains(shown) && !help.contains(unused), "{help}");
        run(&format!("{command} {unused} 1"), "")
            .fails(2, &format!("unexpected argument '{unused}'"));
    }
}

#[test]
fn a_display_flag_before_the_command_counts_as_the_commands_own() {
    assert!(!run("rules", "").ok().is_ascii());
    assert!(run("--ascii rules", "").ok().is_ascii());
    let home = Home::new();
    home.run("--plain --log play.txt play --size 4", "b2\n").ok();
    assert!(home.read("play.txt").contains("X plays b2"));
    run("--log log.txt solve", "").fails(2, "unexpected argument '--log'");
    run("--size 4 solve", "").fails(2, "put the command first");
}

#[test]
fn the_program_prints_its_version_help_man_page_and_completions() {
    assert_eq!(run("--version", "").ok(), format!("tictactoe {}\n", env!("CARGO_PKG_VERSION")));
    assert_in_order(&run("--help", "").ok(), &["resume", "--size", "Examples:"]);
    assert_in_order(
        &run("man", "").ok(),
        &[".TH tictactoe 1", ".SH EXAMPLES", "\\fR\nOpen the menu", "TICTACTOE SERVE", "listen"],
    );
    for shell in ["bash", "zsh", "fish"] {
        assert!(run(&format!("completions {shell}"), "").ok().contains("no-book"));
    }
}
