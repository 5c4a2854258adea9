//! Getting better at a game: the analysis board, the coach with its reviews, and puzzles. Both
//! front ends use this, and it knows neither.

mod analysis_action;
mod analysis_board;
mod analysis_controller;
pub(crate) mod coach;
pub(crate) mod coaching;
pub(crate) mod move_list;
pub(crate) mod practice;
pub(crate) mod puzzle;
mod quiz;
mod record_file;
pub(crate) mod reviewing;

pub(crate) use analysis_action::{AnalysisAction, Edit, analysis_help};
pub(crate) use analysis_board::{AnalysisBoard, Seek};
pub(crate) use analysis_controller::{AnalysisController, AnalysisResponse, Saved};
pub(crate) use quiz::{Guess, Quiz};
pub(crate) use record_file::RecordFile;
