//! From descriptions of seats, such as `human:Ada` and `bot:hard`, to named players.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Error, bail, ensure};

use crate::player::{LONGEST_NAME, Level, Player, PlayerKind};
use crate::text::capitalised;

/// Who is to sit in a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SeatChoice {
    pub(crate) kind: PlayerKind,
    /// Empty for a name of our choosing.
    pub(crate) name: String,
    /// An engine's.
    pub(crate) program: Option<PathBuf>,
}

impl SeatChoice {
    pub(crate) const HUMAN: Self =
        Self { kind: PlayerKind::Human, name: String::new(), program: None };

    pub(crate) const fn bot(level: Level) -> Self {
        Self { kind: PlayerKind::Bot(level), name: String::new(), program: None }
    }
}

impl FromStr for SeatChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (kind, detail) = text.split_once(':').unwrap_or((text, ""));
        match kind.to_ascii_lowercase().as_str() {
            "human" => {
                let is_short = detail.chars().count() <= LONGEST_NAME;
                ensure!(is_short, "a name may have at most {LONGEST_NAME} characters");
                Ok(Self { name: detail.to_string(), ..Self::HUMAN })
            }
            "bot" if detail.is_empty() => Ok(Self::bot(Level::Expert)),
            "bot" => Ok(Self::bot(detail.parse()?)),
            "engine" if !detail.is_empty() => {
                Ok(Self { kind: PlayerKind::Engine, program: Some(detail.into()), ..Self::HUMAN })
            }
            _ => bail!("a seat is human, human:NAME, bot, bot:LEVEL or engine:PATH"),
        }
    }
}

/// Players for these seats, each with a name that no other has.
pub(crate) fn lineup(seats: &[SeatChoice]) -> Vec<Player> {
    let mut players: Vec<Player> = Vec::new();
    for seat in seats {
        let humans = players.iter().filter(|player| player.is_human()).count();
        let name = match seat.kind {
            _ if !seat.name.trim().is_empty() => seat.name.trim().to_string(),
            PlayerKind::Human => format!("Player {}", humans + 1),
            PlayerKind::Engine => {
                let file = seat.program.as_deref().and_then(|program| program.file_name());
                file.map_or("Engine".into(), |file| file.to_string_lossy().into())
            }
            PlayerKind::Bot(level) => capitalised(&format!("{level} bot")),
        };
        let mut player =
            Player::new(&name.chars().take(LONGEST_NAME).collect::<String>(), seat.kind);
        for number in 2.. {
            if players.iter().all(|other| other.name() != player.name()) {
                break;
            }
            player = Player::new(&format!("{name:.0$} {number}", LONGEST_NAME - 2), seat.kind);
        }
        players.push(player);
    }
    players
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_player_gets_a_name_of_their_own() {
        let seats = ["bot:Hard", "human", "bot:hard", "human:A:da", "human:A:da", "BOT"];
        let players = lineup(&seats.map(|seat| seat.parse().unwrap()));
        let names: Vec<_> = players.iter().map(Player::name).collect();
        assert_eq!(names, ["Hard bot", "Player 1", "Hard bot 2", "A:da", "A:da 2", "Expert bot"]);
    }
}
