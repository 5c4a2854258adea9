//! A player's request as a message to the server, or the reason why there is none to send.

use super::{ConnectionState, RemoteTable};
use crate::net::protocol::{FromClient, ProposalKind};
use crate::table::{COACH_IS_OFF, Request};

impl RemoteTable {
    pub(super) fn message_for(&self, request: Request) -> Result<FromClient, String> {
        let (revision, open) =
            (self.room.revision, self.room.proposal.as_ref().map(|proposal| proposal.kind));
        match (&self.link, request) {
            (ConnectionState::Lost, _) => Err("there is no connection just now".into()),
            (ConnectionState::HostLeft, _) => Err("the host has left".into()),
            (ConnectionState::Ended(why), _) => Err(why.clone()),
            (_, Request::Hint) => Err(COACH_IS_OFF.into()),
            _ if self.seat.is_none() => Err("you are watching".into()),
            _ if self.has_free_seat() => Err("the game starts when every seat is taken".into()),
            (_, Request::Play(_) | Request::Choose(_))
                if self.session.snapshot().actor().is_some_and(|turn| self.seat != Some(turn)) =>
            {
                Err("it is not your turn".into())
            }
            (_, Request::Play(mv)) => Ok(FromClient::Move { revision, text: mv.to_string() }),
            (_, Request::Choose(choice)) => Ok(FromClient::Choose { revision, choice }),
            (_, Request::Resign) => Ok(FromClient::Resign),
            (_, Request::Accept) if open.is_none() => Err("there is nothing to accept".into()),
            (_, Request::NextGame) => Ok(FromClient::Rematch),
            (_, Request::Accept) if open == Some(ProposalKind::Rematch) => Ok(FromClient::Rematch),
            (_, Request::Accept) if open == Some(ProposalKind::Draw) => Ok(FromClient::Draw),
            (_, Request::Accept) if open == Some(ProposalKind::Unknown) => {
                Err("this program doesn't know that request".into())
            }
            (_, Request::OfferDraw) => Ok(FromClient::Draw),
            (_, Request::Claim) => Ok(FromClient::Claim),
            (_, Request::Undo | Request::Accept) => Ok(FromClient::Takeback { revision }),
            (_, Request::Decline) => Ok(FromClient::Decline),
            (_, Request::Redo | Request::Pause | Request::MoveNow | Request::SetLevel(_)) => {
                Err("that is only for a game on this computer".into())
            }
        }
    }
}
