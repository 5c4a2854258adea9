//! Choosing a game: `rules`, `--game`, and the flags that adjust it.

use crate::{Home, assert_in_order, run};

#[test]
fn every_preset_is_listed_prints_a_file_that_loads_again_and_plays_in_line_mode() {
    let home = Home::new();
    let listing = home.run("rules", "").ok();
    for name in tictactoe::Rules::preset_names() {
        assert!(listing.lines().any(|line| line.starts_with(name)));
        let file = home.run(&format!("rules {name}"), "").ok();
        home.write("copy.txt", &file);
        assert_eq!(home.run("rules copy.txt", "").ok(), file);
        home.write("copy.txt", home.run(&format!("rules {name} --json"), "").ok());
        assert_eq!(home.run("rules copy.txt", "").ok(), file);

        let hint = home.run(&format!("hint --game {name} --depth 2"), "").ok();
        let mv = hint.split(' ').next().unwrap();
        let out = home
            .run(&format!("--game {name} --bot hard --depth 2"), format!("help\n{mv}\nundo\n"))
            .ok();
        assert_in_order(
            &out,
            &["to move", "draw", &format!("plays {mv}"), "plays", &format!("takes back {mv}")],
        );
    }
}

#[test]
fn a_users_file_is_listed_and_found_by_name_and_a_broken_one_is_reported() {
    let home = Home::new();
    home.write("rules/Blocks.yml", "size: 5\nwin: {shape: [XX, XX]}");
    home.write("rules/broken.yaml", "size: 5\nwin: {line: 6}");
    let ran = home.run("rules", "");
    assert!(
        ran.out.contains("Blocks") && ran.err.contains("broken.yaml:2:13: a line of 6"),
        "{}",
        ran.err
    );
    assert!(
        home.run("check --game blocks --moves 'a1 e5 a2 e4 b1 e3 b2'", "")
            .ok()
            .contains("X wins with a 2×2 block")
    );
    home.write("rules/gomoku.yaml", "size: 19\nwin: {line: 5}");
    assert!(
        home.run("rules", "").out.contains("gomoku.yaml")
            && home.run("rules gomoku.yaml", "").ok().contains("19x19")
    );
    home.run("--game broken", "").fails(1, "broken.yaml:2:13");
}

/// The JSON text of a game's rules goes into keys that are stored, so even its order must stay.
#[test]
fn rules_in_json_have_a_fixed_form() {
    let home = Home::new();
    home.write(
        "all.yaml",
        "win: [{line: side}]\nfirst_turn: 1\nper_turn: 2\nkeep: 4\nblocked: b2\nwrap: yes\nsize: 4",
    );
    assert_eq!(
        home.run("rules all.yaml --json", "").ok().trim_end(),
        concat!(
            r#"{"name":"all","description":"","family":"grid","size":"4x4","players":2,"#,
            r#""gravity":false,"misere":false,"wrap":true,"blocked":["b2"],"keep":4,"per_turn":2,"#,
            r#""first_turn":1,"win":[{"line":"side","exact":false}]}"#,
        )
    );
}

#[test]
fn flags_adjust_a_game() {
    let file =
        run("rules gomoku --size 9x7 --win 4 --players 3 --gravity --exact --misere", "").ok();
    assert_in_order(
        &file,
        &["size: 9x7", "players: 3", "gravity: true", "misere: true", "- line: 4", "exact: true"],
    );
    assert!(
        run("check --game misere --size 4 --moves 'a1 a2 b1 b2 c1'", "").ok().contains("O to move")
    );
}

#[test]
fn flags_that_do_not_suit_the_game_are_refused() {
    run("--game gomuku", "").fails(2, "did you mean \"gomoku\"?");
    run("--game missing.yaml", "").fails(1, "can't read missing.yaml");
    run("--game ultimate --size 4", "").fails(2, "Ultimate has a fixed board");
    run("--game gomoku --size 4", "").fails(2, "a line of 5 doesn't fit");
    run("--game gomoku --fen x", "").fails(2, "is for chess");
}

#[cfg(feature = "chess")]
#[test]
fn chess_speaks_of_white_and_black() {
    let out = run("--game chess --fen '7k/8/6K1/8/8/8/8/R7 w - -'", "Ra8\n").ok();
    assert_in_order(&out, &["White to move", "White plays a1a8", "White wins by checkmate"]);
    run("check --game chess --fen nonsense", "").fails(1, "not a playable FEN");
}

/// Earlier releases have read the files in `tests/fixtures/rules-v1`. Never change those files: every
/// later release must play them in the same way.
#[test]
fn rule_files_of_every_release_mean_what_they_meant() {
    // For each file, a game whose result depends on that file's rules, and the seat that wins it.
    let games = [
        ("blocked", "a1 a2 b1 c2 c1", 1),
        ("chess", "f3 e5 g4 Qh4", 2),
        ("classic", "a1 a2 b2 a3 c3", 1),
        ("connect-four", "1 2 1 2 1 2 1", 1),
        ("connect6", "s19 a1 b1 s17 s15 c1 d1 s13 s11 e1 f1", 2),
        ("gomoku", "a1 a9 b1 c9 c1 e9 e1 g9 f1 i9 d1", 1),
        ("gomoku-exact", "a1 a9 b1 b9 c1 c9 e1 d9 f1 o15 d1 e9", 2),
        ("infinite", "a1 a2 b1 b2 b3 c3 c1 a1", 2),
        ("misere", "a1 a2 b1 b2 c1", 2),
        ("no-automatic-draws", "Ke2 Ke6 resign:2", 1),
        ("notakto", "a1 b1 c1", 2),
        ("order-and-chaos", "f6=X a1=O b1=O c1=O d1=O e1=O", 1),
        ("qubic", "a1/1 b1/1 a1/2 b1/2 a1/3 b1/3 a1/4", 1),
        ("renju", "a9 a1 c9 b1 e9 c1 g9 e1 i9 f1 k9 d1", 2),
        ("squares", "a1 f6 a2 f4 b1 f2 b2", 1),
        ("three-player", "a1 a3 a5 c1 c3 b5 e1 e3 c5 g1 g3 d5 i1 i3 e5", 3),
        ("torus", "a1 a3 b1 b3 c1 c3 i1 e5 h1", 1),
        ("ultimate", "e5 d4 resign:1", 2),
        ("wild", "c3=X a1=O b1=O c1=O", 2),
    ];
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/rules-v1");
    assert_eq!(folder.read_dir().unwrap().count(), games.len());
    for (name, moves, winner) in games {
        let file = std::fs::read(folder.join(name).with_extension("yaml")).unwrap();
        if !cfg!(feature = "chess") && String::from_utf8_lossy(&file).contains("family: chess") {
            continue;
        }
        let mut game = tictactoe::Game::new(tictactoe::Rules::parse(file).unwrap());
        game.play_list(moves).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(game.status().winner().map(|seat| seat.number()), Some(winner), "{name}");
    }
    // The rules of these two files show in a move that they forbid.
    for (name, allowed, forbidden) in [("blocked", "a1", "b2"), ("ultimate", "e5", "a1")] {
        let file = std::fs::read(folder.join(name).with_extension("yaml")).unwrap();
        let mut game = tictactoe::Game::new(tictactoe::Rules::parse(file).unwrap());
        game.play_list(allowed).unwrap();
        assert!(game.play_list(forbidden).is_err(), "{name}");
    }
}

#[test]
fn the_rules_of_a_saved_game_can_be_kept_as_a_rule_file() {
    let home = Home::new();
    home.write("own.yaml", "name: Ring\nsize: 5x4\nwrap: true\nwin: {line: 4}\n");
    home.run("play --game own.yaml", "a1\n").ok();
    let save: serde_json::Value = serde_json::from_str(&home.run("games --json", "").ok()).unwrap();
    let original = home.run("rules own.yaml", "").ok();
    for key in ["id", "path"] {
        let name = save[key].as_str().unwrap();
        assert_eq!(home.run(&format!("rules '{name}'"), "").ok(), original);
    }
}
