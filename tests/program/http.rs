//! What the server answers over HTTP, how it closes a WebSocket, and the `view` that the page draws.

use serde_json::{Value, json};
use tictactoe::{Game, Rules};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::CloseFrame;

use crate::Home;
use crate::saves::read_until;
use crate::wire::{Client, Server, classic};

fn get(server: &Server, path: &str) -> String {
    server.answer_to(&format!("GET {path} HTTP/1.1\r\nHost: x\r\n\r\n"))
}

/// Reads until the server's Close frame, and returns the code in it.
fn close_code(client: &mut Client) -> Option<u16> {
    loop {
        if let Message::Close(frame) = client.socket.read().unwrap() {
            return frame.map(|frame| frame.code.into());
        }
    }
}

#[test]
fn the_page_is_served_under_a_strict_policy_and_takes_no_seat() {
    let server = Server::start("--public-url https://example.test/play");
    let (x, _) = server.enter(json!({"type": "create", "rules": classic()}));
    let room = x.room.as_str().unwrap();
    for path in ["/".into(), "/play/".into(), format!("/{room}?from=chat"), format!("/play/{room}")]
    {
        let page = get(&server, &path);
        assert!(
            page.starts_with("HTTP/1.1 200")
                && page.contains("default-src 'none'")
                && page.contains("<title>"),
            "{page}"
        );
    }
    assert!(get(&server, "/play/page.js").contains("text/javascript"));
    assert!(get(&server, "/play").contains(r#"src="/play/page.js""#));
    assert!(
        get(&server, "/ABC/").contains("Location: ../ABC")
            && get(&server, "/ABC.").contains("Location: ABC")
    );
    let joined = server.connect().ask(json!({"type": "join", "room": room}));
    assert_eq!(
        (&joined["seat"], &joined["link"]),
        (&json!(2), &json!(format!("https://example.test/play/{room}")))
    );
}

#[test]
fn an_unknown_address_gets_the_status_404_and_a_page_that_can_find_its_files() {
    let server = Server::start("");
    let cases = [
        ("/favicon.ico", "./page.js"),
        ("/types.d.ts", "./page.js"),
        ("/..%2FCargo.toml", "./page.js"),
        ("/BCD-FGH", "./page.js"),
        ("/BCD%FF", "./page.js"),
        ("/BCD-FGH/", "./../page.js"),
        ("/a/b/c", "./../../page.js"),
    ];
    for (path, script) in cases {
        let answer = get(&server, path);
        assert!(answer.starts_with("HTTP/1.1 404"), "{path}: {answer}");
        assert!(answer.contains(&format!("src=\"{script}\"")), "{path}: {answer}");
    }
}

#[test]
fn the_lobby_promises_no_bot() {
    let games = get(&Server::start(""), "/games.json");
    assert!(games.contains("Connect Four") && !games.contains(" bot"), "{games}");
}

#[test]
fn a_head_has_no_body_and_a_bad_request_gets_an_error_and_a_line_in_the_log() {
    let server = Server::start("");
    let head = server.answer_to("HEAD /health HTTP/1.1\r\nHost: x\r\n\r\n");
    assert!(head.starts_with("HTTP/1.1 200") && head.ends_with("\r\n\r\n"), "{head}");
    assert!(server.answer_to("OPTIONS /health HTTP/1.0\r\n\r\n").contains("200 OK"));
    let handshake = server.answer_to(
        "GET / HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n",
    );
    assert!(handshake.starts_with("HTTP/1.1 400"), "{handshake}");
    assert!(server.home.read("log").contains("bad handshake"));
    assert!(server.answer_to("hello\r\n\r\n").starts_with("HTTP/1.1 400"));
}

#[test]
fn a_full_server_still_tells_its_health_and_nothing_else() {
    let server = Server::start("--max-connections 1 --public-url https://example.test/play");
    let _only_guest = server.connect();
    for (path, status) in
        [("/health", 200), ("/play/health", 200), ("/other/health", 503), ("/", 503)]
    {
        assert!(get(&server, path).starts_with(&format!("HTTP/1.1 {status}")), "{path}");
    }
}

#[test]
fn a_close_is_answered_and_the_servers_own_has_a_code() {
    let server = Server::start("");
    let mut leaving = server.connect();
    leaving.socket.close(Some(CloseFrame { code: 1000.into(), reason: "".into() })).unwrap();
    assert_eq!(close_code(&mut leaving), Some(1000));
    let mut wordy = server.connect();
    wordy.send(json!("x".repeat(70_000)));
    assert_eq!(close_code(&mut wordy), Some(1009));
    let mut hasty = server.connect();
    (0..150).for_each(|_| drop(hasty.socket.send("{}".into())));
    assert_eq!(close_code(&mut hasty), Some(1008));
}

#[test]
fn a_host_shows_its_public_link_also_after_a_resume() {
    let home = Home::new();
    for command in ["host --listen 127.0.0.1:0 --public-url https://example.test/play/", "resume"] {
        let mut host = home.spawn(command);
        assert!(read_until(&mut host, "In a browser: ").contains("https://example.test/play/"));
        drop(host.stdin.take());
        host.wait().unwrap();
    }
}

#[test]
fn a_public_url_that_would_make_a_wrong_link_is_refused() {
    for url in [
        "example.test",
        "https://example.test/play?x=1",
        "https://example.test/{x}",
        "https://example.test/health",
    ] {
        Home::new()
            .run(&format!("serve --listen 127.0.0.1:0 --public-url {url}"), "")
            .fails(2, "--public-url");
    }
}

/// The legal moves in a view's `board`, each written as the page would send it.
fn legal_moves(board: &Value) -> Vec<String> {
    let (columns, height) =
        (board["columns"].as_array().unwrap(), board["height"].as_u64().unwrap() as usize);
    let name = |cell: &Value| {
        // `row` counts on through the layers.
        let number = cell.as_u64().unwrap() as usize;
        let (row, column) = (number / columns.len(), number % columns.len());
        let layer = if board["look"] == "layers" {
            format!("/{}", row / height + 1)
        } else {
            String::new()
        };
        format!("{}{}{layer}", columns[column].as_str().unwrap(), row % height + 1)
    };
    let moves = |group: &Value| {
        let [before, after] = ["before", "after"].map(|key| group[key].as_str().unwrap());
        Vec::from_iter(
            group["to"].as_array().unwrap().iter().map(|to| format!("{before}{}{after}", name(to))),
        )
    };
    board["legal"].as_array().unwrap().iter().flat_map(moves).collect()
}

#[test]
fn a_view_has_the_marks_and_just_the_legal_moves_in_every_preset() {
    let server = Server::start("");
    for preset in Rules::preset_names() {
        let mut game = Game::new(Rules::preset(preset).unwrap());
        let mut clients = vec![server.enter(json!({"type": "create", "game": preset})).0];
        while clients.len() < game.rules().players().into() {
            clients.push(server.enter(json!({"type": "join", "room": clients[0].room})).0);
        }
        while let Some(seat) = game.status().turn().filter(|_| game.plies() < 30) {
            let client = &mut clients[seat.index()];
            client.send(json!({"type": "view"}));
            let view = std::iter::repeat_with(|| client.hear())
                .find(|message| message["type"] == "view")
                .unwrap();
            let (mut given, mut legal) = (
                legal_moves(&view["board"]),
                Vec::from_iter(game.legal_moves().iter().map(ToString::to_string)),
            );
            given.sort();
            legal.sort();
            assert_eq!(given, legal, "{preset}");
            let cells = game
                .rules()
                .size()
                .cells()
                .map(|cell| game.mark(cell).map_or('.', |mark| mark.letter()));
            assert_eq!(view["board"]["cells"], String::from_iter(cells));
            // This picks moves that are spread over the board, and the same ones on every run.
            let mv = &legal[game.plies() * 7 % legal.len()];
            assert_eq!(client.play(view["revision"].as_u64().unwrap(), mv)["type"], "moved");
            game.play_list(mv).unwrap();
        }
    }
}
