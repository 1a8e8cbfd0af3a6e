//! The markers and segments that a JPEG file is made of.

pub const BASELINE: u8 = 0xC0;
pub const EXTENDED: u8 = 0xC1;
pub const PROGRESSIVE: u8 = 0xC2;
pub const HUFFMAN_TABLES: u8 = 0xC4;
pub const ARITHMETIC_TABLES: u8 = 0xCC;
pub const RESTART: u8 = 0xD0;
pub const START: u8 = 0xD8;
pub const END: u8 = 0xD9;
pub const SCAN: u8 = 0xDA;
pub const QUANT_TABLES: u8 = 0xDB;
pub const RESTART_INTERVAL: u8 = 0xDD;
/// From here on, markers are for applications, extensions and comments.
pub const APP: u8 = 0xE0;

/// The most bytes that follow a segment's length.
pub const MAX_BODY: usize = 65_533;

#[derive(Clone, Copy)]
pub struct Segment<'a> {
    pub marker: u8,
    pub body: &'a [u8],
    /// Where the body ends in the file, and so where a scan's compressed data starts.
    pub end: usize,
}

impl Segment<'_> {
    /// Whether this describes the picture rather than being needed to decode it.
    pub fn is_annotation(&self) -> bool {
        self.marker >= APP
    }
}

pub fn is_frame(marker: u8) -> bool {
    matches!(marker, 0xC0..=0xC3 | 0xC5..=0xC7 | 0xC9..=0xCB | 0xCD..=0xCF)
}

/// Whether a segment, or the end, has this marker. Any other is passed over.
pub fn opens_segment(marker: u8) -> bool {
    marker >= BASELINE && marker != START && !is_restart(marker)
}

pub fn is_restart(marker: u8) -> bool {
    (RESTART..RESTART + 8).contains(&marker)
}

/// The place and code of the first marker at or after `from`. Compressed data holds 0xFF only before a zero.
pub fn next_marker(bytes: &[u8], from: usize) -> Option<(usize, u8)> {
    memchr::memchr_iter(0xFF, bytes.get(from..)?).find_map(|offset| {
        let code = *bytes.get(from + offset + 1)?;
        (code != 0 && code != 0xFF).then_some((from + offset, code))
    })
}

/// Where the compressed data that starts at `from` ends.
pub fn scan_end(bytes: &[u8], mut from: usize) -> usize {
    loop {
        match next_marker(bytes, from) {
            Some((at, code)) if is_restart(code) => from = at + 2,
            Some((at, _)) => return at,
            None => return bytes.len(),
        }
    }
}

/// The whole segments of the first picture in `bytes`, ending with [`END`] unless the file is cut short.
pub fn walk(bytes: &[u8]) -> impl Iterator<Item = Segment<'_>> {
    let mut from = 2;
    std::iter::from_fn(move || {
        loop {
            let (at, marker) = next_marker(bytes, from)?;
            from = at + 2;
            if marker == END {
                return Some(Segment { marker, body: &[], end: std::mem::replace(&mut from, bytes.len()) });
            }
            if opens_segment(marker) {
                let end = from + usize::from(number(bytes, from)?).max(2);
                let body = bytes.get(from + 2..end)?;
                from = end;
                return Some(Segment { marker, body, end });
            }
        }
    })
}

/// The big-endian 16-bit number at `at`.
pub fn number(bytes: &[u8], at: usize) -> Option<u16> {
    bytes.get(at..)?.first_chunk().copied().map(u16::from_be_bytes)
}

/// Appends a segment whose body, at most [`MAX_BODY`] bytes, is `parts` joined.
pub fn put(file: &mut Vec<u8>, marker: u8, parts: &[&[u8]]) {
    let length = parts.iter().map(|part| part.len()).sum::<usize>() + 2;
    debug_assert!(length <= MAX_BODY + 2);
    file.extend([0xFF, marker]);
    file.extend((length as u16).to_be_bytes());
    parts.iter().for_each(|part| file.extend_from_slice(part));
}

/// Whether the first picture in `bytes` has its end marker, and no stray marker ends a scan early.
pub fn has_whole_scans(mut bytes: &[u8]) -> bool {
    loop {
        let next = walk(bytes).find(|segment| matches!(segment.marker, SCAN | END));
        match next {
            Some(Segment { marker: SCAN, end, .. }) => {
                // A walk passes over its first two bytes.
                bytes = &bytes[scan_end(bytes, end) - 2..];
                if !bytes.get(3).is_some_and(|&next| opens_segment(next)) {
                    return false;
                }
            }
            last => return last.is_some(),
        }
    }
}

/// Whether the first picture in `bytes` has its end marker.
pub fn is_complete(bytes: &[u8]) -> bool {
    walk(bytes).any(|segment| segment.marker == END)
}
