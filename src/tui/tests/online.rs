//! The online screens: several event loops at one table, through a server on loopback.

use super::*;
use crate::net::{ConnectPlan, Hosting};

/// Ada's screen as a host, and the `tictactoe join` command that it shows for a friend.
fn host() -> (Driver, String) {
    host_with(MatchState::default())
}

fn host_with(match_state: MatchState) -> (Driver, String) {
    let players = name_players(&["human:Ada", "human"].map(|seat| seat.parse().unwrap()));
    let setup = Box::new(GameSetup { match_state, ..GameSetup::new(Game::default(), players) });
    let plan =
        ConnectPlan::Host(setup, Hosting { listen: "127.0.0.1:0".parse().ok(), public_url: None });
    let mut ada = Driver::new(Start::Online(Box::new(plan)), "dark", false)
        .waits_for("Waiting for players")
        .press("#");
    let text = ada.text();
    // The invitation's line is "On this computer only: tictactoe join 127.0.0.1:PORT/ROOM".
    let join_command = text.lines().find_map(|line| line.split_once("only: ")).unwrap().1;
    (ada, join_command.to_string())
}

/// The screens of Ada, who hosts, and of Bo, at the start of a game.
fn two_friends() -> (Driver, Driver) {
    two_friends_with(MatchState::default())
}

fn two_friends_with(match_state: MatchState) -> (Driver, Driver) {
    let (ada, join_command) = host_with(match_state);
    let bo = Driver::menu().click("Join a friend").press(&format!("{join_command}↓Bo⏎"));
    (ada.waits_for("X to move  Ada (you)"), bo.waits_for("X to move  Ada is thinking"))
}

#[test]
fn friends_move_take_back_decline_and_play_again() {
    let (ada, bo) = two_friends();
    let ada = ada.shows("● Bo").press("5").waits_for("X plays b2").press("u");
    let bo =
        bo.waits_for("Ada asks to take back X's move (the centre)").shows("y accept").answers("d");
    let ada = ada.waits_for("The take-back is declined").resigns().waits_for("O wins").answers("n");
    let bo = bo.waits_for("Ada asks for a rematch").answers("y").waits_for("X to move  Bo (you)");
    drop(bo);
    ada.waits_for("X  ○ Bo               1").shows("Bo is away");
}

#[test]
fn a_watcher_sees_the_game_and_cannot_move() {
    let (ada, join_command) = host();
    // After the address, ↑ goes to the row on taking a seat, and → changes it to watching.
    let watcher = Driver::menu().click("Join a friend").press(&format!("{join_command}↑→⏎"));
    let _watcher = watcher.waits_for("Waiting for players").press("5").shows("you are watching");
    // `v` asks for the coach.
    ada.waits_for("1 watching").press("v").shows("the coach is off");
}

#[test]
fn a_failed_join_says_why_and_leads_back_to_the_form() {
    let (_ada, join_command) = host();
    let form =
        Driver::menu().click("Join a friend").press("⏎").shows("give the address and the room");
    // The extra X spoils the room's code.
    form.press(&format!("{join_command}X⏎"))
        .waits_for("there is no such room")
        .press("⏎")
        .shows("Your name");
}

#[test]
fn n_says_no_to_a_take_back() {
    let (ada, bo) = two_friends();
    let ada = ada.press("5").waits_for("X plays b2").press("u");
    let _bo = bo.waits_for("n decline").answers("n");
    ada.waits_for("The take-back is declined");
}

#[test]
fn a_typed_undo_does_not_grant_a_take_back_that_has_come_behind_the_prompt() {
    let (ada, bo) = two_friends();
    let ada = ada.press("5");
    let mut bo = bo.waits_for("X plays").press("1").waits_for("O plays").press(":und");
    let _ada = ada.waits_for("O plays").press("u").waits_for("d withdraw");
    // The offer is the next thing to arrive, and nothing on the screen shows that it has.
    assert!(bo.handle_next_message(Instant::now() + PATIENCE));
    bo.after(5_000).press("o⏎").shows("The question changed").shows("Ada asks to take back");
}

#[test]
fn a_request_is_shown_while_the_review_covers_the_game() {
    let (ada, bo) = two_friends();
    let _ada = ada.resigns().waits_for("O wins").answers("n");
    bo.waits_for("O wins").press("t").shows("Best moves").waits_for("Ada asks for a rematch · Esc");
}

#[test]
fn a_host_is_asked_before_leaving_guests() {
    let (ada, _bo) = two_friends();
    let stayed = ada.press("q").shows("You are the host").press("n").shows("● Bo");
    assert!(!stayed.event_loop.app.has_quit);
    let asked = stayed.press("⎋").click("Play now").shows("You are the host");
    asked.answers("y").shows("Player 1").press("#5").shows("X plays b2");
}

#[test]
fn a_host_is_asked_once_and_before_connecting_elsewhere() {
    let ((ada, _bo), (_cy, join_command)) = (two_friends(), host());
    let asked = ada.press("⎋").click("Join a friend").press(&format!("{join_command}⏎"));
    let asked = asked.shows("You are the host").shows("Your name");
    asked.answers("y").waits_for("X to move");
}

#[test]
fn a_join_that_was_cancelled_never_replaces_the_board() {
    let (ada, join_command) = host();
    let mut bo = Driver::classic().press("5⎋").click("Join a friend").press(&join_command);
    // These keys go straight to the app, so Bo's loop hasn't seen the connection succeed when Esc
    // comes.
    bo.event_loop.app.on_input(Input::Key(Key::Confirm));
    let _ada = ada.waits_for("X to move");
    bo.event_loop.app.on_input(Input::Key(Key::Back));
    bo.press("⎋⎋1").shows("1. b2        2. a3");
}

#[test]
fn a_guest_is_told_that_the_host_has_left_and_sees_nobody_as_connected() {
    let (ada, bo) = two_friends();
    let bo = bo.shows("● Ada");
    drop(ada);
    let mut bo = bo.waits_for("The host has left").press("5").shows("the host has left");
    assert!(!bo.text().contains('●'), "{}", bo.text());
}

#[test]
fn a_series_can_be_rejoined_between_two_games() {
    let (ada, bo) = two_friends_with(MatchState::new(None, 2.try_into().ok(), &Game::default()));
    let menu = bo.restart();
    let ada = ada.resigns().waits_for("O wins");
    let rejoin =
        |menu: Driver| menu.shows("› Rejoin the online game").press("⏎").waits_for("O wins");
    let bo = rejoin(rejoin(menu).restart());
    // Rejoining twice has saved the finished game only once.
    assert_eq!(Archive::of(&Home::at(bo.folder.path())).list().0.len(), 1);
    let bo = bo.answers("⏎");
    let ada =
        ada.waits_for("Bo asks for a rematch").press("q").shows("You are the host").press("n");
    let _ada = ada.answers("y");
    bo.waits_for("X to move  Bo (you)");
}

#[test]
fn the_claim_is_offered_before_the_clocks_start_and_a_draw_offer_replaces_its_message() {
    let (ada, bo) = two_friends_with(MatchState::new("3+2".parse().ok(), None, &Game::default()));
    drop(bo);
    // A player may claim the game once the opponent has been away for two minutes.
    let waited = ada.waits_for("Bo has gone").after(121_000).shows("you can claim the game");
    waited.press("=").waits_for("Waiting for the others to accept a draw");
}

/// Decodes the QR code on the screen. Each character draws two of its squares, one above the other.
fn scan(screen: &Buffer) -> String {
    /// The side of one square, in the picture that the decoder gets.
    const PIXELS: usize = 4;
    let (width, height) = (usize::from(screen.area.width), 2 * usize::from(screen.area.height));
    let shade = |x: usize, y: usize| {
        let symbol = screen[((x / PIXELS) as u16, (y / PIXELS / 2) as u16)].symbol();
        if symbol == "█" || symbol == ["▀", "▄"][y / PIXELS % 2] { 255 } else { 0 }
    };
    let mut picture =
        rqrr::PreparedImage::prepare_from_greyscale(width * PIXELS, height * PIXELS, shade);
    picture.detect_grids()[0].decode().unwrap().1
}

#[test]
fn the_invitation_has_a_qr_code_that_is_its_link_and_one_key_copies_that() {
    let (ada, join_command) = host();
    let link = join_command.replace("tictactoe join ", "http://");
    let mut ada = ada.press("i").shows(&link).shows(&join_command);
    assert_eq!(scan(&ada.buffer(80, 24)), link);
    let ada = ada.press("c").shows("Copied");
    assert_eq!(ada.event_loop.console.effects, [Effect::Copy(link.clone())]);

    let bo = Driver::menu().click("Join a friend").press(&format!("{link}⏎"));
    let mut ada = ada.waits_for("X to move").lacks(&link).press("i").shows("Every seat is taken");
    // Drawing the invitation must not panic in a window of any size.
    for (width, height) in [(1, 1), (30, 10), (45, 24), (200, 60)] {
        ada.buffer(width, height);
    }
    let ada = ada.press("⎋").shows("X to move").press("5").waits_for("X plays b2").press("i");
    let _bo = bo.waits_for("O to move").press("1");
    ada.waits_for("O plays a3");
}

#[test]
fn the_bell_rings_when_our_turn_comes_after_a_wait() {
    let (ada, bo) = two_friends();
    // Bo's first reply comes at once, and rings no bell. The second comes after over ten seconds.
    let (ada, bo) = (ada.press("5"), bo.waits_for("O to move").press("1"));
    let ada = ada.waits_for("O plays a3").press("9").waits_for("X plays c1").after(11_000);
    assert_eq!(ada.event_loop.console.effects, []);
    let _bo = bo.waits_for("X plays bottom right").press("2");
    assert_eq!(ada.waits_for("O plays b3").event_loop.console.effects, [Effect::Bell]);
}
