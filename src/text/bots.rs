//! How the bots are introduced: a face, how each plays and whom it suits.

use crate::session::{Level, Player, Rung};

/// A level's face. It is ASCII, so that every terminal shows it.
pub(crate) fn face(level: Level) -> &'static str {
    match level {
        Level::Random => "(@_@)",
        Level::Adaptive => "(^_-)",
        Level::Beginner => "(o.o)",
        Level::Easy => "(^o^)",
        Level::Medium => "(^_^)",
        Level::Hard => "(>_<)",
        Level::Expert => "[=_=]",
    }
}

/// A player's name, with their face before it if they are a bot.
pub(crate) fn name_with_face(player: &Player) -> String {
    match player.kind().level() {
        Some(level) => format!("{} {}", face(level), player.name()),
        None => player.name().into(),
    }
}

/// How a level plays, and whom it suits.
pub(crate) fn about(level: Level) -> &'static str {
    match level {
        Level::Random => "Plays anywhere at all. For trying out the rules.",
        Level::Adaptive => "Lets you win about half your games. For anyone.",
        Level::Beginner => "Takes a win, and usually misses yours. For small children.",
        Level::Easy => "Follows its own plans, and often overlooks yours. For learners.",
        Level::Medium => "Blocks your threat, but may fall for two at once. For casual players.",
        Level::Hard => "Looks a few moves ahead, and sets traps. For practised players.",
        Level::Expert => "Plays its very best, and never loses on 3×3. For the fearless.",
    }
}

/// How well the adaptive bot plays on this rung, in a few words: "like easy", "near medium".
pub(crate) fn strength(rung: Rung) -> String {
    match rung.levels() {
        [Level::Random, _] => "very gently".into(),
        [level, next] if level == next => format!("like {level}"),
        [_, next] => format!("near {next}"),
    }
}

/// Where a person stands, by the rung that they have reached against the adaptive bot, if any.
pub(crate) fn standing(rung: Option<Rung>) -> String {
    match rung.map(Rung::levels) {
        None => "It starts gently.".into(),
        Some([Level::Random, _]) => "You are finding your feet, so it plays very gently.".into(),
        Some([level, next]) if level == next => format!("You are now a match for the {level} bot."),
        Some([level, next]) => format!("You now stand between the {level} and {next} bots."),
    }
}
