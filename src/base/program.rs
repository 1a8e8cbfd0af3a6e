//! Finds and runs other programs, with no shell and within a time limit.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::base::error::{AtPath, Error, Result};
use crate::base::limits;

/// Every program called `name` on the search path, in order. Relative entries are skipped,
/// since they would run whatever lies in the working folder.
pub fn find(name: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    folders
        .into_iter()
        .filter(|folder| folder.is_absolute())
        .map(move |folder| folder.join(&file))
        .filter(|path| is_program(path))
}

fn is_program(path: &Path) -> bool {
    #[cfg(unix)]
    if path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o111 == 0) {
        return false;
    }
    path.is_file()
}

/// Runs `command` with `input` on its standard input, keeping at most `most` bytes of each output.
pub fn run(command: &mut Command, input: &[u8], most: u64, time: Duration) -> Result<Output> {
    let name = PathBuf::from(command.get_program());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().at("run", &name)?;
    let stdin = child.stdin.take();
    let stdout = child.stdout.take();
    let stderr = child.stderr.take();
    // The readers are not scoped: a grandchild that keeps a pipe open must not hold up a time-out.
    let stdout = thread::spawn(move || drain(stdout, most));
    let stderr = thread::spawn(move || drain(stderr, most.min(limits::METADATA_BYTES as u64)));
    let input = input.to_vec();
    // A program may stop reading early; its exit status then tells why.
    thread::spawn(move || stdin.map(|mut pipe| pipe.write_all(&input)));
    let deadline = Instant::now() + time;
    loop {
        if let Some(status) = child.try_wait().at("run", &name)? {
            let stdout = stdout.join().unwrap_or_default();
            let stderr = stderr.join().unwrap_or_default();
            return Ok(Output { status, stdout, stderr });
        }
        if Instant::now() > deadline {
            let _ = child.kill();
            let _ = child.wait();
            let message = format!("{} was stopped after {} seconds.", name.display(), time.as_secs());
            return Err(Error::limit(message).hint("Try a smaller picture or gentler values."));
        }
        thread::sleep(Duration::from_millis(2));
    }
}

fn drain(pipe: Option<impl Read>, most: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        let _ = pipe.take(most).read_to_end(&mut bytes);
    }
    bytes
}
