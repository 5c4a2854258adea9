//! Rule files, as people really save them, and as they get them wrong.

use tictactoe::{GridRules, Rules, Size, WinCondition};

/// A tidy rule file, of which the tests make untidy copies.
const CLEAN: &str = "name: Carré\nsize: 6x6\ngravity: true\nwin:\n  - line: 4\n    exact: false\n  - shape: [\"XX\", \"X.\"]\n";

#[test]
fn the_classic_preset_is_the_default_game() {
    assert_eq!(Rules::preset("Classic"), Some(Rules::default()));
}

#[test]
fn a_file_loads_the_same_however_it_was_saved() {
    let grid = GridRules::new(Size::new(6, 6).unwrap(), WinCondition::line(4)).gravity(true);
    let expected =
        Rules::grid("Carré", grid.or(WinCondition::shape(&["XX", "X."]).unwrap())).unwrap();
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let notepad = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n").replace("6x6", "6×6"));
    let files = [
        CLEAN.into(),
        notepad.clone().into_bytes(),
        utf16(&notepad, u16::to_le_bytes),
        utf16(&notepad, u16::to_be_bytes),
        // Windows-1252, in which these characters have their Unicode numbers.
        notepad.chars().skip(1).map(|symbol| symbol as u8).collect(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace(": ", ":\u{a0}").into(),
        "---\n# mine\nNAME: Carré  \nFamily: GRID\nSize: 6 X 6 # wide\n\nPlayers: '2'\nGRAVITY: Yes\nMisère: NO\nWin:\n- Line: \"4\"\n- SHAPE: |\n    xx\n    x.\n...\n".into(),
        "// mine\n{\n\t\"name\":\"Carr\\u00e9\",\"size\":6,\"gravity\":\"true\",\n\t\"win\":[{\"line\":4.0},{\"shape\":[\"...\",\".XX\",\".X\"]},]\n}".into(),
        "{name: Carré, size: “6”, gravity: on, misere: &no false, win: [{line: 4, exact: *no}, {shape: XX/X.}]}".into(),
    ];
    for file in files {
        assert_eq!(
            Rules::parse(&file).as_ref(),
            Ok(&expected),
            "{}",
            String::from_utf8_lossy(&file)
        );
    }
}

#[test]
fn a_mistake_gets_its_place_its_cause_and_a_way_out() {
    let cases = [
        (
            "size: 6\nwin:\n  - line: 7",
            "3:11: a line of 7 doesn't fit on a 6×6 board; use 6 or less",
        ),
        ("size: 6\ngravty: yes", "2:1: unknown key \"gravty\"; did you mean \"gravity\"?"),
        ("size: 6\nwin:\n  - lien: 4", "3:5: unknown key \"lien\"; did you mean \"line\"?"),
        (
            "size: 6\nexact: yes",
            "2:1: unknown key \"exact\"; it belongs in a condition under \"win\"",
        ),
        ("size: 6\nSize: 7", "2:1: \"size\" is given twice; keep one"),
        ("size: 6", "1:1: \"win\" is missing; add a line such as \"win: [{line: 4}]\""),
        ("size: 2\nwin: {line: 2}", "1:7: a board's side can't be 2; use 3 to 99"),
        ("size: 6\nwin: []", "2:6: a game can't have 0 win conditions; give 1 to 8"),
        ("size: 6\nwin: 4", "2:6: expected keys with values here, such as \"- line: 4\""),
        (
            "size: 6\nwin: {line: 4}\nplayers: 9",
            "3:10: \"9\" won't do here; use a number from 2 to 6",
        ),
        (
            "size: 6\nwin: {line: 4}\nmisere: maybe",
            "3:9: \"misere\" can't be \"maybe\"; use true or false",
        ),
        (
            "size: 3\nwin: {shape: [XXXX]}",
            "2:14: a 4×1 shape doesn't fit on a 3×3 board; use a smaller shape or a larger board",
        ),
        (
            "size: 3\nwin: {shape: [XO]}",
            "2:14: a shape can't hold 'O'; draw it with X for a mark and . for any cell",
        ),
        ("family: ultimat", "1:9: there is no family \"ultimat\"; did you mean \"ultimate\"?"),
        (
            "family: ultimate\ngravity: yes",
            "2:1: the ultimate family has no \"gravity\"; remove it, or change \"family\"",
        ),
        ("family: ultimate\nsize: 6", "2:7: this game is played on 9×9; leave \"size\" out"),
        ("size: 6\nwin: {line: 4}\ngravity:", "3:8: \"gravity\" can't be \"\"; use true or false"),
        ("size: 6\nname: [a]", "2:7: expected one value here, not a list or more keys"),
        ("size: {a: 6}", "1:7: expected one value here, not a list or more keys"),
        (
            "size: 6\nwin:\n  - line: 4\n  - 5",
            "4:5: expected keys with values here, such as \"- line: 4\"",
        ),
        (
            "size: 3\nwin: {line: 3}\nblocked: [a1, d1]",
            "3:15: d1 is off the board, which runs from a1 to c3",
        ),
        (
            "size: 4\nwin: {line: 3}\ngravity: yes\nkeep: 3",
            "4:7: \"keep\" can't be combined with \"gravity\"; leave one out",
        ),
        ("size: 6\nwin: &a [*a]", "2:10: an alias can't refer to what contains it"),
        (
            "{\"size\": 6,\n \"win\": {\"line\": 1}}",
            "2:18: \"1\" won't do here; use a number from 2 to 99",
        ),
        ("# nothing", "1:1: this file is empty; a game needs at least \"size\" and \"win\""),
        (
            "family: ultimate\n---\nfamily: chess",
            "3:1: a second game starts here; give each a file of its own",
        ),
    ];
    for (file, message) in cases {
        assert_eq!(Rules::parse(file).unwrap_err().to_string(), message);
    }
    assert_eq!(Rules::parse("size: 6\nwin: [{line: 4}\nname: x").unwrap_err().line(), 3);
}

#[test]
fn huge_deep_and_exploding_files_are_refused() {
    let message = |file: String| Rules::parse(file).unwrap_err().message().to_string();
    assert!(message(format!("{CLEAN}#{}", "x".repeat(65_536))).contains("64 KiB"));
    assert!(
        message(format!("win: {}{}", "[".repeat(99), "]".repeat(99))).contains("nested too deeply")
    );
    assert!(message(format!("win:\n{}x", "- ".repeat(20_000))).contains("nested too deeply"));
    let layers = (1..30)
        .map(|layer| format!("  - &a{layer} [{}]\n", format!("*a{}, ", layer - 1).repeat(9)));
    assert!(
        message(format!("size: 6\nwin:\n  - &a0 [x]\n{}", layers.collect::<String>()))
            .contains("too many anchors")
    );
}

#[test]
fn a_few_anchors_cannot_expand_without_bound() {
    let layers = (1..10)
        .map(|layer| format!("  - &a{layer} [{}]\n", format!("*a{}, ", layer - 1).repeat(99)));
    let many_values = format!("blocked:\n  - &a0 [a1]\n{}", layers.collect::<String>());
    let much_text = format!("blocked: [&a {}, {}]", "a1 ".repeat(9_000), "*a, ".repeat(8_000));
    for file in [many_values, much_text] {
        assert!(Rules::parse(file).unwrap_err().message().contains("too many anchors or aliases"));
    }
}

#[test]
fn rare_spellings_mean_what_the_usual_ones_do() {
    let cases = [
        ("size: !!int '6'\nwin: {line: 04}", "size: 6\nwin: {line: 4}"),
        ("size: 010\nwin: {line: '4.0'}\n---\n", "size: 10\nwin: {line: 4}"),
        (
            "```yaml\n“Size”: 6.0\nPer-Turn: +2\nwin: {line: 4}\n```",
            "size: 6\nper_turn: 2\nwin: {line: 4}",
        ),
        (
            "size: 6\nblocked: B2, a1 b2\nwin: {line: 4}",
            "size: 6\nblocked: [a1, b2]\nwin: {line: 4}",
        ),
        ("size: 6\nblocked:\nwrap: 0\nwin: {line: 4}", "size: 6\nwin: {line: 4}"),
        (
            "size: 6\nwin: [&a {shape: &b [&c XX, *c]}, *a, {shape: *b}]",
            "size: 6\nwin: [{shape: XX/XX}, {shape: XX/XX}, {shape: XX/XX}]",
        ),
    ];
    for (rare, usual) in cases {
        assert_eq!(Rules::parse(rare), Ok(Rules::parse(usual).unwrap()), "{rare}");
    }
}

#[test]
fn json_that_is_not_yaml_is_read_as_leniently() {
    let keys = r#""Size": 6.0, "Wrap": "yes", "blocked": null, "win": [{"Line": "4"}]"#;
    let bare = Rules::parse(format!("{{\"name\": \"a\u{fffe}\", {keys}}}"));
    let escaped = Rules::parse(format!(r#"{{"name": "a\ufffe", {keys}}}"#));
    assert_eq!(bare, Ok(escaped.unwrap()));
}

#[test]
fn a_name_is_taken_as_it_is_written_unless_it_is_null() {
    let cases = [
        ("007", "007"),
        ("1.50", "1.50"),
        ("True", "True"),
        ("Null", "Null"),
        ("'null'", "null"),
        ("null", "Custom game"),
        ("~", "Custom game"),
        ("", "Custom game"),
    ];
    for (written, name) in cases {
        let rules = Rules::parse(format!("name: {written}\nfamily: ultimate")).unwrap();
        assert_eq!(rules.name(), name);
    }
}

#[test]
fn any_name_survives_being_printed_and_read_again() {
    for name in [
        "no",
        "null",
        "007",
        "a: b # c",
        "\"quoted\" \\ 'too'",
        "- [x]",
        "世界",
        "a\u{a0}b\u{ffff}",
        "// x",
        "~",
        "",
        " a\x1b\n",
    ] {
        let rules =
            Rules::grid(name, GridRules::new(Size::new(3, 3).unwrap(), WinCondition::side()))
                .unwrap();
        assert_eq!(Rules::parse(rules.to_yaml()), Ok(rules));
    }
}
