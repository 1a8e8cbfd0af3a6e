//! Pictures made to be looked at: comparisons, grids, contact sheets and charts.

pub mod chart;
pub mod grid;
pub mod heat_map;
pub mod marks;
pub mod page;
pub mod paging;
pub mod paint;
pub mod sheet;

use crate::analysis::preview::on_checkerboard;
use crate::base::error::Result;
use crate::codecs::jpeg;
use crate::codecs::metadata::Metadata;
use crate::pixels::{Picture, Rows, Space, read_rect, resample};

/// Vision models shrink anything longer than this.
pub const LONG_SIDE: u32 = 1568;
/// Vision services refuse a picture over 5 MB, counted after base64 has added a third.
pub const MAX_BYTES: usize = 3_500_000;

/// `source` as opaque 8-bit sRGB, shrunk if need be to fit `width` by `height`.
pub fn thumbnail(source: &dyn Rows, space: &Space, (width, height): (u32, u32)) -> Result<Picture> {
    let shape = source.shape();
    let factor = (f64::from(width) / f64::from(shape.width)).min(f64::from(height) / f64::from(shape.height));
    let mut picture = if factor < 1.0 {
        let small = shape.scaled(factor);
        resample::resize(source, small.width, small.height)?
    } else {
        read_rect(source, shape.bounds())?
    };
    space.convert_to_srgb(&mut picture);
    Ok(on_checkerboard(picture.convert(shape.alpha, false)))
}

/// `view`, enlarged without smoothing by as many whole times as fit in `width` by `height`.
pub fn enlarged(view: Picture, (width, height): (u32, u32)) -> Picture {
    let times = (width / view.width()).min(height / view.height());
    if times < 2 {
        return view;
    }
    let shape = view.shape().sized(view.width() * times, view.height() * times);
    Picture::from_fn(shape, |x, y| view.get(x / times, y / times))
}

/// A view as a JPEG of at most `limit` bytes, if any quality gets there. Its size, and so its coordinates, stay.
#[cfg(feature = "mcp")]
pub fn jpeg_within(view: &Picture, limit: usize) -> Result<Option<Vec<u8>>> {
    let crisp = [jpeg(view)].into_iter();
    let mut attempts =
        crisp.chain([80, 65, 50, 35, 20, 10].into_iter().map(|quality| compact_jpeg(view, quality)));
    attempts.find(|attempt| !attempt.as_ref().is_ok_and(|bytes| bytes.len() > limit)).transpose()
}

/// A view as a JPEG for when its bytes count.
pub fn compact_jpeg(view: &Picture, quality: u8) -> Result<Vec<u8>> {
    let settings = jpeg::Settings { quality, full_chroma: false, grey: false, optimise: true };
    jpeg::encode(view, &settings, None, &Metadata::default())
}

/// A view as a JPEG that keeps small coloured marks crisp.
pub fn jpeg(view: &Picture) -> Result<Vec<u8>> {
    let settings = jpeg::Settings { quality: 88, full_chroma: true, grey: false, optimise: false };
    jpeg::encode(view, &settings, None, &Metadata::default())
}
