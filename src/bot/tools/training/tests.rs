//! Tests the trainer on runs of a few games.

use super::*;

/// The bytes of a network for ultimate, after two very short rounds of training. `keep` is the
/// folder, if any, in which the games are kept.
fn trained(threads: usize, keep: Option<PathBuf>) -> Vec<u8> {
    let out = tempfile::tempdir().unwrap();
    let args = Args::parse_from(["train", "ultimate", "--rounds", "2", "--games", "2"]);
    let size = RunSize { nodes: 30, ..ULTIMATE_RUN };
    let training =
        TrainingRun { threads, keep, out: out.path().into(), ..args.training_run("net", size) };
    training.run(&Ultimate, args.untrained(&Ultimate)).unwrap();
    std::fs::read(out.path().join("net.bin")).unwrap()
}

#[test]
fn the_weights_are_the_same_on_any_number_of_threads_and_from_games_that_were_kept() {
    let (on_one_thread, kept) = (trained(1, None), tempfile::tempdir().unwrap());
    // The first run plays the games and keeps a file for each round. The second reads those files.
    for _ in 0..2 {
        assert!(trained(3, Some(kept.path().into())) == on_one_thread);
        assert_eq!(kept.path().read_dir().unwrap().count(), 2);
    }
}

#[test]
fn a_model_learns_the_chances_and_the_moves_of_a_game() {
    let (trainable, rng) = (Gomoku(FiveRule::Freestyle), &mut seeded_rng(Some(1)));
    let model = Args::parse_from(["train", "gomoku"]).untrained(&trainable);
    let network = Network::read(&model.to_bytes(), &trainable.side_swapped_features()).unwrap();
    let (nodes, learning_rate) = (100, 0.002);
    let played = trainable.play(&network, nodes, rng);
    let (samples, mut optimiser) =
        (trainable.samples(&network, &played, rng), optimiser::Optimiser::new(model));
    let losses = Vec::from_iter((0..60).map(|_| optimiser.step(&samples, learning_rate)));
    let (first, last) = (losses[0], losses[losses.len() - 1]);
    assert!(last.value < first.value / 4.0 && last.policy < first.policy * 0.8);
}
