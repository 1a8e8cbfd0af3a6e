//! What a session may be called.

use crate::base::error::{Error, Result};
use crate::base::{limits, shell, values, windows};

fn is_name_character(c: char) -> bool {
    !shell::is_unprintable(c) && !windows::RESERVED.contains(c)
}

fn is_device(name: &str) -> bool {
    cfg!(windows) && windows::is_device(name)
}

/// A name is one plain part of a path, so it cannot lead out of the data folder.
pub fn check_name(name: &str) -> Result<()> {
    let sound = name.chars().all(is_name_character)
        && !name.starts_with(['.', '-', ' '])
        && !name.ends_with(['.', ' '])
        && !is_device(name);
    if sound && (1..=limits::NAME_BYTES).contains(&name.len()) {
        return Ok(());
    }
    let message = format!("{} cannot name a session.", values::quoted(name));
    Err(Error::invalid(message).hint(format!(
        "Use up to {} letters, digits and dashes, such as --session holiday",
        limits::NAME_BYTES
    )))
}

/// The nearest valid name to `text`, with room for a suffix.
pub fn name_from(text: &str) -> String {
    let name: String = text.chars().map(|c| if is_name_character(c) { c } else { '_' }).collect();
    let name = name[..name.floor_char_boundary(limits::NAME_BYTES - 16)]
        .trim_start_matches(['.', '-', ' '])
        .trim_end_matches(['.', ' ']);
    if name.is_empty() || is_device(name) { "picture".into() } else { name.into() }
}
