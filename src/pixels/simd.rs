//! Chooses vector instructions at run time, so that one binary runs on any processor.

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
