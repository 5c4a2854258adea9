//! Trees of every game come back whole from each format that holds them.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::variations::{MOST_NODES, depth_first};
use super::*;
use crate::engine::{Command, FiveRule};

/// Each step with its depth, which is enough to tell any two trees apart.
fn outline(record: &Record) -> Vec<(usize, String)> {
    let tree = record.tree();
    depth_first(&tree).map(|(node, depth)| (depth, tree.step(node).unwrap().to_string())).collect()
}

/// A tree of short lines that branch off at random. Some end by resignation, time or agreement.
fn random_study(rules: &Rules, random: &mut Xoshiro256PlusPlus) -> Record {
    let mut game = Game::new(rules.clone());
    let mut record = Record::new(game.clone(), unnamed_players(rules), None);
    let (mut tree, mut nodes) = (record.tree(), vec![MoveTree::ROOT]);
    for _ in 0..random.random_range(1..12) {
        let mut node = *nodes.choose(random).unwrap();
        tree.bring_game_to(&mut game, node);
        for _ in 0..random.random_range(1..6) {
            let Some(mover) = game.status().turn() else { break };
            let endings = [Command::Resign, Command::TimeOut, Command::AgreeDraw];
            let mv = Command::Play(*game.legal_moves().choose(random).unwrap());
            // Each ending has one chance in 20. The other steps are moves.
            let command = *endings.get(random.random_range(0..20)).unwrap_or(&mv);
            game.apply(mover, command).unwrap();
            node = tree.add(node, &game);
            nodes.push(node);
        }
    }
    tree.promote(*nodes.choose(random).unwrap());
    record.set_tree(tree);
    record
}

/// Writes `record` in `format`, reads it again, and checks that its tree is unchanged.
fn round_trip(format: Format, record: &Record) -> Record {
    let text = format.write(record).unwrap();
    let again = read(text.as_bytes()).unwrap().next().unwrap().unwrap();
    assert_eq!((again.remark(), &again.lost_analysis), (None, &None), "{text}");
    assert!(outline(&again) == outline(record), "{text}");
    assert_eq!(again.game.status(), record.game.status(), "{text}");
    again
}

#[test]
fn a_tree_of_any_game_comes_back_from_each_format() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    // SGF writes coordinates above 26 in capitals, and has no letters for those above 52.
    let wide = ["30x7", "52x52", "53x6"]
        .map(|size| Rules::five_in_a_row(size.parse().unwrap(), FiveRule::Exact).unwrap());
    // This name has the characters that mean something in SGF.
    let with_odd_name =
        Rules::parse("name: 'Odd ] \\ (;name'\nsize: 6x5\nwin:\n  - shape: [XX, XX]").unwrap();
    let presets = Rules::preset_names().filter_map(Rules::preset);
    for rules in presets.chain([with_odd_name]).chain(wide.clone()) {
        let tree_count = if rules.name() == "Chess" { 300 } else { 20 };
        for _ in 0..tree_count {
            let record = random_study(&rules, &mut random);
            assert_eq!(round_trip(Format::Json, &record).game.rules(), &rules);
            let again = round_trip(Format::Sgf, &record);
            assert_eq!(again.players, record.players);
            assert!(again.game.rules().plays_like(&rules));
            // The wide games are five in a row, which SGF may give back under a preset's name.
            assert!(again.game.rules() == &rules || wide.contains(&rules));
            if rules.name() == "Chess" {
                round_trip(Format::Pgn, &record);
            }
        }
    }
}

/// The tree is one long line that goes on in a variation at every move, so it nests as deeply as
/// any can. Recursion would overflow the small stack.
#[test]
fn the_largest_and_deepest_tree_is_written_and_read_on_a_small_stack() {
    let rules = Rules::parse("size: 99\nwin:\n  - line: 99").unwrap();
    let (mut game, cells) = (Game::new(rules.clone()), Vec::from_iter(rules.size().cells()));
    let mut record = Record::new(game.clone(), unnamed_players(&rules), None);
    let (mut tree, mut node) = (record.tree(), MoveTree::ROOT);
    // Each position gets four children: three dead ends, and then the move that goes on.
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
    let both = move || [Format::Json, Format::Sgf].map(|format| round_trip(format, &record));
    small_stack.spawn(both).unwrap().join().unwrap();
}
