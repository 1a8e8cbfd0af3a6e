//! TIFF and BigTIFF, as scanners, fax machines, print shops and photo editors write them.
//!
//! The `tiff` crate reads neither palettes nor Group 3 fax, so the layout is read here and the
//! compressed data goes to the crates beneath it.

mod compression;
mod extent;
mod fax;
mod layout;
mod old_jpeg;
mod photometric;
mod unpack;

#[cfg(feature = "pdf")]
pub use compression::{lzw, unpack_runs};

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use photometric::Photometric;
use unpack::Number;

use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::codecs::decoder::colour::Colours;
use crate::codecs::decoder::{
    BandDecoder, Bands, Bytes, Header, Opened, Options, StoredPixels, blocks, samples, share_found,
};
use crate::codecs::metadata::Metadata;
use crate::codecs::tags::{self, Tags};
use crate::codecs::{Format, Info};
use crate::pixels::{Sample, Shape};

use layout::Layout;

pub fn open(bytes: &Bytes, options: &Options) -> Result<Opened> {
    let pages = pages(bytes);
    if pages.is_empty() {
        return Err(Error::unreadable("The TIFF file is truncated or damaged: its directory is missing."));
    }
    let page = pages[options.frame_index(pages.len() as u32)?];
    let layout = Layout::read(bytes, &page, options)?;
    let photometric = Photometric::read(&page, &layout, options.revision)?;
    let mut header = Header::plain(Format::Tiff, layout.width, layout.height).oriented_by(metadata(page));
    header.frames = pages.len() as u32;
    header.colours = photometric.colours(page, options.revision);
    header.bits = layout.bits as u8;
    header.indexed = photometric.is_indexed();
    header.notices.extend(squashed_notice(&header.clone().info()));
    header.notices.extend(number_notice(layout.number));
    header.notices.extend(channels_notice(layout.samples - photometric.channels()));
    let bytes = bytes.clone();
    let colours = header.colours.clone();
    let bands = if layout.bits > 8 { bands::<u16> } else { bands::<u8> };
    Ok(Opened::banded(header, bands(bytes, layout, photometric, colours)))
}

fn number_notice(number: Number) -> Option<Notice> {
    match number {
        Number::Float => {
            let message = "Floating-point samples became 16 bits: 0 is black, and 1 or more is white.";
            Some(Notice::note(NoticeCode::FloatConverted, message))
        }
        Number::Signed => {
            let message =
                "The samples are signed: 0 or less is black, and the highest possible value is white.";
            Some(Notice::note(NoticeCode::SignedConverted, message))
        }
        Number::Unsigned | Number::Centred => None,
    }
}

/// A fax in its standard mode has half as many rows to the inch as columns.
fn squashed_notice(info: &Info) -> Option<Notice> {
    const SQUARE: std::ops::RangeInclusive<f64> = 0.8..=1.25;
    let [across, down] = info.metadata.dpi?;
    let stretch = if info.turn.transpose { down / across } else { across / down };
    let size = format!("{}x{}", info.width, (f64::from(info.height) * stretch).round().max(1.0));
    let message =
        format!("The pixels are not square ({across:.0}x{down:.0} dpi), so the page looks squashed.");
    let note = Notice::note(NoticeCode::NonSquarePixels, message).fix(Suggestion::edit(["--stretch", &size]));
    (!SQUARE.contains(&stretch)).then_some(note)
}

fn channels_notice(unused: usize) -> Option<Notice> {
    let channels = if unused == 1 { "1 extra channel".into() } else { format!("{unused} extra channels") };
    let message = format!(
        "Left out {channels} that the TIFF does not mark as transparency. If that is what it holds, export \
         the file again with an alpha channel."
    );
    (unused > 0).then(|| Notice::warning(NoticeCode::ChannelsDropped, message))
}

/// Thumbnails, the levels of a pyramid and masks have directories too, but are not pages.
fn pages(file: &[u8]) -> Vec<Tags<'_>> {
    const REDUCED_OR_MASK: u32 = 0b101;
    let is_page = |tags: &Tags| tags.number(tags::SUBFILE_TYPE).unwrap_or(0) & REDUCED_OR_MASK == 0;
    let pages: Vec<_> = Tags::chain(file).filter(is_page).collect();
    if pages.is_empty() { Tags::chain(file).take(1).collect() } else { pages }
}

/// A TIFF's own tags are its EXIF. Saving picks out those that describe the photograph.
pub fn metadata(page: Tags) -> Metadata {
    /// Longer values are pixels, layers or tables, not descriptions.
    const DESCRIPTION_BYTES: usize = 8192;
    let block = |tag| page.bytes(tag).filter(|bytes| bytes.len() <= limits::METADATA_BYTES);
    Metadata {
        exif: Some(page.to_directory(DESCRIPTION_BYTES).to_bytes()),
        xmp: block(tags::XMP).map(<[u8]>::to_vec),
        iptc: [tags::IPTC, tags::PHOTOSHOP].into_iter().find_map(|tag| blocks::iptc(block(tag)?)),
        ..Metadata::default()
    }
}

/// Whether this TIFF structure holds a sensor's data, behind what may look like a small picture.
pub fn is_camera_raw(file: &[u8]) -> bool {
    const MOSAIC: u32 = 32803;
    const LINEAR_RAW: u32 = 34892;
    /// Sony's, Samsung's, Nikon's, Kodak's and Pentax's.
    const RAW_COMPRESSIONS: [u32; 7] = [32767, 32769, 32770, 32772, 34713, 65000, 65535];
    let is_sensor = |tags: &Tags| {
        matches!(tags.number(tags::PHOTOMETRIC), Some(MOSAIC | LINEAR_RAW))
            || tags.number(tags::COMPRESSION).is_some_and(|method| RAW_COMPRESSIONS.contains(&method))
    };
    let holds_sensor = |tags: Tags| {
        let mut inner = tags.numbers(tags::SUBDIRECTORIES).take(8).peekable();
        is_sensor(&tags)
            || (inner.peek().is_some() && tags.bytes(tags::DNG_VERSION).is_some())
            || inner.filter_map(|offset| tags.at(offset)).any(|inner| is_sensor(&inner))
    };
    matches!(file.get(8..12), Some(b"CR\x02\0" | b"IIII")) || Tags::chain(file).take(4).any(holds_sensor)
}

/// Each strip, or row of tiles, is a band that can be decoded on a core of its own.
fn bands<T: Sample>(file: Bytes, layout: Layout, photometric: Photometric, colours: Colours) -> Bands {
    let Layout { width, height, chunk_height, .. } = layout;
    let shape = Shape { width, height, alpha: photometric.has_alpha(), is_16_bit: size_of::<T>() == 2 };
    let band = Arc::new(move |rows: Range<u32>, lost: &AtomicU32| {
        let count = rows.end - rows.start;
        let (values, found) = layout.band::<T>(&file, rows, photometric.channels());
        let lost = lost.fetch_add(count - found, Ordering::Relaxed) + count - found;
        let decoded = share_found(Format::Tiff, height - lost, height)?;
        let mut picture = photometric.picture(&layout, count, values, &colours);
        samples::blank_from(&mut picture, found);
        Ok(StoredPixels { picture, decoded })
    });
    let start = move || {
        let band = band.clone();
        let lost = AtomicU32::new(0);
        Ok(Box::new(move |rows| band(rows, &lost)) as BandDecoder)
    };
    Bands { shape, rows_each: chunk_height, sequential: false, start: Arc::new(start) }
}
