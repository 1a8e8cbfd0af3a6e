//! What every command is given: the settings, the data folder, and the machine as far as it may be used.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::Globals;
use super::paths::{self, Root};
use crate::base::code::Code;
use crate::base::error::{AtPath, Error, Result};
use crate::base::limits::PixelLimit;
use crate::base::notice::{Notice, Notices};
use crate::base::suggestion::Suggestion;
use crate::base::sync::locked;
use crate::base::{disk, values};
use crate::host::{Host, Permission};
use crate::session::{Home, Session};

pub struct Context {
    pub globals: Globals,
    pub home: Home,
    /// The working folder.
    pub here: PathBuf,
    root: Option<Root>,
    limit: PixelLimit,
    /// The notices of the session that was loaded, in case the command fails before it gives them.
    unsaid: Mutex<Notices>,
}

impl Context {
    pub fn new(globals: Globals) -> Result<Self> {
        let here = std::env::current_dir().at("find", Path::new("the working folder"))?;
        let root = globals.root.as_deref().map(Root::new).transpose()?;
        let data = match (&root, std::env::var_os("IMAGE_HOME").filter(|folder| !folder.is_empty())) {
            (Some(root), _) => root.data_folder()?,
            (None, Some(folder)) => paths::tidy(&here.join(folder)),
            (None, None) => directories::ProjectDirs::from("", "", "image")
                .map(|folders| folders.data_local_dir().into())
                .ok_or_else(|| {
                    Error::new(Code::NoDataFolder, "This user has no home folder.")
                        .hint("Set IMAGE_HOME to a folder for sessions.")
                })?,
        };
        let limit = globals
            .max_pixels
            .clone()
            .or_else(|| globals.variable("IMAGE_MAX_PIXELS"))
            .map(|text| pixel_limit(&text));
        let limit = limit.transpose()?.unwrap_or_default();
        // A caller of a served app may lower the limit but not raise it.
        let limit = if root.is_some() { limit.min(PixelLimit::default()) } else { limit };
        Ok(Self { globals, home: Home::new(data), here, root, limit, unsaid: Mutex::default() })
    }

    pub fn is_confined(&self) -> bool {
        self.root.is_some()
    }

    /// The session that `--session` or the environment names.
    pub fn named_session(&self) -> Option<String> {
        self.globals.session.clone().or_else(|| self.variable("IMAGE_SESSION"))
    }

    /// The session to work on, locked and repaired.
    pub fn session(&self) -> Result<Session<'_>> {
        let (name, note) =
            self.named_session().map_or_else(|| self.home.current(&self.here), |name| Ok((name, None)))?;
        let session = Session::load(&self.home, &name, self)?;
        note.into_iter().for_each(|note| session.notify(note));
        *locked(&self.unsaid) = session.notices();
        Ok(session)
    }

    /// What loading the session had to say, if no report has taken it.
    pub(super) fn take_unsaid(&self) -> Vec<Notice> {
        locked(&self.unsaid).take()
    }

    /// The absolute path of a file or folder to read. Every path that a user gives goes through
    /// this or [`Self::output_path`], which is what keeps `--root` shut.
    pub fn input_path(&self, typed: &Path) -> Result<PathBuf> {
        match &self.root {
            Some(root) => root.confine(&self.here, typed),
            None => Ok(paths::tidy(&self.here.join(typed))),
        }
    }

    /// The absolute path of a file to write, with symbolic links followed.
    pub fn output_path(&self, typed: &Path) -> Result<PathBuf> {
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
    pub fn standard_input(&self) -> Result<std::io::StdinLock<'static>> {
        if self.globals.served {
            return Err(
                Error::usage("There is no standard input to read here.").hint("Name a file instead of -.")
            );
        }
        if self.globals.nothing_piped {
            return Err(Error::usage("A path of - reads standard input, but nothing is piped in.")
                .hint("Name the file, or pipe it in: image open - < photo.jpg"));
        }
        Ok(std::io::stdin().lock())
    }

    /// Refuses to replace an existing file without `--confirm`.
    pub fn check_overwrite(&self, path: &Path) -> Result<()> {
        match path.metadata() {
            Ok(found) if found.is_dir() => {
                Err(Error::usage(format!("{} is a folder.", path.display())).hint("Give a file's name."))
            }
            // Writing renames a new file into place, which would destroy a device or a pipe.
            Ok(found) if !found.is_file() => {
                Err(Error::usage(format!("{} is not an ordinary file.", path.display()))
                    .hint("Choose another name."))
            }
            Ok(found) if !self.globals.confirm => {
                let size = disk::describe_bytes(found.len());
                Err(Error::consent(format!(
                    "{} already exists ({size}) and would be replaced.",
                    path.display()
                ))
                .hint("Choose another name to keep it."))
            }
            _ => Ok(()),
        }
    }

    /// Refuses, under `--root`, something that a served app must not do; `what` starts the sentence.
    pub fn refuse_if_confined(&self, what: &str) -> Result<()> {
        if self.is_confined() {
            return Err(Error::new(Code::NotAllowed, format!("{what} is not allowed under --root."))
                .suggest("For what is", Suggestion::command("help")));
        }
        Ok(())
    }
}

impl Host for Context {
    fn read_file(&self, path: &str, limit: u64) -> Result<Vec<u8>> {
        disk::read(&self.input_path(Path::new(path))?, limit)
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.globals.variable(name)
    }

    fn permit(&self, outside: Permission) -> Result<()> {
        self.refuse_if_confined(match outside {
            Permission::Service => "Calling an image service",
            Permission::Download => "Downloading a model",
            Permission::Program => "Running another program",
        })
    }

    fn models_folder(&self) -> PathBuf {
        self.home.folder().join("models")
    }

    fn pixel_limit(&self) -> PixelLimit {
        self.limit
    }
}

fn pixel_limit(text: &str) -> Result<PixelLimit> {
    let pixels = values::number(text).or_else(|| Some(values::number_in(text, &["mp", "m"])? * 1e6));
    pixels.filter(|pixels| *pixels >= 1.0).map(|pixels| PixelLimit(pixels as u64)).ok_or_else(|| {
        Error::invalid(format!("{} is not a number of pixels.", values::quoted(text)))
            .hint("Write it as: --max-pixels 800MP")
    })
}
