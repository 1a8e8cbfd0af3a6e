//! What SVG and PDF share: the size at which they are drawn, and the warning for what is not drawn.

use std::collections::BTreeSet;
use std::sync::Mutex;

use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::sync::locked;
use crate::base::values;
use crate::codecs::Format;
use crate::codecs::decoder::Options;

/// The size in pixels of a drawing whose default is `width` by `height` at `dpi`.
pub fn size(width: f64, height: f64, dpi: f64, options: &Options) -> Result<(u32, u32)> {
    let factor = options.render.map_or(1.0, |size| size.factor(width, height, dpi));
    let side = |length: f64| ((length * factor).round() as u32).max(1);
    let (width, height) = options.draw_at.unwrap_or((side(width), side(height)));
    (options.limit.check(width, height)).map_err(|error| {
        error.hint("An SVG or a PDF can be drawn smaller, such as with --render 4000x4000")
    })?;
    Ok((width, height))
}

/// The things in a file that the renderer leaves out or replaces, each named once.
#[derive(Default)]
pub struct Omissions(Mutex<BTreeSet<String>>);

impl Omissions {
    pub fn add(&self, what: impl AsRef<str>) {
        const MAX_CHARS: usize = 90;
        locked(&self.0).insert(values::shortened(what.as_ref(), MAX_CHARS).replace(char::is_control, " "));
    }

    pub fn warning(&self, format: Format) -> Option<Notice> {
        const LISTED: usize = 6;
        let all = locked(&self.0);
        let mut names: Vec<_> = all.iter().take(LISTED).cloned().collect();
        names.extend((all.len() > LISTED).then(|| format!("and {} more", all.len() - LISTED)));
        let message = format!(
            "Not drawn as the {format} asks: {}. If that matters, export it as PNG from its editor.",
            names.join("; ")
        );
        (!all.is_empty()).then(|| Notice::warning(NoticeCode::NotDrawn, message))
    }
}
