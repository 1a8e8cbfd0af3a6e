//! The one smooth step that fades and tone ranges share.

/// 0 at `from`, 1 at `to`, and between them a curve with no corner for the eye to catch.
#[inline(always)]
pub fn ease(value: f32, from: f32, to: f32) -> f32 {
    let part = ((value - from) / (to - from)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}
