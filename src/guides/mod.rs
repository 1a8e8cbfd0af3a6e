//! The guides, embedded in the binary, and a search over them.

pub mod search;

pub struct Guide {
    pub name: &'static str,
    /// The whole Markdown file, which starts with a `description:` and `keywords:` front matter.
    pub file: &'static str,
}

macro_rules! guides {
    ($($name:literal),* $(,)?) => {
        &[$(Guide { name: $name, file: include_str!(concat!("../../guides/", $name, ".md")) }),*]
    };
}

pub const ALL: &[Guide] = guides![
    "quick-fix",
    "portrait-editing",
    "landscapes",
    "food",
    "product-shots",
    "low-light",
    "backlight",
    "color-casts",
    "camera-raw",
    "black-and-white",
    "looks-and-matching",
    "scans",
    "screenshots-and-redaction",
    "visual-regression",
    "removing",
    "recoloring",
    "selecting",
    "flat-art",
    "cut-outs",
    "mending-a-cut-out",
    "id-photos-and-avatars",
    "social-sizes",
    "web-export",
    "print",
    "icons",
    "cards",
    "collages",
    "sprites",
    "animations",
    "pdfs",
    "culling",
    "watermarks",
    "credits",
    "batches",
    "ai-prompts",
    "imagemagick",
];

impl Guide {
    /// One sentence on what it is for.
    pub fn description(&self) -> &'static str {
        self.field("description: ")
    }

    /// The words that people bring to `search`.
    pub fn keywords(&self) -> &'static str {
        self.field("keywords: ")
    }

    /// The Markdown after the front matter.
    pub fn body(&self) -> &'static str {
        self.file.splitn(3, "---").nth(2).unwrap_or(self.file).trim()
    }

    fn field(&self, label: &str) -> &'static str {
        self.file.lines().find_map(|line| line.strip_prefix(label)).unwrap_or_default()
    }
}
