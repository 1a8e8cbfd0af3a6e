//! A small copy of a picture for operations that measure it before they act.

use crate::error::Result;
use crate::pixels::resample::shrink_to;
use crate::pixels::{Mask, Rows, Space};

const SIDE: u32 = 400;

pub struct Survey {
    pub width: usize,
    pub spots: Vec<Spot>,
}

#[derive(Clone, Copy)]
pub struct Spot {
    /// Encoded, in the picture's colour space.
    pub colour: [f32; 3],
    /// How much of it is visible and inside the region, from 0 to 1.
    pub weight: f32,
}

impl Spot {
    pub fn light(self, space: &Space) -> [f32; 3] {
        std::array::from_fn(|channel| space.decode_light(channel, self.colour[channel]))
    }
}

impl Survey {
    pub fn of(picture: &dyn Rows, region: Option<&Mask>) -> Result<Self> {
        let (full, small) = (picture.shape(), shrink_to(picture, SIDE)?);
        let (width, height) = (small.width(), small.height());
        let centre = |at: u32, count: u32, side: u32| (2 * at + 1) * side / (2 * count);
        let spot = |x, y| {
            let [red, green, blue, alpha] = small.get(x, y);
            let inside = |mask: &Mask| mask.get(centre(x, width, full.width), centre(y, height, full.height));
            let weight = alpha * region.map_or(1.0, inside);
            Spot { colour: [red, green, blue], weight }
        };
        let spots = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(|(x, y)| spot(x, y));
        Ok(Self { width: width as usize, spots: spots.collect() })
    }
}
