//! `--shadows`: lightens or darkens the dark tones alone.

use super::relight::{self, toe};
use super::slider::{self, SLIDER};
use crate::ops::Op;

pub const OP: Op = Op {
    name: "shadows",
    aliases: &["shadow"],
    summary: "Lighten (+) or darken (-) the dark tones",
    details: "Acts most around 20% brightness and fades out by 80%; black stays black and hues are kept. It is \
              a curve, so it makes no halos. 30 to 60 opens up a backlit face; more also shows noise and \
              flattens the midtones, which --clarity restores. For a shadow under an object see --drop-shadow.",
    keywords: "backlit, dark face, silhouette, fill light, lift shadows, open shadows, shadow detail",
    example: "30",
    parse: |call| {
        slider::action(call, |amount| {
            relight::action(
                #[inline(always)]
                move |value| toe(value, 2.0 * amount, 0.8),
            )
        })
    },
    ..SLIDER
};
