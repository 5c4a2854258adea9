//! Other programs as players, on Unix. The Gomocup protocol calls such a program a *brain*. Most of
//! the brains here are small shell scripts.

use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::pty::{Pty, eventually};
use crate::saves::read_until;
use crate::{Home, PROGRAM, assert_in_order};

/// Writes a brain called `name` into `home`. It logs each command in `NAME.log`, and answers
/// `START` and `END`. `branches` handle the other commands, as branches of the shell's `case`.
fn install(home: &Home, name: &str, branches: &str) {
    let script = format!(
        "#!/bin/sh\nwhile read line; do echo \"$line\" >>{name}.log; case $line in\nSTART*) echo 'MESSAGE hello'; echo OK;;\n{branches};;\nEND*) exit;;\nesac; done\n"
    );
    // `cp` makes the executable. If this process wrote it, another test's child could inherit the
    // open file, and running the brain would fail with "text file busy".
    let (source, brain) = (home.write("source", script), home.path().join(name));
    assert!(std::process::Command::new("cp").arg(source).arg(&brain).status().unwrap().success());
    std::fs::set_permissions(brain, std::fs::Permissions::from_mode(0o755)).unwrap();
}

/// A home with a brain that runs the shell command `on_move` when it is asked for a move.
fn with_brain(on_move: &str) -> Home {
    let home = Home::new();
    install(&home, "brain", &format!("TURN*|BEGIN*|DONE*) {on_move}"));
    home
}

/// The first word of each line that the brain was sent, except for `INFO` and the lines of stones.
fn commands_received(home: &Home) -> String {
    let lines = std::fs::read_to_string(home.path().join("brain.log")).unwrap_or_default();
    let words = lines.lines().filter_map(|line| line.split_whitespace().next());
    words.filter(|word| *word != "INFO" && !word.contains(',')).collect::<Vec<_>>().join(" ")
}

const HUMAN_V_BRAIN: &str = "--game gomoku --seat human --seat engine:brain --think 10";

/// Whether the process whose id the brain wrote to the file `pid` is gone, or is a zombie.
fn child_of_brain_has_ended(home: &Home) -> bool {
    let state = std::process::Command::new("ps")
        .args(["-o", "stat=", "-p", home.read("pid").trim()])
        .output();
    let state = String::from_utf8(state.unwrap().stdout).unwrap();
    state.trim().is_empty() || state.trim().starts_with('Z')
}

#[test]
fn under_the_name_pbrain_the_program_is_a_brain_and_can_be_seated() {
    let home = Home::new();
    symlink(PROGRAM, home.path().join("pbrain-test")).unwrap();
    let out = home
        .run(
            "match --game gomoku --seat engine:pbrain-test --seat bot:random --games 2 --think 60",
            "",
        )
        .ok();
    assert!(out.starts_with("pbrain-test v Random bot: 2 won"), "{out}");
}

#[test]
fn a_brain_is_told_the_rule() {
    for (flags, rule) in [("gomoku", 0), ("gomoku --exact", 1), ("renju", 4)] {
        let home = with_brain("echo 0,0");
        home.run(&HUMAN_V_BRAIN.replace("gomoku", flags), "h8\n").ok();
        assert!(home.read("brain.log").contains(&format!("INFO rule {rule}")), "{flags}");
    }
}

#[test]
fn a_brain_that_fails_gets_a_clear_message_and_loses_no_move() {
    let cases = [
        ("exit 3", "crashed or quit"),
        ("echo 7,7", "h8 is already taken"),
        ("echo 15,0", "off the board"),
        ("echo what", "not a move"),
        ("sleep 600 & echo $! >pid; wait", "no answer in 3.0 s"),
    ];
    for (on_move, message) in cases {
        let home = with_brain(on_move);
        home.run(HUMAN_V_BRAIN, "h8\n").fails(1, message);
        assert_eq!(home.moves(&home.games()[0]), "h8");
        assert!(!on_move.contains("pid") || eventually(|| child_of_brain_has_ended(&home)));
    }
}

#[test]
fn a_saved_game_never_starts_a_program() {
    let home = with_brain("echo $((n+=1)),0");
    home.run(HUMAN_V_BRAIN, "h8\n").ok();
    assert!(
        !home
            .read(home.games()[0]["path"].as_str().unwrap())
            .contains(home.path().to_str().unwrap())
    );
    home.run("resume", "").fails(2, "give --seat engine:PATH again");
    assert!(home.run("resume --seat engine:brain", "undo\nh9\n").ok().contains("White plays b15"));
}

#[test]
fn a_brains_processes_end_when_our_program_is_killed() {
    let home = with_brain("sleep 600 & echo $! >pid; echo 0,0; wait");
    let mut game = home.spawn(HUMAN_V_BRAIN);
    writeln!(game.stdin.as_ref().unwrap(), "h8").unwrap();
    read_until(&mut game, "White plays a15");
    assert!(!child_of_brain_has_ended(&home));
    game.kill().unwrap();
    game.wait().unwrap();
    assert!(eventually(|| child_of_brain_has_ended(&home)));
}

#[test]
fn a_brains_board_is_cleared_by_restart_or_else_by_starting_the_brain_again() {
    for (answer, expected) in [
        ("ok", "START TURN TURN RESTART BOARD DONE RESTART BEGIN END"),
        ("UNKNOWN", "START TURN TURN RESTART END START BOARD DONE RESTART END START BEGIN END"),
    ] {
        let home = Home::new();
        let moves = "TURN*|BEGIN*|DONE*) echo $(grep -c timeout_turn brain.log),0";
        install(&home, "brain", &format!("{moves};;\nRESTART*) echo {answer}"));
        home.run(HUMAN_V_BRAIN, "h8\nh9\nundo\nh10\nresign\nnext\n").ok();
        assert_eq!(commands_received(&home), expected);
    }
}

#[test]
fn a_suggested_move_is_played_and_a_brains_messages_may_be_in_any_case() {
    let home = Home::new();
    let suggests = "TURN*) echo 'message hm'; echo 'Debug 1,1'; echo 'suggest 2,0'";
    install(&home, "brain", &format!("{suggests};;\n'PLAY 2,0'*) echo 2,0"));
    assert!(home.run(HUMAN_V_BRAIN, "h8\n").ok().contains("White plays c15"));
}

#[test]
fn a_brain_has_time_to_tidy_up_after_end() {
    let home = Home::new();
    install(&home, "brain", "TURN*) echo 0,0;;\nEND*) sleep 0.2; echo done >tidied; exit");
    home.run(HUMAN_V_BRAIN, "h8\n").ok();
    assert_eq!(home.read("tidied"), "done\n");
}

#[test]
fn undo_and_quit_end_a_brain_that_is_thinking_but_move_now_does_not() {
    let flags = "--game gomoku --seat human --seat engine:brain --think 600000";
    for (mode, play, undo, quit) in [("", "⏎", "mu", "q"), ("--plain", "h8⏎", "undo⏎", "quit⏎")]
    {
        let home = with_brain(":");
        let mut game = Pty::run(&home, &format!("{flags} {mode}"));
        game.shows("Black to move").press(play);
        assert!(eventually(|| commands_received(&home) == "START TURN"));
        game.press(undo).shows("Black takes back h8");
        assert!(eventually(|| commands_received(&home) == "START TURN END"));
        game.press(play);
        assert!(eventually(|| commands_received(&home) == "START TURN END START TURN"));
        game.press(quit).ends(true);
        assert_eq!(commands_received(&home), "START TURN END START TURN END");
    }
}

#[test]
fn a_program_follows_its_player_to_another_seat() {
    let home = Home::new();
    // One brain plays along the top row, and the other along the bottom row.
    for (name, row) in [("top", 0), ("bottom", 14)] {
        let moves = format!("TURN*|BEGIN*|DONE*) echo $((n+=1)),{row};;\nRESTART*) n=0; echo OK");
        install(&home, name, &moves);
    }
    let seats = "--seat engine:top --seat engine:bottom";
    let mut game = Pty::run(&home, &format!("--game gomoku {seats} --think 10"));
    game.shows("Black wins").press("n").shows("Black plays f1 ").press("t").shows("Move 9 of 9");
    game.press("↑").shows("Move 0 of 9").press("⏎").shows("Black plays f1 ").press("q").ends(true);
    assert!(home.moves(&home.games()[0]).starts_with("b1 b15"));

    let out = home.run(&format!("replay {seats}"), "play\n").ok();
    assert_in_order(&out, &["bottom (Black) v top (White)", "Black plays b1.", "White plays b15."]);
}

#[test]
fn a_replay_plays_on_with_the_program_that_a_flag_names() {
    let home = with_brain("echo 0,0");
    home.run(HUMAN_V_BRAIN, "h8\n").ok();
    let mut replay = Pty::run(&home, "replay --seat engine:brain");
    replay
        .shows("Move 0 of 2")
        .press("⏎")
        .shows("Black to move")
        .press(":c3⏎")
        .shows("White plays a15");
    replay.press("q").ends(true);
    home.run("replay", "1\nplay\n").fails(1, "replay with --seat engine:PATH");
    home.run("replay --seat bot", "").fails(2, "only names an engine's program");
}

#[test]
fn a_brain_is_asked_by_swap2board_and_then_given_the_whole_board() {
    let home = Home::new();
    let branches = "SWAP2BOARD*) answer=swap;;\nBOARD*) answer=3,3;;\nRESTART*) echo OK;;\nDONE*) echo $answer";
    install(&home, "brain", branches);
    let out = home.run(&format!("{HUMAN_V_BRAIN} --opening swap2"), "h8 a1 i8\nb2\n").ok();
    assert_in_order(&out, &["brain takes Black", "White plays b2", "Black plays d12"]);
    assert!(commands_received(&home).starts_with("START SWAP2BOARD DONE RESTART BOARD DONE"));
    assert_in_order(&home.read("brain.log"), &["SWAP2BOARD", "7,7\r", "0,14\r", "8,7\r", "7,7,1"]);
}

#[test]
fn a_brain_that_fails_at_swap2_gets_a_clear_message() {
    for (answer, message) in [
        ("UNKNOWN", "doesn't know SWAP2BOARD"),
        ("1,1 2,2 3,3", "wrong number of stones"),
        ("1,1 7,7", "already taken"),
    ] {
        let home = with_brain(&format!("echo {answer};;\nRESTART*) echo OK"));
        home.run(&format!("{HUMAN_V_BRAIN} --opening swap2"), "h8 a1 i8\n").fails(1, message);
    }
}
