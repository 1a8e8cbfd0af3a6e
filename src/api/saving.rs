//! How a picture is saved.

use crate::codecs::metadata::Policy;
use crate::export::Settings;

/// How to save. The file's ending gives the format, and the defaults are those of `image save`.
#[derive(Clone, Debug, Default)]
pub struct SaveOptions(pub(crate) Settings);

impl SaveOptions {
    /// The quality of a lossy format, held within 1 to 100.
    #[must_use]
    pub fn quality(mut self, quality: u8) -> Self {
        self.0.encoding.quality = Some(quality.clamp(1, 100));
        self
    }

    /// Lowers the quality until the file fits, and fails if it cannot.
    #[must_use]
    pub fn max_bytes(mut self, bytes: u64) -> Self {
        self.0.encoding.max_bytes = Some(bytes.max(1));
        self
    }

    /// Loses nothing, and fails where the format would.
    #[must_use]
    pub fn lossless(mut self) -> Self {
        self.0.encoding.lossless = true;
        self
    }

    /// Leaves out all metadata but the colour profile. By default only the location is left out.
    #[must_use]
    pub fn strip_metadata(mut self) -> Self {
        self.0.encoding.metadata = Policy::Strip;
        self
    }
}
