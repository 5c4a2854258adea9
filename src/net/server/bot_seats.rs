//! The hub's dealings with the bots in its rooms: it asks them, and acts on what they answer.

use super::bots::{Choice, Thinking};
use super::hub::{Event, Hub};
use super::room::Room;
use crate::engine::Seat;
use crate::net::protocol::FromClient;
use crate::session::{Level, Revision};

impl Hub {
    /// Sets a room's bot thinking if it is to move, and stops any thought that is no longer wanted.
    pub(super) fn update_bot(&mut self, code: &str, may_think: bool) {
        let room = self.rooms.get(code).filter(|_| may_think);
        let Some((room, level)) = room.and_then(|room| Some((room, room.bot_to_move()?))) else {
            return drop(self.bot_moves.remove(code));
        };
        let revision = room.snapshot().revision();
        if self.bot_moves.get(code).is_none_or(|pending| pending.revision != revision) {
            // Cancelled first, so that it doesn't count among those who share the time.
            self.bot_moves.remove(code);
            self.bot_moves.insert(code.into(), self.ask_bot(room, level));
        }
    }

    fn ask_bot(&self, room: &Room, level: Level) -> Thinking {
        let (events, code) = (self.events.clone(), room.code.clone());
        let answer = move |choice| drop(events.blocking_send(Event::BotHasChosen(code, choice)));
        self.bots.ask(level, room.snapshot(), answer)
    }

    pub(super) fn play_bot_move(&mut self, code: &str, choice: Choice) {
        self.keep_time(code);
        let Some((room, thinking)) = self.rooms.get(code).zip(self.bot_moves.get(code)) else {
            return;
        };
        let is_current = thinking.revision == room.snapshot().revision();
        let Some(choice) = choice.if_wanted().filter(|_| is_current) else { return };
        let level = room.bot_to_move();
        let done = choice.ok().and_then(|decisions| {
            decisions.into_iter().try_for_each(|decision| {
                let effect = self.rooms.get_mut(code)?.act_for_bot(decision).ok()?;
                self.tell_room(code, effect);
                Some(())
            })
        });
        // A bot that breaks down must not hang its room, so any legal move will do then.
        if done.is_none() {
            tracing::error!(level = level.map(display), "a bot broke down");
            let effect = self.rooms.get_mut(code).and_then(Room::act_anyhow);
            effect.into_iter().for_each(|effect| self.tell_room(code, effect));
        }
    }

    /// Sets a bot judging the offer of a draw, if one has yet to.
    pub(super) fn ask_for_answer(&self, code: &str) {
        let Some((room, seat)) =
            self.rooms.get(code).and_then(|room| Some((room, room.bot_to_answer()?)))
        else {
            return;
        };
        let (events, code, revision) =
            (self.events.clone(), code.to_string(), room.snapshot().revision());
        self.bots.judge_draw(room.game(), seat, move |accepts| {
            drop(events.blocking_send(Event::BotHasAnswered(code, revision, seat, accepts)))
        });
    }

    pub(super) fn answer_for_bot(
        &mut self,
        code: &str,
        revision: Revision,
        seat: Seat,
        accepts: bool,
    ) {
        self.keep_time(code);
        let is_asked = |room: &&mut Room| {
            room.snapshot().revision() == revision && room.bot_to_answer() == Some(seat)
        };
        let Some(room) = self.rooms.get_mut(code).filter(is_asked) else { return };
        if let Ok(effect) =
            room.act(seat, if accepts { FromClient::Draw } else { FromClient::Decline }, self.now)
        {
            self.tell_room(code, effect);
            self.ask_for_answer(code);
        }
    }
}
