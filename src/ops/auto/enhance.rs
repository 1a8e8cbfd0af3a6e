//! `--auto`: the corrections of tone and colour that `analyze` would suggest.

use super::diagnosis;
use crate::analysis::sample::Sample;
use crate::analysis::tones::Tones;
use crate::base::code::NoticeCode;
use crate::base::error::Result;
use crate::base::notice::Notice;
use crate::host::OpContext;
use crate::ops::{Action, Call, Clipping, Group, Op};
use crate::pixels::Source;

pub const OP: Op = Op {
    name: "auto",
    aliases: &["enhance", "auto-enhance", "auto-tone"],
    group: Group::Basic,
    summary: "Correct exposure, contrast and colour cast",
    details: "Applies the fixes of tone and colour that analyze would suggest, and prints the ordinary \
              operations that it chose, so that you can revise them. A picture with no such fault only has \
              its unused range taken up, and one that is dark or warm on purpose stays so. When unsure of a \
              cast it takes out less or none, and says so. It never crops, \
              straightens, sharpens or denoises.",
    keywords: "automatic, fix, improve, enhance, correct, one click, auto level, normalize, make it better",
    range: "no value",
    featured: true,
    clipping: Clipping::Watched,
    parse: |_| Ok(Action::resolve(resolve)),
    ..Op::BASE
};

fn resolve(source: &Source, context: &OpContext) -> Result<Vec<Call>> {
    let sample = Sample::of_source(source, context.region.as_deref())?;
    if context.region.is_none() && diagnosis::is_screenshot(source.as_ref(), &sample)? {
        let message = "--auto left the colours of this screenshot or drawing as they were chosen.";
        context.notify(Notice::note(NoticeCode::NothingToCorrect, message));
        return Ok(Vec::new());
    }
    let findings = diagnosis::of_tones(&sample, context)?;
    // Whoever runs --auto does not see the findings, so a fix that holds back has to say so.
    findings.iter().filter_map(|finding| finding.caveat.clone()).for_each(|caveat| context.notify(caveat));
    let mut calls: Vec<Call> = findings.into_iter().flat_map(|finding| finding.calls).collect();
    if calls.is_empty() {
        calls.extend(polish(&Tones::of(&sample)));
    }
    if calls.is_empty() {
        context.notify(Notice::note(
            NoticeCode::NothingToCorrect,
            "--auto found no fault of tone or colour to correct.",
        ));
    }
    Ok(calls)
}

/// Takes up a little unused range at either end, if that would show.
fn polish(tones: &Tones) -> Option<Call> {
    let (black, white) = ((tones.black - 0.01).clamp(0.0, 0.04), (tones.white + 0.01).clamp(0.92, 1.0));
    (tones.is_continuous() && white - black < 0.97).then(|| diagnosis::levels(black, white))
}
