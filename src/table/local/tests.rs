use std::sync::mpsc::{self, Receiver};

use super::*;
use crate::engine::{GridRules, Rules, Size, WinCondition};
use crate::session::{Snapshot, Update};
use crate::table::{LoopEvent, TableView, name_players};

/// A table, seen as a front end sees it: through its updates alone.
struct Fixture {
    table: LocalTable,
    inbox: Receiver<LoopEvent>,
    view: TableView,
    refusals: Vec<String>,
}

impl Fixture {
    /// With no limit on thinking, a bot on a large board thinks until it is stopped.
    fn new<const SEATS: usize>(side: u8, seats: [&str; SEATS]) -> Self {
        let grid = GridRules::new(Size::new(side, side).unwrap(), WinCondition::line(side.min(5)));
        let game = Game::new(Rules::grid("Test", grid.players(SEATS as u8)).unwrap());
        let setup = GameSetup::new(game, name_players(&seats.map(|seat| seat.parse().unwrap())));
        let bots = BotOptions { budget: Budget::unlimited(), seed: Some(1) };
        let (events, inbox) = mpsc::channel();
        let events = EventSender::new(move |event| drop(events.send(event)));
        let (mut table, sender) =
            LocalTable::open(setup, &Services { bots, ..Services::default() }, &events);
        let view = sender.view().clone();
        table.subscribe(move |update: &Update, now: &Snapshot| sender.send_update(update, now));
        Self { table, inbox, view, refusals: Vec::new() }
    }

    fn submit(&mut self, request: Request) {
        self.table.submit(request, Instant::now());
        self.read_updates();
    }

    fn poll(&mut self) {
        self.table.poll(Instant::now());
        self.read_updates();
    }

    fn read_updates(&mut self) {
        for event in self.inbox.try_iter() {
            let LoopEvent::Table(update) = event else { continue };
            if let TableEvent::Refused(reason) = update.event {
                self.refusals.push(reason);
            }
            self.view = update.view;
        }
    }

    fn play(&mut self, cell: &str) {
        self.submit(Request::Play(self.view.game().parse_move(cell).unwrap()));
    }

    fn wait_for_moves(&mut self, plies: usize) {
        let started = Instant::now();
        while self.view.game().plies() < plies {
            assert!(started.elapsed() < Duration::from_secs(60));
            std::thread::sleep(Duration::from_millis(1));
            self.poll();
        }
    }
}

#[test]
fn undo_against_a_bot_returns_to_your_turn_and_redo_brings_both_moves_back() {
    let mut at = Fixture::new(3, ["human", "bot"]);
    at.play("a1");
    at.wait_for_moves(2);
    at.submit(Request::Undo);
    assert_eq!((at.view.game().plies(), at.view.status.is_busy), (0, false));
    at.submit(Request::Redo);
    assert_eq!((at.view.game().move_list().as_str(), at.view.status.is_busy), ("a1 b2", false));
}

#[test]
fn a_reply_to_a_move_that_was_undone_is_never_played() {
    let mut at = Fixture::new(3, ["human", "bot"]);
    at.table.submit(Request::Play(at.view.game().parse_move("b2").unwrap()), Instant::now());
    while !matches!(at.inbox.recv().unwrap(), LoopEvent::Wake) {}
    at.submit(Request::Undo);
    at.play("a1");
    at.wait_for_moves(2);
    assert_eq!(at.view.game().move_list(), "a1 b2");
}

#[test]
fn a_thinking_bot_keeps_its_seat_and_can_be_hurried() {
    let mut at = Fixture::new(15, ["human", "bot"]);
    at.play("h8");
    at.play("a1");
    assert_eq!(at.refusals, ["it is Expert bot's turn"]);
    at.submit(Request::MoveNow);
    at.wait_for_moves(2);
    assert_eq!(at.view.game().status().turn(), Some(Seat::FIRST));
}

#[test]
fn the_bot_opens_the_next_game_and_its_opening_is_not_yours_to_undo() {
    let mut at = Fixture::new(3, ["human", "bot"]);
    at.submit(Request::NextGame);
    at.wait_for_moves(1);
    at.submit(Request::Undo);
    assert_eq!((at.refusals, at.view.game().plies()), (vec!["there is nothing to undo".into()], 1));
}

#[test]
fn paused_bots_wait() {
    let mut at = Fixture::new(3, ["bot", "bot"]);
    at.wait_for_moves(2);
    at.submit(Request::Pause);
    at.poll();
    assert_eq!((at.view.game().plies(), at.view.status.is_busy), (2, false));
    at.submit(Request::Pause);
    at.wait_for_moves(9);
}

#[test]
fn out_of_turn_only_a_lone_person_can_resign() {
    let mut at = Fixture::new(15, ["human", "bot", "human"]);
    at.play("h8");
    at.submit(Request::Resign);
    assert_eq!(at.refusals, ["it is Expert bot's turn"]);

    let mut at = Fixture::new(15, ["human", "bot"]);
    at.play("h8");
    at.submit(Request::Resign);
    assert_eq!(at.view.game().move_list(), "h8 resign:1");
}
