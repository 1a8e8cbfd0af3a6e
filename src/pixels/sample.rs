//! The two sample types, so that one kernel can serve 8 and 16 bits.

/// One channel of one pixel: `u8` or `u16`.
pub trait Sample: bytemuck::Pod + Send + Sync + Ord + Into<u32> + Into<f32> {
    const MAX: Self;
    /// `MAX` as a float.
    const FULL: f32;

    /// The nearest sample to a value on the scale 0 to `FULL`, clipped.
    fn nearest(level: f32) -> Self;

    /// The sample with this level, which must be at most `MAX`.
    fn from_level(level: u16) -> Self;

    /// The level as a place in a table.
    #[inline(always)]
    fn index(self) -> usize {
        Into::<u32>::into(self) as usize
    }

    /// The value on the scale 0 to `FULL`.
    #[inline(always)]
    fn level(self) -> f32 {
        self.into()
    }

    /// The value on the scale 0 to 1.
    #[inline(always)]
    fn unit(self) -> f32 {
        self.level() * (1.0 / Self::FULL)
    }

    /// The nearest sample to a value on the scale 0 to 1, clipped.
    #[inline(always)]
    fn from_unit(value: f32) -> Self {
        Self::nearest(value * Self::FULL)
    }
}

macro_rules! sample {
    ($type:ty) => {
        impl Sample for $type {
            const MAX: Self = <$type>::MAX;
            const FULL: f32 = <$type>::MAX as f32;

            #[inline(always)]
            fn from_level(level: u16) -> Self {
                level as $type
            }

            #[inline(always)]
            fn nearest(level: f32) -> Self {
                // Adding 2^23 leaves the rounded value in the low bits. Unlike a saturating
                // cast, this and the comparisons (which also turn NaN into 0) vectorise.
                let low = if level > 0.0 { level } else { 0.0 };
                let clipped = if low < Self::FULL { low } else { Self::FULL };
                (clipped + 8_388_608.0).to_bits() as $type
            }
        }
    };
}
sample!(u8);
sample!(u16);

/// Calls `function::<T, N>(…)` with the sample type and channel count of a shape.
macro_rules! by_layout {
    ($shape:expr, $($function:ident).+($($argument:expr),* $(,)?)) => {{
        let shape: $crate::pixels::Shape = $shape;
        match (shape.is_16_bit, shape.alpha) {
            (false, false) => $($function).+::<u8, 3>($($argument),*),
            (false, true) => $($function).+::<u8, 4>($($argument),*),
            (true, false) => $($function).+::<u16, 3>($($argument),*),
            (true, true) => $($function).+::<u16, 4>($($argument),*),
        }
    }};
}
pub(crate) use by_layout;
