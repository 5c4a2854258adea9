//! Reading a file takes at most ten times its size, whatever it holds.

use std::process::Command;

use crate::{Home, PROGRAM};

/// The size of each file, in bytes.
const SIZE: usize = 2 << 20;

/// Each file is a start, a part that is repeated to fill it, and an end.
const FILES: [(&[u8], &[u8], &[u8]); 23] = [
    (b"(;GM[4]CA[windows-1252]C[", b"\x80", b"])"),
    (b"[Event \"x\"]\n1. e4 ;", b"\x80", b"\n*"),
    (b"(;GM[4]", b";C[a]", b")"),
    (b"(;GM[4]LB", b"[aa:a]", b")"),
    (b"(;GM[4]", b"A[]", b")"),
    (b"(;GM[4];B[aa]C[", b"a\n", b"])"),
    (b"(;GM[4]", b"(;B[aa]C[a];W[bb]N[b])", b")"),
    (b"[Event \"x\"]\n1. e4", b"{a}$1", b"*"),
    (b"[Event \"x\"]\n1. e4", b";\n", b"*"),
    (br#"{"version":3,"rules":{"size":3,"win":{"line":3}},"seats":[{"name":"","kind":"human"},{"name":"","kind":"human"}],"moves":[],"notes":["#, b"{},", b"{}]}"),
    (br#"{"version":1,"x":["#, br#"{"":0},"#, b"0]}"),
    (br#"{"version":1,"rules":["#, b"[],", b"0]}"),
    (br#"{"version":1,"rules":{},"seats":[],"moves":["#, b"1,", b"1]}"),
    (br#"{"version":1,"seats":["#, br#"{"name":1,"kind":1},"#, b"0]}"),
    (br#"{"version":1,""#, b"k", br#"":0}"#),
    (br#"{"version":1,"#, br#""":0,"#, br#""":0}"#),
    (b"[Event \"x\"]\n", b"b ", b"*"),
    (b"[Event \"x\"]\n", b"(", b"*"),
    (b"[Event \"x\"]\n", b"[A\"\"]", b"*"),
    (b"[Event \"x\"]\n{", b"\x80", b"}*"),
    (b"Piskvorky 15x15, 0:0, 0\n", b"a\n", b""),
    (b"Piskvorky 15x15, 0:0, 0\n", b"1,", b""),
    (b"", b"b ", b""),
];

#[test]
fn no_file_takes_ten_times_its_size() {
    let home = Home::new();
    // `ulimit -d` limits the heap, in KiB. A program that asks for more aborts, and so has no exit
    // code.
    let script = format!("ulimit -d {} && exec \"$0\" export file --number 1", (10 * SIZE) >> 10);
    for (start, part, end) in FILES {
        home.write("file", [start, &part.repeat(SIZE / part.len()), end].concat());
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, PROGRAM]).current_dir(home.path());
        let ran = shell.env("TICTACTOE_HOME", home.path()).output().unwrap();
        assert!(matches!(ran.status.code(), Some(0 | 1)), "{}", part.escape_ascii());
    }
}
