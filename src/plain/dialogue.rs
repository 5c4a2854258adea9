//! What line mode says, and what it makes of the answers.

use anyhow::{Result, bail};

use super::output::is_keyboard;
use super::{Ending, Output, coach};
use crate::bot::Budget;
use crate::session::{Snapshot, Update};
use crate::table::entry::{self, Entry};
use crate::table::{COACH_IS_OFF, News, Request, Table, Venue};
use crate::text::diagram::diagram;
use crate::text::words;

/// Between bots' moves, a board larger than this would only flood the screen.
const WATCHABLE_CELLS: usize = 400;

pub(super) struct Dialogue {
    table: Box<dyn Table>,
    out: Output,
    budget: Budget,
    /// Whether the board has changed since it was last printed.
    board_is_new: bool,
    /// Whether anything has been said since the last prompt.
    needs_prompt: bool,
    is_coached: bool,
    /// An online table's, as it was last printed.
    headline: Option<String>,
}

impl Dialogue {
    pub(super) fn new(table: Box<dyn Table>, venue: &Venue, out: Output) -> Self {
        let budget = venue.bots.budget.clone();
        Self {
            table,
            out,
            budget,
            board_is_new: false,
            needs_prompt: true,
            is_coached: false,
            headline: None,
        }
    }

    pub(super) fn now(&self) -> &Snapshot {
        self.table.snapshot()
    }

    fn has_a_seat(&self) -> bool {
        self.now().game().rules().seats().any(|seat| self.table.controls(seat))
    }

    pub(super) fn is_only_watching_an_ended_game(&self) -> bool {
        !self.has_a_seat() && self.now().game().status().is_over()
    }

    /// Whether there is any point in reading a line.
    pub(super) fn listens(&self) -> bool {
        self.has_a_seat() || self.table.company().is_some()
    }

    /// Whether it is for someone here to move, or to say what comes next.
    fn is_our_move(&self) -> bool {
        self.table.mover().is_some() || self.now().game().status().is_over()
    }

    /// A script's lines come all at once, so its moves, and its end, wait for their turn.
    pub(super) fn is_ready_for(&self, line: Option<&str>) -> bool {
        let company = self.table.company().unwrap_or_default();
        let may_go_early = match line.map(|line| Entry::read(line, self.now().game())) {
            None => company.is_waiting,
            Some(Ok(Entry::Request(Request::Play(_))) | Err(_)) => false,
            Some(Ok(_)) => true,
        };
        !self.table.is_busy() && (self.is_our_move() || may_go_early || is_keyboard())
    }

    pub(super) fn answer(&mut self, line: &str) -> Result<Option<Ending>> {
        self.needs_prompt = true;
        let (game, out) = (self.table.snapshot().game(), self.out);
        match Entry::read(line, game) {
            Ok(Entry::Request(request)) => self.table.submit(request),
            Ok(Entry::Coach | Entry::Review | Entry::Retry) if !self.table.allows_coach() => {
                out.say(format!("Sorry, {COACH_IS_OFF}."))?
            }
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

    pub(super) fn hear(&mut self, news: News) -> Result<()> {
        let words = match news {
            News::Update(Update::Started, now) => {
                self.board_is_new = true;
                let rules = now.game().rules();
                let how = if self.has_a_seat() {
                    format!("\n{} Type help for more.", entry::how_to_move(rules))
                } else {
                    String::new()
                };
                format!("{}: {}.{how}", words::title(rules), words::lineup(rules, now.players()))
            }
            News::Update(Update::Applied(event), now) => {
                self.board_is_new = true;
                format!("{}.", words::event(event, now.game()))
            }
            News::Update(Update::Rejected(_, reason), _) => format!("Sorry, {reason}."),
            News::Refused(reason) => format!("Sorry, {reason}."),
            News::Advice(advice) => format!("Hint: {}.", words::advice(&advice)),
            News::Notice(text) => format!("{text}."),
            News::Warning(text) => {
                self.out.warn(text);
                return Ok(());
            }
            // Nothing here asks for a pause, so a bot has broken down.
            News::Paused(_) => bail!("the game can't go on"),
            News::Update(Update::Reseated, _) | News::Recovered => return Ok(()),
            News::Wake => {
                self.show_board()?;
                self.table.poll();
                return Ok(());
            }
        };
        self.needs_prompt = true;
        self.out.say(words)
    }

    /// Says whatever is new, and asks for a line if it is our move.
    pub(super) fn show(&mut self) -> Result<()> {
        self.show_board()?;
        let company = self.table.company().unwrap_or_default();
        if std::mem::replace(&mut self.headline, company.headline.clone()) != company.headline {
            self.needs_prompt = true;
            match company.headline {
                Some(why) if company.has_ended => bail!(why),
                Some(question) if company.is_asked => {
                    self.out.say(format!("{question}. Type accept or decline."))?
                }
                Some(headline) => self.out.say(headline)?,
                None => {}
            }
        }
        if self.table.is_busy()
            || self.is_only_watching_an_ended_game()
            || !std::mem::take(&mut self.needs_prompt)
        {
            return Ok(());
        }
        let (now, status) = (self.now(), words::status_in_full(self.now().game()));
        match now.game().status().turn().map(|seat| now.players()[seat.index()].name()) {
            None => self.out.prompt("Type next, review, undo or quit"),
            Some(name) if self.is_our_move() => self.out.prompt(format!("{status} ({name})")),
            Some(name) if company.is_open => self.out.say(format!("{status} ({name}).")),
            Some(_) => Ok(()),
        }
    }

    fn show_board(&mut self) -> Result<()> {
        let is_watched =
            !self.has_a_seat() && self.now().game().rules().size().area() <= WATCHABLE_CELLS;
        if !std::mem::take(&mut self.board_is_new) || (self.table.is_busy() && !is_watched) {
            return Ok(());
        }
        let now = self.now();
        self.out.say(format!("\n{}", diagram(now.game())))?;
        if now.game().status().is_over() {
            self.out.say(format!(
                "{}.\nScore. {}.",
                words::status_in_full(now.game()),
                words::score(now)
            ))?;
        } else if self.is_coached && self.table.allows_coach() {
            coach::survey(now.game(), &self.budget, self.out)?;
        }
        Ok(())
    }
}
