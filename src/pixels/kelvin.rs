//! The colour of light by its temperature.

use std::ops::RangeInclusive;

use super::Space;

pub const RANGE: RangeInclusive<f64> = 2000.0..=15_000.0;

type Matrix = [[f32; 3]; 3];

const SRGB_TO_XYZ: Matrix = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]];
/// To the cone responses of the Bradford transform.
const XYZ_TO_CONES: Matrix =
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]];

/// A black body's CIE 1960 chromaticity, by Krystek's approximation.
fn locus(kelvins: f64) -> [f32; 2] {
    let quadratic = |a: f64, b: f64, c: f64| a + (b + c * kelvins) * kelvins;
    let u = quadratic(0.860_117_757, 1.541_182_54e-4, 1.286_412_12e-7)
        / quadratic(1.0, 8.424_202_35e-4, 7.081_451_63e-7);
    let v = quadratic(0.317_398_726, 4.228_062_45e-5, 4.204_816_91e-8)
        / quadratic(1.0, -2.897_418_16e-5, 1.614_560_53e-7);
    [u as f32, v as f32]
}

/// The correlated colour temperature of a light in linear sRGB, to 50 K. None if it is far from any.
pub fn temperature_of(light: [f32; 3]) -> Option<f64> {
    let [x, y, z] = transform(SRGB_TO_XYZ, light);
    let [u, v] = [4.0 * x, 6.0 * y].map(|value| value / (x + 15.0 * y + 3.0 * z));
    let distance = |kelvins: f64| {
        let [locus_u, locus_v] = locus(kelvins);
        (u - locus_u).hypot(v - locus_v)
    };
    let candidates = (*RANGE.start() as u32..=*RANGE.end() as u32).step_by(50).map(f64::from);
    candidates
        .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
        .filter(|&nearest| distance(nearest) < 0.05)
}

/// The matrix on linear light in `space` that shows a scene lit at `from` kelvins as if lit at `to`.
pub fn adaptation(space: &Space, from: f64, to: f64) -> Matrix {
    let [from, to] = [from, to].map(|kelvins| {
        let [u, v] = locus(kelvins);
        transform(XYZ_TO_CONES, [1.5 * u / v, 1.0, (2.0 - 0.5 * u - 5.0 * v) / v])
    });
    let to_cones = product(XYZ_TO_CONES, product(SRGB_TO_XYZ, space.matrix_to_srgb()));
    let scaled = [0, 1, 2].map(|cone| to_cones[cone].map(|weight| weight * to[cone] / from[cone]));
    product(inverse(to_cones), scaled)
}

pub fn transform(matrix: Matrix, colour: [f32; 3]) -> [f32; 3] {
    matrix.map(|row| row[0] * colour[0] + row[1] * colour[1] + row[2] * colour[2])
}

fn product(left: Matrix, right: Matrix) -> Matrix {
    moxcms::Matrix3f { v: left }.mat_mul(moxcms::Matrix3f { v: right }).v
}

fn inverse(matrix: Matrix) -> Matrix {
    moxcms::Matrix3f { v: matrix }.inverse().v
}
