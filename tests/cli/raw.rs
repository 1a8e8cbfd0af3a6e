//! ImageMagick as the last layer.
