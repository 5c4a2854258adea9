//! Our own format, for saved games and studies. `docs/reference/saves.md` describes its keys.
//!
//! A save holds the full rules, so that it outlives a change to a preset.

use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::day::noon_on;
use super::json_analysis::{self, SavedAnalysis};
use crate::engine::{Game, ListError, Rules, Seat, Step, excerpt};
use crate::files::home::SavedSeat;
use crate::files::lenient_json::LenientJson;
use crate::files::record::{OnlineGame, Record, named_player};
use crate::rulebook::LARGEST_RULE_FILE;
use crate::session::{MatchData, MatchDataError, MatchState, Player};

/// The version that is written. Raise it when an older program would misread a file, and keep
/// reading every older version.
const VERSION: u64 = 3;

/// The most bytes under one key. The moves of the longest game that any rules allow take less.
const LARGEST_VALUE: usize = 1 << 20;

const DAMAGED: &str = "the save is damaged";

/// A whole save. This type is only for writing. Reading takes one part at a time, because the
/// version must be checked first, and because damaged variations must not keep the game from
/// opening.
#[derive(Serialize)]
struct Save {
    version: u64,
    #[serde(flatten)]
    game: SavedGame<String>,
    #[serde(flatten)]
    match_data: MatchData,
    /// Pairs of a name and a value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<[String; 2]>,
    #[serde(flatten)]
    analysis: SavedAnalysis,
}

/// The keys that hold the game itself. An `Item` is one item of a move list, such as `b2` or
/// `resign:1`. It is written from a `String`, and read as a [`LenientJson`], so that the moves
/// before a damaged item can still be played.
#[derive(Deserialize, Serialize)]
struct SavedGame<Item> {
    date: Option<String>,
    /// A whole rule file.
    rules: Box<RawValue>,
    seats: Vec<SavedSeat>,
    moves: Vec<Item>,
    /// The moves that were undone, in the order in which they can be redone.
    #[serde(skip_serializing_if = "Option::is_none")]
    redo: Option<Vec<Item>>,
    /// Whether the players have started the next game.
    #[serde(skip_serializing_if = "Option::is_none")]
    followed: Option<bool>,
    /// The numbers of the seats that were played at this computer, if some were played elsewhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    played_here: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    online: Option<OnlineGame>,
}

pub(super) fn read(text: &str) -> Result<Record> {
    let json = LenientJson::parse(text).context(DAMAGED)?.with_largest_value(LARGEST_VALUE);
    match json.format_version().context(DAMAGED)? {
        None | Some(0) => bail!("this is not a saved game: it has no format version"),
        Some(1..=VERSION) => {}
        Some(newer) => bail!(
            "this save is format version {newer}, and this program reads up to {VERSION}; use a newer tictactoe"
        ),
    }
    let saved = SavedGame::<LenientJson>::deserialize(json).context(DAMAGED)?;
    let rules = read_rules(&saved.rules)?;
    let players = read_players(&saved.seats, &rules)?;
    let date = saved.date.filter(|date| !date.trim().is_empty());
    let date = date.as_deref().map(read_date).transpose()?;
    let played_here = saved.played_here.map(|numbers| read_seats(&numbers, &rules)).transpose()?;

    let mut record = Record::new(Game::new(rules), players, date);
    (record.played_here, record.online) = (played_here, saved.online);
    record.was_rematch_started = saved.followed.unwrap_or(false);
    record.flaw = replay(&mut record.game, &saved.moves).err();
    record.match_state = read_match_state(json, &record).context(DAMAGED)?;
    if let (Some(redo), None) = (&saved.redo, &record.flaw) {
        // Playing these moves and undoing them makes them available to redo. An illegal one is
        // not reported, since the game as it stands is still whole.
        let played = record.game.history().len();
        let _ = replay(&mut record.game, redo);
        record.game.seek(played);
    }
    if let Err(error) = read_tags(json, &mut record) {
        record.lost_analysis = Some(format!("the tags are damaged: {error}"));
    }
    json_analysis::read(json, &mut record);
    Ok(record)
}

fn read_rules(json: &RawValue) -> Result<Rules> {
    let damaged = |cause: &str| anyhow!("the save's rules are damaged: {cause}");
    // The size is checked first, because a `Value` takes many times the memory of its text.
    ensure!(json.get().len() <= LARGEST_RULE_FILE, damaged("they are over 64 KiB"));
    let json = Value::deserialize(json).context(DAMAGED)?;
    Rules::from_json(&json).map_err(|error| damaged(error.message()))
}

fn read_players(seats: &[SavedSeat], rules: &Rules) -> Result<Vec<Player>> {
    let (found, needed) = (seats.len(), usize::from(rules.players()));
    ensure!(found == needed, "the save has {found} seats for {needed} players");
    seats.iter().map(|seat| named_player(&seat.name, seat.player_kind()?)).collect()
}

fn read_seats(numbers: &[u32], rules: &Rules) -> Result<Vec<Seat>> {
    let seat = |&number: &u32| {
        let seat = rules.seats().find(|seat| u32::from(seat.number()) == number);
        seat.with_context(|| format!("{DAMAGED}: in \"played_here\", there is no seat {number}"))
    };
    numbers.iter().map(seat).collect()
}

/// A time without a zone is in UTC, and a day without a time is at noon where the user is.
fn read_date(text: &str) -> Result<Timestamp> {
    let text = text.trim();
    let time = text.parse().or_else(|_| format!("{text}Z").parse());
    time.ok().or_else(|| noon_on(text)).with_context(|| {
        format!("the save's date can't be \"{}\"; write it as 2026-12-25T16:30Z", excerpt(text))
    })
}

/// Plays the items of a move list, up to the first that is illegal.
pub(super) fn replay(game: &mut Game, items: &[LenientJson]) -> Result<(), ListError> {
    for &item in items {
        // If the item is a JSON list or object, the engine gets its raw text, and refuses that.
        let text = String::deserialize(item).unwrap_or_else(|_| item.as_written().into());
        game.play_item(text.trim())?;
    }
    Ok(())
}

/// Reads the score, the series, the clocks and the opening of a record whose moves have been
/// played.
fn read_match_state(json: LenientJson, record: &Record) -> Result<MatchState> {
    let mut data = MatchData::deserialize(json)?;
    match data.to_state(&record.game) {
        // An illegal move has cut the swap2 opening short. The moves before it open as a plain
        // game.
        Err(MatchDataError::Swap2(_)) if record.flaw.is_some() => {
            data.swap2 = None;
            Ok(data.to_state(&record.game)?)
        }
        state => Ok(state?),
    }
}

fn read_tags(json: LenientJson, record: &mut Record) -> Result<()> {
    #[derive(Deserialize)]
    struct SavedTags<'a> {
        #[serde(borrow)]
        tags: Option<LenientJson<'a>>,
    }
    let Some(pairs) = SavedTags::deserialize(json.without_limit())?.tags else { return Ok(()) };
    pairs.for_each_item(|pair| {
        <[String; 2]>::deserialize(pair).map(|[name, value]| record.tags.push(&name, &value))
    })?;
    ensure!(!record.tags.is_overfull(), "they are over 1 MiB");
    Ok(())
}

/// Writes a game for an export or a study.
pub(crate) fn write(record: &Record) -> String {
    Save::of(record).to_text()
}

/// Writes a game for the archive. Only there does a save say what matters to this computer alone:
/// what can be redone, whether the next game was started, and our part in an online game.
pub(crate) fn write_for_archive(record: &Record) -> String {
    let mut save = Save::of(record);
    let undone = record.game.undone();
    save.game.redo = (!undone.is_empty()).then(|| items(undone));
    save.game.followed = record.was_rematch_started.then_some(true);
    let numbers = |seats: &Vec<Seat>| seats.iter().map(|seat| seat.number().into()).collect();
    save.game.played_here = record.played_here.as_ref().map(numbers);
    save.game.online = record.online.clone();
    save.to_text()
}

impl Save {
    fn of(record: &Record) -> Self {
        let Record { game, players, match_state, .. } = record;
        let rules = serde_json::value::to_raw_value(&game.rules().to_json());
        Self {
            version: VERSION,
            game: SavedGame {
                // The time is given to the microsecond, since games are listed in order of it.
                date: record.date.map(|date| format!("{date:.6}")),
                rules: rules.expect("rules are plain JSON"),
                seats: players.iter().map(saved_seat).collect(),
                moves: items(game.history()),
                redo: None,
                followed: None,
                played_here: None,
                online: None,
            },
            match_data: MatchData::new(match_state, game, players).without_empty_score(),
            tags: record.tags.iter().map(|(name, value)| [name.into(), value.into()]).collect(),
            analysis: record.analysis.as_ref().map(SavedAnalysis::of).unwrap_or_default(),
        }
    }

    /// Puts each key on one line, which keeps even a long game short to read.
    fn to_text(&self) -> String {
        let Ok(Value::Object(keys)) = serde_json::to_value(self) else {
            unreachable!("a struct of plain data becomes an object")
        };
        let lines = Vec::from_iter(keys.iter().map(|(key, value)| format!("  \"{key}\": {value}")));
        format!("{{\n{}\n}}\n", lines.join(",\n"))
    }
}

pub(crate) fn saved_seat(player: &Player) -> SavedSeat {
    SavedSeat { name: player.name().to_string(), kind: player.kind().to_string() }
}

fn items(steps: &[Step]) -> Vec<String> {
    steps.iter().map(Step::to_string).collect()
}
