//! The fonts of an SVG's text, and which of those that it asks for are missing.

use std::sync::{Arc, LazyLock};

use resvg::usvg::{Font, FontData, FontFamily, FontKey, FontResolver, FontdbResolver};

use crate::codecs::read::vector::Omissions;

type Database = LazyLock<Arc<fontdb::Database>, Box<dyn FnOnce() -> Arc<fontdb::Database> + Send>>;

pub struct Fonts<'a> {
    /// Loaded only for an SVG that has text.
    database: Arc<Database>,
    resolver: FontdbResolver,
    omissions: &'a Omissions,
}

impl<'a> Fonts<'a> {
    pub fn new(system: bool, omissions: &'a Omissions) -> Self {
        let database = Arc::new(Database::new(Box::new(move || Arc::new(fonts(system)))));
        let shared = database.clone();
        Self { database, resolver: FontdbResolver::new(move || Arc::clone(&**shared)), omissions }
    }

    fn has(&self, family: &FontFamily) -> bool {
        let FontFamily::Named(name) = family else { return true };
        self.database.faces().flat_map(|face| &face.families).any(|(known, _)| known == name)
    }
}

impl FontResolver for Fonts<'_> {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        if let Some(FontFamily::Named(name)) = font.families().first()
            && !font.families().iter().any(|family| self.has(family))
        {
            self.omissions.add(format!("the font {name}, for which another stands in"));
        }
        self.resolver.select_font(font)
    }

    fn select_fallback(&self, letter: char, font: &Font, used: &[FontKey]) -> Option<FontKey> {
        let key = self.resolver.select_fallback(letter, font, used);
        if key.is_none() {
            self.omissions.add("characters that no installed font has");
        }
        key
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        self.resolver.load(key)
    }
}

/// The built-in fonts stand in for any that the system lacks, or that may not be read.
fn fonts(system: bool) -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    for font in [
        dejavu::sans::regular(),
        dejavu::sans::bold(),
        dejavu::serif::regular(),
        dejavu::sans_mono::regular(),
    ] {
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(font)));
    }
    if system {
        fonts.load_system_fonts();
    }
    fonts.set_sans_serif_family("DejaVu Sans");
    fonts.set_serif_family("DejaVu Serif");
    fonts.set_monospace_family("DejaVu Sans Mono");
    fonts
}
