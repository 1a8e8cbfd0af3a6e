//! Camera raw files, made from nothing.

/// A 96x64 DNG of a grey scene, from a sensor with sRGB's primaries in light whose grey it reads as
/// `neutral`. `light` is given a column, and 1 fills a channel whose neutral is 1. `orientation` is EXIF's.
pub fn dng(neutral: [f64; 3], orientation: i32, light: impl Fn(usize) -> f64) -> Vec<u8> {
    let site = |index: usize| (65535.0 * light(index % 96) * neutral[index / 96 % 2 + index % 2]) as u16;
    let mut data: Vec<u8> = (0..96 * 64).flat_map(|index| site(index).to_le_bytes()).collect();
    let mosaic_bytes = data.len() as i32;
    let mut ratios = |values: &[f64]| {
        let offset = 8 + data.len() as i32;
        data.extend(
            values.iter().flat_map(|value| [(value * 1e4) as i32, 10_000]).flat_map(i32::to_le_bytes),
        );
        offset
    };
    let matrix = ratios(&[3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.204, 1.057]);
    let neutral = ratios(&neutral);
    let inline = i32::from_le_bytes;
    // Tag, type, count and value.
    let entries: [(u16, u16, i32, i32); 16] = [
        (256, 4, 1, 96),
        (257, 4, 1, 64),
        (258, 3, 1, 16),
        (259, 3, 1, 1),
        (262, 3, 1, 32803),
        (271, 2, 4, inline(*b"Ace\0")),
        (272, 2, 4, inline(*b"One\0")),
        (273, 4, 1, 8),
        (274, 3, 1, orientation),
        (277, 3, 1, 1),
        (279, 4, 1, mosaic_bytes),
        (33421, 3, 2, inline([2, 0, 2, 0])),
        (33422, 1, 4, inline([0, 1, 1, 2])),
        (50706, 1, 4, inline([1, 4, 0, 0])),
        (50721, 10, 9, matrix),
        (50728, 5, 3, neutral),
    ];
    let mut file =
        [b"II*\0", &(8 + data.len() as u32).to_le_bytes()[..], &data, &[entries.len() as u8, 0]].concat();
    for (tag, kind, count, value) in entries {
        file.extend([tag, kind].into_iter().flat_map(u16::to_le_bytes));
        file.extend([count, value].into_iter().flat_map(i32::to_le_bytes));
    }
    [file, vec![0; 4]].concat()
}

/// `file`, from [`dng`], with a JPEG of this size in a second directory, as a camera stores its own rendering.
pub fn with_jpeg(mut file: Vec<u8>, jpeg: &[u8], [width, height]: [u32; 2]) -> Vec<u8> {
    let directory = file.len() as u32;
    file.splice(file.len() - 4.., directory.to_le_bytes());
    let start = directory + 2 + 6 * 12 + 4;
    file.extend([6, 0]);
    for (tag, value) in
        [(254, 1), (256, width), (257, height), (259, 6), (513, start), (514, jpeg.len() as u32)]
    {
        file.extend([tag, 4].into_iter().flat_map(u16::to_le_bytes));
        file.extend([1, value].into_iter().flat_map(u32::to_le_bytes));
    }
    [&file, &[0; 4][..], jpeg].concat()
}
