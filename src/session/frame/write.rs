//! The one pass that computes a picture, stores it, measures it and makes its preview.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use flate2::{Compression, write::ZlibEncoder};
use libdeflater::Adler32;

use super::layout::{self, KEY_CHUNK, LAST_BLOCK, PREVIEW_CHUNK, ZLIB_HEADER};
use super::turnstile::Turnstile;
use super::vectored::RowLayout;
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
        let turnstile = Turnstile::new(|strip| self.store(&strip));
        let strips = map_strips(shape.height, strip_rows(source, reduction.factor), |rows| {
            let strip = source.read(rows.clone())?;
            let tally = Tally::of(&strip, rows.start, shape, space);
            let reduced = reduction.reduce(&strip, space);
            let (framed, adler) = Framed::new(rows.start, strip);
            turnstile.offer(framed).at("write", path)?;
            Ok(((adler, rows.len()), (tally, reduced)))
        })?;
        turnstile.finish().at("write", path)?;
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

    fn store(&self, strip: &Framed) -> std::io::Result<()> {
        let pattern = layout::row_pattern(self.shape);
        let repeats = strip.samples.height() as usize;
        let rows = RowLayout { file: &self.file, offset: self.offset(strip.top), pattern: &pattern, repeats };
        rows.write(&strip.framing, strip.samples.bytes())
    }
}

/// A strip that is ready to be stored.
struct Framed {
    top: u32,
    /// In the file's byte order.
    samples: Picture,
    framing: Vec<u8>,
}

impl Framed {
    /// The strip whose first row is `top`, and the Adler checksum of its rows.
    fn new(top: u32, mut samples: Picture) -> (Self, u32) {
        let shape = samples.shape();
        let mut adler = Adler32::new();
        let mut framing = Vec::new();
        for row in samples.bytes_mut().chunks_mut(shape.row_bytes()) {
            layout::swap_byte_order(shape, row);
            adler.update(&[0]);
            adler.update(row);
            layout::put_framing(&mut framing, shape, row);
        }
        (Self { top, samples, framing }, adler.sum())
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
