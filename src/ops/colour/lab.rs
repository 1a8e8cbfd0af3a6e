//! CIELAB (D65), in which lightness can change apart from colour.

use std::sync::Arc;

use super::light::dot;
use crate::ops::Tone;
use crate::pixels::{LUMA, Space};

type Matrix = [[f32; 3]; 3];

/// Linear sRGB to XYZ, each row divided by the white's, and back.
const TO_XYZ: Matrix = [[0.433_891, 0.376_235, 0.189_874], LUMA, [0.017_722, 0.109_458, 0.872_820]];
const FROM_XYZ: Matrix = [
    [3.080_118, -1.537_226, -0.542_892],
    [-0.920_940, 1.875_762, 0.045_178],
    [0.052_953, -0.204_022, 1.151_069],
];

/// Where the cube root gives way to a straight line, after the root.
const KNEE: f32 = 6.0 / 29.0;

/// Converts between one colour space's linear light and L, a and b, each divided by 100.
#[derive(Clone, Copy)]
pub struct Lab {
    to_xyz: Matrix,
    from_xyz: Matrix,
}

impl Lab {
    pub fn new(space: &Space) -> Self {
        Self {
            to_xyz: product(TO_XYZ, space.matrix_to_srgb()),
            from_xyz: product(space.matrix_from_srgb(), FROM_XYZ),
        }
    }

    #[inline(always)]
    pub fn of(&self, light: [f32; 3]) -> [f32; 3] {
        let [x, y, z] = self.to_xyz;
        let (x, y, z) = (compress(dot(x, light)), compress(dot(y, light)), compress(dot(z, light)));
        [1.16 * y - 0.16, 5.0 * (x - y), 2.0 * (y - z)]
    }

    #[inline(always)]
    fn light(&self, [lightness, a, b]: [f32; 3]) -> [f32; 3] {
        let y = (lightness + 0.16) * (1.0 / 1.16);
        let xyz = [expand(y + 0.2 * a), expand(y), expand(y - 0.5 * b)];
        [dot(self.from_xyz[0], xyz), dot(self.from_xyz[1], xyz), dot(self.from_xyz[2], xyz)]
    }
}

/// The stages of a colour run that take each pixel to Lab, put its lightness through `curve` and
/// its a and b, given with the new lightness, through `recolour`, and bring it back.
pub fn tones(
    space: &Space,
    curve: impl Fn(f32) -> f32,
    recolour: impl Fn([f32; 3]) -> [f32; 2] + Send + Sync + 'static,
) -> Vec<Tone> {
    const STEPS: usize = 16_384;
    let table: Vec<f32> = (0..=STEPS + 1).map(|step| curve(step as f32 / STEPS as f32)).collect();
    let relight = move |lightnesses: &mut [f32], _: &mut [f32], _: &mut [f32]| {
        for lightness in lightnesses {
            let place = lightness.clamp(0.0, 1.0) * STEPS as f32;
            let step = place as u16;
            let (low, high) = (table[usize::from(step)], table[usize::from(step) + 1]);
            *lightness = low + (high - low) * (place - f32::from(step));
        }
    };
    let lab = Lab::new(space);
    let from = space.clone();
    let to = space.clone();
    vec![
        Tone::curve(move |channel, value| from.decode_light(channel, value.clamp(0.0, 1.0))),
        Tone::per_pixel(
            #[inline(always)]
            move |light| lab.of(light),
        ),
        Tone::Map(Arc::new(relight)),
        Tone::per_pixel(
            #[inline(always)]
            move |colour| {
                let [a, b] = recolour(colour);
                // The last curve is tabulated, and the root of light spaces its knots evenly to the eye.
                let root = |light: f32| light.clamp(0.0, 1.0).sqrt();
                let [red, green, blue] = lab.light([colour[0], a, b]);
                [root(red), root(green), root(blue)]
            },
        ),
        Tone::curve(move |channel, root| to.encode_light(channel, root * root)),
    ]
}

#[inline(always)]
fn compress(ratio: f32) -> f32 {
    if ratio > KNEE * KNEE * KNEE {
        cube_root(ratio)
    } else {
        ratio * (1.0 / (3.0 * KNEE * KNEE)) + 4.0 / 29.0
    }
}

#[inline(always)]
fn expand(root: f32) -> f32 {
    if root > KNEE { root * root * root } else { (root - 4.0 / 29.0) * (3.0 * KNEE * KNEE) }
}

/// Unlike `cbrt` this vectorises. The power 5/16, from square roots, is refined by Halley's method.
#[inline(always)]
fn cube_root(value: f32) -> f32 {
    let refined = |root: f32| {
        let cube = root * root * root;
        root * (cube + 2.0 * value) / (2.0 * cube + value)
    };
    let fourth = value.sqrt().sqrt();
    refined(refined(fourth * fourth.sqrt().sqrt()))
}

fn product(left: Matrix, right: Matrix) -> Matrix {
    left.map(|row| std::array::from_fn(|column| dot(row, right.map(|row| row[column]))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn srgb_red_has_its_published_values_and_comes_back() {
        let lab = Lab::new(&Space::SRGB);
        let red = lab.of([1.0, 0.0, 0.0]);
        for (got, wanted) in red.into_iter().zip([0.5324, 0.8009, 0.6720]) {
            assert!((got - wanted).abs() < 5e-4, "{red:?}");
        }
        for light in [[1.0, 0.0, 0.0], [0.001, 0.004, 0.002], [0.01; 3], [0.2, 0.9, 0.6]] {
            let back = lab.light(lab.of(light));
            assert!((0..3).all(|c| (back[c] - light[c]).abs() < 1e-5), "{light:?} became {back:?}");
        }
    }
}
