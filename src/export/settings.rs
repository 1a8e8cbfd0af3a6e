//! How pictures are to be saved, before their names give each its format.

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::codecs::Format;
use crate::codecs::write::Options;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// For a name with no ending that tells.
    pub format: Option<Format>,
    /// Widths to make one file of each, or an icon's sizes.
    pub sizes: Vec<u32>,
    /// Its format and icon sizes are set for each file.
    pub encoding: Options,
}

impl Settings {
    /// The checked options for one format.
    pub fn options(&self, format: Format) -> Result<Options> {
        let icon_sizes = if format == Format::Ico { self.sizes()? } else { Vec::new() };
        let options = Options { format, icon_sizes, ..self.encoding.clone() };
        options.check().map(|()| options)
    }

    /// Refuses what would be wrong for every file, when their formats may differ.
    pub fn check(&self) -> Result<()> {
        // PNG objects to nothing that another format accepts.
        self.sizes().and(self.options(self.format.unwrap_or(Format::Png))).map(drop)
    }

    /// The values of `--sizes`, each once, smallest first.
    pub(super) fn sizes(&self) -> Result<Vec<u32>> {
        let mut sizes = self.sizes.clone();
        sizes.sort_unstable();
        sizes.dedup();
        if sizes.len() > limits::SIZES {
            return Err(Error::invalid(format!("--sizes takes at most {} sizes.", limits::SIZES))
                .hint("Save them in several commands."));
        }
        Ok(sizes)
    }
}
