//! Reads one line with a CTC network, which names a character or a blank for every eight columns.

use super::RotatedRect;
use super::band::Band;
use super::ink::Ink;
use super::page::{Glyph, Line};
use super::pyramid::Pyramid;
use crate::base::error::{Error, Result};
use crate::base::shell::is_unprintable;
use crate::external::models::{Grid, Runner};

/// The height of the network's input, and the columns of it that one step of the output covers.
const HEIGHT: usize = 48;
const STEP: usize = 8;
/// A longer line is read in overlapping windows of this many steps, which bounds the memory.
const WINDOW: usize = 200;
const OVERLAP: usize = 24;
/// The margin around a detected box, as a share of its height.
const PADDING: f32 = 0.15;
/// The share of the input's height that a line's ink is scaled to.
const INK_SHARE: f32 = 0.62;
/// The blank that is left at each end, as a share of that height.
const END_MARGIN: f32 = 0.15;
/// Time goes by the width of the input, and most text reads as well at this share of its natural width.
const SQUEEZE: f32 = 0.96;
/// With fewer steps than this for each character, narrow letters get lost.
const MIN_STEPS_EACH: f32 = 1.35;
/// A line that is crowded, or read with less than this confidence, is read again as it was detected.
const CLEAR: f32 = 0.93;
/// Below this confidence a box is no text in this direction, unless it is this many times as long as high.
const HOPELESS: f32 = 0.6;
const LONG: f32 = 5.0;
const MIN_STEPS: f32 = 4.0;
/// A space is taken from the first probability, or from the second where the ink has a gap of the
/// third share of the line's height. The network often misses the space in a gap of the fourth.
const SURE_SPACE: f32 = 0.5;
const POSSIBLE_SPACE: f32 = 0.1;
const WORD_GAP: f32 = 0.25;
const WIDE_GAP: f32 = 1.0;
/// Below this confidence, a line is also tried in the other directions that it could run in.
const DOUBTFUL: f32 = 0.8;

/// What the network makes of eight columns.
#[derive(Clone, Copy)]
struct Step {
    /// None for the blank that parts characters.
    character: Option<char>,
    probability: f32,
    space_probability: f32,
}

/// A character that is not a space, and the steps that name it.
struct Peak {
    character: char,
    probability: f32,
    first: usize,
    last: usize,
    /// How probable a space is between the character before and this one.
    space_before: f32,
}

pub struct Recogniser<'a> {
    pub runner: &'a Runner<'a>,
    /// The network's classes after the blank. The last is the space.
    pub alphabet: &'a [char],
    pub pyramid: &'a Pyramid,
}

impl Recogniser<'_> {
    /// The line in `frame`, in whichever direction it reads best; none if it holds no characters.
    pub fn read(&self, frame: Band) -> Result<Option<Line>> {
        let is_tall = frame.rect.height > 1.5 * frame.rect.width;
        let turns: &[i8] = if is_tall { &[0, 1, -1] } else { &[0, 2] };
        let mut best: Option<Line> = None;
        // Counting the characters keeps a vertical word from being taken for one tall letter.
        let score = |line: &Line| line.confidence + if is_tall && line.glyphs.len() > 2 { 0.2 } else { 0.0 };
        for &quarters in turns {
            let Some(line) = self.read_as_it_lies(frame.turned(quarters))? else { continue };
            if best.as_ref().is_none_or(|best| score(&line) > score(best) + 0.1) {
                best = Some(line);
            }
            if !is_tall && best.as_ref().is_some_and(|best| best.confidence >= DOUBTFUL) {
                break;
            }
        }
        Ok(best)
    }

    fn read_as_it_lies(&self, detected: Band) -> Result<Option<Line>> {
        let padding = PADDING * detected.rect.height;
        let fitted = self.fitted(detected.with_rect(detected.rect.grown(padding, padding)));
        let (line, steps) = self.read_frame(fitted, SQUEEZE)?;
        let is_sound = |line: &Line| {
            line.confidence >= CLEAR && steps as f32 >= MIN_STEPS_EACH * line.text.chars().count() as f32
        };
        let is_long = detected.rect.width > LONG * detected.rect.height;
        if line.as_ref().map_or(!is_long, |line| is_sound(line) || (!is_long && line.confidence < HOPELESS)) {
            return Ok(line);
        }
        let (wider, _) = self.read_frame(detected, 1.0)?;
        // The sum of the characters' probabilities, less a half for each, so that a guess gains nothing.
        let evidence = |line: &Line| (line.confidence - 0.5) * line.glyphs.len() as f32;
        Ok(line.into_iter().chain(wider).max_by(|a, b| evidence(a).total_cmp(&evidence(b))))
    }

    /// `frame` fitted to the ink in it, which the detector outlines only roughly.
    fn fitted(&self, frame: Band) -> Band {
        let strip = self.strip(frame, 0.5);
        let margin = (HEIGHT / 4).min(strip.width / 4);
        let ink = Ink::of(&strip, margin..strip.width - margin);
        let RotatedRect { width, height, .. } = frame.rect;
        let [top, bottom] =
            [ink.rows.start, ink.rows.end].map(|row| (row as f32 / HEIGHT as f32 - 0.5) * height);
        let fitted_height = (bottom - top) / INK_SHARE;
        // Ink that is far thinner or thicker than its box is a dash, or is mixed with the background.
        if !(0.45 * height..1.3 * height).contains(&fitted_height) {
            return frame;
        }
        // The same is cut from both ends, so that a bend keeps its middle.
        let spare = ink.blank_ends() as f32 / strip.width as f32 * width - END_MARGIN * fitted_height;
        let centre = frame.to_picture([0.0, top.midpoint(bottom)]);
        frame.with_rect(RotatedRect {
            centre,
            width: width - 2.0 * spare.max(0.0),
            height: fitted_height,
            ..frame.rect
        })
    }

    /// The line at `stretch` times its natural width, and how many steps that gave.
    fn read_frame(&self, frame: Band, stretch: f32) -> Result<(Option<Line>, usize)> {
        let strip = self.strip(frame, stretch);
        let peaks = decode(&self.steps(&strip)?);
        Ok(((!peaks.is_empty()).then(|| line(&peaks, &strip, frame)), strip.width / STEP))
    }

    fn strip(&self, frame: Band, stretch: f32) -> Grid<3> {
        let steps = stretch * frame.rect.width / frame.rect.height * (HEIGHT / STEP) as f32;
        self.pyramid.rectified(frame, steps.ceil().max(MIN_STEPS) as usize * STEP, HEIGHT)
    }

    fn steps(&self, strip: &Grid<3>) -> Result<Vec<Step>> {
        let count = strip.width / STEP;
        let length = count.saturating_sub(OVERLAP).div_ceil(count.div_ceil(WINDOW)) + OVERLAP;
        let mut steps: Vec<Step> = Vec::new();
        while steps.len() < count {
            let start = steps.len().saturating_sub(OVERLAP);
            let window = self.window(strip, start, length.min(count - start))?;
            // The windows join where they agree, as near the middle of their overlap as can be.
            let agrees =
                |at: usize| steps.get(start + at).is_some_and(|step| step.character == window[at].character);
            let joints = (1..OVERLAP).filter(|&at| agrees(at - 1) && agrees(at));
            let joint = joints.min_by_key(|at| at.abs_diff(OVERLAP / 2)).unwrap_or((steps.len() - start) / 2);
            steps.truncate(start + joint);
            steps.extend(&window[joint..]);
        }
        Ok(steps)
    }

    fn window(&self, strip: &Grid<3>, start: usize, count: usize) -> Result<Vec<Step>> {
        let rows = strip.values.chunks(strip.width).flat_map(|row| &row[start * STEP..][..count * STEP]);
        let values = rows.map(|&[red, green, blue]| [blue, green, red].map(|level| level / 127.5 - 1.0));
        let input = Grid { width: count * STEP, height: HEIGHT, values: values.collect() };
        let probabilities = self.runner.run(&input, 1)?.swap_remove(0);
        let classes = self.alphabet.len() + 1;
        if probabilities.len() != count * classes {
            return Err(Error::internal("the text model does not match its alphabet"));
        }
        let step = |row: &[f32]| {
            // Probabilities are not negative, so their bits sort as they do, and integers vectorise.
            let best = row.iter().map(|probability| probability.to_bits()).max().unwrap_or(0);
            let class = row.iter().position(|probability| probability.to_bits() == best).unwrap_or(0);
            let character = class.checked_sub(1).map(|index| self.alphabet[index]);
            Step { character, probability: row[class], space_probability: row[classes - 1] }
        };
        Ok(probabilities.chunks(classes).map(step).collect())
    }
}

/// Greedy CTC decoding: repeats are one character unless a blank parts them.
fn decode(steps: &[Step]) -> Vec<Peak> {
    let mut peaks: Vec<Peak> = Vec::new();
    let mut space_before = 0.0_f32;
    for (index, step) in steps.iter().enumerate() {
        let probability = step.probability;
        match (step.character, peaks.last_mut()) {
            (None, _) => space_before = space_before.max(step.space_probability),
            (Some(character), _) if character.is_whitespace() || is_unprintable(character) => {
                space_before = space_before.max(probability);
            }
            (Some(character), Some(peak)) if peak.character == character && peak.last + 1 == index => {
                peak.last = index;
                peak.probability = peak.probability.max(probability);
            }
            (Some(character), _) => {
                let space_before = std::mem::take(&mut space_before).max(step.space_probability);
                peaks.push(Peak { character, probability, first: index, last: index, space_before });
            }
        }
    }
    peaks
}

/// The text of `peaks`, which were read from `strip`, with the place of each in `frame`.
fn line(peaks: &[Peak], strip: &Grid<3>, frame: Band) -> Line {
    let centres: Vec<usize> = peaks.iter().map(|peak| (peak.first + peak.last + 1) * STEP / 2).collect();
    let ink =
        Ink::of(strip, centres[0].saturating_sub(STEP)..strip.width.min(centres[centres.len() - 1] + STEP));
    let boxes = ink.glyph_boxes(&centres, |index| peaks[index].space_before > POSSIBLE_SPACE);
    let column_width = frame.rect.width / strip.width as f32;
    let row_height = frame.rect.height / HEIGHT as f32;
    let to_frame = |x: u32, y: u32| {
        [x as f32 * column_width - frame.rect.width / 2.0, y as f32 * row_height - frame.rect.height / 2.0]
    };
    let confidence = peaks.iter().map(|peak| peak.probability).sum::<f32>() / peaks.len() as f32;
    let mut line = Line { text: String::new(), confidence, frame, glyphs: Vec::new() };
    for (index, (peak, rect)) in peaks.iter().zip(&boxes).enumerate() {
        if let Some(previous) = boxes[..index].last() {
            let gap = rect.x.saturating_sub(previous.right()) as f32 * column_width;
            let gap = gap / (ink.rows.len() as f32 * row_height);
            let needed = if gap > WORD_GAP { POSSIBLE_SPACE } else { SURE_SPACE };
            // Full-width punctuation leaves wide gaps of its own.
            let is_apart =
                gap > WIDE_GAP && peak.character.is_ascii() && peaks[index - 1].character.is_ascii();
            if peak.space_before > needed || is_apart {
                line.text.push(' ');
            }
        }
        line.glyphs.push(Glyph {
            offset: line.text.len(),
            top_left: to_frame(rect.x, rect.y),
            bottom_right: to_frame(rect.right(), rect.bottom()),
        });
        line.text.push(peak.character);
    }
    line
}
