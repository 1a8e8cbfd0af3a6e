//! TIFF of one page or many, in strips that are compressed on all cores. A page's directory is the
//! EXIF one, extended. The `tiff` crate compresses on one core.

use super::deflate::{Effort, zlib};
use super::palette::{BLACK, Indexed, Survey};
use super::plan::{EmbeddedMetadata, Plan};
use super::{Encoded, Options, samples};
use crate::base::error::{Error, Result};
use crate::base::notice::Notices;
use crate::codecs::Info;
use crate::codecs::metadata::Mapping;
use crate::codecs::tags::kind::{BYTE, LONG, RATIONAL, SHORT, UNDEFINED};
use crate::codecs::tags::{self, Chain, Directory, Field, Tags};
use crate::pixels::{Picture, Rows, Sample, Shape, Source, by_layout, map_strips, strip_rows};

const WHITE_IS_ZERO: u32 = 0;
const BLACK_IS_ZERO: u32 = 1;
const RGB: u32 = 2;
const PALETTE: u32 = 3;
const STRAIGHT_ALPHA: u32 = 2;
const PALETTE_STRIP_BYTES: u32 = 200_000;

#[derive(Clone, Copy)]
enum Compression {
    Group4 = 4,
    Lzw = 5,
    Deflate = 8,
}

/// One page of a document.
pub struct Page {
    pub pixels: Source,
    pub origin: Info,
    /// This page's own [`Options::mapping`].
    pub mapping: Option<Mapping>,
}

pub fn encode(
    pixels: &Source,
    grey: bool,
    origin: &Info,
    options: &Options,
    embedded: &EmbeddedMetadata,
) -> Result<Vec<u8>> {
    let mut chain = None;
    add_page(&mut chain, pixels, grey, origin, options, embedded)?;
    Ok(chain.map(Chain::finish).unwrap_or_default())
}

/// A TIFF of all `pages`, of which only one at a time is held uncompressed.
pub fn encode_pages(pages: impl Iterator<Item = Result<Page>>, options: &Options) -> Result<Encoded> {
    let mut chain = None;
    let notices = Notices::default();
    for page in pages {
        let Page { pixels, origin, mapping } = page?;
        let options = Options { mapping, ..options.clone() };
        let plan = Plan::new(pixels.shape(), &origin, &options)?;
        let (pixels, grey) = plan.prepare(&pixels)?;
        add_page(&mut chain, &pixels, grey, &origin, &options, &plan.embedded)?;
        plan.into_notices().into_iter().for_each(|notice| notices.notify(notice));
    }
    Ok(Encoded {
        bytes: chain.map(Chain::finish).unwrap_or_default(),
        quality: None,
        notices: notices.take(),
    })
}

/// Whether every page is grey, RGB or a palette, in a form that is decoded without conversion.
pub fn is_plain(file: &[u8], origin: &Info) -> bool {
    const UNSIGNED: u32 = 1;
    let is_plain = |page: Tags| {
        page.number(tags::PHOTOMETRIC).is_some_and(|model| model <= PALETTE)
            && page.number(tags::SAMPLE_FORMAT).is_none_or(|format| format == UNSIGNED)
            && page.number(tags::BITS).is_none_or(|bits| bits <= 16)
            && page.numbers(tags::EXTRA_SAMPLES).all(|meaning| meaning == u64::from(STRAIGHT_ALPHA))
            && page.bytes(tags::PROFILE) == origin.space.icc()
            && page.bytes(tags::PHOTOSHOP_LAYERS).is_none()
    };
    Tags::chain(file).all(is_plain) && Tags::chain(file).count() == origin.frames as usize
}

fn add_page(
    chain: &mut Option<Chain>,
    pixels: &Source,
    grey: bool,
    origin: &Info,
    options: &Options,
    embedded: &EmbeddedMetadata,
) -> Result<()> {
    let directory = embedded.metadata.directory().unwrap_or_default();
    let chain = chain.get_or_insert_with(|| Chain::new(directory.big_endian));
    let mut page = PageWriter { directory: directory.in_order(chain.big_endian), options };
    page.describe(pixels.as_ref(), embedded);
    let shape = pixels.shape();
    let Survey { pixels, indexed } = if shape.alpha {
        Survey { pixels: pixels.clone(), indexed: None }
    } else {
        Survey::of(pixels, grey, origin)?
    };
    let black =
        indexed.as_ref().filter(|_| embedded.icc.is_none()).and_then(|indexed| indexed.bilevel(BLACK));
    let mut packed = page.clone();
    let strips = match (black, indexed.filter(|_| !grey)) {
        (Some(black), _) => Some(packed.bilevel(shape, &black)?),
        (None, indexed) => indexed.map(|indexed| packed.indexed(shape, &indexed)).transpose()?,
    };
    let mut ways = Vec::from_iter(strips.map(|strips| (packed.directory, strips)));
    if ways.is_empty() || !origin.had_palette() {
        let strips = page.direct(pixels.as_ref(), grey)?;
        ways.push((page.directory, strips));
    }
    let length = |(directory, strips): &(Directory, Vec<Vec<u8>>)| {
        directory.fields.values().map(|field| &field.bytes).chain(strips).map(Vec::len).sum::<usize>()
    };
    let (directory, strips) = ways.into_iter().min_by_key(length).expect("there is a way");
    chain.append(directory, strips);
    if u32::try_from(chain.len()).is_err() {
        return Err(Error::limit("The file would be over TIFF's limit of 4 GB.").hint("Save as PNG."));
    }
    Ok(())
}

/// Each way to store the pixels gives the strips, and records itself in the directory.
#[derive(Clone)]
struct PageWriter<'a> {
    directory: Directory,
    options: &'a Options,
}

impl PageWriter<'_> {
    fn describe(&mut self, pixels: &dyn Rows, embedded: &EmbeddedMetadata) {
        const INTERLEAVED: u32 = 1;
        const NO_UNIT: u32 = 1;
        let directory = &mut self.directory;
        let metadata = &embedded.metadata;
        directory.set(tags::WIDTH, LONG, &[pixels.shape().width]);
        directory.set(tags::HEIGHT, LONG, &[pixels.shape().height]);
        directory.set(tags::PLANAR, SHORT, &[INTERLEAVED]);
        if let Some(dpi) = metadata.dpi {
            directory.set_dpi(dpi);
        } else {
            // The standard requires a resolution, and this one says only that pixels are square.
            directory.set(tags::X_RESOLUTION, RATIONAL, &[1, 1]);
            directory.set(tags::Y_RESOLUTION, RATIONAL, &[1, 1]);
            directory.set(tags::RESOLUTION_UNIT, SHORT, &[NO_UNIT]);
        }
        let blocks = [
            (tags::XMP, BYTE, metadata.xmp.as_deref()),
            (tags::IPTC, LONG, metadata.iptc.as_deref()),
            (tags::PROFILE, UNDEFINED, embedded.icc),
        ];
        for (tag, kind, block) in blocks {
            let Some(mut bytes) = block.map(<[u8]>::to_vec) else { continue };
            bytes.resize(bytes.len().next_multiple_of(if kind == LONG { 4 } else { 1 }), 0);
            directory.fields.insert(tag, Field { kind, bytes });
        }
    }

    fn set_layout(&mut self, photometric: u32, bits: &[u32], compression: Compression, rows_each: u32) {
        self.directory.set(tags::PHOTOMETRIC, SHORT, &[photometric]);
        self.directory.set(tags::BITS, SHORT, bits);
        self.directory.set(tags::SAMPLES, SHORT, &[bits.len() as u32]);
        self.directory.set(tags::COMPRESSION, SHORT, &[compression as u32]);
        let height = self.directory.number(tags::HEIGHT).unwrap_or(rows_each);
        self.directory.set(tags::STRIP_ROWS, LONG, &[rows_each.min(height)]);
    }

    /// A file that is given credits is bound for agencies and archives, whose validators know only TIFF 6.0.
    fn is_strict(&self) -> bool {
        !self.options.fields.is_empty()
    }

    fn compression(&self) -> Compression {
        if self.is_strict() { Compression::Lzw } else { Compression::Deflate }
    }

    fn compress(&self, strip: &[u8]) -> Result<Vec<u8>> {
        if self.is_strict() {
            let mut encoder = weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
            return encoder.encode(strip).map_err(Error::internal);
        }
        zlib(strip, if self.options.optimize { Effort::Smallest } else { Effort::Small })
    }

    fn direct(&mut self, pixels: &dyn Rows, grey: bool) -> Result<Vec<Vec<u8>>> {
        const FROM_THE_LEFT: u32 = 2;
        let shape = pixels.shape();
        let rows_each = strip_rows(pixels, 1);
        let bits = vec![if shape.is_16_bit { 16 } else { 8 }; samples::channels(shape, grey)];
        self.set_layout(if grey { BLACK_IS_ZERO } else { RGB }, &bits, self.compression(), rows_each);
        self.directory.set(tags::PREDICTOR, SHORT, &[FROM_THE_LEFT]);
        if shape.alpha {
            self.directory.set(tags::EXTRA_SAMPLES, SHORT, &[STRAIGHT_ALPHA]);
        }
        map_strips(shape.height, rows_each, |rows| {
            let mut strip = pixels.read(rows)?;
            by_layout!(shape, subtract_left(&mut strip));
            let mut stored = samples::stored(&strip, grey);
            if shape.is_16_bit {
                samples::reorder(&mut stored, self.directory.big_endian);
            }
            self.compress(&stored)
        })
    }

    fn indexed(&mut self, shape: Shape, indexed: &Indexed) -> Result<Vec<Vec<u8>>> {
        let level =
            |channel: usize, index: usize| indexed.colours.get(index).map_or(0, |colour| colour[channel]);
        let map: Vec<u32> = (0..3 * 256).map(|at| u32::from(level(at / 256, at % 256)) * 257).collect();
        let rows_each = (PALETTE_STRIP_BYTES / shape.width).max(1);
        self.set_layout(PALETTE, &[8], self.compression(), rows_each);
        self.directory.set(tags::PALETTE, SHORT, &map);
        let width = shape.width as usize;
        map_strips(shape.height, rows_each, |rows| {
            self.compress(&indexed.indices[rows.start as usize * width..rows.end as usize * width])
        })
    }

    /// Group 4 suits text and drawings, but makes a dithered picture larger, so both ways are tried.
    fn bilevel(&mut self, shape: Shape, black: &[u8]) -> Result<Vec<Vec<u8>>> {
        let width = shape.width as usize;
        let (packed, fax) = rayon::join(
            || self.compress(&samples::packed(black, width, 1)),
            || u16::try_from(width).ok().filter(|_| !self.is_strict()).map(|width| group_4(black, width)),
        );
        let packed = packed?;
        let (compression, strip) = match fax {
            Some(fax) if fax.len() <= packed.len() => (Compression::Group4, fax),
            _ => (self.compression(), packed),
        };
        self.set_layout(WHITE_IS_ZERO, &[1], compression, shape.height);
        Ok(vec![strip])
    }
}

fn group_4(black: &[u8], width: u16) -> Vec<u8> {
    let mut encoder = fax::encoder::Encoder::new(fax::VecWriter::new());
    for row in black.chunks(width.into()) {
        let colours = row.iter().map(|&black| if black == 1 { fax::Color::Black } else { fax::Color::White });
        let Ok(()) = encoder.encode_line(colours, width);
    }
    let Ok(writer) = encoder.finish();
    writer.finish()
}

/// Replaces each sample by its difference from the pixel before, which deflates far better.
fn subtract_left<T: Sample + TryFrom<u32>, const N: usize>(strip: &mut Picture) {
    let width = strip.width() as usize;
    let minus = |sample: T, left: T| {
        let difference = Into::<u32>::into(sample).wrapping_sub(left.into()) & Into::<u32>::into(T::MAX);
        T::try_from(difference).unwrap_or(sample)
    };
    for row in strip.pixels_mut::<T, N>().chunks_mut(width) {
        for x in (1..width).rev() {
            row[x] = std::array::from_fn(|channel| minus(row[x][channel], row[x - 1][channel]));
        }
    }
}
