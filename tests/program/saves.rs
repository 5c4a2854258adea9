//! Saved games: round trips, crashes, damage, and two copies at once.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use serde_json::Value;
use tictactoe::Rules;

use crate::{Home, assert_in_order, run};

impl Home {
    /// The saved games as `games --json` lists them, newest first.
    pub fn games(&self) -> Vec<Value> {
        self.run("games --json", "")
            .out
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    /// The move list in the file of `game`, which is an entry from [`Home::games`].
    pub fn moves(&self, game: &Value) -> String {
        let record: Value =
            serde_json::from_str(&self.read(game["path"].as_str().unwrap())).unwrap();
        record["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item.as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Starts the program with pipes for its input and output, and doesn't wait for it.
    pub fn spawn(&self, args: &str) -> Child {
        self.command(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
    }
}

/// Reads a line-mode game's output up to a line that holds `words`.
pub fn read_until(child: &mut Child, words: &str) -> String {
    let mut lines = BufReader::with_capacity(1, child.stdout.as_mut().unwrap()).lines();
    lines
        .find_map(|line| line.ok().filter(|line| line.contains(words)))
        .unwrap_or_else(|| panic!("no {words:?}"))
}

#[test]
fn every_preset_makes_the_round_trip_through_a_save_an_export_and_the_printed_command() {
    for name in Rules::preset_names() {
        let home = Home::new();
        let seats = "--seat bot:random ".repeat(Rules::preset(name).unwrap().players().into());
        home.run(&format!("--game {name} {seats} --seed 3"), "").ok();
        let saved = &home.games()[0];
        let verdict =
            home.run(&format!("check --json '{}'", saved["path"].as_str().unwrap()), "").ok();
        assert!(
            verdict.contains("\"legal\":0")
                && verdict.contains(&format!("\"plies\":{},", saved["plies"])),
            "{name}"
        );

        let exported = home.run(&format!("export {}", saved["id"].as_str().unwrap()), "").ok();
        home.write("copy", &exported);
        assert_eq!(home.run("export copy --format json", "").ok(), exported);
        home.write("copy", exported.replace("bot:random", "human"));
        let shared = home.run("resume copy", "share\n").ok();
        let flags = shared
            .lines()
            .find_map(|line| line.strip_prefix("tictactoe play"))
            .unwrap()
            .replace('"', "'");
        assert_eq!(home.run(&format!("check --json {flags}"), "").ok(), verdict);
    }
}

#[cfg(unix)]
#[test]
fn the_printed_command_carries_a_rule_file_through_a_shell_as_text() {
    let home = Home::new();
    home.write(
        "mine.yaml",
        "name: \"it's $(touch oops) `x` \\\"mine\\\"\"\nsize: 5\nwin: {shape: [XX, XX]}",
    );
    let out = home.run("--game mine.yaml", "c3\nshare\n").ok();
    let command = out.lines().find(|line| line.starts_with("tictactoe")).unwrap().replacen(
        "tictactoe",
        crate::PROGRAM,
        1,
    );
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .args(["-c", &command])
        .current_dir(home.path())
        .env("TICTACTOE_HOME", home.path())
        .output()
        .unwrap();
    assert_in_order(
        &String::from_utf8(output.stdout).unwrap(),
        &["it's $(touch oops) `x` \"mine\"", "2×2 block", "O to move"],
    );
    assert!(!home.path().join("oops").exists());
}

#[test]
fn a_resumed_game_has_its_seats_levels_and_undo_history() {
    let home = Home::new();
    home.run("--seat human:Ada --seat bot:expert", "a1\na2\nundo\n").ok();
    assert_eq!(home.moves(&home.games()[0]), "a1 b2");
    let out = home.run("resume", "redo\nundo\nundo\nc3\n").ok();
    assert_in_order(
        &out,
        &["Ada (X) v Expert bot (O)", "O plays a3", "X takes back a1", "O plays b2"],
    );
    assert_eq!(home.games().iter().map(|game| home.moves(game)).collect::<Vec<_>>(), ["c3 b2"]);
}

#[test]
fn a_game_without_a_move_is_no_save() {
    let home = Home::new();
    home.run("", "a1\n").ok();
    home.run("--size 4", "").ok();
    assert_eq!(home.games().iter().map(|game| home.moves(game)).collect::<Vec<_>>(), ["a1"]);

    // An older release may have left a save without a move. `resume` passes over it.
    let whole = home.read(home.games()[0]["path"].as_str().unwrap());
    home.write("games/empty.json", whole.replace("\"a1\"", ""));
    assert_in_order(&home.run("resume", "c3\n").ok(), &["O plays c3"]);
}

#[test]
fn a_game_that_is_undone_to_its_start_can_still_be_redone() {
    for moves in ["a1 b1 a2 b2 a3", "b2 a1 c1 a3", "c3"] {
        let (home, count) = (Home::new(), moves.split(' ').count());
        home.run(&format!("--moves '{moves}'"), "").ok();
        home.run(
            &format!("resume {}", home.games()[0]["id"].as_str().unwrap()),
            "undo\n".repeat(9),
        );
        assert_eq!(home.moves(&home.games()[0]), "");
        home.run("resume", "redo\n".repeat(count)).ok();
        assert_eq!(home.games().iter().map(|game| home.moves(game)).collect::<Vec<_>>(), [moves]);
    }
}

#[test]
fn a_score_whose_numbers_are_quoted_opens() {
    let home = Home::new();
    home.run("--seat human:Ada --seat human:Bo", "b2\n").ok();
    let save = home.read(home.games()[0]["path"].as_str().unwrap());
    home.write("edited.json", save.replace("\"moves\"", r#""wins": ["2", "1"], "moves""#));
    assert!(home.run("export edited.json", "").ok().contains(r#""wins": [2,1]"#));
}

#[test]
fn playing_on_never_replaces_an_online_save_or_one_with_variations() {
    let online = include_str!("../fixtures/saves-v3/online.json");
    for save in [online, include_str!("../fixtures/saves-v1/study.json")] {
        let home = Home::new();
        home.write("games/kept.json", save);
        home.run("resume kept --think 10", "undo\n");
        assert_eq!(home.read("games/kept.json"), save);
    }
}

#[test]
fn an_export_says_nothing_of_our_part_in_an_online_game() {
    let home = Home::new();
    home.write("games/online.json", include_str!("../fixtures/saves-v3/online.json"));
    let exported = home.run("export online", "").ok();
    assert!(exported.contains("3+2") && !exported.contains("ticket") && !exported.contains("here"));
}

#[test]
fn a_process_killed_at_any_moment_loses_no_move_that_it_has_shown() {
    for round in 0..25 {
        let home = Home::new();
        let mut child =
            home.spawn(&format!("--size 30 --seat bot:random --seat bot:random --seed {round}"));
        let mut shown = Vec::new();
        for line in BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok) {
            shown.extend(
                line.split_once(" plays ").map(|(_, mv)| mv.trim_end_matches('.').to_string()),
            );
            if shown.len() == 1 + round {
                std::thread::sleep(std::time::Duration::from_micros(137 * round as u64));
                child.kill().unwrap();
            }
        }
        child.wait().unwrap();
        home.run("games", "").ok();
        assert!(home.moves(&home.games()[0]).starts_with(&shown.join(" ")));
    }
}

#[test]
fn damaged_saves_are_reported_and_kept_and_stop_nothing() {
    let home = Home::new();
    home.run("", "b2\n").ok();
    let whole = home.read(home.games()[0]["path"].as_str().unwrap());
    let mut files: Vec<String> =
        (0..whole.len() - 1).step_by(9).map(|length| whole[..length].to_string()).collect();
    files.extend([
        whole.replace("\"b2\"", "\"b2\",\"b2\""),
        whole.replace("human", "robot"),
        whole.replace("\"version\": 3", "\"version\": 7"),
    ]);
    for (number, content) in files.iter().enumerate() {
        home.write(&format!("games/bad{number}.json"), content);
    }

    let listed = home.run("games", "");
    assert_eq!(
        (listed.status, listed.err.lines().count(), home.games().len()),
        (0, files.len(), 1)
    );
    assert!(home.run("resume", "a1\n").out.contains("O plays a1"));
    home.run("resume bad0", "").fails(1, "bad0.json: the file is empty");
    home.run(&format!("resume bad{}", files.len() - 1), "").fails(1, "format version 7");
    assert!(
        home.run(&format!("resume bad{}", files.len() - 3), "c3\n").err.contains("stops at move 2")
    );
    for (number, content) in files.iter().enumerate() {
        assert_eq!(&home.read(format!("games/bad{number}.json")), content);
    }
}

#[test]
fn two_copies_that_resume_one_game_keep_both_continuations() {
    let home = Home::new();
    home.run("--size 5", "c3\n").ok();
    let mut copies = [home.spawn("resume"), home.spawn("resume")];
    copies.iter_mut().for_each(|copy| drop(read_until(copy, "O to move")));
    for row in 1..=4 {
        for (copy, column) in copies.iter_mut().zip(['a', 'e']) {
            writeln!(copy.stdin.as_ref().unwrap(), "{column}{row}").unwrap();
        }
    }
    for copy in copies {
        assert!(copy.wait_with_output().unwrap().status.success());
    }
    let mut saved: Vec<_> = home.games().iter().map(|game| home.moves(game)).collect();
    saved.sort();
    assert_eq!(saved, ["c3 a1 a2 a3 a4", "c3 e1 e2 e3 e4"]);
}

#[test]
fn a_game_belongs_to_the_copy_that_has_it_open_even_if_another_moves_first() {
    let home = Home::new();
    home.run("--size 5", "c3\n").ok();
    let game = home.games().remove(0);
    let mut first = home.spawn("resume");
    read_until(&mut first, "O to move");
    assert!(home.run("resume", "e1\n").ok().contains("is open or has changed elsewhere"));
    assert_eq!(home.moves(&game), "c3");
    writeln!(first.stdin.as_ref().unwrap(), "a1").unwrap();
    assert!(first.wait_with_output().unwrap().status.success());
    assert_eq!([home.moves(&game), home.moves(&home.games()[1])], ["c3 a1", "c3 e1"]);
    assert_eq!(std::fs::read_dir(home.path().join("games")).unwrap().count(), 2);
}

#[test]
fn a_rematch_after_a_game_that_is_open_elsewhere_does_not_count_that_game_twice() {
    let home = Home::new();
    home.run("", "b2\nresign\n").ok();
    let resume = format!("resume {}", home.games()[0]["id"].as_str().unwrap());
    let mut first = home.spawn(&resume);
    read_until(&mut first, "wins");
    home.run(&resume, "next\n").ok();
    assert!(first.wait_with_output().unwrap().status.success());
    assert_eq!(home.games().len(), 1);
}

#[test]
fn play_goes_on_where_nothing_can_be_saved() {
    let home = Home::new();
    home.write("games", "a file where the folder should be");
    let ran = home.run("", "b2\na1\n");
    assert_eq!((ran.status, ran.err.matches("warning: this game can't be saved").count()), (0, 1));
    assert!(ran.out.contains("O plays a1"));
}

#[test]
fn games_are_listed_newest_first_with_scores_and_can_be_deleted() {
    let home = Home::new();
    for moves in ["resign:2", "resign:2", "resign:1", "resign:2", "b2"] {
        home.run(&format!("--seat human:../Ada --seat bot:hard --moves {moves}"), "").ok();
    }
    let listing = home.run("games", "").ok().split_whitespace().collect::<Vec<_>>().join(" ");
    assert_in_order(
        &listing,
        &["unfinished", "../Ada won", "Hard bot won", "../Ada 3 0 1 1 2", "Hard bot 1 0 3 0 1"],
    );
    home.run(&format!("games --delete {}", home.games()[0]["id"].as_str().unwrap()), "").ok();
    home.run("resume", "").fails(1, "there is no unfinished game");
    home.write("notes.json", "mine");
    home.run("games --delete notes.json", "").fails(1, "not one of the saved games");
}

#[test]
fn a_replay_steps_jumps_and_plays_on_without_touching_the_original() {
    let home = Home::new();
    home.run("--moves 'a1 b1 a2 b2 a3'", "").ok();
    assert_in_order(&home.run("replay", "").ok(), &["1. X plays a1", "5. X plays a3", "X wins"]);
    let out = home.run("replay", "\nend\nback\nstart\n4\nplay\nc3\nb3\n").ok();
    assert_in_order(
        &out,
        &["1. X plays a1", "X wins", "Move 4 of 5", "Move 0 of 5", "Move 4 of 5", "O wins"],
    );
    assert_eq!(
        home.games().iter().map(|game| home.moves(game)).collect::<Vec<_>>(),
        ["a1 b1 a2 b2 c3 b3", "a1 b1 a2 b2 a3"]
    );
}

/// These files are what version 1 wrote. Never change them: every release must open them.
#[cfg(feature = "chess")]
#[test]
fn saves_of_format_version_1_open_whole() {
    let fixture =
        |name| format!("'{}/tests/fixtures/saves-v1/{name}.json'", env!("CARGO_MANIFEST_DIR"));
    let cases = [
        (
            "classic",
            "redo\n",
            &["Ada (X) v Expert bot (O)", "X to move", "X plays a2", "O plays a3"][..],
        ),
        ("shapes", "", &["Zoë \"Z\" (X) v Player 2 (O) v Easy bot (Z)", "Z wins: O resigned"]),
        ("ultimate", "", &["O has the centre board", "O to move, in the bottom left board"]),
        ("chess", "", &["White wins by checkmate"]),
    ];
    for (name, input, expected) in cases {
        assert_in_order(&run(&format!("resume {}", fixture(name)), input).ok(), expected);
    }
}

#[test]
fn a_version_2_save_with_keys_that_combine_opens_whole() {
    let home = Home::new();
    home.write("games/old.json", include_str!("../fixtures/saves-v2/combined-keys.json"));
    let said = ["Mixed, 3×3×2", "(b3/2=O)", "2 . O .  2 # . .", "1 to place", "O plays a1/1=O"];
    assert_in_order(&home.run("resume old", "redo\n").ok(), &said);
}
