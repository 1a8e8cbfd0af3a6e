//! Files that are cut short, too large or no pictures at all.

use image::GenericImageView;

use super::{CONVERT, fixture, open, with_card};
use crate::harness::{TestEnv, codes, distance};

#[test]
fn what_is_no_picture_is_named() {
    let env = TestEnv::new();
    let cases: [(&[u8], &str); 7] = [
        (b"", "empty"),
        (b"<!DOCTYPE html><html><svg></svg>", "HTML page"),
        (b"%!PS-Adobe-3.0", "PostScript"),
        (b"\0\0\0\x14ftypisom\0\0\0\0mp41", "video"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (b"BMW service history and notes\n", "text"),
        (b"\x89PNG\r\n\x1a\n\0\0", "truncated"),
    ];
    for (content, cause) in cases {
        env.write("a.jpg", content);
        let error = env.fails("open a.jpg", 1);
        assert_eq!(error["code"], "UNREADABLE_IMAGE");
        assert!(error["message"].as_str().unwrap().contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_cut_file_opens_with_a_warning_only_if_most_is_there() {
    let Some(env) = with_card() else { return };
    let mut random = fastrand::Rng::with_seed(1);
    env.put("in.png", image::RgbImage::from_fn(160, 160, |_, _| [(); 3].map(|()| random.u8(..)).into()));
    for name in ["a.png", "b.gif", "c.webp", "d.bmp"] {
        env.shell_ok(&format!("{CONVERT} in.png {name}"));
        let file = env.read(name);
        let whole = open(&env, name).1;
        env.write("cut", &file[..file.len() * 9 / 10]);
        let (answer, picture) = open(&env, "cut");
        assert_eq!(codes(&answer, "warnings"), ["TRUNCATED"], "{name}");
        assert_eq!(distance(&picture.crop_imm(0, 40, 160, 40), &whole.crop_imm(0, 40, 160, 40)), 0, "{name}");
        env.write("cut", &file[..file.len() / 5]);
        assert!(env.fails("open cut", 1)["message"].as_str().unwrap().contains("truncated"), "{name}");
    }
}

#[test]
fn a_header_that_claims_too_much_is_refused() {
    let env = TestEnv::new();
    let claims: [(&str, usize, &[u8]); 3] = [
        ("alpha-interlaced.png", 16, &[0, 1, 0, 0, 0, 1, 0, 0]),
        ("animated.gif", 6, &[0xff; 4]),
        ("runs.bmp", 18, &[0, 0, 1, 0, 0, 0, 1, 0]),
    ];
    for (name, offset, size) in claims {
        let mut file = fixture(name);
        file[offset..][..size.len()].copy_from_slice(size);
        env.write(name, file);
        assert_eq!(env.fails(&format!("open {name}"), 1)["code"], "LIMIT_EXCEEDED", "{name}");
    }
}

#[test]
fn the_pixel_limit_holds_for_every_format() {
    let env = TestEnv::new();
    let names = [
        "card.jpg",
        "card.svg",
        "lzw.tif",
        "animated.webp",
        "alpha-sizes.ico",
        "deep.avif",
        "deep.heic",
        "lossy.jxl",
    ];
    for name in names.into_iter().filter(|name| super::is_built(name)) {
        env.write(name, fixture(name));
        assert_eq!(
            env.fails(&format!("--max-pixels 3071 open {name}"), 1)["code"],
            "LIMIT_EXCEEDED",
            "{name}"
        );
        // HEVC stores the card as 64x64.
        assert_eq!(open(&env, &format!("{name} --max-pixels 4096")).1.dimensions(), (64, 48));
    }
}

#[test]
#[cfg(feature = "svg")]
fn an_svg_that_would_exhaust_memory_is_refused() {
    let env = TestEnv::new();
    let pattern = r#"<pattern id="p" width="400000" height="400000" patternUnits="userSpaceOnUse">
        <rect width="9" height="9"/></pattern><rect width="9" height="9" fill="url(#p)"/>"#;
    for (side, body) in
        [(90_000, String::new()), (9, pattern.into()), (9, "<g>".repeat(50_000) + &"</g>".repeat(50_000))]
    {
        let start = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}">"#);
        env.write("a.svg", start + &body + "</svg>");
        assert_eq!(env.fails("open a.svg", 1)["code"], "LIMIT_EXCEEDED");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_picture_that_memory_cannot_hold_is_refused() {
    let env = TestEnv::new();
    let side = 22_000_u32;
    let mut png = fixture("alpha-interlaced.png");
    let mut bmp = fixture("runs.bmp");
    png[16..24].copy_from_slice(&side.to_be_bytes().repeat(2));
    let checksum = crc32fast::hash(&png[12..29]);
    png[29..33].copy_from_slice(&checksum.to_be_bytes());
    bmp[18..26].copy_from_slice(&side.to_le_bytes().repeat(2));
    for file in [png, bmp] {
        env.write("large", file);
        let answer = env.shell_ok("ulimit -v 1000000; image --json open large; true");
        assert!(answer.contains("LIMIT_EXCEEDED") && answer.contains("not enough memory"), "{answer}");
    }
}

#[test]
fn damage_that_is_met_while_streaming_names_the_file() {
    let env = TestEnv::new();
    env.ok("new 1200x1000 --color navy..gold --grain 60 -o large.png");
    let mut file = env.read("large.png");
    let place = file.len() / 10;
    file[place..place + 2000].fill(0xFF);
    env.write("broken.png", file);
    for line in ["open broken.png", "apply broken.png -o out.jpg"] {
        assert_eq!(
            env.fails(line, 1)["message"].as_str().unwrap().matches("broken.png").count(),
            1,
            "{line}"
        );
    }
}
