//! Accepts TCP connections, counts them against the limits, and serves HTTP on each.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use axum::Router;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper::{HeaderMap, Request};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::Sender;
use tokio::time::{sleep, timeout};

use super::clients::ClientId;
use super::event::HubEvent;
use super::guesses::Guesser;
use super::limits::{LARGEST_REQUEST, Limits, subscriber};
use super::scope::Scope;
use super::slow_jobs::SlowJobs;

/// Up to this many connections beyond a limit are sent a refusal that names the limit. Any more are
/// closed at once, since even sending a refusal takes memory and an open file.
const MOST_REFUSED_AT_ONCE: usize = 16;

/// What all connections share: the count of those that are open, and the channels to the hub.
pub(super) struct Connections {
    pub(super) limits: Limits,
    /// Whether the server runs in a host's program, and so makes no rooms for others.
    pub(super) is_host: bool,
    pub(super) hub: Sender<HubEvent>,
    pub(super) slow_jobs: SlowJobs,
    open: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    all: usize,
    /// The key `None` is for the addresses that are exempt from the limit.
    by_address: HashMap<Option<IpAddr>, usize>,
}

/// Keeps one connection counted until it is dropped.
pub(super) struct Permit {
    pub(super) id: ClientId,
    pub(super) connections: Arc<Connections>,
    /// The IP address whose limits apply to the connection, or `None` if the connection is exempt.
    pub(super) address: Option<IpAddr>,
    /// The address at the connection's other end.
    peer: IpAddr,
    /// The client's own address, if the peer is a proxy on this machine that has reported it.
    reported: OnceLock<IpAddr>,
    /// If the connection is over a limit, the message that it is sent in place of being served.
    pub(super) refusal: Option<&'static str>,
}

impl Connections {
    pub(super) fn new(
        limits: Limits,
        scope: &Scope,
        hub: Sender<HubEvent>,
        slow_jobs: SlowJobs,
    ) -> Self {
        Self { limits, is_host: scope.is_host(), hub, slow_jobs, open: Mutex::default() }
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts a new connection. One that is far over a limit gets no permit.
    fn admit(self: &Arc<Self>, id: ClientId, peer: IpAddr) -> Option<Permit> {
        let Limits { max_connections, connections_per_address, .. } = self.limits;
        let (address, mut counts) = (self.limits.counted_as(peer), self.counts());
        let from_address = match address {
            Some(_) => counts.by_address.get(&address).copied().unwrap_or(0),
            None => 0,
        };
        if counts.all > max_connections.saturating_add(MOST_REFUSED_AT_ONCE)
            || from_address > connections_per_address.saturating_add(MOST_REFUSED_AT_ONCE)
        {
            return None;
        }
        let refusal = if counts.all >= max_connections {
            Some("the server is full; try again later")
        } else if from_address >= connections_per_address {
            Some("there are too many connections from your address")
        } else {
            None
        };
        counts.all += 1;
        *counts.by_address.entry(address).or_default() += 1;
        Some(Permit {
            id,
            connections: self.clone(),
            address,
            peer,
            reported: OnceLock::new(),
            refusal,
        })
    }

    /// Waits until every connection has closed.
    pub(super) async fn until_empty(&self) {
        while self.counts().all > 0 {
            sleep(Duration::from_millis(5)).await;
        }
    }
}

impl Permit {
    pub(super) fn guesser(&self) -> Guesser {
        match self.reported.get() {
            Some(&client) => Guesser::Reported(subscriber(client)),
            None => Guesser::Direct(subscriber(self.peer)),
        }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut counts = self.connections.counts();
        counts.all -= 1;
        let from_address = counts.by_address.entry(self.address).or_insert(1);
        *from_address -= 1;
        if *from_address == 0 {
            counts.by_address.remove(&self.address);
        }
    }
}

/// Accepts connections for ever, and starts a task for each.
pub(super) async fn accept(listener: TcpListener, connections: Arc<Connections>, router: Router) {
    for id in (0..).map(ClientId) {
        match listener.accept().await {
            Ok((stream, peer)) => {
                if let Some(permit) = connections.admit(id, peer.ip()) {
                    tokio::spawn(serve(stream, permit, router.clone()));
                }
            }
            Err(error) => {
                tracing::warn!(%error, "can't accept a connection");
                sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

/// Serves one HTTP request, until it has been answered or has become a WebSocket. This stands in for
/// `axum::serve`, which would put no limit on the time that a request takes, or on its size.
async fn serve(stream: TcpStream, permit: Permit, router: Router) {
    let (id, time_allowed) = (permit.id.0, permit.connections.limits.timeout());
    let permit = Arc::new(permit);
    // With Nagle's algorithm, a move could wait for the one before it to be acknowledged.
    let _ = stream.set_nodelay(true);
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: Request<Incoming>| {
        if permit.peer.to_canonical().is_loopback()
            && let Some(client) = forwarded_for(request.headers())
        {
            permit.reported.get_or_init(|| client);
        }
        request.extensions_mut().insert(permit.clone());
        router.call(request)
    });
    let mut http = http1::Builder::new();
    http.max_buf_size(LARGEST_REQUEST).half_close(true).title_case_headers(true);
    let serving = http.serve_connection(TokioIo::new(stream), service).with_upgrades();
    match timeout(time_allowed, serving).await {
        Ok(Ok(())) => {}
        Ok(Err(error)) if error.is_parse() => tracing::info!(client = id, %error, "bad request"),
        Ok(Err(error)) => tracing::debug!(client = id, %error, "connection lost"),
        Err(_) => tracing::debug!(client = id, "no whole request came"),
    }
}

/// The last address in `X-Forwarded-For`. The nearest proxy adds that one, and the client may have made
/// up any before it.
fn forwarded_for(headers: &HeaderMap) -> Option<IpAddr> {
    let addresses = headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
    addresses.rsplit(',').next()?.trim().parse().ok()
}
