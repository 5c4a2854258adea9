//! What a table is opened with: a game, and players made from choices such as `bot:hard`.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Error, bail, ensure};

use super::Programs;
use crate::engine::Game;
use crate::files::home::Person;
use crate::files::record::{LoadedGame, Origin};
use crate::session::{
    LONGEST_NAME, Level, MatchState, Player, PlayerKind, Swap2, TimeControl, distinct_name,
};
use crate::text::words::bot_name;

/// A game, and who plays it.
#[derive(Clone, Debug)]
pub(crate) struct GameSetup {
    pub(crate) game: Game,
    pub(crate) players: Vec<Player>,
    pub(crate) match_state: MatchState,
    pub(crate) programs: Programs,
    /// Where the game came from, which decides the file that it is saved in.
    pub(crate) origin: Origin,
}

/// What players agree on besides the rules.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Terms {
    pub(crate) clock: Option<TimeControl>,
    /// The number of wins that takes the series, if the players play one.
    pub(crate) first_to: Option<NonZeroU32>,
    /// Whether to begin with gomoku's swap2 opening. This is ignored in a game that doesn't allow
    /// it.
    pub(crate) wants_swap2: bool,
}

impl GameSetup {
    /// Gives the game its clock, its series and its opening, with no score yet.
    pub(crate) fn on_terms(self, Terms { clock, first_to, wants_swap2 }: Terms) -> Self {
        let swap2 = if wants_swap2 { Swap2::new(&self.game).ok() } else { None };
        let match_state = MatchState { swap2, ..MatchState::new(clock, first_to, &self.game) };
        Self { match_state, ..self }
    }

    pub(crate) fn new(game: Game, players: Vec<Player>) -> Self {
        let (match_state, programs) = Default::default();
        Self { game, players, match_state, programs, origin: Origin::New }
    }
}

impl From<LoadedGame> for GameSetup {
    fn from(LoadedGame { record, file }: LoadedGame) -> Self {
        let played_here = record.played_here;
        let origin = match file {
            _ if record.was_rematch_started && record.game.status().is_over() => Origin::Rematch,
            // Playing on here must not replace the server's game, nor drop variations from a file.
            Some(file) if record.online.is_none() && record.analysis.is_none() => {
                Origin::Saved { file, played_here }
            }
            _ => Origin::Copied { played_here },
        };
        Self { origin, match_state: record.match_state, ..Self::new(record.game, record.players) }
    }
}

/// Who is to sit in a seat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SeatChoice {
    pub(crate) kind: PlayerKind,
    /// If this is empty, [`name_players`] makes up a name.
    pub(crate) name: String,
    /// The path of an outside engine's program.
    pub(crate) program: Option<PathBuf>,
}

impl SeatChoice {
    pub(crate) const HUMAN: Self =
        Self { kind: PlayerKind::Human, name: String::new(), program: None };

    pub(crate) fn person(person: &Person) -> Self {
        Self { name: person.given_name().into(), ..Self::HUMAN }
    }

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
pub(crate) fn name_players(seats: &[SeatChoice]) -> Vec<Player> {
    let mut players: Vec<Player> = Vec::new();
    for seat in seats {
        let humans = players.iter().filter(|player| player.is_human()).count();
        let name = match seat.kind {
            // `seat.name` is ignored: the options screen keeps a person's name there while a bot
            // has the seat.
            PlayerKind::Bot(level) => bot_name(level),
            _ if !seat.name.trim().is_empty() => seat.name.trim().to_string(),
            PlayerKind::Human => format!("Player {}", humans + 1),
            PlayerKind::Engine => {
                let file = seat.program.as_deref().and_then(|program| program.file_name());
                file.map_or("Engine".into(), |file| file.to_string_lossy().into())
            }
        };
        let taken = Vec::from_iter(players.iter().map(Player::name));
        let name = distinct_name(&format!("{name:.LONGEST_NAME$}"), &taken);
        players.push(Player::new(&name, seat.kind));
    }
    players
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_player_gets_a_name_of_their_own() {
        let seats = ["bot:Hard", "human", "bot:hard", "human:A:da", "human:A:da", "BOT"];
        let players = name_players(&seats.map(|seat| seat.parse().unwrap()));
        let names: Vec<_> = players.iter().map(Player::name).collect();
        assert_eq!(names, ["Hard bot", "Player 1", "Hard bot 2", "A:da", "A:da 2", "Expert bot"]);
    }
}
