//! Games as files: our own saves, Gomocup's PSQ, SGF, PGN and move lists, told apart by their content.
//! Whatever the format, the moves are replayed through the engine.

mod archive;
mod flags;
mod formats;
#[cfg(feature = "chess")]
mod pgn_tags;
mod result;
#[cfg(test)]
mod tests;
mod variations;

use anyhow::{Result, ensure};
use jiff::Timestamp;

pub(crate) use archive::autosave::{Autosave, Origin, UnsavedGames};
pub(crate) use archive::saving::SaveFile;
pub(crate) use archive::scores::{head_to_head, score_table};
pub(crate) use archive::studies::Studies;
pub(crate) use archive::{Archive, LoadedGame, Summary, game_to_resume};
pub(crate) use flags::RuleFlags;
pub(crate) use formats::Format;
pub(crate) use formats::json::saved_seat;
pub(crate) use formats::read::{Records, read, read_all, read_any, read_main_lines};

use super::move_tree::MoveTree;
use crate::engine::{Game, ListError, Move, Rules, Seat};
use crate::session::{LONGEST_NAME, MatchState, Player, PlayerKind};
#[cfg(feature = "chess")]
use pgn_tags::Tags;
use result::GameResult;

#[derive(Clone, Debug)]
pub(crate) struct Record {
    /// The main line, after its last legal move.
    pub(crate) game: Game,
    /// Only where there are some. The tree's main line is always `game`'s history.
    pub(crate) variations: Option<MoveTree>,
    pub(crate) players: Vec<Player>,
    /// When it was last played, if that is known.
    pub(crate) date: Option<Timestamp>,
    /// The score, the series and the clocks, which only our own format holds.
    pub(crate) match_state: MatchState,
    /// Whether its players have gone on to the next game, which has no file until it has a move.
    pub(crate) is_followed: bool,
    /// The first move that could not be played. The rest are lost with it.
    pub(crate) flaw: Option<ListError>,
    /// The line on which it begins, in a file that may hold several games.
    pub(crate) line: Option<usize>,
    /// Whether it is a line of moves and nothing more, which any line of text is taken for.
    pub(crate) is_list: bool,
    /// The file's result, where its moves don't show that. It has ended `game`, unless they did.
    stated_result: Option<GameResult>,
    /// The forbidden move that lost a game of renju, and why it can't be played.
    foul: Option<(Move, ListError)>,
    /// Another result that the file gives as well, and that was passed over.
    rival_result: Option<GameResult>,
    /// Why some of the file's variations were left out.
    lost_variation: Option<String>,
    /// Whether that is said only on export. In PGN, variations annotate a game and often hold null
    /// moves, so a bad one is no remark on the game.
    has_loose_variations: bool,
    /// The study that it was read from or last saved to.
    study: Option<SaveFile>,
    /// A PGN game's tags, to be written again.
    #[cfg(feature = "chess")]
    tags: Tags,
}

impl Record {
    pub(crate) fn new(game: Game, players: Vec<Player>, date: Option<Timestamp>) -> Self {
        Self {
            game,
            variations: None,
            players,
            date,
            match_state: MatchState::default(),
            is_followed: false,
            flaw: None,
            line: None,
            is_list: false,
            stated_result: None,
            foul: None,
            rival_result: None,
            lost_variation: None,
            has_loose_variations: false,
            study: None,
            #[cfg(feature = "chess")]
            tags: Tags::default(),
        }
    }

    /// The main line, with its variations if it has any.
    pub(crate) fn tree(&self) -> MoveTree {
        self.variations.clone().unwrap_or_else(|| MoveTree::of(&self.game))
    }

    /// Takes a tree of this game. If its main line is another, what was said of the old one is
    /// dropped: how it ended, and the score, clocks and opening of its match.
    pub(crate) fn set_tree(&mut self, tree: MoveTree) {
        let main_line = || tree.line_after(MoveTree::ROOT);
        if !main_line().filter_map(|node| tree.step(node)).eq(self.game.history().iter().copied()) {
            tree.wind(&mut self.game, main_line().last().unwrap_or(MoveTree::ROOT));
            self.game = self.game.without_undone();
            (self.stated_result, self.rival_result) = (None, None);
            (self.flaw, self.foul) = (None, None);
            (self.match_state, self.is_followed) = (MatchState::default(), false);
        }
        self.variations = Some(tree).filter(MoveTree::has_variations);
    }

    /// In a tournament of renju a forbidden move can be played, and loses at once. So it is no flaw
    /// as the last move.
    fn end_on_foul(&mut self, mv: Move) {
        let result = GameResult::Win(Seat::SECOND);
        result.end(&mut self.game, false);
        (self.stated_result, self.foul) = (Some(result), self.flaw.take().map(|why| (mv, why)));
    }

    /// What keeps a file of ours from being read whole.
    fn damage(&self) -> Option<String> {
        let flaw = self.flaw.as_ref().map(|flaw| format!("the save is damaged at {flaw}"));
        flaw.or_else(|| self.lost_variation.clone())
    }

    /// A game whose players are not known.
    pub(crate) fn unnamed(game: Game) -> Self {
        let players = unnamed_players(game.rules());
        Self::new(game, players, None)
    }

    /// Whether there is nothing in it to keep: no move, and no finished game that can be redone.
    fn is_blank(&self) -> bool {
        self.game.history().is_empty()
            && !self.game.cut_to(self.game.undone().len()).status().is_over()
    }

    pub(crate) fn series_winner(&self) -> Option<Seat> {
        self.match_state.series_winner(&self.game)
    }

    /// Whether the game, or else its series, has yet to be decided.
    pub(crate) fn is_unfinished(&self) -> bool {
        !self.game.status().is_over() || self.match_state.has_open_series(&self.game)
    }

    /// Whether it is one of several games among the same players.
    pub(crate) fn has_running_score(&self) -> bool {
        self.is_followed || self.match_state.has_earlier_games()
    }

    /// What the file says that the game doesn't show.
    pub(crate) fn remark(&self) -> Option<String> {
        let lost = self.lost_variation.clone().filter(|_| !self.has_loose_variations);
        let remarks = [self.remark_on_main_line(), lost];
        remarks.into_iter().flatten().reduce(|first, second| format!("{first}; {second}"))
    }

    fn remark_on_main_line(&self) -> Option<String> {
        if let Some(flaw) = &self.flaw {
            return Some(format!("the record stops at move {}: {}", flaw.ply, flaw.reason));
        }
        if let Some((_, ListError { ply, reason })) = &self.foul {
            return Some(format!("move {ply} lost the game, and counts as resigning: {reason}"));
        }
        let shown = GameResult::of(&self.game)?;
        let stated = self.stated_result.unwrap_or(shown);
        if stated != shown {
            return Some(format!(
                "the recorded result is {stated}, though the moves end in {shown}"
            ));
        }
        let rival = self.rival_result?;
        Some(format!("the Result tag says {stated}, though {rival} follows the moves"))
    }

    /// The game after its moves, without the result that the file states.
    pub(crate) fn opening(&self) -> Game {
        let stated = self.stated_result.map(|_| self.game.plies());
        self.game.cut_to(stated.unwrap_or(self.game.history().len()))
    }
}

/// For a file that names nobody.
fn unnamed_players(rules: &Rules) -> Vec<Player> {
    let player = |number| Player::new(&format!("Player {number}"), PlayerKind::Human);
    (1..=rules.players()).map(player).collect()
}

/// A player named in a file.
fn named_player(name: &str, kind: PlayerKind) -> Result<Player> {
    let fits = name.chars().count() <= LONGEST_NAME;
    ensure!(fits, "a player's name is over {LONGEST_NAME} characters");
    Ok(Player::new(name, kind))
}
