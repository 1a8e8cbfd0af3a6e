//! Finds fonts that are installed on this machine, by name or by the characters that they have.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fontdb::{Database, FaceInfo, Stretch, Style, Weight};

use super::font::{Font, can_draw, normalised_name};
use crate::base::values;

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

/// The plainest font that can draw `character`.
pub fn font_with_glyph(character: char) -> Option<Font> {
    let mut faces: Vec<&FaceInfo> = INSTALLED.faces().collect();
    faces.sort_by_cached_key(|face| distance(face, Weight::NORMAL, false));
    let draws = |face: &&FaceInfo| {
        INSTALLED.with_face_data(face.id, |bytes, index| can_draw(bytes, index, character)) == Some(true)
    };
    // The stand-in font of macOS has a placeholder for every character.
    faces.into_iter().filter(|face| face.post_script_name != "LastResort").find(draws).and_then(load)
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
