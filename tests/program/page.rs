//! Plays the web page in a real browser, against the terminal client and against raw connections.

use serde_json::json;

use crate::Home;
use crate::browser::Browser;
use crate::online::type_in;
use crate::saves::read_until;
use crate::wire::Server;

/// A player's name that the page must show as text, and never treat as HTML.
const NAME_WITH_MARKUP: &str = "<img src=x onerror=alert(1)>";

#[test]
fn a_guest_plays_a_whole_game_through_a_reload_and_a_restart_of_the_server() {
    let Some(mut guest) = Browser::start("the game in a browser") else { return };
    let (mut server, home) = (Server::start(""), Home::new());
    let mut host =
        home.spawn(&format!("host --server {} --name '{NAME_WITH_MARKUP}'", server.address));
    let link = read_until(&mut host, "In a browser: ").replace("In a browser: ", "");

    guest
        .open(&link)
        .shows(&format!("{NAME_WITH_MARKUP} invites you to Tic-tac-toe"))
        .type_into("name", "Bo")
        .tap("Take a seat");
    read_until(&mut host, "Bo is here");
    type_in(&host, "a1");
    guest.shows("Your turn").tap("b2");
    read_until(&mut host, "O plays b2");
    type_in(&host, "b1");
    guest.shows("X plays b1").open(&link).shows("Your turn").tap("c1");
    read_until(&mut host, "O plays c1");

    server.kill();
    guest.shows("The connection is lost");
    read_until(&mut host, "The connection is lost");
    server.restart();
    type_in(&host, "c3");
    guest.shows("X plays c3").eval("document.querySelector('[data-cell=b2]').focus()");
    guest
        .press("ArrowLeft")
        .press("ArrowUp")
        .press("Enter")
        .shows("You win · O wins with 3 in a row");
    guest.wait_until(
        "document.querySelectorAll('.winning').length === 3 && !document.querySelector('img')",
    );
    guest.wait_until(
        "document.querySelector('[data-cell=a3]').ariaLabel === 'a3, O, last move, winning'",
    );
    read_until(&mut host, "O wins");

    type_in(&host, "next");
    guest
        .shows("asks for a rematch")
        .tap("Accept")
        .shows("Your turn · X to move")
        .tap("Resign")
        .tap("Yes, resign");
    read_until(&mut host, "X resigns");
    let token =
        guest.eval("Object.entries(localStorage).find(([key]) => key.startsWith('seat'))[1]");
    let token = token.as_str().unwrap();
    assert!(
        !server.home.read("log").contains(token) && guest.eval("location.href") == link.as_str()
    );
    type_in(&host, "quit");
    host.wait().unwrap();
}

#[test]
fn a_guest_makes_a_room_aims_at_small_cells_and_is_told_of_rooms_that_are_full_or_gone() {
    let Some(mut guest) = Browser::start("the rooms in a browser") else { return };
    let server = Server::start("");
    let site = format!("http://{}/", server.address);
    guest
        .open(&format!("{site}nosuch"))
        .shows("There is no room NOSUCH")
        .wait_until("document.getElementById('game').length > 5");
    guest.eval("document.getElementById('game').value = 'gomoku'");
    let link = guest
        .tap("Make it, and get its link")
        .shows("Send this link")
        .eval("document.getElementById('link').value");
    let (mut friend, _) =
        server.enter(json!({"type": "join", "room": link.as_str().unwrap().replace(&site, "")}));
    guest
        .shows("Your turn")
        .tap("g8")
        .shows("Tap g8 again")
        .tap("h8")
        .shows("Tap h8 again")
        .tap("h8");
    assert_eq!(friend.hear()["move"], "h8");
    guest.wait_until("document.documentElement.scrollWidth <= 360");

    friend.send(json!({"type": "draw"}));
    guest
        .shows("offers a draw")
        .tap("Decline")
        .tap("Take back")
        .shows("Waiting for the others to accept a take-back");
    friend.send(json!({"type": "takeback", "revision": 2}));
    guest.shows("Your turn");

    let [x, _o] = server.pair(json!({"size": 3, "marks": "any", "win": {"line": 3}}));
    guest
        .open(&site)
        .shows("Join a friend")
        .type_into("code", &x.room.as_str().unwrap().to_lowercase())
        .tap("Go to the room");
    guest.shows("Every seat is taken, so you are watching");
}
