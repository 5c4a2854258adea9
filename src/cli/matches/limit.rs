//! `--limit`: one side's own limits in a match.

use std::str::FromStr;

use anyhow::{Context, Error, bail};

use super::side::Side;
use crate::cli::options::BudgetArgs;

#[derive(Clone)]
pub(super) struct Limit {
    pub(super) side: Side,
    pub(super) budget: BudgetArgs,
    /// The most positions that an outside engine may search for a move.
    pub(super) nodes: Option<u64>,
}

impl FromStr for Limit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (side, settings) = match text.split_once(':') {
            Some(("1", settings)) => (Side::First, settings),
            Some(("2", settings)) => (Side::Second, settings),
            _ => bail!("start with the seat, 1 or 2, as in 2:think=500"),
        };
        let mut limit = Self { side, budget: BudgetArgs::default(), nodes: None };
        for setting in settings.split(',') {
            let (key, value) = setting.split_once('=').unwrap_or((setting, ""));
            let parsed = value.parse::<u32>().ok().filter(|&number| number > 0);
            // A bad value is reported only for a known key, since an unknown key is the likelier
            // mistake.
            let number = || parsed.with_context(|| format!("{key} needs a number above 0"));
            match key {
                "think" => limit.budget.think = Some(number()?),
                "depth" => limit.budget.depth = Some(number()?),
                "nodes" => limit.nodes = Some(number()?.into()),
                "threads" => {
                    limit.budget.threads =
                        Some(number()?.try_into().context("threads go up to 255")?)
                }
                _ => bail!("the limits are think, depth, threads and nodes, as in 2:think=500"),
            }
        }
        Ok(limit)
    }
}
