//! Things that are found as polygons, such as words.

use super::paths::{self, Vertex};
use super::selection::Partial;
use crate::base::error::{Error, Result};
use crate::host::OpContext;
use crate::pixels::Shape;

pub struct Detection {
    /// In pixels.
    pub corners: Vec<Vertex>,
    /// What was read there. It is never stored, since it may be the secret that the step hides.
    pub text: Option<String>,
}

/// One part for each thing that `detect` finds. A replay reads their corners from `asset`.
pub(super) fn detected(
    asset: &mut Option<String>,
    shape: Shape,
    context: &OpContext,
    detect: impl FnOnce() -> Result<Vec<Detection>>,
) -> Result<Partial> {
    let (size, outlines, texts): ([u32; 2], Vec<Vec<Vertex>>, Vec<Option<String>>) = match asset {
        Some(name) => {
            let (size, outlines) =
                serde_json::from_slice(&context.load_asset(name)?).map_err(Error::internal)?;
            (size, outlines, Vec::new())
        }
        None => {
            let size = [shape.width, shape.height];
            let (outlines, texts) = detect()?.into_iter().map(|found| (found.corners, found.text)).unzip();
            *asset =
                Some(context.store_asset(&serde_json::to_vec(&(size, &outlines)).map_err(Error::internal)?)?);
            (size, outlines, texts)
        }
    };
    let across = f64::from(shape.width) / f64::from(size[0]);
    let down = f64::from(shape.height) / f64::from(size[1]);
    let texts = texts.into_iter().chain(std::iter::repeat(None));
    let patches = outlines.iter().zip(texts).filter_map(|(corners, text)| {
        let corners: Vec<Vertex> = corners.iter().map(|&[x, y]| [x * across, y * down]).collect();
        Some((paths::polygon(&corners, true, shape)?, text))
    });
    Ok(Partial::of_things(shape, patches))
}
