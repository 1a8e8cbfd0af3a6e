//! Puts pictures side by side, in a row, a column or a grid.

mod holding;
mod labels;
mod layout;
mod scroll;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use self::holding::Holding;
use self::labels::{Label, Style};
use self::layout::Place;
pub use self::layout::{CellSize, Grid};
use super::inputs::{check_count, inspect, notify_first};
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::progress::Job;
use crate::base::suggestion::Suggestion;
use crate::codecs::{Format, Info, read};
use crate::host::{Host, Permission};
use crate::pixels::turn::Turn;
use crate::pixels::{
    Colour, Fill, Picture, Rect, Rows, Sample, Shape, Source, Space, by_layout, crop, gather, resample,
};
use crate::session::Workspace;
use crate::session::workspace::Input;
use crate::text::lay_over;

/// Unscaled photos whose sizes differ by more than this look wrong side by side.
const MAX_SIZE_RATIO: u32 = 2;
const MIN_STREAMED_PIXELS: u64 = 250_000;

pub struct Join {
    pub grid: Grid,
    /// The pictures are overlapping shots of one page, and `grid` is not used.
    pub is_scroll: bool,
    /// By default white, or clear if any picture has clear areas.
    pub ground: Option<Fill>,
    pub labels: Vec<String>,
}

/// The joined picture. Its rows are put together as they are read, so it is never whole in memory.
pub struct Collage {
    ground: Source,
    pub space: Space,
    pub cells: Vec<Cell>,
    labels: Vec<Label>,
}

pub struct Cell {
    pub input: PathBuf,
    /// Where the picture lies.
    pub bounds: Rect,
    pixels: Source,
    space: Space,
}

impl Join {
    pub fn run(&self, workspace: &Workspace, paths: &[PathBuf]) -> Result<Arc<Collage>> {
        check_count(paths.len())?;
        let options = workspace.read_options();
        let mut names = Vec::new();
        let mut shapes = Vec::new();
        for path in paths {
            let (input, info) = inspect(workspace, path, &options)?;
            names.push(input.stem());
            shapes.push(Shape::rgb8(info.width, info.height));
        }
        let texts = labels::texts(&self.labels, &names)?;
        let may_search = workspace.permit(Permission::Program).is_ok();
        let style =
            (!texts.is_empty()).then(|| Style::new(&texts, self.grid.cell_for(shapes[0]), may_search));
        let layout = if self.is_scroll {
            scroll::lay_out(workspace, paths)?
        } else {
            workspace.notify_all(self.uneven_sizes(&shapes));
            self.grid.lay_out(&shapes, style.as_ref().map_or(0, Style::band_height), options.limit)?
        };

        let progress = workspace.monitor().start(Job::Files(paths.len() as u64));
        let mut cells = Vec::new();
        let mut holding = Holding::default();
        let tasks: Vec<_> = paths.iter().zip(&layout.places).collect();
        // A few at a time, so that only so many are in memory at their full size.
        for tasks in tasks.chunks(rayon::current_num_threads()) {
            let loaded: Vec<_> =
                tasks.par_iter().map(|(path, place)| Cell::load(workspace, path, place)).collect();
            for loaded in loaded {
                let (mut cell, notices) = loaded?;
                if let Some(picture) = cell.pixels.clone().in_memory() {
                    cell.pixels = holding.hold(picture)?;
                }
                notify_first(workspace, &cell.input, notices);
                cells.push(cell);
                progress.advance(1);
            }
        }

        let space = common_space(workspace, &cells);
        let any = |test: fn(Shape) -> bool| cells.iter().any(|cell| test(cell.pixels.shape()));
        let usual = if any(|shape| shape.alpha) { Colour::CLEAR } else { Colour::WHITE };
        let fill = self.ground.clone().unwrap_or(usual.into());
        let shape =
            Shape { alpha: !fill.is_opaque(), is_16_bit: any(|shape| shape.is_16_bit), ..layout.size };
        let painter = fill.across(shape.bounds(), &space);
        let label = |(text, Place { cell, .. }): (&String, &Place)| {
            let ground = painter.exact(cell.x + cell.width / 2, cell.bottom());
            style.as_ref().map(|style| style.label(text, *cell, ground, shape, &space))
        };
        let labels: Vec<Label> = texts.iter().zip(&layout.places).filter_map(label).collect();
        if labels.iter().any(|label| label.lacks_glyphs) {
            let message = "No font here can draw some characters of the labels, so they have empty boxes.";
            workspace.notify(Notice::warning(NoticeCode::MissingGlyphs, message));
        }
        Ok(Arc::new(Collage { ground: fill.source(shape, &space), space, cells, labels }))
    }

    fn uneven_sizes(&self, shapes: &[Shape]) -> Option<Notice> {
        /// Pictures this small are taken for sprites, which are meant to keep their size.
        const SPRITE_SIDE: u32 = 512;
        let heights = || shapes.iter().map(|shape| shape.height);
        let lowest = heights().min()?;
        let highest = heights().max()?;
        (self.grid.cell.is_none() && highest > SPRITE_SIDE && highest > lowest * MAX_SIZE_RATIO).then(|| {
            let message = format!("The pictures are {lowest} to {highest} pixels high, and none was scaled.");
            let cell = match self.grid.columns {
                None => format!("x{lowest}"),
                Some(_) => format!("{}x", shapes.iter().map(|shape| shape.width).min().unwrap_or(lowest)),
            };
            Notice::note(NoticeCode::SizeMismatch, message)
                .fix(Suggestion::again_with(["--cell".into(), cell]))
        })
    }
}

/// The pictures' own space if they share one, and otherwise sRGB.
fn common_space(workspace: &Workspace, cells: &[Cell]) -> Space {
    if cells.iter().all(|cell| cell.space.icc() == cells[0].space.icc()) {
        return cells[0].space.clone();
    }
    if cells.iter().any(|cell| !cell.space.is_srgb()) {
        let message = "The pictures have different colour profiles, so all were converted to sRGB.";
        workspace.notify(Notice::note(NoticeCode::ConvertedToSrgb, message));
    }
    Space::SRGB
}

impl Cell {
    fn load(workspace: &Workspace, path: &std::path::Path, place: &Place) -> Result<(Self, Vec<Notice>)> {
        let (input, info) = inspect(workspace, path, &workspace.read_options())?;
        let Shape { width, height, .. } = place.scaled;
        let is_scaled = (width, height) != (info.width, info.height);
        let size = is_scaled.then_some((width, height));
        let once = info.format == Format::Jpeg;
        let options = read::Options { once, shrink_to: size, draw_at: size, ..workspace.read_options() };
        let read::Decoded { pixels: decoded, mut notices, .. } = input.decode(&options)?;
        notices.extend(remarks(&info, place.scaled));

        let within = |error: Error| error.within(input.describe());
        // A stream has buffers of its own, which outweigh a small picture.
        let is_streamed = once
            && !is_scaled
            && info.turn == Turn::NONE
            && place.picture.area() >= MIN_STREAMED_PIXELS
            && decoded.clone().in_memory().is_none();
        let mut pixels = if decoded.shape().bounds() == place.scaled.bounds() {
            crop(&decoded, place.part)
        } else {
            resample::resize_part(&decoded, width, height, place.part).map_err(within)?
        };
        if !is_streamed {
            pixels = gather(&pixels).map_err(within)?;
            notices.extend(decoded.damage());
        }
        let Input { path, .. } = input;
        Ok((
            Self { input: path.unwrap_or_default(), bounds: place.picture, pixels, space: info.space },
            notices,
        ))
    }
}

fn remarks(info: &Info, scaled: Shape) -> impl Iterator<Item = Notice> {
    let enlarged = (scaled.width > info.width && !info.format.is_vector()).then(|| {
        let message = format!("--cell enlarges {}x{}, which adds no detail.", info.width, info.height);
        Notice::warning(NoticeCode::Enlarged, message)
    });
    let dropped = (info.frames > 1 && info.format != Format::Ico).then(|| {
        let message = format!(
            "Only the first of its {} frames or pages was used; split --frames writes them all.",
            info.frames
        );
        Notice::warning(NoticeCode::FramesDropped, message)
    });
    enlarged.into_iter().chain(dropped)
}

impl Rows for Collage {
    fn shape(&self) -> Shape {
        self.ground.shape()
    }

    fn read(&self, rows: Range<u32>) -> Result<Picture> {
        let mut strip = self.ground.read(rows.clone())?;
        let shape = strip.shape();
        let band = Rect::between(0, rows.start, shape.width, rows.end);
        for cell in &self.cells {
            let Some(shared) = cell.bounds.intersect(band) else { continue };
            let own_rows = shared.y - cell.bounds.y..shared.bottom() - cell.bounds.y;
            let mut part = cell.pixels.read(own_rows).map_err(|error| error.within(cell.input.display()))?;
            cell.space.convert(&mut part, &self.space);
            let place = Rect { y: shared.y - rows.start, ..shared };
            if part.shape().alpha {
                by_layout!(shape, blend(&mut strip, &part.convert(true, shape.is_16_bit), place));
            } else {
                strip.paste(&part.convert(shape.alpha, shape.is_16_bit), place.x, place.y);
            }
        }
        self.labels.iter().for_each(|label| label.paint(&mut strip, rows.start));
        Ok(strip)
    }

    fn damage(&self) -> Option<Notice> {
        self.cells.iter().find_map(|cell| {
            let notice = cell.pixels.damage()?;
            Some(Notice { message: format!("{}: {}", cell.input.display(), notice.message), ..notice })
        })
    }
}

/// Lays `part`, which has alpha, over `place` of the strip. On a clear ground it is copied exactly.
fn blend<T: Sample, const N: usize>(strip: &mut Picture, part: &Picture, place: Rect) {
    let width = strip.width() as usize;
    let rows = strip.pixels_mut::<T, N>().chunks_mut(width).skip(place.y as usize);
    for (row, inks) in rows.zip(part.pixels::<T, 4>().chunks(place.width as usize)) {
        for (pixel, ink) in row[place.x as usize..].iter_mut().zip(inks) {
            if pixel.get(3) == Some(&T::zeroed()) {
                pixel.copy_from_slice(&ink[..N]);
            } else {
                let alpha = ink[3].unit();
                lay_over(pixel, [ink[0].unit() * alpha, ink[1].unit() * alpha, ink[2].unit() * alpha, alpha]);
            }
        }
    }
}
