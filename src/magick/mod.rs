//! Runs ImageMagick on one picture, allowing only operators that touch nothing else.
