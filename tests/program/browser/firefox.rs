//! Drives Firefox, through WebDriver BiDi.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::remote::{Remote, find_program};
use super::{Driver, Key, SCREEN};

/// These keep the browser from reaching anything but 127.0.0.1, and from trying to.
const OFFLINE_PREFERENCES: &str = r#"
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("app.normandy.enabled", false);
user_pref("app.update.disabledForTesting", true);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.region.network.url", "");
user_pref("browser.safebrowsing.malware.enabled", false);
user_pref("browser.safebrowsing.phishing.enabled", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("dom.push.connection.enabled", false);
user_pref("extensions.systemAddon.update.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("toolkit.telemetry.enabled", false);
user_pref("toolkit.telemetry.unified", false);
"#;

pub struct Firefox {
    remote: Remote,
    /// The id of the one tab.
    context: Value,
}

impl Firefox {
    /// Starts the browser, if the machine has it.
    pub fn start() -> Option<Self> {
        let mut command = Command::new(find_program("FIREFOX", &["firefox-esr", "firefox"])?);
        let profile = TempDir::new().unwrap();
        fs::write(profile.path().join("user.js"), OFFLINE_PREFERENCES).unwrap();
        command.args(["--headless", "--no-remote", "--remote-debugging-port=0", "--profile"]);
        command.arg(profile.path()).env("MOZ_CRASHREPORTER_DISABLE", "1");
        let address = |text: &str| {
            let server: Value = serde_json::from_str(text).ok()?;
            Some(format!("127.0.0.1:{}/session", server["ws_port"]))
        };
        let remote =
            Remote::launch(command, profile, "WebDriverBiDiServer.json", address, "browser.close");

        let mut browser = Self { remote, context: Value::Null };
        browser.call("session.new", json!({"capabilities": {}}));
        browser.call("session.subscribe", json!({"events": ["log.entryAdded"]}));
        let tab = browser.call("browsingContext.create", json!({"type": "tab"}))["context"].take();
        let viewport = json!({"width": SCREEN.0, "height": SCREEN.1});
        browser.call("browsingContext.setViewport", json!({"context": tab, "viewport": viewport}));
        browser.context = tab;
        Some(browser)
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.remote.call(json!({"method": method, "params": params}))
    }

    /// Carries out the actions of one source of input: a finger or a keyboard.
    fn perform(&mut self, source: Value) {
        self.call("input.performActions", json!({"context": self.context, "actions": [source]}));
    }
}

impl Driver for Firefox {
    fn run_before_each_page(&mut self, script: &str) {
        let function = format!("() => {{ {script} }}");
        self.call("script.addPreloadScript", json!({"functionDeclaration": function}));
    }

    fn navigate(&mut self, url: &str) {
        self.call("browsingContext.navigate", json!({"context": self.context, "url": url}));
    }

    fn eval(&mut self, expression: &str) -> Value {
        let target = json!({"context": self.context});
        let params = json!({"expression": expression, "target": target, "awaitPromise": false});
        self.call("script.evaluate", params)["result"]["value"].take()
    }

    fn touch(&mut self, x: i64, y: i64) {
        self.perform(json!({
            "type": "pointer",
            "id": "finger",
            "parameters": {"pointerType": "touch"},
            "actions": [
                {"type": "pointerMove", "x": x, "y": y},
                {"type": "pointerDown", "button": 0},
                {"type": "pointerUp", "button": 0},
            ],
        }));
    }

    fn type_text(&mut self, text: &str) {
        let stroke = |key| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let actions = Vec::from_iter(text.chars().flat_map(stroke));
        self.perform(json!({"type": "key", "id": "keyboard", "actions": actions}));
    }

    fn press(&mut self, key: Key) {
        // WebDriver stands for these keys by characters from Unicode's private use area.
        self.type_text(match key {
            Key::Enter => "\u{e006}",
            Key::Escape => "\u{e00c}",
            Key::ArrowLeft => "\u{e012}",
            Key::ArrowUp => "\u{e013}",
            Key::ArrowRight => "\u{e014}",
            Key::ArrowDown => "\u{e015}",
        });
    }

    fn errors(&self) -> Vec<&Value> {
        // A socket that can't connect is logged as an error too, but has no stack trace.
        let is_error = |event: &&Value| {
            event["params"]["type"] == "javascript" && event["params"]["stackTrace"].is_object()
        };
        self.remote.events.iter().filter(is_error).collect()
    }
}
