//! The keys of the analysis board.

use super::board::{BoardKey, board, role_on_board};
use super::{Direction, Key, Role};
use crate::engine::Rules;
use crate::study::{AnalysisAction, Edit, Seek};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AnalysisKey {
    Board(BoardKey),
    /// Start exploring: show a cursor, which the arrows then move.
    Explore,
    ToggleNumbers,
    /// Open the file's next game.
    NextRecord,
    /// Ask for a side and a bot, to play on from the position in view.
    ChooseOpponent,
    WriteComment,
    /// Write a label on the cell under the cursor.
    WriteLabel,
    WriteTitle,
    /// Give the move in view the next of the signs `!`, `?`, `!!` and so on.
    NextSign,
    Back,
    /// An action for the controller. Line mode has a word for each of these.
    Act(AnalysisAction),
}

/// The facts about the analysis screen on which the meaning of a key depends.
pub(crate) struct AnalysisKeys<'a> {
    pub(crate) rules: &'a Rules,
    /// Whether the arrows move a cursor on the board. Otherwise they step through the game.
    pub(crate) is_exploring: bool,
    /// Whether the move in view is a mistake, or the player is trying to find a better one.
    pub(crate) has_mistake: bool,
    /// Whether the open file holds other games.
    pub(crate) has_more_games: bool,
    /// Whether the game is over in the position in view, so that no move can be typed.
    pub(crate) is_game_over: bool,
}

impl AnalysisKeys<'_> {
    pub(crate) fn meaning(&self, key: Key) -> Option<AnalysisKey> {
        use Direction::{Down, Left, Right, Up};
        let on_board = board(key, self.rules).map(AnalysisKey::Board);
        Some(AnalysisKey::Act(match key {
            _ if self.is_exploring && on_board.is_some() => return on_board,
            Key::Move(Right) | Key::Letter('r') => AnalysisAction::Seek(Seek::Forward(1)),
            Key::Move(Left) => AnalysisAction::Seek(Seek::Back(1)),
            Key::Letter('u') => AnalysisAction::Undo,
            Key::Jump(Right) => AnalysisAction::Seek(Seek::Forward(10)),
            Key::Jump(Left) => AnalysisAction::Seek(Seek::Back(10)),
            Key::Move(Up) | Key::Jump(Up) => AnalysisAction::Seek(Seek::To(0)),
            Key::Move(Down) | Key::Jump(Down) => AnalysisAction::Seek(Seek::End),
            Key::Letter(']') => AnalysisAction::Seek(Seek::NextVariation),
            Key::Letter('[') => AnalysisAction::Seek(Seek::PreviousVariation),
            Key::Letter('+') => AnalysisAction::Edit(Edit::Promote),
            Key::Letter('-' | 'd') => AnalysisAction::Edit(Edit::Delete),
            Key::Letter('=') => AnalysisAction::Edit(Edit::Restore),
            Key::Letter('p') => AnalysisAction::Autoplay,
            Key::Letter('v') => AnalysisAction::ToggleCoach,
            Key::Letter('m') => AnalysisAction::NextMistake,
            Key::Letter('w') => AnalysisAction::Why,
            Key::Letter('>') => AnalysisAction::ShowIdea,
            Key::Letter('o') => AnalysisAction::Lesson,
            Key::Letter('f') => AnalysisAction::FindBetter,
            Key::Letter('t') => AnalysisAction::Retry,
            Key::Letter('s') => AnalysisAction::OpenEditor,
            Key::Letter('i') => AnalysisAction::ShowNotes,
            Key::Letter(';') => return Some(AnalysisKey::WriteComment),
            Key::Letter('@') => return Some(AnalysisKey::WriteLabel),
            Key::Letter('"') => return Some(AnalysisKey::WriteTitle),
            Key::Letter('!') => return Some(AnalysisKey::NextSign),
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

    /// The role of `symbol` while the prompt is closed.
    pub(crate) fn role_of(&self, symbol: char) -> Role {
        let is_command = match symbol {
            // The best moves are lettered A to E, and typing a letter plays that move.
            'a'..='e' | 'A'..='E' if !self.rules.has_gravity() => return Role::Text,
            // Stepping back never waits to see whether a move follows.
            'u' => return Role::Command,
            'f' => self.has_mistake,
            'n' => self.has_more_games,
            _ => "imoprstvwxy".contains(symbol),
        };
        match role_on_board(symbol, self.rules, is_command) {
            Role::CommandOrMove { .. } | Role::CursorOrMove { .. } if self.is_game_over => {
                Role::Command
            }
            // Without a cursor, `hjkl` step to another position. They must wait for the next key,
            // or a move such as `h8` would be played in the wrong position.
            Role::CursorOrMove { next_letters } if !self.is_exploring => {
                Role::CommandOrMove { next_letters }
            }
            role => role,
        }
    }
}
