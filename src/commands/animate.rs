//! `animate`: pictures into a GIF, a WebP or an APNG.

use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::made::InputFlags;
use super::shared::operations::StepsAndFiles;
use super::shared::recipe_flags::RecipeFlags;
use super::shared::report::{Presentation, Report};
use super::shared::save_flags::SaveFlags;
use super::shared::saved::SavedFiles;
use super::shared::spec::{Command, Group, StepHandler};
use crate::base::error::{Error, Result};
use crate::base::values;
use crate::host::Host;
use crate::make::animate::{Animate, Timing};

/// The longest time that every format can give a frame.
const MAX_MILLISECONDS: f64 = 65_535.0;

pub const COMMAND: Command = Command {
    name: "animate",
    group: Group::Make,
    usage: "INPUTS… [--delay MS] [--hold MS] [--loop N] [OPS…] -o FILE",
    summary: "Make an animated GIF, WebP or PNG of pictures",
    details: "INPUTS are files, folders and quoted globs; a folder or glob sorts numbers by value. An animation or a \
              document gives all its frames or pages. OPS act on each frame. --max-bytes is met with fewer colours \
              (in WebP, lower quality), then a smaller size, then fewer frames, and the answer says which.",
    keywords: "gif, animation, frames to gif, apng, loop, slideshow, time-lapse, speed up, slow down",
    examples: &[
        "image animate photos --cover 120x120 --delay 500 -o slides.gif",
        "image animate photos/a.jpg photo.jpg --resize 160 --delay 80 --hold 2000 --loop 3 -o clip.webp",
    ],
    consent: "replacing any existing file",
    handler: &StepHandler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
#[command(
    mut_arg("format", |flag| flag.help("gif, webp or png, where the file's ending does not say")),
    mut_arg("max_bytes", |flag| flag.help("Give up colours, then size, then frames, until it fits in a size such as 2MB")),
    mut_arg("progressive", |flag| flag.hide(true)),
    mut_arg("chroma", |flag| flag.hide(true))
)]
struct Arguments {
    /// The file to write: .gif, .webp or .png
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Milliseconds for each frame, or a list whose last serves for the rest. Default 100, or an animation's own
    #[arg(long, value_name = "MS[,MS…]", value_delimiter = ',', value_parser = time, allow_negative_numbers = true)]
    delay: Vec<Duration>,
    /// Milliseconds for the last frame
    #[arg(long, value_name = "MS", value_parser = time, allow_negative_numbers = true)]
    hold: Option<Duration>,
    /// How many times it plays; 0, the default, is for ever
    #[arg(long = "loop", value_name = "N", default_value = "0", allow_negative_numbers = true)]
    plays: u16,
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    recipe: RecipeFlags,
    #[command(flatten)]
    flags: SaveFlags,
}

#[derive(Serialize, JsonSchema)]
struct Animated {
    #[serde(flatten)]
    files: SavedFiles,
    /// The time of one play.
    milliseconds: u64,
    /// 0 is for ever.
    plays: u16,
    #[serde(skip)]
    hold: Option<Duration>,
}

fn time(text: &str) -> Result<Duration> {
    let milliseconds =
        values::number_in(text, &["ms"]).or_else(|| Some(values::number_in(text, &["s"])? * 1e3));
    let allowed = milliseconds.filter(|milliseconds| (0.0..=MAX_MILLISECONDS).contains(milliseconds));
    allowed.map(|milliseconds| Duration::from_micros((milliseconds * 1e3).round() as u64)).ok_or_else(|| {
        Error::invalid(format!(
            "A frame lasts 0 to {MAX_MILLISECONDS} milliseconds, not {}.",
            values::quoted(text)
        ))
        .hint("Example: --delay 100")
    })
}

fn run(
    context: &Context,
    arguments: Arguments,
    StepsAndFiles { steps, files }: StepsAndFiles,
) -> Result<Animated> {
    let Arguments { output, delay, hold, plays, inputs, recipe, flags } = arguments;
    let output = output.ok_or_else(|| context.misuse("animate needs a file to write, after -o."))?;
    let paths = inputs.paths(context, files, Some(&output))?;
    let settings = flags.settings();
    settings.check()?;
    let animate = Animate {
        timing: Timing { delays: delay, hold, plays: plays.into() },
        steps: &recipe.steps(context, steps)?.0,
        max_calls: recipe.max_calls,
        reading: context.read_options(),
        settings: &settings,
        output: &output,
    };
    let (saved, duration) = animate.run(context, &paths)?;
    Ok(Animated { files: SavedFiles::of(saved)?, milliseconds: duration.as_millis() as u64, plays, hold })
}

impl Report for Animated {
    fn present(&self) -> Presentation {
        let mut text = self.files.present();
        let hold = self
            .hold
            .map_or(String::new(), |hold| format!(", with {} ms on the last frame", hold.as_millis()));
        let plays =
            if self.plays == 0 { "for ever".into() } else { values::count(self.plays.into(), "time") };
        text.line(format!("It lasts {} s{hold}, and plays {plays}.", self.milliseconds as f64 / 1e3));
        text
    }
}
