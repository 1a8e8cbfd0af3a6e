//! Tells flags from values among typed words.

use crate::ops::{Call, Op, ValueKind};

/// Whether a word is a flag and not a value, such as a negative number, that starts with a dash.
pub fn is_flag(word: &str) -> bool {
    word.strip_prefix('-').is_some_and(|rest| rest.trim_start_matches('-').starts_with(char::is_alphabetic))
}

/// Whether the word after an operation with an optional value is that value. A number is, even out of range,
/// and so is a mistyped region, so that the error is about the value; a file's name is not.
pub fn is_value_of(op: &Op, word: &str) -> bool {
    let is_numeric = word.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) && !is_flag(word);
    let is_file = word == "-"
        || word.contains('/')
        || word.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
    let is_valid = || Call::new(op.name, word).action().is_ok();
    if is_file {
        // A region such as `mask:m.png` names a file without being one.
        word.contains(':') && is_valid()
    } else {
        is_numeric || (op.kind == ValueKind::Region && word.contains(':')) || is_valid()
    }
}
