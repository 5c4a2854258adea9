//! Changes to a set of rules, as flags and the set-up screen make them.

use crate::engine::{Family, GridRules, Kind, Length, Line, Rules, RulesError, Size, WinCondition};

/// Changes to make to a game. A field that is `None` or false leaves its rule as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tweaks {
    pub(crate) size: Option<Size>,
    /// The length to give every winning line. A game that is won only by shapes gains such a line.
    pub(crate) in_a_row: Option<u8>,
    pub(crate) players: Option<u8>,
    pub(crate) gravity: bool,
    pub(crate) exact: bool,
    pub(crate) misere: bool,
    /// The starting position of a game of chess.
    pub(crate) fen: Option<String>,
}

/// Why [`Tweaks`] can't be applied to a game. A `String` in a variant is the game's name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TweakError {
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error(
        "{0} has a fixed board, two players and its own way to win; \
         leave out the flags that change those"
    )]
    NotAGrid(String),
    #[error("a FEN position is for chess; add --game chess")]
    NotChess,
    #[error("{0} is not won by a line, so nothing can be exact; add --win K")]
    NoLine(String),
}

impl Tweaks {
    /// The rules of `base`, with these changes made.
    pub(crate) fn apply(&self, base: &Rules) -> Result<Rules, TweakError> {
        let mut family = base.family().clone();
        let changes_the_grid = self.size.is_some_and(|size| size != base.size())
            || self.players.is_some_and(|players| players != base.players())
            || self.in_a_row.is_some()
            || (self.gravity || self.exact || self.misere);
        match (&mut family, &self.fen) {
            (Family::Grid(grid), None) => self.apply_to_grid(grid, base.name())?,
            (Family::Grid(_), Some(_)) => return Err(TweakError::NotChess),
            _ if changes_the_grid => return Err(TweakError::NotAGrid(base.name().to_string())),
            #[cfg(feature = "chess")]
            (Family::Chess(chess), Some(fen)) => chess.set_fen(fen)?,
            (_, Some(_)) => return Err(TweakError::NotChess),
            (_, None) => {}
        }
        // The description may not be true of a changed game.
        let description = if family == *base.family() { base.description() } else { "" };
        let rules = Rules::new(base.name(), description, family)?;
        Ok(rules.starting_from(base.set_up().cloned().unwrap_or_default())?)
    }

    /// The changes that make `base` play like `rules`, if tweaks can do that.
    pub(crate) fn between(base: &Rules, rules: &Rules) -> Option<Self> {
        let mut tweaks = Self {
            size: Some(rules.size()).filter(|&size| size != base.size()),
            players: Some(rules.players()).filter(|&players| players != base.players()),
            ..Self::default()
        };
        match (base.family(), rules.family()) {
            (Family::Grid(old), Family::Grid(new)) => {
                let length = |grid: &GridRules| grid.line().map(|line| line.length);
                let is_exact = |grid: &GridRules| grid.line().is_some_and(|line| line.exact);
                if length(old) != length(new) {
                    tweaks.in_a_row = new.line().map(|line| line.length_on(new.size));
                }
                tweaks.gravity = new.gravity && !old.gravity;
                tweaks.misere = new.misere && !old.misere;
                tweaks.exact = is_exact(new) && !is_exact(old);
            }
            #[cfg(feature = "chess")]
            (_, Family::Chess(chess)) => tweaks.fen = chess.fen(),
            _ => {}
        }
        // The games may also differ in ways that no tweak can express, so try the tweaks out.
        tweaks.apply(base).is_ok_and(|made| made.plays_like(rules)).then_some(tweaks)
    }

    fn apply_to_grid(&self, grid: &mut GridRules, game_name: &str) -> Result<(), TweakError> {
        grid.size = self.size.unwrap_or(grid.size);
        grid.players = self.players.unwrap_or(grid.players);
        grid.gravity |= self.gravity;
        grid.misere |= self.misere;
        match (grid.line(), self.in_a_row) {
            (None, Some(length)) => grid.win.push(WinCondition::line(length)),
            (None, None) if self.exact => return Err(TweakError::NoLine(game_name.to_string())),
            _ => {}
        }
        for condition in &mut grid.win {
            if let Kind::Line(Line { length, exact }) = &mut condition.0 {
                *length = self.in_a_row.map_or(*length, Length::Cells);
                *exact |= self.exact;
            }
        }
        // Two lines that differed may have become the same.
        grid.win.dedup();
        Ok(())
    }
}
