//! `pdf`, read back by qpdf and poppler.

use image::{DynamicImage, Rgb, RgbImage};

use crate::ai::has_models;
use crate::harness::{TestEnv, codes, installed, logo, scene};

fn has_readers() -> bool {
    installed("qpdf") && installed("pdftoppm")
}

/// Each page at 96 dpi, once qpdf has found the file sound.
fn pages(env: &TestEnv, name: &str) -> Vec<RgbImage> {
    let run = env.shell(&format!(
        "rm -f page-*; qpdf --check {name} >/dev/null && pdftoppm -r 96 -png {name} page && ls page-*"
    ));
    assert_eq!((run.status, run.stderr.as_str()), (0, ""));
    run.stdout.lines().map(|name| env.get(name).into_rgb8()).collect()
}

fn mean_difference(page: &RgbImage, wanted: &DynamicImage) -> f64 {
    let small = |picture: &RgbImage| image::imageops::thumbnail(picture, 12, 12);
    let sum: u32 =
        small(page).iter().zip(small(&wanted.to_rgb8()).iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    f64::from(sum) / (12.0 * 12.0 * 3.0)
}

#[test]
fn every_kind_of_picture_looks_on_its_page_as_it_does_opened() {
    if !has_readers() {
        return;
    }
    let env = TestEnv::new();
    std::fs::create_dir(env.path("in")).unwrap();
    (1..=8).for_each(|number| env.put_jpeg(&format!("in/turned-{number}.jpg"), &scene(96, 60)));
    env.put("in/clear.png", logo(60));
    env.put("in/photo.png", scene(96, 60));
    env.shell_ok(
        "cd in; for n in 1 2 3 4 5 6 7 8; do echo -Orientation#=$n; echo turned-$n.jpg; echo -execute; done \
         | exiftool -@ - -common_args -q -overwrite_original; \
         convert photo.png -colorspace gray grey.jpg; convert photo.png -threshold 50% -type bilevel ink.png; \
         convert photo.png -colors 12 PNG8:few.png; convert photo.png -depth 16 PNG48:deep.png; \
         image batch . --format png --background white -o ../opened",
    );
    assert_eq!(env.ok("pdf in -o out.pdf")["pages"], 14);
    for (page, name) in pages(&env, "out.pdf").iter().zip(env.shell_ok("ls opened").lines()) {
        let wanted = env.get(&format!("opened/{name}"));
        assert_eq!(page.width() > page.height(), wanted.width() > wanted.height(), "{name}");
        assert!(mean_difference(page, &wanted) < 8.0, "{name}: {}", mean_difference(page, &wanted));
    }
}

#[test]
fn a_jpeg_goes_in_as_it_is_but_for_its_location() {
    if !has_readers() {
        return;
    }
    let env = TestEnv::new();
    env.put_jpeg("plain.jpg", &scene(64, 48));
    env.shell_ok(
        "exiftool -q -GPSLatitude=48.8 -GPSLatitudeRef=N -XMP:City=Examplecity -o placed.jpg plain.jpg",
    );
    let answer = env.ok("pdf plain.jpg placed.jpg --page a4 --set 'title=Zoë (draft) \\' -o out.pdf");
    assert!(codes(&answer, "notes").contains(&"LOCATION_REMOVED"));
    assert_eq!(answer["millimetres"], serde_json::json!([210.0, 297.0]));
    let info = env.shell_ok("pdfimages -j out.pdf got && pdfinfo out.pdf");
    assert!(info.contains("(A4)") && info.contains("Zoë (draft) \\"), "{info}");
    assert!(
        env.read("got-000.jpg") == env.read("plain.jpg") && env.read("got-001.jpg") == env.read("plain.jpg")
    );
}

#[test]
fn a_cap_is_met_or_refused() {
    if !has_readers() {
        return;
    }
    let env = TestEnv::new();
    env.put("large.png", scene(700, 300));
    env.put_jpeg("small.jpg", &scene(32, 32));
    let answer = env.ok("pdf large.png small.jpg --max-bytes 12KB -o out.pdf");
    assert!(codes(&answer, "notes").contains(&"REDUCED_TO_FIT") && env.read("out.pdf").len() <= 12_000);
    assert!(mean_difference(&pages(&env, "out.pdf")[0], &env.get("large.png")) < 4.0);
    assert_eq!(env.fails("pdf large.png --max-bytes 1KB -o tiny.pdf", 1)["code"], "MAX_BYTES_EXCEEDED");
    assert!(!env.path("tiny.pdf").exists());
}

#[test]
fn hidden_text_lies_on_its_words_and_holds_nothing_redacted() {
    if !has_readers() || !has_models() {
        return;
    }
    let env = TestEnv::new();
    let words =
        "--text 'Invoice (café) total' --at 40,20 --size 24 --text 'Password hunter' --at 40,80 --size 24";
    let page = env.apply(RgbImage::from_pixel(320, 128, Rgb([255; 3])), words);
    env.ok("pdf out.png --redact 320x50+0+70 --ocr -o out.pdf");
    assert_eq!(env.shell_ok("pdftotext out.pdf -").trim(), "Invoice (café) total");
    let boxes = env.shell_ok("pdftotext -bbox out.pdf - | grep '>Invoice<'");
    let edges: Vec<f32> =
        boxes.split('"').skip(1).step_by(2).map(|points| points.parse::<f32>().unwrap() / 0.75).collect();
    assert!(
        edges.iter().zip([42.0, 23.0, 126.0, 47.0]).all(|(edge, wanted)| (edge - wanted).abs() < 7.0),
        "{edges:?}"
    );
    env.ok("pdf out.png --ocr -o whole.pdf");
    assert!(mean_difference(&pages(&env, "whole.pdf")[0], &page) < 2.0);
}

#[test]
fn a_jpeg_with_a_stray_marker_in_its_data_does_not_go_in_unseen() {
    let env = TestEnv::new();
    env.put_jpeg("a.jpg", &scene(160, 120));
    let mut file = env.read("a.jpg");
    let late = file.len() - 100;
    file[late..late + 2].copy_from_slice(b"\xff\x2d");
    env.write("a.jpg", file);
    assert_ne!(env.ok("pdf a.jpg -o a.pdf")["warnings"], serde_json::json!([]));
}
