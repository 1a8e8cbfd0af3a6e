//! Where a page's samples lie: in strips or tiles, interleaved or one plane after another.

use std::ops::Range;

use super::compression::{Compression, OLD_JPEG};
use super::extent::Extent;
use super::old_jpeg;
use super::unpack::{Number, Packing};
use crate::base::error::Result;
use crate::codecs::Format;
use crate::codecs::decoder::{Options, check_size, damaged, unsupported};
use crate::codecs::fields::Fields;
use crate::codecs::tags::{self, Tags};
use crate::pixels::{Sample, zeroed};

/// Four inks, alpha and a few saved selections.
const MAX_SAMPLES: usize = 16;

pub struct Layout {
    pub width: u32,
    pub height: u32,
    pub samples: usize,
    pub bits: u32,
    pub number: Number,
    pub compression: Compression,
    /// The size of a tile; a strip is a tile as wide as the page.
    chunk_width: u32,
    pub chunk_height: u32,
    planar: bool,
    packing: Packing,
    /// The lowest bit of each byte comes first.
    reversed: bool,
    /// Each chunk's offset and length.
    chunks: Vec<(u64, u64)>,
}

impl Layout {
    pub fn read(file: &[u8], page: &Tags, options: &Options) -> Result<Self> {
        let number = |tag, default| page.number(tag).unwrap_or(default);
        let (width, height) = (number(tags::WIDTH, 0), number(tags::HEIGHT, 0));
        check_size(Format::Tiff, width, height, options)?;
        let chunk_width = number(tags::TILE_WIDTH, width);
        let chunk_height = number(tags::TILE_HEIGHT, number(tags::STRIP_ROWS, height)).min(height);
        let chunk_height = if chunk_height == 0 { height } else { chunk_height };
        check_size(Format::Tiff, chunk_width, height, options)?;
        let is_old_jpeg = number(tags::COMPRESSION, 1) == OLD_JPEG;
        let samples = if is_old_jpeg { old_jpeg::samples(page) } else { number(tags::SAMPLES, 1) } as usize;
        if !(1..=MAX_SAMPLES).contains(&samples) {
            return Err(unsupported(Format::Tiff, format!("{samples} channels")));
        }
        let planar = number(tags::PLANAR, 1) == 2;
        let packing = Packing::read(page, if planar { 1 } else { samples }, options.revision)?;
        let (offsets, lengths) = match page.bytes(tags::TILE_OFFSETS) {
            Some(_) => (tags::TILE_OFFSETS, tags::TILE_BYTES),
            None => (tags::STRIP_OFFSETS, tags::STRIP_BYTES),
        };
        // Old scanners leave out the lengths.
        let mut chunks: Vec<_> =
            page.numbers(offsets).zip(page.numbers(lengths).chain(std::iter::repeat(u64::MAX))).collect();
        if is_old_jpeg && let Some((offset, _)) = chunks.first_mut() {
            *offset = old_jpeg::past_header(file, page, *offset);
        }
        // Writers get the length of a lone chunk wrong, and its data marks its own end.
        if is_old_jpeg && let [(_, length)] = &mut chunks[..] {
            *length = u64::MAX;
        }
        if chunks.is_empty() {
            return Err(damaged(Format::Tiff, "it does not say where its pixels are"));
        }
        Ok(Self {
            width,
            height,
            samples,
            bits: packing.bits,
            number: packing.number,
            compression: Compression::read(file, page)?,
            chunk_width,
            chunk_height,
            planar,
            packing,
            reversed: number(tags::FILL_ORDER, 1) == 2,
            chunks,
        })
    }

    /// The first `channels` samples of each pixel in one row of chunks, and how many of those rows
    /// the file really holds.
    pub fn band<T: Sample>(&self, file: &[u8], rows: Range<u32>, channels: usize) -> (Vec<T>, u32) {
        let width = self.width as usize;
        let chunk_width = self.chunk_width as usize;
        let (across, down) = (width.div_ceil(chunk_width), self.height.div_ceil(self.chunk_height) as usize);
        let (planes, taken) = if self.planar { (channels, 1) } else { (1, channels) };
        let stored = self.packing.interleaved;
        let mut values = zeroed::<T>(width * rows.len() * channels);
        let mut found = rows.len();
        for (plane, column) in (0..planes).flat_map(|plane| (0..across).map(move |column| (plane, column))) {
            let index = (plane * down + (rows.start / self.chunk_height) as usize) * across + column;
            let chunk = self.chunk::<T>(file, index, rows.len());
            let lines = chunk.chunks_exact(chunk_width * stored);
            found = found.min(lines.len());
            for (line, row) in lines.zip(values.chunks_mut(width * channels)) {
                let row = &mut row[column * chunk_width * channels..];
                if stored == channels {
                    let length = line.len().min(row.len());
                    row[..length].copy_from_slice(&line[..length]);
                } else {
                    let pairs = line.chunks(stored).zip(row.chunks_mut(channels));
                    pairs.for_each(|(from, to)| to[plane..][..taken].copy_from_slice(&from[..taken]));
                }
            }
        }
        (values, found as u32)
    }

    /// Up to `rows` whole rows of one chunk.
    fn chunk<T: Sample>(&self, file: &[u8], index: usize, rows: usize) -> Vec<T> {
        let Some(&(offset, length)) = self.chunks.get(index) else { return Vec::new() };
        let size = |number: u64| usize::try_from(number).unwrap_or(usize::MAX);
        let mut data = Fields::big(file).at(size(offset)).take_up_to(size(length));
        let straightened: Vec<u8>;
        if self.reversed {
            straightened = data.iter().map(|byte| byte.reverse_bits()).collect();
            data = &straightened;
        }
        let width = self.chunk_width as usize;
        let extent = Extent {
            width,
            rows,
            row_bytes: self.packing.row_bytes(width),
            stored_rows: self.chunk_height as usize,
        };
        self.packing.unpack(self.compression.expand(data, extent), width)
    }
}
