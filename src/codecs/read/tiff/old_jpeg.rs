//! The JPEG compression of TIFF 6.0, which was withdrawn, but which scanners went on writing.
//!
//! A chunk holds bare compressed data. Its tables are in a JPEG header that a tag points to, or behind
//! tags of their own. Each chunk is made into a JPEG file that any decoder reads.

use super::extent::Extent;
use crate::base::error::Result;
use crate::codecs::Format;
use crate::codecs::decoder::{damaged, unsupported};
use crate::codecs::fields::Fields;
use crate::codecs::jpeg::segments::{self, put};
use crate::codecs::tags::{self, Tags};

const INTERCHANGE: u16 = 513;
const RESTART_INTERVAL: u16 = 515;
const QUANT_TABLES: u16 = 519;
const DC_TABLES: u16 = 520;
const AC_TABLES: u16 = 521;
const START: [u8; 2] = [0xff, segments::START];

pub struct OldJpeg {
    /// The segments of tables, and the restart interval.
    tables: Vec<u8>,
    /// The frame header after the picture's size: the components and their sampling.
    components: Vec<u8>,
    /// The body of the scan header.
    scan: Vec<u8>,
}

impl OldJpeg {
    pub fn read(file: &[u8], page: &Tags) -> Result<Self> {
        if page.number(tags::BITS) != Some(8) || (page.number(tags::PLANAR) == Some(2) && samples(page) > 1) {
            return Err(unsupported(Format::Tiff, "old-style JPEG that is not interleaved bytes"));
        }
        let from_tags = Self::from_tags(file, page);
        let starts = [INTERCHANGE, tags::STRIP_OFFSETS, tags::TILE_OFFSETS].map(|tag| page.number(tag));
        let mut streams =
            starts.into_iter().flatten().map(|offset| Fields::big(file).at(offset as usize).rest);
        (streams.find_map(Self::from_header).or(from_tags))
            .ok_or_else(|| damaged(Format::Tiff, "the tables of its old-style JPEG data are missing"))
    }

    fn from_header(stream: &[u8]) -> Option<Self> {
        let mut tables = Vec::new();
        let mut components = None;
        for segment in stream.starts_with(&START).then(|| segments::walk(stream))? {
            match segment.marker {
                segments::BASELINE | segments::EXTENDED => components = Some(segment.body.get(5..)?.to_vec()),
                segments::QUANT_TABLES | segments::HUFFMAN_TABLES | segments::RESTART_INTERVAL => {
                    put(&mut tables, segment.marker, &[segment.body]);
                }
                segments::SCAN => {
                    // Some writers leave the spectral selection, which a baseline scan ignores, at zero.
                    let selectors = &segment.body[..segment.body.len().checked_sub(3)?];
                    return Some(Self {
                        tables,
                        components: components?,
                        scan: [selectors, &[0, 63, 0]].concat(),
                    });
                }
                _ => {}
            }
        }
        None
    }

    fn from_tags(file: &[u8], page: &Tags) -> Option<Self> {
        let count = samples(page).min(4) as u8;
        let mut factors = page.numbers(tags::SUBSAMPLING).map(|factor| factor.clamp(1, 4) as u8);
        let [across, down] = [(); 2].map(|()| if count == 3 { factors.next().unwrap_or(2) } else { 1 });
        let mut jpeg = Self { tables: Vec::new(), components: vec![count], scan: vec![count] };
        for index in 0..count {
            // Components past the last table share it.
            let table = |tag| {
                Some(Fields::big(file).at(page.numbers(tag).take(usize::from(index) + 1).last()? as usize))
            };
            put(&mut jpeg.tables, segments::QUANT_TABLES, &[&[index], table(QUANT_TABLES)?.take(64)?]);
            for (class, tag) in [(0, DC_TABLES), (0x10, AC_TABLES)] {
                let mut fields = table(tag)?;
                let lengths = fields.take(16)?;
                let symbols = fields.take(lengths.iter().map(|&codes| usize::from(codes)).sum())?;
                put(&mut jpeg.tables, segments::HUFFMAN_TABLES, &[&[class | index], lengths, symbols]);
            }
            jpeg.components.extend([index, if index == 0 { across << 4 | down } else { 0x11 }, index]);
            jpeg.scan.extend([index, index << 4 | index]);
        }
        jpeg.scan.extend([0, 63, 0]);
        let interval = page.number(RESTART_INTERVAL).unwrap_or(0) as u16;
        put(&mut jpeg.tables, segments::RESTART_INTERVAL, &[&interval.to_be_bytes()]);
        Some(jpeg)
    }

    /// One chunk as a JPEG file.
    pub fn file(&self, chunk: &[u8], extent: Extent) -> Vec<u8> {
        let mut file = [&START[..], &self.tables].concat();
        let [height, width] = [extent.rows, extent.width].map(|side| (side as u16).to_be_bytes());
        put(&mut file, segments::EXTENDED, &[&[8], &height, &width, &self.components]);
        put(&mut file, segments::SCAN, &[&self.scan]);
        let start = file.len();
        file.extend(compressed_data(chunk));
        // A chunk's restart markers go on counting from the chunk before it.
        let mut from = start;
        for number in (0..8).cycle() {
            let Some((at, _)) = segments::next_marker(&file, from) else { break };
            file[at + 1] = segments::RESTART + number;
            from = at + 2;
        }
        file.extend([0xff, segments::END]);
        file
    }
}

/// Where a chunk's data really starts. Some writers point at the last bytes of the JPEG header.
pub fn past_header(file: &[u8], page: &Tags, offset: u64) -> u64 {
    let header = page.number(INTERCHANGE).and_then(|start| {
        let stream =
            Some(Fields::big(file).at(start as usize).rest).filter(|rest| rest.starts_with(&START))?;
        let scan = segments::walk(stream).find(|segment| segment.marker == segments::SCAN)?;
        Some(u64::from(start) + 1..u64::from(start) + scan.end as u64)
    });
    header.filter(|header| header.contains(&offset)).map_or(offset, |header| header.end)
}

/// Writers of this compression often leave out the count of samples.
pub fn samples(page: &Tags) -> u32 {
    page.number(tags::SAMPLES).unwrap_or(page.numbers(tags::BITS).count() as u32)
}

/// The chunk without the headers, or the restart marker, that it may start with.
fn compressed_data(chunk: &[u8]) -> &[u8] {
    let start = match chunk {
        [0xff, segments::START, ..] => {
            segments::walk(chunk).find(|segment| segment.marker == segments::SCAN).map_or(0, |scan| scan.end)
        }
        [0xff, segments::SCAN, ..] => 2 + usize::from(segments::number(chunk, 2).unwrap_or(0)),
        [0xff, marker, ..] if segments::is_restart(*marker) => 2,
        _ => 0,
    };
    chunk.get(start..segments::scan_end(chunk, start)).unwrap_or_default()
}
