//! What makes the moves in each seat of a local table.

use std::sync::{Arc, Mutex, PoisonError};

use crate::bot::{Budget, NoMove, Strategy};
use crate::engine::{Game, Move, Seat};
use crate::session::{Level, Player, PlayerKind};
use crate::table::gomocup::ExternalBrain;
use crate::table::worker::SharedBot;
use crate::table::{BotOptions, Programs, SeatChoice, name_players};

/// By seat. A person's seat has no strategy.
pub(super) struct Seating(Vec<Option<SharedBot>>);

impl Seating {
    pub(super) fn new(players: &[Player], programs: &Programs, options: &BotOptions) -> Self {
        let bot = |(seat, player): (Seat, &Player)| {
            let strategy: Box<dyn Strategy> = match player.kind() {
                PlayerKind::Human => return None,
                PlayerKind::Bot(level) => options.bot(level, seat),
                PlayerKind::Engine => match programs.of(player) {
                    Some(program) => Box::new(ExternalBrain::new(program, None)),
                    None => Box::new(MissingEngine),
                },
            };
            Some(Arc::new(Mutex::new(strategy)))
        };
        Self(Seat::all().zip(players).map(bot).collect())
    }

    pub(super) fn bot(&self, seat: Seat) -> Option<SharedBot> {
        self.0[seat.index()].clone()
    }

    pub(super) fn bots(&self) -> usize {
        self.0.iter().flatten().count()
    }

    /// Follows the players, who have all moved up so many seats.
    pub(super) fn move_up(&mut self, seats: usize) {
        self.0.rotate_left(seats);
    }

    /// Gives each of our bots' seats to a bot of this level. Returns the players after that.
    pub(super) fn set_level(
        &mut self,
        level: Level,
        players: &[Player],
        options: &BotOptions,
    ) -> Vec<Player> {
        let mut choices = Vec::new();
        for (seat, player) in Seat::all().zip(players) {
            choices.push(match player.kind() {
                PlayerKind::Bot(_) => {
                    self.0[seat.index()] = Some(Arc::new(Mutex::new(options.bot(level, seat))));
                    SeatChoice::bot(level)
                }
                kind => SeatChoice { kind, name: player.name().into(), program: None },
            });
        }
        name_players(&choices)
    }

    /// Waits for the outside engines to end, even one that is thinking: the program may exit next.
    pub(super) fn end_engines(&self, players: &[Player]) {
        for (player, bot) in players.iter().zip(&self.0) {
            if let (PlayerKind::Engine, Some(engine)) = (player.kind(), bot) {
                *engine.lock().unwrap_or_else(PoisonError::into_inner) = Box::new(MissingEngine);
            }
        }
    }
}

/// Stands in for the engine of a saved game, if no flag has named its program again.
struct MissingEngine;

impl Strategy for MissingEngine {
    fn choose(&mut self, _: &Game, _: &Budget) -> Result<Move, NoMove> {
        Err(NoMove::Failed("resume or replay with --seat engine:PATH".into()))
    }
}
