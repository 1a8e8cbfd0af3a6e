//! Chooses the fonts for a text, and keeps those that are not built in with the session.

use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::{limits, values};
use crate::host::{OpContext, Permission};
use crate::ops::{Call, ValueKind};
use crate::text::{Font, ShapedText, system};

/// The kept list of fonts, first choice first: each a built-in name, or a kept file and the font's
/// number within it.
pub const KEPT: &str = "fonts";
/// Searching every installed font is slow, so it stops after this many characters that none has.
const MAX_MISSES: usize = 16;

/// `words` shaped in the call's font and in as many others as it needs, and the list to keep.
pub fn choose(call: &Call, words: &str, context: &OpContext) -> Result<(ShapedText, String)> {
    let name = call.setting("font").unwrap_or("sans");
    let bold = call.setting("bold").is_some();
    let first = find(name, bold, context)?;
    let mut fonts: Vec<Font> = [first, Font::sans()].into();
    let chosen = fonts.len();
    let mut misses = 0;
    let missing = ShapedText::new(words, fonts.clone()).missing;
    for character in missing.into_iter().filter(|_| may_search(context)) {
        if misses == MAX_MISSES || fonts.len() == chosen + limits::FALLBACK_FONTS {
            break;
        }
        if !fonts.iter().any(|font| font.has(character)) {
            let found = system::font_with_glyph(character);
            misses += usize::from(found.is_none());
            fonts.extend(found);
        }
    }
    let keep = |font: &Font| match font.built_in_name {
        Some(name) => Ok(name.to_string()),
        None => Ok(format!("{}:{}", context.store_asset(font.bytes())?, font.index)),
    };
    let kept: Vec<String> = fonts.iter().map(keep).collect::<Result<_>>()?;
    Ok((ShapedText::new(words, fonts), kept.join(",")))
}

/// The fonts that [`choose`] chose.
pub fn recall(call: &Call, context: &OpContext) -> Result<Vec<Font>> {
    let recall = |entry: &str| {
        let font = match entry.split_once(':') {
            Some((file, index)) => Font::new(context.load_asset(file)?, index.parse().unwrap_or(0)),
            None => Font::built_in(entry),
        };
        font.ok_or_else(|| unusable(entry))
    };
    call.resolved(KEPT).unwrap_or_default().split(',').map(recall).collect()
}

/// A command that is confined to one folder may run no programs, and reads no installed fonts either.
fn may_search(context: &OpContext) -> bool {
    context.host.permit(Permission::Program).is_ok()
}

fn find(name: &str, bold: bool, context: &OpContext) -> Result<Font> {
    if ValueKind::NameOrFile.is_file(name) {
        return Font::new(context.host.read_file(name, limits::FONT_BYTES)?, 0).ok_or_else(|| unusable(name));
    }
    let styled =
        if bold && !name.to_lowercase().contains("bold") { format!("{name} bold") } else { name.into() };
    let installed = || may_search(context).then(|| system::named(&styled)).flatten();
    Font::built_in(&styled).or_else(installed).ok_or_else(|| {
        let near = may_search(context).then(|| system::nearest(name)).flatten();
        let near = near
            .map_or(String::new(), |family| format!("The nearest installed is {}. ", values::quoted(family)));
        Error::invalid(format!("There is no font {} here.", values::quoted(name))).hint(format!(
            "{near}sans, serif and mono are built in, or give the path of a .ttf or .otf file."
        ))
    })
}

fn unusable(name: &str) -> Error {
    Error::new(Code::UnreadableFont, format!("{} is not a font with outlines.", values::quoted(name)))
        .hint("Use a .ttf, .otf or .ttc file, or one of sans, serif and mono.")
}
