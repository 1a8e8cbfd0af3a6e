//! What a saved file lacks that its source has: said in a note, or refused if the source would be replaced.

use std::path::Path;

use super::document::History;
use crate::base::code::{Code, NoticeCode};
use crate::base::disk::{self, describe_bytes};
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::codecs::metadata::Extra;
use crate::codecs::write::{Encoded, Options};
use crate::codecs::{Format, Info, png, read};

/// A palette PNG that grows by more than this is worth a note.
const SWELLING: f64 = 1.2;

/// Whether the file at `path` is the source, under whatever name.
pub fn holds_source(path: &Path, history: History) -> bool {
    let length = history.source.len() as u64;
    path.metadata().is_ok_and(|file| file.len() == length)
        && disk::read(path, length).is_ok_and(|bytes| bytes == **history.source)
}

/// Refuses to put `encoded` in the place of its source, at `path`, if something would be gone for good.
pub fn check_replacement(path: &Path, encoded: &Encoded, history: History, options: &Options) -> Result<()> {
    let reading = read::Options { frame: None, shrink_to: None, ..history.reading };
    let old = read::inspect(history.source, &reading)?;
    // A format that this build cannot read back has no more than one picture of eight bits.
    let new = read::inspect(&encoded.bytes.clone().into(), &reading)
        .unwrap_or_else(|_| Info::plain(options.format, old.width, old.height));
    let flattened = encoded.notices.iter().any(|notice| {
        matches!(notice.code, NoticeCode::AlphaFlattened | NoticeCode::AlphaHardened)
            && options.background.is_none()
    });
    let (lost, request) = if new.frames < old.frames && options.icon_sizes.is_empty() {
        let (parts, request) = match old.format {
            Format::Ico => ("sizes", ", or choose the icon's sizes with --sizes"),
            _ if old.animated => ("frames", ""),
            _ => ("pages", ""),
        };
        (format!("{} of its {} {parts}", old.frames - new.frames, old.frames), request)
    } else if new.bits.max(8) < old.bits && options.palette.is_none() {
        (format!("depth, from {} bits a channel to {}", old.bits, new.bits), "")
    } else if flattened
        && old.format != options.format
        && read::decode(history.source, &reading)?.pixels.shape().alpha
    {
        ("its transparency".into(), ", or flatten it on purpose with --background")
    } else {
        return Ok(());
    };
    let message = format!("{} was left alone: saving over it would lose {lost}.", path.display());
    Err(Error::new(Code::WouldLoseContent, message).hint(format!("Save under another name{request}.")))
}

/// Notes on what `file` no longer has.
pub fn notices(file: &[u8], info: &Info, history: History, options: &Options) -> Vec<Notice> {
    let source = history.source.as_slice();
    if file == source {
        return Vec::new();
    }
    // Most phone photos have a gain map or a video, which only a save that edits nothing is expected to keep.
    let is_unedited = history.resolved.is_empty() && info.format == options.format;
    let is_expected =
        |extra: &Extra| is_unedited || matches!(extra, Extra::ContentCredentials | Extra::Paths);
    let lost = Extra::ALL.into_iter().filter(is_expected).filter(|extra| extra.is_in(source));
    let note = |extra| match extra {
        Extra::ContentCredentials => Notice::note(
            NoticeCode::ContentCredentialsDropped,
            "Left out the Content Credentials, which vouch for the source's bytes alone.",
        ),
        _ => Notice::note(NoticeCode::MetadataDropped, format!("Left out the source's {extra}.")),
    };
    let mut notices: Vec<_> = lost.map(note).collect();
    let both_png = info.format == Format::Png && options.format == Format::Png;
    let swelled = file.len() as f64 > source.len() as f64 * SWELLING;
    if both_png && info.indexed && swelled && options.palette.is_none() && !has_palette(file) {
        let [before, after] = [source, file].map(|bytes| describe_bytes(bytes.len() as u64));
        let message = format!(
            "The PNG no longer fits its palette, so it grew from {before} to {after}. To keep it small, add --palette"
        );
        notices.push(Notice::note(NoticeCode::PaletteLost, message));
    }
    notices
}

fn has_palette(file: &[u8]) -> bool {
    png::chunks(file).any(|(name, _)| name == b"PLTE")
}

/// Takes back what reading said of converting the pixels, if the file got the source's own data instead.
pub fn retract_conversions(encoded: &Encoded, history: History) {
    let is_kept = encoded.notices.iter().any(|notice| notice.code == NoticeCode::JpegDataKept);
    if is_kept || encoded.bytes == **history.source {
        let is_true = |notice: &Notice| {
            !matches!(notice.code, NoticeCode::ConvertedToSrgb | NoticeCode::FloatConverted)
        };
        history
            .context
            .take_notices()
            .into_iter()
            .filter(is_true)
            .for_each(|notice| history.context.notify(notice));
    }
}
