//! The `image` binary.

use std::process::ExitCode;

/// What Linux and macOS give the main thread. Windows gives it an eighth of that.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    let command = || image_app::run(std::env::args_os().skip(1));
    if cfg!(windows) {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(command);
        thread.ok().and_then(|thread| thread.join().ok()).unwrap_or(ExitCode::FAILURE)
    } else {
        command()
    }
}
