//! How pictures are to be saved, before their names give each its format.

use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::codecs::Format;
use crate::codecs::write::Options;
use crate::ops::PrintSize;
use crate::step::StepSpec;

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

    /// Has sizes on paper among `steps` count their pixels at `--dpi`.
    pub fn size_for_print(&self, steps: &mut [StepSpec]) {
        let Some(dpi) = self.encoding.dpi else { return };
        steps
            .iter_mut()
            .flat_map(|step| &mut step.calls)
            .for_each(|call| PrintSize::set_default_dpi(call, dpi));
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
