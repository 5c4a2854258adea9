//! Fits linear weights to chances and to choices. It knows nothing of the game.

use rand::seq::IndexedRandom;

use crate::bot::levels::BotRng;

/// How hard each weight is pulled towards 0, so that a rare feature can't run wild.
const RIDGE: f64 = 30.0;

pub(super) struct Estimate {
    pub(super) features: Vec<f64>,
    pub(super) chance: f64,
}

pub(super) struct Decision {
    /// For each option, the weights that count towards it.
    pub(super) options: Vec<[u8; 13]>,
    pub(super) chosen: usize,
}

pub(super) fn sigmoid(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

/// Logistic regression by Newton's method, because the features are too alike for a plain descent.
pub(super) fn logistic(samples: &[Estimate], count: usize) -> Vec<f64> {
    let mut weights = vec![0.0; count];
    for _ in 0..6 {
        // The curvature, with the slope as its last column.
        let mut system = vec![vec![0.0; count + 1]; count];
        for Estimate { features, chance } in samples {
            let guess = sigmoid(features.iter().zip(&weights).map(|(x, weight)| x * weight).sum());
            for (row, x) in system.iter_mut().zip(features).filter(|(_, x)| **x != 0.0) {
                add_scaled(row, features, x * guess * (1.0 - guess));
                row[count] += x * (chance - guess);
            }
        }
        for (index, row) in system.iter_mut().enumerate() {
            row[index] += RIDGE;
            row[count] -= RIDGE * weights[index];
        }
        add_scaled(&mut weights, &solve(system), 1.0);
    }
    weights
}

/// Gauss–Jordan elimination. A positive definite system needs no pivoting.
fn solve(mut system: Vec<Vec<f64>>) -> Vec<f64> {
    let count = system.len();
    for index in 0..count {
        let pivot = system[index].clone();
        for (_, row) in system.iter_mut().enumerate().filter(|(other, _)| *other != index) {
            let factor = -row[index] / pivot[index];
            add_scaled(row, &pivot, factor);
        }
    }
    system.iter().enumerate().map(|(index, row)| row[count] / row[index]).collect()
}

fn add_scaled(sums: &mut [f64], terms: &[f64], factor: f64) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

/// Softmax regression by AdaGrad, in small batches.
pub(super) fn softmax(samples: &[Decision], count: usize, rng: &mut BotRng) -> Vec<f64> {
    const BATCH: usize = 16;
    let (mut weights, mut squares) = (vec![0.0; count], vec![1e-3; count]);
    for _ in 0..3 * samples.len() / BATCH {
        let mut slopes = vec![0.0; count];
        for Decision { options, chosen } in samples.sample(rng, BATCH) {
            let logit =
                |option: &[u8; 13]| option.iter().map(|&at| weights[usize::from(at)]).sum::<f64>();
            let odds: Vec<f64> = options.iter().map(|option| logit(option).exp()).collect();
            let total: f64 = odds.iter().sum();
            for (index, option) in options.iter().enumerate() {
                let miss = f64::from(index == *chosen) - odds[index] / total;
                option.iter().for_each(|&at| slopes[usize::from(at)] += miss);
            }
        }
        for ((weight, square), slope) in weights.iter_mut().zip(&mut squares).zip(slopes) {
            *square += slope * slope;
            *weight += 0.15 * slope / square.sqrt();
        }
    }
    weights
}
