//! Measures a part.

use crate::base::values::rounded;
use crate::pixels::{Mask, Picture, Sample};
use crate::region::parts::Part;

/// The pixels of a part that its colour is taken from, at most.
const SAMPLES: usize = 4096;

pub struct Facts {
    pub area: u64,
    /// Its centre of mass, where the middle of the top left pixel is at 0.5, 0.5.
    pub centre: [f64; 2],
    /// The colour of most of it if there is one, and otherwise its mean.
    pub colour: [u8; 3],
}

impl Facts {
    /// `part` is one of those of `mask`, and `picture` is in sRGB.
    pub fn of(part: &Part, mask: &Mask, picture: &Picture) -> Self {
        let mut moments = [0.0; 2];
        let mut total = 0.0;
        for run in &part.runs {
            let weight = f64::from(run.of(mask).iter().map(|&weight| u32::from(weight)).sum::<u32>());
            moments[0] += weight * f64::from(run.left + run.right) / 2.0;
            moments[1] += weight * (f64::from(run.y) + 0.5);
            total += weight;
        }
        let centre = moments.map(|moment| rounded(moment / total, 1));
        Self { area: part.area(mask), centre, colour: colour(part, mask, picture) }
    }
}

fn colour(part: &Part, mask: &Mask, picture: &Picture) -> [u8; 3] {
    let pixels: usize = part.runs.iter().map(|run| run.length() as usize).sum();
    let places = part.runs.iter().flat_map(|run| (run.left..run.right).map(|x| (x, run.y)));
    let places: Vec<(u32, u32)> = places.step_by(pixels.div_ceil(SAMPLES)).collect();
    // The pixels of a soft edge are partly something else, and clear ones have no colour.
    let strength = |&(x, y): &(u32, u32)| mask.get(x, y) * picture.get(x, y)[3];
    let least = places.iter().map(strength).fold(0.0, f32::max) * 0.75;
    let colour_at =
        |&(x, y): &(u32, u32)| std::array::from_fn(|channel| u8::from_unit(picture.get(x, y)[channel]));
    let mut colours: Vec<[u8; 3]> =
        places.iter().filter(|place| strength(place) >= least).map(colour_at).collect();
    colours.sort_unstable();
    let mean = |channel: usize| {
        let sum: usize = colours.iter().map(|colour| usize::from(colour[channel])).sum();
        ((sum + colours.len() / 2) / colours.len()) as u8
    };
    let majority = colours.chunk_by(|a, b| a == b).find(|same| same.len() * 2 > colours.len());
    majority.map_or_else(|| std::array::from_fn(mean), |same| same[0])
}
