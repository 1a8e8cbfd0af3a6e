//! What answers warn of and recommend has to be true.

mod clipping;
mod search;
