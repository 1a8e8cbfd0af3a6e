//! The entry points that `fuzz/` calls. Each takes any bytes, and panics only on a fault of ours.

mod batches;
mod fields;
mod pictures;
mod regions;
mod steps;
mod stored;
mod typed;

use crate::base::error::{Error, Result};
use crate::base::limits::PixelLimit;
use crate::base::plain_text;
use crate::pixels::Shape;

const SMALL: Shape = Shape { width: 9, height: 6, alpha: true, is_16_bit: false };
const LIMIT: PixelLimit = PixelLimit(20_000);

/// The entry point of this name. Call it once, from the thread that will run it.
pub fn target(name: &str) -> Option<fn(&[u8])> {
    // Handing each strip to another thread would take longer than most inputs do.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().ok()?;
    Some(match name {
        "values" => |bytes| {
            accepted(plain_text::decode(bytes));
            typed::values(&String::from_utf8_lossy(bytes));
        },
        "raw" => |bytes| typed::raw(&String::from_utf8_lossy(bytes)),
        "words" => |bytes| steps::words(&String::from_utf8_lossy(bytes)),
        "render" => |bytes| steps::render(&String::from_utf8_lossy(bytes)),
        "region" => regions::region,
        "secrets" => |bytes| regions::secrets(&String::from_utf8_lossy(bytes)),
        "cube" => steps::cube,
        "recipe" => steps::recipe,
        "rules" => |bytes| batches::rule(&String::from_utf8_lossy(bytes)),
        "names" => |bytes| batches::names(&String::from_utf8_lossy(bytes)),
        "ledger" => batches::ledger,
        "session" => stored::session,
        "frame" => stored::frame,
        "metadata" => pictures::metadata,
        "fields" => fields::fields,
        "rewrite" => fields::rewrite,
        #[cfg(feature = "svg")]
        "css" => |bytes| pictures::styles(&String::from_utf8_lossy(bytes)),
        "profile" => pictures::profile,
        // These differ only in their seeds.
        "sniff" | "jpeg" | "tiff" | "heif" | "png" | "gif" | "webp" | "bmp" | "ico" | "pdf" => {
            pictures::picture
        }
        _ => return None,
    })
}

/// Input may be refused, but never with an internal error.
fn accepted<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| assert_ne!(error.code, Error::internal("").code, "{error:?}")).ok()
}
