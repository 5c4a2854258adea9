//! Sentences about offers: what is asked, and how an offer has ended.

use super::{Commentary, Phrase, phrase, words};
use crate::engine::{Action, Command, Game, Seat};
use crate::session::{EndedOffer, Offer, OfferEnding, OfferKind, Snapshot};

/// A take-back of more steps than this is told by their number and the first of them.
const MOST_STEPS_TO_LIST: usize = 2;

/// What the other players are asked: "Ada asks to take back X's move (b2) and O's move (a1)".
pub(crate) fn question(offer: &Offer, snapshot: &Snapshot) -> Phrase {
    let asker = name(offer.asker, snapshot);
    match offer.kind {
        OfferKind::Draw => phrase!("{} offers a draw", asker),
        OfferKind::Takeback => {
            let steps = last_steps(offer.undoes, snapshot.game(), snapshot);
            phrase!("{} asks to take back {}", asker, steps)
        }
        OfferKind::Rematch => phrase!("{} asks for a rematch", asker),
    }
}

/// What a player who is in favour of the offer is waiting for.
pub(crate) fn waiting(offer: &Offer, snapshot: &Snapshot) -> Phrase {
    let wanted = match offer.kind {
        OfferKind::Draw => "a draw".into(),
        OfferKind::Takeback => {
            phrase!("a take-back of {}", last_steps(offer.undoes, snapshot.game(), snapshot))
        }
        OfferKind::Rematch => "a rematch".into(),
    };
    phrase!("Waiting for the others to accept {}", wanted)
}

/// How an offer has ended: "Taken back: X's move (b2)", "The draw is declined". `snapshot` must be as the
/// ending left it.
pub(crate) fn ending(ended: &EndedOffer, snapshot: &Snapshot) -> Phrase {
    let (thing, offer) = match ended.kind {
        OfferKind::Draw => ("draw", "offer of a draw"),
        OfferKind::Takeback => ("take-back", "request for a take-back"),
        OfferKind::Rematch => ("rematch", "request for a rematch"),
    };
    match ended.how {
        OfferEnding::Accepted if ended.undone > 0 && !snapshot.game().undone().is_empty() => {
            phrase!("Taken back: {}", undone_steps(ended.undone, snapshot))
        }
        OfferEnding::Accepted => phrase!("The {} is agreed", thing),
        OfferEnding::Declined => phrase!("The {} is declined", thing),
        OfferEnding::Withdrawn => {
            phrase!("{} withdraws the {}", name(ended.asker, snapshot), offer)
        }
        OfferEnding::Lapsed => phrase!("The {} has lapsed", offer),
    }
}

/// The [`ending`], for a front end that announces each change to the game. An agreed draw or rematch
/// is no news there.
pub(crate) fn news(ended: &EndedOffer, snapshot: &Snapshot) -> Option<Phrase> {
    let is_news = ended.how != OfferEnding::Accepted || ended.kind == OfferKind::Takeback;
    is_news.then(|| ending(ended, snapshot))
}

/// The name of the player in `seat`. A server may name a seat that the game doesn't have.
fn name(seat: Seat, snapshot: &Snapshot) -> &str {
    snapshot.players().get(seat.index()).map_or("A player", |player| player.name())
}

/// The `count` steps that have just been undone. They are made again on a copy of the game, because
/// a chess move takes its name from the position in which it was made.
fn undone_steps(count: usize, snapshot: &Snapshot) -> Phrase {
    let mut game = snapshot.game().clone();
    let redone = (0..count).map_while(|_| game.apply(Seat::FIRST, Command::Redo).ok()).count();
    last_steps(redone, &game, snapshot)
}

/// The last `count` steps of `game`, whose players are those of `snapshot`: "X's move (b2) and O's move (a1)".
fn last_steps(count: usize, game: &Game, snapshot: &Snapshot) -> Phrase {
    let describe = |index: usize| {
        let step = game.history()[index];
        let side = Commentary::of(snapshot).side(step.seat());
        match step.action() {
            Action::Play(_) => {
                phrase!("{}'s move ({})", side, Phrase::of_step(index, game).unwrap_or_default())
            }
            Action::Resign => phrase!("{}'s resignation", side),
            Action::TimeOut => phrase!("{}'s loss", side),
            Action::AgreeDraw => "the draw".into(),
        }
    };
    let indices = game.history().len().saturating_sub(count)..game.history().len();
    if indices.len() > MOST_STEPS_TO_LIST {
        return phrase!(
            "{}, from {} on",
            words::count(indices.len(), "move"),
            describe(indices.start)
        );
    }
    Phrase::join(indices.map(describe), " and ")
}
