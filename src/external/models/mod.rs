//! Small pretrained models that run on this machine: the subject of a picture, its faces and its text.

mod catalogue;
mod cut_out;
mod faces;
mod grid;
mod hub;
mod library;
mod network;
mod refine;
mod subject;
mod text;
mod unmix;

pub use catalogue::{Model, U2NETP};
pub use cut_out::cut_out;
pub use faces::{Face, faces};
pub use grid::{Grid, ramp};
pub use library::{Library, Presence};
pub use network::{Network, Runner};
pub use refine::{Refinement, refine};
pub use subject::{Saliency, subject, subject_model};
pub use text::TextModels;
