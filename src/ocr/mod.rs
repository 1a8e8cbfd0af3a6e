//! Reads the text in a picture with PP-OCRv6: its lines in reading order, and a tight box for every word.

mod band;
mod cache;
mod detect;
mod ink;
mod order;
mod page;
mod pyramid;
mod quantile;
mod reader;
mod recognise;
mod rotated_rect;
mod search_area;

pub use page::{Line, Page, Word};
pub use rotated_rect::RotatedRect;

use crate::base::error::Result;
use crate::external::models::{Library, TextModels};
use crate::host::{OpContext, Permission};
use crate::pixels::{Source, gather};

/// For an answer that has found no text, or not the text that was wanted.
pub const UNREAD_SCRIPTS: &str = "Latin, Chinese, Japanese and unaccented Greek are read; Cyrillic, Arabic, Hebrew, Korean, Thai and Indic scripts are not.";

/// The text of `picture`, which may have none. The same pixels are read only once.
pub fn read(picture: &Source, context: &OpContext) -> Result<Page> {
    let host = context.host;
    let entry = host.cache_folder().map(|folder| cache::Entry::of(picture.as_ref(), &folder)).transpose()?;
    if let Some(page) = entry.as_ref().and_then(cache::Entry::load) {
        return Ok(page);
    }
    let online = host.permit(Permission::Download).is_ok();
    let mut library = Library::new(host.models_folder(), &|name| host.variable(name), online);
    library.monitor = host.monitor();
    let mut notices = Vec::new();
    let models = TextModels::load(&library, &mut notices);
    notices.into_iter().for_each(|notice| context.notify(notice));
    let page = reader::read(&models?, gather(picture)?, &library.monitor)?;
    if let Some(entry) = entry {
        // A full or read-only data folder only makes the next question slower.
        let _ = entry.store(&page);
    }
    Ok(page)
}
