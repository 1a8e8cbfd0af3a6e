//! JPEG in both directions, on the fast path.

mod annotations;
mod header;
mod quality;
mod segments;

use libjpeg_turbo_rs as turbo;

use self::header::{Header, Model};
use super::metadata::Metadata;
use super::{Format, Info, read};
use crate::error::{Error, Result};
use crate::pixels::turn::Turn;
use crate::pixels::{Picture, Rows, Shape, Space, read_rect};

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// From 1 to 100, scaling the standard tables.
    pub quality: u8,
    /// Keep colour at full resolution (4:4:4), not half (4:2:0).
    pub full_chroma: bool,
    /// Store luma alone.
    pub grey: bool,
    /// Fit the Huffman tables to the picture: a smaller file for a little more time.
    pub optimise: bool,
}

/// What the headers say, without decoding.
pub fn inspect(bytes: &[u8]) -> Result<Info> {
    let header = Header::parse(bytes)?;
    let metadata = annotations::metadata(&header.segments);
    let turn = turbo::Decoder::new(bytes).ok().and_then(|d| d.exif_orientation()).unwrap_or(1);
    let turn = Turn::from_exif(turn.into());
    let shape = turn.shape(Shape::rgb8(header.frame.width, header.frame.height));
    Ok(Info {
        space: header.profile().and_then(|icc| Space::from_icc(&icc)).unwrap_or_default(),
        grey: header.model == Model::Grey,
        turn,
        jpeg_quality: header.quality(),
        metadata,
        ..Info::plain(Format::Jpeg, shape.width, shape.height)
    })
}

pub fn decode(bytes: &read::Bytes, options: &read::Options) -> Result<read::Decoded> {
    let info = inspect(bytes)?;
    options.limit.check(info.width, info.height)?;
    let image = turbo::decompress_to(bytes, turbo::PixelFormat::Rgb)
        .map_err(|cause| Error::unreadable(format!("The JPEG is damaged: {cause}.")))?;
    let picture = Picture::from_samples(Shape::rgb8(image.width as u32, image.height as u32), image.data);
    Ok(read::Decoded { pixels: info.turn.apply(picture.into_source())?, info, notices: Vec::new() })
}

/// `source`, which is opaque 8-bit RGB, as a JPEG file.
pub fn encode(
    source: &dyn Rows,
    settings: &Settings,
    icc: Option<&[u8]>,
    metadata: &Metadata,
) -> Result<Vec<u8>> {
    let picture = read_rect(source, source.shape().bounds())?;
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let plain = turbo::Encoder::new(picture.bytes(), width, height, turbo::PixelFormat::Rgb)
        .quality(settings.quality)
        .subsampling(if settings.full_chroma { turbo::Subsampling::S444 } else { turbo::Subsampling::S420 })
        .grayscale_from_color(settings.grey)
        .optimize_huffman(settings.optimise)
        .encode()
        .map_err(Error::internal)?;
    annotated(&plain, icc, metadata)
}

/// The same compressed picture after `turn`; none where that cannot be done perfectly.
pub fn transform(
    bytes: &[u8],
    turn: Turn,
    icc: Option<&[u8]>,
    metadata: &Metadata,
) -> Result<Option<Vec<u8>>> {
    if turn != Turn::NONE || Header::parse(bytes)?.model == Model::Inks {
        return Ok(None);
    }
    annotated(bytes, icc, metadata).map(Some)
}

fn annotated(bytes: &[u8], icc: Option<&[u8]>, metadata: &Metadata) -> Result<Vec<u8>> {
    let mut file = annotations::start_file(Header::parse(bytes)?.model == Model::Rgb, icc, metadata)?;
    for segment in
        segments::walk(bytes).filter(|segment| !segment.is_annotation() && segment.marker != segments::END)
    {
        segments::put(&mut file, segment.marker, &[segment.body]);
        if segment.marker == segments::SCAN {
            file.extend_from_slice(&bytes[segment.end..segments::scan_end(bytes, segment.end)]);
        }
    }
    file.extend([0xFF, segments::END]);
    Ok(file)
}
