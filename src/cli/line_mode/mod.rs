//! Line mode: the game as a dialogue, for pipes and screen readers. This file is its event loop.

mod analysis;
mod coach;
mod dialogue;
mod puzzle;

use std::sync::mpsc::{self, Sender};
use std::time::Instant;
use std::{io, thread};

use anyhow::Result;

use super::output::Output;
use crate::controller::TableSource;
use crate::table::{EventSender, GameSetup, LoopEvent, Services};
use crate::text::lines;
pub(crate) use analysis::{Purpose, analyse};
use dialogue::Dialogue;
pub(crate) use puzzle::solve;

/// How a dialogue ended.
pub(crate) enum Ending {
    /// The input has ended, or the game that was being watched is over.
    Finished,
    Quit,
    /// The player wants to go on with this new game, such as a retry from before a mistake.
    PlayOn(Box<GameSetup>),
}

/// What the event loop waits for.
enum Message {
    Event(LoopEvent),
    /// A line from standard input, or `None` at the end of the input.
    Line(Option<io::Result<String>>),
}

/// Plays at the table that `find_table` gives, until `quit` or the end of the input. If the user
/// only watches, it stops when the game ends.
pub(crate) fn play(
    find_table: impl FnOnce(&EventSender) -> Result<TableSource>,
    services: &Services,
    out: Output,
) -> Result<()> {
    let (sender, inbox) = mpsc::channel();
    let ask_for_a_line = read_on_request(sender.clone());
    let events = EventSender::new(move |event| drop(sender.send(Message::Event(event))));
    let mut dialogue = Dialogue::new(find_table(&events)?, services, &events, out);
    // A line that has been read, and waits until the dialogue is ready for it. The inner `None`
    // is the end of the input.
    let mut waiting_line: Option<Option<String>> = None;
    let mut is_reading = false;
    // The message that ended the last wait. It is handled before those that are still in the inbox.
    let mut first_message = None;
    loop {
        let mut is_woken = false;
        for message in first_message.take().into_iter().chain(inbox.try_iter()) {
            match message {
                Message::Event(LoopEvent::Table(update)) => dialogue.on_table_update(&update)?,
                Message::Event(LoopEvent::Wake) => is_woken = true,
                Message::Line(line) => {
                    (waiting_line, is_reading) = (Some(line.transpose()?), false)
                }
            }
        }
        dialogue.show()?;
        if is_woken {
            dialogue.controller.poll(Instant::now());
            continue;
        }
        let ready_line = waiting_line.take_if(|line| dialogue.is_ready_for(line.as_deref()));
        let ending = match ready_line {
            _ if dialogue.is_watching_an_ended_game() => Some(Ending::Finished),
            Some(Some(line)) => dialogue.answer(&line)?,
            // The input has ended.
            Some(None) => {
                out.end_prompt()?;
                Some(Ending::Finished)
            }
            None => {
                if waiting_line.is_none() && !is_reading && dialogue.takes_input() {
                    is_reading = ask_for_a_line.send(()).is_ok();
                }
                // There is nothing to do, so wait for a message, or until the table needs a poll.
                first_message = Some(match dialogue.controller.view().status.deadline {
                    Some(deadline) => inbox
                        .recv_timeout(deadline.saturating_duration_since(Instant::now()))
                        .unwrap_or(Message::Event(LoopEvent::Wake)),
                    None => inbox.recv()?,
                });
                None
            }
        };
        match ending {
            Some(Ending::PlayOn(setup)) => {
                dialogue = Dialogue::new(TableSource::Local(setup), services, &events, out);
            }
            Some(_) => {
                // This takes the time used so far off the running clock, so that the save holds it.
                dialogue.controller.poll(Instant::now());
                return Ok(());
            }
            None => {}
        }
    }
}

/// Starts a thread that reads one line each time that it is asked through the returned sender. The
/// event loop is thus free to print events while the player thinks.
fn read_on_request(inbox: Sender<Message>) -> Sender<()> {
    let (ask, requests) = mpsc::channel();
    thread::spawn(move || {
        let mut input = lines(io::stdin().lock());
        for () in requests {
            if inbox.send(Message::Line(input.next())).is_err() {
                break;
            }
        }
    });
    ask
}
