//! Getting better at a game: analysis, review and puzzles.

mod analysis;
mod analysis_action;
pub(crate) mod coach;
pub(crate) mod coaching;
pub(crate) mod move_list;
pub(crate) mod practice;
pub(crate) mod puzzle;
mod quiz;
mod record_file;
pub(crate) mod reviewing;

pub(crate) use analysis::{AnalysisController, Seek};
pub(crate) use analysis_action::{AnalysisAction, Edit, analysis_help};
pub(crate) use quiz::Quiz;
pub(crate) use record_file::RecordFile;
