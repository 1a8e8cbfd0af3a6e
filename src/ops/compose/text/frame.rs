//! Sizes a text, wraps it and puts it in its place on the picture.

use tiny_skia::{Path, Transform};

use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::limits::TEXT_SIZE;
use crate::base::notice::Notice;
use crate::base::values;
use crate::ops::Call;
use crate::ops::compose::style;
use crate::ops::geometry::anchor::{self, Anchor, Distance};
use crate::pixels::{Area, Placement, Rect, Shape};
use crate::text::{Align, Block, Drawing, LINE_HEIGHT, Lettering, ShapedText};

/// The least font size that is chosen, in pixels, since smaller cannot be read.
const SMALLEST: f32 = 8.0;

#[derive(Clone, Copy)]
enum Place {
    At(Anchor),
    Within(Area),
}

pub struct Frame {
    place: Place,
    size: Option<Distance>,
    width: Option<Distance>,
    margin: Distance,
    align: Option<Align>,
    spacing: f32,
    angle: f32,
    /// The room that a backdrop takes on each side, in font sizes.
    padding: (f32, f32),
}

/// The space that text may take, and how far across and down in it the text sits, from 0 to 1.
struct Room {
    corner: (f32, f32),
    size: (f32, f32),
    gravity: (f32, f32),
}

pub struct Placed {
    pub letters: Lettering,
    /// The shape of a backdrop.
    pub plate: Option<Path>,
    /// The part of the picture that the letters lie on, if any.
    pub bounds: Option<Rect>,
    pub size: f32,
    lines: usize,
    fits: bool,
    /// The largest smaller size that fits, if this one does not.
    fitting: Option<f32>,
}

pub fn placement(call: &Call) -> Placement {
    call.setting("at").and_then(Area::parse).map_or_else(|| anchor::placement(call), Area::placement)
}

impl Frame {
    pub fn of(call: &Call) -> Result<Self> {
        let place = match call.setting("at").and_then(Area::parse) {
            Some(area) => Place::Within(area),
            None => Place::At(Anchor::of(call, "a box WxH+X+Y ")?),
        };
        let size = Distance::setting(call, "size")?;
        if size.is_some_and(|size| size.is_zero() || size.0.amount() > TEXT_SIZE.into()) {
            return Err(Error::invalid(format!("--size must be more than 0 and at most {TEXT_SIZE}.")));
        }
        Ok(Self {
            place,
            size,
            width: Distance::setting(call, "width")?,
            margin: Distance::setting(call, "margin")?.unwrap_or(Distance::percent(4.0)),
            align: call.setting("align").map(align).transpose()?,
            spacing: call
                .setting_number("line-height", &[], 0.5..=5.0)?
                .map_or(LINE_HEIGHT, |factor| factor as f32),
            angle: style::angle(call)? as f32,
            padding: if call.setting("backdrop").is_some() { (0.4, 0.2) } else { (0.0, 0.0) },
        })
    }

    /// None if the text has nothing visible.
    pub fn place(&self, shaped: &ShapedText, shape: Shape) -> Option<Placed> {
        let room = self.room(shape);
        let wrap = self.line_length(&room, shape);
        let wrapped =
            |wrap: f32, size: f32| Block::new(shaped, wrap / size - 2.0 * self.padding.0, self.spacing);
        let block = |size: f32| wrapped(wrap, size);
        let fits = |size: f32| {
            let block = block(size);
            let (width, height) = self.extent(&block, size);
            !block.splits_a_word && width <= room.size.0 + 0.5 && height <= room.size.1 + 0.5
        };
        let first = self.first_size(&room, shape);
        let smaller = std::iter::successors(Some(first), |size| {
            Some((size * 0.97).floor()).filter(|&size| size >= SMALLEST)
        });
        let fitting = smaller.into_iter().find(|&size| fits(size));
        let size = if self.size.is_some() { first } else { fitting.unwrap_or(first.min(SMALLEST)) };

        let block = match (self.width, block(size)) {
            (Some(_), block) => block,
            // A word that reaches into the margins looks better than one that is broken.
            (None, block) if block.splits_a_word && matches!(self.place, Place::At(Anchor::Side(..))) => {
                wrapped(wrap + 2.0 * self.margin.on(shape) as f32, size)
            }
            (None, block) => block.balanced(),
        };
        let transform = self.transform(&block, size, &room);
        let letters = block.lettering(self.line_alignment(&room), transform);
        let extent = letters.extent()?;
        let (across, down) = self.padding;
        let plate = style::rounded_box([-across, -down, block.width + across, block.height + down], 0.2);
        // A margin is a wish and a box is a bound: text that only reaches into a margin still fits.
        let held = if matches!(self.place, Place::Within(_)) { fits(size) } else { !block.splits_a_word };
        Some(Placed {
            bounds: Drawing::touched(&extent, shape),
            fits: held && shows_whole(&extent, size, shape),
            letters,
            plate: plate.and_then(|plate| plate.transform(transform)),
            size,
            lines: block.line_count(),
            fitting: fitting.filter(|&fitting| fitting < size),
        })
    }

    /// How long a line may be, in pixels. Turned text runs across the room at its angle.
    fn line_length(&self, room: &Room, shape: Shape) -> f32 {
        let (sin, cos) = self.angle.to_radians().sin_cos();
        let across =
            if sin == 0.0 { room.size.0 } else { (room.size.0 / cos.abs()).min(room.size.1 / sin.abs()) };
        self.width.map_or(across, |width| width.0.of(shape.width) as f32)
    }

    fn first_size(&self, room: &Room, shape: Shape) -> f32 {
        let size = match (self.size, self.place) {
            (Some(size), _) => size.on(shape) as f32,
            (None, Place::Within(_)) => (room.size.1 / LINE_HEIGHT).floor(),
            (None, Place::At(_)) => Distance::percent(7.0).on(shape).round().max(14.0) as f32,
        };
        size.clamp(1.0, TEXT_SIZE)
    }

    fn room(&self, shape: Shape) -> Room {
        let width = f64::from(shape.width);
        let height = f64::from(shape.height);
        let margin = self.margin.on(shape);
        let aligned = self.align.map(Align::share);
        let (edges, gravity) = match self.place {
            Place::Within(area) => (area.edges(shape), (aligned.unwrap_or(0.5), 0.5)),
            Place::At(Anchor::Side(across, down)) => {
                ([margin, margin, width - margin, height - margin], (across as f32, down as f32))
            }
            Place::At(Anchor::Point(point)) => {
                let ((x, y), share) = (point.on(shape), aligned.unwrap_or(0.0));
                let (left, right) = (f64::from(share), f64::from(1.0 - share));
                let reach = |space: f64, part: f64| if part > 0.0 { space / part } else { f64::INFINITY };
                let span = reach(x, left).min(reach(width - x, right)).max(0.0);
                ([x - span * left, y, x + span * right, height], (share, 0.0))
            }
        };
        let [left, top, right, bottom] = edges.map(|edge| edge as f32);
        Room { corner: (left, top), size: (right - left, bottom - top), gravity }
    }

    fn line_alignment(&self, room: &Room) -> Option<Align> {
        let following =
            [Align::Centre, Align::Right].into_iter().find(|align| align.share() == room.gravity.0);
        self.align.or(following)
    }

    /// The size in pixels of the upright box around the turned block and its backdrop.
    fn extent(&self, block: &Block, size: f32) -> (f32, f32) {
        let (width, height) = (block.width + 2.0 * self.padding.0, block.height + 2.0 * self.padding.1);
        let (sin, cos) = self.angle.to_radians().sin_cos();
        (size * (width * cos.abs() + height * sin.abs()), size * (width * sin.abs() + height * cos.abs()))
    }

    /// From the block's ems to the picture's pixels.
    fn transform(&self, block: &Block, size: f32, room: &Room) -> Transform {
        let extent = self.extent(block, size);
        let x = room.corner.0 + (room.size.0 - extent.0) * room.gravity.0 + extent.0 / 2.0;
        let y = room.corner.1 + (room.size.1 - extent.1) * room.gravity.1 + extent.1 / 2.0;
        let centred = Transform::from_translate(-block.width / 2.0, -block.height / 2.0);
        centred.post_scale(size, size).post_rotate(self.angle).post_translate(x, y)
    }
}

/// Whether the letters lie on the picture, but for the sliver by which some overhang their place.
fn shows_whole(letters: &Path, size: f32, shape: Shape) -> bool {
    let edges = letters.bounds();
    let spare =
        [edges.left(), edges.top(), shape.width as f32 - edges.right(), shape.height as f32 - edges.bottom()];
    spare.iter().all(|&spare| spare >= -0.05 * size)
}

fn align(text: &str) -> Result<Align> {
    match text.to_lowercase().as_str() {
        "left" => Ok(Align::Left),
        "center" | "centre" | "middle" => Ok(Align::Centre),
        "right" => Ok(Align::Right),
        _ => {
            Err(Error::invalid(format!("--align takes left, center or right, not {}.", values::quoted(text))))
        }
    }
}

impl Placed {
    /// Whether the text fits, and where on the picture it lies.
    pub fn verdict(&self) -> Notice {
        let lines = if self.lines == 1 { "1 line".into() } else { format!("{} lines", self.lines) };
        let place = self.bounds.map_or("outside the picture".into(), |bounds| format!("at {bounds}"));
        let summary = format!("{lines} of size {} {place}", values::rounded(self.size.into(), 1));
        if self.fits {
            return Notice::note(NoticeCode::TextFits, format!("The text fits: {summary}."));
        }
        let remedy = match self.fitting {
            Some(size) => format!("It would with --size {size}."),
            None => "Shorten it, or give it more room with --at.".into(),
        };
        Notice::warning(NoticeCode::TextOverflows, format!("The text does not fit: {summary}. {remedy}"))
    }
}
