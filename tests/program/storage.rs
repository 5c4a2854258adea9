//! The user's files when things go badly: a full disk, odd files and odd names.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, SystemTime};

use crate::{Home, assert_in_order};

/// Limits the size of the files that a running process can write, or lifts the limit. To the
/// process, a small limit is much like a full disk.
#[cfg(target_os = "linux")]
pub fn limit_file_size(pid: u32, bytes: Option<u64>) {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

    let maximum = getrlimit(Resource::Fsize).maximum;
    let limit = Rlimit { current: bytes.or(maximum), maximum };
    prlimit(Pid::from_raw(pid as i32), Resource::Fsize, limit).unwrap();
}

fn saved_moves(home: &Home) -> Vec<String> {
    home.games().iter().map(|game| home.moves(game)).collect()
}

#[cfg(target_os = "linux")]
#[test]
fn on_a_full_disk_play_goes_on_and_quitting_says_what_was_lost() {
    let home = Home::new();
    let mut game = crate::pty::Pty::run(&home, "play");
    game.shows("X to move").press("5").shows("X plays the centre");
    limit_file_size(game.pid(), Some(100));
    game.press("1").shows("can't be saved").press("2").shows("O to move");
    game.press("q").ends_well().shows("the game was not saved");
    assert_eq!(saved_moves(&home), ["b2"]);
}

#[cfg(target_os = "linux")]
#[test]
fn games_that_could_not_be_saved_are_saved_on_quitting_if_there_is_room_by_then() {
    use crate::online::type_in;
    use crate::saves::read_until;

    let home = Home::new();
    let mut game = home.spawn("play --moves b2");
    read_until(&mut game, "O to move");
    limit_file_size(game.id(), Some(100));
    type_in(&game, "a1\nresign\nnext\nc3");
    read_until(&mut game, "X plays c3");
    limit_file_size(game.id(), None);
    assert!(game.wait_with_output().unwrap().status.success());
    assert_eq!(saved_moves(&home), ["c3", "b2 a1 resign:1"]);
}

/// Opens `analyse` in line mode, fills the disk, and types `lines`, which must print `until`.
#[cfg(target_os = "linux")]
fn analyse_on_a_full_disk(home: &Home, lines: &str, until: &str) -> std::process::Child {
    use std::process::Stdio;

    use crate::saves::read_until;

    let mut command = home.command("analyse --moves b2 --think 10");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut board = command.spawn().unwrap();
    read_until(&mut board, "Move 1 of 1");
    limit_file_size(board.id(), Some(20));
    crate::online::type_in(&board, lines);
    read_until(&mut board, until);
    board
}

#[cfg(target_os = "linux")]
#[test]
fn a_study_that_could_not_be_saved_is_saved_on_quitting_or_else_named_as_lost() {
    for has_room_again in [true, false] {
        let home = Home::new();
        let board = analyse_on_a_full_disk(&home, "a1\nc3", "Move 3 of 3");
        if has_room_again {
            limit_file_size(board.id(), None);
        }
        let warnings = String::from_utf8(board.wait_with_output().unwrap().stderr).unwrap();
        assert_eq!(warnings.matches("this study can't be saved").count(), 1);
        assert_eq!(warnings.contains("the study was not saved"), !has_room_again);
        let studies = home.run("games --studies --json", "").ok();
        assert_eq!(studies.contains("\"plies\":3"), has_room_again);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_export_that_fails_leaves_no_file_to_block_the_next_try() {
    let home = Home::new();
    let board = analyse_on_a_full_disk(&home, "export mine.sgf", "can't write mine.sgf");
    assert_eq!(fs::read_dir(home.path()).unwrap().count(), 0);
    limit_file_size(board.id(), None);
    crate::online::type_in(&board, "export mine.sgf");
    assert!(board.wait_with_output().unwrap().status.success());
    assert!(home.read("mine.sgf").contains(";B[bb]"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_match_that_fills_the_disk_leaves_only_whole_games_in_its_file() {
    let home = Home::new();
    // `ulimit -f` counts blocks of 512 bytes. The signal is ignored, so that the write fails.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" match --games 40 --save games.sgf \
        --seat bot:random --seat bot:random --seed 1";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, crate::PROGRAM]).current_dir(home.path());
    let ran = shell.env("TICTACTOE_HOME", home.path()).output().unwrap();
    assert!(String::from_utf8(ran.stderr).unwrap().contains("can't write games.sgf"));
    assert!(home.read("games.sgf").trim_end().ends_with(')'));
    home.run("check games.sgf", "").ok();
}

#[test]
fn abandoned_drafts_and_lock_files_are_swept_and_nothing_else_is() {
    let home = Home::new();
    let old = |name| {
        let (path, then) = (home.write(name, "{"), SystemTime::now() - Duration::from_hours(1));
        File::open(&path).unwrap().set_modified(then).unwrap();
        path
    };
    let drafts =
        ["games/.a.json.Ab3dE9", "online/.b.json.Ab3dE9", ".settings.json.Ab3dE9"].map(old);
    let lock_file = home.write("studies/.d.json.lock", "");
    let others = [".mine.json.backup", "games/.notes", "games/a.json.backup"].map(old);
    let in_progress = home.write("games/.c.json.Ab3dE9", "{");
    home.run("play", "").ok();
    assert!(drafts.iter().all(|path| !path.exists()) && !lock_file.exists());
    assert!(others.iter().all(|path| path.exists()) && in_progress.exists());
}

#[test]
fn a_named_pipe_among_our_files_is_reported_and_hangs_nothing() {
    let home = Home::new();
    let pipes = ["games/pipe.json", "games/.pipe.json.lock", "online/pipe.json", "rules/pipe.yaml"];
    for pipe in pipes.into_iter().chain(["settings.json", "rooms.sqlite"]) {
        let path = home.write(pipe, "");
        fs::remove_file(&path).unwrap();
        assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
    }
    home.run("play", "b2\na1\n").fails(0, "settings.json: this is not a file");
    assert_eq!(saved_moves(&home), ["b2 a1"]);
    for (command, status, file) in [
        ("games", 0, "games/pipe.json"),
        ("resume", 0, "online/pipe.json"),
        ("resume pipe", 1, "games/pipe.json"),
        ("check pipe", 1, "games/pipe.json"),
        ("export pipe", 1, "games/pipe.json"),
        ("rules", 0, "rules/pipe.yaml"),
        ("play --game pipe", 1, "rules/pipe.yaml"),
        ("serve --listen 127.0.0.1:0", 1, "rooms.sqlite"),
    ] {
        home.run(command, "").fails(status, &format!("{file}: this is not a file"));
    }
    crate::pty::Pty::run(&home, "").shows("this is not a file").press("q").ends_well();
}

#[test]
fn a_line_break_in_the_name_of_a_file_splits_no_line() {
    let home = Home::new();
    home.run("", "b2\n").ok();
    let save = home.games()[0]["path"].as_str().unwrap().to_string();
    fs::rename(save, home.path().join("games/good\nsave.json")).unwrap();
    home.write("games/bad\nsave.json", "{");
    home.write("rules/my\ngame.yaml", "size: 4\nwin: {line: 3}");
    let listed = home.run("games", "");
    assert_in_order(&listed.out, &["good save "]);
    assert!(listed.err.contains("bad save.json") && listed.err.lines().count() == 1);
    assert_in_order(&home.run("rules", "").ok(), &["\nmy game "]);
    assert_eq!(home.run("check 'no\nfile'", "").err.lines().count(), 1);
}
