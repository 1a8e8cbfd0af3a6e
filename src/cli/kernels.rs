//! Runs operations on a picture in memory, with no file in the way, for `benches/throughput`.

use std::ffi::OsString;
use std::time::{Duration, Instant};

use crate::base::error::Result;
use crate::host::{MemoryStore, OpContext};
use crate::pixels::{Picture, Shape, Space, map_strips, strip_rows};
use crate::render::Canvas;
use crate::session::Workspace;
use crate::step;

/// The least time, out of `rounds`, that `words` take to compute every strip of 8-bit RGB `samples`.
pub fn time_kernel(
    words: &[OsString],
    width: u32,
    samples: Vec<u8>,
    rounds: u32,
) -> Result<Duration, String> {
    let source =
        Picture::from_samples(Shape::rgb8(width, (samples.len() / 3) as u32 / width), samples).into_source();
    let once = |_| -> Result<Duration> {
        let spec = step::parse(words)?.spec;
        let context = Workspace::new()?;
        let store = MemoryStore::default();
        let start = Instant::now();
        let mut canvas = Canvas::new(source.clone());
        canvas.perform(&spec, &OpContext::new(Space::SRGB, &context, &store))?;
        let result = canvas.picture();
        map_strips(result.shape().height, strip_rows(result.as_ref(), 1), |rows| {
            result.read(rows).map(drop)
        })?;
        Ok(start.elapsed())
    };
    (0..rounds)
        .map(once)
        .try_fold(Duration::MAX, |least, time| Ok(least.min(time.map_err(|error| error.to_string())?)))
}
