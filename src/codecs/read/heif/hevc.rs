//! HEVC pictures, decoded by `heic-rs`.
//!
//! That crate skips the stream's own colour description, which is all that an iPhone gives, so the
//! sequence parameters (ITU-T H.265, 7.3.2.2) are read here as far as that.

use heic_rs::hevc::{self, ChromaFormat};

use super::items::Item;
use super::lacking::lacking;
use super::planes::{Planes, SamplePlane, Signal};
use crate::base::error::Result;
use crate::codecs::Format;
use crate::codecs::decoder::damaged;
use crate::codecs::fields::{Bits, Fields};

const SEQUENCE_PARAMETERS: u8 = 33;

type Units<'a> = Vec<&'a [u8]>;

fn unit_type(unit: &[u8]) -> u8 {
    unit.first().map_or(u8::MAX, |byte| byte >> 1 & 63)
}

/// The parameter sets, from the item's configuration or its data, and the remaining units.
fn units<'a>(item: &Item<'a>, data: &'a [u8]) -> Option<(Units<'a>, Units<'a>)> {
    let next = |fields: &mut Fields<'a>, length_bytes| {
        fields.number(length_bytes).and_then(|length| fields.take(length as usize))
    };
    let mut fields = Fields::big(item.property(b"hvcC")?).at(21);
    let length_bytes = usize::from(fields.u8()? & 3) + 1;
    let mut units = Vec::new();
    for _ in 0..fields.u8()? {
        for _ in 0..fields.u8().and_then(|_kind| fields.u16())? {
            units.push(next(&mut fields, 2)?);
        }
    }
    let mut fields = Fields::big(data);
    units.extend(std::iter::from_fn(|| next(&mut fields, length_bytes)));
    Some(units.into_iter().partition(|unit| matches!(unit_type(unit), 32..=34)))
}

pub fn decode(item: &Item, data: &[u8], limit: u64) -> Result<Planes> {
    let (sets, slices) =
        units(item, data).ok_or_else(|| damaged(Format::Heic, "its coding parameters are missing"))?;
    for set in sets.iter().filter(|set| unit_type(set) == SEQUENCE_PARAMETERS) {
        let size = coded_size(&mut Bits::new(&unescaped(set)));
        if size.is_none_or(|(width, height, _)| u64::from(width) * u64::from(height) > limit) {
            return Err(damaged(Format::Heic, "its picture is larger than it says"));
        }
    }
    // The crate misreads these, sometimes without noticing.
    if hevc::probe(&sets).is_ok_and(|info| matches!(info.chroma, ChromaFormat::Yuv422 | ChromaFormat::Yuv444))
    {
        return Err(lacking("4:2:2 or 4:4:4 colour"));
    }
    let frame = hevc::decode_still(&sets, &slices).and_then(|frame| frame.validate().map(|()| frame));
    let frame = frame.map_err(|cause| match cause {
        heic_rs::Error::Unsupported(feature) => lacking(feature),
        cause => damaged(Format::Heic, cause),
    })?;
    let chroma = [frame.cb, frame.cr].map(|values| SamplePlane { values, stride: frame.c_stride as usize });
    Ok(Planes {
        width: frame.width,
        height: frame.height,
        bits: frame.bit_depth.into(),
        luma: SamplePlane { values: frame.y, stride: frame.y_stride as usize },
        chroma: (frame.chroma != ChromaFormat::Monochrome).then_some(chroma),
        halved: [frame.chroma.x_shift() == 1, frame.chroma.y_shift() == 1],
    })
}

pub fn signal(item: &Item, data: &[u8]) -> Option<Signal> {
    let set = unescaped(units(item, data)?.0.into_iter().find(|set| unit_type(set) == SEQUENCE_PARAMETERS)?);
    let bits = &mut Bits::new(&set);
    let (_, _, layers) = coded_size(bits)?;
    skip_coding_tools(bits, layers)?;
    let has_usability = bits.flag()?;
    if has_usability && bits.flag()? && bits.take(8)? == 255 {
        bits.skip(32); // An unusual aspect ratio.
    }
    if has_usability && bits.flag()? {
        bits.skip(1); // Overscan.
    }
    if !has_usability || !bits.flag()? {
        // Unlike a file, a stream that says nothing has video's narrower range.
        return Some(Signal { full_range: false, ..Signal::default() });
    }
    let full_range = bits.take(4)? & 1 == 1;
    if !bits.flag()? {
        return Some(Signal { full_range, ..Signal::default() });
    }
    let [primaries, transfer, matrix] = [bits.take(8)?, bits.take(8)?, bits.take(8)?].map(|code| code as u16);
    Some(Signal { primaries, transfer, matrix, full_range })
}

/// A unit's content, without the bytes that keep it from looking like a start code.
fn unescaped(unit: &[u8]) -> Vec<u8> {
    (2..unit.len()).filter(|&at| unit[at - 2..=at] != [0, 0, 3]).map(|at| unit[at]).collect()
}

/// An Exp-Golomb number.
fn number(bits: &mut Bits) -> Option<u32> {
    let zeros = bits.peek(24)?.leading_zeros() - 8;
    bits.skip(zeros + 1);
    Some((1 << zeros) - 1 + bits.take(zeros)?)
}

fn skip_numbers(bits: &mut Bits, count: u32) -> Option<()> {
    (0..count).try_for_each(|_| number(bits).map(drop))
}

/// Width, height and the number of temporal layers beyond the first.
fn coded_size(bits: &mut Bits) -> Option<(u32, u32, u32)> {
    let layers = bits.take(8)? >> 1 & 7;
    bits.skip(96); // Profile, tier and level.
    let present = if layers > 0 { bits.take(16)? } else { 0 };
    for layer in 0..layers {
        bits.skip(88 * (present >> (15 - 2 * layer) & 1) + 8 * (present >> (14 - 2 * layer) & 1));
    }
    let _id = number(bits)?;
    let chroma = number(bits)?;
    bits.skip(u32::from(chroma == 3));
    Some((number(bits)?, number(bits)?, layers))
}

fn skip_coding_tools(bits: &mut Bits, layers: u32) -> Option<()> {
    let window = if bits.flag()? { 4 } else { 0 };
    skip_numbers(bits, window + 2)?; // And the two bit depths.
    let order_bits = number(bits)? + 4;
    let orderings = if bits.flag()? { layers + 1 } else { 1 };
    skip_numbers(bits, 3 * orderings + 6)?; // And the block sizes.
    if bits.flag()? && bits.flag()? {
        skip_scaling_lists(bits)?;
    }
    if bits.take(3)? & 1 == 1 {
        bits.skip(8); // Uncompressed blocks.
        skip_numbers(bits, 2)?;
        bits.skip(1);
    }
    skip_reference_sets(bits)?;
    if bits.flag()? {
        let long_term = number(bits)?;
        bits.skip(long_term.checked_mul(order_bits + 1)?);
    }
    bits.skip(2);
    Some(())
}

fn skip_scaling_lists(bits: &mut Bits) -> Option<()> {
    for (lists, coefficients) in [(6, 16), (6, 64), (6, 65), (2, 65)] {
        for _ in 0..lists {
            let count = if bits.flag()? { coefficients } else { 1 };
            skip_numbers(bits, count)?;
        }
    }
    Some(())
}

fn skip_reference_sets(bits: &mut Bits) -> Option<()> {
    let mut pictures = 0;
    for set in 0..number(bits)? {
        if set > 0 && bits.flag()? {
            bits.skip(1);
            number(bits)?;
            pictures =
                (0..=pictures).map(|_| Some(u32::from(bits.flag()? || bits.flag()?))).sum::<Option<u32>>()?;
        } else {
            pictures = number(bits)? + number(bits)?;
            (0..pictures).try_for_each(|_| number(bits).map(|_| bits.skip(1)))?;
        }
    }
    Some(())
}
