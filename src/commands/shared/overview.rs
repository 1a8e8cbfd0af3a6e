//! The one screen that bare `image` prints: an example for each common job.

use super::pages::ONE_LINE;
use super::spec::Command;
use crate::commands;

/// A job, and the ways to do it. Tests run each way.
type Job = (&'static str, &'static [&'static str]);

const WAYS_TO_WORK: [&str; 2] = [
    "In one command: image apply IN OPS… -o OUT · for many files, image batch INPUTS… OPS… -o DIR",
    "Or step by step, with previews and undo: image open IN · image edit OPS… · image save -o OUT",
];

const OPERATIONS: &[Job] = &[
    ("size", &["--resize 400", "--fit 400x300", "--cover 400x210", "--crop 200x150+40+30", "--pad 1:1"]),
    ("turn", &["--rotate 90", "--flip h", "--straighten auto", "--scan  # a photographed page"]),
    ("mend", &["--auto", "--white-balance auto", "--exposure 0.5", "--fill-light", "--denoise", "--sharpen"]),
    ("remove", &["--remove --in 90x120+80+250", "--remove --in 'brush:8 10,20 300,60'", "--heal 90,60,12"]),
    (
        "recolor",
        &["--recolor navy --in hue:green --and 300x200+0+280", "--grayscale", "--match reference.jpg"],
    ),
    ("cut out", &["--remove-background", "--color-key", "--trim", "--flatten white", "--round circle"]),
    ("hide", &["--redact sensitive  # emails, cards, keys", "--redact text:Total", "--blur 14 --in faces"]),
    ("mark", &["--box text:Save", "--arrow text:Save", "--text Hello --at bottom --size 40 --color white"]),
    ("watermark", &["--overlay logo.png --at bottom-right --size 15% --margin 3% --opacity 60"]),
    ("file", &["--max-bytes 200KB", "--optimize", "--format webp", "--metadata strip", "--set title=Dawn"]),
];

const REGIONS: [&str; 2] = [
    "  --in takes WxH+X+Y, object:WxH+X+Y (the thing in that box), subject, background, faces, sky,",
    "  hue:red, color:red, wand:X,Y, shapes or text:WORDS; then --or, --and, --minus, --grow PX, --skip N",
];

const MAKING: &[Job] = &[
    ("collage", &["image join photos --columns 2 --cell 200x150 --fill-cells --gap 8 --margin 8 -o a.jpg"]),
    ("stitch", &["image join photos --columns 1 -o long.png  # --scroll for overlapping screenshots"]),
    ("slice", &["image split photo.jpg --cell 320x240 --skip-empty -o tiles  # or --grid 4x2, --frames"]),
    ("lift out", &["image split logo.png --in shapes --gap 6 -o sprites  # --prints: photos on a flatbed"]),
    ("animation", &["image animate photos --cover 120x120 --delay 80 --hold 1000 -o loop.gif"]),
    ("PDF", &["image pdf photos --scan --ocr --page a4 --max-bytes 400KB -o scan.pdf"]),
    ("card", &["image new 1200x630 --color navy..teal --text Hello -o card.png"]),
    ("favicons", &["image icons logo.png -o site"]),
];

const LOOKING: &[Job] = &[
    ("faults", &["image analyze photo.jpg", "image analyze photos  # also duplicates, and the sharpest"]),
    ("places", &["image view photo.jpg --grid --zoom 50%x50%+0+0", "image locate photo.jpg --in faces"]),
    ("read", &["image ocr photo.jpg", "image metadata photo.jpg"]),
    ("compare", &["image diff photos/a.jpg photo.jpg --align --outline -o changes.png"]),
];

const MORE: [&str; 2] = [
    "More: image help NAME… (commands, operations) · image search 'your own words' · image help ops",
    "With any command: --json · --confirm (to overwrite) · --session NAME. See image help commands",
];

/// The most characters in a line.
const WIDTH: usize = 100;

pub fn lines() -> Vec<String> {
    let mut lines = vec![ONE_LINE.into()];
    lines.extend(WAYS_TO_WORK.map(String::from));
    lines.push(
        "OPS run in the order typed. --in limits a step to a region, and --then starts another step:".into(),
    );
    lines.extend(OPERATIONS.iter().map(line));
    lines.extend(REGIONS.map(String::from));
    lines.push("Make (these take OPS too; inputs are files, folders or globs):".into());
    lines.extend(MAKING.iter().map(line));
    lines.push("Look:".into());
    lines.extend(LOOKING.iter().map(line));
    lines.push("Pictures are read upright and saved without their location. A KB is 1,000 bytes.".into());
    lines.extend(MORE.map(String::from));

    let shown = lines.join("\n");
    let is_shown = |command: &&Command| shown.contains(&format!("image {} ", command.name));
    let others = commands::all().filter(|command| !is_shown(command)).map(|command| command.name);
    lines.extend(wrapped("Also:", others));
    lines
}

fn line((job, ways): &Job) -> String {
    format!("  {job}: {}", ways.join(" · "))
}

fn wrapped(title: &str, words: impl Iterator<Item = &'static str>) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::from(title);
    for word in words {
        if line.len() + word.len() >= WIDTH {
            lines.push(std::mem::replace(&mut line, " ".into()));
        }
        line = format!("{line} {word}");
    }
    lines.push(line);
    lines
}
