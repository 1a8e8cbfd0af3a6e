//! Region expressions, and the rules that find words and secrets in what was read.

use super::accepted;
use super::steps::Sealed;
use crate::host::{MemoryStore, OpContext};
use crate::pixels::{Mask, Picture, Shape, Space};
use crate::region::locate::Facts;
use crate::region::{Flag, Region, SecretKind, Stored, secrets_in, words_in};

const CANVAS: Shape = Shape { width: 16, height: 12, alpha: true, is_16_bit: false };

/// The first line is a term, and each further one a flag's name and its value.
fn expression(text: &str) -> Option<Region> {
    let mut lines = text.lines();
    let mut region: Region = accepted(lines.next()?.parse())?;
    for line in lines {
        let (name, value) = line.split_once(' ').unwrap_or((line, ""));
        accepted(region.push(Flag::named(name)?, value))?;
    }
    Some(region)
}

/// An expression, then a NUL and a byte for each pixel. It reads back from a session, selects the same on a
/// replay, and its parts hold only what it selects.
pub fn region(bytes: &[u8]) {
    let (text, levels) = bytes.split_at(memchr::memchr(0, bytes).unwrap_or(bytes.len()));
    let Some(region) = expression(&String::from_utf8_lossy(text)) else { return };
    assert_eq!(serde_json::from_str::<Region>(&serde_json::to_string(&region).unwrap()).unwrap(), region);
    assert_eq!(
        region.with_files_renamed(&mut |path| Ok(path.into())).unwrap().placement(),
        region.placement()
    );
    if region.uses_model() {
        return;
    }
    let picture = Picture::from_fn(CANVAS, |x, y| {
        let level =
            levels.get((y * CANVAS.width + x) as usize).map_or(1.0, |&level| f32::from(level) / 255.0);
        [level, level, 0.5, if level == 0.0 { 0.0 } else { 1.0 }]
    });
    let source = picture.clone().into_source();
    let store = MemoryStore::default();
    let host = Sealed(include_bytes!("../../tests/fixtures/formats/card.jpg"));
    let context = OpContext::new(Space::SRGB, &host, &store);
    let mut stored = Stored::default();
    let mut select = || accepted(region.select(&mut stored, &source, &context)).flatten();
    let Some(selection) = select() else { return };
    let mask: &Mask = &selection.mask;
    assert_eq!(select().unwrap().mask.weights, mask.weights);
    for part in selection.parts().unwrap() {
        assert_eq!(part.bounds.intersect(selection.bounds), Some(part.bounds));
        assert!(Facts::of(part, mask, &picture).centre.iter().all(|at| at.is_finite()));
    }
    selection.feathered(f64::from(bytes.len() as u8 % 8));
}

/// Whatever is found lies within the text. Its first line is also looked for as words.
pub fn secrets(text: &str) {
    let characters: Vec<char> = text.chars().collect();
    let wanted = text.lines().next().filter(|line| !line.trim().is_empty());
    let words = wanted.into_iter().flat_map(|wanted| words_in(wanted, &characters));
    let secrets = secrets_in(&characters, &SecretKind::ALL).into_iter().map(|(_, range)| range);
    assert!(secrets.chain(words).all(|range| range.start < range.end && range.end <= characters.len()));
}
