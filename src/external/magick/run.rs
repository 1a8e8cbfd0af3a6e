//! One run of ImageMagick: the picture in, the picture and any complaint out.

use std::process::Output;

use super::confine::SandboxDir;
use super::{Options, Program, pam};
use crate::base::code::{Code, NoticeCode};
use crate::base::error::{Error, Result};
use crate::base::limits::{self, PixelLimit};
use crate::base::notice::Notice;
use crate::base::program;
use crate::base::suggestion::Suggestion;
use crate::pixels::{Picture, Sample, by_layout};

/// Room for a complaint in an answer that has to stay short.
const COMPLAINT_CHARS: usize = 300;

impl Program {
    /// `picture` after `options`, and a warning if ImageMagick reported a problem but carried on.
    pub fn run(
        &self,
        options: &Options,
        picture: &Picture,
        limit: PixelLimit,
    ) -> Result<(Picture, Option<Notice>)> {
        let sandbox = SandboxDir::new()?;
        let shape = picture.shape();
        let input = pam::encode(picture);
        let arguments = options.arguments(self.is_six(), shape.alpha);
        let attempt = |settings: &[&str]| {
            let mut command = sandbox.command(&self.path);
            // A fixed seed makes noise the same in every replay.
            command.args(["-seed", "1"]).args(settings).arg("pam:-").args(&arguments);
            command.args([
                "-colorspace",
                "sRGB",
                "-depth",
                if shape.is_16_bit { "16" } else { "8" },
                "pam:-",
            ]);
            program::run(&mut command, &input, limits::PROGRAM_MEMORY_BYTES, limits::PROGRAM_TIME)
        };
        let mut output = attempt(&[])?;
        // Many builds have no default font.
        if complaint(&output).contains("font") && !options.name_a_font() {
            output = attempt(&["-font", &sandbox.add("font.ttf", dejavu::sans::regular())?])?;
        }
        pam::check_size(&output.stdout, limit)?;
        let complaint = complaint(&output);
        if !output.status.success() {
            return Err(self.failure(&complaint));
        }
        let (result, more) = pam::decode(&output.stdout, shape.is_16_bit, limit)?;
        if more {
            return Err(Error::invalid("The --raw options leave more than one picture.").hint(
                "Join them with -composite, -flatten or -append. To crop without making tiles, give an \
                 offset, as in -crop 100x100+0+0.",
            ));
        }
        let warning =
            Notice::warning(NoticeCode::ImagemagickWarning, format!("ImageMagick says: {complaint}"));
        Ok((with_fitting_alpha(result, picture, options), (!complaint.is_empty()).then_some(warning)))
    }

    fn failure(&self, complaint: &str) -> Error {
        let has = |phrases: &[&str]| phrases.iter().any(|phrase| complaint.to_lowercase().contains(phrase));
        let said = if complaint.is_empty() { "it stopped without saying why." } else { complaint };
        let message = format!("ImageMagick {}: {said}", self.version);
        if has(&["exhausted", "exceeds limit", "allocation failed", "time limit", "unable to extend"]) {
            Error::limit(message).hint("Try a smaller picture or gentler values.")
        } else if has(&["unable to open image", "security policy"]) {
            // Only a colour that it does not know is ever tried as a picture.
            Error::invalid(message).hint("Check the spelling of each colour, or give it in hex.")
        } else if has(&["unrecognized option"]) && self.is_six() {
            Error::invalid(message).hint("This operator needs a newer ImageMagick; install version 7.")
        } else if has(&["unrecognized", "invalid", "unable to parse", "expected", "undefined"]) {
            Error::invalid(message).hint("Correct the options; their forms are in ImageMagick's manual.")
        } else {
            Error::new(Code::ImagemagickFailed, message)
                .suggest("Nothing was changed. Check the options", Suggestion::help("raw"))
        }
    }
}

/// ImageMagick's messages on one line, without its own name and the places in its source.
fn complaint(output: &Output) -> String {
    let text = String::from_utf8_lossy(&output.stderr);
    let mut lines: Vec<&str> = text
        .lines()
        .map(|line| line.split_once(": ").map_or(line, |(_, message)| message))
        .map(|line| line.rsplit_once(" @ ").map_or(line, |(message, _)| message).trim())
        .filter(|line| !line.is_empty() && !line.contains("has been replaced") && !line.contains("pam:-"))
        .collect();
    lines.dedup();
    let line: String = lines.join("; ").chars().filter(|c| !c.is_control()).take(COMPLAINT_CHARS).collect();
    if line.is_empty() { line } else { line + "." }
}

/// Puts back the alpha that mere changes of tone must not touch, and drops one that was added for nothing.
fn with_fitting_alpha(result: Picture, before: &Picture, options: &Options) -> Picture {
    fn copy_alpha<T: Sample, const N: usize>(from: &Picture, to: &mut Picture) {
        to.pixels_mut::<T, N>()
            .iter_mut()
            .zip(from.pixels::<T, N>())
            .for_each(|(to, from)| to[N - 1] = from[N - 1]);
    }
    let shape = before.shape();
    if options.change_only_tone() && result.shape().bounds() == shape.bounds() {
        let mut result = result.convert(shape.alpha, shape.is_16_bit);
        if shape.alpha {
            by_layout!(shape, copy_alpha(before, &mut result));
        }
        result
    } else if !shape.alpha && result.is_opaque() {
        result.convert(false, shape.is_16_bit)
    } else {
        result
    }
}
