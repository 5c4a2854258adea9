//! How clients and rooms go: leaving, being dropped, and being deleted.

use jiff::Timestamp;

use super::hub::{Client, ClientId, Hub};
use super::store::Spent;

/// More rooms than this are deleted in several goes, so that play goes on in between.
const DELETED_AT_ONCE: usize = 50;

impl Hub {
    /// Dropping its outbox closes its connection, once what is in there has gone out.
    pub(super) fn drop_client(&mut self, id: ClientId) {
        let code = self.clients.remove(&id).and_then(|client| client.room);
        code.iter().for_each(|code| self.keep_time(code));
        let Some(room) = code.and_then(|code| self.rooms.get_mut(&code)) else { return };
        room.disconnect(id, self.now);
        let (code, presence) = (room.code.clone(), room.presence(self.now));
        if room.clients().next().is_none() {
            // Its time to live counts from now.
            self.save(&code);
        }
        self.broadcast(&code, &presence, None);
    }

    pub(super) fn clean_up(&mut self) {
        self.guesses.retain(|_, rate_limit| !rate_limit.is_unused());
        let patience = self.limits.timeout() * 6;
        let is_idle = |client: &Client| client.room.is_none() && client.since.elapsed() > patience;
        let idlers = self.clients.iter().filter(|(_, client)| is_idle(client));
        for id in idlers.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.disconnect(id, "limit", "this connection has taken too long to enter a room");
        }
        let waiting_for_bots = self.rooms.values().filter(|room| room.bot_to_move().is_some());
        self.batch.rooms.extend(waiting_for_bots.map(|room| room.code.clone()));
        self.store_clocks();
        self.free_rooms(Spent::Expired(Timestamp::now()));
    }

    /// Deletes some of the spent rooms that nobody is in.
    pub(super) fn free_rooms(&mut self, spent: Spent) {
        self.batch.write(|| {
            let codes =
                self.store.spent(spent, DELETED_AT_ONCE, |code| !self.rooms.contains_key(code))?;
            codes.iter().try_for_each(|code| self.store.delete(code))
        });
    }
}
