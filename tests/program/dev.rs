//! The developers' tools: `dev book` and `dev openings`.

use crate::{assert_in_order, run};

#[test]
fn users_are_never_shown_the_tools() {
    let completions =
        ["bash", "elvish", "fish", "powershell", "zsh"].map(|shell| format!("completions {shell}"));
    for args in completions.iter().map(String::as_str).chain(["--help", "man"]) {
        let text = run(args, "").ok().to_lowercase().replace("/dev/", "");
        assert!(!text.split(|c: char| !c.is_alphabetic()).any(|word| word == "dev"), "{args}");
    }
    assert!(!run("deb", "").err.contains("dev"));
    assert_in_order(&run("dev --help", "").ok(), &["tictactoe dev", "book", "openings"]);
}

#[test]
fn the_books_give_the_solvers_verdicts_for_both_seats() {
    const START: &str = "4444445333355552";
    let make = |tool| run(&format!("dev {tool} --moves {START} --all-below 18"), "").ok();
    let (book, openings) = (make("book"), make("openings"));
    // Each book has seven entries: the start, and the position after each of the six legal moves.
    // The solver's book has one character for each, with the start last.
    assert_eq!((book.lines().count(), openings.trim_end().len()), (7, 7), "{book}{openings}");
    // Rewrite those characters as lines of `expert`'s book, so that one loop checks both.
    let as_lines = ["1", "2", "3", "5", "6", "7", ""].into_iter().zip(openings.bytes());
    let as_lines = as_lines.map(|(column, symbol)| match symbol {
        b'A'..=b'G' => format!("{START}{column}+{}\n", symbol - b'A' + 1),
        b'a'..=b'g' => format!("{START}{column}-{}\n", symbol - b'a' + 1),
        _ => format!("{START}{column}={}\n", char::from(symbol)),
    });
    let book = book + &as_lines.collect::<String>();
    for line in book.lines() {
        let (played, entry) = line.split_at(line.len() - 2);
        let result = match &entry[..1] {
            "+" => "a win",
            "=" => "a draw",
            _ => "a loss",
        };
        assert!(played.starts_with(START));
        let solved = run(&format!("solve --weak --game connect-four --moves {played}"), "").ok();
        assert!(solved.contains(result), "{line}: {solved}");
    }
    run("dev book --moves 48", "").fails(1, "--moves");
}
