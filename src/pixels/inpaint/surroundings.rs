//! Tells what kind of picture lies round a hole.

use image::GrayImage;
use imageproc::distance_transform::{Norm, distance_transform_mut};

use super::level::{Features, features_at};
use crate::pixels::{Mask, Picture};

/// How far from the hole the picture is examined.
const RING: u8 = 6;

pub enum Surroundings {
    /// Every pixel that touches the hole has this colour.
    Plain(Features),
    Flat,
    Textured,
}

impl Surroundings {
    pub fn of(picture: &Picture, hole: &Mask) -> Self {
        let mut clearance = GrayImage::new(hole.width, hole.height);
        clearance.copy_from_slice(&hole.weights);
        distance_transform_mut(&mut clearance, Norm::LInf);
        let clearance = clearance.into_raw();
        let width = hole.width as usize;
        let colour = |index: usize| features_at(picture, index % width, index / width);
        let ring: Vec<usize> =
            (0..clearance.len()).filter(|&index| (1..=RING).contains(&clearance[index])).collect();
        let mut touching = ring.iter().filter(|&&index| clearance[index] == 1).map(|&index| colour(index));
        let first = touching.next().unwrap_or_default();
        let is_even = |&&index: &&usize| {
            let others =
                [index + 1, index + width].into_iter().filter(|&other| hole.weights.get(other) == Some(&0));
            others.map(colour).all(|other| other == colour(index))
        };
        // Lettering is full of edges, but most of what lies round it is one colour.
        let sample: Vec<_> = ring.iter().step_by(ring.len() / 200 + 1).map(|&index| colour(index)).collect();
        let is_ground =
            |ground| sample.iter().filter(|other| *other == ground).count() * 3 >= sample.len() * 2;
        if touching.all(|other| other == first) {
            Self::Plain(first)
        } else if sample.iter().any(is_ground) || ring.iter().filter(is_even).count() * 100 >= ring.len() * 88
        {
            Self::Flat
        } else {
            Self::Textured
        }
    }
}
