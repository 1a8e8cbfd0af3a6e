//! The entry points that `fuzz/` calls. Each takes any bytes, and panics only on a fault of ours.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use crate::codecs::metadata::{Metadata, Policy, Target};
use crate::codecs::{Format, jpeg, read};
use crate::error::{Error, Result};
use crate::limits::PixelLimit;
use crate::ops::{self, Call, Line, Script};
use crate::pixels::turn::Turn;
use crate::pixels::{Colour, Picture, Rows, Shape, Space, gather};
use crate::region::Region;
use crate::render::{Canvas, Plan};
use crate::scene::{Host, MemoryStore, Outside, Scene};
use crate::session::{Frame, Record};
use crate::values::{Area, Length, Point};
use crate::{magick, recipe, shell};

const SMALL: Shape = Shape { width: 9, height: 6, alpha: true, deep: false };
const LIMIT: PixelLimit = PixelLimit(20_000);

/// The entry point of this name.
pub fn target(name: &str) -> Option<fn(&[u8])> {
    Some(match name {
        "values" => |bytes| values(&String::from_utf8_lossy(bytes)),
        "words" => |bytes| words(&String::from_utf8_lossy(bytes)),
        "render" => |bytes| step(&String::from_utf8_lossy(bytes)).iter().for_each(|step| render(step, &[])),
        "raw" => |bytes| raw(&String::from_utf8_lossy(bytes)),
        "cube" => |bytes| render(&Script::of(vec![Call::new("lut", "look.cube")]), bytes),
        "recipe" => |bytes| read_recipe(bytes).iter().for_each(|steps| check_recipe(steps)),
        "session" => session,
        "frame" => frame,
        "metadata" => metadata,
        "jpeg" | "tiff" | "heif" => picture,
        _ => return None,
    })
}

/// Input may be refused, but never with an internal error.
fn accepted<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| assert_ne!(error.code, Error::internal("").code, "{error:?}")).ok()
}

/// A value prints as text that reads back, and what it names lies on the picture.
fn values(text: &str) {
    if let Some(length) = Length::parse(text) {
        assert_eq!(Length::parse(&length.to_string()), Some(length));
    }
    if let Some(point) = Point::parse(text) {
        assert_eq!(Point::parse(&point.to_string()), Some(point));
        assert!(accepted(point.pixel(SMALL)).is_none_or(|(x, y)| x < SMALL.width && y < SMALL.height));
    }
    if let Some(area) = Area::parse(text) {
        assert_eq!(Area::parse(&area.to_string()), Some(area));
        assert!(area.clipped(SMALL).is_none_or(|rect| rect.intersect(SMALL.bounds()) == Some(rect)));
    }
    if let Some(Colour(channels)) = accepted(text.parse()) {
        assert!(channels.iter().all(|value| (0.0..=1.0).contains(value)), "{channels:?}");
    }
    accepted(text.parse::<Region>());
}

fn parse(words: Vec<String>) -> Result<Script> {
    let words: Vec<OsString> = words.into_iter().map(Into::into).collect();
    Ok(ops::parse(&words, &Line::edit())?.script)
}

fn step(text: &str) -> Option<Script> {
    accepted(parse(shell::split(text)?)).filter(|script| !script.calls.is_empty())
}

/// The words that history prints for a step give that step again.
fn words(text: &str) {
    if let Some(script) = step(text) {
        assert_eq!(parse(script.words()).unwrap(), script);
        script.placement();
    }
}

fn read_recipe(bytes: &[u8]) -> Option<Vec<Script>> {
    accepted(recipe::read(bytes, &mut |path| Ok(path.into())))
}

fn check_recipe(steps: &[Script]) {
    assert_eq!(read_recipe(recipe::write(steps).as_bytes()).as_deref(), Some(steps));
}

fn raw(text: &str) {
    if let Some(options) = accepted(magick::Options::parse(text)) {
        options.notices();
        options.name_a_place();
    }
}

/// A machine on which every file holds these bytes, and nothing outside can be reached.
struct Sealed<'a>(&'a [u8]);

impl Host for Sealed<'_> {
    fn read_file(&self, _: &str, _: u64) -> Result<Vec<u8>> {
        Ok(self.0.to_vec())
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }

    fn permit(&self, _: Outside) -> Result<()> {
        Err(Error::consent("Nothing outside may be reached."))
    }

    fn models_folder(&self) -> PathBuf {
        PathBuf::new()
    }

    fn pixel_limit(&self) -> PixelLimit {
        LIMIT
    }
}

/// Values that pass the parser can also be used.
fn render(script: &Script, file: &[u8]) {
    let (host, store) = (Sealed(file), MemoryStore::default());
    let ramp = Picture::from_fn(SMALL, |x, y| [x as f32 / 8.0, y as f32 / 5.0, 0.5, 1.0]);
    let mut canvas = Canvas::new(ramp.into_source());
    if accepted(canvas.perform(script, &Scene::new(Space::default(), &host, &store))).is_some() {
        accepted(gather(&canvas.picture()));
    }
}

/// A record can be described and planned from, and is the same history once written again.
fn session(bytes: &[u8]) {
    let Some(record) = accepted(Record::parse(bytes)).flatten() else { return };
    let history = &record.history;
    for (position, change) in history.changes.iter().enumerate() {
        change.describe();
        let steps = history.steps_at(position + 1);
        if let Some(plan) = accepted(Plan::new("", steps.iter().map(|step| &step.resolved))) {
            assert_eq!(plan.after(steps.len()), plan.end());
            assert!(plan.starts_for(plan.end()).all(|start| !plan.units(start, plan.end()).is_empty()));
        }
    }
    let again = Record::parse(&serde_json::to_vec(&record).unwrap()).unwrap().unwrap();
    assert_eq!(again.history.fingerprint(), history.fingerprint());
}

/// A frame that opens can be read to its end.
fn frame(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, with_checksums(bytes)).unwrap();
    if let Some(frame) = Frame::open(file.path()) {
        assert_eq!(frame.read(0..frame.shape().height).unwrap().shape(), frame.shape());
    }
}

/// Corrects the checksum of each PNG chunk, which no mutation would otherwise get past.
fn with_checksums(png: &[u8]) -> Vec<u8> {
    let (mut png, mut start) = (png.to_vec(), 8);
    while let Some(&length) = png.get(start..).and_then(<[u8]>::first_chunk) {
        let end = start + 8 + u32::from_be_bytes(length) as usize;
        let Some((body, sum)) = png.get_mut(start + 4..end + 4).and_then(<[u8]>::split_last_chunk_mut) else {
            break;
        };
        *sum = crc32fast::hash(body).to_be_bytes();
        start = end + 4;
    }
    png
}

/// Cleaned metadata fits, is upright, and has no location unless that was asked for.
fn metadata(bytes: &[u8]) {
    let block = || Some(bytes.to_vec());
    let source = Metadata { exif: block(), xmp: block(), iptc: block(), dpi: None };
    source.camera();
    for (policy, block_bytes) in [(Policy::NoGps, 65_000), (Policy::Keep, 400)] {
        let target = Target { policy, width: 9, height: 6, srgb: true, dpi: source.exif_dpi(), block_bytes };
        let cleaned = source.cleaned(&target, &mut Vec::new());
        assert!(policy == Policy::Keep || !cleaned.has_location());
        assert_eq!(cleaned.orientation(), Turn::NONE);
        let blocks = [cleaned.exif, cleaned.xmp, cleaned.iptc];
        assert!(blocks.iter().flatten().all(|block| block.len() <= block_bytes));
    }
}

/// A picture has the size that its header gave. A JPEG is also streamed, shrunk and turned.
fn picture(bytes: &[u8]) {
    let (bytes, whole) = (Arc::new(bytes.to_vec()), read::Options { limit: LIMIT, ..Default::default() });
    let decode = |options| {
        let decoded = accepted(read::decode(&bytes, &options))?;
        Some((accepted(gather(&decoded.pixels))?, decoded.info))
    };
    let Some((picture, info)) = decode(whole) else { return };
    assert_eq!((picture.width(), picture.height()), (info.width, info.height));
    if info.format == Format::Jpeg {
        let (shrink, choice) = (|side: u32| side.div_ceil(1 << (bytes.len() % 5)), bytes.len() as u32 % 8);
        let shrink_to = Some((shrink(info.width), shrink(info.height)));
        decode(read::Options { once: true, shrink_to, ..whole });
        accepted(jpeg::transform(&bytes, Turn::from_exif(choice + 1), None, &Metadata::default()));
    }
}
