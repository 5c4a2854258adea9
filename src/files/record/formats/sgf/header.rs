//! What SGF says about a whole game: its rules, its players, its date and its clock.

use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use jiff::Timestamp;

use super::game_text::GameText;
use super::{CHESS, GO, GOMOKU, PLAYERS, RULES, TAGS};
use crate::engine::{FiveRule, Rules, Size, excerpt};
use crate::files::record::formats::day::noon_on_first_day;
use crate::files::record::formats::time_control;
use crate::files::record::{RuleFlags, Tags, named_player, unnamed_players};
use crate::rulebook::{LARGEST_RULE_FILE, Tweaks};
use crate::session::{Player, PlayerKind, TimeControl};

/// The presets that SGF's standard properties can express, each with its rule.
pub(super) static GOMOKU_PRESETS: LazyLock<Vec<(FiveRule, Rules)>> = LazyLock::new(|| {
    let presets = ["gomoku", "gomoku-exact", "renju"].into_iter().filter_map(Rules::preset);
    presets.filter_map(|preset| Some((preset.five_rule()?, preset))).collect()
});

/// The side of gomoku's usual board, for when neither the file nor the flags give a size.
const USUAL_SIDE: u8 = 15;

/// How words for renju begin: its name, its federation, and its opening rules.
const RENJU: [&str; 9] =
    ["renju", "rif", "sakata", "soosyrv", "tarannikov", "taraguchi", "yamaguchi", "連珠", "连珠"];

/// The game's rules, from our own `RULES` property, or else from `GM` (game), `SZ` (size) and `RU`
/// (rule). The command line's flags decide whatever those properties don't say.
pub(super) fn rules(game_text: &GameText, flags: &RuleFlags) -> Result<Rules> {
    if let Some(rules) = game_text.get(RULES) {
        return own_rules(&rules);
    }
    check_game(game_text, flags)?;
    let usual_size = Size::new(USUAL_SIDE, USUAL_SIDE)?;
    let size = stated_size(game_text)?.or_else(|| asked_size(flags)).unwrap_or(usual_size);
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
    // With `GM[4]`, the game must be five in a row. Otherwise it may be any that the flags choose.
    let says_gomoku = game_text.get("GM").is_some_and(|number| number == GOMOKU);
    match asked {
        Some(asked) if !says_gomoku || asked.five_rule().is_some() => Ok(asked),
        _ => freestyle,
    }
}

/// Refuses a file that says it is another game, unless something shows that it isn't.
///
/// Renju's players mostly use programs that were made for Go, and those write Go's number or one of
/// their own. So `GM` gives way to a rule of five in a row in `RU`, and to a `--game` that is five
/// in a row or has the file's board.
fn check_game(game_text: &GameText, flags: &RuleFlags) -> Result<()> {
    // By the standard, a file without `GM` is Go. But gomoku's files often lack it, so only a komi
    // (`KM`) or a handicap (`HA`) marks such a file as Go.
    let has_go_properties = || ["KM", "HA"].iter().any(|name| game_text.get(name).is_some());
    let number = game_text.get("GM");
    let game = match number.as_deref().or_else(|| has_go_properties().then_some(GO)) {
        None | Some(GOMOKU) => return Ok(()),
        Some(CHESS) => bail!("this is another program's chess in SGF; save it as PGN"),
        Some(GO) => "a game of Go".into(),
        Some(other) => format!("SGF's game {}", excerpt(other)),
    };
    let rule = game_text.get("RU").unwrap_or_default();
    let fits_the_file = |asked: &Rules| {
        let is_same_board = stated_size(game_text).is_ok_and(|size| size == Some(asked.size()));
        asked.five_rule().is_some() || (is_same_board && asked.as_grid().is_some())
    };
    ensure!(
        has_word_starting(&rule, &RENJU)
            || has_word_starting(&rule, &["gomoku", "freestyle"])
            || flags.game.as_ref().is_some_and(fits_the_file),
        "the file says that it is {game}, which this program doesn't play; \
         if it is five in a row, choose that game, as with --game renju or --game gomoku"
    );
    Ok(())
}

/// The size in `SZ`, which is one side, or the width and the height, as in `20:15`.
fn stated_size(game_text: &GameText) -> Result<Option<Size>> {
    let size = game_text.get("SZ").map(|size| size.replace([':', '*'], "x").parse());
    size.transpose().context("the board's size, SZ, is damaged")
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
pub(super) fn stated_rule(text: &str) -> Result<Option<FiveRule>> {
    // Caro is a Vietnamese kind of five in a row. Its numbers at Gomocup are 8 and 9.
    let is_caro = has_word_starting(text, &["caro"]) || ["8", "9"].contains(&text);
    ensure!(!is_caro, "this is a game of caro, which this program doesn't play");
    Ok(match text {
        "0" => Some(FiveRule::Freestyle),
        "1" => Some(FiveRule::Exact),
        "4" => Some(FiveRule::Renju),
        _ if has_word_starting(text, &RENJU) => Some(FiveRule::Renju),
        _ if has_word_starting(text, &["free"]) => Some(FiveRule::Freestyle),
        _ => has_word_starting(text, &["standard", "exact"]).then_some(FiveRule::Exact),
    })
}

/// Whether a word of `text`, in lower case, begins with one of `starts`.
fn has_word_starting(text: &str, starts: &[&str]) -> bool {
    let text = text.to_lowercase();
    let mut words = text.split(|next: char| !next.is_alphabetic());
    words.any(|word| starts.iter().any(|start| word.starts_with(start)))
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

pub(super) fn tags(game_text: &GameText) -> Result<Tags> {
    let mut tags = Tags::default();
    for (property, tag) in TAGS {
        tags.set(tag, &game_text.get(property).unwrap_or_default());
        ensure!(!tags.is_overfull(), "its {property} is over 1 MiB");
    }
    Ok(tags)
}

/// Noon on the day with which the `DT` property begins. A time, or further days, may follow it.
pub(super) fn date(game_text: &GameText) -> Option<Timestamp> {
    noon_on_first_day(&game_text.get("DT")?)
}

pub(super) fn clock(game_text: &GameText) -> Option<TimeControl> {
    let [base, overtime] = ["TM", "OT"].map(|name| game_text.get(name).unwrap_or_default());
    time_control::from_sgf(&base, &overtime)
}
