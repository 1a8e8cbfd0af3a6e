//! `--scan`: finds a photographed page, flattens it and cleans it.

mod edges;
mod line;
mod outlines;
mod page;
mod proportions;
mod refine;
mod surface;
mod view;

use std::ops::RangeInclusive;

use crate::analysis::tilt;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::base::suggestion::Suggestion;
use crate::host::OpContext;
use crate::ops::{Action, Call, Clipping, Group, Motion, Op};
use crate::pixels::{Colour, Shape, Source};
use line::Quad;
use page::{Found, Page};

pub const OPS: &[&Op] = &[&OP];

const OP: Op = Op {
    name: "scan",
    group: Group::Geometry,
    summary: "Find a photographed page, flatten it and make its paper white",
    details: "Finds the sheet's edges, even on a cluttered or pale desk, gives it its true proportions, takes \
              off shadows and the lamp's colour, and darkens the ink. Stamps and signatures keep their colour. \
              A page that fills the picture is cleaned and levelled; with no page, nothing changes. Use it before any \
              crop. To flatten without cleaning, use --perspective auto.",
    keywords: "document, scanner, page, paper, receipt, invoice, letter, whiteboard, photo of a page, detect \
               edges, camscanner",
    motion: Motion::Moves,
    clipping: Clipping::Intended,
    parse: |_| Ok(Action::resolve(scan)),
    ..Op::BASE
};

/// Darkens ink, and takes the paper's grain to white. Pencil and highlighter lie between.
const LEVELS: &str = "12%,96%";
/// The share of each side that is cut off, since a sheet that curls leaves a sliver of desk inside its corners.
const CURL: f32 = 0.005;
/// The degrees by which a page on a scanner is worth turning.
const SKEW: RangeInclusive<f64> = 0.2..=10.0;

fn scan(source: &Source, context: &OpContext) -> Result<Vec<Call>> {
    let clean = [Call::bare("even-light"), Call::new("levels", LEVELS)];
    Ok(match page::find(source.as_ref())? {
        Found::Page(page) => {
            let page = Page { corners: inset(page.corners), ..page };
            let mut call = flattening(&page, Call::bare("perspective"), context);
            if leaves_picture(&page, source.shape()) {
                let [red, green, blue] = page.paper.0;
                call = call.with("color", Colour([red, green, blue, 1.0]));
            }
            [call].into_iter().chain(clean).collect()
        }
        Found::FullFrame => {
            let message = "Found print on paper but no edges of a page, so it was cleaned and not flattened.";
            context.notify(Notice::note(NoticeCode::PageFillsPicture, message));
            clean.into_iter().chain(deskewing(source)?).collect()
        }
        Found::Nothing => {
            context.notify(no_page());
            Vec::new()
        }
    })
}

fn inset(page: Quad) -> Quad {
    let [near, far] = [CURL, 1.0 - CURL];
    Quad([[near, near], [far, near], [far, far], [near, far]].map(|[across, down]| page.point(across, down)))
}

/// Levels the lines of a page that lay askew on a scanner. It keeps its size, and so its scale.
fn deskewing(source: &Source) -> Result<Vec<Call>> {
    let Shape { width, height, .. } = source.shape();
    let skew = tilt::measure(source.as_ref())?.filter(|degrees| SKEW.contains(&degrees.abs()));
    Ok(skew.map_or(Vec::new(), |degrees| {
        vec![
            Call::new("rotate", degrees).with("color", "white"),
            Call::new("crop", format!("{width}x{height}")),
        ]
    }))
}

/// What `--perspective auto` comes to: `call` with the page's corners, or nothing.
pub fn flatten(call: &Call, source: &Source, context: &OpContext) -> Result<Vec<Call>> {
    let Found::Page(page) = page::find(source.as_ref())? else {
        context.notify(no_page());
        return Ok(Vec::new());
    };
    Ok(vec![flattening(&page, call.clone(), context)])
}

fn no_page() -> Notice {
    let message = "Found no page with edges in sight, so the picture is as it was. If there is one, read its \
                   corners from the grid and give them to --perspective.";
    Notice::warning(NoticeCode::NoPageFound, message).fix(Suggestion::command("view").arg("--grid"))
}

fn flattening(page: &Page, mut call: Call, context: &OpContext) -> Call {
    if page.is_cut {
        let message = "The page runs off the picture, so one side of it may be missing.";
        context.notify(Notice::warning(NoticeCode::PageCutOff, message));
    }
    // Large enough that no side of the page loses detail.
    let [top, right, bottom, left] = page.corners.sides().map(|[from, to]| (to - from).length());
    let width = top.max(bottom).max(left.max(right) * page.aspect_ratio);
    let size = format!("{}x{}", width.round().max(1.0), (width / page.aspect_ratio).round().max(1.0));
    call.settings.entry("size".into()).or_insert(size);
    call.value =
        Some(page.corners.0.map(|corner| format!("{},{}", whole(corner.x), whole(corner.y))).join(" "));
    call
}

fn whole(coordinate: f32) -> i64 {
    coordinate.round() as i64
}

fn leaves_picture(page: &Page, shape: Shape) -> bool {
    let is_within = |coordinate: f32, side: u32| (0..=i64::from(side)).contains(&whole(coordinate));
    !page.corners.0.iter().all(|corner| is_within(corner.x, shape.width) && is_within(corner.y, shape.height))
}
