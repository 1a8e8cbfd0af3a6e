//! `--even-light`: takes shadows and the lamp's colour off a page.

use super::paper::Paper;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::host::OpContext;
use crate::ops::{Action, Clipping, Group, Op};
use crate::pixels::{Picture, Sample, Source, by_layout, map_rows};

/// The estimate follows the lightest grain of the paper, so white is set a little below it.
const WHITE: f32 = 0.96;
/// A picture with a smaller share of bare paper than this is not taken for a page.
const MIN_BARE: f32 = 0.3;

pub const OP: Op = Op {
    name: "even-light",
    aliases: &["even-lighting", "flat-field"],
    group: Group::Advanced,
    summary: "Make a page's paper evenly white, removing shadows and the lamp's colour",
    details: "Finds the colour of the bare paper at each place and divides by it; ink, stamps and figures keep \
              their colour. It is for documents, receipts and whiteboards with dark marks on a light ground, \
              not for photos. Crop to the page first. Follow it with --levels 15%,95% for blacker ink, or \
              with --threshold auto.",
    keywords: "scan, document, receipt, whiteboard, uneven lighting, shadow on page, yellowed paper, clean up",
    clipping: Clipping::Intended,
    parse: |_| Ok(Action::filter(evened)),
    ..Op::BASE
};

fn evened(picture: &Source, context: &OpContext) -> Result<Source> {
    let paper = Paper::of(picture.as_ref())?;
    let picture = picture.clone();
    if paper.bare_share(context.region.as_deref()).is_some_and(|share| share < MIN_BARE) {
        let message = "This does not look like a page, and --even-light bleaches anything else. If it is one, \
                       crop to it first; to even out a photo, use --shadows 40 --highlights -30 instead.";
        context.notify(Notice::warning(NoticeCode::NotAPage, message));
    }
    Ok(map_rows(picture.shape(), picture.reach(), move |rows| {
        let mut strip = picture.read(rows.clone())?;
        by_layout!(strip.shape(), divide(&mut strip, rows.start, &paper));
        Ok(strip)
    }))
}

fn divide<T: Sample, const N: usize>(strip: &mut Picture, top: u32, paper: &Paper) {
    let width = strip.width() as usize;
    for (row, y) in strip.pixels_mut::<T, N>().chunks_mut(width).zip(top..) {
        for (pixel, paper) in row.iter_mut().zip(paper.row(y)) {
            (0..3).for_each(|c| pixel[c] = T::nearest(pixel[c].level() / (paper[c] * WHITE)));
        }
    }
}
