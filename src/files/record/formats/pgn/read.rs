//! Plays each game of a PGN file, under the rules that it names or that its moves show.

use anyhow::{Context, Result, ensure};

use super::game_text::{Script, is_numbered_or_ended};
use super::{LIMITS_TAG, TIME_FORFEIT, variations};
use crate::engine::chess::ChessRules;
use crate::engine::{
    Command, DrawReason, Family, Game, ListError, Rejected, Rules, Status, excerpt,
};
use crate::files::record::formats::day::noon_on;
use crate::files::record::formats::detect::opens_tag;
use crate::files::record::formats::read::Wanted;
use crate::files::record::{GameResult, Record, RuleFlags, Tags, named_player, unnamed_players};
use crate::session::{Player, PlayerKind};

/// Real games go on past a threefold repetition and 50 quiet moves, which only allow a claim.
const AUTOMATIC_LIMITS: (u8, u8) = (5, 75);

/// What the `Variant` tag may call chess.
const CHESS_NAMES: [&str; 5] = ["standard", "chess", "normal", "classical", "from position"];

/// The games are replayed one at a time, as they are asked for.
pub(crate) fn read(
    text: String,
    flags: RuleFlags,
    wanted: Wanted,
) -> Result<impl Iterator<Item = Result<Record>>> {
    let (mut done, mut line) = (0, 1);
    let next_game = move || loop {
        let (script, rest) = Script::split_off(&text[done..])?;
        let end = text.len() - rest.len();
        line += text[done..end].matches('\n').count();
        let first_line = line - script.text.matches('\n').count();
        done = end;
        let written = script.text;
        match record(script, &flags, wanted) {
            Ok(record) if opens_tag(rest) && is_title(written, &record) => {}
            Ok(record) => return Some(Ok(Record { line: Some(first_line), ..record })),
            Err(error) => {
                return Some(Err(error.context(format!("the game at line {first_line}"))));
            }
        }
    };
    let mut games = std::iter::from_fn(next_game).peekable();
    ensure!(games.peek().is_some(), "there is no game in this file");
    Ok(games)
}

/// A heading such as `U12` may look like a game without tags, until it is played.
fn is_title(text: &str, record: &Record) -> bool {
    let opens_with_no_move = |flaw: &ListError| {
        flaw.ply == 1
            && matches!(flaw.reason, Rejected::Syntax { .. } | Rejected::OutOfBounds { .. })
    };
    record.tags.is_empty()
        && record.flaw.as_ref().is_some_and(opens_with_no_move)
        && !text.lines().any(is_numbered_or_ended)
}

fn record(script: Script, flags: &RuleFlags, wanted: Wanted) -> Result<Record> {
    ensure!(!script.tags.is_overfull(), "this game's tags are over 1 MiB");
    let result = script.tags.get("Result").and_then(GameResult::parse).or(script.result);
    let mut record = play_best_fit(&script, result, flags)?;
    if let (Some(bracket), None) = (script.unclosed, &record.flaw) {
        let reason = Rejected::syntax(bracket, "it a closing bracket");
        record.flaw = Some(ListError { ply: record.game.plies() + 1, reason });
    }
    if record.flaw.is_none() {
        finish(&mut record, &script, result)?;
        record.rival_result = script.result.filter(|&closing| Some(closing) != result);
    }
    record.players = players(&script.tags, record.game.rules())?;
    record.date = script.tags.get("Date").and_then(noon_on);
    if script.has_variations && wanted == Wanted::Tree {
        variations::read(script.text, &mut record);
    }
    (record.tags, record.has_loose_variations) = (script.tags, true);
    Ok(record)
}

/// Few files name their game. One that doesn't may be chess or the game of the flags, and is taken
/// for the one in which more of its moves can be played.
fn play_best_fit(script: &Script, result: Option<GameResult>, flags: &RuleFlags) -> Result<Record> {
    let variant = script.tags.get("Variant");
    let is_chess = |variant: &&str| CHESS_NAMES.contains(&variant.to_lowercase().as_str());
    if let Some(variant) = variant.filter(|variant| !is_chess(variant)) {
        let preset = Rules::preset(variant).with_context(|| {
            format!("this is a game of {}, which this program doesn't play", excerpt(variant))
        })?;
        return Ok(play(script, flags.tweaks.apply(&preset).unwrap_or(preset)));
    }
    let chess = play_chess(script, result, flags)?;
    if variant.is_some() || script.tags.get("FEN").is_some() || flags.chess().is_some() {
        return Ok(chess);
    }
    let Ok(rules) = flags.rules() else { return Ok(chess) };
    if !flags.are_absent() {
        let other = play(script, rules);
        return Ok(if reach(&other) >= reach(&chess) { other } else { chess });
    }
    // With no flags, only a bare list of numbered moves may be of the default game.
    let other = script.tags.is_empty().then(|| play(script, rules));
    Ok(other.filter(|other| reach(other) > reach(&chess)).unwrap_or_else(|| with_doubt(chess)))
}

fn reach(record: &Record) -> (usize, bool) {
    (record.game.plies(), record.flaw.is_none())
}

/// A game that was merely taken for chess, and whose first move is illegal there, may be none.
fn with_doubt(mut chess: Record) -> Record {
    if let Some(ListError { ply: 1, reason: Rejected::Illegal(why) }) = &mut chess.flaw {
        *why += "; if this is not chess, name the game with --game";
    }
    chess
}

fn play(script: &Script, rules: Rules) -> Record {
    let mut moves = script.main_line(rules.has_gravity());
    let mut record = Record::new(Game::new(rules), Vec::new(), None);
    record.flaw = moves.try_for_each(|word| record.game.play_list(word)).err();
    record
}

fn play_chess(script: &Script, result: Option<GameResult>, flags: &RuleFlags) -> Result<Record> {
    let mut chess = flags.chess().unwrap_or_else(ChessRules::standard);
    let limits = script.tags.get(LIMITS_TAG).and_then(|limits| limits.split_once(' '));
    let limits = limits.and_then(|(times, moves)| times.parse().ok().zip(moves.parse().ok()));
    (chess.repetitions, chess.quiet_moves) =
        limits.filter(|&(times, moves)| times > 1 && moves > 0).unwrap_or(AUTOMATIC_LIMITS);
    if let Some(fen) = script.tags.get("FEN").or(flags.tweaks.fen.as_deref()) {
        chess.set_fen(fen)?;
    }
    let under = |chess| Ok(play(script, Rules::new("Chess", "", Family::Chess(Box::new(chess)))?));
    let record = under(chess.clone())?;

    // Older laws and many programs let a game go on where we would call it drawn.
    let went_on = record.flaw.is_some() || matches!(result, Some(GameResult::Win(_)));
    match record.game.status() {
        Status::Drawn(reason) if went_on && reason != DrawReason::Stalemate => {
            chess.automatic_draws = false;
            under(chess)
        }
        _ => Ok(record),
    }
}

/// Ends the game as the file says, where its moves have not.
fn finish(record: &mut Record, script: &Script, result: Option<GameResult>) -> Result<()> {
    let game = &mut record.game;
    if game.rules().players() != 2 {
        return Ok(());
    }
    if let Some(seat) = script.resigner
        && !game.status().is_over()
        && result.is_none_or(|result| result.loser() == Some(seat))
    {
        game.apply(seat, Command::Resign)?;
    }
    record.stated_result = result.filter(|&result| Some(result) != GameResult::of(game));
    if let Some(result) = record.stated_result {
        let (tag, on_time) = TIME_FORFEIT;
        let cause = script.tags.get(tag).unwrap_or_default().to_lowercase();
        result.end(game, cause == on_time || cause.ends_with("on time"));
    }
    Ok(())
}

/// In other games than chess Black may open, and its tag then comes first.
fn players(tags: &Tags, rules: &Rules) -> Result<Vec<Player>> {
    let is_chess = matches!(rules.family(), Family::Chess(_));
    let place = |side| tags.iter().position(|(name, _)| name.eq_ignore_ascii_case(side));
    let black_opens =
        !is_chess && place("Black").zip(place("White")).is_some_and(|(black, white)| black < white);
    let sides = if black_opens { ["Black", "White"] } else { ["White", "Black"] };
    let mut players = unnamed_players(rules);
    for (player, side) in players.iter_mut().zip(sides) {
        if let Some(name) = tags.get(side).filter(|&name| name != "?").or(is_chess.then_some(side))
        {
            *player = named_player(name, PlayerKind::Human)?;
        }
    }
    Ok(players)
}
