//! The two networks of PP-OCR, and the alphabet that the second one answers in.

use super::catalogue::{OCR_ALPHABET, OCR_DETECTOR, OCR_RECOGNISER};
use super::{Library, Network};
use crate::base::error::Result;
use crate::base::notice::Notice;

pub struct TextModels {
    pub detector: Network,
    pub recogniser: Network,
    /// The recogniser's classes after the blank. The last is the space.
    pub alphabet: Vec<char>,
}

impl TextModels {
    pub fn load(library: &Library, notices: &mut Vec<Notice>) -> Result<Self> {
        let detector = Network::load(library, &OCR_DETECTOR, notices)?;
        let recogniser = Network::load(library, &OCR_RECOGNISER, notices)?;
        let mut alphabet = match recogniser.metadata("character") {
            Some(lines) => lines.chars().step_by(2).collect(),
            None => character_dict(&String::from_utf8_lossy(&library.fetch(&OCR_ALPHABET, notices)?)),
        };
        alphabet.push(' ');
        Ok(Self { detector, recogniser, alphabet })
    }
}

/// The list of that name in the makers' `inference.yml`. The file is pinned, so no YAML parser is needed.
fn character_dict(yaml: &str) -> Vec<char> {
    let lines = yaml.lines().skip_while(|line| line.trim() != "character_dict:").skip(1);
    let entries = lines.map_while(|line| line.trim_start_matches(' ').strip_prefix("- "));
    let character = |entry: &str| match entry.strip_prefix(['\'', '"']) {
        Some(escape) if entry.starts_with("\"\\") => {
            char::from_u32(u32::from_str_radix(escape.get(2..escape.len() - 1)?, 16).ok()?)
        }
        quoted => quoted.unwrap_or(entry).chars().next(),
    };
    entries.map(|entry| character(entry).unwrap_or(' ')).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_alphabet_is_read_however_yaml_quotes_it() {
        let entries = ["'!'", "'\"'", "$", "''''", "\\", "'0'", "\u{3000}", "中", "\"\\U0001F600\"", "'-'"];
        let list: String = entries.map(|entry| format!("  - {entry}\n")).concat();
        let yaml = format!("Hpi:\n  - 1\nPostProcess:\n  character_dict:\n{list}PreProcess:\n  - a\n");
        assert_eq!(String::from_iter(character_dict(&yaml)), "!\"$'\\0\u{3000}中😀-");
    }
}
