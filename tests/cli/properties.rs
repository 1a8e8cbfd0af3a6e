//! What holds for every operation, and for any history.

use std::path::Path;

use image::{DynamicImage, GrayImage, Luma, RgbaImage, imageops};
use serde_json::{Value, json};

use crate::ai::{Mock, has_models};
use crate::harness::{TestEnv, distance, installed, load, logo, rounds, scene};

const EDITS: &[&str] = &[
    "--brightness 25",
    "--exposure 1.5",
    "--exposure -1.5 --saturation 30",
    "--contrast -20 --gamma 1.1 --vibrance 20",
    "--shadows 20 --temperature 10 --levels 2%,97% --hue 9",
    "--flip h --contrast 15",
    "--rotate 90",
    "--sigmoidal 3 --resize 90% --brightness -8",
    "--sharpen --blur 0.6",
    "--grain 20",
    "--invert --in ellipse:60%x60%+10%+10% --feather 2",
    "--saturation -80 --strength 40",
    "--round 4",
];

#[test]
fn any_history_gives_the_picture_that_apply_gives_for_its_steps() {
    for seed in 0..rounds(4) as u64 {
        let mut random = fastrand::Rng::with_seed(seed);
        let source = DynamicImage::from(scene(61, 43));
        let env = TestEnv::with(if seed % 3 == 2 { source.to_rgb16().into() } else { source });
        for _ in 0..24 {
            let edit = EDITS[random.usize(..EDITS.len())];
            let step = random.u32(1..10);
            let line = match random.u32(..20) {
                0..12 => format!("edit {edit}"),
                12..14 => format!("undo {}", random.u32(1..4)),
                14 => "redo".into(),
                15..17 => format!("revise {step} {edit}"),
                17 => format!("revise {step} --drop"),
                18 => "clean".into(),
                _ => "reset".into(),
            };
            let (status, answer) = env.json(&line);
            let refusals = ["NOTHING_TO_UNDO", "NOTHING_TO_REDO", "NO_SUCH_STEP", "CANNOT_REVISE"];
            assert!(
                status == 0 || refusals.contains(&answer["error"]["code"].as_str().unwrap()),
                "seed {seed}: {answer:#}"
            );
            let steps: Vec<Value> = env.ok("history")["steps"]
                .as_array()
                .unwrap()
                .iter()
                .map(|step| step["operations"].clone())
                .collect();
            env.write("steps.json", json!({ "format": 1, "steps": steps }).to_string());
            env.ok("apply photo.png --recipe steps.json -o out.png --confirm");
            // Colour under wholly clear pixels is not saved.
            let visible = |picture: DynamicImage| {
                picture
                    .to_rgba16()
                    .pixels()
                    .map(|pixel| if pixel[3] == 0 { [0; 4] } else { pixel.0 })
                    .collect::<Vec<_>>()
            };
            assert!(
                visible(env.current()) == visible(env.get("out.png")),
                "seed {seed}, after {line}: {steps:#?}"
            );
        }
    }
}

/// The registry's entries that can run here.
pub fn operations(env: &TestEnv) -> Vec<Value> {
    let runs = |op: &Value| match op["name"].as_str().unwrap() {
        "remove-background" | "smooth-skin" | "red-eye" => has_models(),
        "raw" => installed("convert"),
        _ => true,
    };
    env.ok("help ops")["operations"].as_array().unwrap().iter().filter(|op| runs(op)).cloned().collect()
}

pub fn words_of(example: &Value) -> &str {
    example.as_str().unwrap().strip_prefix("image edit ").unwrap()
}

#[test]
fn every_operation_survives_awkward_pictures_at_its_extremes() {
    let mut env = TestEnv::with_fixtures();
    let _service = Mock::obliging().serve(&mut env);
    let pictures: [DynamicImage; 6] = [
        scene(1, 1).into(),
        scene(1, 37).into(),
        scene(37, 1).into(),
        GrayImage::from_fn(19, 13, |x, y| Luma([(x * y) as u8])).into(),
        RgbaImage::new(11, 9).into(),
        DynamicImage::from(logo(21)).to_rgba16().into(),
    ];
    std::fs::create_dir(env.path("awkward")).unwrap();
    pictures
        .into_iter()
        .enumerate()
        .for_each(|(index, picture)| env.put(&format!("awkward/{index}.png"), picture));
    for op in operations(&env) {
        let extremes = op["extremes"].as_array().unwrap();
        for example in extremes.iter().chain([&op["example"]]) {
            check_survival(&env.json(&batch(example, "")).1, example);
        }
        for example in extremes.iter().take(1).chain([&op["example"]]) {
            let (status, answer) = env.json(&batch(example, SOFT_REGION));
            // An operation that moves pixels takes no region.
            if status != 2 {
                check_survival(&answer, example);
            }
        }
    }
}

const SOFT_REGION: &str = "--in ellipse:60%x60%+0+0 --feather 1000 --strength 50";

fn batch(example: &Value, settings: &str) -> String {
    format!("batch awkward {} {settings} -o out --max-calls 6", words_of(example))
}

fn check_survival(answer: &Value, example: &Value) {
    let results = answer["results"].as_array().unwrap_or_else(|| panic!("{example}: {answer:#}"));
    assert_eq!(results.len(), 6, "{example}: {answer:#}");
    for result in results {
        if result["ok"] != true {
            // A value may not suit so odd a picture, but it has to be refused in so many words.
            let error = &result["error"];
            assert!(error["code"] != "INTERNAL" && error["hint"] != "", "{example}: {result:#}");
        } else if result["input"].as_str().unwrap().ends_with("5.png") {
            let output = load(Path::new(result["output"].as_str().unwrap()));
            assert!(output.color().bytes_per_pixel() >= 6, "{example} lost 16 bits");
        }
    }
}

/// `IMAGE_BLESS=1` writes the reference pictures instead. Look at them before committing.
#[test]
fn every_example_matches_its_reference_picture() {
    let (env, folder) =
        (TestEnv::with_fixtures(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/references"));
    let mut faults = Vec::new();
    // These depend on a model, a service, another program's version or a page, and have tests of their own.
    for op in operations(&env).iter().filter(|op| {
        !["prompt", "remove-background", "raw", "scan", "smooth-skin", "red-eye"]
            .contains(&op["name"].as_str().unwrap())
    }) {
        let name = op["name"].as_str().unwrap();
        let words = words_of(&op["example"]);
        let before = match name {
            "flatten" | "drop-shadow" => "--round 30 ",
            "trim" => "--pad 9 ",
            "auto" => "--exposure -1.5 --flip h --flip h ",
            _ => "",
        };
        let mut got = env.apply(scene(128, 96), &format!("{before}{words}"));
        if got.width() > 200 {
            got = env.apply(got, "--resize 160");
        }
        let path = folder.join(format!("{name}.png"));
        if std::env::var_os("IMAGE_BLESS").is_some() {
            std::fs::copy(env.path("out.png"), &path).unwrap();
        }
        let wanted = load(&path);
        if (got.width(), got.height()) != (wanted.width(), wanted.height()) || distance(&got, &wanted) > 1 {
            let mut both =
                RgbaImage::new(wanted.width() + 4 + got.width(), wanted.height().max(got.height()));
            imageops::overlay(&mut both, &wanted, 0, 0);
            imageops::overlay(&mut both, &got, i64::from(wanted.width()) + 4, 0);
            let shown = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-wanted-and-got.png"));
            both.save(&shown).unwrap();
            faults.push(shown);
        }
    }
    assert!(faults.is_empty(), "these differ from their references: {faults:#?}");
}
