//! Ten everyday jobs from start to finish, each judged by the saved file.

use image::{DynamicImage, GenericImageView, Rgb, RgbImage, Rgba, imageops};

use crate::harness::{TestEnv, distance, installed, logo, scene};

fn mean(picture: &DynamicImage) -> [f64; 3] {
    let rgb = picture.to_rgb8();
    [0, 1, 2].map(|c| {
        rgb.pixels().map(|pixel| f64::from(pixel[c])).sum::<f64>() / f64::from(rgb.width() * rgb.height())
    })
}

fn jpeg(env: &TestEnv, name: &str) -> DynamicImage {
    let decoded =
        libjpeg_turbo_rs::decompress_to(&env.read(name), libjpeg_turbo_rs::PixelFormat::Rgb).unwrap();
    RgbImage::from_raw(decoded.width as u32, decoded.height as u32, decoded.data).unwrap().into()
}

#[test]
fn a_product_fills_85_percent_of_a_pure_white_square() {
    let on_grey = |x, y| {
        Rgb(if (60..160).contains(&x) && (30..270).contains(&y) { [20, 120, 130] } else { [236, 232, 226] })
    };
    let env = TestEnv::with(RgbImage::from_fn(400, 300, on_grey));
    env.shell_ok("image edit --white-balance 5,5 --levels 0%,90% && image edit --trim --resize 170x170 --pad 200x200 && image save -o out.png");
    let out = env.get("out.png").to_rgb8();
    assert!(
        out.dimensions() == (200, 200)
            && [(0, 0), (199, 199), (50, 100)].iter().all(|&at| out[at] == Rgb([255; 3]))
    );
    assert_eq!((0..200).filter(|&y| out[(100, y)][0] < 100).count(), 170);
}

#[test]
fn a_passport_photo_and_a_round_avatar() {
    let env = TestEnv::with(scene(640, 640));
    env.shell_ok("image edit --cover 413x531 --at top && image save -o id.jpg --dpi 300 && image edit --round circle && image save -o me.png");
    assert_eq!(jpeg(&env, "id.jpg").dimensions(), (413, 531));
    assert_eq!(env.read("id.jpg")[13..18], [1, 1, 44, 1, 44], "JFIF says 300 dots an inch");
    let avatar = env.get("me.png");
    assert_eq!(
        (avatar.dimensions(), avatar.get_pixel(40, 40)[3], avatar.get_pixel(206, 3)[3]),
        ((413, 413), 0, 255)
    );
}

#[test]
fn a_web_export_meets_its_cap_or_says_how_to() {
    let env = TestEnv::with(scene(800, 600));
    env.ok("edit --fit 600x600");
    let saved = env.ok("save -o web.jpg --max-bytes 18KB");
    assert!((15_000..=18_000).contains(&env.read("web.jpg").len()) && saved["quality"].as_u64() < Some(90));
    assert!(env.fails("save -o tiny.jpg --max-bytes 2KB", 1)["hint"].as_str().unwrap().contains("--resize"));
    assert!(!env.path("tiny.jpg").exists());
}

#[test]
fn a_screenshot_is_redacted_marked_up_and_forgotten() {
    let env = TestEnv::with(scene(320, 240));
    env.shell_ok("image edit --redact 80x20+10+200 && image edit --box 60x40+200+20 --color red --arrow 150,120,195,60 --color red");
    assert_eq!(env.ok("diff 0 1")["changed_box"]["box"], "80x20+10+200");
    env.shell_ok("image edit --text Here --at 100,120 --size 18 && image save -o out.png && image close");
    let out = env.get("out.png");
    assert_eq!(mean(&out.crop_imm(10, 200, 80, 20)), [0.0; 3]);
    assert!(out.pixels().filter(|(_, _, pixel)| *pixel == Rgba([255, 0, 0, 255])).count() > 200);
    assert_eq!(env.shell_ok("find \"$IMAGE_HOME\" -type f -size +2k"), "");
}

#[test]
fn a_scan_is_straightened_and_cleaned() {
    let page = RgbImage::from_fn(500, 400, |x, y| {
        let line = (y as f32 - x as f32 * 3_f32.to_radians().tan()).rem_euclid(24.0);
        let ink = (40..460).contains(&x) && line < 5.0 && x % 30 < 24;
        Rgb([((if ink { 40.0 } else { 235.0 }) * (1.0 - x as f32 / 1000.0)) as u8; 3])
    });
    let out = TestEnv::new().apply(page, "--straighten auto --even-light --threshold").to_luma8();
    let inked: Vec<usize> = out
        .rows()
        .map(|row| row.filter(|pixel| pixel[0] == 0).count() * 100 / out.width() as usize)
        .collect();
    assert!(out.iter().all(|level| [0, 255].contains(level)));
    assert!(
        inked.iter().filter(|&&share| share == 0).count() > inked.len() * 2 / 3
            && inked.iter().any(|&share| share > 65),
        "{inked:?}"
    );
}

#[test]
fn a_backlit_face_is_lifted_and_the_sky_is_not() {
    let backlit = RgbImage::from_fn(200, 200, |x, y| {
        Rgb(if (x as f32 - 100.0).hypot(y as f32 - 100.0) < 45.0 { [62, 44, 38] } else { [215, 228, 245] })
    });
    let env = TestEnv::with(backlit);
    let answer = env.ok(
        "edit --shadows 40 --exposure 0.8 --temperature 10 --denoise 20 --in ellipse:90x90+55+55 --feather 6",
    );
    let region = |when: &str| answer["region"][when]["brightness"].as_f64().unwrap();
    assert!(region("stats") > region("before") + 10.0 && answer["stats"]["clipped_highlights"] == 0.0);
    env.shell_ok("image view --compare && image save -o out.png");
    assert_eq!(env.get("out.png").get_pixel(20, 20), Rgba([215, 228, 245, 255]));
}

#[test]
fn a_folder_is_watermarked_once() {
    let env = TestEnv::with_fixtures();
    env.shell_ok("image open photo.jpg && image edit --overlay logo.png --at bottom-right --size 25% --margin 2% && image recipe -o mark.json");
    let runs = [(); 2].map(|()| env.ok("batch photos --recipe mark.json -o marked")["written"].as_u64());
    assert_eq!(runs, [Some(2), Some(0)]);
    for (name, x, y) in [("marked/a.jpg", 138, 98), ("marked/b.jpg", 103, 143)] {
        let pixel = jpeg(&env, name).get_pixel(x, y);
        assert!(pixel[0] < 50 && pixel[2] > 170, "{name}: {pixel:?}");
    }
}

#[test]
fn a_logo_becomes_a_favicon_set() {
    let env = TestEnv::with(imageops::crop_imm(&logo(256), 0, 0, 256, 160).to_image());
    env.shell_ok("image edit --trim --pad 1:1 && image save -o favicon.ico --sizes 16,32,48 && image save -o icon.png --sizes 64,192");
    env.shell_ok("image edit --flatten white --resize 180 && image save -o touch.png");
    assert_eq!((env.read("favicon.ico")[4], env.get("favicon.ico").dimensions()), (3, (48, 48)));
    assert_eq!(
        (env.get("icon-192.png").dimensions(), env.get("icon-64.png").get_pixel(0, 0)[3]),
        ((192, 192), 0)
    );
    assert_eq!(env.get("touch.png").get_pixel(0, 0), Rgba([255; 4]));
}

#[test]
fn one_photo_takes_on_the_look_of_another() {
    let env = TestEnv::with(scene(160, 120));
    let styled = env.apply(scene(160, 120), "--temperature 50 --curves matte");
    env.put("reference.png", styled.fliph());
    env.shell_ok("image edit --match reference.png && image save -o out.png --confirm");
    assert!(distance(&env.get("out.png"), &styled) < distance(&scene(160, 120).into(), &styled));
    assert!(
        mean(&env.get("out.png")).iter().zip(mean(&styled)).all(|(got, wanted)| (got - wanted).abs() < 4.0)
    );
}

#[cfg(feature = "heic")]
#[test]
fn a_phone_photo_becomes_a_social_card() {
    if !installed("heif-enc") {
        return;
    }
    let env = TestEnv::with_fixtures();
    env.put("phone.png", scene(304, 400));
    env.shell_ok("heif-enc phone.png -o phone.heic && image open phone.heic && image edit --cover 1200x630 --at 50%,40%");
    env.ok("edit --exposure -2 --in gradient:bottom,60%");
    let titled = env.ok("edit --text 'Ten walks for a winter weekend, and one for spring' --at 1080x170+60+410 --color white --overlay logo.png --at top-right");
    assert_eq!(titled["warnings"], serde_json::json!([]));
    env.ok("save -o card.png");
    let card = env.get("card.png");
    let letters = card.pixels().filter(|(_, _, pixel)| *pixel == Rgba([255; 4]));
    let (inside, outside): (Vec<_>, Vec<_>) =
        letters.partition(|&(x, y, _)| (60..1140).contains(&x) && (410..580).contains(&y));
    assert!(card.dimensions() == (1200, 630) && inside.len() > 3000 && outside.is_empty());
}
