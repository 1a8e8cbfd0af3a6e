//! Chooses the fonts for a text, and keeps those that are not built in with the session.

use crate::error::{Error, Result};
use crate::lettering::{Font, Passage, system};
use crate::ops::Call;
use crate::ops::files::looks_like_file;
use crate::scene::{Outside, Scene};
use crate::{limits, values};

/// The kept list of fonts, first choice first: each a built-in name, or a kept file and the font's
/// number within it.
pub const KEPT: &str = "fonts";
/// Searching every installed font is slow, so it stops after this many characters that none has.
const MOST_MISSES: usize = 16;

/// `words` shaped in the call's font and in as many others as it needs, and the list to keep.
pub fn choose(call: &Call, words: &str, scene: &Scene) -> Result<(Passage, String)> {
    let (name, bold) = (call.setting("font").unwrap_or("sans"), call.setting("bold").is_some());
    let first = find(name, bold, scene)?;
    let mut fonts: Vec<Font> = [first, Font::sans()].into();
    let (chosen, mut misses) = (fonts.len(), 0);
    let missing = Passage::new(words, fonts.clone()).missing;
    for character in missing.into_iter().filter(|_| may_search(scene)) {
        if misses == MOST_MISSES || fonts.len() == chosen + limits::FALLBACK_FONTS {
            break;
        }
        if !fonts.iter().any(|font| font.has(character)) {
            let found = system::having(character);
            misses += usize::from(found.is_none());
            fonts.extend(found);
        }
    }
    let keep = |font: &Font| match font.built_in_name {
        Some(name) => Ok(name.to_string()),
        None => Ok(format!("{}:{}", scene.keep(font.bytes())?, font.index)),
    };
    let kept: Vec<String> = fonts.iter().map(keep).collect::<Result<_>>()?;
    Ok((Passage::new(words, fonts), kept.join(",")))
}

/// The fonts that [`choose`] chose.
pub fn recall(call: &Call, scene: &Scene) -> Result<Vec<Font>> {
    let recall = |entry: &str| {
        let font = match entry.split_once(':') {
            Some((file, index)) => Font::new(scene.kept(file)?, index.parse().unwrap_or(0)),
            None => Font::built_in(entry),
        };
        font.ok_or_else(|| unusable(entry))
    };
    call.kept(KEPT).unwrap_or_default().split(',').map(recall).collect()
}

/// A command that is confined to one folder may run no programs, and reads no installed fonts either.
fn may_search(scene: &Scene) -> bool {
    scene.host.permit(Outside::Program).is_ok()
}

fn find(name: &str, bold: bool, scene: &Scene) -> Result<Font> {
    if looks_like_file(name) {
        return Font::new(scene.host.read_file(name, limits::FONT_BYTES)?, 0).ok_or_else(|| unusable(name));
    }
    let styled =
        if bold && !name.to_lowercase().contains("bold") { format!("{name} bold") } else { name.into() };
    let installed = || may_search(scene).then(|| system::named(&styled)).flatten();
    Font::built_in(&styled).or_else(installed).ok_or_else(|| {
        let near = may_search(scene).then(|| system::nearest(name)).flatten();
        let near = near
            .map_or(String::new(), |family| format!("The nearest installed is {}. ", values::cite(family)));
        Error::invalid(format!("There is no font {} here.", values::cite(name))).hint(format!(
            "{near}sans, serif and mono are built in, or give the path of a .ttf or .otf file."
        ))
    })
}

fn unusable(name: &str) -> Error {
    Error::failed("UNREADABLE_FONT", format!("{} is not a font with outlines.", values::cite(name)))
        .hint("Use a .ttf, .otf or .ttc file, or one of sans, serif and mono.")
}
