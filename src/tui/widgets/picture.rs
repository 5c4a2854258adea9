//! A small picture of a game, for the menu.

use ratatui::layout::Rect;

use crate::engine::{Game, Move, Rules, mix};
use crate::tui::board::{BoardWidget, Geometry, Scale, Viewport};
use crate::tui::{Canvas, centred};

/// The most moves that a sample game has.
const MAX_SAMPLE_MOVES: usize = 17;

/// Draws as much of `game`'s board as fits.
pub(crate) fn draw(canvas: &mut Canvas, area: Rect, game: &Game) {
    let (size, scale) = (game.rules().size(), Scale::for_picture(game, area.as_size()));
    if let Some(mut board) =
        Geometry::new(size, scale, area.as_size(), Viewport::centred_on(size.centre()))
    {
        board.area = centred(area, board.area.width, board.area.height);
        BoardWidget::of(game).draw(canvas, &board);
    }
}

/// A made-up game in progress, for a picture of these rules. It is the same every time. Chess is
/// shown in its starting position.
pub(crate) fn sample(rules: &Rules) -> Game {
    let (mut game, centre) = (Game::new(rules.clone()), rules.size().centre());
    let plies = if rules.is_chess() { 0 } else { (rules.size().area() / 2).min(MAX_SAMPLE_MOVES) };
    for ply in 0..plies {
        // The move of least cost is played. The cost is mostly the distance from the centre, or
        // from the middle of the bottom row where discs fall. A hash adds up to three cells' worth
        // of scatter.
        let cost = |mv: &Move| {
            let cell = mv.cell();
            let noise = mix((ply << 16 | rules.size().index(cell)) as u64);
            let rows =
                if rules.has_gravity() { cell.row() } else { cell.row().abs_diff(centre.row()) };
            let distance = cell.column().abs_diff(centre.column()).max(rows);
            u64::from(distance) * 4 + noise % 12
        };
        let keeps_game_going = |&mv: &Move| {
            let mut after = game.clone();
            after.play(mv).is_ok() && !after.status().is_over()
        };
        let mut moves = game.legal_moves();
        moves.sort_by_cached_key(cost);
        let Some(mv) = moves.into_iter().find(keeps_game_going) else { break };
        if game.play(mv).is_err() {
            break;
        }
    }
    game
}
