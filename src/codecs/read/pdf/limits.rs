//! Refuses a page whose pictures or drawing commands the renderer would unpack without bound.

use std::collections::HashSet;
use std::io::{self, Read};

use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::object::{Array, Dict, Name, Stream};
use hayro::hayro_syntax::page::Page;

use crate::base::error::Result;
use crate::base::limits::{PDF_CONTENT_BYTES, PixelLimit};
use crate::codecs::Format;
use crate::codecs::read::deadline::too_complex;

pub fn check(page: &Page, limit: PixelLimit) -> Result<()> {
    let parts = page
        .raw()
        .get::<Array>("Contents")
        .into_iter()
        .flat_map(|parts| parts.iter::<Stream>().collect::<Vec<_>>());
    let mut pending: Vec<Stream> = page.raw().get::<Stream>("Contents").into_iter().chain(parts).collect();
    let mut content_bytes = 0;
    for stream in pending.drain(..) {
        content_bytes += inflated_length(&stream);
        check_content(content_bytes)?;
    }
    pending.extend(streams_in(&page.resources().x_objects));
    let mut seen = HashSet::new();
    while let Some(stream) = pending.pop() {
        if !seen.insert(stream.obj_id()) {
            continue;
        }
        let entries = stream.dict();
        if entries.get::<Name>("Subtype").is_some_and(|kind| &*kind == b"Image") {
            let [width, height] = ["Width", "Height"].map(|key| entries.get::<u32>(key).unwrap_or(0));
            limit.check(width, height).map_err(|error| error.within("A picture inside the PDF"))?;
            pending.extend(["SMask", "Mask"].into_iter().filter_map(|key| entries.get::<Stream>(key)));
        } else {
            content_bytes += inflated_length(&stream);
            check_content(content_bytes)?;
            let inner =
                entries.get::<Dict>("Resources").and_then(|resources| resources.get::<Dict>("XObject"));
            pending.extend(inner.iter().flat_map(streams_in));
        }
    }
    Ok(())
}

/// Whether the page names content, which a blank one need not.
pub fn content_is_promised(page: &Page) -> bool {
    let is_empty = page.raw().get::<Array>("Contents").is_some_and(|parts| parts.raw_iter().next().is_none());
    page.raw().get_ref("Contents").is_some() && !is_empty
}

fn check_content(bytes: u64) -> Result<()> {
    let how = format!("has a page of over {} MB of drawing commands", PDF_CONTENT_BYTES / 1_000_000);
    if bytes > PDF_CONTENT_BYTES { Err(too_complex(Format::Pdf, &how)) } else { Ok(()) }
}

fn streams_in<'a>(entries: &Dict<'a>) -> Vec<Stream<'a>> {
    entries.keys().filter_map(|name| entries.get::<Stream>(&*name)).collect()
}

/// Counted without keeping the bytes, and only as far as the limit.
fn inflated_length(stream: &Stream) -> u64 {
    let stored = stream.raw_data();
    let mut reader: Box<dyn Read> = Box::new(&stored[..]);
    for _ in stream.filters().iter().take_while(|filter| **filter == Filter::FlateDecode) {
        reader = Box::new(flate2::read::ZlibDecoder::new(reader));
    }
    let mut reader = reader.take(PDF_CONTENT_BYTES + 1);
    // What came out before an error counts.
    let _ = io::copy(&mut reader, &mut io::sink());
    PDF_CONTENT_BYTES + 1 - reader.limit()
}
