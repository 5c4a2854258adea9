//! `resume`: goes on with a saved game, or goes back to an online one.

use anyhow::{Context, Result, bail};

use super::game_args::with_programs;
use super::online::play_online;
use super::options::{BotArgs, DisplayArgs};
use super::source::{Latest, SourceArgs};
use super::usage;
use crate::files::home::Home;
use crate::net::{ConnectPlan, Ticket};
use crate::session::{Player, PlayerKind};
use crate::table::SeatChoice;

#[derive(clap::Args)]
pub(super) struct Args {
    /// engine:PATH, once for each engine in the game. Other seats stay as they were saved
    #[arg(long = "seat", value_name = "WHO")]
    seats: Vec<SeatChoice>,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    think: BotArgs,
}

impl Args {
    pub(super) fn run(self, display: &DisplayArgs) -> Result<()> {
        let home = Home::locate();
        if let Some(ticket) =
            Ticket::without_saves(&home).find(|ticket| self.source.is_named(&ticket.id()))
        {
            return play_online(ConnectPlan::Return(ticket), self.think.options(), display);
        }
        let games = self.source.games(Latest::Unfinished, display.output());
        // Finding no saved game is not an error yet, since there may be an online game to go back
        // to.
        let loaded =
            games.and_then(|mut games| games.next().context("there is no game to resume")?);
        let saved_at = loaded.as_ref().ok().and_then(|loaded| loaded.record.date);
        // An online game is resumed in place of the saved game if it was played more recently.
        if self.source.is_default() {
            Ticket::damaged(&home).for_each(|error| display.output().warn(format!("{error:#}")));
            if let Some(ticket) = Ticket::latest(&home, saved_at) {
                return play_online(ConnectPlan::Return(ticket), self.think.options(), display);
            }
        }
        let loaded = loaded?;
        if let Some(ticket) = Ticket::for_saved_game(&home, &loaded.record) {
            return play_online(ConnectPlan::Return(ticket), self.think.options(), display);
        }
        if loaded.record.online.is_some() && loaded.record.is_unfinished() {
            display
                .output()
                .warn("this game's online room is gone, so it goes on at this keyboard");
        }
        if let Some(remark) = loaded.record.remark() {
            display.output().warn(remark);
        }
        let is_seated = |kind| loaded.record.players.iter().any(|player| player.kind() == kind);
        if !self.seats.iter().all(|seat| is_seated(seat.kind)) {
            let why = "a resumed game keeps its seats; --seat only names an engine's program again";
            bail!(usage(why));
        }
        if !agrees_with_saved_seats(&self.seats, &loaded.record.players) {
            display
                .output()
                .warn("a resumed game keeps its seats, which are used in place of --seat");
        }
        super::play::play(with_programs(loaded.into(), &self.seats)?, &self.think, display)
    }
}

/// Whether the `--seat` flags ask for no change: they only name engines' programs, or they repeat
/// all the seats just as those were saved.
fn agrees_with_saved_seats(seats: &[SeatChoice], players: &[Player]) -> bool {
    let is_same = |(seat, player): (&SeatChoice, &Player)| {
        let name = seat.name.trim();
        seat.kind == player.kind() && (name.is_empty() || name == player.name())
    };
    seats.iter().all(|seat| seat.kind == PlayerKind::Engine)
        || (seats.len() == players.len() && seats.iter().zip(players).all(is_same))
}
