//! The Gomocup protocol both ways, and `match`.

use crate::{Home, PROGRAM, assert_in_order, run};

fn replies(script: &str) -> Vec<String> {
    run("engine --bot hard --seed 1 --depth 1", script).ok().lines().map(String::from).collect()
}

#[test]
fn each_command_gets_its_reply_whatever_ends_the_lines() {
    let script = "INFO timeout_turn 500\nBEGIN\nSTART 4\nSTART 20\nabout\nBOARD\n6,10,1\n7,10,1\n8,10,1\n9,10,1\n5,10,2\nDONE\nTURN 10,10\nTURN 20,0\nTAKEBACK 0,0\nSWAP2\nRESTART\nRECTSTART 7,5\n\nTURN 7,4\nTAKEBACK 6,4\nEND\nABOUT\n";
    let expected = [
        "ERROR",
        "ERROR",
        "OK",
        "name=\"tictactoe\", version=",
        "10,10",
        "ERROR 10,10 is occupied",
        "ERROR 20,0 is off",
        "ERROR",
        "UNKNOWN",
        "OK",
        "OK",
        "ERROR 7,4 is off",
        "ERROR there is no stone",
    ];
    for ending in ["\n", "\r\n", "\r"] {
        let replies = replies(&script.replace('\n', ending));
        assert_eq!(replies.len(), expected.len(), "{replies:?}");
        assert!(
            replies.iter().zip(expected).all(|(reply, start)| reply.starts_with(start)),
            "{replies:?}"
        );
    }
}

#[test]
fn a_board_comes_in_any_order_and_the_rule_decides_on_six() {
    let board =
        "BOARD\n0,0,1\n1,0,1\n2,0,1\n4,0,1\n5,0,1\n9,5,1\n9,6,2\n9,7,2\n9,8,2\n9,9,2\nDONE\n";
    assert_eq!(replies(&format!("START 15\n{board}INFO rule 1\n{board}")), ["OK", "3,0", "9,10"]);
    assert!(
        replies(&format!("INFO rule 4\nSTART 15\n{board}"))[1]
            .starts_with("ERROR rule 4 is not supported")
    );
    assert_eq!(
        replies("START 15\nBOARD\n1,1,1\n1,1,2\n2,2,2\nDONE\nRESTART\n"),
        ["OK", "ERROR 1,1 is occupied", "OK"]
    );
}

#[test]
fn a_match_swaps_colours_uses_its_openings_and_prints_the_margin() {
    let home = Home::new();
    home.write("openings", "# X wins from here\r\nb2 b1\r\nstart\r\n");
    let out = home.run("match --seat bot --seat bot:expert --games 4 --openings openings", "").ok();
    assert_in_order(
        &out,
        &["Expert bot v Expert bot 2: 1 won, 2 drawn, 1 lost", "Score: 50.0% ± 30.0"],
    );
    let out = home.run("match --game connect-four --seat bot:hard --seat bot:hard --limit 2:depth=1 --seed 1 --json", "").ok();
    assert!(
        serde_json::from_str::<serde_json::Value>(&out).unwrap()["score"].as_f64().unwrap() > 0.6,
        "{out}"
    );
    assert!(home.games().is_empty());
    home.run("match --game gomoku --seat engine:./missing --seat bot", "").fails(1, "can't start");
    home.run("match --seat human --seat bot", "").fails(2, "between bots");
    home.run("match --seat engine:x --seat bot", "").fails(2, "only five in a row");
}

#[cfg(unix)]
mod outside {
    use std::io::Write;
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;
    use crate::pty::eventually;
    use crate::saves::read_until;

    /// A home with a brain that answers START, and then does this when asked for a move.
    fn with_brain(deed: &str) -> Home {
        let home = Home::new();
        let script = format!(
            "#!/bin/sh\nwhile read line; do case $line in\nSTART*) echo 'MESSAGE hello'; echo OK;;\nTURN*|BEGIN*|DONE*) {deed};;\nesac; done\n"
        );
        // A file that this process has had open for writing could still be busy when it is run.
        let source = home.write("source", script);
        assert!(
            std::process::Command::new("cp")
                .arg(source)
                .arg(home.path().join("brain"))
                .status()
                .unwrap()
                .success()
        );
        std::fs::set_permissions(home.path().join("brain"), std::fs::Permissions::from_mode(0o755))
            .unwrap();
        home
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
        let out = home.run("match --game gomoku --seat engine:pbrain-test --seat bot:random --games 2 --think 60", "").ok();
        assert!(out.starts_with("pbrain-test v Random bot: 2 won"), "{out}");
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
}
