//! What has just happened in a game, and how the game stands.

use super::{Phrase, phrase, words};
use crate::engine::variant::role;
use crate::engine::{Action, Event, Game, Move, Seat, Status, WinReason};
use crate::session::{MatchState, Player, Snapshot};

/// Puts one game into words. It is the more exact for knowing the game's players and clocks.
#[derive(Clone, Copy)]
pub(crate) struct Commentary<'a> {
    pub(crate) game: &'a Game,
    /// The list is empty if the players aren't known.
    pub(crate) players: &'a [Player],
    match_state: Option<&'a MatchState>,
    /// Whether players are called by name where no mark is their own.
    uses_names: bool,
}

impl<'a> Commentary<'a> {
    pub(crate) fn new(game: &'a Game, players: &'a [Player], state: &'a MatchState) -> Self {
        Self { match_state: Some(state), ..Self::among(game, players) }
    }

    pub(crate) fn of(snapshot: &'a Snapshot) -> Self {
        Self::new(snapshot.game(), snapshot.players(), snapshot.match_state())
    }

    /// The commentary on a game whose clocks aren't known.
    pub(crate) fn among(game: &'a Game, players: &'a [Player]) -> Self {
        Self { game, players, match_state: None, uses_names: true }
    }

    /// Calls each seat by its side in every game, for programs that read line mode or the log.
    pub(crate) fn without_names(self) -> Self {
        Self { uses_names: false, ..self }
    }

    /// What `seat` is called: "X", "White", or its player's name.
    pub(crate) fn side(self, seat: Seat) -> String {
        self.name(seat).map_or_else(|| self.game.rules().side_name(seat), String::from)
    }

    /// The name of the player in `seat`, in a game where "X" would be taken for the mark, which
    /// every player may place.
    pub(crate) fn name(self, seat: Seat) -> Option<&'a str> {
        let player = self.player(seat)?;
        (self.uses_names && !self.game.rules().has_own_marks()).then(|| player.name())
    }

    fn player(self, seat: Seat) -> Option<&'a Player> {
        self.players.get(seat.index())
    }

    /// The status with its cause: "X wins with 3 in a row", "Draw: cat's game".
    pub(crate) fn status(self) -> String {
        let game = self.game;
        match game.status() {
            Status::Turn(seat) => {
                let constraint = game.constraint().map(|words| format!(", {words}"));
                format!("{} to move{}", self.side(seat), constraint.unwrap_or_default())
            }
            Status::Won { seat, by, .. } => self.win(seat, by),
            Status::Drawn(_) if self.ends_with_claim() => {
                format!("Draw: {} left the game", self.last_side())
            }
            Status::Drawn(reason) => format!("Draw{}", words::draw_cause(game, reason)),
        }
    }

    fn win(self, winner: Seat, by: WinReason) -> String {
        let (side, last_side, rules) = (self.side(winner), self.last_side(), self.game.rules());
        let goal = self.game.goal_met().unwrap_or_default();
        // In a game such as Order and Chaos the sides have roles: one tries to make a line, and the
        // other to prevent it. The winner's role is "for order" or "for chaos".
        let is_breaker = rules.as_grid().is_some_and(|grid| grid.variations.breaker);
        let role = role(winner).unwrap_or_default();
        match by {
            WinReason::Completed if is_breaker => format!("{side} wins {role}, with {goal}"),
            WinReason::Completed if rules.has_own_marks() => format!("{side} wins with {goal}"),
            WinReason::Completed if self.name(winner).is_some() => {
                format!("{side} completes {} and wins", self.with_marks(&goal))
            }
            WinReason::Completed => format!("{side} wins by completing {}", self.with_marks(&goal)),
            WinReason::RivalCompleted if rules.has_own_marks() => {
                format!("{side} wins: {last_side} made {goal}")
            }
            WinReason::RivalCompleted => {
                format!("{side} wins: {last_side} completed {}", self.with_marks(&goal))
            }
            WinReason::Resignation => format!("{side} wins: {last_side} resigned"),
            WinReason::TimeOut if self.ends_with_claim() => {
                format!("{side} wins: {last_side} left the game")
            }
            WinReason::TimeOut => format!("{side} wins on time"),
            WinReason::BoardFull => format!("{side} wins {role}, with a full board"),
            WinReason::Checkmate => format!("{side} wins by checkmate"),
        }
    }

    /// The side that made the last step.
    fn last_side(self) -> String {
        self.game.history().last().map(|step| self.side(step.seat())).unwrap_or_default()
    }

    /// The `goal` that the last move has met, with the mark that it is made of: "three O's".
    fn with_marks(self, goal: &str) -> String {
        const NUMBERS: [&str; 7] = ["three", "four", "five", "six", "seven", "eight", "nine"];
        let Some(mark) = self.game.last_move().and_then(|mv| self.game.mark(mv.cell())) else {
            return goal.into();
        };
        match (3..).zip(NUMBERS).find(|(length, _)| goal == format!("{length} in a row")) {
            Some((_, number)) => format!("{number} {}'s", mark.seat()),
            None => format!("{goal} of {}'s", mark.seat()),
        }
    }

    /// Whether the last step is an online claim. A game records that as a time-out, but of a person
    /// whose clock wasn't running.
    pub(crate) fn ends_with_claim(self) -> bool {
        let (Some(state), Some((last, earlier))) =
            (self.match_state, self.game.history().split_last())
        else {
            return false;
        };
        last.action() == Action::TimeOut
            && self.player(last.seat()).is_some_and(Player::is_human)
            && !state.was_clock_running(self.game, earlier.len())
    }

    /// What has just happened to the game: "X plays b2", "White plays Nf3".
    pub(crate) fn event(self, event: Event) -> Phrase {
        self.describe(event, |_, name| name)
    }

    /// Like [`Self::event`], but a chess move is also given by its squares, for programs that read
    /// line mode or the log: "White plays g1f3 (Nf3)".
    pub(crate) fn event_with_squares(self, event: Event) -> String {
        let with_squares = |mv: Move, name: Phrase| match event {
            Event::Done(_) | Event::Redone(_) if name.to_string() != mv.to_string() => {
                format!("{mv} ({name})").into()
            }
            _ => mv.to_string().into(),
        };
        self.describe(event, with_squares).to_string()
    }

    /// Puts `event` into words. `show` turns a move and its name, such as `Nf3`, into what is shown.
    fn describe(self, event: Event, show: impl Fn(Move, Phrase) -> Phrase) -> Phrase {
        let (Event::Done(step) | Event::Redone(step) | Event::Undone(step)) = event;
        let (game, side) = (self.game, self.side(step.seat()));
        match (event, step.action()) {
            (Event::Undone(_), Action::Play(mv)) => {
                phrase!("{} takes back {}", side, show(mv, Phrase::of_move(mv, game)))
            }
            (Event::Undone(_), Action::AgreeDraw) => "The draw is taken back".into(),
            (Event::Undone(_), _) => phrase!("{} is back in the game", side),
            (_, Action::Play(mv)) => {
                let last_index = game.history().len().saturating_sub(1);
                let name = show(mv, Phrase::of_step(last_index, game).unwrap_or_default());
                let is_out = game.rules().players() > 2 && !game.is_playing(step.seat());
                phrase!("{} plays {}{}", side, name, if is_out { " and is out" } else { "" })
            }
            (_, Action::Resign) => phrase!("{} resigns", side),
            (_, Action::TimeOut) if self.ends_with_claim() => phrase!("{} has left the game", side),
            (_, Action::TimeOut) => phrase!("{} runs out of time", side),
            (_, Action::AgreeDraw) => "A draw is agreed".into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Rules;
    use crate::session::PlayerKind;

    /// The status after these moves of Ada and Bo. A `clock` of "" is none.
    fn status(preset: &str, clock: &str, moves: &str) -> String {
        let mut game = Game::new(Rules::preset(preset).unwrap());
        game.play_list(moves).unwrap();
        let players = ["Ada", "Bo"].map(|name| Player::new(name, PlayerKind::Human));
        let state = MatchState::new(clock.parse().ok(), None, &game);
        Commentary::new(&game, &players, &state).status()
    }

    #[test]
    fn where_no_mark_is_a_players_own_the_result_names_the_player_and_the_mark() {
        assert_eq!(status("wild", "", "a1=O a2=O a3=O"), "Ada completes three O's and wins");
        assert_eq!(status("wild", "", "a1=X c2=O a2=X a3=X"), "Bo completes three X's and wins");
        assert_eq!(status("wild", "", "a1=X resign:2"), "Ada wins: Bo resigned");
        assert_eq!(status("notakto", "", "a1 a2 a3"), "Bo wins: Ada completed three X's");
        assert_eq!(status("classic", "", "a1 b1 a2 b2 a3"), "X wins with 3 in a row");
    }

    #[test]
    fn a_game_is_won_on_time_only_if_a_clock_was_running() {
        assert_eq!(status("classic", "", "a1 b1 timeout:2"), "X wins: O left the game");
        assert_eq!(status("classic", "3+2", "a1 timeout:2"), "X wins: O left the game");
        assert_eq!(status("classic", "3+2", "a1 b1 timeout:1"), "O wins on time");
    }
}
