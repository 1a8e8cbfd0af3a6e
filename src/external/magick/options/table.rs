//! The operators that may run, and the arguments that each takes.
//!
//! A count that is too high would make ImageMagick read the spare argument as a file. The tests
//! hold each count against the installed program.

use super::kind::Kind::{self, Colour, Colours, Drawing, Font, Formula, Key, Plain, Points, Property, Text};
use super::words::lists;

/// What an operator may do to transparency.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing: it is a setting, or changes only colour in either version.
    Harmless,
    /// It changes each selected channel on its own, and version 7 selects alpha by default.
    Tone,
    /// The same, but it treats the channels together only while no `-channel` is given.
    LinkedTone,
    /// It moves, mixes or draws pixels, or is meant for alpha.
    Other,
    /// It only says how a file is written, so it is not run.
    Saving,
}
use Effect::{Harmless, LinkedTone, Other, Saving, Tone};

const ALLOWED: &[(Effect, &[Kind], &str)] = &[
    (Tone, &[], "-negate +negate"),
    (
        Tone,
        &[Plain],
        "-brightness-contrast -gamma -level +level -posterize -sigmoidal-contrast +sigmoidal-contrast -solarize \
         +noise -lat -ordered-dither -random-threshold",
    ),
    (Tone, &[Plain, Plain], "-evaluate -function"),
    (Tone, &[Colours], "-level-colors +level-colors"),
    (LinkedTone, &[], "-auto-gamma -auto-level -equalize -normalize -monochrome -white-balance"),
    (
        LinkedTone,
        &[Plain],
        "-auto-threshold -black-threshold -clahe -contrast-stretch -linear-stretch -range-threshold -sepia-tone \
         -threshold -white-threshold",
    ),
    (
        Harmless,
        &[],
        "-auto-orient -clamp -contrast +contrast +channel +repage +page +gravity +fuzz +dither +fill +stroke \
         +geometry +size -antialias +antialias -quiet -regard-warnings -respect-parentheses -respect-parenthesis",
    ),
    (
        Harmless,
        &[Plain],
        "-attenuate -bias -blue-shift -channel -colorize -colorspace -compose -direction -dither -filter -fuzz \
         -geometry -gravity -grayscale -intensity -interline-spacing -interpolate -interword-spacing -kerning \
         -local-contrast -modulate -page -pointsize -quantize -repage -seed -size -strokewidth -style \
         -tint -treedepth -virtual-pixel -weight",
    ),
    (Harmless, &[Colour], "-background -bordercolor -fill -mattecolor -stroke -undercolor"),
    (Harmless, &[Font], "-family -font"),
    (Harmless, &[Key], "-define +define"),
    (Harmless, &[Property, Plain], "-set"),
    (
        Other,
        &[],
        "( ) -append +append -average +clone -clut -combine -composite +delete -despeckle +duplicate -enhance \
         -flatten -flip -flop -hald-clut +insert -magnify -matte +matte -mosaic +polaroid +region -reverse \
         -separate +swap -transpose -transverse -trim -unique-colors",
    ),
    (
        Other,
        &[Plain],
        "-adaptive-blur -adaptive-resize -adaptive-sharpen -alpha -bilateral-blur -blur -border -canny -charcoal \
         -chop -clone -color-matrix -colors -connected-components -convolve -crop -cycle -delete -depth -deskew \
         -duplicate -edge -emboss -evaluate-sequence -extent -frame -gaussian -gaussian-blur -implode -insert \
         -interpolative-resize -kmeans -kuwahara -layers -liquid-rescale -mean-shift -median -mode -motion-blur \
         -noise -paint -polaroid -poly -radial-blur -raise +raise -recolor -region -resize -roll -rotate \
         -rotational-blur -sample -scale -segment -selective-blur -shade -shadow -sharpen -shave -shear -sketch \
         -smush +smush -splice -spread -swap -swirl -thumbnail -type -unsharp -vignette -wave -wavelet-denoise",
    ),
    (Other, &[Plain, Plain], "-copy -distort +distort -morphology -statistic"),
    (Other, &[Formula], "-fx -channel-fx"),
    (Other, &[Colour], "-opaque +opaque -transparent +transparent"),
    (Other, &[Colours], "-color-threshold"),
    (Other, &[Plain, Colour], "-floodfill"),
    (Other, &[Plain, Points], "-sparse-color"),
    (Other, &[Plain, Text], "-annotate"),
    (Other, &[Drawing], "-draw"),
    (Saving, &[], "-strip +compress +interlace"),
    (Saving, &[Plain], "-compress -density -interlace +profile -quality -sampling-factor -units"),
];

/// Operators that people reach for, with why each is refused and what to do instead.
const REFUSED: &[(&str, &str, &str)] = &[
    ("write", "writes a file", "Write the picture with: image save -o out.png"),
    (
        "profile cdl",
        "reads a file",
        "The picture keeps its own colour profile. For a look in a file: image help lut",
    ),
    (
        "read tile texture mask clip-mask read-mask write-mask remap map affinity",
        "reads another picture",
        "For a mask use --in mask:FILE. To lay one picture on another: image help overlay",
    ),
    ("script process encipher decipher authenticate", "reads a file or runs other code", super::EXAMPLE),
    ("limit", "would lift the limits on time and memory", super::EXAMPLE),
    (
        "print format identify verbose list debug log monitor version help bench",
        "prints and does not edit",
        "Measure the picture with: image analyze",
    ),
];

pub fn find(name: &str) -> Option<(Effect, &'static [Kind])> {
    ALLOWED.iter().find(|(.., names)| lists(names, name)).map(|&(effect, kinds, _)| (effect, kinds))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    ALLOWED.iter().flat_map(|(.., names)| names.split(' '))
}

pub fn refused(name: &str) -> Option<(&'static str, &'static str)> {
    let bare = name.trim_start_matches(['-', '+']);
    REFUSED.iter().find(|(names, ..)| lists(names, bare)).map(|&(_, why, instead)| (why, instead))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::base::limits::PixelLimit;
    use crate::external::magick::{self, Options};
    use crate::pixels::{Picture, Shape};

    #[test]
    fn no_argument_is_left_over_to_be_opened_as_a_file() {
        let Some(program) = magick::find() else {
            assert!(std::env::var_os("CI").is_none(), "ImageMagick is not installed");
            return writeln!(std::io::stderr(), "SKIPPED: ImageMagick is not installed").unwrap();
        };
        let sample = |kind: &Kind| match kind {
            Colour | Colours => " red",
            Drawing => " 'point 1,1'",
            Key => " filter:blur=1",
            Property => " page",
            _ => " 2",
        };
        let picture = Picture::new(Shape::rgb8(8, 8));
        for name in names().filter(|name| name.len() > 1) {
            let typed: String = [name].into_iter().chain(find(name).unwrap().1.iter().map(sample)).collect();
            let said = match program.run(&Options::parse(&typed).unwrap(), &picture, PixelLimit::default()) {
                Ok((_, warning)) => warning.map(|warning| warning.message).unwrap_or_default(),
                Err(error) => error.message,
            };
            assert!(!said.contains("unable to open") && !said.contains("policy"), "{typed}: {said}");
        }
    }
}
