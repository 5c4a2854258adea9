//! The full-screen game. Start reading at `event_loop`, which takes messages from the `inbox`,
//! has the `keymap` translate keys, and passes them to the `screens` that `app` keeps in a stack.
//! The `renderer` draws a game in play.

mod app;
mod board;
mod canvas;
mod coach_notes;
mod context;
mod cyclic_index;
mod event_loop;
mod inbox;
mod key_lists;
mod keymap;
mod move_picker;
mod renderer;
mod review_job;
mod screens;
mod system;
mod terminal;
mod theme;
mod widgets;

#[cfg(test)]
mod tests;

pub(crate) use app::Start;
use app::{Navigation, Screen};
use canvas::{Canvas, centred};
pub(crate) use context::Appearance;
use context::Context;
pub(crate) use event_loop::{Signalled, run};
use keymap::{Direction, Key};
use terminal::Effect;
use theme::Styles;
pub(crate) use theme::Theme;
