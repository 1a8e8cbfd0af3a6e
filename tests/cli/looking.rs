//! Commands that look at a picture.
