//! Geometry operations.
