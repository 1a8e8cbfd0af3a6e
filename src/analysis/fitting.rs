//! The features of the diagnosis, for the program that fits its weights. No part of the released interface.

use image::RgbImage;

pub use super::fitted::Term;
pub use super::fitted::network::{Activations, HIDDEN, Input, Layer, Network, OUTPUTS, SCORES, votes};
use super::sample::{SPOTS, Sample};
pub use super::scene::features::Features;
pub use super::scene::{
    CAST_ODDS, GREEN, OVER_ODDS, STOPS_OVER, STOPS_UNDER, SUNSET_ODDS, Scale, UNDER_ODDS, WARM,
};
use super::tilt;
pub use super::tint::Tint;
use crate::pixels::{Picture, Shape};

fn picture(photo: &RgbImage) -> Picture {
    Picture::from_samples(Shape::rgb8(photo.width(), photo.height()), photo.to_vec())
}

/// What the network reads of an sRGB photo.
pub fn scene_features(photo: &RgbImage) -> Features {
    Features::of(&Sample::of_region(&picture(photo), None, SPOTS))
}

/// The clockwise turn that would level the photo's lines, and their features. None without a clear lean.
pub fn tilt_features(photo: &RgbImage) -> Option<(f64, Vec<Term>)> {
    let estimate = tilt::estimate(&picture(photo)).ok()??;
    (estimate.correction.abs() >= tilt::MIN_DEGREES)
        .then(|| (estimate.correction, estimate.features().to_vec()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::fitted::weights;

    #[test]
    fn the_weights_were_fitted_to_the_present_features() {
        let names = |terms: &[Term]| terms.iter().map(|term| term.0).collect::<Vec<_>>();
        let slope = RgbImage::from_fn(200, 150, |x, y| {
            image::Rgb(if y * 12 < 800 + x { [255; 3] } else { [90, 60, 30] })
        });
        let Features { patches, whole } = scene_features(&slope);
        assert_eq!([names(&patches[0]), names(&whole)].concat(), weights::SCENE_FEATURES);
        assert_eq!(names(&tilt_features(&slope).unwrap().1), names(weights::TILT));
    }
}
