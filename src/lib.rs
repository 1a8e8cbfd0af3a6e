//! A photo editor for the command line that keeps a session, teaches itself and checks its own work.
//!
//! As a library it edits a [`Picture`], a [`Session`] or a [`Batch`] of files with [`Steps`], which are
//! written as on the command line. It prints nothing, and sets no panic hook, signal handler or allocator
//! option. Only [`run`], which is the whole command, does those things. Running out of memory is reported
//! by unwinding, so build with `panic = "unwind"`, which is the default. One thing needs a hook: a panic
//! inside the AVIF decoder can abort the process, unless [`contain_decoder_panics`] was called.
//!
//! ```
//! use image_app::{Picture, SaveOptions, Workspace};
//! # let folder = tempfile::tempdir()?;
//! # let [photo, small] = ["photo.png", "small.jpg"].map(|name| folder.path().join(name));
//! # image::RgbImage::from_fn(96, 64, |x, y| image::Rgb([x as u8, y as u8, 30])).save(&photo)?;
//!
//! let workspace = Workspace::new()?;
//! let mut picture = Picture::open(&workspace, photo)?;
//! for finding in picture.diagnose()? {
//!     picture = picture.apply(&finding.fix);
//! }
//! picture.apply(&"--resize 48".parse()?).save(&small, &SaveOptions::default().quality(80))?;
//! for notice in workspace.take_notices() {
//!     println!("{}: {}", notice.code(), notice.message());
//! }
//! # assert_eq!(Picture::open(&workspace, small)?.stats()?.width, 48);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod analysis;
mod api;
mod base;
mod batch;
mod cli;
mod codecs;
mod commands;
mod export;
mod external;
#[cfg(fuzzing)]
#[allow(missing_docs, reason = "only the fuzz targets use it")]
pub mod fuzzing;
mod guides;
mod host;
mod make;
mod ocr;
mod ops;
mod pixels;
mod region;
mod render;
mod session;
mod step;
mod text;

pub use analysis::stats::Stats;
pub use api::{Batch, BatchResult, Finding, Picture, SaveOptions, Session, Steps};
pub use base::code::{Code, NoticeCode};
pub use base::error::{Error, Result};
pub use base::notice::Notice;
pub use cli::run;
pub use codecs::read::contain_decoder_panics;
pub use session::Workspace;
// For the benchmarks alone: it is no part of the released interface.
#[doc(hidden)]
pub use analysis::fitting;
#[doc(hidden)]
pub use cli::time_kernel;
