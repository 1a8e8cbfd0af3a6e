//! The size of one strip or tile.

/// The size of a chunk once expanded.
#[derive(Clone, Copy)]
pub struct Extent {
    pub width: usize,
    /// The rows that lie inside the page, out of `stored_rows`.
    pub rows: usize,
    pub stored_rows: usize,
    pub row_bytes: usize,
}
