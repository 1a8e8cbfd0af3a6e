//! Pixels in, numbers out.

pub mod cast;
pub mod content;
pub mod difference;
pub mod duplicates;
mod fitted;
pub mod fitting;
pub mod focus;
pub mod kind;
pub mod noise;
pub mod palette;
pub mod preview;
pub mod rule;
pub mod sample;
pub mod scene;
pub mod stats;
pub mod tilt;
pub mod tint;
pub mod tones;
pub mod views;

/// The value that `share` (0 to 1) of `values` lie at or below; none if there are none.
fn quantile(values: &mut [f32], share: f32) -> Option<f32> {
    let rank = (values.len().checked_sub(1)? as f32 * share).round() as usize;
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}
