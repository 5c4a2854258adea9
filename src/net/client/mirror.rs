//! Our own copy of a server's game. A server is trusted no more than a file: our engine checks
//! every move that it reports, and works out the result for itself.

use anyhow::{Context, Result, ensure};

use crate::engine::{Command, Game, Rules, Seat};
use crate::net::protocol::{Proposal, State, WireSeat};
use crate::session::{
    LONGEST_NAME, MatchState, Offer, OfferId, OfferKind, Player, PlayerKind, Session, Snapshot,
};

/// Plays through the moves of a `state` message.
pub(super) fn game_of(state: &State) -> Result<Game> {
    let mut game = Game::new(Rules::from_json(&state.rules).context("its rules can't be played")?);
    let players = usize::from(game.rules().players());
    ensure!(state.seats.len() == players, "its seats don't match its rules");
    state.moves.iter().try_for_each(|item| game.play_item(item))?;
    Ok(game)
}

/// The player in a seat. A kind of player that we don't know is treated as a person. So is an
/// outside engine, since a server has no right to seat one.
pub(super) fn player_of(seat: &WireSeat) -> Player {
    let name: String =
        seat.name.as_deref().unwrap_or("(free seat)").chars().take(LONGEST_NAME).collect();
    let kind = seat.kind.parse().ok().filter(|&kind| kind != PlayerKind::Engine);
    Player::new(&name, kind.unwrap_or(PlayerKind::Human))
}

/// Undoes and plays until the session's game is `target`, so that its observers hear each step.
pub(super) fn catch_up(session: &mut Session, target: &Game) -> Result<()> {
    let ours = session.snapshot().game();
    ensure!(ours.rules() == target.rules(), "it has changed the rules");
    let pairs = ours.history().iter().zip(target.history());
    let shared_steps = pairs.take_while(|(ours, theirs)| ours == theirs).count();
    for _ in shared_steps..ours.history().len() {
        // Any seat may undo, so it doesn't matter which one is named.
        session.apply(Seat::FIRST, Command::Undo)?;
    }
    for step in &target.history()[shared_steps..] {
        session.apply(step.seat(), step.action().command())?;
    }
    Ok(())
}

/// Plays the step of a `moved` message. The server says that `seat` has made it.
pub(super) fn play_step(session: &mut Session, seat: u8, item: &str) -> Result<()> {
    let mut target = session.snapshot().game().clone();
    target.play_item(item)?;
    let mover = target.history().last().map(|step| step.seat().number());
    ensure!(mover == Some(seat), "it moved for the wrong seat");
    catch_up(session, &target)
}

/// The score, the series, the clocks and the opening, as the server has them.
pub(super) fn match_state_of(state: &State, game: &Game) -> Result<MatchState> {
    let mut data = state.match_data.clone();
    data.swap2 = state.progress.opening.as_ref().map(|opening| opening.swap2);
    Ok(data.to_state(game)?)
}

/// The offer that a proposal stands for. Returns `None` if the server names no asker.
pub(super) fn offer_of(proposal: &Proposal, snapshot: &Snapshot) -> Option<Offer> {
    let agreed: Vec<Seat> = proposal.agreed.iter().copied().filter_map(Seat::new).collect();
    let (asker, steps) = (*agreed.first()?, snapshot.game().history().len());
    // A proposal that we don't know can still be declined, by the same keys as a take-back.
    let kind = proposal.kind.known().unwrap_or(OfferKind::Takeback);
    let undoes = match snapshot.takeback_start(|seat| seat == asker) {
        Ok(start) if kind == OfferKind::Takeback => steps - start,
        _ => 0,
    };
    Some(Offer { id: OfferId(proposal.id.unwrap_or_default()), kind, asker, agreed, undoes })
}

/// Sets the milliseconds that each seat has left, if the server has sent them.
pub(super) fn set_clocks(session: &mut Session, millis: Option<&[u64]>) {
    if let (Some(clocks), Some(millis)) = (&mut session.match_state_mut().clocks, millis) {
        clocks.set_millis(millis);
    }
}
