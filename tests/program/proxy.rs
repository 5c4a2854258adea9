//! The manual's example of a proxy, in a real nginx.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command};

use serde_json::json;

use crate::pty::eventually;
use crate::wire::{Client, Server};

/// An nginx in one process, which is killed when this is dropped.
struct Nginx(Child);

impl Drop for Nginx {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

/// The manual's example, without TLS, for a proxy at `address` in front of `server`.
fn configuration(address: &str, server: &Server) -> String {
    let (_, from_example) =
        include_str!("../../docs/reference/server.md").split_once("```nginx").unwrap();
    let example = from_example.split("```").next().unwrap();
    let lines = example.lines().filter(|line| !line.contains("ssl_certificate"));
    let example = Vec::from_iter(lines).join("\n");
    let example = example.replace("443 ssl", address).replace("127.0.0.1:7878", &server.address);
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
    let folders = String::from_iter(folders.map(|name| format!("{name}_temp_path {name};")));
    format!(
        "daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
        http {{ access_log off; {folders} {example} }}"
    )
}

#[test]
fn a_classroom_at_one_address_gets_in_through_the_manuals_nginx() {
    let server = Server::start("");
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let file = server.home.write("nginx.conf", configuration(&address, &server));
    let started =
        Command::new("nginx").arg("-p").arg(server.home.path()).arg("-c").arg(file).spawn();
    let Ok(_nginx) = started.map(Nginx) else {
        return crate::skip("nginx on the PATH");
    };
    assert!(eventually(|| TcpStream::connect(&address).is_ok()));

    let fetch = || {
        let mut stream = TcpStream::connect(&address).unwrap();
        stream.write_all(b"GET /page.js HTTP/1.0\r\n\r\n").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    };
    let pupil = |_| {
        // The page has about this many files.
        (0..16).for_each(|_| fetch());
        Client::connect(&address).enter(json!({"type": "create"}))
    };
    assert_eq!((0..32).map(pupil).collect::<Vec<_>>().len(), 32);
}
