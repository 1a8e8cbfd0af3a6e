//! Black-box tests of the `image` binary. They share one executable, so that linking stays quick.

mod harness;

mod advice;
mod ai;
mod batches;
mod comparing;
mod compose;
mod detail;
mod editing;
mod edits;
mod faults;
mod geometry;
mod guards;
mod hosts;
mod jobs;
mod jpeg;
mod layers;
mod library;
mod limits;
mod looking;
mod making;
mod mistypes;
mod ocr;
mod photo;
mod properties;
mod raw;
mod reading;
mod regions;
mod saving;
mod scanning;
mod schemas;
mod sessions;
mod suggestions;
mod teaching;
mod terminal;
mod tone;
