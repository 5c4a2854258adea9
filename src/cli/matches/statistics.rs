//! What pairs of games say about two players: an Elo rating, and a sequential test.
//!
//! The two games of a pair share an opening, so they are not independent, but the pairs are.

use std::str::FromStr;

use anyhow::{Context, Error};

/// A measurement is within this many standard errors of the truth, 19 times in 20.
pub(super) const Z_95: f64 = 1.96;

/// How many pairs gave the first player 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Default)]
pub(super) struct Pairs(pub(super) [u32; 5]);

impl Pairs {
    pub(super) fn count(self) -> u32 {
        self.0.iter().sum()
    }

    /// Adds up `term(share)` over all pairs, where `share` is the first player's share of a pair's
    /// points, from 0 to 1.
    fn sum(self, term: impl Fn(f64) -> f64) -> f64 {
        (0..)
            .zip(self.0)
            .map(|(half_points, count)| f64::from(count) * term(f64::from(half_points) / 4.0))
            .sum()
    }

    fn mean(self) -> f64 {
        self.sum(|share| share) / f64::from(self.count())
    }

    /// The variance of a pair's share of the points. One extra pair won and one lost are counted,
    /// since a few equal results would otherwise give no variance, and so claim certainty.
    fn variance(mut self) -> f64 {
        self.0[0] += 1;
        self.0[4] += 1;
        let mean = self.mean();
        self.sum(|share| (share - mean).powi(2)) / f64::from(self.count())
    }

    /// The first player's lead in Elo, and its margin at 95% confidence. Returns `None` if one side
    /// won every game, since that lead is infinite.
    pub(super) fn elo(self) -> Option<(f64, f64)> {
        let mean = Some(self.mean()).filter(|&mean| mean > 0.0 && mean < 1.0)?;
        // The derivative of Elo by the score, which turns an error in the score into one in Elo.
        let slope = 400.0 / std::f64::consts::LN_10 / (mean * (1.0 - mean));
        let error = (self.variance() / f64::from(self.count())).sqrt();
        Some((400.0 * (mean / (1.0 - mean)).log10(), Z_95 * error * slope))
    }
}

/// Wald's sequential probability ratio test: is the first player's lead `low` Elo, or `high`?
#[derive(Clone, Copy)]
pub(super) struct Sprt {
    pub(super) low: f64,
    pub(super) high: f64,
}

impl Sprt {
    /// The evidence that ends the test: ln 19, for an error one time in 20 either way.
    pub(super) const ENOUGH: f64 = 2.944;

    /// The log-likelihood ratio: the log of how much likelier the results are with a lead of `high`
    /// than of `low`. The pairs' mean is taken to be normally distributed.
    pub(super) fn evidence(self, pairs: Pairs) -> f64 {
        let expected_share = |elo: f64| 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
        let [low, high] = [self.low, self.high].map(expected_share);
        (high - low) * pairs.sum(|share| share - low.midpoint(high)) / pairs.variance()
    }

    /// `Some(true)` if the lead is found to be `high`, `Some(false)` if `low`, and `None` while the
    /// evidence is not enough.
    pub(super) fn verdict(self, pairs: Pairs) -> Option<bool> {
        let evidence = self.evidence(pairs);
        (evidence.abs() >= Self::ENOUGH).then_some(evidence > 0.0)
    }
}

impl FromStr for Sprt {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1_000.0);
        let read = |(low, high)| Some(Self { low: elo(low)?, high: elo(high)? });
        (text.split_once(',').and_then(read).filter(|test| test.low < test.high))
            .context("give two leads in Elo, within 1000 of 0 and the lower first, as in 0,10")
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// Adds a pair of games with no draws, of which the first player wins each with this chance.
    fn add_pair(pairs: &mut Pairs, chance: f64, rng: &mut StdRng) {
        let wins = (0..2).filter(|_| rng.random_bool(chance)).count();
        let half_points = 2 * wins;
        pairs.0[half_points] += 1;
    }

    /// Of 2,000 trials, one in 20 is 100. This range around that allows for chance, and for the
    /// extra pairs that make the variance cautious.
    const ABOUT_ONE_IN_20: std::ops::Range<usize> = 50..130;

    #[test]
    fn three_points_in_four_are_191_elo_and_the_margin_holds_the_truth_19_times_in_20() {
        assert_eq!(Pairs([0, 0, 0, 7, 0]).elo().unwrap().0.round(), 191.0);
        assert_eq!([Pairs([0, 0, 0, 0, 9]).elo(), Pairs::default().elo()], [None; 2]);
        let mut rng = StdRng::seed_from_u64(1);
        let misses = (0..2_000).filter(|_| {
            let mut pairs = Pairs::default();
            (0..100).for_each(|_| add_pair(&mut pairs, 0.75, &mut rng));
            pairs.elo().is_some_and(|(elo, margin)| (elo - 190.85).abs() > margin)
        });
        assert!(ABOUT_ONE_IN_20.contains(&misses.count()));
    }

    #[test]
    fn an_opening_that_decides_both_its_games_adds_no_doubt() {
        let margin = |pairs: Pairs| pairs.elo().unwrap().1;
        assert!(margin(Pairs([0, 0, 100, 0, 0])) < margin(Pairs([25, 0, 50, 0, 25])) / 4.0);
    }

    #[test]
    fn the_test_errs_about_one_time_in_20_at_either_lead() {
        let (test, mut rng) = ("0,35".parse::<Sprt>().unwrap(), StdRng::seed_from_u64(2));
        // A lead of 0 Elo wins half of the games, and a lead of 35 Elo wins 55% of them.
        for (chance, is_high) in [(0.5, false), (0.55, true)] {
            let errors = (0..2_000).filter(|_| {
                let mut pairs = Pairs::default();
                while test.verdict(pairs).is_none() {
                    add_pair(&mut pairs, chance, &mut rng);
                }
                test.verdict(pairs) != Some(is_high)
            });
            assert!(ABOUT_ONE_IN_20.contains(&errors.count()), "{chance}");
        }
    }
}
