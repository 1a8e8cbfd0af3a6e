//! Finds and runs other programs, with no shell and within a time limit.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::base::error::{AtPath, Error, Result};
use crate::base::limits;

/// Every program called `name` on the search path, in order. Relative entries are skipped,
/// since they would run whatever lies in the working folder.
pub fn find(name: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let path = env::var_os("PATH").unwrap_or_default();
    let absolute = env::join_paths(env::split_paths(&path).filter(|folder| folder.is_absolute()));
    let absolute = absolute.ok().filter(|path| !path.is_empty());
    let found: Vec<PathBuf> = which::which_in_global(name, absolute).into_iter().flatten().collect();
    found.into_iter()
}

/// Runs `command` with `input` on its standard input, keeping at most `limit` bytes of each output.
pub fn run(command: &mut Command, input: &[u8], limit: u64, time: Duration) -> Result<Output> {
    let name = PathBuf::from(command.get_program());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().at("run", &name)?;
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    // The readers are not scoped: a grandchild that keeps a pipe open must not hold up a time-out.
    let (reading, closed) = mpsc::channel::<()>();
    let stdout = thread::spawn(move || {
        let _reading = reading;
        drain(stdout, limit)
    });
    let stderr = thread::spawn(move || drain(stderr, limit.min(limits::METADATA_BYTES as u64)));
    let input = input.to_vec();
    // A program may stop reading early; its exit status then tells why.
    thread::spawn(move || stdin.map(|mut pipe| pipe.write_all(&input)));
    let deadline = Instant::now() + time;
    let _ = closed.recv_timeout(time);
    let Some(status) = wait_until(&mut child, deadline).at("run", &name)? else {
        let _ = child.kill();
        let _ = child.wait();
        let message = format!("{} was stopped after {} seconds.", name.display(), time.as_secs());
        return Err(Error::limit(message).hint("Try a smaller picture or gentler values."));
    };
    Ok(Output {
        status,
        stdout: stdout.join().unwrap_or_default(),
        stderr: stderr.join().unwrap_or_default(),
    })
}

/// Polls, since `wait-timeout` would install a signal handler in the program that uses this library. The
/// child has closed its output by now, so it is nearly always gone at once.
fn wait_until(child: &mut Child, deadline: Instant) -> io::Result<Option<ExitStatus>> {
    loop {
        match child.try_wait()? {
            None if Instant::now() < deadline => thread::sleep(Duration::from_micros(500)),
            status => return Ok(status),
        }
    }
}

fn drain(pipe: Option<impl Read>, limit: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(pipe) = pipe {
        let _ = pipe.take(limit).read_to_end(&mut bytes);
    }
    bytes
}
