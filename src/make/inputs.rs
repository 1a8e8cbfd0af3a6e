//! The files that a command reads and writes, each checked before any work starts.

use std::path::{Path, PathBuf};

use crate::base::code::Code;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::notice::Notice;
use crate::batch::Inputs;
use crate::codecs::{Format, Info, read};
use crate::export::is_superseded;
use crate::host::Host;
use crate::session::Workspace;
use crate::session::workspace::Input;

/// The files that `inputs` name. Those of a folder or a glob are sorted with numbers by value, and `output`
/// is not among them. A file that is named twice comes twice.
pub fn expand(workspace: &Workspace, inputs: &Inputs, output: Option<&Path>) -> Result<Vec<PathBuf>> {
    let output = output.map(|output| workspace.input_path(output)).transpose()?;
    // Nothing lies in a path that no file can have.
    let output = output.unwrap_or("\0".into());
    let mut paths = Vec::new();
    for typed in &inputs.paths {
        let one = Inputs { paths: vec![typed.clone()], list: None, recursive: inputs.recursive };
        let mut found = gather(workspace, &one, &output).map_err(|error| match error.code {
            Code::NoInputs => error.within(typed.display()),
            _ => error,
        })?;
        found.sort_by(|a, b| natord::compare(&a.to_string_lossy(), &b.to_string_lossy()));
        paths.extend(found);
    }
    if inputs.list.is_some() {
        paths.extend(gather(workspace, &Inputs { paths: Vec::new(), ..inputs.clone() }, &output)?);
    }
    Ok(paths)
}

/// Each of `paths`, or the error for one that is not there. Reading a missing file searches its folder for the
/// name that was meant, so only the first hundred are left to be read.
pub fn without_most_missing<'a>(workspace: &Workspace, paths: &'a [PathBuf]) -> Vec<Result<&'a Path>> {
    const SEARCHES: usize = 100;
    let mut missing = 0;
    let checked = |typed: &'a PathBuf| {
        let path = workspace.input_path(typed)?;
        let Err(cause) = path.symlink_metadata() else { return Ok(typed.as_path()) };
        missing += 1;
        if missing <= SEARCHES || typed == "-" {
            Ok(typed.as_path())
        } else {
            Err(Error::io("read", &path, &cause))
        }
    };
    paths.iter().map(checked).collect()
}

fn gather(workspace: &Workspace, inputs: &Inputs, output: &Path) -> Result<Vec<PathBuf>> {
    // A file with a problem stays in the list: reading it gives the error, with the best next step.
    Ok(inputs.gather(workspace, output)?.into_iter().map(|found| found.path).collect())
}

/// What a file's header says.
#[derive(Clone)]
pub struct Surveyed {
    pub path: PathBuf,
    pub format: Format,
    pub width: u32,
    pub height: u32,
    /// Frames or pages. An icon's several sizes are one picture.
    pub frames: u32,
    pub animated: bool,
}

/// Reads the header of each file, so that one which is no picture is named before any work is done.
pub fn survey(workspace: &Workspace, paths: &[PathBuf], options: &read::Options) -> Result<Vec<Surveyed>> {
    check_count(paths.len())?;
    let survey = |path: &PathBuf| {
        let (input, info) = inspect(workspace, path, options)?;
        let Info { format, width, height, animated, frames, .. } = info;
        let frames = if format == Format::Ico { 1 } else { frames };
        Ok(Surveyed { path: input.path.unwrap_or_default(), format, width, height, frames, animated })
    };
    paths.iter().map(survey).collect()
}

pub fn inspect(workspace: &Workspace, path: &Path, options: &read::Options) -> Result<(Input, Info)> {
    workspace.monitor().check()?;
    let input = Input::read(workspace, path)?;
    workspace.notify_all(input.notices.clone());
    let info = read::inspect(&input.bytes, options).map_err(|error| error.within(input.describe()))?;
    Ok((input, info))
}

pub fn check_count(count: usize) -> Result<()> {
    if count > limits::FRAMES as usize {
        return Err(Error::limit(format!("{count} pictures are over the limit of {}.", limits::FRAMES))
            .hint("Make it in several parts."));
    }
    Ok(())
}

/// Passes on what one picture of many had to say, unless earlier ones said the like: one note or three
/// warnings of a kind. That keeps the answer short whatever their number. Fixes are left out, since they speak of one picture.
pub fn notify_first(workspace: &Workspace, picture: &Path, notices: impl IntoIterator<Item = Notice>) {
    let name = picture.file_name().unwrap_or_default().to_string_lossy();
    for notice in notices.into_iter().filter(|notice| !is_superseded(notice)) {
        let limit = if notice.is_warning() { 3 } else { 1 };
        if workspace.notices().iter().filter(|earlier| earlier.code == notice.code).count() < limit {
            workspace.notify(Notice { message: format!("{name}: {}", notice.message), fix: None, ..notice });
        }
    }
}

/// The absolute path of a file that holds only pictures though its ending is not one that `save` writes,
/// such as a PDF or an ICNS. Under `--root` it is allowed wherever a PNG is.
pub fn container_path(workspace: &Workspace, typed: &Path) -> Result<PathBuf> {
    let path = workspace.input_path(typed)?;
    if workspace.is_confined() && path.extension() == typed.extension() {
        return workspace.output_path(&path.with_extension("png")).map(|_| path);
    }
    workspace.output_path(typed)
}
