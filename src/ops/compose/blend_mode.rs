//! How an overlay's colour mixes with what lies under it, as the blend modes of CSS define it.

use crate::base::error::{Error, Result};
use crate::base::values;
use crate::ops::{Call, Setting};

pub const SETTING: Setting = Setting::new(
    "blend",
    "MODE",
    "normal (default), multiply, screen, overlay, soft-light, hard-light, darken, lighten, \
     color-dodge, color-burn, difference, exclusion or add",
);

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

/// The call's `--blend`; none for `normal`, which only covers.
pub fn of(call: &Call) -> Result<Option<Mix>> {
    let name = call.setting(SETTING.name).unwrap_or("normal");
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

/// One straight RGBA colour laid on another.
#[inline]
pub fn composite(under: [f32; 4], over: [f32; 4], mix: Option<Mix>) -> [f32; 4] {
    if over[3] <= 0.0 {
        return under;
    }
    let alpha = over[3] + under[3] * (1.0 - over[3]);
    let channel = |c: usize| {
        let mixed = mix.map_or(over[c], |mix| over[c] + (mix(under[c], over[c]) - over[c]) * under[3]);
        under[c] + (mixed - under[c]) * (over[3] / alpha)
    };
    [channel(0), channel(1), channel(2), alpha]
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
