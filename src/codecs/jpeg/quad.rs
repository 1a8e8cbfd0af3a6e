//! Coefficients laid out for vectors: four blocks side by side, so that one load takes the same row of each.
//!
//! A quad's blocks are neighbours in a row of one component. Four units make a *group*, which has as many quads
//! as a unit has blocks, in the same arrangement: see [`Frame::blocks`].

use libjpeg_turbo_rs::common::quant_table::ZIGZAG_ORDER;

use super::header::Frame;
use crate::pixels::simd::{Bytes, MOST_BLOCKS, SimdBase, Vectors};

/// The blocks in a quad, and the units in a group.
pub const LANES: usize = MOST_BLOCKS;
/// The values in one row of a quad.
pub const WIDTH: usize = 8 * LANES;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Quad(pub [[i16; WIDTH]; 8]);

impl Quad {
    pub const ZERO: Self = Self([[0; WIDTH]; 8]);

    /// The rows of as many blocks as a vector holds, from `lane` on.
    #[inline(always)]
    pub fn load<S: Vectors>(&self, simd: S, lane: usize) -> [S::i16s; 8] {
        let mut rows = [S::i16s::splat(simd, 0); 8];
        for (row, values) in rows.iter_mut().zip(&self.0) {
            *row = simd.load(bytemuck::cast_slice(&values[8 * lane..])).bitcast();
        }
        rows
    }

    pub fn block(&self, lane: usize) -> [[i16; 8]; 8] {
        self.0.each_ref().map(|row| row.as_chunks().0[lane])
    }
}

/// A stretch of quads that starts at a block's first coefficient. Its others lie at [`PLACES`].
pub type Spread = [i16; 256];

/// Where each position in zigzag order lies in a [`Spread`]. Those past the last stand for the last.
pub static PLACES: [u8; 256] = {
    let mut places = [0; 256];
    let mut position = 0;
    while position < 256 {
        let place = ZIGZAG_ORDER[if position < 64 { position } else { 63 }];
        places[position] = (place / 8 * WIDTH + place % 8) as u8;
        position += 1;
    }
    places
};

/// Where a block lies in its group.
#[derive(Clone, Copy)]
pub struct Slot {
    pub component: usize,
    pub quad: usize,
    pub lane: usize,
    /// Its column and row among the group's blocks of that component.
    pub x: usize,
    pub y: usize,
    /// The place of its first value.
    start: u16,
}

impl Slot {
    /// The block among what [`Groups::values_mut`] gives.
    #[inline(always)]
    pub fn block<'a>(&self, values: &'a mut [i16]) -> &'a mut Spread {
        let start = usize::from(self.start);
        values[start..start + size_of::<Spread>() / 2].as_mut_array().expect("the range has that length")
    }
}

/// The quads of some groups in a row.
pub struct Groups {
    /// There is one to spare, since a [`Spread`] reaches into the next.
    quads: Vec<Quad>,
    quads_each: usize,
}

impl Groups {
    pub fn new(frame: &Frame, count: usize) -> Self {
        let quads_each = frame.blocks().len();
        Self { quads: vec![Quad::ZERO; count * quads_each + 1], quads_each }
    }

    /// Enough for a row of units.
    pub fn for_row(frame: &Frame) -> Self {
        Self::new(frame, frame.units().0.div_ceil(LANES))
    }

    /// Every block of a group, in the order stored.
    pub fn slots(frame: &Frame) -> Vec<Slot> {
        let of_unit = |unit: usize| {
            frame.blocks().into_iter().enumerate().map(move |(index, (component, column, y))| {
                let x = unit * frame.components[component].across + column;
                let (quad, lane) = (index - column + x / LANES, x % LANES);
                Slot { component, quad, lane, x, y, start: (8 * (quad * WIDTH + lane)) as u16 }
            })
        };
        (0..LANES).flat_map(of_unit).collect()
    }

    #[inline(always)]
    pub fn each(&self) -> impl Iterator<Item = &[Quad]> {
        self.quads[..self.quads.len() - 1].chunks_exact(self.quads_each)
    }

    #[inline(always)]
    pub fn quads_mut(&mut self, group: usize) -> &mut [Quad] {
        &mut self.quads[group * self.quads_each..][..self.quads_each]
    }

    /// The coefficients from the start of a group on.
    #[inline(always)]
    pub fn values_mut(&mut self, group: usize) -> &mut [i16] {
        bytemuck::cast_slice_mut(&mut self.quads[group * self.quads_each..])
    }
}
