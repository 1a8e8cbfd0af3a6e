//! The features of the diagnosis, for the program that fits its weights. No part of the released interface.

use image::RgbImage;

use super::cast::{self, Tint};
pub use super::fitted::Term;
use super::sample::{SPOTS, Sample};
use super::{overexposure, tilt};
use crate::pixels::{Picture, Shape, Space};

fn picture(photo: &RgbImage) -> Picture {
    Picture::from_samples(Shape::rgb8(photo.width(), photo.height()), photo.to_vec())
}

fn sample(photo: &RgbImage) -> Sample {
    Sample::of_region(&picture(photo), None, SPOTS)
}

/// The colours of light that are tried, as `[warm, green]`.
pub fn lights() -> Vec<[f32; 2]> {
    cast::lights().map(|light| [light.warm, light.green]).collect()
}

/// What a light of this colour does to red, green and blue.
pub fn light_gains([warm, green]: [f32; 2]) -> [f32; 3] {
    Tint { warm, green }.gains().map(f32::recip)
}

/// For each of `lights`, its named features and then the filters' inputs. None for a grey photo.
pub fn cast_features(photo: &RgbImage, lights: &[[f32; 2]]) -> Option<Vec<Vec<Term>>> {
    let evidence = cast::Evidence::of(&sample(photo), &Space::SRGB)?;
    let features = |&[warm, green]: &[f32; 2]| {
        let light = Tint { warm, green };
        evidence
            .features(light)
            .into_iter()
            .chain(evidence.filter_inputs(light).map(|value| ("", value)))
            .collect()
    };
    Some(lights.iter().map(features).collect())
}

/// None if too little is clipped for the question to be asked.
pub fn overexposure_features(photo: &RgbImage) -> Option<Vec<Term>> {
    let sample = sample(photo);
    (sample.share(overexposure::is_blown) >= overexposure::MIN_BLOWN).then(|| overexposure::features(&sample))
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
        let names = |terms: &[Term]| {
            terms.iter().map(|term| term.0).filter(|name| !name.is_empty()).collect::<Vec<_>>()
        };
        let slope = RgbImage::from_fn(200, 150, |x, y| {
            image::Rgb(if y * 12 < 800 + x { [255; 3] } else { [90, 60, 30] })
        });
        assert_eq!(names(&cast_features(&slope, &[[0.0; 2]]).unwrap()[0]), names(weights::LOSSLESS_CAST));
        assert!(names(weights::LOSSLESS_CAST).starts_with(&names(weights::CAST)));
        assert_eq!(names(&overexposure_features(&slope).unwrap()), names(weights::OVEREXPOSURE_ODDS));
        assert_eq!(names(weights::OVEREXPOSURE_STOPS), names(weights::OVEREXPOSURE_ODDS));
        assert_eq!(names(&tilt_features(&slope).unwrap().1), names(weights::TILT));
    }
}
