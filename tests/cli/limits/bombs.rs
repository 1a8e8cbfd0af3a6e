//! Tiny files that claim to hold enormous pictures.

use crate::harness::{TestEnv, scene};

/// Writes a file of each format whose header says `side` by `side`, and returns their names.
pub fn write_all(env: &TestEnv, side: u16) -> Vec<String> {
    env.put("small.png", scene(16, 16));
    let made = |ending: &str| {
        env.ok(&format!("apply small.png -o small.{ending} --confirm"));
        env.read(&format!("small.{ending}"))
    };
    let wide = u32::from(side);
    let png = png(env.read("small.png"), side);
    let svg = format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}"/>"#);
    let mut files = vec![
        ("jpg", patched(made("jpg"), b"\xff\xc0\x00\x11", 5, &side.to_be_bytes().repeat(2))),
        ("gif", gif(side, 1)),
        ("bmp", patched(made("bmp"), b"BM", 18, &wide.to_le_bytes().repeat(2))),
        ("tif", tiff(side)),
        ("webp", webp(side)),
        ("ico", [&b"\0\0\x01\0\x01\0\0\0\0\0\x01\0\x20\0"[..], &length(&png), &[22, 0, 0, 0], &png].concat()),
        ("png", png),
    ];
    files.extend(cfg!(feature = "svg").then(|| ("svg", svg.into())));
    files.extend(cfg!(feature = "jxl").then(|| ("jxl", jxl(side))));
    if cfg!(feature = "avif") {
        files.push(("avif", patched(made("avif"), b"ispe", 8, &wide.to_be_bytes().repeat(2))));
    }
    let write = |(ending, bytes): (&str, Vec<u8>)| {
        let name = format!("bomb.{ending}");
        env.write(&name, bytes);
        name
    };
    files.into_iter().map(write).collect()
}

/// `file` with `bytes` written at `offset` from the first `mark`.
fn patched(mut file: Vec<u8>, mark: &[u8], offset: usize, bytes: &[u8]) -> Vec<u8> {
    let start = memchr::memmem::find(&file, mark).unwrap() + offset;
    file[start..][..bytes.len()].copy_from_slice(bytes);
    file
}

fn length(bytes: &[u8]) -> [u8; 4] {
    (bytes.len() as u32).to_le_bytes()
}

fn png(small: Vec<u8>, side: u16) -> Vec<u8> {
    let file = patched(small, b"IHDR", 4, &u32::from(side).to_be_bytes().repeat(2));
    let checksum = crc32fast::hash(&file[12..29]);
    patched(file, b"IHDR", 17, &checksum.to_be_bytes())
}

/// A canvas on which each frame draws one pixel.
pub fn gif(side: u16, frames: usize) -> Vec<u8> {
    let frame = b"\x2c\0\0\0\0\x01\0\x01\0\0\x02\x02\x44\x01\0".repeat(frames);
    [&b"GIF89a"[..], &side.to_le_bytes().repeat(2), b"\x80\0\0\0\0\0\0\0\0", &frame, b";"].concat()
}

fn tiff(side: u16) -> Vec<u8> {
    let tags: [(u16, u16); 7] = [(256, side), (257, side), (258, 8), (259, 1), (262, 1), (273, 8), (279, 8)];
    let entries = tags.into_iter().flat_map(|(tag, value)| [tag, 3, 1, 0, value, 0]);
    let words = [0x4949, 42, 8, 0, tags.len() as u16].into_iter().chain(entries).chain([0, 0]);
    words.flat_map(u16::to_le_bytes).collect()
}

/// An animation, since a still cannot be more than 16,384 pixels a side.
fn webp(side: u16) -> Vec<u8> {
    let chunk = |kind: &[u8], data: &[u8]| [kind, &length(data), data].concat();
    let canvas = [&[2, 0, 0, 0][..], &(u32::from(side) - 1).to_le_bytes()[..3].repeat(2)].concat();
    let frame = [&[0; 16][..], &chunk(b"VP8L", b"\x2f\0\0\0\x10\x07\x10\x11\x11\x88\x88\xfe\x07\0")].concat();
    let chunks = [b"WEBP".to_vec(), chunk(b"VP8X", &canvas), chunk(b"ANIM", &[0; 6]), chunk(b"ANMF", &frame)];
    chunk(b"RIFF", &chunks.concat())
}

/// A header with a 30-bit height, the ratio 1:1, and everything else at its default.
fn jxl(side: u16) -> Vec<u8> {
    let bits: u64 = 0b11 << 1 | u64::from(side - 1) << 3 | 1 << 33 | 0b11 << 36 | 1 << 40;
    [&b"\xff\x0a"[..], &bits.to_le_bytes(), &[0; 56]].concat()
}
