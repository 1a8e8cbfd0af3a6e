//! Stores what a model, a service or a file said about a region, so that nothing is asked twice.

use std::fmt;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use serde::{Deserialize, Serialize};

use crate::base::digest::digest;
use crate::base::error::{Error, Result};
use crate::external::services::Edges;
use crate::host::OpContext;
use crate::pixels::{Mask, Shape, Source, map_strips, resample, strip_rows};

/// For each term of a region, the name of the asset that a replay reads, if it needs one. It is empty until the
/// region has been selected once. As text it is the names with commas between them, so one term's is its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Stored(Vec<Option<String>>);

impl Stored {
    pub(super) fn new(assets: Vec<Option<String>>) -> Self {
        Self(assets)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn get(&self, term: usize) -> Option<String> {
        self.0.get(term)?.clone()
    }
}

impl fmt::Display for Stored {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &self.0.iter().map(|name| name.as_deref().unwrap_or_default()).collect::<Vec<_>>().join(","),
        )
    }
}

impl From<&str> for Stored {
    fn from(text: &str) -> Self {
        let names = text.split(',').map(|name| (!name.is_empty()).then(|| name.into()));
        Self(if text.is_empty() { Vec::new() } else { names.collect() })
    }
}

impl From<String> for Stored {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<Stored> for String {
    fn from(stored: Stored) -> Self {
        stored.to_string()
    }
}

/// Stores what `find` returns under `name`, unless something is there already.
pub fn once(name: &str, context: &OpContext, find: impl FnOnce() -> Result<Vec<u8>>) -> Result<()> {
    if context.store.get(name)?.is_some() { Ok(()) } else { context.store.put(name, &find()?) }
}

/// A name for what `model` sees in `picture`.
pub fn name_for(model: &str, picture: &Source) -> Result<String> {
    let shape = picture.shape();
    let rows_each = strip_rows(picture.as_ref(), 1);
    let strips = map_strips(shape.height, rows_each, |rows| {
        let strip = picture.read(rows)?;
        Ok((0..strip.height()).map(|y| *blake3::hash(strip.row(y)).as_bytes()).collect::<Vec<_>>())
    })?;
    Ok(digest(&[model.as_bytes(), &shape.width.to_le_bytes(), strips.concat().as_flattened()]))
}

/// The width and height (four bytes each, little-endian) and the weights, compressed together.
pub fn pack_mask(mask: &Mask) -> Result<Vec<u8>> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    for part in [&mask.width.to_le_bytes()[..], &mask.height.to_le_bytes(), &mask.weights] {
        packer.write_all(part).map_err(Error::internal)?;
    }
    packer.finish().map_err(Error::internal)
}

/// The mask stored under `name`, stretched to `shape` if it has another size.
pub fn load_mask(name: &str, shape: Shape, context: &OpContext) -> Result<Mask> {
    let bytes = context.load_asset(name)?;
    let mut unpacker = ZlibDecoder::new(bytes.as_slice());
    let mut size = [[0; 4]; 2];
    unpacker.read_exact(size.as_flattened_mut()).map_err(Error::internal)?;
    let [width, height] = size.map(u32::from_le_bytes);
    context.check_size(width.into(), height.into())?;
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

pub fn pack_boxes(boxes: &[Edges]) -> Result<Vec<u8>> {
    serde_json::to_vec(boxes).map_err(Error::internal)
}

pub fn load_boxes(name: &str, context: &OpContext) -> Result<Vec<Edges>> {
    serde_json::from_slice(&context.load_asset(name)?).map_err(Error::internal)
}
