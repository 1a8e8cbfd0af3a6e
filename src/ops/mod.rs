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

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use action::{Action, Affine, Curve, Map, Scaling, Tone, resized_under_blend};
pub use auto::{Finding, FindingCode, diagnose};
pub use call::flag_words;
pub use geometry::crop::window as crop_window;
pub use geometry::print_size::PrintSize;
pub use op::{Clipping, Group, Motion, Op, Proxying, RegionUse, Setting, Value, ValueKind};

/// One use of an operation, with its value and settings as text.
///
/// Sessions store calls, so a released operation must go on reading the values that it once took.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub op: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// A switch has an empty value.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, String>,
    /// What resolving found out and a replay needs: a seed, a version, the name of a kept file.
    /// Nobody can type these.
    #[serde(rename = "kept", default, skip_serializing_if = "BTreeMap::is_empty")]
    pub resolved: BTreeMap<String, String>,
}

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
