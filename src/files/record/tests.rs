//! Trees of every game come back whole from each format that holds them.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::variations::{MOST_NODES, depth_first};
use super::*;
use crate::engine::{Command, FiveRule};

/// Each step with its depth, which fixes a tree and the order of its variations.
fn outline(record: &Record) -> Vec<(usize, String)> {
    let tree = record.tree();
    depth_first(&tree).map(|(node, depth)| (depth, tree.step(node).unwrap().to_string())).collect()
}

/// Short lines from random places. Some end by resignation, time or agreement.
fn random_study(rules: &Rules, dice: &mut Xoshiro256PlusPlus) -> Record {
    let mut game = Game::new(rules.clone());
    let mut record = Record::new(game.clone(), unnamed_players(rules), None);
    let (mut tree, mut nodes) = (record.tree(), vec![MoveTree::ROOT]);
    for _ in 0..dice.random_range(1..12) {
        let mut node = *nodes.choose(dice).unwrap();
        tree.wind(&mut game, node);
        for _ in 0..dice.random_range(1..6) {
            let Some(mover) = game.status().turn() else { break };
            let endings = [Command::Resign, Command::TimeOut, Command::AgreeDraw];
            let mv = Command::Play(*game.legal_moves().choose(dice).unwrap());
            game.apply(mover, *endings.get(dice.random_range(0..20)).unwrap_or(&mv)).unwrap();
            node = tree.add(node, &game);
            nodes.push(node);
        }
    }
    tree.promote(*nodes.choose(dice).unwrap());
    record.set_tree(tree);
    record
}

fn through(format: Format, record: &Record) -> Record {
    let text = format.write(record).unwrap();
    let again = read(text.as_bytes()).unwrap().next().unwrap().unwrap();
    assert_eq!((again.remark(), &again.lost_variation), (None, &None), "{text}");
    assert!(outline(&again) == outline(record), "{text}");
    assert_eq!(again.game.status(), record.game.status(), "{text}");
    again
}

#[test]
fn a_tree_of_any_game_comes_back_from_each_format() {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
    let wide = ["30x7", "52x52", "53x6"]
        .map(|size| Rules::five_in_a_row(size.parse().unwrap(), FiveRule::Exact).unwrap());
    let own =
        Rules::parse("name: 'Odd ] \\ (;name'\nsize: 6x5\nwin:\n  - shape: [XX, XX]").unwrap();
    let presets = Rules::preset_names().filter_map(Rules::preset);
    for rules in presets.chain([own]).chain(wide.clone()) {
        for _ in 0..if rules.name() == "Chess" { 300 } else { 20 } {
            let record = random_study(&rules, &mut dice);
            assert_eq!(through(Format::Json, &record).game.rules(), &rules);
            let again = through(Format::Sgf, &record);
            assert_eq!(again.players, record.players);
            assert!(again.game.rules().plays_like(&rules));
            assert!(again.game.rules() == &rules || wide.contains(&rules));
            if rules.name() == "Chess" {
                through(Format::Pgn, &record);
            }
        }
    }
}

/// Every move of a long line has a variation, in which the line goes on.
#[test]
fn the_largest_and_deepest_tree_needs_no_stack() {
    let rules = Rules::parse("size: 99\nwin:\n  - line: 99").unwrap();
    let (mut game, cells) = (Game::new(rules.clone()), Vec::from_iter(rules.size().cells()));
    let mut record = Record::new(game.clone(), unnamed_players(&rules), None);
    let (mut tree, mut node) = (record.tree(), MoveTree::ROOT);
    for (depth, &cell) in cells[..MOST_NODES / 4].iter().enumerate() {
        let parent = node;
        for cell in cells.iter().rev().take(3).copied().chain([cell]) {
            game.seek(depth);
            game.play(Move::at(cell)).unwrap();
            node = tree.add(parent, &game);
        }
    }
    record.set_tree(tree);
    let small_stack = std::thread::Builder::new().stack_size(256 << 10);
    let both = move || [Format::Json, Format::Sgf].map(|format| through(format, &record));
    small_stack.spawn(both).unwrap().join().unwrap();
}
