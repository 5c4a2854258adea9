//! The keys on the game screen's bottom row: the few that matter most just now.

use super::state::GameScreenState;
use crate::session::{OfferKind, Stage};
use crate::table::TableView;
use crate::text::Look;
use crate::tui::widgets::KeyHint;

pub(crate) fn key_hints(view: &TableView, state: &GameScreenState) -> Vec<KeyHint> {
    let is_over = view.game().status().is_over();
    let is_choosing_a_mark = state.picker.chosen_mark.is_some() && view.own_turn().is_some();
    let pause = ("p", if view.status.pause.is_some() { "go on" } else { "pause" });
    let next_game = match (view.snapshot.match_state().first_to, view.snapshot.series_winner()) {
        (None, _) => ("Enter", "rematch"),
        (Some(_), None) => ("Enter", "next game"),
        (Some(_), Some(_)) => ("Enter", "new series"),
    };
    if let Some(keys) = state.picker.key_hints() {
        return keys.to_vec();
    }
    if state.questions.confirming().is_some() {
        return vec![("y", "yes"), ("n", "no")];
    }
    // The first arm that fits decides. `Some` is an online game, and `_` is any game.
    let for_this_moment: &[KeyHint] = match &view.status.online {
        _ if let Some(offer) = view.question() => match offer.kind {
            OfferKind::Rematch => &[("Enter", "accept"), ("d", "decline")],
            OfferKind::Draw | OfferKind::Takeback => &[("y", "accept"), ("n", "decline")],
        },
        Some(online) if online.has_free_seat => &[("i", "invitation")],
        Some(online) if online.can_claim => &[("w", "claim the game")],
        // A swap2 opening is waiting for this player to place a mark or to choose a side.
        _ if let Some(stage) = view.own_stage() => match stage {
            Stage::Place { .. } => &[("arrows", "move"), ("Enter", "place")],
            Stage::Choose { may_add } if Look::of(view.game()) == Look::Stones => {
                &[("x", "take Black"), ("o", "take White"), ("t", "two more")]
                    [..2 + usize::from(may_add)]
            }
            Stage::Choose { may_add: true } => {
                &[("x", "take X"), ("o", "take O"), ("t", "two more")]
            }
            Stage::Choose { may_add: false } => &[("x", "take X"), ("o", "take O")],
        },
        Some(_) if is_choosing_a_mark => {
            &[("arrows", "move"), ("x o", "mark"), ("Enter", "play"), ("u", "take back")]
        }
        _ if is_choosing_a_mark => {
            &[("arrows", "move"), ("x o", "mark"), ("Enter", "play"), ("u", "undo"), ("t", "hint")]
        }
        Some(_) => match (is_over, view.has_own_seat()) {
            (true, false) => &[("t", "review")],
            (true, true) => &[next_game, ("t", "review")],
            (false, false) => &[],
            (false, true) => {
                &[("arrows", "move"), ("Enter", "play"), ("u", "take back"), ("!", "resign")]
            }
        },
        _ if is_over && view.snapshot.bot_level().is_some() => {
            &[next_game, ("t", "review"), ("+ -", "level"), ("u", "undo")]
        }
        _ if view.own_turn().is_some() && !is_over && !view.status.clocks.is_empty() => {
            &[("arrows", "move"), ("Enter", "play"), pause, ("u", "undo"), ("t", "hint")]
        }
        _ if is_over => &[next_game, ("t", "review"), ("u", "undo")],
        _ if view.own_turn().is_some() => {
            &[("arrows", "move"), ("Enter", "play"), ("u", "undo"), ("t", "hint")]
        }
        _ => &[pause, ("m", "move now"), ("u", "undo")],
    };
    let can_release = view.can_release();
    let withdraw = view.own_offer().map(|_| ("d", "withdraw"));
    let release = can_release.then_some((":release", "free the seat"));
    let always = [("Esc", "menu"), ("?", "help"), ("q", "quit")];
    [withdraw.as_slice(), for_this_moment, release.as_slice(), &always].concat()
}
