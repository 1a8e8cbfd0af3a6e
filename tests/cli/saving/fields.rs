//! `--set` and `metadata`, and the credits that a source already has.

use serde_json::json;

use super::{env, holds, tags, writable};
use crate::harness::{TestEnv, codes, distance, scene};

const EVERY_FIELD: &str = "--set 'copyright=© 2025 <Ünï> & \"写真\"' --set 'artist=Ада; Bo' --set title=تلال \
    --set 'caption=]]></rdf:li> a=b' --set 'keywords=hills, 夏' --set keywords=sky --set rating=4 \
    --set date=2025-06-21T18:30+02:00";

#[track_caller]
fn assert_valid(env: &TestEnv, name: &str) {
    assert_eq!(env.shell_ok(&format!("exiftool -validate -warning -a -s3 {name}")).trim(), "OK", "{name}");
}

#[test]
fn every_field_is_written_to_every_block_in_any_script() {
    let Some(env) = env() else { return };
    env.put_jpeg("in.jpg", &scene(48, 32));
    let copyright = "© 2025 <Ünï> & \"写真\"";
    for ending in writable(&["jpg", "png", "webp", "avif", "tif"]) {
        let name = format!("out.{ending}");
        assert_eq!(codes(&env.ok(&format!("apply in.jpg {EVERY_FIELD} -o {name}")), "warnings"), [""; 0]);
        assert_valid(&env, &name);
        assert_eq!(
            tags(
                &env,
                &name,
                "-XMP:Rights -XMP:Creator -XMP:Title -XMP:Description -XMP:Subject -XMP:Rating"
            ),
            format!("{copyright}\nАда, Bo\nتلال\n]]></rdf:li> a=b\nhills, 夏, sky\n4")
        );
        assert_eq!(
            tags(
                &env,
                &name,
                "-EXIF:Copyright -EXIF:Artist -XPTitle -EXIF:DateTimeOriginal -OffsetTimeOriginal"
            ),
            format!("{copyright}\nАда; Bo\nتلال\n2025:06:21 18:30:00\n+02:00")
        );
        if !["webp", "avif"].contains(&ending) {
            let iptc = tags(&env, &name, "-CopyrightNotice -IPTC:Keywords -IPTC:DateCreated");
            assert_eq!(iptc, format!("{copyright}\nhills, 夏, sky\n2025:06:21"));
        }
        let file = &env.ok(&format!("metadata {name}"))["results"][0];
        assert_eq!([&file["copyright"], &file["date"]], [copyright, "2025-06-21T18:30:00+02:00"]);
        assert_eq!([&file["keywords"], &file["rating"]], [&json!(["hills", "夏", "sky"]), &json!(4)]);
    }
    assert_eq!(codes(&env.ok("apply in.jpg --set title=Hills -o out.gif"), "warnings"), ["OPTION_IGNORED"]);
}

#[test]
fn a_field_replaces_or_removes_every_copy_and_leaves_the_others() {
    let Some(env) = env() else { return };
    env.put_jpeg("in.jpg", &scene(48, 32));
    env.shell_ok(
        "exiftool -q -EXIF:Artist=Former -XPAuthor=Former -XMP:Creator=Former -XMP-tiff:Artist=Former \
         -By-line=Former -EXIF:Copyright=Stale -XMP:Rights=Stale -CopyrightNotice=Stale -Make=Acme \
         -IPTC:Headline=Café -XMP:Label=Red in.jpg",
    );
    let long = "é".repeat(40);
    env.ok(&format!("apply in.jpg --set artist={long} --set copyright= -o out.jpg"));
    assert_valid(&env, "out.jpg");
    assert!(![&b"Former"[..], b"F\0o\0r\0m", b"Stale"].iter().any(|old| holds(&env.read("out.jpg"), old)));
    assert_eq!(tags(&env, "out.jpg", "-Make -Headline -Label -Creator"), format!("Acme\nCafé\nRed\n{long}"));
    assert_eq!(tags(&env, "out.jpg", "-By-line"), "é".repeat(16));
    env.ok("apply in.jpg --metadata strip --set copyright=Mine -o bare.jpg");
    assert_eq!(tags(&env, "bare.jpg", "-Make -Artist -EXIF:Copyright"), "Mine");
}

#[test]
fn an_unedited_file_keeps_its_compressed_data_whatever_its_orientation_or_inks() {
    let Some(env) = env() else { return };
    env.put("plain.png", scene(53, 37));
    env.shell_ok(
        "convert plain.png turned.jpg && exiftool -q -n -Orientation=6 turned.jpg && \
         convert plain.png -colorspace CMYK inks.jpg && convert plain.png lossy.webp",
    );
    for (name, flags) in
        [("turned.jpg", ""), ("turned.jpg", "--metadata strip"), ("inks.jpg", ""), ("lossy.webp", "")]
    {
        let answer = env.ok(&format!("apply {name} --set artist=Ada {flags} -o out/ --confirm"));
        assert_eq!(answer["quality"], json!(null), "{name}");
        assert_eq!(tags(&env, &format!("out/{name}"), "-EXIF:Artist"), "Ada");
        env.shell_ok(&format!("convert {name} -auto-orient a.png && convert out/{name} -auto-orient b.png"));
        assert_eq!(distance(&env.get("a.png"), &env.get("b.png")), 0, "{name}");
    }
}

#[test]
fn a_wrong_field_or_value_is_refused() {
    let env = TestEnv::with(scene(8, 8));
    for typed in
        ["copyright", "colour=red", "rating=6", "date=2025-02-30", "date=21/06/2025", "title=a\u{1}b"]
    {
        env.fails(&format!("save -o out.jpg --set {typed}"), 2);
    }
}

#[test]
fn credits_in_png_text_reach_every_format() {
    let Some(env) = env() else { return };
    env.put("in.png", scene(16, 16));
    env.shell_ok("exiftool -q -PNG:Author=Zoë -PNG:Copyright=写真 -PNG:Comment=Draft in.png");
    env.ok("apply in.png --resize 8 -o out.png");
    assert_eq!(tags(&env, "out.png", "-PNG:Author -PNG:Copyright -PNG:Comment"), "Zoë\n写真\nDraft");
    let answer = env.ok("apply in.png --resize 8 -o out.jpg");
    assert_eq!(tags(&env, "out.jpg", "-EXIF:Artist -XMP:Rights"), "Zoë\n写真");
    assert!(answer["notes"].to_string().contains("PNG Comment"));
    env.ok("apply in.png --metadata strip -o bare.png");
    assert_eq!(tags(&env, "bare.png", "-Author -Comment"), "");
}

#[test]
fn content_credentials_do_not_go_without_a_note() {
    let env = TestEnv::new();
    env.put_jpeg("plain.jpg", &scene(32, 32));
    let segment = b"\xff\xeb\0\x2fJP\0\x01\0\0\0\x01\0\0\0\x25jumb\0\0\0\x1djumdc2pa\0\x11\0\x10\x80\0\0\xaa\0\x38\x9b\x71\x03c2pa";
    let plain = env.read("plain.jpg");
    env.write("signed.jpg", [&plain[..2], segment, &plain[2..]].concat());
    for (name, signed) in [("signed.jpg", true), ("plain.jpg", false)] {
        let answer = env.ok(&format!("apply {name} --resize 16 -o out.png --confirm"));
        assert_eq!(codes(&answer, "notes").contains(&"CONTENT_CREDENTIALS_DROPPED"), signed);
        assert_eq!(env.ok(&format!("metadata {name}"))["results"][0]["content_credentials"], signed);
    }
    env.ok("apply signed.jpg --optimize -o same.jpg");
    assert_eq!(env.read("same.jpg"), env.read("signed.jpg"));
}

#[test]
fn metadata_tells_of_the_camera_and_the_place_and_names_a_file_that_it_cannot_read() {
    let Some(env) = env() else { return };
    env.put_jpeg("a.jpg", &scene(48, 32));
    env.shell_ok(
        "exiftool -q -n -Make=Acme -Model=One -FNumber=2.8 -ExposureTime=0.004 -ISO=200 -GPSLatitude=16.77 \
         -GPSLatitudeRef=N -GPSLongitude=3.01 -GPSLongitudeRef=W -XMP:City=Timbuktu a.jpg",
    );
    let said = env.text("metadata a.jpg");
    assert!(
        ["Acme One", "1/250 s, f/2.8, ISO 200", "16.77, -3.01, Timbuktu"]
            .iter()
            .all(|part| said.contains(part)),
        "{said}"
    );
    env.write("b.jpg", "not a picture");
    let (status, answer) = env.json("metadata a.jpg b.jpg");
    assert_eq!((status, &answer["results"][0]["location"]["longitude"]), (1, &json!(-3.01)));
    assert!(answer["error"]["message"].as_str().unwrap().contains("b.jpg"));
}
