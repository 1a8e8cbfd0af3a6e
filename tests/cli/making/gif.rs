//! Animated GIFs, read back by ImageMagick and set beside gifsicle.

use image::{DynamicImage, GenericImageView, Rgb, RgbImage, Rgba, RgbaImage};

use crate::harness::{TestEnv, codes, installed, rounds, scene};

/// Saves `frames` as the lossless animation in.webp.
fn put_animation(env: &TestEnv, frames: &[DynamicImage]) {
    for (number, frame) in frames.iter().enumerate() {
        env.put(&format!("in-{number:02}.png"), frame.clone());
    }
    env.shell_ok("convert -delay 5 in-*.png -define webp:lossless=true in.webp && rm in-*.png");
}

/// Each frame as a viewer shows it.
pub fn frames(env: &TestEnv, name: &str) -> Vec<RgbaImage> {
    let script = format!("rm -f shown-*; convert {name} -coalesce +repage PNG32:shown-%03d.png; ls shown-*");
    env.shell_ok(&script).lines().map(|name| env.get(name).into_rgba8()).collect()
}

/// A square that crosses a photo, with fresh noise of up to `noise` levels in each frame.
pub fn crossing(count: u32, noise: i8) -> Vec<DynamicImage> {
    let mut random = fastrand::Rng::with_seed(3);
    let ground = scene(120, 90);
    let frame = |number: u32| {
        RgbImage::from_fn(120, 90, |x, y| {
            let on_square = (number * 8..number * 8 + 16).contains(&x) && (8..24).contains(&y);
            let colour = if on_square { [250, 20, 200] } else { ground.get_pixel(x, y).0 };
            Rgb(colour.map(|level| level.saturating_add_signed(random.i8(-noise..=noise))))
        })
    };
    (0..count).map(frame).map(DynamicImage::from).collect()
}

#[test]
fn still_areas_do_not_flicker_even_under_noise() {
    for noise in [0, 2] {
        let env = TestEnv::new();
        let source = crossing(10, noise);
        put_animation(&env, &source);
        assert!(codes(&env.ok("apply in.webp -o out.gif"), "notes").contains(&"COLOURS_REDUCED"));
        let shown = frames(&env, "out.gif");
        assert_eq!(shown.len(), source.len());
        for (frame, wanted) in shown.iter().zip(&source) {
            assert!(frame.view(0, 24, 120, 66).pixels().eq(shown[0].view(0, 24, 120, 66).pixels()));
            let squares =
                frame.iter().zip(wanted.to_rgba8().into_raw()).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2));
            assert!(squares.sum::<u32>() < 120 * 90 * 3 * 9);
        }
    }
}

#[test]
fn gifsicle_cannot_make_an_animation_smaller() {
    if !installed("gifsicle") {
        return;
    }
    let wide = DynamicImage::from(scene(200, 90));
    let pan: Vec<_> = (0..6).map(|number| wide.crop_imm(number * 9, 0, 120, 90)).collect();
    for source in [crossing(10, 0), pan] {
        let env = TestEnv::new();
        put_animation(&env, &source);
        env.shell_ok("image apply in.webp -o out.gif && gifsicle -O3 out.gif -o theirs.gif");
        let [ours, theirs] = ["out.gif", "theirs.gif"].map(|name| env.read(name).len());
        assert!(ours <= theirs, "{ours} against {theirs}");
    }
}

#[test]
fn few_colours_and_clear_areas_come_back_exactly() {
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..rounds(6) {
        let env = TestEnv::new();
        let colours = [2, 5, 40, 255][random.usize(..4)];
        let mut picture = RgbaImage::new(random.u32(1..140), random.u32(1..140));
        for number in 0..5 {
            let left = random.u32(..picture.width());
            let clears = random.u8(..3) == 0;
            for (.., pixel) in picture.enumerate_pixels_mut().filter(|(x, ..)| (left..left + 90).contains(x))
            {
                *pixel = if clears { Rgba([0; 4]) } else { Rgba([random.u8(..colours), 9, 200, 255]) };
            }
            env.put(&format!("in-{number}.png"), picture.clone());
        }
        env.shell_ok("convert -dispose background -delay 5 in-*.png in.gif && image apply in.gif --lossless -o out.gif");
        let visible = |name: &str| -> Vec<Vec<_>> {
            let pixels =
                |frame: &RgbaImage| frame.pixels().map(|&pixel| (pixel[3] > 0).then_some(pixel)).collect();
            frames(&env, name).iter().map(pixels).collect()
        };
        assert!(visible("out.gif") == visible("in.gif"));
    }
}

#[test]
fn delays_keep_their_meaning_in_browsers() {
    let env = TestEnv::new();
    env.shell_ok("convert -size 8x8 -delay 1 xc:red xc:blue quick.webp && convert -size 8x8 -delay 1 xc:red xc:blue a.gif");
    let delays = |name: &str| env.shell_ok(&format!("identify -format '%T ' {name}"));
    assert!(codes(&env.ok("apply quick.webp -o quick.gif"), "notes").contains(&"DELAY_RAISED"));
    assert_eq!(delays("quick.gif"), "2 2 ");
    // In a GIF, one hundredth has always meant ten, as none does.
    env.ok("apply a.gif --flip h -o b.gif");
    assert!(["0 0 ", "10 10 "].contains(&delays("b.gif").as_str()));
}
