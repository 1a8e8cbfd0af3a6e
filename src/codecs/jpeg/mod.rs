//! JPEG in both directions, on the fast path.
