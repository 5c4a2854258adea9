//! The page's main test, in each browser: a guest plays a whole game against the terminal client.

use super::tap_into_a_stall;
use crate::Home;
use crate::browser::{Browser, Key};
use crate::online::type_in;
use crate::relay::{BOTH_WAYS, Relay};
use crate::saves::read_until;
use crate::wire::Server;

/// A player's name that the page must show as text, and never treat as HTML.
const NAME_WITH_MARKUP: &str = "<img src=x onerror=alert(1)>";

#[test]
fn a_guest_in_chromium_plays_a_whole_game_through_a_reload_a_stall_and_a_restart() {
    if let Some(guest) = Browser::chromium() {
        play_a_whole_game(guest);
    }
}

#[test]
fn a_guest_in_firefox_plays_a_whole_game_through_a_reload_a_stall_and_a_restart() {
    if let Some(guest) = Browser::firefox() {
        play_a_whole_game(guest);
    }
}

fn play_a_whole_game(mut guest: Browser) {
    let (mut server, home) = (Server::start(""), Home::new());
    let relay = Relay::to(&server.address);
    let mut host =
        home.spawn(&format!("host --server {} --name '{NAME_WITH_MARKUP}'", server.address));
    let link = read_until(&mut host, "In a browser: ").replace("In a browser: ", "");
    let link = link.replace(&server.address, &relay.address);

    guest.open(&link).shows(&format!("{NAME_WITH_MARKUP} invites you to Tic-tac-toe"));
    guest.type_into("name", "Bo").tap("Take a seat");
    read_until(&mut host, "Bo is here");
    type_in(&host, "a1");
    guest.shows("Your turn").tap("b2");
    read_until(&mut host, "O plays b2");
    type_in(&host, "b1");
    guest.shows("X plays b1").open(&link).shows("Your turn");
    tap_into_a_stall(&mut guest, &relay, &BOTH_WAYS, "c1");
    read_until(&mut host, "O plays c1");

    server.kill();
    guest.shows("The connection is lost");
    read_until(&mut host, "The connection is lost");
    server.restart();
    type_in(&host, "c3");
    guest.shows("X plays c3").focus("b2");
    guest.press(Key::ArrowLeft).press(Key::ArrowUp).press(Key::Enter);
    guest.shows("You win · O wins with 3 in a row").wait_until(
        "document.querySelectorAll('.winning').length === 3 && !document.querySelector('img')
            && document.querySelector('[data-cell=a3]').ariaLabel === 'a3, O, last move, winning'",
    );
    read_until(&mut host, "O wins");

    type_in(&host, "next");
    guest.shows("asks for a rematch").tap("Accept").shows("Your turn · X to move");
    guest.stop_clock().tap("Resign").tap("Play on").shows("Give up this game?");
    guest.start_clock().tap("Yes, resign");
    read_until(&mut host, "X resigns");
    let token =
        guest.eval("Object.entries(localStorage).find(([key]) => key.startsWith('seat'))[1]");
    assert!(!server.home.read("log").contains(token.as_str().unwrap()));
    assert_eq!(guest.eval("location.href"), link);
    type_in(&host, "quit");
    host.wait().unwrap();
}
