//! Works out, before any pixel is touched, which files a save writes and in what format.

use std::path::{self, Path, PathBuf};

use super::Settings;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::limits::PixelLimit;
use crate::base::notice::Notice;
use crate::base::values;
use crate::codecs::Format;
use crate::codecs::write::Options;
use crate::host::Host;
use crate::session::Workspace;

/// Where one picture goes.
pub struct Target {
    pub(super) options: Options,
    pub(super) places: Vec<Place>,
    pub(super) notices: Vec<Notice>,
    pub(super) limit: PixelLimit,
}

pub(super) struct Place {
    /// Absolute; none for standard output.
    pub path: Option<PathBuf>,
    /// The width that `--sizes` asks for.
    pub width: Option<u32>,
}

/// The format to save in when none is named: the source's own if it can be written and, where
/// the picture has `clear` areas, can keep them.
pub fn usual_format(source: Format, clear: bool) -> Format {
    match source {
        Format::Jpeg | Format::Heic | Format::Jxl | Format::Raw if !clear => Format::Jpeg,
        Format::Avif if !cfg!(feature = "avif") => Format::Png,
        _ if source != Format::Jpeg && source.is_writable() => source,
        _ => Format::Png,
    }
}

impl Target {
    /// For what follows `-o`: a file, `-`, or a folder, in which the file is named `stem`.
    /// `usual` is the format if neither the name nor `--format` gives one.
    pub fn typed(
        workspace: &Workspace,
        typed: &Path,
        stem: &str,
        usual: Format,
        settings: &Settings,
    ) -> Result<Self> {
        if typed == Path::new("-") {
            return Self::standard_output(workspace, settings);
        }
        if typed.to_string_lossy().ends_with(path::is_separator) || workspace.input_path(typed)?.is_dir() {
            let ending = settings.format.unwrap_or(usual).extensions()[0];
            return Self::named(workspace, &typed.join(format!("{stem}.{ending}")), usual, settings);
        }
        Self::named(workspace, typed, usual, settings)
    }

    /// For one of many files, whose formats may differ: `--palette` passes over those that have none.
    pub fn file(workspace: &Workspace, typed: &Path, usual: Format, settings: &Settings) -> Result<Self> {
        let format = Format::from_path(typed).filter(|format| !matches!(format, Format::Png | Format::Gif));
        if format.is_none() || settings.format.is_some() || settings.encoding.palette.is_none() {
            return Self::named(workspace, typed, usual, settings);
        }
        let mut settings = settings.clone();
        settings.encoding.palette = None;
        let mut target = Self::named(workspace, typed, usual, &settings)?;
        target
            .notices
            .push(Notice::note(NoticeCode::OptionIgnored, "--palette was ignored: it is for PNG and GIF."));
        Ok(target)
    }

    /// For a file's path, which `--sizes` turns into several.
    fn named(workspace: &Workspace, typed: &Path, usual: Format, settings: &Settings) -> Result<Self> {
        let mut notices = Vec::new();
        let format = named_format(typed, settings.format)?.unwrap_or_else(|| {
            let message =
                format!("The name has no ending, so it was saved as {usual}. --format chooses another.");
            notices.push(Notice::note(NoticeCode::FormatAssumed, message));
            usual
        });
        let place = |width: Option<u32>| {
            let path =
                workspace.output_path(&width.map_or(typed.into(), |width| with_width(typed, width)))?;
            check_replaceable(&path)?;
            Ok(Place { path: Some(path), width })
        };
        let options = settings.options(format)?;
        Ok(Self {
            options,
            places: widths(settings, format)?.into_iter().map(place).collect::<Result<_>>()?,
            notices,
            limit: workspace.read_options().limit,
        })
    }

    fn standard_output(workspace: &Workspace, settings: &Settings) -> Result<Self> {
        let format = settings.format.ok_or_else(|| {
            Error::usage("-o - has no ending to tell the format by.").hint("Name it, such as: --format png")
        })?;
        let [width] = widths(settings, format)?[..] else {
            return Err(Error::usage("Standard output takes one file, and --sizes makes several.")
                .hint("Give one size, or a file's name."));
        };
        Ok(Self {
            options: settings.options(format)?,
            places: vec![Place { path: None, width }],
            notices: Vec::new(),
            limit: workspace.read_options().limit,
        })
    }

    pub fn format(&self) -> Format {
        self.options.format
    }

    /// The memory that encoding so many pixels may need, beyond a few copies of them.
    pub fn working_bytes(&self, pixels: u64) -> u64 {
        self.options.working_bytes(pixels)
    }

    /// Every file that will be written. The caller gets consent for those that exist.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.places.iter().filter_map(|place| place.path.as_deref())
    }
}

/// The format that the ending and `--format` agree on; none if there is neither.
fn named_format(path: &Path, flag: Option<Format>) -> Result<Option<Format>> {
    let Some(ending) = path.extension().map(|ending| ending.to_string_lossy()) else { return Ok(flag) };
    match (Format::from_extension(&ending), flag) {
        (Some(named), Some(flag)) if named != flag => {
            Err(Error::usage(format!("The name ends in .{ending}, but --format asks for {flag}."))
                .hint(format!("Leave out --format, or end the name in .{}", flag.extensions()[0])))
        }
        (None, None) => {
            Err(Error::invalid(format!("{} is not a picture's ending.", values::quoted(&ending)))
                .hint("End the name in .jpg, .png, .webp, .avif, .gif, .tif, .bmp or .ico, or add --format."))
        }
        (named, flag) => Ok(named.or(flag)),
    }
}

/// One entry for each file. An icon holds all its sizes in one.
fn widths(settings: &Settings, format: Format) -> Result<Vec<Option<u32>>> {
    let sizes = settings.sizes()?;
    Ok(if sizes.is_empty() || format == Format::Ico {
        vec![None]
    } else {
        sizes.into_iter().map(Some).collect()
    })
}

fn with_width(path: &Path, width: u32) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{width}"));
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

/// Saving renames a new file into place, which would destroy a device or a pipe.
fn check_replaceable(path: &Path) -> Result<()> {
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(Error::usage(format!("{} is not an ordinary file.", path.display()))
            .hint("Choose another name, or write to standard output with: -o - --format png"));
    }
    Ok(())
}
