//! Finds the names of files in a step, which a recipe has to carry with it.

use super::spec::StepSpec;
use crate::base::error::Result;
use crate::ops::ValueKind;
use crate::region::Region;

impl StepSpec {
    /// Replaces the name of each file that the step reads by what `rename` gives for it.
    pub fn rename_files(&mut self, rename: &mut dyn FnMut(&str) -> Result<String>) -> Result<()> {
        let mut places: Vec<(ValueKind, &mut String)> = Vec::new();
        for call in &mut self.calls {
            let op = call.operation()?;
            places.extend(call.value.as_mut().map(|value| (op.kind, value)));
            places.extend(
                call.settings.iter_mut().filter_map(|(name, value)| Some((op.setting(name)?.kind, value))),
            );
        }
        places.extend(self.ai.references.iter_mut().map(|path| (ValueKind::File, path)));
        for (kind, text) in places {
            if kind.is_file(text) {
                *text = rename(text.trim_end())?;
            } else if kind == ValueKind::Region
                && let Ok(region) = text.parse::<Region>()
            {
                *text = region.with_files_renamed(rename)?.first_term().into();
            }
        }
        self.region = self.region.as_ref().map(|region| region.with_files_renamed(rename)).transpose()?;
        Ok(())
    }
}
