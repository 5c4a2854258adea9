//! What the flags say of the rules. They settle what a file leaves open, and yield to what it states.

#[cfg(feature = "chess")]
use crate::engine::Family;
use crate::engine::Rules;
use crate::rulebook::{TweakError, Tweaks};

#[derive(Clone, Debug, Default)]
pub(crate) struct RuleFlags {
    /// What `--game` names.
    pub(crate) game: Option<Rules>,
    pub(crate) tweaks: Tweaks,
}

impl RuleFlags {
    pub(crate) fn are_absent(&self) -> bool {
        self.game.is_none() && self.tweaks == Tweaks::default()
    }

    /// The flags that were given.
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

    /// The rules where nothing but the flags says anything.
    pub(crate) fn rules(&self) -> Result<Rules, TweakError> {
        self.tweaks.apply(&self.game.clone().unwrap_or_default())
    }

    /// What the flags ask for, given a file of `stated` rules. A named game takes the file's
    /// board and first position, so `--game gomoku` suits a record of any size.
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

    /// Whether a record with these rules is not the game that the flags ask for.
    pub(crate) fn are_overruled_by(&self, stated: &Rules) -> bool {
        let agrees = |asked: Rules| match (asked.family(), stated.family()) {
            // `--game chess` names the game, and asks for no particular draws.
            #[cfg(feature = "chess")]
            (Family::Chess(asked), Family::Chess(stated)) if asked.has_standard_draws() => {
                asked.fen() == stated.fen()
            }
            (asked, stated) => asked == stated,
        };
        !self.are_absent() && !self.adjust(stated).is_some_and(agrees)
    }
}
