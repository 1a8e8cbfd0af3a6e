//! From a JPEG file to upright pixels.

mod bits;
pub mod blocks;
mod paint;
mod plane;
mod scan;
mod shrink;
mod small;
mod stream;
mod whole;

use std::ops::Range;
use std::sync::Arc;

use self::blocks::Blocks;
use self::stream::{Coded, Stream};

use super::header::{Header, Model};
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::decoder::{self, Bytes, Decoded, Options, Revision};
use crate::codecs::{Format, Info};
use crate::pixels::turn::Turn;
use crate::pixels::{Picture, Rows, Shape, Source, gather};

/// What the headers say, without decoding.
pub fn inspect(bytes: &[u8], revision: Revision) -> Result<Info> {
    let header = Header::parse(bytes)?;
    Ok(info(&header, header.describe_as(revision)))
}

fn info(header: &Header, described: decoder::Header) -> Info {
    let frame = &header.frame;
    let jpeg_full_chroma = header.model != Model::Grey && frame.unit() == (8, 8);
    Info { jpeg_quality: header.quality(), jpeg_full_chroma, ..described.info() }
}

pub fn decode(bytes: &Bytes, options: &Options) -> Result<Decoded> {
    let header = Header::parse(bytes)?;
    let described = header.describe_as(options.revision);
    let colours = described.colours.clone();
    let info = info(&header, described);
    options.limit.check(info.width, info.height)?;

    let streamed = Blocks::new(bytes, &header).and_then(|(blocks, steps)| {
        let frame = header.frame.clone();
        let colours = colours.clone();
        let coded = Arc::new(Coded { frame, model: header.model, colours, blocks, steps });
        Some((Stream::new(&coded, 1)?, coded))
    });
    let (pixels, damage) = match streamed {
        Some((stream, coded)) => upright(stream, coded, info.turn, options)?,
        None => {
            let (picture, damage) = whole::decode(bytes, &header, &colours)?;
            (info.turn.apply(picture.into_source())?, damage)
        }
    };
    Ok(Decoded { pixels, info, notices: damage.into_iter().chain(colours.notice).collect() })
}

/// The pixels as `options` want them, with the damage that is known by now.
fn upright(
    stream: Stream,
    coded: Arc<Coded>,
    turn: Turn,
    options: &Options,
) -> Result<(Source, Option<Notice>)> {
    let short = coded.blocks.scan().filter(|scan| scan.looks_short());
    if let Some(scan) = short {
        scan.survey(&coded.frame);
        decoder::require_most(Format::Jpeg, scan.present())?;
    }
    let wanted = options.shrink_to.map(|(width, height)| turn.shape(Shape::rgb8(width, height)));
    let stream: Source = Arc::new(stream);
    let stored = match wanted.and_then(|shape| shrink::shrunk(&coded, shape.width, shape.height)) {
        Some(picture) => picture.into_source(),
        // Rows that are wanted from the bottom up would each be decoded twice.
        None if !options.once || turn.transpose || turn.mirror_y => gather(&stream)?,
        None if short.is_some() => stream,
        None => return Ok((Arc::new(DamageReporting { rows: turn.apply(stream)?, coded }), None)),
    };
    Ok((turn.apply(stored)?, damage(&coded)))
}

fn damage(coded: &Coded) -> Option<Notice> {
    let scan = coded.blocks.scan()?;
    decoder::partial(scan.present()).or_else(|| (!scan.is_sound()).then(garbled))
}

fn garbled() -> Notice {
    Notice::warning(
        NoticeCode::Damaged,
        "The file is damaged: parts of the picture may be shifted or discoloured.",
    )
}

/// Rows that are decoded after [`decode`] has returned, and so report their damage themselves.
struct DamageReporting {
    rows: Source,
    coded: Arc<Coded>,
}

impl Rows for DamageReporting {
    fn shape(&self) -> Shape {
        self.rows.shape()
    }

    fn read(&self, rows: Range<u32>) -> Result<Picture> {
        self.rows.read(rows)
    }

    fn damage(&self) -> Option<Notice> {
        damage(&self.coded)
    }
}
