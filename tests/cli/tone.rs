//! Tone and colour operations.
