//! How an overlay's colour mixes with what lies under it, as the blend modes of CSS define it.

use crate::base::error::{Error, Result};
use crate::base::values;

/// Gives one channel from its value under and in the overlay, each 0 to 1.
pub type Mix = fn(f32, f32) -> f32;

const MODES: &[(&str, Mix)] = &[
    ("multiply", |under, over| under * over),
    ("screen", screen),
    ("overlay", |under, over| hard_light(over, under)),
    ("soft-light", soft_light),
    ("hard-light", hard_light),
    ("darken", f32::min),
    ("lighten", f32::max),
    ("color-dodge", dodge),
    ("color-burn", |under, over| 1.0 - dodge(1.0 - under, 1.0 - over)),
    ("difference", |under, over| (under - over).abs()),
    ("exclusion", |under, over| under + over - 2.0 * under * over),
    ("add", |under, over| (under + over).min(1.0)),
];

/// None for `normal`, which only covers.
pub fn named(name: &str) -> Result<Option<Mix>> {
    let plain = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "").replace("colour", "color");
    if ["normal", "over"].contains(&plain(name).as_str()) {
        return Ok(None);
    }
    MODES.iter().find(|(known, _)| plain(known) == plain(name)).map(|&(_, mix)| Some(mix)).ok_or_else(|| {
        let names: Vec<&str> = MODES.iter().map(|&(name, _)| name).collect();
        Error::invalid(format!("{} is not a blend mode.", values::quoted(name)))
            .hint(format!("Use one of: normal, {}.", names.join(", ")))
    })
}

fn screen(under: f32, over: f32) -> f32 {
    under + over - under * over
}

fn hard_light(under: f32, over: f32) -> f32 {
    if over <= 0.5 { under * 2.0 * over } else { screen(under, 2.0 * over - 1.0) }
}

fn soft_light(under: f32, over: f32) -> f32 {
    if over <= 0.5 {
        return under - (1.0 - 2.0 * over) * under * (1.0 - under);
    }
    let lifted = if under <= 0.25 { ((16.0 * under - 12.0) * under + 4.0) * under } else { under.sqrt() };
    under + (2.0 * over - 1.0) * (lifted - under)
}

fn dodge(under: f32, over: f32) -> f32 {
    (under / (1.0 - over).max(f32::MIN_POSITIVE)).min(1.0)
}
