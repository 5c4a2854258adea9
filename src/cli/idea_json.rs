//! An idea, as the JSON of `hint`, `review` and `puzzle` gives it.

use serde::Serialize;

use crate::bot::ideas::Insight;
use crate::engine::{Cell, Game, Move};
use crate::text::ideas;

#[derive(Default, Serialize)]
pub(super) struct IdeaJson {
    pub(super) idea: Option<String>,
    cells: Vec<String>,
    explanation: Option<String>,
}

impl IdeaJson {
    /// The play in which the idea occurs.
    pub(super) fn line(insight: Option<&Insight>) -> Vec<String> {
        insight.iter().flat_map(|insight| &insight.line).map(Move::to_string).collect()
    }

    /// `game` is the position in which the insight's line starts.
    pub(super) fn new(insight: Option<&Insight>, game: &Game) -> Self {
        let Some(insight) = insight else { return Self::default() };
        Self {
            idea: Some(insight.idea.to_string()),
            cells: insight.cells.iter().map(Cell::to_string).collect(),
            explanation: Some(ideas::foretold(insight, game).to_string()),
        }
    }
}
