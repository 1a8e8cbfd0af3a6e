//! The items of a HEIF file (ISO/IEC 23008-12): their data, properties and references.
//!
//! Written by hand beside the parser in `heic-rs`, which a build with AVIF alone does not have.

use std::collections::{BTreeMap, HashSet};

use crate::codecs::fields::Fields;

/// A box's type and what it holds.
pub type Labelled<'a> = (&'a [u8], &'a [u8]);

/// The boxes that follow one another in `data`. The last may be cut short.
pub fn boxes(data: &[u8]) -> impl Iterator<Item = Labelled<'_>> {
    let mut fields = Fields::big(data);
    std::iter::from_fn(move || {
        let length = fields.u32()?;
        let name = fields.take(4)?;
        let length = match length {
            0 => u64::MAX,
            1 => fields.number(8)?.checked_sub(16)?,
            _ => length.checked_sub(8)?.into(),
        };
        Some((name, fields.take_up_to(length.try_into().unwrap_or(usize::MAX))))
    })
}

/// What the first box holds that is found by following `path` down from `data`.
pub fn find<'a>(data: &'a [u8], path: &[&[u8; 4]]) -> Option<&'a [u8]> {
    path.iter()
        .try_fold(data, |data, wanted| boxes(data).find(|(name, _)| name == wanted).map(|(_, inner)| inner))
}

/// A full box's version and flags, and the fields after them.
fn versioned(data: &[u8]) -> Option<(u8, u64, Fields<'_>)> {
    let mut fields = Fields::big(data);
    Some((fields.u8()?, fields.number(3)?, fields))
}

fn id(fields: &mut Fields, wide: bool) -> Option<u32> {
    if wide { fields.u32() } else { fields.u16().map(u32::from) }
}

#[derive(Default)]
pub struct Item<'a> {
    pub kind: &'a [u8],
    /// The media type of a `mime` item.
    pub content_type: &'a [u8],
    hidden: bool,
    pub properties: Vec<Labelled<'a>>,
    /// Each reference's type, and the item that it points to.
    references: Vec<(&'a [u8], u32)>,
    /// None where the file ends before the data does.
    extents: Vec<Option<&'a [u8]>>,
}

impl<'a> Item<'a> {
    pub fn property(&self, wanted: &[u8; 4]) -> Option<&'a [u8]> {
        self.properties.iter().find(|(name, _)| name == wanted).map(|(_, data)| *data)
    }

    pub fn targets(&self, wanted: &[u8; 4]) -> impl Iterator<Item = u32> {
        self.references.iter().filter(move |(kind, _)| kind == wanted).map(|(_, target)| *target)
    }

    /// Whether the file holds all of its data.
    pub fn is_whole(&self) -> bool {
        self.extents.iter().all(Option::is_some)
    }

    pub fn size(&self) -> Option<(u32, u32)> {
        let mut fields = Fields::big(self.property(b"ispe")?).at(4);
        Some((fields.u32()?, fields.u32()?))
    }
}

pub struct Items<'a> {
    pub primary: u32,
    items: BTreeMap<u32, Item<'a>>,
    file: &'a [u8],
}

impl<'a> Items<'a> {
    pub fn read(file: &'a [u8]) -> Option<Self> {
        let (_, _, Fields { rest: meta, .. }) = versioned(find(file, &[b"meta"])?)?;
        let (version, _, mut primary) = versioned(find(meta, &[b"pitm"])?)?;
        let mut items = Self { primary: id(&mut primary, version > 0)?, items: BTreeMap::new(), file };
        items.read_kinds(find(meta, &[b"iinf"])?)?;
        items.read_places(find(meta, &[b"iloc"])?, find(meta, &[b"idat"]).unwrap_or_default())?;
        items.read_properties(find(meta, &[b"iprp"])?)?;
        if let Some(references) = find(meta, &[b"iref"]) {
            items.read_references(references)?;
        }
        Some(items)
    }

    fn read_kinds(&mut self, data: &'a [u8]) -> Option<()> {
        let (version, _, mut fields) = versioned(data)?;
        id(&mut fields, version > 0)?;
        for (_, entry) in boxes(fields.rest) {
            let (version, flags, mut fields) = versioned(entry)?;
            let item = self.items.entry(id(&mut fields, version > 2)?).or_default();
            (item.hidden, item.kind) = (flags & 1 == 1, fields.at(2).take(4)?);
            fields = fields.at(6);
            item.content_type = fields.text().and_then(|_name| fields.text()).unwrap_or_default();
        }
        Some(())
    }

    fn read_places(&mut self, data: &[u8], inline: &'a [u8]) -> Option<()> {
        let (version, _, mut fields) = versioned(data)?;
        let sizes = usize::from(fields.u16()?);
        let [offset_bytes, length_bytes, base_bytes, index_bytes] =
            [12, 8, 4, 0].map(|shift| sizes >> shift & 15);
        for _ in 0..id(&mut fields, version > 1)? {
            let item = self.items.entry(id(&mut fields, version > 1)?).or_default();
            let store = if version > 0 && fields.u16()? & 15 == 1 { inline } else { self.file };
            let _elsewhere = fields.u16()?;
            let base = fields.number(base_bytes)?;
            let count = fields.u16()?;
            // Extents with no fields take no room, so a small box could list billions.
            for _ in 0..if length_bytes == 0 { count.min(1) } else { count } {
                fields.take(if version > 0 { index_bytes } else { 0 })?;
                let offset = fields.number(offset_bytes)?;
                let length = fields.number(length_bytes)?;
                let rest = store.get(usize::try_from(base.checked_add(offset)?).ok()?..);
                item.extents.push(if length == 0 {
                    rest
                } else {
                    rest.and_then(|rest| rest.get(..length as usize))
                });
            }
        }
        Some(())
    }

    fn read_properties(&mut self, data: &'a [u8]) -> Option<()> {
        let properties: Vec<_> = boxes(find(data, &[b"ipco"])?).collect();
        for (_, links) in boxes(data).filter(|(name, _)| name == b"ipma") {
            let (version, flags, mut fields) = versioned(links)?;
            for _ in 0..fields.u32()? {
                let item = self.items.entry(id(&mut fields, version > 0)?).or_default();
                for _ in 0..fields.u8()? {
                    let index =
                        if flags & 1 == 1 { fields.u16()? & 0x7fff } else { u16::from(fields.u8()? & 0x7f) };
                    item.properties.extend(properties.get(usize::from(index).wrapping_sub(1)));
                }
            }
        }
        Some(())
    }

    fn read_references(&mut self, data: &'a [u8]) -> Option<()> {
        let (version, _, fields) = versioned(data)?;
        for (kind, entry) in boxes(fields.rest) {
            let mut fields = Fields::big(entry);
            let item = self.items.entry(id(&mut fields, version > 0)?).or_default();
            for _ in 0..fields.u16()? {
                item.references.push((kind, id(&mut fields, version > 0)?));
            }
        }
        Some(())
    }

    pub fn get(&self, id: u32) -> Option<&Item<'a>> {
        self.items.get(&id)
    }

    /// None if the file ends before the item does.
    pub fn data(&self, item: &Item) -> Option<Vec<u8>> {
        let extents: Vec<_> = item.extents.iter().copied().collect::<Option<_>>()?;
        (extents.iter().map(|extent| extent.len()).sum::<usize>() <= self.file.len())
            .then(|| extents.concat())
    }

    /// The items with a reference of this kind to `target`.
    pub fn about(&self, target: u32, kind: &[u8; 4]) -> impl Iterator<Item = (u32, &Item<'a>)> {
        let all = self.items.iter().map(|(&id, item)| (id, item));
        all.filter(move |(_, item)| item.targets(kind).any(|id| id == target))
    }

    /// The pictures that stand on their own, the primary one first: no tiles, thumbnails or masks.
    pub fn pictures(&self) -> Vec<u32> {
        let parts: HashSet<u32> = self.items.values().flat_map(|item| item.targets(b"dimg")).collect();
        let alone = |(id, item): &(&u32, &Item)| {
            matches!(item.kind, b"hvc1" | b"av01" | b"grid")
                && !(item.hidden || **id == self.primary || parts.contains(id))
                && item.targets(b"thmb").chain(item.targets(b"auxl")).next().is_none()
        };
        std::iter::once(self.primary).chain(self.items.iter().filter(alone).map(|(&id, _)| id)).collect()
    }
}

/// The data of the `colr` box of this kind.
pub fn colour_box<'a>(item: &Item<'a>, kind: &[u8; 4]) -> Option<&'a [u8]> {
    item.properties.iter().filter(|(name, _)| name == b"colr").find_map(|(_, data)| data.strip_prefix(kind))
}
