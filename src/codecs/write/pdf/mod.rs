//! PDF: a picture on each page, and optionally its words as hidden text.
//!
//! `pdf-writer` encodes each object. The file around them is put together here, because the crate holds a
//! whole document in memory.

mod image;
mod text;

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use pdf_writer::{Chunk, Content, Filter, Finish, Name, Rect, Ref, TextStr};

use self::image::{Image, Profile};
pub use self::image::{embeddable_jpeg, stored_length, without_metadata};
pub use self::text::Word;
use super::deflate::{Effort, zlib};
use crate::codecs::metadata::{Edits, Field};
use crate::pixels::turn::Turn;

const CATALOG: Ref = Ref::new(1);
const PAGE_TREE: Ref = Ref::new(2);
const INFO: Ref = Ref::new(3);
const PICTURE: Name = Name(b"P");

/// Lengths are in points.
#[derive(Clone)]
pub struct Page {
    pub size: [f32; 2],
    /// The size of the upright picture, which is centred.
    pub picture: [f32; 2],
    /// What sets the stored picture upright.
    pub turn: Turn,
    pub words: Vec<Word>,
}

impl Page {
    /// From a unit square, with y upwards, to the picture's place.
    fn placement(&self) -> [f32; 6] {
        let place = |x: f32, y: f32| {
            let (across, down) = if self.turn.transpose { (1.0 - y, x) } else { (x, 1.0 - y) };
            let across = if self.turn.mirror_x { 1.0 - across } else { across };
            let down = if self.turn.mirror_y { 1.0 - down } else { down };
            self.point([across * self.picture[0], down * self.picture[1]])
        };
        let [x, y] = place(0.0, 0.0);
        let right = place(1.0, 0.0);
        let top = place(0.0, 1.0);
        [right[0] - x, right[1] - y, top[0] - x, top[1] - y, x, y]
    }

    /// A point measured from the picture's top left corner, in the page's coordinates.
    fn point(&self, [across, down]: [f32; 2]) -> [f32; 2] {
        [(self.size[0] - self.picture[0]) / 2.0 + across, self.size[1].midpoint(self.picture[1]) - down]
    }
}

pub struct Writer<W> {
    output: W,
    length: u64,
    /// Where each object starts, by its number less one.
    offsets: Vec<u64>,
    pages: Vec<Ref>,
    profiles: HashMap<Vec<u8>, Ref>,
    fonts: HashMap<u8, Ref>,
    /// The widths that all fonts share.
    widths: Option<Ref>,
}

impl<W: Write> Writer<W> {
    pub fn new(output: W) -> io::Result<Self> {
        let mut writer = Self {
            output,
            length: 0,
            offsets: vec![0; INFO.get() as usize],
            pages: Vec::new(),
            profiles: HashMap::new(),
            fonts: HashMap::new(),
            widths: None,
        };
        writer.put(b"%PDF-1.5\n%\x80\x80\x80\x80\n")?;
        Ok(writer)
    }

    /// `file` is a JPEG that passes [`embeddable_jpeg`], or a PNG with no alpha and no interlacing.
    pub fn add(&mut self, page: &Page, file: &[u8]) -> io::Result<()> {
        let image =
            Image::of(file).ok_or_else(|| io::Error::other("a page's picture is not a JPEG or a PNG"))?;
        let profile = image.profile.as_ref().map(|profile| self.profile(profile)).transpose()?;
        let picture = self.new_object(|chunk, id| image.write(chunk, id, profile))?;

        let mut content = Content::new();
        content.save_state().transform(page.placement()).x_object(PICTURE).restore_state();
        let blocks: BTreeSet<u8> = text::write(&mut content, page);
        let content = zlib(&content.finish(), Effort::Small).map_err(io::Error::other)?;
        let content = self.new_object(|chunk, id| {
            chunk.stream(id, &content).filter(Filter::FlateDecode);
        })?;
        let fonts: Vec<(String, Ref)> = blocks
            .into_iter()
            .map(|block| Ok((text::font_name(block), self.font(block)?)))
            .collect::<io::Result<_>>()?;

        let id = self.new_object(|chunk, id| {
            let mut entry = chunk.page(id);
            entry
                .parent(PAGE_TREE)
                .media_box(Rect::new(0.0, 0.0, page.size[0], page.size[1]))
                .contents(content);
            let mut resources = entry.resources();
            resources.x_objects().pair(PICTURE, picture);
            if !fonts.is_empty() {
                resources.fonts().pairs(fonts.iter().map(|(name, id)| (Name(name.as_bytes()), *id)));
            }
        })?;
        self.pages.push(id);
        Ok(())
    }

    /// Ends the file, and gives its length. It says of itself only what `fields` has.
    pub fn finish(mut self, fields: &Edits) -> io::Result<u64> {
        let pages = std::mem::take(&mut self.pages);
        self.object(PAGE_TREE, |chunk| {
            chunk.pages(PAGE_TREE).count(pages.len() as i32).kids(pages);
        })?;
        self.object(CATALOG, |chunk| {
            chunk
                .indirect(CATALOG)
                .dict()
                .pair(Name(b"Type"), Name(b"Catalog"))
                .pair(Name(b"Pages"), PAGE_TREE);
        })?;
        self.object(INFO, |chunk| {
            let mut info = chunk.indirect(INFO).dict();
            for (&field, values) in fields.iter().filter(|(_, values)| !values.is_empty()) {
                if let Some(key) = info_key(field) {
                    info.pair(Name(key.as_bytes()), TextStr(&values.join(", ")));
                }
            }
            info.finish();
        })?;

        let start = self.length;
        let count = self.offsets.len() + 1;
        let entries: String = self.offsets.iter().map(|offset| format!("{offset:010} 00000 n\r\n")).collect();
        let trailer = format!("<< /Size {count} /Root {} 0 R /Info {} 0 R >>", CATALOG.get(), INFO.get());
        let ending = format!(
            "xref\n0 {count}\n0000000000 65535 f\r\n{entries}trailer\n{trailer}\nstartxref\n{start}\n%%EOF\n"
        );
        self.put(ending.as_bytes())?;
        self.output.flush().map(|()| self.length)
    }

    /// Pages that have the same profile share it.
    fn profile(&mut self, profile: &Profile) -> io::Result<Ref> {
        if let Some(&id) = self.profiles.get(&profile.deflated) {
            return Ok(id);
        }
        let id = self.new_object(|chunk, id| {
            chunk.icc_profile(id, &profile.deflated).n(profile.channels).filter(Filter::FlateDecode);
        })?;
        self.profiles.insert(profile.deflated.clone(), id);
        Ok(id)
    }

    fn font(&mut self, block: u8) -> io::Result<Ref> {
        if let Some(&id) = self.fonts.get(&block) {
            return Ok(id);
        }
        let widths = self.widths.map_or_else(|| self.new_object(text::write_widths), Ok)?;
        self.widths = Some(widths);
        let unicode = self.new_object(|chunk, id| text::write_unicode_map(chunk, id, block))?;
        let id = self.new_object(|chunk, id| text::write_font(chunk, id, unicode, widths))?;
        self.fonts.insert(block, id);
        Ok(id)
    }

    fn new_object(&mut self, write: impl FnOnce(&mut Chunk, Ref)) -> io::Result<Ref> {
        self.offsets.push(0);
        let id = Ref::new(self.offsets.len() as i32);
        self.object(id, |chunk| write(chunk, id)).map(|()| id)
    }

    fn object(&mut self, id: Ref, write: impl FnOnce(&mut Chunk)) -> io::Result<()> {
        let mut chunk = Chunk::new();
        write(&mut chunk);
        self.offsets[id.get() as usize - 1] = self.length;
        self.put(chunk.as_bytes())
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.length += bytes.len() as u64;
        self.output.write_all(bytes)
    }
}

/// The entry of the document's information that holds a field, if there is one.
pub fn info_key(field: Field) -> Option<&'static str> {
    match field {
        Field::Title => Some("Title"),
        Field::Artist => Some("Author"),
        Field::Caption => Some("Subject"),
        Field::Keywords => Some("Keywords"),
        Field::Copyright => Some("Copyright"),
        Field::Rating | Field::Date => None,
    }
}
