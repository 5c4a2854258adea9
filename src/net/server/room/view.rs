//! The `view` message: everything that is needed to draw a room. It is for a client that doesn't
//! know the rules, such as the browser's page.

use std::num::NonZeroU32;
use std::time::Instant;

use serde::Serialize;
use serde_json::value::RawValue;

use super::{Phase, Room, wire};
use crate::engine::{Event, Seat};
use crate::net::protocol::{Progress, Proposal, WireSeat, encode};
use crate::session::{Choice, Snapshot, Stage};
use crate::text::{Look, opening, words};

/// `docs/protocol.md` describes each field.
#[derive(Serialize)]
#[serde(tag = "type", rename = "view")]
struct View {
    revision: u64,
    /// The receiver's own seat. A watcher has none.
    seat: Option<u8>,
    #[serde(flatten)]
    progress: Progress,
    #[serde(skip_serializing_if = "Option::is_none")]
    clocks: Option<Vec<u64>>,
    /// The seat whose player is to act. Outside a swap2 opening, that is the seat to move.
    actor: Option<u8>,
    headline: String,
    last_step: Option<String>,
    series_result: Option<String>,
    title: String,
    goal: String,
    description: String,
    help: Vec<String>,
    /// The board, which has been encoded already.
    board: Box<RawValue>,
    can_take_back: bool,
    seats: Vec<SeatView>,
    draws: u32,
    first_to: Option<NonZeroU32>,
    watchers: usize,
    is_clock_running: bool,
    proposal: Option<Proposal>,
    /// What the receiver may choose in a swap2 opening.
    choices: Vec<ChoiceView>,
}

#[derive(Serialize)]
struct SeatView {
    #[serde(flatten)]
    seat: WireSeat,
    side: String,
    wins: u32,
    is_playing: bool,
}

#[derive(Serialize)]
struct ChoiceView {
    choice: Choice,
    label: &'static str,
}

/// The JSON of the `view` message for the player in `seat`, or for a watcher.
pub(crate) fn encode_for(seat: Option<Seat>, room: &mut Room, now: Instant) -> String {
    let is_under_way = room.phase() == Phase::Playing;
    let snapshot = room.session.snapshot();
    let (game, rules) = (snapshot.game(), snapshot.game().rules());
    let actor = if is_under_way { snapshot.actor() } else { None };
    let is_to_act = actor.is_some() && actor == seat;
    let choices = if is_to_act { choices(snapshot) } else { Vec::new() };
    let may_move = is_to_act && choices.is_empty();
    let is_in_opening = snapshot.stage().is_some();
    let board = room.boards.get(snapshot, seat, may_move);
    let has_move_to_take_back = snapshot.takeback_start(|mover| Some(mover) == seat).is_ok();
    encode(&View {
        revision: room.revision(),
        seat: seat.map(Seat::number),
        progress: wire::progress(room),
        clocks: wire::clocks(room),
        actor: actor.map(Seat::number),
        headline: opening::task(snapshot).unwrap_or_else(|| words::status_in_full(game)),
        last_step: last_step(snapshot),
        series_result: words::series_result(snapshot),
        title: rules.name().into(),
        goal: format!("{} · {}", rules.size(), rules.goal()),
        description: rules.description().into(),
        help: help(snapshot),
        board,
        can_take_back: has_move_to_take_back && !is_in_opening,
        seats: seats(room, now),
        draws: snapshot.draws(),
        first_to: snapshot.match_state().first_to,
        watchers: room.seats.watcher_count(),
        is_clock_running: is_under_way && snapshot.running_clock().is_some(),
        proposal: wire::proposal(room),
        choices,
    })
}

/// The latest event in words: a note on the swap2 opening if there is one, and otherwise the last
/// step.
fn last_step(snapshot: &Snapshot) -> Option<String> {
    let game = snapshot.game();
    let last_step = game.history().last().map(|&step| words::event(Event::Done(step), game));
    opening::note(snapshot).or(last_step.map(|step| step.words(Look::of(game).naming())))
}

fn seats(room: &Room, now: Instant) -> Vec<SeatView> {
    let game = room.game();
    let describe = |(wire_seat, seat)| SeatView {
        seat: wire_seat,
        side: game.rules().side_name(seat),
        wins: room.snapshot().wins(seat),
        is_playing: game.is_playing(seat),
    };
    wire::seats(room, now).into_iter().zip(game.rules().seats()).map(describe).collect()
}

/// The choices that a swap2 opening is waiting for, if it is waiting for one.
fn choices(snapshot: &Snapshot) -> Vec<ChoiceView> {
    let Some(Stage::Choose { may_add }) = snapshot.stage() else { return Vec::new() };
    let sides = match Look::of(snapshot.game()) {
        Look::Stones => [(Choice::X, "X, black"), (Choice::O, "O, white")],
        _ => [(Choice::X, "Take X"), (Choice::O, "Take O")],
    };
    let all = sides.into_iter().chain(may_add.then_some((Choice::Two, "Two more")));
    all.map(|(choice, label)| ChoiceView { choice, label }).collect()
}

/// The rules in full, as paragraphs, with a picture of each shape that wins.
fn help(snapshot: &Snapshot) -> Vec<String> {
    let rules = snapshot.game().rules();
    let shapes = rules.as_grid().into_iter().flat_map(|grid| grid.shapes());
    let pictures = shapes.map(|rows| rows.join("\n").replace('X', "■").replace('.', "□"));
    let swap2 = snapshot.swap2().map(|_| opening::EXPLANATION.into());
    rules.explain().into_iter().chain(pictures).chain(swap2).collect()
}
