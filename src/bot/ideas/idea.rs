//! The ideas, their names in flags and files, and the games in which each occurs.

use std::fmt;
use std::str::FromStr;

use crate::engine::variant::Marks;
use crate::engine::{FiveRule, Rules};

/// Each idea's comment ends with what the cells of its [`Insight`](super::Insight) are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Idea {
    /// A win at once: the winning move.
    Win,
    /// A playable threat that must be blocked: the threat.
    Block,
    /// Two playable threats at once: the two.
    Fork,
    /// Under gravity, a move that makes the rival's threat playable: the threat.
    UnderThreat,
    /// Under gravity, a playable threat with another on top of it: the lower and the upper.
    Stacked,
    /// A side isn't threatened, but has to move, and every move loses: where the game would end.
    Zugzwang,
    /// An unbroken run of fours, which gomoku players call VCF: the attacker's moves.
    Fours,
    /// An unbroken run of fours and threes, or VCT: the attacker's moves.
    Threats,
    /// In renju, a threat on a point where Black may not play: the threat.
    Forbidden,
    /// In ultimate, a move that sends the rival to a small board that it can win: where it does.
    Send,
}

impl Idea {
    pub(crate) const ALL: [Self; 10] = [
        Self::Win,
        Self::Block,
        Self::Fork,
        Self::UnderThreat,
        Self::Stacked,
        Self::Zugzwang,
        Self::Fours,
        Self::Threats,
        Self::Forbidden,
        Self::Send,
    ];

    /// Whether its cells are moves in order.
    pub(crate) fn is_a_run(self) -> bool {
        matches!(self, Self::Fours | Self::Threats)
    }

    /// The simplest of the presets in which the idea occurs.
    pub(crate) fn simplest_game(self) -> Rules {
        let presets = ["classic", "connect-four", "gomoku", "renju", "ultimate"]
            .into_iter()
            .filter_map(Rules::preset);
        presets.into_iter().find(|rules| self.occurs_in(rules)).unwrap_or_default()
    }

    /// Whether the idea is looked for under `rules`.
    pub(crate) fn occurs_in(self, rules: &Rules) -> bool {
        let Some(grid) = rules.as_grid().filter(|grid| grid.players == 2) else {
            return self == Self::Win || (self == Self::Send && rules.is_ultimate());
        };
        // In other games, a threat isn't one side's own, or one move needn't answer it.
        let has_plain_threats =
            grid.variations.marks == Marks::Own && grid.variations.turns.each == 1 && !grid.misere;
        let is_five_in_a_row =
            grid.win.len() == 1 && grid.line().is_some_and(|line| line.length_on(grid.size) == 5);
        match self {
            Self::Win => !grid.misere,
            Self::Block | Self::Fork => has_plain_threats,
            Self::UnderThreat | Self::Stacked => has_plain_threats && grid.gravity,
            // Elsewhere, to have one more mark on the board never does harm.
            Self::Zugzwang => {
                grid.variations.turns.each == 1
                    && !grid.variations.breaker
                    && (grid.gravity || !has_plain_threats)
            }
            Self::Fours | Self::Threats => {
                rules.is_one_own_mark_a_turn() && is_five_in_a_row && !grid.misere && !grid.gravity
            }
            Self::Forbidden => rules.five_rule() == Some(FiveRule::Renju),
            Self::Send => false,
        }
    }
}

impl fmt::Display for Idea {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Win => "win",
            Self::Block => "block",
            Self::Fork => "fork",
            Self::UnderThreat => "under-threat",
            Self::Stacked => "stacked",
            Self::Zugzwang => "zugzwang",
            Self::Fours => "fours",
            Self::Threats => "threats",
            Self::Forbidden => "forbidden",
            Self::Send => "send",
        })
    }
}

impl FromStr for Idea {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|idea| idea.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            format!("the ideas are {}", Self::ALL.map(|idea| idea.to_string()).join(", "))
        })
    }
}
