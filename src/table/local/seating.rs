//! The bot or outside engine that chooses the moves for each seat of a local table.

use std::sync::{Arc, Mutex, PoisonError};

use crate::bot::{Budget, NoMove, Strategy};
use crate::engine::{Game, Move, Seat};
use crate::session::{Level, Player, PlayerKind};
use crate::table::gomocup::ExternalBrain;
use crate::table::worker::SharedBot;
use crate::table::{BotOptions, Programs, SeatChoice, name_players};

/// The strategy in each seat. A person's seat has none.
pub(super) struct Seating(Vec<Option<SharedBot>>);

impl Seating {
    pub(super) fn new(players: &[Player], programs: &Programs, options: &BotOptions) -> Self {
        let bot = |(seat, player): (Seat, &Player)| {
            let strategy: Box<dyn Strategy> = match player.kind() {
                PlayerKind::Human => return None,
                PlayerKind::Bot(level) => options.bot(level, seat),
                PlayerKind::Engine => match programs.of(player) {
                    Some(program) => {
                        let node_limit = None;
                        Box::new(ExternalBrain::new(program, node_limit))
                    }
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

    /// The number of seats that have a built-in bot or an outside engine.
    pub(super) fn bot_count(&self) -> usize {
        self.0.iter().flatten().count()
    }

    #[cfg(test)]
    pub(super) fn put(&mut self, seat: Seat, bot: impl Strategy + 'static) {
        self.0[seat.index()] = Some(Arc::new(Mutex::new(Box::new(bot))));
    }

    /// Moves every strategy this many `seats` towards the first, from where it wraps round to the
    /// last. The players change seats in the same way, so each strategy stays with its player.
    pub(super) fn move_up(&mut self, seats: usize) {
        self.0.rotate_left(seats);
    }

    /// Replaces every built-in bot by one of this `level`. Returns the new list of players.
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

    /// Ends the outside engines' processes, by dropping their strategies. It waits for an engine
    /// that is thinking, since the program may exit next and would leave the process behind.
    pub(super) fn end_engines(&self, players: &[Player]) {
        for (player, bot) in players.iter().zip(&self.0) {
            if let (PlayerKind::Engine, Some(engine)) = (player.kind(), bot) {
                *engine.lock().unwrap_or_else(PoisonError::into_inner) = Box::new(MissingEngine);
            }
        }
    }
}

/// Stands in for an outside engine whose program is unknown. A save never names a program, so a
/// resumed game needs `--seat` again.
struct MissingEngine;

impl Strategy for MissingEngine {
    fn choose(&mut self, _: &Game, _: &Budget) -> Result<Move, NoMove> {
        Err(NoMove::Failed("resume or replay with --seat engine:PATH".into()))
    }
}
