//! Groups changed pixels into areas.

use image::{GrayImage, Luma};
use imageproc::region_labelling::{Connectivity, connected_components};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::pixels::{Mask, Rect};

/// Changes in the same or touching squares of this side are one area, as the letters of a phrase should be.
const CELL: u32 = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    /// Both pictures have these pixels.
    Changed,
    /// Only the second picture has them.
    Inserted,
    /// Only the first picture has them, and the box is in its coordinates.
    Removed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    pub change: Change,
    pub bounds: Rect,
    pub pixels: u64,
}

pub fn find(changes: &Mask) -> Vec<Area> {
    let columns = changes.width.div_ceil(CELL);
    let rows = changes.height.div_ceil(CELL);
    let cells: Vec<Option<Area>> =
        (0..rows).into_par_iter().flat_map_iter(|row| cells_of_row(changes, row)).collect();
    let is_changed = |x: u32, y: u32| x < columns && cells[(y * columns + x) as usize].is_some();
    // One column more, since `connected_components` cannot label a single pixel.
    let changed = GrayImage::from_fn(columns + 1, rows, |x, y| Luma([u8::from(is_changed(x, y))]));
    let labels = connected_components(&changed, Connectivity::Eight, Luma([0]));
    let mut areas = vec![None; labels.iter().copied().max().unwrap_or(0) as usize + 1];
    for (index, cell) in (0..).zip(cells) {
        let Luma([label]) = labels[(index % columns, index / columns)];
        cell.into_iter().for_each(|cell| merge(&mut areas[label as usize], cell));
    }
    let mut areas: Vec<Area> = areas.into_iter().flatten().collect();
    areas.sort_by_key(|area| (area.bounds.y, area.bounds.x));
    areas
}

/// The `count` areas with the most pixels, in the order that they have among all.
pub fn largest(areas: &[Area], count: usize) -> Vec<Area> {
    let mut areas = areas.to_vec();
    areas.sort_by_key(|area| std::cmp::Reverse(area.pixels));
    areas.truncate(count);
    areas.sort_by_key(|area| (area.bounds.y, area.bounds.x));
    areas
}

fn cells_of_row(changes: &Mask, row: u32) -> Vec<Option<Area>> {
    let mut cells = vec![None; changes.width.div_ceil(CELL) as usize];
    let rows = row * CELL..changes.height.min((row + 1) * CELL);
    let unchanged = vec![0; changes.width as usize];
    for y in rows.filter(|&y| changes.row(y) != unchanged) {
        for (x, _) in (0..).zip(changes.row(y)).filter(|&(_, &change)| change > 0) {
            let pixel =
                Area { change: Change::Changed, bounds: Rect { x, y, width: 1, height: 1 }, pixels: 1 };
            merge(&mut cells[(x / CELL) as usize], pixel);
        }
    }
    cells
}

fn merge(area: &mut Option<Area>, added: Area) {
    *area = Some(area.map_or(added, |area| Area {
        bounds: area.bounds.union(added.bounds),
        pixels: area.pixels + added.pixels,
        ..area
    }));
}
