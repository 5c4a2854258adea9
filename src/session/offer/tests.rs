use core::time::Duration;

use super::OfferEnding::{Accepted, Declined, Lapsed, Withdrawn};
use super::OfferKind::{Draw, Rematch, Takeback};
use super::OfferOutcome::{Drawn, Dropped, Rematched, StillOpen, TakenBack};
use super::*;
use crate::session::{Level, MatchState, Player, PlayerKind};

const X: Seat = Seat::FIRST;
const O: Seat = Seat::SECOND;

/// A person as X against a `rival` as O, after these moves.
fn session_against(rival: PlayerKind, moves: &str) -> Session {
    let mut game = Game::default();
    game.play_list(moves).unwrap();
    Session::new(game, [PlayerKind::Human, rival].map(|kind| Player::new("Ada", kind)))
}

fn session_after(moves: &str) -> Session {
    session_against(PlayerKind::Human, moves)
}

/// Makes an offer, and returns its id.
fn offer(session: &mut Session, asker: Seat, kind: OfferKind) -> OfferId {
    assert_eq!(session.agree(asker, kind), Ok(StillOpen));
    session.open_offer().unwrap().id
}

fn play(session: &mut Session, cell: &str) {
    let game = session.snapshot().game();
    let (seat, mv) = (game.status().turn().unwrap(), game.parse_move(cell).unwrap());
    session.submit(seat, Command::Play(mv)).unwrap();
}

fn endings(session: &mut Session) -> Vec<(OfferKind, OfferEnding)> {
    session.take_ended_offers().iter().map(|ended| (ended.kind, ended.how)).collect()
}

#[test]
fn a_take_back_says_how_far_it_reaches_which_is_to_before_the_askers_last_move() {
    for (asker, accepter, undoes) in [(X, O, 1), (O, X, 2)] {
        let mut session = session_after("b2 a1 c3");
        let id = offer(&mut session, asker, Takeback);
        assert_eq!(session.seats_to_answer(), [accepter]);
        assert_eq!(session.open_offer().unwrap().undoes, undoes);
        assert_eq!(session.answer(accepter, id, true), Ok(TakenBack));
        assert_eq!(session.snapshot().game().plies(), 3 - undoes);
        let ended = EndedOffer { id, kind: Takeback, asker, how: Accepted, undone: undoes };
        assert_eq!(session.take_ended_offers(), [ended]);
        assert_eq!((session.open_offer(), session.last_ending()), (None, Some(&ended)));
    }
}

#[test]
fn a_bot_has_a_say_only_in_a_draw() {
    let mut session = session_against(PlayerKind::Bot(Level::Easy), "b2 a1");
    assert_eq!(session.agree(X, Takeback), Ok(TakenBack));
    assert_eq!(session.agree(X, Draw), Ok(StillOpen));
    assert!(matches!(session.agree(O, Draw), Ok(Drawn(_))));
    assert_eq!(session.agree(X, Rematch), Ok(Rematched { seats_up: 1 }));
}

#[test]
fn an_offer_that_the_game_does_not_allow_leaves_the_open_one_standing() {
    let mut session = session_after("b2");
    let id = offer(&mut session, X, Draw);
    assert_eq!(session.agree(O, Takeback), Err(Rejected::NothingToUndo));
    assert!(session.agree(O, Rematch).is_err());
    assert_eq!(session.answer(O, id, false), Ok(Dropped));
}

#[test]
fn an_answer_reaches_only_the_offer_that_it_names() {
    let mut session = session_after("b2");
    let take_back = offer(&mut session, X, Takeback);
    let first_draw = offer(&mut session, X, Draw);
    session.withdraw(X).unwrap();
    let second_draw = offer(&mut session, X, Draw);
    for (id, accept) in [(take_back, true), (first_draw, true), (first_draw, false)] {
        assert_eq!(session.answer(O, id, accept), Err(OfferError::Stale));
    }
    assert!(matches!(session.answer(O, second_draw, true), Ok(Drawn(_))));
    assert_eq!(endings(&mut session), [(Takeback, Withdrawn), (Draw, Withdrawn), (Draw, Accepted)]);
}

#[test]
fn a_draw_stays_on_offer_through_its_askers_move_and_lapses_at_the_rivals() {
    let mut session = session_after("b2 a1");
    let id = offer(&mut session, X, Draw);
    play(&mut session, "c3");
    assert_eq!(session.open_offer().map(|open| open.id), Some(id));
    play(&mut session, "a3");
    assert_eq!(endings(&mut session), [(Draw, Lapsed)]);
}

#[test]
fn an_offer_lapses_when_the_game_ends_or_a_seat_gets_another_player() {
    let mut session = session_after("a1 b1 a2 b2");
    offer(&mut session, X, Draw);
    play(&mut session, "a3");
    offer(&mut session, X, Rematch);
    session.reseat(X, Player::new("Cy", PlayerKind::Human));
    assert_eq!(endings(&mut session), [(Draw, Lapsed), (Rematch, Lapsed)]);
}

#[test]
fn a_take_back_lapses_at_its_askers_own_move() {
    let mut session = session_after("b2 a1");
    offer(&mut session, X, Takeback);
    play(&mut session, "c3");
    assert_eq!(endings(&mut session), [(Takeback, Lapsed)]);
}

#[test]
fn only_its_asker_can_withdraw_an_offer() {
    let mut session = session_after("b2");
    offer(&mut session, X, Draw);
    assert!(session.withdraw(O).is_err());
    assert_eq!(session.withdraw(X), Ok(Dropped));
    assert_eq!(session.open_offer(), None);
}

#[test]
fn a_declined_offer_waits_for_a_move() {
    let mut session = session_after("b2");
    for kind in [Draw, Takeback] {
        offer(&mut session, X, kind);
        session.decline(O).unwrap();
    }
    assert_eq!(endings(&mut session), [(Draw, Declined), (Takeback, Declined)]);
    assert!(session.agree(X, Draw).is_err() && session.agree(X, Takeback).is_err());
    assert!(!session.may_offer(X, Draw) && session.may_offer(O, Draw));
    play(&mut session, "a1");
    offer(&mut session, X, Draw);
}

#[test]
fn nobody_can_pester_a_rival_by_offering_and_withdrawing() {
    let mut session = session_after("b2");
    for _ in 0..MOST_UNANSWERED {
        offer(&mut session, X, Draw);
        session.withdraw(X).unwrap();
    }
    assert!(session.agree(X, Draw).is_err());
}

#[test]
fn nobody_can_pester_a_rival_whose_own_offers_replace_theirs() {
    let mut session = session_after("b2 a1");
    for _ in 0..MOST_UNANSWERED {
        offer(&mut session, X, Draw);
        offer(&mut session, O, Takeback);
    }
    assert!(session.agree(X, Draw).is_err());
}

#[test]
fn players_who_have_each_declined_a_rematch_can_still_have_one() {
    let mut session = session_after("resign:1");
    for (asker, decliner) in [(X, O), (O, X)] {
        offer(&mut session, asker, Rematch);
        session.decline(decliner).unwrap();
    }
    offer(&mut session, X, Rematch);
    assert_eq!(session.agree(O, Rematch), Ok(Rematched { seats_up: 1 }));
}

/// With a clock of one minute and two seconds a move, X has taken 7 s over the third move, and O 5 s
/// over the fourth. X has now been thinking for 4 s.
fn timed_session() -> Session {
    let mut session = session_after("b2 a1");
    *session.match_state_mut() = MatchState::new("1+2".parse().ok(), None, &Game::default());
    for (seat, seconds, cell) in [(X, 7, "c3"), (O, 5, "a3")] {
        session.spend_time(seat, Duration::from_secs(seconds));
        play(&mut session, cell);
    }
    session.spend_time(X, Duration::from_secs(4));
    session
}

fn seconds_after_take_back(session: &mut Session, asker: Seat, granter: Seat) -> Vec<u64> {
    offer(session, asker, Takeback);
    assert_eq!(session.agree(granter, Takeback), Ok(TakenBack));
    session.snapshot().time_left().iter().map(Duration::as_secs).collect()
}

#[test]
fn a_granted_take_back_puts_both_clocks_back_as_they_were() {
    let mut session = timed_session();
    assert_eq!(seconds_after_take_back(&mut session, O, X), [55, 60]);
    assert_eq!(seconds_after_take_back(&mut session, X, O), [60, 60]);
    assert_eq!(seconds_after_take_back(&mut timed_session(), X, O), [60, 60]);
}

#[test]
fn the_record_carries_the_ids_and_the_clocks_over_a_restart() {
    let mut before = timed_session();
    let old_id = offer(&mut before, X, Draw);
    let mut after = session_after("b2 a1 c3 a3");
    after.match_state_mut().clone_from(before.snapshot().match_state());
    after.restore_offer_record(before.offer_record());
    assert_ne!(offer(&mut after, X, Draw), old_id);
    assert_eq!(seconds_after_take_back(&mut after, O, X), [55, 60]);
}
