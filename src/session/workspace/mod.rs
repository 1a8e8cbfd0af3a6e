//! Where work is done: the data folder, the files that may be reached, and what has been consented to.

mod input;
pub mod paths;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::{Home, Session};
use crate::base::code::Code;
use crate::base::error::{AtPath, Error, Result};
use crate::base::limits::PixelLimit;
use crate::base::notice::{Notice, Notices};
use crate::base::progress::Monitor;
use crate::base::suggestion::Suggestion;
use crate::base::sync::locked;
use crate::base::{disk, values};
use crate::host::{Host, Permission};
pub use input::Input;
use paths::Root;

/// What a path of `-` can read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StandardInput {
    /// It belongs to the program that called, or to a protocol.
    #[default]
    Unavailable,
    /// Reading would wait for someone to type.
    Terminal,
    Piped,
}

/// The settings that all work shares: where sessions are kept, which files can be reached, how large a
/// picture may be, and whether files may be replaced. It also gathers the work's warnings and notes.
pub struct Workspace {
    pub(crate) home: Home,
    /// The working folder.
    pub(crate) here: PathBuf,
    /// Whether files may be replaced and unsaved steps discarded.
    pub(crate) confirm: bool,
    pub(crate) standard_input: StandardInput,
    pub(crate) monitor: Monitor,
    root: Option<Root>,
    limit: PixelLimit,
    notices: Notices,
    /// The list of the session that was loaded last, which outlives it.
    session_notices: Mutex<Option<Notices>>,
}

impl Workspace {
    /// The workspace of the `image` command, with its sessions and the same environment variables.
    pub fn new() -> Result<Self> {
        Self::create(None, None)
    }

    /// A workspace that stays inside `root`, and uses no network, other program or environment variable.
    pub fn confined(root: impl AsRef<Path>) -> Result<Self> {
        Self::create(Some(root.as_ref()), None)
    }

    /// Allows pictures of up to this many pixels. A confined workspace can only lower the default.
    #[must_use]
    pub fn max_pixels(self, pixels: u64) -> Self {
        let limit = PixelLimit(pixels);
        Self { limit: if self.is_confined() { limit.min(PixelLimit::default()) } else { limit }, ..self }
    }

    /// Allows replacing files and discarding unsaved steps, as `--confirm` does.
    #[must_use]
    pub fn confirm(self, confirm: bool) -> Self {
        Self { confirm, ..self }
    }

    /// The warnings and notes since the last call, each once.
    pub fn take_notices(&self) -> Vec<Notice> {
        self.gathered().take()
    }

    /// `max_pixels` is as typed, such as `800MP`.
    pub(crate) fn create(root: Option<&Path>, max_pixels: Option<&str>) -> Result<Self> {
        let here = std::env::current_dir().at("find", Path::new("the working folder"))?;
        let root = root.map(Root::new).transpose()?;
        let data = match &root {
            Some(root) => root.data_folder()?,
            None => data_folder(&here)?,
        };
        let workspace = Self {
            home: Home::new(data),
            here,
            confirm: false,
            standard_input: StandardInput::default(),
            monitor: Monitor::default(),
            root,
            limit: PixelLimit::default(),
            notices: Notices::default(),
            session_notices: Mutex::default(),
        };
        match max_pixels.map(String::from).or_else(|| workspace.variable("IMAGE_MAX_PIXELS")) {
            Some(text) => Ok(workspace.max_pixels(pixel_limit(&text)?.0)),
            None => Ok(workspace),
        }
    }

    pub(crate) fn is_confined(&self) -> bool {
        self.root.is_some()
    }

    pub(crate) fn notify(&self, notice: Notice) {
        self.gathered().notify(notice);
    }

    pub(crate) fn notify_all(&self, notices: impl IntoIterator<Item = Notice>) {
        notices.into_iter().for_each(|notice| self.notify(notice));
    }

    /// The warnings and notes so far, which stay.
    pub(crate) fn notices(&self) -> Vec<Notice> {
        self.gathered().to_vec()
    }

    fn gathered(&self) -> &Notices {
        let pending = locked(&self.session_notices).as_ref().map(Notices::take);
        pending.into_iter().flatten().for_each(|notice| self.notices.notify(notice));
        &self.notices
    }

    /// From now on, what `session` has to say is among the workspace's notices.
    pub(crate) fn listen_to(&self, session: &Session) {
        self.gathered();
        *locked(&self.session_notices) = Some(session.notices());
    }

    pub(crate) fn has_used_session(&self) -> bool {
        locked(&self.session_notices).is_some()
    }

    /// Refuses to go on if `needed` paid calls are more than `allowed`.
    pub(crate) fn check_paid_calls(&self, needed: usize, allowed: Option<usize>) -> Result<()> {
        if needed <= allowed.unwrap_or(0) {
            return Ok(());
        }
        self.permit(Permission::Service)?;
        let allowed = allowed.map(|limit| format!(", and --max-calls allows {limit}")).unwrap_or_default();
        let calls = values::count(needed, "paid call");
        Err(Error::consent(format!("This would make {calls} to an AI service{allowed}. Nothing was sent."))
            .suggest("To go ahead", Suggestion::again_with(["--max-calls"]).arg(needed)))
    }

    /// The absolute path of a file or folder to read. Every path that a user gives goes through
    /// this or [`Self::output_path`], which is what keeps `--root` shut.
    pub(crate) fn input_path(&self, typed: &Path) -> Result<PathBuf> {
        match &self.root {
            Some(root) => root.confine(&self.here, typed),
            None => Ok(paths::tidy(&self.here.join(typed))),
        }
    }

    /// The absolute path of a file to write, with symbolic links followed.
    pub(crate) fn output_path(&self, typed: &Path) -> Result<PathBuf> {
        paths::check_names(typed)?;
        let path = self.input_path(typed)?;
        let path = if path.is_symlink() { paths::real(&path)? } else { path };
        self.root.as_ref().map_or(Ok(()), |root| root.check_writable(&path))?;
        if paths::real(&path)?.starts_with(paths::real(&self.home.folder().join("sessions"))?) {
            return Err(Error::usage(format!(
                "{} is inside a session, whose files are for reading.",
                path.display()
            ))
            .hint("Choose another place."));
        }
        Ok(path)
    }

    /// Standard input, unless it belongs to a protocol that this process serves, or would wait for typing.
    pub(crate) fn standard_input(&self) -> Result<std::io::StdinLock<'static>> {
        match self.standard_input {
            StandardInput::Unavailable => {
                Err(Error::usage("There is no standard input to read here.")
                    .hint("Name a file instead of -."))
            }
            StandardInput::Terminal => {
                Err(Error::usage("A path of - reads standard input, but nothing is piped in.")
                    .hint("Name the file, or pipe it in: add < photo.jpg"))
            }
            StandardInput::Piped => Ok(std::io::stdin().lock()),
        }
    }

    /// Refuses to replace an existing file without `--confirm`.
    pub(crate) fn check_overwrite(&self, path: &Path) -> Result<()> {
        match path.metadata() {
            Ok(found) if found.is_dir() => {
                Err(Error::usage(format!("{} is a folder.", path.display())).hint("Give a file's name."))
            }
            // Writing renames a new file into place, which would destroy a device or a pipe.
            Ok(found) if !found.is_file() => {
                Err(Error::usage(format!("{} is not an ordinary file.", path.display()))
                    .hint("Choose another name."))
            }
            Ok(found) if !self.confirm => {
                let size = disk::describe_bytes(found.len());
                Err(Error::consent(format!(
                    "{} already exists ({size}) and would be replaced.",
                    path.display()
                ))
                .hint("Choose another name to keep it."))
            }
            _ => paths::check_writable(path),
        }
    }

    /// Refuses, under `--root`, something that a served app must not do; `what` starts the sentence.
    pub(crate) fn refuse_if_confined(&self, what: &str) -> Result<()> {
        if self.is_confined() {
            return Err(Error::new(Code::NotAllowed, format!("{what} is not allowed under --root."))
                .suggest("For what is", Suggestion::command("help")));
        }
        Ok(())
    }
}

impl Host for Workspace {
    fn read_file(&self, path: &str, limit: u64) -> Result<Vec<u8>> {
        disk::read(&self.input_path(Path::new(path))?, limit)
    }

    fn variable(&self, name: &str) -> Option<String> {
        std::env::var(name).ok().filter(|value| !value.is_empty() && !self.is_confined())
    }

    fn permit(&self, permission: Permission) -> Result<()> {
        self.monitor.check()?;
        self.refuse_if_confined(match permission {
            Permission::Service => "Calling an image service",
            Permission::Download => "Downloading a model",
            Permission::Program => "Running another program",
        })
    }

    fn models_folder(&self) -> PathBuf {
        self.home.folder().join("models")
    }

    fn monitor(&self) -> Monitor {
        self.monitor.clone()
    }

    fn cache_folder(&self) -> Option<PathBuf> {
        Some(self.home.folder().join("cache"))
    }

    fn pixel_limit(&self) -> PixelLimit {
        self.limit
    }
}

fn data_folder(here: &Path) -> Result<PathBuf> {
    if let Some(folder) = std::env::var_os("IMAGE_HOME").filter(|folder| !folder.is_empty()) {
        return Ok(paths::tidy(&here.join(folder)));
    }
    let folders = directories::ProjectDirs::from("", "", "image").ok_or_else(|| {
        Error::new(Code::NoDataFolder, "This user has no home folder.")
            .hint("Set IMAGE_HOME to a folder for sessions.")
    })?;
    Ok(folders.data_local_dir().into())
}

fn pixel_limit(text: &str) -> Result<PixelLimit> {
    let pixels = values::number(text).or_else(|| Some(values::number_in(text, &["mp", "m"])? * 1e6));
    pixels.filter(|pixels| *pixels >= 1.0).map(|pixels| PixelLimit(pixels as u64)).ok_or_else(|| {
        Error::invalid(format!("{} is not a number of pixels.", values::quoted(text)))
            .hint("Write it as: --max-pixels 800MP")
    })
}
