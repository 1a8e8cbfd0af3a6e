//! `--target`: finds the adjustment that reaches asked-for stats.

mod knobs;

use super::trial;
use crate::analysis::sample::Sample;
use crate::analysis::stats::Stats;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::values;
use crate::host::OpContext;
use crate::ops::{Action, Call, Clipping, Group, Op, Value};
use crate::pixels::{Source, gather};
use knobs::Knobs;

pub const OP: Op = Op {
    name: "target",
    group: Group::Basic,
    summary: "Reach the given brightness, contrast or saturation",
    details: "Finds ordinary operations that bring the stats to within 1 point of those you name, and prints \
              them. It uses the picture's unused range first and curves after that, so it clips as little as \
              it can. With --in it aims at the region's stats. If the picture cannot get there, it goes as \
              near as it can and says so.",
    keywords: "goal, reach, match brightness, set brightness, exact, consistent, same brightness",
    value: Value::Required("STAT=N[,STAT=N]"),
    range: "brightness=0-100, contrast=0-127, saturation=0-100",
    example: "brightness=55,contrast=50",
    extremes: &["brightness=0,contrast=127,saturation=100", "brightness=100", "contrast=0,saturation=0"],
    clipping: Clipping::Watched,
    parse,
    ..Op::BASE
};

/// The stats that can be aimed at, each with its highest value.
const STATS: [(&str, f64); 3] = [("brightness", 100.0), ("contrast", 127.5), ("saturation", 100.0)];

/// A value for each of [`STATS`].
type Reading = [f64; 3];
type Goal = [Option<f64>; 3];

fn parse(call: &Call) -> Result<Action> {
    let mut goal = Goal::default();
    for part in call.text().split([',', ' ']).filter(|part| !part.is_empty()) {
        let (name, value) = part.split_once(['=', ':']).ok_or_else(|| call.malformed())?;
        let index = STATS
            .iter()
            .position(|stat| stat.0.eq_ignore_ascii_case(name))
            .ok_or_else(|| call.malformed())?;
        let (name, most) = STATS[index];
        if goal[index]
            .replace(values::bounded(&format!("target {name}"), value, &["%"], 0.0..=most)?)
            .is_some()
        {
            return Err(Error::invalid(format!("--target names {name} twice.")));
        }
    }
    if goal == Goal::default() {
        return Err(call.malformed());
    }
    Ok(Action::resolve(move |source, context| resolve(goal, source, context)))
}

/// Searches on a small sample, checks on a large one, and aims again by what the two differ.
fn resolve(goal: Goal, source: &Source, context: &OpContext) -> Result<Vec<Call>> {
    let picture = gather(source)?;
    let [small, large] =
        [4_000, 250_000].map(|count| Sample::of_region(&picture, context.region.as_deref(), count));
    let knobs = Knobs::new(&small, &large, context);
    let miss =
        |reading: Reading| (0..3).filter_map(|i| Some((goal[i]? - reading[i]).abs())).fold(0.0, f64::max);
    let mut best = (Vec::new(), displayed(&large, context)?);
    let mut aim = goal;
    for _ in 0..5 {
        if miss(best.1) < 0.25 {
            break;
        }
        let calls = knobs.reach(aim)?;
        let reading = displayed(&trial::after(&large, &calls, context)?, context)?;
        let total =
            |reading: Reading| (0..3).filter_map(|i| Some((goal[i]? - reading[i]).abs())).sum::<f64>();
        if total(reading) > total(best.1) - 0.05 && !best.0.is_empty() {
            break;
        }
        aim = [0, 1, 2].map(|i| Some(aim[i]? + goal[i]? - reading[i]));
        if total(reading) < total(best.1) {
            best = (calls, reading);
        }
    }
    if miss(best.1) > 0.9 {
        context.notify(out_of_reach(goal, best.1));
    } else if best.0.is_empty() {
        context.notify(Notice::note(NoticeCode::TargetMet, "The picture already meets the target."));
    }
    Ok(best.0)
}

/// The sample's stats as every answer gives them: in sRGB.
fn displayed(sample: &Sample, context: &OpContext) -> Result<Reading> {
    let stats = Stats::measure(&sample.to_picture(), &context.space)?;
    Ok([stats.brightness, stats.contrast, stats.saturation])
}

fn out_of_reach(goal: Goal, reading: Reading) -> Notice {
    let missed = (0..3).filter_map(|i| {
        let wanted = goal[i].filter(|wanted| (wanted - reading[i]).abs() > 0.9)?;
        Some(format!("{} {:.0}, not {wanted}", STATS[i].0, reading[i]))
    });
    let missed = missed.collect::<Vec<_>>().join(" and ");
    Notice::warning(
        NoticeCode::TargetOutOfReach,
        format!("The target is out of reach: the nearest is {missed}."),
    )
}
