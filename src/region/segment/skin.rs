//! `skin`: the colours of the faces in the picture or, without a face, the colours that skin usually has.

use super::cut::{self, Cutter, Smoothness, Specks};
use crate::base::error::Result;
use crate::external::models::{Grid, Saliency, ramp};
use crate::pixels::{Mask, Rect, Rows, luma, resample};

const SMOOTHNESS: Smoothness = Smoothness { cost: 4.0, sensitivity: 1.0 };
/// How far one person's skin strays from the middle of the face, along each axis of [`Tone::chroma`].
const SPREAD: [f32; 2] = [0.14, 0.09];
/// The largest faces stand for the rest.
const MAX_FACES: usize = 12;

#[derive(Clone, Copy)]
struct Tone {
    /// The logarithms of red over green and of green over blue, which shading hardly changes.
    chroma: [f32; 2],
    light: f32,
}

impl Tone {
    fn of([red, green, blue]: [f32; 3]) -> Self {
        let ratio = |upper: f32, lower: f32| ((upper + 0.03) / (lower + 0.03)).ln();
        Self { chroma: [ratio(red, green), ratio(green, blue)], light: luma(red, green, blue) }
    }

    fn colourfulness(self) -> f32 {
        self.chroma[0].hypot(self.chroma[1])
    }

    /// The median of the cheeks and the nose of the face in `columns` and `rows`, which are not empty.
    fn of_face(colours: &Grid<3>, [columns, rows]: [std::ops::RangeInclusive<usize>; 2]) -> Self {
        let tones: Vec<Self> =
            rows.flat_map(|y| columns.clone().map(move |x| Self::of(colours.at(x, y)))).collect();
        let median = |measure: fn(&Self) -> f32| {
            let mut values: Vec<f32> = tones.iter().map(measure).collect();
            values.sort_unstable_by(f32::total_cmp);
            values[values.len() / 2]
        };
        Self {
            chroma: [median(|tone| tone.chroma[0]), median(|tone| tone.chroma[1])],
            light: median(|tone| tone.light),
        }
    }

    /// The log odds that this is the skin of someone with that `face`.
    fn odds(self, face: Self) -> f32 {
        // Shadows on skin are more saturated than the rest, and highlights less.
        let gain = ((face.light + 0.05) / (self.light + 0.05)).sqrt().clamp(0.6, 1.5);
        let square = |axis: usize| ((self.chroma[axis] - gain * face.chroma[axis]) / SPREAD[axis]).powi(2);
        let too_dark = ramp(self.light / face.light.max(0.05), 0.45, 0.15);
        let too_grey = ramp(self.colourfulness() / face.colourfulness(), 0.5, 0.2);
        3.0 - (square(0) + square(1)) - 6.0 * too_dark - 4.0 * too_grey
    }
}

/// The log odds that a colour is anyone's skin in ordinary light: between red and yellow, and neither grey nor pure.
fn usual_odds([red, green, blue]: [f32; 3]) -> f32 {
    let range = (red - green.min(blue)).max(1e-3);
    let hue = 60.0 * (green - blue) / range;
    let saturation = range / red.max(1e-3);
    let fits = [
        ramp(hue, -4.0, 8.0),
        ramp(hue, 48.0, 36.0),
        ramp(saturation, 0.08, 0.2),
        ramp(saturation, 0.85, 0.72),
        ramp(red, 0.1, 0.25),
    ];
    6.0 * fits.into_iter().fold(1.0, f32::min) - 3.0
}

/// `picture` is in sRGB, and `faces` are those in it, the largest first. With a `model`, wood and sand behind the
/// people are left out.
pub fn skin(picture: &dyn Rows, faces: &[Rect], model: Option<&Saliency>) -> Result<Mask> {
    let small = resample::shrink_to(picture, 640)?;
    let cutter = Cutter::new(&small, &SMOOTHNESS)?;
    let colours = &cutter.colours;
    let shape = picture.shape();
    let within = |start: u32, length: u32, shares: [f64; 2], scale: f64, cells: usize| {
        let [first, last] = shares
            .map(|share| (((f64::from(start) + f64::from(length) * share) * scale) as usize).min(cells - 1));
        first..=last
    };
    let scale = colours.width.max(colours.height) as f64 / f64::from(shape.long_side());
    let middle = |face: &Rect| {
        [
            within(face.x, face.width, [0.2, 0.8], scale, colours.width),
            within(face.y, face.height, [0.45, 0.68], scale, colours.height),
        ]
    };
    let faces = &faces[..faces.len().min(MAX_FACES)];
    // A face in a black-and-white picture says nothing of the colour of skin.
    let tones = faces.iter().map(|face| Tone::of_face(colours, middle(face)));
    let tones: Vec<Tone> = tones.filter(|tone| tone.colourfulness() > 0.04).collect();
    let subject = model.filter(|_| !tones.is_empty()).map(|model| model.matte(&small)).transpose()?;
    let people = subject.map(|matte| matte.stretched(colours.width, colours.height)).filter(|matte| {
        faces.iter().map(middle).all(|[columns, rows]| matte.at(*columns.start(), *rows.start())[0] > 0.5)
    });
    let odds = colours.map(|colour, x, y| {
        let like_a_face = tones.iter().map(|&face| Tone::of(colour).odds(face)).reduce(f32::max);
        let behind = people.as_ref().map_or(0.0, |matte| ramp(matte.at(x, y)[0], 0.3, 0.05));
        [like_a_face.unwrap_or_else(|| usual_odds(colour)).max(-4.0) - 5.0 * behind]
    });
    cut::at_full_size(&cutter.cut(&odds), picture, Specks::Drop)
}
