//! Stands in under Wine for a program that the tests or `image` run: as `NAME.exe`, it runs Linux's `NAME`.
//!
//! Wine can start a Linux program, but neither give it a pipe nor wait for it, so all goes through files.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{self, Command, ExitCode};
use std::time::Duration;
use std::{env, fs, thread};

/// Where Linux's programs are, with `image` among them.
const LINUX_PATH: &str = env!("LINUX_PATH");

/// Wine's drive Z is the root of Linux's files.
fn linux_form(text: &str) -> String {
    text.strip_prefix("Z:").map_or(text.into(), |path| path.replace('\\', "/"))
}

fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// The shell's line that runs the program with this process's folder, variables and arguments.
fn command_line() -> io::Result<String> {
    let folder = linux_form(&env::current_dir()?.to_string_lossy());
    let program = env::current_exe()?.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let variables = env::vars()
        .filter(|(name, _)| !name.starts_with('=') && !name.starts_with("WINE"))
        .map(|(name, value)| format!("{name}={}", linux_form(&value)));
    let words = variables
        .chain([format!("PATH={LINUX_PATH}"), program])
        .chain(env::args().skip(1).map(|word| linux_form(&word)));
    let words: Vec<_> = words.map(|word| quoted(&word)).collect();
    Ok(format!("cd {} && /usr/bin/env -i {}", quoted(&folder), words.join(" ")))
}

fn main() -> io::Result<ExitCode> {
    let files = PathBuf::from(format!(r"Z:\tmp\image-bridge-{}", process::id()));
    // Wine reuses process numbers, and a bridge that was killed leaves its files.
    let _ = fs::remove_dir_all(&files);
    fs::create_dir(&files)?;
    io::copy(&mut io::stdin(), &mut fs::File::create(files.join("in"))?)?;
    let folder = linux_form(&files.to_string_lossy());
    let script = format!("cd {}; ({}) <in >out 2>err; echo $? >status", quoted(&folder), command_line()?);
    fs::write(files.join("script"), script)?;
    Command::new(r"Z:\bin\sh").arg(format!("{folder}/script")).spawn()?;
    let status: u8 = loop {
        let written = fs::read_to_string(files.join("status")).unwrap_or_default();
        match written.trim().parse() {
            Ok(status) => break status,
            Err(_) => thread::sleep(Duration::from_millis(20)),
        }
    };
    io::stdout().write_all(&fs::read(files.join("out"))?)?;
    io::stderr().write_all(&fs::read(files.join("err"))?)?;
    fs::remove_dir_all(files)?;
    Ok(status.into())
}
