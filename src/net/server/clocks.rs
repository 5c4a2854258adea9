//! The hub's care of the clocks in its rooms.

use super::hub::Hub;

impl Hub {
    /// Brings a room's clocks up to now, and tells it if one has run out.
    pub(super) fn keep_time(&mut self, code: &str) {
        let Some(room) = self.rooms.get_mut(code) else { return };
        self.batch.rooms.insert(code.into());
        if let Some(moved) = room.keep_time(self.now) {
            self.publish(code, &moved);
        }
    }

    /// Stores the clocks that are running, so that a restart gives little time back.
    pub(super) fn store_clocks(&mut self) {
        let running = self.rooms.values().filter(|room| room.is_clock_running());
        for code in running.map(|room| room.code.clone()).collect::<Vec<_>>() {
            self.keep_time(&code);
            self.save(&code);
        }
    }
}
