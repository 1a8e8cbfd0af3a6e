//! Moves rows between a file, where framing lies among their samples, and memory, where it does not.
//!
//! Linux interleaves the two as it copies, which saves a whole pass over the pixels each way.

#![allow(unsafe_code, reason = "system calls")]

use std::fs::File;
use std::io;
use std::ops::Range;

use bytemuck::Pod;

use super::file;

/// A stretch of a file that repeats `pattern`: so many bytes of framing, then so many of samples.
pub struct RowLayout<'a> {
    pub file: &'a File,
    pub offset: u64,
    pub pattern: &'a [(usize, usize)],
    pub repeats: usize,
}

impl RowLayout<'_> {
    /// Appends the samples to `samples`, and returns the framing.
    pub fn read<T: Pod>(&self, samples: &mut Vec<T>) -> io::Result<Vec<u8>> {
        #[cfg(target_os = "linux")]
        if let Some(framing) = self.read_directly(samples) {
            return Ok(framing);
        }
        self.read_by_copy(samples)
    }

    pub fn write(&self, framing: &[u8], samples: &[u8]) -> io::Result<()> {
        assert_eq!((framing.len(), samples.len()), self.lengths());
        // A write that fails or falls short is tried again in the plain way, which tells why.
        #[cfg(target_os = "linux")]
        // SAFETY: the buffers have the lengths that are needed, and pwritev only reads them.
        if unsafe { self.transfer(libc::pwritev, framing.as_ptr().cast_mut(), samples.as_ptr().cast_mut()) } {
            return Ok(());
        }
        self.write_by_copy(framing, samples)
    }

    /// The bytes of framing and of samples in all.
    fn lengths(&self) -> (usize, usize) {
        let sums = self.pattern.iter().fold((0, 0), |sums, piece| (sums.0 + piece.0, sums.1 + piece.1));
        (sums.0 * self.repeats, sums.1 * self.repeats)
    }

    /// In the file's order, where each piece lies within all the framing and within all the samples.
    fn pieces(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        let lengths = self.pattern.iter().cycle().take(self.pattern.len() * self.repeats);
        lengths.scan((0..0, 0..0), |last, &(framing, samples)| {
            *last = (last.0.end..last.0.end + framing, last.1.end..last.1.end + samples);
            Some(last.clone())
        })
    }

    fn read_by_copy<T: Pod>(&self, samples: &mut Vec<T>) -> io::Result<Vec<u8>> {
        let mut framing = Vec::new();
        let lengths = self.lengths();
        let bytes = file::read_at(self.file, self.offset, lengths.0 + lengths.1)?;
        let start = samples.len();
        samples.resize(start + lengths.1 / size_of::<T>(), T::zeroed());
        let added: &mut [u8] = bytemuck::cast_slice_mut(&mut samples[start..]);
        for (frame, sample) in self.pieces() {
            framing.extend_from_slice(&bytes[frame.start + sample.start..][..frame.len()]);
            added[sample.clone()].copy_from_slice(&bytes[frame.end + sample.start..][..sample.len()]);
        }
        Ok(framing)
    }

    fn write_by_copy(&self, framing: &[u8], samples: &[u8]) -> io::Result<()> {
        let parts: Vec<&[u8]> =
            self.pieces().flat_map(|(frame, sample)| [&framing[frame], &samples[sample]]).collect();
        file::write_at(self.file, self.offset, &parts.concat())
    }
}

#[cfg(target_os = "linux")]
impl RowLayout<'_> {
    fn read_directly<T: Pod>(&self, samples: &mut Vec<T>) -> Option<Vec<u8>> {
        let (framing_length, length) = self.lengths();
        let mut framing = vec![0; framing_length];
        samples.reserve(length.div_ceil(size_of::<T>()));
        // SAFETY: both buffers have the room, and the samples count only once all have been read.
        unsafe {
            let end = samples.spare_capacity_mut().as_mut_ptr().cast();
            self.transfer(libc::preadv, framing.as_mut_ptr(), end)
                .then(|| samples.set_len(samples.len() + length / size_of::<T>()))?;
        }
        Some(framing)
    }

    /// Whether `call`, which is `preadv` or `pwritev`, moved every byte.
    ///
    /// # Safety
    /// `framing` and `samples` must be valid for what `call` does, over [`Self::lengths`].
    unsafe fn transfer(
        &self,
        call: unsafe extern "C" fn(libc::c_int, *const libc::iovec, libc::c_int, libc::off_t) -> isize,
        framing: *mut u8,
        samples: *mut u8,
    ) -> bool {
        use std::os::fd::AsRawFd;

        let vector = |(base, range): (*mut u8, Range<usize>)| libc::iovec {
            iov_base: base.wrapping_add(range.start).cast(),
            iov_len: range.len(),
        };
        let parts = self.pieces().flat_map(|(frame, sample)| [(framing, frame), (samples, sample)]);
        let vectors: Vec<libc::iovec> = parts.filter(|part| !part.1.is_empty()).map(vector).collect();
        let mut offset = self.offset;
        vectors.chunks(libc::UIO_MAXIOV as usize).all(|vectors| {
            let Ok(start) = libc::off_t::try_from(offset) else { return false };
            let length: usize = vectors.iter().map(|vector| vector.iov_len).sum();
            offset += length as u64;
            // SAFETY: every vector lies within the buffers that the caller vouches for.
            unsafe {
                call(self.file.as_raw_fd(), vectors.as_ptr(), vectors.len() as libc::c_int, start)
                    == length as isize
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_writing_is_read_back_by_the_other() {
        let file = tempfile::tempfile().unwrap();
        // More pieces than one system call takes.
        let row_layout =
            RowLayout { file: &file, offset: 7, pattern: &[(3, 10), (2, 4), (1, 0)], repeats: 500 };
        let mut random = fastrand::Rng::with_seed(4);
        for direct in [true, false] {
            let [framing, samples] =
                [3000, 7000].map(|count| (0..count).map(|_| random.u8(..)).collect::<Vec<_>>());
            if direct {
                row_layout.write(&framing, &samples)
            } else {
                row_layout.write_by_copy(&framing, &samples)
            }
            .unwrap();
            let mut found = vec![9_u8];
            let found_framing =
                if direct { row_layout.read_by_copy(&mut found) } else { row_layout.read(&mut found) };
            assert_eq!((found_framing.unwrap(), &found[1..]), (framing, &samples[..]));
        }
        assert!(RowLayout { repeats: 501, ..row_layout }.read(&mut Vec::<u8>::new()).is_err());
    }
}
