//! The standard quantisation tables, and the quality that a table stands for.

use libjpeg_turbo_rs::encode::tables::{
    STD_CHROMINANCE_QUANT_TABLE, STD_LUMINANCE_QUANT_TABLE, quality_scale_quant_table,
};

/// The step of each coefficient of a block, row by row.
pub type Steps = [u16; 64];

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
