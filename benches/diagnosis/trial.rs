//! One photo, in one size and format, through the diagnosis and its fixes.

use std::fmt;

use image::RgbImage;
use image_app::{Finding, NoticeCode, Picture, Workspace};

use crate::photos;

/// How a photo reaches the program.
#[derive(Clone, Copy)]
pub struct Form {
    pub name: &'static str,
    is_jpeg: bool,
    reduction: u32,
}

pub const FORMS: [Form; 4] = [
    Form { name: "PNG", is_jpeg: false, reduction: 1 },
    Form { name: "JPEG", is_jpeg: true, reduction: 1 },
    Form { name: "half-size PNG", is_jpeg: false, reduction: 2 },
    Form { name: "half-size JPEG", is_jpeg: true, reduction: 2 },
];

pub struct Fault {
    pub name: &'static str,
    pub spoil: Spoil,
    code: &'static str,
}

#[derive(Clone, Copy)]
pub enum Spoil {
    /// Gains on red, green and blue light.
    Light([f32; 3]),
    /// A factor on the distance from middle grey.
    Contrast(f32),
    /// Degrees clockwise.
    Tilt(f32),
}

pub const FAULTS: [Fault; 9] = [
    Fault { name: "1 stop under", spoil: Spoil::Light([0.5; 3]), code: "UNDEREXPOSED" },
    Fault { name: "2 stops under", spoil: Spoil::Light([0.25; 3]), code: "UNDEREXPOSED" },
    Fault { name: "1 stop over", spoil: Spoil::Light([2.0; 3]), code: "OVEREXPOSED" },
    Fault { name: "1.5 stops over", spoil: Spoil::Light([2.83; 3]), code: "OVEREXPOSED" },
    Fault { name: "half the contrast", spoil: Spoil::Contrast(0.5), code: "LOW_CONTRAST" },
    Fault { name: "warm cast", spoil: Spoil::Light([1.25, 1.0, 0.7]), code: "COLOR_CAST" },
    Fault { name: "cool cast", spoil: Spoil::Light([0.7, 1.0, 1.25]), code: "COLOR_CAST" },
    Fault { name: "green cast", spoil: Spoil::Light([0.8, 1.15, 0.8]), code: "COLOR_CAST" },
    Fault { name: "tilt of 4°", spoil: Spoil::Tilt(4.0), code: "TILTED" },
];

impl Spoil {
    fn apply(self, photo: &RgbImage) -> RgbImage {
        match self {
            Self::Light(gains) => photos::relit(photo, gains),
            Self::Contrast(factor) => photos::mapped(photo, |_, value| 0.5 + (value - 0.5) * factor),
            Self::Tilt(degrees) => photos::turned(photo, degrees),
        }
    }

    fn inverse(self) -> Self {
        match self {
            Self::Light(gains) => Self::Light(gains.map(f32::recip)),
            Self::Contrast(factor) => Self::Contrast(factor.recip()),
            Self::Tilt(degrees) => Self::Tilt(-degrees),
        }
    }
}

pub struct Score {
    pub codes: Vec<String>,
    pub is_named: bool,
    /// The share of the error that the fixes removed. It is negative if they did harm.
    pub removed: f64,
    /// The share that undoing the fault exactly removes. Clipping and compression leave the rest.
    pub removable: f64,
}

pub struct Outcome {
    /// The codes found in the good photo.
    pub alarms: Vec<String>,
    /// Whether it got the note of a possible cast, and no finding of one.
    pub has_doubt: bool,
    pub scores: Vec<Score>,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.alarms)?;
        self.scores.iter().try_for_each(|score| write!(f, " {:.2}:{}", score.removed, score.codes.join("+")))
    }
}

pub struct Trial {
    good: RgbImage,
    is_jpeg: bool,
    workspace: Workspace,
}

impl Trial {
    pub fn new(photo: &RgbImage, form: Form) -> Self {
        let good = photos::reduced(photo, form.reduction);
        Self { good, is_jpeg: form.is_jpeg, workspace: Workspace::new().unwrap() }
    }

    pub fn outcome(&self, faults: &[Fault]) -> Outcome {
        let alarms = codes(&self.open(self.delivered(self.good.clone())).diagnose().unwrap());
        let has_note =
            self.workspace.take_notices().iter().any(|notice| notice.code() == NoticeCode::PossibleCast);
        let has_doubt = has_note && !alarms.iter().any(|code| code == "COLOR_CAST");
        Outcome { alarms, has_doubt, scores: faults.iter().map(|fault| self.score(fault)).collect() }
    }

    /// The mean change, in levels, that `--auto` makes to the good photo.
    pub fn change_by_auto(&self) -> f64 {
        let edited = self.open(self.good.clone()).apply(&"--auto".parse().unwrap());
        difference(&edited.to_image().unwrap().to_rgb8(), &self.good)
    }

    fn delivered(&self, picture: RgbImage) -> RgbImage {
        if self.is_jpeg { photos::from_jpeg(&photos::to_jpeg(&picture, 92)) } else { picture }
    }

    fn open(&self, picture: RgbImage) -> Picture<'_> {
        Picture::from_image(&self.workspace, &picture.into()).unwrap()
    }

    fn score(&self, fault: &Fault) -> Score {
        let spoilt = self.delivered(fault.spoil.apply(&self.good));
        let picture = self.open(spoilt.clone());
        let findings = picture.diagnose().unwrap();
        let codes = codes(&findings);
        let named = findings.iter().find(|finding| finding.code == fault.code);
        let is_named = named.is_some();
        if let Spoil::Tilt(degrees) = fault.spoil {
            let turn = named.map(|finding| finding.fix.to_string().replace("--straighten ", "").parse());
            let left = degrees + turn.map_or(0.0, Result::unwrap);
            return Score {
                codes,
                is_named,
                removed: f64::from(1.0 - (left / degrees).abs()),
                removable: 1.0,
            };
        }
        // A crop or a turn leaves nothing to compare; among good photos it counts as a false alarm.
        let fixes =
            findings.iter().filter(|finding| finding.code != "TILTED" && finding.code != "EMPTY_BORDERS");
        let fixed = fixes.fold(picture, |picture, finding| picture.apply(&finding.fix)).to_image().unwrap();
        // Over blocks, since the grain of compression is no part of the fault.
        let truth = photos::reduced(&self.good, 4);
        let error = |picture: &RgbImage| difference(&photos::reduced(picture, 4), &truth);
        let before = error(&spoilt);
        Score {
            codes,
            is_named,
            removed: 1.0 - error(&fixed.into_rgb8()) / before,
            removable: 1.0 - error(&fault.spoil.inverse().apply(&spoilt)) / before,
        }
    }
}

fn codes(findings: &[Finding]) -> Vec<String> {
    let mut codes: Vec<String> = findings.iter().map(|finding| finding.code.clone()).collect();
    codes.sort();
    codes
}

/// The mean absolute difference.
fn difference(a: &RgbImage, b: &RgbImage) -> f64 {
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}
