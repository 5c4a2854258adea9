//! Offers on the wire: each has an id, and everyone is told how it ends.

use serde_json::{Value, json};

use crate::server::play;
use crate::wire::{Client, Server};

fn answer(id: &Value, accept: bool) -> Value {
    json!({"type": "answer", "id": id, "accept": accept})
}

/// Sends a request for an offer, and returns the offer once both players have heard of it.
fn offer(asker: &mut Client, rival: &mut Client, request: Value) -> Value {
    asker.ask(request);
    rival.hear_of("proposal")["proposal"].take()
}

#[test]
fn an_answer_reaches_only_the_offer_that_it_names_even_after_a_restart() {
    let mut server = Server::start("");
    let [mut x, mut o] = server.pair_with(json!({"moves": ["b2", "a1"]}));
    let take_back = offer(&mut x, &mut o, json!({"type": "takeback", "revision": 1}));
    assert_eq!(take_back["undoes"], 2);
    let draw = offer(&mut x, &mut o, json!({"type": "draw"}));
    assert_eq!(o.hear_of("ended")["how"], "withdrawn");
    assert_eq!(o.ask(answer(&take_back["id"], true))["error"], "stale");

    server.kill();
    server.restart();
    let [mut x, mut o] = [x, o].map(|client| server.rejoin(&client).0);
    let again = offer(&mut x, &mut o, json!({"type": "draw"}));
    for earlier in [take_back, draw] {
        assert_eq!(o.ask(answer(&earlier["id"], true))["error"], "stale");
    }
    assert_eq!(o.ask(answer(&again["id"], true))["move"], "agreed");
}

#[test]
fn a_draw_stands_through_its_askers_move_and_lapses_at_the_rivals() {
    let server = Server::start("");
    let [mut x, mut o] = server.pair_with(json!({}));
    let draw = offer(&mut x, &mut o, json!({"type": "draw"}));
    x.play(1, "b2");
    assert_eq!(o.hear_of("proposal")["proposal"], draw);
    o.play(2, "a1");
    let ended = x.hear_of("ended");
    assert_eq!((&ended["id"], &ended["how"]), (&draw["id"], &json!("lapsed")));
}

#[test]
fn a_declined_offer_waits_for_a_move_and_only_its_asker_withdraws_one() {
    let server = Server::start("");
    let [mut x, mut o] = server.pair_with(json!({}));
    let draw = offer(&mut x, &mut o, json!({"type": "draw"}));
    assert_eq!(o.ask(json!({"type": "withdraw"}))["error"], "illegal");
    o.ask(answer(&draw["id"], false));
    assert_eq!(x.hear_of("ended")["how"], "declined");
    assert_eq!(x.ask(json!({"type": "draw"}))["error"], "illegal");
    x.play(1, "b2");
    offer(&mut x, &mut o, json!({"type": "draw"}));
    assert_eq!(x.ask(json!({"type": "withdraw"}))["proposal"], Value::Null);
}

#[test]
fn a_granted_take_back_gives_the_granter_the_time_that_they_took_to_answer() {
    let server = Server::start("");
    let mut players = server.pair_with(json!({"clock": "5+3"}));
    play(&mut players, "b2 a1 c3");
    let [x, o] = &mut players;
    std::thread::sleep(std::time::Duration::from_millis(20));
    let take_back = offer(x, o, json!({"type": "takeback", "revision": 4}));
    assert_eq!(o.ask(answer(&take_back["id"], true))["clocks"], json!([300_000, 300_000]));
}

#[test]
fn a_bot_answers_a_draw_that_has_stood_through_a_move() {
    let server = Server::start("");
    let rules = json!({"size": 9, "players": 3, "win": {"line": 5}});
    let [mut x, _o] = server.pair_with(json!({"rules": rules, "seats": ["human", "human", "bot"]}));
    x.send(json!({"type": "draw"}));
    x.send(json!({"type": "move", "revision": 1, "move": "e5"}));
    assert_eq!(x.hear_of("ended")["how"], "declined");
}
