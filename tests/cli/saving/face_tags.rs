//! Tags that mark a place follow the picture, or go with a note.

use super::{env, tags};
use crate::harness::{TestEnv, codes, scene};

const AREA: &str = "-RegionAreaX -RegionAreaY -RegionAreaW -RegionAreaH";

/// A 128x64 photo with one face around 32,16, marked in each standard's way.
fn tagged(orientation: u32) -> Option<TestEnv> {
    let env = env()?;
    env.put_jpeg("in.jpg", &scene(128, 64));
    env.shell_ok(&format!(
        "exiftool -q -n -Orientation={orientation} '-EXIF:SubjectArea=32 16 16 16' \
         '-RegionInfo={{AppliedToDimensions={{W=128,H=64,Unit=pixel}},RegionList=[{{Name=Example,Type=Face,\
         Area={{X=0.25,Y=0.25,W=0.125,H=0.25,Unit=normalized}}}}]}}' \
         '-RegionInfoMP={{Regions=[{{Rectangle=0.1875|, 0.125|, 0.125|, 0.25}}]}}' in.jpg"
    ));
    Some(env)
}

#[test]
fn a_face_tag_follows_crops_turns_scaling_and_righting() {
    let cases = [
        (1, "--crop 64x32+0+0", "0.5 0.5 0.25 0.5", "32 16 16 16"),
        (1, "--rotate 90", "0.75 0.25 0.25 0.125", "48 32 16 16"),
        (6, "", "0.75 0.25 0.25 0.125", "48 32 16 16"),
        (1, "--resize 64", "0.25 0.25 0.125 0.25", "16 8 8 8"),
        (1, "--cover 32x32 --at left", "0.5 0.25 0.25 0.25", "16 8 8 8"),
        (6, "--crop 32x64+32+0 --flip v --brightness 5", "0.5 0.5 0.5 0.25", "16 32 16 16"),
    ];
    for (orientation, steps, area, subject) in cases {
        let Some(env) = tagged(orientation) else { return };
        let answer = env.ok(&format!("apply in.jpg {steps} -o out.jpg"));
        assert!(!codes(&answer, "notes").contains(&"PLACE_TAGS_DROPPED"), "{steps}");
        assert_eq!(tags(&env, "out.jpg", AREA).replace('\n', " "), area, "{steps}");
        assert_eq!(tags(&env, "out.jpg", "-SubjectArea"), subject, "{steps}");
        let size = tags(&env, "out.jpg", "-RegionAppliedToDimensionsW -RegionAppliedToDimensionsH");
        assert_eq!(size, format!("{}\n{}", answer["width"], answer["height"]));
        let numbers: Vec<f64> = area.split(' ').map(|number| number.parse().unwrap()).collect();
        let [x, y, width, height] = numbers[..] else { unreachable!() };
        let rectangle = format!("{}, {}, {width}, {height}", x - width / 2.0, y - height / 2.0);
        assert_eq!(tags(&env, "out.jpg", "-RegionRectangle"), rectangle, "{steps}");
    }
}

#[test]
fn a_tag_that_is_cropped_off_redacted_or_cannot_follow_goes_with_a_note() {
    let Some(env) = tagged(1) else { return };
    for steps in ["--crop 64x64+64+0", "--redact 20x20+22+6", "--rotate 10"] {
        let answer = env.ok(&format!("apply in.jpg {steps} -o out.jpg --confirm"));
        assert!(codes(&answer, "notes").contains(&"PLACE_TAGS_DROPPED"), "{steps}");
        assert_eq!(tags(&env, "out.jpg", "'-Region*' -SubjectArea"), "", "{steps}");
    }
}

#[test]
fn a_photo_sphere_states_the_part_that_is_left() {
    let Some(env) = env() else { return };
    env.put_jpeg("in.jpg", &scene(128, 64));
    let names = "-CroppedAreaImageWidthPixels -FullPanoWidthPixels -CroppedAreaLeftPixels \
                 -CroppedAreaImageHeightPixels -FullPanoHeightPixels -CroppedAreaTopPixels";
    let values =
        names.split(' ').zip([128, 128, 0, 64, 64, 0]).map(|(name, value)| format!("{name}={value} "));
    env.shell_ok(&format!("exiftool -q {} in.jpg", values.collect::<String>()));
    env.ok("apply in.jpg --crop 64x32+32+16 --resize 50% -o out.jpg");
    assert_eq!(tags(&env, "out.jpg", names), "32\n64\n16\n16\n32\n8");
}
