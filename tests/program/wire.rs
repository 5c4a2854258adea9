//! A real server on loopback, and clients that speak its wire format.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Instant;

use serde_json::{Value, json};
use tictactoe::Cell;
use tokio_tungstenite::tungstenite::{self, ClientRequestBuilder, Message, WebSocket};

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
        Client::connect(&self.address)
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

    /// Does what [`Client::enter`] does, on a new connection.
    pub fn enter(&self, greeting: Value) -> (Client, Value) {
        self.connect().enter(greeting)
    }

    /// The clients of X and O, in a full room with these rules.
    pub fn pair(&self, rules: Value) -> [Client; 2] {
        self.pair_with(json!({"rules": rules}))
    }

    /// The clients of X and O, in a full room. `keys` are those of the `create` that makes it.
    pub fn pair_with(&self, mut keys: Value) -> [Client; 2] {
        (keys["type"], keys["protocol"], keys["name"]) = ("create".into(), 1.into(), "Ada".into());
        let (mut x, _) = self.enter(keys);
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
    pub fn connect(address: &str) -> Self {
        Self::connect_with(address, &[])
    }

    /// Connects with these further headers in the handshake, as a proxy does.
    pub fn connect_with(address: &str, headers: &[(&str, &str)]) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        let request = ClientRequestBuilder::new(format!("ws://{address}/").parse().unwrap());
        let request = headers
            .iter()
            .fold(request, |request, &(name, value)| request.with_header(name, value));
        let socket = tungstenite::client(request, stream).unwrap().0;
        Self { socket, room: Value::Null, token: Value::Null }
    }

    /// Sends a `create` or a `join` that must succeed. Returns the client, and the `state` that it gets.
    pub fn enter(mut self, greeting: Value) -> (Self, Value) {
        let joined = self.ask(greeting);
        assert_eq!(joined["type"], "joined", "{joined}");
        (self.room, self.token) = (joined["room"].clone(), joined["token"].clone());
        let state = self.hear();
        (self, state)
    }

    pub fn send(&mut self, message: Value) {
        self.socket.send(message.to_string().into()).unwrap();
    }

    /// The next message of any type, or nothing if the connection has ended.
    pub fn next(&mut self) -> Option<Value> {
        let started = Instant::now();
        loop {
            // The server's pings keep the socket from ever timing out.
            assert!(started.elapsed() < PATIENCE, "the server is silent");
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

    /// The next message other than `presence` and `ended`.
    pub fn hear(&mut self) -> Value {
        self.wait_for(|message| message["type"] != "presence" && message["type"] != "ended")
    }

    /// The next message of this type.
    pub fn hear_of(&mut self, kind: &str) -> Value {
        self.wait_for(|message| message["type"] == kind)
    }

    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        std::iter::from_fn(|| self.next()).find(is_wanted).expect("the connection has ended")
    }

    /// Sends a message, and returns what [`Self::hear`] does.
    pub fn ask(&mut self, message: Value) -> Value {
        self.send(message);
        self.hear()
    }

    pub fn play(&mut self, revision: u64, cell: &str) -> Value {
        self.ask(json!({"type": "move", "revision": revision, "move": cell}))
    }
}
