//! What a player can do on the analysis board, and the words that ask for it.

use std::path::PathBuf;

use super::annotation::REMOVE;
use super::coach::Candidate;
use super::{Annotation, Arrangement, Seek};
use crate::controller::GameAction;
use crate::engine::{Game, Move, Seat};
use crate::files::home::typed_path;
use crate::session::Level;
use crate::table::Request;
use crate::text::{Query, columns_of_help, readout};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AnalysisAction {
    Seek(Seek),
    Edit(Edit),
    /// Restore the moves that have just been deleted. At any other time, step back.
    Undo,
    /// Step through the line in view to its end.
    Autoplay,
    /// Show or hide the best moves.
    ToggleCoach,
    ListMoves,
    ShowBoard,
    Read(Query),
    Review,
    NextMistake,
    /// Play out the refutation of the mistake in view.
    Why,
    /// Go to the position in which the idea of the mistake in view can be seen.
    ShowIdea,
    /// Open the lesson on the idea of the mistake in view, or else on the one most worth learning.
    Lesson,
    /// Start the quiz "find the better move". During the quiz, this gives up and asks for the
    /// answer.
    FindBetter,
    /// Start a new game from before the move that lost this one.
    Retry,
    /// Start a new game from the position in view. With `None`, it has the same players. Otherwise
    /// this holds the level of the bot to play against, and the seat that the player has chosen. A
    /// player who chooses none takes the seat to move.
    PlayOn(Option<(Level, Option<Seat>)>),
    /// Open the editor, or in line mode say how a position is set up.
    OpenEditor,
    /// Start a study from this game's first position.
    SetUp(Box<Game>),
    /// Show all that is written about the position in view.
    ShowNotes,
    /// Write the review into the study, as comments.
    KeepReview,
    /// Show a command line that sets up the position in view.
    Share,
    Export(PathBuf),
    Help,
    Quit,
}

/// A change to the study.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Edit {
    /// Play these moves from the position in view. There is at least one.
    Play(Vec<Move>),
    /// Make the line in view the main line.
    Promote,
    /// Delete the last move, and all that follows it.
    Delete,
    /// Put back what was last deleted.
    Restore,
    /// Change the note of the position in view.
    Annotate(Annotation),
    Title(String),
}

/// For each action that one word asks for: the word and its synonyms, the action, and its line of
/// help.
const WORDS: &[(&[&str], AnalysisAction, &str)] = &[
    (&["next", "redo", ""], AnalysisAction::Seek(Seek::Forward(1)), "step on, as Enter does"),
    (&["back"], AnalysisAction::Seek(Seek::Back(1)), "step back"),
    (&["start"], AnalysisAction::Seek(Seek::To(0)), "go to the start"),
    (&["end"], AnalysisAction::Seek(Seek::End), "go to the end of this line"),
    (&["auto"], AnalysisAction::Autoplay, "step on to there, from the start if you are there"),
    (&["board"], AnalysisAction::ShowBoard, "print the board"),
    (&["list"], AnalysisAction::ListMoves, "print the moves, with their variations"),
    (
        &["other"],
        AnalysisAction::Seek(Seek::NextVariation),
        "go to another move that was tried here",
    ),
    (&["promote"], AnalysisAction::Edit(Edit::Promote), "make this the main line"),
    (
        &["delete"],
        AnalysisAction::Edit(Edit::Delete),
        "delete the last move, and all that follows it",
    ),
    (&["restore"], AnalysisAction::Edit(Edit::Restore), "put back what was last deleted"),
    (&["undo"], AnalysisAction::Undo, "restore what you have just deleted, or else step back"),
    (&["coach", "hint"], AnalysisAction::ToggleCoach, "show the best moves, or stop showing them"),
    (&["review"], AnalysisAction::Review, "print who stood better, and each mistake"),
    (&["mistake"], AnalysisAction::NextMistake, "go to the next mistake"),
    (&["why"], AnalysisAction::Why, "play out its refutation"),
    (&["idea"], AnalysisAction::ShowIdea, "go to where best play leads, and its idea shows"),
    (&["lesson", "learn"], AnalysisAction::Lesson, "name the lesson on that idea"),
    (&["find"], AnalysisAction::FindBetter, "look for the better move; again, to be told it"),
    (&["keep"], AnalysisAction::KeepReview, "keep the review as comments"),
    (&["notes", "comment"], AnalysisAction::ShowNotes, "print what is written about this position"),
    (&["setup"], AnalysisAction::OpenEditor, "say how to set up any position"),
    (&["share"], AnalysisAction::Share, "print a command that plays on from here"),
    (&["retry"], AnalysisAction::Retry, "start a new game from before the move that lost it"),
    (&["play"], AnalysisAction::PlayOn(None), "start a new game from here"),
    (&["help", "?"], AnalysisAction::Help, "print this"),
    (&["quit"], AnalysisAction::Quit, "leave"),
];

/// The help for the commands that take an argument, each as an example and its meaning.
const HELP_WITH_ARGUMENTS: [(&str, &str); 11] = [
    ("MOVE", "try a move or several; the letter of one of the best moves will do"),
    ("move 4", "the same, where a bare number would be a move's number"),
    ("go 12", "go to the position after the move with that number"),
    ("play hard", "play on against that bot; \"play hard 2\" gives you seat 2"),
    ("comment TEXT", "write about this position, in place of what is there; - removes that"),
    ("add TEXT", "add a line to the comment"),
    ("sign !", "give the move a sign: ! ? !! ?? !? ?! or - for none"),
    ("label b2 A", "put a label on a cell; - takes it off"),
    ("name TEXT", "name this position"),
    ("title TEXT", "give the study a title"),
    ("export FILE", "write the study, as .sgf, .pgn or .json"),
];

impl AnalysisAction {
    /// Whether the action depends on the review of the main line.
    pub(crate) fn needs_review(&self) -> bool {
        matches!(
            self,
            Self::NextMistake
                | Self::Why
                | Self::ShowIdea
                | Self::Lesson
                | Self::FindBetter
                | Self::Retry
                | Self::KeepReview
        )
    }

    /// Reads a typed command or moves, or says what is wrong with the line. `lettered` are the best
    /// moves as they were last shown, which can be played by typing A, B and so on.
    pub(crate) fn parse(line: &str, game: &Game, lettered: &[Candidate]) -> Result<Self, String> {
        let line = line.trim();
        let is_one_of = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(line));
        if let Some((_, action, _)) = WORDS.iter().find(|(words, ..)| is_one_of(words)) {
            return Ok(action.clone());
        }
        let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
        match (first.to_ascii_lowercase().as_str(), rest.trim()) {
            ("go", number) => number
                .parse()
                .map(|number| Self::Seek(Seek::Move(number)))
                .map_err(|_| "go needs a move's number".into()),
            ("export", "") => Err("export needs a file's name, such as study.sgf".into()),
            ("export", path) => Ok(Self::Export(typed_path(path))),
            ("play", opponent) => Self::parse_opponent(opponent, game),
            ("title", "") => Err("say what the title is".into()),
            ("title", title) => {
                Ok(Self::Edit(Edit::Title(if title == REMOVE { "" } else { title }.into())))
            }
            ("setup", changes) => {
                Self::parse_set_up(changes, game).map_err(|error| format!("{error:#}"))
            }
            (word, rest)
                if let Some(annotation) = Annotation::parse(word, rest, game.rules().size()) =>
            {
                Ok(Self::Edit(Edit::Annotate(annotation?)))
            }
            ("move", moves) => Self::parse_moves(moves, game),
            (word, "") if let Some(mv) = by_letter(word, game, lettered) => {
                Ok(Self::Edit(Edit::Play(vec![mv])))
            }
            _ => Self::parse_moves(line, game),
        }
    }

    /// Reads what follows "setup": changes to the position of `game`.
    fn parse_set_up(changes: &str, game: &Game) -> anyhow::Result<Self> {
        let mut arrangement = Arrangement::of(game)?;
        arrangement.change_as_told(changes)?;
        Ok(Self::SetUp(arrangement.to_game()?.into()))
    }

    /// Reads what follows "play": a level, and perhaps the player's own seat.
    fn parse_opponent(words: &str, game: &Game) -> Result<Self, String> {
        let (level, side) = words.split_once(' ').unwrap_or((words, ""));
        let level: Level = level.parse().map_err(|error| format!("{error}"))?;
        match game.rules().seat_called(side) {
            None if !side.is_empty() => {
                Err("name your seat by its number or its side, as in: play hard 2".into())
            }
            seat => Ok(Self::PlayOn(Some((level, seat)))),
        }
    }

    /// Reads one move, or a list of moves. A line such as "11" may be either, so the readings are
    /// tried in the order of the arms below.
    fn parse_moves(line: &str, game: &Game) -> Result<Self, String> {
        let play = |moves| Ok(Self::Edit(Edit::Play(moves)));
        let as_one_move = match GameAction::parse(line, game) {
            Ok(GameAction::Request(Request::Play(mv))) => Ok(mv),
            Ok(GameAction::Read(query)) => return Ok(Self::Read(query)),
            Ok(_) => Err("that is only for a game in play".to_string()),
            Err(reason) => Err(reason),
        };
        let mut after = game.without_undone();
        let list_result = after.play_list(line);
        // The moves of the list up to its first error. This is `None` if there are none, or if the
        // list holds a step that is no move, such as a resignation.
        let steps = &after.history()[game.history().len()..];
        let as_list: Option<Vec<Move>> = steps.iter().map(|step| step.played()).collect();
        let as_list = as_list.filter(|moves| !moves.is_empty());
        match (as_one_move, as_list, list_result) {
            (Ok(mv), ..) if game.legal_moves().contains(&mv) => play(vec![mv]),
            (_, Some(moves), Ok(())) => play(moves),
            (_, Some(_), Err(error)) => Err(format!("nothing was played: {error}")),
            // An illegal move is passed on, and the game will say what is wrong with it.
            (Ok(mv), None, _) => play(vec![mv]),
            (Err(reason), None, _) => Err(reason),
        }
    }
}

/// The move among `lettered` whose letter is `word`. Under gravity the best moves have no letters,
/// since a letter names a column there.
fn by_letter(word: &str, game: &Game, lettered: &[Candidate]) -> Option<Move> {
    if game.rules().has_gravity() {
        return None;
    }
    let (candidate, _) =
        lettered.iter().zip('a'..).find(|(_, letter)| word == letter.to_string())?;
    Some(candidate.mv)
}

/// The help of line mode's analysis board.
pub(crate) fn analysis_help(game: &Game) -> String {
    let words = WORDS.iter().map(|(words, _, meaning)| (words[0], *meaning));
    let commands = HELP_WITH_ARGUMENTS.into_iter().chain(words);
    let commands = commands.map(|(word, meaning)| (word.to_string(), meaning));
    columns_of_help(commands.chain(readout::help(game)))
}
