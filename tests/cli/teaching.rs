//! Help, search and guides, and that every example anywhere runs as printed.

use std::fs;
use std::path::{Path, PathBuf};

use image::{Rgb, RgbImage};

use crate::ai::{Mock, has_models};
use crate::harness::{TestEnv, installed};

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn pages_in(folder: &str) -> Vec<PathBuf> {
    let mut pages: Vec<_> =
        fs::read_dir(project(folder)).unwrap().map(|entry| entry.unwrap().path()).collect();
    pages.retain(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.sort();
    pages
}

/// Runs a line that has to work. A `check` may find that its rule does not hold on the made-up photo.
#[track_caller]
fn run_example(env: &TestEnv, line: &str) {
    let needs_models = ["--remove-background", "faces", "--in subject", "--in background"]
        .iter()
        .chain(&["image ocr", "--ocr", "--in text", "text:", "pattern:", "sensitive"])
        .chain(&["--smooth-skin", "--red-eye"])
        .any(|word| line.contains(word));
    if (needs_models && !has_models()) || (line.contains("--raw") && !installed("convert")) {
        return;
    }
    let run = env.shell(line);
    // The made-up photo has no person in it, which is all that a model may object to.
    let excused =
        (run.status == 4 && line.contains("check")) || (needs_models && run.stderr.contains("found"));
    assert!(run.status == 0 || excused, "{line}\n{}{}", run.stdout, run.stderr);
}

/// Runs, in order and in a fresh folder, every `image` line of the page's blocks in `languages`.
fn run_page(page: &Path, languages: &[&str]) -> usize {
    let mut env = TestEnv::with_fixtures();
    let text = fs::read_to_string(page).unwrap();
    let _service = Mock::obliging().serve(&mut env);
    if text.contains("screenshot.png") {
        crate::ocr::put_screenshots(&env);
    }
    env.ok("open photo.jpg");
    let blocks = text
        .split("```")
        .skip(1)
        .step_by(2)
        .filter(|block| languages.contains(&block.lines().next().unwrap()));
    let lines: Vec<&str> = blocks
        .flat_map(str::lines)
        .filter(|line| line.starts_with("image ") || line.contains("| image "))
        .collect();
    lines.iter().for_each(|line| run_example(&env, line));
    lines.len()
}

#[test]
fn every_command_in_every_guide_runs() {
    let listed = TestEnv::new().ok("read");
    assert_eq!(
        listed["guides"].as_array().unwrap().len(),
        pages_in("guides").len(),
        "a guide is not embedded"
    );
    for page in pages_in("guides") {
        assert!(run_page(&page, &["sh", "text"]) >= 5, "{}", page.display());
    }
}

#[test]
fn every_command_in_the_docs_runs() {
    let count: usize =
        pages_in("docs").into_iter().chain([project("README.md")]).map(|page| run_page(&page, &["sh"])).sum();
    assert!(count > 20);
}

#[test]
fn every_example_in_help_runs() {
    for command in TestEnv::new().ok("help")["commands"].as_array().unwrap() {
        for example in command["examples"].as_array().unwrap() {
            let mut env = TestEnv::with_fixtures();
            let _service = Mock::obliging().serve(&mut env);
            env.shell_ok("image open photo.jpg && image edit --brightness 5");
            run_example(&env, example.as_str().unwrap());
        }
    }
}

#[test]
fn open_teaches_within_its_budget_and_every_line_runs() {
    let mut env = TestEnv::with_fixtures();
    let _service = Mock::obliging().serve(&mut env);
    let text = env.text("open photo.jpg");
    for part in [
        "Opened photo",
        "size: 640x480",
        "Edit (geometry)",
        "Edit (color - L1 basic)",
        "Edit (color - L2 advanced)",
        "Edit (AI)",
        "Session",
        "Learn more",
    ] {
        assert!(text.contains(part), "{part} is missing from:\n{text}");
    }
    assert!(text.chars().count() <= 2400 && !text.contains("--raw"), "{text}");
    for line in text.lines().filter(|line| line.starts_with("  image ")) {
        env.shell_ok("image open photo.jpg --fresh --confirm && image edit --flip h");
        run_example(&env, line);
    }
    let long = format!("{}.jpg", "a long name ".repeat(18));
    fs::copy(env.path("photo.jpg"), env.path(&long)).unwrap();
    assert!(env.text(&format!("open '{long}'")).chars().count() <= 2400);
}

/// A ground with rows of upright strokes, as of print, where `has_print` says.
fn printed(ground: impl Fn(u32, u32) -> u8, has_print: impl Fn(u32, u32) -> bool) -> RgbImage {
    RgbImage::from_fn(640, 480, |x, y| {
        let is_ink = has_print(x, y) && y % 24 < 12 && x % 9 < 2 && x % 90 < 60;
        Rgb([if is_ink { 30 } else { ground(x, y) }; 3])
    })
}

#[test]
fn open_offers_what_suits_the_picture() {
    let env = TestEnv::with_fixtures();
    env.put("screen.png", printed(|_, y| if y < 40 { 200 } else { 255 }, |_, y| y < 300));
    let is_sheet = |x: u32, y: u32| (150..490).contains(&x) && (30..450).contains(&y);
    let lit = |x: u32, y: u32| if is_sheet(x, y) { 190 } else { 60 } + (x / 40 + (x * x + y * 7) % 4) as u8;
    env.put("page.png", printed(lit, |x, y| (180..460).contains(&x) && (60..420).contains(&y)));
    let cases = [
        ("photo.jpg", "photo", "--remove"),
        ("screen.png", "screenshot", "ocr"),
        ("page.png", "page", "--scan"),
        ("logo.png", "flat-art", "shapes"),
    ];
    for (file, kind, first_offer) in cases {
        let answer = env.ok(&format!("open {file}"));
        assert_eq!(answer["looks_like"], kind, "{file}");
        assert!(answer["commands"][0].as_str().unwrap().contains(first_offer), "{answer:#}");
        assert!(env.text(&format!("open {file}")).chars().count() <= 2400, "{file}");
        for offer in &answer["commands"].as_array().unwrap()[..3] {
            run_example(&env, offer.as_str().unwrap());
        }
    }
}

#[test]
fn the_bare_command_fits_a_screen_names_every_command_and_every_example_runs() {
    let env = TestEnv::with_fixtures();
    let text = env.text("");
    assert_eq!(env.text("--help"), text);
    assert!(text.lines().count() <= 36 && text.lines().all(|line| line.chars().count() <= 100), "{text}");
    for command in env.ok("help")["commands"].as_array().unwrap() {
        assert!(text.split_whitespace().any(|word| word == command["name"]), "{command}");
    }
    let jobs = text.lines().filter_map(|line| Some(line.strip_prefix("  ")?.split_once(": ")?.1));
    let ways: Vec<&str> = jobs.flat_map(|ways| ways.split(" · ")).collect();
    assert!(ways.len() > 40);
    for way in ways {
        if way.starts_with("image ") {
            run_example(&env, way);
        } else {
            let output = if way.contains("--format") { "out.webp" } else { "out.jpg" };
            run_example(&env, &format!("image apply photo.jpg -o {output} --confirm {way}"));
        }
    }
}

#[test]
fn help_on_several_topics_gives_each_page_once_and_names_those_it_lacks() {
    let env = TestEnv::new();
    let text = env.text("help blur faces object zzzz");
    assert!(text.starts_with("--blur") && text.trim_end().ends_with("\"zzzz\"."), "{text}");
    assert_eq!(text.matches("Regions:").count(), 1);
    env.fails("help zzzz", 2);
}

#[test]
fn every_operation_describes_itself() {
    let env = TestEnv::new();
    for op in env.ok("help ops")["operations"].as_array().unwrap() {
        let name = op["name"].as_str().unwrap();
        let summary = op["summary"].as_str().unwrap();
        let page = env.text(&format!("help {name}"));
        assert!(page.starts_with(&format!("--{name}")) && page.contains("Example: image edit --"), "{page}");
        assert!((10..90).contains(&summary.len()) && !summary.ends_with('.'), "{summary}");
        assert_eq!(env.text(&format!("edit --{name} --help")), page);
    }
}

#[test]
fn search_understands_the_words_that_people_use() {
    let env = TestEnv::new();
    let cases = [
        ("portrait", "portrait-editing", ""),
        ("potrait retouching", "portrait-editing", ""),
        ("too dark", "low-light", "exposure"),
        ("make it pop", "quick-fix", "vibrance"),
        ("overexposed blown highlights", "quick-fix", "highlights"),
        ("yellowish", "color-casts", "white-balance"),
        ("yelow tint", "color-casts", "white-balance"),
        ("sharpn", "quick-fix", "sharpen"),
        ("smaller file", "web-export", ""),
        ("the horizon is crooked", "landscapes", "straighten"),
        ("hide a password", "screenshots-and-redaction", "redact"),
        ("watermrak", "watermarks", "overlay"),
        ("greyscale", "black-and-white", "grayscale"),
        ("face is dark against the window", "backlight", ""),
        ("transparent background", "cut-outs", "remove-background"),
        ("instagram", "social-sizes", ""),
    ];
    for (query, guide, operation) in cases {
        let answer = env.ok(&format!("search '{query}'"));
        assert_eq!(answer["guides"][0]["name"], guide, "{query}: {:#}", answer["guides"]);
        assert!(
            operation.is_empty()
                || answer["operations"].as_array().unwrap().iter().any(|op| op["name"] == operation),
            "{query}: {answer:#}"
        );
    }
    for query in ["zzzzqqq", "the", "\"(*:^", ""] {
        assert_eq!(env.ok(&format!("search '{query}'"))["guides"], serde_json::json!([]), "{query}");
    }
    assert!(env.text("read portrait").starts_with("# Editing a portrait"));
    assert!(!env.home().exists(), "learning writes nothing");
}

#[test]
fn a_jobs_usual_words_find_its_command_in_one_search() {
    let env = TestEnv::new();
    let jobs = [
        ("make a collage", "join"),
        ("put two pictures side by side", "join"),
        ("pack a sprite sheet", "join"),
        ("slice a sprite sheet", "split"),
        ("extract the frames of a gif", "split"),
        ("pdf to png", "split"),
        ("make a gif from frames", "animate"),
        ("photos to one searchable pdf", "pdf"),
        ("favicon", "icons"),
        ("blank canvas", "new"),
        ("find duplicates and blurry shots", "analyze"),
        ("cull a shoot", "analyze"),
        ("read the text in a screenshot", "ocr"),
        ("what changed between two screenshots", "diff"),
        ("resize every file in a folder", "batch"),
        ("get it under 200 kb", "save"),
        ("strip the gps location", "save"),
        ("count the faces", "locate"),
        ("which camera took this", "metadata"),
        ("convert heic to jpg", "apply"),
        ("remove a person", "remove"),
        ("erase a power line", "remove"),
        ("change the colour of a shirt", "recolor"),
        ("black out emails", "redact"),
        ("blur faces", "blur"),
        ("flatten a photographed receipt", "scan"),
        ("green screen", "color-key"),
        ("add a logo", "overlay"),
        ("red eye", "red-eye"),
        ("smooth skin", "smooth-skin"),
        ("dust spots", "heal"),
        ("round avatar", "round"),
        ("brighten the shadows", "fill-light"),
        ("draw an arrow at a button", "arrow"),
    ];
    let is_missed = |(words, name): &&(&str, &str)| {
        let answer = env.ok(&format!("search '{words}'"));
        let mut leaders =
            ["commands", "operations"].into_iter().flat_map(|list| [&answer[list][0], &answer[list][1]]);
        answer["found"] != true || !leaders.any(|entry| entry["name"] == *name)
    };
    let missed: Vec<_> = jobs.iter().filter(is_missed).collect();
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn the_reference_page_is_up_to_date() {
    assert!(
        TestEnv::new().text("manual") == fs::read_to_string(project("docs/reference.md")).unwrap(),
        "run: image manual > docs/reference.md"
    );
}
