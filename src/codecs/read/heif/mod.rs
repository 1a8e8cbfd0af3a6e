//! HEIC and AVIF: one container, around pictures coded with HEVC or AV1.

#[cfg(feature = "avif")]
mod av1;
mod codec;
#[cfg(feature = "avif")]
pub mod containment;
mod geometry;
#[cfg(feature = "heic")]
mod hevc;
mod items;
mod lacking;
mod planes;
#[cfg(feature = "avif")]
mod sequence;
mod tiles;

use std::fs;
use std::sync::Arc;

use items::{Item, Items, colour_box};
use tiles::Reader;

use super::png;
use super::system::{INPUT, LIBHEIF, ScratchDir};
use crate::base::code::NoticeCode;
use crate::base::error::{AtPath, Error, Result};
use crate::base::limits;
use crate::base::notice::Notice;
use crate::codecs::Format;
use crate::codecs::decoder::colour::{Colours, Model};
use crate::codecs::decoder::{Bytes, Header, Opened, Options, StoredPixels, blocks, check_size};
use crate::codecs::fields::Fields;
use crate::codecs::metadata::Metadata;
use crate::pixels::turn::Turn;
use crate::pixels::{Picture, Rect, gather};

use geometry::Geometry;

pub fn open(format: Format, bytes: &Bytes, options: &Options) -> Result<Opened> {
    let reader = Reader::new(format, bytes, options)?;
    #[cfg(feature = "avif")]
    if let Some(sequence) = sequence::Sequence::read(bytes) {
        let id = reader.items.primary;
        let (header, crop) = header(&reader, id)?;
        return Ok(sequence.open(header, reader.signal(id)?, reader.size(reader.item(id)?)?, crop));
    }
    let pictures = reader.items.pictures();
    let id = pictures[options.frame_index(pictures.len() as u32)?];
    let (mut header, crop) = header(&reader, id)?;
    header.frames = pictures.len() as u32;
    header.notices.extend(sequence_notice(bytes));
    let bytes = bytes.clone();
    let options = *options;
    let turn = header.turn;
    let alone = pictures.len() == 1;
    Ok(Opened::still(header, move || match Reader::new(format, &bytes, &options)?.scan(id, crop) {
        Err(error) if alone && lacking::is_lacking(&error) => from_system(&bytes, turn, &options, error),
        result => result,
    }))
}

/// The header of one picture, and the part of its stored pixels that is shown.
fn header(reader: &Reader, id: u32) -> Result<(Header, Rect)> {
    let item = reader.item(id)?;
    let (width, height) = reader.size(item)?;
    let Geometry { crop, turn } = Geometry::of(item, width, height);
    let colours = colours(reader, id)?;
    let metadata = metadata(&reader.items, id);
    let bits = codec::bits(reader.first_tile(id)?);
    Ok((
        Header { colours, bits, turn, metadata, ..Header::plain(reader.format, crop.width, crop.height) },
        crop,
    ))
}

/// A grid may leave its colours to its tiles.
fn colours(reader: &Reader, id: u32) -> Result<Colours> {
    let item = reader.item(id)?;
    let tile = reader.first_tile(id)?;
    let model = if codec::is_monochrome(tile) { Model::Grey } else { Model::Rgb };
    let icc = [item, tile]
        .into_iter()
        .find_map(|item| colour_box(item, b"prof").or_else(|| colour_box(item, b"rICC")));
    let signal = reader.signal(id)?;
    Ok(Colours::with_code_points(icc, signal.primaries, signal.transfer, model))
}

/// The container alone says how to turn the picture; EXIF's orientation only repeats it.
fn metadata(items: &Items, id: u32) -> Metadata {
    let block = |wanted: fn(&Item) -> bool| {
        let (_, item) = items.about(id, b"cdsc").find(|(_, item)| wanted(item))?;
        items.data(item).filter(|data| data.len() <= limits::METADATA_BYTES)
    };
    Metadata {
        exif: block(|item| item.kind == b"Exif").and_then(|data| blocks::exif(&data)),
        xmp: block(|item| item.content_type == b"application/rdf+xml"),
        ..Metadata::default()
    }
}

fn sequence_notice(file: &[u8]) -> Option<Notice> {
    let sizes = items::find(file, &[b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsz"])?;
    let count = Fields::big(sizes).at(8).u32().filter(|&count| count > 1)?;
    let message =
        format!("The file also holds an animation of {count} frames, of which only the still is read.");
    Some(Notice::warning(NoticeCode::AnimationDropped, message))
}

/// Asks libheif for a picture that uses a coding tool which the built-in decoder lacks.
fn from_system(file: &[u8], turn: Turn, options: &Options, lack: Error) -> Result<StoredPixels> {
    const OUTPUT: &str = "output.png";
    let program = LIBHEIF.require(&format!("{} It", lack.message), options)?;
    let scratch = ScratchDir::new(file)?;
    scratch.run(&program, &[INPUT, OUTPUT], limits::METADATA_BYTES as u64)?;
    let path = scratch.path().join(OUTPUT);
    let opened = png::open(&Arc::new(fs::read(&path).at("read", &path)?), options)?;
    check_size(Format::Heic, opened.header.width, opened.header.height, options)?;
    // libheif has set it upright already, and three more of any turn undo it.
    let upright = opened.scan(0)?.picture.into_source();
    let stored: Arc<Picture> = gather(&turn.then(turn).then(turn).apply(upright)?)?;
    Ok(Arc::unwrap_or_clone(stored).into())
}
