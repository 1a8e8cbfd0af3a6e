//! Moves the XMP properties that mark places, such as face tags, along with the picture.

use roxmltree::Node;

use super::packet::{Property, RDF, Splice, properties};
use crate::base::values::rounded;
use crate::codecs::metadata::Target;
use crate::codecs::metadata::mapping::{Mapping, UnitRect};
use crate::pixels::turn::Turn;

pub const MWG_REGIONS: &str = "http://www.metadataworkinggroup.com/schemas/regions/";
const MICROSOFT_REGIONS: &str = "http://ns.microsoft.com/photo/1.2/";
const ACDSEE_REGIONS: &str = "http://ns.acdsee.com/regions/";
const IPTC_EXTENSION: &str = "http://iptc.org/std/Iptc4xmpExt/2008-02-29/";
const CAMERA_RAW: &str = "http://ns.adobe.com/camera-raw-settings/1.0/";
const PANORAMA: &str = "http://ns.google.com/photos/1.0/panorama/";
const EXIF: &str = "http://ns.adobe.com/exif/1.0/";
/// Decimal places of a fraction of the picture.
const PRECISION: i32 = 6;

#[derive(Default)]
pub struct Moved {
    pub splices: Vec<Splice>,
    /// Whether something was removed, since it was cropped off or could not be moved.
    pub lost: bool,
}

impl Moved {
    fn remove(&mut self, property: &Property) {
        self.splices.push(property.removal());
        self.lost = true;
    }

    /// Moves each region in a list, and removes those that `moved` cannot place.
    fn regions(
        &mut self,
        list: &Property,
        target: &Target,
        moved: fn(&Property, Mapping) -> Option<Vec<Splice>>,
    ) {
        let Some((element, mapping)) = list.element.zip(target.mapping) else { return self.remove(list) };
        let bag = element
            .descendants()
            .find(|node| node.has_tag_name((RDF, "Bag")) || node.has_tag_name((RDF, "Seq")));
        let items = bag.iter().flat_map(Node::children).filter_map(|item| properties(item).next());
        let mut any_left = false;
        for item in items {
            match moved(&item, mapping) {
                Some(splices) => {
                    self.splices.extend(splices);
                    any_left = true;
                }
                None => self.remove(&item),
            }
        }
        if !any_left {
            self.splices.push(list.removal());
        }
        if let Some(size) = list.member("AppliedToDimensions") {
            self.splices.extend(size.member("w").map(|width| width.replacement(target.width)));
            self.splices.extend(size.member("h").map(|height| height.replacement(target.height)));
        }
    }
}

pub fn follow(root: Node, target: &Target) -> Moved {
    let mut moved = Moved::default();
    let only_scaled = target.mapping == Some(Mapping::IDENTITY);
    if only_scaled && target.source_size == [target.width, target.height] {
        return moved;
    }
    // Settings that were applied are a record of how the raw file was developed, not of this picture.
    let developed = properties(root).any(|found| found.name == "AlreadyApplied" && found.value == "True");
    let panorama = panorama(root, target);
    for property in properties(root) {
        let in_pixels = || property.member("rbUnit").is_some_and(|unit| unit.value != "relative");
        match (property.schema, property.name) {
            (MWG_REGIONS, "Regions") => moved.regions(&property, target, centred_region),
            (MICROSOFT_REGIONS, "RegionInfo") => moved.regions(&property, target, microsoft_region),
            (IPTC_EXTENSION, "ImageRegion") if !only_scaled || in_pixels() => moved.remove(&property),
            (ACDSEE_REGIONS, "Regions") if !only_scaled => moved.remove(&property),
            (EXIF, "SubjectArea" | "SubjectLocation") => moved.remove(&property),
            (CAMERA_RAW, name) if !only_scaled && !developed && is_placed_setting(name) => {
                moved.remove(&property)
            }
            (PANORAMA, _) if panorama.is_none() => moved.remove(&property),
            _ => {}
        }
    }
    moved.splices.extend(panorama.into_iter().flatten());
    moved
}

fn is_placed_setting(name: &str) -> bool {
    name.contains("Crop") || name.starts_with("Retouch") || name.ends_with("BasedCorrections")
}

/// The Metadata Working Group's area is a centre and then a width and a height, a diameter, or no size.
fn centred_region(region: &Property, mapping: Mapping) -> Option<Vec<Splice>> {
    let area = region.member("Area")?;
    let number = |name| area.member(name)?.number();
    let size = [number("w"), number("h")].map(Option::unwrap_or_default);
    let moved = mapping.apply(UnitRect::centred([number("x")?, number("y")?], size))?;
    let [x, y] = moved.centre();
    let diameter = number("d").unwrap_or_default() / mapping.window.width.min(mapping.window.height);
    let values = [("x", x), ("y", y), ("w", moved.width), ("h", moved.height), ("d", diameter.min(1.0))];
    let updated = values.map(|(name, value)| Some(area.member(name)?.replacement(rounded(value, PRECISION))));
    // Lightroom's and Apple's angles of a face hold only while the picture is not turned.
    let angles = ["Rotation", "AngleInfoRoll", "AngleInfoYaw"]
        .map(|name| Some(region.member(name).filter(|_| mapping.turn != Turn::NONE)?.removal()));
    Some(updated.into_iter().chain(angles).flatten().collect())
}

/// Microsoft's rectangle is `left, top, width, height`. A person may be named without one.
fn microsoft_region(region: &Property, mapping: Mapping) -> Option<Vec<Splice>> {
    let Some(rectangle) = region.member("Rectangle") else { return Some(Vec::new()) };
    let numbers: Vec<f64> = rectangle.value.split(',').map_while(|part| part.trim().parse().ok()).collect();
    let [x, y, width, height] = numbers[..] else { return None };
    let UnitRect { x, y, width, height } = mapping.apply(UnitRect { x, y, width, height })?;
    let numbers = [x, y, width, height].map(|number| rounded(number, PRECISION).to_string());
    Some(vec![rectangle.replacement(numbers.join(", "))])
}

/// A photo sphere states, in pixels, its whole extent and the part of that which the file shows.
fn panorama(root: Node, target: &Target) -> Option<Vec<Splice>> {
    let window = target.mapping.filter(|mapping| mapping.turn == Turn::NONE)?.window;
    let find = |name: String| properties(root).find(|found| found.schema == PANORAMA && found.name == name);
    let axes = [
        ("Width", "Left", window.x, window.width, target.width),
        ("Height", "Top", window.y, window.height, target.height),
    ];
    let mut splices = Vec::new();
    for (side, edge, start, share, length) in axes {
        let Some(shown) = find(format!("CroppedAreaImage{side}Pixels")) else {
            return (target.mapping == Some(Mapping::IDENTITY)).then(Vec::new);
        };
        let whole = find(format!("FullPano{side}Pixels"))?;
        let offset = find(format!("CroppedArea{edge}Pixels"))?;
        let old_length = shown.number().filter(|&length| length > 0.0)?;
        let scale = f64::from(length) / (share * old_length);
        splices.push(shown.replacement(length));
        splices.push(whole.replacement((whole.number()? * scale).round()));
        splices.push(offset.replacement(((offset.number()? + start * old_length) * scale).round()));
    }
    Some(splices)
}
