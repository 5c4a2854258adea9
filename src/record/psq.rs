//! Gomocup's PSQ: a header, then `x,y,ms` lines counted from 1 at the top left, and then perhaps
//! two names, an error code and the tournament's group.

use anyhow::{Context, Result, bail};

use super::{Record, named};
use crate::engine::{Cell, Game, ListError, Move, Rejected, Rules, Size};
use crate::player::PlayerKind;

pub(super) fn read(text: &str) -> Result<Record> {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let size = lines.next().and_then(|header| header.get("Piskvorky".len()..)?.split(',').next());
    let size: Size =
        size.unwrap_or_default().trim().parse().context("the PSQ header is damaged")?;
    let lines: Vec<&str> = lines.collect();
    let (moves, trailer) = lines.split_at(
        lines.iter().rposition(|line| is_meant_as_a_move(line)).map_or(0, |last| last + 1),
    );

    // The last line may be "1,Freestyle1". Its digit is not the winner, but its word is the rule.
    let group = trailer.last().and_then(|line| line.split_once(','));
    let group = group.filter(|(digit, _)| digit.parse::<i8>().is_ok());
    let rule = group.map(|(_, name)| name.trim().to_lowercase()).unwrap_or_default();
    if let Some(variant) = ["renju", "caro"].into_iter().find(|variant| rule.starts_with(variant)) {
        bail!("this is a game of {variant}, which this program doesn't play");
    }
    let rules = Rules::five_in_a_row(size, rule.starts_with("standard"))?;

    let names = match &trailer[..trailer.len() - usize::from(group.is_some())] {
        [first, second, ..] => [*first, *second],
        _ => ["Player 1", "Player 2"],
    };
    let players = names.iter().map(|name| named(name, PlayerKind::Human)).collect::<Result<_>>()?;
    let mut record = Record::new(Game::new(rules), players, None);
    let mut play = |(ply, line): (usize, &&str)| {
        let played = read_move(line, size).and_then(|mv| record.game.play(mv));
        played.map(drop).map_err(|reason| ListError { ply, reason })
    };
    record.flaw = (1..).zip(moves).try_for_each(&mut play).err();
    Ok(record)
}

/// Also a move that is damaged, such as `10,` or `10;3`, which must not pass for a name.
fn is_meant_as_a_move(line: &str) -> bool {
    line.contains([',', ';'])
        && line.chars().all(|symbol| symbol.is_ascii_digit() || ",; -".contains(symbol))
}

fn point(line: &str) -> Option<(i64, i64)> {
    match line.split(',').map(|number| number.trim().parse().ok()).collect::<Option<Vec<_>>>()?[..]
    {
        [x, y] | [x, y, _] => Some((x, y)),
        _ => None,
    }
}

fn read_move(line: &str, size: Size) -> Result<Move, Rejected> {
    let (x, y) = point(line).ok_or_else(|| Rejected::syntax(line, "x,y"))?;
    let cell = size.cell_from_top_left(x.saturating_sub(1), y.saturating_sub(1));
    cell.map(Move::at).ok_or_else(|| Rejected::out_of_bounds(format!("{x},{y}"), size))
}

/// PSQ has no way to say that a player resigned, so that is left out.
pub(super) fn write(record: &Record) -> Result<String> {
    let (rules, size) = (record.game.rules(), record.game.rules().size());
    let Some(exact) = rules.five_is_exact() else {
        bail!("PSQ holds only five in a row for two players; use --format json");
    };
    let coordinates = |cell: Cell| (cell.column() + 1, size.height() - cell.row());
    let (x, y) = coordinates(size.centre());
    let mut lines = vec![format!("Piskvorky {}x{}, {x}:{y}, 0", size.width(), size.height())];
    for mv in record.game.history().iter().filter_map(|step| step.played()) {
        let (x, y) = coordinates(mv.cell());
        lines.push(format!("{x},{y},0"));
    }
    // A name must not read as a move, or as a blank line.
    let as_line = |name: &str| {
        if is_meant_as_a_move(name) || name.is_empty() {
            format!("\"{name}\"")
        } else {
            name.to_string()
        }
    };
    lines.extend(record.players.iter().map(|player| as_line(player.name())));
    lines.push("-1".to_string());
    lines.extend(exact.then(|| "0,Standard".to_string()));
    Ok(lines.join("\n") + "\n")
}
