//! The [network](crate::bot::specialists::network) in floating point, with the gradient of its loss.
//!
//! The gradient is written out by hand. Nearly all the work is adding up rows, which a general
//! library would first copy into tensors hundreds of times their size.

use rand::RngExt;

use super::self_play_game::sigmoid;
use crate::bot::BotRng;
use crate::bot::specialists::network::{Feature, MOVE_KINDS, ROW_LIMIT, bits};

/// How much the loss on moves counts, beside the loss on chances.
const MOVES_WEIGHT: f32 = 0.1;

/// A position, and what the network should say of it.
pub(super) struct Sample {
    pub(super) mover: usize,
    /// The groups, one after the other.
    pub(super) features: Vec<Feature>,
    pub(super) group_length: usize,
    /// The mover's chance of winning.
    pub(super) chance: f32,
    /// The best move, and then the others. There are none if the moves are not to be learnt.
    pub(super) choices: Vec<Choice>,
}

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub(super) group: u16,
    pub(super) kind: u8,
}

/// Cross-entropies. That on chances is less what a perfect answer would leave.
#[derive(Clone, Copy, Default)]
pub(super) struct Loss {
    pub(super) chances: f32,
    pub(super) moves: f32,
}

/// The mover's lanes, then the other side's.
type Pair<const WIDTH: usize> = [[f32; WIDTH]; 2];

/// One side's weights, or a number for each of them, such as a gradient.
#[derive(Clone)]
pub(super) struct Weights<const WIDTH: usize, const HIDDEN: usize> {
    rows: Vec<[f32; WIDTH]>,
    hidden: [Pair<WIDTH>; HIDDEN],
    hidden_biases: [f32; HIDDEN],
    output: [f32; HIDDEN],
    output_bias: [f32; 1],
    rating: Pair<WIDTH>,
    bonuses: [f32; MOVE_KINDS],
}

impl<const WIDTH: usize, const HIDDEN: usize> Weights<WIDTH, HIDDEN> {
    pub(super) fn zero(features: usize) -> Self {
        Self {
            rows: vec![[0.0; WIDTH]; features],
            hidden: [[[0.0; WIDTH]; 2]; HIDDEN],
            hidden_biases: [0.0; HIDDEN],
            output: [0.0; HIDDEN],
            output_bias: [0.0],
            rating: [[0.0; WIDTH]; 2],
            bonuses: [0.0; MOVE_KINDS],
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
            self.rating.as_flattened_mut(),
            &mut self.bonuses,
        ]
    }
}

/// No weight goes beyond this, so that each fits its 16 bits.
pub(super) const LIMIT: f32 = ROW_LIMIT as f32 / (1 << bits::ROW) as f32;

#[derive(Clone)]
pub(super) struct Model<const WIDTH: usize, const HIDDEN: usize> {
    /// By side. There is only one where the rules are the same for both.
    pub(super) sides: Vec<Weights<WIDTH, HIDDEN>>,
    swapped: Vec<Feature>,
    /// Brings the pool to about the size of one activation.
    pool_scale: f32,
}

impl<const WIDTH: usize, const HIDDEN: usize> Model<WIDTH, HIDDEN> {
    pub(super) fn random(swapped: Vec<Feature>, pool_scale: f32, rng: &mut BotRng) -> Self {
        let mut weights = Weights::zero(swapped.len());
        let spreads = [0.05, (WIDTH as f32).sqrt().recip(), 0.1, 0.2, 0.0, 0.1, 0.0];
        for (part, spread) in weights.parts().into_iter().zip(spreads) {
            part.fill_with(|| rng.random_range(-spread..=spread));
        }
        Self { sides: vec![weights], swapped, pool_scale }
    }

    /// Weights of the same shape, all 0.
    pub(super) fn zeros(&self) -> Vec<Weights<WIDTH, HIDDEN>> {
        vec![Weights::zero(self.swapped.len()); self.sides.len()]
    }

    /// The file that [`Network::read`](crate::bot::specialists::network::Network::read) takes.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut scales = [(1 << bits::OUTPUT) as f32; 7];
        scales[0] = (1 << bits::ROW) as f32;
        scales[1] = (1 << bits::HIDDEN) as f32 * self.pool_scale;
        let mut bytes = Vec::new();
        for mut side in self.sides.iter().cloned() {
            for (part, scale) in side.parts().into_iter().zip(scales) {
                bytes
                    .extend(part.iter().flat_map(|it| ((it * scale).round() as i16).to_le_bytes()));
            }
        }
        bytes
    }

    /// Which side's weights `side` uses, and its row among them for `feature`.
    #[inline(always)]
    fn row_of(&self, side: usize, feature: Feature) -> (usize, usize) {
        let seen = if side == 0 { feature } else { self.swapped[usize::from(feature.0)] };
        (side.min(self.sides.len() - 1), seen.0.into())
    }

    /// Adds the gradient of one sample's loss to `gradient`. `activations` is only room to work in.
    #[inline(always)]
    pub(super) fn learn(
        &self,
        sample: &Sample,
        gradient: &mut [Weights<WIDTH, HIDDEN>],
        activations: &mut Vec<Pair<WIDTH>>,
    ) -> Loss {
        let (sides, own) = ([sample.mover, 1 - sample.mover], sample.mover % self.sides.len());
        let (head, groups) = (&self.sides[own], sample.features.chunks(sample.group_length));
        let mut pool = [[0.0; WIDTH]; 2];
        activations.clear();
        for group in groups.clone() {
            let mut activation = [[0.0; WIDTH]; 2];
            for half in 0..2 {
                for &feature in group {
                    let (side, row) = self.row_of(sides[half], feature);
                    add(&mut activation[half], 1.0, &self.sides[side].rows[row]);
                }
                activation[half].iter_mut().for_each(|sum| *sum = sum.clamp(0.0, 1.0));
                add(&mut pool[half], self.pool_scale, &activation[half]);
            }
            activations.push(activation);
        }
        let (chances, pool_slopes) = head.learn_chance(&pool, sample.chance, &mut gradient[own]);
        let (moves, rating_slopes) =
            head.learn_moves(activations, &sample.choices, &mut gradient[own]);
        for ((group, activation), rating_slope) in groups.zip(&*activations).zip(rating_slopes) {
            for half in 0..2 {
                let mut slopes = [0.0; WIDTH];
                for lane in 0..WIDTH {
                    let is_clipped =
                        (activation[half][lane] <= 0.0) | (activation[half][lane] >= 1.0);
                    let slope = self.pool_scale * pool_slopes[half][lane]
                        + rating_slope * head.rating[half][lane];
                    slopes[lane] = if is_clipped { 0.0 } else { slope };
                }
                for &feature in group {
                    let (side, row) = self.row_of(sides[half], feature);
                    add(&mut gradient[side].rows[row], 1.0, &slopes);
                }
            }
        }
        Loss { chances, moves }
    }
}

impl<const WIDTH: usize, const HIDDEN: usize> Weights<WIDTH, HIDDEN> {
    /// The loss on the chance of winning, and its slope by each number in the pool.
    #[inline(always)]
    fn learn_chance(
        &self,
        pool: &Pair<WIDTH>,
        target: f32,
        gradient: &mut Self,
    ) -> (f32, Pair<WIDTH>) {
        let (mut units, mut log_odds) = ([0.0; HIDDEN], self.output_bias[0]);
        for (unit, value) in units.iter_mut().enumerate() {
            *value = (dot(&self.hidden[unit], pool) + self.hidden_biases[unit]).max(0.0);
            log_odds += *value * self.output[unit];
        }
        let chance = sigmoid(log_odds);
        let (slope, mut pool_slopes) = (chance - target, [[0.0; WIDTH]; 2]);
        gradient.output_bias[0] += slope;
        add(&mut gradient.output, slope, &units);
        for unit in (0..HIDDEN).filter(|&unit| units[unit] > 0.0) {
            let slope = slope * self.output[unit];
            gradient.hidden_biases[unit] += slope;
            for half in 0..2 {
                add(&mut gradient.hidden[unit][half], slope, &pool[half]);
                add(&mut pool_slopes[half], slope, &self.hidden[unit][half]);
            }
        }
        let surprise = |wanted: f32, given: f32| wanted * ((wanted + 1e-6) / (given + 1e-6)).ln();
        (surprise(target, chance) + surprise(1.0 - target, 1.0 - chance), pool_slopes)
    }

    /// The loss on the choice of a move, and its slope by each group's rating.
    #[inline(always)]
    fn learn_moves(
        &self,
        activations: &[Pair<WIDTH>],
        choices: &[Choice],
        gradient: &mut Self,
    ) -> (f32, Vec<f32>) {
        let (mut odds, mut slopes) = (Vec::new(), vec![0.0; activations.len()]);
        for choice in choices {
            let rating = dot(&self.rating, &activations[usize::from(choice.group)]);
            odds.push((rating + self.bonuses[usize::from(choice.kind)]).clamp(-40.0, 40.0).exp());
        }
        let total: f32 = odds.iter().sum();
        for (place, (choice, odds)) in choices.iter().zip(&odds).enumerate() {
            let slope = MOVES_WEIGHT * (odds / total - f32::from(place == 0));
            slopes[usize::from(choice.group)] = slope;
            gradient.bonuses[usize::from(choice.kind)] += slope;
            let activation = &activations[usize::from(choice.group)];
            gradient
                .rating
                .iter_mut()
                .zip(activation)
                .for_each(|(sums, half)| add(sums, slope, half));
        }
        (odds.first().map_or(0.0, |best| (total / best).ln()), slopes)
    }
}

#[inline(always)]
fn add<const N: usize>(sums: &mut [f32; N], factor: f32, terms: &[f32; N]) {
    let terms = *terms;
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

/// It keeps eight sums apart, since the compiler may not reorder a sum of floats to vectorise it.
#[inline(always)]
fn dot<const WIDTH: usize>(a: &Pair<WIDTH>, b: &Pair<WIDTH>) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in
        a.as_flattened().as_chunks::<8>().0.iter().zip(b.as_flattened().as_chunks::<8>().0)
    {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum()
}
