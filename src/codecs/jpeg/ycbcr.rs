//! Between RGB and YCbCr, in libjpeg's 16-bit fixed point.

use crate::pixels::simd::{
    Bytes, Level, SLACK, SimdBase, SimdNarrow, Vectors, ZERO, dispatch, store_planes, widen,
};

const HALF: i32 = 1 << 15;

/// Fills `planes`, of one length, with the components of the start of `pixels`, centred on zero.
pub fn separate(level: Level, pixels: &[[u8; 3]], mut planes: [&mut [i16]; 3]) {
    let done = dispatch!(level, simd => separate_vector(simd, pixels, &mut planes)).unwrap_or(0);
    for (x, pixel) in pixels[..planes[0].len()].iter().enumerate().skip(done) {
        let [red, green, blue] = pixel.map(i32::from);
        planes[0][x] = ((19_595 * red + 38_470 * green + 7471 * blue + HALF) >> 16) as i16 - 128;
        planes[1][x] = ((-11_059 * red - 21_709 * green + 32_768 * blue + HALF - 1) >> 16) as i16;
        planes[2][x] = ((32_768 * red - 27_439 * green - 5329 * blue + HALF - 1) >> 16) as i16;
    }
}

/// Eight pixels to each 128 bits. Returns how many it did.
#[inline(always)]
fn separate_vector<S: Vectors>(simd: S, pixels: &[[u8; 3]], planes: &mut [&mut [i16]; 3]) -> usize {
    /// For red and green, and for blue and green. So that they fit 16 bits, luma's green is shared between
    /// the two pairs, and chroma is negated.
    const WEIGHTS: [[[i16; 2]; 2]; 3] = [
        [[19_595, 22_086], [7471, 16_384]],
        [[11_059, 21_709], [-32_768, 0]],
        [[-32_768, 27_439], [5329, 0]],
    ];
    let step = 8 * S::BLOCKS;
    let count = planes[0].len().min(pixels.len().saturating_sub(SLACK)) / step * step;
    let [luma, blue, red] = planes.each_mut().map(|plane| plane[..count].chunks_exact_mut(step));
    for (group, ((luma, blue), red)) in
        pixels.windows(step + SLACK).step_by(step).zip(luma.zip(blue).zip(red))
    {
        let mut sums = [[S::i32s::splat(simd, HALF); 2]; 3];
        for half in 0..2 {
            let pixels = simd.load_strided(&group.as_flattened()[12 * half..], 24);
            let red_green = simd.shuffle(pixels, const { widen(3, [0, ZERO, 1, ZERO]) });
            let blue_green = simd.shuffle(pixels, const { widen(3, [2, ZERO, 1, ZERO]) });
            for (sums, [first, second]) in sums.iter_mut().zip(WEIGHTS) {
                let sum = sums[half] + simd.dot_pairs(red_green, first) + simd.dot_pairs(blue_green, second);
                sums[half] = sum >> 16;
            }
        }
        (simd.pack_i16(sums[0][0], sums[0][1]) - 128).store_slice(luma);
        (-simd.pack_i16(sums[1][0], sums[1][1])).store_slice(blue);
        (-simd.pack_i16(sums[2][0], sums[2][1])).store_slice(red);
    }
    count
}

/// Averages two rows in squares of four, rounding down and up by turns so that no tint builds up.
pub fn halve(level: Level, rows: &[i16], halved: &mut [i16]) {
    let (upper, lower) = rows.split_at(rows.len() / 2);
    let done = dispatch!(level, simd => halve_vector(simd, upper, lower, halved)).unwrap_or(0);
    for (x, mean) in halved.iter_mut().enumerate().skip(done) {
        *mean = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 1 + (x % 2) as i16) >> 2;
    }
}

#[inline(always)]
fn halve_vector<S: Vectors>(simd: S, upper: &[i16], lower: &[i16], halved: &mut [i16]) -> usize {
    let step = S::i16s::LEN;
    let rounding = S::i16s::from_bytes(simd.repeat([[1_i16, 2]; 4]));
    let squares = upper.chunks_exact(2 * step).zip(lower.chunks_exact(2 * step));
    for (means, (upper, lower)) in halved.chunks_exact_mut(step).zip(squares) {
        let mut sums = [S::i32s::splat(simd, 0); 2];
        for (sum, (upper, lower)) in
            sums.iter_mut().zip(upper.chunks_exact(step).zip(lower.chunks_exact(step)))
        {
            let columns = S::i16s::from_slice(simd, upper) + S::i16s::from_slice(simd, lower);
            *sum = simd.dot_pairs(columns.to_bytes(), [1, 1]);
        }
        ((sums[0].saturating_narrow(sums[1]) + rounding) >> 2).store_slice(means);
    }
    halved.len() / step * step
}

/// Sets `pixels` from the start of each of `planes`.
pub fn mix(level: Level, planes: [&[u8]; 3], pixels: &mut [[u8; 3]]) {
    let done = dispatch!(level, simd => mix_vector(simd, planes, pixels)).unwrap_or(0);
    for (x, pixel) in pixels.iter_mut().enumerate().skip(done) {
        let [luma, blue, red] = planes.map(|plane| i32::from(plane[x]));
        let (blue, red) = (blue - 128, red - 128);
        let lifts = [91_881 * red, -22_554 * blue - 46_802 * red, 116_130 * blue];
        *pixel = lifts.map(|lift| (luma + ((lift + HALF) >> 16)).clamp(0, 255) as u8);
    }
}

/// Each weight is split into whole multiples and a rest that fits 16 bits. Returns how many pixels it did.
#[inline(always)]
fn mix_vector<S: Vectors>(simd: S, planes: [&[u8]; 3], pixels: &mut [[u8; 3]]) -> usize {
    let step = simd.bytes();
    let zero = S::u8s::splat(simd, 0);
    let [lumas, blues, reds] = planes.map(|plane| plane[..pixels.len()].chunks_exact(step));
    for (group, ((luma, blue), red)) in pixels.chunks_exact_mut(step).zip(lumas.zip(blues).zip(reds)) {
        let luma = simd.zip_bytes(simd.load(luma), zero);
        let blue = simd.zip_bytes(simd.load(blue), zero);
        let red = simd.zip_bytes(simd.load(red), zero);
        let low = mix_words(simd, luma.0.bitcast(), blue.0.bitcast(), red.0.bitcast());
        let high = mix_words(simd, luma.1.bitcast(), blue.1.bitcast(), red.1.bitcast());
        let planes =
            [simd.pack_u8(low[0], high[0]), simd.pack_u8(low[1], high[1]), simd.pack_u8(low[2], high[2])];
        store_planes(simd, planes, group);
    }
    pixels.len() / step * step
}

#[inline(always)]
fn mix_words<S: Vectors>(simd: S, luma: S::i16s, blue: S::i16s, red: S::i16s) -> [S::i16s; 3] {
    let (blue, red) = (blue - 128, red - 128);
    let (low, high) = simd.zip_words(blue.to_bytes(), red.to_bytes());
    let green_rest = simd.pack_i16(
        (simd.dot_pairs(low, [-22_554, 18_734]) + HALF) >> 16,
        (simd.dot_pairs(high, [-22_554, 18_734]) + HALF) >> 16,
    );
    // Doubling keeps the bit that rounds.
    let red_rest = (simd.mul_high_i16(red + red, S::i16s::splat(simd, 26_345)) + 1) >> 1;
    let blue_rest = (simd.mul_high_i16(blue + blue, S::i16s::splat(simd, -14_942)) + 1) >> 1;
    [luma + red + red_rest, luma - red + green_rest, luma + blue + blue + blue_rest]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_vector_kernels_match_the_scalar_ones() {
        let mut random = fastrand::Rng::with_seed(9);
        let pixels: Vec<[u8; 3]> = (0..=u16::MAX).map(|n| [random.u8(..), (n >> 8) as u8, n as u8]).collect();
        let planes = [0, 1, 2].map(|c| pixels.iter().map(|pixel| pixel[c]).collect::<Vec<_>>());
        let converted = |level| {
            let mut separated = [(); 3].map(|()| vec![0; pixels.len()]);
            separate(level, &pixels, separated.each_mut().map(Vec::as_mut_slice));
            let mut mixed = pixels.clone();
            mix(level, planes.each_ref().map(Vec::as_slice), &mut mixed);
            let mut halved = vec![0; 1001];
            halve(level, &separated[0][..4004], &mut halved);
            (separated, halved, mixed)
        };
        for level in Level::supported() {
            assert!(converted(level) == converted(Level::Scalar), "{level:?}");
        }
    }
}
