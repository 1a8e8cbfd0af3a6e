//! Lets Ctrl-C end a batch in good order. Any other command is simply killed, which loses nothing.

#![allow(unsafe_code, reason = "system calls")]

use crate::base::progress::Monitor;

/// What a shell reports for a command that Ctrl-C ended.
pub const STATUS: u8 = 130;

/// From now on a signal to stop cancels `monitor`, and a second one ends the process.
pub fn cancels(monitor: Monitor) {
    // A signal that the caller had ignored, as `nohup` does, has to stay so.
    #[cfg(unix)]
    // SAFETY: this installs no handler; each signal's real one follows.
    let ignored = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP]
        .map(|signal| (signal, unsafe { libc::signal(signal, libc::SIG_IGN) }));
    let installed = ctrlc::set_handler(move || {
        if monitor.is_cancelled() {
            std::process::exit(STATUS.into());
        }
        monitor.cancel();
    });
    #[cfg(unix)]
    for (signal, before) in ignored {
        if before == libc::SIG_IGN || installed.is_err() {
            // SAFETY: this puts back what the signal had before.
            unsafe { libc::signal(signal, before) };
        }
    }
    drop(installed);
}
