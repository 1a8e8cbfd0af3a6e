//! `icons`: a favicon, app icons and a web manifest from one picture.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::report::{Presentation, Report};
use super::shared::spec::{Command, Group, Handler};
use crate::base::error::{Error, Result};
use crate::base::shown_path::ShownPath;
use crate::make::icons::Icons;
use crate::pixels::Colour;

pub const COMMAND: Command = Command {
    name: "icons",
    aliases: &["favicon"],
    group: Group::Make,
    usage: "FILE -o DIR",
    summary: "Make a favicon, touch and maskable icons, an ICNS and a web manifest",
    details: "An SVG is drawn anew at each size; another picture should be 512 pixels across or more. The touch and \
              maskable icons are opaque, and the maskable one keeps the logo inside the circle that no launcher \
              cuts. The answer has the tags to paste, for files at the site's root.",
    keywords: "favicon, app icon, touch icon, icns, manifest",
    examples: &[
        "image icons logo.png -o site",
        "image icons logo.png --name 'Trail Notes' --color ivory -o public",
    ],
    consent: "replacing any existing file",
    handler: &Handler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
struct Arguments {
    /// The logo
    file: PathBuf,
    /// The folder to write to; it is created if need be
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The app's name, for the manifest; by default the file's
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    name: Option<String>,
    /// The ground of the opaque icons. By default the picture's own, or else white, or black for a white logo
    #[arg(long, aliases = ["colour", "background"], value_name = "COLOR")]
    color: Option<Colour>,
}

#[derive(Serialize, JsonSchema)]
struct IconFiles {
    folder: ShownPath,
    files: Vec<ShownPath>,
    /// HTML for the page's head.
    tags: Vec<String>,
}

fn run(context: &Context, Arguments { file, output, name, color }: Arguments) -> Result<IconFiles> {
    if let Some(colour) = color.filter(|colour| !colour.is_opaque()) {
        return Err(Error::invalid(format!(
            "The touch and maskable icons are opaque, so --color cannot be {colour}."
        ))
        .hint("Example: --color white"));
    }
    let set = Icons { name, ground: color }.run(context, &file, &output)?;
    Ok(IconFiles {
        folder: (&context.input_path(&output)?).into(),
        files: set.files.iter().map(Into::into).collect(),
        tags: set.tags,
    })
}

impl Report for IconFiles {
    fn present(&self) -> Presentation {
        let names: Vec<_> =
            self.files.iter().map(|file| file.0.file_name().unwrap_or_default().to_string_lossy()).collect();
        let mut text = Presentation::done(format!("Wrote {} files to {}", names.len(), self.folder));
        text.line(format!("  {}", names.join(", ")));
        text.line("For the page's <head>:");
        text.lines.extend(self.tags.iter().cloned());
        text
    }
}
