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
    assert_eq!(codes(&env.ok("save -o first.png"), "warnings"), ["FRAMES_DROPPED"]);
    assert_near(&seen(&env, "first.png", ""), 4, 4, [255, 0, 0], 0);
    env.shell_ok("convert 0.png 1.png pages.tif");
    assert_eq!(codes(&env.ok("apply pages.tif -o page.gif"), "warnings"), ["FRAMES_DROPPED"]);
    env.ok("open photo.gif --frame 2");
    assert_eq!(codes(&env.ok("save -o second.gif"), "warnings"), [""; 0]);
    let frames = frames(&env, "second.gif");
    assert_eq!((frames.len(), frames[0].get_pixel(12, 4).0), (1, [255, 0, 0, 255]));
}
