//! Asking a server to let us into a room, and into which seat.

use anyhow::Result;

use super::connection::{Connection, Welcome};
use super::ticket::{LastSeen, Ticket};
use crate::net::Address;
use crate::net::protocol::{ErrorCode, FromClient, Join, Refusal};
use crate::table::worker::Waker;

/// The way into one server.
pub(super) struct Door<'a> {
    pub(super) address: &'a Address,
    /// Is called whenever a connection has news.
    pub(super) waker: Waker,
}

/// A connection that has just been let into a room.
pub(super) struct Admission {
    pub(super) connection: Connection,
    pub(super) welcome: Welcome,
    /// The ticket whose token we sent, if we sent one.
    pub(super) ticket: Option<Ticket>,
}

impl Door<'_> {
    pub(super) fn open(&self, greeting: &FromClient, ticket: Option<Ticket>) -> Result<Admission> {
        let (connection, welcome) = Connection::open(self.address, greeting, self.waker.clone())?;
        Ok(Admission { connection, welcome, ticket })
    }

    /// Takes one of the seats that we have `left` in the room, or else a free one, with `new_ticket`.
    ///
    /// A seat that was taken under another name may be that of someone who shares this computer. So
    /// the order is: a seat under our own name, a free seat, and a seat under another name.
    pub(super) fn take_any_seat(
        &self,
        mut left: Vec<Ticket>,
        new_ticket: Ticket,
    ) -> Result<Admission> {
        // A seat that we are known to hold comes before one that we have only asked for.
        left.sort_by_key(|ticket| ticket.last_seen == LastSeen::Asked);
        // The tickets whose seats the server no longer holds for us.
        let mut void = Vec::new();
        let mut take_one_of = |tickets: Vec<Ticket>| {
            tickets.into_iter().find_map(|ticket| match self.take_seat(ticket.clone()) {
                result if is_refused(&result, ErrorCode::BadToken) => {
                    void.push(ticket);
                    None
                }
                result => Some(result),
            })
        };
        let name = new_ticket.name.clone();
        let (mut under_own_name, under_other_names): (Vec<_>, _) =
            left.into_iter().partition(|ticket| name.is_empty() || ticket.name == name);
        // A `join` that failed must not lend its name to this one.
        for ticket in under_own_name.iter_mut().filter(|ticket| ticket.last_seen == LastSeen::Asked)
        {
            ticket.name.clone_from(&name);
        }
        let mut result = take_one_of(under_own_name).unwrap_or_else(|| self.take_seat(new_ticket));
        if is_refused(&result, ErrorCode::RoomFull) {
            result = take_one_of(under_other_names).unwrap_or(result);
        }
        // Only a server that has let us into the room is known to be the right one to believe.
        result.inspect(|_| void.iter().for_each(Ticket::mark_missing))
    }

    /// Goes back to the seat of a ticket, or asks for a free one if the ticket has none yet.
    pub(super) fn take_seat(&self, ticket: Ticket) -> Result<Admission> {
        let (join, token) = (Join::to(ticket.invitation.room.clone()), Some(ticket.token.clone()));
        if ticket.last_seen != LastSeen::Asked {
            return self.open(&FromClient::Join(Join { token, ..join }), Some(ticket));
        }
        // The ticket is saved first. If the answer is lost, the next `join` then finds the same seat.
        // The table reports a failure to save.
        let _ = ticket.save();
        let _seat_lock = ticket.lock_seat();
        let join = Join { new_token: token, name: ticket.name.clone(), ..join };
        self.open(&FromClient::Join(join), Some(ticket.clone())).inspect_err(|error| {
            if matches!(refusal_code(error), Some(ErrorCode::RoomFull | ErrorCode::NoRoom)) {
                ticket.delete();
            }
        })
    }
}

/// The server's code for `error`, if the error is a refusal from the server.
pub(super) fn refusal_code(error: &anyhow::Error) -> Option<ErrorCode> {
    error.downcast_ref::<Refusal>().map(|refusal| refusal.code)
}

fn is_refused(result: &Result<Admission>, code: ErrorCode) -> bool {
    result.as_ref().is_err_and(|error| refusal_code(error) == Some(code))
}
