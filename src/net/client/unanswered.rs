//! The requests that have gone to the server, and that it has yet to answer. They are kept so that
//! they can be sent again if the connection turns out to be dead.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::net::protocol::FromClient;
use crate::table::Request;

/// An answer that takes longer than this is late, and the player is told that we are waiting. On a
/// good connection, that message never flickers by.
const USUAL_WAIT: Duration = Duration::from_millis(300);

/// The oldest request is first, since the server answers in order.
#[derive(Default)]
pub(super) struct Unanswered(VecDeque<Sent>);

struct Sent {
    request: Request,
    message: FromClient,
    /// The revision of the game for which the player made the request.
    revision: u64,
    at: Instant,
}

impl Unanswered {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn has_move(&self) -> bool {
        self.0.iter().any(|sent| matches!(sent.request, Request::Play(_)))
    }

    pub(super) fn has_resignation(&self) -> bool {
        self.0.iter().any(|sent| sent.request == Request::Resign)
    }

    /// When the oldest request's answer is late.
    pub(super) fn late_at(&self) -> Option<Instant> {
        self.0.front().map(|sent| sent.at + USUAL_WAIT)
    }

    pub(super) fn add(
        &mut self,
        request: Request,
        message: FromClient,
        revision: u64,
        at: Instant,
    ) {
        self.0.push_back(Sent { request, message, revision, at });
    }

    /// Forgets the requests that were made before the game reached `revision`. Each has had its
    /// effect, or was meant for a position that is gone.
    pub(super) fn forget_before(&mut self, revision: u64) {
        self.0.retain(|sent| sent.revision == revision);
    }

    /// Forgets the oldest request, which the server has refused.
    pub(super) fn forget_refused(&mut self) {
        self.0.pop_front();
    }

    /// Forgets the oldest request, if it is one that leaves the revision as it is. The server has
    /// just reported such a change: to the open offer, or to who has the seats.
    pub(super) fn forget_answered_without_a_step(&mut self) {
        use Request::{Choose, Claim, Play, Resign};
        self.0.pop_front_if(|sent| !matches!(sent.request, Play(_) | Choose(_) | Resign | Claim));
    }

    pub(super) fn take_all(&mut self) -> Vec<(Request, FromClient)> {
        self.0.drain(..).map(|sent| (sent.request, sent.message)).collect()
    }
}
