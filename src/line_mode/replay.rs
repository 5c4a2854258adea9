//! Line mode's replay: a record, a move to a line.

use std::io;

use anyhow::Result;

use super::{Ending, coach};
use crate::bot::Budget;
use crate::controller::{ReplayController, Seek};
use crate::output::Output;
use crate::text::{diagram, lines, words};

const HELP: &str = "Enter steps on. Or type back, start, end, a move's number, auto, review, retry, play (on from here) or quit.";

pub(crate) fn replay(mut replay: ReplayController, budget: &Budget, out: Output) -> Result<Ending> {
    let record = replay.record();
    out.say(format!("{}\n{HELP}", words::heading(record.game.rules(), &record.players)))?;
    let replay = &mut replay;
    jump(replay, Seek::To(0), out)?;
    let mut input = lines(io::stdin().lock());
    loop {
        out.prompt(replay.progress())?;
        let Some(line) = input.next().transpose()? else {
            out.end_prompt()?;
            announce(replay, usize::MAX, out)?;
            return coach::review(replay, budget, out).map(|_| Ending::Finished);
        };
        match line.to_lowercase().as_str() {
            "" | "next" | "redo" if replay.is_at_end() => out.say("That was the last move.")?,
            "" | "next" | "redo" => announce(replay, 1, out)?,
            "auto" => announce(replay, usize::MAX, out)?,
            "back" | "undo" => jump(replay, Seek::Back(1), out)?,
            "start" => jump(replay, Seek::To(0), out)?,
            "end" => jump(replay, Seek::End, out)?,
            "play" => return Ok(Ending::PlayOn(Box::new(replay.play_from(replay.position())))),
            word @ ("review" | "retry") => {
                if let (Some(retry), "retry") = (coach::review(replay, budget, out)?, word) {
                    return Ok(retry);
                }
            }
            "quit" => return Ok(Ending::Quit),
            word if let Ok(number) = word.parse() => jump(replay, Seek::To(number), out)?,
            _ => out.say(HELP)?,
        }
    }
}

/// Steps forward, naming each move on the way.
fn announce(replay: &mut ReplayController, steps: usize, out: Output) -> Result<()> {
    if replay.is_at_end() {
        return Ok(());
    }
    for _ in 0..steps {
        replay.seek(Seek::Forward(1));
        out.say(format!("{}. {}.", replay.position(), replay.last_step().unwrap_or_default()))?;
        if replay.is_at_end() {
            break;
        }
    }
    show(replay, out)
}

fn jump(replay: &mut ReplayController, seek: Seek, out: Output) -> Result<()> {
    replay.seek(seek);
    show(replay, out)
}

fn show(replay: &ReplayController, out: Output) -> Result<()> {
    out.say(format!("\n{}\n{}.", diagram(replay.game()), words::status_in_full(replay.game())))?;
    match replay.record().remark().filter(|_| replay.is_at_end()) {
        Some(remark) => out.say(format!("Note: {remark}.")),
        None => Ok(()),
    }
}
