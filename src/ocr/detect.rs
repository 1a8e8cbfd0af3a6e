//! Finds lines of text with a DBNet, which marks a shrunken core of each.

use image::{GrayImage, Luma};
use imageproc::contours::{BorderType, find_contours};
use imageproc::geometry::convex_hull;
use imageproc::point::Point;

use super::RotatedRect;
use super::band::Band;
use super::quantile::median_colour;
use super::rotated_rect::prevailing_angle;
use crate::base::error::Result;
use crate::base::progress::Monitor;
use crate::external::models::{Grid, Network, Runner};
use crate::pixels::{Picture, Rect};

/// The network takes about 170 bytes for each pixel of a tile.
const TILE: u32 = 640;
/// What a tile sees beyond the part that it answers for.
const TILE_MARGIN: u32 = 32;
/// What it sees beyond the picture.
const BORDER: u32 = 12;
/// The network's input has sides that are multiples of this.
const STRIDE: u32 = 32;
const MEAN: [f32; 3] = [0.485, 0.456, 0.406];
const DEVIATION: [f32; 3] = [0.229, 0.224, 0.225];
const MIN_PROBABILITY: f32 = 0.25;
const MIN_MEAN_PROBABILITY: f32 = 0.6;
/// A core grows by its area times this, over its perimeter, to give the line's box.
const UNCLIP_RATIO: f32 = 1.4;
/// A core that is less long than this many times its height does not show its own direction.
const MIN_ELONGATION: f32 = 2.5;

/// A core is taken to bend if following it makes it thinner than this share of its box.
const MAX_BENT_SHARE: f32 = 0.75;

/// The centres of the pixels on the edge of a core, and their convex hull.
struct Core {
    outline: Vec<[f32; 2]>,
    hull: Vec<[f32; 2]>,
}

pub struct Detection {
    pub frame: Band,
    /// The thickness of the core, in the pixels that the detector saw.
    pub core: f32,
}

/// The lines within `blocks` of `picture`, except where the `known` words are.
pub fn detect(
    network: &Network,
    picture: &Picture,
    blocks: &[Rect],
    known: &[RotatedRect],
    monitor: &Monitor,
) -> Result<Vec<Detection>> {
    let mut tiles: Vec<(usize, Rect)> = blocks
        .iter()
        .enumerate()
        .flat_map(|(index, &block)| tiles(block).map(move |tile| (index, tile)))
        .collect();
    tiles.sort_by_key(|(_, tile)| std::cmp::Reverse(tile.area()));
    let marks = network.map(&tiles, |runner, &(index, tile)| {
        monitor.check()?;
        mark(runner, picture, tile, blocks[index])
    })?;
    // With a clear border, since `find_contours` misses the outline of what touches the left edge.
    let mut maps: Vec<_> =
        blocks.iter().map(|block| GrayImage::new(block.width + 2, block.height + 2)).collect();
    for ((index, tile), marks) in tiles.into_iter().zip(marks) {
        let [x, y] = [tile.x - blocks[index].x + 1, tile.y - blocks[index].y + 1];
        image::imageops::replace(&mut maps[index], &marks, x.into(), y.into());
    }
    let mut cores = Vec::new();
    for (mut map, &block) in maps.into_iter().zip(blocks) {
        for (x, y) in known.iter().flat_map(|word| word.grown(word.height / 3.0, 0.0).pixels(block)) {
            map.put_pixel(x - block.x + 1, y - block.y + 1, Luma([0]));
        }
        cores.extend(find_cores(&map, block));
    }
    Ok(fit_boxes(&cores))
}

/// Equal parts of `block`, none larger than a tile.
fn tiles(block: Rect) -> impl Iterator<Item = Rect> {
    let columns = block.width.div_ceil(TILE);
    let width = block.width.div_ceil(columns);
    let rows = block.height.div_ceil(TILE);
    let height = block.height.div_ceil(rows);
    (0..rows * columns).filter_map(move |index| {
        let [x, y] = [block.x + index % columns * width, block.y + index / columns * height];
        Rect { x, y, width, height }.intersect(block)
    })
}

/// For each pixel of `tile`, the probability up to 255 that it is in the core of a line; 0 if that is low.
fn mark(runner: &Runner<'_>, picture: &Picture, tile: Rect, block: Rect) -> Result<GrayImage> {
    let seen = tile.grown(TILE_MARGIN, block);
    let whole = picture.shape().bounds();
    let colour = |x: u32, y: u32| picture.row(y).as_chunks::<3>().0[x as usize].map(f32::from);
    let sample: Vec<_> =
        seen.rows().step_by(3).flat_map(|y| seen.columns().step_by(7).map(move |x| colour(x, y))).collect();
    let background = median_colour(&sample);
    // Text that touches the edge of the input is often missed, so the picture gets a border.
    let border = |is_at_edge: bool| if is_at_edge { BORDER } else { 0 };
    let [left, top] = [border(seen.x == 0), border(seen.y == 0)];
    let width = (left + seen.width + border(seen.right() == whole.width)).next_multiple_of(STRIDE) as usize;
    let height =
        (top + seen.height + border(seen.bottom() == whole.height)).next_multiple_of(STRIDE) as usize;
    let input = Grid::from_fn(width, height, |x, y| {
        let [x, y] = [(seen.x + x as u32).wrapping_sub(left), (seen.y + y as u32).wrapping_sub(top)];
        let [red, green, blue] = if x < whole.width && y < whole.height { colour(x, y) } else { background };
        let levels = [blue, green, red];
        [0, 1, 2].map(|channel| (levels[channel] / 255.0 - MEAN[channel]) / DEVIATION[channel])
    });
    let probabilities = runner.run(&input, 1)?.swap_remove(0);
    Ok(GrayImage::from_fn(tile.width, tile.height, |x, y| {
        let index = (top + tile.y - seen.y + y) as usize * width + (left + tile.x - seen.x + x) as usize;
        Luma([if probabilities[index] > MIN_PROBABILITY { (probabilities[index] * 255.0) as u8 } else { 0 }])
    }))
}

/// The cores in the `map` of `block` that the network is sure enough of.
fn find_cores(map: &GrayImage, block: Rect) -> impl Iterator<Item = Core> {
    let contours =
        find_contours::<i32>(map).into_iter().filter(|contour| contour.border_type == BorderType::Outer);
    let centre = move |point: &Point<i32>| {
        [point.x as f32 + block.x as f32 - 0.5, point.y as f32 + block.y as f32 - 0.5]
    };
    let cores = contours.map(move |contour| Core {
        outline: contour.points.iter().map(centre).collect(),
        hull: convex_hull(contour.points).iter().map(centre).collect(),
    });
    cores.filter(move |core| {
        let levels = RotatedRect::smallest_around_pixels(&core.hull)
            .pixels(block)
            .map(|(x, y)| map[(x - block.x + 1, y - block.y + 1)].0[0]);
        let marked: Vec<f32> = levels.filter(|&level| level > 0).map(f32::from).collect();
        marked.iter().sum::<f32>() > MIN_MEAN_PROBABILITY * 255.0 * marked.len() as f32
    })
}

fn fit_boxes(cores: &[Core]) -> Vec<Detection> {
    let smallest: Vec<_> = cores.iter().map(|core| RotatedRect::smallest_around_pixels(&core.hull)).collect();
    let is_long = |rect: &RotatedRect| rect.width > MIN_ELONGATION * rect.height;
    let usual_angle = prevailing_angle(smallest.iter().copied().filter(is_long));
    let bands = cores.iter().zip(&smallest).map(|(core, own)| {
        let bent = Band::following(&core.outline, *own).filter(|_| is_long(own));
        // The outline of a core is uneven, so its own angle must fit clearly better than the page's.
        let aligned = RotatedRect::around_pixels(&core.hull, usual_angle);
        let slack = if is_long(own) { 1.2 } else { 1.5 };
        let straight =
            if aligned.width * aligned.height <= slack * own.width * own.height { aligned } else { *own };
        bent.filter(|bent| bent.rect.height < MAX_BENT_SHARE * own.height).unwrap_or(straight.into())
    });
    let unclipped = |band: Band| {
        let RotatedRect { width, height, .. } = band.rect;
        let margin = UNCLIP_RATIO * width * height / (2.0 * (width + height));
        Detection { frame: band.with_rect(band.rect.grown(margin, margin)), core: width.min(height) }
    };
    bands.map(unclipped).filter(|found| found.core >= 3.0).collect()
}
