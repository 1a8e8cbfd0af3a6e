//! A picture as it is sent: small enough for any service, and nothing but its visible pixels.

use super::Aspect;
use crate::base::error::Result;
use crate::codecs::metadata::Metadata;
use crate::codecs::{Format, jpeg, write};
use crate::pixels::resample::shrink_to;
use crate::pixels::{Picture, Rows, Shape};

const MAX_SIDE: u32 = 2048;
/// In base64, these two together stay under the 20 MB that Gemini takes in one request.
const PICTURE_BYTES: usize = 9_000_000;
const ALL_REFERENCES_BYTES: usize = 5_000_000;
const JPEG: jpeg::Settings = jpeg::Settings { quality: 95, full_chroma: true, grey: false, optimise: false };

pub struct Upload {
    pub shape: Shape,
    pub(super) format: Format,
    pub(super) bytes: Vec<u8>,
}

impl Upload {
    /// The picture to work on, which is in sRGB.
    pub fn picture(source: &dyn Rows) -> Result<Self> {
        Self::within(source, PICTURE_BYTES)
    }

    /// One of `count` references, which is in sRGB.
    pub fn reference(source: &dyn Rows, count: usize) -> Result<Self> {
        Self::within(source, ALL_REFERENCES_BYTES / count)
    }

    pub fn aspect(&self) -> Aspect {
        Aspect(self.shape.width, self.shape.height)
    }

    pub(super) fn media_type(&self) -> &'static str {
        if self.format == Format::Png { "image/png" } else { "image/jpeg" }
    }

    /// Lossless if that fits `budget`; else as JPEG if it is opaque; else smaller.
    fn within(source: &dyn Rows, budget: usize) -> Result<Self> {
        let mut picture = shrink_to(source, MAX_SIDE)?;
        loop {
            let alpha = !picture.is_opaque();
            picture = visible(picture.convert(alpha, false));
            let shape = picture.shape();
            let mut upload = Self { shape, format: Format::Png, bytes: write::plain_png(&picture)? };
            if upload.bytes.len() > budget && !alpha {
                let bytes = jpeg::encode(&picture, &JPEG, None, &Metadata::default())?;
                upload = Self { shape, format: Format::Jpeg, bytes };
            }
            if upload.bytes.len() <= budget {
                return Ok(upload);
            }
            picture = shrink_to(&picture, shape.long_side() * 3 / 4)?;
        }
    }
}

/// Whitens clear pixels, whose colour may be something that the user has removed.
fn visible(mut picture: Picture) -> Picture {
    if picture.shape().alpha {
        picture
            .pixels_mut::<u8, 4>()
            .iter_mut()
            .filter(|pixel| pixel[3] == 0)
            .for_each(|pixel| pixel[..3].fill(255));
    }
    picture
}
