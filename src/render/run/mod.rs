//! A run of colour operations, fused into one pass over the pixels and rounded once.

mod matrix;
mod table;

use std::sync::Arc;

use crate::ops::{Affine, Curve, Map, Tone};
use crate::pixels::simd::{Level, vectorised};
use crate::pixels::{Picture, Sample, Shape, Source, by_layout, map_rows};
use matrix::{DeepMatrix, Matrix};
use table::Table;

/// How long a run has grown, which alone decides where it is cut.
#[derive(Clone, Copy, Default)]
pub struct RunLength {
    operations: usize,
    curved: bool,
}

impl RunLength {
    /// The length with one more operation, and whether the run is cut so that it starts a new one.
    pub fn extended(self, affine: bool) -> (Self, bool) {
        let longer = Self { operations: self.operations + 1, curved: self.curved || !affine };
        // Affine maps multiply into one, so only their precision bounds a run of them.
        let cut = longer.operations > if longer.curved { 8 } else { 96 };
        (if cut { Self { operations: 1, curved: !affine } } else { longer }, cut)
    }
}

/// `base` with `tones` applied in order.
pub fn fuse(base: &Source, tones: &[Tone]) -> Source {
    let shape = base.shape();
    let base = base.clone();
    let program = Program::new(merge(tones), shape);
    map_rows(shape, base.reach(), move |rows| {
        let mut strip = base.read(rows)?;
        by_layout!(shape, program.apply(&mut strip));
        Ok(strip)
    })
}

/// Joins neighbours of one kind. A map that mixes no channels also joins a curve beside it.
fn merge(tones: &[Tone]) -> Vec<Tone> {
    let mut merged: Vec<Tone> = Vec::new();
    for tone in tones {
        let joined = merged.last().and_then(|last| match (last, tone) {
            (Tone::Affine(first), Tone::Affine(second)) => Some(Tone::Affine(matrix::product(second, first))),
            _ => {
                let (first, second) = (as_curve(last)?, as_curve(tone)?);
                Some(Tone::curve(move |channel, value| second(channel, first(channel, value))))
            }
        });
        merged.truncate(merged.len() - usize::from(joined.is_some()));
        merged.push(joined.unwrap_or_else(|| tone.clone()));
    }
    merged
}

fn as_curve(tone: &Tone) -> Option<Arc<Curve>> {
    let mixes = |map: &Affine| (0..3).any(|to| (0..3).any(|from| to != from && map[to][from] != 0.0));
    match tone {
        Tone::Curve(curve) => Some(curve.clone()),
        &Tone::Affine(map) if !mixes(&map) => Some(Arc::new(move |c, value| map[c][c] * value + map[c][3])),
        _ => None,
    }
}

enum Program {
    /// One affine map on 8-bit pixels, in whole numbers.
    Matrix(Matrix),
    /// One affine map on opaque 16-bit pixels.
    DeepMatrix(DeepMatrix),
    /// Each channel's result for every sample.
    Lookup([Vec<u16>; 3]),
    /// Samples become floats, through a first curve if there is one, and pass each stage.
    Stages { entry: Option<[Vec<f32>; 3]>, stages: Vec<Stage> },
}

enum Stage {
    Affine(Affine),
    Table(Table),
    Map(Arc<Map>),
}

impl Program {
    fn new(tones: Vec<Tone>, Shape { is_16_bit, alpha, .. }: Shape) -> Self {
        let matrix = match &tones[..] {
            [Tone::Affine(map)] if !is_16_bit => Matrix::new(map).map(Self::Matrix),
            [Tone::Affine(map)] if !alpha => DeepMatrix::new(map).map(Self::DeepMatrix),
            _ => None,
        };
        if let Some(matrix) = matrix {
            return matrix;
        }
        let full: u16 = if is_16_bit { u16::MAX } else { 255 };
        let entry: Option<[Vec<f32>; 3]> = match tones.first() {
            Some(Tone::Curve(curve)) => Some(std::array::from_fn(|c| {
                (0..=full).map(|level| curve(c, f32::from(level) / f32::from(full))).collect()
            })),
            _ => None,
        };
        if let (Some(entry), 1) = (&entry, tones.len()) {
            let level = |value: &f32| u16::nearest(value * f32::from(full)).min(full);
            return Self::Lookup(entry.each_ref().map(|values| values.iter().map(level).collect()));
        }
        let stages = tones.into_iter().skip(usize::from(entry.is_some())).map(|tone| match tone {
            Tone::Affine(map) => Stage::Affine(map),
            Tone::Curve(curve) => Stage::Table(Table::new(curve, is_16_bit)),
            Tone::Map(map) => Stage::Map(map),
        });
        Self::Stages { stages: stages.collect(), entry }
    }

    fn apply<T: Sample, const N: usize>(&self, strip: &mut Picture) {
        match self {
            Self::Matrix(matrix) => matrix.apply::<N>(Level::current(), strip.pixels_mut()),
            Self::DeepMatrix(matrix) => matrix.apply(Level::current(), strip.pixels_mut()),
            Self::Lookup(tables) => {
                let tables = tables.each_ref().map(|table| &table[..=T::MAX.index()]);
                for pixel in strip.pixels_mut::<T, N>() {
                    (0..3).for_each(|c| pixel[c] = T::from_level(tables[c][pixel[c].index()]));
                }
            }
            Self::Stages { entry, stages } => vectorised(
                #[inline(always)]
                || in_floats(strip.pixels_mut::<T, N>(), entry.as_ref(), stages),
            ),
        }
    }
}

#[inline(always)]
fn in_floats<T: Sample, const N: usize>(
    pixels: &mut [[T; N]],
    entry: Option<&[Vec<f32>; 3]>,
    stages: &[Stage],
) {
    // Three planes of this length stay in the first-level cache through every stage.
    const CHUNK: usize = 1024;
    let mut planes = [[0.0; CHUNK]; 3];
    for chunk in pixels.chunks_mut(CHUNK) {
        let [reds, greens, blues] = planes.each_mut().map(|plane| &mut plane[..chunk.len()]);
        let lanes = chunk.iter().zip(&mut *reds).zip(&mut *greens).zip(&mut *blues);
        if let Some(tables) = entry {
            let [r, g, b] = tables.each_ref().map(|table| &table[..=T::MAX.index()]);
            for (((pixel, red), green), blue) in lanes {
                [*red, *green, *blue] = [r[pixel[0].index()], g[pixel[1].index()], b[pixel[2].index()]];
            }
        } else {
            for (((pixel, red), green), blue) in lanes {
                [*red, *green, *blue] = [pixel[0].unit(), pixel[1].unit(), pixel[2].unit()];
            }
        }
        for stage in stages {
            match stage {
                Stage::Affine(map) => {
                    for ((red, green), blue) in reds.iter_mut().zip(&mut *greens).zip(&mut *blues) {
                        let row = |[r, g, b, offset]: [f32; 4]| r * *red + g * *green + b * *blue + offset;
                        [*red, *green, *blue] = [row(map[0]), row(map[1]), row(map[2])];
                    }
                }
                Stage::Table(table) => table.apply([reds, greens, blues]),
                Stage::Map(map) => map(reds, greens, blues),
            }
        }
        for (((pixel, &red), &green), &blue) in chunk.iter_mut().zip(&*reds).zip(&*greens).zip(&*blues) {
            [pixel[0], pixel[1], pixel[2]] = [T::from_unit(red), T::from_unit(green), T::from_unit(blue)];
        }
    }
}
