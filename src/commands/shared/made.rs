//! What the commands that make a picture share: their inputs, and saving or opening the result.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

use super::context::Context;
use super::opened::Opened;
use super::recipe_flags::RecipeFlags;
use super::report::{Presentation, Report};
use super::save_flags::SaveFlags;
use super::saved::SavedFiles;
use super::state;
use crate::analysis::stats::Stats;
use crate::api::{self, Steps};
use crate::base::error::{Error, Result};
use crate::base::suggestion::Suggestion;
use crate::base::{limits, values};
use crate::batch::Inputs;
use crate::codecs::write::{self, Options};
use crate::codecs::{Format, Info};
use crate::export::{Document, Frames, Target, store_for};
use crate::host::OpContext;
use crate::make;
use crate::pixels::{Colour, Source, Space, split_size};
use crate::render::{Canvas, Edit};
use crate::session::workspace::Input;
use crate::session::{Naming, Opening, Origin, check_name};
use crate::step::StepSpec;

/// The flags that go with INPUTS.
#[derive(clap::Args)]
pub struct InputFlags {
    /// Go into the folders inside each folder
    #[arg(short, long)]
    pub recursive: bool,
    /// Read more inputs from a list, one a line or NUL-separated; - is standard input
    #[arg(long, value_name = "FILE")]
    pub files_from: Option<PathBuf>,
}

impl InputFlags {
    /// The files that `words` and the flags name, in order. `output` is not among those of a folder.
    pub fn paths(
        self,
        context: &Context,
        words: Vec<impl Into<PathBuf>>,
        output: Option<&Path>,
    ) -> Result<Vec<PathBuf>> {
        if words.is_empty() && self.files_from.is_none() {
            return Err(context.misuse(format!(
                "{} needs files, folders or --files-from to read.",
                context.site().command
            )));
        }
        let paths = words.into_iter().map(Into::into).collect();
        make::expand(context, &Inputs { paths, list: self.files_from, recursive: self.recursive }, output)
    }
}

/// The one word that belongs to no flag; `what` says what it should be.
pub fn only_word(context: &Context, words: Vec<OsString>, what: &str) -> Result<OsString> {
    let command = context.site().command;
    match <[OsString; 1]>::try_from(words) {
        Ok([word]) => Ok(word),
        Err(words) => Err(context.misuse(match words.get(1) {
            Some(stray) => format!(
                "{command} takes {what}, and {} is no operation.",
                values::quoted(&stray.to_string_lossy())
            ),
            None => format!("{command} needs {what}."),
        })),
    }
}

/// Two whole numbers above 0, such as `4x3`. `what` starts the error's sentence.
pub fn pair(text: &str, what: &str) -> Result<[u32; 2]> {
    let whole = |text: String| text.trim_end_matches("px").parse::<u32>().ok().filter(|&number| number > 0);
    let (across, down) = split_size(text)
        .and_then(|(across, down)| whole(across).zip(whole(down)))
        .ok_or_else(|| Error::invalid(format!("{what}, not {}.", values::quoted(text))))?;
    if across.max(down) > limits::SIDE {
        return Err(Error::limit(format!("{text} is over the limit of {} a side.", limits::SIDE))
            .hint("Use a smaller size."));
    }
    Ok([across, down])
}

/// For `--gap` and `--margin`.
pub fn spacing(text: &str) -> Result<u32> {
    let pixels = text.trim_end_matches("px").parse().ok().filter(|&pixels| pixels <= limits::SIDE);
    pixels.ok_or_else(|| {
        Error::invalid(format!(
            "A gap or a margin is a whole number of pixels, not {}.",
            values::quoted(text)
        ))
        .hint("Example: --gap 8")
    })
}

/// Where a picture that was made goes.
#[derive(clap::Args)]
pub struct DeliveryFlags {
    /// The file to write, or - for standard output; without it, a session opens
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    recipe: RecipeFlags,
    #[command(flatten)]
    flags: SaveFlags,
}

/// A checked destination, and the steps to make on the way.
pub struct Delivery {
    name: &'static str,
    steps: Steps,
    /// None for a session.
    target: Option<Target>,
}

/// The files that were saved, or else the session that was opened.
#[derive(Serialize, JsonSchema)]
pub struct Made {
    #[serde(flatten)]
    saved: Option<SavedPicture>,
    #[serde(flatten)]
    opened: Option<Opened>,
}

#[derive(Serialize, JsonSchema)]
struct SavedPicture {
    #[serde(flatten)]
    files: SavedFiles,
    stats: Stats,
}

impl DeliveryFlags {
    /// What transparency is to be flattened on, and so the ground where none is named.
    pub fn background(&self) -> Option<Colour> {
        self.flags.background
    }

    /// `name` is for the session, or for a file in a folder.
    pub fn check(self, context: &Context, name: &'static str, typed: Steps) -> Result<Delivery> {
        let mut steps = self.recipe.steps(context, typed)?;
        self.recipe.check_paid_calls(context, &steps)?;
        let settings = self.flags.settings();
        settings.check()?;
        settings.size_for_print(&mut steps.0);
        let target = self
            .output
            .map(|output| Target::typed(context, &output, name, Format::Png, &settings))
            .transpose()?;
        target.iter().flat_map(Target::paths).try_for_each(|path| context.check_overwrite(path))?;
        Ok(Delivery { name, steps, target })
    }
}

impl Delivery {
    /// `description` says where the picture came from, such as `a blank canvas`.
    pub fn deliver(
        self,
        context: &Context,
        pixels: Source,
        space: Space,
        description: String,
    ) -> Result<Made> {
        let Self { name, steps, target } = &self;
        let info = Info { space, ..Info::plain(Format::Png, pixels.shape().width, pixels.shape().height) };
        let Some(target) = target else {
            let bytes = write::encode(&pixels, &info, &Options::default())?.bytes;
            context.notify_all(pixels.damage());
            return Ok(Made { saved: None, opened: Some(open(context, bytes, name, description, steps)?) });
        };
        let store = store_for(context, &steps.0)?;
        let op_context = OpContext::new(info.space.clone(), context.workspace(), store.as_ref());
        let edit = Edit::perform(Canvas::new(pixels.clone()), None, &steps.0, &op_context)?;
        let document = Document { pixels: edit.picture(), info: &info, frames: Frames::Single };
        let mut saved = target.encode(&document, None, Suggestion::again_with)?;
        context.monitor.check()?;
        saved.store()?;
        let fix =
            |gentler: &[StepSpec]| Suggestion::correction(steps.words(), Steps(gentler.to_vec()).words());
        context.notify_all(
            edit.notices(Some(&fix))?.into_iter().chain(pixels.damage()).chain(saved.notices.clone()),
        );
        Ok(Made {
            saved: Some(SavedPicture { files: SavedFiles::of(saved)?, stats: edit.after()? }),
            opened: None,
        })
    }
}

/// Opens a session of its own on `file`, with `steps` as its first change.
fn open(context: &Context, file: Vec<u8>, name: &str, description: String, steps: &Steps) -> Result<Opened> {
    context.named_session().as_deref().map_or(Ok(()), check_name)?;
    let usual = api::Session::opening(context, Input { bytes: file.into(), path: None, notices: Vec::new() });
    let opening = Opening {
        origin: Origin::Memory(description),
        naming: context.named_session().map_or_else(|| Naming::Unused(name.into()), Naming::Exactly),
        steps: steps.0.clone(),
        fresh: true,
        ..usual
    };
    Opened::start(context, &opening)
}

impl Report for Made {
    fn present(&self) -> Presentation {
        let Some(SavedPicture { files, stats }) = &self.saved else {
            return self.opened.as_ref().map(Opened::present).unwrap_or_default();
        };
        let mut text = files.present();
        text.lines.extend(state::stats_section(stats, None));
        text
    }
}
