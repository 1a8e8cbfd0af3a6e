//! The one pass that computes a picture, stores it, measures it and makes its preview.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use flate2::{Compression, write::ZlibEncoder};
use simd_adler32::Adler32;

use super::layout::{self, KEY_CHUNK, LAST_BLOCK, PREVIEW_CHUNK, ZLIB_HEADER};
use super::{Frame, file};
use crate::analysis::preview::Reduction;
use crate::analysis::stats::{Stats, Tally};
use crate::base::disk;
use crate::base::error::{AtPath, Error, Result};
use crate::codecs::jpeg;
use crate::codecs::metadata::Metadata;
use crate::codecs::png::{SIGNATURE, join_adler, put_chunk};
use crate::pixels::{Picture, Rows, Shape, Space, map_strips, strip_rows};

const PREVIEW: jpeg::Settings =
    jpeg::Settings { quality: 85, full_chroma: false, grey: false, optimise: false };

impl Frame {
    /// Writes `source` to a new file at `path`, and removes the file again if that fails.
    pub fn write(path: &Path, key: &str, source: &dyn Rows, space: &Space) -> Result<(Self, Stats)> {
        // A frame is never rewritten: other names and open readers share its bytes.
        let _ = disk::unlink(path);
        let file = File::options().read(true).write(true).create_new(true).open(path).at("write", path)?;
        let beginning = beginning(key, source.shape(), space)?;
        let frame =
            Self { file: file.into(), key: key.into(), shape: source.shape(), start: beginning.len() as u64 };
        let stats =
            frame.fill(path, &beginning, source, space).inspect_err(|_| drop(fs::remove_file(path)))?;
        frame.stamp();
        Ok((frame, stats))
    }

    fn fill(&self, path: &Path, beginning: &[u8], source: &dyn Rows, space: &Space) -> Result<Stats> {
        let shape = self.shape;
        let reduction = Reduction::new(self.shape);
        file::reserve(&self.file, self.offset(shape.height)).at("write", path)?;
        let strips = map_strips(shape.height, strip_rows(source, reduction.factor), |rows| {
            let mut strip = source.read(rows.clone())?;
            let tally = Tally::of(&strip, rows.start, shape, space);
            let reduced = reduction.reduce(&strip, space);
            let adler = self.write_rows(rows.start, &mut strip).at("write", path)?;
            Ok(((adler, rows.len()), (tally, reduced)))
        })?;
        let (adlers, (tallies, reduced)): (Vec<_>, (Vec<_>, Vec<_>)) = strips.into_iter().unzip();
        let payload = |rows: usize| rows as u64 * (1 + shape.row_bytes() as u64);
        let adler =
            adlers.into_iter().fold(1, |total, (adler, rows)| join_adler(total, adler, payload(rows)));
        let preview =
            reduction.preview(Arc::new(self.clone()), reduced.into_iter().flatten().collect(), space)?;
        let preview = jpeg::encode(preview.as_ref(), &PREVIEW, None, &Metadata::default())?;
        let mut trailer = Vec::new();
        put_chunk(&mut trailer, b"IDAT", &[&LAST_BLOCK, &adler.to_be_bytes()]);
        put_chunk(&mut trailer, PREVIEW_CHUNK, &[&preview]);
        put_chunk(&mut trailer, b"IEND", &[]);
        // Renaming a file that has any unreserved block over another makes ext4 write all of it out at once.
        file::reserve(&self.file, self.offset(shape.height) + trailer.len() as u64).at("write", path)?;
        file::write_at(&self.file, self.offset(shape.height), &trailer).at("write", path)?;
        // The beginning goes last, so that a frame cut short by a kill is no frame at all.
        file::write_at(&self.file, 0, beginning).at("write", path)?;
        Ok(Tally::finish(tallies, shape))
    }

    /// Stores a strip whose first row is `top`, and returns the Adler checksum of its rows.
    fn write_rows(&self, top: u32, strip: &mut Picture) -> std::io::Result<u32> {
        layout::swap_byte_order(self.shape, strip.bytes_mut());
        let mut adler = Adler32::new();
        let row_bytes = self.shape.row_bytes();
        let mut rest = strip.bytes();
        for row_layout in self.row_layouts(top..top + strip.height(), &layout::row_pattern(self.shape)) {
            let rows;
            (rows, rest) = rest.split_at(row_layout.repeats * row_bytes);
            for row in rows.chunks(row_bytes) {
                adler.write(&[0]);
                adler.write(row);
            }
            row_layout.write(&layout::framing(self.shape, rows), rows)?;
        }
        Ok(adler.finish())
    }
}

fn beginning(key: &str, shape: Shape, space: &Space) -> Result<Vec<u8>> {
    let mut bytes = SIGNATURE.to_vec();
    put_chunk(&mut bytes, b"IHDR", &[&layout::header_data(shape)]);
    put_chunk(&mut bytes, KEY_CHUNK, &[key.as_bytes()]);
    if let Some(icc) = space.icc() {
        let mut chunk = ZlibEncoder::new(b"ICC profile\0\0".to_vec(), Compression::none());
        let packed = chunk.write_all(icc).and_then(|()| chunk.finish());
        put_chunk(&mut bytes, b"iCCP", &[&packed.map_err(Error::internal)?]);
    }
    put_chunk(&mut bytes, b"IDAT", &[&ZLIB_HEADER]);
    Ok(bytes)
}
