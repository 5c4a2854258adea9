//! Other programs, seated as Gomocup brains.

use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::pty::{Pty, eventually};
use crate::saves::read_until;
use crate::{Home, PROGRAM, assert_in_order};

/// Installs a brain that notes each command in `NAME.heard`, answers `START`, and carries out these
/// branches of a shell's `case`.
fn install(home: &Home, name: &str, branches: &str) {
    let script = format!(
        "#!/bin/sh\nwhile read line; do echo \"$line\" >>{name}.heard; case $line in\nSTART*) echo 'MESSAGE hello'; echo OK;;\n{branches};;\nEND*) exit;;\nesac; done\n"
    );
    // A file that this process has had open for writing could still be busy when it is run.
    let (source, brain) = (home.write("source", script), home.path().join(name));
    assert!(std::process::Command::new("cp").arg(source).arg(&brain).status().unwrap().success());
    std::fs::set_permissions(brain, std::fs::Permissions::from_mode(0o755)).unwrap();
}

/// A home with a brain that does this when asked for a move.
fn with_brain(deed: &str) -> Home {
    let home = Home::new();
    install(&home, "brain", &format!("TURN*|BEGIN*|DONE*) {deed}"));
    home
}

/// The first word of each command that the brain has had, but for `INFO` and the stones.
fn heard(home: &Home) -> String {
    let lines = std::fs::read_to_string(home.path().join("brain.heard")).unwrap_or_default();
    let words = lines.lines().filter_map(|line| line.split_whitespace().next());
    words.filter(|word| *word != "INFO" && !word.contains(',')).collect::<Vec<_>>().join(" ")
}

const AGAINST_IT: &str = "--game gomoku --seat human --seat engine:brain --think 10";

fn has_ended(home: &Home) -> bool {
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
        home.run(&AGAINST_IT.replace("gomoku", flags), "h8\n").ok();
        assert!(home.read("brain.heard").contains(&format!("INFO rule {rule}")), "{flags}");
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
    for (deed, message) in cases {
        let home = with_brain(deed);
        home.run(AGAINST_IT, "h8\n").fails(1, message);
        assert_eq!(home.moves(&home.games()[0]), "h8");
        assert!(!deed.contains("pid") || eventually(|| has_ended(&home)));
    }
}

#[test]
fn a_saved_game_never_starts_a_program() {
    let home = with_brain("echo $((n+=1)),0");
    home.run(AGAINST_IT, "h8\n").ok();
    assert!(
        !home
            .read(home.games()[0]["path"].as_str().unwrap())
            .contains(home.path().to_str().unwrap())
    );
    home.run("resume", "").fails(2, "give --seat engine:PATH again");
    assert!(home.run("resume --seat engine:brain", "undo\nh9\n").ok().contains("O plays b15"));
}

#[test]
fn a_brain_does_not_outlive_a_kill() {
    let home = with_brain("sleep 600 & echo $! >pid; echo 0,0; wait");
    let mut game = home.spawn(AGAINST_IT);
    writeln!(game.stdin.as_ref().unwrap(), "h8").unwrap();
    read_until(&mut game, "O plays a15");
    assert!(!has_ended(&home));
    game.kill().unwrap();
    game.wait().unwrap();
    assert!(eventually(|| has_ended(&home)));
}

#[test]
fn an_open_match_is_cleared_by_restart_or_else_by_starting_the_brain_again() {
    for (answer, expected) in [
        ("ok", "START TURN TURN RESTART BOARD DONE RESTART BEGIN END"),
        ("UNKNOWN", "START TURN TURN RESTART END START BOARD DONE RESTART END START BEGIN END"),
    ] {
        let home = Home::new();
        let moves = "TURN*|BEGIN*|DONE*) echo $(grep -c timeout_turn brain.heard),0";
        install(&home, "brain", &format!("{moves};;\nRESTART*) echo {answer}"));
        home.run(AGAINST_IT, "h8\nh9\nundo\nh10\nresign\nnext\n").ok();
        assert_eq!(heard(&home), expected);
    }
}

#[test]
fn a_suggestion_is_taken_up_and_chatter_may_be_in_any_case() {
    let home = Home::new();
    let suggests = "TURN*) echo 'message hm'; echo 'Debug 1,1'; echo 'suggest 2,0'";
    install(&home, "brain", &format!("{suggests};;\n'PLAY 2,0'*) echo 2,0"));
    assert!(home.run(AGAINST_IT, "h8\n").ok().contains("O plays c15"));
}

#[test]
fn a_brain_has_time_to_tidy_up_after_end() {
    let home = Home::new();
    install(&home, "brain", "TURN*) echo 0,0;;\nEND*) sleep 0.2; echo done >tidied; exit");
    home.run(AGAINST_IT, "h8\n").ok();
    assert_eq!(home.read("tidied"), "done\n");
}

#[test]
fn undo_and_quit_end_a_brain_that_is_thinking_but_move_now_does_not() {
    let flags = "--game gomoku --seat human --seat engine:brain --think 600000";
    for (mode, play, undo, quit) in [("", "⏎", "mu", "q"), ("--plain", "h8⏎", "undo⏎", "quit⏎")]
    {
        let home = with_brain(":");
        let mut game = Pty::run(&home, &format!("{flags} {mode}"));
        game.shows("X to move").press(play);
        assert!(eventually(|| heard(&home) == "START TURN"));
        game.press(undo).shows("X takes back h8");
        assert!(eventually(|| heard(&home) == "START TURN END"));
        game.press(play);
        assert!(eventually(|| heard(&home) == "START TURN END START TURN"));
        game.press(quit).ends(true);
        assert_eq!(heard(&home), "START TURN END START TURN END");
    }
}

#[test]
fn a_program_follows_its_player_to_another_seat() {
    let home = Home::new();
    // Each makes a five of its own, along the top or the bottom.
    for (name, row) in [("top", 0), ("bottom", 14)] {
        let moves = format!("TURN*|BEGIN*|DONE*) echo $((n+=1)),{row};;\nRESTART*) n=0; echo OK");
        install(&home, name, &moves);
    }
    let seats = "--seat engine:top --seat engine:bottom";
    let mut game = Pty::run(&home, &format!("--game gomoku {seats} --think 10"));
    game.shows("X wins").press("n").shows("X plays f1 ").press("t").shows("Move 9 of 9");
    game.press("↑").shows("Move 0 of 9").press("⏎").shows("X plays f1 ").press("q").ends(true);
    assert!(home.moves(&home.games()[0]).starts_with("b1 b15"));

    let out = home.run(&format!("replay {seats}"), "play\n").ok();
    assert_in_order(&out, &["bottom (X) v top (O)", "X plays b1.", "O plays b15."]);
}

#[test]
fn a_replay_plays_on_with_the_program_that_a_flag_names() {
    let home = with_brain("echo 0,0");
    home.run(AGAINST_IT, "h8\n").ok();
    let mut replay = Pty::run(&home, "replay --seat engine:brain");
    replay.shows("Move 0 of 2").press("⏎").shows("X to move").press(":c3⏎").shows("O plays a15");
    replay.press("q").ends(true);
    home.run("replay", "1\nplay\n").fails(1, "replay with --seat engine:PATH");
    home.run("replay --seat bot", "").fails(2, "only names an engine's program");
}

#[test]
fn a_brain_is_asked_by_swap2board_and_then_given_the_whole_board() {
    let home = Home::new();
    let branches = "SWAP2BOARD*) answer=swap;;\nBOARD*) answer=3,3;;\nRESTART*) echo OK;;\nDONE*) echo $answer";
    install(&home, "brain", branches);
    let out = home.run(&format!("{AGAINST_IT} --opening swap2"), "h8 a1 i8\nb2\n").ok();
    assert_in_order(&out, &["brain takes X", "O plays b2", "X plays d12"]);
    assert!(heard(&home).starts_with("START SWAP2BOARD DONE RESTART BOARD DONE"));
    assert_in_order(
        &home.read("brain.heard"),
        &["SWAP2BOARD", "7,7\r", "0,14\r", "8,7\r", "7,7,1"],
    );
}

#[test]
fn a_brain_that_fails_at_swap2_gets_a_clear_message() {
    for (answer, message) in [
        ("UNKNOWN", "doesn't know SWAP2BOARD"),
        ("1,1 2,2 3,3", "wrong number of stones"),
        ("1,1 7,7", "already taken"),
    ] {
        let home = with_brain(&format!("echo {answer};;\nRESTART*) echo OK"));
        home.run(&format!("{AGAINST_IT} --opening swap2"), "h8 a1 i8\n").fails(1, message);
    }
}
