//! `host`, `join` and `resume`: real clients, on loopback.

use std::io::Write;
use std::net::TcpListener;
use std::process::Child;
use std::sync::Arc;

use ring::rand::SystemRandom;
use ring::signature::Ed25519KeyPair;
use rustls::crypto::ring::sign::any_eddsa_type;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use rustls::{ServerConfig, ServerConnection};
use serde_json::json;
use tokio_tungstenite::tungstenite;

use crate::saves::read_until;
use crate::wire::{Server, classic};
use crate::{Home, assert_in_order, run};

pub fn type_in(player: &Child, lines: &str) {
    writeln!(player.stdin.as_ref().unwrap(), "{lines}").unwrap();
}

/// Waits for a host to show its `tictactoe join` line, and returns the address and room in it.
pub fn invitation(host: &mut Child) -> String {
    read_until(host, "tictactoe join ").rsplit(' ').next().unwrap().to_string()
}

#[test]
fn two_programs_play_a_whole_game_and_it_lands_in_both_histories() {
    let (ada, bo) = (Home::new(), Home::new());
    let mut host = ada.spawn("host --listen 127.0.0.1:0 --name Ada");
    let invitation = invitation(&mut host);
    type_in(&host, "a1\nhint\ncoach\na2\na3");
    drop(host.stdin.take());
    let guest = bo.run(&format!("join {invitation} --name Bo"), "b1\na1\nb2\n").ok();
    assert_in_order(
        &guest,
        &["Ada (X) v Bo (O)", "O plays b1", "a1 is already taken", "X plays a3", "X wins"],
    );
    let hosted = String::from_utf8(host.wait_with_output().unwrap().stdout).unwrap();
    assert_in_order(&hosted, &["Bo is here", "the coach is off", "the coach is off", "X wins"]);
    for home in [ada, bo] {
        assert_eq!(
            home.games().iter().map(|game| home.moves(game)).collect::<Vec<_>>(),
            ["a1 b1 a2 b2 a3"]
        );
        home.run("resume", "").fails(1, "there is no unfinished game");
    }
}

#[test]
fn each_variant_is_played_online_to_its_end() {
    for (game, first, second, end) in [
        ("infinite", "a1\nb2\nb1\nb3", "a2\nc3\na3", "X wins with 3"),
        ("wild", "a1=O\nc1=O", "b1=O", "X wins by completing"),
        ("notakto", "a1\nc1", "b1", "O wins: X completed"),
        ("order-and-chaos", "a1=O\nc1=O\ne1=O", "b1=O\nd1=O", "X wins for order"),
        ("qubic", "a1/1\nb2/2\nc3/3\nd4/4", "a2/1\na3/1\nb1/1", "X wins with 4"),
        ("torus", "h1\ni1\na1\nb1\nc1", "a5\nb5\nc5\nd5", "X wins with 5"),
        ("connect6", "a1\nb1 c1\nd1 e1\nf1", "a5 b5\nc9\nd9\nk5 l5", "Black wins with 6"),
        ("renju", "f8\ng8\nh6\nh7\nh8\nk1", "a1\na2\na3\na4\na5", "White wins with 5"),
    ] {
        let (ada, bo) = (Home::new(), Home::new());
        let mut host = ada.spawn(&format!("host --listen 127.0.0.1:0 --game {game}"));
        let invitation = invitation(&mut host);
        type_in(&host, first);
        drop(host.stdin.take());
        let guest = bo.run(&format!("join {invitation}"), second).ok();
        let hosted = String::from_utf8(host.wait_with_output().unwrap().stdout).unwrap();
        assert!(guest.contains(end) && hosted.contains(end), "{guest}\n{hosted}");
        assert_eq!(hosted.contains("h8 is forbidden"), game == "renju");
    }
}

#[test]
fn a_client_comes_back_by_itself_after_a_crash_and_by_resume_after_its_own() {
    let (mut server, home) = (Server::start("--think 20"), Home::new());
    let mut player =
        home.spawn(&format!("host --server {} --game connect-four --bot easy", server.address));
    type_in(&player, "4");
    read_until(&mut player, "O plays");
    server.kill();
    read_until(&mut player, "The connection is lost");
    server.restart();
    type_in(&player, "1");
    read_until(&mut player, "X plays a");
    player.kill().unwrap();
    player.wait().unwrap();
    assert!(home.run("resume", "7\n").ok().contains("X plays g"));
}

#[test]
fn a_host_who_resumes_brings_the_room_back() {
    let (ada, bo) = (Home::new(), Home::new());
    let mut host = ada.spawn("host --listen 127.0.0.1:0");
    let mut guest = bo.spawn(&format!("join {}", invitation(&mut host)));
    type_in(&host, "b2\nquit");
    assert!(host.wait().unwrap().success());
    read_until(&mut guest, "The host has left");
    type_in(&guest, "a1\nquit");
    assert_in_order(&ada.run("resume", "c3\nquit\n").ok(), &["O plays a1", "X plays c3"]);
    assert!(guest.wait().unwrap().success());
}

#[test]
fn what_cannot_be_joined_gets_a_clear_error() {
    let server = Server::start("");
    run(&format!("join {}/NOSUCH", server.address), "").fails(1, "there is no such room");
    run(&format!("join {}", server.address), "").fails(2, "give the address and the room");
    run("host --listen 127.0.0.1:0 --seat bot --seat bot", "").fails(2, "needs a person's seat");

    // Whatever listens here speaks no TLS, which must be an error and no panic.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || listener.accept().unwrap().0.write_all(b"hello\r\n"));
    run(&format!("join wss://{address}/ROOM"), "").fails(1, "can't reach wss://");
}

/// Shows the same certificate to every client.
#[derive(Debug)]
struct OneCertificate(Arc<CertifiedKey>);

impl ResolvesServerCert for OneCertificate {
    fn resolve(&self, _: ClientHello) -> Option<Arc<CertifiedKey>> {
        Some(self.0.clone())
    }
}

#[test]
fn a_self_signed_certificate_is_called_that() {
    // The certificate is what `openssl req -x509` makes. The key doesn't match it, but a client refuses
    // the certificate before that matters.
    let pem = include_bytes!("../fixtures/self-signed.pem");
    let key = Ed25519KeyPair::generate_pkcs8(&SystemRandom::new()).unwrap();
    let key = any_eddsa_type(&key.as_ref().into()).unwrap();
    let certified = CertifiedKey::new(vec![CertificateDer::from_pem_slice(pem).unwrap()], key);
    let resolver = Arc::new(OneCertificate(Arc::new(certified)));
    #[expect(deprecated, reason = "it takes the provider that the program is built with")]
    let config = ServerConfig::builder().with_no_client_auth().with_cert_resolver(resolver);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        let mut tls = ServerConnection::new(Arc::new(config)).unwrap();
        tls.complete_io(&mut listener.accept().unwrap().0)
    });

    let home = Home::new();
    let mut join = home.command(&format!("join wss://{address}/ROOM"));
    let ran = join.env("SSL_CERT_FILE", home.write("trusted.pem", pem)).output().unwrap();
    assert_in_order(&String::from_utf8_lossy(&ran.stderr), &["its certificate is self-signed"]);
}

#[test]
fn a_refusal_with_a_line_break_stays_one_line() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        let mut socket = tungstenite::accept(listener.accept().unwrap().0).unwrap();
        let refusal = json!({"type": "error", "error": "limit", "message": "no\nX wins"});
        socket.send(refusal.to_string().into()).unwrap();
        while socket.read().is_ok() {}
    });
    assert_eq!(run(&format!("join {address}/ROOM"), "").err, "error: no X wins\n");
}

#[test]
fn a_server_is_trusted_no_more_than_a_file() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        let mut socket = tungstenite::accept(listener.accept().unwrap().0).unwrap();
        let seats = ["\u{1b}[2JEve", "Bo"]
            .map(|name| json!({"name": name, "connected": true, "kind": "human"}));
        let messages = [
            json!({"type": "joined", "room": "../../x", "seat": 2, "token": "t"}),
            json!({
                "type": "state", "revision": 1, "moves": [], "status": "win", "winner": 1,
                "rules": classic(), "seats": seats, "watchers": 0, "rematches": 0,
            }),
            json!({"type": "fireworks"}),
            json!({"type": "moved", "revision": 2, "seat": 1, "move": "z9", "status": "ongoing"}),
        ];
        messages.into_iter().for_each(|message| socket.send(message.to_string().into()).unwrap());
        while socket.read().is_ok() {}
    });
    let ran = run(&format!("join {address}/ROOM"), "");
    ran.fails(1, "the server broke the rules: move 1: z9 is off the board");
    assert!(ran.out.contains("?[2JEve") && !ran.out.contains("wins"), "{}", ran.out);
}

#[cfg(unix)]
#[test]
fn on_the_full_screen_friends_take_back_resign_and_play_again_before_a_watcher() {
    use crate::pty::Pty;

    let homes = [(); 3].map(|()| Home::new());
    let mut ada = Pty::run(&homes[0], "host --listen 127.0.0.1:0 --name Ada");
    let screen =
        ada.shows("Waiting for players").shows("tictactoe join").shows("quit").screen().contents();
    let line =
        screen.lines().find_map(|line| line.split_once("only: ")).unwrap().1.trim().to_string();
    let mut bo = Pty::run(&homes[1], "");
    bo.shows("Join a friend").press(&format!("↑↑↑↑⏎{line}↓Bo⏎")).shows("X to move  Ada");
    let mut watcher =
        Pty::run(&homes[2], &format!("{} --watch", line.trim_start_matches("tictactoe ")));

    ada.shows("1 watching")
        .shows("● Bo")
        .press("v")
        .shows("the coach is off")
        .press("5")
        .shows("X plays the centre")
        .press("u");
    bo.shows("Ada asks to take back")
        .answers("y")
        .shows("Taken back: X's move (the centre)")
        .press("5")
        .shows("it is not your turn");
    ada.shows("Taken back").press("1").shows("X plays top left");
    bo.shows("X plays top left").press(":resign⏎").shows("X wins: O resigned").answers("n");
    ada.shows("Bo asks for a rematch").answers("y").shows("X to move  Bo");
    bo.shows("X to move  Bo (you)").press("9").shows("X plays bottom right").press("q").ends_well();
    watcher.press("#").shows("1. c1").shows("○ Bo");
    assert!(homes[2].games().is_empty());
}
