//! The trainer, on courses of a few games.

use super::*;

fn trained(threads: usize, keep: Option<PathBuf>) -> Vec<u8> {
    let out = tempfile::tempdir().unwrap();
    let args = Args::parse_from(["train", "ultimate", "--rounds", "2", "--games", "2"]);
    let course = Course { threads, keep, out: out.path().into(), ..args.course("net", 0, 0, 30) };
    course.run(&Ultimate, args.untrained(&Ultimate)).unwrap();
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
    let (subject, rng) = (Gomoku(FiveRule::Freestyle), &mut seeded_rng(Some(1)));
    let model = Args::parse_from(["train", "gomoku"]).untrained(&subject);
    let network = Network::read(&model.to_bytes(), &subject.swapped_features()).unwrap();
    let played = subject.play(&network, 100, rng);
    let (samples, mut optimiser) =
        (subject.samples(&network, &played, rng), optimiser::Optimiser::new(model));
    let losses = Vec::from_iter((0..60).map(|_| optimiser.step(&samples, 0.002)));
    assert!(
        losses[59].chances < losses[0].chances / 4.0 && losses[59].moves < losses[0].moves * 0.8
    );
}
