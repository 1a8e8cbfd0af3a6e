//! Blur and noise.

use super::{Finding, FindingCode};
use crate::analysis::{focus, noise};
use crate::base::error::Result;
use crate::base::values::rounded;
use crate::ops::Call;
use crate::pixels::{Picture, Rect, Rows};

/// More than twice as soft as a crisp photo.
const MAX_SOFTNESS: f32 = 1.0;
/// Levels of noise that show in a plain sky.
const MAX_NOISE: f32 = 4.2;

pub fn blur(picture: &dyn Rows) -> Result<Option<Finding>> {
    Ok(focus::measure(picture)?.filter(|softness| softness.on_screen > MAX_SOFTNESS).map(|softness| {
        let edges = if softness.is_shaken {
            "as if shaken, edges in one direction"
        } else {
            "even the sharpest edges"
        };
        let message = format!(
            "Blurry: {edges} are spread over {:.0} pixels. Sharpening helps once, but cannot bring back lost \
             detail.",
            2.5 * softness.pixels
        );
        // To first order, an unsharp mask of this amount undoes a Gaussian blur of this variance.
        let amount = rounded(f64::from(softness.pixels.powi(2) * 1.2).clamp(1.0, 5.0), 1);
        Finding::new(
            FindingCode::Blurry,
            (0.4 * softness.on_screen).min(1.0),
            message,
            Call::new("sharpen", amount),
        )
    }))
}

pub fn noise(picture: &Picture, bounds: Rect) -> Option<Finding> {
    let levels = noise::measure(picture, bounds).filter(|&levels| levels > MAX_NOISE)?;
    let message = format!("Noisy: plain areas vary by about {levels:.0} levels in 255.");
    let amount = (40.0 + levels).min(75.0).round();
    Some(Finding::new(
        FindingCode::Noisy,
        (levels / 15.0).min(1.5),
        message,
        Call::new("denoise", amount).with("detail", 40),
    ))
}
