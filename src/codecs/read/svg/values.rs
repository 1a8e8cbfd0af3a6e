//! Puts CSS values that the renderer cannot read into forms that it can.

use std::collections::HashMap;
use std::rc::Rc;

use super::css::{Declaration, split_outer};
use crate::base::limits::SVG_VARIABLE_BYTES;

/// Bytes of a value once its variables are filled in. Each level of them could double it.
const MAX_BYTES: usize = 65_536;
/// How long a chain of variables or fallbacks may be.
const MAX_DEPTH: u32 = 32;

const COLOUR_PROPERTIES: [&str; 7] =
    ["fill", "stroke", "color", "stop-color", "flood-color", "lighting-color", "background-color"];

/// The custom properties in force on an element, with their own variables filled in.
#[derive(Clone, Default)]
pub struct Variables(Rc<HashMap<String, String>>);

impl Variables {
    pub fn is_same(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }

    /// The memory that they take, unless they share that of `other`.
    pub fn bytes_beside(&self, other: &Self) -> usize {
        if Rc::ptr_eq(&self.0, &other.0) {
            return 0;
        }
        self.0.iter().map(|(name, value)| 2 * size_of::<String>() + name.len() + value.len()).sum()
    }

    /// These, overridden by an element's `declarations`, of which the last wins. None if they are too long.
    pub fn with(&self, declarations: &[&Declaration]) -> Option<Self> {
        let mut room = SVG_VARIABLE_BYTES;
        let custom = declarations.iter().filter(|declaration| declaration.name.starts_with("--"));
        let mut pending: HashMap<&str, &str> = custom.map(|custom| (&*custom.name, &*custom.value)).collect();
        let mut own = self.clone();
        for name in pending.keys() {
            Rc::make_mut(&mut own.0).remove(*name);
        }
        // They may refer to each other in any order. Those in a cycle stay undefined.
        for _ in 0..MAX_DEPTH {
            let is_ready = |value: &str| referred_names(value).all(|name| !pending.contains_key(name));
            let ready: Vec<_> = pending
                .iter()
                .filter(|(_, value)| is_ready(value))
                .map(|(&name, &value)| (name, value))
                .collect();
            for (name, value) in ready {
                pending.remove(name);
                if let Ok(value) = own.substitute(value, 0) {
                    room = room.checked_sub(value.len())?;
                    Rc::make_mut(&mut own.0).insert(name.into(), value);
                }
            }
        }
        Some(own)
    }

    /// `value` with each `var()` replaced. The error names what stood in the way.
    fn substitute(&self, value: &str, depth: u32) -> Result<String, String> {
        let mut filled = String::new();
        let mut rest = value;
        while let Some((before, call)) = rest.split_once("var(") {
            let (arguments, after) = split_outer(call, b')');
            let (name, fallback) = split_outer(arguments, b',');
            filled.push_str(before);
            match (self.0.get(name.trim()), fallback) {
                (Some(value), _) if filled.len() + value.len() <= MAX_BYTES => filled.push_str(value),
                (None, Some(fallback)) if depth < MAX_DEPTH && filled.len() <= MAX_BYTES => {
                    filled.push_str(&self.substitute(fallback.trim(), depth + 1)?);
                }
                _ => return Err(format!("the CSS variable {}, which it does not define", name.trim())),
            }
            rest = after.unwrap_or_default();
        }
        Ok(filled + rest)
    }

    /// The value of the property `name` as the renderer reads it. The error names what it cannot read.
    pub fn compute(&self, name: &str, value: &str) -> Result<String, String> {
        let value = self.substitute(value, 0)?;
        if COLOUR_PROPERTIES.contains(&name) && value.contains('(') { colour(&value) } else { Ok(value) }
    }
}

fn referred_names(value: &str) -> impl Iterator<Item = &str> {
    value.split("var(").skip(1).filter_map(|call| call.split([',', ')']).next()).map(str::trim)
}

fn colour(value: &str) -> Result<String, String> {
    let light = value.strip_prefix("light-dark(").map_or(value, |both| split_outer(both, b',').0.trim());
    if svgtypes::Paint::from_str(light).is_ok() {
        return Ok(light.into());
    }
    let [red, green, blue, alpha] =
        csscolorparser::parse(light).map_err(|_| format!("the colour {value}"))?.clamp().to_rgba8();
    Ok(format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}"))
}

/// CSS's form of a transform, which has units, as SVG's, which has none.
pub fn transform(value: &str) -> Result<String, String> {
    let plain = value
        .replace("px", "")
        .replace("deg", "")
        .replace("translateX", "translate")
        .replace("translateY(", "translate(0,");
    if value == "none" || plain.parse::<svgtypes::Transform>().is_ok() {
        return Ok(plain);
    }
    Err(format!("the CSS transform {value}"))
}
