//! The fonts of an SVG's text, and which of those that it asks for are missing.

use std::sync::{Arc, LazyLock};

use resvg::usvg::{Font, FontData, FontFamily, FontKey, FontResolver, FontdbResolver};

use crate::codecs::decoder::{Options, Revision};
use crate::codecs::read::vector::Omissions;

type Database = LazyLock<Arc<fontdb::Database>, Box<dyn FnOnce() -> Arc<fontdb::Database> + Send>>;

pub struct Fonts<'a> {
    /// Loaded only for an SVG that has text.
    database: Arc<Database>,
    resolver: FontdbResolver,
    omissions: &'a Omissions,
}

impl<'a> Fonts<'a> {
    pub fn new(options: Options, omissions: &'a Omissions) -> Self {
        let database = Arc::new(Database::new(Box::new(move || Arc::new(fonts(&options)))));
        let shared = database.clone();
        Self { database, resolver: FontdbResolver::new(move || Arc::clone(&**shared)), omissions }
    }

    fn has(&self, family: &FontFamily) -> bool {
        let FontFamily::Named(name) = family else { return true };
        faces_of(&self.database, name).next().is_some()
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
fn fonts(options: &Options) -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    for font in [
        dejavu::sans::regular(),
        dejavu::sans::bold(),
        dejavu::serif::regular(),
        dejavu::sans_mono::regular(),
    ] {
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(font)));
    }
    if options.programs {
        fonts.load_system_fonts();
    }
    fonts.set_sans_serif_family("DejaVu Sans");
    fonts.set_serif_family("DejaVu Serif");
    fonts.set_monospace_family("DejaVu Sans Mono");
    if options.revision >= Revision::Second {
        add_aliases(&mut fonts);
    }
    fonts
}

/// As in a browser, the common fonts of Windows and macOS are drawn with their nearest kin where they are
/// missing. Otherwise every one would be drawn with serifs.
fn add_aliases(fonts: &mut fontdb::Database) {
    const ALIASES: [(&[&str], [&str; 2]); 3] = [
        (&["Arial", "Helvetica", "Helvetica Neue"], ["Liberation Sans", "DejaVu Sans"]),
        (&["Times", "Times New Roman"], ["Liberation Serif", "DejaVu Serif"]),
        (&["Courier", "Courier New"], ["Liberation Mono", "DejaVu Sans Mono"]),
    ];
    for (names, stand_ins) in ALIASES {
        let missing = names.iter().filter(|name| faces_of(fonts, name).next().is_none());
        let families: Vec<_> =
            missing.map(|&name| (name.into(), fontdb::Language::English_UnitedStates)).collect();
        let mut kin = stand_ins.iter().map(|name| faces_of(fonts, name).cloned().collect::<Vec<_>>());
        let faces = kin.find(|faces| !faces.is_empty() && !families.is_empty());
        for face in faces.unwrap_or_default() {
            fonts.push_face_info(fontdb::FaceInfo { families: families.clone(), ..face });
        }
    }
}

fn faces_of<'a>(fonts: &'a fontdb::Database, family: &str) -> impl Iterator<Item = &'a fontdb::FaceInfo> {
    fonts.faces().filter(move |face| face.families.iter().any(|(name, _)| name == family))
}
