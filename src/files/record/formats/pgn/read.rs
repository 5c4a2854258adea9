//! Plays each game of a PGN file, under the rules that it names, or else those that fit its moves.

use anyhow::{Context, Result, ensure};

use super::game_text::{GameText, is_numbered_or_ended};
use super::playok::{self, Opening};
use super::{LIMITS_TAG, TIME_CONTROL_TAG, TIME_FORFEIT, analysis};
use crate::engine::chess::ChessRules;
use crate::engine::{
    Command, DrawReason, Family, Game, ListError, Rejected, Rules, Status, excerpt,
};
use crate::files::record::formats::day::noon_on_first_day;
use crate::files::record::formats::detect::opens_tag;
use crate::files::record::formats::read::Extent;
use crate::files::record::formats::time_control;
use crate::files::record::{
    GameResult, Record, RuleFlags, Tags, named_player, result, unnamed_players,
};
use crate::session::{Player, PlayerKind};

/// A game is drawn automatically when a position occurs 5 times, or after 75 moves without a
/// capture or a pawn move. The better-known limits of 3 and 50 only allow a player to claim a draw,
/// so real games go on past them.
const AUTOMATIC_LIMITS: (u8, u8) = (5, 75);

/// What the `Variant` tag may call chess, in the form of a preset's name.
const CHESS_NAMES: [&str; 7] =
    ["standard", "chess", "standard-chess", "normal", "classical", "from-position", "fromposition"];

/// Reads the games of a file. Each is replayed only when it is asked for.
pub(crate) fn read(
    text: String,
    flags: RuleFlags,
    extent: Extent,
) -> Result<impl Iterator<Item = Result<Record>>> {
    let (mut offset, mut line) = (0, 1);
    let next_game = move || loop {
        let (game_text, rest) = GameText::split_off(&text[offset..])?;
        let end = text.len() - rest.len();
        line += text[offset..end].matches('\n').count();
        let first_line = line - game_text.text.matches('\n').count();
        offset = end;
        let written = game_text.text;
        match read_game(game_text, &flags, extent) {
            // A title above the next game's tags is skipped.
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

/// Whether a supposed game is really a title. A heading such as `U12` looks like a game without
/// tags, until its first move turns out to be no move.
fn is_title(text: &str, record: &Record) -> bool {
    let opens_with_no_move = |flaw: &ListError| {
        flaw.ply == 1
            && matches!(flaw.reason, Rejected::Syntax { .. } | Rejected::OutOfBounds { .. })
    };
    record.tags.is_empty()
        && record.flaw.as_ref().is_some_and(opens_with_no_move)
        && !text.lines().any(is_numbered_or_ended)
}

/// Plays one game, and adds what its tags say.
fn read_game(game_text: GameText, flags: &RuleFlags, extent: Extent) -> Result<Record> {
    ensure!(!game_text.tags.is_overfull(), "this game's tags are over 1 MiB");
    let result = game_text.tags.get("Result").and_then(GameResult::parse).or(game_text.result);
    let mut record = play_best_fit(&game_text, result, flags)?;
    if let (Some(bracket), None) = (game_text.unclosed, &record.flaw) {
        // The message puts "give" before these words.
        let reason = Rejected::syntax(bracket, "it a closing bracket");
        record.flaw = Some(ListError { ply: record.game.plies() + 1, reason });
    }
    let is_swapped = Opening::of(&game_text, record.game.rules()).is_swapped;
    let by_seat = |result: GameResult| if is_swapped { result.reversed() } else { result };
    if record.flaw.is_none() {
        end_as_stated(&mut record, &game_text, result.map(by_seat))?;
        record.conflicting_result =
            game_text.result.filter(|&closing| Some(closing) != result).map(by_seat);
    }
    record.players = players(&game_text.tags, record.game.rules(), is_swapped)?;
    record.date = game_text.tags.get("Date").and_then(noon_on_first_day);
    record.stated_clock = game_text.tags.get(TIME_CONTROL_TAG).and_then(time_control::from_pgn);
    if game_text.has_analysis && extent == Extent::Tree {
        analysis::read(&game_text, &mut record);
    }
    record.tags = game_text.tags;
    Ok(record)
}

/// Plays the main line under the rules that fit it best.
///
/// Few files name their game. One that doesn't may be chess or the game that the flags choose, and
/// is taken for the one in which more of its moves are legal.
fn play_best_fit(
    game_text: &GameText,
    result: Option<GameResult>,
    flags: &RuleFlags,
) -> Result<Record> {
    if let Some(rules) = playok::rules(&game_text.tags, flags) {
        return Ok(play(game_text, rules));
    }
    // PGN writes `?` for what is not known, and `-` for what doesn't apply.
    let variant = game_text.tags.get("Variant").filter(|variant| !["?", "-"].contains(variant));
    if let Some(preset) = variant.map(preset_unless_chess).transpose()?.flatten() {
        return Ok(play(game_text, flags.tweaks.apply(&preset).unwrap_or(preset)));
    }
    let chess = play_chess(game_text, result, flags)?;
    let is_known_to_be_chess =
        variant.is_some() || game_text.tags.get("FEN").is_some() || flags.chess().is_some();
    if is_known_to_be_chess {
        return Ok(chess);
    }
    let Ok(rules) = flags.rules() else { return Ok(chess) };
    // The game that the user asked for wins a tie.
    if !flags.are_absent() {
        let asked = play(game_text, rules);
        return Ok(if fit(&asked) >= fit(&chess) { asked } else { chess });
    }
    // With no flags, `rules` are those of the default game. They are tried only if there are no
    // tags.
    if game_text.tags.is_empty() {
        let default_game = play(game_text, rules);
        if fit(&default_game) > fit(&chess) {
            return Ok(default_game);
        }
    }
    Ok(with_advice_to_name_the_game(chess))
}

/// The preset that a `Variant` tag names. Returns `None` if it names chess.
fn preset_unless_chess(variant: &str) -> Result<Option<Rules>> {
    let name = variant.to_lowercase().replace([' ', '_'], "-");
    if CHESS_NAMES.contains(&name.as_str()) {
        return Ok(None);
    }
    Rules::preset(&name).map(Some).with_context(|| {
        format!("this is a game of {}, which this program doesn't play", excerpt(variant))
    })
}

/// How well a record's rules fit its moves. The greater value is the better fit: it has more legal
/// moves, or as many and no illegal one.
fn fit(record: &Record) -> (usize, bool) {
    (record.game.plies(), record.flaw.is_none())
}

/// Adds advice to the error if a game was only assumed to be chess, and its first move is illegal.
fn with_advice_to_name_the_game(mut chess: Record) -> Record {
    if let Some(ListError { ply: 1, reason: Rejected::Illegal(why) }) = &mut chess.flaw {
        *why += "; if this is not chess, name the game with --game";
    }
    chess
}

/// Plays the main line under `rules`, up to its first illegal move.
fn play(game_text: &GameText, rules: Rules) -> Record {
    // With gravity, a move is the number of a column.
    let numbers_are_moves = rules.has_gravity();
    let mut moves = Opening::of(game_text, &rules).stones(game_text.main_line(numbers_are_moves));
    let mut record = Record::new(Game::new(rules), Vec::new(), None);
    record.flaw = moves.try_for_each(|word| record.game.play_list(word)).err();
    record
}

/// Plays the main line as chess. The rules for automatic draws are chosen so that the game ends
/// where the file ends it, and no sooner.
fn play_chess(
    game_text: &GameText,
    result: Option<GameResult>,
    flags: &RuleFlags,
) -> Result<Record> {
    let mut chess = flags.chess().unwrap_or_else(ChessRules::standard);
    let limits = game_text.tags.get(LIMITS_TAG).and_then(|limits| limits.split_once(' '));
    let limits = limits.and_then(|(times, moves)| times.parse().ok().zip(moves.parse().ok()));
    (chess.repetitions, chess.quiet_moves) =
        limits.filter(|&(times, moves)| times > 1 && moves > 0).unwrap_or(AUTOMATIC_LIMITS);
    if let Some(fen) = game_text.tags.get("FEN").or(flags.tweaks.fen.as_deref()) {
        chess.set_fen(fen)?;
    }
    let play_under =
        |chess| Ok(play(game_text, Rules::new("Chess", "", Family::Chess(Box::new(chess)))?));
    let record = play_under(chess.clone())?;

    // Older laws and many programs let a game go on where we would call it drawn.
    let went_on = record.flaw.is_some() || matches!(result, Some(GameResult::Win(_)));
    match record.game.status() {
        Status::Drawn(reason) if went_on && reason != DrawReason::Stalemate => {
            chess.automatic_draws = false;
            play_under(chess)
        }
        _ => Ok(record),
    }
}

/// Ends the game as the file says it ended, if its moves have not ended it.
fn end_as_stated(
    record: &mut Record,
    game_text: &GameText,
    result: Option<GameResult>,
) -> Result<()> {
    let game = &mut record.game;
    if game.rules().players() != 2 {
        return Ok(());
    }
    if let Some(seat) = game_text.resigner
        && !game.status().is_over()
        && result.is_none_or(|result| result.loser() == Some(seat))
    {
        game.apply(seat, Command::Resign)?;
    }
    match result {
        Some(result) => record.end_as_stated(result, was_ended_by_time(&game_text.tags)),
        None => record.unread_result = game_text.tags.get("Result").and_then(result::unread),
    }
    Ok(())
}

/// Whether the `Termination` tag says that time ran out, in the standard's words or in a site's:
/// `Ada won on time`, or `Game drawn by timeout vs insufficient material`.
fn was_ended_by_time(tags: &Tags) -> bool {
    let (tag, time_forfeit) = TIME_FORFEIT;
    let cause = tags.get(tag).unwrap_or_default().to_lowercase();
    [time_forfeit, "time", "timeout"].contains(&cause.as_str())
        || cause.ends_with("on time")
        || cause.contains("by timeout")
}

/// The players that the `White` and `Black` tags name, in turn order. In games other than chess,
/// Black moves first if its tag comes first. If `is_swapped`, the two have exchanged their seats.
fn players(tags: &Tags, rules: &Rules, is_swapped: bool) -> Result<Vec<Player>> {
    let is_chess = matches!(rules.family(), Family::Chess(_));
    let place = |side| tags.iter().position(|(name, _)| name.eq_ignore_ascii_case(side));
    let black_opens =
        !is_chess && place("Black").zip(place("White")).is_some_and(|(black, white)| black < white);
    let sides = if black_opens != is_swapped { ["Black", "White"] } else { ["White", "Black"] };
    let mut players = unnamed_players(rules);
    for (player, side) in players.iter_mut().zip(sides) {
        // PGN writes `?` for a name that is not known.
        if let Some(name) = tags.get(side).filter(|&name| name != "?") {
            *player = named_player(name, PlayerKind::Human)?;
        } else if is_chess {
            *player = named_player(side, PlayerKind::Human)?;
        }
    }
    Ok(players)
}
