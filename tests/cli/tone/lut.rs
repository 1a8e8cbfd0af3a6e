//! `.cube` look-up tables.

use super::row;
use crate::harness::TestEnv;

const COLOURS: [[u8; 3]; 5] = [[0; 3], [255; 3], [200, 100, 50], [10, 240, 130], [90, 30, 160]];

/// A 3D table of `look`.
fn cube(side: u32, look: impl Fn([f64; 3]) -> [f64; 3]) -> String {
    let entry = |at: u32| {
        let [red, green, blue] =
            look([1, side, side * side].map(|step| f64::from(at / step % side) / f64::from(side - 1)));
        format!("{red:.6} {green:.6} {blue:.6}\n")
    };
    format!("LUT_3D_SIZE {side}\n{}", (0..side.pow(3)).map(entry).collect::<String>())
}

fn rotation() -> String {
    cube(3, |[red, green, blue]| [green, blue, red])
}

#[track_caller]
fn through(file: impl AsRef<[u8]>) -> Vec<[u8; 3]> {
    let env = TestEnv::new();
    env.write("look.cube", file);
    env.apply(row(&COLOURS), "--lut look.cube").to_rgb8().pixels().map(|pixel| pixel.0).collect()
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let plain = rotation();
    let wide =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{plain}").encode_utf16().flat_map(order).collect();
    let texts = [
        plain.clone(),
        plain.trim_end().to_lowercase(),
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        plain.replace('\n', "\r"),
        plain.replace(' ', "\t").replace('\n', " \n\n  "),
        format!(
            "# Café\nTITLE \"Look #1\"\nDOMAIN_MIN 0 0 0\nDOMAIN_MAX 1.0 1.0 1.0\n{}",
            plain.replace('\n', " # row\n")
        ),
        plain.replace('.', ","),
        plain.replace("0 ", "0,"),
        plain.replace("0.500000", "+5e-1"),
    ];
    for file in
        texts.map(String::into_bytes).into_iter().chain([wide(u16::to_le_bytes), wide(u16::to_be_bytes)])
    {
        let wanted = COLOURS.map(|[red, green, blue]| [green, blue, red]);
        assert_eq!(through(&file), wanted, "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn interpolation_is_tetrahedral() {
    // From the corners alone it gives the least and the greatest channel exactly; trilinear gives products.
    let extremes = cube(2, |[red, green, blue]| [red.min(green).min(blue), red.max(green).max(blue), 0.0]);
    assert_eq!(
        through(extremes),
        COLOURS.map(|colour| [*colour.iter().min().unwrap(), *colour.iter().max().unwrap(), 0])
    );
}

#[test]
fn one_dimensional_tables_and_domains_are_followed() {
    let curves = "0 1 0\n1 0 1\n";
    let turned = COLOURS.map(|[red, green, blue]| [red, 255 - green, blue]);
    assert_eq!(through(format!("LUT_1D_SIZE 2\n{curves}")), turned);
    let doubled = COLOURS.map(|[red, green, blue]| [green, blue, red.saturating_mul(2)]);
    assert_eq!(through(format!("DOMAIN_MAX 0.5 1 1\n{}", rotation())), doubled);
    let both = rotation().replacen('\n', &format!("\nLUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 1\n{curves}"), 1);
    assert_eq!(through(both), turned.map(|[red, green, blue]| [green, blue, red]));
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let env = TestEnv::with(row(&COLOURS));
    for (file, status, said) in [
        ("LUT_1D_SIZE 2\r\n\r\n0 0 0\r\n1 1\r\n", 2, "line 4: Expected 3 numbers"),
        ("LUT_1D_SIZE 2\n0 0 0\n1 nan 1\n", 2, "line 3"),
        ("LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1\n", 2, "line 4: The table goes on"),
        ("LUT_3D_SIZE 2\n0 0 0\n", 2, "1 of the 8 rows"),
        ("# empty\n0 0 0\n", 2, "line 2: The table starts before"),
        ("LUT_3D_SIZE 1\n", 2, "line 1"),
        ("LUT_3D_SIZE 4000000000\n", 1, "over the limit"),
        ("LUT_1D_SIZE 2\nDOMAIN_MAXX 2 2 2\n", 2, "line 2: \"DOMAIN_MAXX\""),
        ("LUT_1D_SIZE 2\nDOMAIN_MIN 1 0 0\n0 0 0\n1 1 1\n", 2, "must be below"),
        ("", 2, "no LUT_3D_SIZE"),
    ] {
        env.write("bad.cube", file);
        let error = env.fails("edit --lut bad.cube", status);
        let message = error["message"].as_str().unwrap();
        assert!(message.contains("bad.cube") && message.contains(said), "{message}");
    }
}

#[test]
fn a_step_replays_after_its_file_is_gone() {
    let env = TestEnv::with(row(&COLOURS));
    env.write("look.cube", rotation());
    env.ok("edit --grayscale");
    env.ok("edit --lut look.cube");
    std::fs::remove_file(env.path("look.cube")).unwrap();
    env.ok("revise 1 --invert");
    assert_eq!(env.current().to_rgb8()[(2, 0)].0, [155, 205, 55]);
}
