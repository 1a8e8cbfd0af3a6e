//! `--keep`: cuts out what a region names.

use crate::base::error::Result;
use crate::external::models::cut_out;
use crate::ops::{Action, Call, Group, Op, RegionUse};
use crate::pixels::Mask;

pub const OP: Op = Op {
    name: "keep",
    aliases: &["isolate"],
    group: Group::Retouch,
    summary: "Cut out a region: make all the rest transparent",
    details: "Like --remove-background for any region, with the old background's colour taken out of the soft \
              edge. On a cut-out, --in opaque --pick largest drops stray parts, and --in opaque --shrink 1 chokes a \
              fringe. To bring back a lost part, revise the cut-out's step to --keep --in subject --or REGION.",
    keywords: "cut out one thing, extract, mask, mend a cut-out, keep largest, choke, defringe, restore, bring back",
    example: "--in ellipse:60%x70%",
    extremes: &["--in 1x1+0+0", "--in opaque --pick largest", "--in gradient:top"],
    region_use: |_| RegionUse::Operand,
    needs_region: true,
    parse,
    ..Op::BASE
};

fn parse(_: &Call) -> Result<Action> {
    Ok(Action::filter(|source, context| {
        let mask = super::region(&OP, context)?;
        // A pixel ends no more opaque than its weight. A product would thin a cut-out's edge each time.
        let share = |x, y, pixel: [f32; 4]| (mask.get(x, y) / pixel[3].max(1e-6)).min(1.0);
        cut_out(source, Mask::from_pixels(source.as_ref(), share)?.into())
    }))
}
