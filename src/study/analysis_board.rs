//! The analysis board: a game's tree of moves, and the position in it that is in view.
//!
//! The game as it was played is the *main line*, and other moves that were tried are *variations*.
//! A saved game never changes. An edited tree is saved separately, as a *study*, and playing on
//! from a position makes a new game. A *refutation* is the play that shows why a move is bad. It
//! can be shown on the board without counting as an edit.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use super::coach::{Mistake, Review};
use super::{Annotation, Edit, keep_review};
use crate::engine::{Event, Game, Move, Seat};
use crate::files::home::{Person, write_atomically};
use crate::files::move_tree::{DeletedBranch, MoveTree, NodeId};
use crate::files::note::Note;
use crate::files::record::{Format, MOST_NODES, Origin, Record};

use crate::table::{GameSetup, Programs, SeatChoice, name_players};
use crate::text::{Commentary, Numbering, Phrase};

/// Where to go in the tree. Distances are in steps: a step is a move, or an ending such as a
/// resignation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Seek {
    Forward(usize),
    Back(usize),
    /// To the position after this many steps of the line that is in view.
    To(usize),
    /// To the position after the move with this number, in the line that is in view.
    Move(usize),
    /// To the end of the line that is in view.
    End,
    /// To a position that the player has chosen from the list of moves.
    Node(NodeId),
    /// To another move that was tried at the nearest fork.
    NextVariation,
    PreviousVariation,
}

pub(crate) struct AnalysisBoard {
    /// The game as it was opened. Whenever the main line is this game's again, so are its stated
    /// result, its clocks and its opening.
    original: Record,
    /// The game with the player's edits. This is what is saved or exported.
    record: Record,
    /// The record's moves, and also any refutations that have been played out since the last edit.
    tree: MoveTree,
    /// The position in view, as a node of `tree`.
    node: NodeId,
    /// The position in view, as a game.
    game: Game,
    /// A refutation can run on past the end of an unfinished game, and so seem to lengthen the main
    /// line. This is the first of those extra moves. They are dropped at the next edit, unless that
    /// edit is made among them.
    refutation_past_end: Option<NodeId>,
    /// The mistake that the player is studying, as the number of steps before it. It is
    /// forgotten when the player goes to a position of the main line.
    studied_mistake: Option<usize>,
    is_edited: bool,
    /// What the player has deleted and can restore, the latest last.
    deleted: Vec<DeletedBranch>,
    /// The text that was last exported. A file that still holds it may be written again.
    exported: Option<String>,
    /// The programs of the outside engines that had seats, for a new game with the same players.
    programs: Programs,
}

impl AnalysisBoard {
    /// Starts at the end of the record.
    pub(super) fn new(record: Record, programs: Programs) -> Self {
        let (tree, game) = (record.tree(), record.game.clone());
        let node = tree.line_after(MoveTree::ROOT).last().unwrap_or(MoveTree::ROOT);
        Self {
            original: record.clone(),
            record,
            tree,
            node,
            game,
            refutation_past_end: None,
            studied_mistake: None,
            is_edited: false,
            deleted: Vec::new(),
            exported: None,
            programs,
        }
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

    /// What is written about the position in view.
    pub(crate) fn note(&self) -> Option<&Note> {
        self.tree.note(self.node)
    }

    /// The note's words and labels, for a person to read. It is empty if there are none.
    pub(crate) fn prose(&self) -> String {
        let Some(note) = self.note() else { return String::new() };
        let labels = crate::text::words::labels(&note.labels).unwrap_or_default();
        format!("{}\n{labels}", note.name_and_comments()).trim().into()
    }

    pub(super) fn programs(&self) -> Programs {
        self.programs.clone()
    }

    /// The position in view.
    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// The number of steps before the position in view.
    pub(crate) fn steps_played(&self) -> usize {
        self.game.history().len()
    }

    /// How many of the steps before the position in view are steps of the main line.
    pub(crate) fn steps_on_main_line(&self) -> usize {
        let steps = self.game.history().iter().zip(self.main_line().history());
        steps.take_while(|(ours, main)| ours == main).count()
    }

    pub(crate) fn is_on_main_line(&self) -> bool {
        self.steps_on_main_line() == self.steps_played()
    }

    /// Whether no move follows the position in view.
    pub(crate) fn is_at_end(&self) -> bool {
        self.tree.children(self.node).is_empty()
    }

    pub(super) fn is_edited(&self) -> bool {
        self.is_edited
    }

    /// Whether this is more than a game as it was played.
    pub(crate) fn is_a_study(&self) -> bool {
        self.is_edited || self.record.analysis.is_some() || self.game.rules().set_up().is_some()
    }

    pub(crate) fn has_deleted_moves(&self) -> bool {
        !self.deleted.is_empty()
    }

    /// Whether the position in view is the one from which moves were last deleted.
    pub(super) fn is_at_last_deletion(&self) -> bool {
        self.deleted.last().is_some_and(|branch| self.tree.parent(branch.first) == Some(self.node))
    }

    /// The number of steps that deleting would take: the last one, and all that follow it.
    pub(super) fn steps_from_here(&self) -> usize {
        1 + self.tree.steps_after(self.node)
    }

    /// Goes where the player asks, or as far towards it as the tree allows.
    pub(super) fn seek(&mut self, seek: Seek) {
        let line = self.line_in_view();
        let node_after = |steps: usize| line[steps.min(line.len() - 1)];
        let target = match seek {
            Seek::Forward(steps) => Some(node_after(self.steps_played().saturating_add(steps))),
            Seek::Back(steps) => Some(node_after(self.steps_played().saturating_sub(steps))),
            Seek::To(steps) => Some(node_after(steps)),
            Seek::Move(number) => {
                Some(node_after(Numbering::of(self.game.rules()).steps_to(number)))
            }
            Seek::End => line.last().copied(),
            Seek::Node(node) => Some(node),
            Seek::NextVariation => self.other_move_at_fork(&line, 1),
            Seek::PreviousVariation => self.other_move_at_fork(&line, -1),
        };
        let Some(target) = target else { return };
        self.go_to(target);
        if self.is_on_main_line() {
            self.studied_mistake = None;
        }
    }

    /// Goes to `node`. Unlike [`Self::seek`], this never forgets the studied mistake.
    pub(super) fn go_to(&mut self, node: NodeId) {
        self.node = node;
        self.tree.bring_game_to(&mut self.game, node);
    }

    /// The positions from the start, through the one in view, to the end of its line. So the index
    /// of a position is the number of steps before it.
    fn line_in_view(&self) -> Vec<NodeId> {
        let (behind, ahead) = (self.tree.path_to(self.node), self.tree.line_after(self.node));
        [MoveTree::ROOT].into_iter().chain(behind).chain(ahead).collect()
    }

    /// Finds the nearest fork of `line`, and returns another of the moves that were tried there. It
    /// looks backwards from the last move first, and then ahead. `offset` is 1 for the next move of
    /// the fork and -1 for the previous one, and wraps round at either end.
    fn other_move_at_fork(&self, line: &[NodeId], offset: isize) -> Option<NodeId> {
        let (behind, ahead) = line.split_at(self.steps_played() + 1);
        let mut nearest_first = behind.iter().rev().chain(ahead).copied();
        let current = nearest_first.find(|&node| self.tree.alternatives(node).len() > 1)?;
        let moves = self.tree.alternatives(current);
        let index = moves.iter().position(|&node| node == current).unwrap_or(0);
        Some(moves[(index as isize + offset).rem_euclid(moves.len() as isize) as usize])
    }

    /// Goes to just before `mistake`. It stays the studied mistake, whatever is played from there.
    pub(super) fn study_mistake(&mut self, mistake: &Mistake) {
        // Starting from the root puts the main line in view.
        self.go_to(MoveTree::ROOT);
        self.seek(Seek::To(mistake.moves_before));
        self.studied_mistake = Some(mistake.moves_before);
    }

    /// Plays moves from the position in view, as a variation where they are new. If that fails,
    /// nothing has changed.
    fn play(&mut self, moves: &[Move]) -> Result<()> {
        let (mut tree, mut game, mut node) = (self.tree.clone(), self.game.clone(), self.node);
        for &mv in moves {
            game.play(mv)?;
            node = tree.add(node, &game);
        }
        if tree.size() > self.tree.size() {
            check_fits_in_a_study(&tree)?;
        }
        (self.tree, self.game, self.node) = (tree, game, node);
        Ok(())
    }

    /// Puts back what was last deleted, and goes to its first move.
    fn restore(&mut self) -> Result<()> {
        let branch = *self.deleted.last().context("no deleted move is left to restore")?;
        let mut tree = self.tree.clone();
        if let Some(first) = self.refutation_past_end {
            tree.delete(first);
        }
        tree.restore(branch);
        if tree.has_analysis() {
            check_fits_in_a_study(&tree)?;
        }
        (self.tree, self.refutation_past_end) = (tree, None);
        self.deleted.pop();
        self.go_to(branch.first);
        Ok(())
    }

    /// Changes the tree. Returns whether anything changed, which is not so if the moves to play
    /// were in the tree already.
    pub(super) fn edit(&mut self, edit: &Edit) -> Result<bool> {
        let size_before = self.tree.size();
        match edit {
            Edit::Play(moves) => self.play(moves)?,
            Edit::Promote if self.tree.variation_of(self.node).is_none() => {
                bail!("this is the main line already")
            }
            Edit::Promote => self.tree.promote(self.node),
            Edit::Delete => {
                let parent =
                    self.tree.parent(self.node).context("there is no move to delete here")?;
                self.deleted.extend(self.tree.delete(self.node));
                self.go_to(parent);
            }
            Edit::Restore => self.restore()?,
            Edit::Annotate(Annotation::Sign(Some(glyph)))
                if self.node == MoveTree::ROOT && glyph.judges_the_move() =>
            {
                bail!("that sign is for a move, and this is the start")
            }
            Edit::Annotate(annotation) => annotation.apply(&mut self.tree, self.node)?,
            Edit::Title(title) => self.original.set_title(title)?,
        }
        if matches!(edit, Edit::Play(_)) && self.tree.size() == size_before {
            return Ok(false);
        }
        self.take_into_record();
        Ok(true)
    }

    /// Writes the review of the main line into the tree. If that fails, nothing has changed.
    pub(super) fn keep_review(&mut self, review: &Review) -> Result<()> {
        let mut tree = self.tree.clone();
        keep_review(&mut tree, review, self.main_line())?;
        check_fits_in_a_study(&tree)?;
        self.tree = tree;
        self.take_into_record();
        Ok(())
    }

    /// Makes the edited tree the record's.
    pub(super) fn take_into_record(&mut self) {
        if let Some(first) = self.refutation_past_end.take()
            && !self.tree.path_to(self.node).contains(&first)
        {
            self.tree.delete(first);
        }
        (self.record, self.is_edited) = (self.original.clone(), true);
        self.record.set_tree(self.tree.clone());
    }

    /// Adds `moves` to the tree in place of `mistake`: a bad move, and then the play that refutes
    /// it. The record stays as it is, so no study is saved. Goes to just after the bad move, and
    /// returns the positions that follow.
    pub(super) fn add_refutation(
        &mut self,
        mistake: &Mistake,
        moves: &[Move],
    ) -> Result<Vec<NodeId>> {
        self.play_instead_of(mistake, moves)?;
        let mut path = self.tree.path_to(self.node);
        let replies = path.split_off(mistake.moves_before + 1);
        self.go_to(path[mistake.moves_before]);
        ensure!(!replies.is_empty(), "the game ended with that move");
        Ok(replies)
    }

    /// Plays the coach's `moves` from the position in which `mistake` was made.
    pub(super) fn play_instead_of(&mut self, mistake: &Mistake, moves: &[Move]) -> Result<()> {
        let main_line_length = self.main_line().history().len();
        self.study_mistake(mistake);
        self.play(moves)?;
        self.refutation_past_end = self.tree.line_after(MoveTree::ROOT).nth(main_line_length);
        Ok(())
    }

    /// The studied mistake, or else the last move if that is a mistake of the main line.
    pub(super) fn mistake<'a>(&self, review: &'a Review) -> Option<&'a Mistake> {
        let moves_before = match self.studied_mistake {
            Some(moves_before) => moves_before,
            None if self.is_on_main_line() => self.steps_played().checked_sub(1)?,
            None => return None,
        };
        review.mistake_after(moves_before)
    }

    /// Goes to just after the next mistake, or from the last to the first.
    pub(super) fn seek_mistake<'a>(&mut self, review: &'a Review) -> Option<&'a Mistake> {
        let from = self.studied_mistake.map_or(self.steps_on_main_line(), |steps| steps + 1);
        let next = review.mistakes.iter().find(|mistake| mistake.moves_before >= from);
        let mistake = next.or(review.mistakes.first())?;
        self.study_mistake(mistake);
        self.seek(Seek::Forward(1));
        Some(mistake)
    }

    /// "Move 3 of 9", or "Variation, move 3 of 5".
    pub(crate) fn progress(&self) -> String {
        let length = self.steps_played() + self.tree.line_after(self.node).count();
        let word = if self.is_on_main_line() { "Move" } else { "Variation, move" };
        format!(
            "{word} {} of {}",
            self.move_number(),
            Numbering::of(self.game.rules()).after(length)
        )
    }

    /// The number of the move that led to the position in view.
    pub(crate) fn move_number(&self) -> usize {
        Numbering::of(self.game.rules()).after(self.steps_played())
    }

    /// "X plays b2", for the step that led to the position in view.
    pub(crate) fn last_step(&self) -> Option<Phrase> {
        Some(self.commentary().without_names().event(Event::Done(*self.game.history().last()?)))
    }

    /// What can be said of the position in view.
    pub(crate) fn commentary(&self) -> Commentary<'_> {
        self.record.commentary_on(&self.game)
    }

    /// A new game from before the move that lost this one.
    pub(crate) fn retry(&self, review: &Review) -> Option<GameSetup> {
        let mistake = review.turning_point(self.main_line().status().winner())?;
        Some(self.for_same_players(self.main_line().cut_to(mistake.moves_before)))
    }

    /// The position in view as the start of a new game, and the seat that is to move in it.
    fn start_of_new_game(&self) -> Result<(Game, Seat)> {
        let turn =
            self.game.status().turn().context("the game is over here; step back to play on")?;
        Ok((self.game.without_undone(), turn))
    }

    /// A new game from the position in view, with the same players.
    pub(crate) fn play_on(&self) -> Result<GameSetup> {
        Ok(self.for_same_players(self.start_of_new_game()?.0))
    }

    /// A new game from the position in view against `rival` in every other seat, in `seat` or else in the seat to move. If
    /// one person played this game here, the new game is theirs, and otherwise it is for `you`.
    pub(crate) fn play_against(
        &self,
        rival: &SeatChoice,
        seat: Option<Seat>,
        you: &Person,
    ) -> Result<GameSetup> {
        let (game, turn) = self.start_of_new_game()?;
        let here =
            Vec::from_iter(game.rules().seats().filter(|&seat| self.record.was_played_here(seat)));
        let person = match here[..] {
            [seat] => SeatChoice::person(&Person::called(self.record.players[seat.index()].name())),
            _ => SeatChoice::person(you),
        };
        let own_seat = seat.unwrap_or(turn);
        let choice = |seat| if seat == own_seat { person.clone() } else { rival.clone() };
        let players = name_players(&Vec::from_iter(game.rules().seats().map(choice)));
        Ok(GameSetup {
            origin: Origin::Copied { played_here: None },
            ..GameSetup::new(game, players)
        })
    }

    fn for_same_players(&self, game: Game) -> GameSetup {
        let setup = GameSetup::new(game, self.record.players.clone());
        GameSetup {
            programs: self.programs.clone(),
            origin: Origin::Copied { played_here: self.record.played_here.clone() },
            ..setup
        }
    }

    /// Writes the record to a new file, in the format that its name ends in. Returns a warning for
    /// each part of the record that the file doesn't hold.
    pub(super) fn export(&mut self, path: &Path) -> Result<Vec<String>> {
        let ending = path.extension().and_then(|ending| ending.to_str());
        let format = ending.and_then(|ending| Format::from_str(ending, true).ok());
        let format = format.context("end the file's name in .sgf, .pgn or .json")?;
        let text = format.write(&self.record)?;
        let is_free = path.symlink_metadata().is_err();
        let is_ours = || {
            let is_as_long =
                |text: &&String| path.metadata().is_ok_and(|file| file.len() == text.len() as u64);
            self.exported
                .as_ref()
                .filter(is_as_long)
                .is_some_and(|text| std::fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes()))
        };
        ensure!(is_free || is_ours(), "{} exists already; choose another name", path.display());
        write_atomically(path, text.as_bytes())
            .with_context(|| format!("can't write {}", path.display()))?;
        self.exported = Some(text);
        Ok(format.export_warnings(&self.record).collect())
    }
}

/// Refuses a tree that could be saved, but not read again whole.
fn check_fits_in_a_study(tree: &MoveTree) -> Result<()> {
    let fits = tree.steps_after(MoveTree::ROOT) <= MOST_NODES;
    ensure!(fits, "a study holds at most {MOST_NODES} moves; delete a variation to make room");
    Ok(())
}
