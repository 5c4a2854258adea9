//! Keeps a question from being answered by a key that was meant for something else.

use std::time::{Duration, Instant};

/// How long it takes a person to notice that a question has appeared, changed or gone. It also
/// covers the second press of a double tap.
const TIME_TO_NOTICE: Duration = Duration::from_millis(700);

/// What a front end is asking, if anything, and since when.
pub(crate) struct Question<T> {
    open: Option<T>,
    opened_at: Option<Instant>,
    /// When a question was last answered, withdrawn or replaced.
    closed_at: Option<Instant>,
    time_to_notice: Duration,
}

impl<T> Default for Question<T> {
    fn default() -> Self {
        Self { open: None, opened_at: None, closed_at: None, time_to_notice: TIME_TO_NOTICE }
    }
}

impl<T: Copy + PartialEq> Question<T> {
    /// No question yet, for a front end in which a person takes longer to notice one.
    pub(crate) fn noticed_within(time_to_notice: Duration) -> Self {
        Self { time_to_notice, ..Self::default() }
    }

    /// Notes that the player has been told of the latest change.
    pub(crate) fn count_as_seen(&mut self) {
        (self.opened_at, self.closed_at) = (None, None);
    }

    pub(crate) fn open(&self) -> Option<T> {
        self.open
    }

    /// Notes what is being asked at `now`.
    pub(crate) fn set(&mut self, asked: Option<T>, now: Instant) {
        if self.open != asked {
            self.closed_at = self.open.map(|_| now).or(self.closed_at);
            (self.open, self.opened_at) = (asked, asked.map(|_| now));
        }
    }

    /// Whether a player who pressed a key at this time may not yet have seen the open question. A
    /// key that has another meaning too must then not count as its answer.
    pub(crate) fn has_just_opened(&self, pressed_at: Instant) -> bool {
        self.is_too_recent(self.opened_at, pressed_at)
    }

    /// Whether a key that was pressed at this time may be meant for a question that is gone.
    pub(crate) fn has_just_closed(&self, pressed_at: Instant) -> bool {
        self.is_too_recent(self.closed_at, pressed_at)
    }

    fn is_too_recent(&self, change: Option<Instant>, pressed_at: Instant) -> bool {
        change.is_some_and(|changed_at| pressed_at < changed_at + self.time_to_notice)
    }
}
