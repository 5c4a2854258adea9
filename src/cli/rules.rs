//! `rules`: lists the games, or checks one and prints it as a rule file.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::game_args::TweakArgs;
use super::output::Output;
use crate::engine::Rules;
use crate::files::home::{Home, Listing};
use crate::files::record::Archive;
use crate::session::printable;

#[derive(clap::Args)]
pub(super) struct Args {
    /// The game to check and print, or a saved game whose rules to print
    #[arg(value_name = "NAME|FILE|ID")]
    game: Option<PathBuf>,
    /// Print the rule file as JSON, and not as YAML
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    tweaks: TweakArgs,
}

/// A line of `rules --json`.
#[derive(Serialize)]
struct ListingJson {
    game: String,
    rules: serde_json::Value,
}

impl Args {
    pub(super) fn run(self, out: Output) -> Result<()> {
        if self.game.is_none() && self.tweaks == TweakArgs::default() {
            return self.list(out);
        }
        let seat_count = None;
        let rules = self
            .tweaks
            .apply(self.game.as_deref(), seat_count)
            .or_else(|error| self.rules_of_a_save().ok_or(error))?;
        let file = if self.json { rules.to_json().to_string() } else { rules.to_yaml() };
        Output::data(file.trim_end())
    }

    /// A save holds its whole rules, so a guest can keep those of a friend's own game.
    fn rules_of_a_save(&self) -> Option<Rules> {
        let (archive, name) = (
            Archive::of(&Home::locate()),
            self.game.as_ref().filter(|_| self.tweaks == TweakArgs::default())?,
        );
        let record = archive.open(&archive.locate(name).ok()?).ok()?.next()?.ok()?.record;
        (!record.is_list).then(|| record.game.rules().clone())
    }

    fn list(&self, out: Output) -> Result<()> {
        let home = Home::locate();
        for Listing { key, rules } in home.catalog() {
            match rules {
                Ok(rules) if self.json => {
                    Output::json(&ListingJson { game: key, rules: rules.to_json() })?
                }
                Ok(rules) => {
                    let (key, size) = (printable(&key), rules.size().to_string());
                    out.say(format!("{key:<14} {size:<6} {}", rules.summary()))?
                }
                Err(error) => out.warn(format_args!("{error:#}")),
            }
        }
        let folder = printable(&home.rules_folder().to_string_lossy());
        let footer = format!("\nYour own rule files go in {folder}");
        if self.json { Ok(()) } else { out.say(footer) }
    }
}
