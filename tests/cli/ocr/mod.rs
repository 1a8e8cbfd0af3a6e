//! Reading text, and the regions that aim at it.

mod aiming;
mod models;
mod reading;
mod secrets;

use std::ops::Range;

use image::RgbImage;
use serde_json::Value;

use crate::harness::TestEnv;

/// Draws the SVG elements `body` in black on white, as the PNG `name`.
fn draw(env: &TestEnv, name: &str, [width, height]: [u32; 2], body: &str) {
    let size = format!(r#"width="{width}" height="{height}""#);
    let font = r#"font-family="DejaVu Sans" font-size="14""#;
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {font}><rect {size} fill="white"/>{body}</svg>"#
    );
    env.write("drawing.svg", svg);
    env.ok(&format!("apply drawing.svg -o {name} --confirm"));
}

/// An element for `words`, whose baseline starts at `x`, `y`.
fn text(x: u32, y: u32, words: &str) -> String {
    format!(r#"<text x="{x}" y="{y}">{words}</text>"#)
}

/// The pictures that the guides name: screenshot.png, and baseline.png with one figure changed.
pub fn put_screenshots(env: &TestEnv) {
    for (name, total) in [("screenshot.png", "$480"), ("baseline.png", "$500")] {
        let lines = ["Account settings", "Jane Doe, jane@example.com", &format!("INV-2041 is due: {total}")];
        let body: String = (1..).zip(lines).map(|(row, line)| text(20, 30 * row, line)).collect();
        let buttons = [text(20, 140, "Save"), text(120, 140, "Cancel"), text(220, 140, "09:41")];
        draw(env, name, [320, 160], &(body + &buttons.concat()));
    }
}

/// The columns and rows of a `WxH+X+Y`.
fn sides(typed: &Value) -> [Range<u32>; 2] {
    let numbers: Vec<u32> =
        typed.as_str().unwrap().split(['x', '+']).map(|part| part.parse().unwrap()).collect();
    [numbers[2]..numbers[2] + numbers[0], numbers[3]..numbers[3] + numbers[1]]
}

/// The pixels of `picture` that are clearly not white.
fn ink(picture: &RgbImage) -> Vec<(u32, u32)> {
    picture.enumerate_pixels().filter(|(.., pixel)| pixel[1] < 200).map(|(x, y, _)| (x, y)).collect()
}
