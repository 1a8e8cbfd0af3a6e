//! What a page's samples mean, and how they become RGB.

use super::compression::{OLD_JPEG, YCBCR};
use super::layout::Layout;
use crate::base::error::Result;
use crate::codecs::Format;
use crate::codecs::decoder::colour::{Colours, Model};
use crate::codecs::decoder::{Revision, damaged, samples, unsupported};
use crate::codecs::fields::Fields;
use crate::codecs::tags::{self, Tags};
use crate::pixels::{Picture, Sample, srgb_from_linear};

const REFERENCE_BLACK_WHITE: u16 = 532;

enum Kind {
    WhiteIsZero,
    BlackIsZero,
    Rgb,
    Palette(Vec<[f32; 3]>),
    Cmyk,
    /// With the levels of black and white, or of no and full chroma, if they are not the whole range.
    YCbCr(Option<[[f32; 2]; 3]>),
    /// `signed` tells CIE's encoding of a* and b* from ICC's.
    Lab {
        signed: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Alpha {
    None,
    Straight,
    Premultiplied,
}

pub struct Photometric {
    kind: Kind,
    alpha: Alpha,
}

impl Photometric {
    pub fn read(page: &Tags, layout: &Layout, revision: Revision) -> Result<Self> {
        let usual = if layout.samples >= 3 { 2 } else { u32::from(layout.bits > 1) };
        let kind = match page.number(tags::PHOTOMETRIC).unwrap_or(usual) {
            0 => Kind::WhiteIsZero,
            1 | 4 => Kind::BlackIsZero,
            2 | YCBCR if layout.samples < 3 => Kind::BlackIsZero,
            // Old-style JPEG holds YCbCr, whatever its writer declared.
            2 if page.number(tags::COMPRESSION) == Some(OLD_JPEG) => Kind::YCbCr(None),
            2 => Kind::Rgb,
            3 => Kind::Palette(palette(page)),
            5 => Kind::Cmyk,
            YCBCR if layout.compression.is_jpeg() => Kind::Rgb,
            YCBCR => Kind::YCbCr(
                reference_levels(page).filter(|_| revision >= Revision::Second && layout.bits == 8),
            ),
            code @ (8 | 9) => Kind::Lab { signed: code == 8 },
            other => return Err(unsupported(Format::Tiff, format!("colour model {other}"))),
        };
        let opaque = Self { kind, alpha: Alpha::None };
        if layout.samples < opaque.channels()
            || matches!(&opaque.kind, Kind::Palette(table) if table.is_empty())
        {
            return Err(damaged(Format::Tiff, "it lacks the channels or the palette that its colours need"));
        }
        let alpha = match page.number(tags::EXTRA_SAMPLES) {
            _ if layout.samples == opaque.channels() => Alpha::None,
            // An unspecified channel is a saved selection, or a scanner's infrared.
            Some(0) => Alpha::None,
            Some(1) => Alpha::Premultiplied,
            _ => Alpha::Straight,
        };
        Ok(Self { alpha, ..opaque })
    }

    pub fn has_alpha(&self) -> bool {
        self.alpha != Alpha::None
    }

    /// How many of each pixel's samples are used.
    pub fn channels(&self) -> usize {
        let colour = match self.kind {
            Kind::WhiteIsZero | Kind::BlackIsZero | Kind::Palette(_) => 1,
            Kind::Rgb | Kind::YCbCr(_) | Kind::Lab { .. } => 3,
            Kind::Cmyk => 4,
        };
        colour + usize::from(self.has_alpha())
    }

    pub fn is_indexed(&self) -> bool {
        matches!(self.kind, Kind::Palette(_))
    }

    pub fn colours(&self, page: Tags, revision: Revision) -> Colours {
        let icc = page.bytes(tags::PROFILE);
        match self.kind {
            Kind::WhiteIsZero | Kind::BlackIsZero => Colours::new(icc, Model::Grey),
            Kind::Cmyk => Colours::new(icc, Model::Cmyk),
            Kind::Lab { .. } => Colours::new(None, Model::Rgb).converted_from("Lab"),
            _ => Colours::with_exif(icc, (revision >= Revision::Second).then_some(page), Model::Rgb),
        }
    }

    /// `rows` rows of the page, from [`Self::channels`] samples a pixel.
    pub fn picture<T: Sample>(
        &self,
        layout: &Layout,
        rows: u32,
        mut values: Vec<T>,
        colours: &Colours,
    ) -> Picture {
        let mut channels = self.channels();
        let pixels = values.chunks_mut(channels);
        match &self.kind {
            Kind::BlackIsZero | Kind::Rgb => {}
            Kind::WhiteIsZero => pixels.for_each(|pixel| samples::invert(&mut pixel[0])),
            Kind::YCbCr(levels) => pixels.for_each(|pixel| from_ycbcr(pixel, *levels)),
            Kind::Lab { signed } => pixels.for_each(|pixel| from_lab(pixel, *signed)),
            Kind::Palette(table) => {
                let last = 2.0_f32.powi(layout.bits as i32) - 1.0;
                let colour =
                    |index: T| table.get((index.unit() * last).round() as usize).unwrap_or(&[0.0; 3]);
                values = pixels
                    .flat_map(|pixel| {
                        colour(pixel[0]).map(T::from_unit).into_iter().chain(pixel.get(1).copied())
                    })
                    .collect();
                channels += 2;
            }
            Kind::Cmyk => {
                if self.alpha == Alpha::Premultiplied {
                    pixels.for_each(samples::straighten);
                }
                return samples::from_inks(layout.width, rows, channels, &values, colours);
            }
        }
        let mut picture = samples::picture(layout.width, rows, channels, values);
        if self.alpha == Alpha::Premultiplied {
            samples::unpremultiply(&mut picture);
        }
        picture
    }
}

/// The tag holds all the reds, then the greens, then the blues; at 8 bits in some old files.
fn palette(page: &Tags) -> Vec<[f32; 3]> {
    let values: Vec<u64> = page.numbers(tags::PALETTE).take(3 << 16).collect();
    let count = values.len() / 3;
    let full = if values.iter().all(|&value| value < 256) { 255.0 } else { 65_535.0 };
    (0..count).map(|index| [0, 1, 2].map(|c| values[c * count + index] as f32 / full)).collect()
}

/// The levels, if they are those of video or near them. Writers also put nonsense in this tag.
fn reference_levels(page: &Tags) -> Option<[[f32; 2]; 3]> {
    const RATIONALS_BYTES: usize = 6 * 8;
    let mut fields = Fields::new(page.bytes(REFERENCE_BLACK_WHITE)?, page.big_endian);
    // Early files hold whole numbers.
    let values: Vec<f32> = match fields.rest.len() {
        RATIONALS_BYTES => std::iter::from_fn(|| Some(fields.u32()? as f32 / fields.u32()? as f32)).collect(),
        _ => page.numbers(REFERENCE_BLACK_WHITE).take(6).map(|value| value as f32).collect(),
    };
    let levels @ [[black, white], blue, red] = <[[f32; 2]; 3]>::try_from(values.as_chunks().0).ok()?;
    let is_chroma = |[none, full]: [f32; 2]| none == 128.0 && (192.0..=255.0).contains(&full);
    let is_narrow = (1.0..64.0).contains(&black) && (192.0..=255.0).contains(&white);
    (is_narrow && is_chroma(blue) && is_chroma(red)).then_some(levels)
}

/// ITU-R BT.601, as in JPEG.
fn from_ycbcr<T: Sample>(pixel: &mut [T], levels: Option<[[f32; 2]; 3]>) {
    const SPANS: [f32; 3] = [255.0, 127.0, 127.0];
    let middle = (T::FULL + 1.0) / 2.0;
    let [luma, blue, red] = match levels {
        Some(levels) => {
            [0, 1, 2].map(|c| (pixel[c].level() - levels[c][0]) * SPANS[c] / (levels[c][1] - levels[c][0]))
        }
        None => [pixel[0].level(), pixel[1].level() - middle, pixel[2].level() - middle],
    };
    let rgb = [luma + 1.402 * red, luma - 0.344_136 * blue - 0.714_136 * red, luma + 1.772 * blue];
    pixel[..3].copy_from_slice(&rgb.map(T::nearest));
}

/// From L*a*b* under D50, as Photoshop writes it.
fn from_lab<T: Sample>(pixel: &mut [T], signed: bool) {
    const WHITE: [f32; 3] = [0.9642, 1.0, 0.8249];
    const TO_SRGB: [[f32; 3]; 3] =
        [[3.1339, -1.6169, -0.4906], [-0.9788, 1.9161, 0.0335], [0.0719, -0.2290, 1.4052]];
    let [a, b] = [pixel[1], pixel[2]].map(|sample| {
        let value = sample.level() * 256.0 / (T::FULL + 1.0);
        (if signed { (value + 128.0) % 256.0 } else { value }) - 128.0
    });
    let y = (pixel[0].unit() * 100.0 + 16.0) / 116.0;
    let light = [y + a / 500.0, y, y - b / 200.0]
        .map(|f| if f > 6.0 / 29.0 { f.powi(3) } else { (f - 4.0 / 29.0) / 7.787 });
    let rgb = TO_SRGB.map(|row| (0..3).map(|c| row[c] * light[c] * WHITE[c]).sum::<f32>());
    pixel[..3].copy_from_slice(&rgb.map(|light| T::from_unit(srgb_from_linear(light.max(0.0)))));
}
