//! `shapes`: the areas of one colour in flat art.
//!
//! Where every edge is hard, each connected area of exactly one colour is a shape. Anti-aliasing and JPEG
//! noise would make hundreds of specks that way, so in a picture that has them, a speck whose colour is a
//! mix of its neighbours' joins the shape beside it.

use std::collections::{HashMap, HashSet};

use super::parts::{self, Part};
use super::runs::{Connectivity, Forest, Run, for_each_touching};
use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::pixels::{Mask, Picture, Sample, Source, by_layout, map_strips, strip_rows};

/// Premultiplied red, green and blue, then alpha, on the scale 0 to 255.
type Levels = [f32; 4];

/// Colours this close are one colour with noise on it.
const NOISE: f32 = 12.0;
/// A colour this close to the line between two others is a mix of them.
const MIX: f32 = 24.0;
/// A smaller area of one colour may be a patch of a soft edge.
const MIN_CORE_PIXELS: u64 = 16;
/// How many runs wide a soft edge may be.
const MAX_EDGE_RUNS: usize = 3;
/// Specks that total fewer pixels than this, beside a shape, are the tip of one of its corners.
const TIP_PIXELS: u32 = 6;
/// Pixel art has at most this many colours that stand between two others in thin lines.
const MAX_SHADES: usize = 6;
/// A picture this large whose colour changes at more than every fourth pixel is not flat art.
const PHOTO_PIXELS: usize = 256 * 256;

/// The picture as runs of one colour.
struct Art {
    runs: Vec<Run>,
    colours: Vec<Levels>,
    background: Levels,
}

/// The shape that a run belongs to, by one of its runs, and how much of the run's pixels it covers.
#[derive(Clone, Copy)]
struct Share {
    shape: usize,
    weight: u8,
}

pub fn shapes(picture: &Source) -> Result<(Mask, Vec<Part>)> {
    let art = Art::read(picture)?;
    let mut areas = Forest::new(art.runs.len());
    let mut blocks = Vec::new();
    for_each_touching(&art.runs, Connectivity::Eight, |first, second| {
        if art.colours[first] == art.colours[second] {
            areas.join(first, second);
            let [above, below] = [art.runs[first], art.runs[second]];
            if above.right.min(below.right) >= above.left.max(below.left) + 2 {
                blocks.push(first);
            }
        }
    });
    // An area is solid if it holds a block of two by two pixels, and thin otherwise.
    let roots = areas.roots();
    let mut solid_roots = vec![false; roots.len()];
    blocks.into_iter().for_each(|run| solid_roots[roots[run]] = true);
    let is_solid: Vec<bool> = roots.iter().map(|&root| solid_roots[root]).collect();
    let shares: Vec<Option<Share>> = if art.has_soft_edges(&is_solid) {
        art.soft_shares(areas, &is_solid)
    } else {
        let share = |(shape, colour): (usize, &Levels)| {
            (*colour != art.background).then_some(Share { shape, weight: u8::MAX })
        };
        roots.into_iter().zip(&art.colours).map(share).collect()
    };
    let mut mask = Mask::empty(picture.shape().width, picture.shape().height);
    let taken = art.runs.iter().zip(shares).filter_map(|(&run, share)| Some((run, share?)));
    let labelled = taken.map(|(run, share)| {
        run.of_mut(&mut mask).fill(share.weight);
        (run, share.shape)
    });
    let parts = parts::group(art.runs.len(), labelled).map_err(|_| not_flat())?;
    Ok((mask, parts))
}

impl Art {
    fn read(picture: &Source) -> Result<Self> {
        let shape = picture.shape();
        let most = (shape.pixels() / 4).max(PHOTO_PIXELS);
        let count = std::sync::atomic::AtomicUsize::new(0);
        let strips = map_strips(shape.height, strip_rows(picture.as_ref(), 1), |rows| {
            let runs = by_layout!(shape, encode(&picture.read(rows.clone())?, rows.start));
            let before = count.fetch_add(runs.len(), std::sync::atomic::Ordering::Relaxed);
            if before + runs.len() > most { Err(not_flat()) } else { Ok(runs) }
        })?;
        let (runs, colours): (Vec<Run>, Vec<Levels>) = strips.into_iter().flatten().unzip();
        // The background is the colour that most of the border has.
        let mut border: HashMap<[u32; 4], u32> = HashMap::new();
        for (run, colour) in runs.iter().zip(&colours) {
            let ends = u32::from(run.left == 0) + u32::from(run.right == shape.width);
            let pixels = if run.y == 0 || run.y + 1 == shape.height { run.length() } else { ends };
            if pixels > 0 {
                *border.entry(colour.map(f32::to_bits)).or_default() += pixels;
            }
        }
        let commonest = border.into_iter().max_by_key(|&(colour, pixels)| (pixels, colour));
        Ok(Self { runs, colours, background: commonest.unwrap_or_default().0.map(f32::from_bits) })
    }

    /// Whether many of the thin runs have a colour between those to their left and right.
    fn has_soft_edges(&self, is_solid: &[bool]) -> bool {
        let thin = || (1..self.runs.len().saturating_sub(1)).filter(|&run| !is_solid[run]);
        let is_mixed = |&run: &usize| {
            mix(self.colours[run], self.colours[run - 1], self.colours[run + 1]).error <= NOISE / 3.0
        };
        let mut shades = HashSet::new();
        let mixed = thin().filter(is_mixed).inspect(|&run| {
            if shades.len() <= MAX_SHADES {
                shades.insert(self.colours[run].map(f32::to_bits));
            }
        });
        mixed.count() * 5 > thin().count() && shades.len() > MAX_SHADES
    }

    fn is_background(&self, run: usize) -> bool {
        distance(self.colours[run], self.background) <= NOISE
    }

    /// `areas` has the runs of exactly one colour joined.
    fn soft_shares(&self, mut areas: Forest, is_solid: &[bool]) -> Vec<Option<Share>> {
        let count = self.runs.len();
        let is_candidate = |run: usize| is_solid[run] && !self.is_background(run);
        for_each_touching(&self.runs, Connectivity::Eight, |first, second| {
            if is_candidate(first)
                && is_candidate(second)
                && distance(self.colours[first], self.colours[second]) <= NOISE
            {
                areas.join(first, second);
            }
        });
        let roots = areas.roots();
        let mut sizes = vec![0; count];
        self.runs.iter().zip(&roots).for_each(|(run, &root)| sizes[root] += u64::from(run.length()));
        // For each run that has joined a shape, a run of that shape's own colour.
        let is_core = |run: usize| is_candidate(run) && sizes[roots[run]] >= MIN_CORE_PIXELS;
        let mut cores: Vec<Option<usize>> = (0..count).map(|run| is_core(run).then_some(run)).collect();
        let share = |core: usize, weight: u8| Share { shape: roots[core], weight };
        let mut shares: Vec<Option<Share>> =
            cores.iter().map(|core| core.map(|core| share(core, u8::MAX))).collect();
        let is_speck: Vec<bool> = (0..count).map(|run| !is_core(run) && !self.is_background(run)).collect();
        for _ in 0..MAX_EDGE_RUNS {
            let mut contacts = Vec::new();
            for_each_touching(&self.runs, Connectivity::Eight, |first, second| {
                for [run, other] in [[first, second], [second, first]] {
                    contacts.extend(
                        cores[other]
                            .filter(|_| is_speck[run] && cores[run].is_none())
                            .map(|core| [run, core]),
                    );
                }
            });
            contacts.sort_unstable();
            contacts.dedup();
            for contacts in contacts.chunk_by(|a, b| a[0] == b[0]) {
                let speck = contacts[0][0];
                if let Some((core, weight)) = self.edge_of(speck, contacts) {
                    cores[speck] = Some(core);
                    shares[speck] = Some(share(core, weight));
                }
            }
        }
        let is_loose: Vec<bool> =
            is_speck.iter().zip(&shares).map(|(&speck, share)| speck && share.is_none()).collect();
        self.place_loose(&is_loose, &mut shares);
        shares
    }

    /// The run of the shape whose edge `speck` is, among those that it touches, and how much it covers.
    fn edge_of(&self, speck: usize, contacts: &[[usize; 2]]) -> Option<(usize, u8)> {
        // A long run can touch many, which are mostly of the same few shapes.
        let cores = || contacts.iter().take(8).map(|&[_, core]| core);
        let colour = self.colours[speck];
        let over_background = cores().map(|core| {
            let mix = mix(colour, self.background, self.colours[core]);
            (mix.error, core, u8::from_unit(mix.share).max(1))
        });
        let over_another =
            cores().flat_map(|core| cores().map(move |other| (core, other))).filter_map(|(core, other)| {
                let mix = mix(colour, self.colours[other], self.colours[core]);
                (mix.share >= 0.5).then_some((mix.error, core, u8::MAX))
            });
        // The other side of a wide edge may be out of reach, while this side is still mostly the shape's colour.
        let tinged = cores().map(|core| (distance(colour, self.colours[core]) / 3.0, core, u8::MAX));
        let (error, core, weight) =
            over_background.chain(over_another).chain(tinged).min_by(|a, b| a.0.total_cmp(&b.0))?;
        (error <= MIX).then_some((core, weight))
    }

    /// Specks that are no shape's edge, such as thin lines and small letters, make a shape where they touch.
    fn place_loose(&self, is_loose: &[bool], shares: &mut [Option<Share>]) {
        let mut clusters = Forest::new(self.runs.len());
        let mut contacts = Vec::new();
        for_each_touching(&self.runs, Connectivity::Eight, |first, second| {
            if is_loose[first] && is_loose[second] {
                clusters.join(first, second);
            }
            for [loose, other] in [[first, second], [second, first]] {
                contacts.extend(shares[other].filter(|_| is_loose[loose]).map(|share| (loose, share.shape)));
            }
        });
        let beside: HashMap<usize, usize> =
            contacts.into_iter().map(|(run, shape)| (clusters.root(run), shape)).collect();
        let loose: Vec<(usize, usize)> =
            (0..self.runs.len()).filter(|&run| is_loose[run]).map(|run| (run, clusters.root(run))).collect();
        let contrast = |run: usize| distance(self.colours[run], self.background);
        let mut totals: HashMap<usize, (u32, f32)> = HashMap::new();
        for &(run, cluster) in &loose {
            let (pixels, strongest) = totals.entry(cluster).or_default();
            *pixels += self.runs[run].length();
            *strongest = strongest.max(contrast(run));
        }
        for (run, cluster) in loose {
            let (pixels, strongest) = totals[&cluster];
            let (shape, full) = match beside.get(&cluster).filter(|_| pixels < TIP_PIXELS) {
                Some(&shape) => (shape, contrast(shape)),
                // The ripples that JPEG leaves near an edge.
                None if strongest <= 3.0 * NOISE && pixels < 4 * TIP_PIXELS => continue,
                None => (cluster, strongest),
            };
            shares[run] = Some(Share { shape, weight: u8::from_unit(contrast(run) / full).max(1) });
        }
    }
}

/// The runs of one colour in `strip`, which starts at row `top`. All clear pixels have the same colour.
fn encode<T: Sample, const N: usize>(strip: &Picture, top: u32) -> Vec<(Run, Levels)> {
    let is_clear = |pixel: &[T; N]| N == 4 && pixel[N - 1].index() == 0;
    let mut runs = Vec::new();
    for (row, y) in strip.pixels::<T, N>().chunks(strip.width() as usize).zip(top..) {
        let mut left = 0;
        for pixels in row.chunk_by(|a, b| a == b || (is_clear(a) && is_clear(b))) {
            let right = left + pixels.len() as u32;
            let [red, green, blue, alpha] =
                std::array::from_fn(|channel| pixels[0].get(channel).map_or(1.0, |sample| sample.unit()));
            runs.push((Run { y, left, right }, [red, green, blue, 1.0].map(|value| value * alpha * 255.0)));
            left = right;
        }
    }
    runs
}

struct Mix {
    /// From 0, all of the first colour, to 1, all of the second.
    share: f32,
    /// How far the colour is from that mix.
    error: f32,
}

/// The mix of `from` and `to` that is nearest to `colour`.
fn mix(colour: Levels, from: Levels, to: Levels) -> Mix {
    let along: f32 = (0..4).map(|c| (colour[c] - from[c]) * (to[c] - from[c])).sum();
    let share = (along / distance(from, to).powi(2).max(1e-6)).clamp(0.0, 1.0);
    Mix { share, error: distance(colour, std::array::from_fn(|c| from[c] + (to[c] - from[c]) * share)) }
}

fn distance(a: Levels, b: Levels) -> f32 {
    (0..4).map(|channel| (a[channel] - b[channel]).powi(2)).sum::<f32>().sqrt()
}

fn not_flat() -> Error {
    Error::new(Code::EmptyRegion, "This picture is not flat art, so it has no shapes of one colour.")
        .hint("In a photo, point at a thing with object:X,Y or object:WxH+X+Y, or at a colour with wand:X,Y.")
}
