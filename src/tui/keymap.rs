//! Every key, and what it means. [`translate`] turns a terminal event into a [`Key`], and a function
//! for each screen turns that into the screen's own action.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::layout::Position;
use tui_input::InputRequest;

use super::terminal::Control;
use crate::controller::{GameAction, Seek};
use crate::engine::variant::Marks;
use crate::engine::{BoardKind, Rules, Seat, Size};
use crate::session::{Choice, Stage};
use crate::table::{Question, Request, TableView};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Left,
    Right,
    Up,
    Down,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Input {
    NextTheme,
    Quit,
    /// Quit, with no question asked.
    Interrupt,
    /// A letter of another alphabet, where a command was expected.
    ForeignLetter,
    Control(Control),
    /// For the screen in view. The other variants are global.
    Key(Key),
}

/// A key or a click. Menus and forms act on these directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Move(Direction),
    /// Several steps at once.
    Jump(Direction),
    Confirm,
    Click(Position),
    Digit(u8),
    /// A change to the text that is being typed.
    Edit(InputRequest),
    Back,
    Help,
    /// In lower case. What it means depends on the screen.
    Letter(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum GameKey {
    /// The direction, and the number of cells.
    MoveCursor(Direction, u8),
    ChooseCursorCell,
    ChooseClickedCell(Position),
    ChooseNumberedCell(u8),
    /// Place this mark from now on.
    PickLetter(Seat),
    OpenPrompt,
    /// Open the prompt, with this character in it.
    StartTyping(char),
    ToggleDetails,
    TurnBoard,
    OpenMenu,
    /// Something for the controller, which line mode has a word for too.
    Act(GameAction),
}

pub(super) fn game(key: Key, view: &TableView) -> Option<GameKey> {
    let (is_over, question) = (view.game().status().is_over(), view.status.question);
    let request = |request| GameKey::Act(GameAction::Request(request));
    Some(match key {
        Key::Letter(letter) if let Some(choice) = choice_of(letter, view) => {
            request(Request::Choose(choice))
        }
        Key::Letter(key) if let Some(letter) = letter_of(key, view) => GameKey::PickLetter(letter),
        Key::Move(direction) => GameKey::MoveCursor(direction, 1),
        Key::Jump(direction) => GameKey::MoveCursor(direction, 5),
        Key::Confirm if is_over => request(Request::NextGame),
        Key::Confirm => GameKey::ChooseCursorCell,
        Key::Click(position) => GameKey::ChooseClickedCell(position),
        Key::Digit(digit) => GameKey::ChooseNumberedCell(digit),
        Key::Edit(InputRequest::InsertChar(first)) => GameKey::StartTyping(first),
        Key::Back => GameKey::OpenMenu,
        Key::Help => GameKey::Act(GameAction::Help),
        Key::Letter(':') => GameKey::OpenPrompt,
        Key::Letter('#') => GameKey::ToggleDetails,
        Key::Letter('z') if view.game().rules().board_kind() == BoardKind::Pieces => {
            GameKey::TurnBoard
        }
        Key::Letter('u') => request(Request::Undo),
        Key::Letter('r') => request(Request::Redo),
        Key::Letter('t') if is_over => GameKey::Act(GameAction::Review),
        Key::Letter('t') => request(Request::Hint),
        Key::Letter('v') => GameKey::Act(GameAction::ToggleCoach),
        Key::Letter('n') if question.is_some_and(|asked| asked != Question::Rematch) => {
            request(Request::Decline)
        }
        Key::Letter('n') => request(Request::NextGame),
        Key::Letter('=') => request(Request::OfferDraw),
        Key::Letter('w') => request(Request::Claim),
        Key::Letter(sign @ ('+' | '-')) => {
            let level = view.status.next_level.or(view.snapshot.bot_level())?;
            request(Request::SetLevel(if sign == '+' { level.stronger() } else { level.weaker() }?))
        }
        Key::Letter('p') => request(Request::Pause),
        Key::Letter('m') => request(Request::MoveNow),
        Key::Letter('x') => request(Request::Resign),
        Key::Letter('y') => request(Request::Accept),
        Key::Letter('d') => request(Request::Decline),
        _ => return None,
    })
}

/// While an opening waits for our choice, these letters make it, and mean nothing else.
fn choice_of(letter: char, view: &TableView) -> Option<Choice> {
    let Stage::Choose { .. } = view.own_stage()? else { return None };
    match letter.to_ascii_lowercase() {
        'x' => Some(Choice::X),
        'o' => Some(Choice::O),
        't' => Some(Choice::Two),
        _ => None,
    }
}

/// Where the mover chooses a mark, `x` and `o` do that, and resigning is a typed word.
fn letter_of(key: char, view: &TableView) -> Option<Seat> {
    let mut letters =
        Marks::LETTERS.into_iter().filter(|_| view.game().rules().has_choice_of_mark());
    letters.find(|letter| letter.letter().eq_ignore_ascii_case(&key))
}

/// Whether `symbol` can begin the name of a move, such as the `j` of `j9` or the `N` of `Nf3`.
pub(super) fn may_begin_a_move(symbol: char, rules: &Rules) -> bool {
    let column = (symbol.to_ascii_lowercase() as u32).checked_sub('a' as u32);
    let is_a_column = column.is_some_and(|column| column < rules.size().width().min(26).into());
    let is_a_piece = "kqrbnoKQRBNO".contains(symbol) && rules.board_kind() == BoardKind::Pieces;
    is_a_column || is_a_piece
}

/// Whether `symbol` opens the prompt of a game: a digit that chooses no cell, or the first letter
/// of a move, unless that letter is a command.
pub(super) fn opens_the_prompt(symbol: char, view: &TableView) -> bool {
    let rules = view.game().rules();
    let commands =
        if view.status.question.is_some() { "hjklmnpqrtuvxyd" } else { "hjklmnpqrtuvxy" };
    match (symbol, rules.board_kind()) {
        _ if choice_of(symbol, view).is_some() || letter_of(symbol, view).is_some() => false,
        ('0'..='9', BoardKind::Columns) => rules.size().width() > 9,
        ('0'..='9', _) => rules.size() != Size::CLASSIC,
        ('K' | 'Q' | 'R' | 'N', BoardKind::Pieces) => true,
        ('r', _) if view.game().undone().is_empty() => may_begin_a_move(symbol, rules),
        ('w', _) if view.status.online.as_ref().is_some_and(|online| online.can_claim) => false,
        _ => may_begin_a_move(symbol, rules) && !commands.contains(symbol.to_ascii_lowercase()),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ReplayKey {
    Seek(Seek),
    ToggleAutoplay,
    ToggleCoach,
    ToggleNumbers,
    TurnBoard,
    NextRecord,
    /// Start a new game from the position in view.
    PlayOn,
    /// Start a new game from before the move that lost this one.
    Retry,
    Help,
    Back,
}

pub(super) fn replay(key: Key) -> Option<ReplayKey> {
    use Direction::{Down, Left, Right, Up};
    Some(match key {
        Key::Move(Right) | Key::Letter('r') => ReplayKey::Seek(Seek::Forward(1)),
        Key::Move(Left) | Key::Letter('u') => ReplayKey::Seek(Seek::Back(1)),
        Key::Jump(Right) => ReplayKey::Seek(Seek::Forward(10)),
        Key::Jump(Left) => ReplayKey::Seek(Seek::Back(10)),
        Key::Move(Up) | Key::Jump(Up) => ReplayKey::Seek(Seek::To(0)),
        Key::Move(Down) | Key::Jump(Down) => ReplayKey::Seek(Seek::End),
        Key::Letter('p') => ReplayKey::ToggleAutoplay,
        Key::Letter('v') => ReplayKey::ToggleCoach,
        Key::Letter('#') => ReplayKey::ToggleNumbers,
        Key::Letter('z') => ReplayKey::TurnBoard,
        Key::Letter('n') => ReplayKey::NextRecord,
        Key::Letter('t') => ReplayKey::Retry,
        Key::Confirm => ReplayKey::PlayOn,
        Key::Help => ReplayKey::Help,
        Key::Back => ReplayKey::Back,
        _ => return None,
    })
}

/// What can be done with the selected game of the history.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum HistoryKey {
    Replay,
    Resume,
    Delete,
}

pub(super) fn history(key: Key) -> Option<HistoryKey> {
    match key {
        Key::Confirm => Some(HistoryKey::Replay),
        Key::Letter('r') => Some(HistoryKey::Resume),
        Key::Letter('d') => Some(HistoryKey::Delete),
        _ => None,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MenuKey {
    Next,
    Previous,
    First,
    Last,
    ChooseSelected,
    ChooseClicked(Position),
    /// Start a game of plain tic-tac-toe.
    PlayNow,
    ToggleMotion,
    Help,
    Back,
}

pub(super) fn menu(key: Key) -> Option<MenuKey> {
    Some(match key {
        Key::Move(Direction::Down) => MenuKey::Next,
        Key::Move(Direction::Up) => MenuKey::Previous,
        Key::Jump(Direction::Up) => MenuKey::First,
        Key::Jump(Direction::Down) => MenuKey::Last,
        Key::Confirm => MenuKey::ChooseSelected,
        Key::Click(position) => MenuKey::ChooseClicked(position),
        Key::Letter('n') => MenuKey::PlayNow,
        Key::Letter('m') => MenuKey::ToggleMotion,
        Key::Help => MenuKey::Help,
        Key::Back => MenuKey::Back,
        _ => return None,
    })
}

/// What an event means. Where `is_text` says so of a character, it is typed, and is no command.
pub(super) fn translate(event: Event, is_text: impl Fn(char) -> bool) -> Vec<Input> {
    let text = |code| Some(Input::Key(Key::Edit(edit(code)?)));
    // Where a space is text, a field is open, and so the keys that edit it work.
    let is_typed = |code| is_text(if let KeyCode::Char(symbol) = code { symbol } else { ' ' });
    let input = match event {
        // Windows sends a release after each press.
        Event::Key(key) if key.kind == KeyEventKind::Release => None,
        Event::Key(key) if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT => {
            return with_alt(key, is_text);
        }
        Event::Key(key)
            if key.modifiers - KeyModifiers::ALT == KeyModifiers::CONTROL && !is_alt_gr(key) =>
        {
            with_control(key.code)
        }
        Event::Key(key) if is_typed(key.code) => text(key.code).or_else(|| plain(key)),
        Event::Key(key) => plain(key),
        Event::Paste(pasted) if is_text(' ') => {
            let symbols = pasted
                .trim()
                .chars()
                .map(|symbol| if symbol.is_whitespace() { ' ' } else { symbol });
            return symbols.map(KeyCode::Char).filter_map(text).collect();
        }
        Event::Mouse(mouse) => match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => {
                Some(Key::Click(Position::new(mouse.column, mouse.row)))
            }
            MouseEventKind::ScrollUp => Some(Key::Move(Direction::Up)),
            MouseEventKind::ScrollDown => Some(Key::Move(Direction::Down)),
            _ => None,
        }
        .map(Input::Key),
        _ => None,
    };
    input.into_iter().collect()
}

/// Windows reports AltGr, with which many layouts type signs, as Ctrl and Alt together.
fn is_alt_gr(key: KeyEvent) -> bool {
    cfg!(windows) && key.modifiers.contains(KeyModifiers::CONTROL | KeyModifiers::ALT)
}

/// A terminal sends Alt with a key just as it sends Esc with that key close behind. Alt with an
/// arrow or a letter is a habit from editors, and must do no harm. Alt with Enter or `q` is not.
fn with_alt(key: KeyEvent, is_text: impl Fn(char) -> bool) -> Vec<Input> {
    let bare = KeyEvent { modifiers: key.modifiers - KeyModifiers::ALT, ..key };
    match key.code {
        KeyCode::Enter | KeyCode::Char('q') => {
            [Input::Key(Key::Back)].into_iter().chain(plain(bare)).collect()
        }
        KeyCode::Char(_) => Vec::new(),
        _ => translate(Event::Key(bare), is_text),
    }
}

/// Those that mean something on some screen.
const LETTERS: &str = "#+-:=dmnoprtuvwxyz";

fn plain(key: KeyEvent) -> Option<Input> {
    let step = if key.modifiers.contains(KeyModifiers::SHIFT) { Key::Jump } else { Key::Move };
    Some(Input::Key(match key.code {
        KeyCode::Char('q' | 'Q') => return Some(Input::Quit),
        KeyCode::Char('c' | 'C' | '*') => return Some(Input::NextTheme),
        KeyCode::Left | KeyCode::Char('h' | 'H') => step(Direction::Left),
        KeyCode::Down | KeyCode::Char('j' | 'J') | KeyCode::Tab => step(Direction::Down),
        KeyCode::Up | KeyCode::Char('k' | 'K') => step(Direction::Up),
        KeyCode::Right | KeyCode::Char('l' | 'L') => step(Direction::Right),
        KeyCode::BackTab => Key::Move(Direction::Up),
        KeyCode::PageUp | KeyCode::Home => Key::Jump(Direction::Up),
        KeyCode::PageDown | KeyCode::End => Key::Jump(Direction::Down),
        KeyCode::Enter | KeyCode::Char(' ') => Key::Confirm,
        KeyCode::Esc => Key::Back,
        KeyCode::Delete => Key::Letter('d'),
        KeyCode::Char('?') => Key::Help,
        KeyCode::Char(digit @ '0'..='9') => Key::Digit(digit as u8 - b'0'),
        KeyCode::Char(letter) if letter.is_alphabetic() && !letter.is_ascii() => {
            return Some(Input::ForeignLetter);
        }
        KeyCode::Char(letter) => {
            Key::Letter(LETTERS.chars().find(|known| known.eq_ignore_ascii_case(&letter))?)
        }
        _ => return None,
    }))
}

/// In raw mode these arrive as keys, not as signals.
fn with_control(code: KeyCode) -> Option<Input> {
    Some(match code {
        KeyCode::Char('c') => Input::Interrupt,
        KeyCode::Char('z') => Input::Control(Control::Suspend),
        KeyCode::Char('l') => Input::Control(Control::Repaint),
        KeyCode::Char('j') => Input::Key(Key::Confirm),
        KeyCode::Char('h') => Input::Key(Key::Edit(InputRequest::DeletePrevChar)),
        KeyCode::Char('w') => Input::Key(Key::Edit(InputRequest::DeletePrevWord)),
        KeyCode::Char('u') => Input::Key(Key::Edit(InputRequest::DeleteLine)),
        _ => return None,
    })
}

fn edit(code: KeyCode) -> Option<InputRequest> {
    Some(match code {
        KeyCode::Char(symbol) if !symbol.is_control() => InputRequest::InsertChar(symbol),
        KeyCode::Backspace => InputRequest::DeletePrevChar,
        KeyCode::Delete => InputRequest::DeleteNextChar,
        KeyCode::Left => InputRequest::GoToPrevChar,
        KeyCode::Right => InputRequest::GoToNextChar,
        KeyCode::Home => InputRequest::GoToStart,
        KeyCode::End => InputRequest::GoToEnd,
        _ => return None,
    })
}
