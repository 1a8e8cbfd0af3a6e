//! Stochastic gradient descent, and logistic regression by it.

use fastrand::Rng;

/// The examples in each step.
pub const BATCH: usize = 32;

/// Adam, whose rate rises quickly and then falls to 0 by the last step.
pub struct Adam {
    rate: f32,
    /// The share of each weight that goes for each unit of rate.
    decay: f32,
    steps: i32,
    /// The running mean of each weight's slope, and of its square.
    moments: Vec<[f32; 2]>,
}

impl Adam {
    pub fn new(weights: usize, rate: f32, decay: f32, steps: i32) -> Self {
        Self { rate, decay, steps, moments: vec![[0.0; 2]; weights] }
    }

    /// Moves each weight against its slope. Steps count from 1.
    pub fn step<'a>(&mut self, step: i32, slopes: impl Iterator<Item = (&'a mut f32, f32)>) {
        let rate = self.rate * (step as f32 / 200.0).min(1.0) * (1.0 - step as f32 / self.steps as f32);
        let seen = 1.0 - 0.99_f32.powi(step);
        for ((weight, slope), [mean, square]) in slopes.zip(&mut self.moments) {
            // The tiny terms keep an unused weight's moments from becoming subnormal, which is slow.
            *mean += 0.1 * (slope + 1e-12 - *mean);
            *square += 0.01 * (slope * slope + 1e-20 - *square);
            *weight -= rate * (*mean / ((*square / seen).sqrt() + 1e-6) + self.decay * *weight);
        }
    }
}

/// The slope of the cross-entropy by the logarithm of the odds, when the true chance is `truth`.
pub fn odds_slope(log_odds: f32, truth: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp()) - truth
}

pub fn add_scaled(sums: &mut [f32], values: &[f32], factor: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

/// The weights of the features that give the logarithm of the odds for yes.
pub fn logistic(examples: &[(Vec<f32>, bool)]) -> Vec<f32> {
    const STEPS: i32 = 40_000;
    let mut random = Rng::with_seed(1);
    let mut weights = vec![0.0; examples[0].0.len()];
    let mut adam = Adam::new(weights.len(), 0.02, 0.005, STEPS);
    for step in 1..=STEPS {
        let mut slopes = vec![0.0; weights.len()];
        for _ in 0..BATCH {
            let (features, is_yes) = &examples[random.usize(..examples.len())];
            let log_odds = weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum();
            add_scaled(&mut slopes, features, odds_slope(log_odds, f32::from(*is_yes)));
        }
        adam.step(step, weights.iter_mut().zip(slopes));
    }
    weights
}
