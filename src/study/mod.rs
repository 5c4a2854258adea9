//! Getting better at a game: analysis, review and puzzles.

mod analysis_action;
mod analysis_board;
pub(crate) mod coach;
pub(crate) mod coaching;
pub(crate) mod move_list;
pub(crate) mod practice;
pub(crate) mod puzzle;
mod quiz;
mod record_file;
pub(crate) mod reviewing;

pub(crate) use analysis_action::{AnalysisAction, Edit, analysis_help};
pub(crate) use analysis_board::{AnalysisController, Seek};
pub(crate) use quiz::Quiz;
pub(crate) use record_file::RecordFile;
