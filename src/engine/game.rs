//! One game: its position, whose turn it is, and its history.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::family::AnyPosition;
use super::position::{Sign, mix};
use super::status::Standing;
use super::{Cell, DrawReason, Mark, Move, Region, Rejected, Rules, Seat, Status, WinReason};

/// Something that a player asks of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// Make a move, in turn.
    Play(Move),
    /// Take back the latest step, whoever made it, even after the game has ended.
    Undo,
    /// Repeat the step that was most recently taken back.
    Redo,
    /// Drop out, in turn or not. The seat's marks stay.
    Resign,
    /// Drop out for lack of time. The engine has no clock, so whoever keeps the time sends this.
    TimeOut,
    /// End the game as a draw, to which every seat that is still in has agreed.
    AgreeDraw,
}

/// What a seat did in one step of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// The seat made this move.
    Play(Move),
    /// The seat resigned.
    Resign,
    /// The seat ran out of time.
    TimeOut,
    /// Every seat agreed to a draw, during this seat's turn.
    AgreeDraw,
}

impl Action {
    /// The command that leads to this action.
    pub(crate) fn command(self) -> Command {
        match self {
            Self::Play(mv) => Command::Play(mv),
            Self::Resign => Command::Resign,
            Self::TimeOut => Command::TimeOut,
            Self::AgreeDraw => Command::AgreeDraw,
        }
    }
}

/// One entry of a game's history. It displays as an item of a move list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    seat: Seat,
    action: Action,
    /// How the game stood before the step, which undo restores.
    before: Standing,
}

impl Step {
    /// Who acted.
    pub const fn seat(self) -> Seat {
        self.seat
    }

    /// What they did.
    pub const fn action(self) -> Action {
        self.action
    }

    /// The move, if the step is one.
    pub const fn played(self) -> Option<Move> {
        match self.action {
            Action::Play(mv) => Some(mv),
            _ => None,
        }
    }
}

/// What an accepted [`Command`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A new step was made: a move, a resignation, a time-out or an agreement.
    Done(Step),
    /// This step was taken back.
    Undone(Step),
    /// This step was made again.
    Redone(Step),
}

/// A game in play. It changes only through [`Game::apply`].
///
/// ```
/// use tictactoe::{Cell, Command, Game, Move, Rejected, Seat, Status};
///
/// let mut game = Game::default();
/// let centre = Command::Play(Move::at(Cell::new(1, 1)));
/// game.apply(Seat::FIRST, centre)?;
///
/// assert!(matches!(game.apply(Seat::SECOND, centre), Err(Rejected::Occupied { .. })));
/// assert_eq!(game.status(), Status::Turn(Seat::SECOND));
/// # Ok::<(), Rejected>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    rules: Rules,
    position: AnyPosition,
    standing: Standing,
    /// The history, followed by the steps that can be redone.
    steps: Vec<Step>,
    /// How many of `steps` are history, and so have not been undone.
    done: usize,
}

impl Game {
    /// A game at its start.
    pub fn new(rules: Rules) -> Self {
        let mut position = rules.family().starting_position();
        let mut standing = position.get().initial_standing(rules.players());
        if let Some(set_up) = rules.set_up() {
            position.get_mut().set_up(set_up);
            standing.status = Status::Turn(set_up.mover);
        }
        Self { rules, position, standing, steps: Vec::new(), done: 0 }
    }

    /// Carries out a command of seat `by`. A rejected command changes nothing.
    pub fn apply(&mut self, by: Seat, command: Command) -> Result<Event, Rejected> {
        match command {
            Command::Play(mv) => self.add_step(by, Action::Play(mv)).map(Event::Done),
            Command::Resign => self.add_step(by, Action::Resign).map(Event::Done),
            Command::TimeOut => self.add_step(by, Action::TimeOut).map(Event::Done),
            Command::AgreeDraw => self.add_step(by, Action::AgreeDraw).map(Event::Done),
            Command::Undo => self.undo_step().map(Event::Undone),
            Command::Redo => self.redo_step().map(Event::Redone),
        }
    }

    /// Applies a move for whichever seat is to move.
    pub fn play(&mut self, mv: Move) -> Result<Event, Rejected> {
        let seat = self.status().turn().ok_or(Rejected::GameOver)?;
        self.apply(seat, Command::Play(mv))
    }

    /// Checks a new action, and makes it the next step of the history.
    fn add_step(&mut self, seat: Seat, action: Action) -> Result<Step, Rejected> {
        let to_move = self.status().turn().ok_or(Rejected::GameOver)?;
        match action {
            Action::Play(_) if seat != to_move => return Err(Rejected::WrongTurn),
            Action::Play(mv) => self.position.get().check(mv)?,
            _ if !self.is_playing(seat) => return Err(Rejected::NotPlaying(seat)),
            _ => {}
        }
        // A move list doesn't say who accepted a draw, so the step is always recorded as that of
        // the seat to move.
        let seat = if action == Action::AgreeDraw { to_move } else { seat };
        // The new step becomes the only one that can be redone, and is then made as a redo would
        // be.
        self.steps.truncate(self.done);
        self.steps.push(Step { seat, action, before: self.standing });
        self.redo_step()
    }

    /// Makes the first step that can be redone.
    fn redo_step(&mut self) -> Result<Step, Rejected> {
        let step = *self.undone().first().ok_or(Rejected::NothingToRedo)?;
        self.standing = match step.action {
            Action::Play(mv) => {
                let outcome = self.position.get_mut().play(step.seat, mv);
                self.standing.after_move(step.seat, outcome)
            }
            Action::Resign => self.standing.after_leaving(step.seat, WinReason::Resignation),
            Action::TimeOut => {
                let rival = self.standing.playing.after(step.seat);
                match self.position.get().draw_on_time(rival) {
                    Some(reason) => self.standing.drawn(reason),
                    None => self.standing.after_leaving(step.seat, WinReason::TimeOut),
                }
            }
            Action::AgreeDraw => self.standing.drawn(DrawReason::Agreement),
        };
        self.done += 1;
        Ok(step)
    }

    fn undo_step(&mut self) -> Result<Step, Rejected> {
        let step = *self.history().last().ok_or(Rejected::NothingToUndo)?;
        if let Action::Play(mv) = step.action {
            self.position.get_mut().undo(step.seat, mv);
        }
        self.standing = step.before;
        self.done -= 1;
        Ok(step)
    }

    /// The rules being played.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Whose turn it is, or how the game ended.
    pub fn status(&self) -> Status {
        self.standing.status
    }

    /// Whether `seat` is in this game and has not dropped out.
    pub fn is_playing(&self, seat: Seat) -> bool {
        self.standing.playing.contains(seat)
    }

    /// What stands on `cell`.
    pub fn mark(&self, cell: Cell) -> Option<Mark> {
        if self.rules.size().contains(cell) { self.position.get().mark(cell) } else { None }
    }

    /// The parts of the board that are won on their own: the small boards of ultimate.
    pub fn regions(&self) -> Vec<Region> {
        self.position.get().regions()
    }

    /// The cell of a king in check.
    pub fn endangered(&self) -> Option<Cell> {
        self.position.get().endangered()
    }

    /// Every move that the seat to move may make. There is none once the game is over.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        if !self.status().is_over() {
            self.position.get().moves(&mut moves);
        }
        moves
    }

    /// The steps that led here, oldest first.
    pub fn history(&self) -> &[Step] {
        &self.steps[..self.done]
    }

    /// The steps that [`Command::Redo`] would make, in that order.
    pub fn undone(&self) -> &[Step] {
        &self.steps[self.done..]
    }

    /// The number of moves made. A resignation, a time-out or an agreement is not one.
    pub fn plies(&self) -> usize {
        self.history().iter().filter_map(|step| step.played()).count()
    }

    /// The latest move on the board.
    pub fn last_move(&self) -> Option<Move> {
        self.history().iter().rev().find_map(|step| step.played())
    }

    /// How players write the step at `index` in the history: a cell, or standard algebraic notation
    /// (`Nf3`) in chess.
    pub fn label(&self, index: usize) -> Option<String> {
        Some(match self.history().get(index)?.action {
            Action::Play(mv) => self.position.get().label(index, mv),
            Action::Resign => "resign".to_string(),
            Action::TimeOut => "time".to_string(),
            Action::AgreeDraw => "draw".to_string(),
        })
    }

    /// The cells that decided a won game, sorted: every line or shape that the last move made.
    pub fn winning_cells(&self) -> Vec<Cell> {
        let Some((seat, mv)) = self.deciding_move() else { return Vec::new() };
        let mut cells = self.position.get().deciding_cells(seat, mv);
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// The last step and its seat, if that step was a move and the game has a winner.
    fn deciding_move(&self) -> Option<(Seat, Move)> {
        self.status().winner()?;
        let step = self.history().last()?;
        Some((step.seat, step.played()?))
    }

    /// A hash of the position and the turn. It may differ between versions: don't store it.
    pub fn position_hash(&self) -> u64 {
        // The marks' keys are made by mixing small numbers. The standing's key is small too, so its
        // bits are inverted, or it could give the same value as a mark and cancel that out.
        self.position.get().hash() ^ mix(!self.standing.key())
    }

    pub(crate) fn position(&self) -> &AnyPosition {
        &self.position
    }

    /// The position in Forsyth–Edwards Notation, if the game is chess.
    pub(crate) fn fen(&self) -> Option<String> {
        match &self.position {
            #[cfg(feature = "chess")]
            AnyPosition::Chess(chess) => Some(chess.fen()),
            _ => None,
        }
    }

    /// Each mark that has been placed, with its seat: those that were set up, and then the moves.
    pub(crate) fn placements(&self) -> impl Iterator<Item = (Seat, Cell)> {
        let set_up = self.rules.set_up().into_iter().flat_map(|set_up| &set_up.marks);
        let moves =
            self.history().iter().filter_map(|step| Some((step.seat, step.played()?.cell())));
        set_up.map(|(&cell, &seat)| (seat, cell)).chain(moves)
    }

    /// How many of the next `plies` plies belong to the seat that is to move, in a game for two.
    pub(crate) fn own_moves_among(&self, plies: u32) -> u32 {
        // Only a variant can have turns of several plies.
        let (left_in_turn, per_turn) = match (&self.position, self.status().turn()) {
            (AnyPosition::Variant(board), Some(seat)) => {
                (board.marks_left(seat), board.rules().variations.turns.each)
            }
            _ => (1, 1),
        };
        let is_own = |&ply: &u32| match ply.checked_sub(left_in_turn.into()) {
            // The ply is part of the present turn.
            None => true,
            // After the present turn, whole turns alternate, starting with the rival's.
            Some(plies_after_turn) => plies_after_turn / u32::from(per_turn) % 2 == 1,
        };
        (0..plies).filter(is_own).count() as u32
    }

    pub(crate) fn standing(&self) -> Standing {
        self.standing
    }

    /// The seat that plays after `seat`. In a game for two, that is its rival.
    pub(crate) fn rival_of(&self, seat: Seat) -> Seat {
        self.standing.playing.after(seat)
    }

    /// Replays marks as another program sends them: in any order, and any number for each seat. It
    /// is then `mover`'s turn. Unlike a `SetUp`, the marks may include a winning line.
    pub(crate) fn arranged(
        rules: Rules,
        marks: impl IntoIterator<Item = (Seat, Cell)>,
        mover: Seat,
    ) -> Result<Self, Rejected> {
        let mut game = Self::new(rules);
        for (seat, cell) in marks {
            game.standing.status = Status::Turn(seat);
            // When the marks are placed in another order than they were played, one may seem to be
            // forbidden by renju. Only the first seat has forbidden moves, so each mark is checked
            // as if the second seat were to move.
            game.position.get_mut().give_turn_to(Seat::SECOND);
            game.play(Move::at(cell))?;
        }
        game.standing.status = Status::Turn(mover);
        game.position.get_mut().give_turn_to(mover);
        Ok(game)
    }

    /// How players would write `mv` if it were made now. An illegal move is given by its cells.
    pub(crate) fn label_for(&self, mv: Move) -> String {
        let position = self.position.get();
        if position.check(mv).is_ok() { position.label(self.plies(), mv) } else { mv.to_string() }
    }

    /// Undoes or redoes until the history has this many steps, or as near as it can.
    pub(crate) fn seek(&mut self, steps: usize) {
        while self.done > steps && self.undo_step().is_ok() {}
        while self.done < steps && self.redo_step().is_ok() {}
    }

    /// A copy of the game, with nothing to redo.
    pub(crate) fn without_undone(&self) -> Self {
        Self { steps: self.history().to_vec(), ..self.clone() }
    }

    /// The game as it stood after its first `steps` steps, with nothing to redo.
    pub(crate) fn cut_to(&self, steps: usize) -> Self {
        let mut game = self.clone();
        game.seek(steps);
        game.without_undone()
    }

    /// Each cell on which a seat would complete a line or a shape, if its mark were put there now.
    pub(crate) fn threats(&self) -> Vec<(Seat, Cell)> {
        let mut threats = Vec::new();
        if !self.status().is_over() {
            for seat in self.rules.seats().filter(|&seat| self.is_playing(seat)) {
                let cells = self.position.get().threats(seat);
                threats.extend(cells.into_iter().map(|cell| (seat, cell)));
            }
        }
        threats
    }

    /// The cells to point out to the seat that is to move: those that are blocked or forbidden,
    /// and, in a game where marks vanish, the cell of that seat's mark which vanishes next.
    pub(crate) fn signs(&self) -> Vec<(Cell, Sign)> {
        let mut signs = self.position.get().signs();
        signs.retain(|&(cell, sign)| match sign {
            Sign::Blocked => true,
            Sign::NextToGo => self.mark(cell).map(Mark::seat) == self.status().turn(),
            Sign::Forbidden(_) => !self.status().is_over(),
        });
        signs
    }

    /// The cells that share a line with `cell`, for a screen to highlight on a board with layers.
    pub(crate) fn in_line_with(&self, cell: Cell) -> Vec<Cell> {
        self.position.get().in_line_with(cell)
    }

    /// What the seat to move must know about its turn, in words that follow "X to move": "in
    /// check", or "2 to place".
    pub(crate) fn constraint(&self) -> Option<String> {
        self.position.get().constraint(self.status().turn()?)
    }

    /// The win condition that the last move met, if that decided the game: "4 in a row".
    pub(crate) fn goal_met(&self) -> Option<String> {
        let (seat, mv) = self.deciding_move()?;
        self.position.get().goal_met(seat, mv)
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::new(Rules::default())
    }
}
