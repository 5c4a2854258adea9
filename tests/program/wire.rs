//! A real server on loopback, and clients that speak its wire format.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};
use tictactoe::Cell;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::saves::read_until;
use crate::{Home, PATIENCE};

/// The rule file of plain tic-tac-toe.
pub fn classic() -> Value {
    json!({"size": 3, "win": {"line": 3}})
}

/// Moves that fill a 99×99 board row by row, so that the two seats' marks are chequered.
pub fn chequered(plies: usize) -> Vec<String> {
    (0..plies).map(|ply| Cell::new((ply % 99) as u8, (ply / 99) as u8).to_string()).collect()
}

/// A `tictactoe serve` process, which is killed when this is dropped.
pub struct Server {
    pub home: Home,
    pub process: Child,
    pub address: String,
    pub flags: String,
}

impl Server {
    pub fn start(flags: &str) -> Self {
        let home = Home::new();
        let (process, address) = launch(&home, "127.0.0.1:0", flags);
        Self { home, process, address, flags: flags.into() }
    }

    pub fn kill(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }

    /// Starts a killed server again, on the same address and the same store.
    pub fn restart(&mut self) {
        self.process = launch(&self.home, &self.address, &self.flags).0;
    }

    pub fn connect(&self) -> Client {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        Client {
            socket: tungstenite::client(format!("ws://{}/", self.address), stream).unwrap().0,
            room: Value::Null,
            token: Value::Null,
        }
    }

    /// Sends a raw HTTP request, and returns the whole response.
    pub fn answer_to(&self, request: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), String::new());
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    pub fn health(&self) -> String {
        self.answer_to("GET /health HTTP/1.1\r\nHost: x\r\n\r\n")
    }

    /// Sends a `create` or a `join` that must succeed. Returns the client, and the `state` that it gets.
    pub fn enter(&self, greeting: Value) -> (Client, Value) {
        let mut client = self.connect();
        let joined = client.ask(greeting);
        assert_eq!(joined["type"], "joined", "{joined}");
        (client.room, client.token) = (joined["room"].clone(), joined["token"].clone());
        let state = client.hear();
        (client, state)
    }

    /// The clients of X and O, in a full room with these rules.
    pub fn pair(&self, rules: Value) -> [Client; 2] {
        let (mut x, _) =
            self.enter(json!({"type": "create", "protocol": 1, "rules": rules, "name": "Ada"}));
        let (o, state) =
            self.enter(json!({"type": "join", "protocol": 1, "room": x.room, "name": "Bo"}));
        assert_eq!(
            (&x.hear()["status"], &state["status"], &state["revision"]),
            (&json!("ongoing"), &json!("ongoing"), &json!(1))
        );
        [x, o]
    }

    /// Takes `client`'s seat on a new connection. Returns the new client, and the `state` that it gets.
    pub fn rejoin(&self, client: &Client) -> (Client, Value) {
        self.enter(
            json!({"type": "join", "protocol": 1, "room": client.room, "token": client.token}),
        )
    }
}

/// Starts the server. Returns its process, and the address that it listens on.
fn launch(home: &Home, address: &str, flags: &str) -> (Child, String) {
    let log = std::fs::File::create(home.path().join("log")).unwrap();
    let mut command = home.command(&format!("serve --verbose --listen {address} {flags}"));
    let mut process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
    let address = read_until(&mut process, "listening on").replace("listening on ", "");
    (process, address)
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

pub struct Client {
    pub socket: WebSocket<TcpStream>,
    /// The `room` and the `token` of its `joined` message. They are null until it has had one.
    pub room: Value,
    pub token: Value,
}

impl Client {
    pub fn send(&mut self, message: Value) {
        self.socket.send(message.to_string().into()).unwrap();
    }

    /// The next message of any type, or nothing if the connection has ended.
    pub fn next(&mut self) -> Option<Value> {
        loop {
            match self.socket.read() {
                Ok(Message::Text(text)) => return serde_json::from_str(&text).ok(),
                Ok(_) => {}
                Err(tungstenite::Error::Io(error))
                    if error.kind() == std::io::ErrorKind::WouldBlock =>
                {
                    panic!("the server is silent")
                }
                Err(_) => return None,
            }
        }
    }

    /// The next message other than `presence`.
    pub fn hear(&mut self) -> Value {
        std::iter::from_fn(|| self.next())
            .find(|message| message["type"] != "presence")
            .expect("the connection has ended")
    }

    /// Sends a message, and returns the next message other than `presence`.
    pub fn ask(&mut self, message: Value) -> Value {
        self.send(message);
        self.hear()
    }

    pub fn play(&mut self, revision: u64, cell: &str) -> Value {
        self.ask(json!({"type": "move", "revision": revision, "move": cell}))
    }
}
