//! The kinds of five in a row that other programs' files and protocols name.

use super::variant::Variations;
use super::{GridRules, Rules, RulesError, Size, WinCondition};

/// What six in a row does, and whether any points are forbidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FiveRule {
    /// Five or more win.
    Freestyle,
    /// Only five win.
    Exact,
    /// The first seat needs exactly five, and has forbidden points.
    Renju,
}

impl FiveRule {
    pub(crate) const ALL: [Self; 3] = [Self::Freestyle, Self::Exact, Self::Renju];
}

/// What only the program uses.
impl Rules {
    /// Five in a row for two.
    pub(crate) fn five_in_a_row(size: Size, rule: FiveRule) -> Result<Self, RulesError> {
        if size.is_layered() {
            return Err(RulesError::Needs("size", "to have no layers, for five in a row"));
        }
        let (name, five) = match rule {
            FiveRule::Freestyle => ("Gomoku", WinCondition::line(5)),
            FiveRule::Exact => ("Gomoku", WinCondition::exact_line(5)),
            FiveRule::Renju => ("Renju", WinCondition::line(5)),
        };
        let variations = Variations { renju: rule == FiveRule::Renju, ..Variations::default() };
        Self::grid(name, GridRules { variations, ..GridRules::new(size, five) })
    }

    /// Which of those games this is, if it is one.
    pub(crate) fn five_rule(&self) -> Option<FiveRule> {
        let is = |&rule: &FiveRule| {
            Self::five_in_a_row(self.size(), rule).is_ok_and(|five| five.plays_like(self))
        };
        FiveRule::ALL.into_iter().find(is)
    }
}
