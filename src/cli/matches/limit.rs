//! `--limit`: one side's own limits in a match.

use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Error, bail};

use crate::bot::Budget;
use crate::engine::Seat;

#[derive(Clone, Copy, Debug)]
pub(super) struct Limit {
    /// By the order of the `--seat` flags.
    pub(super) side: Seat,
    think: Option<u32>,
    depth: Option<u32>,
    pub(super) nodes: Option<u64>,
}

impl Limit {
    pub(super) fn apply(&self, mut budget: Budget) -> Budget {
        if let Some(millis) = self.think {
            budget = budget.with_time(Duration::from_millis(millis.into()));
        }
        if let Some(plies) = self.depth {
            budget = budget.with_depth(plies);
        }
        budget
    }
}

impl FromStr for Limit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (side, settings) = match text.split_once(':') {
            Some(("1", settings)) => (Seat::FIRST, settings),
            Some(("2", settings)) => (Seat::SECOND, settings),
            _ => bail!("start with the seat, as in 2:think=500"),
        };
        let mut limit = Self { side, think: None, depth: None, nodes: None };
        for setting in settings.split(',') {
            let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
            let number: u32 = value
                .parse()
                .ok()
                .filter(|&number| number > 0)
                .with_context(|| format!("{key} needs a number above 0, as in think=500"))?;
            match key {
                "think" => limit.think = Some(number),
                "depth" => limit.depth = Some(number),
                "nodes" => limit.nodes = Some(number.into()),
                _ => bail!("the limits are think, depth and nodes"),
            }
        }
        Ok(limit)
    }
}
