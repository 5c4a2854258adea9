//! Who is at the keyboard, as the flags and the settings tell it.

use anyhow::Result;

use super::output::Output;
use crate::files::home::{Home, Person};
use crate::session::{Player, PlayerKind};
use crate::table::SeatChoice;

/// Parses `--name`, which has the same limits as the name in `--seat human:NAME`.
pub(super) fn parse_person(text: &str) -> Result<Person> {
    Ok(Person::called(&format!("human:{text}").parse::<SeatChoice>()?.name))
}

/// Warns if the settings can't be read. They say who is playing, so results could otherwise go to the
/// wrong person unnoticed.
pub(super) fn warn_of_unreadable_settings(out: Output) {
    if let Err(error) = Home::locate().settings() {
        out.warn(format!("{error:#}"));
    }
}

/// The person whom `--name` names, who stays chosen from then on. Without that flag, it is the
/// person who was chosen last.
pub(super) fn choose(named: Option<Person>, out: Output) -> Person {
    let home = Home::locate();
    let chosen = home.people().chosen;
    let Some(person) = named else { return chosen };
    if person != chosen
        && let Err(error) = home.change_settings(|settings| settings.people.choose(person.clone()))
    {
        out.warn(format!("{error:#}"));
    }
    person
}

/// Gives the first person's seat to the person who was chosen last, unless a seat has a name.
pub(super) fn seat_chosen_person(seats: &mut [SeatChoice]) {
    if seats.iter().all(|seat| seat.name.is_empty())
        && let Some(seat) = seats.iter_mut().find(|seat| seat.kind == PlayerKind::Human)
    {
        seat.name = Home::locate().people().chosen.given_name().into();
    }
}

/// Adds the people among `players` to those whom the menus offer.
pub(super) fn add_newcomers(players: &[Player]) {
    let home = Home::locate();
    let known = home.people().named;
    for player in players.iter().filter(|player| player.is_human()) {
        let person = Person::called(player.name());
        if person.is_named() && !known.contains(&person) {
            // If this fails, a menu lacks a name. The game is saved under that name regardless.
            let _ = home.change_settings(|settings| settings.people.add(person.clone()));
        }
    }
}
