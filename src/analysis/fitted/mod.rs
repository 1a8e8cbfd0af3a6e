//! The fitted models behind the diagnosis. `benches/diagnosis/README.md` tells how to fit them again.

pub mod network;
#[rustfmt::skip]
pub mod weights;

/// A feature's name with its value, or with its weight.
pub type Term = (&'static str, f32);

/// The weights are in the order of the features that they were fitted to.
pub fn weighted_sum(weights: &[Term], features: &[Term]) -> f32 {
    weights.iter().zip(features).map(|(weight, feature)| weight.1 * feature.1).sum()
}
