//! Gathers stats from the strips that another reader asks for, so that they cost no pass of their own.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::{Stats, Tally};
use crate::base::error::Result;
use crate::base::sync::locked;
use crate::pixels::{Picture, Rect, Rows, Shape, Source, Space, map_strips, strip_rows};

pub struct Meter {
    source: Source,
    space: Space,
    /// Which rows have been counted; a reader may ask for some twice, or never.
    counted: Mutex<Vec<bool>>,
    tallies: Mutex<Vec<(u32, Tally)>>,
}

impl Meter {
    pub fn new(source: Source, space: &Space) -> Arc<Self> {
        let counted = Mutex::new(vec![false; source.shape().height as usize]);
        Arc::new(Self { source, space: space.clone(), counted, tallies: Mutex::default() })
    }

    /// The stats, once any rows that nobody read have been read too.
    pub fn stats(&self) -> Result<Stats> {
        map_strips(self.shape().height, strip_rows(self, 1), |rows| {
            let missed = locked(&self.counted)[rows.start as usize..rows.end as usize].contains(&false);
            if missed { self.read(rows).map(drop) } else { Ok(()) }
        })?;
        let mut tallies = locked(&self.tallies);
        tallies.sort_unstable_by_key(|(top, _)| *top);
        Ok(Tally::finish(tallies.iter().map(|(_, tally)| Tally(tally.0)), self.shape()))
    }

    /// Whether every row has been read, so that the stats cost nothing more.
    pub fn is_complete(&self) -> bool {
        !locked(&self.counted).contains(&false)
    }

    /// Marks `rows` as counted and returns the runs among them that were not.
    fn claim(&self, rows: Range<u32>) -> Vec<Range<u32>> {
        let mut counted = locked(&self.counted);
        let mut runs = Vec::<Range<u32>>::new();
        for y in rows.filter(|&y| !std::mem::replace(&mut counted[y as usize], true)) {
            match runs.last_mut() {
                Some(run) if run.end == y => run.end += 1,
                _ => runs.push(y..y + 1),
            }
        }
        runs
    }
}

impl Rows for Meter {
    fn shape(&self) -> Shape {
        self.source.shape()
    }

    fn read(&self, rows: Range<u32>) -> Result<Picture> {
        let strip = self.source.read(rows.clone())?;
        for run in self.claim(rows.clone()) {
            let part = (run != rows).then(|| {
                strip.crop(Rect::between(0, run.start - rows.start, strip.width(), run.end - rows.start))
            });
            let tally = Tally::of(part.as_ref().unwrap_or(&strip), run.start, self.shape(), &self.space);
            locked(&self.tallies).push((run.start, tally));
        }
        Ok(strip)
    }

    fn reach(&self) -> u32 {
        self.source.reach()
    }

    fn redrawn(&self, width: u32, height: u32) -> Option<Result<Source>> {
        self.source.redrawn(width, height)
    }

    fn in_memory(self: Arc<Self>) -> Option<Arc<Picture>> {
        self.source.clone().in_memory()
    }
}
