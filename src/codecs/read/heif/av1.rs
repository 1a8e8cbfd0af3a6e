//! AV1 pictures, decoded by `rav1d`, which offers only dav1d's C interface.

#![allow(unsafe_code, reason = "calls into a decoder or encoder with a C interface")]

use std::mem::MaybeUninit;
use std::ptr::NonNull;

use rav1d::include::dav1d::data::Dav1dData;
use rav1d::include::dav1d::dav1d::{Dav1dContext, Dav1dLogger, Dav1dSettings};
use rav1d::include::dav1d::headers::{
    DAV1D_PIXEL_LAYOUT_I400, DAV1D_PIXEL_LAYOUT_I420, DAV1D_PIXEL_LAYOUT_I444,
};
use rav1d::include::dav1d::picture::Dav1dPicture;
use rav1d::src::lib as dav1d;

use super::containment::contained;
use super::planes::{Planes, SamplePlane, Signal};
use crate::base::error::Result;
use crate::codecs::Format;
use crate::codecs::decoder::damaged;

pub fn signal(data: &[u8]) -> Option<Signal> {
    let data = data.to_vec();
    contained(0, move || sequence_header(&data))?
}

fn sequence_header(data: &[u8]) -> Option<Signal> {
    let mut header = MaybeUninit::uninit();
    // SAFETY: `data` is only read, and `header` is only read once the call has filled it.
    let header = unsafe {
        let start = NonNull::new(data.first().map(|_| data.as_ptr().cast_mut())?);
        let status = dav1d::dav1d_parse_sequence_header(NonNull::new(header.as_mut_ptr()), start, data.len());
        (status.0 == 0).then(|| header.assume_init())?
    };
    let [primaries, transfer, matrix] = [header.pri, header.trc, header.mtrx].map(|code| code as u16);
    Some(Signal { primaries, transfer, matrix, full_range: header.color_range != 0 })
}

/// Keeps the earlier frames that the later ones of a sequence refer to.
pub struct Decoder {
    /// None before the first picture, and after a failure.
    context: Option<Context>,
    limit: u64,
}

impl Decoder {
    /// A decoder for pictures of at most `limit` pixels.
    pub fn new(limit: u64) -> Self {
        Self { context: None, limit }
    }

    pub fn decode(&mut self, data: &[u8]) -> Result<Planes> {
        let context = self.context.take();
        let limit = self.limit;
        let data = data.to_vec();
        let outcome = contained(limit, move || {
            let mut context = context.or_else(|| Context::open(limit))?;
            Some((context.picture(&data)?, context))
        });
        let (planes, context) =
            outcome.flatten().ok_or_else(|| damaged(Format::Avif, "its picture cannot be decoded"))?;
        self.context = Some(context);
        Ok(planes)
    }
}

struct Context(Option<Dav1dContext>);

// SAFETY: this is a counted pointer to state that rav1d shares among its own threads.
unsafe impl Send for Context {}

impl Context {
    fn open(limit: u64) -> Option<Self> {
        let mut settings = MaybeUninit::<Dav1dSettings>::uninit();
        let mut context = Self(None);
        // SAFETY: the call fills all of `settings`.
        let mut settings = unsafe {
            dav1d::dav1d_default_settings(NonNull::from(&mut settings).cast());
            settings.assume_init()
        };
        // With room for only one frame, rav1d 1.1 panics when a frame is damaged.
        // Room for two needs two threads.
        settings.max_frame_delay = 2;
        settings.n_threads =
            if limit < 1_000_000 { 2 } else { rayon::current_num_threads().clamp(2, 16) as i32 };
        settings.all_layers = 0;
        settings.frame_size_limit = limit.try_into().unwrap_or(u32::MAX);
        // SAFETY: with no callback nothing is logged; the default writes to standard error.
        settings.logger = unsafe { Dav1dLogger::new(None, None) };
        // SAFETY: both pointers are to live values of the right types.
        let status = unsafe {
            dav1d::dav1d_open(Some(NonNull::from(&mut context.0)), Some(NonNull::from(&mut settings)))
        };
        (status.0 == 0).then_some(context)
    }

    fn picture(&mut self, data: &[u8]) -> Option<Planes> {
        let mut input = Dav1dData::default();
        let mut picture = Dav1dPicture::default();
        // SAFETY: the decoder is open, the new buffer holds `data.len()` bytes, the picture is read only
        // after it was delivered, and both are released once.
        unsafe {
            let buffer = NonNull::new(dav1d::dav1d_data_create(Some(NonNull::from(&mut input)), data.len()))?;
            buffer.as_ptr().copy_from_nonoverlapping(data.as_ptr(), data.len());
            let delivered = dav1d::dav1d_send_data(self.0, Some(NonNull::from(&mut input))).0 == 0
                // Only a second request waits for the frame.
                && (0..2).any(|_| dav1d::dav1d_get_picture(self.0, Some(NonNull::from(&mut picture))).0 == 0);
            let planes = if delivered { copy_planes(&picture) } else { None };
            dav1d::dav1d_picture_unref(Some(NonNull::from(&mut picture)));
            dav1d::dav1d_data_unref(Some(NonNull::from(&mut input)));
            planes
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: the context is open or none, and is not used again.
        unsafe { dav1d::dav1d_close(Some(NonNull::from(&mut self.0))) }
    }
}

/// # Safety
/// `picture` must have come from the decoder and not have been released.
unsafe fn copy_planes(picture: &Dav1dPicture) -> Option<Planes> {
    let width = picture.p.w as u32;
    let height = picture.p.h as u32;
    let bits = picture.p.bpc as u32;
    let halved = [picture.p.layout != DAV1D_PIXEL_LAYOUT_I444, picture.p.layout == DAV1D_PIXEL_LAYOUT_I420];
    let plane = |index: usize| {
        let side = |length: u32, halved: bool| length.div_ceil(1 + u32::from(halved && index > 0)) as usize;
        let start = picture.data[index]?;
        let stride = side(width, halved[0]);
        let rows = side(height, halved[1]);
        let mut values = Vec::with_capacity(stride * rows);
        for y in 0..rows {
            // SAFETY: each of the plane's rows holds `stride` samples: bytes at 8 bits, otherwise aligned words.
            unsafe {
                let row = start.as_ptr().byte_offset(y as isize * picture.stride[index.min(1)]);
                if bits > 8 {
                    values.extend(std::slice::from_raw_parts(row.cast::<u16>(), stride));
                } else {
                    values.extend(
                        std::slice::from_raw_parts(row.cast::<u8>(), stride).iter().map(|&v| u16::from(v)),
                    );
                }
            }
        }
        Some(SamplePlane { values, stride })
    };
    let chroma =
        if picture.p.layout == DAV1D_PIXEL_LAYOUT_I400 { None } else { Some([plane(1)?, plane(2)?]) };
    Some(Planes { width, height, bits, luma: plane(0)?, chroma, halved })
}
