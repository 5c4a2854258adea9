//! Reads and writes a [`RuleFile`] as YAML, using serde-saphyr. Limits on nesting and on aliases
//! make any text safe to read.

use serde::de::IgnoredAny;
use serde_saphyr::budget::BudgetBreach;
use serde_saphyr::{
    DuplicateKeyPolicy, Error, Location, MergeKeyPolicy, MessageFormatter, NonFiniteFloatPolicy,
    Options, Spanned, UserMessageFormatter,
};

use super::lenient::EXPECTED_ONE_VALUE;
use super::schema::RuleFile;
use super::{LARGEST_RULE_FILE, ParsedFile, RuleFileError};
use crate::engine::names::printable;

/// The most levels of nesting. A shape's rows, the deepest thing in a rule file, are at level 4.
const DEEPEST_NESTING: usize = 12;

/// The most anchors. In YAML, the anchor `&a` names a value, and each alias `*a` repeats it.
const MOST_ANCHORS: usize = 12;

fn options() -> Options {
    serde_saphyr::options! {
        // Aliases of aliases grow exponentially, so what they expand to is limited too: to about
        // as many values, and as much text, as the largest file could hold without them.
        budget: serde_saphyr::budget! {
            max_depth: DEEPEST_NESTING,
            max_anchors: MOST_ANCHORS,
            max_total_scalar_bytes: 2 * LARGEST_RULE_FILE,
            enforce_alias_anchor_ratio: false,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: LARGEST_RULE_FILE },
        // Repeated keys and YAML's merge key `<<` are let through, because `Mapping` refuses them
        // with a message that says what to do.
        duplicate_keys: DuplicateKeyPolicy::PassThrough,
        merge_keys: MergeKeyPolicy::AsOrdinary,
        // These leave values such as `no`, `010`, `1_0` and `.inf` as text, for `schema` to judge.
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        allow_numeric_underscores: false,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        null_as_string: true,
        ignore_binary_tag_for_string: true,
        with_snippet: false,
    }
}

/// Checks that `text` is one YAML document within the limits, whatever its keys are.
pub(super) fn check_syntax(text: &str) -> Result<(), RuleFileError> {
    let documents: Vec<Spanned<IgnoredAny>> =
        serde_saphyr::from_multiple_with_options(text, options()).map_err(explain)?;
    match documents.get(1) {
        Some(second) => Err(RuleFileError::at(
            second.referenced,
            "a second game starts here; give each a file of its own",
        )),
        None => Ok(()),
    }
}

/// Reads a text that has passed [`check_syntax`].
pub(super) fn read(text: &str) -> Result<ParsedFile, RuleFileError> {
    // Unlike `from_str`, this skips empty documents, such as the one that a stray `---` starts.
    let mut documents =
        serde_saphyr::from_multiple_with_options(text, options()).map_err(explain)?;
    documents.pop().ok_or_else(|| {
        RuleFileError::in_whole_file(
            "this file is empty; a game needs at least \"size\" and \"win\"",
        )
    })
}

/// Puts an error of serde-saphyr into words for someone who is writing a rule file.
fn explain(error: Error) -> RuleFileError {
    let message = match error.original_error() {
        // This message comes from one of our own types, and is already written for the user.
        Error::Message { msg, .. } => msg.clone(),
        Error::Unexpected { .. } => EXPECTED_ONE_VALUE.into(),
        Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => {
            "this is nested too deeply for a rule file".into()
        }
        Error::Budget { .. } | Error::AliasReplayLimitExceeded { .. } => {
            "there are too many anchors or aliases for a rule file; write the values out".into()
        }
        Error::RecursiveReferencesRequireWeakTypes { .. } => {
            "an alias can't refer to what contains it".into()
        }
        other => format!(
            "{}; on this line and those around it, indent with spaces, put a space after each colon, \
             quote text that holds a colon, and close each bracket",
            printable(&UserMessageFormatter.format_message(other))
        ),
    };
    RuleFileError::at(error.location().unwrap_or(Location::UNKNOWN), message)
}

pub(super) fn write(file: &RuleFile) -> String {
    // Long text stays on one line: a folded line might start with `//`, and be read as a comment.
    let options =
        serde_saphyr::ser_options! { compact_list_indent: false, prefer_block_scalars: false };
    let text = serde_saphyr::to_string_with_options(file, options);
    // A bare no-break space would be read back as an ordinary space.
    text.expect("a rule file holds only text, numbers and lists").replace('\u{a0}', "\\u00a0")
}
