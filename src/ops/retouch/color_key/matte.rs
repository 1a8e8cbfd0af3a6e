//! Sorts pixels into backdrop, edge and subject, and unmixes the backdrop from those on the edge.

use std::collections::VecDeque;

use image::{GrayImage, Luma};
use imageproc::region_labelling::{Connectivity, connected_components};

use super::backdrop::{Backdrop, Rgb, distance};
use crate::pixels::{Mask, Picture, Rect, Shape, ease};
use crate::region::grow;

/// A pixel's class. Those between these two are edge, and count their steps from the backdrop.
const SUBJECT: u8 = 0;
const BACKDROP: u8 = u8::MAX;

/// `picture` without `backdrop`; none if it has none of it.
pub fn key_out(picture: &Picture, backdrop: &Backdrop) -> Option<Picture> {
    let keyer = Keyer { picture, backdrop, reach: (picture.shape().long_side() / 400).clamp(3, 12) as u8 };
    let mut classes = Mask::from_fn(picture.width(), picture.height(), |x, y| {
        f32::from(picture.get(x, y)[3] == 0.0 || backdrop.matches(keyer.colour((x, y))))
    });
    if backdrop.is_neutral() {
        classes = keyer.joined_to_border(classes);
    }
    let is_removed =
        |y: u32| (0..classes.width).any(|x| classes.get(x, y) > 0.0 && picture.get(x, y)[3] > 0.0);
    if !(0..classes.height).any(is_removed) {
        return None;
    }
    keyer.mark_edge(&mut classes);
    Some(Picture::from_fn(Shape { alpha: true, ..picture.shape() }, |x, y| {
        match classes.row(y)[x as usize] {
            SUBJECT => picture.get(x, y),
            BACKDROP => [0.0; 4],
            _ => keyer.unmixed((x, y)),
        }
    }))
}

/// Sides join and corners do not, so a thin slanting outline holds the backdrop out.
fn keep_joined_to_border(classes: &mut Mask) {
    let mut framed = GrayImage::from_pixel(classes.width + 2, classes.height + 2, Luma([BACKDROP]));
    let stride = framed.width() as usize;
    for (row, y) in framed.chunks_mut(stride).skip(1).zip(0..classes.height) {
        row[1..stride - 1].copy_from_slice(classes.row(y));
    }
    let labels = connected_components(&framed, Connectivity::Four, Luma([SUBJECT])).into_raw();
    for (row, own) in classes.weights.chunks_mut(stride - 2).zip(labels.chunks(stride).skip(1)) {
        row.iter_mut()
            .zip(&own[1..])
            .filter(|(_, label)| **label != labels[0])
            .for_each(|(class, _)| *class = SUBJECT);
    }
}

type Place = (u32, u32);

struct Keyer<'a> {
    picture: &'a Picture,
    backdrop: &'a Backdrop,
    /// The widest soft edge, in pixels.
    reach: u8,
}

impl Keyer<'_> {
    fn colour(&self, (x, y): Place) -> Rgb {
        let [red, green, blue, _] = self.picture.get(x, y);
        [red, green, blue]
    }

    fn distance(&self, place: Place) -> f32 {
        distance(self.colour(place), self.backdrop.colour)
    }

    /// The four neighbours by a side come first.
    fn around(&self, (x, y): Place, count: usize) -> impl Iterator<Item = Place> {
        const STEPS: [(i32, i32); 8] = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)];
        let places = STEPS[..count]
            .iter()
            .map(move |&(dx, dy)| (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)));
        places.filter(|&(x, y)| x < self.picture.width() && y < self.picture.height())
    }

    /// The part of `alike` that the border reaches. Where the tolerance has to be wide, the way may not cross an edge.
    fn joined_to_border(&self, mut alike: Mask) -> Mask {
        let Some(max_step) = self.backdrop.max_step else {
            keep_joined_to_border(&mut alike);
            return alike;
        };
        let span = u32::from(self.reach) / 3;
        let is_smooth = |x: u32, y: u32| {
            let around = Rect { x, y, width: 1, height: 1 }.grown(span, alike.bounds());
            let step = |from, to| distance(self.colour(from), self.colour(to));
            step((around.x, y), (around.right() - 1, y)).max(step((x, around.y), (x, around.bottom() - 1)))
                <= max_step
        };
        let mut smooth = Mask::from_fn(alike.width, alike.height, |x, y| {
            f32::from(alike.get(x, y) > 0.0 && is_smooth(x, y))
        });
        keep_joined_to_border(&mut smooth);
        alike.combine(&grow(smooth, f64::from(self.reach), true), u8::min);
        alike
    }

    /// The edge runs from the backdrop for as long as colours grow less like it, or a screen still shows through.
    fn mark_edge(&self, classes: &mut Mask) {
        let width = classes.width;
        let index = |(x, y): Place| y as usize * width as usize + x as usize;
        let places = (0..classes.height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let is_start = |&place: &Place| {
            classes.weights[index(place)] == BACKDROP
                && self.picture.get(place.0, place.1)[3] > 0.0
                && self.around(place, 4).any(|next| classes.weights[index(next)] == SUBJECT)
        };
        let mut queue: VecDeque<(Place, u8)> = places.filter(is_start).map(|place| (place, 0)).collect();
        while let Some((place, steps)) = queue.pop_front() {
            for next in self.around(place, 4) {
                if classes.weights[index(next)] != SUBJECT {
                    continue;
                }
                let shows_screen =
                    self.backdrop.screen.is_some_and(|screen| screen.share(self.colour(next)) > 0.04);
                let rises = steps < self.reach && self.distance(next) > self.distance(place) + 0.01;
                if steps == 0 || shows_screen || rises {
                    let steps = (steps + 1).min(self.reach);
                    classes.weights[index(next)] = steps;
                    queue.push_back((next, steps));
                }
            }
        }
    }

    /// How far the subject's own colour is from the backdrop's, found by climbing the edge from `start`.
    fn subject_distance(&self, start: Place) -> f32 {
        let key = self.backdrop.colour;
        let own = self.colour(start);
        let is_in_line = |&place: &Place| {
            let other = self.colour(place);
            let dot: f32 = (0..3).map(|c| (own[c] - key[c]) * (other[c] - key[c])).sum();
            dot / 3.0 >= 0.96 * self.distance(start) * self.distance(place)
        };
        let mut place = start;
        for _ in 0..self.reach {
            // Where the climb levels out, the subject has begun.
            let least = self.distance(place) * 1.03 + 0.01;
            let higher = self.around(place, 8).filter(|&next| self.distance(next) > least).filter(is_in_line);
            match higher.max_by(|&a, &b| self.distance(a).total_cmp(&self.distance(b))) {
                Some(next) => place = next,
                None => break,
            }
        }
        self.distance(place)
    }

    fn unmixed(&self, place: Place) -> [f32; 4] {
        let Backdrop { colour: key, tolerance, screen, .. } = *self.backdrop;
        let own = self.colour(place);
        let by_edge = self.distance(place) / self.subject_distance(place).max(1.5 * tolerance).max(1e-6);
        // With less opacity than this, the subject's colour would lie outside the gamut.
        let needed = |c: usize| {
            (own[c] - key[c]).abs() / if own[c] > key[c] { 1.0 - key[c] } else { key[c] }.max(0.15)
        };
        let by_edge = (0..3).map(needed).fold(by_edge, f32::max);
        let opacity = screen.map_or(by_edge, |screen| by_edge.min(1.0 - screen.share(own))).clamp(1e-3, 1.0);
        let subject = std::array::from_fn(|c| (key[c] + (own[c] - key[c]) / opacity).clamp(0.0, 1.0));
        let [red, green, blue] = screen.map_or(subject, |screen| screen.despilled(subject));
        let fade = ease(self.distance(place), tolerance, 1.5 * tolerance + 1e-4);
        [red, green, blue, opacity * fade * self.picture.get(place.0, place.1)[3]]
    }
}
