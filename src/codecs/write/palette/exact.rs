//! A palette that holds a picture's own colours, and finds each by hashing.

use super::Rgba;

/// Eight times the largest palette, so that a probe seldom collides.
const SLOTS: usize = 2048;

#[derive(Clone)]
pub struct ExactPalette {
    colours: Vec<Rgba>,
    /// An open-addressed table of indices into `colours`.
    slots: Box<[Option<u8>; SLOTS]>,
}

impl ExactPalette {
    /// At most 256 colours, in the order given.
    pub fn new(colours: &[Rgba]) -> Self {
        let mut palette = Self { colours: Vec::new(), slots: Box::new([None; SLOTS]) };
        colours.iter().for_each(|&colour| palette.push(colour));
        palette
    }

    /// Every colour of `pixels`, the clearest first, if there are no more than `limit`.
    pub fn of(pixels: impl Iterator<Item = Rgba>, limit: usize) -> Option<Self> {
        let mut seen = Self::new(&[]);
        let mut previous = None;
        for pixel in pixels {
            if previous.replace(pixel) != Some(pixel) && seen.index(pixel).is_none() {
                if seen.colours.len() == limit {
                    return None;
                }
                seen.push(pixel);
            }
        }
        Some(Self::sorted(seen.colours))
    }

    /// At most 256 colours, the clearest first.
    pub fn sorted(mut colours: Vec<Rgba>) -> Self {
        colours.sort_by_key(|&colour| u32::from_le_bytes(colour));
        Self::new(&colours)
    }

    /// Appends the colours of `other` that are new. False, with no change, if that would pass `limit`.
    pub fn absorb(&mut self, other: &Self, limit: usize) -> bool {
        let new: Vec<Rgba> = other.colours.iter().copied().filter(|&c| self.index(c).is_none()).collect();
        let fits = self.colours.len() + new.len() <= limit;
        if fits {
            new.into_iter().for_each(|colour| self.push(colour));
        }
        fits
    }

    pub fn colours(&self) -> &[Rgba] {
        &self.colours
    }

    #[inline]
    pub fn index(&self, colour: Rgba) -> Option<u8> {
        self.slots[self.slot(colour)]
    }

    fn push(&mut self, colour: Rgba) {
        self.slots[self.slot(colour)] = Some(self.colours.len() as u8);
        self.colours.push(colour);
    }

    /// The slot that holds `colour`, or the empty one where it belongs.
    #[inline]
    fn slot(&self, colour: Rgba) -> usize {
        let mut slot = (u32::from_le_bytes(colour).wrapping_mul(0x9e37_79b1) >> 21) as usize;
        while self.slots[slot].is_some_and(|index| self.colours[usize::from(index)] != colour) {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }
}
