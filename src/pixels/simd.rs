//! Chooses vector instructions at run time, so that one binary runs on any processor.

#![allow(unsafe_code, reason = "vector instructions")]

/// Whether hand-written AVX2 kernels may be called.
#[cfg(target_arch = "x86_64")]
#[inline]
pub fn has_avx2() -> bool {
    std::arch::is_x86_feature_detected!("avx2")
}

/// Runs `kernel` compiled for the widest vectors that this processor has. Mark the closure, and
/// what it calls, `#[inline(always)]`. Rust never fuses or reorders float operations, so the result
/// is the same on every processor.
#[inline(always)]
pub fn vectorised<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        #[target_feature(enable = "avx2")]
        fn wide<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: AVX2 was detected just above.
        return unsafe { wide(kernel) };
    }
    kernel()
}

/// Moves 8-bit pixels of `N` channels in and out of AVX2 registers, four to each half.
#[cfg(target_arch = "x86_64")]
pub mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::{cast, pod_read_unaligned};

    /// Loads eight pixels. With three channels it reads four bytes past them.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn load_pixels<const N: usize>(bytes: &[u8]) -> __m256i {
        let bytes = &bytes[..4 * N + 16];
        _mm256_set_m128i(pod_read_unaligned::<__m128i>(&bytes[4 * N..]), pod_read_unaligned(&bytes[..16]))
    }

    /// Stores eight pixels that lie at the start of each half, and nothing past them.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn store_pixels<const N: usize>(pixels: __m256i, bytes: &mut [u8]) {
        let joined = if N == 3 {
            _mm256_permutevar8x32_epi32(pixels, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 7, 7))
        } else {
            pixels
        };
        let (low, high) = (_mm256_castsi256_si128(joined), _mm256_extracti128_si256::<1>(joined));
        let (first, rest) = bytes[..8 * N].split_at_mut(16);
        first.copy_from_slice(bytemuck::bytes_of(&low));
        if N == 3 {
            rest.copy_from_slice(&_mm_cvtsi128_si64(high).to_ne_bytes())
        } else {
            rest.copy_from_slice(bytemuck::bytes_of(&high))
        }
    }

    /// The shuffle that fills each pixel's 32-bit lane with the given channels; -1 gives zero.
    #[inline]
    pub fn spread<const N: usize>(channels: [i8; 4]) -> __m256i {
        cast::<[i8; 32], _>(std::array::from_fn(|byte| {
            let pixel = byte / 4 % 4;
            let channel = channels[byte % 4];
            if channel < 0 { -1 } else { (pixel * N) as i8 + channel }
        }))
    }
}
