//! Black-box tests of the `image` binary. They share one executable, so that linking stays quick.

mod harness;

mod ai;
mod compose;
mod detail;
mod geometry;
mod jpeg;
mod looking;
mod raw;
mod reading;
mod saving;
mod tone;
