//! The operations of [`Vectors`] for which x86 has an instruction of its own.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, Sse4_2, kernel, u8x16, u8x32, u8x64, u32x16};

use super::vectors::{BLOCK, Vectors};

/// Defines a method of two vectors as one instruction, or as a pair that give two results.
macro_rules! instruction {
    ($level:ident, $method:ident($from:ident) -> $($to:ident = $intrinsic:ident),+) => {
        #[inline(always)]
        #[allow(unused_parens, reason = "a single result is no tuple")]
        fn $method(self, a: Self::$from, b: Self::$from) -> ($(Self::$to),+) {
            type Operand = <$level as Simd>::$from;
            type Results = ($(<$level as Simd>::$to),+);
            kernel!(
                #[inline(always)]
                fn run(simd: $level, a: Operand, b: Operand) -> Results {
                    ($($intrinsic(a.into(), b.into()).simd_into(simd)),+)
                }
            );
            run(self, a, b)
        }
    };
}

impl Vectors for Sse4_2 {
    instruction!(Sse4_2, pack_u16(i32s) -> u16s = _mm_packus_epi32);
    instruction!(Sse4_2, pack_u8(i16s) -> u8s = _mm_packus_epi16);
    instruction!(Sse4_2, mul_high_u16(u16s) -> u16s = _mm_mulhi_epu16);
    instruction!(Sse4_2, mul_high_i16(i16s) -> i16s = _mm_mulhi_epi16);
}

impl Vectors for Avx2 {
    instruction!(Avx2, zip_bytes(u8s) -> u8s = _mm256_unpacklo_epi8, u8s = _mm256_unpackhi_epi8);
    instruction!(Avx2, zip_words(u8s) -> u8s = _mm256_unpacklo_epi16, u8s = _mm256_unpackhi_epi16);
    instruction!(Avx2, zip_lanes(u8s) -> u8s = _mm256_unpacklo_epi32, u8s = _mm256_unpackhi_epi32);
    instruction!(Avx2, pack_i16(i32s) -> i16s = _mm256_packs_epi32);
    instruction!(Avx2, pack_u16(i32s) -> u16s = _mm256_packus_epi32);
    instruction!(Avx2, pack_u8(i16s) -> u8s = _mm256_packus_epi16);
    instruction!(Avx2, mul_high_u16(u16s) -> u16s = _mm256_mulhi_epu16);
    instruction!(Avx2, mul_high_i16(i16s) -> i16s = _mm256_mulhi_epi16);

    #[inline(always)]
    fn gather<'a>(self, block: impl Fn(usize) -> &'a [u8]) -> u8x32<Self> {
        u8x16::from_slice(self, &block(0)[..BLOCK]).combine(u8x16::from_slice(self, &block(1)[..BLOCK]))
    }

    #[inline(always)]
    fn store_twelves(self, vector: u8x32<Self>, bytes: &mut [u8]) {
        kernel!(
            #[inline(always)]
            fn join(simd: Avx2, vector: u8x32<Avx2>) -> u8x32<Avx2> {
                let order = _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 7, 7);
                _mm256_permutevar8x32_epi32(vector.into(), order).simd_into(simd)
            }
        );
        let (first, second) = join(self, vector).split();
        let (start, end) = bytes[..24].split_at_mut(BLOCK);
        first.store_slice(start);
        end.copy_from_slice(&second.bitcast::<fearless_simd::u64x2<Self>>()[0].to_ne_bytes());
    }
}

impl Vectors for Avx512 {
    instruction!(Avx512, zip_bytes(u8s) -> u8s = _mm512_unpacklo_epi8, u8s = _mm512_unpackhi_epi8);
    instruction!(Avx512, zip_words(u8s) -> u8s = _mm512_unpacklo_epi16, u8s = _mm512_unpackhi_epi16);
    instruction!(Avx512, zip_lanes(u8s) -> u8s = _mm512_unpacklo_epi32, u8s = _mm512_unpackhi_epi32);
    instruction!(Avx512, pack_i16(i32s) -> i16s = _mm512_packs_epi32);
    instruction!(Avx512, pack_u16(i32s) -> u16s = _mm512_packus_epi32);
    instruction!(Avx512, pack_u8(i16s) -> u8s = _mm512_packus_epi16);
    instruction!(Avx512, mul_high_u16(u16s) -> u16s = _mm512_mulhi_epu16);
    instruction!(Avx512, mul_high_i16(i16s) -> i16s = _mm512_mulhi_epi16);

    #[inline(always)]
    fn gather<'a>(self, block: impl Fn(usize) -> &'a [u8]) -> u8x64<Self> {
        let low =
            u8x16::from_slice(self, &block(0)[..BLOCK]).combine(u8x16::from_slice(self, &block(1)[..BLOCK]));
        let high =
            u8x16::from_slice(self, &block(2)[..BLOCK]).combine(u8x16::from_slice(self, &block(3)[..BLOCK]));
        low.combine(high)
    }

    /// Loads the two ends of the stretch, and picks each block's lanes from them.
    #[inline(always)]
    fn load_strided(self, bytes: &[u8], stride: usize) -> u8x64<Self> {
        debug_assert!(stride.is_multiple_of(4));
        let bytes = &bytes[..3 * stride + BLOCK];
        let (first, last, length) = match bytes.len() {
            32..64 => {
                let first = u8x32::from_slice(self, &bytes[..32]);
                let last = u8x32::from_slice(self, &bytes[bytes.len() - 32..]);
                (first.combine(0), last.combine(0), 32)
            }
            64..=128 => (self.load(bytes), self.load(&bytes[bytes.len() - 64..]), 64),
            _ => {
                return self.gather(
                    #[inline(always)]
                    |block| &bytes[block * stride..],
                );
            }
        };
        let mut lanes = [0; 16];
        for (lane, source) in lanes.iter_mut().enumerate() {
            let byte = lane / 4 * stride + lane % 4 * 4;
            *source = (if byte < length { byte } else { byte + 64 + length - bytes.len() } / 4) as u32;
        }
        pick_lanes(self, first, last, u32x16::load_array(self, lanes))
    }

    #[inline(always)]
    fn store_twelves(self, vector: u8x64<Self>, bytes: &mut [u8]) {
        let order = u32x16::load_array(self, [0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 15, 15, 15, 15]);
        let (first, second) = pick_lanes(self, vector, vector, order).split();
        let (start, end) = bytes[..48].split_at_mut(2 * BLOCK);
        first.store_slice(start);
        second.split().0.store_slice(end);
    }
}

kernel!(
    /// The 32-bit lanes of `a` and then `b` at the given indices.
    #[inline(always)]
    fn pick_lanes(
        simd: Avx512,
        a: u8x64<Avx512>,
        b: u8x64<Avx512>,
        indices: u32x16<Avx512>,
    ) -> u8x64<Avx512> {
        _mm512_permutex2var_epi32(a.into(), indices.into(), b.into()).simd_into(simd)
    }
);
