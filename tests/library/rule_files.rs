//! Rule files, as people really save them, and as they get them wrong.

use tictactoe::{GridRules, Rules, Size, WinCondition};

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
        utf16(CLEAN, u16::to_le_bytes),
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
fn any_name_survives_being_printed_and_read_again() {
    for name in [
        "no",
        "null",
        "007",
        "a: b # c",
        "\"quoted\" \\ 'too'",
        "- [x]",
        "世界",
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
