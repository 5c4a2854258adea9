//! Which of this computer's people played each seat of a record.

use super::Record;
use crate::engine::Seat;
use crate::files::home::{People, Person};
use crate::session::{Player, PlayerKind};

impl Record {
    /// Whether a person at this computer played `seat`, and not a bot or an online rival.
    pub(crate) fn was_played_here(&self, seat: Seat) -> bool {
        self.players[seat.index()].is_human()
            && self.played_here.as_ref().is_none_or(|seats| seats.contains(&seat))
    }

    /// The person of this computer who played `seat`. "Player 2" beside someone with a name is a
    /// guest, and none of them. Where nobody here has a name, each is the unnamed player.
    pub(crate) fn person_in(&self, seat: Seat) -> Option<Person> {
        let name = |seat: Seat| self.players[seat.index()].name();
        let person = |seat| self.was_played_here(seat).then(|| Person::called(name(seat)));
        let has_named_person =
            self.game.rules().seats().filter_map(person).any(|other| other.is_named());
        let is_guest =
            |own: &Person| !own.is_named() && has_named_person && name(seat) != own.to_string();
        person(seat).filter(|own| !is_guest(own))
    }

    pub(crate) fn was_played_by(&self, person: &Person, seat: Seat) -> bool {
        self.person_in(seat).as_ref() == Some(person)
    }

    /// The seat whose result counts for `person`. Of several unnamed players, it is the first's.
    pub(crate) fn seat_of(&self, person: &Person) -> Option<Seat> {
        let seats = self.game.rules().seats().filter(|&seat| self.was_played_by(person, seat));
        seats.min_by_key(|seat| self.players[seat.index()].name())
    }

    /// Gives the people of this computer the names that they have now.
    pub(super) fn update_names(&mut self, people: &People) {
        let date = self.date;
        for renaming in people.renamings.iter().filter(|renaming| renaming.follows(date)) {
            if let (Some(seat), None) = (self.seat_of(&renaming.from), self.seat_of(&renaming.to)) {
                self.players[seat.index()] =
                    Player::new(renaming.to.given_name(), PlayerKind::Human);
            }
        }
        for person in &people.named {
            if let Some(seat) = self.seat_of(person) {
                self.players[seat.index()] = Player::new(person.given_name(), PlayerKind::Human);
            }
        }
    }
}
