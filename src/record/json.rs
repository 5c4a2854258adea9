//! Our own format. It holds the full rules, so that it outlives a change to a preset.

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Record, named};
use crate::engine::{Action, Game, ListError, Rules, Step};
use crate::home::SavedSeat;
use crate::player::Player;

/// The latest. Raise it when an older program would misread a file, and keep reading every older
/// version. A file is written in the oldest version that can hold it.
const VERSION: u64 = 2;

pub(crate) fn saved_seat(player: &Player) -> SavedSeat {
    SavedSeat { name: player.name().to_string(), kind: player.kind().to_string() }
}

#[derive(Deserialize)]
struct Saved {
    date: Option<String>,
    rules: Value,
    seats: Vec<SavedSeat>,
    moves: Vec<String>,
    #[serde(default)]
    redo: Vec<String>,
}

pub(super) fn read(text: &str) -> Result<Record> {
    let file: Value = serde_json::from_str(text).context("the save is damaged")?;
    match file["version"].as_u64() {
        Some(1..=VERSION) => {}
        Some(newer @ 1..) => bail!(
            "this save is format version {newer}, and this program reads up to {VERSION}; use a newer tictactoe"
        ),
        _ => bail!("this is not a saved game: it has no format version"),
    }
    let saved = Saved::deserialize(file).context("the save is damaged")?;
    let rules = Rules::from_json(&saved.rules).context("the save's rules are damaged")?;
    let players = saved.seats.iter().map(|seat| named(&seat.name, seat.kind.parse()?));
    let players = players.collect::<Result<Vec<_>>>()?;
    let (seats, needed) = (players.len(), usize::from(rules.players()));
    ensure!(seats == needed, "the save has {seats} seats for {needed} players");
    let date =
        saved.date.map(|date| date.parse()).transpose().context("the save's date is damaged")?;

    let mut record = Record::new(Game::new(rules), players, date);
    record.flaw = replay(&mut record.game, &saved.moves).err();
    if record.flaw.is_none() {
        // What can be redone was played once, and is undone again. A flaw there loses no move.
        let played = record.game.history().len();
        let _ = replay(&mut record.game, &saved.redo);
        record.game.seek(played);
    }
    Ok(record)
}

fn replay(game: &mut Game, items: &[String]) -> Result<(), ListError> {
    items.iter().try_for_each(|item| game.play_item(item))
}

/// A key to a line, which keeps even a long game short to read.
pub(super) fn write(record: &Record, with_redo: bool) -> String {
    let texts = |steps: &[Step]| steps.iter().map(Step::to_string).collect::<Vec<_>>();
    let mut steps = record.game.history().iter().chain(record.game.undone());
    let fits_version_1 =
        steps.all(|step| matches!(step.action(), Action::Play(_) | Action::Resign));
    let mut fields = vec![
        ("version", json!(if fits_version_1 { 1 } else { VERSION })),
        ("date", json!(record.date.map(|date| format!("{date:.6}")))),
        ("rules", record.game.rules().to_json()),
        ("seats", json!(record.players.iter().map(saved_seat).collect::<Vec<_>>())),
        ("moves", json!(texts(record.game.history()))),
    ];
    if with_redo && !record.game.undone().is_empty() {
        fields.push(("redo", json!(texts(record.game.undone()))));
    }
    let lines: Vec<_> = fields.iter().map(|(key, value)| format!("  \"{key}\": {value}")).collect();
    format!("{{\n{}\n}}\n", lines.join(",\n"))
}
