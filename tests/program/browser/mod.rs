//! Works a real browser as a person with a small phone does: by taps and keys, reading what shows.

mod chromium;
mod firefox;
mod remote;

use std::time::Duration;

use serde_json::{Value, json};

use chromium::Chromium;
use firefox::Firefox;
use remote::poll_until;

/// The window's width and height, which are those of the smallest phones.
const SCREEN: (u32, u32) = (320, 568);

/// These are named as in a `KeyboardEvent`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Enter,
    Escape,
    ArrowLeft,
    ArrowUp,
    ArrowRight,
    ArrowDown,
}

/// What each browser does through a protocol of its own.
trait Driver {
    fn run_before_each_page(&mut self, script: &str);
    fn navigate(&mut self, url: &str);
    /// The value of a JavaScript expression, which must be a string, a number or a boolean.
    fn eval(&mut self, expression: &str) -> Value;
    fn touch(&mut self, x: i64, y: i64);
    fn type_text(&mut self, text: &str);
    fn press(&mut self, key: Key);
    /// The page's uncaught exceptions, and in Chromium whatever its security policy has blocked.
    fn errors(&self) -> Vec<&Value>;
}

/// A point in the window.
#[derive(Clone, Copy)]
pub struct Spot(i64, i64);

pub struct Browser(Box<dyn Driver>);

/// The JavaScript for the visible button with this label, or the cell with this name.
fn button(label: &str) -> String {
    format!(
        "[...(document.querySelector('dialog[open]') ?? document).querySelectorAll('button')]
            .find((button) => button.offsetWidth && (button.dataset.cell ?? button.textContent) === {})",
        json!(label)
    )
}

/// Starting a browser. It is headless, and can reach only 127.0.0.1.
impl Browser {
    /// If the machine has no Chromium, this prints that the test is skipped and returns `None`.
    pub fn chromium() -> Option<Self> {
        Self::driven_by(Chromium::start(), "Chromium on the PATH, or named by $CHROME")
    }

    /// If the machine has no Firefox, this prints that the test is skipped and returns `None`.
    pub fn firefox() -> Option<Self> {
        Self::driven_by(Firefox::start(), "Firefox on the PATH, or named by $FIREFOX")
    }

    fn driven_by(driver: Option<impl Driver + 'static>, needed: &str) -> Option<Self> {
        let Some(mut driver) = driver else {
            crate::skip(needed);
            return None;
        };
        // The block keeps the script's names apart from the page's.
        driver.run_before_each_page(concat!("{", include_str!("probe.js"), "}"));
        Some(Self(Box::new(driver)))
    }
}

/// Reading the page.
impl Browser {
    /// Loads a page afresh, even the one that is open.
    pub fn open(&mut self, url: &str) -> &mut Self {
        self.eval("window.isOld = true");
        self.0.navigate(url);
        self.wait_until("!window.isOld")
    }

    /// The value of a JavaScript expression, which must be a string, a number or a boolean.
    pub fn eval(&mut self, expression: &str) -> Value {
        self.0.eval(expression)
    }

    /// Waits until the JavaScript `condition` is true. Panics if it never is, or if the page has
    /// had an error.
    #[track_caller]
    pub fn wait_until(&mut self, condition: &str) -> &mut Self {
        let became_true = poll_until(|| (self.eval(condition) == true).then_some(())).is_some();
        if !became_true || !self.0.errors().is_empty() {
            let text = self.eval("document.body.innerText");
            panic!("{condition}: {:?} in {text}", self.0.errors());
        }
        self
    }

    /// Waits until the page's visible text contains `words`.
    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        self.wait_until(&format!("document.body.innerText.includes({})", json!(words)))
    }

    /// Waits until the page's visible text doesn't contain `words`.
    #[track_caller]
    pub fn lacks(&mut self, words: &str) -> &mut Self {
        self.wait_until(&format!("!document.body.innerText.includes({})", json!(words)))
    }

    /// Waits until the button with this label, or the cell with this name, has the focus.
    #[track_caller]
    pub fn has_focus_on(&mut self, label: &str) -> &mut Self {
        self.wait_until(&format!("document.activeElement === {}", button(label)))
    }

    /// Waits until the whole of a button is in the window, without scrolling.
    #[track_caller]
    pub fn has_in_view(&mut self, label: &str) -> &mut Self {
        let bottom = format!("{}?.getBoundingClientRect().bottom", button(label));
        self.wait_until(&format!("scrollY === 0 && {bottom} <= innerHeight"))
    }

    /// How many WebSockets the page has opened, or tried to.
    pub fn sockets(&mut self) -> u64 {
        self.eval("probe.sockets").as_u64().unwrap()
    }
}

/// The page's time, which `probe.js` makes up.
impl Browser {
    /// Lets a second pass. From then on, all taps come in the same instant.
    pub fn stop_clock(&mut self) -> &mut Self {
        self.run("probe.stopClock()")
    }

    /// Has each tap come after a second's thought, as it does at first.
    pub fn start_clock(&mut self) -> &mut Self {
        self.run("probe.startClock()")
    }

    /// Keeps the page from sending a heartbeat, timing out, or trying to connect again.
    pub fn hold_timers(&mut self) -> &mut Self {
        self.run("probe.holdTimers()")
    }

    /// Lets `time` pass at once for the timers that are held.
    pub fn run_timers_for(&mut self, time: Duration) -> &mut Self {
        self.run(&format!("probe.runTimersFor({})", time.as_millis()))
    }

    pub fn release_timers(&mut self) -> &mut Self {
        self.run("probe.releaseTimers()")
    }

    /// Runs a script, and panics if it throws.
    fn run(&mut self, script: &str) -> &mut Self {
        assert_eq!(self.eval(&format!("{{ {script}; true }}")), true, "{script}");
        self
    }
}

/// Acting on the page.
impl Browser {
    /// Waits for the button with this label, or the cell with this name, and returns its middle.
    #[track_caller]
    pub fn find(&mut self, label: &str) -> Spot {
        let button = button(label);
        self.wait_until(&format!("!!{button}"));
        let middle = self.eval(&format!(
            "{button}.scrollIntoView({{block: 'nearest'}});
            ((box) => `${{Math.round(box.x + box.width / 2)}} ${{Math.round(box.y + box.height / 2)}}`)
                ({button}.getBoundingClientRect())"
        ));
        let (x, y) = middle.as_str().and_then(|text| text.split_once(' ')).unwrap();
        Spot(x.parse().unwrap(), y.parse().unwrap())
    }

    /// Touches whatever is at `spot`.
    #[track_caller]
    pub fn touch(&mut self, Spot(x, y): Spot) -> &mut Self {
        self.eval("probe.clicks = 0; window.isTouched = true");
        self.0.touch(x, y);
        // The touch may lead to another page.
        self.wait_until("!window.isTouched || probe.clicks > 0")
    }

    /// Touches the button with this label, or the cell with this name.
    #[track_caller]
    pub fn tap(&mut self, label: &str) -> &mut Self {
        let spot = self.find(label);
        self.touch(spot)
    }

    /// Replaces the text of the input field with this id.
    pub fn type_into(&mut self, id: &str, text: &str) -> &mut Self {
        self.run(&format!(
            "const field = document.getElementById('{id}'); field.focus(); field.select()"
        ));
        self.0.type_text(text);
        self
    }

    /// Gives the focus to a button or a cell, as Tab and the arrows would.
    #[track_caller]
    pub fn focus(&mut self, label: &str) -> &mut Self {
        self.find(label);
        self.run(&format!("{}.focus()", button(label)))
    }

    pub fn press(&mut self, key: Key) -> &mut Self {
        self.0.press(key);
        self
    }
}
