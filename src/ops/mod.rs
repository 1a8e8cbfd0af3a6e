//! The registry of operations. Each is one file that describes itself and one line in its group's
//! list; help, search, recipes, completions and the reference page all follow from that.

mod action;
pub mod ai;
mod aim;
mod auto;
mod call;
mod colour;
mod compose;
mod detail;
mod geometry;
mod op;
mod portrait;
mod raw;
mod retouch;
mod scan;

pub use action::{Action, Affine, Curve, Map, Scaling, Tone, resized_under_blend};
pub use auto::{Finding, FindingCode, diagnose};
pub use call::{Call, flag_words};
pub use geometry::crop::window as crop_window;
pub use geometry::print_size::PrintSize;
pub use op::{Clipping, Group, Motion, Op, RegionUse, Setting, Value, ValueKind};

/// Every operation, in the order of the reference page.
pub fn all() -> impl Iterator<Item = &'static Op> {
    [
        geometry::OPS,
        scan::OPS,
        auto::OPS,
        colour::OPS,
        detail::OPS,
        retouch::OPS,
        portrait::OPS,
        compose::OPS,
        ai::OPS,
        raw::OPS,
    ]
    .into_iter()
    .flatten()
    .copied()
}

/// The operation with this name or alias, given without dashes.
pub fn find(name: &str) -> Option<&'static Op> {
    all().find(|op| op.name == name || op.aliases.contains(&name))
}
