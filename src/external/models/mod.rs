//! Small pretrained models that run on this machine: the subject of a picture, and its faces.

mod catalogue;
mod cut_out;
mod faces;
mod grid;
mod library;
mod network;
mod refine;
mod subject;

pub use catalogue::{Model, U2NETP};
pub use cut_out::cut_out;
pub use faces::faces;
pub use library::{Library, Presence};
pub use subject::{subject, subject_model};
