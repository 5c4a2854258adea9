//! Reads the variations, comments and signs of a game whose main line has been played.

use super::STEP_COMMAND;
use super::game_text::GameText;
use super::playok::is_empty_turn;
use super::tokens::{Token, Tokens};
use super::write::resignation;
use crate::files::move_tree::NodeId;
use crate::files::note::Note;
use crate::files::record::Record;
use crate::files::record::variations::{MOST_NODES, VariationBuilder};

/// A line that is set aside while one of its variations is read.
struct SuspendedLine {
    /// The number of steps before the move that the variation replaces.
    depth: usize,
    /// The move that the variation replaces, and any step after it. They are redone when the
    /// variation closes.
    taken_back: Vec<NodeId>,
}

/// Goes through a game's text, and adds its analysis to `record`. In PGN a variation replaces the
/// move before it. A variation with an illegal move is kept up to that move.
pub(super) fn read(game_text: &GameText, record: &mut Record) {
    // With gravity, a move is the number of a column.
    let numbers_are_moves = record.game.rules().has_gravity();
    let mut builder = VariationBuilder::new(&record.game);
    let mut suspended = Vec::<SuspendedLine>::new();
    // The main line is played again from the start, to find where each variation branches off.
    builder.back_to(0);
    let main_line_length = record.game.plies();
    for words in Tokens::new(game_text.preface).filter_map(Token::words) {
        builder.annotate(Note::of_comment(words), " ");
    }
    let resignation = resignation(record);
    let (mut tokens, mut depth_before_last_move) = (Tokens::new(game_text.text), 0);
    while !builder.is_full()
        && let Some(token) = tokens.next()
    {
        let (word, is_move) = match token {
            Token::OpenVariation if suspended.len() == MOST_NODES => {
                builder.note_loss(format!("the variations nest over {MOST_NODES} deep"));
                break;
            }
            Token::OpenVariation => {
                let taken_back = builder.back_to(depth_before_last_move);
                suspended.push(SuspendedLine { depth: depth_before_last_move, taken_back });
                builder.begin_variation();
                continue;
            }
            Token::CloseVariation => {
                if let Some(SuspendedLine { depth, taken_back }) = suspended.pop() {
                    builder.back_to(depth);
                    builder.redo(taken_back);
                    depth_before_last_move = depth;
                }
                continue;
            }
            Token::Move(word) => (word, true),
            Token::Number { digits, stops: 0 } if numbers_are_moves => (digits, true),
            Token::Comment(words)
                if !suspended.is_empty()
                    && let Some(item) = step_in(words) =>
            {
                (item, false)
            }
            // The game has this comment as its last step, from which an export makes it again.
            Token::Comment(words)
                if suspended.is_empty()
                    && builder.depth() >= main_line_length
                    && resignation.as_deref() == Some(words.trim()) =>
            {
                continue;
            }
            _ => {
                // Before the first move, a bracket is one of the game's tags.
                let remark = token.stray_remark().filter(|_| builder.depth() > 0);
                let (comment, glyphs) =
                    (token.words().or(remark).unwrap_or_default(), Vec::from_iter(token.glyph()));
                builder.annotate(Note { glyphs, ..Note::of_comment(comment) }, " ");
                continue;
            }
        };
        if suspended.is_empty() {
            // The main line was cut short here by an illegal move, which is the record's flaw.
            if builder.depth() >= main_line_length {
                break;
            }
            // The main line is legal so far, so this word is no pass, but part of a swap2 opening.
            if is_empty_turn(word) {
                continue;
            }
        }
        // A variation replaces the last move, and never another kind of step, such as a
        // resignation.
        if is_move {
            depth_before_last_move = builder.depth();
        }
        match builder.try_play(|game| game.play_list(word)) {
            Ok(()) => {}
            // An illegal move in the main line has been reported already, as the record's flaw.
            Err(_) if suspended.is_empty() => break,
            Err(loss) => {
                builder.note_loss(loss);
                skip_to_close(&mut tokens);
            }
        }
    }
    builder.finish(record);
}

/// The step in one of our own comments: `resign:2` in `[%step resign:2]`.
fn step_in(comment: &str) -> Option<&str> {
    Some(comment.strip_prefix(STEP_COMMAND)?.strip_suffix(']')?.trim())
}

/// Passes over the rest of a variation, up to its closing bracket.
fn skip_to_close(tokens: &mut Tokens) {
    let (mut ahead, mut nested_variations) = (*tokens, 0_usize);
    while let Some(token) = ahead.next() {
        match token {
            Token::OpenVariation => nested_variations += 1,
            Token::CloseVariation if nested_variations == 0 => return,
            Token::CloseVariation => nested_variations -= 1,
            _ => {}
        }
        *tokens = ahead;
    }
}
