//! Quantisation tables: those in a file, the standard ones, and the quality that a table stands for.

use libjpeg_turbo_rs::common::quant_table::ZIGZAG_ORDER;
use libjpeg_turbo_rs::encode::tables::{
    STD_CHROMINANCE_QUANT_TABLE, STD_LUMINANCE_QUANT_TABLE, quality_scale_quant_table,
};

use crate::codecs::fields::Fields;

/// The step of each coefficient of a block, row by row.
pub type Steps = [u16; 64];

/// The numbered tables in the body of a segment; none for one that is cut short.
pub fn tables(body: &[u8]) -> impl Iterator<Item = Option<(u8, Steps)>> {
    let mut fields = Fields::big(body);
    std::iter::from_fn(move || {
        let kind = fields.u8()?;
        let mut steps = [0; 64];
        let whole = ZIGZAG_ORDER.into_iter().try_for_each(|place| {
            fields.number(if kind < 16 { 1 } else { 2 }).map(|step| steps[place] = step as u16)
        });
        Some(whole.map(|()| (kind & 15, steps)))
    })
}

/// The tables for luma and chroma at a quality from 1 to 100.
pub fn standard(quality: u8) -> [Steps; 2] {
    [&STD_LUMINANCE_QUANT_TABLE, &STD_CHROMINANCE_QUANT_TABLE]
        .map(|table| quality_scale_quant_table(table, quality.clamp(1, 100)))
}

/// The quality whose luma table is nearest to `steps`: exact for a standard table, and a fair
/// match for a camera's own.
pub fn estimate(steps: &Steps) -> u8 {
    let distance = |quality: &u8| -> u32 {
        let table = quality_scale_quant_table(&STD_LUMINANCE_QUANT_TABLE, *quality);
        let relative = |(&ours, &theirs): (&u16, &u16)| {
            let theirs = theirs.min(255);
            u32::from(ours.abs_diff(theirs)) * 1024 / u32::from(ours + theirs)
        };
        table.iter().zip(steps).map(relative).sum()
    };
    (1..=100).min_by_key(distance).unwrap_or(100)
}
