//! Order statistics of levels from 0 to 255, to the nearest level below.

pub fn quantile(levels: impl ExactSizeIterator<Item = f32>, share: f32) -> f32 {
    let mut remaining = (levels.len() as f32 * share) as i32;
    let mut histogram = [0; 256];
    levels.for_each(|level| histogram[usize::from(level as u8)] += 1);
    let level = histogram.iter().position(|count| {
        remaining -= count;
        remaining < 0
    });
    level.unwrap_or(255) as f32
}

/// Around text, this is the colour of its background.
pub fn median_colour(pixels: &[[f32; 3]]) -> [f32; 3] {
    [0, 1, 2].map(|channel| quantile(pixels.iter().map(|pixel| pixel[channel]), 0.5))
}
