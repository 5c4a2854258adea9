//! What is wrong with a rule file, where, and how to mend it.

use serde_saphyr::Location;

/// What is wrong with a rule file, and where. It displays as `line:column: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct RuleFileError {
    line: usize,
    column: usize,
    message: String,
}

impl RuleFileError {
    /// An error at `location`. An unknown location, whose line and column are 0, becomes `1:1`.
    pub(super) fn at(location: Location, message: impl ToString) -> Self {
        Self {
            line: location.line().max(1) as usize,
            column: location.column().max(1) as usize,
            message: message.to_string(),
        }
    }

    /// An error in the file as a whole, which is reported at `1:1`.
    pub(super) fn in_whole_file(message: impl ToString) -> Self {
        Self::at(Location::UNKNOWN, message)
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The column, counted from 1.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The cause, and the way out.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// Advice for a `word` that is not one of the `known` words: "did you mean …?" if it looks like a
/// misspelling of one of them, and otherwise a list of them all.
pub(crate) fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    // A very long word would be slow to compare, so it is cut. No known word is this long.
    const MOST_CHARS: usize = 40;
    let word = word.chars().take(MOST_CHARS).collect::<String>().to_lowercase();
    let known = Vec::from_iter(known);
    let nearest = known.iter().map(|known| (strsim::osa_distance(&word, known), known)).min();
    // The word is taken for a misspelling of the nearest known word if at most a third of the
    // letters need changing, or if the first five letters agree.
    let was_meant = |&(edits, nearest): &(usize, &&str)| {
        let starts_alike = word.get(..5).is_some_and(|start| nearest.starts_with(start));
        edits <= nearest.len().div_ceil(3) || starts_alike
    };
    match nearest.filter(was_meant) {
        Some((_, meant)) => format!("did you mean \"{meant}\"?"),
        None => format!("use one of {}", known.join(", ")),
    }
}
