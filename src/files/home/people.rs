//! The people who play at this computer, and which of them is playing now.
//!
//! A person is known by their name. Nobody has to give one: whoever hasn't is the *unnamed
//! player*, whom a game calls "Player 1".

use std::fmt;

use anyhow::{Result, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Home;
use crate::session::{LONGEST_NAME, is_same_name, printable};

const UNNAMED: &str = "Player 1";

/// One person. Letter case and spacing tell no two apart. The default is the unnamed player.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(from = "String")]
pub(crate) struct Person(String);

impl Person {
    pub(crate) fn called(name: &str) -> Self {
        let name: String = printable(name.trim()).chars().take(LONGEST_NAME).collect();
        let is_made_up = matches!(name.to_lowercase().strip_prefix("player "), Some(number) if number.trim().parse::<u8>().is_ok());
        Self(if is_made_up { String::new() } else { name })
    }

    pub(crate) fn is_named(&self) -> bool {
        !self.0.is_empty()
    }

    /// The name that the person gave, which is empty if they gave none.
    pub(crate) fn given_name(&self) -> &str {
        &self.0
    }
}

impl PartialEq for Person {
    fn eq(&self, other: &Self) -> bool {
        is_same_name(&self.0, &other.0)
    }
}

impl From<String> for Person {
    fn from(name: String) -> Self {
        Self::called(&name)
    }
}

/// The name under which the person plays.
impl fmt::Display for Person {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if self.is_named() { &self.0 } else { UNNAMED })
    }
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub(crate) struct People {
    /// Who is playing: the person who was chosen last.
    pub(crate) chosen: Person,
    /// The people with names, in the order in which they first played.
    pub(crate) named: Vec<Person>,
    /// Oldest first.
    pub(crate) renamings: Vec<Renaming>,
}

/// A change of name. Saves are never rewritten for one, but are read under the new name.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Renaming {
    pub(crate) from: Person,
    pub(crate) to: Person,
    /// When it was made, in microseconds since 1970. In later games, the old name is someone else's.
    at: i64,
}

impl Renaming {
    /// Whether it came after a game that was last played at `date`.
    pub(crate) fn follows(&self, date: Option<Timestamp>) -> bool {
        date.is_none_or(|date| date.as_microsecond() < self.at)
    }
}

impl People {
    /// `person`, with their name spelt as it was when they first played.
    pub(crate) fn as_known(&self, person: Person) -> Person {
        self.named.iter().find(|&known| *known == person).cloned().unwrap_or(person)
    }

    /// Adds `person`, unless they are known already or have no name.
    pub(crate) fn add(&mut self, person: Person) {
        if person.is_named() && !self.named.contains(&person) {
            self.named.push(person);
        }
    }

    pub(crate) fn choose(&mut self, person: Person) {
        self.add(person.clone());
        self.chosen = self.as_known(person);
    }

    /// Takes `person` off the list. Their results stay, and are theirs again if they come back.
    pub(crate) fn remove(&mut self, person: &Person) {
        self.named.retain(|known| known != person);
        if self.chosen == *person {
            self.chosen = Person::default();
        }
    }

    fn rename(&mut self, from: &Person, to: &Person, now: Timestamp) {
        let is_playing = self.chosen == *from;
        self.remove(from);
        self.add(to.clone());
        if is_playing {
            self.choose(to.clone());
        }
        self.renamings.push(Renaming {
            from: from.clone(),
            to: to.clone(),
            at: now.as_microsecond(),
        });
    }
}

impl Home {
    /// The people. If the settings can't be read, there is only the unnamed player.
    pub(crate) fn people(&self) -> People {
        self.settings().map(|settings| settings.people).unwrap_or_default()
    }

    /// Gives a person another name, with all their results. If someone has that name already, the
    /// two become one person.
    pub(crate) fn rename(&self, from: &Person, to: &Person) -> Result<()> {
        ensure!(to.is_named(), "type a name");
        self.hand_over_progress(from, to)?;
        let now = Timestamp::now();
        self.change_settings(|settings| {
            settings.people.rename(from, to, now);
            settings.hand_over_rungs(from, &settings.people.as_known(to.clone()));
            for seat in &mut settings.seats {
                if from.is_named() && Person::called(&seat.name) == *from {
                    seat.name = to.to_string();
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_spacing_tell_nobody_apart_and_a_made_up_name_is_none() {
        assert_eq!(Person::called(" mary  ANN "), Person::called("Mary Ann"));
        assert_ne!(Person::called("Ann"), Person::called("Anne"));
        for name in ["", "  ", "Player 1", "player 2"] {
            assert!(!Person::called(name).is_named(), "{name}");
        }
        assert!(Person::called("Player One").is_named());
    }
}
