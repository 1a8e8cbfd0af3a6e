//! Names the file in an error that a stream meets after decoding has returned.

use std::ops::Range;
use std::sync::Arc;

use super::Decoded;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::codecs::Format;
use crate::pixels::turn::Turn;
use crate::pixels::{Picture, Rows, Shape, Source};

struct Named {
    stream: Source,
    name: String,
}

impl Decoded {
    #[must_use]
    pub fn named(self, name: String) -> Self {
        let is_banded = matches!(self.info.format, Format::Png | Format::Tiff | Format::Gif);
        let is_stream =
            is_banded && self.info.turn == Turn::NONE && self.pixels.clone().in_memory().is_none();
        if is_stream { Self { pixels: Arc::new(Named { stream: self.pixels, name }), ..self } } else { self }
    }
}

impl Rows for Named {
    fn shape(&self) -> Shape {
        self.stream.shape()
    }

    fn read(&self, rows: Range<u32>) -> Result<Picture> {
        self.stream.read(rows).map_err(|error| error.within(&self.name))
    }

    fn damage(&self) -> Option<Notice> {
        self.stream.damage()
    }
}
