//! Turns a patch into compressed indices, using the freedom that each pixel leaves to shorten the code.

use rayon::prelude::*;

use super::lzw::{self, Compressed};
use super::screen::{Patch, distance};
use crate::codecs::write::palette::{CLEAR, ExactPalette, Finder, Rgba};

/// A second colour will do if its squared error is at most this many times the best one's.
const LEEWAY: f32 = 1.5;
/// From this many pixels up, a patch is compressed in fewer ways, or in one if it is mostly new.
const LARGE_PATCH: usize = 50_000;

pub struct Indexing {
    pub compressed: Compressed,
    pub transparent: Option<u8>,
}

/// The ways in which one pixel may be written.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    Paint(u8),
    /// Two colours that are about as near.
    Either(u8, u8),
    /// The screen shows this colour, or one as good, so the pixel may be transparent.
    PaintOrKeep(u8),
    Keep,
}

/// `palette` has every wanted colour. None if the patch needs a transparent index, and none is free.
pub fn exact(patch: &Patch, palette: &ExactPalette) -> Option<Indexing> {
    compress(&choices(patch, palette, |wanted, _| Choice::Paint(palette.index(wanted).unwrap_or(0))))
}

/// `finder` searches `palette`, which has at most 255 colours.
pub fn nearest(patch: &Patch, palette: &ExactPalette, finder: &Finder) -> Option<Indexing> {
    compress(&choices(patch, palette, |wanted, shown| {
        let [best, second] = finder.two_nearest(wanted);
        let acceptable = best.error() * LEEWAY;
        if shown != CLEAR && distance(wanted, shown) <= acceptable {
            Choice::PaintOrKeep(best.index())
        } else if second.error() <= acceptable {
            Choice::Either(best.index(), second.index())
        } else {
            Choice::Paint(best.index())
        }
    }))
}

/// `repaint` is given the wanted and the shown colour of each pixel that has changed.
fn choices(
    patch: &Patch,
    palette: &ExactPalette,
    repaint: impl Fn(Rgba, Rgba) -> Choice + Sync,
) -> Vec<Choice> {
    let choose = |(&wanted, &shown): (&Rgba, &Rgba)| match wanted {
        CLEAR => palette.index(shown).map_or(Choice::Keep, Choice::PaintOrKeep),
        _ => repaint(wanted, shown),
    };
    patch.wanted.par_iter().zip(&patch.shown).with_min_len(4096).map(choose).collect()
}

/// The shortest code among a few ways of settling the choices.
fn compress(choices: &[Choice]) -> Option<Indexing> {
    let mut needed = [false; 256];
    let mut optional = 0;
    let mut must_keep = false;
    for &choice in choices {
        match choice {
            Choice::Paint(index) => needed[usize::from(index)] = true,
            Choice::Either(first, second) => {
                [first, second].iter().for_each(|&i| needed[usize::from(i)] = true)
            }
            Choice::PaintOrKeep(_) => optional += 1,
            Choice::Keep => must_keep = true,
        }
    }
    let free = (0..=u8::MAX).find(|&index| !needed[usize::from(index)]);
    if must_keep && free.is_none() {
        return None;
    }
    let transparent = free.filter(|_| must_keep || optional > 0);
    let tried = match choices.len() {
        _ if optional == 0 => 1,
        ..LARGE_PATCH => STRATEGIES.len(),
        pixels if optional < pixels / 2 => 1,
        _ => 4,
    };
    let attempts = STRATEGIES[..tried].par_iter().map(|&strategy| attempt(choices, strategy, transparent));
    let compressed = attempts.min_by_key(|compressed| compressed.bytes.len())?;
    Some(Indexing { compressed, transparent })
}

/// What to do with a pixel that may be painted or kept.
#[derive(Clone, Copy)]
enum Rule {
    Paint,
    Keep,
    /// These two give way wherever the other choice makes a longer match.
    PreferPainting,
    PreferKeeping,
}

/// The rules for a run of such pixels in one colour, and for a run in several.
#[derive(Clone, Copy)]
struct Strategy {
    plain: Rule,
    mixed: Rule,
}

/// Those that most often win are first.
const STRATEGIES: [Strategy; 7] = [
    Strategy { plain: Rule::PreferPainting, mixed: Rule::PreferKeeping },
    Strategy { plain: Rule::PreferPainting, mixed: Rule::Keep },
    Strategy { plain: Rule::Paint, mixed: Rule::Paint },
    Strategy { plain: Rule::Paint, mixed: Rule::Keep },
    Strategy { plain: Rule::PreferKeeping, mixed: Rule::PreferKeeping },
    Strategy { plain: Rule::Keep, mixed: Rule::Keep },
    Strategy { plain: Rule::Paint, mixed: Rule::PreferKeeping },
];

fn attempt(choices: &[Choice], strategy: Strategy, transparent: Option<u8>) -> Compressed {
    let mut indices = (Vec::with_capacity(choices.len()), Vec::with_capacity(choices.len()));
    let may_keep = |choice: &Choice| matches!(choice, Choice::PaintOrKeep(_) | Choice::Keep);
    for run in choices.chunk_by(|a, b| may_keep(a) == may_keep(b)) {
        let rule = if run.iter().all(|choice| *choice == run[0]) { strategy.plain } else { strategy.mixed };
        indices.extend(run.iter().map(|&choice| match (choice, transparent) {
            (Choice::Paint(index), _) | (Choice::PaintOrKeep(index), None) => (index, index),
            (Choice::Either(first, second), _) => (first, second),
            (Choice::Keep, clear) => (clear.unwrap_or(0), clear.unwrap_or(0)),
            (Choice::PaintOrKeep(own), Some(clear)) => match rule {
                Rule::Paint => (own, own),
                Rule::Keep => (clear, clear),
                Rule::PreferPainting => (own, clear),
                Rule::PreferKeeping => (clear, own),
            },
        }));
    }
    lzw::compress(&indices.0, &indices.1)
}
