//! What EXIF tags say of the camera, the resolution and the location.

use crate::codecs::tags::*;

const GPS_VERSION: u16 = 0;
/// In the GPS directory, each follows the tag that names its hemisphere.
const LATITUDE: u16 = 2;
const LONGITUDE: u16 = 4;

pub fn camera(main: &Directory) -> Option<String> {
    let name = match (main.text(MAKE), main.text(MODEL)) {
        (Some(make), Some(model)) => {
            // Many models repeat the brand, as "NIKON D90" by "NIKON CORPORATION" does.
            let brand = make.split_whitespace().next().unwrap_or_default().to_lowercase();
            if model.to_lowercase().starts_with(&brand) { model } else { format!("{make} {model}") }
        }
        (make, model) => make.or(model)?,
    };
    Some(name.chars().take(80).collect())
}

pub fn dpi(main: &Directory) -> Option<[f64; 2]> {
    let units_an_inch = match main.number(RESOLUTION_UNIT) {
        None | Some(2) => 1.0,
        Some(3) => 2.54,
        Some(_) => return None,
    };
    let dpi = [main.ratio(X_RESOLUTION)?, main.ratio(Y_RESOLUTION)?].map(|dots| dots * units_an_inch);
    dpi.iter().all(|&dots| dots > 0.0).then_some(dpi)
}

/// Cameras with no fix still write a GPS directory, holding only its version.
pub fn has_location(main: &Directory) -> bool {
    main.children.get(&GPS).is_some_and(|gps| gps.fields.keys().any(|&tag| tag != GPS_VERSION))
}

/// Degrees north and east.
pub fn coordinates(main: &Directory) -> Option<[f64; 2]> {
    let gps = main.children.get(&GPS)?;
    let degrees = |tag: u16| {
        let parts = gps.ratios(tag).zip([1.0, 60.0, 3600.0]).map(|(part, per_degree)| part / per_degree);
        let sign = if matches!(gps.text(tag - 1).as_deref(), Some("S" | "W")) { -1.0 } else { 1.0 };
        Some(sign * parts.reduce(|sum, part| sum + part)?)
    };
    Some([degrees(LATITUDE)?, degrees(LONGITUDE)?])
}
