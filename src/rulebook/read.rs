//! The keys of a rule file, and what each may hold.

use super::tree::{Node, Place, Value};
use super::{RuleFileError, suggest};
use crate::engine::names::{LONGEST_NAME, printable};
use crate::engine::variant::{Marks, Turns, Variations};
use crate::engine::{
    Cell, Family, GridRules, Kind, Length, Line, Rules, RulesError, Size, WinCondition, excerpt,
};

type Result<T> = std::result::Result<T, RuleFileError>;

const COMMON_KEYS: [&str; 5] = ["name", "description", "family", "size", "players"];
const FAMILIES: [(&str, &[&str]); 3] = [
    (
        "grid",
        &[
            "gravity",
            "misere",
            "win",
            "wrap",
            "blocked",
            "marks",
            "breaker",
            "keep",
            "per_turn",
            "first_turn",
            "renju",
        ],
    ),
    ("ultimate", &[]),
    ("chess", &["fen", "repetitions", "quiet_moves", "automatic_draws"]),
];
const CONDITION_KEYS: [&str; 3] = ["line", "exact", "shape"];
const CURLY_QUOTES: [char; 4] = ['“', '”', '‘', '’'];
/// In characters.
const LONGEST_DESCRIPTION: usize = 2_000;

fn file_keys() -> impl Iterator<Item = &'static str> {
    COMMON_KEYS.into_iter().chain(FAMILIES.into_iter().flat_map(|(_, keys)| keys.iter().copied()))
}

pub(super) fn rules(root: &Node, default_name: &str) -> Result<Rules> {
    let file = Keys::of(root, &file_keys().collect::<Vec<_>>(), "\"size: 6\"")?;
    let family = family(&file)?;
    let text = |key, longest| file.get(key).map(|node| node.prose(longest)).transpose();
    let name = text("name", LONGEST_NAME)?.filter(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| printable(default_name).chars().take(LONGEST_NAME).collect());
    let description = text("description", LONGEST_DESCRIPTION)?.unwrap_or_default();

    let rules = Rules::new(&name, &description, family).map_err(|error| {
        let culprit = match error {
            RulesError::Players(_) => "players",
            RulesError::Combination(key, _) | RulesError::Needs(key, _) => key,
            RulesError::BlockedOffBoard(..) => "blocked",
            _ => "win",
        };
        file.get(culprit).unwrap_or(root).place.error(error)
    })?;
    // Other families may state their size and players, but can't change them.
    let size = rules.size();
    match (file.get("size"), file.get("players")) {
        (Some(node), _) if node.size()? != size => {
            Err(node.error(format!("this game is played on {size}; leave \"size\" out")))
        }
        (_, Some(node)) if node.number(2..=6)? != rules.players() => {
            Err(node.error("this game is for two; leave \"players\" out"))
        }
        _ => Ok(rules),
    }
}

fn family(file: &Keys) -> Result<Family> {
    let (name, place) = match file.get("family") {
        Some(node) => (node.word()?, node.place),
        None => ("grid".to_string(), file.place),
    };
    let Some((_, own_keys)) = FAMILIES.iter().find(|(known, _)| *known == name) else {
        let way_out = suggest(&name, FAMILIES.map(|(name, _)| name));
        return Err(place.error(format!("there is no family \"{}\"; {way_out}", excerpt(&name))));
    };
    let is_foreign = |key| !COMMON_KEYS.contains(key) && !own_keys.contains(key);
    if let Some((key, place, _)) = file.entries.iter().find(|(key, ..)| is_foreign(key)) {
        return Err(place.error(format!(
            "the {name} family has no \"{key}\"; remove it, or change \"family\""
        )));
    }
    match name.as_str() {
        "grid" => grid(file).map(Family::Grid),
        "ultimate" => Ok(Family::Ultimate),
        #[cfg(feature = "chess")]
        "chess" => chess(file).map(|chess| Family::Chess(Box::new(chess))),
        _ => {
            Err(place
                .error(format!("this build has no {name}; build it with the \"{name}\" feature")))
        }
    }
}

fn grid(file: &Keys) -> Result<GridRules> {
    let size = file.require("size", "\"size: 6x6\"")?.size()?;
    let win = file.require("win", "\"win: [{line: 4}]\"")?;
    let conditions = match &win.value {
        Value::List(items) => items,
        _ => std::slice::from_ref(win),
    };
    if conditions.len() > GridRules::MOST_CONDITIONS {
        return Err(win.error(RulesError::Conditions(conditions.len())));
    }
    Ok(GridRules {
        size,
        players: file.get("players").map_or(Ok(2), |node| node.number(2..=6))?,
        gravity: file.flag("gravity")?,
        misere: file.flag("misere")?,
        win: conditions.iter().map(|node| condition(node, size)).collect::<Result<_>>()?,
        variations: variations(file, size)?,
    })
}

fn variations(file: &Keys, size: Size) -> Result<Variations> {
    let number = |key, range| file.get(key).map(|node| node.number(range)).transpose();
    let each = number("per_turn", 1..=9)?.unwrap_or(1);
    Ok(Variations {
        wrap: file.flag("wrap")?,
        blocked: file.get("blocked").map_or(Ok(Vec::new()), |node| node.cells(size))?,
        marks: file.get("marks").map_or(Ok(Marks::Own), Node::marks)?,
        breaker: file.flag("breaker")?,
        keep: number("keep", 2..=99)?,
        turns: Turns { first: number("first_turn", 1..=9)?.unwrap_or(each), each },
        renju: file.flag("renju")?,
    })
}

fn condition(node: &Node, size: Size) -> Result<WinCondition> {
    let keys = Keys::of(node, &CONDITION_KEYS, "\"- line: 4\"")?;
    let (condition, place) = match (keys.get("line"), keys.get("shape")) {
        (Some(line), None) => {
            let length = match line.word()?.as_str() {
                "side" => Length::Side,
                word if word.starts_with(char::is_alphabetic) => {
                    return Err(line.error("a line's length is a number, or the word side"));
                }
                _ => Length::Cells(line.number(2..=99)?),
            };
            (WinCondition(Kind::Line(Line { length, exact: keys.flag("exact")? })), line.place)
        }
        (None, None) => {
            return Err(node.error(
                "this needs \"line\" or \"shape\"; \"exact\" goes under its line, with no dash",
            ));
        }
        (None, Some(_)) if keys.flag("exact")? => {
            return Err(node.error("only a line can be exact; remove \"exact\""));
        }
        (None, Some(shape)) => {
            (WinCondition::shape(&shape.rows()?).map_err(|error| shape.error(error))?, shape.place)
        }
        _ => {
            return Err(node.error(
                "a win condition has either \"line\" or \"shape\"; start each with a dash",
            ));
        }
    };
    condition.as_dyn().check_fit(size).map_err(|error| place.error(error))?;
    Ok(condition)
}

#[cfg(feature = "chess")]
fn chess(file: &Keys) -> Result<crate::engine::chess::ChessRules> {
    let mut chess = crate::engine::chess::ChessRules::standard();
    if let Some(node) = file.get("fen") {
        chess
            .set_fen(node.text()?.trim_matches(CURLY_QUOTES))
            .map_err(|error| node.error(error))?;
    }
    if let Some(node) = file.get("repetitions") {
        chess.repetitions = node.number(2..=255)?;
    }
    if let Some(node) = file.get("quiet_moves") {
        chess.quiet_moves = node.number(1..=255)?;
    }
    if file.get("automatic_draws").is_some() {
        chess.automatic_draws = file.flag("automatic_draws")?;
    }
    Ok(chess)
}

/// What to do about a key that is not among the `known` ones.
fn way_out(word: &str, known: &[&str]) -> String {
    match word {
        _ if CONDITION_KEYS.contains(&word) => "it belongs in a condition under \"win\"".into(),
        _ if file_keys().any(|key| key == word) => "it belongs at the start of a line".into(),
        _ if word.starts_with("//") => "put a comment on a line of its own".into(),
        _ => suggest(word, known.iter().copied()),
    }
}

/// A map whose keys are all known, and each given once.
struct Keys<'a> {
    place: Place,
    entries: Vec<(&'static str, Place, &'a Node)>,
}

impl<'a> Keys<'a> {
    fn of(node: &'a Node, known: &[&'static str], example: &str) -> Result<Self> {
        let Value::Map(items) = &node.value else {
            return Err(node.error(format!("expected keys with values here, such as {example}")));
        };
        let mut keys = Self { place: node.place, entries: Vec::new() };
        for [key, value] in items.as_chunks().0 {
            let word = key.word()?.replace(['-', ' '], "_").replace('è', "e");
            let Some(&name) = known.iter().find(|&&name| name == word) else {
                let way_out = way_out(&word, known);
                return Err(
                    key.error(format!("unknown key \"{}\"; {way_out}", excerpt(key.text()?)))
                );
            };
            if keys.get(name).is_some() {
                return Err(key.error(format!("\"{name}\" is given twice; keep one")));
            }
            keys.entries.push((name, key.place, value));
        }
        Ok(keys)
    }

    fn get(&self, key: &str) -> Option<&'a Node> {
        self.entries.iter().find(|entry| entry.0 == key).map(|entry| entry.2)
    }

    fn require(&self, key: &str, example: &str) -> Result<&'a Node> {
        self.get(key).ok_or_else(|| {
            self.place.error(format!("\"{key}\" is missing; add a line such as {example}"))
        })
    }

    /// False unless it is given.
    fn flag(&self, key: &str) -> Result<bool> {
        let Some(node) = self.get(key) else { return Ok(false) };
        match node.word()?.as_str() {
            "true" | "yes" | "y" | "on" | "1" => Ok(true),
            "false" | "no" | "n" | "off" | "0" => Ok(false),
            other => {
                Err(node
                    .error(format!("\"{key}\" can't be \"{}\"; use true or false", excerpt(other))))
            }
        }
    }
}

impl Node {
    fn error(&self, message: impl ToString) -> RuleFileError {
        self.place.error(message)
    }

    fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text.trim()),
            _ => Err(self.error("expected one value here, not a list or more keys")),
        }
    }

    /// In lower case, and without the curly quotes that a word processor puts round it.
    fn word(&self) -> Result<String> {
        Ok(self.text()?.trim_matches(CURLY_QUOTES).replace('\u{a0}', " ").to_lowercase())
    }

    fn prose(&self, longest: usize) -> Result<String> {
        match self.text()? {
            text if text.chars().count() > longest => {
                Err(self.error(format!("this is too long; keep it within {longest} characters")))
            }
            text => Ok(printable(text)),
        }
    }

    fn number(&self, range: std::ops::RangeInclusive<u8>) -> Result<u8> {
        let word = self.word()?;
        let number = word.strip_suffix(".0").unwrap_or(&word).parse().ok();
        let number = number.filter(|number| range.contains(number));
        number.ok_or_else(|| {
            let (word, least, most) = (excerpt(&word), range.start(), range.end());
            self.error(format!("\"{word}\" won't do here; use a number from {least} to {most}"))
        })
    }

    fn size(&self) -> Result<Size> {
        let word = self.word()?;
        word.strip_suffix(".0").unwrap_or(&word).parse().map_err(|error| self.error(error))
    }

    fn marks(&self) -> Result<Marks> {
        let word = self.word()?;
        let found = Marks::ALL.into_iter().find(|marks| marks.word() == word);
        let way_out = || suggest(&word, Marks::ALL.map(Marks::word));
        found.ok_or_else(|| {
            self.error(format!("\"marks\" can't be \"{}\"; {}", excerpt(&word), way_out()))
        })
    }

    /// A list, or one text with spaces or commas between the cells. They come back sorted.
    fn cells(&self, size: Size) -> Result<Vec<Cell>> {
        let mut cells = Vec::new();
        for node in
            if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
        {
            for name in node.word()?.split([' ', ',']).filter(|name| !name.is_empty()) {
                cells.push(size.parse_cell(name).map_err(|reason| node.error(reason))?);
            }
        }
        cells.sort();
        cells.dedup();
        Ok(cells)
    }

    /// A shape's rows: a list, or one text with a row to a line.
    fn rows(&self) -> Result<Vec<String>> {
        const MOST: usize = 99;
        match &self.value {
            Value::List(rows) if rows.len() > MOST => Err(self.error(RulesError::ShapeTooWide)),
            Value::List(rows) => rows.iter().map(|row| Ok(row.word()?.to_uppercase())).collect(),
            _ => Ok(self.word()?.split(['\n', '/']).map(|row| row.trim().to_string()).collect()),
        }
    }
}
