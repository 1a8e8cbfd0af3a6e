//! Opening every format.
