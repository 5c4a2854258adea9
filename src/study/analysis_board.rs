//! Walks through a record and its variations. A saved game never changes: once it has been added to,
//! it is a study, and playing on from it makes a new game.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use super::coach::{Mistake, Review};
use super::{Edit, Quiz};
use crate::controller::around;
use crate::engine::{Event, Game, Move, Seat};
use crate::files::move_tree::{MoveTree, NodeId};
use crate::files::record::{Format, Origin, Record, Studies};
use crate::session::{Level, PlayerKind};
use crate::table::{GameSetup, Programs, SeatChoice, name_players};
use crate::text::words;

/// Where to go in a record, counted in steps: moves and resignations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seek {
    Forward(usize),
    Back(usize),
    /// Along the line that is in view.
    To(usize),
    End,
    /// A step that the program takes, or one that the player has chosen from the list.
    Node(NodeId),
    Clicked(NodeId),
    /// To another move that was tried at the nearest fork.
    NextVariation,
    PreviousVariation,
}

pub(crate) struct AnalysisController {
    /// It gets each change to the tree that the player makes.
    record: Record,
    tree: MoveTree,
    /// The position in view, in the tree and on the board.
    node: NodeId,
    game: Game,
    /// The first of the coach's moves that go on where an unfinished main line ends. They are no part
    /// of the game, unless the player builds on them.
    beyond_end: Option<NodeId>,
    /// The moves before the mistake that is being looked into, until the player goes on along the main line.
    focus: Option<usize>,
    /// The id under which it was last saved.
    study: Option<String>,
    /// The programs for the engines' seats, if they are known.
    programs: Programs,
}

impl AnalysisController {
    /// Starts at the end of the record.
    pub(crate) fn new(record: Record, programs: Programs) -> Self {
        let (tree, game) = (record.tree(), record.game.clone());
        let node = tree.line_after(MoveTree::ROOT).last().unwrap_or(MoveTree::ROOT);
        Self { record, tree, node, game, beyond_end: None, focus: None, study: None, programs }
    }

    pub(crate) fn record(&self) -> &Record {
        &self.record
    }

    /// The game at the end of the main line.
    pub(crate) fn main_line(&self) -> &Game {
        &self.record.game
    }

    pub(crate) fn tree(&self) -> &MoveTree {
        &self.tree
    }

    pub(crate) fn node(&self) -> NodeId {
        self.node
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// The number of steps before the position in view.
    pub(crate) fn position(&self) -> usize {
        self.game.history().len()
    }

    /// The number of those that are steps of the main line.
    pub(crate) fn steps_on_main_line(&self) -> usize {
        let steps = self.game.history().iter().zip(self.main_line().history());
        steps.take_while(|(ours, main)| ours == main).count()
    }

    pub(crate) fn is_on_main_line(&self) -> bool {
        self.steps_on_main_line() == self.position()
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.tree.children(self.node).is_empty()
    }

    /// Goes as far as the record allows.
    pub(crate) fn seek(&mut self, seek: Seek) {
        let ahead = self.tree.line_after(self.node);
        let line: Vec<NodeId> =
            [MoveTree::ROOT].into_iter().chain(self.tree.path_to(self.node)).chain(ahead).collect();
        let after = |steps: usize| line[steps.min(line.len() - 1)];
        self.node = match seek {
            Seek::Forward(steps) => after(self.position().saturating_add(steps)),
            Seek::Back(steps) => after(self.position().saturating_sub(steps)),
            Seek::To(steps) => after(steps),
            Seek::End => after(usize::MAX),
            Seek::Node(node) | Seek::Clicked(node) => node,
            Seek::NextVariation | Seek::PreviousVariation => {
                // The nearest fork is at this move, or else behind it, or else ahead.
                let (behind, ahead) = line.split_at(self.position() + 1);
                let is_at_a_fork = |&&node: &&NodeId| self.tree.alternatives(node).len() > 1;
                let Some(&node) = behind.iter().rev().chain(ahead).find(is_at_a_fork) else {
                    return;
                };
                let others = self.tree.alternatives(node);
                let place = others.iter().position(|&other| other == node).unwrap_or(0);
                let step =
                    if seek == Seek::NextVariation { around::next } else { around::previous };
                others[step(place, others.len())]
            }
        };
        self.tree.wind(&mut self.game, self.node);
        if self.is_on_main_line() && !matches!(seek, Seek::Node(_)) {
            self.focus = None;
        }
    }

    /// Goes to just before a mistake, which stays the one in view for whatever is played from there.
    pub(crate) fn look_into(&mut self, mistake: &Mistake) {
        self.seek(Seek::Node(MoveTree::ROOT));
        self.seek(Seek::To(mistake.after));
        self.focus = Some(mistake.after);
    }

    /// Plays moves from the position in view, as a variation where they are new.
    fn play(&mut self, moves: &[Move]) -> Result<()> {
        for &mv in moves {
            self.game.play(mv)?;
            self.node = self.tree.add(self.node, &self.game);
        }
        Ok(())
    }

    /// Changes the tree, and saves it as a study if it is no longer what it was. Returns the study's id
    /// if that is new. If only the saving fails, the change stands.
    pub(crate) fn edit(&mut self, edit: &Edit, studies: &Studies) -> Result<Option<String>> {
        let before = self.tree.size();
        match edit {
            Edit::Play(moves) => self.play(moves)?,
            Edit::Promote if self.tree.variation_of(self.node).is_none() => {
                bail!("this is the main line already")
            }
            Edit::Promote => self.tree.promote(self.node),
            Edit::Delete => {
                let parent =
                    self.tree.parent(self.node).context("there is no move to delete here")?;
                self.tree.delete(self.node);
                self.seek(Seek::Node(parent));
            }
        }
        if matches!(edit, Edit::Play(_)) && self.tree.size() == before {
            return Ok(None);
        }
        if let Some(first) =
            self.beyond_end.take().filter(|it| !self.tree.path_to(self.node).contains(it))
        {
            self.tree.delete(first);
        }
        self.record.set_tree(self.tree.clone());
        let id = studies.save(&mut self.record)?;
        Ok((self.study.replace(id.clone()).as_ref() != Some(&id)).then_some(id))
    }

    /// Adds a quiz's refutation to the tree, which alone makes no study, and goes to its first move.
    /// Returns the position in which it ends.
    pub(crate) fn begin_refutation(&mut self, quiz: &Quiz) -> Result<NodeId> {
        let length = self.main_line().history().len();
        self.look_into(&quiz.mistake);
        self.play(&quiz.refutation())?;
        let end = self.node;
        self.beyond_end = self.tree.line_after(MoveTree::ROOT).nth(length);
        self.seek(Seek::Node(self.tree.path_to(end)[quiz.mistake.after]));
        ensure!(self.node != end, "the game ended with that move");
        Ok(end)
    }

    /// The mistake that is being looked into, or else the one that led to the position in view.
    pub(crate) fn mistake<'a>(&self, review: &'a Review) -> Option<&'a Mistake> {
        let last_move = self.position().checked_sub(1).filter(|_| self.is_on_main_line());
        review.mistake_after(self.focus.or(last_move)?)
    }

    /// Goes to just after the next mistake, or from the last to the first.
    pub(crate) fn seek_mistake<'a>(&mut self, review: &'a Review) -> Option<&'a Mistake> {
        let from = self.focus.map_or(self.steps_on_main_line(), |after| after + 1);
        let next = review.mistakes.iter().find(|mistake| mistake.after >= from);
        let mistake = next.or(review.mistakes.first())?;
        self.look_into(mistake);
        self.seek(Seek::Forward(1));
        Some(mistake)
    }

    /// "Move 3 of 9", or "Variation, move 3 of 5".
    pub(crate) fn progress(&self) -> String {
        let length = self.position() + self.tree.line_after(self.node).count();
        let word = if self.is_on_main_line() { "Move" } else { "Variation, move" };
        format!("{word} {} of {length}", self.position())
    }

    /// "X plays b2", for the step that led to the position in view.
    pub(crate) fn last_step(&self) -> Option<String> {
        Some(words::event(Event::Done(*self.game.history().last()?), &self.game))
    }

    /// A new game from before the move that lost this one.
    pub(crate) fn retry(&self, review: &Review) -> Option<GameSetup> {
        let mistake = review.turning_point(self.main_line().status().winner())?;
        Some(self.for_same_players(self.main_line().cut_to(mistake.after)))
    }

    /// A new game from the position in view: for the same players, or against a bot of some level
    /// for one person, who has the given seat or else the turn.
    pub(crate) fn play_on(&self, against: Option<(Level, Option<Seat>)>) -> Result<GameSetup> {
        let game = self.game.without_undone();
        let turn = game.status().turn().context("the game is over here; step back to play on")?;
        let Some((level, seat)) = against else { return Ok(self.for_same_players(game)) };
        let person = self.record.players.iter().find(|player| player.kind() == PlayerKind::Human);
        let name = person.filter(|_| self.record.players.iter().any(|player| !player.is_human()));
        let person =
            SeatChoice { name: name.map_or("", |it| it.name()).into(), ..SeatChoice::HUMAN };
        let choice = |other| {
            if other == seat.unwrap_or(turn) { person.clone() } else { SeatChoice::bot(level) }
        };
        let players = name_players(&Vec::from_iter(game.rules().seats().map(choice)));
        Ok(GameSetup { origin: Origin::Copied, ..GameSetup::new(game, players) })
    }

    fn for_same_players(&self, game: Game) -> GameSetup {
        let setup = GameSetup::new(game, self.record.players.clone());
        GameSetup { programs: self.programs.clone(), origin: Origin::Copied, ..setup }
    }

    /// Writes the record to a new file, in the format that its name ends in.
    pub(crate) fn export(&self, path: &Path) -> Result<()> {
        let ending = path.extension().and_then(|ending| ending.to_str());
        let format = ending.and_then(|ending| Format::from_str(ending, true).ok());
        let text =
            format.context("end the file's name in .sgf, .pgn or .json")?.write(&self.record)?;
        ensure!(!path.exists(), "{} exists already; choose another name", path.display());
        let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
        written.with_context(|| format!("can't write {}", path.display()))
    }
}
