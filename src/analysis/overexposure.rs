//! Tells too much light from a window, a sky or a lamp, by how the highlights are clipped.

use super::fitted::{Term, weighted_sum, weights};
use super::sample::{Sample, Spot};

/// A channel above this level is clipped, as far as compression lets one tell.
pub const CLIPPED: f32 = 0.983;
/// A smaller clipped share is no sign of too much light, however pale the rest.
pub const MIN_BLOWN: f32 = 0.015;

/// A vivid colour clips one channel at any exposure, so only light tones count.
pub fn is_above(level: f32, spot: Spot) -> bool {
    spot.strongest() > level && spot.luma() > 0.66 && spot.weakest() > 0.3
}

pub fn is_blown(spot: Spot) -> bool {
    is_above(CLIPPED, spot)
}

pub struct Overexposure {
    /// The natural logarithm of the odds that the picture had too much light.
    pub log_odds: f32,
    /// How much too much, if it had.
    pub stops: f32,
}

pub fn measure(sample: &Sample) -> Overexposure {
    let features = features(sample);
    Overexposure {
        log_odds: weighted_sum(weights::OVEREXPOSURE_ODDS, &features),
        stops: weighted_sum(weights::OVEREXPOSURE_STOPS, &features).clamp(0.5, 2.5),
    }
}

pub fn features(sample: &Sample) -> Vec<Term> {
    // The offsets centre the values on 0.
    let log = |share: f32| (share + 0.003).ln() + 3.0;
    let log_share = |test: &dyn Fn(Spot) -> bool| log(sample.share(test));
    let strongest = sample.histogram(Spot::strongest);
    let luma = sample.histogram(Spot::luma);
    let within =
        |from: usize, to: usize| log((strongest.0[from..to].iter().sum::<f64>() / strongest.total()) as f32);
    let middle = sample.zone(|x, y| (0.25..0.75).contains(&x) && (0.25..0.83).contains(&y));
    let ground = sample.zone(|_, y| y > 0.6);
    let outline = sample.pairs(1).filter(|&(from, to)| is_blown(from) != is_blown(to)).count();
    vec![
        ("bias", 1.0),
        // A camera eases its highlights into white; too much light piles them up at the very top.
        ("at_maximum", within(254, 256)),
        ("just_under_maximum", within(246, 254)),
        ("near_maximum", within(230, 246)),
        ("light_tones", within(190, 230)),
        ("blown", log_share(&is_blown)),
        ("blown_share", 3.0 * sample.share(is_blown)),
        // A window or a sky clips around the subject, in one piece; too much light clips the subject too.
        ("blown_in_middle", log(middle.share(is_blown))),
        ("blown_on_ground", log(ground.share(is_blown))),
        ("blown_rim", 3.0 * sample.rim().share(is_blown).powi(2)),
        ("blown_outline", log(outline as f32 / sample.spots.len() as f32)),
        // Skin, flowers and sky clip red or blue when well exposed, but hardly anything clips green.
        ("green_clipped", log_share(&|spot| spot.colour[1] > CLIPPED && spot.weakest() < 0.92)),
        ("colour_blown", log_share(&|spot| is_blown(spot) && spot.weakest() < 0.92)),
        ("pure_white", log_share(&|spot| spot.weakest() > CLIPPED)),
        ("median", 4.0 * (strongest.median() - 0.6)),
        ("lower_quartile", 4.0 * (luma.percentile(25.0) - 0.4)),
        ("darkest", 4.0 * (strongest.percentile(1.0) - 0.1)),
    ]
}
