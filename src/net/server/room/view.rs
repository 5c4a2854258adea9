//! The `view` message: everything that is needed to draw a room. It is for a client that doesn't
//! know the rules, such as the browser's page.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::value::RawValue;

use super::{Phase, Room, wire};
use crate::engine::{Event, Seat};
use crate::net::protocol::{Progress, Proposal, WireSeat, encode};
use crate::session::{Choice, OfferEnding, OfferKind, Session, Snapshot, Stage, TimeControl};
use crate::text::{Commentary, Look, Phrase, offers, opening, words};

/// `docs/reference/protocol.md` describes each field.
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
    news: Option<String>,
    series_result: Option<String>,
    title: String,
    goal: String,
    description: String,
    help: Vec<String>,
    terms: Vec<String>,
    /// The board, which has been encoded already.
    board: Box<RawValue>,
    seats: Vec<SeatView>,
    draws: u32,
    first_to: Option<NonZeroU32>,
    watchers: usize,
    is_clock_running: bool,
    #[serde(flatten)]
    offers: OffersView,
    /// What the receiver may choose in a swap2 opening.
    choices: Vec<ChoiceView>,
}

/// The open offer, and what the receiver may do about offers.
#[derive(Serialize)]
struct OffersView {
    proposal: Option<Proposal>,
    proposal_text: Option<String>,
    can_answer: bool,
    can_take_back: bool,
    can_offer_draw: bool,
    can_ask_rematch: bool,
}

#[derive(Serialize)]
struct SeatView {
    #[serde(flatten)]
    seat: WireSeat,
    side: String,
    /// Where the seat's player is listed, counted from 0. It also decides their colour.
    place: usize,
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
    let rules = snapshot.game().rules();
    let actor = if is_under_way { snapshot.actor() } else { None };
    let is_to_act = actor.is_some() && actor == seat;
    let choices = if is_to_act { choices(snapshot) } else { Vec::new() };
    let may_move = is_to_act && choices.is_empty();
    let board = room.boards.get(snapshot, seat, may_move);
    encode(&View {
        revision: room.revision(),
        seat: seat.map(Seat::number),
        progress: wire::progress(room),
        clocks: wire::clocks(room),
        actor: actor.map(Seat::number),
        headline: opening::task(snapshot).unwrap_or_else(|| Commentary::of(snapshot).status()),
        last_step: last_step(snapshot),
        news: news(&room.session),
        series_result: words::series_result(snapshot),
        title: rules.name().into(),
        goal: format!("{} · {}", rules.size(), rules.goal()),
        description: rules.description().into(),
        help: help(snapshot),
        terms: terms(snapshot),
        board,
        seats: seats(room, now),
        draws: snapshot.draws(),
        first_to: snapshot.match_state().first_to,
        watchers: room.seats.watcher_count(),
        is_clock_running: is_under_way
            && snapshot.running_clock().is_some()
            && !room.is_clock_held(),
        offers: offers_for(seat, room),
        choices,
    })
}

/// The latest event in words: a note on the swap2 opening if there is one, and otherwise the last
/// step.
fn last_step(snapshot: &Snapshot) -> Option<String> {
    let last_step = snapshot.game().history().last();
    let event = last_step.map(|&step| Commentary::of(snapshot).event(Event::Done(step)));
    opening::note(snapshot).or(event.map(|event| in_words(&event, snapshot)))
}

/// What has happened last. That is the last step, unless an offer has ended since.
fn news(session: &Session) -> Option<String> {
    let snapshot = session.snapshot();
    let Some(ended) = session.last_ending().filter(|_| session.open_offer().is_none()) else {
        return last_step(snapshot);
    };
    let ending = in_words(&offers::ending(ended, snapshot), snapshot);
    Some(match last_step(snapshot) {
        // The step is why the offer has lapsed, and is news itself.
        Some(step) if ended.how == OfferEnding::Lapsed => format!("{step}. {ending}"),
        _ => ending,
    })
}

fn in_words(phrase: &Phrase, snapshot: &Snapshot) -> String {
    phrase.words(Look::of(snapshot.game()).naming())
}

fn offers_for(seat: Option<Seat>, room: &Room) -> OffersView {
    let (snapshot, offer) = (room.snapshot(), room.session.open_offer());
    let text = offer.map(|offer| match seat {
        Some(seat) if offer.agreed.contains(&seat) => offers::waiting(offer, snapshot),
        _ => offers::question(offer, snapshot),
    });
    let may_offer = |kind| {
        room.phase() != Phase::Waiting
            && seat.is_some_and(|seat| room.session.may_offer(seat, kind))
    };
    OffersView {
        proposal: wire::proposal(room),
        proposal_text: text.map(|text| in_words(&text, snapshot)),
        can_answer: offer.zip(seat).is_some_and(|(offer, seat)| offer.awaits(seat, snapshot)),
        can_take_back: may_offer(OfferKind::Takeback) && snapshot.stage().is_none(),
        can_offer_draw: may_offer(OfferKind::Draw),
        can_ask_rematch: may_offer(OfferKind::Rematch),
    }
}

/// What a guest agrees to by taking a seat, apart from the rules: a clock, a series and an opening.
fn terms(snapshot: &Snapshot) -> Vec<String> {
    let state = snapshot.match_state();
    let clock = state.clocks.as_ref().map(|clocks| match clocks.control {
        TimeControl::Game { base, increment: Duration::ZERO } => format!("{} each", length(base)),
        TimeControl::Game { base, increment } => {
            format!("{} each, plus {} a move", length(base), length(increment))
        }
        TimeControl::Move(time) => format!("{} a move", length(time)),
    });
    let series =
        state.first_to.map(|wins| format!("First to {}", words::count(wins.get() as usize, "win")));
    let swap2 = snapshot.swap2().map(|_| "Opens by swap2".into());
    [clock, series, swap2].into_iter().flatten().collect()
}

/// A length of time in words: "3 minutes", "90 seconds" or "0.5 seconds".
fn length(time: Duration) -> String {
    match time.as_millis() as usize {
        millis if millis % 60_000 == 0 => words::count(millis / 60_000, "minute"),
        millis if millis % 1_000 == 0 => words::count(millis / 1_000, "second"),
        millis => format!("{} seconds", millis as f64 / 1_000.0),
    }
}

fn seats(room: &Room, now: Instant) -> Vec<SeatView> {
    let game = room.game();
    let describe = |(wire_seat, seat)| SeatView {
        seat: wire_seat,
        // Where the players share their marks, "X" would be taken for the mark.
        side: match game.rules().has_own_marks() {
            true => game.rules().side_name(seat),
            false => seat.number().to_string(),
        },
        place: room.snapshot().match_state().place_of(seat, game.rules()),
        wins: room.snapshot().wins(seat),
        is_playing: game.is_playing(seat),
    };
    wire::seats(room, now).into_iter().zip(game.rules().seats()).map(describe).collect()
}

/// The choices that a swap2 opening is waiting for, if it is waiting for one.
fn choices(snapshot: &Snapshot) -> Vec<ChoiceView> {
    let Some(Stage::Choose { may_add }) = snapshot.stage() else { return Vec::new() };
    let sides = match Look::of(snapshot.game()) {
        Look::Stones => [(Choice::X, "Take Black"), (Choice::O, "Take White")],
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
    let swap2 = snapshot.swap2().map(|_| opening::explanation(rules));
    rules.explain().into_iter().chain(pictures).chain(swap2).collect()
}
