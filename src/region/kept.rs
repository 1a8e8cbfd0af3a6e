//! Stores what a model, a service or a file said about a region, so that replays need none of them.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

use crate::ai::Edges;
use crate::error::{Error, Result};
use crate::pixels::{Mask, Shape, resample};
use crate::scene::Scene;

/// Keeps the width and height (four bytes each, little-endian) and the weights, compressed together.
pub fn keep_mask(mask: &Mask, scene: &Scene) -> Result<String> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    for part in [&mask.width.to_le_bytes()[..], &mask.height.to_le_bytes(), &mask.weights] {
        packer.write_all(part).map_err(Error::internal)?;
    }
    scene.keep(&packer.finish().map_err(Error::internal)?)
}

/// The mask that [`keep_mask`] named, stretched to `shape` if it has another size.
pub fn kept_mask(name: &str, shape: Shape, scene: &Scene) -> Result<Mask> {
    let bytes = scene.kept(name)?;
    let mut unpacker = ZlibDecoder::new(bytes.as_slice());
    let mut size = [[0; 4]; 2];
    unpacker.read_exact(size.as_flattened_mut()).map_err(Error::internal)?;
    let [width, height] = size.map(u32::from_le_bytes);
    scene.check_size(width.into(), height.into())?;
    let mut mask = Mask { width, height, weights: vec![0; width as usize * height as usize] };
    unpacker.read_exact(&mut mask.weights).map_err(Error::internal)?;
    if (width, height) == (shape.width, shape.height) {
        return Ok(mask);
    }
    Mask::from_pixels(
        &resample::resize(&mask.to_picture(), shape.width, shape.height)?,
        |_, _, [grey, ..]| grey,
    )
}

pub fn keep_boxes(boxes: &[Edges], scene: &Scene) -> Result<String> {
    scene.keep(&serde_json::to_vec(boxes).map_err(Error::internal)?)
}

pub fn kept_boxes(name: &str, scene: &Scene) -> Result<Vec<Edges>> {
    serde_json::from_slice(&scene.kept(name)?).map_err(Error::internal)
}
