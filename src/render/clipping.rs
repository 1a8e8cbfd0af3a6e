//! Decides which rises in pure white, pure black and full channels earn a warning, and words it.

use super::watch::Span;
use crate::analysis::stats::Stats;
use crate::base::code::NoticeCode;
use crate::base::notice::Notice;
use crate::base::values::rounded;

struct Kind {
    code: NoticeCode,
    /// What the clipped part of the result is, and what that of an earlier picture was.
    state_now: &'static str,
    state_then: &'static str,
    share: fn(&Stats) -> f64,
    /// The rise, in percent of the picture, that earns a warning.
    allowed: f64,
}

const KINDS: [Kind; 3] = [
    Kind {
        code: NoticeCode::ClippedHighlights,
        state_now: "is now pure white",
        state_then: "is pure white",
        share: |stats| stats.clipped_highlights,
        allowed: 1.0,
    },
    Kind {
        code: NoticeCode::ClippedShadows,
        state_now: "is now pure black",
        state_then: "is pure black",
        share: |stats| stats.clipped_shadows,
        allowed: 1.0,
    },
    Kind {
        code: NoticeCode::ClippedChannels,
        state_now: "now has a colour channel at its maximum",
        state_then: "has a colour channel at its maximum",
        share: |stats| stats.clipped_channels,
        allowed: 8.0,
    },
];

/// One kind of clipping, and the last span in which it rose too far.
pub struct Rise<'a> {
    kind: &'static Kind,
    pub span: &'a Span,
}

/// The rises of at least `margin` times what is allowed.
pub fn rises(spans: &[Span], margin: f64) -> Vec<Rise<'_>> {
    let rise = |kind: &'static Kind| {
        let rose =
            |span: &&Span| (kind.share)(&span.after) - (kind.share)(&span.before) >= kind.allowed * margin;
        Some(Rise { kind, span: spans.iter().rfind(rose)? })
    };
    let mut rises: Vec<Rise> = KINDS.iter().filter_map(rise).collect();
    // White pixels have every channel at its maximum, so that needs no second warning.
    if rises.iter().any(|rise| rise.kind.code == NoticeCode::ClippedHighlights) {
        rises.retain(|rise| rise.kind.code != NoticeCode::ClippedChannels);
    }
    rises
}

impl Rise<'_> {
    /// The warning. It names the operation when later ones left `result` with another share.
    pub fn warning(&self, result: &Stats) -> Notice {
        let Self { kind, span } = self;
        let [was, then, now] =
            [&span.before, &span.after, result].map(|stats| rounded((kind.share)(stats), 1));
        let message = match span.suspects.last().filter(|_| then != now) {
            Some(last) => {
                format!("After --{}, {then}% of the picture {} (was {was}%).", last.op, kind.state_then)
            }
            None => format!("{now}% of the picture {} (was {was}%).", kind.state_now),
        };
        Notice::warning(kind.code, message)
    }
}

/// Whether the clipping that a warning with `code` told of is still there; none for other warnings.
pub fn still_clipped(code: NoticeCode, original: &Stats, now: &Stats) -> Option<bool> {
    KINDS
        .iter()
        .find(|kind| kind.code == code)
        .map(|kind| (kind.share)(now) - (kind.share)(original) >= kind.allowed)
}
