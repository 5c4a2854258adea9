//! Writing in a study: a player's changes to a note, and the coach's review as notes.

use anyhow::Result;

use super::coach::Review;
use super::review_words;
use crate::engine::{Cell, Game, Size};
use crate::files::move_tree::{MoveTree, NodeId};
use crate::files::note::{Glyph, Note};

/// A change to the note of one position. Empty text removes what was there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Annotation {
    Comment(String),
    /// One more line for the comment.
    MoreComment(String),
    /// `None` removes the move's sign, or if it has none, the position's.
    Sign(Option<Glyph>),
    Label(Cell, String),
    Name(String),
}

/// What is typed in place of a text to remove the one that there is.
pub(super) const REMOVE: &str = "-";

impl Annotation {
    /// Reads what follows the typed `word`. Returns `None` if that word asks for no annotation.
    pub(super) fn parse(word: &str, rest: &str, size: Size) -> Option<Result<Self, String>> {
        let text = |text: &str| if text == REMOVE { String::new() } else { text.to_string() };
        Some(match (word, rest) {
            ("add" | "sign" | "label" | "name", "") => {
                Err(format!("say what the {word} is; help has examples"))
            }
            ("comment", _) => Ok(Self::Comment(text(rest))),
            ("add", _) => Ok(Self::MoreComment(rest.into())),
            ("name", _) => Ok(Self::Name(text(rest))),
            ("sign", REMOVE) => Ok(Self::Sign(None)),
            ("sign", _) => Glyph::parse(rest)
                .map(|glyph| Self::Sign(Some(glyph)))
                .ok_or("a sign is one of ! ? !! ?? !? ?!".into()),
            ("label", _) => match rest.split_once(' ') {
                Some((cell, label)) => size
                    .parse_cell(cell)
                    .map(|cell| Self::Label(cell, text(label.trim())))
                    .map_err(|reason| reason.to_string()),
                None => Err(format!("give a cell and its label, as in: label {} A", size.centre())),
            },
            _ => return None,
        })
    }

    /// Changes the note of `node`. If that fails, nothing has changed.
    pub(super) fn apply(&self, tree: &mut MoveTree, node: NodeId) -> Result<()> {
        let mut note = tree.note(node).cloned().unwrap_or_default();
        match self.clone() {
            Self::Comment(text) => note.replace_words(&text),
            Self::MoreComment(text) => note.append(Note::of_comment(text), "\n"),
            Self::Name(text) => note.name = text,
            Self::Sign(None) if note.glyphs.iter().any(|glyph| glyph.judges_the_move()) => {
                note.glyphs.retain(|glyph| !glyph.judges_the_move())
            }
            Self::Sign(None) => note.glyphs.clear(),
            // A move has one sign for itself, and one for the position after it.
            Self::Sign(Some(glyph)) => {
                note.glyphs.retain(|other| other.judges_the_move() != glyph.judges_the_move());
                note.glyphs.push(glyph);
            }
            Self::Label(cell, text) => {
                let most = Note::LONGEST_LABEL;
                anyhow::ensure!(
                    text.chars().count() <= most,
                    "a label can't be over {most} characters"
                );
                note.labels.insert(cell, text);
            }
        }
        tree.set_note(node, note)
    }
}

/// Writes `review` into the tree whose main line is `game`. Each mistake gets its sign, its reason
/// and the better move as a variation, and the last move gets the summary. What a person has written
/// stays, and what is there already isn't written again.
pub(crate) fn keep_review(tree: &mut MoveTree, review: &Review, game: &Game) -> Result<()> {
    // The index of a position is the number of steps before it.
    let main_line =
        Vec::from_iter([MoveTree::ROOT].into_iter().chain(tree.line_after(MoveTree::ROOT)));
    for mistake in &review.mistakes {
        let words = review_words::mistake(mistake, game).to_string();
        add_once(
            tree,
            main_line[mistake.moves_before + 1],
            words,
            Glyph::parse(review_words::sign(mistake)),
        )?;
        let mut instead = game.cut_to(mistake.moves_before);
        instead.play(mistake.better)?;
        let better = tree.add(main_line[mistake.moves_before], &instead);
        add_once(
            tree,
            better,
            format!("{}.", review_words::better(mistake, mistake.better, game)),
            None,
        )?;
    }
    // A summary that names the turning point would only repeat one of the mistakes.
    if review.turning_point(game.status().winner()).is_none() {
        add_once(
            tree,
            main_line[game.plies()],
            review_words::summary(review, game).to_string(),
            None,
        )?;
    }
    Ok(())
}

fn add_once(tree: &mut MoveTree, node: NodeId, words: String, sign: Option<Glyph>) -> Result<()> {
    let old = tree.note(node).cloned().unwrap_or_default();
    let comment = if old.comment.contains(&words) { String::new() } else { words };
    let sign = sign.filter(|_| !old.glyphs.iter().any(|glyph| glyph.judges_the_move()));
    tree.add_note(node, Note { glyphs: Vec::from_iter(sign), ..Note::of_comment(comment) }, "\n")
}
