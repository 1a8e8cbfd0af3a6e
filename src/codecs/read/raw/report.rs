//! What LibRaw's `raw-identify -v` says of a file.

use crate::pixels::kelvin;

pub struct Report {
    pub width: u32,
    pub height: u32,
    /// The gains on the sensor's red, green and blue: the camera's choice, and those for daylight.
    pub as_shot: Option<[f32; 3]>,
    daylight: Option<[f32; 3]>,
    camera_to_srgb: Option<[[f32; 3]; 3]>,
    /// The stops by which a DNG asks to be brightened.
    baseline_exposure: f32,
}

impl Report {
    /// None if LibRaw did not recognise the file.
    pub fn parse(text: &str) -> Option<Self> {
        let after = |label: &str| text.lines().find_map(|line| line.trim_start().strip_prefix(label));
        let gains =
            |label: &str| three_numbers(after(label)?).filter(|gains| gains.iter().all(|&gain| gain > 0.0));
        let (width, height) = after("Output size:")?.split_once('x')?;
        let rows = text.lines().skip_while(|line| !line.starts_with("Camera2RGB matrix")).skip(1).take(3);
        let baseline = after("Baseline exposure:").and_then(|stops| stops.trim().parse().ok());
        Some(Self {
            width: width.trim().parse().ok()?,
            height: height.trim().parse().ok()?,
            as_shot: gains("As shot"),
            daylight: gains("Derived D65 multipliers:"),
            camera_to_srgb: rows.filter_map(three_numbers).collect::<Vec<_>>().try_into().ok(),
            baseline_exposure: baseline.filter(|stops: &f32| stops.abs() < 8.0).unwrap_or(0.0),
        })
    }

    /// The gains that the picture is developed with, as multiples of the least.
    fn gains(&self) -> [f32; 3] {
        let gains = self.as_shot.or(self.daylight).unwrap_or([1.0; 3]);
        gains.map(|gain| gain / gains[0].min(gains[1]).min(gains[2]))
    }

    /// The light that LibRaw's largest sample stands for, where the most sensitive channel clips at 1.
    pub fn full_scale(&self) -> f32 {
        self.baseline_exposure.exp2() * self.gains().into_iter().fold(1.0, f32::max)
    }

    /// The light of a pixel whose channels have all clipped, which LibRaw blends to a grey of their mean.
    pub fn white(&self) -> f32 {
        (self.baseline_exposure.exp2() * self.gains().iter().sum::<f32>() / 3.0).max(0.75)
    }

    /// The temperature of the light that the camera balanced for.
    pub fn kelvins(&self) -> Option<f64> {
        let [as_shot, daylight] = [self.as_shot?, self.daylight?];
        let light = [0, 1, 2].map(|c| daylight[c] / as_shot[c]);
        kelvin::temperature_of(kelvin::transform(self.camera_to_srgb?, light))
    }
}

fn three_numbers(text: &str) -> Option<[f32; 3]> {
    let numbers =
        text.split_whitespace().take(3).map(|word| word.parse().ok().filter(|value: &f32| value.is_finite()));
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}
