//! One binary for every target, since each link is slow. `FUZZ_TARGET` names the one to run.
#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    image_app::fuzzing::target(&name).expect("FUZZ_TARGET names a target in src/fuzzing.rs")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
