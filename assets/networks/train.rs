//! Trains the networks in this folder from nothing. docs/developers/training.md describes it.

fn main() -> anyhow::Result<()> {
    tictactoe::run_trainer()
}
