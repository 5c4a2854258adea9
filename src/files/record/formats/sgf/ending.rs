//! How an SGF game ended, which its `RE` property says. The standard has `B+R`, `W+T` and `0`, but
//! many programs write words or a score.

use super::game_text::GameText;
use crate::engine::Seat;
use crate::files::record::{GameResult, Record, result};

// Each list is in lower case. It has English, and then Chinese, Japanese and Korean.
const BLACK: [&str; 5] = ["black", "b", "黑", "黒", "흑"];
const WHITE: [&str; 4] = ["white", "w", "白", "백"];
const WINS: [&str; 5] = ["win", "won", "胜", "勝", "승"];
const DRAWS: [&str; 11] =
    ["0", "d", "=", "draw", "drawn", "tie", "jigo", "和棋", "平局", "引き分け", "무승부"];
const ON_TIME: [&str; 5] = ["time", "超时", "超時", "時間", "시간"];

/// Ends the game as the file says it ended, if its moves have not ended it.
pub(super) fn end_as_stated(record: &mut Record, game_text: &GameText) {
    let Some(stated) = game_text.get("RE") else { return };
    let text = stated.to_lowercase();
    let Some(result) = parse(&text) else {
        record.unread_result = result::unread(&stated);
        return;
    };
    // The match runner c-gomoku-cli says in `TE` how the game ended.
    let by_time_out = text.split_once('+').is_some_and(|(_, cause)| cause.trim() == "t")
        || ON_TIME.iter().any(|word| text.contains(word))
        || game_text.get("TE").is_some_and(|cause| cause.ends_with("time forfeit"));
    record.end_as_stated(result, by_time_out);
}

/// Reads a result that is in lower case. In a score, Black's points come first.
fn parse(text: &str) -> Option<GameResult> {
    // Some programs always begin with a colour, as in `B+Draw`. `B+0` still names a winner.
    let is_draw_after_colour = |(_, cause): (_, &str)| cause.len() > 1 && is_draw(cause);
    if let Some(score) = GameResult::parse(text) {
        Some(score)
    } else if is_draw(text) || text.split_once('+').is_some_and(is_draw_after_colour) {
        Some(GameResult::Draw)
    } else {
        winner(text).map(GameResult::Win)
    }
}

/// Whether `text` is a word for a draw, perhaps with a reason after it.
fn is_draw(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|word| DRAWS.contains(&word))
}

/// The colour that `text`, which begins with a colour, says has won. `Black resigns` doesn't say so.
fn winner(text: &str) -> Option<Seat> {
    let after = |names: &[&str]| names.iter().find_map(|name| text.strip_prefix(name));
    let (seat, rest) = match after(&BLACK) {
        Some(rest) => (Seat::FIRST, rest),
        None => (Seat::SECOND, after(&WHITE)?),
    };
    let is_whole_word = !rest.starts_with(|next: char| next.is_ascii_alphabetic());
    // In `White resigned, Black wins`, the word for winning belongs to the other colour.
    let (rival, rivals_names) =
        if seat == Seat::FIRST { (Seat::SECOND, &WHITE[..]) } else { (Seat::FIRST, &BLACK[..]) };
    let rival_named_at =
        rivals_names.iter().filter(|name| name.len() > 1).filter_map(|name| rest.find(name)).min();
    let (own_part, rivals_part) = rest.split_at(rival_named_at.unwrap_or(rest.len()));
    let has_won = rest.is_empty()
        || rest.trim_start().starts_with('+')
        || WINS.iter().any(|word| own_part.contains(word));
    let says_that_the_rival_won = WINS.iter().any(|word| rivals_part.contains(word));
    match (is_whole_word, has_won) {
        (true, true) => Some(seat),
        (true, false) if says_that_the_rival_won => Some(rival),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_winner_is_the_colour_that_stands_before_the_word_for_winning() {
        for (text, seat) in [
            ("white resigned, black wins", Some(Seat::FIRST)),
            ("black lost on time, white won", Some(Seat::SECOND)),
            ("白超时，黑胜", Some(Seat::FIRST)),
            ("black wins, white resigned", Some(Seat::FIRST)),
            ("black resigns", None),
        ] {
            assert_eq!(winner(text), seat, "{text}");
        }
    }
}
