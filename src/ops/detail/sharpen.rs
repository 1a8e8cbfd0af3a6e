//! `--sharpen`: an unsharp mask on luma, so that edges gain no coloured fringe.

use crate::error::Result;
use crate::ops::{Action, Call, Clipping, Op, Value};
use crate::pixels::gaussian::Kernel;
use crate::pixels::simd::vectorised;
use crate::pixels::{LUMA, Picture, Sample, Source, by_layout, luma, map_rows, read_padded};
use crate::values;

const SIGMA: f32 = 1.0;

pub const OP: Op = Op {
    name: "sharpen",
    aliases: &["unsharp"],
    summary: "Make edges crisper",
    details: "An unsharp mask on luma with a sigma of 1 pixel. 0.5 suits skin, 1 a picture that was just made \
              smaller; above 2, halos show. Sharpen last, at the final size.",
    keywords: "sharper, sharpness, crisp, soft, blurry, detail, focus",
    value: Value::Optional("AMOUNT"),
    range: "0 to 5, default 1",
    example: "",
    extremes: &["0.01", "5"],
    featured: true,
    clipping: Clipping::Gentler(|call, share| {
        Some(values::rounded(amount(call).ok()? * share, 2).to_string())
    }),
    // ImageMagick's `0x1` is a radius and a sigma, which is its way to say how much.
    usual: |text| values::number(text.strip_prefix("0x")?).map(|amount| amount.to_string()),
    parse,
    ..Op::BASE
};

fn amount(call: &Call) -> Result<f64> {
    call.number_or(1.0, &[], 0.0..=5.0)
}

fn parse(call: &Call) -> Result<Action> {
    let amount = amount(call)? as f32;
    Ok(if amount == 0.0 {
        Action::Nothing
    } else {
        Action::filter(move |source, _| Ok(sharpen(source.clone(), amount)))
    })
}

fn sharpen(source: Source, amount: f32) -> Source {
    let (shape, fixed, float) = (source.shape(), Kernel::new(SIGMA), Kernel::new(SIGMA));
    let radius = float.radius();
    map_rows(shape, source.reach() + radius, move |rows| {
        let mut strip = Picture::new(shape.sized(shape.width, rows.len() as u32));
        let padded = read_padded(source.as_ref(), rows, radius)?;
        if shape.deep || shape.alpha {
            by_layout!(shape, in_floats(&padded, &float, amount, &mut strip));
        } else {
            vectorised(
                #[inline(always)]
                || in_fixed_point(&padded, &fixed, amount, &mut strip),
            );
        }
        Ok(strip)
    })
}

/// Luma is held as a level times 128, in 16-bit lanes.
#[inline(always)]
fn in_fixed_point(padded: &Picture, kernel: &Kernel<u16>, amount: f32, strip: &mut Picture) {
    let (width, height, radius) = (strip.width() as usize, strip.height() as usize, kernel.radius() as usize);
    let (from, to) = (padded.pixels::<u8, 3>(), strip.pixels_mut::<u8, 3>());
    let weights = LUMA.map(|weight| (weight * 32_768.0).round() as u16);
    let part =
        |sample: u8, weight: u16| ((u32::from(u16::from(sample) << 8) * u32::from(weight)) >> 16) as u16;
    let mut lumas = vec![0; from.len()];
    for (luma, pixel) in lumas.iter_mut().zip(from) {
        *luma = part(pixel[0], weights[0])
            .wrapping_add(part(pixel[1], weights[1]))
            .wrapping_add(part(pixel[2], weights[2]));
    }
    let gain = (amount * 4096.0).round() as i16;
    kernel.blur(
        (width, height, 1),
        #[inline(always)]
        |y, x, lanes| lanes.copy_from_slice(&lumas[y * width + x..][..lanes.len()]),
        #[inline(always)]
        |y, blurred| {
            let (from, lumas) =
                (&from[(y + radius) * width..][..width], &lumas[(y + radius) * width..][..width]);
            for (((result, pixel), &luma), &soft) in
                to[y * width..].iter_mut().zip(from).zip(lumas).zip(blurred)
            {
                let eighths = ((i32::from(luma.wrapping_sub(soft) as i16) * i32::from(gain)) >> 16) as i16;
                let lift = eighths.wrapping_add(4) >> 3;
                let (up, down) = (lift.clamp(0, 255) as u8, lift.wrapping_neg().clamp(0, 255) as u8);
                for channel in 0..3 {
                    result[channel] = pixel[channel].saturating_add(up).saturating_sub(down);
                }
            }
        },
    );
}

/// Each neighbour counts as far as it is opaque, so that hidden colour makes no edge.
fn in_floats<T: Sample, const N: usize>(
    padded: &Picture,
    kernel: &Kernel<f32>,
    amount: f32,
    strip: &mut Picture,
) {
    let (width, height, radius) = (strip.width() as usize, strip.height() as usize, kernel.radius() as usize);
    let (from, to) = (padded.pixels::<T, N>(), strip.pixels_mut::<T, N>());
    let luma_of = |pixel: &[T; N]| luma(pixel[0].level(), pixel[1].level(), pixel[2].level());
    let load = |y: usize, x: usize, lanes: &mut [f32]| {
        for (lanes, pixel) in lanes.as_chunks_mut::<2>().0.iter_mut().zip(&from[y * width + x..]) {
            let alpha = if N == 4 { pixel[N - 1].unit() } else { 1.0 };
            *lanes = [luma_of(pixel) * alpha, alpha];
        }
    };
    kernel.blur((width, height, 2), load, |y, lanes| {
        let pixels = to[y * width..].iter_mut().zip(&from[(y + radius) * width..]);
        for ((result, pixel), &[sum, weight]) in pixels.zip(lanes.as_chunks::<2>().0) {
            let lift = if weight > 0.0 { (luma_of(pixel) - sum / weight) * amount } else { 0.0 };
            *result =
                std::array::from_fn(|c| if c < 3 { T::nearest(pixel[c].level() + lift) } else { pixel[c] });
        }
    });
}
