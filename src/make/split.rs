//! Cuts one file into several: tiles, frames or pages, or the parts of a region.

use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::inputs::{check_count, inspect, notify_first};
use super::prints::{self, Prints};
use crate::analysis::content;
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{AtPath, Error, Result};
use crate::base::limits::PixelLimit;
use crate::base::notice::Notice;
use crate::base::progress::Job;
use crate::base::suggestion::Suggestion;
use crate::base::{disk, limits, values};
use crate::codecs::{Format, Info, read};
use crate::export::{Document, Frames, SavedFile, Settings, Target, store_for, usual_format};
use crate::host::{Host, OpContext, Store};
use crate::ocr::RotatedRect;
use crate::ops::Call;
use crate::pixels::{Picture, Rect, Sample, Shape, Source, crop, gather};
use crate::region::{Part, Patch, Region, parts_apart_by};
use crate::render::{Canvas, Edit};
use crate::session::Workspace;
use crate::session::workspace::Input;
use crate::step::StepSpec;

/// Finished pieces beyond this many bytes wait in a nameless file.
const MEMORY_BYTES: usize = 32_000_000;

pub enum Cut {
    Tiles(Tiling),
    Frames,
    /// Parts that are at most `gap` pixels apart make one piece.
    Parts {
        region: Region,
        gap: u32,
    },
    /// The photographs on a flatbed scan, each straightened.
    Prints,
}

#[derive(Clone, Copy)]
pub struct Tiling {
    pub by: [Division; 2],
    pub gap: u32,
    pub margin: u32,
    /// Leave out the tiles that are clear or of one colour.
    pub skips_empty: bool,
}

/// How one side is divided.
#[derive(Clone, Copy)]
pub enum Division {
    /// Into so many tiles, which differ by a pixel at most.
    Count(u32),
    /// Into tiles of this length. The last may be shorter.
    Length(u32),
}

pub struct Split<'a> {
    pub cut: Cut,
    pub steps: &'a [StepSpec],
    pub max_calls: Option<usize>,
    pub reading: read::Options,
    pub settings: &'a Settings,
}

pub struct Piece {
    pub file: SavedFile,
    /// Where in the source it was; none for a frame or a page.
    pub bounds: Option<Rect>,
}

/// A piece before its steps.
struct Cutting {
    pixels: Source,
    info: Info,
    bounds: Option<Rect>,
}

struct Cuttings<'a> {
    count: usize,
    pieces: Box<dyn Iterator<Item = Result<Cutting>> + 'a>,
}

impl Split<'_> {
    /// Writes the pieces into `folder`, once all of them have been made.
    pub fn run(&self, workspace: &Workspace, path: &Path, folder: &Path) -> Result<Vec<Piece>> {
        let (input, info) = inspect(workspace, path, &self.reading)?;
        let store = store_for(workspace, self.steps)?;
        let Cuttings { count, pieces } = self.cuttings(workspace, &input, &info, store.as_ref())?;
        check_count(count)?;
        workspace.check_paid_calls(
            count * self.steps.iter().map(StepSpec::service_calls).sum::<usize>(),
            self.max_calls,
        )?;

        let format = self.settings.format.unwrap_or_else(|| self.usual_format(&info));
        let digits = count.to_string().len();
        let name = |number: usize| format!("{}-{number:0digits$}.{}", input.stem(), format.extensions()[0]);
        let paths: Vec<PathBuf> = (1..=count).map(|number| folder.join(name(number))).collect();
        let targets: Vec<Target> = paths
            .iter()
            .map(|path| Target::file(workspace, path, format, self.settings))
            .collect::<Result<_>>()?;
        targets.iter().flat_map(Target::paths).try_for_each(|path| workspace.check_overwrite(path))?;

        let progress = workspace.monitor().start(Job::Files(count as u64));
        let mut made = Vec::new();
        let mut spool =
            tempfile::spooled_tempfile_in(MEMORY_BYTES, disk::nearest_folder(&workspace.input_path(folder)?));
        for (piece, (target, path)) in pieces.zip(targets.iter().zip(&paths)) {
            workspace.monitor().check()?;
            let Cutting { pixels, info, bounds } = piece.map_err(|error| error.within(input.describe()))?;
            let info = Info { frames: 1, animated: false, ..info };
            let context = OpContext::new(info.space.clone(), workspace, store.as_ref());
            let edit = Edit::perform(Canvas::new(pixels), None, self.steps, &context)
                .map_err(|error| error.within(path.display()))?;
            let document = Document { pixels: edit.picture(), info: &info, frames: Frames::Single };
            let mut saved = target.encode(&document, None, Suggestion::again_with)?;
            notify_first(workspace, path, edit.notices(None)?.into_iter().chain(saved.notices.drain(..)));
            for file in &mut saved.files {
                spool.write_all(&std::mem::take(&mut file.bytes)).at("write", path)?;
            }
            made.push((saved, bounds));
            progress.advance(1);
        }
        let mut pieces = Vec::new();
        spool.rewind().at("read", folder)?;
        for (mut saved, bounds) in made {
            for file in &mut saved.files {
                (&mut spool).take(file.summary.bytes).read_to_end(&mut file.bytes).at("read", folder)?;
            }
            saved.store()?;
            workspace.notify_all(saved.notices);
            pieces.extend(saved.files.into_iter().map(|file| Piece { file: file.summary, bounds }));
        }
        Ok(pieces)
    }

    fn usual_format(&self, info: &Info) -> Format {
        match self.cut {
            Cut::Parts { .. } => Format::Png,
            // A GIF's frames build on each other, and may have more colours than one GIF holds.
            _ if info.animated || info.format == Format::Ico => Format::Png,
            _ => usual_format(info.format, false),
        }
    }

    fn cuttings<'a>(
        &self,
        workspace: &Workspace,
        input: &'a Input,
        info: &'a Info,
        store: &dyn Store,
    ) -> Result<Cuttings<'a>> {
        let whole = || {
            let read::Decoded { pixels, notices, .. } = input.decode(&self.reading)?;
            let picture: Source = gather(&pixels).map_err(|error| error.within(input.describe()))?;
            notify_first(workspace, Path::new(&input.describe()), notices.into_iter().chain(pixels.damage()));
            if info.frames > 1 && self.reading.frame.is_none() && info.format != Format::Ico {
                let message = format!(
                    "Only the first of {} frames or pages was cut; --frame N takes another.",
                    info.frames
                );
                workspace.notify(Notice::warning(NoticeCode::FramesDropped, message));
            }
            Ok::<_, Error>(picture)
        };
        let cutting = move |pixels: Source, bounds| Cutting { pixels, info: info.clone(), bounds };
        let count = info.frames as usize;
        Ok(match &self.cut {
            Cut::Frames if info.animated => {
                let frames = read::animation(&input.bytes, &self.reading)
                    .map_err(|error| error.within(input.describe()))?
                    .frames;
                Cuttings {
                    count,
                    pieces: Box::new(
                        frames.map(move |frame| Ok(cutting(frame?.picture.into_source(), None))),
                    ),
                }
            }
            Cut::Frames => {
                let reading = self.reading;
                let page = move |number| {
                    let page = read::decode(&input.bytes, &read::Options { frame: Some(number), ..reading })?;
                    Ok(Cutting { pixels: page.pixels, info: page.info, bounds: None })
                };
                Cuttings { count, pieces: Box::new((1..=info.frames).map(page)) }
            }
            Cut::Tiles(tiling) => {
                let tiles = tiling.tiles(Shape::rgb8(info.width, info.height))?;
                let picture = whole()?;
                let tiles = if tiling.skips_empty { with_content(&picture, tiles)? } else { tiles };
                Cuttings {
                    count: tiles.len(),
                    pieces: Box::new(
                        tiles.into_iter().map(move |tile| Ok(cutting(crop(&picture, tile), Some(tile)))),
                    ),
                }
            }
            Cut::Prints => {
                let scan = whole()?;
                let Prints { outlines, passed_over } = prints::find(gather(&scan)?.as_ref())?;
                if outlines.is_empty() {
                    return Err(Error::new(Code::EmptyRegion, "Found no prints on a plain lid.").suggest(
                        "Read each one's corners for --perspective from",
                        Suggestion::command("view").path(input.describe()).arg("--grid"),
                    ));
                }
                if passed_over > 0 {
                    let things = values::count(passed_over, "large shape");
                    let message = format!(
                        "Left out {things} with no straight outline. Scan prints that touch again, apart."
                    );
                    workspace.notify(Notice::warning(NoticeCode::PrintsPassedOver, message));
                }
                let context = OpContext::new(info.space.clone(), workspace, store);
                let print = |outline: RotatedRect| {
                    Ok(cutting(
                        straightened(&scan, outline, &context)?,
                        Some(outline.bounds(scan.shape().bounds())),
                    ))
                };
                let pieces: Vec<_> = outlines.into_iter().map(print).collect();
                Cuttings { count: pieces.len(), pieces: Box::new(pieces.into_iter()) }
            }
            Cut::Parts { region, gap } => {
                let picture = whole()?;
                let mut context = OpContext::new(info.space.clone(), workspace, store);
                let mut step = StepSpec { region: Some(region.clone()), ..StepSpec::default() };
                let selection = step
                    .select(&picture, &mut context)?
                    .ok_or_else(|| Error::internal("a region was lost"))?;
                workspace.notify_all(context.take_notices());
                // Each shape has one colour, and an asset is all the shapes that touch.
                let is_shapes = region.first_term() == "shapes";
                let parts = if is_shapes || *gap > 0 {
                    parts_apart_by(&selection.mask, *gap)?
                } else {
                    selection.parts()?.to_vec()
                };
                let picture = gather(&picture)?;
                let count = parts.len();
                check_area(&parts, self.reading.limit)?;
                let pieces = parts.into_iter().map(move |part| {
                    let lifted = lift(&picture, &part.patch(&selection.mask, part.bounds));
                    Ok(cutting(lifted.into_source(), Some(part.bounds)))
                });
                Cuttings { count, pieces: Box::new(pieces) }
            }
        })
    }
}

fn with_content(sheet: &Source, tiles: Vec<Rect>) -> Result<Vec<Rect>> {
    let mut kept = Vec::new();
    for tile in tiles {
        kept.extend(content::bounds(crop(sheet, tile).as_ref(), 0.0)?.map(|_| tile));
    }
    if kept.is_empty() {
        return Err(Error::new(Code::EmptyRegion, "Every tile is clear or of one colour.")
            .hint("Leave out --skip-empty."));
    }
    Ok(kept)
}

fn straightened(scan: &Source, outline: RotatedRect, context: &OpContext) -> Result<Source> {
    let corners = outline.corners().map(|[x, y]| format!("{x:.2},{y:.2}")).join(" ");
    let mut canvas = Canvas::new(scan.clone());
    canvas.perform(&StepSpec::of(vec![Call::new("perspective", corners)]), context)?;
    Ok(canvas.picture())
}

/// Each part is saved with all of its box, and the boxes of long thin ones overlap many times.
fn check_area(parts: &[Part], limit: PixelLimit) -> Result<()> {
    let pixels: u64 = parts.iter().map(|part| part.bounds.area()).sum();
    if pixels.div_ceil(limits::ANIMATION_STILLS) <= limit.0 {
        return Ok(());
    }
    let message =
        format!("The boxes of {} are together over the pixel limit.", values::count(parts.len(), "part"));
    Err(Error::limit(message).hint("Choose some with --pick, or narrow the region with --and."))
}

/// What `patch` selects of `picture`, on a clear ground.
fn lift(picture: &Picture, patch: &Patch) -> Picture {
    let has_alpha = picture.shape().alpha;
    let mut lifted = picture.crop(patch.bounds).convert(true, picture.shape().is_16_bit);
    for y in 0..lifted.height() {
        for (x, &weight) in (0..).zip(patch.mask.row(y)).filter(|&(_, &weight)| weight < u8::MAX) {
            let [red, green, blue, alpha] = lifted.get(x, y);
            // A pixel that is partly clear has its soft edge already.
            let is_soft = has_alpha && alpha < 1.0 && weight > 0;
            lifted.set(x, y, [red, green, blue, if is_soft { alpha } else { alpha * weight.unit() }]);
        }
    }
    lifted
}

impl Tiling {
    /// In reading order.
    fn tiles(&self, shape: Shape) -> Result<Vec<Rect>> {
        let sides = self.spans(self.by[0], shape.width).zip(self.spans(self.by[1], shape.height));
        let (columns, rows) = sides.ok_or_else(|| {
            let size = format!("{}x{}", shape.width, shape.height);
            Error::invalid(format!("A picture of {} is too small for those tiles.", values::brief(size)))
                .hint("Ask for fewer, or leave out --gap and --margin.")
        })?;
        check_count(columns.len() * rows.len())?;
        let row = |&[top, bottom]: &[u32; 2]| {
            columns.iter().map(move |&[left, right]| Rect::between(left, top, right, bottom))
        };
        Ok(rows.iter().flat_map(row).collect())
    }

    /// Where each tile along a side starts and ends. None if one would be empty.
    fn spans(&self, division: Division, side: u32) -> Option<Vec<[u32; 2]>> {
        let end = side.checked_sub(self.margin).filter(|&end| end > self.margin)?;
        match division {
            Division::Length(length) => {
                let starts = (self.margin..end).step_by((length + self.gap) as usize);
                Some(starts.map(|start| [start, end.min(start + length)]).collect())
            }
            Division::Count(count) => {
                let pitch = u64::from(end - self.margin + self.gap);
                let start = |index: u32| self.margin + (pitch * u64::from(index) / u64::from(count)) as u32;
                let span = |index: u32| {
                    Some([start(index), start(index + 1).checked_sub(self.gap)?])
                        .filter(|[from, to]| from < to)
                };
                (0..count).map(span).collect()
            }
        }
    }
}
