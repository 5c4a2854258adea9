//! The ways into a room on the page: the lobby, a link, and the invitation.

use serde_json::json;

use super::{Room, after};
use crate::Home;
use crate::browser::Browser;
use crate::online::{invitation, type_in};
use crate::wire::Server;

const CODE_FIELD: &str = "document.getElementById('code').value";

#[test]
fn a_guest_makes_a_room_and_a_latecomer_watches() {
    let Some(mut guest) = Browser::chromium() else { return };
    let server = Server::start("");
    let site = format!("http://{}/", server.address);
    guest.open(&site).shows("Make a room");
    guest.eval("document.getElementById('game').value = 'chess'");
    guest.type_into("maker", "Cy").tap("Make it, and get its link").shows("Send this link");
    let link = guest.eval("document.getElementById('link').value");
    let code = link.as_str().unwrap().replace(&site, "");
    let _friend = server.enter(json!({"type": "join", "room": code}));
    guest.shows("Your turn · White to move").eval("localStorage.clear()");
    guest.open(link.as_str().unwrap()).shows("Every seat is taken, so you are watching");
}

#[test]
fn the_code_is_found_in_whatever_is_pasted() {
    let Some(mut guest) = Browser::chromium() else { return };
    let room = Room::new(after("classic", ""), "");
    let (link, (address, code)) = (&room.link, room.link[7..].split_once('/').unwrap());
    let (first, second) = code.split_at(3);
    let pasted = [
        format!("Fancy a game? {link}"),
        format!("Pssst, here it is: <{link}>."),
        format!("{link}?from=chat#top"),
        format!("{first}-{second}").to_lowercase(),
        format!("the code is {first} {second}!"),
        format!("\u{200b}{first}\u{ad}{second} "),
        format!("tictactoe join {address}/{code} --name Bo"),
        format!("tictactoe join {address} {code}"),
    ];
    for text in pasted {
        guest.open(&format!("http://{address}/")).shows("Join a friend").type_into("code", &text);
        guest.tap("Go to the room").shows("Ada invites you");
    }
    guest.open(&format!("http://{address}/")).shows("Join a friend");
    guest.type_into("code", "see you at six").tap("Go to the room").shows("no room's code");
    assert_eq!(guest.eval(CODE_FIELD), "see you at six");
}

#[test]
fn an_address_that_is_no_rooms_gets_the_lobby_with_what_was_asked_for() {
    let Some(mut guest) = Browser::chromium() else { return };
    let room = Room::new(after("classic", ""), "");
    for asked in ["BCDFGH", "BCD-FGH", "BCDFGH/X", "A/B/C"] {
        guest.open(&format!("http://{}/{asked}", room.server.address));
        guest.shows(&format!("There is no room {asked}."));
        assert_eq!(guest.eval(CODE_FIELD), asked);
    }
    guest.open(&format!("{}/x", room.link)).tap("Go to the room").shows("Ada invites you");
}

#[test]
fn a_hosts_page_takes_only_a_code_and_says_when_a_game_is_not_being_hosted() {
    let Some(mut guest) = Browser::chromium() else { return };
    let home = Home::new();
    let mut host = home.spawn("host --listen 127.0.0.1:0 --name Ada");
    let first_game = invitation(&mut host);
    let address = first_game.split_once('/').unwrap().0;
    guest.open(&format!("http://{address}/")).shows("Join a friend");
    guest.wait_until("!!document.getElementById('game').onchange").lacks("Make a room");
    guest.open(&format!("http://{first_game}")).shows("invites you").type_into("name", "Bo");
    guest.tap("Take a seat").shows("Resign");
    type_in(&host, "b2");
    guest.shows("Your turn");
    type_in(&host, "quit");
    host.wait().unwrap();
    guest.shows("The host has left");

    let mut host = home.spawn(&format!("host --listen {address} --game gomoku"));
    invitation(&mut host);
    guest.shows("This game isn't being hosted now");
    guest.open(&format!("http://{first_game}")).shows("This game isn't being hosted now");
    type_in(&host, "quit");
    host.wait().unwrap();
}

#[test]
fn the_invitation_gives_the_clock_and_the_series() {
    let Some(mut guest) = Browser::chromium() else { return };
    let terms = "document.getElementById('welcome').innerText";
    let cases = [
        ("3+2", "3 minutes each, plus 2 seconds a move"),
        ("1.5", "90 seconds each"),
        ("10s", "10 seconds a move"),
    ];
    for (clock, words) in cases {
        let room = Room::new(json!({"clock": clock, "first_to": 3}), "");
        let shown = guest.open(&room.link).shows("invites you").eval(terms);
        assert!(shown.as_str().unwrap().contains(&format!("{words} · First to 3 wins")), "{shown}");
    }
}

#[test]
fn a_blank_name_or_one_that_is_at_the_table_is_asked_for_again() {
    let Some(mut guest) = Browser::chromium() else { return };
    let mut room = Room::new(after("classic", ""), "");
    guest.open(&room.link).shows("invites you").tap("Take a seat").shows("Type a name");
    guest.type_into("name", " aDA ").tap("Take a seat").shows("Ada is here already");
    guest.type_into("name", " \u{200b}\u{3164}").tap("Take a seat").shows("Type a name");
    guest.type_into("name", "Bo").tap("Take a seat").shows("Resign");
    assert_eq!(room.view()["seats"][1]["name"], "Bo");
}

#[test]
fn a_room_shows_its_code_and_links_to_the_lobby() {
    let Some(mut bo) = Browser::chromium() else { return };
    let room = Room::with_guest(&mut bo, after("classic", ""));
    bo.shows(&format!("Room {}", room.ada.room.as_str().unwrap()));
    bo.eval("document.querySelector('footer a').click()");
    bo.shows("Join a friend");
}
