//! Puts a picture together from its tiles and its alpha.

use std::sync::Mutex;

use rayon::prelude::*;

use super::codec;
use super::items::{Item, Items, colour_box};
use super::planes::Signal;
use crate::base::error::{Error, Result};
use crate::codecs::Format;
use crate::codecs::decoder::{Options, StoredPixels, check_size, cut_short, damaged, require_most, samples};
use crate::codecs::fields::Fields;
use crate::pixels::{Picture, Rect, Sample};

pub struct Reader<'a> {
    pub items: Items<'a>,
    pub format: Format,
    options: Options,
}

impl<'a> Reader<'a> {
    pub fn new(format: Format, file: &'a [u8], options: &Options) -> Result<Self> {
        let missing = || {
            Error::unreadable(format!(
                "The {format} file is truncated or damaged: it lists no still picture."
            ))
        };
        Ok(Self { items: Items::read(file).ok_or_else(missing)?, format, options: *options })
    }

    pub fn item(&self, id: u32) -> Result<&Item<'a>> {
        self.items.get(id).ok_or_else(|| damaged(self.format, "a part of its picture is missing"))
    }

    /// The item itself, unless it is a grid.
    pub fn first_tile(&self, id: u32) -> Result<&Item<'a>> {
        self.item(self.item(id)?.targets(b"dimg").next().unwrap_or(id))
    }

    /// The container's colour description, or else the coded data's: iPhones give it only there.
    pub fn signal(&self, id: u32) -> Result<Signal> {
        let item = self.item(id)?;
        let tile = self.first_tile(id)?;
        let stated = [item, tile].into_iter().find_map(|item| Signal::from_nclx(colour_box(item, b"nclx")?));
        Ok(stated.or_else(|| codec::signal(tile, &self.items.data(tile)?)).unwrap_or_default())
    }

    pub fn scan(&self, id: u32, crop: Rect) -> Result<StoredPixels> {
        let StoredPixels { mut picture, decoded } = self.assemble(id, self.signal(id)?)?;
        let is_alpha = |item: &Item| {
            let kind = item.property(b"auxC").and_then(|data| Fields::big(data).at(4).text());
            matches!(
                kind,
                Some(b"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha" | b"urn:mpeg:hevc:2015:auxid:1")
            )
        };
        if let Some((mask, _)) = self.items.about(id, b"auxl").find(|(_, item)| is_alpha(item)) {
            picture = with_alpha(picture, self.assemble(mask, Signal::default())?.picture);
            if self.item(id)?.targets(b"prem").any(|target| target == mask) {
                samples::unpremultiply(&mut picture);
            }
        }
        Ok(StoredPixels {
            picture: if crop == picture.shape().bounds() { picture } else { picture.crop(crop) },
            decoded,
        })
    }

    pub fn size(&self, item: &Item) -> Result<(u32, u32)> {
        let (width, height) = item.size().unwrap_or_default();
        check_size(self.format, width, height, &self.options).map(|()| (width, height))
    }

    /// The top left `width` by `height` of a coded item.
    fn coded(&self, item: &Item, signal: Signal, width: u32, height: u32) -> Result<Picture> {
        let data = self.items.data(item).ok_or_else(|| cut_short(self.format))?;
        let (across, down) = self.size(item)?;
        codec::decode(item, &data, codec::padded(across, down))?.picture(self.format, signal, width, height)
    }

    fn assemble(&self, id: u32, signal: Signal) -> Result<StoredPixels> {
        let item = self.item(id)?;
        let (width, height) = self.size(item)?;
        if item.kind != b"grid" {
            return self.coded(item, signal, width, height).map(StoredPixels::from);
        }
        let tiles = self.places(id, width, height)?;
        let present = tiles.iter().take_while(|(tile, _)| tile.is_whole()).count();
        let decoded = present as f64 / tiles.len() as f64;
        require_most(self.format, decoded)?;
        let whole = Mutex::new(None);
        tiles[..present].par_iter().try_for_each(|(tile, place)| {
            let part = self.coded(tile, signal, place.width, place.height)?;
            let mut whole = whole.lock().map_err(Error::internal)?;
            let whole = whole.get_or_insert_with(|| Picture::new(part.shape().sized(width, height)));
            whole.paste(&part.convert(false, whole.shape().is_16_bit), place.x, place.y);
            Ok::<_, Error>(())
        })?;
        let mut picture = whole.into_inner().ok().flatten().ok_or_else(|| cut_short(self.format))?;
        if let Some((_, place)) = tiles.get(present) {
            samples::blank_from(&mut picture, place.y);
        }
        Ok(StoredPixels { picture, decoded })
    }

    /// A grid's tiles, each with the part of the picture that it covers.
    fn places(&self, id: u32, width: u32, height: u32) -> Result<Vec<(&Item<'a>, Rect)>> {
        let grid = self.item(id)?;
        let bounds = Rect { x: 0, y: 0, width, height };
        let Some(&[_, _, rows, columns, ..]) = self.items.data(grid).as_deref() else {
            return Err(cut_short(self.format));
        };
        let (rows, columns) = (u32::from(rows) + 1, u32::from(columns) + 1);
        let (across, down) = self.size(self.first_tile(id)?)?;
        let tiles: Vec<_> = grid.targets(b"dimg").map(|tile| self.item(tile)).collect::<Result<_>>()?;
        let uniform = tiles.iter().all(|tile| tile.size() == Some((across, down)));
        if !uniform
            || tiles.len() != (rows * columns) as usize
            || columns * across < width
            || rows * down < height
        {
            return Err(damaged(self.format, "its tiles do not make up its picture"));
        }
        let place = |index: u32| Rect {
            x: index % columns * across,
            y: index / columns * down,
            width: across,
            height: down,
        };
        Ok(tiles
            .into_iter()
            .zip(0..)
            .filter_map(|(tile, index)| Some((tile, place(index).intersect(bounds)?)))
            .collect())
    }
}

/// `picture` with the grey `mask`, which may be coarser, as its alpha.
pub fn with_alpha(picture: Picture, mask: Picture) -> Picture {
    fn join<T: Sample>(picture: &mut Picture, mask: &Picture) {
        let [width, height, across, down] =
            [picture.width(), picture.height(), mask.width(), mask.height()].map(|n| n as usize);
        for (y, row) in picture.pixels_mut::<T, 4>().chunks_mut(width).enumerate() {
            let line = &mask.pixels::<T, 3>()[y * down / height * across..];
            row.iter_mut().enumerate().for_each(|(x, pixel)| pixel[3] = line[x * across / width][1]);
        }
    }
    let is_16_bit = picture.shape().is_16_bit;
    let mut picture = picture.convert(true, is_16_bit);
    let mask = mask.convert(false, is_16_bit);
    if is_16_bit {
        join::<u16>(&mut picture, &mask)
    } else {
        join::<u8>(&mut picture, &mask)
    }
    picture
}
