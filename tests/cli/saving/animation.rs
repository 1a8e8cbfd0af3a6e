//! Steps are replayed on every frame, and no frame is dropped silently.

use image::{Rgba, RgbaImage};

use super::{assert_near, env, seen, tags};
use crate::harness::{TestEnv, codes, distance};

/// An environment with an animation open in which a red bar moves right over `ground`.
fn moving_bar(ground: [u8; 4], loops: u32) -> Option<TestEnv> {
    let env = env()?;
    for frame in 0..3 {
        let colour = |x, _| Rgba(if x / 8 == frame { [255, 0, 0, 255] } else { ground });
        env.put(&format!("{frame}.png"), RgbaImage::from_fn(32, 32, colour));
    }
    let frames = "-delay 10 0.png -delay 20 1.png -delay 30 2.png";
    env.shell_ok(&format!(
        "convert -dispose Background -loop {loops} {frames} photo.gif && image open photo.gif"
    ));
    Some(env)
}

fn frames(env: &TestEnv, name: &str) -> Vec<RgbaImage> {
    env.shell_ok(&format!("rm -f frame-*; convert {name} -coalesce PNG32:frame-%d.png"));
    let names = (0..).map(|index| format!("frame-{index}.png")).take_while(|name| env.path(name).exists());
    names.map(|name| env.get(&name).to_rgba8()).collect()
}

#[test]
fn every_frame_is_edited_and_keeps_its_timing() {
    for ground in [[255; 4], [0; 4]] {
        let Some(env) = moving_bar(ground, 0) else { return };
        env.ok("edit --resize 16");
        for (name, flags) in [("out.gif", ""), ("out.webp", ""), ("exact.webp", "--lossless")] {
            assert_eq!(env.ok(&format!("save -o {name} {flags}"))["frames"], 3);
            assert_eq!(env.shell_ok(&format!("identify -format '%T ' {name}")), "10 20 30 ");
            assert_eq!(tags(&env, name, "-AnimationIterations -AnimationLoopCount"), "0");
            // ImageMagick 6 blends WebP frames that say not to, so those are read through a GIF.
            env.ok(&format!("apply {name} -o again.gif --confirm"));
            let frames = frames(&env, if name == "out.gif" { name } else { "again.gif" });
            assert_eq!((frames.len(), frames[0].dimensions()), (3, (16, 16)));
            for (index, frame) in frames.iter().enumerate() {
                let red = [2, 6, 10]
                    .map(|x| matches!(frame.get_pixel(x, 8).0, [200..=255, 0..60, 0..60, 200..=255]));
                assert_eq!(red, [0, 1, 2].map(|place| place == index), "{name}, frame {index}");
            }
        }
    }
}

#[test]
fn a_counted_loop_plays_as_often_in_either_format() {
    for plays in [1, 3] {
        let Some(env) = moving_bar([255; 4], plays) else { return };
        env.shell_ok("image save -o out.webp && image apply out.webp -o out.gif");
        assert_eq!(tags(&env, "out.webp", "-AnimationLoopCount"), plays.to_string());
        assert_eq!(
            tags(&env, "out.gif", "-AnimationIterations"),
            tags(&env, "photo.gif", "-AnimationIterations")
        );
    }
}

#[test]
fn each_frame_gets_what_a_still_of_it_would() {
    let Some(env) = moving_bar([40, 90, 200, 255], 0) else { return };
    let steps = "--brightness -20 --flip h --crop 20x20+8+0";
    env.ok(&format!("apply photo.gif {steps} -o out.gif --sizes 10"));
    for (frame, number) in frames(&env, "out-10.gif").into_iter().zip(1..) {
        env.ok(&format!("apply photo.gif --frame {number} {steps} --resize 10 -o still.png --confirm"));
        assert_eq!(distance(&frame.into(), &env.get("still.png")), 0, "frame {number}");
    }
}

#[test]
fn a_region_that_a_later_frame_lacks_leaves_that_frame_alone() {
    let Some(env) = env() else { return };
    env.shell_ok("convert -size 8x8 xc:red xc:blue in.gif");
    env.ok("apply in.gif --brightness -50 --in color:red -o out.gif");
    let frames = frames(&env, "out.gif");
    assert_near(&frames[0], 4, 4, [128, 0, 0], 1);
    assert_near(&frames[1], 4, 4, [0, 0, 255], 0);
}

#[test]
fn a_still_format_warns_unless_a_frame_was_chosen() {
    let Some(env) = moving_bar([255; 4], 0) else { return };
    assert_eq!(codes(&env.ok("save -o first.bmp"), "warnings"), ["FRAMES_DROPPED"]);
    assert_near(&seen(&env, "first.bmp", ""), 4, 4, [255, 0, 0], 0);
    env.shell_ok("convert 0.png 1.png pages.tif");
    assert_eq!(codes(&env.ok("apply pages.tif -o page.gif"), "warnings"), ["FRAMES_DROPPED"]);
    env.ok("open photo.gif --frame 2");
    assert_eq!(codes(&env.ok("save -o second.gif"), "warnings"), [""; 0]);
    let frames = frames(&env, "second.gif");
    assert_eq!((frames.len(), frames[0].get_pixel(12, 4).0), (1, [255, 0, 0, 255]));
}

/// Each frame of an APNG, and its delay in milliseconds, by a decoder that is not ours.
fn apng_frames(env: &TestEnv, name: &str) -> Vec<(RgbaImage, u32)> {
    use image::AnimationDecoder;
    let decoder = image::codecs::png::PngDecoder::new(std::io::Cursor::new(env.read(name))).unwrap();
    let timed = |frame: image::Frame| {
        let (numerator, denominator) = frame.delay().numer_denom_ms();
        (frame.into_buffer(), numerator / denominator)
    };
    decoder.apng().unwrap().into_frames().map(|frame| timed(frame.unwrap())).collect()
}

#[test]
fn a_png_keeps_every_frame_even_when_a_batch_replaces_it() {
    for ground in [[255; 4], [0; 4]] {
        let Some(env) = moving_bar(ground, 3) else { return };
        let wanted: Vec<_> =
            (0..3).map(|at| (env.get(&format!("{at}.png")).to_rgba8(), 100 * (at + 1))).collect();
        for flags in ["--palette 2", "--palette 4", "--optimize", ""] {
            assert_eq!(env.ok(&format!("save -o site/a.png {flags}"))["frames"], 3);
            assert!(apng_frames(&env, "site/a.png") == wanted, "{ground:?} {flags}");
        }
        env.ok("batch site -r --flip v -o site --confirm");
        assert!(apng_frames(&env, "site/a.png") == wanted);
        assert_eq!(tags(&env, "site/a.png", "-AnimationPlays"), "3");
    }
}

#[test]
fn each_page_of_a_tiff_is_edited_by_its_own_measure() {
    let Some(env) = env() else { return };
    env.shell_ok(
        "convert -depth 8 \\( -size 10x6 xc:red -bordercolor white -border 3 \\) \\( -size 40x20 xc:blue -border 7 \\) -depth 8 pages.tif",
    );
    let steps = "--trim --fit 20x20";
    env.shell_ok(&format!("image open pages.tif && image edit {steps}"));
    for command in ["save".into(), format!("apply pages.tif {steps}")] {
        assert_eq!(env.ok(&format!("{command} -o out.tif --confirm"))["frames"], 2);
        assert_eq!(
            env.shell_ok("identify -format '%wx%h %[hex:p{0,0}] ' out.tif"),
            "10x6 FF0000 20x10 0000FF "
        );
    }
    env.shell_ok("convert -size 100x100 xc:red -duplicate 9 many.tif");
    assert_eq!(env.fails("apply many.tif --max-pixels 20000 -o all.tif", 1)["code"], "LIMIT_EXCEEDED");
}

#[test]
fn what_measures_the_picture_measures_every_frame() {
    let Some(env) = moving_bar([0; 4], 0) else { return };
    env.shell_ok(
        "convert photo.gif -coalesce -bordercolor none -border 4 +repage framed.gif && image open framed.gif",
    );
    assert_eq!(env.ok("try --trim --vs --flip h")["candidates"][0]["stats"]["width"], 24);
    env.ok("edit --flip h --trim");
    for command in ["save", "apply framed.gif --flip h --trim"] {
        env.ok(&format!("{command} -o out.gif --confirm"));
        for frame in frames(&env, "out.gif") {
            assert_eq!(frame.dimensions(), (24, 32));
            assert_eq!(frame.pixels().filter(|pixel| pixel[3] == 255).count(), 8 * 32);
        }
    }
    // Judged by its first frame, a fade-in would be brightened until the rest was white.
    env.shell_ok("convert -size 16x16 xc:gray10 xc:gray50 xc:gray90 fade.gif");
    env.ok("apply fade.gif --target brightness=50 -o level.gif");
    assert_near(&frames(&env, "level.gif")[1], 4, 4, [127; 3], 6);
}
