//! One binary for every target, since each link is slow. `FUZZ_TARGET` names the one to run.
#![no_main]

use std::panic;
use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = std::env::var("FUZZ_TARGET").unwrap_or_default();
    image_app::fuzzing::target(&name).expect("FUZZ_TARGET names a target in src/fuzzing/mod.rs")
});

/// libFuzzer's hook aborts. A panic in another crate unwinds instead, and is a finding unless the
/// program turns it into a refusal.
fn let_other_crates_unwind() {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let foreign = panic.location().is_some_and(|place| place.file().contains("registry"));
        if foreign { eprintln!("unwinding: {panic}") } else { abort(panic) }
    }));
}

libfuzzer_sys::fuzz_target!(init: let_other_crates_unwind(), |bytes: &[u8]| TARGET(bytes));
