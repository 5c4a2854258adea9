//! What `help` prints in line mode: the rules, how to move, and the words that work in this game.

use crate::engine::{BoardKind, Cell, Rules, Seat, Size};
use crate::table::TableView;
use crate::text::{columns_of_help, opening, readout};

/// A sentence on how to type a move under these rules.
pub(crate) fn how_to_move(rules: &Rules) -> String {
    let top_left = Cell::new(0, rules.size().height() - 1);
    let mark_suffix = if rules.has_choice_of_mark() { "=O" } else { "" };
    match rules.board_kind() {
        BoardKind::Cells if rules.size().is_layered() => {
            format!("Type a cell and its layer (b3/2{mark_suffix}).")
        }
        _ if rules.has_choice_of_mark() => {
            format!("Type a place and a mark ({}=O).", if rules.has_gravity() { "2" } else { "b2" })
        }
        BoardKind::Cells if rules.size() == Size::CLASSIC => {
            "Type a cell: 1 to 9 from the top left, centre, top left, b2, or ROW COLUMN (0 0 is a3)."
                .into()
        }
        BoardKind::Cells => {
            format!("Type a cell (b2), or ROW COLUMN from the top left (0 0 is {top_left}).")
        }
        BoardKind::Columns => "Type a column, as a number from 1 or a letter.".to_string(),
        BoardKind::Pieces => {
            "Type a move, such as e4, Nf3 or g1f3. White's pieces are capitals.".to_string()
        }
    }
}

pub(crate) fn help_text(view: &TableView) -> String {
    let rules = view.game().rules();
    let mut lines = rules.explain();
    lines.extend(view.snapshot.swap2().map(|_| format!("Swap2. {}", opening::explanation(rules))));
    lines.extend(view.has_own_seat().then(|| how_to_move(rules)));

    let take = |seat| format!("take {}", rules.side_name(seat).to_lowercase());
    let choices = [
        (take(Seat::FIRST), "at your choice: play that side"),
        (take(Seat::SECOND), "play that side, which moves next"),
        ("two".into(), "place two more stones instead"),
    ];
    let choices =
        choices.into_iter().filter(|_| view.has_own_seat() && view.snapshot.stage().is_some());
    let mut queries = readout::help(view.game());
    queries.retain(|(word, _)| word != "threats" || view.allows_coach());
    let commands = commands(view).map(|(word, meaning)| (word.to_string(), meaning));
    lines.push(columns_of_help(choices.chain(queries).chain(commands)));
    lines.join("\n")
}

/// Each word that is of use at this table, and what it does.
fn commands(view: &TableView) -> impl Iterator<Item = (&'static str, &'static str)> {
    let (snapshot, is_local, is_seated) =
        (&view.snapshot, view.status.online.is_none(), view.has_own_seat());
    let (is_seated_online, has_review) =
        (is_seated && !is_local, view.game().rules().players() == 2);
    let has_bots = snapshot.players().iter().any(|player| !player.is_human());
    let can_be_asked = is_seated_online || view.status.own_seats.len() > 1;
    let can_release = view.can_release();
    let words = [
        (true, "board", "print the board"),
        (is_local, "undo", "take back your last move"),
        (is_seated_online, "undo", "ask to take back your last move"),
        (is_local, "redo", "play it again"),
        (is_local, "hint", "suggest a move, and say why"),
        (is_local, "coach", "say what each move leads to, or stop saying so"),
        (
            has_review && view.allows_coach(),
            "review",
            "say who stood better, and each mistake with its reason",
        ),
        (
            has_review && view.allows_coach(),
            "retry",
            "try again from the move that lost it, as a new game",
        ),
        (is_seated, "resign", "give up this game"),
        (is_seated, "draw", "offer a draw, or accept one"),
        (is_seated, "next", "go on to the next game, which the next player opens"),
        (can_be_asked, "accept", "agree to an offer"),
        (can_be_asked, "decline", "refuse an offer"),
        (can_be_asked, "withdraw", "take back your own offer"),
        (is_local && snapshot.bot_level().is_some(), "level hard", "change the bot between games"),
        (
            is_local && (has_bots || !view.status.clocks.is_empty()),
            "pause",
            "stop the clocks and the bots, or let them go on",
        ),
        (is_seated_online, "claim", "take the game from someone who has stayed away"),
        (can_release, "release", "let someone else take an absent player's seat"),
        (!is_local, "invite", "print the link to this game"),
        (true, "share", "print a command that sets up this position"),
        (true, "help", "print this"),
        (true, "quit", "leave"),
    ];
    words.into_iter().filter_map(|(works, word, meaning)| works.then_some((word, meaning)))
}
