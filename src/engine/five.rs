//! The three standard rule sets of five in a row. Other programs' files and protocols identify a
//! game by one of these, where we would use a rule file.

use super::variant::Variations;
use super::{GridRules, Rules, RulesError, Size, WinCondition};

/// A rule set for five in a row. They differ in whether six in a row wins, and in forbidden moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FiveRule {
    /// Five or more win.
    Freestyle,
    /// Exactly five win, and six or more count for nothing.
    Exact,
    /// The first seat needs exactly five, and may not make certain moves (see `variant::renju`).
    Renju,
}

impl FiveRule {
    pub(crate) const ALL: [Self; 3] = [Self::Freestyle, Self::Exact, Self::Renju];
}

impl Rules {
    /// The game of five in a row for two players, under `rule`.
    pub(crate) fn five_in_a_row(size: Size, rule: FiveRule) -> Result<Self, RulesError> {
        if size.is_layered() {
            return Err(RulesError::Needs("size", "to have no layers, for five in a row"));
        }
        let (name, win) = match rule {
            FiveRule::Freestyle => ("Gomoku", WinCondition::line(5)),
            FiveRule::Exact => ("Gomoku", WinCondition::exact_line(5)),
            FiveRule::Renju => ("Renju", WinCondition::line(5)),
        };
        let variations = Variations { renju: rule == FiveRule::Renju, ..Variations::default() };
        Self::grid(name, GridRules { variations, ..GridRules::new(size, win) })
    }

    /// The rule set of this game, if it is one that [`Rules::five_in_a_row`] makes. It may start
    /// from any position.
    pub(crate) fn five_rule(&self) -> Option<FiveRule> {
        let is_this_game = |&rule: &FiveRule| {
            Self::five_in_a_row(self.size(), rule)
                .is_ok_and(|standard| standard.family() == self.family())
        };
        FiveRule::ALL.into_iter().find(is_this_game)
    }
}
