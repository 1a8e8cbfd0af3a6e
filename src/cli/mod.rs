//! The command line: runs one command and prints its answer. Nothing else knows about terminals.

mod bar;
mod interrupt;
mod kernels;
#[cfg(feature = "mcp")]
mod mcp;
mod process;
mod terminal;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use anstream::AutoStream;
use anstream::stream::{AsLockedWrite, RawStream};
use anstyle::{AnsiColor, Style};

use crate::base::code::Code;
use crate::base::progress::{Job, Monitor};
use crate::commands::{self, Answer, Globals, Group};
use crate::session::workspace::StandardInput;

pub use kernels::time_kernel;

/// Runs the `image` command with `words` as its arguments, prints the answer, and returns the exit status.
pub fn run(words: impl IntoIterator<Item = OsString>) -> ExitCode {
    process::prepare();
    let monitor = Monitor::default();
    let interrupted = monitor.clone();
    let monitor = monitor.showing(move |job| {
        if matches!(job, Job::Files(_)) {
            interrupt::cancels(interrupted.clone());
        }
        bar::show(job)
    });
    let standard_input =
        if io::stdin().is_terminal() { StandardInput::Terminal } else { StandardInput::Piped };
    let inherited = Globals { standard_input, monitor, ..Globals::default() };
    let answer = commands::run(inherited, &words.into_iter().collect::<Vec<_>>());
    #[cfg(feature = "mcp")]
    let answer = match answer.presentation.serve.then(|| mcp::serve(answer.globals.clone())) {
        Some(Ok(())) => return ExitCode::SUCCESS,
        Some(Err(error)) => answer.failed(error),
        None => answer,
    };
    terminal::draw(&answer);
    // Whoever closed the pipe has read enough.
    if let Some(error) = print(&answer).err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        let _ = writeln!(io::stderr(), "✗ Cannot write to standard output: {error}.");
        // A change has happened even if nobody heard of it, and must not be made again.
        let only_tells = |command: &commands::Command| {
            matches!(command.group, Group::Look | Group::Learn) || command.name == "sessions"
        };
        if answer.is_a_file() || commands::find(&answer.command).is_some_and(only_tells) {
            return ExitCode::FAILURE;
        }
    }
    match &answer.presentation.error {
        Some(error) if error.code == Code::Cancelled => interrupt::STATUS.into(),
        _ => answer.status().into(),
    }
}

fn print(answer: &Answer) -> io::Result<()> {
    let text = if answer.globals.json { format!("{}\n", answer.to_json()) } else { answer.to_text() };
    let printed = match &answer.presentation.output {
        Some(bytes) => io::stdout()
            .write_all(bytes)
            .and_then(|()| io::stdout().flush())
            .and_then(|()| write(io::stderr(), &text)),
        None => write(io::stdout(), &text),
    };
    if answer.globals.json { printed } else { write(io::stderr(), &answer.error_text()).and(printed) }
}

/// Colours the marks that start lines, on a terminal that wants colour.
fn write<S: RawStream + AsLockedWrite>(mut stream: S, text: &str) -> io::Result<()> {
    if !stream.is_terminal() || AutoStream::choice(&stream) == anstream::ColorChoice::Never {
        return stream.write_all(text.as_bytes());
    }
    // This also turns on escape codes in the classic Windows console.
    let mut stream = AutoStream::always(stream);
    let marks = [('✓', AnsiColor::Green), ('⚠', AnsiColor::Yellow), ('✗', AnsiColor::Red)];
    text.lines().try_for_each(|line| {
        let style = marks
            .iter()
            .find(|(mark, _)| line.starts_with(*mark))
            .map_or(Style::new(), |(_, colour)| colour.on_default());
        writeln!(stream, "{style}{line}{style:#}")
    })
}
