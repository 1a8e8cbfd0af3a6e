//! What a JPEG says before its first scan.

use super::annotations::{self, ADOBE, JFIF};
use super::quality::{self, Steps};
use super::segments::{self, Segment, number};
use crate::base::error::{Error, Result};
use crate::codecs::Format;
use crate::codecs::decoder::colour::{self, Colours};
use crate::codecs::decoder::{self, Revision};
use crate::codecs::tags::Tags;

/// The 64 coefficients of 8 by 8 samples.
pub type Block = [i16; 64];

/// Whether every value is one that an 8-bit picture can have.
pub fn is_in_range(block: &Block) -> bool {
    let largest = block[1..].iter().map(|value| value.unsigned_abs()).fold(0, u16::max);
    largest < 1024 && (-1024..1024).contains(&block[0])
}

/// What the components stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    Grey,
    YCbCr,
    Rgb,
    Cmyk,
    /// Cyan, magenta and yellow stored as YCbCr, and black.
    Ycck,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Component {
    pub id: u8,
    /// Its blocks across and down in each unit (the standard's MCU).
    pub across: usize,
    pub down: usize,
    pub table: u8,
}

/// The picture's size, and how its components are cut into blocks.
#[derive(Clone, Debug)]
pub struct Frame {
    pub width: u32,
    pub height: u32,
    pub components: Vec<Component>,
}

impl Frame {
    /// Pixels across and down in each unit.
    pub fn unit(&self) -> (usize, usize) {
        let largest =
            |blocks: fn(&Component) -> usize| 8 * self.components.iter().map(blocks).fold(1, usize::max);
        (largest(|component| component.across), largest(|component| component.down))
    }

    /// Units across and down in the picture.
    pub fn units(&self) -> (usize, usize) {
        let (across, down) = self.unit();
        ((self.width as usize).div_ceil(across), (self.height as usize).div_ceil(down))
    }

    /// For each block of a unit, in the order stored: its component, and its column and row in the unit.
    pub fn blocks(&self) -> Vec<(usize, usize, usize)> {
        let of = |(index, &Component { across, down, .. })| {
            (0..across * down).map(move |block| (index, block % across, block / across))
        };
        self.components.iter().enumerate().flat_map(of).collect()
    }

    /// The samples that a component has across and down.
    pub fn samples(&self, component: &Component) -> (usize, usize) {
        let (across, down) = self.unit();
        let (width, height) = (self.width as usize, self.height as usize);
        ((8 * width * component.across).div_ceil(across), (8 * height * component.down).div_ceil(down))
    }

    /// Points each component at its own `steps`, and returns the tables, of which no two are equal.
    pub fn share_tables(&mut self, steps: impl IntoIterator<Item = Steps>) -> Vec<Steps> {
        let mut tables = Vec::new();
        for (component, steps) in self.components.iter_mut().zip(steps) {
            if !tables.contains(&steps) {
                tables.push(steps);
            }
            component.table = tables.iter().take_while(|&table| *table != steps).count() as u8;
        }
        tables
    }

    fn parse(body: &[u8]) -> Option<Self> {
        let count = usize::from(*body.get(5)?);
        let component = |&[id, sampling, table]: &[u8; 3]| {
            let (across, down) = (usize::from(sampling >> 4), usize::from(sampling & 15));
            let sound = (1..=4).contains(&across) && (1..=4).contains(&down);
            // A lone component is never interleaved, whatever it declares.
            let (across, down) = if count == 1 { (1, 1) } else { (across, down) };
            sound.then_some(Component { id, across, down, table })
        };
        let components =
            body.get(6..6 + 3 * count)?.as_chunks().0.iter().map(component).collect::<Option<_>>()?;
        Some(Self { width: number(body, 3)?.into(), height: number(body, 1)?.into(), components })
    }
}

pub struct Header<'a> {
    /// Every segment up to the first scan, which is the last.
    pub segments: Vec<Segment<'a>>,
    /// The frame's marker, which tells how the scans are coded.
    pub coding: u8,
    /// Bits a sample.
    pub precision: u8,
    pub frame: Frame,
    pub model: Model,
}

impl<'a> Header<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut segments = Vec::new();
        let mut all = segments::walk(bytes);
        while segments.last().is_none_or(|last: &Segment| last.marker != segments::SCAN) {
            segments.push(all.next().ok_or_else(|| decoder::cut_short(Format::Jpeg))?);
        }
        let start = segments.iter().find(|segment| segments::is_frame(segment.marker));
        let (start, frame) = start
            .and_then(|start| Some((*start, Frame::parse(start.body)?)))
            .filter(|(_, frame)| frame.width > 0 && frame.height > 0)
            .ok_or_else(|| decoder::damaged(Format::Jpeg, "its header gives no valid size"))?;
        let model = model(&frame, &segments)?;
        Ok(Self { segments, coding: start.marker, precision: start.body[0], frame, model })
    }

    /// The bodies of the segments with this marker.
    pub fn bodies(&self, marker: u8) -> impl Iterator<Item = &'a [u8]> {
        self.segments.iter().filter(move |segment| segment.marker == marker).map(|segment| segment.body)
    }

    /// The quantisation table last defined under this number.
    pub fn steps(&self, table: u8) -> Option<Steps> {
        let tables = self.bodies(segments::QUANT_TABLES).flat_map(quality::tables);
        let tables: Vec<_> = tables.collect::<Option<_>>()?;
        tables.into_iter().rfind(|&(number, _)| number == table).map(|(_, steps)| steps)
    }

    pub fn quality(&self) -> Option<u8> {
        self.steps(self.frame.components[0].table).map(|steps| quality::estimate(&steps))
    }

    /// The header of the first scan.
    pub fn scan(&self) -> Segment<'a> {
        self.segments[self.segments.len() - 1]
    }

    /// Whether Huffman-coded or arithmetic.
    pub fn is_progressive(&self) -> bool {
        self.coding & 3 == segments::PROGRESSIVE & 3
    }

    /// Whether the first scan is one of several that each hold some components whole.
    pub fn splits_components(&self) -> bool {
        !self.is_progressive()
            && self.scan().body.first().map(|&count| count.into()) != Some(self.frame.components.len())
    }

    /// The size, colours and metadata, in the terms that all formats share.
    pub fn describe(&self) -> decoder::Header {
        self.describe_as(Revision::default())
    }

    pub fn describe_as(&self, revision: Revision) -> decoder::Header {
        let model = match self.model {
            Model::Grey => colour::Model::Grey,
            Model::YCbCr | Model::Rgb => colour::Model::Rgb,
            Model::Cmyk | Model::Ycck => colour::Model::Cmyk,
        };
        let metadata = annotations::metadata(&self.segments);
        let exif = metadata.exif.as_deref().filter(|_| revision >= Revision::Second).and_then(Tags::first);
        let colours = Colours::with_exif(annotations::profile(&self.segments).as_deref(), exif, model);
        let plain = decoder::Header::plain(Format::Jpeg, self.frame.width, self.frame.height);
        decoder::Header { colours, bits: self.precision, ..plain }.oriented_by(metadata)
    }
}

/// The standard leaves colour open, so this follows the custom that libjpeg set.
fn model(frame: &Frame, segments: &[Segment]) -> Result<Model> {
    let named_rgb = frame.components.iter().map(|component| component.id).eq(*b"RGB");
    let untransformed =
        ADOBE.bodies(segments).last().and_then(|body| body.get(6)).map(|&transform| transform == 0);
    match frame.components.len() {
        1 => Ok(Model::Grey),
        3 if JFIF.bodies(segments).next().is_none() && untransformed.unwrap_or(named_rgb) => Ok(Model::Rgb),
        3 => Ok(Model::YCbCr),
        4 if untransformed == Some(false) => Ok(Model::Ycck),
        4 => Ok(Model::Cmyk),
        count => Err(Error::unreadable(format!(
            "The JPEG has {count} channels, which is no known kind of colour."
        ))),
    }
}
