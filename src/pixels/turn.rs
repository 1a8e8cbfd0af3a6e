//! The eight exact ways to turn and mirror a picture.

use super::transpose::transposed;
use super::{Picture, Sample, Shape, Source, by_layout, map_rows};
use crate::base::error::Result;

/// First swap the axes, then mirror the result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    pub transpose: bool,
    pub mirror_x: bool,
    pub mirror_y: bool,
}

impl Turn {
    pub const NONE: Self = Self { transpose: false, mirror_x: false, mirror_y: false };
    pub const FLIP_H: Self = Self { mirror_x: true, ..Self::NONE };
    pub const FLIP_V: Self = Self { mirror_y: true, ..Self::NONE };

    pub fn clockwise(quarters: u32) -> Self {
        let quarter = Self { transpose: true, ..Self::FLIP_H };
        (0..quarters % 4).fold(Self::NONE, |turn, _| turn.then(quarter))
    }

    /// The turn that sets upright a picture with this EXIF orientation.
    pub fn from_exif(orientation: u32) -> Self {
        Self {
            transpose: matches!(orientation, 5..=8),
            mirror_x: matches!(orientation, 2 | 3 | 6 | 7),
            mirror_y: matches!(orientation, 3 | 4 | 7 | 8),
        }
    }

    /// The one turn that does this one and then `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        let (x, y) =
            if next.transpose { (self.mirror_y, self.mirror_x) } else { (self.mirror_x, self.mirror_y) };
        Self {
            transpose: self.transpose ^ next.transpose,
            mirror_x: x ^ next.mirror_x,
            mirror_y: y ^ next.mirror_y,
        }
    }

    pub fn shape(self, shape: Shape) -> Shape {
        if self.transpose { shape.sized(shape.height, shape.width) } else { shape }
    }

    pub fn apply(self, source: Source) -> Result<Source> {
        if self == Self::NONE {
            return Ok(source);
        }
        let shape = source.shape();
        if self.transpose {
            return transposed(source.as_ref(), self.mirror_x, self.mirror_y);
        }
        Ok(map_rows(shape, source.reach(), move |rows| {
            let rows = if self.mirror_y { shape.height - rows.end..shape.height - rows.start } else { rows };
            let mut strip = source.read(rows)?;
            by_layout!(shape, self.mirror(&mut strip));
            Ok(strip)
        }))
    }

    fn mirror<T: Sample, const N: usize>(self, strip: &mut Picture) {
        let width = strip.width() as usize;
        let pixels = strip.pixels_mut::<T, N>();
        if self.mirror_y {
            pixels.reverse();
        }
        if self.mirror_x != self.mirror_y {
            pixels.chunks_mut(width).for_each(<[_]>::reverse);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::gather;

    fn turned(turn: Turn, source: Source) -> Source {
        gather(&turn.apply(source).unwrap()).unwrap()
    }

    #[test]
    fn a_quarter_turn_moves_the_top_left_to_the_top_right() {
        let picture = Picture::from_fn(Shape::rgb8(40, 3), |x, y| [f32::from(x + y == 0); 4]);
        let turned = gather(&turned(Turn::clockwise(1), picture.into_source())).unwrap();
        assert_eq!((turned.width(), turned.height(), turned.get(2, 0)[0]), (3, 40, 1.0));
    }

    #[test]
    fn two_turns_equal_their_composition() {
        let at = |x, y| [x as f32 / 20.0, y as f32 / 35.0, 0.0, 1.0];
        let source = Picture::from_fn(Shape::rgb8(20, 35), at).into_source();
        for (first, second) in
            (1..=8).flat_map(|a| (1..=8).map(move |b| (Turn::from_exif(a), Turn::from_exif(b))))
        {
            let stepwise = turned(second, turned(first, source.clone()));
            assert_eq!(
                gather(&stepwise).unwrap(),
                gather(&turned(first.then(second), source.clone())).unwrap()
            );
        }
    }
}
