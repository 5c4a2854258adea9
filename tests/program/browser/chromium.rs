//! Drives Chromium, through the Chrome DevTools protocol.

use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::remote::{Remote, find_program};
use super::{Driver, Key, SCREEN};

/// These keep the browser from reaching anything but 127.0.0.1, and from trying to.
const OFFLINE_FLAGS: [&str; 9] = [
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--metrics-recording-only",
    "--no-proxy-server",
];

pub struct Chromium {
    remote: Remote,
    /// The DevTools session of the one tab.
    session: Value,
}

impl Chromium {
    /// Starts the browser, if the machine has it.
    pub fn start() -> Option<Self> {
        let names = ["chromium", "chromium-browser", "google-chrome", "chrome"];
        let mut command = Command::new(find_program("CHROME", &names)?);
        let profile = TempDir::new().unwrap();
        command.args([
            "--headless",
            "--disable-gpu",
            "--no-first-run",
            "--remote-debugging-port=0",
        ]);
        command.args(OFFLINE_FLAGS).arg(format!("--user-data-dir={}", profile.path().display()));
        #[cfg(unix)]
        command.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        // The file has the port on one line, and the path on the next.
        let address = |text: &str| {
            text.split_once('\n').map(|(port, path)| format!("127.0.0.1:{port}{path}"))
        };
        let mut remote =
            Remote::launch(command, profile, "DevToolsActivePort", address, "Browser.close");

        let mut call = |method, params| remote.call(json!({"method": method, "params": params}));
        let tab = call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let attached = call("Target.attachToTarget", json!({"targetId": tab, "flatten": true}));
        let mut browser = Self { remote, session: attached["sessionId"].clone() };
        let (width, height) = SCREEN;
        browser.call(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": true}),
        );
        browser.call("Emulation.setTouchEmulationEnabled", json!({"enabled": true}));
        for domain in ["Runtime", "Log", "Page"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        Some(browser)
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.remote.call(json!({"method": method, "params": params, "sessionId": self.session}))
    }
}

impl Driver for Chromium {
    fn run_before_each_page(&mut self, script: &str) {
        self.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": script}));
    }

    fn navigate(&mut self, url: &str) {
        self.call("Page.navigate", json!({"url": url}));
    }

    fn eval(&mut self, expression: &str) -> Value {
        let params = json!({"expression": expression, "returnByValue": true});
        self.call("Runtime.evaluate", params)["result"]["value"].take()
    }

    fn touch(&mut self, x: i64, y: i64) {
        for (kind, points) in [("touchStart", json!([{"x": x, "y": y}])), ("touchEnd", json!([]))] {
            self.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
        }
    }

    fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }

    fn press(&mut self, key: Key) {
        let (name, text) = (format!("{key:?}"), if key == Key::Enter { "\r" } else { "" });
        self.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": name, "text": text}));
        self.call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": name}));
    }

    fn errors(&self) -> Vec<&Value> {
        let is_error = |event: &&Value| {
            event["method"] == "Runtime.exceptionThrown"
                || event["params"]["entry"]["source"] == "security"
        };
        self.remote.events.iter().filter(is_error).collect()
    }
}
