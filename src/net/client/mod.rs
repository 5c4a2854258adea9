//! Getting into a room on a server, which may be our own.

mod connection;
mod failure;
mod hosting;
mod invites;
mod mirror;
mod remote;
mod ticket;

use std::fs::File;
use std::net::SocketAddr;

use anyhow::{Context, Result, anyhow, ensure};

use connection::{Connection, Welcome};
pub(crate) use hosting::Hosting;
pub(crate) use remote::RemoteTable;
pub(crate) use ticket::Ticket;

use super::protocol::{Create, FromClient, Join, PROTOCOL, Refusal};
use super::{Address, Invitation, Server};
use crate::engine::{Game, Step};
use crate::files::home::Home;
use crate::session::{Player, PlayerKind, Swap2, printable};
use crate::table::worker::Waker;
use crate::table::{GameSetup, Invite, Services};

/// Which room to get into, and how.
#[derive(Clone, Debug)]
pub(crate) enum ConnectPlan {
    /// Start a server, by default for the local network, and take the first person's seat on it.
    Host(Box<GameSetup>, Hosting),
    /// The same, on a server that is running already.
    Create(Box<GameSetup>, Address),
    /// Go back to our seat in the room if we have left one, and otherwise take a free one.
    Join { invitation: Invitation, name: String, watch: bool },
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
    server: Option<Server>,
    /// A watcher has none.
    ticket: Option<Ticket>,
    /// Tells other copies of the program that the ticket's seat is in use.
    _claim: Option<File>,
    /// There is at least one.
    invites: Vec<Invite>,
}

/// A connection that has been let into a room, and the ticket with which it was, if any.
type Entry = (Connection, Welcome, Option<Ticket>);

impl ConnectPlan {
    /// Carries the plan out, which may take seconds.
    pub(crate) fn connect(
        &self,
        home: &Home,
        services: &Services,
        waker: Waker,
    ) -> Result<JoinedRoom> {
        if let Self::Return(ticket @ Ticket { hosting: Some(_), .. }) = self {
            ensure!(!ticket.is_in_use(), "you are hosting that game in another window");
        }
        let server = self.start_server(home, services).map_err(|error| self.explain(error))?;
        let hosting = server.as_ref().map(Server::address);
        let address = self.address(hosting)?;
        let (connection, welcome, ticket) =
            self.enter(&address, home, waker).map_err(|error| self.explain(error))?;
        let game = mirror::game_of(&welcome.state).context("the server's game can't be played")?;
        if let Self::Create(setup, _) = self {
            let (asked, given) = (&setup.match_state, &welcome.state);
            let is_kept = asked.clocks.is_some() == given.clock.is_some()
                && asked.first_to.is_some() == given.first_to.is_some();
            ensure!(is_kept, "that server is too old for clocks and series");
            let is_kept = asked.swap2.is_some() == given.standing.opening.is_some();
            ensure!(is_kept, "that server is too old for swap2");
        }

        let listening = hosting.or(ticket.as_ref().and_then(|ticket| ticket.hosting));
        let addresses = listening.map_or(vec![(address, String::new())], Address::from_outside);
        let invitation =
            Invitation { address: addresses[0].0.clone(), room: printable(&welcome.room) };
        let name = if let Self::Join { name, .. } = self { name.clone() } else { String::new() };
        let new_ticket = |token| Ticket::new(home, invitation.clone(), token, name);
        let mut ticket = ticket.or_else(|| welcome.token.clone().map(new_ticket));
        if let Some(ticket) = &mut ticket {
            ticket.renew(invitation.clone(), listening);
            if let Self::Host(_, hosting) = self {
                ticket.public_url.clone_from(&hosting.public_url);
            }
            // Kept at once, in case the player leaves before the table opens. That reports any failure.
            let _ = ticket.keep();
        }
        let has_moved = ticket.as_ref().is_some_and(Ticket::has_moved);
        let invites = invites::to(&welcome, addresses, listening.is_some(), has_moved);
        let _claim = ticket.as_ref().and_then(Ticket::claim);
        Ok(JoinedRoom { connection, welcome, game, server, ticket, _claim, invites })
    }

    fn start_server(&self, home: &Home, services: &Services) -> Result<Option<Server>> {
        match self {
            Self::Host(_, hosting) => hosting::start(hosting, home, services).map(Some),
            Self::Return(Ticket { hosting: Some(listen), first_port, public_url, .. }) => {
                hosting::restart(
                    *listen,
                    first_port.unwrap_or(listen.port()),
                    public_url.as_ref(),
                    home,
                    services,
                )
            }
            _ => Ok(None),
        }
    }

    fn address(&self, hosting: Option<SocketAddr>) -> Result<Address> {
        Ok(match self {
            Self::Host(..) => Address::from_within(hosting.context("the server is not running")?),
            Self::Create(_, address)
            | Self::Join { invitation: Invitation { address, .. }, .. } => address.clone(),
            Self::Return(ticket) => hosting
                .or(ticket.hosting)
                .map_or(ticket.invitation.address.clone(), Address::from_within),
        })
    }

    fn enter(&self, address: &Address, home: &Home, waker: Waker) -> Result<Entry> {
        let open = |greeting, ticket| {
            let (connection, welcome) = Connection::open(address, &greeting, waker.clone())?;
            Ok((connection, welcome, ticket))
        };
        let go_back = |ticket: Ticket| {
            let (room, token) = (ticket.invitation.room.clone(), Some(ticket.token.clone()));
            open(FromClient::Join(Join { token, ..Join::to(room) }), Some(ticket))
        };
        let (invitation, name, watch) = match self {
            Self::Host(setup, _) | Self::Create(setup, _) => return open(create(setup)?, None),
            Self::Return(ticket) => return go_back(ticket.clone()),
            Self::Join { invitation, name, watch } => (invitation, name.clone(), *watch),
        };
        // A seat that was taken under another name may be a housemate's, so a free one comes first.
        let seats = if watch { Vec::new() } else { Ticket::vacant_seats(home, invitation) };
        let (own, others): (Vec<_>, Vec<_>) =
            seats.into_iter().partition(|ticket| name.is_empty() || ticket.name == name);
        let is_settled = |entry: &Result<Entry>| {
            entry.as_ref().err().and_then(refusal_code) != Some("bad_token")
        };
        if let Some(entry) = own.into_iter().map(go_back).find(is_settled) {
            return entry;
        }
        match open(
            FromClient::Join(Join { name, watch, ..Join::to(invitation.room.clone()) }),
            None,
        ) {
            Err(full) if refusal_code(&full) == Some("room_full") => {
                others.into_iter().map(go_back).find(is_settled).unwrap_or(Err(full))
            }
            entry => entry,
        }
    }

    fn explain(&self, error: anyhow::Error) -> anyhow::Error {
        match (self, refusal_code(&error)) {
            (Self::Return(ticket), Some("no_room" | "bad_token")) => {
                ticket.note_missing();
                error.context("that online game is gone")
            }
            (Self::Return(ticket), _) => {
                // Otherwise, if the host has left for good, `resume` would pick this game for ever.
                ticket.set_aside();
                error
            }
            (_, Some("room_full")) => anyhow!("{error}; to watch, join with --watch"),
            _ => error,
        }
    }
}

fn refusal_code(error: &anyhow::Error) -> Option<&str> {
    error.downcast_ref::<Refusal>().map(|refusal| refusal.error.as_str())
}

fn create(GameSetup { game, players, match_state, .. }: &GameSetup) -> Result<FromClient> {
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
        clock: match_state.control().map(|control| control.to_string()),
        first_to: match_state.first_to.map(Into::into),
        opening: match_state.swap2.map(|_| Swap2::NAME.into()),
    }))
}

#[cfg(any(test, fuzzing))]
pub(super) fn feed(messages: impl Iterator<Item = super::protocol::FromServer>) {
    use super::protocol::FromServer;
    use crate::session::Session;

    let mut session: Option<Session> = None;
    for message in messages {
        match (message, &mut session) {
            (FromServer::State(state), session) => {
                let Ok(goal) = mirror::game_of(&state) else { continue };
                let players = state.seats.iter().map(mirror::player_of);
                let session = session.get_or_insert_with(|| Session::new(goal.clone(), players));
                let Ok(match_state) = mirror::match_state_of(&state, &goal) else { continue };
                *session.match_state_mut() = match_state;
                if mirror::catch_up(session, &goal).is_err() {
                    return;
                }
                mirror::set_clocks(session, state.standing.clocks.as_deref());
                crate::text::words::score(session.snapshot());
                crate::text::opening::task(session.snapshot());
                if state.rematches > 0 {
                    session.next_game();
                }
            }
            (FromServer::Moved { seat, text, standing, .. }, Some(session)) => {
                drop(mirror::follow(session, seat, &text));
                mirror::set_clocks(session, standing.clocks.as_deref());
            }
            _ => {}
        }
    }
}
