//! Fuzz targets: each of the project's parsers, as a function of raw bytes.
//!
//! No parser may panic, and whatever one accepts must be unchanged by writing it out and reading it
//! again. The fuzzer in `tests/fuzz` and the seeded test below both use these targets.

use std::io::Cursor;
use std::sync::LazyLock;

use crate::bot::Budget;
use crate::bot::ideas::Idea;
use crate::controller::GameAction;
use crate::engine::{Game, Rules, Size};
use crate::files::home::{ProgressFile, Settings};
use crate::files::move_tree::MoveTree;
use crate::files::record;
use crate::files::record::{Format, Record, Records, RuleFlags};
use crate::session::{Level, TimeControl};
use crate::study::AnalysisAction;
use crate::study::practice::PuzzleInput;
use crate::table::gomocup::Brain;
use crate::table::{SeatChoice, gomocup, name_players};
use crate::text::lines;
use crate::tui::Theme;
use crate::{cli, net};

static PRESETS: LazyLock<Vec<Rules>> =
    LazyLock::new(|| Rules::preset_names().filter_map(Rules::preset).collect());

/// The most games of one input, or moves of one position, that are checked. It keeps each run
/// quick.
const MOST_CHECKED: usize = 8;

/// Gives `input` to the parser of that name.
pub fn feed(parser: &str, input: &[u8]) {
    let (_, feed) = PARSERS.iter().find(|(name, _)| *name == parser).expect("a parser's name");
    feed(input);
}

type Parser = fn(&[u8]);

/// The targets by name. Each has a folder of sample inputs in `tests/fixtures/samples`.
const PARSERS: [(&str, Parser); 16] = [
    ("address", |input| lines(input).flatten().for_each(|line| net::feed_address(&line))),
    ("gomocup", gomocup_commands),
    // `records` finds out the input's format by itself. Move lists are written back as saves.
    ("lists", |input| records(input, Format::Json)),
    ("moves", |input| {
        PRESETS.iter().for_each(|rules| moves(rules, &String::from_utf8_lossy(input)))
    }),
    ("pgn", pgn),
    ("progress", ProgressFile::feed),
    ("psq", |input| records(input, Format::Psq)),
    ("replies", gomocup_replies),
    ("rules", rule_file),
    ("save", |input| records(input, Format::Json)),
    ("settings", Settings::feed),
    ("sgf", |input| records(input, Format::Sgf)),
    ("store", |input| net::feed_stored_room(&Vec::from_iter(lines(input).flatten()))),
    ("ticket", net::feed_ticket),
    ("wire", |input| net::feed_messages(&Vec::from_iter(lines(input).flatten()))),
    ("words", |input| lines(input).flatten().for_each(|line| typed_words(&line))),
];

/// The commands that a Gomocup tournament manager sends to our bot.
fn gomocup_commands(input: &[u8]) {
    let mut brain =
        Brain::new(Level::Random.strategy(Some(1)), Budget::default(), Default::default());
    let mut replies = lines(input).flatten().filter_map(|line| brain.respond(&line));
    assert!(replies.all(|reply| !reply.contains(char::is_control)));
}

/// The replies of an outside Gomocup program, which that protocol calls a brain.
fn gomocup_replies(input: &[u8]) {
    let mut game = Game::new(Rules::preset("renju").expect("it is a preset"));
    lines(input).flatten().for_each(|line| gomocup::feed_reply(&line, &mut game));
}

/// A typed command, or a flag's value.
fn typed_words(text: &str) {
    for game in PRESETS.iter().cloned().map(Game::new) {
        let _ = (AnalysisAction::parse(text, &game, &[]), PuzzleInput::parse(text, &game));
        if let Ok(GameAction::Read(query)) = GameAction::parse(text, &game) {
            assert!(!query.answer(&game).is_empty());
        }
    }
    if let Ok(control) = text.parse::<TimeControl>() {
        assert_eq!(control.to_string().parse().ok(), Some(control));
    }
    if let Ok(size) = text.parse::<Size>() {
        assert_eq!(size.to_string().parse(), Ok(size));
    }
    let _ = text.parse::<SeatChoice>().map(|seat| name_players(&[seat]));
    let _ = (text.parse::<Theme>(), text.parse::<Idea>());
    cli::feed_match_flags(text);
}

/// A typed move, or a list of moves.
fn moves(rules: &Rules, text: &str) {
    let (mut game, mut again) = (Game::new(rules.clone()), Game::new(rules.clone()));
    drop(GameAction::parse(text, &game));
    if let Err(error) = game.play_list(text) {
        assert!(!error.to_string().contains(char::is_control));
    }
    assert!(again.play_list(&game.move_list()).is_ok() && again == game);
}

fn rule_file(input: &[u8]) {
    let Ok(rules) = Rules::parse(input) else { return };
    assert_eq!(Rules::parse(rules.to_yaml()).as_ref(), Ok(&rules));
    assert_eq!(Rules::from_json(&rules.to_json()).as_ref(), Ok(&rules));
    let game = Game::new(rules);
    for mv in game.legal_moves().into_iter().take(MOST_CHECKED) {
        assert!(game.clone().play(mv).is_ok());
    }
}

/// A file of games. Each game must survive being written in `format` and read again.
fn records(input: &[u8], format: Format) {
    let records = record::read_any(Cursor::new(input.to_vec()), &RuleFlags::default());
    // An input or a game that can't be read is skipped: only a panic is a fault.
    for record in records.into_iter().flatten().flatten().take(MOST_CHECKED) {
        let tree = record.tree();
        let main_line = tree.line_after(MoveTree::ROOT).filter_map(|node| tree.step(node));
        assert!(main_line.eq(record.game.history().iter().copied()));
        let Ok(text) = format.write(&record) else { continue };
        let again = record::read(text.as_bytes()).ok();
        let again = again.and_then(|mut games| games.next()?.ok());
        let outline = |record: &Record| (record.game.plies(), variations_of(record));
        assert_eq!(again.as_ref().map(outline), Some(outline(&record)), "{text}");
    }
}

/// A record's variations, as the line that holds them in its save.
fn variations_of(record: &Record) -> Option<String> {
    let save = Format::Json.write(record).ok()?;
    save.lines()
        .find(|line| line.starts_with("  \"variations\""))
        .map(|line| line.trim_end_matches(',').into())
}

/// A PGN file. Reading only its main lines must give the same games as reading all of it.
fn pgn(input: &[u8]) {
    records(input, Format::Pgn);
    let (input, flags) = (Cursor::new(input.to_vec()), RuleFlags::default());
    let outline = |records: Option<Records>| {
        let records = records.into_iter().flatten().flatten().take(MOST_CHECKED);
        Vec::from_iter(records.map(|record| (record.flaw, record.game)))
    };
    let whole = record::read_any(input.clone(), &flags).ok();
    assert_eq!(outline(record::read_main_lines(input, &flags).ok()), outline(whole));
}

#[cfg(test)]
mod tests {
    use std::fs;

    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    /// Overwrites, cuts and repeats parts of a good input.
    fn damage(sample: &[u8], rng: &mut Xoshiro256PlusPlus) -> Vec<u8> {
        // Bytes that mean something to one of the formats, or that are not valid UTF-8.
        const AWKWARD: &[u8] = b"0199-.,:;\"'\\{}[]()&*#$ \t\r\n\0\x1b\xc3\xffxX";
        let mut bytes = sample.to_vec();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(..bytes.len());
            let end = bytes.len().min(at + rng.random_range(1..9));
            let replacement = match rng.random_range(0..3) {
                // Replace the part with one byte, put a byte before it, or repeat it.
                0 => vec![AWKWARD[rng.random_range(..AWKWARD.len())]],
                1 => [&[AWKWARD[rng.random_range(..AWKWARD.len())]], &bytes[at..end]].concat(),
                _ => bytes[at..end].repeat(rng.random_range(2..6)),
            };
            bytes.splice(at..end, replacement);
        }
        bytes
    }

    /// An input with which the fuzzer finds a fault is added to the samples, so that this test covers it.
    #[test]
    fn every_parser_survives_its_samples_whole_and_damaged() {
        for (name, feed) in super::PARSERS {
            let folder = format!("{}/tests/fixtures/samples/{name}", env!("CARGO_MANIFEST_DIR"));
            for file in fs::read_dir(folder).unwrap() {
                let (sample, mut rng) =
                    (fs::read(file.unwrap().path()).unwrap(), Xoshiro256PlusPlus::seed_from_u64(1));
                let inputs = std::iter::repeat_with(|| damage(&sample, &mut rng)).take(1_500);
                inputs.chain([sample.clone()]).for_each(|input| feed(&input));
            }
        }
    }
}
