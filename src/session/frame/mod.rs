//! A frame: one full-size picture of a session, on disk as a PNG that any reader accepts.

mod file;
mod layout;
mod turnstile;
mod vectored;
mod write;

use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use vectored::RowLayout;

use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::suggestion::Suggestion;
use crate::codecs::png::SIGNATURE;
use crate::pixels::{Picture, Rows, Sample, Shape, map_strips, strip_rows};

use layout::{CHUNK_OVERHEAD, KEY_CHUNK, LAST_BLOCK, PREVIEW_CHUNK, ZLIB_HEADER, take_chunk};

#[derive(Clone)]
pub struct Frame {
    file: Arc<File>,
    key: String,
    shape: Shape,
    /// The offset of the first row.
    start: u64,
}

/// What follows the rows.
#[derive(PartialEq)]
pub struct Trailer {
    checksum: Vec<u8>,
    /// A JPEG file.
    pub preview: Vec<u8>,
}

impl Frame {
    /// The frame at `path`; none if that is not a whole frame as this program wrote it.
    pub fn open(path: &Path) -> Option<Self> {
        // Anything but a plain file, a pipe above all, could block or lead elsewhere.
        path.symlink_metadata().ok().filter(|found| found.is_file())?;
        let frame = Self::from_file(file::open(path).ok()?)?;
        if !frame.is_stamped() {
            frame.is_sound().then(|| frame.stamp())?;
        }
        Some(frame)
    }

    /// Reads the whole frame, and says whether every checksum holds.
    pub fn is_sound(&self) -> bool {
        let read = |rows| self.read(rows).map(drop);
        self.trailer().is_ok() && map_strips(self.shape.height, strip_rows(self, 1), read).is_ok()
    }

    fn from_file(file: File) -> Option<Self> {
        let mut start = SIGNATURE.len() as u64;
        file::read_at(&file, 0, SIGNATURE.len()).ok().filter(|bytes| bytes == SIGNATURE)?;
        let mut next = || {
            let length = u32::from_be_bytes(*file::read_at(&file, start, 4).ok()?.first_chunk()?) as usize;
            let bytes =
                file::read_at(&file, start, CHUNK_OVERHEAD + length.min(limits::METADATA_BYTES)).ok()?;
            start += bytes.len() as u64;
            take_chunk(&mut &bytes[..]).map(|(kind, data)| (kind.to_vec(), data.to_vec()))
        };
        let shape = layout::shape_from(&next().filter(|(kind, _)| kind == b"IHDR")?.1)?;
        let key = String::from_utf8(next().filter(|(kind, _)| kind == KEY_CHUNK)?.1).ok()?;
        let after_key = next()?;
        let (_, data) = if after_key.0 == b"iCCP" { next()? } else { after_key };
        let sound = data == ZLIB_HEADER && key.bytes().all(|byte| byte.is_ascii_hexdigit());
        let frame = Self { file: file.into(), key, shape, start };
        (sound && frame.length() > frame.offset(shape.height)).then_some(frame)
    }

    /// Names the pixels: see [`crate::render::Plan`].
    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn length(&self) -> u64 {
        self.file.metadata().map_or(0, |found| found.len())
    }

    pub fn modified(&self) -> Option<SystemTime> {
        self.file.metadata().ok()?.modified().ok()
    }

    pub fn trailer(&self) -> Result<Trailer> {
        let offset = self.offset(self.shape.height);
        let length = (self.length().saturating_sub(offset) as usize).min(limits::METADATA_BYTES);
        let parse = |bytes: Vec<u8>| {
            let rest = &mut &bytes[..];
            let checksum = take_chunk(rest)?.1.strip_prefix(&LAST_BLOCK)?.to_vec();
            let preview = take_chunk(rest).filter(|(kind, _)| kind == PREVIEW_CHUNK)?.1.to_vec();
            (take_chunk(rest)?.0 == b"IEND" && rest.is_empty()).then_some(Trailer { checksum, preview })
        };
        file::read_at(&self.file, offset, length).ok().and_then(parse).ok_or_else(|| self.damaged())
    }

    fn offset(&self, row: u32) -> u64 {
        self.start + u64::from(row) * layout::row_stride(self.shape) as u64
    }

    /// `rows` in runs short enough to stay in the cache between being read and being checked.
    fn row_layouts<'a>(
        &'a self,
        rows: Range<u32>,
        pattern: &'a [(usize, usize)],
    ) -> impl Iterator<Item = RowLayout<'a>> {
        const AT_ONCE: usize = 200_000;
        let count = AT_ONCE.div_ceil(layout::row_stride(self.shape));
        rows.clone().step_by(count).map(move |top| {
            let repeats = count.min((rows.end - top) as usize);
            RowLayout { file: &self.file, offset: self.offset(top), pattern, repeats }
        })
    }

    fn read_samples<T: Sample>(&self, rows: Range<u32>) -> Result<Picture> {
        let shape = self.shape.sized(self.shape.width, rows.len() as u32);
        let mut samples = Vec::<T>::with_capacity(shape.pixels() * shape.channels());
        for row_layout in self.row_layouts(rows, &layout::row_pattern(shape)) {
            let start = samples.len();
            let framing = row_layout.read(&mut samples).ok();
            let added: &mut [u8] = bytemuck::cast_slice_mut(&mut samples[start..]);
            let mut expected = Vec::new();
            for row in added.chunks_mut(shape.row_bytes()) {
                layout::put_framing(&mut expected, shape, row);
                layout::swap_byte_order(shape, row);
            }
            if framing != Some(expected) {
                return Err(self.damaged());
            }
        }
        Ok(Picture::from_samples(shape, samples))
    }

    /// The fraction of a second that marks this frame's modification time. Any write to the file
    /// replaces it, so a frame that still has it need not be read to be trusted. One that has lost
    /// it, if only by being copied, is checked row by row.
    fn mark(&self) -> u32 {
        // Some file systems count in hundreds of nanoseconds.
        (crc32fast::hash(self.key.as_bytes()) % 9_999_999 + 1) * 100
    }

    fn is_stamped(&self) -> bool {
        self.modified()
            .and_then(|time| time.duration_since(UNIX_EPOCH).ok())
            .is_some_and(|time| time.subsec_nanos() == self.mark())
    }

    fn stamp(&self) {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        // An unstamped frame is only slower to open.
        let _ =
            self.file.set_modified(UNIX_EPOCH + Duration::new(now.as_secs().saturating_sub(1), self.mark()));
    }

    fn damaged(&self) -> Error {
        let _ = self.file.set_modified(UNIX_EPOCH);
        Error::new(Code::FrameDamaged, "One of the session's cached frames is damaged.")
            .suggest("To rebuild it", Suggestion::command("show"))
    }
}

impl Rows for Frame {
    fn shape(&self) -> Shape {
        self.shape
    }

    fn read(&self, rows: Range<u32>) -> Result<Picture> {
        if self.shape.is_16_bit { self.read_samples::<u16>(rows) } else { self.read_samples::<u8>(rows) }
    }

    fn is_seekable(&self) -> bool {
        true
    }
}
