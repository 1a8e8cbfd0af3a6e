//! Chooses the fonts for a text, and stores those that are not built in with the session.

use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::{limits, values};
use crate::host::{OpContext, Permission};
use crate::ops::{Call, ValueKind};
use crate::text::{Font, ShapedText, system};

/// The stored list of fonts, first choice first. Each is a built-in name, or an asset and the font's
/// number within it.
pub const STORED: &str = "fonts";
/// Ends the entry of a font whose colour glyphs are drawn. Steps from before it existed drew outlines.
const IN_COLOUR: &str = ":colour";

/// `words` shaped in the call's font and in as many others as it needs, and the list to store.
pub fn choose(call: &Call, words: &str, context: &OpContext) -> Result<(ShapedText, String)> {
    let name = call.setting("font").unwrap_or("sans");
    let mut fonts = vec![find(name, call.setting("bold").is_some(), context)?, Font::sans()];
    if may_search(context) {
        fonts = system::with_fallbacks(fonts, words);
    }
    let entry = |font: &Font| match font.built_in_name {
        Some(name) => Ok(name.to_string()),
        None => {
            let mark = if font.in_colour { IN_COLOUR } else { "" };
            Ok(format!("{}:{}{mark}", context.store_asset(font.bytes())?, font.index))
        }
    };
    let entries: Vec<String> = fonts.iter().map(entry).collect::<Result<_>>()?;
    Ok((ShapedText::new(words, fonts), entries.join(",")))
}

/// The fonts that [`choose`] chose.
pub fn recall(call: &Call, context: &OpContext) -> Result<Vec<Font>> {
    let recall = |entry: &str| {
        let font = match entry.trim_end_matches(IN_COLOUR).split_once(':') {
            Some((file, index)) => Font::new(context.load_asset(file)?, index.parse().unwrap_or(0)),
            None => Font::built_in(entry),
        };
        let mut font = font.ok_or_else(|| unusable(entry))?;
        font.in_colour = entry.ends_with(IN_COLOUR);
        Ok(font)
    };
    call.resolved(STORED).unwrap_or_default().split(',').map(recall).collect()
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
            "{near}modern, sans, serif and mono are built in, or give the path of a .ttf or .otf file."
        ))
    })
}

fn unusable(name: &str) -> Error {
    Error::new(Code::UnreadableFont, format!("{} is not a font with outlines.", values::quoted(name)))
        .hint("Use a .ttf, .otf or .ttc file, or one of modern, sans, serif and mono.")
}
