//! AdamW: each weight takes steps of about the same size, whatever the size of its gradient.

use super::model::{LIMIT, Loss, Model, Sample, Weights};
use crate::bot::search::hardware::with_best_instructions;

/// How much of the running means of the gradient, and of its square, is kept at each step.
const KEPT: [f32; 2] = [0.9, 0.999];
/// Pulls the weights towards 0, so that those of rare features stay small.
const DECAY: f32 = 0.02;
const TINY: f32 = 1e-6;

pub(super) struct Optimiser<const WIDTH: usize, const HIDDEN: usize> {
    pub(super) model: Model<WIDTH, HIDDEN>,
    gradient: Vec<Weights<WIDTH, HIDDEN>>,
    means: Vec<Weights<WIDTH, HIDDEN>>,
    squares: Vec<Weights<WIDTH, HIDDEN>>,
    /// How much of the two running means is still the 0 that they began with.
    unfilled: [f32; 2],
}

impl<const WIDTH: usize, const HIDDEN: usize> Optimiser<WIDTH, HIDDEN> {
    pub(super) fn new(model: Model<WIDTH, HIDDEN>) -> Self {
        let [gradient, means, squares] = [(); 3].map(|()| model.zeros());
        Self { model, gradient, means, squares, unfilled: [1.0; 2] }
    }

    /// Takes one step of about `rate`, and returns the batch's total loss before it.
    pub(super) fn step(&mut self, batch: &[Sample], rate: f32) -> Loss {
        with_best_instructions!(|_| {
            let (mut total, mut room) = (Loss::default(), Vec::new());
            for sample in batch {
                let loss = self.model.learn(sample, &mut self.gradient, &mut room);
                total.chances += loss.chances;
                total.moves += loss.moves;
            }
            self.descend(rate);
            total
        })
    }

    #[inline(always)]
    fn descend(&mut self, rate: f32) {
        self.unfilled = [0, 1].map(|order| (self.unfilled[order] * KEPT[order]).max(TINY));
        let step = rate * (1.0 - self.unfilled[1]).sqrt() / (1.0 - self.unfilled[0]);
        for side in 0..self.gradient.len() {
            let sums = self.means[side].parts().into_iter().zip(self.squares[side].parts());
            let parts = self.model.sides[side].parts().into_iter().zip(self.gradient[side].parts());
            for ((weights, slopes), (means, squares)) in parts.zip(sums) {
                let sums = means.iter_mut().zip(squares);
                for ((weight, slope), (mean, square)) in weights.iter_mut().zip(slopes).zip(sums) {
                    *mean = flushed(KEPT[0] * *mean + (1.0 - KEPT[0]) * *slope);
                    *square = flushed(KEPT[1] * *square + (1.0 - KEPT[1]) * *slope * *slope);
                    let moved =
                        *weight * (1.0 - rate * DECAY) - step * *mean / (square.sqrt() + TINY);
                    (*weight, *slope) = (flushed(moved).clamp(-LIMIT, LIMIT), 0.0);
                }
            }
        }
    }
}

/// Processors are very slow on numbers that have decayed to nearly nothing.
#[inline(always)]
fn flushed(number: f32) -> f32 {
    if number.abs() < 1e-18 { 0.0 } else { number }
}
