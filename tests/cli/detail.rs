//! Detail operations.
