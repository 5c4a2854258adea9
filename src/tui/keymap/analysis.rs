//! The keys of the analysis board.

use super::board::{BoardKey, begins_typing, board};
use super::{Direction, Key};
use crate::engine::Rules;
use crate::study::{AnalysisAction, Edit, Seek};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AnalysisKey {
    Board(BoardKey),
    /// Give the arrows to the cursor.
    Explore,
    ToggleNumbers,
    NextRecord,
    ChooseOpponent,
    Back,
    /// Something that line mode has a word for too.
    Act(AnalysisAction),
}

/// What decides the meaning of a key there.
pub(crate) struct AnalysisKeys<'a> {
    pub(crate) rules: &'a Rules,
    /// Whether the arrows move the cursor, and don't step through the game.
    pub(crate) is_exploring: bool,
    /// Whether a mistake is in view, or its better move is being looked for.
    pub(crate) has_mistake: bool,
    pub(crate) has_more_games: bool,
}

impl AnalysisKeys<'_> {
    pub(crate) fn meaning(&self, key: Key) -> Option<AnalysisKey> {
        use Direction::{Down, Left, Right, Up};
        let on_board = board(key, self.rules).map(AnalysisKey::Board);
        Some(AnalysisKey::Act(match key {
            _ if self.is_exploring && on_board.is_some() => return on_board,
            Key::Move(Right) | Key::Letter('r') => AnalysisAction::Seek(Seek::Forward(1)),
            Key::Move(Left) | Key::Letter('u') => AnalysisAction::Seek(Seek::Back(1)),
            Key::Jump(Right) => AnalysisAction::Seek(Seek::Forward(10)),
            Key::Jump(Left) => AnalysisAction::Seek(Seek::Back(10)),
            Key::Move(Up) | Key::Jump(Up) => AnalysisAction::Seek(Seek::To(0)),
            Key::Move(Down) | Key::Jump(Down) => AnalysisAction::Seek(Seek::End),
            Key::Letter(']') => AnalysisAction::Seek(Seek::NextVariation),
            Key::Letter('[') => AnalysisAction::Seek(Seek::PreviousVariation),
            Key::Letter('+') => AnalysisAction::Edit(Edit::Promote),
            Key::Letter('-' | 'd') => AnalysisAction::Edit(Edit::Delete),
            Key::Letter('p') => AnalysisAction::Autoplay,
            Key::Letter('v') => AnalysisAction::ToggleCoach,
            Key::Letter('m') => AnalysisAction::NextMistake,
            Key::Letter('w') => AnalysisAction::Why,
            Key::Letter('f') => AnalysisAction::FindBetter,
            Key::Letter('t') => AnalysisAction::Retry,
            Key::Confirm => AnalysisAction::PlayOn(None),
            Key::Help => AnalysisAction::Help,
            Key::Letter('x') => return Some(AnalysisKey::Explore),
            Key::Letter('y') => return Some(AnalysisKey::ChooseOpponent),
            Key::Letter('#') => return Some(AnalysisKey::ToggleNumbers),
            Key::Letter('n') => return Some(AnalysisKey::NextRecord),
            Key::Back => return Some(AnalysisKey::Back),
            _ => return on_board,
        }))
    }

    /// Whether `symbol` opens the prompt: it begins a move, or is the letter of one of the best.
    pub(crate) fn opens_the_prompt(&self, symbol: char) -> bool {
        match symbol {
            'f' if self.has_mistake => false,
            'n' if self.has_more_games => false,
            'a'..='e' | 'A'..='E' if !self.rules.has_gravity() => true,
            _ => begins_typing(symbol, self.rules, "hjklmpqrtuvwxy"),
        }
    }
}
