//! A room as the store holds it, and the way back from that to a room in play.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Room;
use super::move_log::{MoveLog, STEPS_PER_PAGE};
use super::seats::{Seats, hash};
use crate::engine::{Game, Rules, Seat};
use crate::session::{MatchData, OfferRecord, Player, PlayerKind, Revision, Session};

#[derive(PartialEq)]
pub(crate) struct StoredRoom {
    pub(crate) header: Header,
    /// A rule file, in JSON.
    pub(crate) rules: String,
    /// The moves, as the pages of a [`MoveLog`].
    pub(crate) pages: Vec<String>,
}

/// All of a room but its rules and its moves. It is written whole, as JSON, with every change, so
/// nothing in it may grow with the game. An optional field can be added without a new schema.
#[derive(Deserialize, PartialEq, Serialize)]
pub(crate) struct Header {
    revision: u64,
    /// The number of games before this one.
    rematches: u32,
    seats: Vec<StoredSeat>,
    #[serde(rename = "match")]
    match_data: MatchData,
    #[serde(default)]
    offers: OfferRecord,
}

#[derive(Deserialize, PartialEq, Serialize)]
struct StoredSeat {
    name: String,
    /// `human` or `bot:LEVEL`.
    kind: String,
    /// The hash of the seat's token. A bot's seat has none, and neither has a free seat.
    token_hash: Option<String>,
}

impl Header {
    pub(crate) fn of(room: &Room) -> Self {
        let snapshot = room.snapshot();
        let seats = Seat::all().zip(snapshot.players()).map(|(seat, player)| StoredSeat {
            name: player.name().into(),
            kind: player.kind().to_string(),
            token_hash: room.seats.token_hash(seat).map(String::from),
        });
        Self {
            revision: room.revision(),
            rematches: room.rematches,
            seats: seats.collect(),
            match_data: MatchData::new(snapshot.match_state(), snapshot.game(), snapshot.players()),
            offers: room.session.offer_record(),
        }
    }

    /// The seat that `token` holds.
    pub(crate) fn seat_for(&self, token: &str) -> Option<Seat> {
        let token_hash = Some(hash(token));
        let mut seats = Seat::all().zip(&self.seats);
        seats.find(|(_, stored)| stored.token_hash == token_hash).map(|(seat, _)| seat)
    }

    pub(crate) fn has_free_seat(&self) -> bool {
        let is_free = |seat: &StoredSeat| {
            seat.kind.parse() == Ok(PlayerKind::Human) && seat.token_hash.is_none()
        };
        self.seats.iter().any(is_free)
    }
}

impl StoredRoom {
    /// The length of the moves' text, which says how long a replay will take.
    pub(crate) fn move_bytes(&self) -> usize {
        self.pages.iter().map(String::len).sum()
    }

    /// Makes the room by playing through every move, which takes too long for the hub's thread.
    pub(crate) fn replay(&self, code: &str) -> Result<Room> {
        let rules = Rules::from_json(&serde_json::from_str(&self.rules)?)?;
        let pages_played = 0;
        self.replay_from(code, Game::new(rules), pages_played)
    }

    /// Makes the room again after the store has failed to keep its latest changes. `changed` is the
    /// room with those changes, whose clients are taken over. Only the pages in which the two differ
    /// are played through, so this is quick enough for the hub's thread.
    pub(crate) fn restore(&self, changed: &Room) -> Result<Room> {
        let pairs = changed.moves.pages().iter().zip(&self.pages);
        let shared_pages = pairs.take_while(|(in_memory, stored)| in_memory == stored).count();
        let shared_steps = changed.game().history().len().min(shared_pages * STEPS_PER_PAGE);
        let game = changed.game().cut_to(shared_steps);
        let mut room = self.replay_from(&changed.code, game, shared_pages)?;
        room.seats.take_clients_from(&changed.seats);
        room.claim_after = changed.claim_after;
        Ok(room)
    }

    /// Makes the room from a `game` in which the first `pages_played` pages have been played.
    fn replay_from(&self, code: &str, mut game: Game, pages_played: usize) -> Result<Room> {
        for page in &self.pages[pages_played..] {
            game.play_list(page)?;
        }
        let moves = MoveLog::from_store(self.pages.clone(), game.history().len())
            .context("the room's pages don't match its moves")?;
        let Header { revision, rematches, seats, match_data, offers } = &self.header;
        let seat_count = usize::from(game.rules().players());
        ensure!(seats.len() == seat_count, "the room's seats don't match its rules");
        let players = seats.iter().map(|seat| Ok(Player::new(&seat.name, seat.kind.parse()?)));
        let players = players.collect::<Result<Vec<_>>>()?;
        let token_hashes = seats.iter().map(|seat| seat.token_hash.clone());
        let seats = Seats::new(players.iter().map(Player::kind).zip(token_hashes));

        let match_state = match_data.to_state(&game)?;
        let mut session = Session::new(game, players).at_revision(Revision(*revision));
        *session.match_state_mut() = match_state;
        session.restore_offer_record(offers.clone());
        Ok(Room { rematches: *rematches, moves, ..Room::new(code.into(), session, seats) })
    }
}
