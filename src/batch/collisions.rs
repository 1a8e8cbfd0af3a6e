//! Refuses, before any work, names that would make one file replace another.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::Job;
use super::inputs::Found;
use super::names::Template;
use crate::base::code::Code;
use crate::base::disk::UNFINISHED;
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;

/// The first two do not change when files are added, so a later run can still resume.
const TEMPLATES: [&str; 3] = ["{name}-{from}.{ext}", "{parent}-{name}.{ext}", "{parent}-{name}-{n}.{ext}"];

/// An input and the files that it becomes.
pub type Mapping<'a> = (&'a Path, &'a [PathBuf]);

/// Refuses two inputs with one output, and an output that would replace another input.
pub fn check(mappings: &[Mapping], job: &Job, inputs: &[Found], folder: &Path) -> Result<()> {
    let Some(collision) = find(mappings, || ignores_case(folder)) else { return Ok(()) };
    let refusal = |message: String| Error::new(Code::NameCollision, message + " Nothing was done.");
    Err(match collision {
        Collision::Outputs { first, second, output } => {
            let [first, second, output] = [first, second, output].map(Path::display);
            let error = refusal(format!("{first} and {second} would both be written to {output}."));
            let template = TEMPLATES.into_iter().find(|template| tells_apart(template, job, inputs));
            match template {
                Some(template) if job.names == Template::default() => {
                    error.suggest("Tell them apart", Suggestion::again_with(["--name", template]))
                }
                Some(template) => error.hint(format!("Tell them apart, as --name '{template}' does.")),
                None => error.hint("Give their common folder, with --recursive."),
            }
        }
        Collision::Input { owner, input } => {
            refusal(format!("The result of {} would replace the input {}.", owner.display(), input.display()))
                .hint("Write to another folder.")
        }
    })
}

#[derive(Debug, PartialEq)]
enum Collision<'a> {
    Outputs { first: &'a Path, second: &'a Path, output: &'a Path },
    Input { owner: &'a Path, input: &'a Path },
}

/// The disk is asked whether it `ignores_case` only if that decides the matter. A Mac's also ignores how
/// an accent is encoded.
fn find<'a>(mappings: &[Mapping<'a>], ignores_case: impl FnOnce() -> bool) -> Option<Collision<'a>> {
    let folded =
        find_by(mappings, |path| path.to_string_lossy().to_lowercase().nfc().collect::<String>().into())?;
    find_by(mappings, Path::to_owned).or_else(|| ignores_case().then_some(folded))
}

fn find_by<'a>(mappings: &[Mapping<'a>], key: fn(&Path) -> PathBuf) -> Option<Collision<'a>> {
    let mut owners: HashMap<PathBuf, &Path> = HashMap::new();
    for &(input, outputs) in mappings {
        for output in outputs {
            if let Some(first) = owners.insert(key(output), input) {
                return Some(Collision::Outputs { first, second: input, output });
            }
        }
    }
    mappings.iter().find_map(|&(input, _)| {
        let owner = *owners.get(&key(input)).filter(|owner| **owner != input)?;
        Some(Collision::Input { owner, input })
    })
}

/// It depends on the disk, not on the system: a camera's card ignores case on Linux too.
fn ignores_case(folder: &Path) -> bool {
    let Some(existing) = folder.ancestors().find(|folder| folder.is_dir()) else { return false };
    let probe = tempfile::Builder::new().prefix(UNFINISHED).suffix(".a").tempfile_in(existing);
    probe.is_ok_and(|probe| probe.path().with_extension("A").exists())
}

fn tells_apart(template: &str, job: &Job, inputs: &[Found]) -> bool {
    let Ok(template) = template.parse::<Template>() else { return false };
    let mut names = HashSet::new();
    (1..).zip(inputs).filter(|(_, found)| found.problem.is_none()).all(|(number, found)| {
        names.insert(
            template.fill(found, job.saving.format, number, inputs.len()).to_string_lossy().to_lowercase(),
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_in_case_collide_only_where_the_disk_ignores_it() {
        let outputs = [["out/a.jpg".into()], ["out/A.jpg".into()]];
        let mappings: [Mapping; 2] = [("a.jpg".as_ref(), &outputs[0]), ("A.jpg".as_ref(), &outputs[1])];
        assert_eq!(find(&mappings, || false), None);
        assert!(matches!(find(&mappings, || true), Some(Collision::Outputs { .. })));
        let accents = [["\u{e9}.jpg".into()], ["e\u{301}.jpg".into()]];
        assert!(find(&[(mappings[0].0, &accents[0]), (mappings[1].0, &accents[1])], || true).is_some());
        assert_eq!(find(&mappings[..1], || unreachable!()), None);
    }
}
