//! `--lut`: a colour look-up table from a `.cube` file.

mod cube;
mod table;

use std::sync::Arc;

use crate::base::error::Result;
use crate::base::limits;
use crate::ops::{Action, Call, Clipping, Group, Op, Tone, Value, ValueKind};

use cube::Cube;

pub const OP: Op = Op {
    name: "lut",
    aliases: &["cube", "lut3d"],
    group: Group::Advanced,
    summary: "Apply a look from a .cube look-up table",
    details: "Reads 1D and 3D .cube files as Adobe and Resolve write them, and interpolates tetrahedrally. The \
              table acts on the picture's encoded values, so one made for log video looks harsh on a photo. \
              Tone it down with --strength 50. The session keeps a copy of the file.",
    keywords: "look-up table, lookup table, preset, film look, colour grade, color grade, cinematic, filter",
    value: Value::Required("FILE.cube"),
    kind: ValueKind::File,
    range: "a .cube file",
    example: "look.cube",
    clipping: Clipping::Watched,
    parse,
    ..Op::BASE
};

fn parse(call: &Call) -> Result<Action> {
    if call.text().is_empty() {
        return Err(call.malformed());
    }
    let call = call.clone();
    Ok(match call.resolved("file").map(String::from) {
        Some(name) => Action::colour(move |context| Ok(tones(read(&context.load_asset(&name)?, &call)?))),
        None => Action::resolve(move |_, context| {
            let bytes = context.host.read_file(call.text(), limits::LUT_BYTES)?;
            // A file with a mistake in it is not worth keeping.
            read(&bytes, &call)?;
            Ok(vec![call.clone().with_resolved("file", context.store_asset(&bytes)?)])
        }),
    })
}

fn read(bytes: &[u8], call: &Call) -> Result<Cube> {
    Cube::parse(bytes).map_err(|error| error.within(call.text()))
}

fn tones(Cube { curves, lattice }: Cube) -> Vec<Tone> {
    let curves = curves.map(|table| Tone::curve(move |channel, value| table.along(channel, value)));
    let lattice = lattice.map(|table| {
        Tone::Map(Arc::new(move |reds, greens, blues| {
            for ((red, green), blue) in reds.iter_mut().zip(greens).zip(blues) {
                [*red, *green, *blue] = table.within([*red, *green, *blue]);
            }
        }))
    });
    curves.into_iter().chain(lattice).collect()
}
