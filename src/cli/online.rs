//! `host` and `join`: the commands that play over the network.

use std::net::SocketAddr;

use anyhow::{Result, bail};

use super::game_args::{GameArgs, SeatArgs};
use super::options::{BotArgs, BudgetArgs, DisplayArgs};
use super::people::{self, parse_person};
use super::serve::listen_address;
use super::{line_mode, usage};
use crate::controller::TableSource;
use crate::files::home::{Home, Person};
use crate::net::{Address, ConnectPlan, Hosting, Invitation};
use crate::session::{Player, PlayerKind};
use crate::table::{BotOptions, EventSender};
use crate::tui::Start;

#[derive(clap::Args)]
pub(super) struct HostArgs {
    /// Where to listen [default: the local network, on port 7878 if it is free]
    #[arg(long, value_name = "HOST:PORT", value_parser = listen_address)]
    listen: Option<SocketAddr>,
    /// Make the room on this server, and start none here
    #[arg(long, value_name = "ADDRESS", conflicts_with = "listen")]
    server: Option<Address>,
    /// Where a proxy or a tunnel shows this game to the world, such as https://example.org/play
    #[arg(long, value_name = "URL", value_parser = Address::public, conflicts_with = "server")]
    public_url: Option<Address>,
    /// Your name. You take the first person's seat [default: the person who was last chosen]
    #[arg(long, value_parser = parse_person)]
    name: Option<Person>,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    seats: SeatArgs,
    /// The most time for a bot's move, in milliseconds [default: 1000]
    #[arg(long, value_name = "MS", help_heading = "How bots think")]
    think: Option<u32>,
}

impl HostArgs {
    pub(super) fn run(self, display: &DisplayArgs) -> Result<()> {
        let mut setup = Box::new(self.seats.set_up(&self.game)?);
        let Some(host) = setup.players.iter_mut().find(|player| player.is_human()) else {
            bail!(usage("an online game needs a person's seat; to watch bots, use `play`"));
        };
        if self.name.is_some() {
            let person = people::choose(self.name, display.output());
            *host = Player::new(&person.to_string(), PlayerKind::Human);
        }
        let plan = match self.server {
            Some(server) => ConnectPlan::Create(setup, server),
            None => ConnectPlan::Host(
                setup,
                Hosting { listen: self.listen, public_url: self.public_url },
            ),
        };
        let budget = BudgetArgs { think: self.think, ..BudgetArgs::default() };
        play_online(plan, BotArgs { budget, seed: None }.options(), display)
    }
}

#[derive(clap::Args)]
pub(super) struct JoinArgs {
    /// The address and the room, as the host shows them: HOST:PORT/ROOM, the page's link, or a message that has either
    #[arg(value_name = "ADDRESS")]
    address: String,
    /// The room, if it is not part of the address
    #[arg(value_name = "ROOM")]
    more_words: Vec<String>,
    /// Your name [default: the person who was last chosen]
    #[arg(long, value_parser = parse_person)]
    name: Option<Person>,
    /// Watch, and take no seat
    #[arg(long)]
    watch: bool,
}

impl JoinArgs {
    pub(super) fn run(self, display: &DisplayArgs) -> Result<()> {
        // A shell splits a message that is pasted without quotes.
        let text = format!("{} {}", self.address, self.more_words.join(" "));
        let invitation = text.parse::<Invitation>().map_err(usage)?;
        let name = people::choose(self.name, display.output()).given_name().into();
        let watch = self.watch;
        play_online(ConnectPlan::Join { invitation, name, watch }, BotOptions::default(), display)
    }
}

/// Connects as `plan` says, and plays in the full screen or in line mode.
pub(super) fn play_online(
    plan: ConnectPlan,
    bots: BotOptions,
    display: &DisplayArgs,
) -> Result<()> {
    if display.is_full_screen() {
        return display.open(Start::Online(Box::new(plan)), bots);
    }
    let (services, started) = (display.services(bots)?, jiff::Timestamp::now());
    let connect = |events: &EventSender| {
        let room = plan.connect(&Home::locate(), &services, events.waker())?;
        Ok(TableSource::Online(Box::new(room)))
    };
    line_mode::play(connect, &services, display.output())?;
    display.mention_unfinished_online_game(started)
}
