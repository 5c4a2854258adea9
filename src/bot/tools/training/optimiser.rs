//! The AdamW optimiser: gradient descent in which each weight takes steps of about the same size,
//! whatever the size of its gradient.

use super::model::{Loss, MAX_WEIGHT, Model, Sample, Weights};
use crate::bot::search::hardware::with_best_simd;

/// Adam's β₁ and β₂. At each step, the running mean of the gradient keeps the share β₁ of its old
/// value, and the running mean of the squared gradient keeps the share β₂.
const BETAS: [f32; 2] = [0.9, 0.999];
/// Pulls the weights towards 0, so that those of rare features stay small.
const WEIGHT_DECAY: f32 = 0.02;
/// Adam's ε, which prevents a division by 0.
const EPSILON: f32 = 1e-6;

pub(super) struct Optimiser<const WIDTH: usize, const HIDDEN: usize> {
    pub(super) model: Model<WIDTH, HIDDEN>,
    /// The gradient of the present batch. Like the two running means, it has a number for each
    /// weight.
    gradient: Vec<Weights<WIDTH, HIDDEN>>,
    means: Vec<Weights<WIDTH, HIDDEN>>,
    mean_squares: Vec<Weights<WIDTH, HIDDEN>>,
    /// β₁ and β₂ to the power of the number of steps so far. They stop falling at [`EPSILON`], so
    /// that they never become subnormal.
    beta_powers: [f32; 2],
}

impl<const WIDTH: usize, const HIDDEN: usize> Optimiser<WIDTH, HIDDEN> {
    pub(super) fn new(model: Model<WIDTH, HIDDEN>) -> Self {
        let [gradient, means, mean_squares] = [(); 3].map(|()| model.zeros());
        Self { model, gradient, means, mean_squares, beta_powers: [1.0; 2] }
    }

    /// Takes one step with the learning rate `rate`, and returns the batch's total loss as it was
    /// before the step.
    pub(super) fn step(&mut self, batch: &[Sample], rate: f32) -> Loss {
        with_best_simd!(|_| {
            let (mut total, mut activations) = (Loss::default(), Vec::new());
            for sample in batch {
                let loss = self.model.backpropagate(sample, &mut self.gradient, &mut activations);
                total.value += loss.value;
                total.policy += loss.policy;
            }
            self.apply_gradient(rate);
            total
        })
    }

    /// Moves every weight against its gradient, and clears the gradient for the next batch.
    #[inline(always)]
    fn apply_gradient(&mut self, rate: f32) {
        self.beta_powers =
            [0, 1].map(|order| (self.beta_powers[order] * BETAS[order]).max(EPSILON));
        // Adam's bias correction, for running means that began at 0.
        let step = rate * (1.0 - self.beta_powers[1]).sqrt() / (1.0 - self.beta_powers[0]);
        for side in 0..self.gradient.len() {
            let moments = self.means[side].parts().into_iter().zip(self.mean_squares[side].parts());
            let parts = self.model.sides[side].parts().into_iter().zip(self.gradient[side].parts());
            for ((weights, gradients), (means, mean_squares)) in parts.zip(moments) {
                let moments = means.iter_mut().zip(mean_squares);
                for ((weight, gradient), (mean, mean_square)) in
                    weights.iter_mut().zip(gradients).zip(moments)
                {
                    *mean = flush_to_zero(BETAS[0] * *mean + (1.0 - BETAS[0]) * *gradient);
                    *mean_square = flush_to_zero(
                        BETAS[1] * *mean_square + (1.0 - BETAS[1]) * *gradient * *gradient,
                    );
                    let moved = *weight * (1.0 - rate * WEIGHT_DECAY)
                        - step * *mean / (mean_square.sqrt() + EPSILON);
                    (*weight, *gradient) =
                        (flush_to_zero(moved).clamp(-MAX_WEIGHT, MAX_WEIGHT), 0.0);
                }
            }
        }
    }
}

/// Rounds a tiny number to 0 before it decays into a subnormal one, on which processors are slow.
#[inline(always)]
fn flush_to_zero(number: f32) -> f32 {
    if number.abs() < 1e-18 { 0.0 } else { number }
}
