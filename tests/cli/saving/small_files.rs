//! Palettes and one bit by default, and `--optimize`, `--progressive` and `--quality auto`.

use image::{Luma, Rgb, RgbImage};
use serde_json::json;

use super::{env, holds, seen, tags, writable};
use crate::harness::{TestEnv, codes, distance, scene};

#[test]
fn a_picture_that_still_fits_its_palette_keeps_it_and_one_that_swells_names_the_cure() {
    let Some(env) = env() else { return };
    env.put("full.png", scene(200, 150));
    env.shell_ok("convert full.png -colors 64 PNG8:in.png");
    for (name, layout, wanted) in
        [("out.png", "-ColorType", "3"), ("out.tif", "-PhotometricInterpretation", "3")]
    {
        let answer = env.ok(&format!("apply in.png --crop 150x100+9+7 -o {name}"));
        assert_eq!((tags(&env, name, layout).as_str(), codes(&answer, "notes").len()), (wanted, 0));
        assert_eq!(seen(&env, name, ""), seen(&env, "in.png", "-crop 150x100+9+7"));
    }
    let answer = env.ok("apply in.png --resize 180 -o large.png");
    assert!(
        codes(&answer, "notes").contains(&"PALETTE_LOST")
            && answer["notes"].to_string().contains("--palette")
    );
}

#[test]
fn any_picture_of_few_colours_gets_a_palette_or_one_bit() {
    let Some(env) = env() else { return };
    env.put("in.png", scene(600, 450));
    let cases = [
        ("--pixelate 50", "png", "-ColorType", "3"),
        ("--pixelate 50", "tif", "-PhotometricInterpretation", "3"),
        ("--threshold 50%", "png", "-BitDepth", "1"),
        ("--threshold 50%", "tif", "-BitsPerSample", "1"),
        // Only the last rows have many colours.
        ("--grain 80 --then --paint red --in 600x400+0+0", "png", "-ColorType", "2"),
    ];
    for (steps, ending, tag, wanted) in cases {
        let name = format!("out.{ending}");
        env.shell_ok(&format!(
            "for out in {name} out.bmp; do image apply in.png {steps} -o $out --confirm; done"
        ));
        assert_eq!(tags(&env, &name, tag), wanted, "{steps} {ending}");
        assert!(seen(&env, &name, "") == seen(&env, "out.bmp", ""), "{steps} {ending}");
    }
}

#[test]
fn a_one_bit_scan_stays_one_bit() {
    let Some(env) = env() else { return };
    let ring = |x: u32, y: u32| (f64::from(x) - 90.0).hypot(f64::from(y) - 70.0) as u32 / 23 % 2;
    env.put("page.png", image::GrayImage::from_fn(203, 150, |x, y| Luma([255 * ring(x, y) as u8])));
    env.shell_ok("convert page.png -monochrome -compress Group4 in.tif");
    for name in ["out.tif", "out.png"] {
        env.ok(&format!("apply in.tif --rotate 90 -o {name}"));
        assert_eq!(tags(&env, name, "-BitsPerSample -BitDepth"), "1");
        assert_eq!(seen(&env, name, ""), seen(&env, "in.tif", "-rotate 90"));
    }
    assert_eq!(tags(&env, "out.tif", "-Compression"), "4");
}

#[test]
fn a_lossless_webp_stays_lossless_until_a_quality_or_a_cap_says_otherwise() {
    let env = TestEnv::new();
    env.put("in.png", scene(96, 64));
    env.ok("apply in.png --lossless -o in.webp");
    let exact = env.ok("apply in.webp --flip h -o out.webp");
    assert!(exact["quality"].is_null() && holds(&env.read("out.webp"), b"VP8L"));
    assert_eq!(env.ok("apply in.webp --flip h -q 70 -o lossy.webp")["quality"], 70);
    let cap = exact["bytes"].as_u64().unwrap() - 1;
    assert_eq!(env.ok(&format!("apply in.webp --flip h --max-bytes {cap} -o capped.webp"))["quality"], 85);
}

#[test]
fn optimizing_an_unedited_file_changes_no_pixel_and_never_adds_a_byte() {
    let Some(env) = env() else { return };
    env.put("a.png", scene(123, 77));
    env.shell_ok(
        "convert a.png -define jpeg:optimize-coding=false -sampling-factor 2x2 b.jpg && \
         exiftool -q -n -Orientation=6 b.jpg && convert a.png -colorspace Gray -define jpeg:optimize-coding=false c.jpg && \
         convert a.png -compress None d.tif && convert a.png e.webp && convert a.png f.gif && \
         convert a.png -colorspace CMYK g.tif && convert a.png h.bmp",
    );
    let names = ["a.png", "b.jpg", "c.jpg", "d.tif", "e.webp", "f.gif", "g.tif", "h.bmp"];
    for (index, name) in names.into_iter().enumerate() {
        env.ok(&format!("apply {name} --optimize -o once/"));
        env.ok(&format!("apply once/{name} --optimize -o twice/"));
        let [before, once, twice] =
            ["", "once/", "twice/"].map(|folder| env.read(&format!("{folder}{name}")).len());
        assert!(
            twice <= once && once <= before && (index > 3 || once < before),
            "{name}: {before}, {once}, {twice}"
        );
        assert_eq!(
            seen(&env, &format!("once/{name}"), "-auto-orient"),
            seen(&env, name, "-auto-orient"),
            "{name}"
        );
    }
    assert_eq!(env.read("once/g.tif"), env.read("g.tif"));
    env.ok("apply g.tif --optimize --profile srgb -o rgb.tif");
    assert!(["2", "3"].contains(&tags(&env, "rgb.tif", "-PhotometricInterpretation").as_str()));
}

#[test]
fn optimizing_still_removes_the_location() {
    let Some(env) = env() else { return };
    env.put("in.png", scene(64, 48));
    for name in ["a.jpg", "a.png", "a.webp"] {
        env.shell_ok(&format!(
            "image apply in.png --optimize -o {name} && exiftool -q -GPSLatitude=16.77 {name}"
        ));
        env.ok(&format!("apply {name} --optimize -o out/"));
        assert_eq!(tags(&env, &format!("out/{name}"), "-GPSLatitude"), "", "{name}");
    }
}

#[test]
fn optimizing_an_edited_picture_makes_a_smaller_file_of_it() {
    let env = TestEnv::with(scene(160, 120));
    env.ok("edit --flip h");
    for name in ["a.png", "a.jpg"] {
        let usual = env.ok(&format!("save -o {name}"))["bytes"].as_u64();
        assert!(env.ok(&format!("save -o {name} --optimize"))["bytes"].as_u64() < usual, "{name}");
    }
    assert_eq!(distance(&env.get("a.png"), &env.current()), 0);
    assert!(env.ok("diff a.png a.jpg")["psnr"].as_f64().unwrap() > 33.0);
}

#[test]
fn a_progressive_jpeg_has_the_pixels_of_the_baseline_one() {
    let Some(env) = env() else { return };
    env.put_jpeg("in.jpg", &scene(75, 41));
    for steps in ["", "--resize 61", "--resize 61 --chroma 444", "--resize 1"] {
        env.ok(&format!("apply in.jpg {steps} -o plain.jpg --confirm"));
        env.ok(&format!("apply in.jpg {steps} --progressive -o out.jpg --confirm"));
        assert_eq!(tags(&env, "out.jpg", "-EncodingProcess"), "2");
        assert_eq!(seen(&env, "out.jpg", ""), seen(&env, "plain.jpg", ""), "{steps}");
    }
    assert_eq!(codes(&env.ok("apply in.jpg --progressive -o out.png"), "notes"), ["OPTION_IGNORED"]);
}

#[test]
fn automatic_quality_is_lower_where_a_loss_shows_less() {
    let env = TestEnv::new();
    env.put("plain.png", RgbImage::from_pixel(64, 64, Rgb([128; 3])));
    env.put("detailed.png", scene(64, 64));
    for ending in writable(&["jpg", "webp", "avif"]) {
        let [plain, detailed] = ["plain", "detailed"].map(|name| {
            env.ok(&format!("apply {name}.png --quality auto -o {name}.{ending}"))["quality"]
                .as_u64()
                .unwrap()
        });
        assert!(plain < detailed && detailed <= 95, "{ending}: {plain}, {detailed}");
    }
    assert_eq!(env.ok("apply detailed.png --resize 4 -q auto -o tiny.jpg")["quality"], json!(90));
    env.fails("apply plain.png -q auto --lossless -o out.webp", 2);
}

#[test]
fn a_mixed_folder_that_is_shrunk_in_place_grows_no_file() {
    let env = TestEnv::new();
    env.put("in.png", scene(96, 64));
    env.shell_ok("image apply in.png -q 30 -o site/a.jpg && image apply in.png --optimize -o site/b.png");
    let before = ["site/a.jpg", "site/b.png"].map(|name| env.read(name));
    env.ok("batch site -q 90 -o site --confirm");
    assert!(["site/a.jpg", "site/b.png"].map(|name| env.read(name)) == before);
    env.ok("batch site --palette 16 -o site --confirm");
    assert!(env.read("site/a.jpg") == before[0] && holds(&env.read("site/b.png"), b"PLTE"));
}

#[test]
fn optimizing_leaves_a_motion_photo_whole_and_setting_a_field_says_what_it_drops() {
    let env = TestEnv::new();
    env.put_jpeg("still.jpg", &scene(32, 32));
    env.write("in.jpg", [&env.read("still.jpg")[..], b"MotionPhoto_Data....ftypmp42"].concat());
    env.ok("apply in.jpg --optimize -o same.jpg");
    assert_eq!(env.read("same.jpg"), env.read("in.jpg"));
    assert!(env.text("apply in.jpg --set title=Hills -o titled.jpg").contains("motion video"));
}
