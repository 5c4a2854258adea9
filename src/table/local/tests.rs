use std::sync::mpsc::{self, Receiver};

use super::*;
use crate::bot::Budget;
use crate::engine::{GridRules, Rules, Size, WinCondition};
use crate::table::{Sitting, lineup};

struct Fixture {
    table: LocalTable,
    news: Receiver<News>,
}

impl Fixture {
    /// With no limit on thinking, a bot on a large board thinks until it is stopped.
    fn new<const SEATS: usize>(side: u8, seats: [&str; SEATS]) -> Self {
        let grid = GridRules::new(Size::new(side, side).unwrap(), WinCondition::line(side.min(5)));
        let bots = BotOptions { budget: Budget::unlimited(), seed: Some(1) };
        let (sender, news) = mpsc::channel();
        let table = Venue { bots, ..Venue::default() }.open(
            Sitting::new(
                Game::new(Rules::grid("Test", grid.players(SEATS as u8)).unwrap()),
                lineup(&seats.map(|seat| seat.parse().unwrap())),
            ),
            Arc::new(move |news| drop(sender.send(news))),
        );
        Self { table, news }
    }

    fn play(&mut self, cell: &str) {
        self.table.submit(Request::Play(self.table.game().parse_move(cell).unwrap()));
    }

    fn wait_for_moves(&mut self, plies: usize) {
        while self.table.game().plies() < plies {
            self.news.recv_timeout(Duration::from_secs(60)).unwrap();
            self.table.poll();
        }
    }

    fn refusals(&self) -> Vec<String> {
        let refusal = |news| if let News::Refused(text) = news { Some(text) } else { None };
        self.news.try_iter().filter_map(refusal).collect()
    }
}

#[test]
fn undo_against_a_bot_returns_to_your_turn_and_redo_brings_both_moves_back() {
    let mut at = Fixture::new(3, ["human", "bot"]);
    at.play("a1");
    at.wait_for_moves(2);
    at.table.submit(Request::Undo);
    assert_eq!((at.table.game().plies(), at.table.is_busy()), (0, false));
    at.table.submit(Request::Redo);
    assert_eq!((at.table.game().move_list().as_str(), at.table.is_busy()), ("a1 b2", false));
}

#[test]
fn a_reply_to_a_move_that_was_undone_is_never_played() {
    let mut at = Fixture::new(3, ["human", "bot"]);
    at.play("b2");
    while !matches!(at.news.recv().unwrap(), News::Wake) {}
    at.table.submit(Request::Undo);
    at.play("a1");
    at.wait_for_moves(2);
    assert_eq!(at.table.game().move_list(), "a1 b2");
}

#[test]
fn a_thinking_bot_keeps_its_seat_and_can_be_hurried() {
    let mut at = Fixture::new(15, ["human", "bot"]);
    at.play("h8");
    at.play("a1");
    assert_eq!(at.refusals(), ["it is Expert bot's turn"]);
    at.table.submit(Request::MoveNow);
    at.wait_for_moves(2);
    assert_eq!(at.table.game().status().turn(), Some(Seat::FIRST));
}

#[test]
fn the_bot_opens_the_next_game_and_its_opening_is_not_yours_to_undo() {
    let mut at = Fixture::new(3, ["human", "bot"]);
    at.table.submit(Request::NextGame);
    at.wait_for_moves(1);
    at.table.submit(Request::Undo);
    assert_eq!(
        (at.refusals(), at.table.game().plies()),
        (vec!["there is nothing to undo".into()], 1)
    );
}

#[test]
fn paused_bots_wait() {
    let mut at = Fixture::new(3, ["bot", "bot"]);
    at.wait_for_moves(2);
    at.table.submit(Request::Pause);
    at.table.poll();
    assert_eq!((at.table.game().plies(), at.table.is_busy()), (2, false));
    at.table.submit(Request::Pause);
    at.wait_for_moves(9);
}

#[test]
fn out_of_turn_only_a_lone_person_can_resign() {
    let mut at = Fixture::new(15, ["human", "bot", "human"]);
    at.play("h8");
    at.table.submit(Request::Resign);
    assert_eq!(at.refusals(), ["it is Expert bot's turn"]);

    let mut at = Fixture::new(15, ["human", "bot"]);
    at.play("h8");
    at.table.submit(Request::Resign);
    assert_eq!(at.table.game().move_list(), "h8 resign:1");
}
