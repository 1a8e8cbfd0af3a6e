//! Draws a printed page on a desk as a camera would see it, with its true corners known.

use image::{Rgb, RgbImage};

const STAMP: [f32; 3] = [0.8, 0.15, 0.15];
const SIGNATURE: [f32; 3] = [0.15, 0.25, 0.75];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Desk {
    Wood,
    /// Within a tenth of the paper's own lightness.
    Pale,
    /// As white as the paper, which shows only by its thin shadow.
    White,
    /// Wood, under books, pens and notes of any colour.
    Cluttered,
}

/// A coloured rectangle on the desk.
struct Thing {
    centre: [f32; 2],
    half_size: [f32; 2],
    angle: f32,
    colour: [f32; 3],
}

pub struct Shot {
    desk: Desk,
    /// The page's width over its height, which is 2 in the units of the desk.
    aspect_ratio: f32,
    /// The picture's width; it is a third taller.
    width: u32,
    focal_length: f32,
    /// The page's two axes, and its centre, as the camera sees them.
    axes: [[f32; 3]; 3],
    things: Vec<Thing>,
    light: [f32; 2],
    seed: u64,
}

fn cross(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    [0, 1, 2].map(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

impl Shot {
    /// Taken by hand with a 24 to 43 mm lens, tilted up to 30 degrees, with the whole page in sight.
    pub fn new(desk: Desk, aspect_ratio: f32, width: u32, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut between = |low: f32, high: f32| low + random.f32() * (high - low);
        loop {
            let focal_length = between(0.92, 1.66) * width as f32;
            let angles = [between(-0.52, 0.1), between(-0.3, 0.3), between(-0.35, 0.35)];
            let turn = |vector: [f32; 3]| {
                (0..3).rev().fold(vector, |mut turned, axis| {
                    let (sin, cos) = angles[axis].sin_cos();
                    let [a, b] = [(axis + 1) % 3, (axis + 2) % 3];
                    [turned[a], turned[b]] =
                        [turned[a] * cos - turned[b] * sin, turned[a] * sin + turned[b] * cos];
                    turned
                })
            };
            let centre =
                [between(-0.2, 0.2), between(-0.2, 0.2), focal_length / width as f32 / between(0.25, 0.55)];
            let thing = |index: u32| Thing {
                centre: [between(-1.8, 1.8), between(-2.2, 2.2)],
                half_size: [
                    between(0.1, 0.7),
                    if index.is_multiple_of(3) { 0.03 } else { between(0.1, 0.7) },
                ],
                angle: between(0.0, 3.2),
                colour: [(); 3].map(|()| between(0.05, 0.95)),
            };
            let things = (0..if desk == Desk::Cluttered { 16 } else { 0 }).map(thing).collect();
            let axes = [turn([1.0, 0.0, 0.0]), turn([0.0, 1.0, 0.0]), centre];
            let light = [between(-0.25, 0.25), between(-0.25, 0.25)];
            let shot = Self { desk, aspect_ratio, width, focal_length, axes, things, light, seed };
            let is_in_sight =
                |corner: &[f32; 2]| (0..2).all(|i| (0.03..0.97).contains(&(corner[i] / shot.size()[i])));
            if shot.corners().iter().all(is_in_sight) {
                return shot;
            }
        }
    }

    fn size(&self) -> [f32; 2] {
        [self.width as f32, (self.width * 4 / 3) as f32]
    }

    /// Clockwise from the top left, in pixels.
    pub fn corners(&self) -> [[f32; 2]; 4] {
        let [across, down, centre] = self.axes;
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]: [f32; 2]| {
            let seen = [0, 1, 2].map(|i| across[i] * x * self.aspect_ratio + down[i] * y + centre[i]);
            [0, 1].map(|i| seen[i] / seen[2] * self.focal_length + self.size()[i] / 2.0)
        })
    }

    /// Under a warm lamp that falls off to one side.
    pub fn photo(&self) -> RgbImage {
        let [across, down, centre] = self.axes;
        let inverse = [cross(down, centre), cross(centre, across), cross(across, down)];
        let [width, height] = self.size();
        let mut random = fastrand::Rng::with_seed(self.seed);
        RgbImage::from_fn(width as u32, height as u32, |x, y| {
            let [x, y] = [x as f32 - width / 2.0, y as f32 - height / 2.0];
            let samples = [[0.25, 0.25], [0.75, 0.75]].map(|[right, lower]| {
                let [u, v, w] = inverse
                    .map(|row| row[0] * (x + right) + row[1] * (y + lower) + row[2] * self.focal_length);
                self.colour(u / w, v / w)
            });
            let light = 0.8 + (self.light[0] * x + self.light[1] * y) / height;
            let noise = (random.f32() - 0.5) * 8.0;
            Rgb([0, 1, 2].map(|c| {
                ((samples[0][c] + samples[1][c]) / 2.0 * light * [255.0, 246.0, 220.0][c] + noise) as u8
            }))
        })
    }

    fn colour(&self, x: f32, y: f32) -> [f32; 3] {
        if x.abs() <= self.aspect_ratio && y.abs() <= 1.0 {
            return print((x / self.aspect_ratio + 1.0) / 2.0, (y + 1.0) / 2.0);
        }
        let covers = |thing: &&Thing| {
            let (sin, cos) = thing.angle.sin_cos();
            let [x, y] = [x - thing.centre[0], y - thing.centre[1]];
            (x * cos + y * sin).abs() < thing.half_size[0] && (y * cos - x * sin).abs() < thing.half_size[1]
        };
        let grain = (y * 31.0 + (x * 2.0).sin() * 3.0).sin();
        match self.things.iter().find(covers) {
            Some(thing) => thing.colour,
            None if self.desk == Desk::White => {
                let gap = (x.abs() - self.aspect_ratio).max(y.abs() - 1.0);
                [0.96 - 0.12 * (1.0 - gap / 0.02).max(0.0); 3]
            }
            None if self.desk == Desk::Pale => [0.9, 0.89, 0.87].map(|level| level + grain * 0.005),
            None => [0.55, 0.4, 0.25].map(|level| level + grain * 0.04),
        }
    }
}

/// The page at these shares of its width and height: type, a stamp around 25%, 85% and a signature around 70%, 85%.
pub fn print(across: f32, down: f32) -> [f32; 3] {
    let within = |x: std::ops::Range<f32>, y: std::ops::Range<f32>| x.contains(&across) && y.contains(&down);
    if within(0.1..0.9, 0.1..0.72) && (down * 30.0).fract() < 0.4 && (across * 60.0).fract() < 0.4 {
        [0.12; 3]
    } else if within(0.18..0.32, 0.8..0.9) {
        STAMP
    } else if within(0.55..0.85, 0.84..0.86) {
        SIGNATURE
    } else {
        [0.97; 3]
    }
}
