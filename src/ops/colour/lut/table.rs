//! Interpolates between the entries of a look-up table.

pub struct Table {
    side: u32,
    /// Red changes fastest, then green, then blue.
    entries: Vec<[f32; 3]>,
    /// For each channel, the input of the first entry and the entries to a unit of input.
    start: [f32; 3],
    density: [f32; 3],
}

impl Table {
    /// `entries` are `side` of them or its cube, spread over inputs from `low` to `high`.
    pub fn new(side: usize, entries: Vec<[f32; 3]>, [low, high]: [[f32; 3]; 2]) -> Self {
        let density = std::array::from_fn(|c| (side - 1) as f32 / (high[c] - low[c]));
        Self { side: side as u32, entries, start: low, density }
    }

    /// The entry at or before a value on one axis, and how far it is from there to the next.
    #[inline(always)]
    fn locate(&self, channel: usize, value: f32) -> (usize, f32) {
        let place =
            ((value - self.start[channel]) * self.density[channel]).clamp(0.0, (self.side - 1) as f32);
        let index = (place as u32).min(self.side - 2);
        (index as usize, place - index as f32)
    }

    /// One channel's result in a 1D table.
    pub fn along(&self, channel: usize, value: f32) -> f32 {
        let (index, part) = self.locate(channel, value.clamp(0.0, 1.0));
        self.entries[index][channel] * (1.0 - part) + self.entries[index + 1][channel] * part
    }

    /// A colour's result in a 3D table. It walks from the cell's darkest corner to its lightest,
    /// along the axis of the largest remainder first, so that greys depend on grey entries alone.
    #[inline(always)]
    pub fn within(&self, colour: [f32; 3]) -> [f32; 3] {
        let side = self.side as usize;
        let ((r, red), (g, green), (b, blue)) =
            (self.locate(0, colour[0]), self.locate(1, colour[1]), self.locate(2, colour[2]));
        let most = red.max(green).max(blue);
        let least = red.min(green).min(blue);
        let middle = red + green + blue - most - least;
        let pick = std::hint::select_unpredictable;
        let first_step = pick(red == most, 1, pick(green == most, side, side * side));
        let last_step = pick(blue == least, side * side, pick(green == least, side, 1));
        let dark = r + side * (g + side * b);
        let light = dark + 1 + side + side * side;
        let corners = [dark, dark + first_step, light - last_step, light];
        let weights = [1.0 - most, most - middle, middle - least, least];
        let mut result = [0.0; 3];
        for (corner, weight) in corners.into_iter().zip(weights) {
            let entry = self.entries[corner];
            (0..3).for_each(|c| result[c] += entry[c] * weight);
        }
        result
    }
}
