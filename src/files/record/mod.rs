//! A [`Record`] is one game as a file holds it. `formats` reads and writes records, and `archive`
//! keeps them in the user's folders.
//!
//! Whatever the format, the moves are replayed through the engine, so a record never holds an
//! illegal position.
//!
//! A *step* is a move, a resignation, a time-out or an agreed draw. The *main line* is the game as
//! it was played, and a *variation* is another way in which it could have gone. A *study* is a game
//! that was saved from the analysis board, with its variations and notes. Those two
//! together are the game's *analysis*.

mod archive;
mod flags;
mod formats;
mod people;
mod result;
mod tags;
#[cfg(test)]
mod tests;
mod variations;

use anyhow::{Result, ensure};
use jiff::Timestamp;

pub(crate) use archive::autosave::{Autosave, Origin};
pub(crate) use archive::online::{OnlineAutosave, OnlineGame};
pub(crate) use archive::results::{Results, Trend};
pub(crate) use archive::save_file::SaveFile;
pub(crate) use archive::saver::{SaveNews, Saver, UnsavedWork};
pub(crate) use archive::scores::{head_to_head, names_in_score_table, score_table};
pub(crate) use archive::series::Entry;
pub(crate) use archive::studies::Studies;
pub(crate) use archive::{Archive, LoadedGame, Summary, game_to_resume};
pub(crate) use flags::RuleFlags;
pub(crate) use formats::Format;
pub(crate) use formats::json::saved_seat;
#[cfg(any(test, fuzzing))]
pub(crate) use formats::read::read;
pub(crate) use formats::read::{Records, read_all, read_any, read_main_lines};
pub(crate) use variations::MOST_NODES;

use super::move_tree::MoveTree;
use crate::engine::{Game, ListError, Move, Rules, Seat};
use crate::session::{LONGEST_NAME, MatchState, Player, PlayerKind, TimeControl};
use crate::text::Commentary;
use result::GameResult;
use tags::Tags;

/// A game with its players and variations, and with notes on what was wrong with its file.
#[derive(Clone, Debug)]
pub(crate) struct Record {
    /// The main line, played up to its last legal move.
    pub(crate) game: Game,
    /// The whole tree, if there are variations or notes. Its main line is always the history of `game`.
    pub(crate) analysis: Option<MoveTree>,
    pub(crate) players: Vec<Player>,
    /// When the game was last played, if that is known.
    pub(crate) date: Option<Timestamp>,
    /// The score, the series and the clocks, which only our own format holds.
    pub(crate) match_state: MatchState,
    /// Whether the players have gone on to the next game. The next game gets no file until it has a
    /// move, so until then this flag is the only sign that it was started.
    pub(crate) was_rematch_started: bool,
    /// The seats that were played at this computer, if some were played elsewhere.
    pub(crate) played_here: Option<Vec<Seat>>,
    /// Which online game this is, if it was played on a server.
    pub(crate) online: Option<OnlineGame>,
    /// The first move of the main line that could not be played. The moves after it are lost.
    pub(crate) flaw: Option<ListError>,
    /// The number of the line on which the game begins, in a file that may hold several games.
    pub(crate) line: Option<usize>,
    /// Whether the record was read as a bare move list. Any line of text in no known format is read
    /// that way, so a `flaw` in such a record may mean that the file holds no games at all.
    pub(crate) is_list: bool,
    /// The result that the file states, if the moves don't reach it. If they leave the game
    /// unfinished, `game` has been ended with this result.
    stated_result: Option<GameResult>,
    /// The start of the file's words for the result, if they could not be understood.
    unread_result: Option<String>,
    /// The time control that another program's file states. It is kept for exports. Such a file
    /// doesn't say how much time was left, so a game that is played on from it has no clock.
    stated_clock: Option<TimeControl>,
    /// The forbidden move that lost a game of renju, and why it is forbidden.
    foul: Option<(Move, ListError)>,
    /// PGN gives a game's result twice: in the `Result` tag, and after the moves. If they differ,
    /// the tag is believed, and this field holds the other result.
    conflicting_result: Option<GameResult>,
    /// Why some of the file's variations or notes were left out.
    lost_analysis: Option<String>,
    /// The study file that the record was read from.
    study_file: Option<SaveFile>,
    /// The title, the event and the like.
    tags: Tags,
}

impl Record {
    pub(crate) fn new(game: Game, players: Vec<Player>, date: Option<Timestamp>) -> Self {
        Self {
            game,
            analysis: None,
            players,
            date,
            match_state: MatchState::default(),
            was_rematch_started: false,
            played_here: None,
            online: None,
            flaw: None,
            line: None,
            is_list: false,
            stated_result: None,
            unread_result: None,
            stated_clock: None,
            foul: None,
            conflicting_result: None,
            lost_analysis: None,
            study_file: None,
            tags: Tags::default(),
        }
    }

    /// The study's title, or the name of a chapter in one of lichess's.
    pub(crate) fn title(&self) -> Option<&str> {
        self.tags.get(tags::TITLE).or(self.tags.get(tags::CHAPTER_NAME))
    }

    /// An empty title removes the one that there is.
    pub(crate) fn set_title(&mut self, title: &str) -> Result<()> {
        ensure!(
            title.chars().count() <= LONGEST_NAME,
            "a title can't be over {LONGEST_NAME} characters"
        );
        self.tags.set(tags::TITLE, title.trim());
        if title.trim().is_empty() {
            self.tags.set(tags::CHAPTER_NAME, "");
        }
        Ok(())
    }

    /// A record of `game`, with this record's players, its tags and its note on the start.
    pub(crate) fn with_another_start(&self, game: Game) -> Result<Self> {
        let (mut record, mut tree) = (Self::unnamed(game.clone()), MoveTree::of(&game));
        tree.set_note(
            MoveTree::ROOT,
            self.tree().note(MoveTree::ROOT).cloned().unwrap_or_default(),
        )?;
        (record.players, record.tags) = (self.players.clone(), self.tags.clone());
        for about_the_old_start in ["FEN", "SetUp", "Result"] {
            record.tags.set(about_the_old_start, "");
        }
        record.set_tree(tree);
        Ok(record)
    }

    /// Whether it is a stored study, or has words of its own, which a new start must not replace.
    pub(crate) fn is_worth_keeping(&self) -> bool {
        self.study_file.is_some() || self.title().is_some() || self.analysis.is_some()
    }

    /// The main line, with its variations and notes if it has any.
    pub(crate) fn tree(&self) -> MoveTree {
        self.analysis.clone().unwrap_or_else(|| MoveTree::of(&self.game))
    }

    /// Replaces the game's tree. If the main line changes, all that described the old one is
    /// dropped: how it ended, and the score, clocks and opening of its match.
    pub(crate) fn set_tree(&mut self, tree: MoveTree) {
        let main_line = || tree.line_after(MoveTree::ROOT);
        let new_steps = main_line().filter_map(|node| tree.step(node));
        let is_same_main_line = new_steps.eq(self.game.history().iter().copied());
        if !is_same_main_line {
            tree.bring_game_to(&mut self.game, main_line().last().unwrap_or(MoveTree::ROOT));
            self.game = self.game.without_undone();
            (self.stated_result, self.conflicting_result) = (None, None);
            (self.flaw, self.foul, self.unread_result) = (None, None, None);
            (self.match_state, self.was_rematch_started) = (MatchState::default(), false);
        }
        self.analysis = Some(tree).filter(MoveTree::has_analysis);
    }

    /// Ends a game of renju on `mv`, a forbidden move that the file gives as its last. In a
    /// tournament such a move can be played, and loses at once. The engine refuses it, so the first
    /// seat resigns in its place, and the refusal is not a flaw.
    fn end_on_foul(&mut self, mv: Move) {
        let by_time_out = false;
        self.end_as_stated(GameResult::Win(Seat::SECOND), by_time_out);
        self.foul = self.flaw.take().map(|why| (mv, why));
    }

    /// Ends the game as its file says it ended, unless the moves have come to that result.
    fn end_as_stated(&mut self, result: GameResult, by_time_out: bool) {
        if Some(result) != GameResult::of(&self.game) {
            self.stated_result = Some(result);
            result.end(&mut self.game, by_time_out);
        }
    }

    /// What can be said of `game`, which is the record's game or a position in it. Only in a
    /// game with a player elsewhere can a time-out stand for a claim.
    pub(crate) fn commentary_on<'a>(&'a self, game: &'a Game) -> Commentary<'a> {
        match self.played_here {
            Some(_) => Commentary::new(game, &self.players, &self.match_state),
            None => Commentary::among(game, &self.players),
        }
    }

    /// The time control that the game was played with.
    fn time_control(&self) -> Option<TimeControl> {
        self.match_state.control().or(self.stated_clock)
    }

    /// Says why a save could not be read whole. Returns `None` if it could.
    fn damage(&self) -> Option<String> {
        let flaw = self.flaw.as_ref().map(|flaw| format!("the save is damaged at {flaw}"));
        flaw.or_else(|| self.lost_analysis.clone())
    }

    /// A game whose players are not known.
    pub(crate) fn unnamed(game: Game) -> Self {
        let players = unnamed_players(game.rules());
        Self::new(game, players, None)
    }

    /// Whether the record has nothing worth saving: no move, and none that can be redone.
    fn is_blank(&self) -> bool {
        self.game.history().is_empty() && self.game.undone().is_empty()
    }

    pub(crate) fn series_winner(&self) -> Option<Seat> {
        self.match_state.series_winner(&self.game)
    }

    /// Whether the game, or else its series, has yet to be decided.
    pub(crate) fn is_unfinished(&self) -> bool {
        !self.game.status().is_over() || self.match_state.has_open_series(&self.game)
    }

    /// Whether the game is one of several among the same players.
    pub(crate) fn has_running_score(&self) -> bool {
        self.was_rematch_started || self.match_state.has_earlier_games()
    }

    /// A note for the user on how the game differs from its file, such as a move that was illegal.
    pub(crate) fn remark(&self) -> Option<String> {
        let remarks = [self.remark_on_main_line(), self.lost_analysis.clone()];
        remarks.into_iter().flatten().reduce(|first, second| format!("{first}; {second}"))
    }

    fn remark_on_main_line(&self) -> Option<String> {
        if let Some(flaw) = &self.flaw {
            return Some(format!("the record stops at move {}: {}", flaw.ply, flaw.reason));
        }
        if let Some((_, ListError { ply, reason })) = &self.foul {
            return Some(format!("move {ply} lost the game, and counts as resigning: {reason}"));
        }
        let Some(reached) = GameResult::of(&self.game) else {
            let unread = self.unread_result.as_ref()?;
            return Some(format!("the result \"{unread}\" is not understood, and is left out"));
        };
        let stated = self.stated_result.unwrap_or(reached);
        if stated != reached {
            return Some(format!(
                "the recorded result is {stated}, though the moves end in {reached}"
            ));
        }
        let conflicting = self.conflicting_result?;
        Some(format!("the Result tag says {stated}, though {conflicting} follows the moves"))
    }

    /// The game as its moves leave it, without the ending that was added to match the file's stated
    /// result. A match between bots uses this as an opening, and plays on from it.
    pub(crate) fn opening(&self) -> Game {
        let steps_to_keep = match self.stated_result {
            Some(_) => self.game.plies(),
            None => self.game.history().len(),
        };
        self.game.cut_to(steps_to_keep)
    }
}

/// "Player 1", "Player 2" and so on, for a file that names nobody.
fn unnamed_players(rules: &Rules) -> Vec<Player> {
    let player = |number| Player::new(&format!("Player {number}"), PlayerKind::Human);
    (1..=rules.players()).map(player).collect()
}

/// Makes a player with a name from a file. A name that is too long is an error.
fn named_player(name: &str, kind: PlayerKind) -> Result<Player> {
    let fits = name.chars().count() <= LONGEST_NAME;
    ensure!(fits, "a player's name is over {LONGEST_NAME} characters");
    Ok(Player::new(name, kind))
}
