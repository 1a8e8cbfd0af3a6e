//! `pdf`: pictures into a document, a page each.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::shared::context::Context;
use super::shared::made::InputFlags;
use super::shared::operations::StepsAndFiles;
use super::shared::recipe_flags::RecipeFlags;
use super::shared::report::{Presentation, Report};
use super::shared::save_flags::SaveFlags;
use super::shared::spec::{Command, Group, StepHandler};
use crate::base::code::NoticeCode;
use crate::base::disk::describe_bytes;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::shown_path::ShownPath;
use crate::base::suggestion::Suggestion;
use crate::base::values;
use crate::codecs::read::RenderSize;
use crate::export::Reading;
use crate::make::pdf::{Paper, Pdf};

/// The flags for saving a picture that do nothing here.
const UNUSED_FLAGS: [&str; 8] =
    ["format", "sizes", "optimize", "progressive", "background", "chroma", "palette", "srgb"];

pub const COMMAND: Command = Command {
    name: "pdf",
    group: Group::Make,
    usage: "INPUTS… [--page a4|letter|WxHmm] [--ocr] [OPS…] -o FILE",
    summary: "Make a PDF with a picture on each page",
    details: "INPUTS are files, folders and quoted globs; a PDF or TIFF gives all its pages, as pictures. OPS act on \
              each page. An unedited JPEG goes in as it is, less its location. Other photos become JPEG, and \
              lossless files stay lossless. --ocr reads the finished pages, so redacted text is not in the file. \
              --max-bytes lowers quality and then resolution. --set writes the document's title, artist, caption, \
              keywords and copyright.",
    keywords: "to pdf, multi-page, searchable pdf, scans, document, a4",
    examples: &[
        "image pdf photos -o album.pdf",
        "image pdf photos --grayscale --page a4 --max-bytes 400KB -o pages.pdf",
    ],
    consent: "replacing any existing file",
    handler: &StepHandler(run),
    ..Command::BASE
};

#[derive(clap::Args)]
#[command(
    mut_arg("max_bytes", |flag| flag.help("Lower quality, then resolution, until it fits in a size such as 400KB")),
    mut_args(|flag| if UNUSED_FLAGS.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag })
)]
struct Arguments {
    /// The PDF to write
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Fit each picture on a3, a4, a5, letter or legal (a4-landscape turns it), or on WxHmm or WxHin. By default a page has its picture's size
    #[arg(long, alias = "paper", value_name = "SIZE", value_parser = str::parse::<Paper>)]
    page: Option<Paper>,
    /// Add the words on each page as hidden text, to search and copy
    #[arg(long)]
    ocr: bool,
    /// Draw an SVG or PDF at this size: 800, x600, 800x600, 200% or 300dpi. A PDF's default is 150dpi
    #[arg(long, value_name = "SIZE", value_parser = str::parse::<RenderSize>)]
    render: Option<RenderSize>,
    #[command(flatten)]
    inputs: InputFlags,
    #[command(flatten)]
    recipe: RecipeFlags,
    #[command(flatten)]
    flags: SaveFlags,
}

#[derive(Serialize, JsonSchema)]
struct Document {
    path: ShownPath,
    bytes: u64,
    pages: usize,
    /// The first page's width and height.
    millimetres: [f64; 2],
    /// In the hidden text.
    words: usize,
}

fn run(
    context: &Context,
    arguments: Arguments,
    StepsAndFiles { steps, files }: StepsAndFiles,
) -> Result<Document> {
    let Arguments { output, page, ocr, render, inputs, recipe, flags } = arguments;
    let output = output.ok_or_else(|| context.misuse("pdf needs a file to write, after -o."))?;
    let paths = inputs.paths(context, files, Some(&output))?;
    let settings = flags.settings();
    if !settings.sizes.is_empty() || settings.format.is_some() {
        context
            .notify(Notice::note(NoticeCode::OptionIgnored, "--sizes and --format do not apply to a PDF."));
    }
    let pdf = Pdf {
        paper: page,
        ocr,
        steps: &recipe.steps(context, steps)?.0,
        max_calls: recipe.max_calls,
        reading: Reading { render, ..Reading::default() },
        options: settings.encoding,
    };
    let written = pdf.run(context, &paths, &output)?;
    Ok(Document {
        path: (&written.path).into(),
        bytes: written.bytes,
        pages: written.pages,
        millimetres: written.first_page.millimetres(),
        words: written.words,
    })
}

impl Report for Document {
    fn present(&self) -> Presentation {
        let text = if self.words > 0 {
            format!(", {} of hidden text", values::count(self.words, "word"))
        } else {
            String::new()
        };
        let [width, height] = self.millimetres;
        let facts = format!(
            "PDF, {}, {width}x{height} mm{text}, {}",
            values::count(self.pages, "page"),
            describe_bytes(self.bytes)
        );
        let look = cfg!(feature = "pdf").then(|| Suggestion::command("open").path(&self.path.0));
        Presentation {
            next: look.into_iter().collect(),
            ..Presentation::done(format!("Saved {} ({facts})", self.path))
        }
    }
}
