//! Getting into a room on a server, which may be our own.

mod connection;
mod mirror;
mod remote;
mod ticket;

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result, ensure};

use connection::{Connection, Welcome};
pub(crate) use remote::RemoteTable;
pub(crate) use ticket::Ticket;

use super::protocol::{Create, FromClient, Join, PROTOCOL, Refusal};
use super::{Address, DEFAULT_PORT, Invitation, Limits, Server};
use crate::engine::{Game, Step};
use crate::home::Home;
use crate::player::{Player, PlayerKind, printable};
use crate::table::{GameSetup, Services};
use crate::worker::Waker;

/// Which room to get into, and how.
#[derive(Clone, Debug)]
pub(crate) enum ConnectPlan {
    /// Start a server, by default for the local network, and take the first person's seat on it.
    Host(Box<GameSetup>, Option<SocketAddr>),
    /// The same, on a server that is running already.
    Create(Box<GameSetup>, Address),
    Join {
        invitation: Invitation,
        name: String,
        watch: bool,
    },
    /// Go back to a seat.
    Return(Ticket),
}

/// A place in a room, from which a [`RemoteTable`] is opened.
pub(crate) struct JoinedRoom {
    connection: Connection,
    welcome: Welcome,
    /// The room's game, as our own engine has replayed it.
    game: Game,
    /// Our own, if we are the host. It is dropped after the connection.
    _server: Option<Server>,
    /// A watcher has none.
    ticket: Option<Ticket>,
    how_to_join: String,
}

impl ConnectPlan {
    /// Carries the plan out, which may take seconds.
    pub(crate) fn connect(
        &self,
        home: &Home,
        services: &Services,
        waker: Waker,
    ) -> Result<JoinedRoom> {
        let server = self.start_server(home, services).map_err(|error| self.explain(error))?;
        let hosting = server.as_ref().map(Server::address);
        let (address, greeting) = self.greeting(hosting)?;
        let (connection, welcome) =
            Connection::open(&address, &greeting, waker).map_err(|error| self.explain(error))?;

        let invitation = Invitation {
            address: hosting.map_or(address, Address::from_outside),
            room: printable(&welcome.room),
        };
        let how_to_join = match hosting {
            Some(_) if invitation.address.is_loopback() => {
                format!("On this computer only: tictactoe join {invitation}")
            }
            Some(_) => format!("On your local network: tictactoe join {invitation}"),
            None => format!("To take a free seat: tictactoe join {invitation}"),
        };
        let ticket = match self {
            Self::Return(ticket) => Some(ticket.clone()),
            _ => welcome.token.clone().map(|token| Ticket::new(home, invitation, token, hosting)),
        };
        let game = mirror::game_of(&welcome.state).context("the server's game can't be played")?;
        // Kept at once, in case the player leaves before the table opens. That reports any failure.
        ticket.iter().filter(|_| !game.status().is_over()).for_each(|ticket| drop(ticket.keep()));
        Ok(JoinedRoom { connection, welcome, game, _server: server, ticket, how_to_join })
    }

    fn start_server(&self, home: &Home, services: &Services) -> Result<Option<Server>> {
        let start = |listen| {
            // Each port has its own store, so that a host who comes back finds the same rooms.
            let folder = home.data_folder().join("hosted");
            let mut limits = Limits::default();
            limits.think =
                services.bots.budget.time().map_or(limits.think, |time| time.as_millis() as u32);
            Server::start(listen, |port| folder.join(port.to_string()), limits)
        };
        let everywhere = |port| SocketAddr::new(Ipv4Addr::UNSPECIFIED.into(), port);
        match self {
            Self::Host(_, Some(listen)) | Self::Return(Ticket { hosting: Some(listen), .. }) => {
                start(*listen).map(Some)
            }
            Self::Host(_, None) => {
                start(everywhere(DEFAULT_PORT)).or_else(|_| start(everywhere(0))).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn greeting(&self, hosting: Option<SocketAddr>) -> Result<(Address, FromClient)> {
        let own_server = hosting.map(Address::from_within);
        Ok(match self {
            Self::Host(setup, _) => {
                (own_server.context("the server is not running")?, create(setup)?)
            }
            Self::Create(setup, server) => (server.clone(), create(setup)?),
            Self::Join { invitation: Invitation { address, room }, name, watch } => {
                let join = Join { name: name.clone(), watch: *watch, ..Join::to(room.clone()) };
                (address.clone(), FromClient::Join(join))
            }
            Self::Return(Ticket { invitation: Invitation { address, room }, token, .. }) => {
                let join = Join { token: Some(token.clone()), ..Join::to(room.clone()) };
                (own_server.unwrap_or(address.clone()), FromClient::Join(join))
            }
        })
    }

    fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        match (self, error.downcast_ref::<Refusal>().map(|refusal| refusal.error.as_str())) {
            (Self::Return(ticket), Some("no_room" | "bad_token")) => {
                ticket.discard();
                error.context("that online game is gone")
            }
            (Self::Return(ticket), _) => {
                // Otherwise, if the host has left for good, `resume` would pick this game for ever.
                ticket.set_aside();
                error
            }
            (_, Some("room_full")) => anyhow::anyhow!(
                "{error}; join with --watch, or use `resume` to get your own seat back"
            ),
            _ => error,
        }
    }
}

fn create(GameSetup { game, players, .. }: &GameSetup) -> Result<FromClient> {
    let has_engine = players.iter().any(|player| player.kind() == PlayerKind::Engine);
    ensure!(!has_engine, "an outside engine can't sit at an online table");
    let host = players.iter().find(|player| player.is_human());
    let seat = |player: &Player| match player.kind() {
        PlayerKind::Human => format!("human:{}", player.name()),
        kind => kind.to_string(),
    };
    Ok(FromClient::Create(Create {
        protocol: Some(PROTOCOL),
        game: None,
        rules: Some(game.rules().to_json()),
        name: host.context("an online game needs a person's seat")?.name().to_string(),
        seats: players.iter().map(seat).collect(),
        moves: game.history().iter().map(Step::to_string).collect(),
    }))
}

#[cfg(any(test, fuzzing))]
pub(super) fn feed(messages: impl Iterator<Item = super::protocol::FromServer>) {
    use super::protocol::FromServer;
    use crate::session::Session;

    let mut session: Option<Session> = None;
    for message in messages {
        match (message, &mut session) {
            (FromServer::State(state), Some(session)) => {
                drop(mirror::game_of(&state).and_then(|goal| mirror::catch_up(session, &goal)))
            }
            (FromServer::State(state), None) => {
                session = mirror::game_of(&state)
                    .ok()
                    .map(|game| Session::new(game, state.seats.iter().map(mirror::player_of)))
            }
            (FromServer::Moved { seat, text, .. }, Some(session)) => {
                drop(mirror::follow(session, seat, &text))
            }
            _ => {}
        }
    }
}
