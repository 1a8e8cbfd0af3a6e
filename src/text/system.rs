//! Finds fonts that are installed on this machine, by name or by the characters that they have.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fontdb::{Database, FaceInfo, Stretch, Style, Weight};

use super::font::{Font, can_draw, has_emoji, normalised_name};
use super::{ShapedText, emoji};
use crate::base::{limits, values};

static INSTALLED: LazyLock<Database> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    database
});

/// The font with this family name, which may end in Bold or Italic, or with this PostScript name.
pub fn named(name: &str) -> Option<Font> {
    let wanted = normalised_name(name);
    let family = wanted.trim_end_matches("italic").trim_end_matches("oblique");
    let slanted = family.len() < wanted.len();
    let weight = if family.ends_with("bold") { Weight::BOLD } else { Weight::NORMAL };
    let family = family.trim_end_matches("bold").trim_end_matches("regular");
    let matches = |face: &&FaceInfo| {
        normalised_name(&face.post_script_name) == wanted
            || face
                .families
                .iter()
                .any(|(name, _)| [family, &wanted].contains(&normalised_name(name).as_str()))
    };
    load(INSTALLED.faces().filter(matches).min_by_key(|face| distance(face, weight, slanted))?)
}

/// `fonts`, followed by the installed ones that `text` needs for its emoji and its other characters.
pub fn with_fallbacks(mut fonts: Vec<Font>, text: &str) -> Vec<Font> {
    /// Searching every installed font is slow, so it stops after this many characters that none has.
    const MAX_MISSES: usize = 16;
    let limit = fonts.len() + limits::FALLBACK_FONTS;
    let lacking = |first: &char| !fonts.iter().any(|font| font.in_colour && font.has(*first));
    let emoji = emoji::sequences(text).into_iter().map(|(_, first)| first).find(lacking);
    fonts.extend(emoji.and_then(|first| font_with(first, has_emoji)));

    let mut misses = 0;
    for character in ShapedText::new(text, fonts.clone()).missing {
        if misses == MAX_MISSES || fonts.len() == limit {
            break;
        }
        if !fonts.iter().any(|font| font.has(character)) {
            let found = font_with(character, can_draw).or_else(|| font_with(character, has_emoji));
            misses += usize::from(found.is_none());
            fonts.extend(found);
        }
    }
    fonts
}

/// The plainest font whose file passes `test` for `character`.
fn font_with(character: char, test: fn(&[u8], u32, char) -> bool) -> Option<Font> {
    let mut faces: Vec<&FaceInfo> = INSTALLED.faces().collect();
    faces.sort_by_cached_key(|face| distance(face, Weight::NORMAL, false));
    let passes = |face: &&FaceInfo| {
        INSTALLED.with_face_data(face.id, |bytes, index| test(bytes, index, character)) == Some(true)
    };
    // The stand-in font of macOS has a placeholder for every character.
    faces.into_iter().filter(|face| face.post_script_name != "LastResort").find(passes).and_then(load)
}

/// The installed family whose name is most like `name`, if any is.
pub fn nearest(name: &str) -> Option<&'static str> {
    let families = INSTALLED.faces().filter_map(|face| face.families.first());
    let names: BTreeMap<String, &str> =
        families.map(|(family, _)| (family.to_lowercase(), family.as_str())).collect();
    values::nearest(name, names.keys().map(String::as_str)).map(|near| names[near])
}

/// Orders faces by how far they are from a style. The name comes last, so that the choice does
/// not depend on the order of files in a folder.
fn distance(face: &FaceInfo, weight: Weight, slanted: bool) -> impl Ord + use<> {
    (
        (face.style != Style::Normal) != slanted,
        face.weight.0.abs_diff(weight.0),
        face.stretch != Stretch::Normal,
        face.monospaced,
        !face.post_script_name.contains("Sans"),
        face.post_script_name.clone(),
    )
}

fn load(face: &FaceInfo) -> Option<Font> {
    INSTALLED.with_face_data(face.id, |bytes, index| Font::new(bytes.to_vec(), index))?
}
