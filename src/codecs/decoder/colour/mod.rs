//! Decides what a file's colour description means for its pixels.
//!
//! An RGB matrix profile stays with the picture. Anything else is converted to sRGB, with a note.

mod code_points;
mod profiles;
mod scale;
mod tables;

use std::sync::Arc;

use moxcms::{ColorProfile, DataColorSpace};
use rayon::prelude::*;
use tables::{Lookup, Tone};

use crate::base::code::NoticeCode;
use crate::base::notice::Notice;
use crate::codecs::PngColour;
use crate::codecs::tags::{self, Tags};
use crate::pixels::{Picture, Sample, Space, by_layout};

use code_points::Hdr;

/// Pixels converted at a time: few enough to stay in the cache.
const BATCH: usize = 16_384;

/// What a file's samples stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    Rgb,
    Grey,
    Cmyk,
}

enum Conversion {
    Tone(Tone),
    Lookup(Box<Lookup>),
    Hdr(Hdr),
}

/// Cheap to make and to clone: tables are built on first use.
#[derive(Clone)]
pub struct Colours {
    pub model: Model,
    /// The space that the pixels are in once converted.
    pub space: Space,
    pub notice: Option<Notice>,
    /// The chunks that `space` was made from, if it was.
    pub png_colour: Option<PngColour>,
    /// Black and white are stored at video's levels.
    pub narrow_range: bool,
    conversion: Option<Arc<Conversion>>,
}

impl Colours {
    pub fn new(icc: Option<&[u8]>, model: Model) -> Self {
        let plain = Self {
            model,
            space: Space::SRGB,
            notice: None,
            png_colour: None,
            narrow_range: false,
            conversion: None,
        };
        let Some(icc) = icc.filter(|icc| !icc.is_empty()) else {
            let message = "Converted from CMYK to sRGB. The file has no profile, so colours are approximate.";
            return Self { notice: (model == Model::Cmyk).then(|| converted(message)), ..plain };
        };
        match (model, Space::from_icc(icc)) {
            (Model::Rgb, Some(space)) => return Self { space, ..plain },
            (Model::Grey, Some(space)) if space.is_srgb() => return plain,
            _ => {}
        }
        let Ok(profile) = ColorProfile::new_from_slice(icc) else { return plain.ignoring("is damaged") };
        let name = Space::name_of(&profile);
        let (kind, conversion) = match (model, profile.color_space) {
            (Model::Grey, DataColorSpace::Gray | DataColorSpace::Rgb) => {
                ("grey", Tone::new(&profile).map(Conversion::Tone))
            }
            (Model::Rgb, DataColorSpace::Rgb) => ("RGB", Lookup::new(profile).map(Conversion::Lookup)),
            (Model::Cmyk, DataColorSpace::Cmyk) => ("CMYK", Lookup::new(profile).map(Conversion::Lookup)),
            _ => return plain.ignoring("is for another kind of picture"),
        };
        match conversion {
            Some(conversion) => plain.converting(conversion, &format!("{kind} ({name})")),
            None => plain.ignoring("is incomplete"),
        }
    }

    /// From a profile, or the code points of ITU-T H.273 that `nclx` boxes and `cICP` chunks hold.
    /// A profile outranks them, except that it cannot describe HDR.
    pub fn with_code_points(icc: Option<&[u8]>, primaries: u16, transfer: u16, model: Model) -> Self {
        match (Hdr::new(primaries, transfer), icc) {
            (Some(hdr), _) => Self::new(None, model).converting(Conversion::Hdr(hdr), "HDR"),
            (None, Some(_)) => Self::new(icc, model),
            (None, None) => Self::new(code_points::profile(primaries, transfer).as_deref(), model),
        }
    }

    /// From a PNG's `gAMA` and `cHRM` chunks. Most files that have them only mean sRGB by them.
    pub fn from_png_chunks(chunks: PngColour, model: Model) -> Self {
        let chromaticities = chunks.chromaticities.filter(|_| model == Model::Rgb);
        let chunks = PngColour { chromaticities, ..chunks };
        let plain = Self::new(None, model);
        match profiles::of_png(chunks).and_then(|icc| Space::from_icc(&icc)) {
            Some(space) if !space.is_srgb() => Self { space, png_colour: Some(chunks), ..plain },
            _ => plain,
        }
    }

    /// From a profile, or else from the EXIF under `main`: a camera set to Adobe RGB embeds none.
    pub fn with_exif(icc: Option<&[u8]>, main: Option<Tags>, model: Model) -> Self {
        if icc.is_some() || model != Model::Rgb || main.and_then(names_adobe_rgb) != Some(true) {
            return Self::new(icc, model);
        }
        let message = "The file has no profile, and is read as Adobe RGB because its EXIF says so.";
        let notice = Some(Notice::note(NoticeCode::ProfileAssumed, message));
        Self { notice, ..Self::new(profiles::adobe_rgb().as_deref(), model) }
    }

    fn converting(self, conversion: Conversion, from: &str) -> Self {
        Self { conversion: Some(Arc::new(conversion)), ..self.converted_from(from) }
    }

    /// With the note that the pixels were in `from` and are now sRGB.
    pub fn converted_from(self, from: &str) -> Self {
        Self { notice: Some(converted(&format!("Converted from {from} to sRGB."))), ..self }
    }

    fn ignoring(self, why: &str) -> Self {
        let message = format!("The colour profile {why} and was ignored, so colours may be off.");
        Self { notice: Some(Notice::warning(NoticeCode::ProfileIgnored, message)), ..self }
    }

    /// Whether [`Self::apply`] converts to another space.
    pub fn converts(&self) -> bool {
        self.conversion.is_some() && self.model != Model::Cmyk
    }

    /// Converts RGB pixels, or grey ones held as RGB, to [`Self::space`].
    pub fn apply(&self, picture: &mut Picture) {
        if self.narrow_range {
            by_layout!(picture.shape(), expand_range(picture));
        }
        if let Some(conversion) = self.conversion.as_deref().filter(|_| self.converts()) {
            by_layout!(picture.shape(), conversion.apply(picture));
        }
    }

    /// Converts interleaved inks, where 0 is bare paper, to sRGB.
    pub fn separate<T: Sample>(&self, cmyk: &[T], rgb: &mut [T]) {
        let cmyk = cmyk.as_chunks::<4>().0;
        let rgb = rgb.as_chunks_mut::<3>().0;
        for (cmyk, rgb) in cmyk.chunks(BATCH).zip(rgb.chunks_mut(BATCH)) {
            if let Some(Conversion::Lookup(lookup)) = self.conversion.as_deref()
                && let Some(colours) = lookup.convert(cmyk)
            {
                rgb.iter_mut().zip(colours).for_each(|(pixel, colour)| *pixel = colour);
                continue;
            }
            for (pixel, &[cyan, magenta, yellow, black]) in rgb.iter_mut().zip(cmyk) {
                let paper = 1.0 - black.unit();
                *pixel = [cyan, magenta, yellow].map(|ink| T::from_unit((1.0 - ink.unit()) * paper));
            }
        }
    }
}

/// DCF's mark is the interoperability index `R03`. Some cameras write the colour space 2 instead.
fn names_adobe_rgb(main: Tags) -> Option<bool> {
    const SRGB: u32 = 1;
    const ADOBE_RGB: u32 = 2;
    const INDEX: u16 = 1;
    let exif = main.at(main.number(tags::EXIF)?.into())?;
    match exif.number(tags::COLOUR_SPACE) {
        Some(SRGB) => Some(false),
        Some(ADOBE_RGB) => Some(true),
        _ => Some(exif.at(exif.number(tags::INTEROPERABILITY)?.into())?.bytes(INDEX)?.starts_with(b"R03")),
    }
}

fn converted(message: &str) -> Notice {
    Notice::note(NoticeCode::ConvertedToSrgb, message)
}

impl Conversion {
    fn apply<T: Sample, const N: usize>(&self, picture: &mut Picture) {
        let strip = picture.shape().pixels() < 64 * BATCH;
        let pixels = picture.pixels_mut::<T, N>();
        // A strip's reader is already on a worker, and may hold a lock that other workers wait for.
        if strip {
            pixels.chunks_mut(BATCH).for_each(|batch| self.convert(batch));
        } else {
            pixels.par_chunks_mut(BATCH).for_each(|batch| self.convert(batch));
        }
    }

    fn convert<T: Sample, const N: usize>(&self, pixels: &mut [[T; N]]) {
        match self {
            Self::Tone(tone) => tone.convert(pixels),
            Self::Hdr(hdr) => hdr.convert(pixels),
            Self::Lookup(lookup) => {
                let colours = lookup.convert(pixels).unwrap_or_default();
                pixels
                    .iter_mut()
                    .zip(colours)
                    .for_each(|(pixel, colour)| pixel[..3].copy_from_slice(&colour));
            }
        }
    }
}

/// Stretches video's range, 16 to 235 at eight bits, over the whole scale.
fn expand_range<T: Sample, const N: usize>(picture: &mut Picture) {
    let step = (T::FULL + 1.0) / 256.0;
    for sample in picture.pixels_mut::<T, N>().iter_mut().flat_map(|pixel| &mut pixel[..3]) {
        *sample = T::from_unit((sample.level() / step - 16.0) / 219.0);
    }
}
