//! Races `image` against other tools, measures its throughput, and prints Markdown tables.
//!
//!     cargo bench --bench throughput -- --help

mod contest;
mod inputs;
mod parts;
mod peers;
mod races;
mod stage;

use std::path::PathBuf;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use stage::Stage;

const COLOUR: &str = "--brightness 15 --contrast -10 --saturation 5";

/// Peers are found on the path, or as the programs in VIPS, MAGICK, ODIFF, NODE (with sharp on its
/// NODE_PATH) and PYTHON (with OpenCV and Pillow). One that is missing is left out.
#[derive(Parser)]
struct Arguments {
    /// The races, or the parts that time `image` alone; by default, every race
    #[arg(value_parser = names())]
    names: Vec<String>,
    /// Any photo, which is first made 4000x3000
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/sample.jpg"))]
    photo: PathBuf,
    /// Any screenshot, which is repeated to fill 3840x2160; by default, a page of text
    #[arg(long)]
    screenshot: Option<PathBuf>,
    /// Each figure is the quickest of this many runs
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Hold the kernels of `image` to vectors of this many bits; 128 stands in for ARM
    #[arg(long)]
    vector_bits: Option<u32>,
    /// The program to time
    #[arg(long, default_value = env!("CARGO_BIN_EXE_image"))]
    image: PathBuf,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

fn names() -> PossibleValuesParser {
    let races = races::all().map(|race| race.name);
    PossibleValuesParser::new(races.into_iter().chain(parts::ALL.map(|(name, _)| name)))
}

fn main() {
    let Arguments { names, photo, screenshot, rounds, vector_bits, image, .. } = Arguments::parse();
    let stage = Stage::new(image.canonicalize().expect("the program exists"), rounds, vector_bits);
    inputs::make(&stage, &photo, screenshot.as_deref());
    let is_named = |wanted: &str| names.iter().any(|name| name == wanted);
    let races: Vec<_> =
        races::all().into_iter().filter(|race| names.is_empty() || is_named(race.name)).collect();
    if !races.is_empty() {
        contest::run(&stage, &races);
    }
    for (name, part) in parts::ALL.into_iter().filter(|(name, _)| is_named(name)) {
        println!("\n## {name}\n");
        part(&stage);
    }
}
