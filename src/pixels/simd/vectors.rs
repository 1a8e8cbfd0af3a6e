//! What kernels need beyond `fearless_simd`: operations that keep within each 128-bit block, since
//! wider vectors pay for crossing between theirs. The defaults are right for a vector of one block.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

/// The bytes in a block.
pub const BLOCK: usize = 16;
/// The blocks in the widest vector.
pub const MOST_BLOCKS: usize = 4;
/// The index with which [`Vectors::shuffle`] gives zero.
pub const ZERO: u8 = 0x80;

pub trait Vectors: Simd {
    const BLOCKS: usize = Self::u8s::LEN / BLOCK;
    /// The 32-bit lanes in a vector, each of which usually holds a pixel or one of its channels.
    const LANES: usize = Self::u32s::LEN;

    #[inline(always)]
    fn bytes(self) -> usize {
        Self::u8s::LEN
    }

    /// The vector whose blocks are the starts of the slices that `block` gives.
    #[inline(always)]
    fn gather<'a>(self, block: impl Fn(usize) -> &'a [u8]) -> Self::u8s {
        self.load(block(0))
    }

    /// The vector at the start of `bytes`.
    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self::u8s {
        Self::u8s::from_slice(self, &bytes[..Self::u8s::LEN])
    }

    /// The vector with `block` in each of its blocks.
    #[inline(always)]
    fn repeat(self, block: impl bytemuck::Pod) -> Self::u8s {
        Self::u8s::block_splat(u8x16::load_array(self, bytemuck::cast(block)))
    }

    /// The vector whose blocks begin `stride` bytes apart, which is a multiple of four.
    #[inline(always)]
    fn load_strided(self, bytes: &[u8], stride: usize) -> Self::u8s {
        let bytes = &bytes[..(Self::BLOCKS - 1) * stride + BLOCK];
        self.gather(
            #[inline(always)]
            |block| &bytes[block * stride..],
        )
    }

    /// Stores the first `length` bytes of each block, `stride` bytes apart.
    #[inline(always)]
    fn store_strided(self, vector: Self::u8s, length: usize, bytes: &mut [u8], stride: usize) {
        for block in 0..Self::BLOCKS {
            bytes[block * stride..][..length].copy_from_slice(&vector.as_slice()[block * BLOCK..][..length]);
        }
    }

    /// Stores the first twelve bytes of each block, end to end.
    #[inline(always)]
    fn store_twelves(self, vector: Self::u8s, bytes: &mut [u8]) {
        self.store_strided(vector, 12, bytes, 12);
    }

    /// Picks each block's bytes by their indices.
    #[inline(always)]
    fn shuffle(self, vector: Self::u8s, indices: [u8; BLOCK]) -> Self::u8s {
        vector.swizzle_dyn_within_blocks(self.repeat(indices))
    }

    /// `a * first + b * second` for each pair `a, b` of 16-bit lanes.
    #[inline(always)]
    fn dot_pairs(self, pairs: Self::u8s, weights: [i16; 2]) -> Self::i32s {
        let weights = Self::i32s::splat(self, bytemuck::cast(weights));
        pairs.bitcast::<Self::i16s>().pairwise_dot_product(weights.bitcast::<Self::i16s>())
    }

    /// Takes bytes from `a` and `b` by turns: those of each block's first half, and those of its second.
    #[inline(always)]
    fn zip_bytes(self, a: Self::u8s, b: Self::u8s) -> (Self::u8s, Self::u8s) {
        a.interleave(b)
    }

    /// The same for 16-bit lanes.
    #[inline(always)]
    fn zip_words(self, a: Self::u8s, b: Self::u8s) -> (Self::u8s, Self::u8s) {
        let (low, high) = a.bitcast::<Self::u16s>().interleave(b.bitcast::<Self::u16s>());
        (low.bitcast(), high.bitcast())
    }

    /// The same for 32-bit lanes.
    #[inline(always)]
    fn zip_lanes(self, a: Self::u8s, b: Self::u8s) -> (Self::u8s, Self::u8s) {
        let (low, high) = a.bitcast::<Self::u32s>().interleave(b.bitcast::<Self::u32s>());
        (low.bitcast(), high.bitcast())
    }

    /// Transposes the square of 32-bit lanes in each block of four vectors.
    #[inline(always)]
    fn transpose(self, [a, b, c, d]: [Self::u8s; 4]) -> [Self::u8s; 4] {
        let even = self.zip_lanes(a, c);
        let odd = self.zip_lanes(b, d);
        let low = self.zip_lanes(even.0, odd.0);
        let high = self.zip_lanes(even.1, odd.1);
        [low.0, low.1, high.0, high.1]
    }

    /// Transposes the square of 16-bit lanes in each block of eight vectors.
    #[inline(always)]
    fn transpose_words(self, rows: [Self::i16s; 8]) -> [Self::i16s; 8] {
        let mut halves = [[rows[0].to_bytes(); 4]; 2];
        for pair in 0..4 {
            (halves[0][pair], halves[1][pair]) =
                self.zip_words(rows[2 * pair].to_bytes(), rows[2 * pair + 1].to_bytes());
        }
        let halves = [self.transpose(halves[0]), self.transpose(halves[1])];
        let mut columns = rows;
        for (column, bytes) in columns.iter_mut().zip(halves.as_flattened()) {
            *column = bytes.bitcast();
        }
        columns
    }

    /// Each block takes the lanes of `a`'s and then of `b`'s, saturated.
    #[inline(always)]
    fn pack_i16(self, a: Self::i32s, b: Self::i32s) -> Self::i16s {
        a.saturating_narrow(b)
    }

    #[inline(always)]
    fn pack_u16(self, a: Self::i32s, b: Self::i32s) -> Self::u16s {
        let zero = Self::i32s::splat(self, 0);
        a.max(zero).cast_unsigned().saturating_narrow(b.max(zero).cast_unsigned())
    }

    #[inline(always)]
    fn pack_u8(self, a: Self::i16s, b: Self::i16s) -> Self::u8s {
        let zero = Self::i16s::splat(self, 0);
        a.max(zero).cast_unsigned().saturating_narrow(b.max(zero).cast_unsigned())
    }

    /// The sum of the lanes, which cannot overflow.
    #[inline(always)]
    fn wide_sum(self, lanes: Self::u32s) -> u64 {
        let pairs: Self::u64s = lanes.bitcast();
        ((pairs >> 32) + (pairs & u64::from(u32::MAX))).reduce_sum()
    }

    /// The upper 16 bits of each product.
    #[inline(always)]
    fn mul_high_u16(self, a: Self::u16s, b: Self::u16s) -> Self::u16s {
        let (first, second) = a.widening_mul(b);
        (first >> 16).narrow(second >> 16)
    }

    #[inline(always)]
    fn mul_high_i16(self, a: Self::i16s, b: Self::i16s) -> Self::i16s {
        let (first, second) = a.widening_mul(b);
        (first >> 16).narrow(second >> 16)
    }
}

#[cfg(target_arch = "aarch64")]
impl Vectors for fearless_simd::Neon {}
