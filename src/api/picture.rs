//! One picture and its edits, with no session.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ColorType, DynamicImage, ImageBuffer};

use super::{SaveOptions, Steps};
use crate::analysis::stats::Stats;
use crate::base::error::{Error, Result, caught};
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::codecs::{Format, read};
use crate::export::{Reading, Rendering, Saved, Target, is_superseded, store_for, usual_format};
use crate::ops;
use crate::pixels::{Shape, gather};
use crate::region::Selection;
use crate::session::Workspace;
use crate::session::workspace::Input;
use crate::step::StepSpec;

/// A picture and the steps to make on it. They are rendered each time that pixels are asked for.
///
/// ```
/// use image_app::{Picture, Workspace};
///
/// let workspace = Workspace::new()?;
/// let grey = image::RgbImage::from_pixel(40, 20, image::Rgb([100; 3]));
/// let edited = Picture::from_image(&workspace, &grey.into())?.apply(&"--crop 1:1 --invert".parse()?);
/// assert_eq!(edited.to_image()?.to_rgb8(), image::RgbImage::from_pixel(20, 20, image::Rgb([155; 3])));
/// # Ok::<(), image_app::Error>(())
/// ```
#[derive(Clone)]
pub struct Picture<'a> {
    workspace: &'a Workspace,
    input: Input,
    pub(crate) reading: Reading,
    /// Whether saving measures the source even where most of it would be decoded for that alone.
    pub(crate) measures_source: bool,
    steps: Steps,
}

/// A fault of a picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// A stable name, such as `UNDEREXPOSED`.
    pub code: String,
    /// The same in a sentence.
    pub message: String,
    /// The fix, for the picture as the fixes before this one leave it.
    pub fix: Steps,
}

/// What saving a picture did.
pub struct Exported {
    pub saved: Saved,
    /// None if the file was decoded at reduced size, or only in part.
    pub before: Option<Stats>,
    pub after: Stats,
    /// What the region of each step that has one selected.
    pub selections: Vec<Selection>,
}

impl<'a> Picture<'a> {
    /// Reads a file in any format that `image open` takes.
    pub fn open(workspace: &'a Workspace, path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::of(workspace, Input::read(workspace, path.as_ref())?))
    }

    /// Takes sRGB pixels. Floating-point samples become 16-bit ones.
    pub fn from_image(workspace: &'a Workspace, image: &DynamicImage) -> Result<Self> {
        let is_float = matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F);
        let converted = is_float.then(|| DynamicImage::from(image.to_rgba16()));
        let mut png = Cursor::new(Vec::new());
        let encoder =
            PngEncoder::new_with_quality(&mut png, CompressionType::Uncompressed, FilterType::NoFilter);
        converted.as_ref().unwrap_or(image).write_with_encoder(encoder).map_err(|cause| {
            Error::invalid(format!("The image cannot be used: {cause}."))
                .hint("Give one with at least one pixel.")
        })?;
        Ok(Self::of(workspace, Input { bytes: png.into_inner().into(), path: None, notices: Vec::new() }))
    }

    fn of(workspace: &'a Workspace, input: Input) -> Self {
        Self {
            workspace,
            input,
            reading: Reading::default(),
            measures_source: false,
            steps: Steps::default(),
        }
    }

    /// The picture with these further steps.
    #[must_use]
    pub fn apply(mut self, steps: &Steps) -> Self {
        self.steps.0.extend(steps.0.iter().cloned());
        self
    }

    /// The edited pixels in sRGB, with the source's depth, and alpha if there is any.
    pub fn to_image(&self) -> Result<DynamicImage> {
        self.rendered(|rendering| {
            let pixels = rendering.info.space.srgb_source(&rendering.document().pixels);
            dynamic_image(&*gather(&pixels)?)
        })
    }

    /// The size, brightness, contrast and clipping of the edited picture.
    pub fn stats(&self) -> Result<Stats> {
        self.rendered(|rendering| rendering.after())
    }

    /// The edited picture's faults, the worst first. A good photo has none.
    pub fn diagnose(&self) -> Result<Vec<Finding>> {
        self.rendered(|rendering| {
            let found = ops::diagnose(&gather(&rendering.document().pixels)?, &rendering.op_context)?;
            let finding = |found: ops::Finding| Finding {
                code: found.code.to_string(),
                message: found.message,
                fix: Steps(vec![StepSpec::of(found.calls)]),
            };
            Ok(found.into_iter().map(finding).collect())
        })
    }

    /// Writes the edited picture to a file, or into a folder, and gives the file's absolute path.
    pub fn save(&self, path: impl AsRef<Path>, options: &SaveOptions) -> Result<PathBuf> {
        self.export(path.as_ref(), options)?.saved.into_path()
    }

    pub(crate) fn export(&self, output: &Path, SaveOptions(settings): &SaveOptions) -> Result<Exported> {
        let usual = usual_format(read::sniff(&self.input.bytes).unwrap_or(Format::Png), false);
        let target = Target::typed(self.workspace, output, &self.input.stem(), usual, settings)?;
        target.paths().try_for_each(|path| self.workspace.check_overwrite(path))?;
        self.with_rendering(|rendering| {
            let mut saved =
                target.encode(&rendering.document(), self.reading.frame, Suggestion::again_with)?;
            self.workspace.monitor.check()?;
            saved.store()?;
            let is_whole = !rendering.reduced && (self.measures_source || !rendering.crops_a_jpeg());
            let before = is_whole.then(|| rendering.before()).transpose()?;
            let selections =
                rendering.edit.steps().iter().filter_map(|step| step.selection.clone()).collect();
            let mut notices = self.notices(rendering)?;
            notices.extend(rendering.unchanged(&notices));
            self.workspace.notify_all(notices.into_iter().chain(saved.notices.clone()));
            Ok(Exported { saved, before, after: rendering.after()?, selections })
        })
    }

    /// Sets up the steps, lets `read` take the pixels, and passes on what the steps had to say.
    fn rendered<T>(&self, read: impl FnOnce(&Rendering) -> Result<T>) -> Result<T> {
        self.with_rendering(|rendering| {
            let result = read(rendering)?;
            self.workspace.notify_all(self.notices(rendering)?);
            Ok(result)
        })
    }

    fn with_rendering<T>(&self, work: impl FnOnce(&Rendering) -> Result<T>) -> Result<T> {
        let Self { workspace, input, reading, steps, .. } = self;
        caught(|| {
            let store = store_for(workspace, &steps.0)?;
            work(&Rendering::new(input, &steps.0, reading, *workspace, store.as_ref())?)
        })
    }

    /// What reading and the steps had to say. Ask after the pixels have been read.
    fn notices(&self, rendering: &Rendering) -> Result<Vec<Notice>> {
        let fix =
            |gentler: &[StepSpec]| Suggestion::correction(self.steps.words(), Steps(gentler.into()).words());
        let mut notices = rendering.notices(Some(&fix))?;
        notices.retain(|notice| !is_superseded(notice));
        Ok(notices)
    }
}

pub(super) fn dynamic_image(picture: &crate::pixels::Picture) -> Result<DynamicImage> {
    let Shape { width, height, alpha, is_16_bit } = picture.shape();
    let image = match (is_16_bit, alpha) {
        (false, false) => {
            ImageBuffer::from_raw(width, height, picture.samples().to_vec()).map(DynamicImage::ImageRgb8)
        }
        (false, true) => {
            ImageBuffer::from_raw(width, height, picture.samples().to_vec()).map(DynamicImage::ImageRgba8)
        }
        (true, false) => {
            ImageBuffer::from_raw(width, height, picture.samples().to_vec()).map(DynamicImage::ImageRgb16)
        }
        (true, true) => {
            ImageBuffer::from_raw(width, height, picture.samples().to_vec()).map(DynamicImage::ImageRgba16)
        }
    };
    image.ok_or_else(|| Error::internal("a picture's samples do not fill it"))
}
