//! The flags that `apply` and `batch` share for reading a file.

use crate::export::Reading;

#[derive(clap::Args)]
pub struct ReadingFlags {
    /// Decode a JPEG at full size even when the first operation shrinks it
    #[arg(long)]
    exact: bool,
    /// Take only this frame or page, counted from 1
    #[arg(long, alias = "page", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    frame: Option<u32>,
}

impl ReadingFlags {
    pub fn reading(self) -> Reading {
        Reading { exact: self.exact, frame: self.frame }
    }
}
