//! Saving every format.
