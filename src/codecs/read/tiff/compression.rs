//! Expands one strip or tile. Damaged data yields the rows before the damage.

use std::io::Read;

use libjpeg_turbo_rs as turbo;
use weezl::{BitOrder, LzwStatus};

use super::extent::Extent;
use super::fax::Fax;
use super::old_jpeg::OldJpeg;
use crate::base::error::Result;
use crate::codecs::Format;
use crate::codecs::decoder::unsupported;
use crate::codecs::fields::Fields;
use crate::codecs::read::webp;
use crate::codecs::tags::{self, Tags};
use crate::pixels::Shape;

/// The photometric interpretation of luma and chroma.
pub const YCBCR: u32 = 6;
pub const OLD_JPEG: u32 = 6;

enum Method {
    None,
    Lzw,
    Deflate,
    PackBits,
    Fax(Fax),
    /// With the segments that go before each chunk's own.
    Jpeg(Vec<u8>),
    OldJpeg(OldJpeg),
    Lzma,
    Webp,
}

pub struct Compression {
    method: Method,
    /// How many pixels across and down share their colour, outside JPEG.
    subsampling: [usize; 2],
}

impl Compression {
    pub fn read(file: &[u8], page: &Tags) -> Result<Self> {
        let ycbcr = page.number(tags::PHOTOMETRIC) == Some(YCBCR);
        let refused = |name: &str| Err(unsupported(Format::Tiff, format!("{name} compression")));
        let bits = page.number(tags::BITS).unwrap_or(1);
        let method = match page.number(tags::COMPRESSION).unwrap_or(1) {
            1 => Method::None,
            2 => Method::Fax(Fax::Huffman),
            3 => Method::Fax(Fax::Group3 {
                two_dimensional: page.number(tags::GROUP_3_OPTIONS).unwrap_or(0) & 1 == 1,
            }),
            4 => Method::Fax(Fax::Group4),
            5 => Method::Lzw,
            7 if bits != 8 => return refused(&format!("{bits}-bit JPEG")),
            7 => Method::Jpeg(jpeg_start(page.bytes(tags::JPEG_TABLES), ycbcr)),
            8 | 32946 => Method::Deflate,
            32773 => Method::PackBits,
            OLD_JPEG => Method::OldJpeg(OldJpeg::read(file, page)?),
            34712 | 33003 | 33005 => return refused("JPEG 2000"),
            34925 => Method::Lzma,
            50000 => return refused("Zstandard"),
            50001 if bits != 8 => return refused(&format!("{bits}-bit WebP")),
            50001 => Method::Webp,
            other => return refused(&format!("type {other}")),
        };
        let mut factors = page.numbers(tags::SUBSAMPLING).map(|factor| factor.clamp(1, 4) as usize);
        let samples = page.number(tags::SAMPLES).unwrap_or(1);
        let subsampled = ycbcr && samples >= 3 && !matches!(method, Method::Jpeg(_) | Method::OldJpeg(_));
        let subsampling = [(); 2].map(|()| if subsampled { factors.next().unwrap_or(2) } else { 1 });
        if subsampling != [1, 1] && (samples, bits, page.number(tags::PLANAR).unwrap_or(1)) != (3, 8, 1) {
            return Err(unsupported(Format::Tiff, "subsampled colour that is not three interleaved bytes"));
        }
        Ok(Self { method, subsampling })
    }

    pub fn is_jpeg(&self) -> bool {
        matches!(self.method, Method::Jpeg(_))
    }

    pub fn expand(&self, data: &[u8], extent: Extent) -> Vec<u8> {
        let length = match self.subsampling {
            [1, 1] => extent.rows * extent.row_bytes,
            [across, down] => {
                extent.width.div_ceil(across) * extent.rows.div_ceil(down) * (across * down + 2)
            }
        };
        let mut bytes = match &self.method {
            Method::None => Fields::big(data).take_up_to(length).to_vec(),
            Method::Lzw => lzw(data, length),
            Method::Deflate => inflate(data, length),
            Method::PackBits => unpack_runs(data, length),
            Method::Fax(fax) => fax.expand(data, extent),
            Method::Jpeg(start) => jpeg(start, data, extent).unwrap_or_default(),
            Method::OldJpeg(old) => {
                jpeg(&jpeg_start(None, false), &old.file(data, extent), extent).unwrap_or_default()
            }
            Method::Lzma => unxz(data, length),
            Method::Webp => webp_rows(data, extent).unwrap_or_default(),
        };
        bytes.truncate(length);
        if self.subsampling == [1, 1] { bytes } else { upsample(&bytes, self.subsampling, extent) }
    }
}

pub fn lzw(mut data: &[u8], length: usize) -> Vec<u8> {
    // Early writers packed the codes from the low end, as GIF does.
    let mut decoder = match data {
        [0, second, ..] if second & 1 == 1 => weezl::decode::Decoder::new(BitOrder::Lsb, 8),
        _ => weezl::decode::Decoder::with_tiff_size_switch(BitOrder::Msb, 8),
    };
    // Room is made as it fills, since a small file can claim a chunk of many gigabytes.
    const ROOM: usize = 1 << 18;
    let mut bytes = Vec::new();
    let mut filled = 0;
    while filled < length {
        bytes.resize(length.min(filled + ROOM), 0);
        let step = decoder.decode_bytes(data, &mut bytes[filled..]);
        (data, filled) = (&data[step.consumed_in..], filled + step.consumed_out);
        if !matches!(step.status, Ok(LzwStatus::Ok)) {
            break;
        }
    }
    bytes.truncate(filled);
    bytes
}

fn inflate(data: &[u8], length: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    // What came out before an error is kept, and its length tells the caller.
    let _ = flate2::bufread::ZlibDecoder::new(data).take(length as u64).read_to_end(&mut bytes);
    bytes
}

fn unxz(data: &[u8], length: usize) -> Vec<u8> {
    /// Four times what the strongest preset needs.
    const MEMORY_KB: u32 = 256 * 1024;
    let mut bytes = Vec::new();
    // What came out before an error is kept, and its length tells the caller.
    let _ = lzma_rust2::XzReader::new_mem_limit(data, false, MEMORY_KB)
        .take(length as u64)
        .read_to_end(&mut bytes);
    bytes
}

/// Each chunk is a whole WebP file.
fn webp_rows(data: &[u8], extent: Extent) -> Option<Vec<u8>> {
    /// A tile may be taller than its page.
    const SLACK: usize = 2048;
    let stored = webp::shape_of(data).ok()?;
    let shape = Shape { alpha: extent.row_bytes == 4 * extent.width, ..stored };
    let fits = shape.row_bytes() == extent.row_bytes && shape.height as usize <= extent.stored_rows + SLACK;
    let pixels = fits.then(|| webp::scan(data, shape).ok())??;
    let rows = (pixels.decoded * f64::from(shape.height)).round() as usize;
    Some(pixels.picture.bytes()[..rows * extent.row_bytes].to_vec())
}

pub fn unpack_runs(data: &[u8], length: usize) -> Vec<u8> {
    let mut fields = Fields::big(data);
    let mut bytes = Vec::new();
    while bytes.len() < length
        && let Some(code) = fields.u8()
    {
        match usize::from(code) {
            literal @ 0..128 => bytes.extend(fields.take_up_to(literal + 1)),
            128 => {}
            run => {
                bytes.extend(fields.u8().into_iter().flat_map(|byte| std::iter::repeat_n(byte, 257 - run)))
            }
        }
    }
    bytes
}

/// The start of a JPEG file: Adobe's segment, to say whether samples are YCbCr, then the shared tables.
fn jpeg_start(tables: Option<&[u8]>, ycbcr: bool) -> Vec<u8> {
    let tables = tables.and_then(|tables| tables.get(2..tables.len().checked_sub(2)?)).unwrap_or_default();
    [b"\xff\xd8\xff\xee\0\x0eAdobe\0\x64\0\0\0\0", &[u8::from(ycbcr)][..], tables].concat()
}

fn jpeg(start: &[u8], data: &[u8], extent: Extent) -> Option<Vec<u8>> {
    /// Some writers pad a chunk to whole blocks, and a tile may be taller than its page.
    const SLACK: usize = 2048;
    let file = [start, data.get(2..)?].concat();
    let channels = extent.row_bytes / extent.width;
    let mut decoder = turbo::Decoder::new(&file).ok()?;
    decoder.set_max_pixels((extent.width + 32) * (extent.stored_rows + SLACK));
    decoder.set_output_format(match channels {
        1 => turbo::PixelFormat::Grayscale,
        3 => turbo::PixelFormat::Rgb,
        4 => turbo::PixelFormat::Cmyk,
        _ => return None,
    });
    let image = decoder.decode_image().ok().filter(|image| image.width >= extent.width)?;
    Some(
        image
            .data
            .chunks_exact(image.width * channels)
            .map(|row| &row[..extent.row_bytes])
            .collect::<Vec<_>>()
            .concat(),
    )
}

/// Subsampled YCbCr is stored in blocks: each pixel's luma, then the two colour values that they share.
fn upsample(bytes: &[u8], [across, down]: [usize; 2], extent: Extent) -> Vec<u8> {
    let block = across * down + 2;
    let bands = bytes.chunks_exact(extent.width.div_ceil(across) * block);
    let rows = bands.flat_map(|band| (0..down).map(move |y| (band, y))).take(extent.rows);
    let pixel = move |band: &[u8], x: usize, y: usize| {
        let values = &band[x / across * block..][..block];
        [values[y * across + x % across], values[block - 2], values[block - 1]]
    };
    rows.flat_map(|(band, y)| (0..extent.width).flat_map(move |x| pixel(band, x, y))).collect()
}
