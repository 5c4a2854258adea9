//! Line mode: the game as a dialogue, for pipes and screen readers.

mod coach;
mod output;
mod replay;

use std::io;
use std::sync::{Arc, mpsc};

use anyhow::{Result, bail};

use crate::bot::Budget;
use crate::engine::Game;
use crate::player::Player;
use crate::session::{Snapshot, Update};
use crate::table::entry::{self, Entry};
use crate::table::{LocalTable, News, Post, Sitting, Venue};
use crate::text::diagram::diagram;
use crate::text::lines::lines;
use crate::text::words;
pub(crate) use output::Output;
pub(crate) use replay::{Ending, replay};

/// Between bots' moves, a board larger than this would only flood the screen.
const WATCHABLE_CELLS: usize = 400;

/// Plays until `quit` or the end of input; where only bots play, until the game ends.
/// Returns the game as it was left.
pub(crate) fn play(sitting: Sitting, venue: &Venue, out: Output) -> Result<Game> {
    let (sender, inbox) = mpsc::channel();
    let post: Post = Arc::new(move |news| drop(sender.send(news)));
    let table = venue.open(sitting.clone(), post.clone());
    let mut dialogue = Dialogue {
        table,
        out,
        budget: venue.bots.budget.clone(),
        board_is_new: false,
        is_coached: false,
    };
    let mut input = lines(io::stdin().lock());
    loop {
        inbox.try_iter().try_for_each(|news| dialogue.hear(news))?;
        dialogue.show_board()?;
        if dialogue.table.is_busy() {
            dialogue.hear(inbox.recv()?)?;
            continue;
        }
        if !dialogue.has_humans() {
            break;
        }
        dialogue.prompt()?;
        let Some(line) = input.next().transpose()? else {
            out.end_prompt()?;
            break;
        };
        match dialogue.answer(&line)? {
            None => {}
            Some(Ending::PlayOn(game)) => {
                dialogue.table =
                    venue.open(sitting.at(*game, dialogue.now().players()), post.clone())
            }
            Some(Ending::Quit | Ending::Finished) => break,
        }
    }
    Ok(dialogue.now().game().clone())
}

struct Dialogue {
    table: LocalTable,
    out: Output,
    /// Whether the board has changed since it was last printed.
    board_is_new: bool,
    is_coached: bool,
    budget: Budget,
}

impl Dialogue {
    fn answer(&mut self, line: &str) -> Result<Option<Ending>> {
        let (game, out) = (self.now().game(), self.out);
        match Entry::read(line, game) {
            Ok(Entry::Request(request)) => self.table.submit(request),
            Ok(Entry::Coach) => {
                (self.is_coached, self.board_is_new) = (!self.is_coached, !self.is_coached);
                out.say(if self.is_coached { "The coach is on." } else { "The coach is off." })?;
            }
            Ok(entry @ (Entry::Review | Entry::Retry)) => {
                match coach::review(game, &self.budget, out)? {
                    Some(game) if entry == Entry::Retry => {
                        return Ok(Some(Ending::PlayOn(Box::new(game))));
                    }
                    Some(_) => out.say("Type retry to try again from there.")?,
                    None => {}
                }
            }
            Ok(Entry::Help) => out.say(entry::help(game.rules()))?,
            Ok(Entry::Board) => self.board_is_new = true,
            Ok(Entry::Nothing) => {}
            Ok(Entry::Quit) => return Ok(Some(Ending::Quit)),
            Err(reason) => out.say(format!("Sorry, {reason}."))?,
        }
        Ok(None)
    }

    fn hear(&mut self, news: News) -> Result<()> {
        match news {
            News::Update(Update::Started, now) => {
                self.board_is_new = true;
                self.out.say(format!(
                    "{}: {}.",
                    words::title(now.game().rules()),
                    words::lineup(now.game().rules(), now.players())
                ))?;
                if self.has_humans() {
                    self.out.say(format!(
                        "{} Type help for more.",
                        entry::how_to_move(now.game().rules())
                    ))?;
                }
            }
            News::Update(Update::Applied(event), now) => {
                self.board_is_new = true;
                self.out.say(format!("{}.", words::event(event, now.game())))?;
            }
            News::Update(Update::Rejected(_, reason), _) => {
                self.out.say(format!("Sorry, {reason}."))?
            }
            News::Refused(reason) => self.out.say(format!("Sorry, {reason}."))?,
            News::Advice(advice) => self.out.say(format!("Hint: {}.", words::advice(&advice)))?,
            News::Recovered => {}
            News::Warning(text) => self.out.warn(text),
            // Nothing here asks for a pause, so a bot has broken down.
            News::Paused(_) => bail!("the game can't go on"),
            News::Wake => {
                self.show_board()?;
                self.table.poll();
            }
        }
        Ok(())
    }

    fn show_board(&mut self) -> Result<()> {
        let is_watched =
            !self.has_humans() && self.now().game().rules().size().area() <= WATCHABLE_CELLS;
        if !std::mem::take(&mut self.board_is_new) || (self.table.is_busy() && !is_watched) {
            return Ok(());
        }
        let now = self.now();
        self.out.say(format!("\n{}", diagram(now.game())))?;
        if now.game().status().is_over() {
            self.out.say(format!("{}.", words::status_in_full(now.game())))?;
            self.out.say(format!("Score. {}.", words::score(now)))?;
        } else if self.is_coached {
            coach::survey(now.game(), &self.budget, self.out)?;
        }
        Ok(())
    }

    fn prompt(&self) -> Result<()> {
        let now = self.now();
        self.out.prompt(match now.game().status().turn() {
            Some(seat) => {
                format!(
                    "{} ({})",
                    words::status_in_full(now.game()),
                    now.players()[seat.index()].name()
                )
            }
            None => "Type next, review, undo or quit".to_string(),
        })
    }

    fn has_humans(&self) -> bool {
        self.now().players().iter().any(Player::is_human)
    }

    fn now(&self) -> &Snapshot {
        self.table.snapshot()
    }
}
