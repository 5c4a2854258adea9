//! Plays one node of an SGF game: its move (`B` or `W`), and any setup stones (`AB` and `AW`) that
//! come too late to be part of the game's first position.

use super::tokens::{Property, Token, Tokens, unescape};
use super::{LETTERS, STEP, colour, seat_of};
use crate::engine::{Cell, Command, Game, ListError, Move, Rejected, Seat, Size};
use crate::files::record::formats::in_turn;

#[derive(Clone, Copy)]
pub(super) struct SgfNode<'a> {
    /// The tokens from its first property on. It ends at the next semicolon or round bracket.
    pub(super) tokens: Tokens<'a>,
    /// Whether its setup stones are in the game's first position already.
    pub(super) is_in_first_position: bool,
}

impl<'a> SgfNode<'a> {
    pub(super) fn properties(self) -> impl Iterator<Item = Property<'a>> {
        self.tokens.map_while(|token| match token {
            Token::Property(property) => Some(property),
            _ => None,
        })
    }

    pub(super) fn has_step(self) -> bool {
        self.properties().any(|property| ["B", "W", STEP].contains(&&*property.name()))
    }

    pub(super) fn values(self, name: &str) -> impl Iterator<Item = &'a str> {
        self.properties().filter(move |property| property.name() == name).flat_map(Property::values)
    }

    /// Whether the node has a move or changes stones. A pass or a comment does neither.
    pub(super) fn changes_board(self, size: Size) -> bool {
        self.properties().any(|property| match &*property.name() {
            "B" | "W" => !property.value().is_some_and(|value| is_pass(value, size)),
            name => ["AB", "AW", "AE", STEP].contains(&name),
        })
    }

    /// Black's move in this node, if it has one.
    pub(super) fn black_move(self, size: Size) -> Option<Move> {
        parse_point(self.values("B").next()?, size).ok().map(Move::at)
    }

    pub(super) fn play(self, game: &mut Game) -> Result<(), ListError> {
        let mut is_set_up = false;
        for property in self.properties() {
            let played = match &*property.name() {
                "B" => play_point(game, Seat::FIRST, property),
                "W" => play_point(game, Seat::SECOND, property),
                "AB" | "AW" | "AE" if self.is_in_first_position => Ok(()),
                // The first of these properties sets up the stones of both colours.
                "AB" | "AW" if !is_set_up => {
                    is_set_up = true;
                    self.play_stones_as_moves(game)
                }
                "AE" => Err(Rejected::Illegal("AE takes stones away, which no move does".into())),
                STEP => {
                    let item = unescape(property.value().unwrap_or_default());
                    game.play_item(&item).map_err(|flaw| flaw.reason)
                }
                _ => Ok(()),
            };
            played.map_err(|reason| ListError { ply: game.history().len() + 1, reason })?;
        }
        Ok(())
    }

    /// Plays the setup stones as moves, since only moves can change a game that has begun.
    fn play_stones_as_moves(self, game: &mut Game) -> Result<(), Rejected> {
        let size = game.rules().size();
        let stones = [self.stones("AB", size)?, self.stones("AW", size)?];
        let counts = stones.each_ref().map(Vec::len);
        // Half of a diagram would be moves that nobody has played.
        let steps_before = game.history().len();
        in_turn::play(game, stones).inspect_err(|_| *game = game.cut_to(steps_before))?;
        // `PL` says who is to move after the setup. It is not checked if this node has a move too.
        match self.values("PL").next().and_then(seat_of).zip(game.status().turn()) {
            Some((stated, mover)) if stated != mover && !self.has_step() => {
                Err(in_turn::not_reachable(counts))
            }
            _ => Ok(()),
        }
    }

    /// The cells in the properties called `name`. Each value is a point, or two corners of a
    /// rectangle, as in `aa:cc`.
    pub(super) fn stones(self, name: &str, size: Size) -> Result<Vec<Cell>, Rejected> {
        let mut stones = Vec::new();
        for value in self.values(name).filter(|value| !value.trim().is_empty()) {
            let (first, last) = value.split_once(':').unwrap_or((value, value));
            let corners = [parse_point(first, size)?, parse_point(last, size)?];
            let span = |[a, b]: [u8; 2]| a.min(b)..=a.max(b);
            for row in span(corners.map(Cell::row)) {
                stones.extend(span(corners.map(Cell::column)).map(|column| Cell::new(column, row)));
            }
            if stones.len() > size.area() {
                return Err(Rejected::Illegal("there are more setup stones than points".into()));
            }
        }
        Ok(stones)
    }
}

fn play_point(game: &mut Game, seat: Seat, property: Property) -> Result<(), Rejected> {
    let (size, name) = (game.rules().size(), colour(seat));
    let mut values = property.values();
    let (Some(value), None) = (values.next(), values.next()) else {
        // The message puts "give" before these words.
        return Err(Rejected::syntax(name, "it one point, as in B[hh]"));
    };
    if is_pass(value, size) {
        return Err(Rejected::Illegal(format!("{name} passes, which this game doesn't allow")));
    }
    // Little Golem, a site for slow games, writes a resignation as a move.
    if value.trim().eq_ignore_ascii_case("resign") {
        return game.apply(seat, Command::Resign).map(drop);
    }
    let cell = parse_point(value, size)?;
    if game.status().turn().is_some_and(|mover| mover != seat) {
        return Err(Rejected::Illegal(format!("{name}[{}] is out of turn", value.trim())));
    }
    game.play(Move::at(cell)).map(drop)
}

/// Whether a move is a pass: an empty value, the word itself, or in old files `tt`, on a board that
/// is too small to have that point.
fn is_pass(value: &str, size: Size) -> bool {
    let value = value.trim();
    value.is_empty()
        || value.eq_ignore_ascii_case("pass")
        || (value == "tt" && size.longer_side() <= 19)
}

/// The two letters for `cell`, if SGF has letters for every cell of such a board.
pub(super) fn point(cell: Cell, size: Size) -> Option<String> {
    let letter = |index: u8| char::from(LETTERS[usize::from(index)]);
    let has_letters = usize::from(size.longer_side()) <= LETTERS.len() && !size.is_layered();
    has_letters
        .then(|| [cell.column(), size.height() - 1 - cell.row()].map(letter).iter().collect())
}

pub(super) fn parse_point(value: &str, size: Size) -> Result<Cell, Rejected> {
    // Capitals stand for the coordinates from 27 to 52. On a board too small to need those, they
    // are read as small letters.
    let index = |letter: u8| {
        let letter = if size.longer_side() <= 26 { letter.to_ascii_lowercase() } else { letter };
        (0..).zip(LETTERS).find_map(|(index, &known)| (known == letter).then_some(index))
    };
    let coordinates = match *value.trim().as_bytes() {
        [column, row] => index(column).zip(index(row)),
        _ => None,
    };
    let (right, down) =
        coordinates.ok_or_else(|| Rejected::syntax(value, "two letters, such as hh"))?;
    let cell = size.cell_from_top_left(right, down);
    cell.ok_or_else(|| Rejected::out_of_bounds(format!("[{}]", value.trim()), size))
}
