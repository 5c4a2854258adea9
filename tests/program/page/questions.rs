//! On the page, no question gets an answer that nobody meant.

use std::time::Duration;

use serde_json::json;

use super::{Room, after};
use crate::browser::{Browser, Key};
use crate::relay::{BOTH_WAYS, Direction};

#[test]
fn a_double_tap_on_resign_resigns_nothing() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, after("classic", "b2"));
    let resign = bo.stop_clock().find("Resign");
    // Wherever the second tap lands, even on the answer itself, it comes too soon.
    bo.touch(resign).touch(resign).tap("Yes, resign");
    bo.start_clock().tap("Play on").tap("a1");
    assert_eq!(room.hear("moved")["move"], "a1");
}

#[test]
fn a_tap_that_is_on_its_way_as_a_draw_is_offered_answers_nothing() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, after("classic", "b2 a1"));
    room.relay.delay(&BOTH_WAYS, Duration::from_millis(150));
    let take_back = bo.stop_clock().find("Take back");
    room.send(json!({"type": "draw"}));
    bo.shows("Ada offers a draw").touch(take_back).tap("Accept");
    bo.start_clock().tap("Decline");
    assert_eq!(room.hear("ended")["how"], "declined");
}

#[test]
fn an_answer_is_not_given_to_a_question_that_has_replaced_its_own() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, after("classic", "b2 a1"));

    // The question changes just before the tap.
    room.send(json!({"type": "takeback"}));
    bo.shows("Ada asks to take back").stop_clock();
    room.send(json!({"type": "draw"}));
    bo.shows("Ada offers a draw").tap("Accept").start_clock().hold_timers();

    // The question has changed on the server, and the page doesn't know yet.
    room.relay.stall(&[Direction::ToClient]);
    room.send(json!({"type": "takeback"}));
    bo.tap("Accept").shows("Sending");
    room.relay.unstall();
    bo.release_timers().shows("Ada asks to take back").lacks("Sending");
    let view = room.view();
    assert_eq!(
        (&view["status"], &view["board"]["cells"]),
        (&json!("ongoing"), &json!("O...X...."))
    );
}

#[test]
fn asking_for_a_take_back_does_not_grant_one_that_crosses_it() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, after("classic", "b2 a1"));
    bo.hold_timers();
    room.relay.stall(&[Direction::ToClient]);
    room.send(json!({"type": "takeback"}));
    bo.tap("Take back").shows("Sending");
    room.relay.unstall();
    bo.release_timers().shows("Ada asks to take back").lacks("Sending");
    assert_eq!(room.view()["board"]["cells"], "O...X....");
}

#[test]
fn a_second_tap_or_enter_plays_no_move() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, after("connect-four", "a1"));

    // It lands on the board that a dialog has uncovered.
    bo.tap("How to win").stop_clock().tap("Close").tap("b3").start_clock();

    // It goes to the cell that has taken the focus from an answer.
    room.send(json!({"type": "draw"}));
    bo.focus("Decline").stop_clock().press(Key::Enter).has_focus_on("b3").lacks("Sending");
    bo.press(Key::Enter).stop_clock().tap("g6");
    assert_eq!(room.hear("moved")["move"], "g1");

    // It comes after the rival's quick reply.
    room.play("a2");
    bo.shows("X plays column 1").tap("g6").start_clock().tap("f6");
    assert_eq!(room.hear("moved")["move"], "f1");
}

#[test]
fn whoever_waits_for_an_answer_can_still_withdraw_resign_or_claim() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::new(after("classic", "b2 a1 c3"), "--claim-after 0");
    room.seat(&mut bo);
    bo.tap("Offer a draw").shows("Waiting for the others to accept a draw").tap("Withdraw");
    assert_eq!(room.hear("ended")["how"], "withdrawn");
    bo.shows("Bo withdraws").tap("Offer a draw").shows("Waiting for the others");
    bo.tap("a3").shows("O plays a3").shows("Waiting for the others to accept a draw");
    bo.tap("Resign").tap("Play on");
    room.ada.socket.close(None).unwrap();
    bo.shows("Waiting for the others").tap("Claim the game");
    bo.shows("You win").shows("X left the game").lacks("on time");
}

#[test]
fn a_declined_offer_has_no_button_until_a_move_is_made() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, after("classic", "b2 a1"));
    bo.tap("Offer a draw").shows("Waiting for the others");
    room.answer(false);
    bo.shows("The draw is declined").shows("Take back").lacks("Offer a draw");
    room.play("c3");
    bo.shows("Offer a draw").lacks("declined");
}

#[test]
fn a_take_back_says_what_will_go_and_what_went_and_an_offer_that_lapses_says_so() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, after("classic", "b2 a1 c3 a3"));
    room.send(json!({"type": "takeback"}));
    bo.shows("Ada asks to take back X's move (c3) and O's move (a3)").tap("Accept");
    bo.shows("Taken back: X's move (c3) and O's move (a3)").lacks("plays");
    bo.tap("Offer a draw").shows("Waiting for the others");
    room.play("c1");
    bo.shows("X plays c1").shows("The offer of a draw has lapsed");
}

#[test]
fn an_offer_of_ones_own_does_not_hide_the_choice_of_a_side() {
    let Some(mut bo) = Browser::chromium() else { return };
    let mut room = Room::with_guest(&mut bo, json!({"game": "gomoku", "opening": "swap2"}));
    ["h8", "h9", "j10"].into_iter().for_each(|stone| room.play(stone));
    bo.shows("Two more")
        .tap("Offer a draw")
        .shows("Withdraw")
        .tap("Take White")
        .shows("Bo takes White");
}

#[test]
fn the_answers_are_in_view_on_the_smallest_phone() {
    let Some(mut bo) = Browser::chromium() else { return };
    let long_name = "W".repeat(40);
    for (game, moves) in [("chess", "e4 e5"), ("gomoku", "h8 h9"), ("qubic", "a1/1 b2/2")] {
        let mut create = after(game, moves);
        (create["name"], create["clock"]) = (json!(long_name), json!("30+5"));
        let mut room = Room::with_guest(&mut bo, create);
        bo.has_in_view("Resign");
        room.send(json!({"type": "takeback"}));
        bo.has_in_view("Accept").has_in_view("Decline");
        bo.wait_until("document.documentElement.scrollWidth <= 320");
    }
}
