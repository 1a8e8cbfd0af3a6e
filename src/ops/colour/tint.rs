//! `--tint`: greener or more magenta light.

use super::light::filtered;
use super::slider::{self, SLIDER};
use crate::ops::Op;

pub const OP: Op = Op {
    name: "tint",
    summary: "Shift the light towards magenta (+) or green (-)",
    details: "The other axis of white balance beside --temperature, in linear light, keeping the brightness of \
              greys. 10 to 30 removes the green of fluorescent lamps or of shade under trees.",
    keywords: "green cast, magenta cast, too green, too pink, fluorescent",
    example: "10",
    parse: |call| slider::action(call, |amount| filtered([0.0, -0.5 * amount, 0.0])),
    ..SLIDER
};
