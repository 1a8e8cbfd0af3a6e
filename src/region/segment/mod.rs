//! Regions that a graph cut separates from the rest of a photo: an object, the sky and skin.

mod cut;
mod max_flow;
pub mod object;
pub mod skin;
pub mod sky;
