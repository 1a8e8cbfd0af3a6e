//! JPEG through the binary: every coding, damage, lossless turns and reduced-size decoding.

use std::fs;

use image::{DynamicImage, Rgb, RgbImage};
use libjpeg_turbo_rs::{self as turbo, ColorSpace, Encoder, PixelFormat};

use crate::harness::{TestEnv, codes, distance, installed, scene};

fn encoder(picture: &RgbImage) -> Encoder<'_> {
    Encoder::new(picture, picture.width() as usize, picture.height() as usize, PixelFormat::Rgb).quality(90)
}

fn pixels(file: &[u8]) -> DynamicImage {
    let image = turbo::decompress_to(file, PixelFormat::Rgb).unwrap();
    RgbImage::from_raw(image.width as u32, image.height as u32, image.data).unwrap().into()
}

/// An environment with `file` as photo.jpg.
fn holding(file: &[u8]) -> TestEnv {
    let env = TestEnv::new();
    env.write("photo.jpg", file);
    env
}

fn psnr(a: &DynamicImage, b: &DynamicImage) -> f64 {
    let (a, b) = (a.to_rgb8(), b.to_rgb8());
    assert_eq!(a.dimensions(), b.dimensions());
    let squares: f64 = a.iter().zip(b.iter()).map(|(&a, &b)| f64::from(a.abs_diff(b)).powi(2)).sum();
    10.0 * (255.0 * 255.0 * a.len() as f64 / squares).log10()
}

#[test]
fn every_coding_opens_as_imagemagick_reads_it() {
    if !installed("convert") {
        return;
    }
    let picture = scene(75, 53);
    let codings = [
        ("baseline", encoder(&picture)),
        ("restarts", encoder(&picture).restart_blocks(3)),
        ("progressive", encoder(&picture).progressive(true)),
        ("arithmetic", encoder(&picture).arithmetic(true)),
        ("grey", encoder(&picture).grayscale_from_color(true)),
        ("RGB", encoder(&picture).colorspace(ColorSpace::Rgb)),
        ("4:2:2", encoder(&picture).subsampling(turbo::Subsampling::S422)),
    ];
    for (name, encoder) in codings {
        let env = holding(&encoder.encode().unwrap());
        assert!(codes(&env.ok("open photo.jpg"), "warnings").is_empty(), "{name}");
        env.shell_ok("convert photo.jpg theirs.png");
        assert!(distance(&env.current(), &env.get("theirs.png")) <= 1, "{name}");
    }
}

#[test]
fn twelve_bits_open_at_the_right_brightness() {
    let samples = vec![3000; 16 * 16 * 3];
    let env = holding(&turbo::compress_12bit(&samples, 16, 16, 3, 95, turbo::Subsampling::S444).unwrap());
    let brightness = env.ok("open photo.jpg")["stats"]["brightness"].as_f64().unwrap();
    assert!((brightness - 100.0 * 3000.0 / 4095.0).abs() < 1.0, "{brightness}");
}

#[test]
fn inks_are_not_a_negative() {
    if !installed("convert") {
        return;
    }
    // Adobe's way: 255 is no ink. This is full magenta and yellow, under a fifth of black.
    let inverted = [255, 0, 0, 204].repeat(16 * 16);
    let env = TestEnv::new();
    let file = turbo::compress(&inverted, 16, 16, PixelFormat::Cmyk, 100, turbo::Subsampling::S444).unwrap();
    env.write("cmyk.jpg", file);
    env.shell_ok("convert -size 16x16 'xc:cmyk(0,255,255,51)' -quality 100 ycck.jpg");
    env.shell_ok("convert -size 16x16 'xc:cmyk(0,255,255,51)' -quality 100 -interlace plane progressive.jpg");
    for name in ["cmyk.jpg", "ycck.jpg", "progressive.jpg"] {
        env.ok(&format!("apply {name} -o out.png --confirm"));
        let red = RgbImage::from_pixel(16, 16, Rgb([204, 0, 0]));
        assert!(distance(&env.get("out.png"), &red.into()) <= 2, "{name}");
    }
}

#[test]
fn a_cut_file_opens_with_a_warning_if_most_is_there() {
    let picture = scene(160, 240);
    for progressive in [false, true] {
        let file = encoder(&picture).progressive(progressive).encode().unwrap();
        for ending in [&[][..], &[0xFF, 0xD9]] {
            let env = holding(&[&file[..file.len() * 4 / 5], ending].concat());
            for command in ["open photo.jpg", "apply photo.jpg -o out.png"] {
                assert_eq!(
                    codes(&env.ok(command), "warnings"),
                    ["TRUNCATED"],
                    "{command} {progressive} {ending:?}"
                );
            }
            let top = |picture: &DynamicImage| picture.crop_imm(0, 0, 160, 100);
            assert!(psnr(&top(&env.current()), &top(&pixels(&file))) > 35.0);

            let env = holding(&[&file[..file.len() / 8], ending].concat());
            let error = env.fails("open photo.jpg", 1);
            assert_eq!(error["code"], "UNREADABLE_IMAGE");
            assert!(error["message"].as_str().unwrap().contains("truncated"), "{error}");
        }
    }
}

#[test]
fn a_header_that_claims_too_much_is_refused() {
    let mut file = encoder(&scene(16, 16)).encode().unwrap();
    let size = file.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap() + 5;
    for (side, code) in [(60_000_u16, "LIMIT_EXCEEDED"), (4000, "UNREADABLE_IMAGE")] {
        file[size..size + 4].copy_from_slice(&side.to_be_bytes().repeat(2));
        assert_eq!(holding(&file).fails("open photo.jpg", 1)["code"], code);
    }
}

#[test]
fn turning_all_the_way_round_loses_nothing_and_drops_what_was_appended() {
    let picture = scene(96, 64);
    let file = encoder(&picture).quality(50).comment("a secret").encode().unwrap();
    let env = holding(&[&file[..], b"a secret video"].concat());
    let mut name = "photo.jpg".to_string();
    for (index, operation) in ["", "--rotate 90", "--flip h", "--rotate 90", "--flip h"].iter().enumerate() {
        env.ok(&format!("apply {name} {operation} -o {index}.jpg"));
        name = format!("{index}.jpg");
        let saved = env.read(&name);
        assert!(saved.len() < file.len() && !saved.windows(6).any(|word| word == b"secret"), "{operation}");
    }
    assert_eq!(distance(&pixels(&env.read(&name)), &pixels(&file)), 0);
}

#[test]
fn shrinking_stays_within_40_db_of_exact() {
    let lines =
        RgbImage::from_fn(640, 480, |x, y| Rgb([if x % 32 == 0 || y % 32 == 0 { 0 } else { 255 }; 3]));
    for picture in [scene(640, 480), scene(641, 479), lines] {
        let env = holding(&encoder(&picture).encode().unwrap());
        for width in [256, 60] {
            env.ok(&format!("apply photo.jpg --resize {width} -o quick.png --confirm"));
            env.ok(&format!("apply photo.jpg --resize {width} --exact -o exact.png --confirm"));
            assert!(psnr(&env.get("quick.png"), &env.get("exact.png")) >= 40.0, "to {width}");
        }
    }
}

#[test]
fn a_file_is_the_same_on_any_number_of_cores() {
    let files = [1, 5].map(|threads| {
        let mut env = TestEnv::new();
        env.set("RAYON_NUM_THREADS", threads);
        env.put_jpeg("photo.jpg", &scene(1400, 600));
        env.ok("apply photo.jpg --resize 560 -o out.jpg");
        env.read("out.jpg")
    });
    assert!(files[0] == files[1]);
}

#[test]
fn a_side_too_long_for_jpeg_is_refused_and_nothing_is_written() {
    let env = TestEnv::with(RgbImage::new(65_501, 1));
    let error = env.fails("save -o out.jpg", 1);
    assert!(error["message"].as_str().unwrap().contains("65501x1"), "{error}");
    assert!(!fs::exists(env.path("out.jpg")).unwrap());
}

#[test]
fn a_crop_is_the_same_whether_or_not_the_whole_file_is_measured() {
    let env = TestEnv::new();
    env.put_jpeg("in.jpg", &scene(300, 400));
    let text = env.text("apply in.jpg --crop 100x90+50+200 -o part.png");
    let answer = env.ok("apply in.jpg --crop 100x90+50+200 -o measured.png");
    assert!(!text.contains("(was") && answer["before"]["height"] == 400, "{text}");
    assert!(env.text("apply in.jpg --crop 100x90+50+200 --exact -o exact.png").contains("(was 300x400)"));
    env.ok("apply in.jpg -o whole.png");
    assert!(env.get("part.png").to_rgb8() == env.get("whole.png").crop_imm(50, 200, 100, 90).to_rgb8());
    assert_eq!(env.read("part.png"), env.read("measured.png"));
}
