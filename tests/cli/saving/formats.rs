//! Pixels, alpha, depth and grey in each format.

use image::{ColorType, DynamicImage, ImageBuffer, Luma, Rgb, RgbImage, Rgba, RgbaImage};

use super::{FORMATS, assert_near, env, seen, tags, writable};
use crate::harness::{TestEnv, codes, distance, installed, logo, scene, skipped};

fn mean_error(a: &RgbaImage, b: &RgbaImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

#[test]
fn imagemagick_and_exiftool_read_every_format_at_awkward_sizes() {
    let Some(env) = env() else { return };
    for (width, height) in [(1, 1), (67, 45)] {
        let picture = DynamicImage::from(scene(width, height));
        env.put("in.png", picture.clone());
        for ending in writable(&FORMATS) {
            let name = format!("{width}.{ending}");
            let answer = env.ok(&format!("apply in.png -o {name}"));
            assert_eq!(answer["bytes"], env.read(&name).len());
            assert_eq!(tags(&env, &name, "-FileTypeExtension").to_lowercase(), ending);
            let error = mean_error(&seen(&env, &name, ""), &picture.to_rgba8());
            let exact = ["png", "tif", "bmp", "ico"].contains(&ending);
            assert!(if exact { error == 0.0 } else { error < 3.5 }, "{name} is off by {error}");
        }
    }
}

#[test]
fn pillow_reads_back_colour_and_alpha() {
    let env = TestEnv::with(logo(48));
    if env.shell("/usr/bin/python3 -c 'import PIL'").status != 0 {
        assert!(std::env::var_os("CI").is_none(), "Pillow is not installed");
        return skipped("Pillow is not installed");
    }
    // Debian's Pillow has no AVIF decoder.
    for ending in FORMATS.into_iter().filter(|&ending| ending != "avif") {
        env.ok(&format!("save -o out.{ending}"));
        let script =
            format!("from PIL import Image; Image.open('out.{ending}').convert('RGBA').save('seen.png')");
        env.shell_ok(&format!("/usr/bin/python3 -c \"{script}\""));
        let seen = env.get("seen.png").to_rgba8();
        assert_near(&seen, 24, 24, [20, 70, 200], 4);
        assert_eq!(seen.get_pixel(0, 0)[3], if ending == "jpg" { 255 } else { 0 }, "{ending}");
    }
}

#[test]
fn alpha_is_kept_and_the_colour_under_it_is_not() {
    let Some(env) = env() else { return };
    env.put("in.png", logo(48));
    for ending in writable(&FORMATS[1..]) {
        env.ok(&format!("apply in.png -o out.{ending}"));
        // ImageMagick 6 misreads the alpha of any AVIF.
        let seen = match ending {
            "avif" if !installed("heif-convert") => continue,
            "avif" => {
                env.shell_ok("heif-convert out.avif heif.png");
                env.get("heif.png").to_rgba8()
            }
            _ => seen(&env, &format!("out.{ending}"), ""),
        };
        assert_eq!((seen.get_pixel(0, 0)[3], seen.get_pixel(24, 24)[3]), (0, 255), "{ending}");
        assert!(seen.pixels().all(|pixel| pixel[1] < 140), "{ending} still holds the hidden green");
    }
}

#[test]
fn an_alpha_channel_that_is_wholly_opaque_is_not_written() {
    let env = TestEnv::with(logo(48));
    env.ok("edit --crop 16x16");
    env.ok("save -o out.png");
    assert_eq!(env.get("out.png").color(), ColorType::Rgb8);
    assert_eq!(codes(&env.ok("save -o out.jpg"), "notes"), [""; 0]);
}

#[test]
fn clear_areas_are_flattened_for_jpeg_and_on_request() {
    let Some(env) = env() else { return };
    let thirds = [[0, 0, 0, 0], [255, 0, 0, 128], [0, 0, 255, 255]];
    env.put("in.png", RgbaImage::from_fn(48, 16, |x, _| Rgba(thirds[x as usize / 16])));
    assert!(env.text("apply in.png -o out.jpg").contains("flattened on white"));
    let flat = seen(&env, "out.jpg", "");
    for (x, wanted) in [(8, [255, 255, 255]), (24, [255, 127, 127]), (40, [0, 0, 255])] {
        assert_near(&flat, x, 8, wanted, 4);
    }
    for name in ["lime.jpg", "lime.png"] {
        assert_eq!(
            codes(&env.ok(&format!("apply in.png -o {name} --background lime")), "notes"),
            ["ALPHA_FLATTENED"]
        );
        assert_near(&seen(&env, name, ""), 8, 8, [0, 255, 0], 4);
    }
    env.fails("apply in.png -o none.jpg --background transparent", 2);
}

#[test]
fn sixteen_bit_grey_is_scaled_for_jpeg_and_exact_in_png_and_tiff() {
    let Some(env) = env() else { return };
    let levels = [0_u16, 16448, 32896, 32897, 65535];
    env.put("photo.png", ImageBuffer::from_fn(80, 16, |x, _| Luma([levels[x as usize / 16]])));
    env.ok("open photo.png");
    assert_eq!(codes(&env.ok("save -o out.jpg"), "notes"), ["DEPTH_REDUCED"]);
    assert_eq!(tags(&env, "out.jpg", "-ColorComponents"), "1");
    let reduced = seen(&env, "out.jpg", "");
    for (x, level) in [(8, 0), (24, 64), (40, 128), (56, 128), (72, 255)] {
        assert_near(&reduced, x, 8, [level; 3], 2);
    }
    env.shell_ok("image edit --rotate 180 && image save -o out.png && image save -o out.tif");
    env.shell_ok("convert out.tif tiff.png");
    for name in ["out.png", "tiff.png"] {
        let DynamicImage::ImageLuma16(saved) = env.get(name) else { panic!("{name} is not 16-bit grey") };
        assert_eq!([72, 56, 40, 24, 8].map(|x| saved.get_pixel(x, 8)[0]), levels);
    }
}

#[test]
fn sixteen_bit_tiff_follows_the_byte_order_of_its_exif() {
    let Some(env) = env() else { return };
    let picture = ImageBuffer::from_fn(9, 7, |x, y| Rgba([x as u16 * 7001, y as u16 * 9001, 259, 40_003]));
    for order in ["II", "MM"] {
        env.put("in.png", picture.clone());
        env.shell_ok(&format!("exiftool -overwrite_original -ExifByteOrder={order} -EXIF:Artist=Ada in.png"));
        env.shell_ok("image apply in.png -o out.tif --confirm && convert out.tif PNG64:back.png");
        assert!(env.read("out.tif").starts_with(order.as_bytes()));
        assert_eq!(env.get("back.png").to_rgba16(), picture);
    }
}

#[test]
fn a_grey_source_is_saved_in_colour_once_it_has_some() {
    let env = TestEnv::with(ImageBuffer::from_fn(8, 8, |x, _| image::LumaA([90_u8, x as u8 * 30])));
    env.ok("save -o grey.png");
    env.ok("save -o red.png --background red");
    assert_eq!((env.get("grey.png").color(), env.get("red.png").color()), (ColorType::La8, ColorType::Rgb8));
}

#[test]
fn lossless_webp_is_exact() {
    let Some(env) = env() else { return };
    env.put("in.png", scene(50, 40));
    assert!(env.ok("apply in.png -o out.webp --lossless")["quality"].is_null());
    assert_eq!(distance(&seen(&env, "out.webp", "").into(), &scene(50, 40).into()), 0);
}

#[test]
fn a_palette_makes_a_png_smaller_and_stays_close() {
    let env = TestEnv::with(scene(200, 150));
    let full = env.ok("save -o full.png");
    let indexed = env.ok("save -o few.png --palette");
    assert_eq!(codes(&indexed, "notes"), ["COLOURS_REDUCED"]);
    assert!(indexed["bytes"].as_u64() < full["bytes"].as_u64());
    assert!(mean_error(&env.get("few.png").to_rgba8(), &env.get("full.png").to_rgba8()) < 1.5);
    env.ok("save -o five.png --palette 5");
    let colours: std::collections::HashSet<_> = env.get("five.png").to_rgb8().pixels().copied().collect();
    assert_eq!(colours.len(), 5);
}

#[test]
fn png_is_about_as_small_as_imagemagick_makes_it() {
    let Some(env) = env() else { return };
    env.put("in.png", scene(400, 300));
    env.shell_ok("image apply in.png -o ours.png && convert in.png -strip theirs.png");
    assert_eq!(distance(&env.get("ours.png"), &env.get("in.png")), 0);
    let ours = env.read("ours.png").len();
    let theirs = env.read("theirs.png").len();
    assert!(ours * 100 <= theirs * 105, "{ours} bytes against {theirs}");
}

#[test]
fn an_icon_holds_each_size_as_a_square() {
    let Some(env) = env() else { return };
    env.put("in.png", RgbImage::from_pixel(300, 150, Rgb([200, 0, 0])));
    let sizes = |name: &str| env.shell_ok(&format!("identify -format '%wx%h ' {name}"));
    env.ok("apply in.png -o square.ico --sizes 32,16,256");
    assert_eq!(sizes("square.ico"), "256x256 32x32 16x16 ");
    let largest = seen(&env, "square.ico", "");
    assert_eq!((largest.get_pixel(128, 10)[3], largest.get_pixel(128, 128).0), (0, [200, 0, 0, 255]));
    assert_eq!(codes(&env.ok("apply in.png -o plain.ico"), "warnings"), ["ICON_NOT_SQUARE"]);
    assert_eq!(sizes("plain.ico"), "256x128 48x24 32x16 16x8 ");
    env.fails("apply in.png -o big.ico --sizes 512", 2);
}

#[test]
fn a_picture_too_long_for_its_format_is_refused() {
    let env = TestEnv::with(RgbImage::new(16_384, 1));
    assert_eq!(env.fails("save -o out.webp", 1)["code"], "LIMIT_EXCEEDED");
    assert!(!env.path("out.webp").exists());
}

#[test]
#[cfg(feature = "avif")]
fn an_avif_of_any_size_keeps_its_colours_and_its_exact_alpha() {
    let env = TestEnv::new();
    // The longest two are over the encoder's limit, and are stored as grids.
    for (width, height) in [(1, 1), (7, 5), (65, 129), (16_390, 3), (2, 16_385)] {
        let picture = image::RgbaImage::from_fn(width, height, |x, y| {
            image::Rgba([(x * 200 / width) as u8, (y * 200 / height) as u8, 90, 1 + ((x + y) % 250) as u8])
        });
        env.put("in.png", picture.clone());
        env.shell_ok(
            "image apply in.png -q 90 -o out.avif --confirm && image apply out.avif -o back.png --confirm",
        );
        let back = env.get("back.png").to_rgba8();
        assert_eq!(back.dimensions(), (width, height));
        for (ours, theirs) in picture.pixels().zip(back.pixels()) {
            let is_near = (0..3).all(|channel| ours[channel].abs_diff(theirs[channel]) <= 8);
            assert!(is_near && ours[3] == theirs[3], "{width}x{height}: {ours:?} became {theirs:?}");
        }
    }
}

#[test]
fn a_large_gif_and_a_streamed_file_hold_what_another_program_sees_in_them() {
    let Some(env) = env() else { return };
    // Over four megapixels, a GIF is compressed in parts.
    let picture =
        image::RgbImage::from_fn(2100, 2000, |x, y| image::Rgb([(x * y / 900 % 200) as u8, 40, 90]));
    env.put("in.png", picture.clone());
    let wanted = image::DynamicImage::from(picture).into_rgba8();
    env.shell_ok("image apply in.png -o a.gif && image apply a.gif -o b.tif && image apply b.tif -o c.png");
    assert!(seen(&env, "a.gif", "") == wanted && env.get("c.png").into_rgba8() == wanted);

    let mut damaged = env.read("in.png");
    let late = damaged.len() * 9 / 10;
    damaged[late..late + 200].fill(0xFF);
    env.write("damaged.png", damaged);
    let (_, answer) = env.json("apply damaged.png --resize 100 -o small.png");
    let is_told =
        answer["warnings"][0]["code"] == "TRUNCATED" || answer["error"]["code"] == "UNREADABLE_IMAGE";
    assert!(is_told, "{answer}");
}

#[test]
fn setting_fields_in_turn_does_not_grow_the_file() {
    let env = TestEnv::new();
    env.put_jpeg("a.jpg", &scene(32, 32));
    let round = || {
        for field in ["title=Dawn", "artist=Ann"] {
            env.ok(&format!("apply a.jpg --set {field} -o a.jpg --confirm"));
        }
        env.read("a.jpg").len()
    };
    let first = round();
    assert!(round() < first + 10);
}

#[test]
fn setting_a_field_keeps_what_is_left_of_a_png_that_lost_some_bytes() {
    let env = TestEnv::new();
    env.put("whole.png", scene(64, 48));
    let mut file = env.read("whole.png");
    let end = file.len() - 20;
    file.drain(end - 200..end);
    env.write("short.png", file);
    env.ok("apply short.png --set title=Dawn -o titled.png");
    assert_eq!(env.ok("diff short.png titled.png")["identical"], true);
}

#[test]
fn a_damaged_jpeg_that_opens_still_does_once_its_data_is_copied() {
    let env = TestEnv::new();
    env.write("damaged.jpg", include_bytes!("../../fixtures/damaged/split-scans.jpg"));
    for flags in ["--set title=Dawn", "--optimize"] {
        env.ok(&format!("apply damaged.jpg {flags} -o out.jpg --confirm"));
        assert_eq!(env.ok("open out.jpg --fresh")["stats"]["width"], 32, "{flags}");
    }
}
