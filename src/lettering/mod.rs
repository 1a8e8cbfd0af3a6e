//! Shapes, wraps and draws text.
