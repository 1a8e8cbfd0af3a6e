//! What a picture's encoded values mean: sRGB, or an RGB matrix profile such as Display P3.

use std::sync::{Arc, OnceLock};

use moxcms::{ColorProfile, DataColorSpace, ProfileText, ToneCurveEvaluator, ToneReprCurve};

use super::{Colour, Picture, Sample, Source, by_layout, map_rows, srgb_from_linear, srgb_to_linear};

type Matrix = [[f32; 3]; 3];
type Curve = Box<dyn ToneCurveEvaluator + Send + Sync>;

const IDENTITY: Matrix = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];

/// A colour space. The default is sRGB with no profile. Clones are cheap.
#[derive(Clone, Default)]
pub struct Space {
    profile: Option<Arc<Profile>>,
    has_headroom: bool,
}

struct Profile {
    icc: Vec<u8>,
    name: String,
    /// Absent when the profile is one of the many that describe sRGB.
    shaper: Option<Shaper>,
}

struct Shaper {
    to_linear: [Curve; 3],
    from_linear: [Inverse; 3],
    to_srgb: Matrix,
    from_srgb: Matrix,
    /// To sRGB, for eight bits and for sixteen. Strips are converted one by one, so the tables are kept.
    display: [OnceLock<Conversion>; 2],
}

/// A curve from light to encoded values. Inverting a table takes milliseconds, so it waits for a use.
struct Inverse {
    forward: ToneReprCurve,
    curve: OnceLock<Option<Curve>>,
}

impl Inverse {
    /// None for a formula that has no inverse. A table always has one.
    fn of(forward: &ToneReprCurve) -> Option<Self> {
        let inverse = Self { forward: forward.clone(), curve: OnceLock::new() };
        (matches!(forward, ToneReprCurve::Lut(_)) || inverse.curve().is_some()).then_some(inverse)
    }

    fn curve(&self) -> Option<&Curve> {
        self.curve.get_or_init(|| self.forward.make_gamma_evaluator().ok()).as_ref()
    }
}

impl Space {
    pub const SRGB: Self = Self { profile: None, has_headroom: false };
    /// sRGB, as developed from a camera's raw file.
    pub const DEVELOPED: Self = Self { profile: None, has_headroom: true };

    /// The space of an RGB matrix profile; none for any other kind, or a damaged one.
    pub fn from_icc(icc: &[u8]) -> Option<Self> {
        let profile = ColorProfile::new_from_slice(icc).ok()?;
        if profile.color_space != DataColorSpace::Rgb || !profile.is_matrix_shaper() {
            return None;
        }
        let srgb = ColorProfile::new_srgb();
        let curves = [profile.red_trc.as_ref()?, profile.green_trc.as_ref()?, profile.blue_trc.as_ref()?];
        let [red, green, blue] = curves.map(|curve| curve.make_linear_evaluator().ok());
        let to_linear = [red?, green?, blue?];
        let [red, green, blue] = curves.map(Inverse::of);
        let shaper = Shaper {
            to_linear,
            from_linear: [red?, green?, blue?],
            to_srgb: matrix_between(&profile, &srgb)?,
            from_srgb: matrix_between(&srgb, &profile)?,
            display: Default::default(),
        };
        let shaper = Some(shaper).filter(|shaper| !shaper.is_srgb());
        let profile = Profile { icc: icc.to_vec(), name: Self::name_of(&profile), shaper };
        Some(Self { profile: Some(Arc::new(profile)), has_headroom: false })
    }

    /// The description that a profile gives of itself.
    pub fn name_of(profile: &ColorProfile) -> String {
        let name = match &profile.description {
            Some(ProfileText::PlainString(text)) => text.as_str(),
            Some(ProfileText::Description(text)) => &text.ascii_string,
            Some(ProfileText::Localizable(texts)) => texts.first().map_or("", |text| &text.value),
            None => "",
        };
        let name: String = name.trim_matches(['\0', ' ']).chars().take(80).collect();
        if name.is_empty() { "an unnamed profile".into() } else { name }
    }

    /// The profile to embed in a file, if the picture came with one.
    pub fn icc(&self) -> Option<&[u8]> {
        self.profile.as_ref().map(|profile| profile.icc.as_slice())
    }

    pub fn name(&self) -> &str {
        self.profile.as_ref().map_or("sRGB", |profile| &profile.name)
    }

    /// Whether values can be shown as they are.
    pub fn is_srgb(&self) -> bool {
        self.shaper().is_none()
    }

    /// Whether the lightest values hold, compressed, light that a camera's JPEG would have clipped.
    pub fn has_headroom(&self) -> bool {
        self.has_headroom
    }

    fn shaper(&self) -> Option<&Shaper> {
        self.profile.as_ref()?.shaper.as_ref()
    }

    /// An encoded value of one channel as linear light. Values outside 0 to 1 carry on smoothly.
    pub fn decode_light(&self, channel: usize, value: f32) -> f32 {
        extended(value, 2.2, |v| match self.shaper() {
            Some(shaper) if v <= 1.0 => Some(shaper.to_linear[channel].evaluate_value(v)),
            Some(_) => None,
            None => Some(srgb_to_linear(v)),
        })
    }

    /// The inverse of [`Self::decode_light`].
    pub fn encode_light(&self, channel: usize, light: f32) -> f32 {
        extended(light, 1.0 / 2.2, |v| match self.shaper() {
            Some(shaper) if v <= 1.0 => Some(shaper.from_linear[channel].curve()?.evaluate_value(v)),
            Some(_) => None,
            None => Some(srgb_from_linear(v)),
        })
    }

    /// The matrix from linear light in this space to linear sRGB.
    pub fn matrix_to_srgb(&self) -> Matrix {
        self.shaper().map_or(IDENTITY, |shaper| shaper.to_srgb)
    }

    /// The matrix from linear sRGB to linear light in this space.
    pub fn matrix_from_srgb(&self) -> Matrix {
        self.shaper().map_or(IDENTITY, |shaper| shaper.from_srgb)
    }

    /// The pixel values, in this space, of a typed colour.
    pub fn encode(&self, colour: Colour) -> [f32; 4] {
        let [red, green, blue, alpha] = colour.0;
        let Some(shaper) = self.shaper() else { return colour.0 };
        let light = multiply(&shaper.from_srgb, [red, green, blue].map(srgb_to_linear));
        let [red, green, blue] = std::array::from_fn(|c| self.encode_light(c, light[c].clamp(0.0, 1.0)));
        [red, green, blue, alpha]
    }

    /// Converts a picture in this space to sRGB, clipping colours that sRGB lacks.
    pub fn convert_to_srgb(&self, picture: &mut Picture) {
        self.convert(picture, &Self::SRGB);
    }

    /// Converts a picture in this space to `target`.
    pub fn convert(&self, picture: &mut Picture, target: &Self) {
        if self.icc() == target.icc() || (self.is_srgb() && target.is_srgb()) {
            return;
        }
        let is_16_bit = picture.shape().is_16_bit;
        match self.shaper() {
            Some(shaper) if target.is_srgb() => {
                shaper.display[usize::from(is_16_bit)]
                    .get_or_init(|| Conversion::new(self, &Self::SRGB, is_16_bit))
                    .apply(picture);
            }
            _ => Conversion::new(self, target, is_16_bit).apply(picture),
        }
    }

    /// `source`, which is in this space, as a stream in sRGB.
    pub fn srgb_source(&self, source: &Source) -> Source {
        if self.is_srgb() {
            return source.clone();
        }
        let space = self.clone();
        let source = source.clone();
        map_rows(source.shape(), source.reach(), move |rows| {
            let mut strip = source.read(rows)?;
            space.convert_to_srgb(&mut strip);
            Ok(strip)
        })
    }
}

/// `curve` mirrored below zero, and a plain power wherever it has no answer.
fn extended(value: f32, power: f32, curve: impl Fn(f32) -> Option<f32>) -> f32 {
    // A profile's curves are evaluated by approximations that lift black a little.
    if value == 0.0 {
        return 0.0;
    }
    curve(value.abs()).unwrap_or_else(|| value.abs().powf(power)).copysign(value)
}

fn matrix_between(from: &ColorProfile, to: &ColorProfile) -> Option<Matrix> {
    let matrix = from.transform_matrix(to).v.map(|row| row.map(|value| value as f32));
    matrix.as_flattened().iter().all(|value| value.is_finite()).then_some(matrix)
}

#[inline(always)]
fn multiply(matrix: &Matrix, [red, green, blue]: [f32; 3]) -> [f32; 3] {
    let row = |[r, g, b]: [f32; 3]| r * red + g * green + b * blue;
    [row(matrix[0]), row(matrix[1]), row(matrix[2])]
}

impl Shaper {
    /// Whether converting to sRGB would change nothing that eight bits can show.
    fn is_srgb(&self) -> bool {
        let mut cells = self.to_srgb.as_flattened().iter().zip(IDENTITY.as_flattened());
        let same_curve = |curve: &Curve| {
            let level = |value: f32| (srgb_from_linear(curve.evaluate_value(value)) - value).abs() * 255.0;
            (0..=32).all(|step| level(step as f32 / 32.0) < 0.5)
        };
        cells.all(|(a, b)| (a - b).abs() < 0.003) && self.to_linear.iter().all(same_curve)
    }
}

/// Tables that take samples of one depth from one space to another.
struct Conversion {
    linear: [Vec<f32>; 3],
    matrix: Matrix,
    /// Indexed by the square root of light, which spaces the entries evenly to the eye.
    encoded: [Vec<u16>; 3],
}

impl Conversion {
    fn new(from: &Space, to: &Space, is_16_bit: bool) -> Self {
        let (full, steps) = if is_16_bit { (65_535, 65_535) } else { (255, 2047) };
        let linear = |c| (0..=full).map(|v| from.decode_light(c, v as f32 / full as f32)).collect();
        let encoded = |c| {
            let light = (0..=steps).map(|step| (step as f32 / steps as f32).powi(2));
            light.map(|light| u16::nearest(to.encode_light(c, light).min(1.0) * full as f32)).collect()
        };
        let (first, second) = (from.matrix_to_srgb(), to.matrix_from_srgb());
        let matrix = second.map(|row| std::array::from_fn(|x| (0..3).map(|k| row[k] * first[k][x]).sum()));
        Self { linear: std::array::from_fn(linear), matrix, encoded: std::array::from_fn(encoded) }
    }

    fn apply(&self, picture: &mut Picture) {
        by_layout!(picture.shape(), self.convert(picture));
    }

    fn convert<T: Sample, const N: usize>(&self, picture: &mut Picture) {
        let steps = (self.encoded[0].len() - 1) as f32;
        for pixel in picture.pixels_mut::<T, N>() {
            let light = |c: usize| self.linear[c][pixel[c].index()];
            let light = multiply(&self.matrix, [light(0), light(1), light(2)]);
            for c in 0..3 {
                let index = u16::nearest(light[c].clamp(0.0, 1.0).sqrt() * steps);
                pixel[c] = T::from_level(self.encoded[c][usize::from(index)]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pixels::Shape;

    fn space(profile: ColorProfile) -> Space {
        Space::from_icc(&profile.encode().unwrap()).unwrap()
    }

    #[test]
    fn an_srgb_profile_is_kept_but_needs_no_conversion() {
        let space = space(ColorProfile::new_srgb());
        assert!(space.is_srgb() && space.icc().is_some());
    }

    #[test]
    fn display_p3_converts_to_known_srgb_values() {
        let mut picture = Picture::from_samples(Shape::rgb8(1, 1), vec![201_u8, 80, 61]);
        space(ColorProfile::new_display_p3()).convert_to_srgb(&mut picture);
        for (got, wanted) in picture.bytes().iter().zip([217, 69, 51]) {
            assert!(got.abs_diff(wanted) <= 1, "{:?}", picture.bytes());
        }
    }

    #[test]
    fn a_tabulated_curve_is_inverted_only_when_it_is_needed() {
        let table = (0..1024).map(|step| ((step as f32 / 1023.0).powf(1.8) * 65_535.0) as u16).collect();
        let mut profile = ColorProfile::new_adobe_rgb();
        let curve = Some(ToneReprCurve::Lut(table));
        (profile.red_trc, profile.green_trc, profile.blue_trc) = (curve.clone(), curve.clone(), curve);
        let space = space(profile);
        assert!(space.shaper().unwrap().from_linear[0].curve.get().is_none());
        assert!((space.encode_light(0, 0.5_f32.powf(1.8)) - 0.5).abs() < 0.002);
    }

    #[test]
    fn light_round_trips_beyond_the_range() {
        for space in
            [Space::SRGB, space(ColorProfile::new_display_p3()), space(ColorProfile::new_adobe_rgb())]
        {
            for value in [-0.3, 0.0, 0.004, 0.5, 1.0, 2.5] {
                let back = space.encode_light(0, space.decode_light(0, value));
                assert!((back - value).abs() < 5e-4, "{}: {value} became {back}", space.name());
            }
        }
    }
}
