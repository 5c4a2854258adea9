//! Line mode: the game as a dialogue, for pipes and screen readers.

mod coach;
mod dialogue;
mod output;
mod replay;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::{io, thread};

use anyhow::Result;

use crate::engine::Game;
use crate::table::{News, Post, Sitting, Table, Venue};
use crate::text::lines::lines;
use dialogue::Dialogue;
pub(crate) use output::Output;
pub(crate) use replay::replay;

/// How a dialogue ended.
pub(crate) enum Ending {
    /// There is nothing more to say.
    Finished,
    Quit,
    /// The player wants a new game from this position.
    PlayOn(Box<Game>),
}

enum Message {
    News(News),
    /// Nothing, at the end of input.
    Line(Option<io::Result<String>>),
}

/// Plays at the table that `open` gives, until `quit` or the end of input; where nobody here has
/// a seat, until the game ends. A new game from a review seats `programs` again. Returns the game
/// as it was left.
pub(crate) fn play(
    open: impl FnOnce(Post) -> Result<Box<dyn Table>>,
    programs: &[PathBuf],
    venue: &Venue,
    out: Output,
) -> Result<Game> {
    let (sender, inbox) = mpsc::channel();
    let ask_for_a_line = read_on_request(sender.clone());
    let post: Post = Arc::new(move |news| drop(sender.send(Message::News(news))));
    let mut dialogue = Dialogue::new(open(post.clone())?, venue, out);
    // A line that was read, and waits for its turn.
    let (mut held, mut is_reading) = (None, false);
    let mut next = None;
    loop {
        for message in next.take().into_iter().chain(inbox.try_iter()) {
            match message {
                Message::News(news) => dialogue.hear(news)?,
                Message::Line(line) => (held, is_reading) = (Some(line.transpose()?), false),
            }
        }
        dialogue.show()?;
        let ending = match held.take_if(|line| dialogue.is_ready_for(line.as_deref())) {
            _ if dialogue.is_only_watching_an_ended_game() => Some(Ending::Finished),
            Some(Some(line)) => dialogue.answer(&line)?,
            Some(None) => out.end_prompt().map(|()| Some(Ending::Finished))?,
            None => {
                if held.is_none() && !is_reading && dialogue.listens() {
                    is_reading = ask_for_a_line.send(()).is_ok();
                }
                next = Some(inbox.recv()?);
                None
            }
        };
        match ending {
            Some(Ending::PlayOn(game)) => {
                let mut sitting = Sitting::borrowed(*game, dialogue.now().players().to_vec());
                sitting.programs = programs.to_vec();
                dialogue = Dialogue::new(Box::new(venue.open(sitting, post.clone())), venue, out);
            }
            Some(Ending::Quit | Ending::Finished) => return Ok(dialogue.now().game().clone()),
            None => {}
        }
    }
}

/// Reads on a thread of its own, so that news is heard while the player thinks.
fn read_on_request(inbox: Sender<Message>) -> Sender<()> {
    let (ask, requests) = mpsc::channel();
    thread::spawn(move || {
        let mut input = lines(io::stdin().lock());
        requests.iter().all(|()| inbox.send(Message::Line(input.next())).is_ok())
    });
    ask
}
