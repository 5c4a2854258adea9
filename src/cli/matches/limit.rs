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
    pub(super) fn apply(&self, budget: Budget) -> Budget {
        let budget = self.depth.into_iter().fold(budget, Budget::with_depth);
        self.think
            .map(|millis| Duration::from_millis(millis.into()))
            .into_iter()
            .fold(budget, Budget::with_time)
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
                .with_context(|| format!("{key} needs a number, as in think=500"))?;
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
