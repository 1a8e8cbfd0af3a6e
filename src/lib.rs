//! A photo editor for the command line that keeps a session, teaches itself and checks its own work.
#![allow(dead_code, unused_imports)]

mod ai;
mod analysis;
mod cli;
mod codecs;
mod commands;
mod disk;
mod error;
mod lettering;
mod limits;
mod magick;
mod models;
mod notice;
mod ops;
mod pixels;
mod plain_text;
mod program;
mod region;
mod render;
mod scene;
mod session;
mod shell;
mod values;
mod views;

pub use cli::run;
