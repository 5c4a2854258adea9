//! The keys of a game in play.

use super::board::{BoardKey, board, role_on_board};
use super::{Key, Role};
use crate::controller::GameAction;
use crate::session::{Choice, OfferKind, Stage};
use crate::table::{Request, TableView};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GameKey {
    Board(BoardKey),
    /// Show or hide the coordinates and the move list on 3×3, or the moves' numbers elsewhere.
    ToggleDetails,
    OpenMenu,
    /// Say how a mark is placed, to a player who has pressed its letter.
    ExplainPlacing,
    /// An action for the controller. Line mode has a word for each of these.
    Act(GameAction),
}

/// What `key` means in the game in `view`, if anything.
pub(crate) fn game(key: Key, view: &TableView) -> Option<GameKey> {
    let (is_over, question) = (view.game().status().is_over(), view.question());
    let request = |request| GameKey::Act(GameAction::Request(request));
    let answer = |accept| GameKey::Act(GameAction::Answer { accept });
    Some(match key {
        Key::Letter(letter) if let Some(choice) = swap2_choice(letter, view) => {
            request(Request::Choose(choice))
        }
        Key::Confirm if is_over => request(Request::NextGame),
        _ if let Some(key) = board(key, view.game().rules()) => GameKey::Board(key),
        Key::Back => GameKey::OpenMenu,
        Key::Help => GameKey::Act(GameAction::Help),
        Key::Letter('#') => GameKey::ToggleDetails,
        Key::Letter('i') => GameKey::Act(GameAction::Invite),
        Key::Letter('u') => request(Request::Undo),
        Key::Letter('r') => request(Request::Redo),
        Key::Letter('t') if is_over => GameKey::Act(GameAction::Review),
        Key::Letter('t') => request(Request::Hint),
        Key::Letter('v') => GameKey::Act(GameAction::ToggleCoach),
        // `n` answers an offer with "no". At an offer of a rematch, it stays "next game".
        Key::Letter('n') if question.is_some_and(|offer| offer.kind != OfferKind::Rematch) => {
            answer(false)
        }
        Key::Letter('n') => request(Request::NextGame),
        Key::Letter('=') => request(Request::OfferDraw),
        Key::Letter('w') => request(Request::Claim),
        Key::Letter(sign @ ('+' | '-')) => {
            let level = view.status.next_level.or(view.snapshot.bot_level())?;
            let next_level = if sign == '+' { level.stronger() } else { level.weaker() };
            request(Request::SetLevel(next_level?))
        }
        Key::Letter('p') => request(Request::Pause),
        Key::Letter('m') => request(Request::MoveNow),
        // No mark, cell or chess move is written with `!`, so nobody resigns while trying to move.
        Key::Letter('!') => request(Request::Resign),
        Key::Letter('x' | 'o') if view.own_turn().is_some() => GameKey::ExplainPlacing,
        Key::Letter('y') => answer(true),
        Key::Letter('d') if view.own_offer().is_some() => request(Request::Withdraw),
        Key::Letter('d') => answer(false),
        _ => return None,
    })
}

/// The choice that `letter` makes in a swap2 opening, if the player here is to choose: to take X,
/// to take O, or to place two more marks and let the opponent choose.
fn swap2_choice(letter: char, view: &TableView) -> Option<Choice> {
    let Stage::Choose { .. } = view.own_stage()? else { return None };
    match letter.to_ascii_lowercase() {
        'x' => Some(Choice::X),
        'o' => Some(Choice::O),
        't' => Some(Choice::Two),
        _ => None,
    }
}

/// The role of `symbol` in a game whose prompt is closed. A command that has nothing to do just now
/// leaves its letter free to begin a move.
pub(crate) fn role_in_game(symbol: char, view: &TableView) -> Role {
    let (game, online) = (view.game(), view.status.online.as_ref());
    let is_command = match symbol {
        // These keys never wait to see whether a move follows.
        'u' => return Role::Command,
        'r' if !game.undone().is_empty() => return Role::Command,
        'm' if online.is_none() && view.own_turn().is_none() => return Role::Command,

        _ if swap2_choice(symbol, view).is_some() => true,
        'n' | 'p' | 't' | 'v' => true,
        'y' => view.question().is_some(),
        'd' => view.question().or(view.own_offer()).is_some(),
        'i' => online.is_some(),
        'w' => online.is_some_and(|online| online.can_claim),
        _ => false,
    };
    let has_no_move_to_make = game.status().is_over() || !view.has_own_seat();
    if is_command && has_no_move_to_make {
        return Role::Command;
    }
    role_on_board(symbol, game.rules(), is_command)
}
