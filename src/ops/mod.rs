//! The registry of operations. Each is one file that describes itself and one line in its group's
//! list; help, search, recipes, completions and the reference page all follow from that.

mod action;
pub mod ai;
mod auto;
mod call;
mod colour;
mod compose;
mod detail;
mod files;
mod geometry;
mod raw;
mod script;
mod spec;
mod words;

pub use action::{Action, Affine, Curve, Map, Scaling, Tone};
pub use auto::{Finding, diagnose};
pub use call::Call;
pub use script::{STEP_OPTIONS, Script, resized_under_blend};
pub use spec::{Clipping, Group, Motion, Op, Setting, Value};
pub use words::{Line, Parsed, is_flag, parse};

/// Every operation, in the order of the reference page.
pub fn all() -> impl Iterator<Item = &'static Op> {
    [geometry::OPS, auto::OPS, colour::OPS, detail::OPS, compose::OPS, ai::OPS, raw::OPS]
        .into_iter()
        .flatten()
        .copied()
}

/// The operation with this name or alias, given without dashes.
pub fn find(name: &str) -> Option<&'static Op> {
    all().find(|op| op.name == name || op.aliases.contains(&name))
}
