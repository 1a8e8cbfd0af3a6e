//! A video codec's planes of luma and chroma, and their conversion to RGB (ITU-T H.273).

use crate::base::error::Result;
use crate::codecs::Format;
use crate::codecs::decoder::damaged;
use crate::codecs::fields::Fields;
use crate::pixels::{Picture, Sample, Shape};

/// How coded values are to be read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Signal {
    pub primaries: u16,
    pub transfer: u16,
    pub matrix: u16,
    pub full_range: bool,
}

/// What ISO/IEC 23000-22 assumes of a file that does not say: sRGB, coded as JPEG codes it.
impl Default for Signal {
    fn default() -> Self {
        Self { primaries: 1, transfer: 13, matrix: 6, full_range: true }
    }
}

impl Signal {
    pub fn from_nclx(data: &[u8]) -> Option<Self> {
        let mut fields = Fields::big(data);
        let primaries = fields.u16()?;
        let transfer = fields.u16()?;
        let matrix = fields.u16()?;
        Some(Self { primaries, transfer, matrix, full_range: fields.u8()? >= 0x80 })
    }

    /// How much of the two chroma values goes into red, green and blue.
    fn weights(self) -> [[f32; 2]; 3] {
        const YCGCO: u16 = 8;
        let (red, blue) = match self.matrix {
            YCGCO => return [[-1.0, 1.0], [1.0, 0.0], [-1.0, -1.0]],
            1 => (0.2126, 0.0722),
            4 => (0.30, 0.11),
            7 => (0.212, 0.087),
            9 | 10 => (0.2627, 0.0593),
            _ => (0.299, 0.114),
        };
        let to_red = 2.0 * (1.0 - red);
        let to_blue = 2.0 * (1.0 - blue);
        let green = 1.0 - red - blue;
        [[0.0, to_red], [-blue * to_blue / green, -red * to_red / green], [to_blue, 0.0]]
    }
}

pub struct SamplePlane {
    pub values: Vec<u16>,
    pub stride: usize,
}

pub struct Planes {
    pub width: u32,
    pub height: u32,
    pub bits: u32,
    pub luma: SamplePlane,
    /// None in a grey picture.
    pub chroma: Option<[SamplePlane; 2]>,
    /// Whether chroma is halved across, and down.
    pub halved: [bool; 2],
}

impl Planes {
    /// The top left `width` by `height`, at 16 bits if more than 8 were coded.
    pub fn picture(&self, format: Format, signal: Signal, width: u32, height: u32) -> Result<Picture> {
        if self.width < width || self.height < height {
            return Err(damaged(format, "its picture is smaller than it says"));
        }
        let shape = Shape { width, height, alpha: false, is_16_bit: self.bits > 8 };
        let convert = if shape.is_16_bit { Self::convert::<u16> } else { Self::convert::<u8> };
        Picture::from_strips(shape, 64, |rows, target| {
            rows.zip(target.chunks_mut(shape.row_bytes()))
                .for_each(|(y, row)| convert(self, signal, y as usize, row));
            Ok(())
        })
    }

    fn convert<T: Sample>(&self, signal: Signal, y: usize, row: &mut [u8]) {
        let pixels = bytemuck::cast_slice_mut::<u8, T>(row).as_chunks_mut::<3>().0;
        let step = 2.0_f32.powi(self.bits as i32 - 8);
        let top = 2.0_f32.powi(self.bits as i32) - 1.0;
        let (black, luma_span, chroma_span) =
            if signal.full_range { (0.0, top, top) } else { (16.0 * step, 219.0 * step, 224.0 * step) };
        let luma_gain = T::FULL / luma_span;
        let chroma_gain = T::FULL / chroma_span;
        let middle = 128.0 * step;
        let level = |value: f32| (value - black) * luma_gain;
        let luma = self.luma.values[y * self.luma.stride..].iter().map(|&value| level(value.into()));
        let Some([first, second]) =
            self.chroma.as_ref().map(|both| both.each_ref().map(|plane| self.chroma_row(plane, y)))
        else {
            return pixels.iter_mut().zip(luma).for_each(|(pixel, grey)| *pixel = [T::nearest(grey); 3]);
        };
        let values = pixels.iter_mut().zip(luma).zip(first.into_iter().zip(second));
        if signal.matrix == 0 {
            return values.for_each(|((pixel, green), (blue, red))| {
                *pixel = [level(red), green, level(blue)].map(T::nearest)
            });
        }
        let weights = signal.weights().map(|pair| pair.map(|weight| weight * chroma_gain));
        for ((pixel, luma), (first, second)) in values {
            let channel = |[a, b]: [f32; 2]| T::nearest(luma + a * (first - middle) + b * (second - middle));
            *pixel = [channel(weights[0]), channel(weights[1]), channel(weights[2])];
        }
    }

    /// Row `y` of a chroma plane at full resolution, interpolated between the nearest samples.
    fn chroma_row(&self, plane: &SamplePlane, y: usize) -> Vec<f32> {
        let [across, down] = self.halved;
        let width = (self.width as usize).div_ceil(1 + usize::from(across));
        let line = |y: usize| &plane.values[y * plane.stride..][..width];
        let (near, far) = match y / 2 {
            _ if !down => (y, y),
            near if y.is_multiple_of(2) => (near, near.saturating_sub(1)),
            near => (near, (near + 1).min((self.height as usize - 1) / 2)),
        };
        let mix = |near: f32, far: f32| 0.75 * near + 0.25 * far;
        let row: Vec<f32> =
            line(near).iter().zip(line(far)).map(|(&near, &far)| mix(near.into(), far.into())).collect();
        if !across {
            return row;
        }
        let padded = [&row[..1], &row, &row[width - 1..]].concat();
        padded
            .windows(3)
            .map(|three| [mix(three[1], three[0]), mix(three[1], three[2])])
            .collect::<Vec<_>>()
            .into_flattened()
    }
}
