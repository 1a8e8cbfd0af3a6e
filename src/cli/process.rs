//! Settings of the whole process, made once before any command runs.

#![allow(unsafe_code, reason = "system calls")]

pub fn prepare() {
    // A panic is caught and becomes the command's error, so the default report would only repeat it.
    if std::env::var_os("IMAGE_TRACE_PANICS").is_none() {
        std::panic::set_hook(Box::new(|_| {}));
    }
    crate::codecs::read::contain_decoder_panics();
    // Past a limit on file size a write should fail, like one to a full disk, not kill the process.
    #[cfg(unix)]
    // SAFETY: ignoring a signal installs no handler.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    // Otherwise glibc returns each strip's memory to the system and has to fault it in again.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set thresholds of the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 16 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
        // `calloc` clears whatever the heap had to spare, which touches pages that nothing will use.
        libc::mallopt(libc::M_TOP_PAD, 16 << 10);
    }
}
