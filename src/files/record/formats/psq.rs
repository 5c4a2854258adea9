//! PSQ, the format of the gomoku tournament Gomocup and of its program Piskvork.
//!
//! A file is a header, and then a line `x,y,milliseconds` for each move, counted from 1 at the top
//! left. It may end in a trailer: two names, an error code, and the tournament's group, which names
//! the rule.
//!
//! The header is `Piskvorky WxH, a:b, s`. There `a` and `b` are the players' levels, 0 for a
//! person, and `s` is 1 if the player who is named second moved first.

use anyhow::{Context, Result, bail, ensure};

use super::detect::{PSQ_WORD, opens_psq};
use super::in_turn;
use crate::engine::{Cell, FiveRule, Game, ListError, Move, Rejected, Rules, Seat, Size};
use crate::files::record::{Record, RuleFlags, named_player, unnamed_players};
use crate::session::PlayerKind;

pub(super) fn read(text: &str, flags: &RuleFlags) -> Result<Record> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let header = lines.find(|line| opens_psq(line)).and_then(|line| line.get(PSQ_WORD.len()..));
    let mut header_fields = header.unwrap_or_default().split(',').map(str::trim);
    let size = header_fields.next().unwrap_or_default();
    let size: Size = size.parse().context("the PSQ header is damaged")?;
    ensure!(
        header_fields.clone().count() <= 2 || lines.clone().next().is_some(),
        "the PSQ moves are on the header's line; give each a line of its own"
    );

    let last_move = lines.clone().enumerate().filter(|(_, line)| is_meant_as_a_move(line)).last();
    let plies = last_move.map_or(0, |(index, _)| index + 1);
    let trailer = lines.clone().skip(plies);
    let group = trailer.clone().filter_map(group_in).last();
    let rules = rules(size, group.unwrap_or_default(), flags)?;

    let mut players = unnamed_players(&rules);
    // The trailer begins with the two names, if it has two lines besides the group's.
    if trailer.clone().count() >= 2 + usize::from(group.is_some()) {
        let player = |line: &str| {
            let unquoted = line.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
            named_player(unquoted.unwrap_or(line), PlayerKind::Human)
        };
        players = trailer.take(2).map(player).collect::<Result<_>>()?;
        // This skips the header's `a:b`, and reads its `s`.
        let second_name_moved_first = header_fields.nth(1) == Some("1");
        if second_name_moved_first {
            players.reverse();
        }
    }
    let mut record = Record::new(Game::new(rules), players, None);
    let mut play = |(ply, line)| {
        let played = read_move(line, size).and_then(|mv| record.game.play(mv));
        played.map(drop).map_err(|reason| ListError { ply, reason })
    };
    record.flaw = (1..=plies).zip(lines).try_for_each(&mut play).err();
    // A foul is a last move that renju forbids. In five in a row, the engine gives the reason
    // `Rejected::Illegal` for nothing else.
    let is_foul =
        |flaw: &ListError| flaw.ply == plies && matches!(flaw.reason, Rejected::Illegal(_));
    if record.flaw.as_ref().is_some_and(is_foul)
        && let Some(mv) = last_move.and_then(|(_, line)| read_move(line, size).ok())
    {
        record.end_on_foul(mv);
    }
    Ok(record)
}

/// The group's name in a line such as `1,Freestyle1`. The leading digit looks as if it named the
/// winner, but it doesn't, and is ignored.
fn group_in(line: &str) -> Option<&str> {
    let (digit, name) = line.split_once(',')?;
    digit.trim().parse::<i8>().is_ok().then_some(name.trim())
}

/// The first word in the name of any tournament group that plays by `rule`.
pub(super) fn group_name(rule: FiveRule) -> &'static str {
    match rule {
        FiveRule::Freestyle => "Freestyle",
        FiveRule::Exact => "Standard",
        FiveRule::Renju => "Renju",
    }
}

/// The rules that the group's name states. Piskvork itself writes no group, and then the flags
/// choose the rule.
fn rules(size: Size, group: &str, flags: &RuleFlags) -> Result<Rules> {
    let group_is =
        |rule: &str| group.get(..rule.len()).is_some_and(|name| name.eq_ignore_ascii_case(rule));
    ensure!(!group_is("caro"), "this is a game of caro, which this program doesn't play");
    let stated = FiveRule::ALL.into_iter().find(|&rule| group_is(group_name(rule)));
    let asked = flags.adjust(&Rules::five_in_a_row(size, FiveRule::Freestyle)?);
    let rule = stated.or_else(|| asked?.five_rule()).unwrap_or(FiveRule::Freestyle);
    Ok(Rules::five_in_a_row(size, rule)?)
}

/// Whether `line` is a move, or a damaged move such as `10,`, `10;3` or `10 3`, which must not be
/// taken for a name.
fn is_meant_as_a_move(line: &str) -> bool {
    let is_separator = |symbol: char| symbol.is_whitespace() || ",;".contains(symbol);
    let is_in_number = |symbol: char| symbol.is_ascii_digit() || "-.".contains(symbol);
    line.contains(is_separator)
        && line.chars().all(|symbol| is_separator(symbol) || is_in_number(symbol))
}

/// The `x` and `y` of a line `x,y` or `x,y,milliseconds`. The time isn't used, so it may be anything.
fn point(line: &str) -> Option<(i64, i64)> {
    let mut numbers = line.split(',').map(|number| number.trim().parse().ok());
    let point = numbers.next()?.zip(numbers.next()?);
    // Further fields show that lines have been joined.
    point.filter(|_| numbers.count() <= 1)
}

fn read_move(line: &str, size: Size) -> Result<Move, Rejected> {
    let (x, y) = point(line).ok_or_else(|| Rejected::syntax(line, "x,y"))?;
    let cell = size.cell_from_top_left(x.saturating_sub(1), y.saturating_sub(1));
    cell.map(Move::at).ok_or_else(|| Rejected::out_of_bounds(format!("{x},{y}"), size))
}

/// A game from the empty board whose moves reach the position from which `rules` start.
fn set_up_as_moves(rules: &Rules) -> Result<Game> {
    let mut game = Game::new(rules.without_set_up());
    if let Some(set_up) = rules.set_up() {
        let stones = [Seat::FIRST, Seat::SECOND].map(|seat| set_up.cells_of(seat).collect());
        let is_reached =
            in_turn::play(&mut game, stones).is_ok() && game.status().turn() == Some(set_up.mover);
        ensure!(
            is_reached,
            "PSQ holds only moves, and none lead to this game's set-up; export as SGF"
        );
    }
    Ok(game)
}

/// Writes the main line. PSQ holds only moves, so a resignation, a time-out or an agreed draw is
/// left out.
pub(super) fn write(record: &Record) -> Result<String> {
    let (rules, size) = (record.game.rules(), record.game.rules().size());
    let Some(rule) = rules.five_rule() else {
        bail!("PSQ holds only five in a row for two players; export as JSON");
    };
    let coordinates = |cell: Cell| (cell.column() + 1, size.height() - cell.row());
    let mut lines = vec![format!("{PSQ_WORD} {}x{}, 0:0, 0", size.width(), size.height())];
    let start = set_up_as_moves(rules)?;
    let played =
        start.history().iter().chain(record.game.history()).filter_map(|step| step.played());
    for mv in played.chain(record.foul.as_ref().map(|&(mv, _)| mv)) {
        let (x, y) = coordinates(mv.cell());
        lines.push(format!("{x},{y},0"));
    }
    // A name is quoted if it would otherwise be read as a move, a group or a blank line, or would
    // lose quotes of its own.
    let as_line = |name: &str| {
        if is_meant_as_a_move(name)
            || group_in(name).is_some()
            || name.is_empty()
            || name.starts_with('"')
        {
            format!("\"{name}\"")
        } else {
            name.to_string()
        }
    };
    lines.extend(record.players.iter().map(|player| as_line(player.name())));
    // The trailer's error code.
    lines.push("-1".to_string());
    // A file without a group is read as freestyle, so only the other rules need one.
    if rule != FiveRule::Freestyle {
        lines.push(format!("0,{}", group_name(rule)));
    }
    Ok(lines.join("\n") + "\n")
}
