//! The kinds of value that a tag can hold.

pub const BYTE: u16 = 1;
pub const ASCII: u16 = 2;
pub const SHORT: u16 = 3;
pub const LONG: u16 = 4;
pub const RATIONAL: u16 = 5;
pub const UNDEFINED: u16 = 7;
pub const SIGNED_RATIONAL: u16 = 10;

/// Bytes of each value; none for a kind that no standard defines.
pub fn unit_bytes(kind: u16) -> Option<usize> {
    match kind {
        1 | 2 | 6 | 7 | 129 => Some(1),
        3 | 8 => Some(2),
        4 | 9 | 11 | 13 => Some(4),
        5 | 10 | 12 | 16..=18 => Some(8),
        _ => None,
    }
}

/// Whether only BigTIFF has it, so that EXIF cannot.
pub fn is_big(kind: u16) -> bool {
    matches!(kind, 16..=18)
}
