//! Image services: Gemini and OpenAI-compatible ones, behind one interface.

mod aspect;
mod call;
mod failure;
mod gemini;
mod openai;
mod service;
mod upload;

pub use aspect::Aspect;
pub use service::{Provider, Service};
pub use upload::Upload;

/// Looks up an environment variable. The caller decides whether the real environment counts.
pub type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A picture to ask a service for.
#[derive(Default)]
pub struct Order<'a> {
    pub prompt: &'a str,
    /// The picture to change; with none, a new one is made.
    pub picture: Option<&'a Upload>,
    pub references: &'a [Upload],
    /// The shape of a new picture.
    pub aspect: Option<Aspect>,
    /// Tells one take of the same order from another.
    pub seed: Option<u32>,
}

impl Order<'_> {
    fn uploads(&self) -> impl Iterator<Item = &Upload> {
        self.picture.into_iter().chain(self.references)
    }
}

/// Left, top, right and bottom, as shares of a picture's width and height.
pub type Edges = [f64; 4];
