//! The [network](crate::bot::specialists::network) in floating point, with backpropagation. That
//! module defines the terms: group, row, activation, accumulator, value and policy. A *slope* is
//! the derivative of the loss with respect to some number.
//!
//! The gradient is written out by hand. Nearly all the work is adding up rows, which a general
//! library would first copy into tensors hundreds of times their size.

use rand::RngExt;

use super::self_play_game::sigmoid;
use crate::bot::BotRng;
use crate::bot::specialists::network::{Feature, MAX_ROW_WEIGHT, MOVE_KINDS, fraction_bits};

/// The total loss is `value loss + POLICY_LOSS_WEIGHT * policy loss`.
const POLICY_LOSS_WEIGHT: f32 = 0.1;

/// A position, and what the network should say of it.
pub(super) struct Sample {
    /// The side to move: 0 for the first player, and 1 for the second.
    pub(super) mover: usize,
    /// The features, one group after another. A group is the features whose weights the network
    /// adds up together, such as the four lines through a cell in gomoku.
    pub(super) features: Vec<Feature>,
    /// The number of features in each group.
    pub(super) features_per_group: usize,
    /// The target for the value: the mover's chance of winning.
    pub(super) win_chance: f32,
    /// The target for the policy: the best move first, and then the others. It is empty if the
    /// policy is not to learn from this position.
    pub(super) candidates: Vec<CandidateMove>,
}

/// A move, as the policy sees it.
#[derive(Clone, Copy)]
pub(super) struct CandidateMove {
    /// The index of the move's group in its sample.
    pub(super) group: u16,
    /// Which of the [`MOVE_KINDS`] it is.
    pub(super) kind: u8,
}

/// How far the network's outputs are from their targets.
#[derive(Clone, Copy, Default)]
pub(super) struct Loss {
    /// The Kullback-Leibler divergence of the chance of winning from its target.
    pub(super) value: f32,
    /// The cross-entropy of the policy: minus the logarithm of the probability of the best move.
    pub(super) policy: f32,
}

/// Numbers from the mover's perspective, and then from the opponent's.
type BothSides<const WIDTH: usize> = [[f32; WIDTH]; 2];

/// One side's weights, or a number for each of them, such as a gradient.
#[derive(Clone)]
pub(super) struct Weights<const WIDTH: usize, const HIDDEN: usize> {
    rows: Vec<[f32; WIDTH]>,
    hidden: [BothSides<WIDTH>; HIDDEN],
    hidden_biases: [f32; HIDDEN],
    output: [f32; HIDDEN],
    output_bias: [f32; 1],
    policy: BothSides<WIDTH>,
    kind_bonuses: [f32; MOVE_KINDS],
}

impl<const WIDTH: usize, const HIDDEN: usize> Weights<WIDTH, HIDDEN> {
    pub(super) fn zero(features: usize) -> Self {
        Self {
            rows: vec![[0.0; WIDTH]; features],
            hidden: [[[0.0; WIDTH]; 2]; HIDDEN],
            hidden_biases: [0.0; HIDDEN],
            output: [0.0; HIDDEN],
            output_bias: [0.0],
            policy: [[0.0; WIDTH]; 2],
            kind_bonuses: [0.0; MOVE_KINDS],
        }
    }

    /// All the numbers, in the order of a network's file.
    pub(super) fn parts(&mut self) -> [&mut [f32]; 7] {
        [
            self.rows.as_flattened_mut(),
            self.hidden.as_flattened_mut().as_flattened_mut(),
            &mut self.hidden_biases,
            &mut self.output,
            &mut self.output_bias,
            self.policy.as_flattened_mut(),
            &mut self.kind_bonuses,
        ]
    }
}

/// No weight is further from 0 than this limit, so that each fits in 16 bits in a network's file.
pub(super) const MAX_WEIGHT: f32 = MAX_ROW_WEIGHT as f32 / (1 << fraction_bits::ROW) as f32;

/// A network that is being trained.
#[derive(Clone)]
pub(super) struct Model<const WIDTH: usize, const HIDDEN: usize> {
    /// Each side's weights. Where the rules are the same for both sides, they share one entry.
    pub(super) sides: Vec<Weights<WIDTH, HIDDEN>>,
    /// For each feature, the feature that states the same fact with the two sides exchanged.
    swapped: Vec<Feature>,
    /// The factor that brings the accumulator to about the size of one activation.
    accumulator_scale: f32,
}

impl<const WIDTH: usize, const HIDDEN: usize> Model<WIDTH, HIDDEN> {
    pub(super) fn random(swapped: Vec<Feature>, accumulator_scale: f32, rng: &mut BotRng) -> Self {
        let mut weights = Weights::zero(swapped.len());
        // The range of the random weights in each of `Weights::parts`.
        let spreads = [0.05, (WIDTH as f32).sqrt().recip(), 0.1, 0.2, 0.0, 0.1, 0.0];
        for (part, spread) in weights.parts().into_iter().zip(spreads) {
            part.fill_with(|| rng.random_range(-spread..=spread));
        }
        Self { sides: vec![weights], swapped, accumulator_scale }
    }

    /// Weights of the same shape, all 0.
    pub(super) fn zeros(&self) -> Vec<Weights<WIDTH, HIDDEN>> {
        vec![Weights::zero(self.swapped.len()); self.sides.len()]
    }

    /// The file that [`Network::read`](crate::bot::specialists::network::Network::read) takes.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        // The fixed-point scale of each of `Weights::parts`.
        let mut scales = [(1 << fraction_bits::OUTPUT) as f32; 7];
        scales[0] = (1 << fraction_bits::ROW) as f32;
        scales[1] = (1 << fraction_bits::HIDDEN) as f32 * self.accumulator_scale;
        let mut bytes = Vec::new();
        for mut side in self.sides.iter().cloned() {
            for (part, scale) in side.parts().into_iter().zip(scales) {
                bytes.extend(
                    part.iter().flat_map(|weight| ((weight * scale).round() as i16).to_le_bytes()),
                );
            }
        }
        bytes
    }

    /// Where `side`'s row for `feature` is: an index into `self.sides`, and an index into the
    /// `rows` of those weights. The second side sees each feature with the two sides exchanged.
    #[inline(always)]
    fn row_of(&self, side: usize, feature: Feature) -> (usize, usize) {
        let seen = if side == 0 { feature } else { self.swapped[usize::from(feature.0)] };
        (side.min(self.sides.len() - 1), seen.0.into())
    }

    /// Adds the gradient of one sample's loss to `gradient`, and returns that loss. `activations`
    /// is a scratch buffer.
    #[inline(always)]
    pub(super) fn backpropagate(
        &self,
        sample: &Sample,
        gradient: &mut [Weights<WIDTH, HIDDEN>],
        activations: &mut Vec<BothSides<WIDTH>>,
    ) -> Loss {
        // Perspective 0 is the mover's, and perspective 1 is the opponent's.
        let side_by_perspective = [sample.mover, 1 - sample.mover];
        // The layers above the accumulator use only the mover's weights.
        let mover_index = sample.mover % self.sides.len();
        let mover_weights = &self.sides[mover_index];
        let groups = sample.features.chunks(sample.features_per_group);
        let mut accumulator = [[0.0; WIDTH]; 2];
        activations.clear();
        // The forward pass: each group's activation, and their sum.
        for group in groups.clone() {
            let mut activation = [[0.0; WIDTH]; 2];
            for perspective in 0..2 {
                for &feature in group {
                    let (side, row) = self.row_of(side_by_perspective[perspective], feature);
                    add_scaled(&mut activation[perspective], 1.0, &self.sides[side].rows[row]);
                }
                activation[perspective].iter_mut().for_each(|sum| *sum = sum.clamp(0.0, 1.0));
                add_scaled(
                    &mut accumulator[perspective],
                    self.accumulator_scale,
                    &activation[perspective],
                );
            }
            activations.push(activation);
        }
        let mover_gradient = &mut gradient[mover_index];
        let (value, accumulator_slopes) =
            mover_weights.backpropagate_value(&accumulator, sample.win_chance, mover_gradient);
        let (policy, policy_slopes) =
            mover_weights.backpropagate_policy(activations, &sample.candidates, mover_gradient);
        // The backward pass to the rows. No gradient flows through a number that was clipped.
        for ((group, activation), policy_slope) in groups.zip(&*activations).zip(policy_slopes) {
            for perspective in 0..2 {
                let mut slopes = [0.0; WIDTH];
                for lane in 0..WIDTH {
                    let is_clipped = (activation[perspective][lane] <= 0.0)
                        | (activation[perspective][lane] >= 1.0);
                    let slope = self.accumulator_scale * accumulator_slopes[perspective][lane]
                        + policy_slope * mover_weights.policy[perspective][lane];
                    slopes[lane] = if is_clipped { 0.0 } else { slope };
                }
                for &feature in group {
                    let (side, row) = self.row_of(side_by_perspective[perspective], feature);
                    add_scaled(&mut gradient[side].rows[row], 1.0, &slopes);
                }
            }
        }
        Loss { value, policy }
    }
}

impl<const WIDTH: usize, const HIDDEN: usize> Weights<WIDTH, HIDDEN> {
    /// Runs the hidden and output layers, and adds their part of the gradient to `gradient`.
    /// Returns the value loss, and its slope for each number in the accumulator.
    #[inline(always)]
    fn backpropagate_value(
        &self,
        accumulator: &BothSides<WIDTH>,
        target: f32,
        gradient: &mut Self,
    ) -> (f32, BothSides<WIDTH>) {
        let (mut units, mut log_odds) = ([0.0; HIDDEN], self.output_bias[0]);
        for (unit, value) in units.iter_mut().enumerate() {
            *value = (dot(&self.hidden[unit], accumulator) + self.hidden_biases[unit]).max(0.0);
            log_odds += *value * self.output[unit];
        }
        let win_chance = sigmoid(log_odds);
        let (slope, mut accumulator_slopes) = (win_chance - target, [[0.0; WIDTH]; 2]);
        gradient.output_bias[0] += slope;
        add_scaled(&mut gradient.output, slope, &units);
        for unit in (0..HIDDEN).filter(|&unit| units[unit] > 0.0) {
            let slope = slope * self.output[unit];
            gradient.hidden_biases[unit] += slope;
            for perspective in 0..2 {
                add_scaled(
                    &mut gradient.hidden[unit][perspective],
                    slope,
                    &accumulator[perspective],
                );
                add_scaled(
                    &mut accumulator_slopes[perspective],
                    slope,
                    &self.hidden[unit][perspective],
                );
            }
        }
        let divergence = |wanted: f32, given: f32| wanted * ((wanted + 1e-6) / (given + 1e-6)).ln();
        (
            divergence(target, win_chance) + divergence(1.0 - target, 1.0 - win_chance),
            accumulator_slopes,
        )
    }

    /// Rates the candidate moves, and adds the policy weights' part of the gradient to `gradient`.
    /// Returns the policy loss, and the slope of the total loss for each group's policy.
    #[inline(always)]
    fn backpropagate_policy(
        &self,
        activations: &[BothSides<WIDTH>],
        candidates: &[CandidateMove],
        gradient: &mut Self,
    ) -> (f32, Vec<f32>) {
        let (mut odds, mut slopes) = (Vec::new(), vec![0.0; activations.len()]);
        for candidate in candidates {
            let policy = dot(&self.policy, &activations[usize::from(candidate.group)]);
            odds.push(
                (policy + self.kind_bonuses[usize::from(candidate.kind)]).clamp(-40.0, 40.0).exp(),
            );
        }
        // A softmax over the candidates, whose target is the first of them.
        let total: f32 = odds.iter().sum();
        for (index, (candidate, odds)) in candidates.iter().zip(&odds).enumerate() {
            let slope = POLICY_LOSS_WEIGHT * (odds / total - f32::from(index == 0));
            slopes[usize::from(candidate.group)] = slope;
            gradient.kind_bonuses[usize::from(candidate.kind)] += slope;
            let activation = &activations[usize::from(candidate.group)];
            gradient
                .policy
                .iter_mut()
                .zip(activation)
                .for_each(|(sums, perspective)| add_scaled(sums, slope, perspective));
        }
        (odds.first().map_or(0.0, |best| (total / best).ln()), slopes)
    }
}

/// Adds `factor * terms` to `sums`.
#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], factor: f32, terms: &[f32; N]) {
    let terms = *terms;
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

/// The dot product. It keeps eight separate sums so that the loop can be vectorised: the compiler
/// may not reorder a single sum of floats.
#[inline(always)]
fn dot<const WIDTH: usize>(a: &BothSides<WIDTH>, b: &BothSides<WIDTH>) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in
        a.as_flattened().as_chunks::<8>().0.iter().zip(b.as_flattened().as_chunks::<8>().0)
    {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum()
}
