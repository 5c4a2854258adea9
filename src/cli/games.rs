//! `games`: lists the saved games with their scores, or the studies, and deletes one.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::output::Output;
use super::people::{self, parse_person};
use super::source::study_named;
use crate::engine::Seat;
use crate::files::home::{Home, Person, SavedSeat};
use crate::files::record::{Archive, Results, Studies, Summary, saved_seat, score_table};
use crate::net::Ticket;
use crate::session::printable;
use crate::text::{fit, ideas, words};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print one JSON object for each game
    #[arg(long)]
    json: bool,
    /// List the studies instead
    #[arg(long)]
    studies: bool,
    /// Print this person's results, by game and by opponent
    #[arg(long, value_parser = parse_person, conflicts_with_all = ["json", "studies", "delete"])]
    name: Option<Person>,
    /// Delete this game or study
    #[arg(long, value_name = "ID", conflicts_with = "json")]
    delete: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self, out: Output) -> Result<()> {
        let home = Home::locate();
        home.sweep();
        let (archive, studies) = (Archive::of(&home), Studies::of(&home));
        if let Some(name) = &self.delete {
            return match study_named(name, &home) {
                Some(path) => studies.delete(&path),
                None if self.studies => studies.delete(name),
                None => Ticket::delete_saved_game(&home, &archive.locate(name)?),
            };
        }
        people::warn_of_unreadable_settings(out);
        let (games, damaged) = if self.studies { studies.list() } else { archive.list() };
        damaged.iter().for_each(|error| out.warn(format_args!("{error:#}")));
        if let Some(person) = &self.name {
            let results = Results::of(person, &games);
            ensure!(!results.is_empty(), "{person} has finished no game here");
            out.say(Results::table(&results).join("\n"))?;
            return ideas::most_missed(&home.progress(person)?.most_missed())
                .map_or(Ok(()), |words| out.say(format!("\n{words}")));
        }
        if self.json {
            return games.iter().try_for_each(|game| Output::json(&GameJson::from(game)));
        }
        let rooms = Vec::from_iter(Ticket::without_saves(&home).filter(|_| !self.studies));
        for ticket in &rooms {
            let (id, room) = (printable(&ticket.id()), &ticket.invitation);
            out.say(format!("{id}  an unfinished online game at {room}"))?;
        }
        if games.is_empty() && rooms.is_empty() {
            let kind = if self.studies { "study" } else { "game" };
            let has_only_studies = !self.studies && !studies.list().0.is_empty();
            let pointer =
                if has_only_studies { " To list your studies, add --studies." } else { "" };
            return out.say(format!("No {kind} has been saved yet.{pointer}"));
        }
        for game in &games {
            // These two are cut or padded to the widths of their columns.
            let (kind, subject) =
                (fit(&game.game, 18), fit(&game.title.clone().unwrap_or_else(|| game.names()), 30));
            let (id, date) = (printable(&game.id()), game.local_date());
            out.say(format!("{id}  {date:16}  {kind}  {subject}  {}", game.result()))?;
        }
        let scores = if self.studies { Vec::new() } else { score_table(&games) };
        // The first line of the table is its heading.
        if scores.len() > 1 { out.say(format!("\n{}", scores.join("\n"))) } else { Ok(()) }
    }
}

/// A line of `games --json`.
#[derive(Serialize)]
struct GameJson {
    id: String,
    path: String,
    date: Option<String>,
    game: String,
    seats: Vec<SavedSeat>,
    status: &'static str,
    winner: Option<u8>,
    plies: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
}

impl From<&Summary> for GameJson {
    fn from(game: &Summary) -> Self {
        Self {
            id: game.id(),
            path: game.path.to_string_lossy().into(),
            date: game.date.map(|date| date.to_string()),
            game: game.game.clone(),
            seats: game.players.iter().map(saved_seat).collect(),
            status: words::status_code(game.status),
            winner: game.status.winner().map(Seat::number),
            plies: game.plies,
            title: game.title.clone(),
        }
    }
}
