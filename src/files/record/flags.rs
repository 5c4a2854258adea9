//! What the command line's flags say about the rules of a game that is read from a file. The flags
//! decide whatever the file doesn't say. Where the file and the flags disagree, the file wins.

#[cfg(feature = "chess")]
use crate::engine::Family;
use crate::engine::Rules;
use crate::rulebook::{TweakError, Tweaks};

#[derive(Clone, Debug, Default)]
pub(crate) struct RuleFlags {
    /// The game that `--game` names.
    pub(crate) game: Option<Rules>,
    /// The flags that change that game, such as `--size`.
    pub(crate) tweaks: Tweaks,
}

impl RuleFlags {
    pub(crate) fn are_absent(&self) -> bool {
        self.game.is_none() && self.tweaks == Tweaks::default()
    }

    /// The names of the flags that were given.
    pub(crate) fn names(&self) -> Vec<&'static str> {
        let Tweaks { size, in_a_row, players, gravity, exact, misere, ref fen } = self.tweaks;
        let flags = [
            ("--game", self.game.is_some()),
            ("--size", size.is_some()),
            ("--win", in_a_row.is_some()),
            ("--players", players.is_some()),
            ("--gravity", gravity),
            ("--exact", exact),
            ("--misere", misere),
            ("--fen", fen.is_some()),
        ];
        flags.into_iter().filter_map(|(name, is_given)| is_given.then_some(name)).collect()
    }

    /// The rules that the flags choose by themselves, for a file that states none.
    pub(crate) fn rules(&self) -> Result<Rules, TweakError> {
        self.tweaks.apply(&self.game.clone().unwrap_or_default())
    }

    /// The rules that the flags ask for, given the rules that a file states. Unless a flag sets
    /// them, the board's size and the first position come from the file, so `--game gomoku` suits a
    /// record of any size. Returns `None` if that makes no valid game.
    pub(super) fn adjust(&self, stated: &Rules) -> Option<Rules> {
        let mut tweaks = self.tweaks.clone();
        tweaks.size.get_or_insert(stated.size());
        #[cfg(feature = "chess")]
        if let Family::Chess(chess) = stated.family() {
            tweaks.fen = tweaks.fen.or_else(|| chess.fen());
        }
        tweaks.apply(self.game.as_ref().unwrap_or(stated)).ok()
    }

    /// The rules of chess, if that is the game that `--game` names.
    #[cfg(feature = "chess")]
    pub(super) fn chess(&self) -> Option<crate::engine::chess::ChessRules> {
        match self.game.as_ref()?.family() {
            Family::Chess(chess) => Some(*chess.clone()),
            _ => None,
        }
    }

    /// Whether the rules that a file states differ from those that the flags ask for.
    pub(crate) fn are_overruled_by(&self, stated: &Rules) -> bool {
        let agrees = |asked: Rules| match (asked.family(), stated.family()) {
            // `--game chess` asks for no particular limits on repetition or quiet moves, so only
            // the first positions are compared.
            #[cfg(feature = "chess")]
            (Family::Chess(asked), Family::Chess(stated)) if asked.has_standard_draws() => {
                asked.fen() == stated.fen()
            }
            (asked, stated) => asked == stated,
        };
        if self.are_absent() {
            return false;
        }
        !self.adjust(stated).is_some_and(agrees)
    }
}
