//! What all decoders share: their options, their errors, and the steps from stored samples to upright pixels.

mod animation;
mod bands;
pub mod blocks;
pub mod colour;
mod errors;
mod header;
mod named;
mod opened;
mod options;
mod render_size;
pub mod samples;
mod stored;
mod stream;

pub use animation::{Animation, Compositor, Disposal, Frame, Frames, Patch};
pub use bands::{BandDecoder, Bands};
pub use errors::{cut_short, damaged, guarded, unsupported};
pub use header::Header;
pub use opened::{Decoded, Opened};
pub use options::{Options, Revision, check_size};
pub use render_size::RenderSize;
pub use stored::{Bytes, SharedBytes, StoredPixels, cursor, partial, require_most, share_found};
