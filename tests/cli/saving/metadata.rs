//! What is carried, what is brought up to date, and what must not get out.

use super::{FORMATS, env, holds, tags, writable};
use crate::harness::{TestEnv, codes, scene};

const CARRIERS: [&str; 5] = ["jpg", "png", "webp", "avif", "tif"];
const LOCATION: &str = "'-GPS*' -City -LocationShownCity";

/// An environment with a phone's photo open: turned, credited, located, and with a thumbnail and a video.
fn tagged() -> Option<TestEnv> {
    let env = env()?;
    env.put_jpeg("photo.jpg", &scene(64, 32));
    env.put_jpeg("thumb.jpg", &scene(24, 16));
    env.shell_ok(
        "exiftool -q -Comment=whole-scene thumb.jpg && exiftool -q -n -Orientation=6 -XMP-tiff:Orientation=6 \
         -ExifImageWidth=64 -ExifImageHeight=32 -XMP-exif:ExifImageWidth=64 -Make=Acme -ISO=200 \
         '-EXIF:Copyright=Example Studio' -XMP-dc:Title=Hills -IPTC:By-line=Ada -IPTC:City=Timbuktu \
         -GPSLatitude=16.77 -GPSLatitudeRef=N -XMP:GPSLongitude=-3.01 -XMP:City=Timbuktu \
         -XMP:LocationShownCity=Timbuktu '-ThumbnailImage<=thumb.jpg' '-XMP-xmp:ThumbnailImage<=thumb.jpg' \
         photo.jpg && printf '....ftypmp42 moving-scene' >> photo.jpg && image open photo.jpg",
    );
    Some(env)
}

#[test]
fn credits_are_carried_with_the_size_and_orientation_brought_up_to_date() {
    let Some(env) = tagged() else { return };
    env.ok("edit --resize 16");
    for ending in writable(&CARRIERS) {
        let name = format!("out.{ending}");
        let answer = env.ok(&format!("save -o {name}"));
        assert_eq!(tags(&env, &name, "-Copyright -Make -ISO -Title"), "Example Studio\nAcme\n200\nHills");
        assert_eq!(tags(&env, &name, "-Orientation -ExifImageWidth -ExifImageHeight"), "1\n1\n16\n16\n32");
        let has_iptc = tags(&env, &name, "-By-line") == "Ada";
        assert_eq!(has_iptc, !["webp", "avif"].contains(&ending));
        assert_eq!(codes(&answer, "notes").contains(&"METADATA_DROPPED"), !has_iptc);
    }
}

#[test]
fn the_location_is_removed_with_a_note_unless_it_is_asked_for() {
    let Some(env) = tagged() else { return };
    for ending in writable(&CARRIERS) {
        let usual = format!("usual.{ending}");
        let kept = format!("kept.{ending}");
        assert!(env.text(&format!("save -o {usual}")).contains("Removed the GPS location"));
        assert_eq!(tags(&env, &usual, LOCATION), "", "{usual}");
        assert!(!holds(&env.read(&usual), b"Timbuktu"), "{usual}");
        env.ok(&format!("save -o {kept} --metadata keep"));
        assert_eq!(
            tags(&env, &kept, "-GPS:GPSLatitude -XMP:GPSLongitude -XMP:City"),
            "16.77\n-3.01\nTimbuktu"
        );
    }
}

#[test]
fn no_thumbnail_or_video_survives_even_with_keep() {
    let Some(env) = tagged() else { return };
    for edit in ["true", "image edit --rotate 90", "image edit --crop 16x16"] {
        env.shell_ok(edit);
        for name in ["out.jpg", "out.png", "out.tif", "out.webp"] {
            env.ok(&format!("save -o {name} --metadata keep"));
            let traces: [&[u8]; 3] = [b"whole-scene", b"moving-scene", b"/9j/"];
            assert!(!traces.iter().any(|trace| holds(&env.read(name), trace)), "{name} after {edit}");
        }
    }
}

#[test]
fn strip_leaves_no_text() {
    let Some(env) = tagged() else { return };
    for ending in writable(&FORMATS) {
        env.ok(&format!("save -o out.{ending} --metadata strip"));
        assert_eq!(tags(&env, &format!("out.{ending}"), "-Copyright -Make -XMP:all -IPTC:all '-GPS*'"), "");
    }
}

#[test]
fn damaged_metadata_is_left_out_and_the_save_goes_on() {
    let Some(env) = tagged() else { return };
    let mut file = env.read("photo.jpg");
    for landmark in [&b"MM\0*"[..], b"</rdf:RDF>"] {
        let place = memchr::memmem::find(&file, landmark).unwrap();
        file[place + 2] = b'!';
    }
    env.write("damaged.jpg", file);
    assert!(codes(&env.ok("apply damaged.jpg -o out.jpg"), "notes").contains(&"METADATA_DROPPED"));
    assert_eq!(tags(&env, "out.jpg", &format!("{LOCATION} -By-line")), "Ada");
    assert!(!holds(&env.read("out.jpg"), b"Timbuktu"));
}

fn dpi_of(env: &TestEnv, name: &str) -> Vec<f64> {
    let numbers = |text: String, scale: f64| -> Vec<f64> {
        text.lines().map(|line| (line.parse::<f64>().unwrap() * scale).round()).collect()
    };
    let metric = numbers(tags(env, name, "-PixelsPerUnitX -PixelsPerMeterX"), 0.0254);
    [numbers(tags(env, name, "-XResolution"), 1.0), metric].concat()
}

#[test]
fn resolution_is_carried_and_can_be_set_everywhere_that_it_is_stated() {
    let Some(env) = env() else { return };
    env.put("plain.png", scene(64, 32));
    env.shell_ok("convert plain.png -units PixelsPerInch -density 300 bare.jpg");
    env.shell_ok("exiftool -EXIF:XResolution=300 -XMP:XResolution=300 bare.jpg -o tagged.jpg");
    for (source, flags, wanted) in [("bare.jpg", "", 300.0), ("tagged.jpg", "--dpi 150", 150.0)] {
        for ending in writable(&["jpg", "png", "webp", "avif", "tif", "bmp"]) {
            env.ok(&format!("apply {source} --crop 32x16 {flags} -o out.{ending} --confirm"));
            let stated = dpi_of(&env, &format!("out.{ending}"));
            assert!(!stated.is_empty() && stated.iter().all(|&dpi| dpi == wanted), "{ending}: {stated:?}");
        }
    }
}

#[test]
fn analyze_gives_the_credits_and_tells_of_a_location() {
    let Some(env) = tagged() else { return };
    for line in ["analyze", "analyze photo.jpg"] {
        let said = env.text(line);
        assert!(said.contains("Artist: Ada\nCopyright: Example Studio\nLocation: "), "{said}");
    }
    env.shell_ok("exiftool -q -all= -XMP-dc:Creator=Bo -XMP-dc:Rights=Mine photo.jpg");
    let answer = env.ok("analyze photo.jpg");
    assert_eq!([&answer["artist"], &answer["copyright"]], ["Bo", "Mine"]);
    assert_eq!(answer["has_location"], false);
}
