//! Windows icons and cursors, which hold one picture at several sizes.

use std::io::Cursor;
use std::sync::Arc;

use image::ImageDecoder;
use image::codecs::ico::IcoDecoder;

use super::{bmp, png};
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::Format;
use crate::codecs::decoder::{Bytes, Header, Opened, Options, StoredPixels, cut_short};
use crate::codecs::fields::Fields;

const HEADER_BYTES: usize = 6;
const ENTRY_BYTES: usize = 16;

struct Entry<'a> {
    width: u32,
    height: u32,
    bits: u16,
    data: &'a [u8],
}

impl<'a> Entry<'a> {
    /// The size comes from the picture itself, since the directory cannot say more than 256.
    fn read(file: &'a [u8], index: usize) -> Option<Self> {
        let mut fields = Fields::little(file).at(HEADER_BYTES + index * ENTRY_BYTES + 8);
        let length = fields.u32()?;
        let offset = fields.u32()?;
        let data = Fields::little(file).at(offset as usize).take_up_to(length as usize);
        if is_png(data) {
            let mut size = Fields::big(data).at(16);
            return Some(Self { width: size.u32()?, height: size.u32()?, bits: 32, data });
        }
        // A bitmap's height counts its mask too.
        let mut size = Fields::little(data).at(4);
        Some(Self { width: size.u32()?, height: size.u32()? / 2, bits: size.at(2).u16()?, data })
    }

    /// An icon file that holds this bitmap alone.
    fn alone(&self) -> Vec<u8> {
        let side = |length: u32| u8::try_from(length).unwrap_or(0);
        let mut file = vec![0, 0, 1, 0, 1, 0, side(self.width), side(self.height), 0, 0, 1, 0];
        file.extend(self.bits.to_le_bytes());
        file.extend(
            [self.data.len(), HEADER_BYTES + ENTRY_BYTES].iter().flat_map(|&n| (n as u32).to_le_bytes()),
        );
        file.extend(self.data);
        file
    }
}

fn is_png(data: &[u8]) -> bool {
    data.starts_with(b"\x89PNG")
}

pub fn open(bytes: &Bytes, options: &Options) -> Result<Opened> {
    let count = Fields::little(bytes).at(4).u16().unwrap_or(0);
    let entries: Option<Vec<_>> = (0..count.into()).map(|index| Entry::read(bytes, index)).collect();
    let entries = entries.unwrap_or_default();
    let largest =
        entries.iter().max_by_key(|entry| (u64::from(entry.width) * u64::from(entry.height), entry.bits));
    let largest = largest.ok_or_else(|| cut_short(Format::Ico))?;
    let entry = if options.frame.is_some() { &entries[options.frame_index(count.into())?] } else { largest };
    let mut opened = if is_png(entry.data) {
        png::open(&Arc::new(entry.data.to_vec()), options)?
    } else {
        let decoder =
            IcoDecoder::new(Cursor::new(entry.alone())).map_err(|cause| bmp::failure(Format::Ico, cause))?;
        let (width, height) = decoder.dimensions();
        Opened::still(Header::plain(Format::Ico, width, height), || {
            bmp::picture(Format::Ico, decoder).map(StoredPixels::from)
        })
    };
    let header = &mut opened.header;
    (header.format, header.frames, header.plays) = (Format::Ico, count.into(), None);
    if count > 1 && options.frame.is_none() {
        let sizes: Vec<_> =
            entries.iter().take(12).map(|entry| format!("{}x{}", entry.width, entry.height)).collect();
        let sizes = sizes.join(", ");
        let message = format!(
            "This icon has {count} sizes ({sizes}) and the largest is used. For another, add --frame N."
        );
        header.notices.push(Notice::note(NoticeCode::IconSizes, message));
    }
    Ok(opened)
}
