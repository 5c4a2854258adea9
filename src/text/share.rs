//! A command line that sets up a position, to paste to a friend.

use crate::engine::{Game, Rules};
use crate::rulebook::Tweaks;

/// The `tictactoe play` command for `game`'s rules and moves.
pub(crate) fn command(game: &Game) -> String {
    let mut words = vec!["tictactoe".to_string(), "play".to_string()];
    // A friend has the presets but not our rule files, so other rules are written out as JSON.
    match Rules::preset_names().find_map(|preset| flags_from_preset(preset, game.rules())) {
        Some(flags) => words.extend(flags),
        None => words.extend(["--game".to_string(), game.rules().to_json().to_string()]),
    }
    if !game.history().is_empty() {
        words.extend(["--moves".to_string(), game.move_list()]);
    }
    words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
}

/// The flags that turn `preset` into `rules`, or `None` if no flags can. No flag changes a game's
/// name, so the names must be the same already.
fn flags_from_preset(preset: &str, rules: &Rules) -> Option<Vec<String>> {
    let base = Rules::preset(preset).filter(|base| base.name() == rules.name())?;
    let tweaks = Tweaks::between(&base, rules)?;
    let with_values = [
        // `classic` is the default game, so it needs no flag.
        ("--game", (preset != "classic").then(|| preset.to_string())),
        ("--size", tweaks.size.map(|size| size.to_string().replace('×', "x"))),
        ("--win", tweaks.in_a_row.map(|length| length.to_string())),
        ("--players", tweaks.players.map(|players| players.to_string())),
        ("--fen", tweaks.fen),
    ];
    let switches =
        [("--gravity", tweaks.gravity), ("--exact", tweaks.exact), ("--misere", tweaks.misere)];
    let with_values = with_values
        .into_iter()
        .filter_map(|(flag, value)| Some([flag.to_string(), value?]))
        .flatten();
    let switches = switches.into_iter().filter(|&(_, is_on)| is_on);
    Some(with_values.chain(switches.map(|(flag, _)| flag.to_string())).collect())
}

/// Quotes `word` so that a shell takes it as one argument. Double quotes work in every shell, but
/// are safe only round text with no special characters.
fn quoted(word: &str) -> String {
    let has_only_letters_digits_and = |allowed: &str| {
        word.chars().all(|symbol| symbol.is_ascii_alphanumeric() || allowed.contains(symbol))
    };
    if has_only_letters_digits_and("-") {
        word.to_string()
    } else if has_only_letters_digits_and("- :/=+,.#") {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
