//! Our own format. It holds the full rules, so that it outlives a change to a preset.

use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::Timestamp;
use serde_json::json;
use serde_json::value::RawValue;

use super::day::noon_on;
use super::{match_keys, variations_key};
use crate::engine::{Action, Game, GridRules, ListError, Rules, Step, excerpt};
use crate::files::home::{Fields, SavedSeat, Text};
use crate::files::record::{Record, named};
use crate::session::{Level, Player};

/// The latest. Raise it when an older program would misread a file, and keep reading every older
/// version. A file is written in the oldest version that can hold it.
const VERSION: u64 = 2;

pub(crate) fn saved_seat(player: &Player) -> SavedSeat {
    SavedSeat { name: player.name().to_string(), kind: player.kind().to_string() }
}

/// The file's keys. Those that this release doesn't know are passed over.
struct Saved<'a> {
    date: Option<String>,
    rules: serde_json::Value,
    seats: Vec<SavedSeat>,
    moves: Vec<&'a RawValue>,
    redo: Vec<&'a RawValue>,
}

impl<'a> Saved<'a> {
    fn from_fields(file: &mut Fields<'a>) -> Result<Self> {
        Ok(Self {
            date: file.text("date")?.filter(|date| !date.trim().is_empty()),
            rules: file.rule_file("rules")?.context("it has no \"rules\"")?,
            seats: file.take("seats")?.context("it has no \"seats\"")?,
            moves: file.take("moves")?.context("it has no \"moves\"")?,
            redo: file.take("redo")?.unwrap_or_default(),
        })
    }
}

pub(super) fn read(text: &str) -> Result<Record> {
    const DAMAGED: &str = "the save is damaged";
    let mut file = Fields::parse(text).context(DAMAGED)?;
    match file.number("version").context(DAMAGED)? {
        Some(1..=VERSION) => {}
        Some(newer @ 1..) => bail!(
            "this save is format version {newer}, and this program reads up to {VERSION}; use a newer tictactoe"
        ),
        _ => bail!("this is not a saved game: it has no format version"),
    }
    let saved = Saved::from_fields(&mut file).context(DAMAGED)?;
    let rules = Rules::from_json(&saved.rules)
        .map_err(|error| anyhow!("the save's rules are damaged: {}", error.message()))?;
    let player = |seat: &SavedSeat| named(&seat.name, seat.player_kind()?);
    let players = saved.seats.iter().map(player).collect::<Result<Vec<_>>>()?;
    let (seats, needed) = (players.len(), usize::from(rules.players()));
    ensure!(seats == needed, "the save has {seats} seats for {needed} players");
    let date = saved.date.as_deref().map(date).transpose()?;

    let mut record = Record::new(Game::new(rules), players, date);
    record.match_state = match_keys::read(&mut file, &record.game).context(DAMAGED)?;
    record.is_followed = file.take("followed").context(DAMAGED)?.unwrap_or(false);
    record.flaw = replay(&mut record.game, &saved.moves).err();
    record.match_state.swap2 = match record.match_state.swap2.map(|it| it.checked(&record.game)) {
        // The moves before a flaw still open, as a plain game if the flaw is in the opening.
        Some(Err(_)) if record.flaw.is_some() => None,
        swap2 => swap2.transpose().context(DAMAGED)?,
    };
    if record.flaw.is_none() {
        // What can be redone was played once, and is undone again. A flaw there loses no move.
        let played = record.game.history().len();
        let _ = replay(&mut record.game, &saved.redo);
        record.game.seek(played);
    }
    variations_key::read(&mut file, &mut record);
    Ok(record)
}

/// A time without a zone is in UTC, and a day without a time is at noon where the user is.
fn date(text: &str) -> Result<Timestamp> {
    let parse = |ending| format!("{}{ending}", text.trim()).parse().ok();
    ["", "Z"].into_iter().find_map(parse).or_else(|| noon_on(text.trim())).with_context(|| {
        format!("the save's date can't be \"{}\"; write it as 2026-12-25T16:30Z", excerpt(text))
    })
}

pub(super) fn replay(game: &mut Game, items: &[&RawValue]) -> Result<(), ListError> {
    items.iter().try_for_each(|&item| match Text::try_from(item) {
        Ok(Text(text)) => game.play_item(text.trim()),
        Err(_) => game.play_item(item.get()),
    })
}

/// A key to a line, which keeps even a long game short to read. Only the archive's own files say
/// what can be redone, and whether the next game was started.
pub(crate) fn write(record: &Record, is_for_archive: bool) -> String {
    let texts = |steps: &[Step]| steps.iter().map(Step::to_string).collect::<Vec<_>>();
    let mut steps = record.game.history().iter().chain(record.game.undone());
    let rules = record.game.rules().to_json();
    let state = &record.match_state;
    let is_new_level =
        |player: &Player| matches!(player.kind().level(), Some(Level::Beginner | Level::Adaptive));
    // Version 1 may have a score and variations, since a program that passes those over still
    // reads the game right.
    let fits_version_1 = record.game.rules().as_grid().is_none_or(GridRules::is_plain)
        && state.clocks.is_none()
        && state.first_to.is_none()
        && state.swap2.is_none()
        && !record.players.iter().any(is_new_level)
        && rules.get("automatic_draws").is_none()
        && steps.all(|step| matches!(step.action(), Action::Play(_) | Action::Resign));
    let mut fields = vec![
        ("version", json!(if fits_version_1 { 1 } else { VERSION })),
        ("date", json!(record.date.map(|date| format!("{date:.6}")))),
        ("rules", rules),
        ("seats", json!(record.players.iter().map(saved_seat).collect::<Vec<_>>())),
        ("moves", json!(texts(record.game.history()))),
    ];
    if is_for_archive && !record.game.undone().is_empty() {
        fields.push(("redo", json!(texts(record.game.undone()))));
    }
    if let Some(tree) = &record.variations {
        fields.push((variations_key::KEY, variations_key::write(tree)));
    }
    fields.extend(match_keys::write(record));
    if is_for_archive && record.is_followed {
        fields.push(("followed", json!(true)));
    }
    let lines: Vec<_> = fields.iter().map(|(key, value)| format!("  \"{key}\": {value}")).collect();
    format!("{{\n{}\n}}\n", lines.join(",\n"))
}
