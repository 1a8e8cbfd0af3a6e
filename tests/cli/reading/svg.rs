//! SVG: its size, its CSS, and the warning for what is not drawn.

use image::{DynamicImage, GenericImageView};

use super::{as_first_release, open};
use crate::harness::{TestEnv, codes, distance};

const INK: [u8; 4] = [32, 96, 192, 255];
const DISC: &str = r#"<rect width="24" height="24" fill="white"/><circle cx="12" cy="12" r="8"/>"#;

fn with_svg(body: &str) -> TestEnv {
    let env = TestEnv::new();
    env.write(
        "a.svg",
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24">{body}</svg>"#),
    );
    env
}

/// How many pixels of the middle row are neither black nor white.
fn edge_pixels(picture: &DynamicImage) -> usize {
    (0..picture.width())
        .filter(|&x| (8..248).contains(&picture.get_pixel(x, picture.height() / 2)[0]))
        .count()
}

#[test]
fn a_first_resize_draws_at_that_size_in_every_command() {
    let env = with_svg(DISC);
    env.ok("open a.svg --session photo");
    assert_eq!(codes(&env.ok("edit --resize 240"), "warnings"), [""; 0]);
    let drawn = env.current();
    assert_eq!(drawn.dimensions(), (240, 240));
    assert!(edge_pixels(&drawn) <= 4);
    env.ok("apply a.svg --resize 240 -o resized.png");
    env.ok("apply a.svg --render 240 -o rendered.png");
    env.ok("batch a.svg --render 960dpi -o out");
    assert_eq!(codes(&env.ok("apply a.svg --sizes 48,240 -o applied.png"), "warnings"), [""; 0]);
    env.ok("undo");
    env.ok("save --sizes 48,240 -o saved.png");
    for name in ["resized.png", "rendered.png", "out/a.png", "applied-240.png", "saved-240.png"] {
        assert_eq!(distance(&env.get(name), &drawn), 0, "{name}");
    }
    env.ok("apply a.svg --cover 240x120 -o covered.png");
    assert_eq!(distance(&env.get("covered.png"), &drawn.crop_imm(0, 60, 240, 120)), 0);
}

#[test]
fn a_resize_after_a_change_resamples_and_so_does_a_session_of_the_first_release() {
    let env = with_svg(DISC);
    assert_eq!(codes(&env.ok("apply a.svg --flip h --resize 240 -o late.png"), "warnings"), ["ENLARGED"]);
    env.ok("open a.svg --session photo");
    env.ok("edit --resize 240");
    as_first_release(&env);
    assert!(edge_pixels(&env.current()) > 10);
}

#[test]
fn render_is_kept_by_the_session_and_checked() {
    let env = with_svg(DISC);
    assert_eq!(open(&env, "a.svg --render 400%").1.dimensions(), (96, 96));
    assert_eq!(open(&env, "a.svg --render 300x50").1.dimensions(), (50, 50));
    env.ok("clean");
    assert_eq!(env.ok("show")["stats"]["width"], 50);
    assert_eq!(env.fails("open a.svg --render big", 2)["code"], "INVALID_VALUE");
    assert_eq!(env.fails("open a.svg --render 90000", 1)["code"], "LIMIT_EXCEEDED");
    env.put("b.png", super::card());
    assert!(codes(&env.ok("open b.png --render 800"), "notes").contains(&"RENDER_IGNORED"));
}

#[test]
fn modern_css_gives_the_colour_that_a_browser_shows() {
    let cases = [
        "<style>:root{--ink:#2060c0} rect{fill:var(--ink)}</style><rect SIZE/>",
        r#"<rect SIZE fill="var(--none, var(--nor, rgb(32, 96, 192)))"/>"#,
        r#"<g style="--a:var(--b);--b:#2060c0"><g style="--b:red"><rect SIZE style="fill:var(--a)"/></g></g>"#,
        r#"<rect SIZE style="--unused:1;fill:#2060c0"/>"#,
        r##"<symbol id="s"><rect SIZE fill="var(--c)"/></symbol><use href="#s" style="--c:#2060c0"/>"##,
        "<style>rect{fill:red} @media screen{rect{fill:#2060c0}} @media(prefers-color-scheme:dark){rect{fill:red}}</style><rect SIZE/>",
        r#"<style>#r{fill:var(--c)!important} rect{--c:#2060c0}</style><rect id="r" SIZE style="fill:red"/>"#,
        r#"<rect SIZE style="fill:light-dark(#2060c0, white)"/>"#,
        r#"<rect SIZE fill="oklch(50.72% 0.1664 258.87)"/>"#,
        r##"<rect SIZE x="-24" fill="#2060c0" style="transform:translate(24px, 0) rotate(0deg)"/>"##,
    ];
    for body in cases {
        let (answer, picture) = open(&with_svg(&body.replace("SIZE", r#"width="24" height="24""#)), "a.svg");
        let got = picture.get_pixel(12, 12).0;
        assert!(got.iter().zip(INK).all(|(a, b)| a.abs_diff(b) <= 3), "{body}: {got:?}");
        assert_eq!(codes(&answer, "warnings"), [""; 0], "{body}");
    }
}

#[test]
fn what_is_not_drawn_is_named() {
    let cases = [
        ("<foreignObject><p>Hi</p></foreignObject>", "<foreignObject>"),
        ("<script>draw()</script>", "<script>"),
        (r#"<g><animate attributeName="x"/></g>"#, "animation"),
        ("<flowRoot><flowPara>Hi</flowPara></flowRoot>", "<flowRoot>"),
        (r#"<use href="other.svg#a"/>"#, "other files"),
        (r#"<path vector-effect="non-scaling-stroke"/>"#, "non-scaling-stroke"),
        (r#"<path fill="var(--brand)"/>"#, "--brand"),
        (r#"<path style="--a:var(--b);--b:var(--a);fill:var(--a)"/>"#, "--a"),
        ("<style>@import url(a.css);</style>", "@import"),
        ("<style>g:nth-child(2){fill:red}</style>", "nth-child"),
        (r#"<text y="9" font-family="No Such Font">Hi</text>"#, "No Such Font"),
        (r#"<image width="9" height="9" href="data:image/bmp;base64,AAAA"/>"#, "a picture inside"),
    ];
    for (body, name) in cases {
        let (answer, _) = open(&with_svg(body), "a.svg");
        assert_eq!(codes(&answer, "warnings"), ["NOT_DRAWN"], "{body}");
        assert!(answer["warnings"][0]["message"].as_str().unwrap().contains(name), "{answer}");
    }
    let with_fallback = "<switch><foreignObject><p>Hi</p></foreignObject><text>Hi</text></switch>";
    assert_eq!(codes(&open(&with_svg(with_fallback), "a.svg").0, "warnings"), [""; 0]);
}

#[test]
fn helvetica_is_not_drawn_with_serifs_where_it_is_missing() {
    let drawn = |family: &str| {
        let env = with_svg(&format!(r#"<text y="20" font-size="20" font-family="{family}">Hi</text>"#));
        assert_eq!(codes(&env.ok("--root . apply a.svg -o a.png"), "warnings"), [""; 0]);
        env.get("a.png")
    };
    assert_eq!(distance(&drawn("Helvetica"), &drawn("sans-serif")), 0);
}
