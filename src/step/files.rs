//! Finds the names of files in a step, which a recipe has to carry with it.

use super::StepSpec;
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
        places.extend(self.region.as_mut().map(|region| (ValueKind::Region, region)));
        places.extend(self.ai.references.iter_mut().map(|path| (ValueKind::File, path)));
        for (kind, text) in places {
            if let Some(start) = file_within(kind, text) {
                *text = format!("{}{}", &text[..start], rename(text[start..].trim_end())?);
            }
        }
        Ok(())
    }
}

/// Where a file's name starts in `text`.
fn file_within(kind: ValueKind, text: &str) -> Option<usize> {
    match kind {
        ValueKind::Region => Some(text.trim_end().len() - text.parse::<Region>().ok()?.file()?.len()),
        _ => kind.is_file(text).then_some(0),
    }
}
