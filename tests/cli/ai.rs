//! AI edits and regions.
