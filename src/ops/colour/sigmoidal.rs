//! `--sigmoidal`: ImageMagick's `-sigmoidal-contrast`.

use crate::base::error::Result;
use crate::base::values;
use crate::ops::{Action, Call, Clipping, Group, Op, Tone, Value};

pub const OP: Op = Op {
    name: "sigmoidal",
    aliases: &["sigmoidal-contrast"],
    group: Group::Advanced,
    summary: "Add contrast with an S-curve that does not clip",
    details: "ImageMagick's -sigmoidal-contrast. A strength of 3 is gentle and 10 is strong. Tones below the \
              midpoint get darker and those above it lighter, so a low midpoint brightens the picture.",
    keywords: "s-curve, contrast, flat, dull, punch, pop",
    value: Value::Required("STRENGTH[,MID%]"),
    range: "strength 0 to 50, midpoint 0% to 100%",
    example: "5,50%",
    extremes: &["50,0%", "50,100%", "0.001"],
    featured: true,
    clipping: Clipping::Scalable(|call, share| {
        read(call.text())
            .map(|(strength, middle)| format!("{},{middle}%", values::rounded(strength * share, 1)))
    }),
    usual: |text| read(text).map(|(strength, middle)| format!("{strength},{middle}%")),
    parse,
    ..Op::BASE
};

/// The strength, and the midpoint in percent.
fn read(text: &str) -> Option<(f64, f64)> {
    let (strength, middle) = text.split_once([',', 'x', 'X', '×']).unwrap_or((text, "50"));
    let strength = values::number(strength)?;
    let percent = values::number_in(middle, &["%"])?;
    let fraction = percent > 0.0 && percent < 1.0 && !middle.ends_with('%');
    let percent = if fraction { values::rounded(percent * 100.0, 6) } else { percent };
    ((0.0..=50.0).contains(&strength) && (0.0..=100.0).contains(&percent)).then_some((strength, percent))
}

fn parse(call: &Call) -> Result<Action> {
    let (strength, middle) = read(call.text()).ok_or_else(|| call.malformed())?;
    if strength < 1e-4 {
        return Ok(Action::Nothing);
    }
    let sigmoid = move |value: f64| (0.5 * strength * (value - middle / 100.0)).tanh();
    let (low, high) = (sigmoid(0.0), sigmoid(1.0));
    Ok(Action::tone(Tone::curve(move |_, value| {
        ((sigmoid(value.clamp(0.0, 1.0).into()) - low) / (high - low)) as f32
    })))
}
