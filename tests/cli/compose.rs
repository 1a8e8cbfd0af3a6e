//! Text, overlays and annotations.
