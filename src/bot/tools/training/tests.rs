//! Tests the trainer on runs of a few games.

use super::*;

/// The file of a network for ultimate, after two very short rounds.
fn trained(threads: usize, keep: Option<PathBuf>) -> Vec<u8> {
    let out = tempfile::tempdir().unwrap();
    let args = Args::parse_from(["train", "ultimate", "--rounds", "2", "--games", "2"]);
    let training =
        TrainingRun { threads, keep, out: out.path().into(), ..args.training_run("net", 0, 0, 30) };
    training.run(&Ultimate, args.untrained(&Ultimate)).unwrap();
    std::fs::read(out.path().join("net.bin")).unwrap()
}

#[test]
fn the_weights_are_the_same_on_any_number_of_threads_and_from_games_that_were_kept() {
    let (alone, kept) = (trained(1, None), tempfile::tempdir().unwrap());
    for _ in 0..2 {
        assert!(trained(3, Some(kept.path().into())) == alone);
        assert_eq!(kept.path().read_dir().unwrap().count(), 2);
    }
}

#[test]
fn a_model_learns_the_chances_and_the_moves_of_a_game() {
    let (trainable, rng) = (Gomoku(FiveRule::Freestyle), &mut seeded_rng(Some(1)));
    let model = Args::parse_from(["train", "gomoku"]).untrained(&trainable);
    let network = Network::read(&model.to_bytes(), &trainable.swapped_features()).unwrap();
    let played = trainable.play(&network, 100, rng);
    let (samples, mut optimiser) =
        (trainable.samples(&network, &played, rng), optimiser::Optimiser::new(model));
    let losses = Vec::from_iter((0..60).map(|_| optimiser.step(&samples, 0.002)));
    assert!(losses[59].value < losses[0].value / 4.0 && losses[59].policy < losses[0].policy * 0.8);
}
