//! Camera raw files, developed by LibRaw's programs at 16 bits with the camera's white balance.

mod curve;
mod preview;
mod rendering;
mod report;

#[cfg(fuzzing)]
pub use report::Report as RawReport;

use std::path::Path;

use memchr::memmem;

use super::system::{INPUT, LIBRAW, LIBRAW_IDENTIFY, LIBRAW_PREVIEW, ScratchDir};
use super::tiff;
use crate::base::code::NoticeCode;
use crate::base::error::{Error, Result};
use crate::base::notice::Notice;
use crate::base::{disk, limits};
use crate::codecs::Format;
use crate::codecs::decoder::{Bytes, Header, Opened, Options, Revision, blocks, cut_short, samples};
use crate::codecs::metadata::{Metadata, exif};
use crate::codecs::tags::{EXIF, GPS, Tags};
use crate::pixels::{Picture, Space};
use curve::Sigmoid;
use report::Report;

/// Linear light in sRGB's primaries at 16 bits, never brightened, with clipped channels blended from the others.
const LINEAR: &[&str] = &["-4", "-c", "0", "-H", "2", "-o", "1"];
/// [`Revision::First`] took LibRaw's own rendering, which brightens every picture until some of it clips.
const BRIGHTENED: &[&str] = &["-w", "-6", "-o", "1", "-g", "2.4", "12.92"];
/// Cameras put their metadata within this many bytes of the start.
const HEAD_BYTES: usize = 1_000_000;

pub fn open(bytes: &Bytes, options: &Options) -> Result<Opened> {
    let need = "A camera raw file";
    let develop = LIBRAW.require(need, options)?;
    let identify = LIBRAW_IDENTIFY.require(need, options)?;
    let follows_camera = options.revision >= Revision::Third;
    let extract = follows_camera.then(|| LIBRAW_PREVIEW.require(need, options)).transpose()?;
    let folder = ScratchDir::new(bytes)?;
    let report = folder.run(&identify, &["-v", INPUT], limits::METADATA_BYTES as u64).unwrap_or_default();
    let report = Report::parse(&String::from_utf8_lossy(&report)).ok_or_else(|| {
        Error::unreadable("LibRaw does not recognise this raw file: it is damaged, or from a newer camera.")
            .hint("Update LibRaw, or convert the file to DNG or TIFF.")
    })?;
    // LibRaw sets the pixels upright itself, so the header has no turn.
    let mut header =
        Header { metadata: metadata(bytes), ..Header::plain(Format::Raw, report.width, report.height) };
    header.notices.push(note(&report));
    if follows_camera {
        header.colours.space = Space::DEVELOPED;
    }
    let options = *options;
    let limit = options.limit.0.saturating_mul(6).saturating_add(100);
    let is_linear = options.revision > Revision::First;
    Ok(Opened::still(header, move || {
        let mut arguments = if is_linear { LINEAR } else { BRIGHTENED }.to_vec();
        arguments.extend((is_linear && report.as_shot.is_some()).then_some("-w"));
        arguments.extend(["-Z", "-", INPUT]);
        let mut picture =
            from_pixmap(&folder.run(&develop, &arguments, limit)?).ok_or_else(|| cut_short(Format::Raw))?;
        if let Some(extract) = extract {
            let tones = stored_jpeg(&folder, &extract)
                .and_then(|jpeg| preview::tones(&picture, report.full_scale(), &jpeg, &options));
            // A file need not hold a JPEG, and a damaged one is no reason to lose the picture.
            let fitted = tones.ok().and_then(|tones| Sigmoid::fitted(tones, report.white()));
            let curve = fitted.unwrap_or(Sigmoid::USUAL);
            rendering::render(&mut picture, &report, |light, white| curve.at(light, white));
        } else if is_linear {
            rendering::render(&mut picture, &report, curve::fixed);
        }
        Ok(picture.into())
    }))
}

fn stored_jpeg(folder: &ScratchDir, extract: &Path) -> Result<Bytes> {
    folder.run(extract, &["-v", "-e", INPUT], limits::METADATA_BYTES as u64)?;
    Ok(disk::read(&folder.path().join(format!("{INPUT}.thumb.jpg")), limits::FILE_BYTES)?.into())
}

fn note(report: &Report) -> Notice {
    let balance = match (report.as_shot, report.kelvins()) {
        (_, Some(kelvins)) => {
            format!("the camera's white balance (for --white-balance: --as-shot {kelvins}K)")
        }
        (Some(_), None) => "the camera's white balance".into(),
        (None, None) => "daylight's white balance".into(),
    };
    let message =
        format!("Developed the raw file with LibRaw: 16 bits, sRGB, the exposure as shot and {balance}.");
    Notice::note(NoticeCode::RawDeveloped, message)
}

/// Reads 16-bit Netpbm: grey from a monochrome camera, otherwise RGB.
fn from_pixmap(file: &[u8]) -> Option<Picture> {
    let mut parts = file.splitn(5, u8::is_ascii_whitespace);
    let channels = if parts.next()? == b"P5" { 1 } else { 3 };
    let mut number = || str::from_utf8(parts.next()?).ok()?.parse::<u32>().ok();
    let width = number()?;
    let height = number()?;
    let _maximum = number()?;
    let values = parts.next()?.as_chunks().0.get(..width as usize * height as usize * channels)?;
    Some(samples::picture(width, height, channels, values.iter().copied().map(u16::from_be_bytes).collect()))
}

/// Most raw files are TIFF structures. Canon's CR3 has a box for each directory, and others embed a JPEG's block.
fn metadata(file: &[u8]) -> Metadata {
    let head = &file[..file.len().min(HEAD_BYTES)];
    let after = |mark: &[u8]| exif::parse(&blocks::exif(&head[memmem::find(head, mark)?..])?);
    let boxed = || {
        let mut main = after(b"CMT1")?;
        main.children.extend(
            [(EXIF, b"CMT2"), (GPS, b"CMT4")].into_iter().filter_map(|(tag, name)| Some((tag, after(name)?))),
        );
        Some(main)
    };
    let tagged = Tags::chain(file).next().map(tiff::metadata).filter(|metadata| metadata.camera().is_some());
    tagged.unwrap_or_else(|| {
        let exif = boxed().or_else(|| after(b"Exif\0\0")).map(|main| main.to_bytes());
        Metadata { exif, ..Metadata::default() }
    })
}
