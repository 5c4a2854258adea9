//! Getting better at a game: the analysis board, the coach with its reviews, and puzzles. Both
//! front ends use this folder, which depends on neither.
//!
//! | Part | Job |
//! |---|---|
//! | [`coach`] | Searches, to make an *analysis* of one position or a *review* of a game |
//! | [`analysis_words`] | Puts an analysis into words, and searches nothing |
//! | [`review_words`] | Puts a review into words, and searches nothing |
//! | [`analysis_board`] | Holds a game with its variations, and the position that is in view |
//! | [`analysis_action`], [`analysis_controller`] | Name and carry out the actions on that board |
//! | [`annotation`] | Writes comments, signs and labels on that board, the review's among them |
//! | [`arrangement`] | Holds a position while it is being set up |
//! | [`move_list`] | Lays out that board's moves and variations for reading |
//! | [`quiz`] | Has the player look for a better move in place of a mistake |
//! | [`record_file`] | Holds the games of one file, to be put on that board in turn |
//! | [`puzzle`] | Makes single puzzles, and judges moves in them |
//! | [`lesson`] | Reads annotated studies as lessons, and lists the courses |
//! | [`practice`] | Runs a series of puzzles or a lesson, and keeps the player's progress |

mod analysis_action;
mod analysis_board;
mod analysis_controller;
pub(crate) mod analysis_words;
mod annotation;
mod arrangement;
pub(crate) mod coach;
pub(crate) mod lesson;
pub(crate) mod move_list;
pub(crate) mod practice;
pub(crate) mod puzzle;
mod quiz;
mod record_file;
pub(crate) mod review_words;

pub(crate) use analysis_action::{AnalysisAction, Edit, analysis_help};
pub(crate) use analysis_board::{AnalysisBoard, Seek};
pub(crate) use analysis_controller::{AnalysisController, AnalysisResponse};
pub(crate) use annotation::{Annotation, keep_review};
pub(crate) use arrangement::Arrangement;
pub(crate) use quiz::{Guess, Quiz};
pub(crate) use record_file::RecordFile;
