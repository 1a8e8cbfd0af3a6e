//! A photo editor for the command line that keeps a session, teaches itself and checks its own work.
#![allow(dead_code, unused_imports)]

mod ai;
mod codecs;
mod disk;
mod error;
mod limits;
mod models;
mod notice;
mod pixels;
mod program;
mod shell;
