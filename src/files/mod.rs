//! What is kept on disk: the user's settings and saved games, and the formats of game records.

pub(crate) mod home;
pub(crate) mod lenient_json;
pub(crate) mod move_tree;
pub(crate) mod record;
