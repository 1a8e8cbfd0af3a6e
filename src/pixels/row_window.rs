//! Serves a filter that works its way down some rows and needs a few of them at a time.

use std::collections::VecDeque;
use std::ops::Range;

use super::{Picture, Rows, strip_rows};
use crate::base::error::Result;

pub struct RowWindow<'a> {
    source: &'a dyn Rows,
    /// The rows that `pieces` hold.
    held: Range<u32>,
    end: u32,
    rows_each: u32,
    pieces: VecDeque<Picture>,
}

impl<'a> RowWindow<'a> {
    /// For `rows` of `source`, as far as it has them.
    pub fn new(source: &'a dyn Rows, rows: Range<u32>) -> Self {
        let end = rows.end.min(source.shape().height);
        // Small pieces stay in the cache, but a source that computes its rows may repeat work for each.
        let rows_each = if source.is_seekable() { strip_rows(source, 1) } else { end - rows.start };
        Self { source, held: rows.start..rows.start, end, rows_each, pieces: VecDeque::new() }
    }

    /// Reads as far as `rows` need, and lets go of what lies above them. Their start must not decrease.
    pub fn advance(&mut self, rows: Range<u32>) -> Result<()> {
        while self.held.start + self.rows_each <= rows.start.min(self.end - 1)
            && self.pieces.pop_front().is_some()
        {
            self.held.start += self.rows_each;
        }
        while self.held.end < rows.end.min(self.end) {
            let piece = self.held.end..(self.held.end + self.rows_each).min(self.end);
            self.held.end = piece.end;
            self.pieces.push_back(self.source.read(piece)?);
        }
        Ok(())
    }

    /// One of the rows last advanced to. Past the end, the last row repeats.
    #[inline]
    pub fn row(&self, y: u32) -> &[u8] {
        let own = y.min(self.end - 1) - self.held.start;
        self.pieces[(own / self.rows_each) as usize].row(own % self.rows_each)
    }
}
