//! The keys that the help lists: only those that work on the screen from which it was opened.

use super::screens::game::state::is_simple;
use super::widgets::KeyHint;
use crate::engine::{BoardKind, Game, Rules, Size};
use crate::table::TableView;
const SWAP2: &str = "The opener places three stones. The other player picks a side, or places two \
    more and leaves the choice to the opener. Then the second side moves.";

pub(super) const MENU_KEYS: &[KeyHint] = &[
    ("↑ ↓, Enter", "choose; a click chooses too"),
    ("n", "a new game of tic-tac-toe, at once"),
    ("p", "say who is playing, or add a person"),
    ("c", "change the colours"),
    ("m", "switch motion off or on"),
    ("Esc, q", "back, quit"),
];

pub(super) const SETUP_KEYS: &[KeyHint] = &[
    ("↑ ↓", "choose a row"),
    ("← →, digits", "change it"),
    ("Enter", "start; after a name, the next row"),
    ("Esc, q", "back, quit"),
];

pub(super) const HISTORY_KEYS: &[KeyHint] = &[
    ("↑ ↓", "choose a game; with Shift, fifteen rows"),
    ("Enter", "replay it, open a series, or open a player's page"),
    ("r", "resume it"),
    ("d", "delete it for good, after asking"),
    ("← →", "the games, the scores head to head, each player's scores"),
    ("Esc, q", "back, quit"),
];

pub(super) const ANALYSIS_MENU_KEYS: &[KeyHint] = &[
    ("↑ ↓", "choose a row"),
    ("← →", "in the first row, choose the game"),
    ("Enter", "open the study, or what is typed, or else an empty board"),
    ("d", "delete the study for good, after asking"),
    ("Esc, q", "back, quit"),
];

pub(super) const EDITOR_KEYS: &[KeyHint] = &[
    ("arrows", "move the cursor"),
    ("x, b, K…", "place the mark that has this letter in the list; again, to remove it"),
    ("Enter, click", "place or remove the chosen mark"),
    ("[, ]", "choose another mark; or click it"),
    (":", "type the cells for the chosen mark, such as h8 i9"),
    ("1, 2…", "where discs fall, drop one into that column"),
    ("d, u", "remove what is under the cursor, undo"),
    ("-, =", "clear the board, go back to the position that you began with"),
    ("m", "change who is to move; or click the banner"),
    ("s", "start a study from this position"),
    ("Esc", "leave without it"),
];

/// The help's keys for the game in `view`.
pub(super) fn game_keys(view: &TableView) -> Vec<KeyHint> {
    let game = view.game();
    let display_key = if is_simple(game) {
        ("#", "show coordinates and the moves")
    } else {
        key_to_change_display(game)
    };
    let always = [
        display_key,
        (":", "type a word, such as share"),
        ("*", "change the colours"),
        ("Esc, q", "menu, quit"),
    ];
    keys_for_moves(view).chain(keys_for_commands(view)).chain(always).collect()
}

/// The keys that make a move, or a choice in a swap2 opening. In that opening, one player places
/// the first marks of both sides, and the other chooses a side.
fn keys_for_moves(view: &TableView) -> impl Iterator<Item = KeyHint> {
    let rules = view.game().rules();
    let kind = rules.board_kind();
    let is_playing = view.has_own_seat() && !view.game().status().is_over();
    let is_in_opening = view.has_own_seat() && view.snapshot.stage().is_some();
    let has_numbered_cells = kind == BoardKind::Cells && rules.size() == Size::CLASSIC;
    let (cursor_keys, typing_hint) = cursor_and_typing_keys(rules);
    let what_enter_does =
        if kind == BoardKind::Pieces { "pick up, put down; or click" } else { "play; or click" };
    those_that_work([
        (view.snapshot.swap2().is_some(), ("Swap2", SWAP2)),
        (is_in_opening, ("x, o, t", "at your choice: the first side, the second, or two more")),
        (is_playing, cursor_keys),
        (is_playing && rules.has_choice_of_mark(), ("x, o", "pick the mark to place")),
        (is_playing, ("Enter, Space", what_enter_does)),
        (is_playing && has_numbered_cells, ("1 to 9", "play that cell; 1 is top left")),
        (is_playing, typing_hint),
    ])
}

/// How the cursor is moved on this kind of board, and how a move is typed.
fn cursor_and_typing_keys(rules: &Rules) -> (KeyHint, KeyHint) {
    let size = rules.size();
    let stepping = ("arrows, hjkl", "move the cursor");
    let jumping = ("arrows, hjkl", "move the cursor; with Shift, five cells");
    match rules.board_kind() {
        BoardKind::Cells if size.is_layered() => (
            ("arrows, hjkl", "move the cursor; + marks the lines through it"),
            ("b2/3", "type a move, here in layer 3"),
        ),
        BoardKind::Cells if rules.has_choice_of_mark() => (stepping, ("b2=O", "type a move")),
        // The 17th column is q. That key quits, so a move in that column needs the `:` prompt.
        BoardKind::Cells if size.width() > 16 => (jumping, ("h8, :q8", "type a move")),
        BoardKind::Cells if size.longer_side() > 9 => (jumping, ("h8", "type a move")),
        BoardKind::Cells => (stepping, ("b2", "type a move")),
        BoardKind::Columns => {
            (("← →, h l", "choose a column"), ("1, 2, 3…", "drop into that column"))
        }
        BoardKind::Pieces => (stepping, ("e4, Nf3", "type a move")),
    }
}

/// The keys for everything other than making a move: undo, hints, offers and so on.
fn keys_for_commands(view: &TableView) -> impl Iterator<Item = KeyHint> {
    let (game, status) = (view.game(), &view.status);
    let (is_over, is_local) = (game.status().is_over(), status.online.is_none());
    let (is_seated, has_moves) = (view.has_own_seat(), !game.history().is_empty());
    let is_playing = is_seated && !is_over;
    let has_bots = is_local && view.snapshot.players().iter().any(|player| !player.is_human());
    let can_change_level = is_local && view.snapshot.bot_level().is_some();
    let can_release = view.can_release();
    those_that_work([
        (is_over && (is_seated || is_local), ("Enter, n", "rematch, which the next player opens")),
        (is_local && has_moves, ("u", "undo")),
        (is_local && !game.undone().is_empty(), ("r", "redo")),
        (!is_local && is_seated && has_moves, ("u", "ask to take your move back")),
        (is_playing && is_local && view.snapshot.stage().is_none(), ("t", "hint")),
        (is_over, ("t", "review the game")),
        (
            view.allows_coach() && !is_over,
            ("v", "show threats, and moves that win (+), draw (=), lose (-)"),
        ),
        (has_bots && !is_over, ("p, m", "pause, make the bot move now")),
        (!has_bots && is_local && !is_over && !status.clocks.is_empty(), ("p", "pause the clocks")),
        (can_change_level, ("+, -", "a stronger or a weaker bot, between games")),
        (is_playing, ("!, =", "resign, offer a draw")),
        (status.online.as_ref().is_some_and(|online| online.can_claim), ("w", "claim the game")),
        (!is_local, ("i", "show the link to this game, and copy it")),
        (is_local && !is_over, ("n", "leave this game for the next")),
        (view.question().is_some(), ("y, d", "accept, decline")),
        (view.own_offer().is_some(), ("d", "withdraw what you have asked for")),
        (can_release, (":release", "let someone else take an absent player's seat")),
    ])
}

/// The help's keys for the analysis board.
pub(super) fn analysis_keys(game: &Game, has_mistakes: bool, has_more_games: bool) -> Vec<KeyHint> {
    // The best moves are lettered A, B, C and so on, except where columns name them already.
    let has_letters = !game.rules().has_gravity();
    let keys = [
        (true, ("←, →", "a move back or on; with Shift, ten")),
        (true, ("↑, ↓, p", "the start, the end of the line, autoplay")),
        (true, ("x", "try moves with the cursor; or click, or type one")),
        (has_letters, ("a Enter", "play the move lettered A; likewise the others")),
        (true, ("[, ]", "the other moves that were tried here")),
        (true, ("+, -", "make this the main line, delete from here on")),
        (true, ("=", "restore what was last deleted; at once, u does too")),
        (
            has_mistakes,
            (
                "m",
                "the next mistake: ?? loses a won game, ? loses or misses a win, ?! only seems bad",
            ),
        ),
        (has_mistakes, ("w, f", "at a mistake: play out why, find the better move")),
        (has_mistakes, (">, o", "go to where its idea shows, open the lesson on it")),
        (has_mistakes, ("t", "a new game from before the move that lost it")),
        (true, ("Enter, y", "play on from here: as before, or choose an opponent")),
        (true, ("v", "hide or show the best moves; ~ is an estimate, and X! a threat")),
        (true, ("s", "set up a position, mark by mark")),
        (true, (";, !, @, \"", "write a comment, a sign, a label under the cursor, the title")),
        (true, ("i", "read a long comment whole")),
        (has_mistakes, (":keep", "keep the review as comments")),
        (true, (":export FILE", "write the study, as .sgf, .pgn or .json")),
        (has_more_games, ("n", "the file's next game")),
    ];
    those_that_work(keys)
        .chain([key_to_change_display(game), ("*", "change the colours"), ("Esc, q", "back, quit")])
        .collect()
}

/// The key that changes how the board is shown: it turns a chessboard, and numbers the marks on others.
fn key_to_change_display(game: &Game) -> KeyHint {
    match game.rules().board_kind() {
        BoardKind::Pieces => ("z", "turn the board"),
        _ => ("#", "number the moves"),
    }
}

/// Takes keys that are each paired with whether they work just now, and keeps those that do.
pub(super) fn those_that_work(
    keys: impl IntoIterator<Item = (bool, KeyHint)>,
) -> impl Iterator<Item = KeyHint> {
    keys.into_iter().filter_map(|(works, key)| works.then_some(key))
}
