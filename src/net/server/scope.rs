//! Which rooms a server serves. A host has invited people to one game, and lets them do no more.

use super::room::hash;
use crate::net::protocol::{Create, Refusal, refuse};

pub(crate) enum Scope {
    /// Anyone may make a room, and every stored room is served. This is the scope of `serve`.
    AnyRoom,
    /// A host is about to make its room, by a `create` whose `new_token` is this secret. The scope
    /// then becomes that room.
    NewRoom { token: String },
    /// A host's one room. The rooms of its earlier games stay in the store, where no clock runs.
    Room { code: String },
}

impl Scope {
    pub(super) fn is_host(&self) -> bool {
        !matches!(self, Self::AnyRoom)
    }

    pub(super) fn check_create(&self, request: &Create) -> Result<(), Refusal> {
        match self {
            Self::AnyRoom => Ok(()),
            // Hashes are compared, so that the time taken says nothing of the secret.
            Self::NewRoom { token }
                if request.new_token.as_deref().map(hash) == Some(hash(token)) =>
            {
                Ok(())
            }
            _ => refuse!(
                NotHosted,
                "this is a host of one game, and makes no rooms; ask for its link"
            ),
        }
    }

    pub(super) fn note_created(&mut self, code: &str) {
        if self.is_host() {
            *self = Self::Room { code: code.into() };
        }
    }

    /// Checks that the stored room with this `code` is served.
    pub(super) fn check_join(&self, code: &str) -> Result<(), Refusal> {
        match self {
            Self::AnyRoom => Ok(()),
            Self::Room { code: hosted } if hosted.eq_ignore_ascii_case(code) => Ok(()),
            _ => refuse!(NotHosted, "this game isn't being hosted now"),
        }
    }
}
