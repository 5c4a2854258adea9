//! The client. This file gets us into a room on a server, which may be our own. From there on,
//! [`remote`] plays the game. A [`Ticket`] is the file that lets us return to our seat in a later
//! run.

mod connection;
mod door;
mod failure;
mod hosting;
mod invites;
mod mirror;
mod remote;
mod ticket;
mod unanswered;

use std::fs::File;
use std::net::SocketAddr;

use anyhow::{Context, Result, anyhow, ensure};

use connection::{Connection, Welcome};
use door::{Admission, Door, refusal_code};
pub(crate) use hosting::Hosting;
pub(crate) use remote::RemoteTable;
use ticket::LastSeen;
pub(crate) use ticket::Ticket;

use super::protocol::{Create, ErrorCode, FromClient, Join, PROTOCOL, new_token};
use super::{Address, Invitation, Server};
use crate::engine::{Game, Step};
use crate::files::home::Home;
use crate::session::{Player, PlayerKind, Swap2, printable};
use crate::table::worker::Waker;
use crate::table::{GameSetup, Invite, Services};

/// Which room to get into, and how.
#[derive(Clone, Debug)]
pub(crate) enum ConnectPlan {
    /// Start a server, make a room on it, and take the room's first human seat.
    Host(Box<GameSetup>, Hosting),
    /// Make a room on a server that is running already, and take its first human seat.
    Create(Box<GameSetup>, Address),
    /// Go back to our seat in the room if we have left one, and otherwise take a free one.
    Join { invitation: Invitation, name: String, watch: bool },
    /// Go back to the seat of this ticket. If we were the host, start our server again first.
    Return(Ticket),
}

/// A room that we have entered, as a player or a watcher. A [`RemoteTable`] is opened from it.
pub(crate) struct JoinedRoom {
    connection: Connection,
    welcome: Welcome,
    /// The room's game, as our own engine has replayed it.
    game: Game,
    /// Our own server, if we are the host. Fields are dropped in order, so `connection` can send
    /// its last requests before the server stops.
    server: Option<Server>,
    /// The ticket with which we can return to our seat. A watcher has none.
    ticket: Option<Ticket>,
    /// Tells other copies of the program that the ticket's seat is in use.
    _seat_lock: Option<File>,
    /// The ways in which a friend can reach the room. There is at least one.
    invites: Vec<Invite>,
}

impl ConnectPlan {
    /// Carries the plan out, which may take seconds. `waker` is called whenever the connection has
    /// news.
    pub(crate) fn connect(
        &self,
        home: &Home,
        services: &Services,
        waker: Waker,
    ) -> Result<JoinedRoom> {
        if let Self::Return(ticket @ Ticket { hosting: Some(_), .. }) = self {
            ensure!(!ticket.is_in_use(), "you are hosting that game in another window");
        }
        let token = new_token();
        let server = self
            .start_server(&token, home, services)
            .map_err(|error| self.handle_failure(error))?;
        let own_server = server.as_ref().map(Server::address);
        let address = self.address(own_server)?;
        let Admission { connection, welcome, ticket } = self
            .enter(&Door { address: &address, waker }, token, home)
            .map_err(|error| self.handle_failure(error))?;
        let game = mirror::game_of(&welcome.state).context("the server's game can't be played")?;

        // Where our own server listens, if we are the host. That server may be running in another
        // copy of this program, and then only the ticket says where.
        let hosting = own_server.or(ticket.as_ref().and_then(|ticket| ticket.hosting));
        // The addresses to give to friends, each with the name of its network adapter, if we know
        // it.
        let addresses = match hosting {
            Some(listening) => Address::from_other_machines(listening),
            None => vec![(address, String::new())],
        };
        let room = printable(&welcome.joined.room);
        let invitation = Invitation { address: addresses[0].0.clone(), room };
        let mut ticket = ticket.or_else(|| self.new_ticket(home, &invitation, &welcome));
        if let Some(ticket) = &mut ticket {
            if let (LastSeen::Asked, Some(token)) = (ticket.last_seen, &welcome.joined.token) {
                (ticket.last_seen, ticket.token) = (LastSeen::Open, token.clone());
            }
            ticket.update_address(invitation, hosting);
            // It is saved at once, in case the player leaves before the table opens. The table saves
            // it again, and reports any failure.
            let _ = ticket.save();
        }
        let has_changed_port = ticket.as_ref().is_some_and(Ticket::has_changed_port);
        let invites =
            invites::list(&welcome.joined, addresses, hosting.is_some(), has_changed_port);
        let _seat_lock = ticket.as_ref().and_then(Ticket::lock_seat);
        Ok(JoinedRoom { connection, welcome, game, server, ticket, _seat_lock, invites })
    }

    /// The ticket for our seat in a room that we have just made. A watcher gets none.
    fn new_ticket(
        &self,
        home: &Home,
        invitation: &Invitation,
        welcome: &Welcome,
    ) -> Option<Ticket> {
        let mut ticket = Ticket::new(home, invitation.clone(), welcome.joined.token.clone()?);
        if let Self::Host(_, hosting) = self {
            ticket.public_url.clone_from(&hosting.public_url);
        }
        Some(ticket)
    }

    /// Starts our own server, if the plan needs one. `token` is for our seat in a new room.
    fn start_server(
        &self,
        token: &str,
        home: &Home,
        services: &Services,
    ) -> Result<Option<Server>> {
        match self {
            Self::Host(_, hosting) => hosting::start(hosting, token, home, services).map(Some),
            Self::Return(Ticket {
                hosting: Some(listen),
                first_port,
                public_url,
                invitation,
                ..
            }) => {
                let first_port = first_port.unwrap_or(listen.port());
                hosting::restart(
                    *listen,
                    first_port,
                    &invitation.room,
                    public_url.as_ref(),
                    home,
                    services,
                )
            }
            _ => Ok(None),
        }
    }

    /// The address to connect to. `own_server` is where the server that we have just started listens.
    fn address(&self, own_server: Option<SocketAddr>) -> Result<Address> {
        Ok(match self {
            Self::Host(..) => {
                Address::from_this_machine(own_server.context("the server is not running")?)
            }
            Self::Create(_, address) => address.clone(),
            Self::Join { invitation, .. } => invitation.address.clone(),
            Self::Return(ticket) => match own_server.or(ticket.hosting) {
                Some(listening) => Address::from_this_machine(listening),
                None => ticket.invitation.address.clone(),
            },
        })
    }

    /// Connects to the door's address, and asks to be let into the room. `token` is for a new seat.
    fn enter(&self, door: &Door, token: String, home: &Home) -> Result<Admission> {
        match self {
            Self::Host(setup, _) | Self::Create(setup, _) => {
                door.open(&create_message(setup, &token)?, None)
            }
            Self::Return(ticket) => door.take_seat(ticket.clone()),
            Self::Join { invitation, watch: true, .. } => door.open(
                &FromClient::Join(Join { watch: true, ..Join::to(invitation.room.clone()) }),
                None,
            ),
            Self::Join { invitation, name, .. } => {
                let mut new_ticket = Ticket::new(home, invitation.clone(), token);
                (new_ticket.name, new_ticket.last_seen) = (name.clone(), LastSeen::Asked);
                door.take_any_seat(Ticket::vacant_seats(home, invitation), new_ticket)
            }
        }
    }

    /// Returns the error of a failed plan, with what it means for the player. If the plan was to
    /// use a ticket, this also marks the ticket's file, so that `resume` doesn't pick the same game
    /// for ever.
    fn handle_failure(&self, error: anyhow::Error) -> anyhow::Error {
        match (self, refusal_code(&error)) {
            (Self::Return(ticket), Some(ErrorCode::NoRoom | ErrorCode::BadToken)) => {
                ticket.mark_missing();
                error.context("that online game is gone")
            }
            (Self::Return(ticket), code) => {
                ticket.mark_oldest();
                if code == Some(ErrorCode::NotHosted) && ticket.hosting.is_some() {
                    return anyhow!(
                        "you are hosting another game on its port; leave that one first"
                    );
                }
                anyhow!("{error:#}; to play on at this keyboard, replay the saved game")
            }
            (_, Some(ErrorCode::RoomFull)) => anyhow!("{error}; to watch, join with --watch"),
            _ => error,
        }
    }
}

/// The message that asks for a room with this game.
fn create_message(
    GameSetup { game, players, match_state, .. }: &GameSetup,
    token: &str,
) -> Result<FromClient> {
    let has_engine = players.iter().any(|player| player.kind() == PlayerKind::Engine);
    ensure!(!has_engine, "an outside engine can't sit at an online table");
    let host = players.iter().find(|player| player.is_human());
    let describe_seat = |player: &Player| match player.kind() {
        PlayerKind::Human => format!("human:{}", player.name()),
        kind => kind.to_string(),
    };
    Ok(FromClient::Create(Create {
        protocol: Some(PROTOCOL),
        game: None,
        rules: Some(game.rules().to_json()),
        name: host.context("an online game needs a person's seat")?.name().to_string(),
        seats: players.iter().map(describe_seat).collect(),
        moves: game.history().iter().map(Step::to_string).collect(),
        clock: match_state.control().map(|control| control.to_string()),
        first_to: match_state.first_to.map(Into::into),
        opening: match_state.swap2.map(|_| Swap2::NAME.into()),
        new_token: Some(token.into()),
    }))
}

/// For fuzzing: follows a server's messages on a session, as a [`RemoteTable`] does, and puts the
/// result into words. Nothing that a server sends may make that panic.
#[cfg(any(test, fuzzing))]
pub(super) fn feed_server_messages(messages: impl Iterator<Item = super::protocol::FromServer>) {
    use super::protocol::FromServer;
    use crate::session::Session;

    let mut session: Option<Session> = None;
    for message in messages {
        match (message, &mut session) {
            (FromServer::State(state), session) => {
                let Ok(game) = mirror::game_of(&state) else { continue };
                let players = state.seats.iter().map(mirror::player_of);
                let session = session.get_or_insert_with(|| Session::new(game.clone(), players));
                let Ok(match_state) = mirror::match_state_of(&state, &game) else { continue };
                *session.match_state_mut() = match_state;
                if mirror::catch_up(session, &game).is_err() {
                    return;
                }
                crate::text::words::score(session.snapshot());
                crate::text::opening::task(session.snapshot());
                if state.rematches > 0 {
                    session.next_game();
                }
            }
            (FromServer::Moved { seat, text, clocks, .. }, Some(session)) => {
                drop(mirror::play_step(session, seat, &text));
                mirror::set_clocks(session, clocks.as_deref());
            }
            _ => {}
        }
    }
}
