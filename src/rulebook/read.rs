//! Turns a parsed rule file into [`Rules`]: fills in the defaults, and checks the keys against
//! each other.

use serde_saphyr::Location;

use super::lenient::{Field, Located, Mapping, OneOrMany, normalise};
use super::schema::{COMMON_KEYS, ConditionEntry, FamilyName, Flag, Number, Prose, RuleFile};
use super::{ParsedFile, RuleFileError};
use crate::engine::names::{LONGEST_NAME, printable};
use crate::engine::variant::{Turns, Variations};
use crate::engine::{
    Cell, Family, GridRules, Kind, Line, Rules, RulesError, SetUp, Size, WinCondition, excerpt,
};

type Result<T> = std::result::Result<T, RuleFileError>;

/// The rules that a file describes. They are called `default_name` if the file gives no name.
pub(super) fn rules(parsed: &ParsedFile, default_name: &str) -> Result<Rules> {
    let file = &parsed.value.fields;
    let name = match prose(&file.name) {
        "" => printable(default_name).chars().take(LONGEST_NAME).collect(),
        name => name.to_string(),
    };
    let rules = Rules::new(&name, prose(&file.description), family(parsed)?).map_err(|error| {
        RuleFileError::at(location_to_blame(file, &error).unwrap_or(parsed.location), error)
    })?;

    // A file for ultimate or chess may state the size and the number of players, but can't change
    // them.
    match (&file.size.0, &file.players.0) {
        (Some(size), _) if size.value.0 != rules.size() => {
            Err(size.error(format!("this game is played on {}; leave \"size\" out", rules.size())))
        }
        (_, Some(players)) if players.value.0 != rules.players() => {
            Err(players.error("this game is for two; leave \"players\" out"))
        }
        _ => starting_as_stated(file, &rules),
    }
}

/// `rules`, from the position that the keys `start` and `to_move` describe.
fn starting_as_stated(file: &RuleFile, rules: &Rules) -> Result<Rules> {
    let Some(location) = file.start.location().or(file.to_move.location()) else {
        return Ok(rules.clone());
    };
    let side = |name: &str| {
        let sides = Vec::from_iter(rules.seats().map(|seat| rules.side_name(seat))).join(" or ");
        rules
            .seat_called(name)
            .ok_or_else(|| format!("\"{}\" is no side; use {sides}", excerpt(name)))
    };
    let mut set_up = SetUp::default();
    for item in file.start.0.iter().flat_map(|list| list.items()) {
        for mark in words(item.value) {
            let (cell, letter) = mark
                .split_once('=')
                .ok_or_else(|| item.error("give each cell its mark, as in b2=X"))?;
            let cell = rules.size().parse_cell(cell).map_err(|reason| item.error(reason))?;
            let letter = side(letter).map_err(|reason| item.error(reason))?;
            if set_up.marks.insert(cell, letter).is_some_and(|other| other != letter) {
                return Err(item.error(format!("{cell} has two marks; leave one out")));
            }
        }
    }
    if let Some(name) = &file.to_move.0 {
        set_up.mover = side(&normalise(&name.value)).map_err(|reason| name.error(reason))?;
    }
    rules.starting_from(set_up).map_err(|error| RuleFileError::at(location, error))
}

/// The location of the value that made the engine refuse the rules.
fn location_to_blame(file: &RuleFile, error: &RulesError) -> Option<Location> {
    let key = match error {
        RulesError::Combination(key, _) | RulesError::Needs(key, _) => key,
        _ => "win",
    };
    match key {
        "size" => file.size.location(),
        "wrap" => file.wrap.location(),
        "blocked" => file.blocked.location(),
        "marks" => file.marks.location(),
        "breaker" => file.breaker.location(),
        "keep" => file.keep.location(),
        "renju" => file.renju.location(),
        "win" => file.win.location(),
        _ => None,
    }
}

fn family(parsed: &ParsedFile) -> Result<Family> {
    let Mapping { fields: file, keys } = &parsed.value;
    let family = file.family.value().copied().unwrap_or(FamilyName::Grid);
    let is_allowed = |key| COMMON_KEYS.contains(key) || family.own_keys().contains(key);
    if let Some(key) = keys.iter().find(|key| !is_allowed(&key.value)) {
        return Err(key.error(format!(
            "the {} family has no \"{}\"; remove it, or change \"family\"",
            family.word(),
            key.value
        )));
    }
    match family {
        FamilyName::Grid => grid(parsed).map(Family::Grid),
        FamilyName::Ultimate => Ok(Family::Ultimate),
        #[cfg(feature = "chess")]
        FamilyName::Chess => chess(file).map(|chess| Family::Chess(Box::new(chess))),
        #[cfg(not(feature = "chess"))]
        FamilyName::Chess => Err(RuleFileError::at(
            file.family.location().unwrap_or(parsed.location),
            "this build has no chess; build it with the \"chess\" feature",
        )),
    }
}

fn grid(parsed: &ParsedFile) -> Result<GridRules> {
    let file = &parsed.value.fields;
    let missing = |key, example| {
        parsed.error(format!("\"{key}\" is missing; add a line such as \"{key}: {example}\""))
    };
    let size = file.size.value().ok_or_else(|| missing("size", "6x6"))?.0;
    let win = file.win.0.as_ref().ok_or_else(|| missing("win", "[{line: 4}]"))?;
    // The engine checks the number of conditions too, but only after the work of building every
    // shape.
    if win.items().len() > GridRules::MOST_CONDITIONS {
        return Err(win.error(RulesError::Conditions(win.items().len())));
    }
    Ok(GridRules {
        size,
        players: number(&file.players).unwrap_or(2),
        gravity: flag("gravity", &file.gravity, false)?,
        misere: flag("misere", &file.misere, false)?,
        win: win.items().map(|entry| condition(&entry, size)).collect::<Result<_>>()?,
        variations: variations(file, size)?,
    })
}

fn variations(file: &RuleFile, size: Size) -> Result<Variations> {
    let per_turn = number(&file.per_turn).unwrap_or(1);
    Ok(Variations {
        wrap: flag("wrap", &file.wrap, false)?,
        blocked: cells(&file.blocked, size)?,
        marks: file.marks.value().copied().unwrap_or_default(),
        breaker: flag("breaker", &file.breaker, false)?,
        keep: number(&file.keep),
        turns: Turns { first: number(&file.first_turn).unwrap_or(per_turn), each: per_turn },
        renju: flag("renju", &file.renju, false)?,
    })
}

fn condition(entry: &Located<&Mapping<ConditionEntry>>, size: Size) -> Result<WinCondition> {
    let ConditionEntry { line, exact, shape } = &entry.value.fields;
    let exact = flag("exact", exact, false)?;
    let (condition, location) = match (&line.0, &shape.0) {
        (Some(line), None) => {
            (WinCondition(Kind::Line(Line { length: line.value, exact })), line.location)
        }
        (None, Some(_)) if exact => {
            return Err(entry.error("only a line can be exact; remove \"exact\""));
        }
        (None, Some(rows)) => {
            (WinCondition::shape(&rows.value.0).map_err(|error| rows.error(error))?, rows.location)
        }
        (None, None) => {
            return Err(entry.error(
                "this needs \"line\" or \"shape\"; \"exact\" goes under its line, with no dash",
            ));
        }
        (Some(_), Some(_)) => {
            return Err(entry.error(
                "a win condition has either \"line\" or \"shape\"; start each with a dash",
            ));
        }
    };
    condition.as_dyn().check_fit(size).map_err(|error| RuleFileError::at(location, error))?;
    Ok(condition)
}

#[cfg(feature = "chess")]
fn chess(file: &RuleFile) -> Result<crate::engine::chess::ChessRules> {
    let mut chess = crate::engine::chess::ChessRules::standard();
    if let Some(fen) = &file.fen.0 {
        let unquoted = fen.value.trim().trim_matches(super::lenient::CURLY_QUOTES);
        chess.set_fen(unquoted).map_err(|error| fen.error(error))?;
    }
    chess.repetitions = number(&file.repetitions).unwrap_or(chess.repetitions);
    chess.quiet_moves = number(&file.quiet_moves).unwrap_or(chess.quiet_moves);
    chess.automatic_draws = flag("automatic_draws", &file.automatic_draws, chess.automatic_draws)?;
    Ok(chess)
}

/// The text of `field`, which is empty if the field is absent or null.
fn prose<const LONGEST: usize>(field: &Field<Prose<LONGEST>>) -> &str {
    let Some(Located { value: Prose(text), location }) = &field.0 else { return "" };
    // Prose is read verbatim, so YAML's null and the quoted word `"null"` arrive as the same text.
    // They are told apart by their length in the file, which for the word includes the quotes.
    let is_unquoted = location.span().len() == text.len() as u64;
    if is_unquoted && (text == "null" || text == "~") { "" } else { text }
}

fn number<const LEAST: u8, const MOST: u8>(field: &Field<Number<LEAST, MOST>>) -> Option<u8> {
    field.value().map(|number| number.0)
}

/// The value of the true-or-false key `key`, or `default` if the file leaves the key out.
fn flag(key: &str, field: &Field<Flag>, default: bool) -> Result<bool> {
    let Some(flag) = &field.0 else { return Ok(default) };
    match &flag.value {
        Flag::Valid(value) => Ok(*value),
        Flag::Invalid(word) => {
            Err(flag.error(format!("\"{key}\" can't be \"{word}\"; use true or false")))
        }
    }
}

/// The cells that `field` names, sorted and without repeats. One item may name several cells, with
/// spaces or commas between them.
fn cells(field: &Field<OneOrMany<String>>, size: Size) -> Result<Vec<Cell>> {
    let mut cells = Vec::new();
    for item in field.0.iter().flat_map(|list| list.items()) {
        for name in words(item.value) {
            cells.push(size.parse_cell(&name).map_err(|reason| item.error(reason))?);
        }
    }
    cells.sort();
    cells.dedup();
    Ok(cells)
}

/// The parts of `text` between its spaces and commas.
fn words(text: &str) -> Vec<String> {
    normalise(text).split([' ', ',']).filter(|word| !word.is_empty()).map(String::from).collect()
}
