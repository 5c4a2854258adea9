//! The limit on wrong room codes and tokens, which keeps a code of six letters secret.
//!
//! Nobody is exempt from it. A proxy or a tunnel on this machine makes all its clients seem to come
//! from loopback, so they are told apart by the address that it reports, and one guesser doesn't lock
//! the others out. A client can forge that report through a tunnel that passes it on unread, so all
//! reported addresses together have a limit too.

use std::collections::HashMap;
use std::net::IpAddr;

use super::limits::RateLimit;

/// Whom a connection's wrong guesses are counted against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Guesser {
    /// The address that the connection comes from.
    Direct(IpAddr),
    /// The address that a proxy on this machine has reported.
    Reported(IpAddr),
}

/// The wrong guesses that still count. They outlast the connections that made them.
pub(super) struct Guesses {
    by_guesser: HashMap<Guesser, RateLimit>,
    all_reported: RateLimit,
}

impl Default for Guesses {
    fn default() -> Self {
        Self { by_guesser: HashMap::new(), all_reported: RateLimit::of_guesses_through_a_proxy() }
    }
}

impl Guesses {
    pub(super) fn count(&mut self, guesser: Guesser) {
        self.by_guesser.entry(guesser).or_insert_with(RateLimit::of_guesses).spend(1);
        if matches!(guesser, Guesser::Reported(_)) {
            self.all_reported.spend(1);
        }
    }

    pub(super) fn are_too_many(&self, guesser: Guesser) -> bool {
        self.by_guesser.get(&guesser).is_some_and(RateLimit::is_exceeded)
            || (matches!(guesser, Guesser::Reported(_)) && self.all_reported.is_exceeded())
    }

    pub(super) fn forget_old(&mut self) {
        self.by_guesser.retain(|_, rate_limit| !rate_limit.is_fully_restored());
    }
}
