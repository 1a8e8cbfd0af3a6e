//! Chooses vector instructions at run time, so that one binary runs on any processor.
//!
//! A kernel is written once, for any [`Vectors`], and called through [`dispatch!`]. Its scalar twin
//! serves other processors, finishes the ends of rows, and is the oracle of its tests.

mod layout;
mod planes;
mod vectors;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::sync::LazyLock;

pub use fearless_simd::prelude::*;
pub use layout::{
    SLACK, WITHOUT_GAPS, load_channels, load_pixels, nearest, store_channels, store_pixels, weighted_sum,
    widen,
};
pub use planes::{Planes, store_planes};
pub use vectors::{BLOCK, MOST_BLOCKS, Vectors, ZERO};

/// The instructions that kernels use.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Sse4(fearless_simd::Sse4_2),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    /// As Ice Lake and Zen 4 have it. Earlier processors slow their clocks for it, and get AVX2.
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
}

impl Level {
    /// The widest that this processor has and `IMAGE_VECTOR_BITS` allows.
    #[inline]
    pub fn current() -> Self {
        static CURRENT: LazyLock<Level> = LazyLock::new(|| {
            let limit = std::env::var("IMAGE_VECTOR_BITS").ok().and_then(|bits| bits.parse().ok());
            let allowed = |level: &Level| limit.is_none_or(|limit| level.bits() <= limit);
            Level::supported().filter(allowed).last().unwrap_or(Level::Scalar)
        });
        *CURRENT
    }

    /// The vector levels that this processor has, from the narrowest.
    pub fn supported() -> impl Iterator<Item = Self> {
        let levels = [
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::new().as_sse4_2().map(Self::Sse4),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            fearless_simd::Level::new().as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            fearless_simd::Level::new().as_neon().map(Self::Neon),
            None,
        ];
        levels.into_iter().flatten()
    }

    #[inline(always)]
    pub fn at_most_256_bits(self) -> Self {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(simd) => simd.level().as_avx2().map_or(Self::Scalar, Self::Avx2),
            narrow => narrow,
        }
    }

    fn bits(self) -> usize {
        dispatch!(self, simd => simd.bytes() * 8).unwrap_or(0)
    }
}

/// `dispatch!(level, simd => kernel(simd))` compiles the kernel for every level and runs it at one.
/// It gives none at the scalar level. Mark all that the kernel calls `#[inline(always)]`, closures too.
/// [`Level`] must be in scope.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $kernel:expr) => {
        match $level {
            Level::Scalar => None,
            #[cfg(target_arch = "x86_64")]
            Level::Sse4($simd) => dispatch!(@run $simd, $kernel),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2($simd) => dispatch!(@run $simd, $kernel),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512($simd) => dispatch!(@run $simd, $kernel),
            #[cfg(target_arch = "aarch64")]
            Level::Neon($simd) => dispatch!(@run $simd, $kernel),
        }
    };
    (@run $simd:ident, $kernel:expr) => {
        Some(fearless_simd::Simd::vectorize($simd, #[inline(always)] || $kernel))
    };
}
pub(crate) use dispatch;

/// Runs plain loops as the compiler vectorises them, for AVX2 or else for the baseline: SSE2 or NEON.
/// Mark the closure, and what it calls, `#[inline(always)]`. Rust never fuses or reorders float
/// operations, so the result is the same on every processor.
#[inline(always)]
pub fn vectorised<R>(kernel: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if let Level::Avx2(avx2) = Level::current().at_most_256_bits() {
        return avx2.vectorize(kernel);
    }
    kernel()
}
