//! Each format's variants give the right pixels.

use image::GenericImageView;

use super::{CARD, CONVERT, assert_quarters, card, is_built, open, open_fixture, quarters, with_card};
use crate::harness::{TestEnv, codes, distance, installed, scene};

#[test]
fn every_fixture_shows_the_card_upright() {
    let names = "card.jpg card.svg alpha-interlaced.png runs.bmp alpha-sizes.ico alpha-lossy.webp lzw.tif \
                 big-planar-tiles.tif ycbcr-jpeg.tif limited-709.avif deep.avif alpha-premultiplied.avif \
                 turned.avif cropped.avif square-grid.avif alpha.heic deep.heic lossy.jxl alpha.jxl";
    for name in names.split_whitespace().filter(|name| is_built(name)) {
        let (_, picture) = open_fixture(name, "");
        assert_eq!(
            picture.dimensions(),
            if name.starts_with("square") { (128, 128) } else { (64, 48) },
            "{name}"
        );
        assert_quarters(name, &picture, CARD, 4);
        let alpha = name.starts_with("alpha");
        let colour = picture.color();
        assert_eq!(colour.has_alpha(), alpha, "{name}");
        assert!(quarters(&picture)[3][3].abs_diff(if alpha { 128 } else { 255 }) <= 1, "{name}");
        assert_eq!(colour.bytes_per_pixel() > colour.channel_count(), name.starts_with("deep"), "{name}");
    }
}

#[test]
fn fax_pages_have_their_ink_in_the_right_place() {
    for name in ["ink-group3.tif", "ink-group4.tif"] {
        assert_quarters(name, &open_fixture(name, "").1, [[0; 3], [255; 3], [0; 3], [255; 3]], 0);
    }
}

#[test]
fn variants_open_as_imagemagick_reads_them() {
    let Some(env) = with_card() else { return };
    env.put("in.png", scene(67, 45));
    let clear = "-alpha set -channel A -fx i/w +channel";
    let variants = [
        "-compress rle a.tif",
        "-compress jpeg b.tif",
        "-monochrome -compress fax c.tif",
        "-monochrome -compress group4 d.tif",
        "-colorspace gray -depth 4 e.tif",
        "-colorspace gray -depth 12 f.tif",
        "-depth 16 -define tiff:endian=msb -compress lzw g.tif",
        "-depth 32 -define quantum:format=floating-point -compress zip h.tif",
        "-colors 12 -type palette -depth 4 i.tif",
        "-define tiff:tile-geometry=32x16 -orient right-top j.tif",
        "-colorspace cmyk k.tif",
        "-colorspace ycbcr l.tif",
        &format!("{clear} -depth 16 -define tiff:alpha=associated m.tif"),
        &format!("{clear} -colorspace cmyk n.tif"),
        &format!("{clear} -colorspace gray -depth 16 o.png"),
        "-colorspace gray -depth 2 p.png",
        &format!("{clear} q.bmp"),
        "-interlace gif r.gif",
        "-quality 80 s.webp",
    ];
    for variant in variants {
        let name = variant.rsplit(' ').next().unwrap();
        let seen = format!("{CONVERT} {name} -auto-orient -colorspace srgb png64:seen.png");
        env.shell_ok(&format!("{CONVERT} in.png {variant} && {seen}"));
        assert!(distance(&open(&env, name).1, &env.get("seen.png")) <= 1, "{variant}");
    }
}

#[test]
fn the_format_is_told_by_content() {
    let env = TestEnv::new();
    for name in ["really_jpeg.png", "no-ending", "SHOUT.GIF"] {
        env.put_jpeg(name, &card());
        let (answer, picture) = open(&env, name);
        assert_eq!((answer["format"].as_str(), picture.dimensions()), (Some("jpeg"), (64, 48)));
        assert!(std::fs::read(answer["output"].as_str().unwrap()).unwrap().starts_with(b"\x89PNG"));
        env.ok("save -o out.png --confirm");
        assert!(env.read("out.png").starts_with(b"\x89PNG"));
    }
}

#[test]
fn an_orientation_tag_is_applied_in_each_format_that_has_one() {
    let Some(env) = with_card().filter(|_| installed("exiftool")) else { return };
    for name in ["a.jpg", "b.png", "c.webp", "d.tif"] {
        env.shell_ok(&format!("{CONVERT} card.png -quality 95 {name} && exiftool -n -Orientation=6 {name}"));
        assert_eq!(open(&env, name).1.dimensions(), (48, 64), "{name}");
        env.ok("edit --resize 24");
        env.ok("save -o out.png --confirm");
        assert_quarters(name, &env.get("out.png"), [CARD[2], CARD[0], CARD[3], CARD[1]], 4);
    }
}

#[test]
fn metadata_is_carried_out_of_each_container() {
    let Some(env) = with_card().filter(|_| installed("exiftool")) else { return };
    let tags = "-EXIF:Copyright=Studio -EXIF:ISO=400 -EXIF:GPSLatitude=51.5 -XMP:Title=Card";
    for name in ["lzw.tif", "alpha-interlaced.png", "alpha-lossy.webp", "deep.heic", "deep.avif"] {
        if is_built(name) {
            env.write(name, super::fixture(name));
            env.shell_ok(&format!(
                "exiftool {tags} {name} && image apply {name} --flip h --metadata keep -o {name}.jpg"
            ));
            let read = format!("exiftool -n -s3 -Copyright -ISO -GPSLatitude -Title {name}.jpg");
            assert_eq!(env.shell_ok(&read), "Studio\n400\n51.5\nCard\n", "{name}");
        }
    }
    env.shell_ok(&format!(
        "{CONVERT} card.png -units PixelsPerInch -density 300 scan.tif && exiftool -IPTC:By-line=Ada scan.tif"
    ));
    env.ok("apply scan.tif --flip h -o scan.jpg");
    assert_eq!(env.shell_ok("exiftool -s3 -By-line -XResolution scan.jpg"), "Ada\n300\n");
}

#[test]
#[cfg(feature = "svg")]
fn an_svg_draws_text_on_a_clear_ground_and_loads_nothing_from_outside() {
    let env = TestEnv::new();
    env.put("card.png", card());
    let outside = env.path("card.png");
    env.write(
        "a.svg",
        format!(
            r#"<?xml version="1.0"?><!-- a > b --><svg xmlns="http://www.w3.org/2000/svg" width="64" height="48">
            <image href="{}" width="64" height="48"/><image href="card.png" width="64" height="48"/>
            <text y="20" font-size="24" font-family="No Such Font">Hi</text></svg>"#,
            outside.display()
        ),
    );
    let (answer, picture) = open(&env, "a.svg");
    assert_eq!(codes(&answer, "warnings"), ["SVG_LINK_SKIPPED", "NOT_DRAWN"]);
    assert_eq!(quarters(&picture)[3][3], 0);
    assert!(picture.pixels().any(|(_, _, pixel)| pixel.0 == [0, 0, 0, 255]));
}

#[test]
fn the_colour_under_clear_pixels_leaves_no_rim_when_resized() {
    let inside = |x: u32, y: u32| (15..49).contains(&x) && (15..49).contains(&y);
    let logo = image::RgbaImage::from_fn(64, 64, |x, y| [if inside(x, y) { 255 } else { 0 }; 4].into());
    let small = TestEnv::new().apply(logo, "--resize 16");
    let visible: Vec<_> =
        small.pixels().map(|(_, _, pixel)| pixel.0).filter(|pixel| pixel[3] >= 32).collect();
    assert!(visible.iter().any(|pixel| pixel[3] < 255));
    assert!(visible.iter().all(|pixel| pixel[..3].iter().all(|&level| level >= 250)), "{visible:?}");
}

#[test]
fn an_odd_size_is_rounded_not_truncated_when_resized() {
    assert_eq!(TestEnv::new().apply(scene(49, 35), "--resize 32").dimensions(), (32, 23));
}
