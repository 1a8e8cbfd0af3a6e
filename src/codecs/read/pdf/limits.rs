//! Refuses a file or a page whose streams the renderer would unpack without bound.

use std::collections::HashSet;
use std::rc::Rc;

use hayro::hayro_syntax::content::UntypedIter;
use hayro::hayro_syntax::object::{Array, Dict, MaybeRef, Name, ObjRef, Object, Stream};
use hayro::hayro_syntax::page::{Page, Resources};
use hayro::hayro_syntax::xref::XRef;
use memchr::memmem;

use super::unpacked;
use crate::base::error::Result;
use crate::base::limits::{PDF_STREAM_BYTES, PixelLimit};
use crate::codecs::Format;
use crate::codecs::read::deadline::too_complex;

/// Four inks of 16 bits.
const BYTES_A_PIXEL: u64 = 8;
/// Entries that are never drawn, or only in the parts that drawing commands name.
const NOT_FOLLOWED: [&[u8]; 4] = [b"Metadata", b"PieceInfo", b"Parent", b"Resources"];

/// The streams that list and hold a file's objects are unpacked as it is loaded, so they are found by their text.
pub fn check_file(file: &[u8]) -> Result<()> {
    let mut room = PDF_STREAM_BYTES;
    let mut start = 0;
    for keyword in memmem::find_iter(file, b"stream").filter(|&at| !file[..at].ends_with(b"end")) {
        let before = &file[start..keyword];
        let entries = &before[memmem::rfind(before, b"obj").unwrap_or(0)..];
        start = keyword + b"stream".len();
        if [&b"/ObjStm"[..], b"/XRef"].iter().any(|kind| memmem::find(entries, kind).is_some()) {
            let length = unpacked::inflated_length(file[start..].trim_ascii_start(), room);
            room = spend(room, length, "objects")?;
        }
    }
    Ok(())
}

/// Pages often share one list of resources, so only those that this page names are looked at.
pub fn check_page(page: &Page, limit: PixelLimit) -> Result<()> {
    let mut survey = Survey {
        xref: page.xref(),
        limit,
        room: PDF_STREAM_BYTES,
        seen: HashSet::new(),
        pending: Vec::new(),
    };
    let parts = page.raw().get::<Array>("Contents");
    let parts = parts.iter().flat_map(Array::filter_iter::<Stream>);
    page.raw().get::<Stream>("Contents").into_iter().chain(parts).try_for_each(|part| survey.count(&part))?;
    let resources = Rc::new(page.resources().clone());
    survey.commands(page.page_stream().unwrap_or_default(), &resources)?;
    for annotation in page.raw().get::<Array>("Annots").iter().flat_map(Array::filter_iter::<Dict>) {
        survey.add(annotation.get_raw("AP"), &resources);
    }
    while let Some((object, resources)) = survey.pending.pop() {
        survey.visit(&object, &resources)?;
    }
    Ok(())
}

/// Whether the page names content, which a blank one need not.
pub fn content_is_promised(page: &Page) -> bool {
    let is_empty = page.raw().get::<Array>("Contents").is_some_and(|parts| parts.raw_iter().next().is_none());
    page.raw().get_ref("Contents").is_some() && !is_empty
}

/// What is left of `room` after `bytes`.
fn spend(room: u64, bytes: u64, what: &str) -> Result<u64> {
    let how = || format!("has over {} MB of {what} once it is unpacked", PDF_STREAM_BYTES / 1_000_000);
    room.checked_sub(bytes).ok_or_else(|| too_complex(Format::Pdf, &how()))
}

/// A walk through everything that a page draws with.
struct Survey<'a> {
    xref: &'a XRef,
    limit: PixelLimit,
    /// The bytes that streams other than pictures may still take.
    room: u64,
    seen: HashSet<ObjRef>,
    /// Each with the resources in force where it is used.
    pending: Vec<(Object<'a>, Rc<Resources<'a>>)>,
}

impl<'a> Survey<'a> {
    fn add(
        &mut self,
        objects: impl IntoIterator<Item = MaybeRef<Object<'a>>>,
        resources: &Rc<Resources<'a>>,
    ) {
        for object in objects {
            let object = match object {
                MaybeRef::Ref(id) if self.seen.insert(id) => self.xref.get(id.into()),
                MaybeRef::Ref(_) => None,
                MaybeRef::NotRef(object) => Some(object),
            };
            self.pending.extend(object.map(|object| (object, resources.clone())));
        }
    }

    fn visit(&mut self, object: &Object<'a>, outer: &Rc<Resources<'a>>) -> Result<()> {
        let entries = match object {
            Object::Array(items) => {
                self.add(items.raw_iter(), outer);
                return Ok(());
            }
            Object::Dict(entries) => entries,
            Object::Stream(stream) => stream.dict(),
            _ => return Ok(()),
        };
        let resources =
            entries.get::<Dict>("Resources").map_or(outer.clone(), |own| Resources::new(own).into());
        match object {
            Object::Stream(stream) if is_picture(entries) => self.picture(stream)?,
            // Forms, patterns and the looks of annotations.
            Object::Stream(stream) if entries.contains_key("BBox") => self.form(stream, &resources)?,
            Object::Stream(stream) => self.count(stream)?,
            _ => {}
        }
        // A font may be made of drawing commands too.
        if let Some(glyphs) = entries.get::<Dict>("CharProcs") {
            for name in glyphs.keys() {
                if glyphs.get_ref(&*name).is_some_and(|id| self.seen.insert(id))
                    && let Some(glyph) = glyphs.get::<Stream>(&*name)
                {
                    self.form(&glyph, &resources)?;
                }
            }
        }
        let followed = entries.entries().filter(|(key, _)| !NOT_FOLLOWED.contains(&&**key));
        self.add(followed.map(|(_, value)| value), &resources);
        Ok(())
    }

    fn count(&mut self, stream: &Stream) -> Result<()> {
        self.room =
            spend(self.room, unpacked::length(stream, self.room), "drawing commands and fonts on a page")?;
        Ok(())
    }

    fn form(&mut self, stream: &Stream, resources: &Rc<Resources<'a>>) -> Result<()> {
        self.count(stream)?;
        self.commands(&stream.decoded_data().unwrap_or_default(), resources)
    }

    /// Checks the pictures that lie among `commands`, and adds the resources that they name.
    fn commands(&mut self, commands: &[u8], resources: &Rc<Resources<'a>>) -> Result<()> {
        let mut names = HashSet::new();
        let mut instructions = UntypedIter::new(commands);
        while let Some(instruction) = instructions.next() {
            for operand in instruction.operands() {
                match operand {
                    Object::Name(name) => drop(names.insert(name.to_vec())),
                    Object::Stream(picture) => self.picture(picture)?,
                    _ => {}
                }
            }
        }
        let Resources { ext_g_states, fonts, color_spaces, x_objects, patterns, shadings, .. } = &**resources;
        for list in [ext_g_states, fonts, color_spaces, x_objects, patterns, shadings] {
            self.add(names.iter().filter_map(|name| list.get_raw(name)), resources);
        }
        Ok(())
    }

    fn picture(&self, stream: &Stream) -> Result<()> {
        let side =
            |key: &str| stream.dict().get::<u32>(key).or_else(|| stream.dict().get(&key[..1])).unwrap_or(0);
        let [width, height] = ["Width", "Height"].map(side);
        self.limit.check(width, height).map_err(|error| error.within("A picture inside the PDF"))?;
        let most = PDF_STREAM_BYTES.max(u64::from(width) * u64::from(height) * BYTES_A_PIXEL);
        if unpacked::exceeds(stream, most) {
            let how = format!("has a picture of {width}x{height} whose data is over {} MB", most / 1_000_000);
            return Err(too_complex(Format::Pdf, &how));
        }
        Ok(())
    }
}

/// Masks need not say that they are pictures.
fn is_picture(entries: &Dict) -> bool {
    entries.get::<Name>("Subtype").map_or(entries.contains_key("Width"), |kind| &*kind == b"Image")
}
