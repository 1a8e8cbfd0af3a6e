//! The part of a picture that `--in` names: an expression, and the mask and parts that it selects.

mod by_colour;
mod detection;
mod expression;
mod feather;
mod file;
mod flat;
mod found;
mod geometry;
mod leaf;
pub mod locate;
mod modifier;
mod morphology;
mod parse;
mod parts;
mod paths;
mod runs;
mod segment;
mod segmented;
mod selection;
mod stored;
mod term;
mod text;
mod wand;

pub use expression::Region;
pub use file::read_picture;
pub use found::{faces, faces_with_eyes, store_subject};
pub use modifier::{FLAGS, Flag};
pub use morphology::{grow, parts_apart_by, shrink};
pub use parse::FORMS;
pub use parts::{Count, Part, Patch, connected_parts};
pub use selection::Selection;
pub use stored::{Stored, load_mask};
#[cfg(fuzzing)]
pub use text::{SecretKind, secrets_in, words_in};
