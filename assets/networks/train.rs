//! Trains the networks in this folder from nothing. docs/training.md describes it.

fn main() -> anyhow::Result<()> {
    tictactoe::run_trainer()
}
