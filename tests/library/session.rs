//! A session: what it tells its observers, when its revision rises, and how it keeps the score.

use std::sync::mpsc;

use tictactoe::{Command, Event, Player, PlayerKind, Seat, Session, Snapshot, Update};

use crate::classic;

/// A session of tic-tac-toe between two people, after `moves`.
fn ada_and_bo(moves: &str) -> Session {
    Session::new(classic(moves), ["Ada", "Bo"].map(|name| Player::new(name, PlayerKind::Human)))
}

#[test]
fn an_observer_hears_everything_and_only_changes_raise_the_revision() {
    let (sender, inbox) = mpsc::channel();
    let mut session = ada_and_bo("");
    session.subscribe(move |update: &Update, snapshot: &Snapshot| {
        sender.send((update.clone(), snapshot.revision().to_string())).unwrap();
    });
    let centre = Command::Play(classic("").parse_move("b2").unwrap());
    let Ok(Event::Done(step)) = session.submit(Seat::FIRST, centre) else { panic!("b2 is legal") };
    let refusal = session.submit(Seat::SECOND, centre).unwrap_err();
    session.submit(Seat::FIRST, Command::Undo).unwrap();
    session.next_game();

    let expected = [
        (Update::Started, "1"),
        (Update::Applied(Event::Done(step)), "2"),
        (Update::Rejected(Seat::SECOND, refusal), "2"),
        (Update::Applied(Event::Undone(step)), "3"),
        (Update::Started, "4"),
    ];
    assert!(inbox.try_iter().eq(expected.map(|(update, revision)| (update, revision.to_string()))));
}

#[test]
fn the_next_player_opens_the_next_game_and_keeps_their_score() {
    let mut session = ada_and_bo("a1 b1 a2 b2 a3");
    session.next_game();
    let snapshot = session.snapshot();
    assert_eq!(snapshot.players().iter().map(Player::name).collect::<Vec<_>>(), ["Bo", "Ada"]);
    assert_eq!(
        (snapshot.wins(Seat::FIRST), snapshot.wins(Seat::SECOND), snapshot.game().plies()),
        (0, 1, 0)
    );
}

#[test]
fn undoing_a_win_takes_the_point_back() {
    let mut session = ada_and_bo("a1 b1 a2 b2 a3");
    assert_eq!(session.snapshot().wins(Seat::FIRST), 1);
    session.submit(Seat::FIRST, Command::Undo).unwrap();
    assert_eq!(session.snapshot().wins(Seat::FIRST), 0);
}

#[test]
fn a_name_cannot_steer_the_terminal() {
    assert_eq!(Player::new("A\x1b[2J\nda\u{9b}", PlayerKind::Human).name(), "A?[2J da?");
}
