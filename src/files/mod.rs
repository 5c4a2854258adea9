//! What is kept on disk.
//!
//! `home` knows the user's folders, and holds the settings and the progress with puzzles. `record`
//! holds saved games and studies, and reads and writes every format of game file.

pub(crate) mod home;
pub(crate) mod lenient_json;
pub(crate) mod move_tree;
pub(crate) mod note;
pub(crate) mod record;
