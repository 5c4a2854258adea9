//! A browser's process, and the WebSocket by which it is controlled. Chromium's DevTools protocol
//! and Firefox's WebDriver BiDi both make numbered calls in JSON, and report events between them.

use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{self, WebSocket};

use crate::PATIENCE;

pub struct Remote {
    process: Child,
    socket: WebSocket<TcpStream>,
    /// How many calls have been made, which is also the id of the latest.
    calls: u64,
    /// The events that have come while a call was waiting for its result.
    pub events: Vec<Value>,
    /// The call that ends the browser.
    close_method: &'static str,
    _profile: TempDir,
}

/// The program that the environment's `variable` names, or else the first of `names` on the `PATH`.
pub fn find_program(variable: &str, names: &[&str]) -> Option<PathBuf> {
    let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH")?));
    let mut candidates =
        names.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    env::var_os(variable).map(PathBuf::from).or_else(|| candidates.find(|path| path.is_file()))
}

/// Repeats `attempt` until it returns something, or until the time-out.
pub fn poll_until<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        match attempt() {
            None if started.elapsed() < 2 * PATIENCE => thread::sleep(Duration::from_millis(30)),
            found => return found,
        }
    }
}

impl Remote {
    /// Runs `command`, and connects to the browser. That writes the file `port_file` in its
    /// `profile`, from which `read_address` gets `127.0.0.1:PORT/PATH` once the file is complete.
    pub fn launch(
        mut command: Command,
        profile: TempDir,
        port_file: &str,
        read_address: fn(&str) -> Option<String>,
        close_method: &'static str,
    ) -> Self {
        command.env("HOME", profile.path()).stdout(Stdio::null()).stderr(Stdio::null());
        let process = command.spawn().unwrap();
        let announced = |path: &Path| read_address(&fs::read_to_string(path).ok()?);
        let address =
            poll_until(|| announced(&profile.path().join(port_file))).expect("the browser starts");
        let stream = TcpStream::connect(address.split('/').next().unwrap()).unwrap();
        stream.set_read_timeout(Some(2 * PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        let socket = tungstenite::client(format!("ws://{address}"), stream).unwrap().0;
        Self { process, socket, calls: 0, events: Vec::new(), close_method, _profile: profile }
    }

    /// Sends a `request` that has a `method` and `params`. Returns the result, or null if the call
    /// fails, as one may while a page is being left.
    pub fn call(&mut self, mut request: Value) -> Value {
        self.calls += 1;
        request["id"] = self.calls.into();
        self.socket.send(request.to_string().into()).unwrap();
        loop {
            let mut message: Value =
                serde_json::from_str(self.socket.read().unwrap().to_text().unwrap()).unwrap();
            if message["id"] == self.calls {
                return message["result"].take();
            }
            self.events.push(message);
        }
    }
}

impl Drop for Remote {
    /// Asks the browser to close before killing it, since only then does it end its child
    /// processes.
    fn drop(&mut self) {
        let request = json!({"id": 0, "method": self.close_method, "params": {}});
        let _ = self.socket.send(request.to_string().into());
        poll_until(|| self.process.try_wait().ok().flatten());
        let _ = self.process.kill();
    }
}
