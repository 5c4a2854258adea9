//! What SGF says about a whole game: its rules, its players, its date and its result.

use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::Timestamp;

use super::game_text::Script;
use super::{CHESS, GO, GOMOKU, PLAYERS, RULES, seat_of};
use crate::engine::{FiveRule, Rules, Size, excerpt};
use crate::files::record::formats::day::noon_on;
use crate::files::record::{GameResult, RuleFlags, named_player, unnamed_players};
use crate::rulebook::{LARGEST_RULE_FILE, Tweaks};
use crate::session::{Player, PlayerKind};

/// The presets that `GM[4]` and `RU` stand for.
pub(super) static GOMOKU_GAMES: LazyLock<Vec<(FiveRule, Rules)>> = LazyLock::new(|| {
    let presets = ["gomoku", "gomoku-exact", "renju"].into_iter().filter_map(Rules::preset);
    presets.filter_map(|preset| Some((preset.five_rule()?, preset))).collect()
});

/// Where nothing says otherwise, the board is gomoku's usual one.
const USUAL_SIDE: u8 = 15;

pub(super) fn rules(script: &Script, flags: &RuleFlags) -> Result<Rules> {
    if let Some(rules) = script.get(RULES) {
        return own_rules(&rules);
    }
    let game = script.get("GM");
    // No `GM` means Go by the standard, but gomoku's files often lack it. They have no komi.
    let has_komi = || ["KM", "HA"].iter().any(|name| script.get(name).is_some());
    match game.as_deref().or_else(|| has_komi().then_some(GO)) {
        None | Some(GOMOKU) => {}
        Some(GO) => {
            bail!("this is a game of Go, which this program doesn't play; gomoku's files say GM[4]")
        }
        Some(CHESS) => bail!("this is another program's chess in SGF; save it as PGN"),
        Some(other) => {
            bail!("this is SGF's game {}, which this program doesn't play", excerpt(other))
        }
    }
    let size = match script.get("SZ") {
        Some(size) => size.replace(':', "x").parse().context("the board's size, SZ, is damaged")?,
        None => asked_size(flags).map_or_else(|| Size::new(USUAL_SIDE, USUAL_SIDE), Ok)?,
    };
    if let Some(rule) = stated_rule(&script.get("RU").unwrap_or_default())? {
        return five_in_a_row(size, rule);
    }
    let freestyle = five_in_a_row(size, FiveRule::Freestyle);
    let asked = match &freestyle {
        _ if flags.are_absent() => None,
        Ok(freestyle) => flags.adjust(freestyle),
        Err(_) => flags.rules().ok().filter(|rules| rules.size() == size),
    };
    // A file that names no game may be of any that the flags choose.
    asked.filter(|asked| game.is_none() || asked.five_rule().is_some()).map_or(freestyle, Ok)
}

fn asked_size(flags: &RuleFlags) -> Option<Size> {
    let gomoku = flags.game.as_ref().filter(|game| game.five_rule().is_some());
    flags.tweaks.size.or(gomoku.map(Rules::size))
}

fn own_rules(json: &str) -> Result<Rules> {
    ensure!(json.len() <= LARGEST_RULE_FILE, "the rules in {RULES} are over 64 KiB");
    let damaged = |cause: &str| anyhow!("the rules in {RULES} are damaged: {cause}");
    let json = serde_json::from_str(json).map_err(|_| damaged("they are not JSON"))?;
    Rules::from_json(&json).map_err(|error| damaged(error.message()))
}

fn five_in_a_row(size: Size, rule: FiveRule) -> Result<Rules> {
    let plain = Rules::five_in_a_row(size, rule)?;
    let preset = GOMOKU_GAMES.iter().find(|&&(known, _)| known == rule);
    let resize = Tweaks { size: Some(size), ..Tweaks::default() };
    Ok(preset.and_then(|(_, preset)| resize.apply(preset).ok()).unwrap_or(plain))
}

/// The standard names no rules for gomoku. Programs write words, or Gomocup's numbers.
fn stated_rule(text: &str) -> Result<Option<FiveRule>> {
    const RENJU: [&str; 6] = ["renju", "rif", "sakata", "soosyrv", "taraguchi", "yamaguchi"];
    let text = text.to_ascii_lowercase();
    let mut words = text.split(|next: char| !next.is_ascii_alphabetic());
    let has = |starts: &[&str]| {
        words.clone().any(|word| starts.iter().any(|start| word.starts_with(start)))
    };
    let is_caro = has(&["caro"]) || ["8", "9"].contains(&text.as_str());
    ensure!(!is_caro, "this is a game of caro, which this program doesn't play");
    Ok(match text.as_str() {
        "0" => Some(FiveRule::Freestyle),
        "1" => Some(FiveRule::Exact),
        "4" => Some(FiveRule::Renju),
        _ if has(&RENJU) => Some(FiveRule::Renju),
        _ if has(&["free"]) => Some(FiveRule::Freestyle),
        _ => words.any(|word| ["standard", "exact"].contains(&word)).then_some(FiveRule::Exact),
    })
}

pub(super) fn players(script: &Script, rules: &Rules) -> Result<Vec<Player>> {
    let mut players = unnamed_players(rules);
    let mut names: Vec<_> = script.values(PLAYERS).take(players.len()).map(Some).collect();
    if names.is_empty() {
        names = vec![script.get("PB"), script.get("PW")];
    }
    for (player, name) in players.iter_mut().zip(names) {
        if let Some(name) = name {
            *player = named_player(&name, PlayerKind::Human)?;
        }
    }
    Ok(players)
}

/// Noon on the first day that is given. A time or more days may follow it.
pub(super) fn date(script: &Script) -> Option<Timestamp> {
    noon_on(script.get("DT")?.get(.."2026-12-25".len())?)
}

/// The result, and whether the game was lost on time.
pub(super) fn result(script: &Script) -> Option<(GameResult, bool)> {
    let text = script.get("RE")?.to_ascii_uppercase();
    if ["0", "D", "DRAW", "JIGO"].contains(&text.as_str()) {
        return Some((GameResult::Draw, false));
    }
    let (winner, cause) = text.split_once('+')?;
    // c-gomoku-cli says in `TE` how the game ended.
    let on_time = cause.trim().starts_with('T')
        || script.get("TE").is_some_and(|cause| cause.ends_with("time forfeit"));
    Some((GameResult::Win(seat_of(winner)?), on_time))
}
