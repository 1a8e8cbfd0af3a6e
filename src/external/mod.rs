//! What lies outside the program: AI services, local models and ImageMagick.

mod http;
pub mod magick;
pub mod models;
pub mod services;
