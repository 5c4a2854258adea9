//! What SGF says about a whole game: its rules, its players, its date and its result.

use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::Timestamp;

use super::game_text::GameText;
use super::{CHESS, GO, GOMOKU, PLAYERS, RULES, seat_of};
use crate::engine::{FiveRule, Rules, Size, excerpt};
use crate::files::record::formats::day::noon_on;
use crate::files::record::{GameResult, RuleFlags, named_player, unnamed_players};
use crate::rulebook::{LARGEST_RULE_FILE, Tweaks};
use crate::session::{Player, PlayerKind};

/// The presets that SGF's standard properties can express, each with its rule.
pub(super) static GOMOKU_PRESETS: LazyLock<Vec<(FiveRule, Rules)>> = LazyLock::new(|| {
    let presets = ["gomoku", "gomoku-exact", "renju"].into_iter().filter_map(Rules::preset);
    presets.filter_map(|preset| Some((preset.five_rule()?, preset))).collect()
});

/// The side of gomoku's usual board, for when neither the file nor the flags give a size.
const USUAL_SIDE: u8 = 15;

/// The game's rules, from our own `RULES` property, or else from `GM` (game), `SZ` (size) and `RU`
/// (rule). The command line's flags decide whatever those properties don't say.
pub(super) fn rules(game_text: &GameText, flags: &RuleFlags) -> Result<Rules> {
    if let Some(rules) = game_text.get(RULES) {
        return own_rules(&rules);
    }
    let game_number = game_text.get("GM");
    // By the standard, a file without `GM` is Go. But gomoku's files often lack it, so only a komi
    // (`KM`) or a handicap (`HA`) marks such a file as Go.
    let has_go_properties = || ["KM", "HA"].iter().any(|name| game_text.get(name).is_some());
    match game_number.as_deref().or_else(|| has_go_properties().then_some(GO)) {
        None | Some(GOMOKU) => {}
        Some(GO) => {
            bail!("this is a game of Go, which this program doesn't play; gomoku's files say GM[4]")
        }
        Some(CHESS) => bail!("this is another program's chess in SGF; save it as PGN"),
        Some(other) => {
            bail!("this is SGF's game {}, which this program doesn't play", excerpt(other))
        }
    }
    let size = match game_text.get("SZ") {
        Some(size) => size.replace(':', "x").parse().context("the board's size, SZ, is damaged")?,
        None => asked_size(flags).unwrap_or(Size::new(USUAL_SIDE, USUAL_SIDE)?),
    };
    if let Some(rule) = stated_rule(&game_text.get("RU").unwrap_or_default())? {
        return five_in_a_row(size, rule);
    }
    // The file names no rule that we know, so the game is freestyle unless the flags ask otherwise.
    let freestyle = five_in_a_row(size, FiveRule::Freestyle);
    let asked = match &freestyle {
        _ if flags.are_absent() => None,
        Ok(freestyle) => flags.adjust(freestyle),
        // The board is too small for five in a row, but the flags may name another game that fits
        // it.
        Err(_) => flags.rules().ok().filter(|rules| rules.size() == size),
    };
    // A file without `GM` may be any game that the flags choose. With `GM[4]`, it must be five in a
    // row.
    match asked {
        Some(asked) if game_number.is_none() || asked.five_rule().is_some() => Ok(asked),
        _ => freestyle,
    }
}

/// The size that `--size` gives, or else that of a gomoku game which `--game` names.
fn asked_size(flags: &RuleFlags) -> Option<Size> {
    let gomoku = flags.game.as_ref().filter(|game| game.five_rule().is_some());
    flags.tweaks.size.or(gomoku.map(Rules::size))
}

/// Reads our own `RULES` property.
fn own_rules(json: &str) -> Result<Rules> {
    ensure!(json.len() <= LARGEST_RULE_FILE, "the rules in {RULES} are over 64 KiB");
    let damaged = |cause: &str| anyhow!("the rules in {RULES} are damaged: {cause}");
    let json = serde_json::from_str(json).map_err(|_| damaged("they are not JSON"))?;
    Rules::from_json(&json).map_err(|error| damaged(error.message()))
}

/// The preset for `rule` on a board of `size`, so that the game has its usual name.
fn five_in_a_row(size: Size, rule: FiveRule) -> Result<Rules> {
    let plain = Rules::five_in_a_row(size, rule)?;
    let preset = GOMOKU_PRESETS.iter().find(|&&(known, _)| known == rule);
    let resize = Tweaks { size: Some(size), ..Tweaks::default() };
    Ok(preset.and_then(|(_, preset)| resize.apply(preset).ok()).unwrap_or(plain))
}

/// The rule that the value of `RU` names, if we know it. The standard defines no values for gomoku,
/// so programs write words, or Gomocup's numbers.
fn stated_rule(text: &str) -> Result<Option<FiveRule>> {
    // Renju, its federation, and its opening rules.
    const RENJU: [&str; 6] = ["renju", "rif", "sakata", "soosyrv", "taraguchi", "yamaguchi"];
    let text = text.to_ascii_lowercase();
    let mut words = text.split(|next: char| !next.is_ascii_alphabetic());
    let has_word_starting = |starts: &[&str]| {
        words.clone().any(|word| starts.iter().any(|start| word.starts_with(start)))
    };
    // Caro is a Vietnamese kind of five in a row. Its numbers at Gomocup are 8 and 9.
    let is_caro = has_word_starting(&["caro"]) || ["8", "9"].contains(&text.as_str());
    ensure!(!is_caro, "this is a game of caro, which this program doesn't play");
    Ok(match text.as_str() {
        "0" => Some(FiveRule::Freestyle),
        "1" => Some(FiveRule::Exact),
        "4" => Some(FiveRule::Renju),
        _ if has_word_starting(&RENJU) => Some(FiveRule::Renju),
        _ if has_word_starting(&["free"]) => Some(FiveRule::Freestyle),
        _ => words.any(|word| ["standard", "exact"].contains(&word)).then_some(FiveRule::Exact),
    })
}

/// The players, from our own `PLAYERS` property, or else from `PB` (Black) and `PW` (White).
pub(super) fn players(game_text: &GameText, rules: &Rules) -> Result<Vec<Player>> {
    let mut players = unnamed_players(rules);
    let mut names: Vec<_> = game_text.values(PLAYERS).take(players.len()).map(Some).collect();
    if names.is_empty() {
        names = vec![game_text.get("PB"), game_text.get("PW")];
    }
    for (player, name) in players.iter_mut().zip(names) {
        if let Some(name) = name {
            *player = named_player(&name, PlayerKind::Human)?;
        }
    }
    Ok(players)
}

/// Noon on the day with which the `DT` property begins. A time, or further days, may follow that
/// day, and are cut off.
pub(super) fn date(game_text: &GameText) -> Option<Timestamp> {
    noon_on(game_text.get("DT")?.get(.."2026-12-25".len())?)
}

/// The result in the `RE` property, such as `B+R`, and whether the game was lost on time.
pub(super) fn result(game_text: &GameText) -> Option<(GameResult, bool)> {
    let text = game_text.get("RE")?.to_ascii_uppercase();
    // "Jigo" is Go's word for a draw.
    if ["0", "D", "DRAW", "JIGO"].contains(&text.as_str()) {
        return Some((GameResult::Draw, false));
    }
    let (winner, cause) = text.split_once('+')?;
    // The match runner c-gomoku-cli says in `TE` how the game ended.
    let by_time_out = cause.trim().starts_with('T')
        || game_text.get("TE").is_some_and(|cause| cause.ends_with("time forfeit"));
    Some((GameResult::Win(seat_of(winner)?), by_time_out))
}
