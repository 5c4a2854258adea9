//! The target for cargo-fuzz. It gives each input to the parser that the environment variable
//! `PARSER` names.

#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("set PARSER"));

libfuzzer_sys::fuzz_target!(|input: &[u8]| tictactoe::fuzz::feed(&PARSER, input));
