//! Gomoku as the site PlayOK writes it, in PGN's style.
//!
//! Its games open by swap2, and its two columns of moves belong to the players, not to the colours.
//! In `1. h8 h9 2. j10 white 3. -- g7`, the second player uses a turn to take White, and the first
//! then has to skip one. In `2. j10 black 3. g7`, the first player goes on as White. The `Black`
//! tag and the result's first score stay with the first player either way.

use super::game_text::GameText;
use crate::engine::{FiveRule, Rules};
use crate::files::record::{RuleFlags, Tags};

/// How the `GameType` tag begins for gomoku. The board's side follows.
const GOMOKU: &str = "61,";

/// The most stones that are placed before the colours are settled.
const LONGEST_OPENING: usize = 5;

/// The rules of a game whose tags say that it is PlayOK's gomoku. The site plays exact five, but
/// the file doesn't say so, and the flags may choose another rule.
pub(super) fn rules(tags: &Tags, flags: &RuleFlags) -> Option<Rules> {
    let side = tags.get("GameType")?.strip_prefix(GOMOKU)?.split(',').next()?;
    let exact = Rules::five_in_a_row(side.parse().ok()?, FiveRule::Exact).ok()?;
    let asked = flags.adjust(&exact).filter(|asked| asked.size() == exact.size());
    Some(asked.filter(|asked| asked.five_rule().is_some()).unwrap_or(exact))
}

/// Whether `word` is a turn in which no stone is placed.
pub(super) fn is_empty_turn(word: &str) -> bool {
    is_choice(word) || word == "--"
}

fn is_choice(word: &str) -> bool {
    ["white", "black"].iter().any(|colour| colour.eq_ignore_ascii_case(word))
}

/// The turns without a stone at the start of a game of five in a row. There are none unless a
/// player chooses a colour, since `--` is otherwise a pass.
#[derive(Clone, Copy, Default)]
pub(super) struct Opening {
    /// The number of turns, with or without a stone, up to the last one without.
    length: usize,
    /// Whether the first player has ended up with White.
    pub(super) is_swapped: bool,
}

impl Opening {
    pub(super) fn of(game_text: &GameText, rules: &Rules) -> Self {
        let (mut opening, mut stones, mut has_choice) = (Self::default(), 0, false);
        let numbers_are_moves = false;
        for (turn, word) in game_text.main_line(numbers_are_moves).enumerate() {
            let is_first_player = turn % 2 == 0;
            if is_empty_turn(word) {
                opening.length = turn + 1;
                has_choice |= is_choice(word);
                continue;
            }
            let is_black_stone = stones % 2 == 0;
            opening.is_swapped = is_first_player != is_black_stone;
            stones += 1;
            if stones > LONGEST_OPENING {
                break;
            }
        }
        if has_choice && rules.five_rule().is_some() { opening } else { Self::default() }
    }

    /// The main line's `turns`, without this opening's empty ones.
    pub(super) fn stones<'a>(
        self,
        turns: impl Iterator<Item = &'a str>,
    ) -> impl Iterator<Item = &'a str> {
        let is_stone =
            move |&(turn, word): &(usize, &str)| turn >= self.length || !is_empty_turn(word);
        turns.enumerate().filter(is_stone).map(|(_, word)| word)
    }
}
