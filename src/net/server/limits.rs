//! What the server allows, and the counting that holds clients to it.

use std::net::{IpAddr, Ipv6Addr};
use std::time::{Duration, Instant};

use clap::{FromArgMatches, value_parser};

/// The most bytes in the head of an HTTP request.
pub(super) const LARGEST_REQUEST: usize = 16 << 10;
/// The most bytes in a client's message.
pub(super) const LARGEST_MESSAGE: usize = 64 << 10;
/// A message of this many bytes or more is parsed on a thread for slow jobs. This is also the rate
/// limit's unit: each such number of bytes that the server receives, loads or sends for a client
/// counts as one more message.
pub(super) const LONG_MESSAGE: usize = 4 << 10;
/// How many messages may wait to be sent to a client. A client with more is disconnected.
pub(super) const OUTBOX_SIZE: usize = 256;
pub(super) const WATCHERS_PER_ROOM: usize = 100;
/// How many wrong room codes or tokens one connection may try.
pub(super) const WRONG_GUESSES_PER_CONNECTION: u32 = 5;

// The limits that flags of `serve` can change. The comments on the fields are the flags' help.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub(crate) struct Limits {
    /// The most rooms
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    pub(super) max_rooms: u32,
    /// The most rooms made from one address
    #[arg(long, value_name = "N", default_value_t = 60)]
    pub(super) rooms_per_address: u32,
    /// The most connections
    #[arg(long, value_name = "N", default_value_t = 30_000)]
    pub(super) max_connections: usize,
    // A classroom shares one address, and each of its browsers fetches the page on six connections.
    /// The most connections from one address
    #[arg(long, value_name = "N", default_value_t = 300)]
    pub(super) connections_per_address: usize,
    /// Hold loopback to the limits on rooms and connections too. It is exempt for the sake of proxies
    #[arg(long)]
    limit_loopback: bool,
    /// Seconds for a handshake, or for a client to take a message. Silence may last four times this
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
    /// Seconds that a player may be away with no clock running, or put off a first move, before the others can claim the game
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    claim_after: u32,
    /// Threads for all the bots' long thoughts together
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(1..))]
    pub(super) bot_threads: u8,
    /// The most time for a bot's move, in milliseconds
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    pub(crate) think: u32,
}

impl Default for Limits {
    /// The flags' defaults.
    fn default() -> Self {
        let no_flags =
            <Self as clap::Args>::augment_args(clap::Command::new("")).get_matches_from([""]);
        Self::from_arg_matches(&no_flags).expect("every limit has a default")
    }
}

impl Limits {
    pub(super) fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout.into())
    }

    /// How long a client may leave pings unanswered.
    pub(super) fn longest_silence(&self) -> Duration {
        self.timeout() * 4
    }

    /// How long a client may stay connected without being in a room.
    pub(super) fn time_to_enter_a_room(&self) -> Duration {
        self.timeout() * 6
    }

    pub(super) fn claim_after(&self) -> Duration {
        Duration::from_secs(self.claim_after.into())
    }

    /// The address whose limits apply to a client at `peer`, or `None` if it is exempt from the
    /// limits on an address's rooms and connections.
    pub(super) fn counted_as(&self, peer: IpAddr) -> Option<IpAddr> {
        let is_exempt = peer.to_canonical().is_loopback() && !self.limit_loopback;
        (!is_exempt).then(|| subscriber(peer))
    }
}

/// The part of an address that tells one subscriber from another. Of an IPv6 address, that is the first
/// 64 bits, since a subscriber has a whole /64.
pub(super) fn subscriber(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

/// A token bucket: it allows a burst of actions, and after that a steady rate.
#[derive(Clone, Copy, Debug)]
pub(super) struct RateLimit {
    /// When the bucket will be full again. Each action moves this time on by `interval`.
    restored_at: Instant,
    /// The time in which one action is earned back.
    interval: Duration,
    /// How many actions are allowed at once.
    burst: u32,
}

impl RateLimit {
    /// The limit on one connection's messages: 100 at once, and then 20 a second.
    pub(super) fn of_messages() -> Self {
        Self { restored_at: Instant::now(), interval: Duration::from_millis(50), burst: 100 }
    }

    /// The limit on wrong room codes and tokens from one address: 10 at once, and then 10 a minute.
    pub(super) fn of_guesses() -> Self {
        Self { restored_at: Instant::now(), interval: Duration::from_secs(6), burst: 10 }
    }

    /// The limit on the wrong guesses of all a proxy's clients together: 30 at once, and then 2 a second.
    pub(super) fn of_guesses_through_a_proxy() -> Self {
        Self { restored_at: Instant::now(), interval: Duration::from_millis(500), burst: 30 }
    }

    pub(super) fn spend(&mut self, actions: u32) {
        self.restored_at = self.restored_at.max(Instant::now()) + self.interval * actions;
    }

    /// Whether less than one action is left.
    pub(super) fn is_exceeded(&self) -> bool {
        self.restored_at > Instant::now() + self.interval * (self.burst - 1)
    }

    /// Whether all that was spent has been earned back.
    pub(super) fn is_fully_restored(&self) -> bool {
        self.restored_at <= Instant::now()
    }
}
