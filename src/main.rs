//! The `image` binary.

fn main() -> std::process::ExitCode {
    image_app::run(std::env::args_os().skip(1))
}
