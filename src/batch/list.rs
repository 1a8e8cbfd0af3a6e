//! Reads the list of files that `--files-from` names.

use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::{disk, limits, plain_text, values};
use crate::session::Workspace;

/// The paths in a list, each with its line.
pub fn read(workspace: &Workspace, typed: &Path) -> Result<Vec<(usize, PathBuf)>> {
    let bytes = if typed == Path::new("-") {
        disk::read_from(workspace.standard_input()?, 0, limits::FILE_LIST_BYTES, Path::new("standard input"))?
    } else {
        disk::read(&workspace.input_path(typed)?, limits::FILE_LIST_BYTES)?
    };
    let within = |error: Error| error.within(typed.display());
    let zeros = memchr::memchr_iter(0, &bytes).count();
    // What `find -print0` wrote is exact, whatever the names hold.
    if zeros > 0 && !plain_text::is_utf16(&bytes) {
        if zeros * 3 > bytes.len() && zeros > 3 {
            return Err(within(plain_text::zero_bytes()));
        }
        let exact = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        return numbered(exact.split(|&byte| byte == 0), typed);
    }
    let text = plain_text::decode(&bytes).map_err(within)?;
    if text.contains('\0') {
        return numbered(text.split('\0').map(str::as_bytes), typed);
    }
    let exists = |name: &str| workspace.input_path(name.as_ref()).is_ok_and(|path| path.exists());
    let names =
        text.lines().map(|line| if unwrapped(line) == line || exists(line) { line } else { unwrapped(line) });
    numbered(names.map(str::as_bytes), typed)
}

fn numbered<'a>(names: impl Iterator<Item = &'a [u8]>, list: &Path) -> Result<Vec<(usize, PathBuf)>> {
    let path = |(line, name): (usize, &[u8])| {
        if name.len() <= limits::PATH_BYTES {
            return Ok((line, path_from(name)));
        }
        let name = values::quoted(&String::from_utf8_lossy(&name[..limits::PATH_BYTES]));
        Err(Error::invalid(format!("{}, line {line}: {name} is too long for a path.", list.display()))
            .hint("Give one path on each line."))
    };
    let blank =
        |name: &[u8]| name.is_empty() || str::from_utf8(name).is_ok_and(|name| name.trim().is_empty());
    (1..).zip(names).filter(|(_, name)| !blank(name)).map(path).collect()
}

/// A line without the spaces and quotes that editors, spreadsheets and "Copy as path" put round it.
fn unwrapped(line: &str) -> &str {
    let line = line.trim();
    line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(line)
}

fn path_from(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}
