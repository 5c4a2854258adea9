//! What a table tells a front end, and how that reaches the front end's event loop.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::view::{TableId, TableStatus, TableView};
use super::worker::Waker;
use crate::bot::Advice;
use crate::session::{EndedOffer, Snapshot, Update};

/// Something that has happened at a table.
#[derive(Clone, Debug)]
pub(crate) enum TableEvent {
    /// The session has sent this update to its observers.
    Session(Update),
    /// The view has a new [`TableStatus`].
    StatusChanged,
    /// The table refused a request before it reached the game.
    Refused(String),
    /// An offer is no longer open. Any change that it made to the game has been sent already.
    OfferEnded(EndedOffer),
    Hint(Advice),
    /// News to show in one line, such as that a player has come in.
    Notice(String),
    /// Something has gone wrong, such as saving, but the game goes on.
    Warning(String),
    /// The cause of the last warning is gone.
    Recovered,
}

/// An event, with the view of the table after it.
#[derive(Clone, Debug)]
pub(crate) struct TableUpdate {
    pub(crate) event: TableEvent,
    pub(crate) view: TableView,
}

/// What tables and background jobs send to an event loop.
pub(crate) enum LoopEvent {
    Table(Box<TableUpdate>),
    /// Another thread has a result, which polling will collect.
    Wake,
}

/// The sending end of a front end's inbox. It works from any thread.
#[derive(Clone)]
pub(crate) struct EventSender(Arc<dyn Fn(LoopEvent) + Send + Sync>);

impl EventSender {
    pub(crate) fn new(send: impl Fn(LoopEvent) + Send + Sync + 'static) -> Self {
        Self(Arc::new(send))
    }

    /// A function with which a background job sends [`LoopEvent::Wake`].
    pub(crate) fn waker(&self) -> Waker {
        let send = self.0.clone();
        Arc::new(move || send(LoopEvent::Wake))
    }
}

/// Sends one table's events, each with the table's whole view. The table and the observers of its
/// session hold clones of it: the table supplies the status, and an observer the snapshot.
#[derive(Clone)]
pub(crate) struct TableSender {
    events: EventSender,
    view: Arc<Mutex<TableView>>,
}

impl TableSender {
    /// The sender for a new table, whose session starts at `snapshot`. It gives the table its id.
    pub(crate) fn new(events: &EventSender, snapshot: &Snapshot) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let view = TableView {
            table: TableId(NEXT_ID.fetch_add(1, Ordering::Relaxed)),
            snapshot: Arc::new(snapshot.clone()),
            status: TableStatus::default(),
        };
        Self { events: events.clone(), view: Arc::new(Mutex::new(view)) }
    }

    pub(crate) fn send(&self, event: TableEvent) {
        let view = self.latest_view();
        (self.events.0)(LoopEvent::Table(Box::new(TableUpdate { event, view })));
    }

    /// Puts the session's new snapshot in the view, and sends the update that led to it.
    pub(crate) fn send_update(&self, update: &Update, snapshot: &Snapshot) {
        self.lock().snapshot = Arc::new(snapshot.clone());
        self.send(TableEvent::Session(update.clone()));
    }

    /// Sends the status, if it has changed.
    pub(crate) fn send_status(&self, status: TableStatus) {
        if self.lock().status != status {
            self.lock().status = status;
            self.send(TableEvent::StatusChanged);
        }
    }

    pub(crate) fn waker(&self) -> Waker {
        self.events.waker()
    }

    pub(crate) fn latest_view(&self) -> TableView {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, TableView> {
        self.view.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
