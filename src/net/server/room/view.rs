//! The `view` message: all that there is to show of a room, for a client that knows no rules.

use std::num::NonZeroU32;
use std::time::Instant;

use serde::Serialize;
use serde_json::value::RawValue;

use super::{Phase, Room};
use crate::engine::{Event, Seat};
use crate::net::protocol::{Proposal, WireSeat, WireStatus, encode};
use crate::session::{Choice, Snapshot, Stage};
use crate::text::{Look, opening, words};

#[derive(Serialize)]
#[serde(tag = "type", rename = "view")]
struct View {
    revision: u64,
    /// The receiver's own.
    seat: Option<u8>,
    #[serde(flatten)]
    standing: WireStatus,
    /// The seat whose player is to act. Outside an opening, that is the seat to move.
    actor: Option<u8>,
    headline: String,
    last_step: Option<String>,
    series_result: Option<String>,
    title: String,
    goal: String,
    description: String,
    help: Vec<String>,
    board: Box<RawValue>,
    can_take_back: bool,
    seats: Vec<SeatView>,
    draws: u32,
    first_to: Option<NonZeroU32>,
    watchers: usize,
    is_clock_running: bool,
    proposal: Option<Proposal>,
    /// Those that the receiver has, in an opening.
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

impl Room {
    /// The text of the message for a seat, or for a watcher.
    pub(crate) fn view_for(&mut self, seat: Option<Seat>, now: Instant) -> String {
        let (snapshot, game) = (self.session.snapshot(), self.session.snapshot().game());
        let (rules, actor) =
            (game.rules(), snapshot.actor().filter(|_| self.phase() == Phase::Playing));
        let is_to_act = actor.is_some() && actor == seat;
        let choices = if is_to_act { choices(snapshot) } else { Vec::new() };
        let board = self.boards.get(snapshot, seat, is_to_act && choices.is_empty());
        let own_last = game.history().iter().rposition(|step| Some(step.seat()) == seat);
        let seat_view = |(wire, seat)| SeatView {
            seat: wire,
            side: rules.side_name(seat),
            wins: snapshot.wins(seat),
            is_playing: game.is_playing(seat),
        };
        let last_step = game.history().last().map(|&step| words::event(Event::Done(step), game));
        encode(&View {
            revision: self.revision(),
            seat: seat.map(Seat::number),
            standing: self.standing(),
            actor: actor.map(Seat::number),
            headline: opening::task(snapshot).unwrap_or_else(|| words::status_in_full(game)),
            last_step: opening::note(snapshot)
                .or(last_step)
                .map(|words| Look::of(game).naming().apply(&words, rules.size())),
            series_result: words::series_result(snapshot),
            title: rules.name().into(),
            goal: format!("{} · {}", rules.size(), rules.goal()),
            description: rules.description().into(),
            help: help(snapshot),
            board,
            can_take_back: own_last.is_some_and(|steps| snapshot.allow_return_to(steps).is_ok())
                && snapshot.stage().is_none(),
            seats: self.wire_seats(now).into_iter().zip(rules.seats()).map(seat_view).collect(),
            draws: snapshot.draws(),
            first_to: snapshot.match_state().first_to,
            watchers: self.watchers.len(),
            is_clock_running: self.phase() == Phase::Playing && snapshot.running_clock().is_some(),
            proposal: self.proposal.clone(),
            choices,
        })
    }
}

fn choices(snapshot: &Snapshot) -> Vec<ChoiceView> {
    let Some(Stage::Choose { may_add }) = snapshot.stage() else { return Vec::new() };
    let sides = match Look::of(snapshot.game()) {
        Look::Stones => [(Choice::X, "X, black"), (Choice::O, "O, white")],
        _ => [(Choice::X, "Take X"), (Choice::O, "Take O")],
    };
    let all = sides.into_iter().chain(may_add.then_some((Choice::Two, "Two more")));
    all.map(|(choice, label)| ChoiceView { choice, label }).collect()
}

/// The rules in full, with a picture of each shape.
fn help(snapshot: &Snapshot) -> Vec<String> {
    let rules = snapshot.game().rules();
    let shapes = rules.as_grid().into_iter().flat_map(|grid| grid.shapes());
    let pictures = shapes.map(|rows| rows.join("\n").replace('X', "■").replace('.', "□"));
    let swap2 = snapshot.swap2().map(|_| opening::EXPLANATION.into());
    rules.explain().into_iter().chain(pictures).chain(swap2).collect()
}
