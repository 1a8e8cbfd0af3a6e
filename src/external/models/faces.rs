//! Finds faces with YuNet, from one that fills the frame to the small ones of a crowd.

use super::Library;
use super::catalogue::YUNET;
use super::grid::Grid;
use super::network::Network;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::pixels::resample::{resize, shrink_to};
use crate::pixels::{Picture, Rect, Rows};

/// The network reads squares of this side, and sees faces from about 10 to 300 pixels in them.
const TILE: u32 = 640;
/// A face too wide for the overlap of two tiles is large enough to be seen at the smaller scale.
const OVERLAP: u32 = 96;
/// The long side of the largest copy that is searched.
const FINEST: u32 = 2048;
const STRIDES: [u32; 3] = [8, 16, 32];
const MIN_SCORE: f32 = 0.65;
/// Specks of texture pass for faces, so one under this height in its tile needs a higher score.
const TINY: f32 = 24.0;
const MIN_TINY_SCORE: f32 = 0.78;

#[derive(Clone, Copy)]
pub struct Face {
    /// From brow to chin.
    pub bounds: Rect,
    /// The x and y of each eye's middle.
    pub eyes: [[f32; 2]; 2],
}

struct Detection {
    /// Left, top, right and bottom as shares of the picture.
    edges: [f32; 4],
    /// As shares of the way across and down the face.
    eyes: [[f32; 2]; 2],
    /// How sure the network is.
    score: f32,
}

/// Each face in `source`, which is in sRGB; the largest first.
pub fn faces(source: &dyn Rows, library: &Library, notices: &mut Vec<Notice>) -> Result<Vec<Face>> {
    let network = Network::load(library, &YUNET, notices)?;
    let finest = shrink_to(source, FINEST)?;
    let long_side = finest.shape().long_side();
    let mut detections = if long_side > TILE { search(&network, &finest)? } else { Vec::new() };
    for side in [TILE, TILE / 3] {
        let shape = finest.shape().scaled(f64::from(side) / f64::from(long_side));
        detections.extend(search(&network, &resize(&finest, shape.width, shape.height)?)?);
    }
    detections.sort_by(|a, b| b.score.total_cmp(&a.score));

    let shape = source.shape();
    let mut faces: Vec<Face> = Vec::new();
    for Detection { edges: [left, top, right, bottom], eyes, .. } in detections {
        let [left, right] = [left, right].map(|share| share * shape.width as f32);
        let [top, bottom] = [top, bottom].map(|share| share * shape.height as f32);
        let eyes = eyes.map(|[x, y]| [left + x * (right - left), top + y * (bottom - top)]);
        let [left, top, right, bottom] = [left, top, right, bottom].map(|edge| edge.round() as u32);
        let bounds = Rect::between(left, top, right, bottom).intersect(shape.bounds());
        let new = bounds.filter(|&bounds| !faces.iter().any(|known| is_same_face(bounds, known.bounds)));
        faces.extend(new.map(|bounds| Face { bounds, eyes }));
    }
    faces.sort_by_key(|face| std::cmp::Reverse(face.bounds.area()));
    Ok(faces)
}

fn is_same_face(a: Rect, b: Rect) -> bool {
    a.intersect(b).is_some_and(|shared| shared.area() * 2 > a.area().min(b.area()))
}

/// Every detection in `picture` at its own scale, tile by tile.
fn search(network: &Network, picture: &Picture) -> Result<Vec<Detection>> {
    let colours = Grid::of(picture);
    let width = picture.width();
    let height = picture.height();
    let mut detections = Vec::new();
    for (left, top) in starts(height).flat_map(|top| starts(width).map(move |left| (left, top))) {
        let tile = Grid::from_fn(TILE as usize, TILE as usize, |x, y| {
            let (x, y) = (x + left as usize, y + top as usize);
            let [red, green, blue] =
                if x < colours.width && y < colours.height { colours.at(x, y) } else { [0.0; 3] };
            [blue, green, red].map(|value| value * 255.0)
        });
        for found in read_tile(&network.run(&tile, 4 * STRIDES.len())?) {
            let [x0, y0, x1, y1] = found.edges;
            if let (Some([x0, x1]), Some([y0, y1])) =
                (place([x0, x1], left, width), place([y0, y1], top, height))
            {
                detections.push(Detection { edges: [x0, y0, x1, y1], ..found });
            }
        }
    }
    Ok(detections)
}

/// Where the tiles that cover `length` begin, evenly spread.
fn starts(length: u32) -> impl Iterator<Item = u32> {
    let travel = length.saturating_sub(TILE);
    let gaps = travel.div_ceil(TILE - OVERLAP);
    (0..=gaps).map(move |index| index * travel / gaps.max(1))
}

/// A span in the tile at `start` as shares of `length`; none if the tile's edge cuts through it.
fn place(span: [f32; 2], start: u32, length: u32) -> Option<[f32; 2]> {
    let cut = (start > 0 && span[0] < 2.0) || (start + TILE < length && span[1] > TILE as f32 - 2.0);
    (!cut).then(|| span.map(|edge| (edge + start as f32) / length as f32))
}

/// The outputs are class scores, object scores, boxes and five landmarks, each once for every stride.
/// The edges returned are in pixels of the tile.
fn read_tile(outputs: &[Vec<f32>]) -> Vec<Detection> {
    let mut detections = Vec::new();
    for (level, stride) in STRIDES.into_iter().enumerate() {
        let [classes, objects, boxes, landmarks] =
            [0, 1, 2, 3].map(|kind| &outputs[kind * STRIDES.len() + level]);
        for (cell, ((class, object), &[dx, dy, width, height])) in
            (0..).zip(classes.iter().zip(objects).zip(boxes.as_chunks().0))
        {
            let score = (class * object).sqrt();
            let is_tiny = || height.exp() * (stride as f32) < TINY;
            if score >= MIN_TINY_SCORE || (score >= MIN_SCORE && !is_tiny()) {
                let (x, y) = ((cell % (TILE / stride)) as f32 + dx, (cell / (TILE / stride)) as f32 + dy);
                let (across, down) = (width.exp() / 2.0, height.exp() / 2.0);
                let edges = [x - across, y - down, x + across, y + down].map(|edge| edge * stride as f32);
                let marks = landmarks.as_chunks::<10>().0[cell as usize];
                let eye = |at: usize| {
                    [0.5 + (marks[at] - dx) / width.exp(), 0.5 + (marks[at + 1] - dy) / height.exp()]
                };
                detections.push(Detection { edges, eyes: [eye(0), eye(2)], score });
            }
        }
    }
    detections
}
