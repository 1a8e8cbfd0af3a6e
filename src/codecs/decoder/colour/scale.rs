//! The 16-bit scale on which all conversion tables are built.

use crate::pixels::Sample;

/// A sample on the 16-bit scale.
pub fn widen<T: Sample>(sample: T) -> u16 {
    (Into::<u32>::into(sample) * (65_535 / Into::<u32>::into(T::MAX))) as u16
}

/// `curve`, from 0 to 1, at each 16-bit value.
pub fn tabulate(curve: impl Fn(f32) -> f32) -> Vec<f32> {
    (0..=u16::MAX).map(|value| curve(value.unit())).collect()
}
