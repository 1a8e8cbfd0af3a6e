//! Warns of a file that came out larger though the batch was meant to shrink it, and names the cure.

use crate::base::code::NoticeCode;
use crate::base::disk::describe_bytes;
use crate::base::notice::Notice;
use crate::codecs::Format;
use crate::export::{Rendering, SavedFile, Settings};

/// Metadata that is written anew may add this much without being worth a word.
const SLACK_BYTES: u64 = 200;
const SLACK_PERCENT: u64 = 2;

pub fn warning(
    input_bytes: u64,
    rendering: &Rendering,
    file: &SavedFile,
    saving: &Settings,
) -> Option<Notice> {
    let input = &rendering.info;
    let only_rewritten =
        rendering.resolved.is_empty() && saving.sizes.is_empty() && input.format == file.format;
    let has_fewer_pixels =
        u64::from(file.width) * u64::from(file.height) < u64::from(input.width) * u64::from(input.height);
    let meant_to_shrink = only_rewritten || has_fewer_pixels || saving.encoding.quality.is_some();
    let slack = SLACK_BYTES.max(input_bytes * SLACK_PERCENT / 100);
    // A drawing's bytes say nothing of what its pixels should weigh.
    if !meant_to_shrink || file.bytes <= input_bytes + slack || input.format == Format::Svg {
        return None;
    }
    let cure = match file.format {
        Format::Jpeg | Format::Png if only_rewritten => {
            "--optimize, with no --quality, never makes a file larger"
        }
        _ if file.quality.is_some() => "A lower --quality makes it smaller",
        Format::Png if input.format == Format::Png && saving.encoding.palette.is_none() => {
            "--palette or --format webp makes it smaller"
        }
        Format::Webp => "--quality 80 makes it smaller, with some loss",
        _ => "--format webp makes it smaller",
    };
    let [before, after] = [input_bytes, file.bytes].map(describe_bytes);
    Some(Notice::warning(NoticeCode::FileGrew, format!("The file grew from {before} to {after}. {cure}.")))
}
