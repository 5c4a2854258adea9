//! Draws the list of the best moves, each with its verdict or estimate and the play that is
//! expected to follow.

use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};

use crate::engine::{Game, Move};
use crate::study::analysis_words;
use crate::study::coach::{Analysis, Candidate};
use crate::tui::board::{Look, outlook_label, outlook_style};
use crate::tui::{Canvas, Styles};

/// The columns for a move's verdict or estimate, such as "win 3".
const VALUE_WIDTH: u16 = 7;

/// The best moves that fit into `area`. One row is kept for a summary of the other moves.
pub(crate) fn shown(analysis: &Analysis, area: Rect) -> &[Candidate] {
    let best = analysis.highlights();
    &best[..best.len().min(area.height.saturating_sub(1).into())]
}

/// The listed move under a click.
pub(crate) fn move_at(analysis: &Analysis, area: Rect, position: Position) -> Option<Move> {
    let mut rows = shown(analysis, area).iter().zip(area.rows());
    Some(rows.find(|(_, row)| row.contains(position))?.0.mv)
}

/// The play that is expected after a move. In a rack, each column's number has its disc's colour.
fn line_of_replies(
    names: &[String],
    candidate: &Candidate,
    game: &Game,
    styles: &Styles,
) -> Vec<Span<'static>> {
    if Look::of(game) != Look::Rack || !game.rules().has_own_marks() || !styles.has_colour() {
        return vec![Span::styled(names.join(" "), styles.muted)];
    }
    let mut after = game.clone();
    let chip = |(name, mv): (&String, Move)| {
        after.play(mv).ok()?;
        Some([
            Span::styled(name.clone(), Look::Rack.colour(styles, after.status().turn()?).chip()),
            " ".into(),
        ])
    };
    // Each reply is paired with the move before it, which decides whose turn it is.
    names.iter().zip(analysis_words::line_of(candidate)).map_while(chip).flatten().collect()
}

pub(crate) fn draw(canvas: &mut Canvas, area: Rect, analysis: &Analysis, game: &Game) {
    let (styles, naming, best) = (canvas.styles, Look::of(game).naming(), shown(analysis, area));
    let names = |candidate: &Candidate| {
        let line = analysis_words::line_of(candidate);
        let labels = line.iter().zip(analysis_words::labels(game, &line));
        Vec::from_iter(labels.map(|(&mv, label)| naming.short_name(mv).unwrap_or(label)))
    };
    let lines: Vec<Vec<String>> = best.iter().map(names).collect();
    let widest = lines.iter().filter_map(|line| line.first()).map(String::len).max().unwrap_or(0);
    for (((candidate, line), letter), row) in best.iter().zip(lines).zip('A'..).zip(area.rows()) {
        let Some((first, replies)) = line.split_first() else { continue };
        let style = outlook_style(candidate.outlook, styles);
        let badge_style = if candidate.outlook.value().is_some() {
            style.reversed()
        } else {
            style.patch(styles.text).bold()
        };
        // Each row begins with a badge. Under gravity that is the move's column. In other games it
        // is the letter that marks the move on the board, and the move's name follows.
        let mut spans = match game.rules().has_gravity() {
            true => vec![Span::styled(format!(" {first:widest$} "), badge_style)],
            false => vec![
                Span::styled(format!(" {letter} "), badge_style),
                Span::styled(format!(" {first:widest$}"), styles.text.bold()),
            ],
        };
        let value = outlook_label(candidate.outlook, VALUE_WIDTH, game);
        spans.push(Span::styled(format!(" {value:0$} ", usize::from(VALUE_WIDTH)), style));
        spans.extend(line_of_replies(replies, candidate, game, styles));
        canvas.line(row, Line::from(spans));
    }
    if let Some((words, row)) =
        analysis_words::other_moves(analysis, best.len()).zip(area.rows().nth(best.len()))
    {
        canvas.line(row, Line::styled(words, styles.muted));
    }
}
