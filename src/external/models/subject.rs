//! Finds the main subject of a picture.

use super::catalogue::MODNET;
use super::grid::{Grid, ramp};
use super::network::Network;
use super::refine::{Refinement, refine};
use super::{Library, Model, U2NETP};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::pixels::resample::shrink_to;
use crate::pixels::{Mask, Picture, Rect, Rows, Sample};

/// The long side of the copy on which edges are fitted.
const WORKING_SIDE: u32 = 1024;
/// A subject whose surroundings take less than this share of the picture gets a second, closer look.
const SMALL_SUBJECT: f64 = 0.45;

/// The model for subjects that `--model` calls `name`.
pub fn subject_model(name: &str) -> Option<&'static Model> {
    [&U2NETP, &MODNET].into_iter().find(|model| model.name.eq_ignore_ascii_case(name))
}

/// How much each pixel of `source`, which is in sRGB, belongs to its subject.
pub fn subject(
    source: &dyn Rows,
    model: &Model,
    library: &Library,
    notices: &mut Vec<Notice>,
) -> Result<Mask> {
    let network = Network::load(library, model, notices)?;
    let small = shrink_to(source, WORKING_SIDE)?;
    let (matte, how) = if *model == MODNET {
        (portrait_matte(&network, &small)?, Refinement { radii: &[3, 2], haze: 0.08 })
    } else {
        let matte = second_pass(&network, &small, salient_matte(&network, &small)?)?;
        (matte, Refinement { radii: &[6, 3], haze: 0.15 })
    };
    refine(source, &Grid::of(&small), &matte, &how)
}

/// The model for any subject, loaded to look at several crops.
pub struct Saliency(Network);

impl Saliency {
    pub fn load(library: &Library, notices: &mut Vec<Notice>) -> Result<Self> {
        Network::load(library, &U2NETP, notices).map(Self)
    }

    /// How much each pixel of `picture`, which is small and in sRGB, stands out.
    pub fn matte(&self, picture: &Picture) -> Result<Grid<1>> {
        salient_matte(&self.0, picture)
    }
}

/// U2-Netp reads 320x320, scaled by its brightest value and then by ImageNet's means and deviations.
fn salient_matte(network: &Network, picture: &Picture) -> Result<Grid<1>> {
    const MEAN: [f32; 3] = [0.485, 0.456, 0.406];
    const DEVIATION: [f32; 3] = [0.229, 0.224, 0.225];
    let colours = Grid::resampled(picture, 320, 320)?;
    let brightest = colours.values.as_flattened().iter().copied().fold(1e-3, f32::max);
    let input =
        colours.map(|colour, _, _| std::array::from_fn(|c| (colour[c] / brightest - MEAN[c]) / DEVIATION[c]));
    matte(network, &input, picture)
}

/// MODNet reads values from -1 to 1, about 512 a side in multiples of 32.
fn portrait_matte(network: &Network, picture: &Picture) -> Result<Grid<1>> {
    let shape = picture.shape().scaled(512.0 / (picture.shape().pixels() as f64).sqrt());
    let [width, height] = [shape.width, shape.height].map(|side| side.next_multiple_of(32).clamp(128, 1024));
    let colours = Grid::resampled(picture, width as usize, height as usize)?;
    matte(network, &colours.map(|colour, _, _| colour.map(|value| value * 2.0 - 1.0)), picture)
}

/// The network's matte for `input`, at the size of `picture`.
fn matte(network: &Network, input: &Grid<3>, picture: &Picture) -> Result<Grid<1>> {
    let values = network.run(input, 1)?.concat();
    if values.len() != input.values.len() {
        return Err(Error::internal("the model's matte has the wrong size"));
    }
    let matte = input.map(|_, x, y| [values[y * input.width + x]]);
    Ok(matte.stretched(picture.width() as usize, picture.height() as usize))
}

/// Redraws the outline of a small subject from a view of it alone. The first view still says what
/// the subject is, because close up the model may settle on one part of it.
fn second_pass(network: &Network, picture: &Picture, first: Grid<1>) -> Result<Grid<1>> {
    let whole = picture.shape().bounds();
    let weights = first.values.iter().map(|&[value]| u8::from_unit(value)).collect();
    let found = Mask { width: whole.width, height: whole.height, weights }.bounds_above(64);
    let view = found.map(|found| found.grown(found.width.max(found.height) / 8 + 8, whole));
    let Some(view) = view.filter(|view| (view.area() as f64) < whole.area() as f64 * SMALL_SUBJECT) else {
        return Ok(first);
    };
    let second = salient_matte(network, &picture.crop(view))?;
    let around = first.averaged(6);
    Ok(first.map(|[far], x, y| {
        let pixel = Rect { x: x as u32, y: y as u32, width: 1, height: 1 };
        if view.intersect(pixel).is_none() {
            return [far];
        }
        let [close] = second.at(x - view.x as usize, y - view.y as usize);
        let [near] = around.at(x, y);
        [close.max(ramp(near, 0.75, 0.95)).min(ramp(near, 0.02, 0.2))]
    }))
}
