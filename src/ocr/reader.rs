//! Reads a whole picture, from a small copy for large text down to its own pixels for small text.

use std::cmp::Reverse;
use std::sync::Arc;

use super::band::Band;
use super::detect::detect;
use super::order::reading_order;
use super::page::{Line, Page};
use super::pyramid::Pyramid;
use super::recognise::Recogniser;
use super::search_area::SearchArea;
use crate::base::error::Result;
use crate::base::progress::Monitor;
use crate::external::models::TextModels;
use crate::pixels::Picture;

/// A line whose core is thinner than the first, in pixels, is outlined better on a finer level; one
/// that is thicker than the second is not.
const MIN_CORE: f32 = 8.0;
const AMPLE_CORE: f32 = 18.0;
/// A line that is read with less confidence than this is looked for again on a finer level.
const SETTLED: f32 = 0.9;
/// What is read with less confidence than this is taken for a pattern, an icon or another script.
const MIN_CONFIDENCE: f32 = 0.6;
/// A level with more pixels to search than this is searched only where the level before glimpsed text.
const MAX_PHOTO_PIXELS: u64 = 2_200_000;
const MAX_FLAT_PIXELS: u64 = 8_500_000;

pub fn read(models: &TextModels, picture: Arc<Picture>, monitor: &Monitor) -> Result<Page> {
    let pyramid = Pyramid::of(picture)?;
    let mut lines: Vec<Line> = Vec::new();
    // Boxes from the level before that are too small or too unclear to rely on.
    let mut glimpsed: Vec<Band> = Vec::new();
    for (level, picture) in pyramid.levels.iter().enumerate().rev() {
        let scale = 0.5_f32.powi(level as i32);
        let known: Vec<_> =
            lines.iter().flat_map(Line::words).map(|word| word.outline.scaled(scale)).collect();
        let mut area = SearchArea::of(picture);
        area.exclude(known.iter().map(|word| word.grown(word.height / 3.0, 4.0)));
        let is_coarsest = level + 1 == pyramid.levels.len();
        let budget = if area.is_flat_art() { MAX_FLAT_PIXELS } else { MAX_PHOTO_PIXELS };
        if !is_coarsest && area.pixels() > budget {
            let surroundings =
                |Band { rect, .. }: &Band| rect.grown(2.0 * rect.height, rect.height).scaled(scale);
            area.restrict(glimpsed.iter().map(surroundings));
        }
        let detections = detect(&models.detector, picture, &area.blocks(), &known, monitor)?;
        // Each frame that can be read now, and whether a finer level could do no better.
        let mut ready: Vec<(Band, bool)> = Vec::new();
        let mut small = Vec::new();
        for found in detections {
            let frame = found.frame.scaled(1.0 / scale);
            if lines.iter().any(|line| is_scrap_of(line, frame)) {
                continue;
            }
            glimpsed
                .retain(|old| !old.rect.contains(frame.rect.centre) && !frame.rect.contains(old.rect.centre));
            if level == 0 || found.core >= MIN_CORE {
                ready.push((frame, level == 0 || found.core >= AMPLE_CORE));
            } else {
                small.push(frame);
            }
        }
        glimpsed.extend(small);
        if level == 0 {
            glimpsed.retain(|old| !lines.iter().any(|line| line.frame.rect.contains(old.rect.centre)));
            ready.extend(glimpsed.drain(..).map(|frame| (frame, true)));
        }
        // The longest first, so that no thread is left with a long one at the end.
        ready.sort_by_key(|(frame, _)| Reverse((frame.rect.width / frame.rect.height) as u32));
        let read = models.recogniser.map(&ready, |runner, &(frame, _)| {
            monitor.check()?;
            Recogniser { runner, alphabet: &models.alphabet, pyramid: &pyramid }.read(frame)
        })?;
        for ((frame, is_final), line) in ready.into_iter().zip(read) {
            // Texture passes for one or two characters easily.
            let needed =
                |line: &Line| if is_final && line.glyphs.len() > 2 { MIN_CONFIDENCE } else { SETTLED };
            match line.filter(|line| line.confidence >= needed(line)) {
                Some(line) => lines.push(line),
                None if is_final => {}
                None => glimpsed.push(frame),
            }
        }
    }
    Ok(Page { lines: reading_order(lines) })
}

/// Whether `frame` holds only the tips of letters that stick out of `line`, which was read on a coarser level.
fn is_scrap_of(line: &Line, frame: Band) -> bool {
    frame.rect.width < 3.0 * line.frame.rect.height && line.frame.rect.contains(frame.rect.centre)
}
