//! Finds the names of files in a step, which a recipe has to carry with it.

use std::path::Path;

use super::{Script, Value};
use crate::error::Result;
use crate::region::Region;

impl Script {
    /// Replaces the name of each file that the step reads by what `rename` gives for it.
    pub fn rename_files(&mut self, rename: &mut dyn FnMut(&str) -> Result<String>) -> Result<()> {
        let mut places: Vec<(&str, &mut String)> = Vec::new();
        for call in &mut self.calls {
            let op = call.spec()?;
            if let (Value::Optional(form) | Value::Required(form), Some(value)) = (op.value, &mut call.value)
            {
                places.push((form, value));
            }
            places.extend(
                call.settings.iter_mut().filter_map(|(name, value)| Some((op.setting(name)?.value, value))),
            );
        }
        places.extend(self.region.as_mut().map(|region| ("REGION", region)));
        places.extend(self.ai.references.iter_mut().map(|path| ("FILE", path)));
        for (form, text) in places {
            if let Some(start) = file_within(form, text) {
                *text = format!("{}{}", &text[..start], rename(text[start..].trim_end())?);
            }
        }
        Ok(())
    }
}

/// Whether a value that may also be a name, such as a font's, is meant as a path.
pub fn looks_like_file(text: &str) -> bool {
    text.contains(['/', '\\']) || Path::new(text).extension().is_some_and(|ending| ending.len() >= 3)
}

/// Where a file's name starts in `text`, a value whose name in help is `form`.
fn file_within(form: &str, text: &str) -> Option<usize> {
    match form {
        _ if form.starts_with("FILE") => Some(0),
        _ if form.contains("FILE") => looks_like_file(text).then_some(0),
        _ if form.contains("REGION") || form.contains("SPOT") => {
            Some(text.trim_end().len() - text.parse::<Region>().ok()?.file()?.len())
        }
        _ => None,
    }
}
