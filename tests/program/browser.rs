//! Drives a real browser with a phone's screen, through the Chrome DevTools protocol.

use std::io::Write;
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{self, WebSocket};

use crate::PATIENCE;

/// The names under which Chromium is looked for on the `PATH`.
const PROGRAM_NAMES: [&str; 4] = ["chromium", "chromium-browser", "google-chrome", "chrome"];

pub struct Browser {
    process: Child,
    socket: WebSocket<TcpStream>,
    /// The DevTools session of the one tab, or null until the tab is attached.
    session: Value,
    /// How many DevTools calls have been made, which is also the id of the latest.
    calls: u64,
    /// The page's uncaught exceptions, and whatever its content security policy has blocked.
    errors: Vec<String>,
    _profile: TempDir,
}

fn find_program() -> Option<PathBuf> {
    let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH")?));
    let mut candidates =
        PROGRAM_NAMES.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name)));
    env::var_os("CHROME").map(PathBuf::from).or_else(|| candidates.find(|path| path.is_file()))
}

/// Repeats `attempt` until it returns something, or until the time-out.
fn poll_until<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        match attempt() {
            None if started.elapsed() < 2 * PATIENCE => thread::sleep(Duration::from_millis(30)),
            found => return found,
        }
    }
}

impl Browser {
    /// Starts a headless browser that can reach only 127.0.0.1. If the machine has no browser, this
    /// prints that `test` is skipped and returns `None`.
    #[expect(clippy::explicit_write, reason = "`eprintln!` would be captured")]
    pub fn start(test: &str) -> Option<Self> {
        let Some(program) = find_program() else {
            assert!(env::var_os("TICTACTOE_TESTS_NEED_A_BROWSER").is_none(), "there is no browser");
            writeln!(
                std::io::stderr(),
                "SKIPPED {test}: it needs Chromium on the PATH, or named by $CHROME"
            )
            .unwrap();
            return None;
        };
        let (profile, mut command) = (TempDir::new().unwrap(), Command::new(program));
        command.args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--remote-debugging-port=0",
        ]);
        command.args([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--no-proxy-server",
        ]);
        command.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        #[cfg(unix)]
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        let process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();

        // The browser writes its DevTools port and path to this file, on a line each.
        let announced = || {
            fs::read_to_string(profile.path().join("DevToolsActivePort"))
                .ok()
                .filter(|text| text.lines().count() == 2)
        };
        let address = format!(
            "127.0.0.1:{}",
            poll_until(announced).expect("the browser starts").trim().replace('\n', "")
        );
        let stream = TcpStream::connect(address.split('/').next().unwrap()).unwrap();
        stream.set_read_timeout(Some(2 * PATIENCE)).unwrap();
        let socket = tungstenite::client(format!("ws://{address}"), stream).unwrap().0;
        let mut browser = Self {
            process,
            socket,
            session: Value::Null,
            calls: 0,
            errors: Vec::new(),
            _profile: profile,
        };
        let target =
            browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        browser.session = browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}))["sessionId"].take();
        browser.call(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": true}),
        );
        browser.call("Emulation.setTouchEmulationEnabled", json!({"enabled": true}));
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        Some(browser)
    }

    /// Makes a DevTools call and returns its result. Errors that the page reports meanwhile are
    /// collected.
    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        self.socket.send(request.to_string().into()).unwrap();
        loop {
            let mut message: Value =
                serde_json::from_str(self.socket.read().unwrap().to_text().unwrap()).unwrap();
            if message["id"] == self.calls {
                return message["result"].take();
            } else if message["method"] == "Runtime.exceptionThrown"
                || message["params"]["entry"]["source"] == "security"
            {
                self.errors.push(message.to_string());
            }
        }
    }

    /// The value of a JavaScript expression in the page.
    pub fn eval(&mut self, expression: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true}))["result"]["value"].take()
    }

    /// Loads a page afresh, even the one that is open.
    pub fn open(&mut self, url: &str) -> &mut Self {
        self.eval("window.isOld = true");
        self.call("Page.navigate", json!({"url": url}));
        self.wait_until("!window.isOld")
    }

    /// Waits until the JavaScript `condition` is true. Panics if it never is, or if the page has
    /// had an error.
    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) -> &mut Self {
        let became_true = poll_until(|| (self.eval(condition) == true).then_some(())).is_some();
        assert!(
            became_true && self.errors.is_empty(),
            "{condition}: {:?} in {}",
            self.errors.clone(),
            self.eval("document.body.innerText")
        );
        self
    }

    /// Waits until the page's visible text contains `words`.
    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        self.wait_until(&format!("document.body.innerText.includes({})", json!(words)))
    }

    /// Touches the button with this label, or the cell with this name.
    #[track_caller]
    pub fn tap(&mut self, label: &str) -> &mut Self {
        let found = format!(
            "[...(document.querySelector('dialog[open]') ?? document).querySelectorAll('button')]
                .find((button) => button.offsetWidth && (button.dataset.cell ?? button.textContent) === {})",
            json!(label)
        );
        self.wait_until(&format!("!!{found}"))
            .eval(&format!("{found}.scrollIntoView({{block: 'nearest'}})"));
        let point = self.eval(&format!("((box) => ({{x: box.x + box.width / 2, y: box.y + box.height / 2}}))({found}.getBoundingClientRect())"));
        self.eval("window.taps = 0; addEventListener('click', () => taps++, {once: true})");
        self.call(
            "Input.dispatchTouchEvent",
            json!({"type": "touchStart", "touchPoints": [point]}),
        );
        self.call("Input.dispatchTouchEvent", json!({"type": "touchEnd", "touchPoints": []}));
        self.wait_until("window.taps !== 0")
    }

    /// Replaces the text of the input field with this id.
    pub fn type_into(&mut self, id: &str, text: &str) -> &mut Self {
        self.eval(&format!("document.getElementById('{id}').select()"));
        self.call("Input.insertText", json!({"text": text}));
        self
    }

    pub fn press(&mut self, key: &str) -> &mut Self {
        let text = if key == "Enter" { "\r" } else { "" };
        self.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key, "text": text}));
        self.call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": key}));
        self
    }
}

impl Drop for Browser {
    /// Asks the browser to close before killing it, since only then does it end its child
    /// processes.
    fn drop(&mut self) {
        let _ = self.socket.send(json!({"id": 0, "method": "Browser.close"}).to_string().into());
        poll_until(|| self.process.try_wait().ok().flatten());
        let _ = self.process.kill();
    }
}
