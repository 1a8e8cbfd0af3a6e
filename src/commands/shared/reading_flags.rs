//! The flags that say how a file is read.

use crate::codecs::read::RenderSize;
use crate::export::Reading;

/// Which picture to take from a file.
#[derive(clap::Args)]
pub struct PageFlags {
    /// Take only this frame or page, counted from 1
    #[arg(long, alias = "page", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub frame: Option<u32>,
    /// Draw an SVG or PDF at this size: 800, x600, 800x600, 200% or 300dpi. A PDF's default is 150dpi
    #[arg(long, value_name = "SIZE", value_parser = str::parse::<RenderSize>, allow_hyphen_values = true)]
    pub render: Option<RenderSize>,
}

/// What `apply` and `batch` share.
#[derive(clap::Args)]
pub struct ReadingFlags {
    /// Decode a JPEG at full size even when the first operation shrinks it
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    page: PageFlags,
}

impl ReadingFlags {
    pub fn reading(self) -> Reading {
        Reading { exact: self.exact, frame: self.page.frame, render: self.page.render }
    }
}
