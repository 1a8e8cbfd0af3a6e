//! Loads a PDF. Each page is opened by itself, so the document is kept while its pages are read in order.

use std::sync::{Arc, Mutex, Weak};

use hayro::hayro_syntax::{LoadPdfError, Pdf};

use super::limits;
use crate::base::error::{Error, Result};
use crate::base::sync::locked;
use crate::codecs::Format;
use crate::codecs::decoder::Bytes;
use crate::codecs::read::deadline::DEADLINE;

/// A document holds on to the commands of each page that was drawn, so it is loaded anew after so many.
const PAGES_A_LOAD: u32 = 100;

struct Recent {
    file: Weak<Vec<u8>>,
    page: u32,
    /// Only while further pages are likely to follow.
    document: Option<Arc<Pdf>>,
}

static RECENT: Mutex<Option<Recent>> = Mutex::new(None);

/// The document in `bytes`, for reading `page` of it.
pub fn load(
    bytes: &Bytes,
    page: u32,
    failure: impl FnOnce(LoadPdfError) -> Error + Send + 'static,
) -> Result<Arc<Pdf>> {
    let file = Arc::downgrade(bytes);
    let recent = locked(&RECENT).take().filter(|recent| recent.file.ptr_eq(&file));
    let is_in_order = recent.as_ref().is_some_and(|recent| {
        page.checked_sub(1) == Some(recent.page) || (page == recent.page && recent.document.is_some())
    });
    let document = match recent.and_then(|recent| recent.document) {
        Some(document) => document,
        None => {
            let bytes = bytes.clone();
            DEADLINE.run(Format::Pdf, move || {
                limits::check_file(&bytes)?;
                Pdf::new(bytes).map(Arc::new).map_err(failure)
            })?
        }
    };
    let is_kept =
        is_in_order && (page as usize) < document.pages().len() && !page.is_multiple_of(PAGES_A_LOAD);
    *locked(&RECENT) = Some(Recent { file, page, document: is_kept.then(|| document.clone()) });
    Ok(document)
}
